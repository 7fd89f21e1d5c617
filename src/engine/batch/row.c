/*
 * row.c
 *		Lays out packed rows, and reads them.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"

#include "engine/batch/row.h"
#include "compat.h"

/* Strictest alignment last, so that narrow values fill the gap after the header. */
static int
place_fixed_fields(JoinerLayout *layout, int offset)
{
	static const char alignments[] = {TYPALIGN_CHAR, TYPALIGN_SHORT, TYPALIGN_INT, TYPALIGN_DOUBLE};

	for (int i = 0; i < (int) lengthof(alignments); i++)
	{
		if (alignments[i] == TYPALIGN_INT && layout->nvariable > 0)
		{
			layout->size_offset = INTALIGN(offset);
			offset = layout->size_offset + (int) sizeof(uint32);
		}
		for (int column = 0; column < layout->nfields; column++)
		{
			JoinerPackedField *field = &layout->fields[column];

			if (field->typlen > 0 && field->typalign == alignments[i])
			{
				field->offset = (int) att_align_nominal(offset, field->typalign);
				offset = field->offset + field->typlen;
			}
		}
	}
	return offset;
}

JoinerLayout *
joiner_layout_create(List *exprs)
{
	JoinerLayout *layout = palloc0(sizeof(JoinerLayout));
	int null_bytes = (list_length(exprs) + BITS_PER_BYTE - 1) / BITS_PER_BYTE;
	ListCell *cell;

	layout->fields = palloc0(list_length(exprs) * sizeof(JoinerPackedField));
	layout->variable = palloc(list_length(exprs) * sizeof(JoinerPackedField *));
	foreach(cell, exprs)
	{
		JoinerPackedField *field = &layout->fields[layout->nfields];
		Oid type = exprType(lfirst(cell));

		field->column = layout->nfields++;
		get_typlenbyvalalign(type, &field->typlen, &field->typbyval, &field->typalign);
		if (field->typlen < 0)
		{
			field->packable = field->typlen == -1 && get_typstorage(type) != TYPSTORAGE_PLAIN;
			field->offset = layout->nvariable;
			layout->variable[layout->nvariable++] = field;
		}
	}
	layout->fixed_end = place_fixed_fields(layout, (int) offsetof(JoinerRow, nulls) + null_bytes);
	if (layout->nvariable == 0)
		layout->fixed_size = TYPEALIGN(JOINER_ROW_ALIGNMENT, layout->fixed_end);
	layout->null_row = palloc0(layout->fixed_end);
	memset(layout->null_row->nulls, 0xFF, null_bytes);
	return layout;
}

int
joiner_layout_reserve(JoinerLayout *layout, Size bytes)
{
	int offset = TYPEALIGN(JOINER_ROW_ALIGNMENT, layout->fixed_end);

	layout->fixed_end = offset + (int) TYPEALIGN(JOINER_ROW_ALIGNMENT, bytes);
	if (layout->fixed_size > 0)
		layout->fixed_size = layout->fixed_end;
	return offset;
}

/* Finds the value that starts at *offset or after its padding, and moves *offset past it. */
static inline Datum
step_over(const JoinerRow *row, const JoinerPackedField *field, Size *offset)
{
	const char *start = (const char *) row;
	const char *value;

	*offset = att_align_pointer(*offset, field->typalign, field->typlen, start + *offset);
	value = start + *offset;
	*offset = att_addlength_pointer(*offset, field->typlen, value);
	return PointerGetDatum(value);
}

Datum
joiner_row_variable_value(const JoinerLayout *layout, const JoinerRow *row,
						  const JoinerPackedField *field)
{
	Size offset = layout->fixed_end;

	for (int i = 0; i < field->offset; i++)
		if (!joiner_row_is_null(row, layout->variable[i]->column))
			step_over(row, layout->variable[i], &offset);
	return step_over(row, field, &offset);
}

/* Each is found by stepping over the ones before, so they are all read together. */
static void
unpack_variable(const JoinerLayout *layout, JoinerRow *const *rows, JoinerBatch *batch,
				int first_column)
{
	Size offsets[JOINER_BATCH_ROWS];

	foreach_selected(row, batch->live)
		offsets[row] = layout->fixed_end;
	for (int i = 0; i < layout->nvariable; i++)
	{
		JoinerPackedField field = *layout->variable[i];
		JoinerVector vector = joiner_batch_storage(batch, first_column + field.column);

		foreach_selected(row, batch->live)
		{
			bool isnull = joiner_row_is_null(rows[row], field.column);

			vector.nulls[row] = isnull;
			vector.values[row] = isnull ? (Datum) 0 : step_over(rows[row], &field, &offsets[row]);
		}
		batch->loaded[first_column + field.column] = true;
	}
}

/* Returns whether any of the values is NULL. */
static pg_attribute_always_inline bool
unpack_fixed(JoinerPackedField field, JoinerRow *const *rows, const JoinerSelection *live,
			 Datum *values, bool typbyval, int typlen)
{
	bits8 nulls = 0;

	foreach_selected(row, live)
	{
		const JoinerRow *packed = rows[row];

		nulls |= packed->nulls[field.column / BITS_PER_BYTE];
		values[row] = fetch_att((const char *) packed + field.offset, typbyval, typlen);
	}
	return (nulls >> (field.column % BITS_PER_BYTE)) & 1;
}

void
joiner_rows_unpack(const JoinerLayout *layout, JoinerRow *const *rows, int field,
				   JoinerBatch *batch, int first_column)
{
	JoinerPackedField wanted = layout->fields[field];
	JoinerVector vector;
	bool has_nulls;

	if (wanted.typlen < 0)
	{
		unpack_variable(layout, rows, batch, first_column);
		return;
	}
	vector = joiner_batch_storage(batch, first_column + field);
	if (wanted.typbyval && wanted.typlen == sizeof(Datum))
		has_nulls = unpack_fixed(wanted, rows, batch->live, vector.values, true, sizeof(Datum));
	else if (wanted.typbyval && wanted.typlen == sizeof(int32))
		has_nulls = unpack_fixed(wanted, rows, batch->live, vector.values, true, sizeof(int32));
	else
		has_nulls =
			unpack_fixed(wanted, rows, batch->live, vector.values, wanted.typbyval, wanted.typlen);

	if (has_nulls)
		foreach_selected(row, batch->live)
			vector.nulls[row] = joiner_row_is_null(rows[row], field);
	else
		joiner_batch_set_no_nulls(batch, first_column + field);
}

static void
row_batch_load(JoinerBatch *batch, int column)
{
	JoinerRowBatch *packed = (JoinerRowBatch *) batch;

	joiner_rows_unpack(packed->layout, packed->rows, column, batch, 0);
}

JoinerRowBatch *
joiner_row_batch_create(const JoinerLayout *layout, int capacity)
{
	JoinerRowBatch *batch = palloc(sizeof(JoinerRowBatch));

	joiner_batch_init(&batch->batch, layout->nfields, capacity, row_batch_load);
	batch->layout = layout;
	return batch;
}

JoinerBatch *
joiner_row_batch_start(JoinerRowBatch *batch, int count)
{
	joiner_select_first(&batch->live, count);
	joiner_batch_start(&batch->batch, &batch->live);
	return &batch->batch;
}
