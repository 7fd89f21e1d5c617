/*
 * loop_takeover.c
 *		Puts the node above a nested loop, so that the loop can become a cached join while it runs.
 *
 * A loop that looks rows up in a table has its condition inside that scan, with parameters for the
 * outer row's values.  For the cached join those clauses are turned back into a join condition, and
 * the table is read by a query of its own.  That query keeps only the restrictions that are safe
 * for every row and the same in every scan.  The others join the condition.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "parser/parsetree.h"
#include "utils/lsyscache.h"

#include "engine/cache/range/bounds.h"
#include "engine/input/input.h"
#include "engine/plan/sides.h"
#include "engine/plan/searches.h"
#include "engine/planner/loop_takeover.h"
#include "engine/planner/scanned_table.h"
#include "engine/planner/subquery/choice.h"
#include "engine/prices.h"
#include "engine/pushdown/local_table.h"
#include "engine/safety/risk.h"

/* A loop with no more rows than this on one side cannot cost much more than reading the other. */
#define TINY_INPUT_ROWS 4

/* Rewrites a loop's expressions so that INNER_VAR means a column of the table that it looks up. */
typedef struct Lookup
{
	const NestLoop *loop;
	const Plan *subquery; /* the SubqueryScan that leaves some of the scan's columns out, or NULL */
	JoinerScannedTable table;
	List *labels;  /* of the columns that were met, as the scan spells them */
	List *numbers; /* and their numbers in the table */
	bool failed;
} Lookup;

/* An inner input of which the loop takes one row. */
typedef struct OneMatch
{
	Plan *scan; /* or NULL, if it is no such input */
	bool is_as_of;
} OneMatch;

static Node *
as_table_column(Lookup *lookup, const Expr *scanned)
{
	Var *column = joiner_table_column(&lookup->table, scanned);

	if (column == NULL)
	{
		lookup->failed = true;
		return (Node *) makeNullConst(exprType((Node *) scanned), -1, InvalidOid);
	}
	lookup->labels = lappend(lookup->labels, joiner_scanned_column(lookup->table.scan, scanned));
	lookup->numbers = lappend_int(lookup->numbers, column->varattno);
	column->varno = INNER_VAR;
	return (Node *) column;
}

/* Within its own plan, which cannot be rewritten. */
static bool
reads_loop_parameter(const Lookup *lookup, const SubPlan *subplan)
{
	const Plan *plan = list_nth(lookup->table.statement->subplans, subplan->plan_id - 1);
	ListCell *cell;

	foreach(cell, lookup->loop->nestParams)
		if (bms_is_member(lfirst_node(NestLoopParam, cell)->paramno, plan->extParam))
			return true;
	return false;
}

static Node *
rewrite(Node *node, Lookup *lookup)
{
	ListCell *cell;

	if (node != NULL && IsA(node, Var))
	{
		const Var *var = (Var *) node;

		if (var->varno != INNER_VAR)
			return var->varno == OUTER_VAR ? node : as_table_column(lookup, &var->xpr);
		if (lookup->subquery != NULL)
			var = (Var *) get_tle_by_resno(lookup->subquery->targetlist, var->varattno)->expr;
		if ((lookup->failed |= !IsA(var, Var) || var->varattno <= 0))
			return node;
		return as_table_column(
			lookup, get_tle_by_resno(lookup->table.scan->plan.targetlist, var->varattno)->expr);
	}
	if (node != NULL && IsA(node, SubPlan))
		lookup->failed |= reads_loop_parameter(lookup, castNode(SubPlan, node));
	if (node != NULL && IsA(node, Param) && castNode(Param, node)->paramkind == PARAM_EXEC)
		foreach(cell, lookup->loop->nestParams)
			if (lfirst_node(NestLoopParam, cell)->paramno == castNode(Param, node)->paramid)
				return (Node *) lfirst_node(NestLoopParam, cell)->paramval;
	return expression_tree_mutator(node, rewrite, lookup);
}

/* Those of the scan's clauses that join the condition.  Counts the index's, which come first. */
static List *
lift_clauses(const Scan *scan, int *nlookups)
{
	List *indexed = NIL;
	List *others = NIL;
	ListCell *cell;

	foreach(cell, joiner_index_conditions(scan))
		if (joiner_expression_parameters(lfirst(cell)) != NULL)
			indexed = lappend(indexed, lfirst(cell));
		else if (!joiner_stays_with_table(lfirst(cell)))
			others = lappend(others, lfirst(cell));
	foreach(cell, scan->plan.qual)
		if (!joiner_stays_with_table(lfirst(cell)))
			others = lappend(others, lfirst(cell));
	*nlookups = list_length(indexed);
	return list_concat(indexed, others);
}

