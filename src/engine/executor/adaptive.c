/*
 * adaptive.c
 *		Runs the join with whichever input proves the better master.
 *
 * While the master is being cached, the detail is read ahead at a fraction of its pace.  If the
 * detail ends first it is by far the smaller, and the sides are swapped.  That costs little when it
 * is in vain, since those rows are needed anyway, and it trusts no estimate.
 */
#include "postgres.h"

#include "engine/executor/adaptive.h"
#include "engine/executor/peek.h"
#include "engine/executor/turns.h"
#include "engine/plan/searches.h"
#include "engine/safety/risk.h"
#include "engine/user.h"

/* A swap is for a master that has at least so many rows, and so many times the detail's. */
#define LARGE_MASTER 4096
#define SIZE_RATIO 8

/* How often the price of reading an unchanged input is paid before it is cached instead. */
#define MAX_REREADING 2

/* Reading so many rows takes as long as making a stash's files; and the next, as using one. */
#define ROWS_PER_STASH 1000000
#define ROWS_PER_REPLAY 4096

JoinerPlan
joiner_plan_caching(const JoinerPlan *plan, JoinerSide side, PlanState *node)
{
	JoinerPlan searched = side == JOINER_MASTER ? *plan : joiner_plan_swap(plan);
	JoinerSides sides = {.plan = &searched,
						 .node = castNode(CustomScan, node->plan),
						 .rtable = node->state->es_range_table};

	joiner_choose_search(&searched, &sides);
	return searched;
}

bool
joiner_may_swap(const JoinerPlan *plan, const PlanState *master, bool reads_ahead)
{
	List *beyond_keys = list_copy_tail(plan->condition, plan->nhashed);

	if (!reads_ahead || plan->master_is_named || plan->shares_cache || plan->keeps_order ||
		plan->keeps_one_match || joiner_plan_is_checked(plan) ||
		joiner_plan_risk(master->plan, master->state->es_plannedstmt) == JOINER_HAS_EFFECTS)
		return false;

	/* The other way round, a pair may be tested that the server would have stopped short of. */
	return !joiner_plan_tests_existence(plan) ||
		   joiner_expression_risk((Node *) beyond_keys, NULL) == JOINER_HARMLESS;
}

static JoinerJoinSetup
setup_caching(const JoinerAdaptive *adaptive, JoinerSide cached)
{
	return cached == JOINER_MASTER ? adaptive->setup : joiner_swap_setup(&adaptive->setup);
}

static bool
may_take_turns(const JoinerAdaptive *adaptive, const JoinerPlan *plan)
{
	return adaptive->reads_ahead && joiner_can_take_turns(plan);
}

JoinerJoin *
joiner_adaptive_join(JoinerAdaptive *adaptive, JoinerSide cached)
{
	JoinerJoinSetup setup;
	JoinerCaller caller;
	JoinerPlan plan;

	if (adaptive->joins[cached] != NULL)
		return adaptive->joins[cached];
	setup = setup_caching(adaptive, cached);
	caller = joiner_enter_as(setup.user, adaptive->context);
	plan = joiner_plan_caching(adaptive->plan, cached, setup.scope->node);
	setup.may_take_turns = may_take_turns(adaptive, &plan);
	adaptive->joins[cached] = joiner_join_create(&plan, &setup);
	joiner_return_to(caller);
	return adaptive->joins[cached];
}

static JoinerJoin *
current_join(JoinerAdaptive *adaptive)
{
	return joiner_adaptive_join(adaptive, adaptive->cached);
}

static JoinerBacklog *
streamed_input(const JoinerAdaptive *adaptive)
{
	return adaptive->setup.inputs[joiner_other_side(adaptive->cached)];
}

static void
note_decision(const JoinerAdaptive *adaptive, JoinerSwitch crossed, JoinerReason reason)
{
	joiner_note_switch(adaptive->setup.scope->usage, crossed);
	adaptive->setup.scope->usage->reason = reason;
}

static bool
has_ended_within(const JoinerBacklog *detail, double rows)
{
	return detail->source_ended && (double) detail->waiting <= rows;
}

