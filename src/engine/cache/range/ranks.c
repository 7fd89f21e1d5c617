/*
 * ranks.c
 *		Codes for values of any ordered type: their places among the master's distinct values.
 *
 * The master's values get the odd numbers, which leaves the even ones for what lies between.
 */
#include "postgres.h"

#include "access/nbtree.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "port/pg_bswap.h"
#include "utils/fmgroids.h"
#include "utils/inet.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/rangetypes.h"
#include "utils/sortsupport.h"

#include "engine/cache/range/codes.h"
#include "engine/cache/range/ranks.h"
#include "compat.h"

/* How many rows are looked up side by side. */
#define LANES 32

/* An empty range runs from beyond the top to beyond the bottom, which suits all its operators. */
typedef enum Tier
{
	TIER_FINITE, /* and IPv4 */
	TIER_UNBOUNDED,
	TIER_EMPTY,
	TIER_IPV6
} Tier;

/* A value, or an end of a range or network.  The fields are in the order in which they count. */
typedef struct Point
{
	int16 tier;	 /* negated at the bottom */
	int16 nudge; /* last of all: an excluded end lies just inside its value */
	uint32 entry;
	uint64 head; /* an abbreviated key, a code, or the first half of an address */
	uint64 tail; /* the Datum, or the second half */
} Point;

const Size joiner_ranks_bytes_per_row = sizeof(Point);

struct JoinerRanks
{
	JoinerOperandPart part[JOINER_NUM_SIDES];
	int operand_column[JOINER_NUM_SIDES];
	int value_column[JOINER_NUM_SIDES]; /* differs for a range */
	JoinerCoding coding;
	SortSupport order; /* NULL if points compare as plain numbers */
	FmgrInfo *mixed;   /* compares the detail's type with the master's, if they differ */
	MemoryContext scratch;

	Point *points;
	uint32 count;
};

static inline int
compare_values(const JoinerRanks *ranks, const Point *a, JoinerSide a_side, const Point *b)
{
	SortSupport order = ranks->order;
	int result;

	if (a_side == JOINER_DETAIL && ranks->mixed != NULL)
		return DatumGetInt32(
			FunctionCall2Coll(ranks->mixed, order->ssup_collation, a->tail, b->tail));
	if (order->abbrev_converter == NULL)
		return order->comparator(a->tail, b->tail, order);
	result = order->comparator(a->head, b->head, order);
	return result != 0 ? result : order->abbrev_full_comparator(a->tail, b->tail, order);
}

/* The second point is the master's. */
static inline int
compare_points(const JoinerRanks *ranks, const Point *a, JoinerSide a_side, const Point *b)
{
	int result = 0;

	if (a->tier != b->tier)
		return a->tier - b->tier;
	if (ranks->order == NULL && a->head != b->head)
		return (a->head > b->head) * 2 - 1;
	if (ranks->order == NULL)
		result = (a->tail > b->tail) - (a->tail < b->tail);
	else if (a->tier == TIER_FINITE)
		result = compare_values(ranks, a, a_side, b);
	return result != 0 ? result : a->nudge - b->nudge;
}

#define ST_SORT sort_points
#define ST_ELEMENT_TYPE Point
#define ST_COMPARE(a, b, ranks) compare_points(ranks, a, JOINER_MASTER, b)
#define ST_COMPARE_ARG_TYPE const JoinerRanks
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

/* A shorter mask comes first, so that a network begins before any that it strictly contains. */
static Point
network_point(const inet *network, bool is_last)
{
	uint64 halves[2] = {0};
	int bits = ip_bits(network);

	memcpy(halves, ip_addr(network), ip_addrsize(network));
	for (int i = 0; i < 2; i++, bits -= 64)
	{
		uint64 host = bits >= 64 ? 0 : PG_UINT64_MAX >> Max(bits, 0);

		halves[i] = is_last ? pg_ntoh64(halves[i]) | host : pg_ntoh64(halves[i]) & ~host;
	}
	return (Point){.tier = ip_family(network) == PGSQL_AF_INET ? TIER_FINITE : TIER_IPV6,
				   .head = halves[0],
				   .tail = halves[1],
				   .nudge = is_last ? PG_INT16_MAX : ip_bits(network)};
}

