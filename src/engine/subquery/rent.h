/*
 * rent.h
 *		Runs the server's own scan for a subquery, and says when a cache would have cost less.
 */
#ifndef JOINER_RENT_H
#define JOINER_RENT_H

#include "engine/plan/plan.h"
#include "nodes/execnodes.h"

/* Prices are in nanoseconds. */
typedef struct JoinerRent
{
	const JoinerPlan *plan;
	PlanState *child;
	PlanState *scan; /* the child, or what it sorts */
	bool has_run;

	/* Since the rows last changed. */
	uint64 scans;
	double page_work;
	double rows_before; /* that the scan had looked at by then */
	double rows_at_start;
	double whole_rows; /* that it looked at when it last ran to its end; else -1 */
	double most_rows;  /* that a cache would get, if an index has shown that; else infinite */
	double review_at;
} JoinerRent;

typedef enum JoinerVerdict
{
	JOINER_KEEP_RENTING,
	JOINER_CACHE_IN_MEMORY,
	JOINER_CACHE_ANYWHERE
} JoinerVerdict;

extern void joiner_rent_init(JoinerRent *rent, const JoinerPlan *plan, PlanState *child);

/* When the rows change.  What was paid for the old ones no longer counts. */
extern void joiner_rent_forget(JoinerRent *rent);

extern void joiner_rent_start(JoinerRent *rent);
extern TupleTableSlot *joiner_rent_next(JoinerRent *rent);

/* Between scans.  It may note why renting goes on. */
extern JoinerVerdict joiner_rent_review(JoinerRent *rent, JoinerReason *reason);

/* Of a scan, on average. */
extern double joiner_rent_per_scan(const JoinerRent *rent);

#endif /* JOINER_RENT_H */
