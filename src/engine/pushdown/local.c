/*
 * local.c
 *		Reads a local table's rows that have one of the keys, by an index or from few partitions.
 *
 * The query is planned with the keys in it, so the server does the lookups and the pruning.  Its
 * costs suppose a disk, so whether the keys are few enough is decided here.
 *
 * The planner keeps memory for each key, and cannot be cancelled while it goes through them.  So
 * many keys are looked up by several queries, each with a list of its own.
 */
#include "postgres.h"

#include <math.h>

#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "utils/array.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "engine/batch/operators.h"
#include "engine/prices.h"
#include "engine/pushdown/destination.h"
#include "engine/pushdown/fetch.h"
#include "engine/pushdown/key_list.h"

/* The server's scan of the partitions that are left is this much slower than the node's own. */
#define PRUNED_SCAN_HANDICAP 3

/* Planning may turn out to prune nothing, and may cost this share of a scan. */
#define PRUNING_SHARE (1.0 / 8)

/* The planner takes about twice this for a key, and may have twice the memory of the key sets. */
#define BYTES_PER_LISTED_KEY 128
#define SHORTEST_LIST 1024
#define LONGEST_LIST 16384

typedef struct Local
{
	JoinerDestination destination;
	const JoinerPushdown *pushdown;
	double scan_price; /* for this process */
	List *keys;
	int list_size;
	bool is_one_list; /* since partitions could change between two fetches from a cursor */
	JoinerFetch fetch;

	/* Of the scan. */
	const JoinerSentKey *lookup; /* or NULL */
	int next_value;				 /* its first that no query has had */
} Local;

static int
column_number(const Local *local, const JoinerSentKey *key)
{
	ListCell *cell;

	foreach(cell, local->pushdown->columns)
		if (lfirst_int(cell) == key->ask.position)
			return foreach_current_index(cell);
	pg_unreachable();
}

/* Of each key; infinite without an index. */
static double
lookup_price(const Local *local, const JoinerSentKey *key)
{
	int price = list_nth_int(local->pushdown->lookup_prices, column_number(local, key));

	return price > 0 ? JOINER_NS_PLAN_KEY + (double) price : INFINITY;
}

static double
most_to_look_up(const Local *local, const JoinerSentKey *key)
{
	return (local->scan_price - JOINER_NS_SET_UP) / lookup_price(local, key);
}

static double
most_to_prune_by(const Local *local, const JoinerSentKey *key)
{
	return list_member_int(local->pushdown->partition_keys, key->ask.position)
			   ? fmin(local->scan_price * PRUNING_SHARE / JOINER_NS_PLAN_KEY, local->list_size)
			   : 0;
}

static bool
is_sent(const Local *local, const JoinerSentKey *key)
{
	return key == local->lookup ||
		   (!key->column.set.overflowed && key->column.set.count < most_to_prune_by(local, key));
}

/* With the next list of the lookup key's values, or with all of another key's. */
static Expr *
key_condition(Local *local, const JoinerSentKey *key, Expr *column)
{
	const JoinerKeySet *set = &key->column.set;
	ArrayBuildState *values = initArrayResult(set->type, CurrentMemoryContext, false);
	Expr *operand =
		(Expr *) applyRelabelType((Node *) column, set->type, -1, exprCollation((Node *) column),
								  COERCE_IMPLICIT_CAST, -1, false);
	int first = key == local->lookup ? local->next_value : 0;
	int end = Min(first + local->list_size, set->count);
	Expr *test;

	if (key == local->lookup)
		local->next_value = end;
	for (int i = first; i < end; i++)
		accumArrayResult(values, set->values[i], false, set->type, CurrentMemoryContext);
	test =
		joiner_list_test(operand, lookup_type_cache(set->type, TYPECACHE_EQ_OPR)->eq_opr, values);
	return set->has_null ? make_orclause(list_make2(test, joiner_null_test(column, IS_NULL)))
						 : test;
}

