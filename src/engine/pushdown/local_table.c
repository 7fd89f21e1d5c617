/*
 * local_table.c
 *		Finds out, while planning, how a local table could be read by keys.
 *
 * Prices come from the size of the table, which the planner knows, and not from its guess of what
 * a filter leaves.
 */
#include "postgres.h"

#include <math.h>

#include "access/amapi.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "optimizer/optimizer.h"
#include "optimizer/plancat.h"
#include "optimizer/restrictinfo.h"
#include "parser/parsetree.h"
#include "utils/lsyscache.h"
#include "utils/selfuncs.h"
#include "utils/typcache.h"

#include "engine/batch/operators.h"
#include "engine/plan/statistics.h"
#include "engine/prices.h"
#include "engine/pushdown/detail_query.h"
#include "engine/pushdown/local_table.h"
#include "engine/safety/risk.h"

/* Pages beyond this share of the buffers are taken to come from the system's cache. */
#define BUFFER_SHARE 0.5

/* The pages that a lookup goes through.  Keys come in order, so the upper ones are near at hand. */
#define PAGES_PER_LOOKUP 2

/* A table or a partition that holds rows. */
typedef struct Leaf
{
	RelOptInfo *rel;
	List *columns; /* as it numbers them */
} Leaf;

typedef struct Survey
{
	PlannerInfo *root;
	List *leaves;
	List *partition_keys; /* positions among the columns */
	double pages;
	double tuples;
	bool has_foreign;
} Survey;

/* NULL for anything but a plain column.  A finished plan has lost the child's translated_vars. */
static Var *
child_column(const Var *var, const AppendRelInfo *child)
{
	for (int i = 0; var != NULL && IsA(var, Var) && i < child->num_child_cols; i++)
		if (var->varattno > 0 && child->parent_colnos[i] == var->varattno)
			return makeVar(var->varno, (AttrNumber) (i + 1), var->vartype, var->vartypmod,
						   var->varcollid, 0);
	return NULL;
}

static List *
child_columns(List *columns, const AppendRelInfo *child)
{
	List *translated = NIL;
	ListCell *cell;

	foreach(cell, columns)
		translated = lappend(translated, child_column(lfirst(cell), child));
	return translated;
}

static bool
is_same_column(Expr *expr, const Var *column)
{
	expr = joiner_strip_relabel(expr);
	return column != NULL && IsA(column, Var) && IsA(expr, Var) &&
		   castNode(Var, expr)->varattno == column->varattno;
}

static void
survey_table(Survey *survey, RelOptInfo *rel, List *columns)
{
	ListCell *cell;

	check_stack_depth();
	if (rel == NULL || IS_DUMMY_REL(rel))
		return;
	if (!planner_rt_fetch(rel->relid, survey->root)->inh)
	{
		survey->leaves = lappend(survey->leaves, palloc(sizeof(Leaf)));
		*(Leaf *) llast(survey->leaves) = (Leaf){rel, columns};
		survey->pages += rel->pages;
		survey->tuples += rel->tuples;
		survey->has_foreign |= rel->fdwroutine != NULL;
		return;
	}
	foreach(cell, rel->partexprs != NULL ? columns : NIL)
		if (is_same_column(linitial(rel->partexprs[0]), lfirst(cell)))
			survey->partition_keys =
				list_append_unique_int(survey->partition_keys, foreach_current_index(cell));
	for (int relid = 1;
		 survey->root->append_rel_array != NULL && relid < survey->root->simple_rel_array_size;
		 relid++)
	{
		const AppendRelInfo *child = survey->root->append_rel_array[relid];

		/* Finishing the plan has moved both numbers by the same amount. */
		if (child != NULL && child->child_relid - child->parent_relid == relid - rel->relid)
			survey_table(survey, survey->root->simple_rel_array[relid],
						 child_columns(columns, child));
	}
}

static bool
has_index(const RelOptInfo *rel, const Var *column)
{
	const TypeCacheEntry *type =
		lookup_type_cache(column->vartype, TYPECACHE_BTREE_OPFAMILY | TYPECACHE_HASH_OPFAMILY);
	ListCell *cell;

	foreach(cell, rel->indexlist)
	{
		const IndexOptInfo *index = lfirst_node(IndexOptInfo, cell);

		if (index->indexkeys[0] == column->varattno && (index->indpred == NIL || index->predOK) &&
			index->indexcollations[0] == column->varcollid &&
			(index->opfamily[0] == type->btree_opf || index->opfamily[0] == type->hash_opf))
			return true;
	}
	return false;
}

