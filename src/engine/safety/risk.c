/*
 * risk.c
 *		What could go wrong if an expression were evaluated early.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/transam.h"
#include "catalog/pg_aggregate.h"
#include "catalog/pg_operator.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "parser/parse_coerce.h"
#include "utils/builtins.h"
#include "utils/catcache.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/numeric.h"
#include "utils/syscache.h"
#include "utils/typcache.h"

#include "compat.h"
#include "engine/safety/hazards.h"
#include "engine/safety/risk.h"

typedef struct Assessment
{
	const PlannedStmt *statement;
	JoinerRisk risk;
} Assessment;

static const Const *
as_constant(Node *node)
{
	return IsA(node, Const) && !((Const *) node)->constisnull ? (Const *) node : NULL;
}

/* Comparing arrays or rows calls whatever function their elements have. */
static bool
is_simple_type(Oid type)
{
	return type < FirstGenbkiObjectId && type != RECORDOID && !type_is_array(type);
}

static bool
is_indexable(Oid opno)
{
	CatCList *memberships = SearchSysCacheList1(AMOPOPID, ObjectIdGetDatum(opno));
	bool found = memberships->n_members > 0;

	ReleaseSysCacheList(memberships);
	return found;
}

/* Geometry may overflow, and a JSON path may do anything. */
static bool
computes_to_compare(List *operands)
{
	Oid type = getBaseType(exprType(llast(operands)));

	return type == JSONPATHOID || TypeCategory(type) == TYPCATEGORY_GEOMETRIC;
}

/* A pattern fails only for ending in the escape character, or for any row alike. */
static bool
is_harmless_match(Oid function, List *arguments)
{
	const OpExpr *joined = arguments != NIL ? llast(arguments) : NULL;
	const Const *pattern;
	const text *value;

	switch (function)
	{
		case F_TEXTLIKE:
		case F_TEXTNLIKE:
		case F_TEXTICLIKE:
		case F_TEXTICNLIKE:
		case F_BPCHARLIKE:
		case F_BPCHARNLIKE:
		case F_TEXTREGEXEQ:
		case F_TEXTREGEXNE:
		case F_TEXTICREGEXEQ:
		case F_TEXTICREGEXNE:
			break;
		default:
			return false;
	}
	pattern = as_constant(lsecond(arguments));
	if (function == F_TEXTLIKE && is_opclause(joined) && get_opcode(joined->opno) == F_TEXTCAT &&
		(pattern = as_constant(lsecond(joined->args))) != NULL &&
		VARSIZE_ANY_EXHDR(DatumGetTextPP(pattern->constvalue)) == 0)
		return false;
	if (pattern == NULL || pattern->consttype != TEXTOID)
		return false;
	value = DatumGetTextPP(pattern->constvalue);
	return VARSIZE_ANY_EXHDR(value) == 0 ||
		   VARDATA_ANY(value)[VARSIZE_ANY_EXHDR(value) - 1] != '\\';
}

/* As in "id % 10" and "substr(name, 1, 3)". */
static bool
constant_removes_hazard(JoinerHazard hazard, List *arguments)
{
	const Const *last = as_constant(llast(arguments));

	if (last == NULL || !((last->consttype == INT4OID && DatumGetInt32(last->constvalue) > 0) ||
						  (last->consttype == INT8OID && DatumGetInt64(last->constvalue) > 0)))
		return false;
	return hazard == JOINER_HAZARD_QUOTIENT || hazard == JOINER_HAZARD_NEGATIVE_LENGTH;
}

/* Whether it has so few digits that sums and products of such numerics cannot overflow. */
static bool
is_short_numeric(Node *node)
{
	Oid function = is_opclause(node)	 ? get_opcode(((OpExpr *) node)->opno)
				   : is_funcclause(node) ? ((FuncExpr *) node)->funcid
										 : InvalidOid;
	List *operands = IsA(node, CoalesceExpr) ? ((CoalesceExpr *) node)->args : NIL;
	ListCell *cell;

	check_stack_depth();
	if (is_opclause(node) &&
		(function == F_NUMERIC_ADD || function == F_NUMERIC_SUB || function == F_NUMERIC_MUL))
		operands = ((OpExpr *) node)->args;
	foreach(cell, operands)
		if (!is_short_numeric(lfirst(cell)))
			return false;
	return operands != NIL || IsA(node, Const) || exprTypmod(node) >= 0 ||
		   function == F_NUMERIC_INT2 || function == F_NUMERIC_INT4 || function == F_NUMERIC_INT8;
}

