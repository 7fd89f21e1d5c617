/*
 * scan.c
 *		Takes apart a scan whose conditions have an outer row's values in them.
 */
#include "postgres.h"

#include "access/amapi.h"
#include "access/genam.h"
#include "access/stratnum.h"
#include "catalog/pg_am.h"
#include "catalog/pg_index.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteManip.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "compat.h"
#include "engine/batch/operators.h"
#include "engine/plan/demand.h"
#include "engine/plan/sides.h"
#include "engine/planner/scanned_table.h"
#include "engine/planner/subquery/scan.h"
#include "engine/safety/risk.h"

/* What the Vars with one of the special numbers stand for. */
typedef struct Substitution
{
	int varno;
	List *targets;
} Substitution;

static Node *
substitute(Node *node, Substitution *substitution)
{
	if (node != NULL && IsA(node, Var) && castNode(Var, node)->varno == substitution->varno)
		return (Node *) get_tle_by_resno(substitution->targets, castNode(Var, node)->varattno)
			->expr;
	return expression_tree_mutator(node, substitute, substitution);
}

static List *
over_relation(const Scan *scan, List *exprs)
{
	if (!IsA(scan, IndexOnlyScan))
		return exprs;
	return (List *) substitute(
		(Node *) exprs, &(Substitution){INDEX_VAR, ((const IndexOnlyScan *) scan)->indextlist});
}

Expr *
joiner_over_scanned(const JoinerCorrelatedScan *parts, Expr *expr)
{
	return (Expr *) substitute((Node *) expr, &(Substitution){OUTER_VAR, parts->targets});
}

static Expr *
index_column(Relation index, int column, Index varno)
{
	AttrNumber number = index->rd_index->indkey.values[column];
	int earlier_expressions = 0;
	Node *expr;

	if (number != InvalidAttrNumber)
	{
		Oid type;
		int32 typmod;
		Oid collation;

		get_atttypetypmodcoll(index->rd_index->indrelid, number, &type, &typmod, &collation);
		return (Expr *) makeVar((int) varno, number, type, typmod, collation, 0);
	}
	for (int i = 0; i < column; i++)
		earlier_expressions += index->rd_index->indkey.values[i] == InvalidAttrNumber;
	expr = list_nth(RelationGetIndexExpressions(index), earlier_expressions);
	ChangeVarNodes(expr, 1, (int) varno, 0);
	return (Expr *) expr;
}

static bool
is_fixed(List *index_clauses, int column, Oid family)
{
	ListCell *cell;

	foreach(cell, index_clauses)
	{
		const OpExpr *op = lfirst(cell);
		const Var *var = IsA(op, OpExpr) ? (Var *) joiner_strip_relabel(linitial(op->args)) : NULL;

		if (var != NULL && IsA(var, Var) && var->varattno == column + 1 &&
			get_op_opfamily_strategy(op->opno, family) == BTEqualStrategyNumber)
			return true;
	}
	return false;
}

static List *
order_of_index(Relation index, const Scan *scan, List *index_clauses, ScanDirection direction)
{
	List *order = NIL;

	for (int column = 0; column < IndexRelationGetNumberOfKeyAttributes(index); column++)
	{
		Oid type = index->rd_opcintype[column];
		bool descends = (index->rd_indoption[column] & INDOPTION_DESC) != 0;
		bool nulls_first = (index->rd_indoption[column] & INDOPTION_NULLS_FIRST) != 0;
		bool is_backward = ScanDirectionIsBackward(direction);

		if (is_fixed(index_clauses, column, index->rd_opfamily[column]))
			continue;
		order = lappend(order, palloc(sizeof(JoinerOrderKey)));
		*(JoinerOrderKey *) llast(order) =
			(JoinerOrderKey){index_column(index, column, scan->scanrelid),
							 get_opfamily_member(index->rd_opfamily[column], type, type,
												 descends != is_backward ? BTGreaterStrategyNumber
																		 : BTLessStrategyNumber),
							 index->rd_indcollation[column], nulls_first != is_backward};
	}
	return order;
}

