/*
 * sifter.c
 *		Decides which keys get a sieve in the detail's scan, and fills them when that will pay.
 */
#include "postgres.h"

#include "port/pg_bitutils.h"
#include "utils/lsyscache.h"

#include "batch/operators.h"
#include "cache/memory.h"
#include "executor/sifter.h"
#include "input/sieve.h"

/* At least; so at most one in so many absent keys passes, if they are spread evenly. */
#define BITS_PER_KEY 32
#define MIN_BITS 32768
#define MAX_BITS (UINT64CONST(1) << 28)

/* A sieve reads the low 32 bits of a column. */
bool
joiner_key_suits_sieve(Expr *key)
{
	const OpExpr *op = joiner_key_operator(key);
	Expr *operand = joiner_strip_relabel(list_nth(op->args, JOINER_DETAIL));

	return !joiner_key_matches_nulls(key) && IsA(operand, Var) &&
		   joiner_key_kind(op->opno, op->inputcollid) == JOINER_KEY_INTEGER &&
		   get_typlen(castNode(Var, operand)->vartype) >= (int) sizeof(uint32);
}

JoinerSifter *
joiner_sifter_create(const JoinerPlan *plan, const JoinerKeys *keys, const JoinerColumns *detail)
{
	JoinerSifter *sifter = palloc0(sizeof(JoinerSifter));

	sifter->context = CurrentMemoryContext;
	if (keys == NULL || !joiner_plan_allows_sieves(plan))
		return sifter;
	for (const JoinerKey *key = keys->keys; key < keys->keys + keys->count; key++)
	{
		const Expr *operand = list_nth(detail->exprs, key->column[JOINER_DETAIL]);
		JoinerSieve *sieve;

		if (!joiner_key_suits_sieve(list_nth(plan->search.keys, (int) (key - keys->keys))))
			continue;
		sieve = palloc(sizeof(JoinerSieve));
		*sieve = (JoinerSieve){.target = ((const Var *) operand)->varattno - 1, .column = -1};
		sifter->sieves = lappend(sifter->sieves, sieve);
		sifter->master_columns = lappend_int(sifter->master_columns, key->column[JOINER_MASTER]);
	}
	return sifter;
}

static void
fill_sieve(JoinerSieve *sieve, const JoinerStore *store, JoinerField field, Size memory)
{
	uint64 wanted = pg_nextpower2_64(Max(store->nrows * BITS_PER_KEY, MIN_BITS));
	uint64 bits = Min(wanted, pg_prevpower2_64(Min(memory * BITS_PER_BYTE, MAX_BITS)));
	JoinerStoreScan scan = {0};
	JoinerRow *rows[JOINER_BATCH_ROWS];
	int count;

	if (bits < JOINER_SIEVE_WORD_BITS)
		return;
	sieve->words = joiner_allocate_zeroed(bits / BITS_PER_BYTE);
	sieve->mask = bits - 1;
	while ((count = joiner_store_scan(store, &scan, rows, NULL, JOINER_BATCH_ROWS)) > 0)
		for (int i = 0; i < count; i++)
			joiner_sieve_add(sieve,
							 (uint32) joiner_row_integer(rows[i], field.offset, field.typlen));
}

static void
fill_sieves(JoinerSifter *sifter, const JoinerStore *store, Size memory)
{
	MemoryContext caller = MemoryContextSwitchTo(sifter->context);
	ListCell *cell;
	ListCell *column;

	forboth(cell, sifter->sieves, column, sifter->master_columns)
	{
		JoinerSieve *sieve = lfirst(cell);

		if (sieve->column >= 0)
			fill_sieve(sieve, store, store->layout->fields[lfirst_int(column)],
					   memory / list_length(sifter->sieves));
	}
	sifter->filled = true;
	MemoryContextSwitchTo(caller);
}

void
joiner_sifter_observe(JoinerSifter *sifter, const JoinerStore *store, Size memory, int lookups,
					  int found)
{
	sifter->lookups += lookups;
	sifter->misses += lookups - found;

	/* Once most lookups fail, and have cost about as much as filling will. */
	if (!sifter->filled && sifter->misses * 2 >= sifter->lookups &&
		sifter->misses >= store->nrows / 2 + JOINER_BATCH_ROWS)
		fill_sieves(sifter, store, memory);
}

int
joiner_sifter_collect_dropped(JoinerSifter *sifter)
{
	int total = 0;
	ListCell *cell;

	foreach(cell, sifter->sieves)
	{
		JoinerSieve *sieve = lfirst(cell);
		int whole = (int) sieve->dropped;

		sieve->dropped -= whole;
		total += whole;
	}
	return total;
}

void
joiner_sifter_clear(JoinerSifter *sifter)
{
	ListCell *cell;

	foreach(cell, sifter->sieves)
	{
		JoinerSieve *sieve = lfirst(cell);

		if (sieve->words != NULL)
			pfree(sieve->words);
		*sieve = (JoinerSieve){.target = sieve->target, .column = sieve->column};
	}
	sifter->lookups = sifter->misses = 0;
	sifter->filled = false;
}
