/*
 * pair.c
 *		Decides, for a pair of relations, whether to offer the node and with which inputs.
 */
#include "postgres.h"

#include "optimizer/cost.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"

#include "compat.h"
#include "engine/planner/pair.h"
#include "engine/planner/path.h"
#include "engine/planner/scan_tuple.h"
#include "engine/planner/writes.h"
#include "engine/pushdown/tables.h"

static JoinerPlan
describe_join(const JoinerPair *pair, JoinerSide outer_side)
{
	const JoinerMarkedJoin *marked = pair->marked;
	JoinerPlan plan = {.type = pair->type,
					   .left = outer_side,
					   .t1 = JOINER_DETAIL,
					   .inputs = {{.name = ""}, {.name = ""}}};

	if (pair->type == JOIN_UNIQUE_INNER || pair->type == JOIN_UNIQUE_OUTER)
		plan.type = JOIN_INNER;
	if (pair->type == JOIN_RIGHT)
	{
		plan.type = JOIN_LEFT;
		plan.left = joiner_other_side(outer_side);
	}
	plan.master_is_unique = outer_side == JOINER_DETAIL && pair->inner_is_unique;
	plan.is_marked = marked != NULL;
	if (marked == NULL || marked->is_plain)
		return plan;

	plan.t1 = pair->outer_input == JOINER_T1 ? outer_side : joiner_other_side(outer_side);
	for (JoinerSide side = 0; side < JOINER_NUM_SIDES; side++)
	{
		plan.inputs[side].name = side == plan.t1 ? "t1" : "t2";
		plan.inputs[side].expects_one =
			marked->expects_one[side == plan.t1 ? JOINER_T1 : JOINER_T2];
	}
	plan.master_is_named = marked->master != JOINER_EITHER;
	plan.sorted = marked->sorted;
	return plan;
}

/* NULL if the relation cannot be read that way. */
static Path *
whole_path(const JoinerPair *pair, RelOptInfo *rel, bool in_workers)
{
	Path *path = rel->cheapest_total_path;

	if (pair->type == (rel == pair->outer ? JOIN_UNIQUE_OUTER : JOIN_UNIQUE_INNER))
		path = (Path *) create_unique_path(pair->root, rel, path, pair->extra->sjinfo);
	else if (in_workers && !path->parallel_safe)
		path = get_cheapest_parallel_safe_total_inner(rel->pathlist);
	return path != NULL && (path->parallel_safe || !in_workers) ? path : NULL;
}

static Path *
partial_path(const JoinerPair *pair, const RelOptInfo *rel)
{
	if (rel->partial_pathlist == NIL ||
		pair->type == (rel == pair->outer ? JOIN_UNIQUE_OUTER : JOIN_UNIQUE_INNER))
		return NULL;
	return linitial(rel->partial_pathlist);
}

static bool
is_wanted(const JoinerPair *pair, JoinerPathTraits traits)
{
	if (pair->offers == JOINER_OFFER_ALL)
		return true;
	if (pair->offers == JOINER_OFFER_SENDING)
		return traits.sends_keys;
	return traits.strategy != JOINER_STRATEGY_LOOP &&
		   (traits.strategy != JOINER_STRATEGY_HASH || enable_hashjoin);
}

static void
offer_path(JoinerPair *pair, JoinerOffer offer, Path *master)
{
	JoinerPathTraits traits;
	CustomPath *path;

	if (master == NULL)
		return;
	offer.paths[JOINER_MASTER] = master;
	path = joiner_create_path(offer, pair->extra->restrictlist, &traits);
	if (is_wanted(pair, traits))
		pair->paths = lappend(pair->paths, path);
}

static void
offer_partial_paths(JoinerPair *pair, JoinerOffer offer, RelOptInfo *detail, RelOptInfo *master)
{
	Path *partial_master = partial_path(pair, master);

	offer.paths[JOINER_DETAIL] = partial_path(pair, detail);
	offer.plan.inputs[JOINER_DETAIL].is_partial = true;
	if (!pair->joinrel->consider_parallel || !bms_is_empty(pair->joinrel->lateral_relids) ||
		offer.paths[JOINER_DETAIL] == NULL || offer.plan.sorted)
		return;

	/* With caches of their own, no participant would know what the others had matched. */
	if (!joiner_plan_flags_matches(&offer.plan, JOINER_MASTER))
		offer_path(pair, offer, whole_path(pair, master, true));
	if (!enable_parallel_hash)
		return;
	offer.plan.shares_cache = true;
	offer.plan.inputs[JOINER_MASTER].is_partial = partial_master != NULL;
	offer_path(pair, offer,
			   partial_master != NULL ? partial_master : whole_path(pair, master, true));
}

static bool
is_filtered(const RelOptInfo *rel)
{
	return IS_SIMPLE_REL(rel) && rel->baserestrictinfo != NIL;
}

