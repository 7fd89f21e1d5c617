/*
 * remote.c
 *		Sends the keys to a foreign detail, in as many queries as that takes.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "executor/nodeHash.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "parser/parsetree.h"
#include "utils/memutils.h"

#include "engine/plan/sides.h"
#include "engine/pushdown/fetch.h"
#include "engine/pushdown/pushdown.h"
#include "engine/pushdown/destination.h"
#include "engine/pushdown/shipping.h"
#include "engine/pushdown/split.h"
#include "engine/pushdown/tables.h"

/* Up to this many keys are sent without asking first how large the remote table is. */
#define FEW_KEYS 2000

/* Without an index, a server tries each interval on each row. */
#define FEW_INTERVALS 8

/* The query for one list of the leading key. */
typedef struct Request
{
	JoinerFetch fetch;
	PlannedStmt *statement;
	uint64 keys;
	bool is_shipped;
} Request;

typedef struct Remote
{
	JoinerDestination destination;
	const JoinerPushdown *pushdown;
	double estimated_rows;
	Size fetch_memory;
	JoinerSent *sent;	   /* while it is being opened */
	MemoryContext scratch; /* emptied after each decision */

	List *tables;			   /* a JoinerRemoteTable for each foreign scan of the ordinary plan */
	Bitmapset *shipped_values; /* the parameters that those scans send */
	bool is_partitioned;
	List *keys;

	JoinerKeySplit split;
	bool is_by_terms; /* a range or the arms of an OR, which go in one query */
	int nrequests;
	Request requests[JOINER_MAX_QUERIES];
	int current;
} Remote;

static Node *
row_count(int64 rows)
{
	return (Node *) makeConst(INT8OID, -1, InvalidOid, sizeof(int64), Int64GetDatum(rows), false,
							  FLOAT8PASSBYVAL);
}

/*
 * Whether the detail has more than that many rows.  Unless the statistics say so, we ask the remote
 * server for the next row, provided that the wrapper ships the OFFSET and that this is cheap.
 */
static bool
detail_exceeds(Remote *remote, JoinerFetch *fetch, int64 rows)
{
	Query query = *remote->pushdown->query;
	PlannedStmt *statement;
	bool exceeds = !remote->pushdown->size_is_known;

	if (remote->pushdown->size_is_known && remote->estimated_rows > (double) rows)
		return true;
	if (joiner_split_is_one_query(&remote->split))
		return exceeds;
	query.targetList = query.rowMarks = NIL;
	query.limitOffset = row_count(rows);
	query.limitCount = row_count(1);
	query.limitOption = LIMIT_OPTION_COUNT;
	statement = joiner_fetch_plan(fetch, &query);
	if (IsA(statement->planTree, ForeignScan))
	{
		joiner_fetch_start(fetch, statement);
		exceeds = joiner_fetch_next(fetch, 1) != NULL;
		remote->sent->round_trips++;
	}
	return exceeds;
}

static bool
is_worth_sending(Remote *remote)
{
	const JoinerKeySplit *split = &remote->split;
	JoinerFetch *fetch = &remote->requests[0].fetch;
	int64 keys = remote->is_by_terms ? 0 : split->lists[0].column->set.count;
	MemoryContext caller = MemoryContextSwitchTo(fetch->context);
	bool is_worth;

	for (int i = 0; i < split->nfilters && remote->is_by_terms; i++)
		keys += split->filters[i].end;
	is_worth = keys <= FEW_KEYS || detail_exceeds(remote, fetch, keys * JOINER_ROWS_PER_KEY);
	MemoryContextSwitchTo(caller);
	joiner_fetch_end(fetch);
	return is_worth;
}

static JoinerSentKey *
key_of(JoinerKeyList list)
{
	return joiner_container(JoinerSentKey, column, list.column);
}

static Expr *
list_condition(Request *request, JoinerKeyList list)
{
	const JoinerSentKey *key = key_of(list);

	if (key->intervals != NULL)
	{
		request->keys += key->intervals->count;
		return joiner_intervals_condition(key->intervals, key->ask.operand);
	}
	request->keys += list.end - list.first + joiner_key_list_has_null(list);
	return joiner_key_list_condition(list, key->ask.operand);
}

