/*
 * demand.h
 *		What the nodes above a part of a finished plan need of its rows.
 */
#ifndef JOINER_DEMAND_H
#define JOINER_DEMAND_H

#include "nodes/plannodes.h"

typedef struct JoinerDemand
{
	bool needs_order;
	bool may_stop; /* before the last row */
	List *peekers; /* ids of joins above that read one row, and stop if the other input is empty */
	bool shows_ties; /* a sort keeps the order of rows that come sorted, and that would show */

	/* The node that needs the order, if it needs only its presorted columns to have it. */
	const IncrementalSort *finishing_sort;
} JoinerDemand;

static inline bool
joiner_may_stop_or_peek(JoinerDemand demand)
{
	return demand.may_stop || demand.peekers != NIL;
}

typedef struct JoinerVisitor JoinerVisitor;

struct JoinerVisitor
{
	/* It may replace the child. */
	void (*visit)(JoinerVisitor *visitor, Plan **child, JoinerDemand demand);

	/* A plan does not show where a subquery's ORDER BY was met without a sort. */
	bool has_ordered_subquery;

	/* The subplans whose order a CTE scan passes on to a node that needs it, as met so far. */
	Bitmapset *ordered_ctes;
};

/* Visits the children, given what is needed of the plan itself.  Others' custom scans have none. */
extern void joiner_visit_children(Plan *plan, JoinerDemand demand, JoinerVisitor *visitor);

/* Call after visiting the main plan. */
extern void joiner_visit_subplans(PlannedStmt *statement, JoinerVisitor *visitor);

/* How much of a node will be read, given whether the whole statement will be. */
extern JoinerDemand joiner_demand_for(const Plan *node, PlannedStmt *statement,
									  bool statement_is_drained);

extern bool joiner_is_node_plan(const Plan *plan);
extern bool joiner_is_aggregate_node(const Plan *plan);

#endif /* JOINER_DEMAND_H */
