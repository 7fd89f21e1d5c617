/*
 * node.c
 *		The node that joins two inputs, as the server sees it.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "miscadmin.h"
#include "optimizer/clauses.h"

#include "engine/executor/assemble.h"
#include "engine/executor/chain.h"
#include "engine/executor/explain.h"
#include "engine/executor/loop_review.h"
#include "engine/executor/node.h"
#include "engine/executor/read_ahead.h"
#include "engine/executor/workers.h"
#include "engine/name.h"
#include "engine/plan/sides.h"

static const JoinerExecMethods exec_methods;

Node *
joiner_create_join_state(CustomScan *scan)
{
	JoinerState *state = (JoinerState *) newNode(sizeof(JoinerState), T_CustomScanState);

	state->scan.methods = &exec_methods.server;
	state->plan = joiner_plan_restore(scan->custom_exprs, scan->custom_private);
	return (Node *) state;
}

static TupleTableSlot *
next_loop_row(PlanState *node)
{
	JoinerState *state = (JoinerState *) node;

	while (state->is_looping)
	{
		TupleTableSlot *slot = joiner_loop_next(&state->loop);

		if (slot != NULL || state->loop.ended)
			return slot;
		joiner_review_loop(state);
	}
	return NULL;
}

static JoinerBatch *
next_batch(JoinerState *state, int rows)
{
	/* The parent may have read single rows so far, and left a batch unfinished. */
	if (state->next_row != state->end_row)
	{
		JoinerSelection *live = state->batch->live;

		live->count = (int) (state->end_row - state->next_row);
		memmove(live->rows, state->next_row, live->count * sizeof(uint16));
		state->next_row = state->end_row;
		return state->batch;
	}
	if (unlikely(state->output == NULL))
		joiner_assemble(state);
	state->adaptive->holds_back = joiner_must_hold_back(state);
	return state->output->next(state->output, rows);
}

/* Whether there is a next row. */
static bool
reach_next_row(JoinerState *state)
{
	CHECK_FOR_INTERRUPTS();
	while (state->next_row == state->end_row)
	{
		JoinerBatch *batch =
			next_batch(state, joiner_next_batch_size(&state->batch_size, state->capacity));

		if (batch == NULL)
			return false;
		for (int column = 0; column < batch->ncolumns && batch->live->count > 0; column++)
			joiner_batch_column(batch, column);
		state->batch = batch;
		state->next_row = batch->live->rows;
		state->end_row = state->next_row + batch->live->count;
		state->columns = batch->columns;
		state->ncolumns = batch->ncolumns;
		CHECK_FOR_INTERRUPTS();
	}
	return true;
}

static pg_attribute_always_inline TupleTableSlot *
store_next_row(JoinerState *state, TupleTableSlot *slot)
{
	Size row = *state->next_row++;
	const JoinerVector *columns = state->columns;
	Datum *values = slot->tts_values;
	bool *nulls = slot->tts_isnull;

	slot->tts_flags &= ~TTS_FLAG_EMPTY;
	slot->tts_nvalid = (AttrNumber) state->ncolumns;
	for (int64 column = state->ncolumns; column-- > 0;)
	{
		JoinerVector vector = columns[column];

		values[column] = vector.values[row];
		nulls[column] = vector.nulls[row];
	}
	return slot;
}

static pg_noinline TupleTableSlot *
return_columns_carefully(JoinerState *state)
{
	TupleTableSlot *slot = ExecClearTuple(state->scan.ss.ps.ps_ResultTupleSlot);

	return reach_next_row(state) ? store_next_row(state, slot) : slot;
}

/* This runs for every row, and is quicker for calling nothing that it must return from. */
static TupleTableSlot *
return_columns(PlanState *node)
{
	JoinerState *state = (JoinerState *) node;
	TupleTableSlot *slot = node->ps_ResultTupleSlot;

	if (unlikely(state->next_row == state->end_row || INTERRUPTS_PENDING_CONDITION() ||
				 TTS_SHOULDFREE(slot)))
		return return_columns_carefully(state);
	return store_next_row(state, slot);
}

static void
set_attribute(JoinerState *state, int column, Datum value, bool isnull)
{
	TupleTableSlot *slot = state->scan.ss.ss_ScanTupleSlot;
	int attribute = list_nth_int(state->output_attributes, column) - 1;

	slot->tts_values[attribute] = value;
	slot->tts_isnull[attribute] = isnull;
}