/* Of two tables whose sizes are guesses, the one with a condition is the likelier to be small. */
static bool
is_likely_larger(const JoinerPair *pair, const RelOptInfo *master, const RelOptInfo *detail)
{
	return pair->offers != JOINER_OFFER_ALL && IS_SIMPLE_REL(master) && !is_filtered(master) &&
		   is_filtered(detail) && joiner_size_is_guessed(pair->root, master) &&
		   joiner_size_is_guessed(pair->root, detail);
}

static void
offer_master(JoinerPair *pair, RelOptInfo *master)
{
	RelOptInfo *detail = master == pair->inner ? pair->outer : pair->inner;
	JoinerOffer offer = {
		.root = pair->root, .joinrel = pair->joinrel, .sjinfo = pair->extra->sjinfo};

	if (pair->marked != NULL && pair->marked->master != JOINER_EITHER &&
		(pair->marked->master == pair->outer_input) != (master == pair->outer))
		return;
	if (pair->offers == JOINER_OFFER_TO_FOREIGN && joiner_foreign_tables(pair->root, detail) == NIL)
		return;
	if (is_likely_larger(pair, master, detail))
		return;
	offer.plan = describe_join(pair, detail == pair->outer ? JOINER_DETAIL : JOINER_MASTER);
	offer.paths[JOINER_DETAIL] = whole_path(pair, detail, false);
	offer_path(pair, offer, whole_path(pair, master, false));
	offer_partial_paths(pair, offer, detail, master);
}

static bool
is_parameterized_by(const Path *path, const RelOptInfo *rel)
{
	return bms_overlap(PATH_REQ_OUTER(path), rel->relids) ||
		   bms_overlap(PATH_REQ_OUTER(path), rel->top_parent_relids);
}

static bool
is_legal(const JoinerPair *pair)
{
	const Path *outer = pair->outer->cheapest_total_path;
	const Path *inner = pair->inner->cheapest_total_path;
	Relids required = bms_union(PATH_REQ_OUTER(outer), PATH_REQ_OUTER(inner));

	/* Each input is read once, so neither can depend on the other's rows. */
	if (is_parameterized_by(outer, pair->inner) || is_parameterized_by(inner, pair->outer))
		return false;

	/* Nor on the join's own result, or on a relation that could never supply the value. */
	if (bms_overlap(required, pair->joinrel->relids) ||
		!(bms_is_empty(required) || bms_overlap(required, pair->extra->param_source_rels)))
		return false;

	if (!(pair->marked != NULL && pair->marked->pinned) &&
		!(joiner_can_describe_columns(pair->outer) && joiner_can_describe_columns(pair->inner)))
		return false;

	return joiner_output_target(pair->root, pair->joinrel, required) != NULL;
}

void
joiner_find_paths(JoinerPair *pair)
{
	if (!is_legal(pair))
		return;
	switch (pair->type)
	{
		case JOIN_SEMI:
		case JOIN_ANTI:
			/* Not every version tries these the other way round. */
			offer_master(pair, pair->inner);
			offer_master(pair, pair->outer);
			break;
		case JOIN_INNER:
		case JOIN_LEFT:
		case JOIN_RIGHT:
		case JOIN_FULL:
		case JOIN_UNIQUE_INNER:
		case JOIN_UNIQUE_OUTER:
			offer_master(pair, pair->inner);
			break;
		default:
			break;
	}
}

/* The server tries a semi or anti join in several guises. */
static JoinerPair
as_written(JoinerPair pair)
{
	const SpecialJoinInfo *join = pair.extra->sjinfo;
	bool is_reversed = bms_is_subset(join->min_lefthand, pair.inner->relids);
	RelOptInfo *left = is_reversed ? pair.inner : pair.outer;

	if ((join->jointype != JOIN_SEMI && join->jointype != JOIN_ANTI) ||
		!bms_is_subset(join->min_lefthand, left->relids))
		return pair;
	pair.type = join->jointype;
	pair.inner_is_unique = false;
	if (is_reversed)
	{
		pair.inner = pair.outer;
		pair.outer = left;
		pair.outer_input = pair.outer_input == JOINER_T1 ? JOINER_T2 : JOINER_T1;
	}
	return pair;
}

List *
joiner_paths_to_unknown_table(const JoinerPair *called)
{
	bool outer_is_unknown = joiner_size_is_guessed(called->root, called->outer);
	bool inner_is_unknown = joiner_size_is_guessed(called->root, called->inner);
	JoinerPair pair = as_written(*called);

	if (!(outer_is_unknown || inner_is_unknown) || OidIsValid(pair.joinrel->serverid) ||
		!is_legal(&pair))
		return NIL;
	pair.offers = JOINER_OFFER_SENDING;
	if (outer_is_unknown)
		offer_master(&pair, called->inner);
	if (inner_is_unknown)
		offer_master(&pair, called->outer);
	return pair.paths;
}
