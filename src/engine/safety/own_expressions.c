/*
 * own_expressions.c
 *		Lists the expressions that only some kinds of plan node have.
 */
#include "postgres.h"

#include "compat.h"
#include "engine/safety/own_expressions.h"

static List *
expressions_of_write(const ModifyTable *write)
{
	return lappend(list_make5(write->returningLists, write->withCheckOptionLists,
							  write->onConflictSet, write->onConflictWhere,
							  write->mergeActionLists),
				   compat_merge_conditions(write));
}

List *
joiner_own_expressions(const Plan *plan)
{
	switch (nodeTag(plan))
	{
		case T_IndexScan:
			return list_make2(((const IndexScan *) plan)->indexqualorig,
							  ((const IndexScan *) plan)->indexorderbyorig);
		case T_IndexOnlyScan:
			return list_make2(((const IndexOnlyScan *) plan)->indexqual,
							  ((const IndexOnlyScan *) plan)->indexorderby);
		case T_BitmapHeapScan:
			return ((const BitmapHeapScan *) plan)->bitmapqualorig;
		case T_TidScan:
			return ((const TidScan *) plan)->tidquals;
		case T_TidRangeScan:
			return ((const TidRangeScan *) plan)->tidrangequals;
		case T_SampleScan:
			return list_make1(((const SampleScan *) plan)->tablesample);
		case T_FunctionScan:
			return ((const FunctionScan *) plan)->functions;
		case T_TableFuncScan:
			return list_make1(((const TableFuncScan *) plan)->tablefunc);
		case T_ValuesScan:
			return ((const ValuesScan *) plan)->values_lists;
		case T_ForeignScan:
			return ((const ForeignScan *) plan)->fdw_exprs;
		case T_CustomScan:
			return ((const CustomScan *) plan)->custom_exprs;
		case T_HashJoin:
			return ((const HashJoin *) plan)->hashclauses;
		case T_MergeJoin:
			return ((const MergeJoin *) plan)->mergeclauses;
		case T_Memoize:
			return ((const Memoize *) plan)->param_exprs;
		case T_Result:
			return list_make1(((const Result *) plan)->resconstantqual);
		case T_Limit:
			return list_make2(((const Limit *) plan)->limitOffset,
							  ((const Limit *) plan)->limitCount);
		case T_WindowAgg:
			return list_make3(((const WindowAgg *) plan)->startOffset,
							  ((const WindowAgg *) plan)->endOffset,
							  ((const WindowAgg *) plan)->runCondition);
		case T_ModifyTable:
			return expressions_of_write((const ModifyTable *) plan);
		default:
			return NIL;
	}
}
