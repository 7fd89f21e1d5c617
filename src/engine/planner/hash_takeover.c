/*
 * hash_takeover.c
 *		Replaces a Hash Join, or a Merge Join whose order nothing needs, by the node.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "optimizer/cost.h"
#include "parser/parsetree.h"

#include "compat.h"
#include "engine/batch/operators.h"
#include "engine/executor/budget.h"
#include "engine/plan/conjuncts.h"
#include "engine/plan/searches.h"
#include "engine/plan/statistics.h"
#include "engine/planner/hash_takeover.h"
#include "engine/planner/scanned_table.h"
#include "engine/prices.h"
#include "engine/pushdown/local_table.h"
#include "engine/safety/risk.h"

/* With no more rows than this in both inputs, the node's set-up would outweigh its gain. */
#define TINY_JOIN_ROWS 500

/* Of the cost of reading its inputs.  A Merge Join that costs less is expected to stop early. */
#define WHOLE_MERGE_SHARE 0.9

typedef struct Candidate
{
	const JoinerPlace *place;
	Join *join;
	List *keys; /* the clauses that the join hashes or merges by */
	JoinerSide outer_side;
	Plan *inputs[JOINER_NUM_SIDES];
	bool server_peeks; /* it reads the outer input's first row before the inner input */
	bool awaits_keys;  /* that row must have all its keys, and the inner input may fail */
} Candidate;

static bool
is_partial_scan(const Plan *plan)
{
	ListCell *cell;

	foreach(cell, IsA(plan, Append) ? ((const Append *) plan)->appendplans : NIL)
		if (((Plan *) lfirst(cell))->parallel_aware)
			return true;
	return plan->parallel_aware;
}

static List *
plan_pushdown(const Candidate *candidate, const JoinerPlan *plan, JoinerSide side)
{
	const Plan *input = candidate->inputs[side];
	JoinerScannedTable table;
	JoinerPushdown pushdown;
	List *columns = NIL;
	ListCell *cell;

	/* A scan inside a nested loop may have conditions that are not the table's own. */
	if (!joiner_plan_skips_unmatched(plan, side) ||
		bms_overlap(input->extParam, candidate->place->loop_parameters) ||
		!joiner_find_scanned_table(candidate->place->planning, input, &table))
		return NIL;
	foreach(cell, plan->inputs[side].positions)
	{
		columns = lappend(
			columns,
			joiner_table_column(
				&table,
				list_nth_node(TargetEntry, table.scan->plan.targetlist, lfirst_int(cell))->expr));
		if (llast(columns) == NULL)
			return NIL;
	}
	pushdown = joiner_plan_local_pushdown(table.root, table.rel, columns,
										  joiner_compared_columns(plan, side), false);
	return joiner_pushdown_store(&pushdown);
}

static bool
is_tiny(const Candidate *candidate)
{
	const JoinerPlanning *planning = candidate->place->planning;

	return joiner_most_rows(planning, candidate->inputs[JOINER_DETAIL]) +
			   joiner_most_rows(planning, candidate->inputs[JOINER_MASTER]) <=
		   TINY_JOIN_ROWS;
}

/* Of joining more of the detail than is asked for. */
static JoinerRisk
risk_of_batches(const Candidate *candidate, const JoinerPlan *plan)
{
	const PlannedStmt *statement = candidate->place->planning->statement;

	return joiner_greater_risk(
		joiner_read_ahead_risk(candidate->inputs[JOINER_DETAIL], statement),
		joiner_expression_risk((Node *) list_make2(plan->condition, plan->filter), statement));
}

/* Whether the node can work in batches, and raise no error that the server's join would not. */
static bool
is_safe(const Candidate *candidate, const JoinerPlan *plan, JoinerRisk risk)
{
	JoinerPlan searched = *plan;

	if (risk == JOINER_HAS_EFFECTS ||
		(risk != JOINER_HARMLESS && candidate->place->demand.may_stop))
		return false;
	if (risk == JOINER_HARMLESS || !joiner_plan_tests_existence(plan))
		return true;

	/* The server stops at a row's first match, and tries its candidates in another order. */
	joiner_choose_search(&searched, &(JoinerSides){.plan = &searched});
	return !searched.residual_may_fail;
}

