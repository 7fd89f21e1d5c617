/*
 * table_build.c
 *		Builds the table of a store's keys.
 *
 * One pass gives each key's entry to its first row, and counts the others.  If there are any, a
 * second pass lists each key's rows side by side.
 *
 * A crew first divides the entries among its members.  Each puts in the rows that plainly belong in
 * its share, and one then makes the passes above for the rows that are left.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "engine/cache/memory.h"
#include "engine/cache/table.h"

/* An array is quicker than buckets, so it may be somewhat larger. */
#define ARRAY_ENTRIES_PER_ROW 4

/* A key with several rows.  While building, its entry holds the number of this. */
typedef struct Tally
{
	JoinerRowRef first;
	uint32 count; /* later, where the group's next reference goes */
} Tally;

typedef struct Builder
{
	JoinerTable *table;
	Tally *tallies; /* numbered from 1 */
	uint32 ntallies;
	uint32 *notes;		/* for each row that is not its key's first, its tally */
	uint64 position;	/* of rows[0] in the store */
	bool *is_left;		/* by position, after a crew's work; else NULL */
	uint32 share_start; /* of the array or the buckets */
	uint32 share_end;
	int count;
	JoinerRow *rows[JOINER_BATCH_ROWS];
	JoinerRowRef refs[JOINER_BATCH_ROWS];
	JoinerHeaders headers; /* its own, since a filter is built in the middle of a probe */
} Builder;

JoinerTable *
joiner_table_create(JoinerKeys *keys, const JoinerIndexSetup *setup, bool keeps_duplicates)
{
	JoinerTable *table = palloc0(sizeof(JoinerTable));

	table->keys = keys;
	table->usage = setup->usage;
	table->nested = setup->nested;
	table->capacity = setup->capacity;
	table->keeps_duplicates = keeps_duplicates;
	if (table->nested)
		table->probe_headers = palloc(sizeof(JoinerHeaders));
	return table;
}

static const JoinerPackedField *
first_key_field(const JoinerTable *table)
{
	return &table->store->layout->fields[table->keys->keys[0].column[JOINER_MASTER]];
}

/* Sets lowest_key and size, if the one key is an integer whose values lie close together. */
static bool
fits_array(Builder *builder)
{
	JoinerTable *table = builder->table;
	const JoinerKey *key = &table->keys->keys[0];
	JoinerPackedField field = *first_key_field(table);
	uint64 limit = Min(table->store->nrows * ARRAY_ENTRIES_PER_ROW, PG_INT32_MAX);
	int64 lowest = PG_INT64_MAX;
	int64 highest = PG_INT64_MIN;
	JoinerStoreScan scan = {0};
	int count;

	if (table->keys->count > 1 || key->kind != JOINER_KEY_INTEGER)
		return false;
	while ((count = joiner_store_scan(table->store, &scan, builder->rows, NULL, JOINER_BATCH_ROWS)))
	{
		for (int i = 0; i < count; i++)
		{
			int64 value = joiner_row_integer(builder->rows[i], field.offset, field.typlen);

			if (joiner_row_is_null(builder->rows[i], field.column))
			{
				/* The array has no place for a NULL that can be found. */
				if (key->nulls_match)
					return false;
				continue;
			}
			lowest = Min(lowest, value);
			highest = Max(highest, value);
		}
		if (lowest <= highest && (uint64) highest - (uint64) lowest >= limit)
			return false;
	}
	table->lowest_key = lowest;
	table->size = lowest <= highest ? highest - lowest + 1 : 0;
	return true;
}

static void
note_duplicate(Builder *builder, int i, JoinerEntry *entry)
{
	JoinerTable *table = builder->table;
	uint32 tally;

	if (!table->keeps_duplicates)
		return;
	if (builder->notes == NULL)
	{
		builder->notes = joiner_allocate_zeroed(table->store->nrows * sizeof(uint32));
		builder->tallies =
			MemoryContextAllocHuge(table->context, (table->store->nrows / 2 + 1) * sizeof(Tally));
	}
	if (!(*entry & JOINER_ENTRY_IS_GROUP))
	{
		builder->tallies[++builder->ntallies] = (Tally){*entry, 1};
		*entry = JOINER_ENTRY_IS_GROUP | builder->ntallies;
		table->groups_size += 2;
	}
	tally = *entry & ~JOINER_ENTRY_IS_GROUP;
	builder->tallies[tally].count++;
	table->largest_group = Max(table->largest_group, builder->tallies[tally].count);
	builder->notes[builder->position + i] = tally;
	table->groups_size++;
}

