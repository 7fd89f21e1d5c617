/*
 * keys.c
 *		Hashes and compares the equality keys of a join.
 *
 * Each loop is written once, and compiled for every kind of key.  A value that is stored compressed
 * or out of line stays so, in the cache and in files, and is expanded only while it is looked at.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "engine/batch/operators.h"
#include "engine/cache/keys.h"

/* Calls a function whose first argument is the kind, with that argument a constant. */
#define SPECIALISE(function, kind, ...)                                                            \
	((kind) == JOINER_KEY_INTEGER	? function(JOINER_KEY_INTEGER, __VA_ARGS__)                    \
	 : (kind) == JOINER_KEY_BYTES	? function(JOINER_KEY_BYTES, __VA_ARGS__)                      \
	 : (kind) == JOINER_KEY_PADDED	? function(JOINER_KEY_PADDED, __VA_ARGS__)                     \
	 : (kind) == JOINER_KEY_UUID	? function(JOINER_KEY_UUID, __VA_ARGS__)                       \
	 : (kind) == JOINER_KEY_NUMERIC ? function(JOINER_KEY_NUMERIC, __VA_ARGS__)                    \
									: function(JOINER_KEY_OTHER, __VA_ARGS__))

static void
look_up_functions(JoinerKey *key, Oid opno)
{
	Oid hash[JOINER_NUM_SIDES];
	Oid master_opno;

	if (!get_op_hash_functions(opno, &hash[JOINER_DETAIL], &hash[JOINER_MASTER]) ||
		!get_compatible_hash_operators(opno, NULL, &master_opno))
		elog(ERROR, "operator %u cannot be hashed", opno);
	for (JoinerSide side = 0; side < JOINER_NUM_SIDES; side++)
		fmgr_info(hash[side], &key->hash[side]);
	fmgr_info(get_opcode(opno), &key->equal[JOINER_DETAIL]);
	fmgr_info(get_opcode(master_opno), &key->equal[JOINER_MASTER]);
}

JoinerKeys *
joiner_keys_create(List *clauses, JoinerColumns columns[JOINER_NUM_SIDES])
{
	JoinerKeys *keys = palloc0(sizeof(JoinerKeys));
	ListCell *cell;

	keys->keys = palloc0(list_length(clauses) * sizeof(JoinerKey));
	foreach(cell, clauses)
	{
		JoinerKey *key = &keys->keys[keys->count++];
		OpExpr *op = joiner_key_operator(lfirst(cell));

		joiner_operator_function(op->opno);
		key->kind = joiner_key_kind(op->opno, op->inputcollid);
		key->nulls_match = joiner_key_matches_nulls(lfirst(cell));
		key->collation = op->inputcollid;
		for (JoinerSide side = 0; side < JOINER_NUM_SIDES; side++)
		{
			Expr *operand = list_nth(op->args, side);

			key->column[side] = joiner_columns_add(&columns[side], operand);
			key->width[side] = get_typlen(exprType((Node *) operand));
		}
		if (key->kind != JOINER_KEY_OTHER)
			continue;
		look_up_functions(key, op->opno);
		if (keys->scratch == NULL)
			keys->scratch =
				AllocSetContextCreate(CurrentMemoryContext, "joiner keys", ALLOCSET_DEFAULT_SIZES);
	}
	return keys;
}

static uint32
call_hash(JoinerKeys *keys, JoinerKey *key, JoinerSide side, Datum value)
{
	MemoryContext caller = MemoryContextSwitchTo(keys->scratch);
	uint32 hash = DatumGetUInt32(FunctionCall1Coll(&key->hash[side], key->collation, value));

	MemoryContextSwitchTo(caller);
	MemoryContextReset(keys->scratch);
	CHECK_FOR_INTERRUPTS();
	return hash;
}

