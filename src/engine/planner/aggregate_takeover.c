/*
 * aggregate_takeover.c
 *		Replaces the server's grouping by the node that aggregates in batches.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "parser/parsetree.h"
#include "utils/lsyscache.h"

#include "engine/aggregate/functions.h"
#include "engine/aggregate/plan.h"
#include "engine/batch/operators.h"
#include "engine/batch/projection.h"
#include "engine/executor/budget.h"
#include "engine/methods.h"
#include "engine/plan/conjuncts.h"
#include "engine/planner/aggregate_steps.h"
#include "engine/planner/aggregate_takeover.h"
#include "engine/planner/orders.h"
#include "engine/planner/scanned_table.h"
#include "engine/safety/risk.h"
#include "settings.h"

/* In a statement that costs less, only an input of so many rows would repay the set-up. */
#define HIGH_COST 1000
#define MANY_ROWS 1000

/* Where the server could stop early, it must have to do this share of the work anyway. */
#define UNAVOIDABLE_SHARE (1.0 / 3)

/* Grouping sets share the memory.  More than a few spill too often, unless each has this much. */
#define FEW_SETS 16
#define BYTES_PER_SET ((Size) 1024 * 1024)

typedef struct Draft
{
	Plan *plan; /* the server's, or its two steps as one */
	JoinerAggregatePlan details;
	JoinerColumns kept;
	List *calls;
	bool is_streamed; /* the server gives each group as soon as its rows have come */
	bool has_order;
	bool failed;
} Draft;

/* Returns the numbers of the keys. */
static List *
add_keys(Draft *draft, int count, const AttrNumber *columns, const Oid *equalities,
		 const Oid *collations)
{
	List *numbers = NIL;

	for (int i = 0; i < count; i++)
	{
		Var *column = makeVarFromTargetEntry(
			OUTER_VAR, get_tle_by_resno(outerPlan(draft->plan)->targetlist, columns[i]));
		int key = joiner_columns_add(&draft->kept, (Expr *) column);

		if (key == list_length(draft->details.equalities))
		{
			draft->details.equalities = lappend_oid(draft->details.equalities, equalities[i]);
			draft->details.collations = lappend_oid(draft->details.collations, collations[i]);
		}
		draft->failed |= !joiner_can_hash(equalities[i], column->vartype, collations[i]) ||
						 equalities[i] != list_nth_oid(draft->details.equalities, key);
		numbers = list_append_unique_int(numbers, key);
	}
	return numbers;
}

/* One that sorts has several sets, each of its first few keys. */
static void
add_sets(Draft *draft, const Agg *agg)
{
	List *keys =
		add_keys(draft, agg->numCols, agg->grpColIdx, agg->grpOperators, agg->grpCollations);
	ListCell *cell;

	draft->failed |= list_length(keys) < agg->numCols && agg->groupingSets != NIL;
	if (agg->groupingSets == NIL || agg->aggstrategy == AGG_HASHED || agg->aggstrategy == AGG_MIXED)
		draft->details.sets = lappend(draft->details.sets, keys);
	else
		foreach(cell, agg->groupingSets)
			draft->details.sets = lappend(
				draft->details.sets, list_truncate(list_copy(keys), list_length(lfirst(cell))));
}

static bool
describe_groups(Draft *draft)
{
	const Agg *agg = (Agg *) draft->plan;
	const Group *group = (Group *) draft->plan;
	const Unique *unique = (Unique *) draft->plan;
	ListCell *cell;

	draft->is_streamed = draft->has_order = true;
	switch (nodeTag(draft->plan))
	{
		case T_Group:
			draft->details.sets = list_make1(add_keys(draft, group->numCols, group->grpColIdx,
													  group->grpOperators, group->grpCollations));
			return group->numCols > 0;
		case T_Unique:
			draft->details.sets =
				list_make1(add_keys(draft, unique->numCols, unique->uniqColIdx,
									unique->uniqOperators, unique->uniqCollations));
			return unique->numCols > 0;
		case T_Agg:
			add_sets(draft, agg);
			draft->is_streamed = agg->aggstrategy == AGG_SORTED;
			foreach(cell, agg->chain)
			{
				add_sets(draft, lfirst(cell));
				draft->is_streamed |= lfirst_node(Agg, cell)->aggstrategy == AGG_SORTED;
			}
			draft->has_order = agg->aggstrategy == AGG_SORTED && agg->chain == NIL;

			/* A GROUP BY whose keys are all constants makes no group of no rows. */
			return !DO_AGGSPLIT_COMBINE(agg->aggsplit) &&
				   (agg->numCols > 0 || agg->aggstrategy == AGG_PLAIN || agg->groupingSets != NIL);
		default:
			return false;
	}
}

