/*
 * packer.c
 *		Packs rows of a batch.
 */
#include "postgres.h"

#include "access/detoast.h"
#include "utils/memutils.h"

#include "engine/batch/packer.h"
#include "compat.h"

#define BUFFER_SIZE ((Size) 32 * 1024)

struct JoinerPacker
{
	const JoinerLayout *layout;
	char *buffer;
	Size buffer_size; /* more than BUFFER_SIZE once a single row was */
	uint32 starts[JOINER_BATCH_ROWS];
};

JoinerPacker *
joiner_packer_create(const JoinerLayout *layout)
{
	JoinerPacker *packer = palloc(sizeof(JoinerPacker));

	packer->layout = layout;
	packer->buffer = palloc(BUFFER_SIZE);
	packer->buffer_size = BUFFER_SIZE;
	return packer;
}

/* Writes a value at or after "offset", unless "row" is NULL, and returns where it ends. */
static pg_attribute_always_inline Size
put_variable(char *row, Size offset, const JoinerPackedField *field, char *value)
{
	char *flattened = NULL;
	Size size;

	if (field->typlen != -1)
		size = strlen(value) + 1;
	else if (VARATT_IS_SHORT(value) && !VARATT_IS_EXTERNAL(value))
		size = VARSIZE_SHORT(value);
	else if (VARATT_IS_EXTERNAL_ONDISK(value))
		size = VARSIZE_EXTERNAL(value);
	else if (field->packable && VARATT_CAN_MAKE_SHORT(value))
	{
		size = VARATT_CONVERTED_SHORT_SIZE(value);
		if (row != NULL)
		{
			SET_VARSIZE_SHORT(row + offset, size);
			memcpy(row + offset + VARHDRSZ_SHORT, VARDATA(value), size - VARHDRSZ_SHORT);
		}
		return offset + size;
	}
	else
	{
		/* An expanded or indirect value points into memory that will not last. */
		if (VARATT_IS_EXTERNAL(value))
			value = flattened = (char *) detoast_attr((struct varlena *) value);
		offset = att_align_nominal(offset, field->typalign);
		size = VARSIZE(value);
	}
	if (row != NULL)
		memcpy(row + offset, value, size);
	if (flattened != NULL)
		pfree(flattened);
	return offset + size;
}

/* Likewise for all such values of a row; returns the row's size. */
static pg_attribute_always_inline Size
put_variable_fields(char *packed, const JoinerLayout *layout, const JoinerBatch *batch, int row)
{
	Size offset = layout->fixed_end;

	for (int i = 0; i < layout->nvariable; i++)
	{
		const JoinerPackedField *field = layout->variable[i];
		const JoinerVector *vector = &batch->columns[field->column];

		if (!vector->nulls[row])
			offset = put_variable(packed, offset, field, DatumGetPointer(vector->values[row]));
		else if (packed != NULL)
			((JoinerRow *) packed)->nulls[field->column / BITS_PER_BYTE] |=
				1 << (field->column % BITS_PER_BYTE);
	}
	return TYPEALIGN(JOINER_ROW_ALIGNMENT, offset);
}

/* Gives as many rows as fit, and at least one, their place in a zeroed buffer. */
static JoinerRun
place_rows(JoinerPacker *packer, const JoinerBatch *batch, const uint16 *rows, int count)
{
	const JoinerLayout *layout = packer->layout;
	JoinerRun run = {0};

	for (; run.count < count; run.count++)
	{
		Size size = layout->fixed_size > 0
						? layout->fixed_size
						: put_variable_fields(NULL, layout, batch, rows[run.count]);

		if (run.bytes + size > BUFFER_SIZE && run.count > 0)
			break;
		packer->starts[run.count] = run.bytes;
		run.bytes += size;
	}
	if (run.bytes > packer->buffer_size)
	{
		if (!AllocSizeIsValid(run.bytes))
			ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
					errmsg("row of %zu bytes is too large to join", run.bytes),
					errhint("Select fewer large columns."));
		packer->buffer = repalloc(packer->buffer, run.bytes);
		packer->buffer_size = run.bytes;
	}
	run.start = memset(packer->buffer, 0, run.bytes);
	return run;
}

static pg_attribute_always_inline void
put_fixed(const JoinerPacker *packer, JoinerPackedField field, JoinerVector vector,
		  const uint16 *rows, int count, bool typbyval, int typlen)
{
	char *buffer = packer->buffer;

	for (int i = 0; i < count; i++)
	{
		char *packed = buffer + packer->starts[i];
		Datum value = vector.values[rows[i]];

		if (vector.nulls[rows[i]])
			((JoinerRow *) packed)->nulls[field.column / BITS_PER_BYTE] |=
				1 << (field.column % BITS_PER_BYTE);
		else if (typbyval)
			store_att_byval(packed + field.offset, value, typlen);
		else
			memcpy(packed + field.offset, DatumGetPointer(value), typlen);
	}
}

static void
put_fixed_field(const JoinerPacker *packer, JoinerPackedField field, JoinerVector vector,
				const uint16 *rows, int count)
{
	if (field.typbyval && field.typlen == sizeof(Datum))
		put_fixed(packer, field, vector, rows, count, true, sizeof(Datum));
	else if (field.typbyval && field.typlen == sizeof(int32))
		put_fixed(packer, field, vector, rows, count, true, sizeof(int32));
	else
		put_fixed(packer, field, vector, rows, count, field.typbyval, field.typlen);
}

JoinerRun
joiner_pack(JoinerPacker *packer, JoinerBatch *batch, const JoinerHeaders *headers,
			const JoinerSelection *rows, int *position)
{
	const JoinerLayout *layout = packer->layout;
	const uint16 *numbers = rows->rows + *position;
	JoinerRun run;

	for (int column = 0; column < layout->nfields; column++)
		joiner_batch_column(batch, column);
	run = place_rows(packer, batch, numbers, rows->count - *position);

	for (int i = 0; i < run.count; i++)
	{
		JoinerRow *packed = (JoinerRow *) (run.start + packer->starts[i]);

		packed->hash = headers->hashes[numbers[i]];
		packed->matched = headers->matched[numbers[i]];
		packed->keyless = headers->keyless[numbers[i]];
	}
	for (int column = 0; column < layout->nfields; column++)
		if (layout->fields[column].typlen > 0)
			put_fixed_field(packer, layout->fields[column], batch->columns[column], numbers,
							run.count);
	for (int i = 0; i < run.count && layout->nvariable > 0; i++)
	{
		char *packed = run.start + packer->starts[i];

		*(uint32 *) (packed + layout->size_offset) =
			put_variable_fields(packed, layout, batch, numbers[i]);
	}
	*position += run.count;
	return run;
}

JoinerRun
joiner_whole_rows(const JoinerLayout *layout, char *start, Size bytes, int max_rows)
{
	JoinerRun run = {start, 0, 0};

	if (layout->fixed_size > 0)
	{
		run.count = (int) Min(bytes / layout->fixed_size, (Size) max_rows);
		run.bytes = (Size) run.count * layout->fixed_size;
		return run;
	}
	for (; run.count < max_rows && run.bytes + layout->fixed_end <= bytes; run.count++)
	{
		Size size = joiner_row_size(layout, (JoinerRow *) (start + run.bytes));

		if (run.bytes + size > bytes)
			break;
		run.bytes += size;
	}
	return run;
}
