/*
 * sieve.c
 *		Lets a scan drop rows whose integer key the master lacks, before it does other work on them.
 */
#include "postgres.h"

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
	foreach_selected(row, live)
	{
		uint32 bit = (uint32) keys[row] & mask;

		live->rows[kept] = row;
		kept += (words[bit / JOINER_SIEVE_WORD_BITS] >> (bit % JOINER_SIEVE_WORD_BITS)) & 1;
	}
	live->count = (int) kept;
	joiner_trial_note(&sieve->trial, before, live->count);
	return before - live->count;
}