static Var *
plain_column(const Var *var)
{
	return makeVar(INNER_VAR, var->varattno, var->vartype, var->vartypmod, var->varcollid, 0);
}

/* This and the next spell a clause of the scan and one of the planner's, so that they compare. */
static Node *
respell_scanned(Node *node, JoinerScannedTable *table)
{
	const Var *column =
		node != NULL && IsA(node, Var) ? joiner_table_column(table, (Expr *) node) : NULL;

	return column != NULL ? (Node *) plain_column(column)
						  : expression_tree_mutator(node, respell_scanned, table);
}

static Node *
respell_planned(Node *node, JoinerScannedTable *table)
{
	ListCell *cell;

	if (node == NULL || IsA(node, Var))
		return node != NULL ? (Node *) plain_column((Var *) node) : NULL;
	if (IsA(node, PlaceHolderVar))
		return respell_planned((Node *) castNode(PlaceHolderVar, node)->phexpr, table);

	/* The finished plan has dropped the alternative that it did not choose. */
	foreach(cell, IsA(node, AlternativeSubPlan) ? ((AlternativeSubPlan *) node)->subplans : NIL)
		if (list_nth(table->statement->subplans, lfirst_node(SubPlan, cell)->plan_id - 1) != NULL)
			return respell_planned(lfirst(cell), table);
	return expression_tree_mutator(node, respell_planned, table);
}

/* A copy of the relation with the restrictions that stay; NULL if the others cannot be lifted. */
static RelOptInfo *
lift_restrictions(const JoinerPlanning *planning, JoinerScannedTable *table)
{
	RelOptInfo *rel = memcpy(palloc(sizeof(RelOptInfo)), table->rel, sizeof(RelOptInfo));
	int nlookups;
	List *lifted = (List *) respell_scanned((Node *) lift_clauses(table->scan, &nlookups), table);
	ListCell *cell;

	rel->baserestrictinfo = NIL;
	foreach(cell, table->rel->baserestrictinfo)
	{
		RestrictInfo *restriction = lfirst_node(RestrictInfo, cell);
		Node *clause = respell_planned((Node *) restriction->clause, table);

		/* Its gate, above the loop or above the scan, is not ours to test. */
		if (restriction->pseudoconstant)
			continue;
		if (joiner_stays_with_table(clause))
			rel->baserestrictinfo = lappend(rel->baserestrictinfo, restriction);

		/*
		 * Rows that row security hides must not reach the join's operators.  And the scan may have
		 * the clause in another form or not at all, thanks to its index or to a constraint.
		 */
		else if (restriction->security_level < table->root->qual_security_level ||
				 joiner_has_partial_index(planning, table->scan) || !list_member(lifted, clause))
			return NULL;
	}

	/* Pruning has kept whole partitions from the clauses that no index evaluates. */
	if (planner_rt_fetch(rel->relid, table->root)->inh &&
		joiner_expression_risk((Node *) list_copy_tail(lifted, nlookups), NULL) != JOINER_HARMLESS)
		return NULL;
	return rel;
}

/* The loop tests only the rows that it finds, and a pattern can cost far more than finding one. */
static int
filter_microseconds(const PlannerInfo *root, const RelOptInfo *rel)
{
	Oid table = planner_rt_fetch(rel->relid, root)->relid;
	double bytes = 0;
	ListCell *cell;
	ListCell *read;

	foreach(cell, rel->baserestrictinfo)
	{
		Node *clause = (Node *) lfirst_node(RestrictInfo, cell)->clause;

		if (!contain_leaked_vars(clause))
			continue;
		foreach(read, pull_var_clause(clause, PVC_RECURSE_PLACEHOLDERS))
		{
			const Var *var = lfirst_node(Var, read);
			int width;

			if (get_typlen(var->vartype) > 0)
				continue;
			width = get_attavgwidth(table, var->varattno);
			bytes += width > 0 ? width : get_typavgwidth(var->vartype, var->vartypmod);
		}
	}
	return joiner_plan_rows(bytes * Max(rel->rows, rel->tuples) * JOINER_NS_FILTER_BYTE / 1000);
}