static TupleTableSlot *
project(PlanState *node)
{
	ResetExprContext(node->ps_ExprContext);
	return ExecProject(node->ps_ProjInfo);
}

static TupleTableSlot *
return_projection(JoinerState *state)
{
	int row;

	if (!reach_next_row(state))
		return NULL;
	row = *state->next_row++;
	for (int column = 0; column < state->ncolumns; column++)
		set_attribute(state, column, state->columns[column].values[row],
					  state->columns[column].nulls[row]);
	return project(&state->scan.ss.ps);
}

static TupleTableSlot *
exec_scan(CustomScanState *node)
{
	JoinerState *state = (JoinerState *) node;
	TupleTableSlot *slot = state->is_looping ? next_loop_row(&node->ss.ps) : NULL;

	if (!state->is_looping)
		return state->projects ? return_projection(state) : return_columns(&node->ss.ps);
	if (slot == NULL || !state->projects)
		return slot;

	/* The loop's target list is the output's columns. */
	for (int column = 0; column < list_length(state->output_attributes); column++)
		set_attribute(state, column, slot->tts_values[column], slot->tts_isnull[column]);
	return project(&node->ss.ps);
}

static void
choose_output(JoinerState *state, List *targets)
{
	ListCell *cell;

	foreach(cell, targets)
	{
		Expr *target = lfirst_node(TargetEntry, cell)->expr;

		if (IsA(target, Var))
			state->output_attributes =
				lappend_int(state->output_attributes, castNode(Var, target)->varattno);
		else
			state->projects = true;
	}
	if (state->projects)
		state->output_attributes = joiner_expression_attributes((Node *) targets);
}

/* The planner passes on children of its own paths in one way, and those of a join in another. */
static void
begin_children(JoinerState *state, EState *estate, int eflags)
{
	PlanState *node = &state->scan.ss.ps;
	List *plans = castNode(CustomScan, node->plan)->custom_plans;
	int master_flags = eflags & ~EXEC_FLAG_REWIND;

	if (plans != NIL)
	{
		state->children[JOINER_DETAIL] = ExecInitNode(linitial(plans), estate, eflags);
		state->children[JOINER_MASTER] = ExecInitNode(lsecond(plans), estate, master_flags);
		state->scan.custom_ps =
			list_make2(state->children[JOINER_DETAIL], state->children[JOINER_MASTER]);
		return;
	}
	outerPlanState(node) = ExecInitNode(outerPlan(node->plan), estate, eflags);
	innerPlanState(node) = ExecInitNode(innerPlan(node->plan), estate, master_flags);
	if (state->plan.starts_as_loop)
	{
		node = outerPlanState(node);
		state->loop.node = castNode(NestLoopState, node);
		joiner_begin_loop(state);
		joiner_review_before_loop(state);
	}
	state->children[JOINER_DETAIL] = outerPlanState(node);
	state->children[JOINER_MASTER] = innerPlanState(node);
}

/*
 * The node compiles its expressions when it first needs them.  But EXPLAIN and the set-up of
 * workers look for its subplans before that.  A loop has started them itself.
 */
static void
announce_subplans(JoinerState *state)
{
	ListCell *cell;

	foreach(cell, state->plan.starts_as_loop ? NIL : joiner_plan_expressions(&state->plan))
		if (contain_subplans(lfirst(cell)))
			ExecInitExprList(lfirst(cell), &state->scan.ss.ps);
}

static void
watch_init_plans(JoinerState *state)
{
	state->init_plans.parameters = bms_add_members(
		joiner_expression_parameters((Node *) joiner_plan_expressions(&state->plan)),
		state->children[JOINER_DETAIL]->plan->extParam);
	state->search_init_plans.parameters =
		joiner_expression_parameters((Node *) state->plan.condition);
}

static void
begin_scan(CustomScanState *node, EState *estate, int eflags)
{
	JoinerState *state = (JoinerState *) node;

	begin_children(state, estate, eflags);
	announce_subplans(state);
	if (estate->es_plannedstmt->subplans != NIL)
		watch_init_plans(state);
	node->ss.ps.ps_ExprContext->ecxt_scantuple = ExecStoreAllNullTuple(node->ss.ss_ScanTupleSlot);
	choose_output(state, node->ss.ps.plan->targetlist);
	state->capacity = joiner_batch_capacity(state);
	state->user = GetUserId();

	/* This saves two calls for every row. */
	if (!state->projects && !state->is_looping)
		node->ss.ps.ExecProcNode = return_columns;
}

