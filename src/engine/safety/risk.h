/*
 * risk.h
 *		What could go wrong if something were evaluated for a row that the server would not reach.
 *
 * Whatever is not known to be safe is taken to be able to fail.
 */
#ifndef JOINER_RISK_H
#define JOINER_RISK_H

#include "nodes/execnodes.h"

/* From the least to the greatest. */
typedef enum JoinerRisk
{
	JOINER_HARMLESS,
	JOINER_CHECKABLE, /* it may fail, but only in ways that can be told beforehand */
	JOINER_MAY_FAIL,
	JOINER_HAS_EFFECTS /* it is volatile, locks or changes rows, or refills a hash table */
} JoinerRisk;

/* Without the statement, a subquery in the expression is not looked into for effects. */
extern JoinerRisk joiner_expression_risk(Node *expr, const PlannedStmt *statement);

/* Of running a plan from its start. */
extern JoinerRisk joiner_plan_risk(const Plan *plan, const PlannedStmt *statement);

/* Of reading more rows from a plan that has given one.  A sort, say, has then done its work. */
extern JoinerRisk joiner_read_ahead_risk(const Plan *plan, const PlannedStmt *statement);

/* Some parameters.  The InitPlan of each is assessed once, when it is first seen to be pending. */
typedef struct JoinerInitPlanWatch
{
	Bitmapset *parameters; /* the harmless ones drop out */
	Bitmapset *risky;
} JoinerInitPlanWatch;

/* Whether reading one of them now would start an InitPlan that is not harmless. */
extern bool joiner_may_start_init_plan(JoinerInitPlanWatch *watch, const EState *estate);

/*
 * Each compiled copy of a hashed subquery has a table of its own.  When a parameter changes, the
 * first copy to refill its table uses up the sign of that change, and the others keep stale rows.
 */
static inline bool
joiner_refills_hash_table(const SubPlan *subplan, const PlannedStmt *statement)
{
	return subplan->useHashTable &&
		   ((const Plan *) list_nth(statement->subplans, subplan->plan_id - 1))->extParam != NULL;
}

static inline JoinerRisk
joiner_greater_risk(JoinerRisk a, JoinerRisk b)
{
	return a > b ? a : b;
}

#endif /* JOINER_RISK_H */