static const JoinerRow *
first_row(const Builder *builder, JoinerEntry entry)
{
	if (entry & JOINER_ENTRY_IS_GROUP)
		entry = builder->tallies[entry & ~JOINER_ENTRY_IS_GROUP].first;
	return joiner_store_row(builder->table->store, entry);
}

static inline bool
is_done(const Builder *builder, int i)
{
	return builder->is_left != NULL && !builder->is_left[builder->position + i];
}

static void
fill_array(Builder *builder)
{
	JoinerTable *table = builder->table;
	JoinerPackedField field = *first_key_field(table);

	for (int i = 0; i < builder->count; i++)
	{
		uint32 place;

		if (joiner_row_is_null(builder->rows[i], field.column) || is_done(builder, i))
			continue;
		place =
			joiner_row_integer(builder->rows[i], field.offset, field.typlen) - table->lowest_key;
		Assert(place < table->size);
		if (table->array[place] == 0)
			table->array[place] = builder->refs[i];
		else
			note_duplicate(builder, i, &table->array[place]);
	}
}

static void
find_hashes(Builder *builder)
{
	JoinerTable *table = builder->table;

	if (table->nested)
	{
		memcpy(table->rehash->rows, builder->rows, builder->count * sizeof(JoinerRow *));
		joiner_keys_hash(table->keys, JOINER_MASTER,
						 joiner_row_batch_start(table->rehash, builder->count), &builder->headers);
		return;
	}
	for (int i = 0; i < builder->count; i++)
	{
		builder->headers.hashes[i] = builder->rows[i]->hash;
		builder->headers.keyless[i] = builder->rows[i]->keyless;
	}
}

static void
fill_buckets(Builder *builder)
{
	JoinerTable *table = builder->table;
	JoinerBucket *buckets = table->buckets;
	uint32 nbuckets = table->nbuckets;
	int count = builder->count;

	find_hashes(builder);
	for (int i = 0; i < Min(count, JOINER_PREFETCH_DISTANCE); i++)
		joiner_prefetch(&buckets[joiner_bucket_home(nbuckets, builder->headers.hashes[i])]);
	for (int i = 0; i < count; i++)
	{
		uint32 ahead = builder->headers.hashes[Min(i + JOINER_PREFETCH_DISTANCE, count - 1)];
		JoinerBucketSearch search;
		JoinerEntry *entry;

		if (is_done(builder, i))
			continue;
		joiner_prefetch(&buckets[joiner_bucket_home(nbuckets, ahead)]);
		if (builder->headers.keyless[i])
			continue;
		search = joiner_bucket_search(buckets, nbuckets, builder->headers.hashes[i]);
		while ((entry = joiner_bucket_next(&search)) != NULL &&
			   !joiner_keys_same(table->keys, table->store->layout, builder->rows[i],
								 first_row(builder, *entry)))
			CHECK_FOR_INTERRUPTS();
		if (entry != NULL)
			note_duplicate(builder, i, entry);
		else
			while (!joiner_bucket_add(&buckets[search.bucket], search.hash, builder->refs[i]))
				search.bucket = joiner_bucket_after(nbuckets, search.bucket);
	}
}

static void
fill_share_of_array(Builder *builder)
{
	JoinerTable *table = builder->table;
	JoinerPackedField field = *first_key_field(table);

	for (int i = 0; i < builder->count; i++)
	{
		uint32 place =
			joiner_row_integer(builder->rows[i], field.offset, field.typlen) - table->lowest_key;

		if (joiner_row_is_null(builder->rows[i], field.column) || place < builder->share_start ||
			place >= builder->share_end)
			continue;
		if (table->array[place] == 0)
			table->array[place] = builder->refs[i];
		else
			builder->is_left[builder->position + i] = true;
	}
}

