/*
 * marker.h
 *		The options that joiner.marker() gives to joins.
 */
#ifndef JOINER_MARKER_H
#define JOINER_MARKER_H

#include "nodes/pathnodes.h"

typedef enum JoinerArgument
{
	JOINER_T1,
	JOINER_T2,
	JOINER_EITHER
} JoinerArgument;

#define JOINER_NUM_ARGUMENTS 2

typedef struct JoinerMarkedJoin
{
	PlannerInfo *root;
	Relids
		relids[JOINER_NUM_ARGUMENTS]; /* the base relations, some of which may be optimised away */
	JoinerArgument master;
	bool expects_one[JOINER_NUM_ARGUMENTS];
	bool sorted;
	bool pinned;   /* nothing but the node will do */
	bool is_plain; /* the query has no marker, but the server refuses the join */
	MemoryContextCallback forget;
} JoinerMarkedJoin;

/* The marked joins of a query level, inner ones first. */
extern List *joiner_marked_joins(const PlannerInfo *root);

/* A marked join with no options, which lasts as long as the planner's memory. */
extern JoinerMarkedJoin *joiner_add_marked_join(PlannerInfo *root, Relids t1, Relids t2);

/* The marked join of exactly these two, if any; sets which input the first is. */
extern JoinerMarkedJoin *joiner_find_marked_join(PlannerInfo *root, const RelOptInfo *first,
												 const RelOptInfo *second,
												 JoinerArgument *first_input);

/* Whether the relations have the same base relations. */
extern bool joiner_same_base_relations(const PlannerInfo *root, Relids a, Relids b);

/* Join clauses, with a checked join's marker replaced by the clauses inside it. */
extern List *joiner_unwrap_markers(List *clauses);

#endif /* JOINER_MARKER_H */
