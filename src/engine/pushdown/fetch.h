/*
 * fetch.h
 *		Plans and runs a query from inside a running plan, as if it were a part of that plan.
 */
#ifndef JOINER_FETCH_H
#define JOINER_FETCH_H

#include "executor/execdesc.h"
#include "nodes/parsenodes.h"

#include "engine/batch/batch.h"
#include "engine/user.h"

typedef struct JoinerFetch
{
	PlanState *parent;
	Oid user; /* who started the parent; another user may fetch from its cursor */
	int capacity;
	Size memory;		   /* for larger fetches, if all the rows will be read; else 0 */
	MemoryContext context; /* holds one query, from its planning to its end */

	QueryDesc *running;
	JoinerReader *reader;
	JoinerBatch *first; /* the row that starting read, until it is returned */
} JoinerFetch;

extern void joiner_fetch_init(JoinerFetch *fetch, PlanState *parent, Oid user, int capacity);

/* Switches to the parent's user and snapshot, and to that memory context. */
extern JoinerCaller joiner_fetch_enter(const JoinerFetch *fetch, MemoryContext context);
extern void joiner_fetch_leave(JoinerCaller caller);

extern bool joiner_reads_partitions(const EState *estate);

/*
 * Whether the transaction has written anything since the statement began.  Locks do not keep it
 * from detaching a partition under its own cursor, and a new plan would then not read that one.
 */
extern bool joiner_partitions_may_have_changed(const EState *estate);

/*
 * False then, or if planning would compute something that may fail and that the server's own scan
 * may never need, such as a subquery.  "needed" has the parameters that it is sure to read.
 */
extern bool joiner_fetch_has_values(const JoinerFetch *fetch, Query *query,
									const Bitmapset *needed);

/* The query's Params are the parent's, and are given the values that they have now. */
extern PlannedStmt *joiner_fetch_plan(JoinerFetch *fetch, Query *query);

/* Returns the plan's state, for a caller that reads it by itself. */
extern PlanState *joiner_fetch_open(JoinerFetch *fetch, PlannedStmt *statement);

/* Or else this, which reads the first row too: a wrapper opens its remote query only then. */
extern void joiner_fetch_start(JoinerFetch *fetch, PlannedStmt *statement);

/* Returns up to that many rows, or NULL at the end. */
extern JoinerBatch *joiner_fetch_next(JoinerFetch *fetch, int rows);

/* Ends the query, if any, and empties the context. */
extern void joiner_fetch_end(JoinerFetch *fetch);

#endif /* JOINER_FETCH_H */
