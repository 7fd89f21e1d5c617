/*
 * subqueries.c
 *		Puts the node above the scans of a finished plan that are run once for each outer row.
 *
 * Whatever a correlated subquery or a LATERAL does, at its bottom is a scan with the outer row's
 * values in its clauses.  Caching that scan serves all of their forms at once.
 */
#include "postgres.h"

#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"

#include "engine/planner/scanned_table.h"
#include "engine/planner/subquery/in_list.h"
#include "engine/planner/subquery/memo.h"
#include "engine/planner/subquery/outer_rows.h"
#include "engine/planner/subquery/subqueries.h"
#include "engine/planner/subquery/wrap.h"
#include "engine/safety/own_expressions.h"
#include "engine/safety/risk.h"

typedef struct Walk
{
	JoinerVisitor visitor;
	const JoinerPlanning *planning;
	Bitmapset *outer_values;
	int nwrapped;
	bool spares_scans;

	/* Of the plan that is being visited. */
	Plan *parent;
	int sharers;
} Walk;

static bool
is_sort(const Plan *plan)
{
	return IsA(plan, Sort) || IsA(plan, IncrementalSort);
}

/* Below a node that projects, a scan gives all the columns of its table. */
static Bitmapset *
find_unread_columns(const Plan *parent, const Plan *child)
{
	int varno = parent != NULL && child == innerPlan(parent) ? INNER_VAR : OUTER_VAR;
	Bitmapset *unread;
	List *exprs;
	ListCell *cell;

	if (parent == NULL ||
		!((IsA(parent, Agg) && ((const Agg *) parent)->numCols == 0 &&
		   ((const Agg *) parent)->chain == NIL) ||
		  IsA(parent, HashJoin) ||
		  (IsA(parent, NestLoop) && ((const NestLoop *) parent)->nestParams == NIL) ||
		  (IsA(parent, NestLoop) && varno == INNER_VAR)))
		return NULL;
	exprs = list_make2(parent->targetlist, parent->qual);
	if (!IsA(parent, Agg))
		exprs = lappend(exprs, ((const Join *) parent)->joinqual);
	if (IsA(parent, HashJoin))
		exprs = lappend(exprs, ((const HashJoin *) parent)->hashclauses);
	unread = bms_add_range(NULL, 1, list_length(child->targetlist));
	foreach(cell, pull_var_clause((Node *) exprs, PVC_RECURSE_AGGREGATES))
		if (lfirst_node(Var, cell)->varno == varno)
			unread = bms_del_member(unread, lfirst_node(Var, cell)->varattno);
	return unread;
}

static bool
try_wrapping(Walk *walk, Plan **slot, JoinerWrapping wrapping)
{
	CustomScan *node;

	wrapping.child = *slot;
	wrapping.outer_values = walk->outer_values;
	wrapping.sharers = walk->sharers;
	if ((node = joiner_wrap_scan(&wrapping)) == NULL)
		return false;
	*slot = &node->scan.plan;
	walk->nwrapped += wrapping.choice.order == NIL;
	walk->spares_scans |= wrapping.scan.nlookups == 0;
	return true;
}

static bool
take_apart(const Walk *walk, const Plan *plan, JoinerCorrelatedScan *scan)
{
	return bms_overlap(plan->extParam, walk->outer_values) &&
		   joiner_take_scan_apart(plan, walk->planning->statement, scan);
}

/* Rows that are passed over are not projected, so that must have no effects. */
static bool
wrap_sorted_scan(Walk *walk, Plan **slot)
{
	Plan *sort = *slot;
	JoinerWrapping wrapping = {0};

	if (outerPlan(sort)->initPlan != NIL || !take_apart(walk, outerPlan(sort), &wrapping.scan) ||
		joiner_expression_risk((Node *) wrapping.scan.targets, walk->planning->statement) ==
			JOINER_HAS_EFFECTS)
		return false;
	wrapping.choice = joiner_choice_of_sort(&wrapping.scan, (Limit *) walk->parent, (Sort *) sort);
	if (wrapping.choice.order == NIL || (wrapping.choice.distance != NULL && !IsA(sort, Sort)))
		return false;
	return try_wrapping(walk, wrapping.choice.distance != NULL ? &outerPlan(sort) : slot, wrapping);
}

