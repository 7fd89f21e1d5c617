/*
 * join.h
 *		A join with one of the inputs as its master, put together from readers.
 */
#ifndef JOINER_JOIN_H
#define JOINER_JOIN_H

#include "engine/executor/backlog.h"
#include "engine/executor/merge.h"
#include "engine/pushdown/sender.h"

typedef struct JoinerJoin
{
	JoinerPlan plan;	  /* with its search */
	JoinerReader *reader; /* of joined rows, whose columns are the scan tuple's attributes */
	JoinerRowNames names;
	JoinerPasses *passes;
	JoinerBacklog *master;
	bool columns_vary[JOINER_NUM_SIDES]; /* they depend on the node's own parameters */
	bool can_return_master;				 /* the cache has all of that input's columns */
	bool is_peeking; /* it will stop at the detail's next row if the master is empty */
} JoinerJoin;

typedef struct JoinerJoinSetup
{
	const JoinerScope *scope;
	Oid user;
	JoinerBacklog *inputs[JOINER_NUM_SIDES];
	const Plan *children[JOINER_NUM_SIDES];
	List *wanted;	 /* expressions that are evaluated over the joined rows */
	bool is_drained; /* all of its rows will be asked for */
	bool may_swap;
	bool may_take_turns;
	JoinerSharedChoice *choice;
	int capacity;
} JoinerJoinSetup;

extern JoinerJoinSetup joiner_swap_setup(const JoinerJoinSetup *setup);

/* The plan's search has been chosen. */
extern JoinerJoin *joiner_join_create(const JoinerPlan *searched, const JoinerJoinSetup *setup);

/* Lets go of the cache and of all files.  The inputs stay where they are. */
extern void joiner_join_reset(JoinerJoin *join);

/* Likewise, while the master is being preloaded; but its rows go back to their input. */
extern void joiner_join_return_master(JoinerJoin *join);

/* Vars for that side's attributes of the scan tuple. */
extern List *joiner_side_columns(const JoinerPlan *plan, TupleDesc scan_tuple, JoinerSide side);

#endif /* JOINER_JOIN_H */