/* All but the value.  The flags are a range's last byte, whichever header it has. */
static Point
range_point(const char *range, bool is_upper)
{
	char flags = range[VARSIZE_ANY(range) - 1];
	int outwards = is_upper ? 1 : -1;

	if (flags & RANGE_EMPTY)
		return (Point){.tier = (int16) (-outwards * TIER_EMPTY)};
	if (flags & (is_upper ? RANGE_UB_INF : RANGE_LB_INF))
		return (Point){.tier = (int16) (outwards * TIER_UNBOUNDED)};
	return (Point){.nudge =
					   (int16) (flags & (is_upper ? RANGE_UB_INC : RANGE_LB_INC) ? 0 : -outwards)};
}

static Point
make_point(const JoinerRanks *ranks, JoinerOperandPart part, Datum operand, Datum value)
{
	Point point = {0};

	Assert(part == JOINER_WHOLE_VALUE || DatumGetPointer(operand) != NULL);
	if (joiner_part_is_of_network(part))
		return network_point((inet *) DatumGetPointer(operand), part == JOINER_NETWORK_LAST);
	if (part != JOINER_WHOLE_VALUE)
		point = range_point(DatumGetPointer(operand), part == JOINER_RANGE_UPPER);
	if (point.tier != TIER_FINITE)
		return point;
	if (ranks->order == NULL)
		point.head = (uint64) joiner_code(ranks->coding, value) - (uint64) PG_INT64_MIN;
	else
		point.tail = value;
	return point;
}

/* For all the points that meet, or for none. */
static Point
abbreviate(const JoinerRanks *ranks, Point point)
{
	if (ranks->order != NULL && ranks->order->abbrev_converter != NULL && point.tier == TIER_FINITE)
		point.head = ranks->order->abbrev_converter(point.tail, ranks->order);
	return point;
}

static Datum
master_value(const JoinerLayout *layout, const JoinerRow *row, int column)
{
	return joiner_row_is_null(row, column) ? 0
										   : joiner_row_value(layout, row, &layout->fields[column]);
}

static Point
master_point(const JoinerRanks *ranks, const JoinerLayout *layout, const JoinerRow *row)
{
	return make_point(ranks, ranks->part[JOINER_MASTER],
					  master_value(layout, row, ranks->operand_column[JOINER_MASTER]),
					  master_value(layout, row, ranks->value_column[JOINER_MASTER]));
}

bool
joiner_ranks_is_less(const JoinerRanks *ranks, const JoinerLayout *layout, const JoinerRow *a,
					 const JoinerRow *b)
{
	Point first = master_point(ranks, layout, a);
	Point second = master_point(ranks, layout, b);

	return compare_points(ranks, &first, JOINER_MASTER, &second) < 0;
}

void
joiner_ranks_build(JoinerRanks *ranks, const JoinerStore *store, JoinerTree *tree, int dimension)
{
	Point *points = MemoryContextAllocHuge(CurrentMemoryContext, tree->count * sizeof(Point));
	uint32 distinct = 0;

	for (uint32 i = 0; i < tree->count; i++)
	{
		const JoinerRow *row = joiner_store_row(store, tree->entries[i].ref);

		CHECK_FOR_INTERRUPTS();
		points[i] = abbreviate(ranks, master_point(ranks, store->layout, row));
		points[i].entry = i;
	}
	sort_points(points, tree->count, ranks);
	for (uint32 i = 0; i < tree->count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (i == 0 || compare_points(ranks, &points[i], JOINER_MASTER, &points[distinct - 1]) != 0)
			points[distinct++] = points[i];
		tree->entries[points[i].entry].codes[dimension] = (int64) distinct * 2 - 1;
	}
	ranks->points = points;
	ranks->count = distinct;
}

/* Binary searches that take each step together, so that their cache misses overlap. */
static void
rank_points(const JoinerRanks *ranks, const Point *sought, int count, int64 *codes)
{
	uint32 places[LANES] = {0};

	for (uint32 length = ranks->count; length > 1; length -= length / 2)
	{
		uint32 half = length / 2;

		CHECK_FOR_INTERRUPTS();
		for (int i = 0; i < count; i++)
		{
			int order =
				compare_points(ranks, &sought[i], JOINER_DETAIL, &ranks->points[places[i] + half]);

			places[i] += half & -(uint32) (order >= 0);
			joiner_prefetch(&ranks->points[places[i] + (length - half) / 2]);
		}
	}
	for (int i = 0; i < count; i++)
	{
		int order = compare_points(ranks, &sought[i], JOINER_DETAIL, &ranks->points[places[i]]);

		codes[sought[i].entry] = (int64) places[i] * 2 + 1 + (order > 0) - (order < 0);
	}
}

