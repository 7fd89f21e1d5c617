/*
 * outer_rows.c
 *		Finds the remote scans for which all the outer rows can be known beforehand.
 *
 * A copy of the outer plan gives them.  The scan must be sure to run for each, and to its end, or
 * else the remote server would do work, and perhaps raise an error, that nobody asked for.
 */
#include "postgres.h"

#include "access/table.h"
#include "catalog/pg_class.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "parser/parsetree.h"
#include "utils/rel.h"

#include "engine/planner/subquery/outer_rows.h"
#include "engine/planner/subquery/remote.h"
#include "engine/planner/subquery/scan.h"
#include "settings.h"

typedef struct Walk
{
	JoinerVisitor visitor;
	const JoinerPlanning *planning;
	const Bitmapset *shared;
} Walk;

/* Whether a copy of it can run while it does. */
static bool
is_repeatable(const Plan *plan)
{
	if (plan == NULL)
		return true;
	if (plan->parallel_aware || plan->initPlan != NIL ||
		contain_subplans((Node *) list_make2(plan->targetlist, plan->qual)))
		return false;
	switch (nodeTag(plan))
	{
		case T_HashJoin:
		case T_MergeJoin:
			if (contain_subplans((Node *) ((const Join *) plan)->joinqual))
				return false;
			break;
		case T_SeqScan:
		case T_IndexScan:
		case T_IndexOnlyScan:
		case T_BitmapHeapScan:
		case T_BitmapIndexScan:
		case T_ValuesScan:
		case T_FunctionScan:
		case T_CteScan:
		case T_Hash:
		case T_Sort:
		case T_Material:
		case T_Result:
			break;
		default:
			return false;
	}
	return is_repeatable(outerPlan(plan)) && is_repeatable(innerPlan(plan));
}

static bool
always_sorts(const Limit *limit)
{
	const Const *count = (Const *) limit->limitCount;

	return IsA(outerPlan(limit), Sort) && count != NULL && IsA(count, Const) &&
		   (count->constisnull || DatumGetInt64(count->constvalue) > 0);
}

/* The place of the foreign scan that the plan always reads to its end; or NULL. */
static Plan **
find_remote_scan(Plan **slot)
{
	Plan *plan = *slot;

	if (IsA(plan, ForeignScan))
		return slot;
	if (IsA(plan, SubqueryScan))
		return find_remote_scan(&((SubqueryScan *) plan)->subplan);
	return IsA(plan, Agg) || IsA(plan, Sort) || IsA(plan, Unique) || IsA(plan, Memoize) ||
				   (IsA(plan, Limit) && always_sorts((Limit *) plan))
			   ? find_remote_scan(&outerPlan(plan))
			   : NULL;
}

/* "outer" is a shallow copy, which is given those values as its columns. */
static void
wrap(const Walk *walk, Plan **inner, Plan *outer, List *values, List *parameters)
{
	const PlannedStmt *statement = walk->planning->statement;
	Plan **slot = find_remote_scan(inner);
	CustomScan *node;
	ListCell *cell;

	outer->initPlan = outer->targetlist = NIL;
	foreach(cell, values)
		outer->targetlist =
			lappend(outer->targetlist,
					makeTargetEntry(lfirst(cell), (AttrNumber) (foreach_current_index(cell) + 1),
									NULL, false));
	if (slot != NULL && is_repeatable(outer) && joiner_may_copy_plan(outer, statement) &&
		(node = joiner_wrap_remote_scan((ForeignScan *) *slot, outer, parameters, statement)) !=
			NULL)
		*slot = &node->scan.plan;
}

static Plan *
result_over(Plan *child)
{
	Result *result = makeNode(Result);

	result->plan.plan_rows = child->plan_rows;
	outerPlan(result) = child;
	return &result->plan;
}

static void
wrap_lateral(const Walk *walk, NestLoop *loop)
{
	List *values = NIL;
	List *parameters = NIL;
	ListCell *cell;

	foreach(cell, loop->nestParams)
	{
		values = lappend(values, lfirst_node(NestLoopParam, cell)->paramval);
		parameters = lappend_int(parameters, lfirst_node(NestLoopParam, cell)->paramno);
	}
	wrap(walk, &innerPlan(loop), result_over(outerPlan(loop)), values, parameters);
}