static void
wrap_scan(Walk *walk, Plan **slot, JoinerDemand demand)
{
	JoinerWrapping wrapping = {.demand = demand};

	if (!take_apart(walk, *slot, &wrapping.scan))
		return;
	wrapping.unread = find_unread_columns(walk->parent, *slot);
	if (walk->parent != NULL && IsA(walk->parent, Agg) &&
		joiner_expression_risk((Node *) wrapping.scan.targets, walk->planning->statement) !=
			JOINER_HAS_EFFECTS)
	{
		wrapping.choice = joiner_choice_of_extreme(&wrapping.scan, (Agg *) walk->parent);
		if (wrapping.choice.order != NIL && try_wrapping(walk, slot, wrapping))
			return;
		wrapping.choice = (JoinerRowChoice){0};
	}
	try_wrapping(walk, slot, wrapping);
}

/* A loop that looks rows up in a table becomes a join, and a Merge Join marks its inner input. */
static bool
belongs_to_join(const Walk *walk, const Plan *plan)
{
	const Plan *parent = walk->parent;
	JoinerScannedTable table;

	if (parent == NULL || plan != innerPlan(parent))
		return false;
	if (IsA(parent, MergeJoin))
		return !IsA(plan, Material) && !IsA(plan, Sort);
	return IsA(parent, NestLoop) && ((const NestLoop *) parent)->nestParams != NIL &&
		   joiner_find_scanned_table(walk->planning, IsA(plan, Memoize) ? outerPlan(plan) : plan,
									 &table);
}

static void
visit(JoinerVisitor *visitor, Plan **slot, JoinerDemand demand)
{
	Walk *walk = (Walk *) visitor;
	Walk before = *walk;
	Plan *plan = *slot;
	Memoize *memo;

	if (plan == NULL)
		return;
	if (belongs_to_join(walk, plan) || (walk->parent != NULL && IsA(walk->parent, Limit) &&
										is_sort(plan) && wrap_sorted_scan(walk, slot)))
		return;

	walk->parent = plan;
	if (IsA(plan, Append))
		walk->sharers *= Max(list_length(((Append *) plan)->appendplans), 1);
	if (IsA(plan, MergeAppend))
		walk->sharers *= Max(list_length(((MergeAppend *) plan)->mergeplans), 1);
	joiner_visit_children(plan, demand, visitor);
	walk->parent = before.parent;
	walk->sharers = before.sharers;

	if (!IsA(plan, Agg))
		wrap_scan(walk, slot, demand);
	else if (walk->nwrapped > before.nwrapped &&
			 (memo = joiner_memoize((Agg *) plan, walk->outer_values, walk->planning->statement)))
		*slot = &memo->plan;
}

typedef struct Survey
{
	JoinerVisitor visitor;
	Bitmapset *outer_values;
	List *calls; /* the SubPlans in target lists and filters, with the main plan's last */
	int nnested; /* of those, how many are in other subplans */
	Bitmapset *called;
	Bitmapset *shared; /* the numbers of the subplans that have several calls */
} Survey;

static bool
collect_calls(Node *node, List **calls)
{
	if (node != NULL && IsA(node, SubPlan))
		*calls = lappend(*calls, node);
	return expression_tree_walker(node, collect_calls, calls);
}

