/*
 * loop_review.c
 *		Decides when a nested loop becomes a cached join.
 *
 * The price of a cached join is mostly that of reading the inner input once.  If all of the node's
 * rows will be wanted, the outer input is read ahead until it is known whether looping over the
 * rest would cost more than that.  Otherwise the loop goes on until it has itself cost as much,
 * which gives the first rows at once and is never worse than twice the better way.
 *
 * A loop that is sure to go through a large inner input several times is not begun at all.
 *
 * Reading ahead in a parallel scan would take the other participants' rows and leave them idle.
 * There, how far that scan has come says how long the rest of the loop will be.
 */
#include "postgres.h"

#include <math.h>

#include "access/relscan.h"
#include "access/table.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "storage/bufmgr.h"
#include "utils/rel.h"

#include "engine/executor/assemble.h"
#include "engine/executor/loop_review.h"
#include "engine/executor/read_ahead.h"
#include "engine/plan/sides.h"
#include "engine/prices.h"
#include "engine/pushdown/pushdown.h"
#include "engine/safety/risk.h"

/* The loop is watched for this share of the price, to learn what an outer row costs. */
#define SAMPLE_SHARE (1.0 / 32)

/* Caching a row takes longer than looping over it once. */
#define CACHING_SCANS 1.5

/* With fewer inner rows, trying the loop costs little beside the set-up of a cached join. */
#define LARGE_INNER_ROWS (2 * JOINER_NS_SET_UP / JOINER_NS_PLAN_ROW)

void
joiner_begin_loop(JoinerState *state)
{
	JoinerLoop *loop = &state->loop;

	state->is_looping = true;
	state->usage.rows_looped += loop->outer_rows;
	loop->work = loop->scan_work = 0;
	loop->outer_rows = 0;
	loop->page_price = JOINER_NS_FIND_PAGE;

	/* A recheck of a changed row must use the scans that know that row. */
	loop->review_at = state->scan.ss.ps.state->es_epq_active != NULL ? INFINITY : JOINER_NS_SET_UP;
}

void
joiner_review_before_loop(JoinerState *state)
{
	const JoinerPlan *plan = &state->plan;

	/* A loop that stops at a match may be cheap, and one with parameters needs its Material. */
	if (plan->inputs[JOINER_MASTER].rows >= LARGE_INNER_ROWS && !joiner_plan_looks_up(plan) &&
		joiner_plan_goal(plan) == JOINER_GOAL_ALL_PAIRS &&
		bms_is_empty(state->scan.ss.ps.plan->extParam) && !isinf(state->loop.review_at))
		state->loop.review_at = 0;
}

static void
keep_looping(JoinerState *state, JoinerReason reason)
{
	state->usage.reason = reason;
	state->loop.review_at = INFINITY;
}

static const PlannedStmt *
statement_of(const JoinerState *state)
{
	return state->scan.ss.ps.state->es_plannedstmt;
}

static double
count_inner_rows(const JoinerState *state)
{
	if (joiner_plan_looks_up(&state->plan) || state->loop.scan_work == 0)
		return state->plan.inputs[JOINER_MASTER].rows;
	return (double) state->loop.scan_rows;
}

/* Of the tables that a lookup scans, or else of their out-of-line values. */
static double
count_pages(const PlanState *lookup, bool out_of_line)
{
	Relation table;
	double pages = 0;

	if (IsA(lookup, SubqueryScanState))
		return count_pages(((const SubqueryScanState *) lookup)->subplan, out_of_line);
	if (outerPlanState(lookup) != NULL && !IsA(lookup, BitmapHeapScanState))
		return count_pages(outerPlanState(lookup), out_of_line);
	if (IsA(lookup, AppendState))
	{
		for (int i = 0; i < ((const AppendState *) lookup)->as_nplans; i++)
			pages += count_pages(((const AppendState *) lookup)->appendplans[i], out_of_line);
		return pages;
	}
	table = ((const ScanState *) lookup)->ss_currentRelation;
	if (!out_of_line)
		return RelationGetNumberOfBlocks(table);
	if (!OidIsValid(table->rd_rel->reltoastrelid))
		return 0;
	table = table_open(table->rd_rel->reltoastrelid, AccessShareLock);
	pages = RelationGetNumberOfBlocks(table);
	table_close(table, AccessShareLock);
	return pages;
}

