/*
 * nearest.c
 *		Walks outwards from a value, until no further row can be among the nearest.
 *
 * The server's Sort makes the choice, so this only has to give the n best rows on each side.  Rows
 * with the same lead are taken together, best first.  Leads that differ can still be equally far,
 * through rounding or infinity, so a side ends only at a distance that is truly greater.
 */
#include "postgres.h"

#include "nodes/nodeFuncs.h"
#include "utils/datum.h"
#include "utils/typcache.h"

#include "engine/subquery/nearest.h"

typedef enum Direction
{
	DOWNWARDS,
	UPWARDS,
	NUM_DIRECTIONS
} Direction;

struct JoinerNearest
{
	int limit;
	JoinerCut *below;
	JoinerExpression *distance;
	const TypeCacheEntry *distance_type;
	SortSupportData by_distance;

	JoinerSequence *sequence;
	const JoinerPackedField *lead;
	JoinerStretch rest[NUM_DIRECTIONS];
	Direction direction;
	int64 found; /* in this direction */
	int found_in_tie;
	NullableDatum furthest;
};

JoinerNearest *
joiner_nearest_create(const JoinerSubqueryPlan *plan, const JoinerScope *scope, SortSupport lead,
					  JoinerColumns *detail)
{
	JoinerNearest *nearest = palloc0(sizeof(JoinerNearest));

	Assert(plan->limit > 0 && !lead->ssup_reverse && !lead->ssup_nulls_first);
	nearest->limit = plan->limit;
	nearest->below = joiner_cut_create(plan->is_below, lead, detail);
	nearest->distance = joiner_expression_create(scope, plan->distance);
	nearest->distance_type = lookup_type_cache(exprType((Node *) plan->distance), TYPECACHE_LT_OPR);
	nearest->by_distance.ssup_cxt = CurrentMemoryContext;
	PrepareSortSupportFromOrderingOp(nearest->distance_type->lt_opr, &nearest->by_distance);
	return nearest;
}

void
joiner_nearest_start(JoinerNearest *nearest, JoinerSequence *sequence, const JoinerLayout *layout,
					 JoinerStretch stretch, JoinerBatch *detail)
{
	nearest->sequence = sequence;
	nearest->lead = &layout->fields[nearest->below->sort->ssup_attno];
	nearest->rest[DOWNWARDS] = joiner_cut_apply(nearest->below, sequence, stretch, detail);
	nearest->rest[UPWARDS] = (JoinerStretch){nearest->rest[DOWNWARDS].end, stretch.end};
	nearest->direction = DOWNWARDS;
	nearest->found = 0;
}

bool
joiner_nearest_go_on(JoinerNearest *nearest, JoinerStretch *stretch)
{
	JoinerStretch *rest = &nearest->rest[nearest->direction];

	if (rest->start == rest->end && nearest->direction == DOWNWARDS)
	{
		rest = &nearest->rest[nearest->direction = UPWARDS];
		nearest->found = 0;
	}
	if (rest->start == rest->end)
		return false;
	*stretch = joiner_take_ties(nearest->sequence, nearest->below->sort, nearest->lead, rest,
								nearest->direction == UPWARDS);
	nearest->found_in_tie = 0;
	return true;
}

/* Whether the batch's first row, and so all beyond it, are further than enough others. */
static bool
is_too_far(JoinerNearest *nearest, JoinerBatch *batch)
{
	const TypeCacheEntry *type = nearest->distance_type;
	NullableDatum distance;

	joiner_expression_load(nearest->distance, batch);
	distance.value = joiner_expression_evaluate(nearest->distance, batch, batch->live->rows[0],
												&distance.isnull);
	if (nearest->found > 0 &&
		ApplySortComparator(distance.value, distance.isnull, nearest->furthest.value,
							nearest->furthest.isnull, &nearest->by_distance) <= 0)
		return false;
	if (nearest->found >= nearest->limit)
		return true;
	if (!distance.isnull)
		distance.value = datumCopy(distance.value, type->typbyval, type->typlen);
	nearest->furthest = distance;
	return false;
}

void
joiner_nearest_judge(JoinerNearest *nearest, JoinerBatch *batch, JoinerStretch *stretch)
{
	JoinerSelection *live = batch->live;

	if (live->count == 0)
		return;
	if (nearest->found_in_tie == 0 && is_too_far(nearest, batch))
	{
		nearest->rest[nearest->direction].end = nearest->rest[nearest->direction].start;
		stretch->end = stretch->start;
		live->count = 0;
	}
	live->count = Min(live->count, nearest->limit - nearest->found_in_tie);
	nearest->found += live->count;
	if ((nearest->found_in_tie += live->count) == nearest->limit)
		stretch->end = stretch->start;
}