/* As in "price / 2". */
static bool
is_short_quotient(Oid function, List *arguments)
{
	const Const *divisor = function == F_NUMERIC_DIV ? as_constant(lsecond(arguments)) : NULL;

	return divisor != NULL && is_short_numeric(linitial(arguments)) &&
		   DatumGetBool(DirectFunctionCall2(numeric_ge, divisor->constvalue,
											NumericGetDatum(int64_to_numeric(1))));
}

/* A unit or a time zone that comes from the row may be unknown. */
static bool
has_variable_unit(Oid function, JoinerHazard hazard, List *arguments)
{
	return (hazard == JOINER_HAZARD_DISTANT_TIME || function == F_DATE_PART_TEXT_TIMESTAMP ||
			function == F_DATE_PART_TEXT_TIMESTAMPTZ || function == F_EXTRACT_TEXT_DATE ||
			function == F_EXTRACT_TEXT_TIMESTAMP || function == F_EXTRACT_TEXT_TIMESTAMPTZ ||
			function == F_EXTRACT_TEXT_INTERVAL || function == F_DATE_PART_TEXT_INTERVAL) &&
		   exprType(linitial(arguments)) == TEXTOID && !IsA(linitial(arguments), Const);
}

/* Whether it can differ between rows, unlike "now() - interval '1 day'". */
static bool
varies(Node *node, void *unused)
{
	if (node == NULL)
		return false;
	return IsA(node, Var) || IsA(node, PlaceHolderVar) || IsA(node, Param) ||
		   IsA(node, CaseTestExpr) || IsA(node, Aggref) || IsA(node, WindowFunc) ||
		   IsA(node, GroupingFunc) || expression_tree_walker(node, varies, unused);
}

static bool
is_harmless_with(Oid function, List *arguments)
{
	const Const *last = arguments != NIL ? as_constant(llast(arguments)) : NULL;
	Oid element;

	switch (function)
	{
		case F_CHR:
			return last != NULL;
		case F_SPLIT_PART:
			return last != NULL && DatumGetInt32(last->constvalue) != 0;
		case F_ARRAYOVERLAP:
		case F_ARRAYCONTAINS:
		case F_ARRAYCONTAINED:
			element = get_base_element_type(exprType(linitial(arguments)));
			return is_simple_type(element) &&
				   OidIsValid(lookup_type_cache(element, TYPECACHE_EQ_OPR)->eq_opr);
		default:
			return is_harmless_match(function, arguments);
	}
}

static JoinerRisk
function_risk(Oid function, List *arguments)
{
	JoinerHazard hazard = joiner_function_hazard(function);

	if (has_variable_unit(function, hazard, arguments))
		return JOINER_MAY_FAIL;
	if (hazard == JOINER_HAZARD_NONE || is_short_quotient(function, arguments) ||
		((function == F_NUMERIC_ADD || function == F_NUMERIC_SUB || function == F_NUMERIC_MUL) &&
		 is_short_numeric(linitial(arguments)) && is_short_numeric(lsecond(arguments))))
		return JOINER_HARMLESS;
	if (hazard != JOINER_HAZARD_UNKNOWN)
		return constant_removes_hazard(hazard, arguments) || !varies((Node *) arguments, NULL)
				   ? JOINER_HARMLESS
				   : JOINER_CHECKABLE;
	if (func_volatile(function) == PROVOLATILE_VOLATILE)
		return JOINER_HAS_EFFECTS;
	return get_func_leakproof(function) || is_harmless_with(function, arguments) ? JOINER_HARMLESS
																				 : JOINER_MAY_FAIL;
}

static JoinerRisk
operator_risk(Oid opno, List *arguments)
{
	JoinerRisk risk = function_risk(get_opcode(opno), arguments);

	if (risk == JOINER_MAY_FAIL && opno < FirstGenbkiObjectId && get_op_rettype(opno) == BOOLOID &&
		is_simple_type(exprType(linitial(arguments))) && !computes_to_compare(arguments) &&
		(is_indexable(opno) || is_indexable(get_negator(opno))))
		return JOINER_HARMLESS;
	return risk;
}

/* Only a plain call can be checked, and no operator that these forms take needs to be. */
static JoinerRisk
unchecked(JoinerRisk risk)
{
	return risk == JOINER_CHECKABLE ? JOINER_MAY_FAIL : risk;
}