static double
price_of_scanning_table(const JoinerState *state)
{
	const PlanState *lookup = state->children[JOINER_MASTER];
	double price = joiner_pushdown_restore(state->plan.inputs[JOINER_MASTER].pushdown).scan_price;
	double pages = count_pages(lookup, false);

	/* A plan is kept while its table grows, until that is next analysed. */
	if (pages * JOINER_NS_SCAN_PAGE > price)
		price = pages * (JOINER_NS_SCAN_PAGE + JOINER_NS_LOAD_PAGE);
	if (state->plan.loop.filter_us > 0)
		price +=
			state->plan.loop.filter_us * 1000.0 + count_pages(lookup, true) * JOINER_NS_LOAD_PAGE;
	return price;
}

/* Infinite until the inner input may be read whole. */
static double
price_of_caching(const JoinerState *state)
{
	const Plan *inner = state->children[JOINER_MASTER]->plan;

	if (joiner_plan_looks_up(&state->plan))
		return 2 * JOINER_NS_SET_UP + price_of_scanning_table(state);
	if (state->loop.scan_work > 0)
		return JOINER_NS_SET_UP + state->loop.scan_work * CACHING_SCANS;

	/* So far the loop has always stopped at a match, and may never reach a bad row. */
	if (joiner_plan_risk(inner, statement_of(state)) != JOINER_HARMLESS)
		return INFINITY;

	/* A filter may leave few rows of a long scan. */
	return JOINER_NS_SET_UP + Max(inner->plan_rows * JOINER_NS_PLAN_ROW * CACHING_SCANS,
								  inner->total_cost * JOINER_NS_COST_UNIT);
}

/* Whether the search would find no more candidates than the loop's index does. */
static bool
is_worth_searching(JoinerState *state, const JoinerPlan *plan)
{
	if (plan->is_as_of)
		return plan->search.is_as_of;

	/* Without a search, the gain is in testing many pairs at a time. */
	if (!joiner_plan_looks_up(plan))
		return plan->search.strategy != JOINER_STRATEGY_LOOP || joiner_may_read_ahead(state);
	for (int i = 0; i < plan->loop.nlookups; i++)
		if (list_member_ptr(plan->residual, list_nth(plan->condition, i)) &&
			!(plan->master_is_unique && plan->search.keys != NIL))
			return false;
	return plan->search.strategy != JOINER_STRATEGY_LOOP;
}

static bool
may_cache_outer(JoinerState *state)
{
	return !joiner_avoids_files() && !joiner_must_hold_back(state) &&
		   joiner_may_swap(&state->plan, state->children[JOINER_MASTER],
						   joiner_may_read_ahead(state)) &&
		   joiner_expression_parameters((Node *) state->plan.condition) == NULL;
}

static bool
inner_should_fit(const JoinerState *state)
{
	double row_bytes = JOINER_CACHE_LINE / 2.0 + state->children[JOINER_MASTER]->plan->plan_width;

	return count_inner_rows(state) * row_bytes <= (double) joiner_budget().cache;
}

/* Where there will be more scans, the inner input's cache serves them all, unless it is sieved. */
static bool
prefers_inner(const JoinerState *state)
{
	const JoinerAdaptive *adaptive = state->adaptive;

	return state->was_rescanned && inner_should_fit(state) &&
		   !(adaptive != NULL && adaptive->is_sieved && adaptive->cached == JOINER_DETAIL);
}

/* Whether the rest of the outer input has at least that many rows. */
static bool
outer_has_rows(JoinerState *state, double rows)
{
	MemoryContext caller = MemoryContextSwitchTo(state->scan.ss.ps.state->es_query_cxt);
	JoinerBacklog *outer = joiner_input(state, JOINER_DETAIL);

	joiner_loop_read_from(&state->loop, &outer->reader,
						  state->plan.inputs[JOINER_DETAIL].positions);
	rows = Max(rows, 1);
	while ((double) outer->waiting < rows && !outer->source_ended)
		joiner_backlog_read_ahead(outer, rows > 1 ? outer->capacity : 1);
	MemoryContextSwitchTo(caller);
	return (double) outer->waiting >= rows;
}

static void
rewind_inner(JoinerState *state)
{
	JoinerReader *reader = &state->inputs[JOINER_MASTER]->reader;

	reader->reset(reader);
	ExecReScan(state->inner_table != NULL ? state->inner_table->running->planstate
										  : state->children[JOINER_MASTER]);
}