/* Each worker reading a table for itself is quicker than sharing, as long as the table is small. */
static bool
is_better_unshared(const Candidate *candidate, const JoinerPlan *plan)
{
	const Plan *master = candidate->inputs[JOINER_MASTER];
	JoinerScannedTable table;

	return IsA(master, SeqScan) && !joiner_plan_flags_matches(plan, JOINER_MASTER) &&
		   joiner_plan_risk(master, candidate->place->planning->statement) != JOINER_HAS_EFFECTS &&
		   joiner_find_scanned_table(candidate->place->planning, master, &table) &&
		   table.rel->tuples * (JOINER_CACHE_LINE + master->plan_width) <=
			   (double) joiner_budget().cache &&
		   master->total_cost * max_parallel_workers_per_gather * 4 <=
			   candidate->inputs[JOINER_DETAIL]->total_cost;
}

static void
plan_workers(const Candidate *candidate, JoinerPlan *plan)
{
	Plan *master = candidate->inputs[JOINER_MASTER];

	plan->shares_cache = candidate->join->plan.parallel_aware;
	if (plan->shares_cache && is_better_unshared(candidate, plan))
		plan->shares_cache = master->parallel_aware = false;
	plan->inputs[JOINER_MASTER].is_partial = plan->shares_cache || is_partial_scan(master);
	plan->inputs[JOINER_DETAIL].is_partial = is_partial_scan(candidate->inputs[JOINER_DETAIL]);
}

/* The detail's columns that are its keys; NIL if one of those is not a column. */
static List *
detail_key_columns(const JoinerPlan *plan)
{
	List *columns = NIL;

	for (int i = 0; i < plan->nhashed; i++)
	{
		Expr *key = joiner_strip_relabel(linitial(list_nth_node(OpExpr, plan->condition, i)->args));

		if (!IsA(key, Var))
			return NIL;
		columns = lappend_int(columns, ((Var *) key)->varattno - 1);
	}
	return columns;
}

static void
plan_peek(const Candidate *candidate, JoinerPlan *plan)
{
	const PlannedStmt *statement = candidate->place->planning->statement;
	const Plan *master = candidate->inputs[JOINER_MASTER];
	const Plan *detail = candidate->inputs[JOINER_DETAIL];

	if (!candidate->server_peeks || plan->shares_cache)
		return;
	plan->master_may_lead =
		master->total_cost <= detail->total_cost &&
		joiner_plan_risk(master, statement) == JOINER_HARMLESS &&
		joiner_expression_risk((Node *) candidate->keys, statement) == JOINER_HARMLESS;

	/* To peek may take a whole scan, which is a pity where the master's keys could spare it. */
	plan->peeks = !plan->master_may_lead || plan->inputs[JOINER_DETAIL].pushdown == NIL ||
				  detail->qual == NIL;
}

/* The node's first child is the detail, whichever the join's was. */
static List *
describe_scan_tuple(const JoinerColumnMap *map)
{
	List *columns = NIL;
	ListCell *cell;

	for (JoinerSide side = 0; side < JOINER_NUM_SIDES; side++)
		foreach(cell, map->columns[side])
		{
			Var *column = copyObject(lfirst_node(Var, cell));

			column->varno = side == JOINER_DETAIL ? OUTER_VAR : INNER_VAR;
			columns = lappend(columns, column);
		}
	return columns;
}

