/*
 * conjuncts.h
 *		Puts single clauses of a join's condition into the forms that searches use.
 */
#ifndef JOINER_CONJUNCTS_H
#define JOINER_CONJUNCTS_H

#include "engine/plan/sides.h"

/* A copy of a binary operation with the detail's operand first; NULL unless each side has one. */
extern OpExpr *joiner_orient(const JoinerSides *sides, const OpExpr *op);

extern bool joiner_can_hash(Oid equality, Oid type, Oid collation);
extern bool joiner_is_hashable(const OpExpr *op);

/* Whether the clause is "operand IS NULL". */
extern bool joiner_tests_for_null(Expr *clause, Expr *operand);

/* The clause in the form of a search's key; NULL if it cannot be hashed. */
extern Expr *joiner_as_key(const JoinerSides *sides, Expr *clause);

/* A "<>" rules out next to no pair, so it only helps where one match is enough. */
static inline bool
joiner_is_worth_unequal(const JoinerSides *sides)
{
	return joiner_plan_tests_existence(sides->plan);
}

/* The arms of an OR that is true exactly when the clause is; NIL if there is none to search by. */
extern List *joiner_as_arms(const JoinerSides *sides, Expr *clause);

#endif /* JOINER_CONJUNCTS_H */