/* The first is the one that must reach the remote server. */
static List *
request_conditions(Remote *remote, int number)
{
	const JoinerKeySplit *split = &remote->split;
	Request *request = &remote->requests[number];
	List *conditions = NIL;

	request->keys = 0;
	if (!remote->is_by_terms)
		conditions = list_make1(list_condition(request, split->lists[number]));
	for (int i = 0; i < split->nfilters; i++)
		if (!joiner_sent_key_is_empty(key_of(split->filters[i])))
			conditions = lappend(conditions, list_condition(request, split->filters[i]));
	return remote->is_by_terms && list_length(conditions) > 1
			   ? list_make1(make_orclause(conditions))
			   : conditions;
}

static void
plan_request(Remote *remote, int number)
{
	Request *request = &remote->requests[number];
	MemoryContext caller = MemoryContextSwitchTo(request->fetch.context);
	Query *query = copyObject(remote->pushdown->query);
	List *conditions = request_conditions(remote, number);
	Plan **plan;

	query->jointree->quals =
		make_and_qual(query->jointree->quals, (Node *) make_ands_explicit(conditions));
	request->statement = joiner_fetch_plan(&request->fetch, query);

	/* Its locking clause is only for the wrappers. */
	plan = &request->statement->planTree;
	if (IsA(*plan, LockRows))
		*plan = outerPlan(*plan);
	request->is_shipped = !joiner_filters_after_fetching(*plan, linitial(conditions));
	MemoryContextSwitchTo(caller);
}

static void
end_requests(Remote *remote)
{
	for (int i = remote->current; i < remote->nrequests; i++)
		joiner_fetch_end(&remote->requests[i].fetch);
	remote->nrequests = remote->current = 0;
}

/* Returns whether the table's server had to be asked.  The answers last as long as the node. */
static bool
describe_keys(Remote *remote, const JoinerRemoteTable *table)
{
	MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(remote));
	bool asked = false;
	ListCell *cell;

	foreach(cell, remote->keys)
	{
		JoinerSentKey *key = lfirst(cell);

		if (!key->column.set.overflowed)
			asked |= joiner_key_column_describe(&key->column, table);
	}
	MemoryContextSwitchTo(caller);
	return asked;
}

static const JoinerRemoteTable *
find_table(const Remote *remote, Oid relid)
{
	ListCell *cell;

	foreach(cell, remote->tables)
		if (((JoinerRemoteTable *) lfirst(cell))->relid == relid)
			return lfirst(cell);
	return NULL;
}

/* A scan reads several if the wrapper joins them.  It names a partition's parent if it groups. */
static List *
scanned_tables(const ForeignScan *scan, List *rtable)
{
	List *tables = NIL;

	for (int relid = -1; (relid = bms_next_member(scan->fs_relids, relid)) >= 0;)
		if (rt_fetch(relid, rtable)->rtekind == RTE_RELATION)
			tables = lappend_oid(tables, rt_fetch(relid, rtable)->relid);
	return tables;
}

/* Describes the tables that the request would read, and sets *asked if any was new. */
static JoinerObstacle
check_request(Remote *remote, const Request *request, bool *asked)
{
	ListCell *scan;
	ListCell *cell;

	if (!request->is_shipped)
		return JOINER_NOT_SHIPPED;
	foreach(scan, joiner_foreign_scans(request->statement->planTree))
		foreach(cell, scanned_tables(lfirst(scan), request->statement->rtable))
		{
			const JoinerRemoteTable *table = find_table(remote, lfirst_oid(cell));

			/* A partition that was attached after the ordinary scan was planned cannot be asked. */
			if (table == NULL)
				return JOINER_REMOTE_TYPE;
			*asked |= describe_keys(remote, table);
		}
	return JOINER_NO_OBSTACLE;
}

static bool
can_spell_intervals(const JoinerSentKey *key)
{
	const JoinerIntervals *intervals = key->intervals;

	for (int i = 0; i < intervals->count; i++)
		for (JoinerEnd end = 0; end < JOINER_NUM_ENDS; end++)
			if (intervals->columns[end] >= 0 &&
				joiner_key_column_spelling(&key->column, intervals->items[i].ends[end]) ==
					JOINER_UNSPELLABLE)
				return false;
	return true;
}

