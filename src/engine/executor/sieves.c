/*
 * sieves.c
 *		Decides which keys get a sieve in the detail's scan, and fills them when that will pay.
 *
 * A sieve is handed down from reader to reader, through other joins too, to the scan that gives the
 * key's column.  So in a star join the fact table's scan tests the keys of every dimension.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "port/pg_bitutils.h"

#include "engine/cache/memory.h"
#include "engine/executor/sieves.h"
#include "engine/input/sieve.h"

/* One in so many absent keys passes, if they are spread evenly. */
#define BITS_PER_KEY 32
#define FEWEST_BITS_PER_KEY 4
#define MIN_BITS 32768
#define MAX_BITS (UINT64CONST(1) << 28)

typedef struct KeySieve
{
	JoinerSieve sieve;
	const JoinerKey *key;
	bool is_taken; /* by a scan */
} KeySieve;

struct JoinerSieves
{
	int count;
	KeySieve *sieves;
	JoinerReader *detail;
	JoinerUsage *usage;
	MemoryContext context;

	/* Since the cache was filled. */
	uint64 lookups;
	uint64 misses;
	bool filled;
};

/* Declares "each". */
#define foreach_sieve(set)                                                                         \
	for (KeySieve *each = (set)->sieves; each < (set)->sieves + (set)->count; each++)

JoinerSieves *
joiner_sieves_create(const JoinerPlan *plan, const JoinerKeys *keys, JoinerReader *detail,
					 JoinerUsage *usage)
{
	JoinerSieves *set = palloc(sizeof(JoinerSieves));
	int nkeys = keys != NULL && joiner_plan_skips_unmatched(plan, JOINER_DETAIL) ? keys->count : 0;

	*set = (JoinerSieves){.sieves = palloc(nkeys * sizeof(KeySieve)),
						  .detail = detail,
						  .usage = usage,
						  .context = CurrentMemoryContext};

	/* A sieve reads the low 32 bits of a column. */
	for (int i = 0; i < nkeys; i++)
		if (keys->keys[i].kind == JOINER_KEY_INTEGER && !keys->keys[i].nulls_match &&
			keys->keys[i].width[JOINER_DETAIL] >= (int) sizeof(uint32))
			set->sieves[set->count++] = (KeySieve){.key = &keys->keys[i]};
	return set;
}

void
joiner_sieves_add(JoinerSieves *set, const JoinerLayout *layout, JoinerRun run)
{
	foreach_sieve(set)
	{
		JoinerPackedField field = layout->fields[each->key->column[JOINER_MASTER]];

		for (JoinerRun rest = run; rest.count > 0 && each->sieve.words != NULL;)
			joiner_sieve_add(&each->sieve,
							 (uint32) joiner_row_integer(joiner_run_take(&rest, layout),
														 field.offset, field.typlen));
	}
}

/* Returns how many are taken. */
static int
offer_to_scans(JoinerSieves *set)
{
	int count = 0;

	foreach_sieve(set)
	{
		each->is_taken =
			joiner_offer_sieve(set->detail, &each->sieve, each->key->column[JOINER_DETAIL]);
		count += each->is_taken;
	}
	return count;
}

Size
joiner_sieves_fill(JoinerSieves *set, const JoinerStore *store, double rows, Size memory)
{
	int count = offer_to_scans(set);
	uint64 most_bits = pg_prevpower2_64(Min(memory * BITS_PER_BYTE / Max(count, 1) + 1, MAX_BITS));
	uint64 bits = MIN_BITS;
	MemoryContext caller;

	Assert(!set->filled);
	set->filled = true;
	while ((double) bits < rows * BITS_PER_KEY && bits < most_bits)
		bits *= 2;
	if (count == 0 || bits > most_bits || (double) bits < rows * FEWEST_BITS_PER_KEY)
		return 0;

	joiner_note_switch(set->usage, JOINER_SWITCH_SIEVE);
	caller = MemoryContextSwitchTo(set->context);
	foreach_sieve(set)
	{
		each->sieve.mask = bits - 1;
		if (each->is_taken)
			each->sieve.words = joiner_allocate_zeroed(bits / BITS_PER_BYTE);
	}
	MemoryContextSwitchTo(caller);
	for (int chunk = 0; chunk < store->nchunks; chunk++)
	{
		CHECK_FOR_INTERRUPTS();
		joiner_sieves_add(set, store->layout, joiner_store_chunk_rows(store, chunk));
	}
	return count * bits / BITS_PER_BYTE;
}

void
joiner_sieves_observe(JoinerSieves *set, const JoinerStore *store, Size memory, int lookups,
					  int found)
{
	set->lookups += lookups;
	set->misses += lookups - found;

	/* Once most lookups fail, and have cost about as much as filling will. */
	if (!set->filled && set->misses * 2 >= set->lookups &&
		set->misses >= store->nrows / 2 + JOINER_BATCH_ROWS)
		joiner_sieves_fill(set, store, (double) store->nrows, memory);
}

int
joiner_sieves_collect_dropped(JoinerSieves *set)
{
	int total = 0;

	foreach_sieve(set)
	{
		int whole = (int) each->sieve.promised;

		set->usage->rows_sieved += each->sieve.dropped;
		each->sieve.dropped = 0;
		each->sieve.promised -= whole;
		total += whole;
	}
	return total;
}

void
joiner_sieves_clear(JoinerSieves *set)
{
	foreach_sieve(set)
	{
		if (each->sieve.words != NULL)
			pfree(each->sieve.words);
		each->sieve = (JoinerSieve){0};
	}
	set->lookups = set->misses = 0;
	set->filled = false;
}