static bool
call_equal(JoinerKeys *keys, JoinerKey *key, JoinerSide side, Datum value, Datum master_value)
{
	LOCAL_FCINFO(call, 2);
	MemoryContext caller = MemoryContextSwitchTo(keys->scratch);
	bool equal;

	InitFunctionCallInfoData(*call, &key->equal[side], 2, key->collation, NULL, NULL);
	call->args[0] = (NullableDatum){value, false};
	call->args[1] = (NullableDatum){master_value, false};
	equal = DatumGetBool(FunctionCallInvoke(call));
	MemoryContextSwitchTo(caller);
	MemoryContextReset(keys->scratch);
	CHECK_FOR_INTERRUPTS();
	return equal && !call->isnull;
}

static Datum
expand(Datum value)
{
	CHECK_FOR_INTERRUPTS();
	return PointerGetDatum(PG_DETOAST_DATUM_PACKED(value));
}

static void
free_expanded(Datum expanded, Datum value)
{
	if (expanded != value)
		pfree(DatumGetPointer(expanded));
}

static pg_noinline uint64
hash_toasted(JoinerKeyKind kind, uint64 state, Datum value)
{
	Datum expanded = expand(value);

	state = joiner_hash_key_bytes(state, joiner_key_bytes(kind, expanded));
	free_expanded(expanded, value);
	return state;
}

static pg_noinline bool
toasted_are_equal(JoinerKeyKind kind, Datum a, Datum b)
{
	Datum first = expand(a);
	Datum second = expand(b);
	bool equal =
		joiner_key_bytes_equal(joiner_key_bytes(kind, first), joiner_key_bytes(kind, second));

	free_expanded(first, a);
	free_expanded(second, b);
	return equal;
}

static pg_attribute_always_inline uint32
hash_value(JoinerKeyKind kind, JoinerKeys *keys, JoinerKey *key, JoinerSide side, int width,
		   uint64 state, Datum value)
{
	if (kind == JOINER_KEY_INTEGER)
		state = joiner_hash_step(state, joiner_datum_integer(value, width));
	else if (kind == JOINER_KEY_OTHER)
		state = joiner_hash_step(state, call_hash(keys, key, side, value));
	else if (joiner_key_is_toasted(kind, value))
		state = hash_toasted(kind, state, value);
	else
		state = joiner_hash_key_bytes(state, joiner_key_bytes(kind, value));
	return joiner_hash_finish(state);
}

static pg_attribute_always_inline void
hash_column(JoinerKeyKind kind, JoinerKeys *keys, JoinerKey *key, JoinerSide side,
			JoinerBatch *batch, JoinerHeaders *headers)
{
	JoinerVector vector = joiner_batch_column(batch, key->column[side]);
	const JoinerSelection *live = batch->live;
	bool is_first = key == keys->keys;
	int width = key->width[side];

	if (is_first && !joiner_may_have_nulls(vector))
	{
		if (kind == JOINER_KEY_INTEGER && width == sizeof(int32))
			foreach_selected(row, live)
				headers->hashes[row] =
					hash_value(kind, keys, key, side, sizeof(int32), 0, vector.values[row]);
		else
			foreach_selected(row, live)
				headers->hashes[row] =
					hash_value(kind, keys, key, side, width, 0, vector.values[row]);
		return;
	}
	foreach_selected(row, live)
	{
		/* In the high half, which small integers leave alone. */
		uint64 state = is_first ? 0 : (uint64) headers->hashes[row] << 32;

		if (unlikely(vector.nulls[row]))
		{
			headers->keyless[row] |= !key->nulls_match;
			headers->hashes[row] = joiner_hash_finish(~state);
		}
		else
			headers->hashes[row] =
				hash_value(kind, keys, key, side, width, state, vector.values[row]);
	}
}

void
joiner_keys_hash(JoinerKeys *keys, JoinerSide side, JoinerBatch *batch, JoinerHeaders *headers)
{
	Assert(keys->count > 0);
	memset(headers->keyless, false, joiner_selection_end(batch->live) * sizeof(bool));
	for (JoinerKey *key = keys->keys; key < keys->keys + keys->count; key++)
		SPECIALISE(hash_column, key->kind, keys, key, side, batch, headers);
}

/* What a comparison needs, where the compiler can see that it does not change. */
typedef struct Comparison
{
	JoinerKeys *keys;
	JoinerKey *key;
	JoinerSide side; /* of the value that is compared with a master row's */
	int width;
	JoinerLayout layout;
	JoinerPackedField field;
} Comparison;

