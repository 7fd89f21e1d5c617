/*
 * heap_reader.c
 *		Does a sequential scan's work a page at a time.
 *
 * The heap's own scan still chooses each page, prunes it, tests visibility and notes serializable
 * conflicts.  It is asked for a page's first tuple, and the rest are taken from its list of the
 * visible ones.  Pages stay pinned while a batch points into them.
 */
#include "postgres.h"

#include "access/heapam.h"
#include "access/sysattr.h"
#include "access/tableam.h"
#include "miscadmin.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "storage/buf_internals.h"
#include "storage/bufmgr.h"
#include "utils/guc.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

#include "batch/filter.h"
#include "batch/projection.h"
#include "compat.h"
#include "input/input.h"
#include "input/sieve.h"
#include "input/tuples.h"

/* Few enough for the smallest buffer pool to bear a join of many tables. */
#define MAX_PINS 8
#define BUFFERS_PER_PIN 256

typedef struct HeapReader
{
	JoinerReader reader;
	JoinerBatch batch; /* of all the table's columns */
	SeqScanState *scan;
	JoinerFilter *filter;
	JoinerTuples *tuples;
	List *early_sieves; /* before the filter */
	List *late_sieves;
	uint64 rows_tested; /* by the filter */
	uint64 rows_removed;

	int next_visible; /* in the scan's list for its page */
	int nvisible;
	Buffer last_buffer;
	bool done;
	int npins;
	int max_pins;
	Buffer pins[MAX_PINS];

	JoinerSelection live;
} HeapReader;

static void
heap_load(JoinerBatch *batch, int column)
{
	HeapReader *heap = joiner_container(HeapReader, batch, batch);

	joiner_tuples_load(heap->tuples, batch, column);
}

static void
release_pins(HeapReader *heap)
{
	while (heap->npins > 0)
		ReleaseBuffer(heap->pins[--heap->npins]);
}

/*
 * A table that was read in order often lies in consecutive buffers.  While it seems to, this asks
 * for the next one before the scan has looked it up; a wrong guess does no harm.
 */
static void
anticipate_next_page(HeapReader *heap, Buffer buffer)
{
	Buffer previous = heap->last_buffer;

	heap->last_buffer = buffer;
	if (BufferIsLocal(buffer) || buffer != previous + 1 || buffer == NBuffers)
		return;

	/* Descriptors are numbered from 0, and buffers from 1. */
	joiner_prefetch(GetBufferDescriptor(buffer));
	for (int offset = 0; offset < BLCKSZ; offset += JOINER_CACHE_LINE)
		joiner_prefetch((char *) BufferGetBlock(buffer + 1) + offset);
}

/* Moves the scan to the next page that has visible tuples. */
static bool
turn_page(HeapReader *heap)
{
	ScanState *node = &heap->scan->ss;
	HeapScanDesc scan;

	if (node->ss_currentScanDesc == NULL)
		node->ss_currentScanDesc =
			table_beginscan(node->ss_currentRelation, node->ps.state->es_snapshot, 0, NULL);
	scan = (HeapScanDesc) node->ss_currentScanDesc;
	heap->done =
		!table_scan_getnextslot(&scan->rs_base, ForwardScanDirection, node->ss_ScanTupleSlot);
	if (heap->done)
		return false;
	anticipate_next_page(heap, scan->rs_cbuf);
	heap->next_visible = (int) scan->rs_cindex;
	heap->nvisible = (int) scan->rs_ntuples;
	scan->rs_cindex = scan->rs_ntuples - 1;
	compat_count_tuples_returned(node->ss_currentRelation, heap->nvisible - heap->next_visible - 1);
	return true;
}

/* Adds up to "wanted" of the page's tuples to the batch. */
static void
take_tuples(HeapReader *heap, int wanted)
{
	HeapScanDesc scan = (HeapScanDesc) heap->scan->ss.ss_currentScanDesc;
	int count = Min(wanted, heap->nvisible - heap->next_visible);

	IncrBufferRefCount(scan->rs_cbuf);
	heap->pins[heap->npins++] = scan->rs_cbuf;
	joiner_tuples_add(heap->tuples, BufferGetPage(scan->rs_cbuf),
					  scan->rs_vistuples + heap->next_visible, count);
	heap->next_visible += count;
}

static void
sift(HeapReader *heap, const List *sieves, double pass_rate)
{
	ListCell *cell;

	foreach(cell, sieves)
	{
		JoinerSieve *sieve = lfirst(cell);

		sieve->dropped += joiner_sieve_apply(sieve, &heap->batch) * pass_rate;
	}
}

static void
apply_filter(HeapReader *heap)
{
	int before = heap->live.count;
	int removed = joiner_filter_apply(heap->filter, &heap->batch);

	InstrCountFiltered1(heap->scan, removed);
	heap->rows_tested += before;
	heap->rows_removed += removed;
}

