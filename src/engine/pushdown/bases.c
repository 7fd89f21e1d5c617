/*
 * bases.c
 *		Follows an operand down a detail's query, to the columns of tables that it is made from.
 */
#include "postgres.h"

#include "access/nbtree.h"
#include "catalog/partition.h"
#include "catalog/pg_class.h"
#include "catalog/pg_inherits.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "parser/parse_clause.h"
#include "parser/parsetree.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "engine/batch/operators.h"
#include "engine/pushdown/bases.h"
#include "engine/safety/risk.h"

/* What has been met on the way down. */
typedef struct Trail
{
	Oid type; /* of the operand */
	bool is_relabeled;
	bool is_computed;
} Trail;

static bool follow(const Query *query, Expr *expr, Trail trail, List **bases);

static bool
may_be_foreign(const RangeTblEntry *entry)
{
	ListCell *cell;

	check_stack_depth();
	foreach(cell, entry->rtekind == RTE_SUBQUERY ? entry->subquery->rtable : NIL)
		if (may_be_foreign(lfirst(cell)))
			return true;
	return entry->rtekind == RTE_RELATION &&
		   (entry->relkind == RELKIND_FOREIGN_TABLE || entry->inh);
}

/* Unlike 1.0 and 1.00, say. */
static bool
equal_values_are_the_same(const Node *expr)
{
	const TypeCacheEntry *type =
		lookup_type_cache(getBaseType(exprType(expr)), TYPECACHE_BTREE_OPFAMILY);
	Oid test = get_opfamily_proc(type->btree_opf, type->btree_opintype, type->btree_opintype,
								 BTEQUALIMAGE_PROC);

	return OidIsValid(test) && (type->type_id != BPCHAROID || exprTypmod(expr) >= 0) &&
		   (OidIsValid(exprCollation(expr)) || !OidIsValid(type->typcollation)) &&
		   DatumGetBool(OidFunctionCall1Coll(test, exprCollation(expr),
											 ObjectIdGetDatum(type->btree_opintype)));
}

/* Whether a condition could tell apart the rows that have one value of a grouping's key. */
static bool
may_split_group(Node *key, Trail trail)
{
	ListCell *cell;

	if (IsA(key, Var) && !trail.is_computed && exprType(key) == trail.type && !trail.is_relabeled &&
		!OidIsValid(exprCollation(key)))
		return false;
	foreach(cell,
			lcons(key, pull_var_clause(key, PVC_RECURSE_AGGREGATES | PVC_RECURSE_WINDOWFUNCS)))
		if (!equal_values_are_the_same(lfirst(cell)))
			return true;
	return false;
}

/* A condition may pass a window or DISTINCT ON only on their own keys. */
static bool
lets_condition_pass(const Query *query, TargetEntry *target, Trail trail)
{
	ListCell *cell;

	if ((query->groupClause != NIL || query->distinctClause != NIL || query->windowClause != NIL) &&
		may_split_group((Node *) target->expr, trail))
		return false;
	foreach(cell, query->windowClause)
		if (!targetIsInSortList(target, InvalidOid,
								lfirst_node(WindowClause, cell)->partitionClause))
			return false;
	return !query->hasDistinctOn || targetIsInSortList(target, InvalidOid, query->distinctClause);
}

static bool
follow_output(const RangeTblEntry *entry, AttrNumber output, Trail trail, List **bases)
{
	const Query *query = entry->subquery;
	TargetEntry *target = get_tle_by_resno(query->targetList, output);
	ListCell *cell;

	if (!may_be_foreign(entry))
		return true;
	if (query->setOperations == NULL)
		return lets_condition_pass(query, target, trail) &&
			   follow(query, target->expr, trail, bases);
	foreach(cell, query->rtable)
		if (!follow_output(lfirst(cell), output, trail, bases))
			return false;
	return true;
}

/* The remote server will compute it for rows that the ordinary scan would not have shown to it. */
static Var *
only_argument(Expr *expr)
{
	List *columns;

	if (joiner_expression_risk((Node *) expr, NULL) != JOINER_HARMLESS ||
		contain_mutable_functions((Node *) expr) || contain_agg_clause((Node *) expr))
		return NULL;
	columns = list_union(NIL, pull_var_clause((Node *) expr, 0));
	return list_length(columns) == 1 ? linitial(columns) : NULL;
}

static bool
follow(const Query *query, Expr *expr, Trail trail, List **bases)
{
	Var *column = (Var *) joiner_strip_relabel(expr);
	const RangeTblEntry *entry;
	JoinerBase *base;

	check_stack_depth();
	trail.is_computed |= !IsA(column, Var);
	if ((!IsA(column, Var) && (column = only_argument(expr)) == NULL) || column->varattno <= 0)
		return false;
	trail.is_relabeled |= column->vartype != trail.type;
	entry = rt_fetch(column->varno, query->rtable);
	if (entry->rtekind == RTE_SUBQUERY)
		return follow_output(entry, column->varattno, trail, bases);
	if (!may_be_foreign(entry))
		return true;
	base = palloc(sizeof(JoinerBase));
	*base = (JoinerBase){entry,
						 {.name = get_attname(entry->relid, column->varattno, false),
						  .type = column->vartype,
						  .typmod = column->vartypmod,
						  .collation = column->varcollid,
						  .is_relabeled = trail.is_relabeled,
						  .is_computed = trail.is_computed}};
	*bases = lappend(*bases, base);
	return true;
}

List *
joiner_find_bases(const Query *query, Expr *operand)
{
	List *bases = NIL;

	return follow(query, operand, (Trail){exprType((Node *) operand)}, &bases) ? bases : NIL;
}

bool
joiner_base_includes(const JoinerBase *base, Oid table)
{
	Oid parent = base->table->relid;

	if (table == parent || !base->table->inh)
		return table == parent;
	if (get_rel_relispartition(table))
		return list_member_oid(get_partition_ancestors(table), parent);
	return typeInheritsFrom(get_rel_type_id(table), get_rel_type_id(parent));
}

bool
joiner_query_is_plain(const Query *query)
{
	const RangeTblEntry *entry = linitial(query->rtable);

	return list_length(query->rtable) == 1 && query->groupClause == NIL &&
		   query->distinctClause == NIL && query->windowClause == NIL && query->sortClause == NIL &&
		   (entry->rtekind == RTE_RELATION || joiner_query_is_plain(entry->subquery));
}