static CustomScan *
replace(const Candidate *candidate)
{
	Join *join = candidate->join;
	List *condition = list_concat_copy(candidate->keys, join->joinqual);
	JoinerColumnMap map = {candidate->outer_side};
	JoinerPlan plan;
	JoinerRisk risk;
	CustomScan *node;
	ListCell *cell;

	if (is_tiny(candidate))
		return NULL;
	foreach(cell, candidate->keys)
		if (!joiner_is_hashable(lfirst_node(OpExpr, cell)))
			return NULL;
	joiner_map_columns(&map,
					   (Node *) list_make3(condition, join->plan.qual, join->plan.targetlist));
	if (list_length(map.columns[JOINER_DETAIL]) + list_length(map.columns[JOINER_MASTER]) >
		MaxTupleAttributeNumber)
		return NULL;
	plan = joiner_replacement_plan(join, &map, candidate->inputs);
	plan.condition = joiner_over_scan_tuple(&map, condition);
	plan.nhashed = list_length(candidate->keys);
	plan.filter = joiner_over_scan_tuple(&map, join->plan.qual);
	plan.keeps_order = candidate->place->demand.needs_order;
	plan.awaited_keys = candidate->awaits_keys ? detail_key_columns(&plan) : NIL;
	risk = risk_of_batches(candidate, &plan);
	if (!is_safe(candidate, &plan, risk) || (candidate->awaits_keys && plan.awaited_keys == NIL))
		return NULL;

	plan_workers(candidate, &plan);
	plan.inputs[JOINER_DETAIL].pushdown = plan_pushdown(candidate, &plan, JOINER_DETAIL);
	if (!plan.inputs[JOINER_MASTER].is_partial && !plan.keeps_order)
		plan.inputs[JOINER_MASTER].pushdown = plan_pushdown(candidate, &plan, JOINER_MASTER);
	plan_peek(candidate, &plan);
	plan.peekers = risk != JOINER_HARMLESS ? candidate->place->demand.peekers : NIL;

	node = joiner_replacement_node(&join->plan, &plan, describe_scan_tuple(&map),
								   joiner_over_scan_tuple(&map, join->plan.targetlist));
	node->scan.plan.parallel_aware =
		plan.shares_cache ||
		(plan.inputs[JOINER_DETAIL].is_partial && plan.inputs[JOINER_DETAIL].pushdown != NIL);
	outerPlan(node) = candidate->inputs[JOINER_DETAIL];
	innerPlan(node) = candidate->inputs[JOINER_MASTER];
	return node;
}

static bool
keeps_inner(const Join *join)
{
	return join->jointype == JOIN_RIGHT || join->jointype == JOIN_FULL ||
		   join->jointype == JOIN_RIGHT_ANTI;
}

static bool
keeps_only_outer(const Join *join)
{
	return join->jointype == JOIN_LEFT || join->jointype == JOIN_ANTI;
}

CustomScan *
joiner_take_over_hash_join(const JoinerPlace *place, HashJoin *hash_join)
{
	Join *join = &hash_join->join;
	Plan *outer = outerPlan(join);
	Plan *hash = innerPlan(join);

	if (hash->initPlan != NIL)
		return NULL;
	return replace(&(Candidate){
		.place = place,
		.join = join,
		.keys = hash_join->hashclauses,
		.outer_side = JOINER_DETAIL,
		.inputs = {outer, outerPlan(hash)},
		.server_peeks = !keeps_inner(join) &&
						(keeps_only_outer(join) || outer->startup_cost < hash->total_cost)});
}

static Plan *
without_sort(Plan *plan)
{
	while ((IsA(plan, Material) || IsA(plan, Sort) || IsA(plan, IncrementalSort)) &&
		   plan->initPlan == NIL)
		plan = outerPlan(plan);
	return plan;
}

/* Whether it may be read to its end, though the server's join stops with the shorter input. */
static bool
may_read_whole(const Plan *input, const PlannedStmt *statement)
{
	return joiner_read_ahead_risk(input, statement) == JOINER_HARMLESS &&
		   joiner_plan_risk(input, statement) != JOINER_HAS_EFFECTS;
}

