/*
 * cut.h
 *		Narrows a stretch of a sequence by binary search.
 */
#ifndef JOINER_CUT_H
#define JOINER_CUT_H

#include "engine/cache/range/bounds.h"
#include "engine/subquery/sequence.h"

/* A bound on a column that the sequence is sorted by. */
typedef struct JoinerCut
{
	JoinerOutcomes outcomes;
	int detail_column;
	SortSupport sort;
	int widths[JOINER_NUM_SIDES]; /* if both values are integers; else 0 */
	FmgrInfo compare;
} JoinerCut;

/* The term has one bound, which is plain.  Its detail's operand is added to those columns. */
extern JoinerCut *joiner_cut_create(const OpExpr *term, SortSupport sort, JoinerColumns *detail);

/* The rows that pass, for the detail's one row.  This may leave garbage in the current context. */
extern JoinerStretch joiner_cut_apply(JoinerCut *cut, JoinerSequence *sequence,
									  JoinerStretch stretch, JoinerBatch *detail);

/* Takes the rows that have the same lead from the start of a stretch, or else from its end. */
extern JoinerStretch joiner_take_ties(JoinerSequence *sequence, SortSupport lead,
									  const JoinerPackedField *field, JoinerStretch *stretch,
									  bool from_start);

#endif /* JOINER_CUT_H */
