/*
 * demand.c
 *		What the nodes above a part of a finished plan need of its rows.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "nodes/extensible.h"

#include "compat.h"
#include "engine/name.h"
#include "engine/plan/demand.h"
#include "engine/plan/plan.h"

bool
joiner_is_node_plan(const Plan *plan)
{
	return IsA(plan, CustomScan) &&
		   strcmp(((const CustomScan *) plan)->methods->CustomName, JOINER_NODE_NAME) == 0;
}

bool
joiner_is_aggregate_node(const Plan *plan)
{
	return IsA(plan, CustomScan) &&
		   strcmp(((const CustomScan *) plan)->methods->CustomName, JOINER_AGGREGATE_NAME) == 0;
}

static void
visit_list(JoinerVisitor *visitor, List *plans, JoinerDemand demand)
{
	ListCell *cell;

	foreach(cell, plans)
		visitor->visit(visitor, (Plan **) &lfirst(cell), demand);
}

static void
visit_pair(JoinerVisitor *visitor, Plan *plan, JoinerDemand outer, JoinerDemand inner)
{
	if (outerPlan(plan) != NULL)
		visitor->visit(visitor, &outerPlan(plan), outer);
	if (innerPlan(plan) != NULL)
		visitor->visit(visitor, &innerPlan(plan), inner);
}

static JoinerDemand
demand_of_aggregate(const Agg *agg, JoinerDemand demand, JoinerDemand whole)
{
	if (agg->aggstrategy == AGG_SORTED || agg->aggstrategy == AGG_MIXED)
		return (JoinerDemand){true, demand.may_stop, demand.peekers, whole.needs_order};
	whole.needs_order |= compat_has_presorted_aggregate(agg);
	return whole;
}

static JoinerDemand
peeked_at_by(const Plan *join, JoinerDemand demand)
{
	demand.peekers = lappend_int(list_copy(demand.peekers), join->plan_node_id);
	return demand;
}

/* Of its outer input. */
static JoinerDemand
demand_of_hash_join(const Join *join, JoinerDemand demand)
{
	if ((join->jointype == JOIN_INNER || join->jointype == JOIN_SEMI ||
		 join->jointype == JOIN_RIGHT_SEMI) &&
		outerPlan(join)->startup_cost < innerPlan(join)->total_cost)
		return peeked_at_by(&join->plan, demand);
	return demand;
}

static void
descend(JoinerVisitor *visitor, Plan **plan, JoinerDemand demand)
{
	joiner_visit_children(*plan, demand, visitor);
}

/* A subquery's node fills its cache from a copy of the server's plan, which is never changed. */
static void
note_ctes_of_copy(Plan *copy, JoinerDemand demand, JoinerVisitor *visitor)
{
	JoinerVisitor reader = {descend, visitor->has_ordered_subquery, visitor->ordered_ctes};

	if (copy != NULL && IsA(copy, ForeignScan))
		copy = outerPlan(copy);
	if (copy != NULL)
		joiner_visit_children(copy, demand, &reader);
	visitor->ordered_ctes = reader.ordered_ctes;
}

static void
visit_inputs_of_node(CustomScan *node, JoinerDemand demand, JoinerVisitor *visitor)
{
	const JoinerPlan plan = joiner_plan_restore(node->custom_exprs, node->custom_private);
	JoinerDemand of_master = {visitor->has_ordered_subquery, false};

	if (plan.is_subquery)
		note_ctes_of_copy(plan.subquery.whole, demand, visitor);
	if (plan.peeks && !joiner_plan_keeps_unmatched(&plan, JOINER_DETAIL))
		demand = peeked_at_by(&node->scan.plan, demand);
	if (plan.sorted)
		demand = of_master = (JoinerDemand){true, demand.may_stop, demand.peekers};
	if (node->custom_plans != NIL)
	{
		visitor->visit(visitor, (Plan **) &linitial(node->custom_plans), demand);
		visitor->visit(visitor, (Plan **) &lsecond(node->custom_plans), of_master);
	}
	visit_pair(visitor, &node->scan.plan, demand, of_master);
}