/* A row is left if its home bucket is full, or may have its key. */
static void
fill_share_of_buckets(Builder *builder)
{
	const JoinerTable *table = builder->table;
	JoinerSelection own;
	uint32 homes[JOINER_BATCH_ROWS];

	own.count = 0;
	for (int i = 0; i < builder->count; i++)
	{
		homes[i] = joiner_bucket_home(table->nbuckets, builder->rows[i]->hash);
		own.rows[own.count] = i;
		own.count += (homes[i] - builder->share_start < builder->share_end - builder->share_start) &
					 !builder->rows[i]->keyless;
	}
	foreach_first_selected(i, &own)
		joiner_prefetch(&table->buckets[homes[i]]);
	foreach_selected(i, &own)
	{
		JoinerBucket *home = &table->buckets[homes[i]];
		uint32 hash = builder->rows[i]->hash;

		joiner_prefetch(&table->buckets[homes[selected_ahead(i, &own)]]);
		if (joiner_bucket_matches(home, hash) != 0 ||
			!joiner_bucket_add(home, hash, builder->refs[i]))
			builder->is_left[builder->position + i] = true;
	}
}

static void
fill_filter(Builder *builder)
{
	find_hashes(builder);
	for (int i = 0; i < builder->count; i++)
		joiner_bloom_add(builder->table->bloom, builder->headers.hashes[i]);
}

/* Gives every tallied key the place of its group, with the first row in it. */
static void
place_groups(Builder *builder)
{
	JoinerTable *table = builder->table;
	uint32 end = 0;

	for (uint32 place = 0; place < table->size; place++)
	{
		JoinerEntry *entry = joiner_table_entry(table, place);
		Tally *tally;

		CHECK_FOR_INTERRUPTS();
		if (!(*entry & JOINER_ENTRY_IS_GROUP))
			continue;
		tally = &builder->tallies[*entry & ~JOINER_ENTRY_IS_GROUP];
		*entry = JOINER_ENTRY_IS_GROUP | end;
		table->groups[end] = tally->count;
		table->groups[end + 1] = tally->first;
		tally->count = end + 2;
		end += 1 + table->groups[end];
	}
}

static void
fill_groups(Builder *builder)
{
	const uint32 *notes = builder->notes + builder->position;

	for (int i = 0; i < builder->count; i++)
		if (notes[i] != 0)
			builder->table->groups[builder->tallies[notes[i]].count++] = builder->refs[i];
}

static void
visit_rows(Builder *builder, void (*visit)(Builder *builder))
{
	JoinerStoreScan scan = {0};

	builder->position = 0;
	while ((builder->count = joiner_store_scan(builder->table->store, &scan, builder->rows,
											   builder->refs, builder->table->capacity)) > 0)
	{
		visit(builder);
		builder->position += builder->count;
	}
}

static void
start_table(JoinerTable *table, const JoinerStore *store)
{
	memset(&table->store, 0, offsetof(JoinerTable, found) - offsetof(JoinerTable, store));
	table->store = store;
	table->context = CurrentMemoryContext;
	if (table->nested)
		table->rehash = joiner_row_batch_create(store->layout, table->capacity);
}

/* In shared memory, if there is a pointer to set. */
static void *
allocate(const JoinerTable *table, Size size, dsa_pointer *pointer)
{
	if (pointer == NULL)
		return joiner_allocate_zeroed(size);
	*pointer = dsa_allocate_extended(table->store->area, size, DSA_ALLOC_HUGE);
	return joiner_zero(dsa_get_address(table->store->area, *pointer), size);
}

/* Aligned, so that none lies across two cache lines.  There must be one to spare. */
static void
set_buckets(JoinerTable *table, char *memory)
{
	table->buckets = (JoinerBucket *) (memory + (-(uintptr_t) memory % sizeof(JoinerBucket)));
	table->nbuckets = table->size / JOINER_BUCKET_ENTRIES;
}

static Size
bucket_bytes(const JoinerTable *table)
{
	return (table->size / JOINER_BUCKET_ENTRIES + 1) * sizeof(JoinerBucket);
}

static Size
array_bytes(const JoinerTable *table)
{
	return ((Size) table->size + 1) * sizeof(JoinerEntry);
}

static Builder *
create_builder(JoinerTable *table)
{
	Builder *builder = palloc(sizeof(Builder));

	memset(builder, 0, offsetof(Builder, rows));
	builder->table = table;
	return builder;
}

/* Returns whether it is to be an array.  The memory is not set yet. */
static bool
choose_size(Builder *builder)
{
	JoinerTable *table = builder->table;

	if (fits_array(builder))
	{
		joiner_note_switch(table->usage, JOINER_SWITCH_DENSE_ARRAY);
		return true;
	}
	table->size = (table->store->nrows / JOINER_ROWS_PER_BUCKET + 1) * JOINER_BUCKET_ENTRIES;
	return false;
}

