/*
 * parts.c
 *		The parts strategy: the candidates share an element of an array, or a part of a multirange.
 *
 * Each part of a master row becomes a row of its own, and another strategy indexes those.  Where
 * one operand must lie within the other, its first part stands for all; an empty one lies within
 * any.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "utils/array.h"
#include "utils/datum.h"
#include "utils/fmgroids.h"
#include "utils/memutils.h"
#include "utils/multirangetypes.h"
#include "utils/typcache.h"

#include "engine/cache/index.h"
#include "engine/cache/memory.h"
#include "engine/cache/range/bounds.h"

/* A part's row, beside the part itself. */
#define PART_OVERHEAD 24

typedef enum PartColumn
{
	PART_VALUE,
	PART_OWNER, /* the number of the master row */
	NUM_PART_COLUMNS
} PartColumn;

/* Gives the parts of one side's operand, for one row at a time. */
typedef struct PartReader
{
	JoinerReader reader;
	JoinerBatch batch;
	JoinerSelection live;
	int column;	  /* of the operand */
	Oid function; /* the unnest that it is written in, if any */
	bool is_within;
	TypeCacheEntry *type; /* of a part */
	MemoryContext scratch;
	JoinerReader *projected; /* gives the columns that the other strategy wants */

	int count;
	int next;
	Datum *values;
	bool *nulls;
	uint32 owner;
} PartReader;

typedef struct Owner
{
	JoinerRowRef ref;
	uint64 last_given; /* the number of the opening that it was a candidate for */
} Owner;

typedef struct PartsIndex
{
	JoinerIndex index;
	PartReader sides[JOINER_NUM_SIDES];
	JoinerIndex *inner;
	JoinerLayout *layout; /* of a part's row */
	int owner_column;
	JoinerPacker *packer;
	JoinerProbe *probe;

	/* Of the last build.  The owners that are empty, and so within anything, come last. */
	const JoinerStore *store;
	Owner *owners;
	uint32 first_empty;
	uint64 opening;

	/* Of the open row. */
	uint32 next_owner; /* these are candidates without a search */
	int next_part;	   /* among the probe's rows */
	bool part_is_open;
} PartsIndex;

/* Returns whether the operand lies within any other, having nothing in it. */
static bool
split(PartReader *side, Datum operand)
{
	TypeCacheEntry *type = side->type;
	MemoryContext caller;
	bool is_empty;

	CHECK_FOR_INTERRUPTS();
	MemoryContextReset(side->scratch);
	caller = MemoryContextSwitchTo(side->scratch);
	side->next = 0;
	side->nulls = NULL;
	if (side->function == F_UNNEST_ANYARRAY)
		deconstruct_array(DatumGetArrayTypeP(operand), type->type_id, type->typlen, type->typbyval,
						  type->typalign, &side->values, &side->nulls, &side->count);
	else if (side->function == F_UNNEST_ANYMULTIRANGE)
	{
		MultirangeType *whole = DatumGetMultirangeTypeP(operand);

		side->count = (int) whole->rangeCount;
		side->values = palloc(side->count * sizeof(Datum));
		for (int i = 0; i < side->count; i++)
			side->values[i] = PointerGetDatum(multirange_get_range(type, whole, i));
	}
	else
	{
		side->values = memcpy(palloc(sizeof(Datum)), &operand, sizeof(Datum));
		side->count = !(side->is_within && RangeIsEmpty(DatumGetRangeTypeP(operand)));
	}
	MemoryContextSwitchTo(caller);
	is_empty = side->count == 0;
	if (side->is_within)
		side->count = Min(side->count, 1);
	return side->is_within && is_empty;
}

static JoinerBatch *
next_parts(JoinerReader *reader, int rows)
{
	PartReader *side = (PartReader *) reader;
	const JoinerVector *columns = side->batch.columns;
	int count = 0;

	CHECK_FOR_INTERRUPTS();
	for (; count < rows && side->next < side->count; side->next++)
	{
		columns[PART_VALUE].values[count] = side->values[side->next];
		columns[PART_OWNER].values[count] = UInt32GetDatum(side->owner);
		count += side->nulls == NULL || !side->nulls[side->next];
	}
	joiner_select_first(&side->live, count);
	return count > 0 ? &side->batch : NULL;
}

static void
forget_parts(JoinerReader *reader)
{
	((PartReader *) reader)->count = 0;
}

