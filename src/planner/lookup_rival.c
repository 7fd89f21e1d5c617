/*
 * lookup_rival.c
 *		Ranks an equality join on the node against index lookups, by time.
 *
 * The server's costs suppose a disk.  In memory, it overcharges a few lookups several times over
 * next to a scan, and undercharges many as much.  So where the times say otherwise, the node's cost
 * is moved just past that of the nested loop, and no further: the order of joins stays as it was.
 */
#include "postgres.h"

#include "access/amapi.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"

#include "planner/lookup_rival.h"
#include "planner/path.h"
#include "planner/scan_cost.h"
#include "planner/times.h"

/* The planner takes costs within 1% for equal, and those of the rivals are not exact. */
#define JUST_ABOVE 1.03
#define CLEARLY_BELOW 0.9

/* A nested loop over an index, without the reading of its outer input. */
typedef struct Lookups
{
	Cost cost;
	double ns;
} Lookups;

static IndexPath *
index_of(Path *path)
{
	if (IsA(path, BitmapHeapPath))
		path = ((BitmapHeapPath *) path)->bitmapqual;
	return IsA(path, IndexPath) ? (IndexPath *) path : NULL;
}

static Path *
cheapest_lookup(const RelOptInfo *inner, const RelOptInfo *outer)
{
	Relids available = bms_union(outer->relids, outer->top_parent_relids);
	Path *cheapest = NULL;
	ListCell *cell;

	foreach(cell, inner->pathlist)
	{
		Path *path = lfirst(cell);

		if (path->param_info != NULL && bms_is_subset(PATH_REQ_OUTER(path), available) &&
			index_of(path) != NULL && (cheapest == NULL || path->total_cost < cheapest->total_cost))
			cheapest = path;
	}
	return cheapest;
}

/* Of each row after a lookup's first. */
static double
fetch_ns(PlannerInfo *root, IndexPath *path)
{
	Cost startup;
	Cost total;
	Selectivity selectivity;
	double correlation;
	double pages;

	if (path->path.pathtype == T_IndexOnlyScan)
		return NS_FETCH_BESIDE;
	((amcostestimate_function) path->indexinfo->amcostestimate)(root, path, 1, &startup, &total,
																&selectivity, &correlation, &pages);
	return NS_FETCH_APART + correlation * correlation * (NS_FETCH_BESIDE - NS_FETCH_APART);
}

static Lookups
estimate_lookups(const JoinerOffer *offer, Path *lookup, const RelOptInfo *outer, double share)
{
	IndexPath *index = index_of(lookup);
	Cost run = lookup->total_cost - lookup->startup_cost;
	double rows = Max(index->indexselectivity * lookup->parent->tuples, 1);
	double count = outer->rows * share;
	double ns = NS_INDEX_FIND;

	/* These stop at their first match.  For the others, the join's estimate knows foreign keys. */
	if (offer->plan.type == JOIN_SEMI || offer->plan.type == JOIN_ANTI)
	{
		run *= 2 / (lookup->rows + 1);
		rows *= 2 / (lookup->rows + 1);
	}
	else
		rows = Max(rows, offer->joinrel->rows / Max(outer->rows, 1));
	if (rows > 1)
		ns += (rows - 1) * fetch_ns(offer->root, index);
	return (Lookups){count * (lookup->startup_cost + run), count * ns};
}

/* The least that the server charges for the same join as a Hash Join. */
static Cost
hash_join_cost(const Path *scan, const Path *other)
{
	return scan->total_cost + other->total_cost + (scan->rows + other->rows) * cpu_operator_cost;
}

/* Under a chain of nodes: else the planner would get round a raised cost by joining more first. */
static const Path *
streamed_scan(const Path *path)
{
	while (joiner_is_node_path(path))
		path = list_nth(((const CustomPath *) path)->custom_paths, JOINER_DETAIL);
	return path->pathtype == T_SeqScan ? path : NULL;
}

static void
rank_side(const JoinerOffer *offer, JoinerSide side, double join_ns, Path *path)
{
	const Path *scan = streamed_scan(offer->paths[side]);
	const Path *other = offer->paths[joiner_other_side(side)];
	Path *lookup = scan != NULL ? cheapest_lookup(scan->parent, other->parent) : NULL;
	Lookups lookups;
	double share = 1;

	if (lookup == NULL)
		return;
	if (other->parent->partial_pathlist != NIL)
		share = joiner_path_share(offer->paths[JOINER_DETAIL]);
	lookups = estimate_lookups(offer, lookup, other->parent, share);

	if (lookups.ns < joiner_scan_ns(scan) + join_ns)
	{
		Cost nested_loop = other->total_cost + lookups.cost;

		if (nested_loop < hash_join_cost(scan, other) * JUST_ABOVE)
			path->total_cost = Max(path->total_cost, nested_loop * JUST_ABOVE);
	}
	else if (scan == offer->paths[JOINER_DETAIL])
	{
		Cost reading =
			Max(lookups.cost * CLEARLY_BELOW, joiner_input_cost(scan) * JOINER_LEAST_INPUT_SHARE);

		path->total_cost = Min(path->total_cost, joiner_input_cost(other) + reading);
		path->startup_cost = Min(path->startup_cost, path->total_cost);
	}
}

void
joiner_rank_against_lookups(const JoinerOffer *offer, double join_ns, Path *path)
{
	for (JoinerSide side = 0; side < JOINER_NUM_SIDES; side++)
		if (joiner_plan_allows_lookups(&offer->plan, side))
			rank_side(offer, side, join_ns, path);
}