static void
fill(Builder *builder, dsa_pointer *groups)
{
	JoinerTable *table = builder->table;

	visit_rows(builder, table->array != NULL ? fill_array : fill_buckets);
	if (builder->notes == NULL)
		return;
	table->groups = allocate(table, table->groups_size * sizeof(uint32), groups);
	place_groups(builder);
	visit_rows(builder, fill_groups);
	pfree(builder->notes);
	pfree(builder->tallies);
}

void
joiner_table_build(JoinerTable *table, const JoinerStore *store)
{
	Builder *builder = create_builder(table);

	start_table(table, store);
	if (choose_size(builder))
		table->array = joiner_allocate_zeroed(array_bytes(table));
	else
		set_buckets(table, joiner_allocate_zeroed(bucket_bytes(table)));
	fill(builder, NULL);
	pfree(builder);
}

void
joiner_table_build_filter(JoinerTable *table)
{
	MemoryContext caller = MemoryContextSwitchTo(table->context);
	Builder *builder = create_builder(table);

	Assert(table->bloom == NULL && table->buckets != NULL);
	table->bloom = joiner_bloom_create(table->store->nrows * JOINER_BLOOM_BYTES_PER_KEY);
	visit_rows(builder, fill_filter);
	joiner_note_switch(table->usage, JOINER_SWITCH_BLOOM_FILTER);
	pfree(builder);
	MemoryContextSwitchTo(caller);
}

static void
fill_share(Builder *builder, const JoinerCrew *crew)
{
	JoinerTable *table = builder->table;

	joiner_note_switch(table->usage, JOINER_SWITCH_SHARED_BUILD);
	builder->is_left = (bool *) joiner_crew_take_scratch(crew, table->store->nrows);
	joiner_crew_divide(crew, table->array != NULL ? table->size : table->nbuckets,
					   &builder->share_start, &builder->share_end);
	visit_rows(builder, table->array != NULL ? fill_share_of_array : fill_share_of_buckets);
}

void
joiner_table_build_shared(JoinerTable *table, const JoinerStore *store, JoinerSharedTable *shared)
{
	const JoinerCrew *crew = store->crew;
	Builder *builder = create_builder(table);

	start_table(table, store);
	if (crew->member == 0)
	{
		shared->is_array = choose_size(builder);
		shared->lowest_key = table->lowest_key;
		shared->size = table->size;
		allocate(table, shared->is_array ? array_bytes(table) : bucket_bytes(table),
				 &shared->entries);
	}
	joiner_crew_wait(crew);
	joiner_table_attach(table, store, shared);
	if (joiner_crew_shares(crew, store->nrows))
		fill_share(builder, crew);
	joiner_crew_wait(crew);
	if (crew->member == 0)
		fill(builder, &shared->groups);
	if (builder->is_left != NULL)
		joiner_crew_free_scratch(crew);
	else
		joiner_crew_wait(crew);
	table->groups = dsa_get_address(store->area, shared->groups);
	pfree(builder);
}

void
joiner_table_attach(JoinerTable *table, const JoinerStore *store, const JoinerSharedTable *shared)
{
	start_table(table, store);
	table->size = shared->size;
	if (shared->is_array)
		table->array = dsa_get_address(store->area, shared->entries);
	else
		set_buckets(table, dsa_get_address(store->area, shared->entries));
	table->groups = dsa_get_address(store->area, shared->groups);
	table->lowest_key = shared->lowest_key;
}

void
joiner_shared_table_free(JoinerSharedTable *shared, dsa_area *area)
{
	if (DsaPointerIsValid(shared->entries))
		dsa_free(area, shared->entries);
	if (DsaPointerIsValid(shared->groups))
		dsa_free(area, shared->groups);
	*shared = (JoinerSharedTable){0};
}

Size
joiner_table_bytes(const JoinerTable *table)
{
	return (table->array != NULL ? array_bytes(table) : bucket_bytes(table)) +
		   table->groups_size * sizeof(uint32);
}

Size
joiner_table_bytes_per_row(const JoinerTable *table)
{
	Size entries = ARRAY_ENTRIES_PER_ROW * sizeof(JoinerEntry);

	/* At worst every key has two rows.  The filter is made after the notes are freed. */
	if (table->keeps_duplicates)
		return entries + sizeof(uint32) + (sizeof(Tally) + 3 * sizeof(uint32)) / 2;
	return entries + JOINER_BLOOM_BYTES_PER_KEY;
}