static Size
parts_weigh(JoinerIndex *index, const JoinerLayout *layout, const JoinerRow *row)
{
	PartsIndex *parts = (PartsIndex *) index;
	PartReader *master = &parts->sides[JOINER_MASTER];
	Size weight = 0;

	if (joiner_row_is_null(row, master->column))
		return 0;
	split(master, joiner_row_value(layout, row, &layout->fields[master->column]));
	for (int i = 0; i < master->count; i++)
		if (master->nulls == NULL || !master->nulls[i])
			weight += PART_OVERHEAD + parts->inner->bytes_per_row +
					  datumGetSize(master->values[i], master->type->typbyval, master->type->typlen);
	return weight;
}

static void
store_parts(PartsIndex *parts, JoinerStore *store)
{
	PartReader *master = &parts->sides[JOINER_MASTER];
	JoinerBatch *batch;

	while ((batch = master->projected->next(master->projected, master->batch.capacity)) != NULL)
		for (int position = 0; position < batch->live->count;)
		{
			JoinerRun run =
				joiner_pack(parts->packer, batch, &parts->probe->headers, batch->live, &position);

			joiner_store_append(store, &run, PG_UINT64_MAX, JOINER_STORE_MAX_BYTES, 0);
		}
}

static void
parts_build(JoinerIndex *index, const JoinerStore *store)
{
	PartsIndex *parts = (PartsIndex *) index;
	PartReader *master = &parts->sides[JOINER_MASTER];
	const JoinerPackedField *field = &store->layout->fields[master->column];
	JoinerStore *rows_of_parts = joiner_store_create(parts->layout, store->bytes + store->weight);
	JoinerStoreScan scan = {0};
	JoinerRow *row;
	JoinerRowRef ref;

	parts->store = store;
	parts->owners = joiner_allocate(CurrentMemoryContext, store->nrows * sizeof(Owner));
	parts->first_empty = store->nrows;
	for (master->owner = 0; joiner_store_scan(store, &scan, &row, &ref, 1) > 0;)
		if (!joiner_row_is_null(row, master->column) &&
			split(master, joiner_row_value(store->layout, row, field)))
			parts->owners[--parts->first_empty] = (Owner){ref};
		else
		{
			if (!joiner_row_is_null(row, master->column))
				store_parts(parts, rows_of_parts);
			parts->owners[master->owner++] = (Owner){ref};
		}
	parts->inner->build(parts->inner, rows_of_parts);
}

static void
parts_probe(JoinerIndex *index, JoinerProbe *probe)
{
	int column = ((PartsIndex *) index)->sides[JOINER_DETAIL].column;

	joiner_select_unless(&probe->rows, joiner_batch_column(probe->batch, column).nulls);
}

static void
parts_open(JoinerIndex *index, JoinerProbe *probe, int row)
{
	PartsIndex *parts = (PartsIndex *) index;
	PartReader *detail = &parts->sides[JOINER_DETAIL];

	detail->projected->reset(detail->projected);
	parts->next_owner = split(detail, joiner_batch_column(probe->batch, detail->column).values[row])
							? 0
							: parts->first_empty;
	parts->opening++;
	parts->next_part = parts->probe->rows.count = 0;
	parts->part_is_open = false;
}

/* Finds rows of parts for the open row; none at the end. */
static int
find_parts(PartsIndex *parts, JoinerRow **found, int max)
{
	PartReader *detail = &parts->sides[JOINER_DETAIL];
	JoinerProbe *probe = parts->probe;

	for (;;)
	{
		int count = parts->part_is_open ? parts->inner->fetch(parts->inner, found, max) : 0;

		parts->part_is_open = count == max;
		if (count > 0)
			return count;
		while (parts->next_part == probe->rows.count)
		{
			probe->batch = detail->projected->next(detail->projected, detail->batch.capacity);
			if (probe->batch == NULL)
				return 0;
			joiner_select_same(&probe->rows, probe->batch->live);
			parts->inner->probe(parts->inner, probe);
			parts->next_part = 0;
		}
		parts->inner->open(parts->inner, probe, probe->rows.rows[parts->next_part++]);
		parts->part_is_open = true;
	}
}

