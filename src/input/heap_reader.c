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
#include "storage/bufmgr.h"
#include "utils/guc.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

#include "batch/filter.h"
#include "batch/projection.h"
#include "compat.h"
#include "input/input.h"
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

	int next_visible; /* in the scan's list for its page */
	int nvisible;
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
 * A table that was read in order often lies in consecutive buffers.  This asks for the line
 * pointers that the scan would wait for there; a wrong guess does no harm.
 */
static void
anticipate_next_page(Buffer buffer)
{
	PageHeader page = (PageHeader) BufferGetPage(buffer);

	if (BufferIsLocal(buffer) || buffer == NBuffers)
		return;
	for (int offset = 0; offset < page->pd_lower; offset += JOINER_CACHE_LINE)
		joiner_prefetch((char *) BufferGetPage(buffer + 1) + offset);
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
	anticipate_next_page(scan->rs_cbuf);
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
		int removed;

		batch = &heap->batch;
		joiner_tuples_finish(tuples);
		joiner_select_first(&heap->live, tuples->count);
		joiner_batch_start(batch, &heap->live);
		removed = joiner_filter_apply(heap->filter, batch);
		InstrCountFiltered1(child, removed);
	}
	joiner_child_leave(child, batch);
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

JoinerReader *
joiner_heap_reader_create(PlanState *parent, PlanState *child, int capacity)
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
	foreach(cell, child->plan->targetlist)
		columns.exprs = lappend(columns.exprs, lfirst_node(TargetEntry, cell)->expr);
	return joiner_projection_create(&heap->reader, scope, &columns, capacity);
}
