/*
 * own_expressions.h
 *		Lists the expressions that only some kinds of plan node have.
 */
#ifndef JOINER_OWN_EXPRESSIONS_H
#define JOINER_OWN_EXPRESSIONS_H

#include "nodes/plannodes.h"

/* All but the target list and the filters.  The list may hold lists and NULLs. */
extern List *joiner_own_expressions(const Plan *plan);

#endif /* JOINER_OWN_EXPRESSIONS_H */