static bool
plan_inner_table(const JoinerPlace *place, Lookup *lookup, const JoinerColumnMap *map,
				 JoinerPlan *plan)
{
	JoinerInputPlan *inner = &plan->inputs[JOINER_MASTER];
	const RelOptInfo *rel = lift_restrictions(place->planning, &lookup->table);
	JoinerPushdown pushdown;
	ListCell *cell;

	if (rel == NULL)
		return false;
	pushdown = joiner_plan_local_pushdown(lookup->table.root, rel, map->columns[JOINER_MASTER],
										  joiner_compared_columns(plan, JOINER_MASTER), true);
	inner->pushdown = joiner_pushdown_store(&pushdown);
	inner->positions = joiner_first_positions(list_length(inner->positions));
	inner->rows = joiner_plan_rows(list_length(rel->baserestrictinfo) ==
										   list_length(lookup->table.rel->baserestrictinfo)
									   ? rel->rows
									   : Max(rel->rows, rel->tuples));
	plan->loop.filter_us = filter_microseconds(lookup->table.root, rel);
	plan->loop.labels = list_copy(map->columns[JOINER_DETAIL]);
	foreach(cell, map->columns[JOINER_MASTER])
	{
		int met = 0;

		while (list_nth_int(lookup->numbers, met) != lfirst_node(Var, cell)->varattno)
			met++;
		plan->loop.labels = lappend(plan->loop.labels, list_nth(lookup->labels, met));
	}

	/* Building an index has computed its expressions for every row, unless it is partial. */
	if (lookup->table.scan->scanrelid == lookup->table.rtindex &&
		!joiner_has_partial_index(place->planning, lookup->table.scan))
		plan->nhashed = plan->loop.nlookups;
	return pushdown.obstacle == JOINER_NO_OBSTACLE;
}

/*
 * Leaves the loop to give plain columns, in the order of the node's output, and returns the
 * description of the scan tuple.  "targets" are the node's, whose Vars pair off with the loop's.
 */
static List *
take_projection(NestLoop *loop, const JoinerColumnMap *map, List *targets)
{
	List *given = pull_var_clause((Node *) loop->join.plan.targetlist, 0);
	List *columns = NIL;
	bool projects = false;
	ListCell *cell;
	ListCell *taken;

	foreach(cell, list_concat_copy(map->columns[JOINER_DETAIL], map->columns[JOINER_MASTER]))
	{
		const Var *var = lfirst_node(Var, cell);

		columns = lappend(columns, makeNullConst(var->vartype, var->vartypmod, var->varcollid));
	}
	foreach(cell, targets)
		projects |= !IsA(lfirst_node(TargetEntry, cell)->expr, Var);
	loop->join.plan.targetlist = NIL;
	forboth(cell, given, taken, pull_var_clause((Node *) targets, 0))
	{
		ListCell *column = list_nth_cell(columns, lfirst_node(Var, taken)->varattno - 1);
		TargetEntry *entry = makeTargetEntry(
			lfirst(cell), (AttrNumber) (list_length(loop->join.plan.targetlist) + 1), NULL, false);

		if (projects && IsA(lfirst(column), Var))
			continue;
		loop->join.plan.targetlist = lappend(loop->join.plan.targetlist, entry);
		lfirst(column) = makeVarFromTargetEntry(OUTER_VAR, entry);
	}
	return columns;
}

static bool
is_worth_watching(const JoinerPlanning *planning, const NestLoop *loop)
{
	if (joiner_most_rows(planning, outerPlan(loop)) <= TINY_INPUT_ROWS)
		return false;
	return loop->nestParams != NIL ||
		   (loop->join.joinqual != NIL &&
			joiner_most_rows(planning, innerPlan(loop)) > TINY_INPUT_ROWS);
}

/* An index gives the order of a LATERAL subquery over one table, and a cache would lose it. */
static bool
is_ordered_subquery(const JoinerScannedTable *table)
{
	return table->root->parse->sortClause != NIL &&
		   bms_membership(table->root->all_baserels) == BMS_SINGLETON;
}

/* Whether a subquery's first row is the one that is nearest to its one bound. */
static bool
is_as_of(JoinerPlan plan)
{
	JoinerBound bounds[JOINER_MAX_BOUNDS];
	bool descends = false;

	if (list_length(plan.subquery.order) != 1 || plan.subquery.limit != 1 ||
		plan.subquery.distance != NULL)
		return false;
	joiner_choose_subquery_search(&plan);
	get_equality_op_for_ordering_op(
		((JoinerOrderKey *) linitial(joiner_restore_order(plan.subquery.order)))->sort_operator,
		&descends);
	return list_length(plan.search.terms) == 1 && plan.residual == NIL &&
		   joiner_term_bounds(linitial(plan.search.terms), bounds) == 1 &&
		   joiner_bound_is_plain(bounds) &&
		   ((bounds[0].outcomes & JOINER_IF_GREATER) != 0) == descends;
}

/*
 * A loop over a LIMIT 1 can be made in batches if any match will do, or the nearest to a bound.
 * While its table is too large for that, the subquery's own node serves.
 */