static inline Comparison
comparison_for(JoinerKeys *keys, JoinerKey *key, JoinerSide side, const JoinerLayout *layout)
{
	return (Comparison){
		keys, key, side, key->width[side], *layout, layout->fields[key->column[JOINER_MASTER]]};
}

static pg_attribute_always_inline bool
equals_field(JoinerKeyKind kind, const Comparison *with, Datum value, const JoinerRow *master)
{
	Datum master_value;

	if (kind == JOINER_KEY_INTEGER)
		return joiner_datum_integer(value, with->width) ==
			   joiner_row_integer(master, with->field.offset, with->field.typlen);
	master_value = joiner_row_value(&with->layout, master, &with->field);
	if (kind == JOINER_KEY_OTHER)
		return call_equal(with->keys, with->key, with->side, value, master_value);
	if (joiner_key_is_toasted(kind, value) || joiner_key_is_toasted(kind, master_value))
		return toasted_are_equal(kind, value, master_value);

	/* Equal values mostly have the same padding too. */
	if (kind == JOINER_KEY_PADDED &&
		joiner_key_bytes_equal(joiner_key_bytes(JOINER_KEY_BYTES, value),
							   joiner_key_bytes(JOINER_KEY_BYTES, master_value)))
		return true;
	return joiner_key_bytes_equal(joiner_key_bytes(kind, value),
								  joiner_key_bytes(kind, master_value));
}

static pg_attribute_always_inline void
verify_rows(JoinerKeyKind kind, const Comparison *with, JoinerVector vector, bool nulls_match,
			JoinerRow *const *masters, JoinerSelection *rows, JoinerSelection *unequal)
{
	int row_size = with->layout.fixed_size;
	Size kept = 0;

	foreach_first_selected(row, rows)
		joiner_row_prefetch(masters[row], row_size);
	foreach_selected(row, rows)
	{
		bool isnull = nulls_match && vector.nulls[row];
		bool master_isnull = nulls_match && joiner_row_is_null(masters[row], with->field.column);

		joiner_row_prefetch(masters[selected_ahead(row, rows)], row_size);
		if (likely(isnull || master_isnull
					   ? isnull == master_isnull
					   : equals_field(kind, with, vector.values[row], masters[row])))
			rows->rows[kept++] = row;
		else
			unequal->rows[unequal->count++] = row;
	}
	rows->count = (int) kept;
}

static pg_attribute_always_inline void
verify_column(JoinerKeyKind kind, JoinerKeys *keys, JoinerKey *key, JoinerBatch *detail,
			  const JoinerLayout *layout, JoinerRow *const *masters, JoinerSelection *rows,
			  JoinerSelection *unequal)
{
	JoinerVector vector = joiner_batch_column(detail, key->column[JOINER_DETAIL]);
	Comparison with = comparison_for(keys, key, JOINER_DETAIL, layout);

	if (key->nulls_match)
		verify_rows(kind, &with, vector, true, masters, rows, unequal);
	else
		verify_rows(kind, &with, vector, false, masters, rows, unequal);
}

void
joiner_keys_verify(JoinerKeys *keys, JoinerBatch *detail, const JoinerLayout *layout,
				   JoinerRow *const *masters, JoinerSelection *rows, JoinerSelection *unequal)
{
	for (JoinerKey *key = keys->keys; key < keys->keys + keys->count; key++)
		SPECIALISE(verify_column, key->kind, keys, key, detail, layout, masters, rows, unequal);
}

bool
joiner_keys_same(JoinerKeys *keys, const JoinerLayout *layout, const JoinerRow *a,
				 const JoinerRow *b)
{
	for (JoinerKey *key = keys->keys; key < keys->keys + keys->count; key++)
	{
		Comparison with = comparison_for(keys, key, JOINER_MASTER, layout);
		int column = with.field.column;

		if (joiner_row_is_null(a, column) != joiner_row_is_null(b, column))
			return false;
		if (!joiner_row_is_null(a, column) &&
			!SPECIALISE(equals_field, key->kind, &with, joiner_row_value(layout, a, &with.field),
						b))
			return false;
	}
	return true;
}