/* Collects the subqueries that are run whenever the expression is. */
static bool
collect_calls(Node *node, List **calls)
{
	if (node != NULL && IsA(node, CoalesceExpr))
		return collect_calls(linitial(castNode(CoalesceExpr, node)->args), calls);
	if (node == NULL || IsA(node, CaseExpr) || IsA(node, BoolExpr) || IsA(node, RowCompareExpr) ||
		IsA(node, SubscriptingRef))
		return false;

	/* Its direct arguments are computed for the groups, and not for the rows. */
	if (IsA(node, Aggref))
		return castNode(Aggref, node)->aggfilter == NULL &&
			   collect_calls((Node *) castNode(Aggref, node)->args, calls);
	if (!IsA(node, SubPlan))
		return expression_tree_walker(node, collect_calls, calls);
	if (castNode(SubPlan, node)->subLinkType == EXPR_SUBLINK ||
		castNode(SubPlan, node)->subLinkType == ARRAY_SUBLINK)
		*calls = lappend(*calls, node);
	return false;
}

/* The expression is evaluated for the plan's rows that pass so many of its clauses. */
static void
wrap_calls(const Walk *walk, Plan *plan, Node *expr, int nclauses)
{
	List *calls = NIL;
	ListCell *cell;

	collect_calls(expr, &calls);
	foreach(cell, calls)
	{
		const SubPlan *call = lfirst(cell);
		Plan *outer;

		/* The scans of partitions share one, and each knows only its own rows. */
		if (bms_is_member(call->plan_id, walk->shared))
			continue;
		outer = IsA(plan, Agg) ? result_over(outerPlan(plan)) : copyObject(plan);
		outer->qual = list_truncate(outer->qual, nclauses);
		wrap(walk,
			 (Plan **) &lfirst(
				 list_nth_cell(walk->planning->statement->subplans, call->plan_id - 1)),
			 outer, call->args, call->parParam);
	}
}

static void
wrap_subplans(const Walk *walk, Plan *plan)
{
	ListCell *cell;

	foreach(cell, IsA(plan, Agg)
					  ? pull_var_clause((Node *) plan->targetlist, PVC_INCLUDE_AGGREGATES)
					  : NIL)
		wrap_calls(walk, plan, lfirst(cell), 0);
	if (IsA(plan, Agg))
		return;
	wrap_calls(walk, plan, (Node *) plan->targetlist, list_length(plan->qual));
	foreach(cell, plan->qual)
		wrap_calls(walk, plan, lfirst(cell), foreach_current_index(cell));
}

static void
visit(JoinerVisitor *visitor, Plan **slot, JoinerDemand demand)
{
	const Walk *walk = (Walk *) visitor;
	Plan *plan = *slot;

	if (bms_overlap(plan->extParam, walk->planning->outer_values))
		return;
	if (!joiner_may_stop_or_peek(demand) && IsA(plan, NestLoop) &&
		((NestLoop *) plan)->nestParams != NIL &&
		(((Join *) plan)->jointype == JOIN_INNER || ((Join *) plan)->jointype == JOIN_LEFT))
		wrap_lateral(walk, (NestLoop *) plan);
	if (!joiner_may_stop_or_peek(demand))
		wrap_subplans(walk, plan);
	joiner_visit_children(plan, demand, visitor);
}

/* A row may be routed to a foreign partition, and a trigger may write anywhere. */
static bool
writes_only_here(Oid target)
{
	Relation table = table_open(target, NoLock);
	const TriggerDesc *triggers = table->trigdesc;
	bool is_plain = table->rd_rel->relkind == RELKIND_RELATION && !table->rd_rel->relispartition &&
					(triggers == NULL ||
					 !(triggers->trig_insert_before_row || triggers->trig_update_before_row ||
					   triggers->trig_delete_before_row));

	table_close(table, NoLock);
	return is_plain;
}

/* That could change what the queries for the later rows would have seen. */
static bool
may_write_remotely(const JoinerPlanning *planning)
{
	ListCell *cell;

	foreach(cell, planning->statement->resultRelations)
		if (!writes_only_here(rt_fetch(lfirst_int(cell), planning->statement->rtable)->relid))
			return true;
	foreach(cell, planning->roots)
		if (contain_volatile_functions_not_nextval((Node *) lfirst_node(PlannerInfo, cell)->parse))
			return true;
	return false;
}

void
joiner_take_over_remote_subqueries(const JoinerPlanning *planning, const Bitmapset *shared,
								   JoinerDemand demand)
{
	PlannedStmt *statement = planning->statement;
	Walk walk = {{visit}, planning, shared};
	bool has_foreign = false;
	ListCell *cell;

	foreach(cell, statement->rtable)
		has_foreign |= lfirst_node(RangeTblEntry, cell)->relkind == RELKIND_FOREIGN_TABLE;
	if (has_foreign && joiner_key_pushdown && !statement->parallelModeNeeded &&
		!may_write_remotely(planning))
		visit(&walk.visitor, &statement->planTree, demand);
}
