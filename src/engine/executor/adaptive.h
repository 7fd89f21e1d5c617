/*
 * adaptive.h
 *		Runs the join with whichever input proves the better master.
 *
 * Here a side is always the one that was planned, whichever is cached.
 */
#ifndef JOINER_ADAPTIVE_H
#define JOINER_ADAPTIVE_H

#include "engine/executor/join.h"

typedef enum JoinerAdaptiveState
{
	JOINER_UNSTARTED,
	JOINER_RUNNING,
	JOINER_TAKING_TURNS,
	JOINER_PASSING, /* the detail's rows, unmatched, without reading the master */
	JOINER_ENDED
} JoinerAdaptiveState;

/* Of an input, over the scans in which it was streamed and has not changed. */
typedef struct JoinerRereading
{
	double times; /* so many times over its price has been paid */
	bool was_read_whole;
	bool cannot_be_cached;

	/* The scans in which it passed only a few master rows, and how many of its own they read. */
	uint64 lean_scans;
	uint64 lean_rows;
} JoinerRereading;

typedef struct JoinerAdaptive
{
	JoinerReader reader; /* of joined rows; resetting it does nothing */
	const JoinerPlan *plan;
	JoinerJoinSetup setup;
	bool reads_ahead; /* in the detail, beyond what the rows that are asked for need */
	bool holds_back;  /* from that, for now */
	MemoryContext context;

	JoinerJoin *joins[JOINER_NUM_SIDES];   /* by the side that they cache; made when first needed */
	JoinerReader *turns[JOINER_NUM_SIDES]; /* likewise */
	JoinerSide cached;
	JoinerSide last_cached; /* in a scan that has run, for EXPLAIN */
	JoinerAdaptiveState state;
	bool is_sieved; /* a node above drops rows of the streamed input, which is then incomplete */

	JoinerRereading rereading[JOINER_NUM_SIDES];
} JoinerAdaptive;

/* The setup's sides are the planned ones. */
extern JoinerAdaptive *joiner_adaptive_create(const JoinerPlan *plan, const JoinerJoinSetup *setup,
											  bool reads_ahead);

/* The plan with that side as its master, and with its search. */
extern JoinerPlan joiner_plan_caching(const JoinerPlan *plan, JoinerSide side, PlanState *node);

extern JoinerJoin *joiner_adaptive_join(JoinerAdaptive *adaptive, JoinerSide cached);

/* Whether the sides may be swapped, as far as the plan and the planned master go. */
extern bool joiner_may_swap(const JoinerPlan *plan, const PlanState *master, bool reads_ahead);

/* Starts by caching that side, unless it does not fit; then no row of the other has been used. */
extern bool joiner_adaptive_start_within_budget(JoinerAdaptive *adaptive, JoinerSide cached);

/* After the planned master did not fit: forgets its rows, for the caller to rescan it. */
extern void joiner_adaptive_drop_master(JoinerAdaptive *adaptive);

/*
 * Prepares for another scan, given whose rows will differ.  Returns the side whose cache or stash
 * is kept, or JOINER_NUM_SIDES.  Any other side's readers are reset, and the caller rescans its
 * child.
 */
extern JoinerSide joiner_adaptive_rescan(JoinerAdaptive *adaptive,
										 const bool changed[JOINER_NUM_SIDES],
										 bool parameters_changed);

extern void joiner_adaptive_end(JoinerAdaptive *adaptive);

#endif /* JOINER_ADAPTIVE_H */
