/*
 * row.h
 *		The packed form of a row, in the cache and in spill files.
 *
 * A header and a bit for each NULL come first, then the fixed-width values at fixed offsets, then
 * the others back to back.  A row holds no pointer, so it can be copied and shared as it is.
 */
#ifndef JOINER_ROW_H
#define JOINER_ROW_H

#include "access/tupmacs.h"
#include "nodes/pg_list.h"

#include "engine/batch/batch.h"
#include "compat.h"

#define JOINER_ROW_ALIGNMENT 8

typedef struct JoinerRow
{
	uint32 hash; /* of its keys */
	bool matched;
	bool keyless; /* it has a NULL key, and so matches nothing */
	bits8 nulls[FLEXIBLE_ARRAY_MEMBER];
} JoinerRow;

typedef struct JoinerPackedField
{
	int column;
	int16 typlen;
	bool typbyval;
	char typalign;
	bool packable; /* a short header will do */
	int offset;	   /* of a fixed-width value; else its place among the others */
} JoinerPackedField;

typedef struct JoinerLayout
{
	int nfields;
	JoinerPackedField *fields; /* by column */
	int nvariable;
	JoinerPackedField **variable; /* the fields of no fixed width */
	int size_offset;			  /* of the row's size, if there are such fields */
	int fixed_end;
	int fixed_size;		 /* of every row, or 0 if they differ */
	JoinerRow *null_row; /* all NULL */
} JoinerLayout;

/* A layout with a field for each expression. */
extern JoinerLayout *joiner_layout_create(List *exprs);

/* Gives every row that many more bytes, which start as zeros.  Returns their offset. */
extern int joiner_layout_reserve(JoinerLayout *layout, Size bytes);

static inline Size
joiner_row_size(const JoinerLayout *layout, const JoinerRow *row)
{
	if (layout->fixed_size > 0)
		return layout->fixed_size;
	return *(const uint32 *) ((const char *) row + layout->size_offset);
}

/* The start of a row, which may lie across two cache lines. */
static pg_attribute_always_inline void
joiner_row_prefetch(const JoinerRow *row, int fixed_size)
{
	int reach = fixed_size > 0 ? Min(fixed_size, JOINER_CACHE_LINE) : JOINER_CACHE_LINE;

	joiner_prefetch(row);
	joiner_prefetch((const char *) row + reach - JOINER_ROW_ALIGNMENT);
}

static inline bool
joiner_row_is_null(const JoinerRow *row, int column)
{
	return (row->nulls[(unsigned) column / BITS_PER_BYTE] >> ((unsigned) column % BITS_PER_BYTE)) &
		   1;
}

/* Flags a shared row as matched, and returns whether it was so already. */
static inline bool
joiner_row_claim(JoinerRow *row)
{
	return __atomic_exchange_n(&row->matched, true, __ATOMIC_RELAXED);
}

/* A by-value field, extended by its sign. */
static inline int64
joiner_row_integer(const JoinerRow *row, int offset, int width)
{
	const char *value = (const char *) row + offset;

	if (width == sizeof(int64))
		return *(const int64 *) value;
	if (width == sizeof(int32))
		return *(const int32 *) value;
	return width == sizeof(int16) ? *(const int16 *) value : *(const int8 *) value;
}

extern Datum joiner_row_variable_value(const JoinerLayout *layout, const JoinerRow *row,
									   const JoinerPackedField *field);

/* One value that is not NULL.  For many rows, joiner_rows_unpack is faster. */
static inline Datum
joiner_row_value(const JoinerLayout *layout, const JoinerRow *row, const JoinerPackedField *field)
{
	const char *first_variable = (const char *) row + layout->fixed_end;

	/* A short header is never padded. */
	if (field->typlen == -1 && field->offset == 0 && VARATT_NOT_PAD_BYTE(first_variable))
		return PointerGetDatum(first_variable);
	if (field->typlen < 0)
		return joiner_row_variable_value(layout, row, field);
	return fetch_att((const char *) row + field->offset, field->typbyval, field->typlen);
}

/*
 * Loads a field of rows[] into the batch, whose column first_column is the layout's first.  Other
 * columns may be loaded on the way.
 */
extern void joiner_rows_unpack(const JoinerLayout *layout, JoinerRow *const *rows, int field,
							   JoinerBatch *batch, int first_column);

/* A batch over an array of packed rows. */
typedef struct JoinerRowBatch
{
	JoinerBatch batch;
	JoinerSelection live;
	const JoinerLayout *layout;
	JoinerRow *rows[JOINER_BATCH_ROWS];
} JoinerRowBatch;

extern JoinerRowBatch *joiner_row_batch_create(const JoinerLayout *layout, int capacity);

/* Call when the first "count" of rows[] are set. */
extern JoinerBatch *joiner_row_batch_start(JoinerRowBatch *batch, int count);

#endif /* JOINER_ROW_H */
