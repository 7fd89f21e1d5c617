/*
 * store.c
 *		The cached master rows: packed, in chunks of private or shared memory.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "engine/cache/memory.h"
#include "engine/cache/store.h"

#define MIN_CHUNK_SIZE ((Size) 4 * 1024)
#define MAX_CHUNK_SIZE ((Size) JOINER_ROW_ALIGNMENT << JOINER_REF_PLACE_BITS)
#define MAX_EXTENT_SIZE (32 * MAX_CHUNK_SIZE)
#define EXTENT_GROWTH 2
#define CHUNKS_IN_BUDGET 32
#define CHUNK_HEADER TYPEALIGN(JOINER_ROW_ALIGNMENT, sizeof(JoinerChunk))

JoinerStore *
joiner_store_create(const JoinerLayout *layout, Size budget)
{
	JoinerStore *store = palloc0(sizeof(JoinerStore));

	store->layout = layout;
	store->context =
		AllocSetContextCreate(CurrentMemoryContext, "joiner rows", ALLOCSET_SMALL_SIZES);
	store->chunk_size = Max(MIN_CHUNK_SIZE, Min(budget / CHUNKS_IN_BUDGET, MAX_CHUNK_SIZE));
	store->max_extent_size = Min(budget / CHUNKS_IN_BUDGET, MAX_EXTENT_SIZE);
	store->max_chunks = CHUNKS_IN_BUDGET;
	store->chunks = palloc(store->max_chunks * sizeof(JoinerChunk *));
	return store;
}

void
joiner_store_clear(JoinerStore *store)
{
	MemoryContextReset(store->context);
	store->nchunks = 0;
	store->nrows = 0;
	store->bytes = 0;
	store->weight = 0;
	store->extent_left = 0;
	store->shared = NULL;
}

static void
remember_chunk(JoinerStore *store, JoinerChunk *chunk)
{
	if (store->nchunks == store->max_chunks)
	{
		store->max_chunks *= 2;
		store->chunks = repalloc(store->chunks, store->max_chunks * sizeof(JoinerChunk *));
	}
	store->chunks[store->nchunks++] = chunk;
	store->bytes += chunk->size;
}

static JoinerChunk *
private_chunk(JoinerStore *store, Size size)
{
	if (size != MAX_CHUNK_SIZE)
		return MemoryContextAllocHuge(store->context, size);
	if (store->extent_left == 0)
	{
		Size wanted = Min(store->bytes * EXTENT_GROWTH, store->max_extent_size);

		store->extent_left = Max(TYPEALIGN_DOWN(size, wanted), size);
		store->extent = joiner_allocate(store->context, store->extent_left);
	}
	store->extent_left -= size;
	return (JoinerChunk *) (store->extent + store->extent_left);
}

static JoinerChunk *
add_chunk(JoinerStore *store, Size size)
{
	JoinerChunk *chunk;

	if (store->shared == NULL)
		chunk = private_chunk(store, size);
	else
	{
		dsa_pointer pointer = dsa_allocate_extended(store->area, size, DSA_ALLOC_HUGE);

		chunk = dsa_get_address(store->area, pointer);
		SpinLockAcquire(&store->shared->mutex);
		chunk->next = store->shared->chunks;
		store->shared->chunks = pointer;
		SpinLockRelease(&store->shared->mutex);
	}
	chunk->size = size;
	chunk->end = CHUNK_HEADER;
	remember_chunk(store, chunk);
	return chunk;
}

/* Each chunk doubles the store, up to the full size; a larger row gets a chunk to itself. */
static Size
next_chunk_size(const JoinerStore *store, Size row_size)
{
	return Max(Min(Max(store->bytes, MIN_CHUNK_SIZE), store->chunk_size), CHUNK_HEADER + row_size);
}

void
joiner_store_append(JoinerStore *store, JoinerRun *run, uint64 max_rows, Size max_bytes,
					Size extra_per_row)
{
	Assert(store->view_field == NULL);
	while (run->count > 0)
	{
		JoinerChunk *chunk = store->nchunks > 0 ? store->chunks[store->nchunks - 1] : NULL;
		Size first_size = joiner_row_size(store->layout, (JoinerRow *) run->start);
		bool needs_chunk = chunk == NULL || chunk->end + first_size > chunk->size;
		Size new_bytes = needs_chunk ? next_chunk_size(store, first_size) : 0;
		uint64 allowed = store->bytes + new_bytes > max_bytes ? 0 : max_rows;
		JoinerRun taken;

		if (allowed > 0 && extra_per_row > 0)
			allowed = Min(allowed, (max_bytes - store->bytes - new_bytes) / extra_per_row);
		allowed = Max(allowed, 1);
		if (store->nrows >= allowed)
			return;
		if (needs_chunk)
			chunk = add_chunk(store, new_bytes);

		taken = *run;
		if (taken.count > allowed - store->nrows || taken.bytes > chunk->size - chunk->end)
			taken = joiner_whole_rows(store->layout, run->start,
									  Min(run->bytes, chunk->size - chunk->end),
									  (int) Min(allowed - store->nrows, run->count));
		memcpy((char *) chunk + chunk->end, taken.start, taken.bytes);
		chunk->end += taken.bytes;
		store->nrows += taken.count;
		*run = (JoinerRun){run->start + taken.bytes, run->bytes - taken.bytes,
						   run->count - taken.count};
	}
}

