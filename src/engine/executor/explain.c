/*
 * explain.c
 *		What EXPLAIN shows of the node.
 */
#include "postgres.h"

#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"
#include "utils/ruleutils.h"

#include "engine/batch/operators.h"
#include "engine/executor/explain.h"
#include "engine/executor/state.h"
#include "engine/plan/names.h"
#include "engine/pushdown/explain.h"
#include "engine/pushdown/shipping.h"

#define KILOBYTES(bytes) (((bytes) + 1023) / 1024)

static const char *const switch_names[JOINER_NUM_SWITCHES] = {
	[JOINER_SWITCH_LOOP_TO_CACHE] = "loop to cache",
	[JOINER_SWITCH_SWAPPED_SIDES] = "swapped sides",
	[JOINER_SWITCH_KEPT_CACHE] = "kept cache",
	[JOINER_SWITCH_STASH] = "stash",
	[JOINER_SWITCH_SKIPPED_LOOP] = "skipped loop",
	[JOINER_SWITCH_SHARED_CACHE] = "shared cache",
	[JOINER_SWITCH_SHARED_BUILD] = "shared build",
	[JOINER_SWITCH_KEY_LISTS] = "key lists",
	[JOINER_SWITCH_DENSE_ARRAY] = "dense array",
	[JOINER_SWITCH_KEYS_ONLY] = "keys only",
	[JOINER_SWITCH_SUSPECT_ROWS] = "suspect rows",
	[JOINER_SWITCH_SIEVE] = "sieve",
	[JOINER_SWITCH_BLOOM_FILTER] = "Bloom filter",
	[JOINER_SWITCH_SPILL] = "spill",
	[JOINER_SWITCH_SLABS] = "slabs",
	[JOINER_SWITCH_ARMS_IN_TURN] = "arms in turn",
	[JOINER_SWITCH_SINGLE_ROWS] = "single rows",
	[JOINER_SWITCH_FULL_BATCHES] = "full batches",
	[JOINER_SWITCH_CUT_BATCHES] = "cut batches",
	[JOINER_SWITCH_EARLY_STOP] = "early stop",
	[JOINER_SWITCH_SORTED_ROWS] = "sorted rows",
	[JOINER_SWITCH_SORTED_FILE] = "sorted file",
	[JOINER_SWITCH_LONG_NUMBERS] = "long numbers",
	[JOINER_SWITCH_SPILLED_GROUPS] = "spilled groups",
	[JOINER_SWITCH_FLUSHED_GROUPS] = "flushed groups",
};

static const char *const decisions[] = {
	[JOINER_REASON_NONE] = "kept the loop, which cost less than caching",
	[JOINER_REASON_NOTHING_TO_SEARCH] = "kept the loop, since a cache would not search as well",
	[JOINER_REASON_INNER_TOO_LARGE] = "kept the loop, since the inner input does not fit in memory",
	[JOINER_REASON_SERIALIZABLE] = "kept the loop, since the transaction is serializable",
	[JOINER_REASON_PARTITIONS_MAY_DIFFER] =
		"kept the loop, since the transaction may have changed a partition",
	[JOINER_REASON_SIDE_EFFECTS] = "kept the loop, since it has side effects",
	[JOINER_REASON_OPERAND_MAY_FAIL] = "kept the loop, since an operand may fail for some rows",
	[JOINER_REASON_LOOP_WAS_DEAR] = "left the loop, which had cost as much as caching",
	[JOINER_REASON_LOOP_WOULD_BE_DEAR] =
		"left the loop, whose rest would have cost more than caching",
	[JOINER_REASON_DETAIL_IS_EMPTY] = "did not read the master, since the detail is empty",
	[JOINER_REASON_DETAIL_IS_SMALLER] = "swapped sides, since the other input proved far smaller",
	[JOINER_REASON_DETAIL_IS_UNCHANGED] =
		"swapped sides, since the other input is the same in each scan",
};