void
joiner_ranks_look_up(JoinerRanks *ranks, JoinerBatch *detail, const JoinerSelection *rows,
					 int64 *codes)
{
	JoinerVector operands = joiner_batch_column(detail, ranks->operand_column[JOINER_DETAIL]);
	JoinerVector values = joiner_batch_column(detail, ranks->value_column[JOINER_DETAIL]);
	MemoryContext caller = MemoryContextSwitchTo(ranks->scratch);

	Assert(ranks->count > 0);
	for (int done = 0; done < rows->count; done += LANES)
	{
		int count = Min(LANES, rows->count - done);
		Point sought[LANES];

		for (int i = 0; i < count; i++)
		{
			int row = rows->rows[done + i];

			sought[i] = abbreviate(ranks, make_point(ranks, ranks->part[JOINER_DETAIL],
													 operands.values[row], values.values[row]));
			sought[i].entry = row;
		}
		rank_points(ranks, sought, count, codes);
		MemoryContextReset(ranks->scratch);
	}
	MemoryContextSwitchTo(caller);
}

/* As a column of its own, the end of a range is aligned, and counts against the memory budget. */
static Expr *
value_expression(const JoinerBound *bound, JoinerSide side)
{
	Expr *operand = bound->operand[side];
	JoinerOperandPart part = bound->part[side];

	if (part != JOINER_RANGE_LOWER && part != JOINER_RANGE_UPPER)
		return operand;
	return (Expr *) makeFuncExpr(part == JOINER_RANGE_LOWER ? F_LOWER_ANYRANGE : F_UPPER_ANYRANGE,
								 get_range_subtype(getBaseType(exprType((Node *) operand))),
								 list_make1(operand), bound->collation, InvalidOid,
								 COERCE_EXPLICIT_CALL);
}

static void
prepare_order(JoinerRanks *ranks, const JoinerBound *bound)
{
	Oid detail = bound->type[JOINER_DETAIL];
	Oid master = bound->type[JOINER_MASTER];

	ranks->order = palloc0(sizeof(SortSupportData));
	ranks->order->ssup_cxt = CurrentMemoryContext;
	ranks->order->ssup_collation = bound->collation;
	ranks->order->abbreviate = detail == master;
	PrepareSortSupportFromOrderingOp(
		get_opfamily_member(bound->family, master, master, BTLessStrategyNumber), ranks->order);

	/* The operator led to another family, in which it means "greater". */
	if (ranks->order->ssup_reverse)
	{
		ranks->order->abbrev_converter = NULL;
		PrepareSortSupportComparisonShim(
			get_opfamily_proc(bound->family, master, master, BTORDER_PROC), ranks->order);
	}
	if (detail == master)
		return;
	ranks->mixed = palloc(sizeof(FmgrInfo));
	fmgr_info(get_opfamily_proc(bound->family, detail, master, BTORDER_PROC), ranks->mixed);
}

JoinerRanks *
joiner_ranks_create(const JoinerBound *bound, JoinerColumns columns[JOINER_NUM_SIDES])
{
	JoinerRanks *ranks = palloc0(sizeof(JoinerRanks));

	for (JoinerSide side = 0; side < JOINER_NUM_SIDES; side++)
	{
		ranks->part[side] = bound->part[side];

		/* The bytes of a range or network are read here; other values go to their comparators. */
		ranks->operand_column[side] =
			bound->part[side] == JOINER_WHOLE_VALUE
				? joiner_columns_add(&columns[side], bound->operand[side])
				: joiner_columns_add_detoasted(&columns[side], bound->operand[side]);
		ranks->value_column[side] =
			joiner_columns_add(&columns[side], value_expression(bound, side));
	}
	ranks->coding = joiner_bound_coding(bound, JOINER_MASTER);
	if (ranks->coding == JOINER_NO_CODING && OidIsValid(bound->family))
		prepare_order(ranks, bound);
	ranks->scratch =
		AllocSetContextCreate(CurrentMemoryContext, "joiner ranks", ALLOCSET_SMALL_SIZES);
	return ranks;
}
