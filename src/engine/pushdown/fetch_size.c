/*
 * fetch_size.c
 *		Has postgres_fdw fetch more rows at a time where all of them will be read.
 *
 * Whether they will is known only when the statement is run, and by then the wrapper has read the
 * size from its plan.  But it has not opened a cursor yet, so its scan can be ended and begun
 * again.
 */
#include "postgres.h"

#include "catalog/pg_class.h"
#include "catalog/pg_type.h"
#include "foreign/fdwapi.h"
#include "nodes/nodeFuncs.h"
#include "parser/parsetree.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "compat.h"
#include "engine/plan/demand.h"
#include "engine/pushdown/fetch_size.h"
#include "engine/pushdown/tables.h"
#include "engine/pushdown/wrappers.h"
#include "engine/safety/risk.h"
#include "settings.h"

/* Beyond this the round trips no longer matter, and the rows leave the processor's caches. */
#define MOST_ROWS 10000

/* A value of no bounded size is taken to have so many bytes, unless it has been analysed. */
#define UNKNOWN_WIDTH 1024

/* Beside the values, for the row and for each value, in the result and as a tuple. */
#define ROW_OVERHEAD 64
#define VALUE_OVERHEAD 32

typedef struct Search
{
	bool is_drained;
	List *scans;
} Search;

/* The first of those that it reads.  They are all on one server. */
static Oid
scanned_table(const ForeignScanState *node)
{
	const ForeignScan *scan = (ForeignScan *) node->ss.ps.plan;
	const RangeTblEntry *entry =
		exec_rt_fetch(bms_next_member(scan->fs_relids, -1), node->ss.ps.state);

	return entry->relkind == RELKIND_FOREIGN_TABLE ? entry->relid : InvalidOid;
}

static bool
has_default_size(const ForeignScanState *node)
{
	const ForeignScan *scan = (ForeignScan *) node->ss.ps.plan;
	Oid table = scanned_table(node);
	const char *sql;
	Node *size;

	if (scan->operation != CMD_SELECT || !OidIsValid(table) ||
		joiner_table_wrapper(table) != &joiner_postgres_fdw ||
		list_length(scan->fdw_private) <= COMPAT_FETCH_SIZE_PLACE ||
		joiner_table_option(table, "fetch_size") != NULL)
		return false;
	size = list_nth(scan->fdw_private, COMPAT_FETCH_SIZE_PLACE);
	if (size == NULL || !IsA(size, Integer) || intVal(size) != COMPAT_DEFAULT_FETCH_SIZE)
		return false;

	/* Rows are locked as they are fetched. */
	sql = strVal(list_nth(scan->fdw_private, joiner_postgres_fdw.layout.sql));
	return strstr(sql, " FOR UPDATE") == NULL && strstr(sql, " FOR SHARE") == NULL;
}

/* A join that peeks may stop after one row, before the server has tested a clause that fails. */
static bool
may_fetch_ahead(const ForeignScanState *node, bool statement_is_drained)
{
	const ForeignScan *scan = (ForeignScan *) node->ss.ps.plan;
	JoinerDemand demand = joiner_demand_for(&scan->scan.plan, node->ss.ps.state->es_plannedstmt,
											statement_is_drained);

	return !demand.may_stop &&
		   (demand.peekers == NIL ||
			joiner_expression_risk((Node *) scan->fdw_recheck_quals, NULL) == JOINER_HARMLESS);
}

static bool
find_scans(PlanState *node, Search *search)
{
	if (!IsA(node, ForeignScanState))
		return planstate_tree_walker(node, find_scans, search);
	if (may_fetch_ahead((ForeignScanState *) node, search->is_drained))
		search->scans = list_append_unique_ptr(search->scans, node);
	return false;
}

/* A value is held twice, and may be twice as long as the mean. */
static Size
row_bytes(const ForeignScanState *node)
{
	const ForeignScan *scan = (ForeignScan *) node->ss.ps.plan;
	Size bytes = ROW_OVERHEAD;
	ListCell *cell;

	foreach(cell, (List *) list_nth(scan->fdw_private, joiner_postgres_fdw.layout.columns))
	{
		Form_pg_attribute column = TupleDescAttr(node->ss.ss_ScanTupleSlot->tts_tupleDescriptor,
												 Max(lfirst_int(cell), 1) - 1);
		int width = column->attlen > 0 ? column->attlen
									   : type_maximum_size(column->atttypid, column->atttypmod);

		if (width <= 0 && scan->scan.scanrelid > 0)
			width = 2 * get_attavgwidth(column->attrelid, column->attnum);
		bytes += VALUE_OVERHEAD + 2 * (Size) (width > 0 ? width : UNKNOWN_WIDTH);
	}
	return bytes;
}

void
joiner_enlarge_fetch(ForeignScanState *node, Size memory)
{
	Plan *plan = node->ss.ps.plan;
	int rows = has_default_size(node) ? (int) Min(memory / row_bytes(node), MOST_ROWS) : 0;
	ForeignScan *changed;

	if (rows <= COMPAT_DEFAULT_FETCH_SIZE)
		return;
	changed = makeNode(ForeignScan);
	*changed = *(ForeignScan *) plan;
	changed->fdw_private = list_copy(changed->fdw_private);
	lfirst(list_nth_cell(changed->fdw_private, COMPAT_FETCH_SIZE_PLACE)) = makeInteger(rows);
	node->fdwroutine->EndForeignScan(node);
	node->ss.ps.plan = &changed->scan.plan;
	node->fdwroutine->BeginForeignScan(node, node->ss.ps.state->es_top_eflags);
	node->ss.ps.plan = plan;
}

void
joiner_enlarge_fetches(PlanState *plan, bool is_drained, Size memory)
{
	Search search = {is_drained};
	bool has_foreign = false;
	MemoryContext caller;
	ListCell *cell;

	foreach(cell, plan->state->es_range_table)
		has_foreign |= lfirst_node(RangeTblEntry, cell)->relkind == RELKIND_FOREIGN_TABLE;
	if (!has_foreign || joiner_mode == JOINER_MODE_OFF)
		return;
	caller = MemoryContextSwitchTo(plan->state->es_query_cxt);
	find_scans(plan, &search);
	foreach(cell, search.scans)
		joiner_enlarge_fetch(lfirst(cell), memory / list_length(search.scans));
	MemoryContextSwitchTo(caller);
}