static PlannedStmt *
plan_query(Local *local)
{
	MemoryContext caller = MemoryContextSwitchTo(local->fetch.context);
	Query *query = copyObject(local->pushdown->query);
	PlannedStmt *statement;
	int level = NewGUCNestLevel();
	ListCell *cell;

	foreach(cell, local->keys)
	{
		const JoinerSentKey *key = lfirst(cell);
		const TargetEntry *target = list_nth(query->targetList, key->ask.position);

		if (is_sent(local, key))
			query->jointree->quals = make_and_qual(
				query->jointree->quals, (Node *) key_condition(local, key, target->expr));
	}
	if (local->lookup != NULL)
		set_config_option("enable_seqscan", "off", PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE,
						  true, 0, false);
	statement = joiner_fetch_plan(&local->fetch, query);
	AtEOXact_GUC(true, level);
	MemoryContextSwitchTo(caller);
	return statement;
}

/* The key whose lookups cost the least, if that is less than a scan. */
static JoinerSentKey *
choose_lookup_key(const Local *local)
{
	JoinerSentKey *best = NULL;
	double least_share = 1;
	ListCell *cell;

	foreach(cell, local->keys)
	{
		JoinerSentKey *key = lfirst(cell);
		const JoinerKeySet *set = &key->column.set;
		double most = most_to_look_up(local, key);

		/* Statistics do not count NULL among a column's values, and it is often the commonest. */
		if (set->overflowed || set->has_null || set->count >= most * least_share ||
			(local->is_one_list && set->count > local->list_size))
			continue;
		best = key;
		least_share = set->count / most;
	}
	return best;
}

static JoinerObstacle
local_open(JoinerDestination *destination, JoinerSent *sent)
{
	Local *local = (Local *) destination;
	MemoryContext caller = MemoryContextSwitchTo(local->fetch.context);
	PlannedStmt *statement = NULL;
	bool sends_any = false;
	int count = 0;
	ListCell *cell;

	local->lookup = choose_lookup_key(local);
	local->next_value = 0;
	foreach(cell, local->keys)
		if (is_sent(local, lfirst(cell)))
		{
			sends_any = true;
			count += ((JoinerSentKey *) lfirst(cell))->column.set.count;
		}
	if (sends_any && joiner_fetch_has_values(&local->fetch, local->pushdown->query, NULL))
		statement = plan_query(local);
	MemoryContextSwitchTo(caller);
	if (statement == NULL ||
		(local->lookup == NULL &&
		 statement->planTree->total_cost * PRUNED_SCAN_HANDICAP > local->pushdown->scan_cost))
	{
		joiner_fetch_end(&local->fetch);
		return JOINER_SMALL_TABLE;
	}
	sent->keys += count;
	joiner_fetch_start(&local->fetch, statement);
	return JOINER_NO_OBSTACLE;
}

static JoinerBatch *
local_next(JoinerDestination *destination, int rows, JoinerSent *sent)
{
	Local *local = (Local *) destination;
	JoinerBatch *batch;

	while ((batch = joiner_fetch_next(&local->fetch, rows)) == NULL && local->lookup != NULL &&
		   local->next_value < local->lookup->column.set.count)
	{
		joiner_fetch_end(&local->fetch);
		joiner_fetch_start(&local->fetch, plan_query(local));
	}
	return batch;
}

static void
local_close(JoinerDestination *destination)
{
	joiner_fetch_end(&((Local *) destination)->fetch);
}

JoinerDestination *
joiner_local_destination(const JoinerSenderSetup *setup, const JoinerPushdown *pushdown, List *keys)
{
	Local *local = palloc(sizeof(Local));
	ListCell *cell;

	/* One process looks up all the keys, where at least two would divide the scan. */
	*local =
		(Local){.destination = {local_open, local_next, local_close},
				.pushdown = pushdown,
				.scan_price = pushdown->scan_price / (setup->choice != NULL ? 2 : 1),
				.keys = keys,
				.is_one_list = !setup->is_drained && joiner_reads_partitions(setup->node->state),
				.list_size = (int) Max(SHORTEST_LIST,
									   Min(setup->memory / BYTES_PER_LISTED_KEY, LONGEST_LIST))};
	joiner_fetch_init(&local->fetch, setup->node, setup->user, setup->capacity);
	foreach(cell, keys)
	{
		JoinerSentKey *key = lfirst(cell);
		double most = fmax(most_to_look_up(local, key), most_to_prune_by(local, key));

		joiner_sent_key_init(key, (int) fmax(1, fmin(most, JOINER_MAX_KEYS)),
							 setup->memory / list_length(keys));
	}
	return &local->destination;
}