static void
reset_lone_input(JoinerState *state)
{
	JoinerBacklog *outer = state->inputs[JOINER_DETAIL];

	Assert(state->adaptive == NULL);
	if (outer != NULL)
		outer->reader.reset(&outer->reader);
}

static void
end_scan(CustomScanState *node)
{
	JoinerState *state = (JoinerState *) node;

	if (state->adaptive != NULL)
		joiner_adaptive_end(state->adaptive);
	else
		reset_lone_input(state);
	if (state->inner_table != NULL)
		joiner_fetch_end(state->inner_table);
	if (state->plan.starts_as_loop)
		ExecEndNode(&state->loop.node->js.ps);
	else
		for (JoinerSide side = 0; side < JOINER_NUM_SIDES; side++)
			ExecEndNode(state->children[side]);
}

/* Returns the side whose rows are kept, or JOINER_NUM_SIDES. */
static JoinerSide
reset_readers(JoinerState *state, const bool changed[JOINER_NUM_SIDES])
{
	state->next_row = state->end_row = NULL;
	state->batch_size = 0;
	if (state->adaptive == NULL)
	{
		reset_lone_input(state);
		return JOINER_NUM_SIDES;
	}
	state->output->reset(state->output);
	return joiner_adaptive_rescan(state->adaptive, changed, state->scan.ss.ps.chgParam != NULL);
}

/* The loop goes on unless the inner input's cache is kept.  What it has cost still counts. */
static void
rescan_loop(JoinerState *state)
{
	PlanState *loop = &state->loop.node->js.ps;
	bool inner_changed =
		!joiner_plan_looks_up(&state->plan) &&
		bms_overlap(loop->chgParam, state->children[JOINER_MASTER]->plan->allParam);
	bool was_looping = state->is_looping;

	/* A search would start an InitPlan that is due again, for rows with which the loop does not. */
	if (!was_looping && joiner_may_start_init_plan(&state->search_init_plans, loop->state))
		inner_changed = true;
	joiner_loop_restart(&state->loop);
	if ((reset_readers(state, (bool[]){true, inner_changed}) != JOINER_MASTER && !was_looping) ||
		inner_changed)
		joiner_begin_loop(state);
	state->was_rescanned = true;
	ExecReScan(loop);
}

static void
rescan(CustomScanState *node)
{
	JoinerState *state = (JoinerState *) node;
	bool changed[JOINER_NUM_SIDES];
	JoinerSide kept;

	if (state->plan.starts_as_loop && !state->skips_loop)
	{
		rescan_loop(state);
		return;
	}
	for (JoinerSide side = 0; side < JOINER_NUM_SIDES; side++)
	{
		if (node->ss.ps.chgParam != NULL)
			UpdateChangedParamSet(state->children[side], node->ss.ps.chgParam);
		changed[side] = bms_overlap(node->ss.ps.chgParam, state->children[side]->plan->allParam);
	}

	/* A skipped loop has lost its Material, so the inner input is the one to keep. */
	changed[JOINER_DETAIL] |= state->skips_loop;
	kept = reset_readers(state, changed);
	for (JoinerSide side = 0; side < JOINER_NUM_SIDES; side++)
		if (side != kept)
			joiner_rescan_child(state->children[side]);
}

static const JoinerExecMethods exec_methods = {
	.server = {.CustomName = JOINER_NODE_NAME,
			   .BeginCustomScan = begin_scan,
			   .ExecCustomScan = exec_scan,
			   .EndCustomScan = end_scan,
			   .ReScanCustomScan = rescan,
			   .EstimateDSMCustomScan = joiner_estimate_shared,
			   .InitializeDSMCustomScan = joiner_initialize_shared,
			   .ReInitializeDSMCustomScan = joiner_reinitialize_shared,
			   .InitializeWorkerCustomScan = joiner_initialize_worker,
			   .ShutdownCustomScan = joiner_shut_down,
			   .ExplainCustomScan = joiner_explain},
	.loop_row = next_loop_row,
	.next_batch = next_batch,
};
