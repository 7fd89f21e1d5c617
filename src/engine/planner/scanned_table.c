/*
 * scanned_table.c
 *		Finds what the planner knew of the table that a part of a finished plan reads.
 */
#include "postgres.h"

#include <math.h>

#include "access/genam.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "parser/parsetree.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "engine/aggregate/plan.h"
#include "engine/plan/demand.h"
#include "engine/plan/sides.h"
#include "engine/planner/scanned_table.h"
#include "engine/safety/risk.h"

/* The statement's entries are flat copies of the planner's, and so share their names. */
static RelOptInfo *
find_relation(const JoinerPlanning *planning, Index rtindex, PlannerInfo **root)
{
	const Alias *name = rt_fetch(rtindex, planning->statement->rtable)->eref;
	ListCell *cell;

	foreach(cell, planning->roots)
	{
		*root = lfirst(cell);
		for (int relid = 1; relid < (*root)->simple_rel_array_size; relid++)
			if ((*root)->simple_rel_array[relid] != NULL &&
				(*root)->simple_rte_array[relid]->eref == name)
				return (*root)->simple_rel_array[relid];
	}
	return NULL;
}

static bool
is_table_scan(const Plan *plan)
{
	return plan->initPlan == NIL && (IsA(plan, SeqScan) || IsA(plan, IndexScan) ||
									 IsA(plan, IndexOnlyScan) || IsA(plan, BitmapHeapScan));
}

bool
joiner_find_scanned_table(const JoinerPlanning *planning, const Plan *plan,
						  JoinerScannedTable *table)
{
	int rtindex;
	ListCell *cell;

	if (IsA(plan, Append) && plan->initPlan == NIL)
	{
		const Append *append = (const Append *) plan;

		foreach(cell, append->appendplans)
			if (!is_table_scan(lfirst(cell)))
				return false;
		if (append->appendplans == NIL || !bms_get_singleton_member(append->apprelids, &rtindex))
			return false;
		plan = linitial(append->appendplans);
	}
	else if (is_table_scan(plan))
		rtindex = (int) ((const Scan *) plan)->scanrelid;
	else
		return false;
	*table = (JoinerScannedTable){
		.rtindex = rtindex, .scan = (const Scan *) plan, .statement = planning->statement};
	table->rel = find_relation(planning, rtindex, &table->root);
	return table->rel != NULL && table->rel->rtekind == RTE_RELATION;
}

Var *
joiner_scanned_column(const Scan *scan, const Expr *expr)
{
	if (IsA(expr, Var) && ((const Var *) expr)->varno == INDEX_VAR)
		expr = get_tle_by_resno(((const IndexOnlyScan *) scan)->indextlist,
								((const Var *) expr)->varattno)
				   ->expr;
	if (!IsA(expr, Var) || ((const Var *) expr)->varattno == InvalidAttrNumber)
		return NULL;
	return (Var *) copyObject(expr);
}

Var *
joiner_table_column(const JoinerScannedTable *table, const Expr *expr)
{
	Var *column = joiner_scanned_column(table->scan, expr);

	while (column != NULL && column->varno != (int) table->rtindex)
	{
		const AppendRelInfo *child = NULL;
		ListCell *cell;

		foreach(cell, table->statement->appendRelations)
			if ((int) lfirst_node(AppendRelInfo, cell)->child_relid == column->varno)
				child = lfirst(cell);
		if (child == NULL)
			return NULL;
		column->varno = (int) child->parent_relid;
		if (column->varattno > 0 &&
			(column->varattno = child->parent_colnos[column->varattno - 1]) == InvalidAttrNumber)
			return NULL;
	}
	return column;
}

bool
joiner_has_partial_index(const JoinerPlanning *planning, const Scan *scan)
{
	PlannerInfo *root;
	const RelOptInfo *rel = find_relation(planning, scan->scanrelid, &root);
	ListCell *cell;

	if (rel == NULL)
		return true;
	foreach(cell, rel->indexlist)
		if (lfirst_node(IndexOptInfo, cell)->indpred != NIL)
			return true;
	return false;
}

static bool
uses_partial_index(const Plan *bitmap)
{
	List *parts;
	ListCell *cell;

	if (IsA(bitmap, BitmapIndexScan))
	{
		Relation index = index_open(((const BitmapIndexScan *) bitmap)->indexid, NoLock);
		bool is_partial = RelationGetIndexPredicate(index) != NIL;

		index_close(index, NoLock);
		return is_partial;
	}
	parts = IsA(bitmap, BitmapOr) ? ((const BitmapOr *) bitmap)->bitmapplans
								  : ((const BitmapAnd *) bitmap)->bitmapplans;
	foreach(cell, parts)
		if (uses_partial_index(lfirst(cell)))
			return true;
	return false;
}

