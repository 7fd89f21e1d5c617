/*
 * peek.c
 *		Looks for the detail's first row before the master is read, as the server's joins do.
 *
 * Either input may have a row that fails, and that the server's join never reaches because the
 * other input is empty.
 */
#include "postgres.h"

#include "engine/executor/peek.h"

/* Single rows cost twice what the server's scan does, so a long search tries to take batches. */
#define MOST_SINGLE_READS 8192

static bool
has_keyed_row(JoinerBatch *batch, const List *keys)
{
	JoinerSelection rows;
	ListCell *cell;

	joiner_select_same(&rows, batch->live);
	foreach(cell, keys)
		joiner_select_unless(&rows, joiner_batch_column(batch, lfirst_int(cell)).nulls);
	return rows.count > 0;
}

static JoinerPeek
await_keys(const JoinerPlan *plan, JoinerBacklog *detail, int rows)
{
	while (detail->held == NULL || !has_keyed_row(detail->held, plan->awaited_keys))
	{
		if (detail->source_ended)
			return detail->waiting > 0 && joiner_plan_keeps_unmatched(plan, JOINER_DETAIL)
					   ? JOINER_PEEK_NO_KEYS
					   : JOINER_PEEK_NO_ROW;
		joiner_backlog_read_ahead(detail, rows);
	}
	return JOINER_PEEK_GO_ON;
}

static bool
master_has_row(JoinerPasses *passes)
{
	while (passes->store->nrows == 0 && joiner_passes_preload(passes) == JOINER_LOAD_GOES_ON)
		continue;
	return passes->store->nrows > 0;
}

JoinerPeek
joiner_peek(JoinerJoin *join, JoinerBacklog *detail, bool reads_ahead, bool reads_at_once)
{
	const JoinerPlan *plan = &join->plan;

	/* These were given back by a cache that proved too small, after scans that read the master. */
	if (detail->waiting > 0)
		return JOINER_PEEK_GO_ON;
	if (plan->awaited_keys != NIL)
		return await_keys(plan, detail, reads_ahead ? detail->capacity : 1);
	join->is_peeking = !reads_at_once;
	for (uint64 reads = 1; join->is_peeking && detail->waiting == 0 && !detail->source_ended;
		 reads++)
	{
		joiner_backlog_read_ahead(detail, 1);
		if (reads == MOST_SINGLE_READS && reads_ahead && plan->master_may_lead)
		{
			join->is_peeking = false;

			/* The join stops by itself if its master is empty. */
			if (!master_has_row(join->passes))
				return JOINER_PEEK_GO_ON;
		}
	}
	join->is_peeking = false;
	return joiner_backlog_peek(detail, detail->capacity) ? JOINER_PEEK_GO_ON : JOINER_PEEK_NO_ROW;
}