static const char *
join_type_name(const JoinerPlan *plan)
{
	bool is_reversed = plan->left != plan->t1;

	switch (plan->type)
	{
		case JOIN_LEFT:
			return is_reversed ? "Right" : "Left";
		case JOIN_FULL:
			return "Full";
		case JOIN_SEMI:
			return is_reversed ? "Right Semi" : "Semi";
		case JOIN_ANTI:
			return is_reversed ? "Right Anti" : "Anti";
		default:
			return "Inner";
	}
}

static Node *
put_labels(Node *node, List *labels)
{
	if (node != NULL && IsA(node, Var))
		return list_nth(labels, castNode(Var, node)->varattno - 1);
	return expression_tree_mutator(node, put_labels, labels);
}

static char *
print(const JoinerPrinter *printer, Expr *expr)
{
	return deparse_expression(printer->labels != NIL ? put_labels((Node *) expr, printer->labels)
													 : (Node *) expr,
							  printer->context, true, false);
}

static void
show_clauses(const JoinerPrinter *printer, const char *label, List *clauses)
{
	if (clauses != NIL)
		ExplainPropertyText(label, print(printer, make_ands_explicit(clauses)), printer->es);
}

void
joiner_explain_order(const JoinerPrinter *printer, List *stored)
{
	List *keys = NIL;
	ListCell *cell;

	foreach(cell, joiner_restore_order(stored))
	{
		const JoinerOrderKey *key = lfirst(cell);
		bool descends = false;

		get_equality_op_for_ordering_op(key->sort_operator, &descends);
		keys = lappend(keys, psprintf("%s%s", print(printer, key->value), descends ? " DESC" : ""));
	}
	if (keys != NIL)
		ExplainPropertyList("Ordered By", keys, printer->es);
}

/* In text, only if it is not zero. */
static void
show_count(const char *label, uint64 count, ExplainState *es)
{
	if (count > 0 || es->format != EXPLAIN_FORMAT_TEXT)
		ExplainPropertyUInteger(label, NULL, count, es);
}

/* Like the server: a mean over the loops. */
static void
show_removed(const char *label, List *clauses, double count, double loops, ExplainState *es)
{
	if (clauses != NIL && (count > 0 || es->format != EXPLAIN_FORMAT_TEXT))
		ExplainPropertyFloat(label, NULL, loops > 0 ? count / loops : 0, 0, es);
}

void
joiner_explain_decisions(const JoinerUsage *usage, bool has_looped, ExplainState *es)
{
	List *crossed = NIL;

	if (usage->reason != JOINER_REASON_NONE || has_looped)
		ExplainPropertyText("Decision", decisions[usage->reason], es);
	for (JoinerSwitch each = 0; each < JOINER_NUM_SWITCHES; each++)
		if (joiner_crossed_switch(usage, each))
			crossed = lappend(crossed, unconstify(char *, switch_names[each]));
	if (crossed != NIL || es->format != EXPLAIN_FORMAT_TEXT)
		ExplainPropertyList("Switches", crossed, es);
}

void
joiner_explain_memory(const JoinerUsage *usage, ExplainState *es)
{
	ExplainPropertyUInteger("Peak Memory", "kB", KILOBYTES(usage->peak_memory), es);
	ExplainPropertyUInteger("Batches", NULL, 1 + usage->later_passes, es);
	ExplainPropertyUInteger("Spilled", "kB", KILOBYTES(usage->bytes_spilled), es);
}

static void
show_usage(const JoinerState *state, const JoinerPlan *plan, ExplainState *es)
{
	const Instrumentation *counts = state->scan.ss.ps.instrument;
	const JoinerUsage *usage = &state->usage;

	joiner_explain_decisions(usage, state->loop.outer_rows > 0, es);
	if (plan->starts_as_loop)
	{
		ExplainPropertyUInteger("Rows Looped", NULL, usage->rows_looped + state->loop.outer_rows,
								es);
		if (state->adaptive == NULL && es->format == EXPLAIN_FORMAT_TEXT)
			return;
	}
	show_count("Keys Looked Up", usage->keys_looked_up, es);
	show_count("Rows Removed by Sieve", usage->rows_sieved, es);
	show_count("Rows Removed by Bloom Filter", usage->rows_bloom_filtered, es);
	show_removed("Rows Removed by Join Filter", plan->beyond_keys, counts->nfiltered2,
				 counts->nloops, es);
	show_removed("Rows Removed by Filter", plan->filter, counts->nfiltered1, counts->nloops, es);
	ExplainPropertyUInteger("Rows Cached", NULL, usage->rows_cached, es);
	joiner_explain_memory(usage, es);
}