static bool
takes_batches(const JoinerAdaptive *adaptive)
{
	return adaptive->reads_ahead && !adaptive->holds_back;
}

/* If the master proves empty, the server's join stops at the detail's first row. */
static bool
may_read_before_master(const JoinerAdaptive *adaptive)
{
	const EState *estate = adaptive->setup.scope->node->state;

	return takes_batches(adaptive) &&
		   (joiner_plan_keeps_unmatched(adaptive->plan, JOINER_DETAIL) ||
			joiner_read_ahead_risk(adaptive->setup.children[JOINER_DETAIL],
								   estate->es_plannedstmt) == JOINER_HARMLESS);
}

static JoinerPeek
peek(const JoinerAdaptive *adaptive, JoinerJoin *join, JoinerBacklog *detail)
{
	if (adaptive->cached != JOINER_MASTER || !adaptive->plan->peeks)
		return JOINER_PEEK_GO_ON;
	return joiner_peek(join, detail, takes_batches(adaptive), may_read_before_master(adaptive));
}

/* Caches the master until it ends or fills the cache, or else until the detail has ended. */
static bool
detail_ends_first(const JoinerAdaptive *adaptive, JoinerJoin *join, JoinerBacklog *detail)
{
	const JoinerInputPlan *inputs = join->plan.inputs;
	const JoinerStore *store = join->passes->store;
	JoinerLoad load;
	uint64 batches = 0;

	/* It takes a second batch to see the end.  Without a peek, the master may have to be empty. */
	if (inputs[JOINER_MASTER].rows >= LARGE_MASTER && detail->waiting > 0 &&
		may_read_before_master(adaptive))
	{
		for (; batches < 2; batches++)
			joiner_backlog_read_ahead(detail, detail->capacity);
		if (has_ended_within(detail, (double) inputs[JOINER_MASTER].rows / SIZE_RATIO))
			return true;
	}
	while ((load = joiner_passes_preload(join->passes)) == JOINER_LOAD_GOES_ON)
	{
		if (store->nrows < LARGE_MASTER)
			continue;

		/* By batches and not rows, since a filter may drop any number of them. */
		for (; batches < 2 + store->nrows / (SIZE_RATIO * detail->capacity); batches++)
			if (detail->waiting < store->nrows / SIZE_RATIO)
				joiner_backlog_read_ahead(detail, detail->capacity);
		if (has_ended_within(detail, (double) store->nrows / SIZE_RATIO))
			return true;
	}
	if (load == JOINER_LOAD_ENDED ||
		(uint64) inputs[JOINER_DETAIL].rows > store->nrows * SIZE_RATIO)
		return false;

	/* Spilling is dear enough for it to be worth finding out whether the detail would fit. */
	while (!detail->source_ended && detail->waiting < store->nrows)
		joiner_backlog_read_ahead(detail, detail->capacity);
	return has_ended_within(detail, (double) store->nrows);
}

static void
swap_sides(JoinerAdaptive *adaptive)
{
	joiner_join_return_master(current_join(adaptive));
	adaptive->cached = joiner_other_side(adaptive->cached);
}

static bool
master_fits(JoinerJoin *join)
{
	JoinerLoad load;

	while ((load = joiner_passes_preload(join->passes)) == JOINER_LOAD_GOES_ON)
		continue;
	return load == JOINER_LOAD_ENDED;
}

bool
joiner_adaptive_start_within_budget(JoinerAdaptive *adaptive, JoinerSide cached)
{
	JoinerJoin *join = joiner_adaptive_join(adaptive, cached);

	Assert(adaptive->state == JOINER_UNSTARTED);
	Assert(!adaptive->is_sieved || cached == adaptive->cached);
	if (!master_fits(join))
		return false;
	adaptive->cached = cached;
	adaptive->state = JOINER_RUNNING;
	return true;
}

