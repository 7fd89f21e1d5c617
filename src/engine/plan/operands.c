/*
 * operands.c
 *		Decides whether a search may compute a comparison's operands for every row.
 *
 * SQL promises no order of evaluation, but the server's joins keep the written one, and queries
 * rely on it: "a.kind = 'number' AND a.value::int < b.n".  So an operand is searched by only if it
 * cannot fail, if the server would compute it for every row too, or if a check can tell the rows
 * for which it might fail.  Any other is left in the residual, which is tested on candidates only.
 */
#include "postgres.h"

#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"

#include "engine/batch/operators.h"
#include "engine/plan/conjuncts.h"
#include "engine/plan/operands.h"
#include "engine/safety/risk.h"

List *
joiner_one_sided(const JoinerSides *sides, List *clauses, JoinerSide side, const Expr *end)
{
	List *found = NIL;
	ListCell *cell;

	foreach(cell, clauses)
	{
		if (lfirst(cell) == end)
			break;
		if (joiner_is_over(sides, lfirst(cell), side) &&
			joiner_expression_risk(lfirst(cell), NULL) <= JOINER_CHECKABLE)
			found = lappend(found, lfirst(cell));
	}
	return found;
}

static Expr *
only_when(List *guards, Expr *operand)
{
	/* One CASE for each, since an AND goes on past a NULL. */
	for (int i = list_length(guards) - 1; i >= 0; i--)
	{
		CaseExpr *choice = makeNode(CaseExpr);
		CaseWhen *when = makeNode(CaseWhen);

		when->expr = list_nth(guards, i);
		when->result = operand;
		when->location = choice->location = -1;
		choice->casetype = exprType((Node *) operand);
		choice->casecollid = exprCollation((Node *) operand);
		choice->args = list_make1(when);
		choice->defresult = (Expr *) makeNullConst(choice->casetype, exprTypmod((Node *) operand),
												   choice->casecollid);
		operand = (Expr *) choice;
	}
	return operand;
}

/* The clause's place in the whole condition; -1 if it is within an OR. */
static int
find_place(const JoinerPlan *plan, const Expr *clause)
{
	ListCell *cell;

	foreach(cell, plan->condition)
		if (lfirst(cell) == clause)
			return foreach_current_index(cell);
	return -1;
}

/* A Hash Join computes no more of a row's keys once one is NULL. */
static List *
earlier_keys_are_set(const JoinerSides *sides, int place, JoinerSide side)
{
	List *tests = NIL;

	for (int i = 0; i < place; i++)
	{
		Expr *clause = list_nth(sides->plan->condition, i);
		const OpExpr *key = is_opclause(clause) ? joiner_orient(sides, (OpExpr *) clause) : NULL;

		if (key != NULL)
			tests = lappend(tests, joiner_null_test(list_nth(key->args, side), IS_NOT_NULL));
	}
	return tests;
}

/*
 * Whether the server would compute that side's operand of the clause for every row that passes
 * some guards, which are then returned too.
 */
static bool
server_computes(const JoinerSides *sides, const Expr *clause, JoinerSide side, List **guards)
{
	const JoinerPlan *plan = sides->plan;
	int place = find_place(plan, clause);

	*guards = NIL;
	if (place < 0 || plan->sorted)
		return place >= 0;
	if (place < plan->nhashed)
	{
		*guards = earlier_keys_are_set(sides, place, side);
		return true;
	}
	for (int i = 0; i < place; i++)
	{
		*guards = lappend(*guards, list_nth(plan->condition, i));
		if (!joiner_is_over(sides, llast(*guards), side))
			return false;
	}
	return plan->tests_every_pair;
}

JoinerOperands
joiner_secure_operands(const JoinerSides *sides, OpExpr *op, List *clauses, const Expr *source,
					   bool is_implied)
{
	JoinerOperands verdict = JOINER_OPERANDS_SAFE;

	op->args = list_copy(op->args);
	for (JoinerSide side = 0; side < JOINER_NUM_SIDES; side++)
	{
		Expr *operand = list_nth(op->args, side);
		JoinerRisk risk = joiner_expression_risk((Node *) operand, NULL);
		List *guards;

		/* To read one may start an InitPlan.  A loop or a subquery waits until that has run. */
		if (!sides->plan->is_marked && !sides->plan->starts_as_loop && !sides->plan->is_subquery &&
			joiner_expression_parameters((Node *) operand) != NULL)
			risk = joiner_greater_risk(risk, JOINER_MAY_FAIL);
		if (risk == JOINER_HARMLESS)
			continue;
		if (is_implied || !server_computes(sides, source, side, &guards))
		{
			if (risk != JOINER_CHECKABLE)
				return JOINER_OPERANDS_UNSAFE;

			/* These only make for fewer suspects. */
			guards = joiner_one_sided(sides, clauses, side, source);
			verdict = JOINER_OPERANDS_NEED_CHECKS;
		}
		lfirst(list_nth_cell(op->args, side)) = only_when(guards, operand);
	}
	return verdict;
}
