/*
 * read_ahead.c
 *		Decides whether the node may work on more rows than it has been asked for.
 *
 * It may if that work is harmless, or if it would be done later anyway.  Otherwise a LIMIT, or a
 * cursor that is closed early, would meet an error that the server's own join never reaches.  Side
 * effects must also keep their order among those of the nodes above, so they never come early.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "nodes/nodeFuncs.h"

#include "compat.h"
#include "engine/executor/budget.h"
#include "engine/executor/chain.h"
#include "engine/executor/read_ahead.h"
#include "engine/plan/demand.h"
#include "engine/pushdown/fetch_size.h"
#include "engine/safety/risk.h"

static ExecutorStart_hook_type previous_start = NULL;
static ExecutorRun_hook_type previous_hook = NULL;

/* The statement that was started last, and by whom.  Another user may fetch from a cursor. */
static const EState *started_state = NULL;
static Oid starter = InvalidOid;

typedef struct Run
{
	const EState *state;
	PlanState *top;
	bool is_drained;
} Run;

/* That of the innermost statement. */
static Run running;

static void
start_statement(QueryDesc *query, int eflags)
{
	if (previous_start != NULL)
		previous_start(query, eflags);
	else
		standard_ExecutorStart(query, eflags);
	started_state = query->estate;
	starter = GetUserId();
}

static void
run_statement(COMPAT_RUN_PARAMETERS)
{
	Run outer = running;

	if (!query->already_executed && query->estate == started_state && starter == GetUserId())
		joiner_enlarge_fetches(query->planstate, count == 0, joiner_budget().cache);
	running = (Run){query->estate, query->planstate, count == 0};
	PG_TRY();
	{
		if (previous_hook != NULL)
			previous_hook(COMPAT_RUN_ARGUMENTS);
		else
			standard_ExecutorRun(COMPAT_RUN_ARGUMENTS);
	}
	PG_FINALLY();
	{
		running = outer;
	}
	PG_END_TRY();
}

void
joiner_install_run_hook(void)
{
	previous_start = ExecutorStart_hook;
	ExecutorStart_hook = start_statement;
	previous_hook = ExecutorRun_hook;
	ExecutorRun_hook = run_statement;
}

bool
joiner_statement_is_drained(const EState *estate)
{
	return estate == running.state && running.is_drained;
}

static bool
find_peekers(PlanState *node, JoinerState *state)
{
	if (list_member_int(state->plan.peekers, node->plan->plan_node_id))
		state->peekers = lappend(state->peekers, node);
	return planstate_tree_walker(node, find_peekers, state);
}

bool
joiner_will_be_drained(JoinerState *state)
{
	const PlanState *node = &state->scan.ss.ps;

	if (state->drained != JOINER_DRAINED_UNKNOWN)
		return state->drained == JOINER_DRAINED;
	state->drained = JOINER_NOT_DRAINED;
	if (joiner_demand_for(node->plan, node->state->es_plannedstmt,
						  joiner_statement_is_drained(node->state))
			.may_stop)
		return false;
	state->drained = JOINER_DRAINED;
	if (state->plan.peekers != NIL && node->state == running.state)
	{
		MemoryContext caller = MemoryContextSwitchTo(node->state->es_query_cxt);

		find_peekers(running.top, state);
		MemoryContextSwitchTo(caller);
	}
	return true;
}

/* The server's join makes its table as soon as it has seen a row. */
static bool
is_peeking(PlanState *peeker)
{
	const JoinerState *state = joiner_node_state(peeker);

	if (state == NULL)
		return IsA(peeker, HashJoinState) && ((HashJoinState *) peeker)->hj_HashTable == NULL;
	return state->adaptive != NULL && state->adaptive->joins[JOINER_MASTER] != NULL &&
		   state->adaptive->joins[JOINER_MASTER]->is_peeking;
}

bool
joiner_must_hold_back(JoinerState *state)
{
	ListCell *cell;

	if (joiner_may_start_init_plan(&state->init_plans, state->scan.ss.ps.state) &&
		!joiner_will_be_drained(state))
		return true;
	if (state->plan.peekers == NIL || !joiner_will_be_drained(state))
		return false;
	foreach(cell, state->peekers)
		if (is_peeking(lfirst(cell)))
			return true;
	return false;
}

bool
joiner_may_read_ahead(JoinerState *state)
{
	const PlannedStmt *statement = state->scan.ss.ps.state->es_plannedstmt;
	JoinerRisk risk = joiner_greater_risk(
		joiner_read_ahead_risk(state->children[JOINER_DETAIL]->plan, statement),
		joiner_expression_risk((Node *) joiner_plan_expressions(&state->plan), statement));

	return risk == JOINER_HARMLESS || (risk != JOINER_HAS_EFFECTS && joiner_will_be_drained(state));
}