static JoinerObstacle
make_lists(Remote *remote)
{
	JoinerObstacle obstacle = remote->is_by_terms ? joiner_list_all_keys(&remote->split)
												  : joiner_split_keys(&remote->split);
	ListCell *cell;

	foreach(cell, obstacle == JOINER_NO_OBSTACLE ? remote->keys : NIL)
	{
		JoinerSentKey *key = lfirst(cell);

		if (key->intervals == NULL)
			continue;
		joiner_intervals_merge(key->intervals, joiner_key_column_finds_each(&key->column)
												   ? JOINER_MAX_INTERVALS
												   : FEW_INTERVALS);
		if (!can_spell_intervals(key))
			return JOINER_KEY_VALUE;
	}
	if (obstacle == JOINER_NO_OBSTACLE)
		remote->nrequests = remote->is_by_terms ? 1 : remote->split.nlists;
	return obstacle;
}

/*
 * No table may get a key before its columns have been described.  But a shard that can hold no key
 * should get no query at all, and only planning shows which those are.  So the requests are planned
 * again until they read no table that is new.  A table whose planning sends the conditions to its
 * server is described beforehand.
 */
static JoinerObstacle
plan_requests(Remote *remote)
{
	JoinerObstacle obstacle = JOINER_NO_OBSTACLE;
	bool asked = true;
	ListCell *cell;

	if (!joiner_fetch_has_values(&remote->requests[0].fetch, remote->pushdown->query,
								 remote->shipped_values))
		return JOINER_NO_QUERY;
	foreach(cell, remote->tables)
	{
		const JoinerRemoteTable *table = lfirst(cell);

		if (!remote->is_partitioned || joiner_asks_for_estimates(table->relid))
			describe_keys(remote, table);
	}
	for (bool is_first = true; asked && obstacle == JOINER_NO_OBSTACLE; is_first = false)
	{
		end_requests(remote);
		obstacle = make_lists(remote);
		if (obstacle == JOINER_NO_OBSTACLE && is_first && !is_worth_sending(remote))
			obstacle = JOINER_SMALL_TABLE;
		asked = false;
		for (int i = 0; i < remote->nrequests && obstacle == JOINER_NO_OBSTACLE; i++)
			plan_request(remote, i);
		for (int i = 0; i < remote->nrequests && obstacle == JOINER_NO_OBSTACLE; i++)
			obstacle = check_request(remote, &remote->requests[i], &asked);
	}
	return obstacle;
}

/*
 * All the queries are opened before any row goes out.  Like one scan, they then see nothing that is
 * written to the table meanwhile, and survive the rollback of a later savepoint.
 */
static JoinerObstacle
send_keys(Remote *remote)
{
	MemoryContext caller = MemoryContextSwitchTo(remote->scratch);
	JoinerObstacle obstacle = plan_requests(remote);

	if (obstacle != JOINER_NO_OBSTACLE)
		end_requests(remote);
	for (int i = 0; i < remote->nrequests; i++)
	{
		Request *request = &remote->requests[i];

		request->fetch.memory = remote->fetch_memory / Max(remote->nrequests, 1);
		joiner_fetch_start(&request->fetch, request->statement);
		remote->sent->keys += request->keys;
		remote->sent->round_trips +=
			list_length(joiner_foreign_scans(request->statement->planTree));
	}
	MemoryContextSwitchTo(caller);
	MemoryContextReset(remote->scratch);
	return obstacle;
}

/* The user did not write these queries, so an error in one says where it came from. */
static void
name_the_setting(void *unused)
{
	errcontext("sending join keys to a foreign table (joiner.key_pushdown is on)");
}

static JoinerObstacle
remote_open(JoinerDestination *destination, JoinerSent *sent)
{
	Remote *remote = (Remote *) destination;
	ErrorContextCallback context = {error_context_stack, name_the_setting};
	JoinerObstacle obstacle;

	remote->sent = sent;
	error_context_stack = &context;
	obstacle = send_keys(remote);
	error_context_stack = context.previous;
	return obstacle;
}