static bool
collect(Node *node, Draft *draft)
{
	if (node != NULL && IsA(node, Var))
		joiner_columns_add(&draft->kept, (Expr *) node);
	if (node == NULL || !(IsA(node, Aggref) || IsA(node, GroupingFunc)))
		return expression_tree_walker(node, collect, draft);
	draft->calls = list_append_unique(draft->calls, node);
	return false;
}

static Node *
renumber(Node *node, Draft *draft)
{
	if (node != NULL && IsA(node, Var))
		return (Node *) joiner_column_like(joiner_columns_find(&draft->kept, (Expr *) node), node);
	for (int i = 0; node != NULL && i < list_length(draft->calls); i++)
		if (equal(list_nth(draft->calls, i), node))
			return (Node *) joiner_column_like(list_length(draft->kept.exprs) + i, node);
	return expression_tree_mutator(node, renumber, draft);
}

/*
 * All calls with DISTINCT must have one argument, which the groups are then divided by.  A coarser
 * grouping set would meet a value more than once.
 */
static bool
can_be_distinct(const Draft *draft, const Aggref *call, const Aggref *first)
{
	const SortGroupClause *clause = linitial(call->aggdistinct);
	const Node *value = (Node *) linitial_node(TargetEntry, call->args)->expr;

	return list_length(draft->details.sets) == 1 && equal(call->args, first->args) &&
		   call->aggfilter == NULL && enable_hashagg && clause->hashable &&
		   joiner_can_hash(clause->eqop, exprType(value), exprCollation(value));
}

/* A group that is in memory stays there, however much its state grows. */
static bool
has_unbounded_state(const Aggref *call)
{
	const Node *value =
		call->args != NIL
			? (Node *) joiner_strip_relabel(linitial_node(TargetEntry, call->args)->expr)
			: NULL;

	return value != NULL && call->aggtranstype == call->aggtype && get_typlen(call->aggtype) < 0 &&
		   call->aggtype != NUMERICOID && (exprTypmod(value) < 0 || type_is_array(call->aggtype));
}

static bool
can_compute_calls(const Draft *draft, bool must_not_fail)
{
	const Aggref *distinct = NULL;
	ListCell *cell;

	foreach(cell, draft->calls)
	{
		const Aggref *call = lfirst(cell);
		Node *inputs;

		if (!IsA(call, Aggref))
			continue;
		inputs = (Node *) list_make2(call->args, call->aggfilter);
		if (call->aggdistinct != NIL && distinct == NULL)
			distinct = call;
		if (!joiner_can_aggregate(call) || contain_subplans(inputs) ||
			(draft->is_streamed && has_unbounded_state(call)) ||
			joiner_expression_risk((Node *) lfirst(cell), NULL) >
				(must_not_fail ? JOINER_HARMLESS : JOINER_MAY_FAIL) ||
			(call->aggdistinct != NIL && !can_be_distinct(draft, call, distinct)))
			return false;
	}
	return true;
}

static const AttrNumber *
key_columns(const Plan *plan)
{
	return IsA(plan, Agg)	  ? ((const Agg *) plan)->grpColIdx
		   : IsA(plan, Group) ? ((const Group *) plan)->grpColIdx
							  : ((const Unique *) plan)->uniqColIdx;
}

/* Up to the last key that the sort takes to be in order.  Constant keys may come before that. */
static List *
presorted_part(const Draft *draft, List *order, const IncrementalSort *sort)
{
	Bitmapset *missing = NULL;
	int count = 0;

	for (int i = 0; i < sort->nPresortedCols; i++)
	{
		Expr *value = get_tle_by_resno(draft->plan->targetlist, sort->sort.sortColIdx[i])->expr;

		missing = bms_add_member(missing, joiner_columns_find(&draft->kept, value) + 1);
	}
	while (count < list_length(order) && !bms_is_empty(missing))
		missing = bms_del_member(
			missing, castNode(Var, ((JoinerOrderKey *) list_nth(order, count++))->value)->varattno);
	return list_truncate(order, count);
}

/* False unless it is known how the server's input is sorted by each key. */
static bool
take_order(const JoinerPlace *place, Draft *draft, const Plan *original)
{
	int nkeys = list_length(draft->details.equalities);
	int *ranks = palloc(nkeys * sizeof(int));
	List *order = NIL;

	for (int i = 0; i < nkeys; i++)
	{
		JoinerOrderKey *key = palloc(sizeof(JoinerOrderKey));
		const Var *column = list_nth(draft->kept.exprs, i);
		int position = 0;

		ranks[i] = joiner_rank_in_order(outerPlan(original), key_columns(original)[i],
										place->planning->statement, key);

		/* Another column that comes before a key may be equal to it, and so decide its place. */
		if (ranks[i] < 0 || ranks[i] >= nkeys || column->varattno != key_columns(draft->plan)[i])
			return false;
		for (int earlier = 0; earlier < i; earlier++)
			position += ranks[earlier] < ranks[i];
		key->value = (Expr *) joiner_column_like(i, (const Node *) column);
		order = list_insert_nth(order, position, key);
	}
	if (place->demand.finishing_sort != NULL && outerPlan(place->demand.finishing_sort) == original)
		order = presorted_part(draft, order, place->demand.finishing_sort);
	draft->details.order = joiner_store_order(order);
	return true;
}