/* Keys may have kept the scans so far from a row that fails.  The server reads a master whole. */
static bool
may_read_whole(const JoinerAdaptive *adaptive, JoinerSide side)
{
	const EState *estate = adaptive->setup.scope->node->state;

	return side == JOINER_MASTER || adaptive->rereading[side].was_read_whole ||
		   joiner_sender_is_remote(adaptive->joins[JOINER_MASTER]->passes->sender) ||
		   joiner_plan_risk(adaptive->setup.children[side], estate->es_plannedstmt) ==
			   JOINER_HARMLESS;
}

/* Once it has been read often enough, and however small the other input is. */
static bool
cache_unchanged_input(JoinerAdaptive *adaptive, JoinerSide side)
{
	JoinerRereading *rereading = &adaptive->rereading[side];
	JoinerJoin *join;

	if (rereading->times < MAX_REREADING || rereading->cannot_be_cached)
		return false;
	join = joiner_adaptive_join(adaptive, side);
	if (join->can_return_master && !join->columns_vary[JOINER_MASTER] &&
		may_read_whole(adaptive, side))
	{
		if (joiner_adaptive_start_within_budget(adaptive, side))
			return true;
		joiner_join_return_master(join);
	}
	rereading->cannot_be_cached = true;
	return false;
}

static bool
has_stash(const JoinerAdaptive *adaptive)
{
	const JoinerJoin *join = adaptive->joins[adaptive->cached];

	return join != NULL && joiner_stash_is_open(&join->passes->stash);
}

/* For an input that was not cached: it is too large, or no scan has reached its end. */
static bool
stash_unchanged_input(JoinerAdaptive *adaptive, JoinerSide side)
{
	const JoinerRereading *rereading = &adaptive->rereading[side];
	JoinerJoin *join = adaptive->joins[joiner_other_side(side)];
	uint64 most;

	if (rereading->lean_scans <= MAX_REREADING)
		return false;

	/* No cache is that small unless joiner.max_cache_rows says so. */
	most = join->passes->budget.rows;
	if (rereading->lean_rows < Min(ROWS_PER_STASH, most) ||
		rereading->lean_rows < Min(ROWS_PER_REPLAY, most) * rereading->lean_scans ||
		adaptive->plan->starts_as_loop || joiner_avoids_files() ||
		join->passes->index->keys == NULL || join->columns_vary[JOINER_DETAIL] ||
		joiner_plan_keeps_unmatched(&join->plan, JOINER_DETAIL) ||
		may_take_turns(adaptive, &join->plan) ||
		(side == JOINER_MASTER && !joiner_sender_forgo_keys(adaptive->joins[side]->passes->sender)))
		return false;
	joiner_stash_open(&join->passes->stash, &join->passes->budget);
	adaptive->cached = joiner_other_side(side);
	return true;
}

static void
start(JoinerAdaptive *adaptive)
{
	bool may_swap = adaptive->setup.may_swap && !adaptive->is_sieved && !has_stash(adaptive);
	JoinerBacklog *detail = streamed_input(adaptive);
	JoinerJoin *join;
	JoinerPeek found;

	if (may_swap && cache_unchanged_input(adaptive, JOINER_MASTER))
	{
		/* The swaps that came before no longer explain which side is cached. */
		if (!adaptive->plan->starts_as_loop)
			adaptive->setup.scope->usage->reason = JOINER_REASON_NONE;
		return;
	}
	if (may_swap && cache_unchanged_input(adaptive, JOINER_DETAIL))
	{
		note_decision(adaptive, JOINER_SWITCH_SWAPPED_SIDES, JOINER_REASON_DETAIL_IS_UNCHANGED);
		return;
	}
	adaptive->state = JOINER_RUNNING;
	if (has_stash(adaptive) || (may_swap && (stash_unchanged_input(adaptive, JOINER_DETAIL) ||
											 stash_unchanged_input(adaptive, JOINER_MASTER))))
		return;
	join = current_join(adaptive);
	joiner_track_phase(join->passes->tracker, JOINER_PHASE_CACHING);
	found = peek(adaptive, join, detail);
	if (found == JOINER_PEEK_NO_KEYS)
	{
		joiner_feed_discard(join->passes->feeds[JOINER_MASTER]);
		adaptive->state = JOINER_PASSING;
	}
	else if (found == JOINER_PEEK_NO_ROW)
	{
		note_decision(adaptive, JOINER_SWITCH_EARLY_STOP, JOINER_REASON_DETAIL_IS_EMPTY);
		joiner_join_reset(join);
		adaptive->state = JOINER_ENDED;
	}
	else if (may_swap && !adaptive->holds_back && join->can_return_master &&
			 !joiner_sender_is_remote(join->passes->sender) &&
			 detail_ends_first(adaptive, join, detail) &&
			 joiner_sender_forgo_keys(join->passes->sender))
	{
		note_decision(adaptive, JOINER_SWITCH_SWAPPED_SIDES, JOINER_REASON_DETAIL_IS_SMALLER);
		swap_sides(adaptive);
	}
}