void
joiner_visit_children(Plan *plan, JoinerDemand demand, JoinerVisitor *visitor)
{
	const JoinerDemand whole = {visitor->has_ordered_subquery, false};
	const JoinerDemand in_order = {true, demand.may_stop, demand.peekers};
	JoinerDemand with_ties = {true, demand.may_stop, demand.peekers, whole.needs_order};
	const JoinerDemand first_rows = {true, true};

	check_stack_depth();
	switch (nodeTag(plan))
	{
		case T_Sort:
			visit_pair(visitor, plan, (JoinerDemand){demand.shows_ties, false}, whole);
			break;
		case T_Hash:
		case T_ModifyTable:
			visit_pair(visitor, plan, whole, whole);
			break;
		case T_Agg:
			visit_pair(visitor, plan, demand_of_aggregate((Agg *) plan, demand, whole), whole);
			break;
		case T_NestLoop:
			visit_pair(visitor, plan, demand,
					   (JoinerDemand){whole.needs_order,
									  demand.may_stop || ((Join *) plan)->inner_unique ||
										  ((Join *) plan)->jointype == JOIN_SEMI ||
										  ((Join *) plan)->jointype == JOIN_ANTI,
									  demand.peekers});
			break;
		case T_CustomScan:
			if (joiner_is_aggregate_node(plan))
				visit_pair(visitor, plan, (JoinerDemand){false, false}, whole);
			else if (joiner_is_node_plan(plan))
				visit_inputs_of_node((CustomScan *) plan, demand, visitor);
			break;
		case T_Append:
			visit_list(visitor, ((Append *) plan)->appendplans, demand);
			break;
		case T_MergeAppend:
			visit_list(visitor, ((MergeAppend *) plan)->mergeplans, in_order);
			break;
		case T_SubqueryScan:
			visitor->visit(visitor, &((SubqueryScan *) plan)->subplan, demand);
			break;
		case T_CteScan:
			if (demand.needs_order)
				visitor->ordered_ctes =
					bms_add_member(visitor->ordered_ctes, ((CteScan *) plan)->ctePlanId);
			break;
		case T_HashJoin:
			visit_pair(visitor, plan, demand_of_hash_join((Join *) plan, demand), demand);
			break;
		case T_Result:
		case T_ProjectSet:
		case T_Material:
		case T_Memoize:
		case T_LockRows:
		case T_Gather:
		case T_RecursiveUnion:
			visit_pair(visitor, plan, demand, demand);
			break;
		case T_Unique:
			visit_pair(visitor, plan, with_ties, with_ties);
			break;
		case T_Group:
		case T_GatherMerge:
			visit_pair(visitor, plan, in_order, in_order);
			break;
		case T_IncrementalSort:
			visit_pair(visitor, plan,
					   (JoinerDemand){true, demand.may_stop, demand.peekers,
									  .finishing_sort = (IncrementalSort *) plan},
					   in_order);
			break;
		case T_WindowAgg:
			with_ties.may_stop |= ((WindowAgg *) plan)->runCondition != NIL;
			visit_pair(visitor, plan, with_ties, with_ties);
			break;
		case T_SetOp:
			visit_pair(visitor, plan,
					   ((SetOp *) plan)->strategy == SETOP_HASHED ? whole : first_rows,
					   ((SetOp *) plan)->strategy == SETOP_HASHED ? whole : first_rows);
			break;
		case T_Limit:
		case T_MergeJoin:
			visit_pair(visitor, plan, first_rows, first_rows);
			break;
		default:
			/* A foreign scan's child serves only to recheck rows. */
			break;
	}
}

/* Backwards, since a CTE is planned before the subplans that read it. */
void
joiner_visit_subplans(PlannedStmt *statement, JoinerVisitor *visitor)
{
	for (int id = list_length(statement->subplans); id > 0; id--)
	{
		Plan **plan = (Plan **) &lfirst(list_nth_cell(statement->subplans, id - 1));
		bool needs_order =
			visitor->has_ordered_subquery || bms_is_member(id, visitor->ordered_ctes);

		visitor->visit(visitor, plan, (JoinerDemand){needs_order, true});
	}
}

typedef struct Seeker
{
	JoinerVisitor visitor;
	const Plan *node;
	JoinerDemand demand;
} Seeker;

static void
seek(JoinerVisitor *visitor, Plan **plan, JoinerDemand demand)
{
	Seeker *seeker = (Seeker *) visitor;

	if (*plan == seeker->node)
		seeker->demand = demand;
	else if (*plan != NULL)
		joiner_visit_children(*plan, demand, visitor);
}

JoinerDemand
joiner_demand_for(const Plan *node, PlannedStmt *statement, bool statement_is_drained)
{
	Seeker seeker = {{seek}, node, {.may_stop = true}};

	seek(&seeker.visitor, &statement->planTree, (JoinerDemand){.may_stop = !statement_is_drained});
	joiner_visit_subplans(statement, &seeker.visitor);
	return seeker.demand;
}