/* The scan leaves out the clauses that a partial index implies, so its predicate stands for them.
 */
static bool
read_index(JoinerCorrelatedScan *parts, Oid index_id, List *index_clauses, ScanDirection direction)
{
	Relation index = index_open(index_id, NoLock);
	bool is_btree = index->rd_rel->relam == BTREE_AM_OID;
	bool is_known = is_btree || !index->rd_indam->amcanorder;

	parts->restrictions = RelationGetIndexPredicate(index);
	ChangeVarNodes((Node *) parts->restrictions, 1, (int) parts->scan->scanrelid, 0);
	if (is_btree)
		parts->index_order = order_of_index(index, parts->scan, index_clauses, direction);
	index_close(index, NoLock);
	return is_known;
}

typedef struct InitPlanSearch
{
	JoinerVisitor visitor;
	const PlannedStmt *statement;
	bool has_changing;
} InitPlanSearch;

static void
find_changing_init_plan(JoinerVisitor *visitor, Plan **slot, JoinerDemand demand)
{
	InitPlanSearch *search = (InitPlanSearch *) visitor;
	ListCell *cell;

	foreach(cell, (*slot)->initPlan)
	{
		const Plan *plan =
			list_nth(search->statement->subplans, lfirst_node(SubPlan, cell)->plan_id - 1);

		search->has_changing |= !bms_is_empty(plan->extParam);
	}
	joiner_visit_children(*slot, demand, visitor);
}

typedef struct PruningSearch
{
	JoinerVisitor visitor;
	bool prunes;
} PruningSearch;

static void
find_pruning(JoinerVisitor *visitor, Plan **slot, JoinerDemand demand)
{
	((PruningSearch *) visitor)->prunes |= compat_has_pruning_entry(*slot);
	joiner_visit_children(*slot, demand, visitor);
}

bool
joiner_may_copy_plan(Plan *plan, const PlannedStmt *statement)
{
	PruningSearch search = {{find_pruning}};

	find_pruning(&search.visitor, &plan, (JoinerDemand){0});
	return !search.prunes && joiner_plan_risk(plan, statement) != JOINER_HAS_EFFECTS;
}

/* Starting one again would have it read on from where its first run ended. */
static void
drop_init_plans(JoinerVisitor *visitor, Plan **slot, JoinerDemand demand)
{
	(*slot)->initPlan = NIL;
	joiner_visit_children(*slot, demand, visitor);
}

/* A copy of it will use the original's InitPlans, which are run again only if the original is. */
static bool
read_subplan(JoinerCorrelatedScan *parts, Plan *subplan, const PlannedStmt *statement)
{
	InitPlanSearch search = {{find_changing_init_plan}, statement};

	find_changing_init_plan(&search.visitor, &subplan, (JoinerDemand){0});
	parts->source_parameters = subplan->extParam;
	return !search.has_changing && joiner_may_copy_plan(subplan, statement);
}

static bool
read_expressions(JoinerCorrelatedScan *parts, List *exprs, const PlannedStmt *statement)
{
	parts->source_parameters = joiner_expression_parameters((Node *) exprs);
	return !contain_subplans((Node *) exprs) &&
		   joiner_expression_risk((Node *) exprs, statement) != JOINER_HAS_EFFECTS;
}

