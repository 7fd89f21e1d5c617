/*
 * store.h
 *		The cached master rows: packed, in chunks of private or shared memory.
 */
#ifndef JOINER_STORE_H
#define JOINER_STORE_H

#include "port/atomics.h"
#include "storage/spin.h"
#include "utils/dsa.h"

#include "engine/batch/packer.h"
#include "engine/cache/crew.h"

/* A row's chunk and its place there, in 31 bits; never 0. */
typedef uint32 JoinerRowRef;

#define JOINER_REF_PLACE_BITS 17

/* Half of what references can address, since chunks can be half empty. */
#define JOINER_STORE_MAX_BYTES (UINT64CONST(8) * 1024 * 1024 * 1024)

typedef struct JoinerChunk
{
	dsa_pointer next; /* in a shared store */
	uint32 end;		  /* of the rows, which follow this header */
	uint32 size;
} JoinerChunk;

/* In shared memory: the chunks of all participants. */
typedef struct JoinerSharedStore
{
	slock_t mutex;
	dsa_pointer chunks;
	uint64 nrows;
	pg_atomic_uint64 nmatched; /* in a join that stops once that is all of them */
} JoinerSharedStore;

typedef struct JoinerStore
{
	const JoinerLayout *layout;
	MemoryContext context;
	JoinerChunk **chunks;
	int nchunks;
	int max_chunks;
	uint64 nrows;
	Size bytes;
	Size weight;	 /* what an index has said that it will take for these rows */
	Size chunk_size; /* once they have grown */

	/* Full-sized private chunks are cut from extents, which are large enough for huge pages. */
	char *extent;
	Size extent_left;
	Size max_extent_size;

	/* A copy of the struct can be a view, whose scans give only the rows with a boolean's value. */
	const JoinerPackedField *view_field; /* or NULL */
	bool view_value;

	JoinerSharedStore *shared; /* or NULL */
	dsa_area *area;
	const JoinerCrew *crew; /* or NULL */
} JoinerStore;

typedef struct JoinerStoreScan
{
	int chunk;
	uint32 offset;
} JoinerStoreScan;

extern JoinerStore *joiner_store_create(const JoinerLayout *layout, Size budget);

/* Forgets all rows, and frees them unless they are shared.  The store is private afterwards. */
extern void joiner_store_clear(JoinerStore *store);

/*
 * Moves rows from the run to the store while it has fewer than max_rows and takes less than
 * max_bytes, counting extra_per_row for each.  An empty store takes at least one.
 */
extern void joiner_store_append(JoinerStore *store, JoinerRun *run, uint64 max_rows, Size max_bytes,
								Size extra_per_row);

/* Adds one row, whatever memory that takes. */
extern JoinerRowRef joiner_store_add(JoinerStore *store, const JoinerRow *row);

/* Reads up to "max" rows, from a scan that starts zeroed.  "refs" may be NULL. */
extern int joiner_store_scan(const JoinerStore *store, JoinerStoreScan *scan, JoinerRow **rows,
							 JoinerRowRef *refs, int max);

/* The rows that have that value in a boolean column.  It is good until the store changes. */
extern JoinerStore joiner_store_view(const JoinerStore *store, int column, bool value);

extern JoinerRun joiner_store_chunk_rows(const JoinerStore *store, int chunk);

static inline JoinerRow *
joiner_store_row(const JoinerStore *store, JoinerRowRef ref)
{
	Size place = ref & ((1 << JOINER_REF_PLACE_BITS) - 1);

	Assert(ref != 0 && (int) (ref >> JOINER_REF_PLACE_BITS) < store->nchunks);
	return (JoinerRow *) ((char *) store->chunks[ref >> JOINER_REF_PLACE_BITS] +
						  place * JOINER_ROW_ALIGNMENT);
}

/*
 * Sharing: each participant attaches an empty store, appends and publishes.  When all have
 * published, "gather" makes a store hold everyone's rows, under the same references.
 */
extern void joiner_shared_store_init(JoinerSharedStore *shared);
extern void joiner_shared_store_free(JoinerSharedStore *shared, dsa_area *area);
extern void joiner_store_attach(JoinerStore *store, JoinerSharedStore *shared, dsa_area *area);
extern void joiner_store_publish(JoinerStore *store);
extern void joiner_store_gather(JoinerStore *store);

#endif /* JOINER_STORE_H */
