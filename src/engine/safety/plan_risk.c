/*
 * plan_risk.c
 *		What could go wrong if a plan were asked for rows that the server would not ask it for.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "nodes/extensible.h"
#include "utils/memutils.h"

#include "engine/name.h"
#include "engine/safety/own_expressions.h"
#include "engine/safety/risk.h"

typedef struct Assessment
{
	const PlannedStmt *statement;
	bool has_started; /* the plan has given a row */
	JoinerRisk risk;
} Assessment;

static void add_plan(Assessment *assessment, const Plan *plan);

static void
add_risk(Assessment *assessment, JoinerRisk risk)
{
	assessment->risk = joiner_greater_risk(assessment->risk, risk);
}

static void
add_expressions(Assessment *assessment, List *exprs)
{
	add_risk(assessment, joiner_expression_risk((Node *) exprs, assessment->statement));
}

/* For plans that may start, or start again, at any time. */
static void
add_unstarted(Assessment *assessment, const List *plans)
{
	ListCell *cell;

	foreach(cell, plans)
		if (lfirst(cell) != NULL)
			add_risk(assessment, joiner_plan_risk(lfirst(cell), assessment->statement));
}

static void
add_join(Assessment *assessment, const Join *join)
{
	add_expressions(assessment, join->joinqual);
	add_plan(assessment, outerPlan(join));
	if (IsA(join, NestLoop))
		add_unstarted(assessment, list_make1(innerPlan(join)));
	else
		add_plan(assessment, innerPlan(join));
}

static bool
has_name(const Plan *plan, const char *name)
{
	return IsA(plan, CustomScan) &&
		   strcmp(((const CustomScan *) plan)->methods->CustomName, name) == 0;
}

static void
add_custom_scan(Assessment *assessment, const CustomScan *scan)
{
	if (has_name(&scan->scan.plan, JOINER_AGGREGATE_NAME))
		add_expressions(assessment, scan->custom_scan_tlist);
	else if (!has_name(&scan->scan.plan, JOINER_NODE_NAME))
		add_risk(assessment, JOINER_MAY_FAIL);
	add_unstarted(assessment, scan->custom_plans);
	add_plan(assessment, outerPlan(scan));
	add_plan(assessment, innerPlan(scan));
}

/* Whether it reads all of its input before it gives a row. */
static bool
is_blocking(const Plan *plan)
{
	if (IsA(plan, Agg))
		return ((const Agg *) plan)->aggstrategy == AGG_PLAIN ||
			   ((const Agg *) plan)->aggstrategy == AGG_HASHED;
	return IsA(plan, Sort) || IsA(plan, Hash) || has_name(plan, JOINER_AGGREGATE_NAME);
}

static bool
may_be_negative(const Node *count)
{
	return count != NULL &&
		   (!IsA(count, Const) || DatumGetInt64(((const Const *) count)->constvalue) < 0);
}

/* These may have other values each time that the plan starts. */
static void
add_start(Assessment *assessment, const Plan *plan)
{
	const Limit *limit = (const Limit *) plan;
	ListCell *cell;

	foreach(cell, plan->initPlan)
	{
		const Plan *called =
			list_nth(assessment->statement->subplans, lfirst_node(SubPlan, cell)->plan_id - 1);

		if (called->extParam != NULL)
			add_expressions(assessment, list_make1(lfirst(cell)));
	}
	if (IsA(plan, Limit) &&
		(may_be_negative(limit->limitCount) || may_be_negative(limit->limitOffset)))
		add_risk(assessment, JOINER_MAY_FAIL);
}

static void
add_plan(Assessment *assessment, const Plan *plan)
{
	if (plan == NULL)
		return;
	check_stack_depth();
	if (!assessment->has_started)
		add_start(assessment, plan);
	add_expressions(assessment, plan->targetlist);
	add_expressions(assessment, plan->qual);
	if (assessment->has_started && is_blocking(plan))
		return;

	/* These have by then done all that they do with theirs. */
	if (assessment->has_started && IsA(plan, FunctionScan))
		return;
	if (!assessment->has_started || !IsA(plan, Limit))
		add_expressions(assessment, joiner_own_expressions(plan));

	switch (nodeTag(plan))
	{
		case T_NestLoop:
		case T_HashJoin:
		case T_MergeJoin:
			add_join(assessment, (const Join *) plan);
			return;
		case T_CustomScan:
			add_custom_scan(assessment, (const CustomScan *) plan);
			return;
		case T_Append:
			add_unstarted(assessment, ((const Append *) plan)->appendplans);
			break;
		case T_MergeAppend:
			add_unstarted(assessment, ((const MergeAppend *) plan)->mergeplans);
			break;
		case T_SubqueryScan:
			add_plan(assessment, ((const SubqueryScan *) plan)->subplan);
			break;
		case T_CteScan:
			add_plan(assessment, list_nth(assessment->statement->subplans,
										  ((const CteScan *) plan)->ctePlanId - 1));
			break;
		case T_BitmapHeapScan:
			return;
		case T_WindowAgg:
			if (((const WindowAgg *) plan)->startOffset || ((const WindowAgg *) plan)->endOffset)
				add_risk(assessment, JOINER_MAY_FAIL);
			break;
		case T_LockRows:
		case T_ModifyTable:
			add_risk(assessment, JOINER_HAS_EFFECTS);
			break;
		case T_SeqScan:
		case T_IndexScan:
		case T_IndexOnlyScan:
		case T_ValuesScan:
		case T_Result:
		case T_WorkTableScan:
		case T_NamedTuplestoreScan:
		case T_Material:
		case T_Memoize:
		case T_Sort:
		case T_IncrementalSort:
		case T_Hash:
		case T_Agg:
		case T_Group:
		case T_Unique:
		case T_Limit:
		case T_Gather:
		case T_GatherMerge:
			break;
		default:
			/* A function or a foreign scan may meet a bad row, and a recursion may never end. */
			add_risk(assessment, JOINER_MAY_FAIL);
			break;
	}
	add_plan(assessment, outerPlan(plan));
	add_unstarted(assessment, innerPlan(plan) != NULL ? list_make1(innerPlan(plan)) : NIL);
}

static JoinerRisk
assess(const Plan *plan, const PlannedStmt *statement, bool has_started)
{
	Assessment assessment = {statement, has_started, JOINER_HARMLESS};

	/* A node may ask at each of its scans. */
	MemoryContext scratch =
		AllocSetContextCreate(CurrentMemoryContext, "joiner risk", ALLOCSET_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(scratch);

	add_plan(&assessment, plan);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
	return assessment.risk;
}

JoinerRisk
joiner_plan_risk(const Plan *plan, const PlannedStmt *statement)
{
	return assess(plan, statement, false);
}

JoinerRisk
joiner_read_ahead_risk(const Plan *plan, const PlannedStmt *statement)
{
	return assess(plan, statement, true);
}