static OneMatch
find_one_match(const JoinerPlace *place, const NestLoop *loop, Plan *inner)
{
	CustomScan *node = IsA(inner, Limit) ? (CustomScan *) outerPlan(inner) : NULL;
	JoinerPlan plan;

	if (node == NULL || !joiner_is_node_plan(&node->scan.plan) || !joiner_is_subquery_node(node) ||
		place->demand.may_stop || loop->nestParams == NIL || loop->join.joinqual != NIL ||
		(loop->join.jointype != JOIN_INNER && loop->join.jointype != JOIN_LEFT) ||
		!joiner_gives_first_row((Limit *) inner))
		return (OneMatch){NULL};
	plan = joiner_plan_restore(node->custom_exprs, node->custom_private);
	inner = outerPlan(node);
	if (plan.subquery.resets != NIL)
		return (OneMatch){NULL};
	if (is_as_of(plan))
		return (OneMatch){IsA(inner, Sort) ? outerPlan(inner) : inner, true};

	/* The server's scan stops at its first match, and may never reach a row that fails. */
	if (plan.subquery.order != NIL ||
		joiner_expression_risk((Node *) plan.condition, NULL) != JOINER_HARMLESS)
		return (OneMatch){NULL};
	return (OneMatch){inner};
}

CustomScan *
joiner_take_over_loop(const JoinerPlace *place, NestLoop *loop)
{
	Plan *inputs[JOINER_NUM_SIDES] = {outerPlan(loop), innerPlan(loop)};
	Plan *inner = IsA(innerPlan(loop), Memoize) ? outerPlan(innerPlan(loop)) : innerPlan(loop);
	Plan *subquery = IsA(inner, SubqueryScan) && inner->qual == NIL ? inner : NULL;
	OneMatch one =
		find_one_match(place, loop, subquery != NULL ? ((SubqueryScan *) inner)->subplan : inner);
	List *exprs = list_make3(loop->join.joinqual, loop->join.plan.qual, loop->join.plan.targetlist);
	JoinerLoopPlan details = {.looks_up = loop->nestParams != NIL};
	JoinerColumnMap map = {JOINER_DETAIL};
	Lookup lookup = {loop, subquery};
	JoinerPlan plan;
	CustomScan *node;
	List *targets;
	ListCell *cell;

	if (!is_worth_watching(place->planning, loop) ||
		(details.looks_up &&
		 (!joiner_find_scanned_table(place->planning, one.scan != NULL ? one.scan : inner,
									 &lookup.table) ||
		  joiner_has_partial_bitmap(one.scan != NULL ? one.scan : inner) ||
		  (!one.is_as_of && is_ordered_subquery(&lookup.table)))))
		return NULL;
	if (details.looks_up)
	{
		linitial(exprs) =
			list_concat(lift_clauses(lookup.table.scan, &details.nlookups), linitial(exprs));
		exprs = (List *) rewrite((Node *) exprs, &lookup);
	}
	joiner_map_columns(&map, (Node *) exprs);
	foreach(cell, loop->nestParams)
		joiner_map_columns(&map, (Node *) lfirst_node(NestLoopParam, cell)->paramval);
	if (lookup.failed ||
		list_length(map.columns[JOINER_DETAIL]) + list_length(map.columns[JOINER_MASTER]) >
			MaxTupleAttributeNumber)
		return NULL;

	plan = joiner_replacement_plan(&loop->join, &map, inputs);
	plan.condition = joiner_over_scan_tuple(&map, linitial(exprs));
	plan.filter = joiner_over_scan_tuple(&map, lsecond(exprs));
	plan.keeps_one_match = one.scan != NULL;
	plan.is_as_of = one.is_as_of;
	plan.starts_as_loop = true;
	plan.loop = details;
	if (place->demand.peekers != NIL &&
		joiner_plan_risk(&loop->join.plan, place->planning->statement) != JOINER_HARMLESS)
		plan.peekers = place->demand.peekers;
	plan.keeps_order = place->demand.needs_order;
	plan.tests_every_pair = !details.looks_up;
	if (!enable_hashjoin && joiner_strategy_for(plan) == JOINER_STRATEGY_HASH)
		return NULL;
	if (!details.looks_up)
		plan.loop.labels = list_concat_copy(map.columns[JOINER_DETAIL], map.columns[JOINER_MASTER]);
	else if (!plan_inner_table(place, &lookup, &map, &plan))
		return NULL;

	targets = joiner_over_scan_tuple(&map, lthird(exprs));
	node = joiner_replacement_node(&loop->join.plan, &plan, take_projection(loop, &map, targets),
								   targets);
	node->scan.plan.plan_node_id =
		((PlannerInfo *) linitial(place->planning->roots))->glob->lastPlanNodeId++;
	outerPlan(node) = &loop->join.plan;
	return node;
}
