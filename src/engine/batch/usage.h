/*
 * usage.h
 *		What the node did, over all of its scans, for EXPLAIN ANALYZE.
 */
#ifndef JOINER_USAGE_H
#define JOINER_USAGE_H

/* The things that the node turns to while it runs. */
typedef enum JoinerSwitch
{
	JOINER_SWITCH_LOOP_TO_CACHE,
	JOINER_SWITCH_SWAPPED_SIDES,
	JOINER_SWITCH_KEPT_CACHE,
	JOINER_SWITCH_STASH,
	JOINER_SWITCH_SKIPPED_LOOP,
	JOINER_SWITCH_SHARED_CACHE,
	JOINER_SWITCH_SHARED_BUILD,
	JOINER_SWITCH_KEY_LISTS,
	JOINER_SWITCH_DENSE_ARRAY,
	JOINER_SWITCH_KEYS_ONLY,
	JOINER_SWITCH_SUSPECT_ROWS,
	JOINER_SWITCH_SIEVE,
	JOINER_SWITCH_BLOOM_FILTER,
	JOINER_SWITCH_SPILL,
	JOINER_SWITCH_SLABS,
	JOINER_SWITCH_ARMS_IN_TURN,
	JOINER_SWITCH_SINGLE_ROWS,
	JOINER_SWITCH_FULL_BATCHES,
	JOINER_SWITCH_CUT_BATCHES,
	JOINER_SWITCH_EARLY_STOP,
	JOINER_SWITCH_SORTED_ROWS,
	JOINER_SWITCH_SORTED_FILE,
	JOINER_SWITCH_LONG_NUMBERS,
	JOINER_SWITCH_SPILLED_GROUPS,
	JOINER_SWITCH_FLUSHED_GROUPS,
	JOINER_NUM_SWITCHES
} JoinerSwitch;

/* Why the join went as it did. */
typedef enum JoinerReason
{
	JOINER_REASON_NONE,
	JOINER_REASON_NOTHING_TO_SEARCH,
	JOINER_REASON_INNER_TOO_LARGE,
	JOINER_REASON_SERIALIZABLE,
	JOINER_REASON_PARTITIONS_MAY_DIFFER,
	JOINER_REASON_SIDE_EFFECTS,
	JOINER_REASON_OPERAND_MAY_FAIL,
	JOINER_REASON_LOOP_WAS_DEAR,
	JOINER_REASON_LOOP_WOULD_BE_DEAR,
	JOINER_REASON_DETAIL_IS_EMPTY,
	JOINER_REASON_DETAIL_IS_SMALLER,
	JOINER_REASON_DETAIL_IS_UNCHANGED
} JoinerReason;

typedef struct JoinerUsage
{
	uint32 switches;	 /* a bit for each that was crossed */
	JoinerReason reason; /* of the last decision */
	uint64 rows_looped;	 /* outer rows that the nested loop joined */
	uint64 rows_cached;
	uint64 rows_sieved;
	uint64 rows_bloom_filtered;
	uint64 keys_looked_up; /* in a local table */
	uint64 later_passes;
	uint64 bytes_spilled;
	Size peak_memory;
} JoinerUsage;

static inline void
joiner_note_switch(JoinerUsage *usage, JoinerSwitch crossed)
{
	usage->switches |= (uint32) 1 << crossed;
}

static inline bool
joiner_crossed_switch(const JoinerUsage *usage, JoinerSwitch crossed)
{
	return (usage->switches >> crossed) & 1;
}

#endif /* JOINER_USAGE_H */
