/*
 * node.c
 *		The node that stands for a scan which is run once for each outer row.
 *
 * Its child is that scan, unchanged, and gives the rows until a cache is worth building.  All that
 * lies above stays the server's, with its empty groups, errors and calls of volatile functions.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "nodes/extensible.h"
#include "optimizer/tlist.h"
#include "utils/memutils.h"
#include "utils/ruleutils.h"

#include "engine/executor/budget.h"
#include "engine/executor/explain.h"
#include "engine/executor/read_ahead.h"
#include "engine/name.h"
#include "engine/plan/names.h"
#include "engine/plan/searches.h"
#include "engine/plan/sides.h"
#include "engine/pushdown/fetch_size.h"
#include "engine/safety/risk.h"
#include "engine/subquery/cache.h"
#include "engine/subquery/node.h"
#include "engine/subquery/remote_keys.h"
#include "engine/subquery/rent.h"
#include "engine/user.h"

/* An index may search by more than the cache can.  This many scans show whether it does. */
#define TRIAL_SCANS 64
#define TRIAL_HANDICAP 2

typedef struct SubqueryState
{
	CustomScanState scan;
	JoinerPlan plan;
	Oid user;
	JoinerUsage usage;
	JoinerRent rent;
	Bitmapset *resets;
	JoinerInitPlanWatch init_plans; /* that a search reads */

	JoinerVerdict verdict;
	bool has_started; /* this scan */
	bool is_cached;
	uint64 cached_scans;
	uint64 single_queries; /* to a remote server, before the one with all the keys */
	uint64 keys_sent;

	/* Made when first needed. */
	PlanState *whole;
	JoinerSubqueryCache *cache;
} SubqueryState;

static void
begin_scan(CustomScanState *node, EState *estate, int eflags)
{
	SubqueryState *state = (SubqueryState *) node;
	PlanState *self = &node->ss.ps;
	ListCell *cell;

	outerPlanState(self) = ExecInitNode(outerPlan(self->plan), estate, eflags);
	joiner_rent_init(&state->rent, &state->plan, outerPlanState(self));
	state->user = GetUserId();
	foreach(cell, state->plan.subquery.resets)
		state->resets = bms_add_member(state->resets, lfirst_int(cell));
	state->init_plans.parameters = joiner_expression_parameters(
		(Node *) list_make2(state->plan.condition, state->plan.subquery.distance));
	self->ps_ExprContext->ecxt_scantuple = ExecStoreAllNullTuple(node->ss.ss_ScanTupleSlot);

	/* The child's slots are handed on as they are. */
	self->resultopsset = true;
	self->resultopsfixed = false;
}

static bool
is_remote(const SubqueryState *state)
{
	return state->plan.subquery.whole != NULL && IsA(state->plan.subquery.whole, ForeignScan);
}

/* Finding the keys reads the outer rows again, which a few queries for single rows do not repay. */
static JoinerVerdict
review_remote(SubqueryState *state)
{
	EState *estate = state->scan.ss.ps.state;
	JoinerCaller caller;
	Plan *whole;

	if (state->usage.rows_looped == 1)
		state->single_queries =
			joiner_queries_worth_keys((ForeignScan *) state->plan.subquery.whole, estate);
	if (state->usage.rows_looped == 0 || state->usage.rows_looped != state->single_queries ||
		estate->es_epq_active != NULL || !joiner_statement_is_drained(estate) ||
		joiner_avoids_files())
		return JOINER_KEEP_RENTING;
	caller = joiner_enter_as(state->user, estate->es_query_cxt);
	whole = joiner_bind_remote_keys((ForeignScan *) state->plan.subquery.whole, estate,
									&state->keys_sent);
	joiner_return_to(caller);
	if (whole == NULL)
		return JOINER_KEEP_RENTING;
	state->plan.subquery.whole = whole;
	state->usage.reason = JOINER_REASON_LOOP_WOULD_BE_DEAR;
	joiner_note_switch(&state->usage, JOINER_SWITCH_KEY_LISTS);
	return JOINER_CACHE_ANYWHERE;
}

static void
create_cache(SubqueryState *state)
{
	PlanState *self = &state->scan.ss.ps;
	JoinerCaller caller = joiner_enter_as(state->user, self->state->es_query_cxt);

	/* With no row, the server's scan computes nothing for an outer one. */
	state->plan.tests_every_pair &= state->rent.whole_rows > 0;
	state->whole = state->plan.subquery.whole != NULL
					   ? ExecInitNode(state->plan.subquery.whole, self->state, 0)
					   : outerPlanState(self);
	if (is_remote(state))
		joiner_enlarge_fetch((ForeignScanState *) state->whole, joiner_budget().cache / 2);
	MemoryContextSwitchTo(
		AllocSetContextCreate(CurrentMemoryContext, "joiner", ALLOCSET_DEFAULT_SIZES));
	state->cache = joiner_subquery_cache_create(&state->plan, &state->scan.ss, state->whole,
												state->user, &state->usage);
	joiner_return_to(caller);
}

static bool
is_worse_than_index(const SubqueryState *state)
{
	return state->plan.subquery.uses_index && state->cached_scans >= TRIAL_SCANS &&
		   joiner_subquery_cache_work(state->cache) >
			   joiner_rent_per_scan(&state->rent) * (double) state->cached_scans * TRIAL_HANDICAP;
}