/* Whether the node may read all of an input that the server would group as it comes. */
static bool
may_stop_streaming(const JoinerPlace *place, const Draft *draft, const Plan *input)
{
	const Plan *plan = draft->plan;
	Cost unavoidable = joiner_unavoidable_cost(input);

	/* DISTINCT ON shows which row came first. */
	if (joiner_avoids_files() || (IsA(plan, Unique) && list_length(draft->kept.exprs) >
														   list_length(draft->details.equalities)))
		return false;
	if (joiner_read_ahead_risk(input, place->planning->statement) >
		(joiner_may_stop_or_peek(place->demand) ? JOINER_HARMLESS : JOINER_MAY_FAIL))
		return false;

	/* Rows that come in order for nothing are better not spilled. */
	return unavoidable >= input->total_cost * UNAVOIDABLE_SHARE ||
		   (!place->demand.may_stop && innerPlan(input) != NULL &&
			plan->plan_rows * (JOINER_CACHE_LINE + plan->plan_width) <=
				(double) joiner_budget().cache);
}

static bool
is_worth_it(const JoinerPlace *place, const Plan *plan)
{
	const Plan *child = outerPlan(plan);

	if (bms_overlap(plan->extParam, place->planning->outer_values))
		return false;
	return joiner_mode == JOINER_MODE_FORCE || child->plan_rows >= MANY_ROWS ||
		   (place->planning->statement->planTree->total_cost >= HIGH_COST &&
			joiner_most_rows(place->planning, child) >= MANY_ROWS);
}

static List *
with_key_numbers(const Draft *draft)
{
	List *calls = copyObject(draft->calls);
	ListCell *call;
	ListCell *cell;

	foreach(call, calls)
		foreach(cell, IsA(lfirst(call), GroupingFunc) ? ((GroupingFunc *) lfirst(call))->cols : NIL)
			lfirst_int(cell) = joiner_columns_find(
				&draft->kept, (Expr *) makeVar(OUTER_VAR, (AttrNumber) lfirst_int(cell), InvalidOid,
											   -1, InvalidOid, 0));
	return calls;
}

static CustomScan *
replace(const JoinerPlace *place, Plan *original, Plan *plan)
{
	Draft draft = {plan};
	CustomScan *node;

	if (!describe_groups(&draft) || draft.failed ||
		(Size) list_length(draft.details.sets) >
			Max(FEW_SETS, joiner_budget().cache / BYTES_PER_SET))
		return NULL;

	/* The order of hashed groups decides which of them a LIMIT reaches, and ours is another. */
	if (!draft.has_order && draft.details.equalities != NIL && place->demand.needs_order &&
		place->demand.may_stop)
		return NULL;
	collect((Node *) list_make2(plan->targetlist, plan->qual), &draft);
	draft.is_streamed &= draft.details.equalities != NIL;
	if ((draft.kept.exprs != NIL && (!enable_hashagg || draft.details.equalities == NIL)) ||
		list_length(draft.kept.exprs) + list_length(draft.calls) > MaxTupleAttributeNumber / 4 ||
		!can_compute_calls(&draft, draft.is_streamed && joiner_may_stop_or_peek(place->demand)) ||
		(draft.is_streamed && !may_stop_streaming(place, &draft, outerPlan(original))) ||
		(draft.has_order && place->demand.needs_order && !take_order(place, &draft, original)))
		return NULL;

	draft.details.nkept = list_length(draft.kept.exprs);
	draft.details.calls = with_key_numbers(&draft);
	node = joiner_replacing_scan(plan, list_concat_copy(draft.kept.exprs, draft.calls),
								 (List *) renumber((Node *) plan->targetlist, &draft));
	node->scan.plan.qual = (List *) renumber((Node *) plan->qual, &draft);
	node->methods = &joiner_aggregate_methods;
	node->custom_private = joiner_store_aggregate_plan(&draft.details);
	outerPlan(node) = joiner_without_sorting(outerPlan(plan));
	joiner_divide_steps(place->planning, node, plan != original);
	return node;
}

CustomScan *
joiner_take_over_aggregate(const JoinerPlace *place, Plan *plan)
{
	Plan *united;

	if (!(IsA(plan, Agg) || IsA(plan, Group) || IsA(plan, Unique)) || !is_worth_it(place, plan))
		return NULL;
	united = joiner_unite_steps(plan);
	return replace(place, plan, united != NULL ? united : plan);
}