JoinerRowRef
joiner_store_add(JoinerStore *store, const JoinerRow *row)
{
	Size size = joiner_row_size(store->layout, row);
	JoinerChunk *chunk = store->nchunks > 0 ? store->chunks[store->nchunks - 1] : NULL;
	uint32 offset;

	if (chunk == NULL || chunk->end + size > chunk->size)
		chunk = add_chunk(store, next_chunk_size(store, size));
	offset = chunk->end;
	memcpy((char *) chunk + offset, row, size);
	chunk->end += size;
	store->nrows++;
	return (JoinerRowRef) (store->nchunks - 1) << JOINER_REF_PLACE_BITS |
		   offset / JOINER_ROW_ALIGNMENT;
}

int
joiner_store_scan(const JoinerStore *store, JoinerStoreScan *scan, JoinerRow **rows,
				  JoinerRowRef *refs, int max)
{
	const JoinerLayout layout = *store->layout;
	const JoinerPackedField *view_field = store->view_field;
	int count = 0;

	CHECK_FOR_INTERRUPTS();
	while (count < max && scan->chunk < store->nchunks)
	{
		JoinerChunk *chunk = store->chunks[scan->chunk];
		JoinerRowRef base = (JoinerRowRef) scan->chunk << JOINER_REF_PLACE_BITS;
		uint32 offset = Max(scan->offset, CHUNK_HEADER);
		uint32 end = chunk->end;

		while (count < max && offset < end)
		{
			JoinerRow *row = (JoinerRow *) ((char *) chunk + offset);

			rows[count] = row;
			if (refs != NULL)
				refs[count] = base | offset / JOINER_ROW_ALIGNMENT;
			offset += joiner_row_size(&layout, row);
			count += likely(view_field == NULL) ||
					 joiner_row_integer(row, view_field->offset, sizeof(bool)) == store->view_value;
		}
		*scan = offset < end ? (JoinerStoreScan){scan->chunk, offset}
							 : (JoinerStoreScan){scan->chunk + 1, 0};
	}
	return count;
}

JoinerStore
joiner_store_view(const JoinerStore *store, int column, bool value)
{
	JoinerStore view = *store;
	JoinerRow *rows[JOINER_BATCH_ROWS];
	JoinerStoreScan scan = {0};
	int count;

	Assert(store->view_field == NULL);
	view.view_field = &store->layout->fields[column];
	view.view_value = value;
	view.nrows = 0;
	while ((count = joiner_store_scan(&view, &scan, rows, NULL, JOINER_BATCH_ROWS)) > 0)
		view.nrows += count;
	return view;
}

JoinerRun
joiner_store_chunk_rows(const JoinerStore *store, int chunk)
{
	return joiner_whole_rows(store->layout, (char *) store->chunks[chunk] + CHUNK_HEADER,
							 store->chunks[chunk]->end - CHUNK_HEADER, PG_INT32_MAX);
}

void
joiner_shared_store_init(JoinerSharedStore *shared)
{
	SpinLockInit(&shared->mutex);
	shared->chunks = InvalidDsaPointer;
	shared->nrows = 0;
	pg_atomic_init_u64(&shared->nmatched, 0);
}

void
joiner_shared_store_free(JoinerSharedStore *shared, dsa_area *area)
{
	while (DsaPointerIsValid(shared->chunks))
	{
		dsa_pointer pointer = shared->chunks;
		JoinerChunk *chunk = dsa_get_address(area, pointer);

		shared->chunks = chunk->next;
		dsa_free(area, pointer);
	}
	shared->nrows = 0;
	pg_atomic_init_u64(&shared->nmatched, 0);
}

void
joiner_store_attach(JoinerStore *store, JoinerSharedStore *shared, dsa_area *area)
{
	Assert(store->nrows == 0);
	store->shared = shared;
	store->area = area;
}

void
joiner_store_publish(JoinerStore *store)
{
	SpinLockAcquire(&store->shared->mutex);
	store->shared->nrows += store->nrows;
	SpinLockRelease(&store->shared->mutex);
}

void
joiner_store_gather(JoinerStore *store)
{
	dsa_pointer pointer = store->shared->chunks;

	store->nchunks = 0;
	store->bytes = 0;
	store->nrows = store->shared->nrows;
	while (DsaPointerIsValid(pointer))
	{
		JoinerChunk *chunk = dsa_get_address(store->area, pointer);

		remember_chunk(store, chunk);
		pointer = chunk->next;
	}
}