static void
show_sent_keys(const JoinerPrinter *printer, const JoinerPlan *plan, const JoinerSender *sender)
{
	List *names = NIL;
	ListCell *cell;

	foreach(cell, joiner_plan_asks(plan).asks)
		names = lappend(names, print(printer, ((JoinerAsk *) lfirst(cell))->label));
	joiner_explain_sent(sender, plan->inputs[JOINER_DETAIL].pushdown, names, printer->es);
}

/* Such a master is fetched whole, whatever the other input has. */
static void
show_remote_master(const JoinerState *state, ExplainState *es)
{
	const JoinerPlan *plan = &state->plan;
	const Instrumentation *detail = state->children[JOINER_DETAIL]->instrument;
	bool is_larger = detail != NULL
						 ? (double) state->usage.rows_cached > detail->ntuples + detail->tuplecount
						 : plan->inputs[JOINER_MASTER].rows > plan->inputs[JOINER_DETAIL].rows;

	if (plan->master_is_named && is_larger && joiner_plan_skips_unmatched(plan, JOINER_MASTER) &&
		joiner_foreign_scans(state->children[JOINER_MASTER]->plan) != NIL &&
		joiner_foreign_scans(state->children[JOINER_DETAIL]->plan) == NIL)
		ExplainPropertyText("Hint",
							"the master is the larger input and is fetched whole;"
							" with master => 'auto' it could be sent keys",
							es);
}

void
joiner_explain_condition(const JoinerPrinter *printer, const JoinerPlan *plan)
{
	show_clauses(printer, "One-Time Filter", plan->gate);
	if (plan->merge_keys != NIL)
		show_clauses(printer, "Merge Cond", plan->merge_keys);
	else
		show_clauses(printer, "Hash Cond", plan->search.keys);
	show_clauses(printer,
				 plan->search.strategy == JOINER_STRATEGY_ARMS	  ? "Arms Cond"
				 : plan->search.strategy == JOINER_STRATEGY_PARTS ? "Parts Cond"
																  : "Range Cond",
				 joiner_search_term_clauses(&plan->search));
	show_clauses(printer, "Join Filter", plan->residual);
	show_clauses(printer, "Filter", plan->filter);
}

void
joiner_explain(CustomScanState *node, List *ancestors, ExplainState *es)
{
	const JoinerState *state = (JoinerState *) node;
	JoinerSide cached = state->adaptive != NULL ? state->adaptive->last_cached : JOINER_MASTER;
	const JoinerJoin *join = state->adaptive != NULL ? state->adaptive->joins[cached] : NULL;
	JoinerPlan plan = joiner_plan_caching(&state->plan, cached, &node->ss.ps);
	JoinerPrinter printer = {es, NIL, plan.loop.labels};

	/* The loop's columns, and its parameters, are known only to the loop. */
	printer.context = plan.starts_as_loop
						  ? set_deparse_context_plan(es->deparse_cxt, outerPlan(node->ss.ps.plan),
													 lcons(node->ss.ps.plan, list_copy(ancestors)))
						  : set_deparse_context_plan(es->deparse_cxt, node->ss.ps.plan, ancestors);
	ExplainPropertyText("Join Type", join_type_name(&plan), es);
	ExplainPropertyText("Strategy", plan.is_as_of ? "asof" : joiner_plan_strategy_name(&plan), es);
	ExplainPropertyText(
		"Master",
		joiner_input_name(&plan.inputs[JOINER_MASTER], state->children[cached]->plan, es->rtable),
		es);
	joiner_explain_condition(&printer, &plan);
	show_sent_keys(&printer, &plan, join != NULL ? join->passes->sender : NULL);
	show_remote_master(state, es);
	if (es->analyze && node->ss.ps.instrument != NULL)
		show_usage(state, &plan, es);
}