static JoinerRisk
rows_risk(const RowCompareExpr *comparison)
{
	JoinerRisk risk = JOINER_HARMLESS;

	for (int i = 0; i < list_length(comparison->opnos); i++)
		risk = joiner_greater_risk(risk, operator_risk(list_nth_oid(comparison->opnos, i),
													   list_make2(list_nth(comparison->largs, i),
																  list_nth(comparison->rargs, i))));
	return unchecked(risk);
}

static bool
is_string_type(Oid type)
{
	return type == TEXTOID || type == VARCHAROID || type == BPCHAROID;
}

static JoinerRisk
cast_risk(const CoerceViaIO *cast)
{
	Oid from = exprType((Node *) cast->arg);
	Oid input;
	Oid parameter;

	if (is_string_type(cast->resulttype) && is_simple_type(from))
		return JOINER_HARMLESS;
	getTypeInputInfo(cast->resulttype, &input, &parameter);
	return is_string_type(from) && joiner_function_hazard(input) == JOINER_HAZARD_SYNTAX
			   ? JOINER_CHECKABLE
			   : JOINER_MAY_FAIL;
}

static JoinerRisk
subplan_risk(const SubPlan *subplan, const PlannedStmt *statement)
{
	if (statement == NULL)
		return JOINER_MAY_FAIL;
	if (joiner_refills_hash_table(subplan, statement))
		return JOINER_HAS_EFFECTS;

	/* Any other kind may have too many rows. */
	return joiner_greater_risk(
		subplan->subLinkType == EXISTS_SUBLINK || subplan->subLinkType == ANY_SUBLINK
			? JOINER_HARMLESS
			: JOINER_MAY_FAIL,
		joiner_plan_risk(list_nth(statement->subplans, subplan->plan_id - 1), statement));
}

static bool
is_volatile(Oid function)
{
	return OidIsValid(function) && func_volatile(function) == PROVOLATILE_VOLATILE;
}

/* An aggregate's own entry says "immutable", whatever its functions do. */
static JoinerRisk
unknown_aggregate_risk(Oid aggregate)
{
	HeapTuple tuple = SearchSysCache1(AGGFNOID, ObjectIdGetDatum(aggregate));
	Form_pg_aggregate form;
	bool has_effects;

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for aggregate %u", aggregate);
	form = (Form_pg_aggregate) GETSTRUCT(tuple);
	has_effects = is_volatile(form->aggtransfn) || is_volatile(form->aggfinalfn) ||
				  is_volatile(form->aggmtransfn) || is_volatile(form->aggminvtransfn) ||
				  is_volatile(form->aggmfinalfn);
	ReleaseSysCache(tuple);
	return has_effects ? JOINER_HAS_EFFECTS : JOINER_MAY_FAIL;
}

/* An exact sum, or one of short numbers' squares, would need too many rows to overflow. */
static JoinerRisk
aggregate_risk(const Aggref *call)
{
	Oid type = call->aggargtypes != NIL ? linitial_oid(call->aggargtypes) : INT4OID;
	const char *name = call->aggfnoid < FirstGenbkiObjectId ? get_func_name(call->aggfnoid) : "";
	bool is_integer = type == INT2OID || type == INT4OID || type == INT8OID;
	bool is_harmless =
		strcmp(name, "count") == 0 || strcmp(name, "bool_and") == 0 || strcmp(name, "bool_or") == 0;

	if (strcmp(name, "min") == 0 || strcmp(name, "max") == 0)
		is_harmless = is_simple_type(type);
	else if (strcmp(name, "sum") == 0 || strcmp(name, "avg") == 0)
		is_harmless = is_integer || type == NUMERICOID;
	else if (strncmp(name, "stddev", strlen("stddev")) == 0 ||
			 strncmp(name, "var", strlen("var")) == 0)
		is_harmless =
			is_integer || (type == NUMERICOID &&
						   is_short_numeric((Node *) linitial_node(TargetEntry, call->args)->expr));
	return is_harmless ? JOINER_HARMLESS : unknown_aggregate_risk(call->aggfnoid);
}

static bool
is_ranking(Oid function)
{
	return function == F_ROW_NUMBER || function == F_RANK_ || function == F_DENSE_RANK_;
}

