/*
 * sorted_file.c
 *		A sequence in a temporary file.
 *
 * The rows are sorted by the hash of their keys and then by the order, and are read a page at a
 * time.  A page ends with the row that fills it, so long rows that lie together make no large page.
 */
#include "postgres.h"

#include "catalog/pg_operator.h"
#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "utils/datum.h"
#include "utils/memutils.h"
#include "utils/tuplesort.h"

#include "engine/plan/plan.h"
#include "engine/subquery/sequence.h"

/* With the row that fills it, a page mostly stays within the 2 kB that it is allocated. */
#define PAGE_BYTES 1920

/* The sort has the rows' own columns first, and then these. */
typedef enum SortColumn
{
	SORT_HASH,
	SORT_ARRIVAL,
	NUM_SORT_COLUMNS
} SortColumn;

typedef struct PagePlace
{
	off_t start;
	uint64 first_row;
	uint32 first_hash;
} PagePlace;

typedef struct LoadedPage
{
	uint64 number;
	char *data; /* or NULL */
	int count;
	JoinerRow **rows;
} LoadedPage;

typedef struct SortedFile
{
	JoinerSequence sequence;
	JoinerFeed *feed;
	JoinerSpool *spool;
	MemoryContext context;
	uint64 nrows;
	Size page_bytes;
	uint64 npages;
	uint64 max_pages;
	PagePlace *places; /* and one for the end */
	uint64 nloaded;
	LoadedPage *loaded; /* a page can be only at its number modulo "nloaded" */
	int64 room;			/* for more of them, in bytes */
	uint64 next_to_drop;
	uint64 last_page;
} SortedFile;

static void
drop_page(SortedFile *file, LoadedPage *page)
{
	if (page->data == NULL)
		return;
	file->room += (int64) GetMemoryChunkSpace(page->data);
	pfree(page->data);
	page->data = NULL;
}

static const LoadedPage *
load_page(SortedFile *file, uint64 number)
{
	LoadedPage *page = &file->loaded[number % file->nloaded];
	const PagePlace *place = &file->places[number];
	JoinerRun run = {.bytes = place[1].start - place->start};
	Size size = run.bytes + (place[1].first_row - place->first_row) * sizeof(JoinerRow *);

	Assert(number < file->npages);
	file->last_page = number;
	if (page->data != NULL && page->number == number)
		return page;
	drop_page(file, page);
	for (uint64 tried = 0; file->room < (int64) size && tried < file->nloaded; tried++)
		drop_page(file, &file->loaded[file->next_to_drop++ % file->nloaded]);
	page->data = MemoryContextAllocHuge(file->context, size);
	file->room -= (int64) GetMemoryChunkSpace(page->data);
	page->rows = (JoinerRow **) (page->data + run.bytes);
	page->number = number;
	joiner_spool_read_at(file->spool, place->start, page->data, run.bytes);
	pgBufferUsage.temp_blks_read++;
	run.start = page->data;
	for (page->count = 0; run.bytes > 0; page->count++)
		page->rows[page->count] = joiner_run_take(&run, file->feed->layout);
	return page;
}

/* The search starts at the page that was used last, where most positions lie. */
static uint64
find_page(const SortedFile *file, uint64 position)
{
	JoinerStretch pages = {0, file->npages};

	Assert(position < file->nrows);
	for (uint64 tried = file->last_page;; tried = pages.start + (pages.end - pages.start) / 2)
		if (position < file->places[tried].first_row)
			pages.end = tried;
		else if (position >= file->places[tried + 1].first_row)
			pages.start = tried + 1;
		else
			return tried;
}

/* The rows from that position to the end of its page. */
static JoinerRow **
load_rows(SortedFile *file, uint64 position, int *count)
{
	const LoadedPage *page = load_page(file, find_page(file, position));
	int first = (int) (position - file->places[page->number].first_row);

	*count = page->count - first;
	return page->rows + first;
}

/* The position of the first row whose hash is at least that. */
static uint64
seek_hash(SortedFile *file, uint64 hash)
{
	JoinerStretch pages = {0, file->npages};
	const LoadedPage *page;
	int row = 0;

	while (pages.start < pages.end)
	{
		uint64 middle = pages.start + (pages.end - pages.start) / 2;

		if (file->places[middle].first_hash < hash)
			pages.start = middle + 1;
		else
			pages.end = middle;
	}
	if (pages.start == 0)
		return 0;
	page = load_page(file, pages.start - 1);
	while (row < page->count && page->rows[row]->hash < hash)
		row++;
	return file->places[page->number].first_row + row;
}