/* With a low random_page_cost, the server's own figure is far below the time that it takes. */
static Cost
cost_of_index_order(const JoinerScannedTable *table)
{
	Oid relation = planner_rt_fetch(table->rel->relid, table->root)->relid;
	double correlation = 0;
	ListCell *cell;

	foreach(cell, table->rel->indexlist)
		if (lfirst_node(IndexOptInfo, cell)->indexoid == ((const IndexScan *) table->scan)->indexid)
			correlation = joiner_column_statistics(
							  relation, (AttrNumber) lfirst_node(IndexOptInfo, cell)->indexkeys[0])
							  .correlation;
	return table->rel->tuples *
		   joiner_price_of_indexed_row(correlation, joiner_price_of_page(table->rel->pages)) /
		   JOINER_NS_COST_UNIT;
}

/*
 * For an index scan that only gives the order, a scan by pages, with what that costs the node. Adds
 * what the whole index scan would cost, by the same prices.
 */
static Plan *
without_index(const JoinerPlanning *planning, Plan *plan, Cost *index_cost)
{
	JoinerScannedTable table;
	Scan *scan;

	if (!IsA(plan, IndexScan) || ((IndexScan *) plan)->indexqual != NIL || !enable_seqscan ||
		!joiner_find_scanned_table(planning, plan, &table) ||
		joiner_has_partial_index(planning, table.scan))
		return plan;
	*index_cost += cost_of_index_order(&table);
	scan = &makeNode(SeqScan)->scan;
	*scan = *table.scan;
	NodeSetTag(scan, T_SeqScan);
	scan->plan.startup_cost = 0;
	scan->plan.total_cost =
		((double) table.rel->pages * (JOINER_NS_SCAN_PAGE + JOINER_NS_FIND_PAGE) +
		 table.rel->tuples * JOINER_NS_SCAN_TUPLE) /
		JOINER_NS_COST_UNIT;
	return &scan->plan;
}

/* It reads only a share of one input, if the other's keys end sooner. */
static Cost
cost_of_merge(const Plan *join, Cost index_cost)
{
	Cost start = outerPlan(join)->startup_cost + innerPlan(join)->startup_cost;
	Cost whole = outerPlan(join)->total_cost + innerPlan(join)->total_cost;
	double share = Min(1, (join->total_cost - start) / Max(whole - start, 1));

	return Max(join->total_cost, index_cost * share);
}

CustomScan *
joiner_take_over_merge_join(const JoinerPlace *place, MergeJoin *merge_join)
{
	Join *join = &merge_join->join;
	Cost index_cost = 0;
	Plan *outer = without_index(place->planning, without_sort(outerPlan(join)), &index_cost);
	Plan *inner = without_index(place->planning, without_sort(innerPlan(join)), &index_cost);
	bool inner_must_wait = !keeps_inner(join) &&
						   joiner_plan_risk(inner, place->planning->statement) != JOINER_HARMLESS;

	/* A master without keys leaves the detail unread too, but only if its rows are dropped. */
	bool caches_outer =
		outer->plan_rows < inner->plan_rows && !(inner_must_wait && keeps_only_outer(join));

	if (place->demand.needs_order || !enable_hashjoin || merge_join->mergeclauses == NIL ||
		cost_of_merge(&join->plan, index_cost) <
			(outer->total_cost + inner->total_cost) * WHOLE_MERGE_SHARE ||
		!may_read_whole(outerPlan(join), place->planning->statement) ||
		!may_read_whole(innerPlan(join), place->planning->statement))
		return NULL;
	return replace(
		&(Candidate){.place = place,
					 .join = join,
					 .keys = merge_join->mergeclauses,
					 .outer_side = caches_outer ? JOINER_MASTER : JOINER_DETAIL,
					 .inputs = {caches_outer ? inner : outer, caches_outer ? outer : inner},
					 .server_peeks = !caches_outer && !keeps_inner(join),
					 .awaits_keys = !caches_outer && inner_must_wait});
}