static void
start_scan(SubqueryState *state)
{
	JoinerReason obstacle = JOINER_REASON_NONE;

	state->has_started = true;
	state->is_cached = false;
	if (state->verdict == JOINER_KEEP_RENTING)
		state->verdict = is_remote(state) ? review_remote(state)
										  : joiner_rent_review(&state->rent, &state->usage.reason);

	/* A search reads them at once, but the server's scan only if a row gets that far. */
	if (state->verdict != JOINER_KEEP_RENTING &&
		!joiner_may_start_init_plan(&state->init_plans, state->scan.ss.ps.state))
	{
		if (state->cache == NULL)
			create_cache(state);
		obstacle = is_worse_than_index(state)
					   ? JOINER_REASON_NOTHING_TO_SEARCH
					   : joiner_subquery_cache_start(state->cache,
													 state->verdict == JOINER_CACHE_ANYWHERE);
		if (obstacle == JOINER_REASON_NONE)
		{
			state->is_cached = true;
			state->cached_scans++;
			joiner_note_switch(&state->usage, JOINER_SWITCH_LOOP_TO_CACHE);
			return;
		}
		joiner_subquery_cache_forget(state->cache);
		state->usage.reason = obstacle;
		state->verdict = JOINER_KEEP_RENTING;
	}
	state->usage.rows_looped++;
	joiner_rent_start(&state->rent);
}

static TupleTableSlot *
exec_scan(CustomScanState *node)
{
	SubqueryState *state = (SubqueryState *) node;
	PlanState *self = &node->ss.ps;

	if (!state->has_started)
		start_scan(state);
	if (!state->is_cached)
		return joiner_rent_next(&state->rent);
	if (!joiner_subquery_cache_next(state->cache))
		return NULL;
	ResetExprContext(self->ps_ExprContext);
	return self->ps_ProjInfo != NULL ? ExecProject(self->ps_ProjInfo) : node->ss.ss_ScanTupleSlot;
}

static void
rescan(CustomScanState *node)
{
	SubqueryState *state = (SubqueryState *) node;

	state->has_started = false;
	if (!bms_overlap(node->ss.ps.chgParam, state->resets))
		return;
	joiner_rent_forget(&state->rent);
	state->verdict = JOINER_KEEP_RENTING;
	state->cached_scans = 0;
	if (state->cache == NULL)
		return;
	joiner_subquery_cache_forget(state->cache);
	UpdateChangedParamSet(state->whole, node->ss.ps.chgParam);
}

static void
end_scan(CustomScanState *node)
{
	SubqueryState *state = (SubqueryState *) node;

	if (state->cache != NULL)
		joiner_subquery_cache_forget(state->cache);
	if (state->whole != outerPlanState(node))
		ExecEndNode(state->whole);
	ExecEndNode(outerPlanState(node));
}

static void
explain(CustomScanState *node, List *ancestors, ExplainState *es)
{
	const SubqueryState *state = (SubqueryState *) node;
	CustomScan *scan = castNode(CustomScan, node->ss.ps.plan);
	JoinerPrinter printer = {es,
							 set_deparse_context_plan(es->deparse_cxt, &scan->scan.plan, ancestors),
							 get_tlist_exprs(scan->custom_scan_tlist, true)};
	JoinerPlan plan = state->plan;

	joiner_choose_subquery_search(&plan);
	ExplainPropertyText("Join Type", "Subquery", es);
	ExplainPropertyText("Strategy",
						plan.subquery.distance != NULL ? "nearest"
						: plan.subquery.order != NIL   ? "ordered"
													   : joiner_plan_strategy_name(&plan),
						es);
	ExplainPropertyText(
		"Master", joiner_input_name(&plan.inputs[JOINER_MASTER], outerPlan(scan), es->rtable), es);
	joiner_explain_condition(&printer, &plan);
	joiner_explain_order(&printer, plan.subquery.order);
	if (!es->analyze || node->ss.ps.instrument == NULL)
		return;
	joiner_explain_decisions(&state->usage, state->usage.rows_looped > 0, es);
	ExplainPropertyUInteger("Rows Looped", NULL, state->usage.rows_looped, es);
	if (state->cache == NULL && es->format == EXPLAIN_FORMAT_TEXT)
		return;
	if (is_remote(state))
		ExplainPropertyUInteger("Keys Sent", NULL, state->keys_sent, es);
	ExplainPropertyUInteger("Rows Cached", NULL, state->usage.rows_cached, es);
	joiner_explain_memory(&state->usage, es);
}

static const CustomExecMethods exec_methods = {.CustomName = JOINER_NODE_NAME,
											   .BeginCustomScan = begin_scan,
											   .ExecCustomScan = exec_scan,
											   .EndCustomScan = end_scan,
											   .ReScanCustomScan = rescan,
											   .ExplainCustomScan = explain};

Node *
joiner_create_subquery_state(CustomScan *scan)
{
	SubqueryState *state = (SubqueryState *) newNode(sizeof(SubqueryState), T_CustomScanState);

	state->scan.methods = &exec_methods;
	state->plan = joiner_plan_restore(scan->custom_exprs, scan->custom_private);
	return (Node *) state;
}