static JoinerBatch *
heap_next(JoinerReader *reader, int rows)
{
	HeapReader *heap = (HeapReader *) reader;
	PlanState *child = &heap->scan->ss.ps;
	JoinerBatch *batch = NULL;
	JoinerTuples *tuples = heap->tuples;

	release_pins(heap);
	if (heap->done)
		return NULL;
	joiner_child_enter(child);
	joiner_tuples_clear(tuples);
	while (tuples->count < rows && heap->npins < heap->max_pins &&
		   (heap->next_visible < heap->nvisible || turn_page(heap)))
		take_tuples(heap, rows - tuples->count);
	if (tuples->count > 0)
	{
		batch = &heap->batch;
		joiner_tuples_finish(tuples);
		joiner_select_first(&heap->live, tuples->count);
		joiner_batch_start(batch, &heap->live);
		sift(heap, heap->early_sieves,
			 1 - (double) heap->rows_removed / (double) Max(heap->rows_tested, 1));
		apply_filter(heap);
	}
	joiner_child_leave(child, batch);
	if (batch != NULL)
		sift(heap, heap->late_sieves, 1);
	return batch;
}

static void
heap_reset(JoinerReader *reader)
{
	HeapReader *heap = (HeapReader *) reader;

	release_pins(heap);
	heap->next_visible = heap->nvisible = 0;
	heap->done = false;
}

static bool
is_plain_heap_scan(PlanState *child)
{
	Plan *plan = child->plan;
	Node *exprs = (Node *) list_make2(plan->targetlist, plan->qual);
	Bitmapset *attributes = NULL;
	int lowest;

	if (!IsA(child, SeqScanState) ||
		((ScanState *) child)->ss_currentRelation->rd_tableam != GetHeapamTableAmRoutine())
		return false;

	/* A recheck of an updated row does not scan, and other snapshots list no visible tuples. */
	if (child->state->es_epq_active != NULL || child->state->es_snapshot == NULL ||
		!IsMVCCSnapshot(child->state->es_snapshot))
		return false;

	/* Subplans are the child's to run, and side effects must come a row at a time. */
	if (child->subPlan != NIL || contain_volatile_functions(exprs))
		return false;

	/* System columns and whole rows are not among a batch's columns. */
	pull_varattnos(exprs, ((Scan *) plan)->scanrelid, &attributes);
	lowest = bms_next_member(attributes, -1);
	return lowest < 0 || lowest + FirstLowInvalidHeapAttributeNumber > 0;
}

static void
take_on_sieve(HeapReader *heap, JoinerSieve *sieve, const JoinerScope *scope)
{
	PlanState *child = &heap->scan->ss.ps;

	sieve->column = joiner_scope_column(
		scope, list_nth_node(TargetEntry, child->plan->targetlist, sieve->target)->expr);
	if (sieve->column < 0)
		return;

	/* EXPLAIN counts what the filter does to every row; and a key that lies far in is dear. */
	if (child->instrument == NULL && heap->tuples->attributes[sieve->column].offset >= 0)
		heap->early_sieves = lappend(heap->early_sieves, sieve);
	else
		heap->late_sieves = lappend(heap->late_sieves, sieve);
}

JoinerReader *
joiner_heap_reader_create(PlanState *parent, PlanState *child, List *sieves, int capacity)
{
	HeapReader *heap;
	Relation table;
	JoinerScope *scope;
	JoinerColumns columns = {0};
	ListCell *cell;

	if (!is_plain_heap_scan(child))
		return NULL;
	heap = palloc(sizeof(HeapReader));
	memset(heap, 0, offsetof(HeapReader, live));
	heap->reader = (JoinerReader){heap_next, heap_reset};
	heap->scan = castNode(SeqScanState, child);
	table = heap->scan->ss.ss_currentRelation;
	heap->max_pins =
		(RelationUsesLocalBuffers(table) ? num_temp_buffers : NBuffers) / BUFFERS_PER_PIN;
	heap->max_pins = Max(1, Min(heap->max_pins, MAX_PINS));
	heap->tuples = joiner_tuples_create(RelationGetDescr(table));
	joiner_batch_init(&heap->batch, RelationGetNumberOfAttributes(table), capacity, heap_load);

	scope = joiner_scope_create(parent, RelationGetDescr(table), 1);
	heap->filter = joiner_filter_create(scope, child->plan->qual);
	foreach(cell, sieves)
		take_on_sieve(heap, lfirst(cell), scope);
	foreach(cell, child->plan->targetlist)
		columns.exprs = lappend(columns.exprs, lfirst_node(TargetEntry, cell)->expr);
	return joiner_projection_create(&heap->reader, scope, &columns, capacity);
}