static void
take_turns_if_too_large(JoinerAdaptive *adaptive)
{
	JoinerJoin *join = current_join(adaptive);
	JoinerReader **turns = &adaptive->turns[adaptive->cached];

	if (!may_take_turns(adaptive, &join->plan) || master_fits(join))
		return;
	joiner_join_return_master(join);
	if (*turns == NULL)
	{
		JoinerJoinSetup setup = setup_caching(adaptive, adaptive->cached);
		JoinerCaller caller = joiner_enter_as(setup.user, adaptive->context);

		*turns = joiner_turns_create(&join->plan, &setup);
		joiner_return_to(caller);
	}
	joiner_note_switch(adaptive->setup.scope->usage, JOINER_SWITCH_ARMS_IN_TURN);
	adaptive->state = JOINER_TAKING_TURNS;
}

static void
end_turns(JoinerAdaptive *adaptive)
{
	if (adaptive->state == JOINER_TAKING_TURNS)
		adaptive->turns[adaptive->cached]->reset(adaptive->turns[adaptive->cached]);
}

static JoinerBatch *
adaptive_next(JoinerReader *reader, int rows)
{
	JoinerAdaptive *adaptive = (JoinerAdaptive *) reader;
	JoinerReader *joined;

	if (adaptive->state == JOINER_UNSTARTED)
	{
		start(adaptive);
		if (adaptive->state == JOINER_RUNNING)
			take_turns_if_too_large(adaptive);
	}
	if (adaptive->state == JOINER_ENDED)
		return NULL;
	adaptive->last_cached = adaptive->cached;
	joined = adaptive->state == JOINER_TAKING_TURNS ? adaptive->turns[adaptive->cached]
													: current_join(adaptive)->reader;
	return joined->next(joined, takes_batches(adaptive) ? rows : 1);
}

/* The node calls joiner_adaptive_rescan, which needs to know more. */
static void
adaptive_reset(JoinerReader *reader)
{
}

static bool
adaptive_take_sieve(JoinerReader *reader, JoinerSieve *sieve, int column)
{
	JoinerAdaptive *adaptive = (JoinerAdaptive *) reader;

	/* A sieve keeps the sides as they are, and a swap may not suit the next scan's rows. */
	if (adaptive->cached == JOINER_DETAIL && adaptive->setup.scope->node->plan->extParam != NULL)
		return false;
	if (adaptive->state != JOINER_RUNNING || has_stash(adaptive) ||
		!joiner_offer_sieve(current_join(adaptive)->reader, sieve, column))
		return false;
	adaptive->is_sieved = true;
	return true;
}

static void
reset_input(JoinerAdaptive *adaptive, JoinerSide side)
{
	JoinerBacklog *input = adaptive->setup.inputs[side];

	for (JoinerSide cached = 0; cached < JOINER_NUM_SIDES; cached++)
		if (adaptive->joins[cached] != NULL)
		{
			JoinerReader *reader =
				adaptive->joins[cached]
					->passes->feeds[side == cached ? JOINER_MASTER : JOINER_DETAIL]
					->input;

			reader->reset(reader);
		}
	input->reader.reset(&input->reader);
}

void
joiner_adaptive_drop_master(JoinerAdaptive *adaptive)
{
	joiner_join_reset(adaptive->joins[JOINER_MASTER]);
	reset_input(adaptive, JOINER_MASTER);
}

