/*
 * cut.c
 *		Narrows a stretch of a sequence by binary search.
 */
#include "postgres.h"

#include "access/nbtree.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"

#include "engine/subquery/cut.h"

JoinerCut *
joiner_cut_create(const OpExpr *term, SortSupport sort, JoinerColumns *detail)
{
	JoinerCut *cut = palloc0(sizeof(JoinerCut));
	JoinerBound bounds[JOINER_MAX_BOUNDS];
	const Oid *types = bounds[0].type;

	if (joiner_term_bounds(term, bounds) != 1)
		elog(ERROR, "cannot search by operator %u", term->opno);
	joiner_operator_function(term->opno);
	cut->outcomes = bounds[0].outcomes;
	cut->detail_column = joiner_columns_add(detail, bounds[0].operand[JOINER_DETAIL]);
	cut->sort = sort;
	if (joiner_integer_comparison(term->opno) != JOINER_NO_OUTCOMES)
		for (JoinerSide side = 0; side < JOINER_NUM_SIDES; side++)
			cut->widths[side] = get_typlen(types[side]);
	else
		fmgr_info(get_opfamily_proc(bounds[0].family, types[JOINER_DETAIL], types[JOINER_MASTER],
									BTORDER_PROC),
				  &cut->compare);
	return cut;
}

static inline bool
passes(JoinerCut *cut, Datum sought, Datum value)
{
	int64 a = 0;
	int64 b = 0;

	if (cut->widths[JOINER_DETAIL] == 0)
		a = DatumGetInt32(
			FunctionCall2Coll(&cut->compare, cut->sort->ssup_collation, sought, value));
	else
	{
		a = joiner_datum_integer(sought, cut->widths[JOINER_DETAIL]);
		b = joiner_datum_integer(value, cut->widths[JOINER_MASTER]);
	}
	return (cut->outcomes >> ((a >= b) + (a > b))) & 1;
}

/* The first position that is not among the rows at the start, which either all pass or all fail. */
static uint64
find_border(JoinerCut *cut, JoinerSequence *sequence, JoinerStretch stretch, Datum sought,
			bool start_passes)
{
	while (stretch.start < stretch.end)
	{
		uint64 middle = stretch.start + (stretch.end - stretch.start) / 2;
		NullableDatum value = sequence->value(sequence, middle, cut->sort->ssup_attno);

		if (value.isnull ? cut->sort->ssup_nulls_first
						 : passes(cut, sought, value.value) == start_passes)
			stretch.start = middle + 1;
		else
			stretch.end = middle;
	}
	return stretch.start;
}

JoinerStretch
joiner_cut_apply(JoinerCut *cut, JoinerSequence *sequence, JoinerStretch stretch,
				 JoinerBatch *detail)
{
	JoinerVector sought = joiner_batch_column(detail, cut->detail_column);
	bool start_passes = ((cut->outcomes & JOINER_IF_GREATER) != 0) != cut->sort->ssup_reverse;
	bool nulls_first = cut->sort->ssup_nulls_first;
	uint64 border;

	if (sought.nulls[0])
		return (JoinerStretch){stretch.start, stretch.start};
	border = find_border(cut, sequence, stretch, sought.values[0], start_passes);
	*(start_passes ? &stretch.end : &stretch.start) = border;

	/* The NULLs may lie at the end that is left. */
	if (stretch.start < stretch.end && nulls_first == start_passes &&
		sequence
			->value(sequence, nulls_first ? stretch.start : stretch.end - 1, cut->sort->ssup_attno)
			.isnull)
		*(start_passes ? &stretch.start : &stretch.end) =
			find_border(cut, sequence, stretch, sought.values[0], !start_passes);
	return stretch;
}

static bool
is_tied(JoinerSequence *sequence, SortSupport lead, NullableDatum pivot, uint64 position)
{
	NullableDatum value = sequence->value(sequence, position, lead->ssup_attno);

	return ApplySortComparator(pivot.value, pivot.isnull, value.value, value.isnull, lead) == 0;
}

JoinerStretch
joiner_take_ties(JoinerSequence *sequence, SortSupport lead, const JoinerPackedField *field,
				 JoinerStretch *stretch, bool from_start)
{
	NullableDatum pivot =
		sequence->value(sequence, from_start ? stretch->start : stretch->end - 1, lead->ssup_attno);
	uint64 tied = 1;
	uint64 most = stretch->end - stretch->start;

	Assert(most > 0);
	if (!pivot.isnull)
		pivot.value = datumCopy(pivot.value, field->typbyval, field->typlen);

	/* Most often there are few, so the steps double until they have gone too far. */
	while (tied < most)
	{
		uint64 tried = Min(tied * 2, tied + (most - tied + 1) / 2);

		if (is_tied(sequence, lead, pivot,
					from_start ? stretch->start + tried - 1 : stretch->end - tried))
			tied = tried;
		else
			most = tried - 1;
	}
	if (from_start)
	{
		stretch->start += tied;
		return (JoinerStretch){stretch->start - tied, stretch->start};
	}
	stretch->end -= tied;
	return (JoinerStretch){stretch->end, stretch->end + tied};
}