static JoinerStretch
file_find(JoinerSequence *sequence, JoinerProbe *probe)
{
	SortedFile *file = (SortedFile *) sequence;
	uint64 hash;

	if (file->feed->keys == NULL)
		return (JoinerStretch){0, file->nrows};
	joiner_keys_hash(file->feed->keys, JOINER_DETAIL, probe->batch, &probe->headers);
	if (probe->headers.keyless[0])
		return (JoinerStretch){0};
	hash = probe->headers.hashes[0];
	return (JoinerStretch){seek_hash(file, hash), seek_hash(file, hash + 1)};
}

static int
file_fetch(JoinerSequence *sequence, JoinerStretch *stretch, JoinerRow **rows, int max)
{
	int count;
	JoinerRow **loaded = load_rows((SortedFile *) sequence, stretch->start, &count);

	count = (int) Min(stretch->end - stretch->start, (uint64) Min(max, count));
	memcpy(rows, loaded, count * sizeof(JoinerRow *));
	stretch->start += count;
	return count;
}

static NullableDatum
file_value(JoinerSequence *sequence, uint64 position, int column)
{
	SortedFile *file = (SortedFile *) sequence;
	const JoinerLayout *layout = file->feed->layout;
	int count;
	const JoinerRow *row = *load_rows(file, position, &count);

	if (joiner_row_is_null(row, column))
		return (NullableDatum){0, true};
	return (NullableDatum){joiner_row_value(layout, row, &layout->fields[column])};
}

static Tuplesortstate *
begin_sort(const JoinerFileSetup *setup, TupleDesc columns)
{
	int nkeys = list_length(setup->order->keys) + NUM_SORT_COLUMNS;
	AttrNumber *numbers = palloc(nkeys * sizeof(AttrNumber));
	Oid *operators = palloc(nkeys * sizeof(Oid));
	Oid *collations = palloc0(nkeys * sizeof(Oid));
	bool *nulls_first = palloc0(nkeys * sizeof(bool));
	int skipped = setup->feed->keys == NULL;
	ListCell *cell;

	numbers[0] = (AttrNumber) (list_length(setup->columns) + SORT_HASH + 1);
	numbers[nkeys - 1] = (AttrNumber) (list_length(setup->columns) + SORT_ARRIVAL + 1);
	operators[0] = operators[nkeys - 1] = Int8LessOperator;
	foreach(cell, setup->order->keys)
	{
		const JoinerOrderKey *key = lfirst(cell);
		int i = foreach_current_index(cell);

		numbers[i + 1] = (AttrNumber) (setup->order->sorts[i].ssup_attno + 1);
		operators[i + 1] = key->sort_operator;
		collations[i + 1] = key->collation;
		nulls_first[i + 1] = key->nulls_first;
	}
	return tuplesort_begin_heap(
		columns, nkeys - skipped, numbers + skipped, operators + skipped, collations + skipped,
		nulls_first + skipped, (int) Min(setup->memory / 1024, PG_INT32_MAX), NULL, TUPLESORT_NONE);
}

/* Returns the bytes of the rows, or -1 at a suspect. */
static int64
fill_sort(SortedFile *file, const JoinerFileSetup *setup, Tuplesortstate *sort,
		  TupleTableSlot *slot)
{
	const JoinerLayout *layout = file->feed->layout;
	int64 bytes = 0;
	JoinerRun *run;

	while ((run = joiner_feed_next_run(file->feed)) != NULL)
		for (bytes += (int64) run->bytes; run->count > 0; file->nrows++)
		{
			const JoinerRow *row = joiner_run_take(run, layout);

			ExecClearTuple(slot);
			for (int column = 0; column < layout->nfields; column++)
				if (!(slot->tts_isnull[column] = joiner_row_is_null(row, column)))
					slot->tts_values[column] =
						joiner_row_value(layout, row, &layout->fields[column]);
			if (setup->suspect_flag >= 0 && DatumGetBool(slot->tts_values[setup->suspect_flag]))
				return -1;
			slot->tts_values[layout->nfields + SORT_HASH] = Int64GetDatum(row->hash);
			slot->tts_values[layout->nfields + SORT_ARRIVAL] = Int64GetDatum((int64) file->nrows);
			memset(slot->tts_isnull + layout->nfields, false, NUM_SORT_COLUMNS * sizeof(bool));
			tuplesort_puttupleslot(sort, ExecStoreVirtualTuple(slot));
		}
	return bytes;
}

static void
extend_reach(NullableDatum *reach, SortSupport sort, const JoinerPackedField *field,
			 bool starts_key, TupleTableSlot *slot)
{
	Datum *value = &slot->tts_values[field->column];
	bool *isnull = &slot->tts_isnull[field->column];

	if (starts_key || ApplySortComparator(*value, *isnull, reach->value, reach->isnull, sort) > 0)
	{
		if (!reach->isnull && !field->typbyval)
			pfree(DatumGetPointer(reach->value));
		*reach = (NullableDatum){*isnull ? 0 : datumCopy(*value, field->typbyval, field->typlen),
								 *isnull};
	}
	*value = reach->value;
	*isnull = reach->isnull;
}