static void
count_rereading(JoinerAdaptive *adaptive)
{
	JoinerRereading *rereading = &adaptive->rereading[joiner_other_side(adaptive->cached)];
	const JoinerPasses *passes = current_join(adaptive)->passes;
	bool was_read_whole = streamed_input(adaptive)->source_ended;
	double paid_for_keys = joiner_sender_price_paid(passes->sender);

	rereading->was_read_whole |= was_read_whole;
	rereading->times += was_read_whole ? 1 : paid_for_keys;
	if (paid_for_keys > 0)
		rereading->lean_scans = rereading->lean_rows = 0;
	else if (passes->count == 1 && passes->streamed > 0 &&
			 passes->store->nrows <= JOINER_FEW_MASTER_ROWS)
	{
		rereading->lean_scans++;
		rereading->lean_rows += passes->streamed;
	}
}

JoinerSide
joiner_adaptive_rescan(JoinerAdaptive *adaptive, const bool changed[JOINER_NUM_SIDES],
					   bool parameters_changed)
{
	JoinerSide cached = adaptive->cached;
	JoinerJoin *join = adaptive->joins[cached];
	bool keeps = false;

	end_turns(adaptive);
	if (changed[cached] && adaptive->state == JOINER_RUNNING)
		count_rereading(adaptive);
	for (JoinerSide side = 0; side < JOINER_NUM_SIDES; side++)
		if (changed[side])
			adaptive->rereading[side] =
				(JoinerRereading){.cannot_be_cached = adaptive->rereading[side].cannot_be_cached};

	if (has_stash(adaptive) && changed[cached] && !changed[joiner_other_side(cached)])
	{
		joiner_join_reset(join);
		reset_input(adaptive, cached);
		adaptive->state = JOINER_UNSTARTED;
		return joiner_other_side(cached);
	}
	if (join != NULL)
	{
		joiner_stash_close(&join->passes->stash);
		join->reader->reset(join->reader);
		keeps = adaptive->state == JOINER_RUNNING && !changed[cached] &&
				!(parameters_changed && join->columns_vary[JOINER_MASTER]) &&
				joiner_passes_rewind(join->passes);
		if (!keeps)
			joiner_passes_reset(join->passes);
	}
	reset_input(adaptive, joiner_other_side(cached));
	if (keeps)
	{
		joiner_note_switch(adaptive->setup.scope->usage, JOINER_SWITCH_KEPT_CACHE);
		return cached;
	}
	reset_input(adaptive, cached);
	adaptive->state = JOINER_UNSTARTED;

	/* The sieve stays in the input that was streamed. */
	if (!adaptive->is_sieved)
		adaptive->cached = JOINER_MASTER;
	return JOINER_NUM_SIDES;
}

void
joiner_adaptive_end(JoinerAdaptive *adaptive)
{
	end_turns(adaptive);
	for (JoinerSide side = 0; side < JOINER_NUM_SIDES; side++)
		if (adaptive->joins[side] != NULL)
		{
			joiner_stash_close(&adaptive->joins[side]->passes->stash);
			joiner_passes_reset(adaptive->joins[side]->passes);
		}
	for (JoinerSide side = 0; side < JOINER_NUM_SIDES; side++)
		reset_input(adaptive, side);
}

JoinerAdaptive *
joiner_adaptive_create(const JoinerPlan *plan, const JoinerJoinSetup *setup, bool reads_ahead)
{
	JoinerAdaptive *adaptive = palloc(sizeof(JoinerAdaptive));

	*adaptive = (JoinerAdaptive){.reader = {adaptive_next, adaptive_reset, adaptive_take_sieve},
								 .plan = plan,
								 .setup = *setup,
								 .reads_ahead = reads_ahead,
								 .context = CurrentMemoryContext,
								 .cached = JOINER_MASTER,
								 .last_cached = JOINER_MASTER};
	if (!reads_ahead)
		joiner_note_switch(setup->scope->usage, JOINER_SWITCH_SINGLE_ROWS);
	return adaptive;
}