static JoinerBatch *
next_fetched(Remote *remote, int rows, JoinerSent *sent)
{
	Request *request = &remote->requests[remote->current];
	JoinerKeyList list = remote->split.lists[remote->current];
	JoinerBatch *batch = joiner_fetch_next(&request->fetch, rows);
	MemoryContext caller;

	if (batch == NULL)
		return NULL;
	sent->rows_fetched += batch->live->count;
	if (remote->nrequests == 1)
		return batch;
	caller = MemoryContextSwitchTo(request->fetch.context);
	joiner_key_list_claim(list, joiner_batch_column(batch, key_of(list)->ask.position),
						  batch->live);
	MemoryContextSwitchTo(caller);
	return batch;
}

static JoinerBatch *
remote_next(JoinerDestination *destination, int rows, JoinerSent *sent)
{
	Remote *remote = (Remote *) destination;
	JoinerBatch *batch = NULL;

	while (remote->current < remote->nrequests &&
		   (batch = next_fetched(remote, rows, sent)) == NULL)
		joiner_fetch_end(&remote->requests[remote->current++].fetch);
	return batch;
}

static void
remote_close(JoinerDestination *destination)
{
	end_requests((Remote *) destination);
}

static void
add_tables(Remote *remote, const ForeignScan *scan)
{
	const JoinerFetch *fetch = &remote->requests[0].fetch;
	ListCell *cell;

	remote->shipped_values = bms_add_members(
		remote->shipped_values, joiner_expression_parameters((Node *) scan->fdw_exprs));
	foreach(cell, scanned_tables(scan, fetch->parent->state->es_range_table))
	{
		const JoinerWrapper *wrapper;

		if (!list_member_oid(remote->pushdown->tables, lfirst_oid(cell)))
			continue;
		wrapper = joiner_table_wrapper(lfirst_oid(cell));
		Assert(wrapper != NULL);
		remote->tables = lappend(remote->tables, palloc(sizeof(JoinerRemoteTable)));
		*(JoinerRemoteTable *) llast(remote->tables) =
			(JoinerRemoteTable){lfirst_oid(cell), scan, &wrapper->layout, fetch};
		joiner_split_add_wrapper(&remote->split, wrapper);
	}
}

static void
add_key(Remote *remote, JoinerSentKey *key, const JoinerSenderSetup *setup)
{
	ListCell *cell;

	Assert(remote->keys != NIL);
	joiner_sent_key_init(key, JOINER_MAX_KEYS, setup->memory / list_length(remote->keys));
	key->column.has_local_rows = joiner_has_local_scan(setup->detail);
	remote->is_by_terms |= key->intervals != NULL;
	remote->split.is_one_query |= key->ask.position < 0;
	foreach(cell, key->column.bases)
	{
		JoinerBase *base = lfirst(cell);

		base->declared.is_ranged = key->intervals != NULL;
		remote->is_partitioned |= base->table->inh;
	}
}

JoinerDestination *
joiner_remote_destination(const JoinerSenderSetup *setup, const JoinerPushdown *pushdown,
						  List *keys)
{
	Remote *remote = palloc0(sizeof(Remote));
	List *columns = NIL;
	ListCell *cell;

	remote->destination = (JoinerDestination){remote_open, remote_next, remote_close};
	remote->pushdown = pushdown;
	remote->estimated_rows = setup->detail->plan_rows;
	remote->fetch_memory = setup->is_drained ? get_hash_memory_limit() / 2 : 0;
	remote->keys = keys;
	remote->scratch =
		AllocSetContextCreate(CurrentMemoryContext, "joiner remote", ALLOCSET_START_SMALL_SIZES);
	for (int i = 0; i < JOINER_MAX_QUERIES; i++)
		joiner_fetch_init(&remote->requests[i].fetch, setup->node, setup->user, setup->capacity);
	foreach(cell, keys)
		columns = lappend(columns, &((JoinerSentKey *) lfirst(cell))->column);
	joiner_split_init(&remote->split, columns);
	remote->is_by_terms = pushdown->asks.are_alternatives;
	foreach(cell, keys)
		add_key(remote, lfirst(cell), setup);

	/* A later query would open its second shard only after the statement may have written there. */
	remote->split.is_one_query |=
		remote->is_partitioned || remote->is_by_terms || !joiner_query_is_plain(pushdown->query);
	foreach(cell, joiner_foreign_scans(setup->detail))
		add_tables(remote, lfirst(cell));
	return &remote->destination;
}
