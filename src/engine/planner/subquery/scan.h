/*
 * scan.h
 *		Takes apart a scan whose conditions have an outer row's values in them.
 */
#ifndef JOINER_SUBQUERY_SCAN_H
#define JOINER_SUBQUERY_SCAN_H

#include "nodes/plannodes.h"

/* Its expressions read the scanned relation's own columns, even for an index-only scan. */
typedef struct JoinerCorrelatedScan
{
	const Scan *scan;
	List *targets;
	List *restrictions;			  /* that can be tested on every row, once */
	List *condition;			  /* the other clauses */
	int nlookups;				  /* the first of those, which an index evaluates */
	bool lookups_are_computed;	  /* by that index, for every row that passes the restrictions */
	Bitmapset *source_parameters; /* that the rows depend on, before any clause */
	List *index_order;			  /* JoinerOrderKeys, if its rows come in one */
} JoinerCorrelatedScan;

/* False unless the plan is a scan whose rows could be read once more, without its clauses. */
extern bool joiner_take_scan_apart(const Plan *plan, const PlannedStmt *statement,
								   JoinerCorrelatedScan *parts);

/* The plan that does so, and gives those columns. */
extern Plan *joiner_whole_scan(const JoinerCorrelatedScan *parts, List *columns);

/* Whether a second copy of it may run in the same statement. */
extern bool joiner_may_copy_plan(Plan *plan, const PlannedStmt *statement);

/* An expression of the scan's parent, made to read the relation's columns. */
extern Expr *joiner_over_scanned(const JoinerCorrelatedScan *parts, Expr *expr);

#endif /* JOINER_SUBQUERY_SCAN_H */