/* Looks at what is particular to each kind of scan. */
static bool
read_source(JoinerCorrelatedScan *parts, const PlannedStmt *statement)
{
	const Scan *scan = parts->scan;
	const IndexScan *index = (const IndexScan *) scan;
	const IndexOnlyScan *only = (const IndexOnlyScan *) scan;

	switch (nodeTag(scan))
	{
		case T_SeqScan:
		case T_NamedTuplestoreScan:
			return true;
		case T_BitmapHeapScan:
			return !joiner_has_partial_bitmap(&scan->plan) ||
				   joiner_expression_risk((Node *) joiner_index_conditions(scan), NULL) ==
					   JOINER_HARMLESS;
		case T_IndexScan:
			return index->indexorderby == NIL &&
				   read_index(parts, index->indexid, index->indexqual, index->indexorderdir);
		case T_IndexOnlyScan:
			return only->indexorderby == NIL &&
				   read_index(parts, only->indexid, only->indexqual, only->indexorderdir);
		case T_CteScan:
			/* Its rows are made once, however many scans read them. */
			parts->source_parameters =
				((Plan *) list_nth(statement->subplans, ((const CteScan *) scan)->ctePlanId - 1))
					->extParam;
			return true;
		case T_SubqueryScan:
			return !statement->parallelModeNeeded &&
				   read_subplan(parts, ((const SubqueryScan *) scan)->subplan, statement);
		case T_FunctionScan:
			return read_expressions(parts, ((const FunctionScan *) scan)->functions, statement);
		case T_ValuesScan:
			return read_expressions(parts, ((const ValuesScan *) scan)->values_lists, statement);
		default:
			return false;
	}
}

bool
joiner_take_scan_apart(const Plan *plan, const PlannedStmt *statement, JoinerCorrelatedScan *parts)
{
	const Scan *scan = (const Scan *) plan;
	List *others = NIL;
	ListCell *cell;

	*parts = (JoinerCorrelatedScan){scan};
	if (plan->parallel_aware || !read_source(parts, statement))
		return false;
	foreach(cell, over_relation(scan, joiner_index_conditions(scan)))
		if (joiner_expression_parameters(lfirst(cell)) != NULL)
			parts->condition = lappend(parts->condition, lfirst(cell));
		else
			others = lappend(others, lfirst(cell));
	parts->nlookups = list_length(parts->condition);

	/* A bitmap scan has the predicate of a partial index among those others. */
	parts->lookups_are_computed = joiner_stays_with_table((Node *) others);
	foreach(cell, list_concat(others, over_relation(scan, plan->qual)))
		if (joiner_stays_with_table(lfirst(cell)))
			parts->restrictions = lappend(parts->restrictions, lfirst(cell));
		else
			parts->condition = lappend(parts->condition, lfirst(cell));
	parts->targets = over_relation(scan, plan->targetlist);

	/* The node compiles these again, which a subquery with effects would not bear. */
	if (contain_subplans((Node *) parts->targets) &&
		joiner_expression_risk((Node *) parts->targets, statement) == JOINER_HAS_EFFECTS)
		return false;
	return joiner_expression_risk((Node *) parts->condition, statement) != JOINER_HAS_EFFECTS;
}

Plan *
joiner_whole_scan(const JoinerCorrelatedScan *parts, List *columns)
{
	const Scan *scan = parts->scan;
	Scan *whole;
	ListCell *cell;

	if (IsA(scan, IndexScan) || IsA(scan, IndexOnlyScan) || IsA(scan, BitmapHeapScan))
	{
		whole = &makeNode(SeqScan)->scan;
		*whole = *scan;
		NodeSetTag(whole, T_SeqScan);
		outerPlan(whole) = NULL;
	}
	else
		whole = (Scan *) copyObject(scan);
	drop_init_plans(&(JoinerVisitor){drop_init_plans}, &(Plan *){&whole->plan}, (JoinerDemand){0});
	whole->plan.qual = parts->restrictions;
	whole->plan.targetlist = NIL;
	whole->plan.plan_width = 0;
	foreach(cell, columns)
	{
		whole->plan.targetlist =
			lappend(whole->plan.targetlist,
					makeTargetEntry(lfirst(cell), (AttrNumber) (foreach_current_index(cell) + 1),
									NULL, false));
		whole->plan.plan_width += get_typavgwidth(exprType(lfirst(cell)), exprTypmod(lfirst(cell)));
	}
	return &whole->plan;
}
