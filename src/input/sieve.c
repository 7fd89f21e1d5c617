/*
 * sieve.c
 *		Lets a scan drop rows whose integer key the master lacks, before it does other work on them.
 */
#include "postgres.h"

#include "port/pg_bitutils.h"

#include "input/sieve.h"

int
joiner_sieve_apply(JoinerSieve *sieve, JoinerBatch *batch)
{
	JoinerSelection *live = batch->live;
	const uint64 *words = sieve->words;
	uint32 mask = sieve->mask;
	int before = live->count;
	const Datum *keys;
	Size kept = 0;

	if (words == NULL || joiner_trial_rests(&sieve->trial, before))
		return 0;

	/* A NULL may stay or go, since it matches nothing. */
	keys = joiner_batch_column(batch, sieve->column).values;

	/* Few pass, so a word of outcomes is quicker to go through than a store for each row. */
	for (int start = 0; start < before; start += JOINER_SIEVE_WORD_BITS)
	{
		const uint16 *rows = live->rows + start;
		uint64 passed = 0;

		for (int64 i = Min(before - start, JOINER_SIEVE_WORD_BITS); i-- > 0;)
		{
			uint32 bit = (uint32) keys[rows[i]] & mask;
			uint64 word = words[bit / JOINER_SIEVE_WORD_BITS];

			passed = passed << 1 | (word >> (bit % JOINER_SIEVE_WORD_BITS) & 1);
		}
		for (; passed != 0; passed &= passed - 1)
			live->rows[kept++] = rows[pg_rightmost_one_pos64(passed)];
	}
	live->count = (int) kept;
	joiner_trial_note(&sieve->trial, before, live->count);
	return before - live->count;
}
