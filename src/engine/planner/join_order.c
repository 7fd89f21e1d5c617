/*
 * join_order.c
 *		Keeps the two inputs of a pinned join together.
 *
 * Each input is planned by itself, then the pair, and the pair takes their place in the search.
 * That is the order in which the query was written, so it is always legal.
 */
#include "postgres.h"

#include "optimizer/geqo.h"
#include "optimizer/paths.h"

#include "compat.h"
#include "engine/planner/marker.h"
#include "engine/planner/planner.h"
#include "settings.h"

static join_search_hook_type previous_hook = NULL;

static RelOptInfo *
search(PlannerInfo *root, List *rels)
{
	int levels = list_length(rels);

	if (levels == 1)
		return linitial(rels);
	root->initial_rels = rels;
	if (previous_hook != NULL)
		return previous_hook(root, levels, rels);
	if (enable_geqo && levels >= geqo_threshold)
		return geqo(root, levels, rels);
	return standard_join_search(root, levels, rels);
}

/* Those of the relations that together make up one input; NIL if none do. */
static List *
input_members(const PlannerInfo *root, List *rels, Relids input)
{
	List *members = NIL;
	Relids covered = NULL;
	ListCell *cell;

	foreach(cell, rels)
	{
		RelOptInfo *rel = lfirst(cell);

		if (bms_overlap(rel->relids, input))
		{
			members = lappend(members, rel);
			covered = bms_add_members(covered, rel->relids);
		}
	}
	return joiner_same_base_relations(root, covered, input) ? members : NIL;
}

static List *
join_pinned_pair(PlannerInfo *root, List *rels, const JoinerMarkedJoin *marked)
{
	List *members[JOINER_NUM_ARGUMENTS];
	List *pair = NIL;
	bool has_pseudoconstants = root->hasPseudoConstantQuals;

	for (JoinerArgument input = 0; input < JOINER_NUM_ARGUMENTS; input++)
	{
		members[input] = input_members(root, rels, marked->relids[input]);
		if (members[input] == NIL)
			return rels;
	}
	for (JoinerArgument input = 0; input < JOINER_NUM_ARGUMENTS; input++)
	{
		pair = lappend(pair, search(root, members[input]));
		rels = list_difference_ptr(rels, members[input]);
	}

	/* Before 17 the path hook is not called for a join that has one.  The node tests them. */
	root->hasPseudoConstantQuals = false;
	rels = lappend(rels, search(root, pair));
	root->hasPseudoConstantQuals = has_pseudoconstants;
	return rels;
}

static bool
separates(const RestrictInfo *clause, const RelOptInfo *left, const RelOptInfo *right)
{
	return clause->can_join && bms_is_subset(clause->left_relids, left->relids) &&
		   bms_is_subset(clause->right_relids, right->relids);
}

/* The server can run a full join that has a clause to hash by, or only clauses to merge by. */
static bool
server_refuses(const SpecialJoinInfo *join, const RelOptInfo *left, const RelOptInfo *right)
{
	Relids relids = compat_add_outer_join(bms_union(left->relids, right->relids), join);
	bool all_merge = true;
	ListCell *cell;

	foreach(cell, left->joininfo)
	{
		const RestrictInfo *clause = lfirst_node(RestrictInfo, cell);
		bool compares = separates(clause, left, right) || separates(clause, right, left);

		if (RINFO_IS_PUSHED_DOWN(clause, relids) || IsA(clause->clause, Const))
			continue;
		if (compares && OidIsValid(clause->hashjoinoperator))
			return false;
		all_merge &= compares && clause->mergeopfamilies != NIL;
	}
	return !all_merge;
}

/* Else postgres_fdw would send such a join to a server that refuses it. */
static void
pin_refused_full_join(PlannerInfo *root, const RelOptInfo *left, const RelOptInfo *right)
{
	ListCell *cell;

	foreach(cell, root->join_info_list)
	{
		const SpecialJoinInfo *join = lfirst_node(SpecialJoinInfo, cell);
		JoinerArgument left_input;
		JoinerMarkedJoin *marked;

		if (join->jointype != JOIN_FULL ||
			!joiner_same_base_relations(root, join->syn_lefthand, left->relids) ||
			!joiner_same_base_relations(root, join->syn_righthand, right->relids) ||
			!server_refuses(join, left, right))
			continue;
		marked = joiner_find_marked_join(root, left, right, &left_input);
		if (marked == NULL && joiner_mode != JOINER_MODE_OFF)
		{
			marked = joiner_add_marked_join(root, left->relids, right->relids);
			marked->is_plain = true;
		}
		if (marked != NULL)
			marked->pinned = true;
	}
}

static RelOptInfo *
search_joins(PlannerInfo *root, int levels_needed, List *rels)
{
	ListCell *cell;

	/* The two sides of a full join are always searched by themselves. */
	if (levels_needed == JOINER_NUM_ARGUMENTS)
		pin_refused_full_join(root, linitial(rels), lsecond(rels));
	foreach(cell, joiner_marked_joins(root))
		if (((JoinerMarkedJoin *) lfirst(cell))->pinned)
			rels = join_pinned_pair(root, rels, lfirst(cell));
	return search(root, rels);
}

void
joiner_install_join_order_hook(void)
{
	previous_hook = join_search_hook;
	join_search_hook = search_joins;
}