/* A reach can make the rows longer than they came, and then there are more pages than expected. */
static void
begin_page(SortedFile *file, PagePlace place)
{
	if (file->npages == file->max_pages)
	{
		file->max_pages += file->max_pages / 2 + 1;
		file->places = repalloc_huge(file->places, (file->max_pages + 1) * sizeof(PagePlace));
	}
	file->places[file->npages++] = place;
}

static void
write_pages(SortedFile *file, const JoinerFileSetup *setup, Tuplesortstate *sort,
			TupleTableSlot *slot)
{
	const JoinerLayout *layout = file->feed->layout;
	JoinerSplitter *writer = joiner_splitter_create(
		setup->space, layout, 1, 0, setup->space->next_number++, setup->memory / 16);
	JoinerPacker *packer = joiner_packer_create(layout);
	JoinerHeaders *headers = palloc0(sizeof(JoinerHeaders));
	JoinerSelection one_row = {.count = 1};
	NullableDatum reach = {0, true};
	JoinerBatch batch;
	off_t size = 0;
	Size filled = 0; /* of the last page */

	joiner_batch_init(&batch, layout->nfields, 1, NULL);
	for (int column = 0; column < layout->nfields; column++)
	{
		batch.columns[column] =
			(JoinerVector){slot->tts_values + column, slot->tts_isnull + column};
		batch.loaded[column] = true;
	}
	for (uint64 position = 0; tuplesort_gettupleslot(sort, true, false, slot, NULL); position++)
	{
		int packed = 0;
		uint32 hash;
		JoinerRun run;

		CHECK_FOR_INTERRUPTS();
		slot_getallattrs(slot);
		hash = DatumGetInt64(slot->tts_values[layout->nfields + SORT_HASH]);
		if (setup->reach != NULL)
			extend_reach(&reach, setup->reach, &layout->fields[setup->reach->ssup_attno],
						 position == 0 || hash != headers->hashes[0], slot);
		if (position == 0 || filled >= file->page_bytes)
		{
			begin_page(file, (PagePlace){size, position, hash});
			filled = 0;
		}
		headers->hashes[0] = hash;
		run = joiner_pack(packer, &batch, headers, &one_row, &packed);
		joiner_splitter_add(writer, run);
		size += (off_t) run.bytes;
		filled += run.bytes + sizeof(JoinerRow *);
	}
	file->places[file->npages] = (PagePlace){size, file->nrows};
	joiner_splitter_finish(writer);
	file->spool = writer->parts[0].spool;
}

/* The list of the pages may take a quarter of the memory, and the pages themselves a half. */
static void
lay_out_pages(SortedFile *file, uint64 bytes, Size memory)
{
	uint64 total = bytes + file->nrows * sizeof(JoinerRow *);

	file->page_bytes = Max(PAGE_BYTES, total * sizeof(PagePlace) * 4 / memory);
	file->max_pages = Min(total / file->page_bytes + 1, file->nrows);
	file->places = MemoryContextAllocHuge(file->context, (file->max_pages + 1) * sizeof(PagePlace));
	file->room = (int64) (memory / 2);
	file->nloaded = 1 + Min(file->max_pages, memory / 2 / pg_nextpower2_64(file->page_bytes));
	file->loaded = MemoryContextAllocExtended(file->context, file->nloaded * sizeof(LoadedPage),
											  MCXT_ALLOC_HUGE | MCXT_ALLOC_ZERO);
}

JoinerSequence *
joiner_sort_into_file(const JoinerFileSetup *setup)
{
	SortedFile *file = palloc(sizeof(SortedFile));
	MemoryContext caller = MemoryContextSwitchTo(
		AllocSetContextCreate(CurrentMemoryContext, "joiner sort", ALLOCSET_DEFAULT_SIZES));
	Const *number = makeNullConst(INT8OID, -1, InvalidOid);
	TupleDesc columns =
		ExecTypeFromExprList(list_concat_copy(setup->columns, list_make2(number, number)));
	Tuplesortstate *sort = begin_sort(setup, columns);
	int64 bytes;

	*file = (SortedFile){{file_find, file_fetch, file_value}, setup->feed, .context = caller};
	bytes = fill_sort(file, setup, sort, MakeSingleTupleTableSlot(columns, &TTSOpsVirtual));
	if (bytes >= 0)
	{
		tuplesort_performsort(sort);
		lay_out_pages(file, bytes, setup->memory);
		write_pages(file, setup, sort, MakeSingleTupleTableSlot(columns, &TTSOpsMinimalTuple));
		setup->space->usage->rows_cached += file->nrows;
	}
	tuplesort_end(sort);
	MemoryContextDelete(MemoryContextSwitchTo(caller));
	return bytes >= 0 ? &file->sequence : NULL;
}