/* Returns false if the inner input must fit in the cache, and does not. */
static bool
start_caching(JoinerState *state, bool must_fit, bool may_swap)
{
	double outer_rows = (double) (state->loop.outer_rows + state->inputs[JOINER_DETAIL]->waiting);
	JoinerAdaptive *adaptive;

	/* The loop will never run, so its Material would only slow the reading. */
	if (state->loop.outer_rows == 0)
	{
		Assert(state->output == NULL && !must_fit);
		state->skips_loop = true;
		joiner_note_switch(&state->usage, JOINER_SWITCH_SKIPPED_LOOP);
		if (IsA(state->children[JOINER_MASTER], MaterialState))
			state->children[JOINER_MASTER] = outerPlanState(state->children[JOINER_MASTER]);
	}
	if (state->output == NULL)
		joiner_assemble(state);
	adaptive = state->adaptive;
	rewind_inner(state);
	if (must_fit || prefers_inner(state))
	{
		if (joiner_adaptive_start_within_budget(adaptive, JOINER_MASTER))
			return true;
		joiner_adaptive_drop_master(adaptive);
		rewind_inner(state);
		if (must_fit)
			return false;
	}

	/* This is only a first guess. */
	if (!adaptive->is_sieved && may_swap &&
		count_inner_rows(state) > Max(outer_rows, state->plan.inputs[JOINER_DETAIL].rows))
		adaptive->cached = JOINER_DETAIL;
	return true;
}

/* The loop has them once for each pair of rows, or for each outer row. */
static bool
has_effects(const JoinerState *state)
{
	return joiner_greater_risk(
			   joiner_plan_risk(state->children[JOINER_MASTER]->plan, statement_of(state)),
			   joiner_expression_risk((Node *) joiner_plan_expressions(&state->plan),
									  statement_of(state))) == JOINER_HAS_EFFECTS;
}

/* The loop stops at a row's first match in the index's order, which the cache does not have. */
static bool
may_pass_first_match(const JoinerPlan *plan)
{
	return joiner_plan_looks_up(plan) && joiner_plan_tests_existence(plan) &&
		   !plan->master_is_unique && plan->residual_may_fail;
}

static void
leave_loop(JoinerState *state, JoinerReason reason, bool must_fit)
{
	bool may_swap = may_cache_outer(state);
	MemoryContext caller = MemoryContextSwitchTo(state->scan.ss.ps.state->es_query_cxt);

	if (start_caching(state, must_fit, may_swap))
	{
		state->is_looping = false;
		state->usage.reason = reason;
		joiner_note_switch(&state->usage, JOINER_SWITCH_LOOP_TO_CACHE);
	}
	else
		keep_looping(state, JOINER_REASON_INNER_TOO_LARGE);
	MemoryContextSwitchTo(caller);
}

static void
become_cached_join(JoinerState *state, JoinerReason reason, bool must_fit)
{
	JoinerPlan searched;

	/* With no inner row, the loop computes nothing for an outer one. */
	state->plan.tests_every_pair &= state->loop.scan_work > 0 && state->loop.scan_rows > 0;
	searched = joiner_plan_caching(&state->plan, JOINER_MASTER, &state->scan.ss.ps);
	if (has_effects(state))
		keep_looping(state, JOINER_REASON_SIDE_EFFECTS);
	else if (may_pass_first_match(&searched))
		keep_looping(state, JOINER_REASON_OPERAND_MAY_FAIL);
	else if (!is_worth_searching(state, &searched))
		keep_looping(state, JOINER_REASON_NOTHING_TO_SEARCH);
	else if (joiner_plan_looks_up(&searched) && state->inner_table == NULL &&
			 joiner_partitions_may_have_changed(state->scan.ss.ps.state))
		keep_looping(state, JOINER_REASON_PARTITIONS_MAY_DIFFER);
	else
		leave_loop(state, reason, must_fit);
}

/* Where only the inner input can be cached, and only if it fits. */
static bool
must_fit(JoinerState *state)
{
	return state->plan.keeps_order || state->plan.keeps_one_match || joiner_avoids_files();
}

