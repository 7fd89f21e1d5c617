/*
 * sieve.h
 *		Lets a scan drop rows whose integer key the master lacks, before it does other work on them.
 *
 * It is a bit for each value of the key's low bits.  That needs no hash, is exact for keys that lie
 * close together, and is read in order when they come in order.
 */
#ifndef JOINER_SIEVE_H
#define JOINER_SIEVE_H

#include "batch/batch.h"
#include "batch/trial.h"

#define JOINER_SIEVE_WORD_BITS 64

typedef struct JoinerSieve
{
	int target; /* the key's place in the scan's target list */
	int column; /* in its table; -1 unless a reader has taken the sieve on */

	uint64 *words; /* NULL until it is filled */
	uint32 mask;   /* the number of bits, less one */
	JoinerTrial trial;
	double dropped; /* rows that the scan would have returned; an estimate if it has a filter */
} JoinerSieve;

static inline void
joiner_sieve_add(JoinerSieve *sieve, uint32 key)
{
	uint32 bit = key & sieve->mask;

	sieve->words[bit / JOINER_SIEVE_WORD_BITS] |= UINT64CONST(1) << (bit % JOINER_SIEVE_WORD_BITS);
}

/* Returns how many rows it removed from a batch of the table's columns. */
extern int joiner_sieve_apply(JoinerSieve *sieve, JoinerBatch *batch);

#endif /* JOINER_SIEVE_H */
