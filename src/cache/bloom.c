/*
 * bloom.c
 *		A filter over the master's hashes that costs one memory read a row.
 */
#include "postgres.h"

#include "common/hashfn.h"

#include "cache/bloom.h"
#include "cache/memory.h"

#define TRIAL_ROWS 2048
#define REST_ROWS (64 * TRIAL_ROWS)
#define WORTHWHILE_PASS_RATE 0.7
#define BITS_PER_PATTERN 4

uint64 joiner_bloom_patterns[JOINER_BLOOM_PATTERNS];

static void
make_patterns(void)
{
	for (uint32 i = 0; i < JOINER_BLOOM_PATTERNS * BITS_PER_PATTERN; i++)
		joiner_bloom_patterns[i / BITS_PER_PATTERN] |= UINT64CONST(1) << (murmurhash32(i) % 64);
}

JoinerBloom *
joiner_bloom_create(Size bytes)
{
	JoinerBloom *bloom = palloc0(sizeof(JoinerBloom));

	if (joiner_bloom_patterns[0] == 0)
		make_patterns();
	bloom->nwords = bytes / sizeof(uint64) + 1;
	bloom->words = joiner_allocate_zeroed(bloom->nwords * sizeof(uint64));
	return bloom;
}

void
joiner_bloom_filter(JoinerBloom *bloom, const uint32 *hashes, JoinerSelection *rows)
{
	const JoinerBloom filter = *bloom;
	int kept = 0;

	if (bloom->resting > 0)
	{
		bloom->resting -= rows->count;
		return;
	}
	foreach_selected(row, rows)
	{
		uint64 missing = joiner_bloom_bits(hashes[row]) & ~*joiner_bloom_word(&filter, hashes[row]);

		rows->rows[kept] = row;
		kept += missing == 0;
	}
	bloom->tested += rows->count;
	bloom->passed += kept;
	rows->count = kept;

	if (bloom->tested >= TRIAL_ROWS)
	{
		if (bloom->passed > bloom->tested * WORTHWHILE_PASS_RATE)
			bloom->resting = REST_ROWS;
		bloom->tested = bloom->passed = 0;
	}
}