bool
joiner_has_partial_bitmap(const Plan *plan)
{
	ListCell *cell;

	foreach(cell, IsA(plan, Append) ? ((const Append *) plan)->appendplans : NIL)
		if (joiner_has_partial_bitmap(lfirst(cell)))
			return true;
	return IsA(plan, BitmapHeapScan) && uses_partial_index(outerPlan(plan));
}

bool
joiner_stays_with_table(Node *clause)
{
	return joiner_expression_parameters(clause) == NULL &&
		   joiner_expression_risk(clause, NULL) == JOINER_HARMLESS;
}

List *
joiner_index_conditions(const Scan *scan)
{
	switch (nodeTag(scan))
	{
		case T_IndexScan:
			return ((const IndexScan *) scan)->indexqualorig;
		case T_IndexOnlyScan:
			return ((const IndexOnlyScan *) scan)->recheckqual;
		case T_BitmapHeapScan:
			return ((const BitmapHeapScan *) scan)->bitmapqualorig;
		default:
			return NIL;
	}
}

static bool
finds_one_row(const RelOptInfo *rel, Oid index_id, List *conditions)
{
	const IndexOptInfo *index = NULL;
	Bitmapset *fixed = NULL;
	ListCell *cell;

	foreach(cell, rel->indexlist)
		if (lfirst_node(IndexOptInfo, cell)->indexoid == index_id)
			index = lfirst(cell);
	foreach(cell, index != NULL && index->unique ? conditions : NIL)
	{
		const OpExpr *op = lfirst(cell);
		const Var *column = IsA(op, OpExpr) ? linitial(op->args) : NULL;

		if (column != NULL && IsA(column, Var) &&
			get_op_opfamily_strategy(op->opno, index->opfamily[column->varattno - 1]) ==
				BTEqualStrategyNumber)
			fixed = bms_add_member(fixed, column->varattno);
	}
	return fixed != NULL && bms_num_members(fixed) == index->nkeycolumns;
}

static double
most_rows_of_scan(const JoinerPlanning *planning, const Plan *plan)
{
	PlannerInfo *root;
	const RelOptInfo *rel = find_relation(planning, ((const Scan *) plan)->scanrelid, &root);

	if (rel == NULL)
		return INFINITY;
	if ((IsA(plan, IndexScan) && finds_one_row(rel, ((const IndexScan *) plan)->indexid,
											   ((const IndexScan *) plan)->indexqual)) ||
		(IsA(plan, IndexOnlyScan) && finds_one_row(rel, ((const IndexOnlyScan *) plan)->indexid,
												   ((const IndexOnlyScan *) plan)->indexqual)))
		return 1;
	return rel->tuples;
}

static double
most_rows_of_join(const JoinerPlanning *planning, const Join *join)
{
	double outer = joiner_most_rows(planning, outerPlan(join));
	double inner;

	if (isinf(outer) || join->jointype == JOIN_SEMI || join->jointype == JOIN_ANTI ||
		(join->inner_unique && (join->jointype == JOIN_INNER || join->jointype == JOIN_LEFT)))
		return outer;
	inner = joiner_most_rows(planning, innerPlan(join));
	return Max(outer, 1) * Max(inner, 1);
}

double
joiner_most_rows(const JoinerPlanning *planning, const Plan *plan)
{
	check_stack_depth();
	switch (nodeTag(plan))
	{
		case T_SeqScan:
		case T_IndexScan:
		case T_IndexOnlyScan:
		case T_BitmapHeapScan:
			return most_rows_of_scan(planning, plan);
		case T_ValuesScan:
			return list_length(((const ValuesScan *) plan)->values_lists);
		case T_NestLoop:
		case T_HashJoin:
		case T_MergeJoin:
			return most_rows_of_join(planning, (const Join *) plan);
		case T_Agg:
			if (((const Agg *) plan)->groupingSets != NIL)
				return INFINITY;
			return ((const Agg *) plan)->aggstrategy == AGG_PLAIN
					   ? 1
					   : joiner_most_rows(planning, outerPlan(plan));
		case T_Result:
			return outerPlan(plan) != NULL ? joiner_most_rows(planning, outerPlan(plan)) : 1;
		case T_CustomScan:
			if (joiner_is_aggregate_node(plan) &&
				joiner_restore_aggregate_plan((const CustomScan *) plan).step !=
					JOINER_STEP_IN_WORKERS &&
				equal(joiner_restore_aggregate_plan((const CustomScan *) plan).sets,
					  list_make1(NIL)))
				return 1;
			return joiner_is_node_plan(plan) && joiner_is_subquery_node((const CustomScan *) plan)
					   ? joiner_most_rows(planning, outerPlan(plan))
					   : INFINITY;
		case T_Hash:
		case T_Sort:
		case T_Material:
		case T_Memoize:
		case T_Unique:
		case T_Limit:
			return joiner_most_rows(planning, outerPlan(plan));
		default:
			return INFINITY;
	}
}
