/*
 * batch.h
 *		Rows a batch at a time, and the readers that deliver them.
 *
 * A batch is stored by column.  A column is loaded when it is first asked for, and only for the
 * rows that are still live then; so whoever narrows the live rows early saves the work for the
 * rest.  Live rows are never added back.
 */
#ifndef JOINER_BATCH_H
#define JOINER_BATCH_H

#include "nodes/pg_list.h"

#define JOINER_BATCH_ROWS 1024

#define JOINER_CACHE_LINE 64

#ifdef __GNUC__
#define joiner_prefetch(address) __builtin_prefetch(address)
#else
#define joiner_prefetch(address) ((void) (address))
#endif

/* Some of a batch's row numbers, ascending. */
typedef struct JoinerSelection
{
	int count;
	uint16 rows[JOINER_BATCH_ROWS];
} JoinerSelection;

/* Declares "row", and its place "row_at", for a body that may compact the selection in place. */
#define foreach_selected(row, selection) foreach_selected_up_to(row, selection, (selection)->count)
#define foreach_selected_up_to(row, selection, end)                                                \
	for (int64 row##_at = 0, row##_end = (end), row;                                               \
		 row##_at < row##_end && ((row) = (selection)->rows[row##_at], true); row##_at++)

/*
 * Memory is asked for this many rows before it is read, so that the waits overlap with each other
 * and with the loop's own work.  The first macro visits the rows to ask for before the loop, and
 * the second names the row to ask for within it.
 */
#define JOINER_PREFETCH_DISTANCE 32
#define foreach_first_selected(row, selection)                                                     \
	foreach_selected_up_to(row, selection, Min((selection)->count, JOINER_PREFETCH_DISTANCE))
#define selected_ahead(row, selection)                                                             \
	((selection)->rows[Min(row##_at + JOINER_PREFETCH_DISTANCE, row##_end - 1)])

/* One column, by row number. */
typedef struct JoinerVector
{
	Datum *values;
	bool *nulls;
} JoinerVector;

/* The flags of any column that is known to have no NULL, so that loops can leave them out. */
extern const bool joiner_no_nulls[JOINER_BATCH_ROWS];

static inline bool
joiner_may_have_nulls(JoinerVector vector)
{
	return vector.nulls != joiner_no_nulls;
}

typedef struct JoinerBatch JoinerBatch;

/* Makes batch->columns[column] good for the live rows. */
typedef void (*JoinerLoadColumn)(JoinerBatch *batch, int column);

struct JoinerBatch
{
	JoinerSelection *live; /* shared with any batch that this one is a view of */
	int ncolumns;
	JoinerVector *columns; /* in "storage", or in another batch */
	bool *loaded;
	JoinerLoadColumn load;

	int capacity; /* row numbers are below this */
	JoinerVector *storage;
	MemoryContext context;
};

typedef struct JoinerReader JoinerReader;
typedef struct JoinerSieve JoinerSieve;

struct JoinerReader
{
	/*
	 * The next batch, of at most "rows" rows unless that would cost extra, and perhaps of none;
	 * NULL at the end, and ever after.  It and its values are good until the next call.
	 */
	JoinerBatch *(*next)(JoinerReader *reader, int rows);

	/* Lets go of what the last batch holds, and forgets the position. */
	void (*reset)(JoinerReader *reader);

	/* NULL in a reader that has no scan below it to hand a sieve on to. */
	bool (*take_sieve)(JoinerReader *reader, JoinerSieve *sieve, int column);
};

/* Whether the reader will drop rows whose value in that column does not pass the sieve. */
static inline bool
joiner_offer_sieve(JoinerReader *reader, JoinerSieve *sieve, int column)
{
	return column >= 0 && reader->take_sieve != NULL && reader->take_sieve(reader, sieve, column);
}

/* The struct of that type in which "pointer" is the given member. */
#define joiner_container(type, member, pointer)                                                    \
	((type *) ((char *) (pointer) -offsetof(type, member)))

extern void joiner_batch_init(JoinerBatch *batch, int ncolumns, int capacity,
							  JoinerLoadColumn load);

/* Starts over with these live rows, and no column loaded. */
extern void joiner_batch_start(JoinerBatch *batch, JoinerSelection *live);

/* For a loader: points the column at the batch's own arrays, to be filled. */
extern JoinerVector joiner_batch_storage(JoinerBatch *batch, int column);

/* For a loader, which then fills only the values.  Nobody writes to a loaded column's flags. */
static inline void
joiner_batch_set_no_nulls(JoinerBatch *batch, int column)
{
	batch->columns[column].nulls = (bool *) joiner_no_nulls;
}

static inline JoinerVector
joiner_batch_column(JoinerBatch *batch, int column)
{
	Assert(column >= 0 && column < batch->ncolumns);
	if (!batch->loaded[column])
	{
		batch->load(batch, column);
		batch->loaded[column] = true;
	}
	return batch->columns[column];
}

/* A column is loaded only once, so this comes before any work on only some of the live rows. */
extern void joiner_batch_load(JoinerBatch *batch, const List *columns);

/* One past the highest row number. */
static inline int
joiner_selection_end(const JoinerSelection *selection)
{
	return selection->count > 0 ? selection->rows[selection->count - 1] + 1 : 0;
}

extern void joiner_select_first(JoinerSelection *selection, int count);

/* Removes the rows whose flag is set.  The flags of the rows between them must be defined too. */
extern void joiner_select_unless(JoinerSelection *selection, const bool *flags);

/* Removes some rows, all of which it has. */
extern void joiner_select_except(JoinerSelection *selection, const JoinerSelection *unwanted);

static inline void
joiner_select_same(JoinerSelection *selection, const JoinerSelection *other)
{
	selection->count = other->count;
	memcpy(selection->rows, other->rows, other->count * sizeof(uint16));
}

/* Batches start at one row and double, so that LIMIT and slow inputs answer at once. */
static inline int
joiner_next_batch_size(int *size, int capacity)
{
	*size = Min(Max(*size * 2, 1), capacity);
	return *size;
}

#endif /* JOINER_BATCH_H */