/* Of the node itself, without its arguments. */
static JoinerRisk
node_risk(Node *node, const PlannedStmt *statement)
{
	switch (nodeTag(node))
	{
		case T_List:
		case T_TargetEntry:
		case T_RangeTblFunction:
		case T_Var:
		case T_PlaceHolderVar:
		case T_Const:
		case T_Param:
		case T_RelabelType:
		case T_BoolExpr:
		case T_NullTest:
		case T_BooleanTest:
		case T_CaseExpr:
		case T_CaseTestExpr:
		case T_CoalesceExpr:
		case T_RowExpr:
		case T_FieldSelect:
		case T_ConvertRowtypeExpr:
		case T_SQLValueFunction:
			return JOINER_HARMLESS;
		case T_FuncExpr:
			return function_risk(castNode(FuncExpr, node)->funcid, castNode(FuncExpr, node)->args);
		case T_OpExpr:
			return operator_risk(castNode(OpExpr, node)->opno, castNode(OpExpr, node)->args);
		case T_DistinctExpr:
		case T_NullIfExpr:
			return unchecked(operator_risk(((OpExpr *) node)->opno, ((OpExpr *) node)->args));
		case T_ScalarArrayOpExpr:
			return unchecked(operator_risk(castNode(ScalarArrayOpExpr, node)->opno,
										   castNode(ScalarArrayOpExpr, node)->args));
		case T_RowCompareExpr:
			return rows_risk(castNode(RowCompareExpr, node));
		case T_MinMaxExpr:
			return is_simple_type(exprType(node)) ? JOINER_HARMLESS : JOINER_MAY_FAIL;
		case T_ArrayExpr:
			return castNode(ArrayExpr, node)->multidims ? JOINER_MAY_FAIL : JOINER_HARMLESS;
		case T_CoerceViaIO:
			return cast_risk(castNode(CoerceViaIO, node));
		case T_Aggref:
			return aggregate_risk(castNode(Aggref, node));
		case T_SortGroupClause:
			return castNode(SortGroupClause, node)->eqop < FirstGenbkiObjectId &&
						   castNode(SortGroupClause, node)->eqop != RECORD_EQ_OP &&
						   castNode(SortGroupClause, node)->eqop != ARRAY_EQ_OP
					   ? JOINER_HARMLESS
					   : JOINER_MAY_FAIL;
		case T_WindowFunc:
			if (castNode(WindowFunc, node)->winagg)
				return unknown_aggregate_risk(castNode(WindowFunc, node)->winfnoid);
			return is_ranking(castNode(WindowFunc, node)->winfnoid) ? JOINER_HARMLESS
																	: JOINER_MAY_FAIL;
		case T_SubPlan:
			return subplan_risk(castNode(SubPlan, node), statement);
		case T_NextValueExpr:
			return JOINER_HAS_EFFECTS;
		default:
			return JOINER_MAY_FAIL;
	}
}

static bool
assess(Node *node, Assessment *assessment)
{
	if (node == NULL)
		return false;
	assessment->risk =
		joiner_greater_risk(assessment->risk, node_risk(node, assessment->statement));

	/* A placeholder is computed below the join. */
	return !IsA(node, PlaceHolderVar) && expression_tree_walker(node, assess, assessment);
}

JoinerRisk
joiner_expression_risk(Node *expr, const PlannedStmt *statement)
{
	Assessment assessment = {statement, JOINER_HARMLESS};

	assess(expr, &assessment);
	return assessment.risk;
}

static void
assess_init_plan(JoinerInitPlanWatch *watch, int number, const EState *estate)
{
	const SubPlanState *pending = estate->es_param_exec_vals[number].execPlan;
	MemoryContext caller = MemoryContextSwitchTo(estate->es_query_cxt);

	if (subplan_risk(pending->subplan, estate->es_plannedstmt) == JOINER_HARMLESS)
		watch->parameters = bms_del_member(watch->parameters, number);
	else
		watch->risky = bms_add_member(watch->risky, number);
	MemoryContextSwitchTo(caller);
}

bool
joiner_may_start_init_plan(JoinerInitPlanWatch *watch, const EState *estate)
{
	for (int number = -1; (number = bms_next_member(watch->parameters, number)) >= 0;)
	{
		if (estate->es_param_exec_vals[number].execPlan == NULL)
			continue;
		if (!bms_is_member(number, watch->risky))
			assess_init_plan(watch, number, estate);
		if (bms_is_member(number, watch->risky))
			return true;
	}
	return false;
}