static int
parts_fetch(JoinerIndex *index, JoinerRow **candidates, int max)
{
	PartsIndex *parts = (PartsIndex *) index;
	int offset = parts->layout->fields[parts->owner_column].offset;
	int count = 0;
	int found;

	while (count < max && parts->next_owner < parts->store->nrows)
		candidates[count++] =
			joiner_store_row(parts->store, parts->owners[parts->next_owner++].ref);
	while (count < max && (found = find_parts(parts, candidates + count, max - count)) > 0)
	{
		CHECK_FOR_INTERRUPTS();
		for (int i = count, end = count + found; i < end; i++)
		{
			Owner *owner = &parts->owners[joiner_row_integer(candidates[i], offset, sizeof(int32))];

			if (owner->last_given != parts->opening)
				candidates[count++] = joiner_store_row(parts->store, owner->ref);
			owner->last_given = parts->opening;
		}
	}
	return count;
}

/* Returns the Var that stands for a part. */
static Var *
init_reader(PartReader *side, Expr *operand, JoinerColumns *columns, int capacity)
{
	const FuncExpr *call = (FuncExpr *) operand;
	Oid type = exprType((Node *) operand);

	side->reader = (JoinerReader){next_parts, forget_parts};
	if (is_funcclause(operand) &&
		(call->funcid == F_UNNEST_ANYARRAY || call->funcid == F_UNNEST_ANYMULTIRANGE))
		side->function = call->funcid;
	side->column =
		joiner_columns_add(columns, OidIsValid(side->function) ? linitial(call->args) : operand);
	side->type = lookup_type_cache(type, TYPECACHE_RANGE_INFO);
	side->scratch =
		AllocSetContextCreate(CurrentMemoryContext, "joiner parts", ALLOCSET_DEFAULT_SIZES);
	joiner_batch_init(&side->batch, NUM_PART_COLUMNS, capacity, NULL);
	side->batch.live = &side->live;
	for (PartColumn column = 0; column < NUM_PART_COLUMNS; column++)
	{
		joiner_batch_storage(&side->batch, column);
		side->batch.loaded[column] = true;
	}
	return makeVar(INDEX_VAR, PART_VALUE + 1, type, -1, exprCollation((Node *) operand), 0);
}

JoinerIndex *
joiner_parts_create(const JoinerSearch *search, const JoinerIndexSetup *setup)
{
	PartsIndex *parts = palloc0(sizeof(PartsIndex));
	OpExpr *term = copyObject(linitial_node(OpExpr, search->terms));
	Var *owner = makeVar(INDEX_VAR, PART_OWNER + 1, INT4OID, -1, InvalidOid, 0);
	JoinerColumns columns[JOINER_NUM_SIDES] = {0};
	JoinerIndexSetup nested = {columns,		   setup->usage,
							   setup->node,	   JOINER_GOAL_ALL_PAIRS,
							   .nested = true, .capacity = setup->capacity};
	JoinerBound bounds[JOINER_MAX_BOUNDS];

	parts->index = (JoinerIndex){parts_build, parts_probe, parts_open,
								 parts_fetch, parts_weigh, .bytes_per_row = sizeof(Owner)};
	if (search->keys != NIL)
		parts->index.keys = joiner_keys_create(search->keys, setup->columns);
	parts->sides[JOINER_DETAIL].is_within = search->containment == JOINER_DETAIL_WITHIN;
	parts->sides[JOINER_MASTER].is_within = search->containment == JOINER_MASTER_WITHIN;
	for (JoinerSide side = 0; side < JOINER_NUM_SIDES; side++)
		lfirst(list_nth_cell(term->args, side)) =
			init_reader(&parts->sides[side], list_nth(term->args, side), &setup->columns[side],
						setup->capacity);
	parts->inner =
		joiner_strategy_create(joiner_term_bounds(term, bounds) == JOINER_MAX_BOUNDS
								   ? &(JoinerSearch){JOINER_STRATEGY_RANGE, NIL, list_make1(term)}
								   : &(JoinerSearch){JOINER_STRATEGY_HASH, list_make1(term)},
							   &nested);
	parts->owner_column = joiner_columns_add(&columns[JOINER_MASTER], (Expr *) owner);
	for (JoinerSide side = 0; side < JOINER_NUM_SIDES; side++)
		parts->sides[side].projected = joiner_projection_create(
			&parts->sides[side].reader,
			joiner_scope_create(
				setup->node, setup->usage,
				ExecTypeFromExprList(list_make2(list_nth(term->args, side), owner))),
			&columns[side], setup->capacity);
	parts->layout = joiner_layout_create(columns[JOINER_MASTER].exprs);
	parts->packer = joiner_packer_create(parts->layout);
	parts->probe = palloc0(sizeof(JoinerProbe));
	return &parts->index;
}