static void
survey_plan(JoinerVisitor *visitor, Plan **slot, JoinerDemand demand)
{
	Survey *survey = (Survey *) visitor;
	Plan *plan = *slot;
	List *calls = NIL;
	ListCell *init_plan;
	ListCell *cell;

	if (plan == NULL)
		return;
	foreach(init_plan, plan->initPlan)
		foreach(cell, lfirst_node(SubPlan, init_plan)->setParam)
			survey->outer_values = bms_del_member(survey->outer_values, lfirst_int(cell));

	/* That of a write is only for EXPLAIN. */
	if (!IsA(plan, ModifyTable))
		collect_calls((Node *) plan->targetlist, &calls);
	collect_calls((Node *) plan->qual, &calls);
	if (IsA(plan, NestLoop) || IsA(plan, HashJoin) || IsA(plan, MergeJoin))
		collect_calls((Node *) ((Join *) plan)->joinqual, &calls);
	survey->calls = list_concat(survey->calls, calls);

	/* The planner may have put a copy of one of those calls anywhere. */
	collect_calls((Node *) joiner_own_expressions(plan), &calls);
	foreach(cell, calls)
	{
		int number = lfirst_node(SubPlan, cell)->plan_id;

		if (bms_is_member(number, survey->called))
			survey->shared = bms_add_member(survey->shared, number);
		survey->called = bms_add_member(survey->called, number);
	}
	if (!IsA(plan, CustomScan) && !IsA(plan, ForeignScan))
	{
		joiner_visit_children(plan, demand, visitor);
		return;
	}

	/* The children of others' scans are never taken over, but they may have calls too. */
	foreach(cell, IsA(plan, CustomScan) ? ((CustomScan *) plan)->custom_plans : NIL)
		survey_plan(visitor, (Plan **) &lfirst(cell), demand);
	survey_plan(visitor, &outerPlan(plan), demand);
}

/* Of the other parameters, some are signals, which have no type, and some are set when first read.
 */
static Survey
survey_statement(PlannedStmt *statement)
{
	Survey survey = {{survey_plan}};
	ListCell *cell;

	foreach(cell, statement->paramExecTypes)
		if (OidIsValid(lfirst_oid(cell)))
			survey.outer_values = bms_add_member(survey.outer_values, foreach_current_index(cell));
	if (survey.outer_values == NULL || statement->subplans == NIL)
		return survey;
	foreach(cell, statement->subplans)
		survey_plan(&survey.visitor, (Plan **) &lfirst(cell), (JoinerDemand){0});
	survey.nnested = list_length(survey.calls);
	survey_plan(&survey.visitor, &statement->planTree, (JoinerDemand){0});
	return survey;
}

/* A subplan that has no call may be a CTE, whose readers may rely on its order. */
static JoinerDemand
demand_of_subplan(const JoinerPlanning *planning, const Survey *survey, int plan_id)
{
	ListCell *cell;

	foreach(cell, survey->calls)
	{
		const SubPlan *call = lfirst(cell);

		if (call->plan_id == plan_id)
			return (JoinerDemand){planning->has_ordered_subquery,
								  call->subLinkType == EXISTS_SUBLINK ||
									  call->subLinkType == ANY_SUBLINK ||
									  call->subLinkType == ALL_SUBLINK};
	}
	return (JoinerDemand){true, true};
}

bool
joiner_take_over_subqueries(JoinerPlanning *planning, JoinerDemand demand)
{
	PlannedStmt *statement = planning->statement;
	Survey survey = survey_statement(statement);
	Walk walk = {
		{visit, planning->has_ordered_subquery}, planning, survey.outer_values, .sharers = 1};
	ListCell *cell;

	planning->outer_values = survey.outer_values;
	if (bms_is_empty(walk.outer_values))
		return false;

	/* These come first, since what follows copies expressions. */
	joiner_take_over_remote_subqueries(planning, survey.shared, demand);
	foreach(cell, survey.calls)
	{
		bool is_shared = bms_is_member(lfirst_node(SubPlan, cell)->plan_id, survey.shared);

		/* Subplans are started in order, so none can call one that is added now. */
		if (!is_shared || foreach_current_index(cell) >= survey.nnested)
			walk.spares_scans |= joiner_take_over_in_list(lfirst(cell), is_shared, statement);
	}
	foreach(cell, statement->subplans)
		visit(&walk.visitor, (Plan **) &lfirst(cell),
			  demand_of_subplan(planning, &survey, foreach_current_index(cell) + 1));
	visit(&walk.visitor, &statement->planTree, demand);
	return walk.spares_scans;
}