/* Of the scan that the participants divide: 1 if there is none, and a half if it does not tell. */
static double
share_handed_out(const PlanState *input)
{
	const TableScanDescData *scan;
	ParallelBlockTableScanDesc shared;

	while (outerPlanState(input) != NULL && !IsA(input, BitmapHeapScanState) &&
		   !IsA(input, GatherState) && !IsA(input, GatherMergeState))
		input = outerPlanState(input);
	if (!input->plan->parallel_aware)
		return 1;
	scan = IsA(input, SeqScanState) ? ((const ScanState *) input)->ss_currentScanDesc : NULL;
	if (scan == NULL || scan->rs_rd->rd_tableam != GetHeapamTableAmRoutine())
		return 0.5;
	shared = (ParallelBlockTableScanDesc) scan->rs_parallel;
	if (shared == NULL)
		return 1;
	return fmin(1, ((double) pg_atomic_read_u64(&shared->phs_nallocated) + 1) /
					   (shared->phs_nblocks + 1.0));
}

static bool
may_look_ahead(JoinerState *state)
{
	return !joiner_avoids_files() && !joiner_must_hold_back(state) &&
		   joiner_will_be_drained(state) && joiner_may_read_ahead(state);
}

/* An operand that may fail is searched only once the loop has shown that there is an inner row. */
static void
review_unbegun_loop(JoinerState *state)
{
	state->loop.review_at = JOINER_NS_SET_UP;
	if (!state->was_rescanned && !must_fit(state) && may_look_ahead(state) &&
		joiner_expression_risk((Node *) state->plan.condition, NULL) == JOINER_HARMLESS &&
		outer_has_rows(state, ceil(CACHING_SCANS)))
		become_cached_join(state, JOINER_REASON_LOOP_WOULD_BE_DEAR, false);
}

static void
review_running_loop(JoinerState *state)
{
	JoinerLoop *loop = &state->loop;
	double price = price_of_caching(state);
	double progress;
	bool looks_ahead;

	/* Reading the whole table would conflict with writers of rows that the loop never sees. */
	if (joiner_plan_looks_up(&state->plan) && IsolationIsSerializable())
	{
		keep_looping(state, JOINER_REASON_SERIALIZABLE);
		return;
	}
	if (joiner_plan_looks_up(&state->plan))
		loop->page_price = joiner_price_of_page(count_pages(state->children[JOINER_MASTER], false));
	if (loop->work < price * SAMPLE_SHARE)
	{
		loop->review_at = isinf(price) ? loop->work * 2 : price * SAMPLE_SHARE;
		return;
	}
	if (must_fit(state) && !inner_should_fit(state))
	{
		keep_looping(state, JOINER_REASON_INNER_TOO_LARGE);
		return;
	}
	if (joiner_plan_looks_up(&state->plan) && (prefers_inner(state) || !may_cache_outer(state)))
		price += count_inner_rows(state) * JOINER_NS_CACHE_ROW;

	looks_ahead = may_look_ahead(state);
	progress = looks_ahead && price > JOINER_NS_START_WORKER
				   ? share_handed_out(state->children[JOINER_DETAIL])
				   : 1;
	if (progress < 1)
	{
		/* At least one other participant does as much of the rest. */
		if (fmax(loop->work, loop->work * (1 - progress) / progress / 2) >= price &&
			outer_has_rows(state, 1))
			become_cached_join(state, JOINER_REASON_LOOP_WOULD_BE_DEAR, must_fit(state));
		else
			loop->review_at = loop->work >= price ? loop->work * 2 : fmin(price, loop->work * 2);
	}
	else if (looks_ahead && outer_has_rows(state, price / (loop->work / (double) loop->outer_rows -
														   JOINER_NS_PLAN_ROW)))
		become_cached_join(state, JOINER_REASON_LOOP_WOULD_BE_DEAR, must_fit(state));
	else if (loop->work >= price && (!looks_ahead || state->was_rescanned) &&
			 outer_has_rows(state, 1))
		become_cached_join(state, JOINER_REASON_LOOP_WAS_DEAR, must_fit(state));
	else
		loop->review_at = looks_ahead || loop->work >= price ? loop->work * 2 : price;
}

/* Every scan may have reviews, so only what reads an input is done in the query's memory. */
void
joiner_review_loop(JoinerState *state)
{
	ExprContext *scratch = state->scan.ss.ps.ps_ExprContext;
	MemoryContext caller = MemoryContextSwitchTo(scratch->ecxt_per_tuple_memory);

	/* A search would read its result for rows with which the loop does not. */
	if (joiner_may_start_init_plan(&state->search_init_plans, state->scan.ss.ps.state))
		state->loop.review_at = Max(state->loop.work * 2, JOINER_NS_SET_UP);
	else if (state->loop.outer_rows == 0)
		review_unbegun_loop(state);
	else
		review_running_loop(state);
	MemoryContextSwitchTo(caller);
	ResetExprContext(scratch);
}
