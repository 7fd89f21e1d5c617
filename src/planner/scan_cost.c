/*
 * scan_cost.c
 *		What reading an input costs the node, which does a sequential scan's work a page at a time.
 */
#include "postgres.h"

#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"

#include "planner/scan_cost.h"
#include "planner/times.h"

#define TUPLE_SAVING (1 - NS_READ_TUPLE / NS_SEQ_SCAN_TUPLE)
#define CLAUSE_SAVING (1 - NS_TEST_CLAUSE / NS_SEQ_SCAN_CLAUSE)

double
joiner_path_share(const Path *path)
{
	return path->parent->rows > 0 ? Min(path->rows / path->parent->rows, 1) : 1;
}

/* For each tuple, of the clauses that compare a column with a constant. */
static Cost
plain_clauses_cost(const RelOptInfo *rel)
{
	Cost cost = 0;
	ListCell *cell;

	foreach(cell, rel->baserestrictinfo)
	{
		const RestrictInfo *info = lfirst_node(RestrictInfo, cell);

		if (is_opclause(info->clause) && IsA(get_leftop(info->clause), Var) &&
			!contain_var_clause(get_rightop(info->clause)))
			cost += Max(0, Min(info->eval_cost.per_tuple, cpu_operator_cost));
	}
	return cost;
}

Cost
joiner_input_cost(const Path *path)
{
	const RelOptInfo *rel = path->parent;
	Cost saving;

	if (path->pathtype != T_SeqScan)
		return path->total_cost;
	saving = cpu_tuple_cost * TUPLE_SAVING + plain_clauses_cost(rel) * CLAUSE_SAVING;
	return path->total_cost - saving * rel->tuples * joiner_path_share(path);
}

Cost
joiner_sievable_cost(const Path *path)
{
	const RelOptInfo *rel = path->parent;
	Cost filter;

	if (path->pathtype != T_SeqScan)
		return 0;
	filter = rel->baserestrictcost.per_tuple - plain_clauses_cost(rel) * CLAUSE_SAVING;

	/* A dear filter may have a subquery, and then there is no sieve. */
	return Min(filter, cpu_tuple_cost) * rel->tuples * joiner_path_share(path);
}

double
joiner_scan_ns(const Path *path)
{
	const RelOptInfo *rel = path->parent;
	Cost plain = plain_clauses_cost(rel);
	Cost other = rel->baserestrictcost.per_tuple - plain;
	double filter_ns =
		cpu_operator_cost > 0
			? (plain * NS_TEST_CLAUSE + other * NS_SEQ_SCAN_CLAUSE) / cpu_operator_cost
			: 0;

	return (rel->pages * NS_READ_PAGE + rel->tuples * (NS_READ_TUPLE + filter_ns)) *
		   joiner_path_share(path);
}
