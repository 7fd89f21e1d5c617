/*
 * conjuncts.c
 *		Puts single clauses of a join's condition into the forms that searches use.
 */
#include "postgres.h"

#include "access/transam.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "engine/batch/operators.h"
#include "engine/plan/conjuncts.h"

OpExpr *
joiner_orient(const JoinerSides *sides, const OpExpr *op)
{
	JoinerSide first;
	OpExpr *oriented;

	if (list_length(op->args) != JOINER_NUM_SIDES || op_volatile(op->opno) == PROVOLATILE_VOLATILE)
		return NULL;
	if (joiner_is_over(sides, linitial(op->args), JOINER_DETAIL))
		first = JOINER_DETAIL;
	else if (joiner_is_over(sides, linitial(op->args), JOINER_MASTER))
		first = JOINER_MASTER;
	else
		return NULL;
	if (!joiner_is_over(sides, lsecond(op->args), joiner_other_side(first)))
		return NULL;
	oriented = palloc(sizeof(OpExpr));
	*oriented = *op;
	if (first == JOINER_DETAIL)
		return oriented;
	oriented->opno = get_commutator(op->opno);
	oriented->opfuncid = InvalidOid;
	oriented->args = list_make2(lsecond(op->args), linitial(op->args));
	return OidIsValid(oriented->opno) ? oriented : NULL;
}

bool
joiner_tests_for_null(Expr *clause, Expr *operand)
{
	const NullTest *test = (NullTest *) clause;

	return IsA(clause, NullTest) && test->nulltesttype == IS_NULL && !test->argisrow &&
		   equal(joiner_strip_relabel(test->arg), joiner_strip_relabel(operand));
}

static bool
tests_operands_for_null(Expr *clause, Expr *comparison)
{
	List *tests;
	List *operands;

	if (!is_andclause(clause) || !is_opclause(comparison))
		return false;
	tests = castNode(BoolExpr, clause)->args;
	operands = castNode(OpExpr, comparison)->args;
	if (list_length(tests) != 2 || list_length(operands) != 2)
		return false;
	for (int first = 0; first < 2; first++)
		if (joiner_tests_for_null(list_nth(tests, first), linitial(operands)) &&
			joiner_tests_for_null(list_nth(tests, 1 - first), lsecond(operands)))
			return true;
	return false;
}

/* The comparison in "a IS NOT DISTINCT FROM b" or in "a = b OR a IS NULL AND b IS NULL". */
static OpExpr *
null_safe_comparison(Expr *clause)
{
	List *arms;

	if (is_notclause(clause) && IsA(get_notclausearg(clause), DistinctExpr))
		return (OpExpr *) get_notclausearg(clause);
	if (!is_orclause(clause) || list_length(castNode(BoolExpr, clause)->args) != 2)
		return NULL;
	arms = castNode(BoolExpr, clause)->args;
	for (int first = 0; first < 2; first++)
		if (tests_operands_for_null(list_nth(arms, first), list_nth(arms, 1 - first)))
			return list_nth(arms, 1 - first);
	return NULL;
}

/* That of a name, unlike its equality, takes no notice of the collation. */
static bool
hash_ignores_collation(Oid type, Oid collation)
{
	Oid element;

	if (!OidIsValid(collation))
		return false;
	element = get_base_element_type(type);
	return getBaseType(OidIsValid(element) ? element : type) == NAMEOID &&
		   !get_collation_isdeterministic(collation);
}

/* Older servers take any range to be hashable, whatever its bounds are. */
bool
joiner_can_hash(Oid equality, Oid type, Oid collation)
{
	Oid base = getBaseType(type);

	return op_hashjoinable(equality, type) && !hash_ignores_collation(type, collation) &&
		   (!(type_is_range(base) || type_is_multirange(base)) ||
			OidIsValid(lookup_type_cache(base, TYPECACHE_HASH_PROC)->hash_proc));
}

/* The cache also compares its own keys with each other, which a partial family cannot do. */
bool
joiner_is_hashable(const OpExpr *op)
{
	Oid master_equality;

	return joiner_can_hash(op->opno, exprType(linitial(op->args)), op->inputcollid) &&
		   !hash_ignores_collation(exprType(lsecond(op->args)), op->inputcollid) &&
		   op_strict(op->opno) &&
		   (op->opno < FirstGenbkiObjectId ||
			get_compatible_hash_operators(op->opno, NULL, &master_equality));
}

Expr *
joiner_as_key(const JoinerSides *sides, Expr *clause)
{
	OpExpr *op = is_opclause(clause) ? (OpExpr *) clause : null_safe_comparison(clause);

	if (op != NULL)
		op = joiner_orient(sides, op);
	if (op == NULL || !joiner_is_hashable(op))
		return NULL;
	if (is_opclause(clause))
		return (Expr *) op;
	NodeSetTag(op, T_DistinctExpr);
	return make_notclause((Expr *) op);
}

/* In a subquery, "x IN (a, b)" takes this form too if a and b are the outer query's. */
static List *
arms_of_any(const ScalarArrayOpExpr *any)
{
	Expr *array = joiner_strip_relabel(lsecond(any->args));
	Oid type = get_base_element_type(exprType(lsecond(any->args)));
	List *arms = NIL;
	ListCell *cell;

	if (IsA(array, ArrayCoerceExpr) &&
		IsA(joiner_strip_relabel(castNode(ArrayCoerceExpr, array)->elemexpr), CaseTestExpr))
		array = castNode(ArrayCoerceExpr, array)->arg;
	if (!any->useOr || !IsA(array, ArrayExpr) || castNode(ArrayExpr, array)->multidims)
		return NIL;
	foreach(cell, castNode(ArrayExpr, array)->elements)
	{
		Node *element = applyRelabelType(lfirst(cell), type, -1, exprCollation(lfirst(cell)),
										 COERCE_IMPLICIT_CAST, -1, false);

		arms = lappend(arms, make_opclause(any->opno, BOOLOID, false, linitial(any->args),
										   (Expr *) element, InvalidOid, any->inputcollid));
	}
	return arms;
}

static Expr *
only_first_is_null(Expr *first, Expr *second)
{
	return make_andclause(
		list_make2(joiner_null_test(first, IS_NULL), joiner_null_test(second, IS_NOT_NULL)));
}

static List *
arms_of_distinct(const DistinctExpr *distinct)
{
	Oid unequal = get_negator(distinct->opno);
	Expr *a = linitial(distinct->args);
	Expr *b = lsecond(distinct->args);

	if (!OidIsValid(unequal) || !op_strict(unequal))
		return NIL;
	return list_make3(
		make_opclause(unequal, BOOLOID, false, a, b, InvalidOid, distinct->inputcollid),
		only_first_is_null(a, b), only_first_is_null(b, a));
}

List *
joiner_as_arms(const JoinerSides *sides, Expr *clause)
{
	List *arms = NIL;

	if (is_orclause(clause))
		arms = castNode(BoolExpr, clause)->args;
	else if (IsA(clause, ScalarArrayOpExpr))
		arms = arms_of_any((ScalarArrayOpExpr *) clause);
	else if (IsA(clause, DistinctExpr) && joiner_is_worth_unequal(sides))
		arms = arms_of_distinct((DistinctExpr *) clause);
	if (arms == NIL || joiner_is_over(sides, clause, JOINER_DETAIL) ||
		joiner_is_over(sides, clause, JOINER_MASTER))
		return NIL;
	return arms;
}