/* Of fetching the rows that have one value. */
static double
price_of_rows(PlannerInfo *root, const RelOptInfo *rel, const Var *column, double page_price)
{
	JoinerStatistics statistics =
		joiner_column_statistics(planner_rt_fetch(rel->relid, root)->relid, column->varattno);
	double rows = rel->tuples / (statistics.values >= 1 ? statistics.values : DEFAULT_NUM_DISTINCT);

	if (has_unique_index(unconstify(RelOptInfo *, rel), column->varattno))
		rows = 1;
	return rows * joiner_price_of_indexed_row(statistics.correlation, page_price);
}

/* Of each key; 0 unless all but the least partitions have an index. */
static int
lookup_price(const Survey *survey, int position, double page_price)
{
	double price = 0;
	ListCell *cell;

	foreach(cell, survey->leaves)
	{
		const Leaf *leaf = lfirst(cell);
		const Var *column = list_nth(leaf->columns, position);

		if (column == NULL || !IsA(column, Var) || column->varattno <= 0)
			return 0;
		if (has_index(leaf->rel, column))
			price += PAGES_PER_LOOKUP * JOINER_NS_FIND_PAGE +
					 price_of_rows(survey->root, leaf->rel, column, page_price);
		else if ((double) leaf->rel->pages * JOINER_NS_SCAN_PAGE > JOINER_NS_SET_UP / 4.0)
			return 0;
	}
	if (list_member_int(survey->partition_keys, position))
		price /= list_length(survey->leaves);
	return (int) Min(price, PG_INT32_MAX);
}

/* A plan with another index tests them in another order, and one may be there to shield another. */
static bool
restrictions_may_fail(const RelOptInfo *rel)
{
	List *clauses = extract_actual_clauses(rel->baserestrictinfo, false);

	return joiner_expression_risk((Node *) clauses, NULL) != JOINER_HARMLESS;
}

JoinerPushdown
joiner_plan_local_pushdown(PlannerInfo *root, const RelOptInfo *rel, List *columns, List *keys,
						   bool wanted_whole)
{
	JoinerPushdown pushdown = {.obstacle = JOINER_NO_DESTINATION, .is_local = true};
	Survey survey = {root};
	double loaded_pages;
	ListCell *cell;

	if (!IS_SIMPLE_REL(rel) || rel->rtekind != RTE_RELATION)
		return pushdown;
	survey_table(&survey, unconstify(RelOptInfo *, rel), columns);
	loaded_pages = fmax(0, survey.pages - NBuffers * BUFFER_SHARE);
	pushdown.scan_price = survey.pages * JOINER_NS_SCAN_PAGE + loaded_pages * JOINER_NS_LOAD_PAGE +
						  survey.tuples * JOINER_NS_SCAN_TUPLE;
	pushdown.scan_cost = rel->cheapest_total_path->total_cost;
	foreach(cell, pushdown.scan_price > 2 * JOINER_NS_SET_UP ? keys : NIL)
	{
		int price = lookup_price(&survey, lfirst_int(cell),
								 JOINER_NS_FIND_PAGE + joiner_price_of_page(survey.pages) +
									 loaded_pages / survey.pages * JOINER_NS_LOAD_PAGE);

		if (price == 0 && !list_member_int(survey.partition_keys, lfirst_int(cell)))
			continue;
		pushdown.columns = lappend_int(pushdown.columns, lfirst_int(cell));
		pushdown.lookup_prices = lappend_int(pushdown.lookup_prices, price);
	}
	if ((pushdown.columns == NIL && !wanted_whole) || survey.has_foreign ||
		restrictions_may_fail(rel) ||
		(pushdown.query = joiner_detail_query(root, rel, columns, NIL)) == NULL)
		return pushdown;
	pushdown.obstacle = JOINER_NO_OBSTACLE;
	pushdown.partition_keys = survey.partition_keys;
	return pushdown;
}
