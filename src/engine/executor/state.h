/*
 * state.h
 *		The node's state.
 */
#ifndef JOINER_STATE_H
#define JOINER_STATE_H

#include "nodes/extensible.h"

#include "engine/executor/adaptive.h"
#include "engine/executor/loop.h"
#include "engine/pushdown/fetch.h"
#include "engine/safety/risk.h"

/* Whether the statement that is running will ask for all of the node's rows. */
typedef enum JoinerDrained
{
	JOINER_DRAINED_UNKNOWN,
	JOINER_DRAINED,
	JOINER_NOT_DRAINED
} JoinerDrained;

typedef struct JoinerState
{
	CustomScanState scan;
	JoinerPlan plan;
	int capacity; /* of every batch */
	Oid user;	  /* who started the statement; another may fetch from its cursor */
	JoinerUsage usage;
	JoinerDrained drained;
	JoinerInitPlanWatch init_plans;		   /* that its expressions and its detail read */
	JoinerInitPlanWatch search_init_plans; /* that its condition reads */
	List *peekers; /* the states of the plan's, once the node is known to be drained */
	JoinerSharedChoice choice;
	struct JoinerNodeShared *shared; /* in a parallel query */

	/* By planned side.  Under a nested loop they are its children. */
	PlanState *children[JOINER_NUM_SIDES];

	/* Of a node that starts as a nested loop. */
	JoinerLoop loop;
	bool is_looping;
	bool skips_loop; /* it was left before its first row, and no rescan goes back to it */
	bool was_rescanned;
	JoinerFetch *inner_table; /* reads all that the loop looks up, once that is wanted */

	/* Made when first needed, so that a join that never runs, or stays a loop, costs little. */
	MemoryContext context;
	JoinerBacklog *inputs[JOINER_NUM_SIDES];
	JoinerAdaptive *adaptive;
	JoinerReader *output;

	/*
	 * The output's columns are the target list, unless that computes something.  Then they are the
	 * scan tuple's attributes that it reads.  This has their numbers in either case.
	 */
	List *output_attributes;
	bool projects;

	/* What is left of the batch that rows are being returned from. */
	JoinerBatch *batch;
	const uint16 *next_row;
	const uint16 *end_row;
	const JoinerVector *columns;
	int ncolumns;
	int batch_size;
} JoinerState;

#endif /* JOINER_STATE_H */
