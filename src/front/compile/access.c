/*
 * access.c
 *		Whether a few rows of a source can be fetched without reading all of it.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/relation.h"
#include "catalog/namespace.h"
#include "catalog/pg_inherits.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteHandler.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "front/compile/access.h"

/* What a query reads, also through views. */
typedef struct Reads
{
	bool table;
	bool stream; /* a file, or a volatile function */
} Reads;

static bool query_may_seek(Query *query, AttrNumber column);
static bool relation_may_seek(Oid relid, AttrNumber column);
static bool leads_an_index(Relation table, AttrNumber column);
static Query *view_query(Oid relid);
static bool find_reads(Node *node, void *context);

bool
joiner_is_stream(const JoinerSource *source)
{
	Query *query = source->query != NULL ? source->query : view_query(source->relid);
	Reads reads = {0};

	if (query == NULL)
		return false;
	find_reads((Node *) query, &reads);
	return reads.stream || !reads.table;
}

bool
joiner_may_seek(const JoinerSource *source, AttrNumber column)
{
	if (joiner_is_stream(source))
		return false;
	if (source->query == NULL)
		return relation_may_seek(source->relid, column);
	return query_may_seek(source->query, column);
}

/* The parser has traced a column to its relation, unless a UNION or an expression is in the way. */
static bool
query_may_seek(Query *query, AttrNumber column)
{
	const TargetEntry *target = get_tle_by_resno(query->targetList, column);
	Reads reads = {0};

	if (OidIsValid(target->resorigtbl) && target->resorigcol > 0)
		return relation_may_seek(target->resorigtbl, target->resorigcol);
	find_reads((Node *) query, &reads);
	return reads.table;
}

static bool
relation_may_seek(Oid relid, AttrNumber column)
{
	Relation relation = relation_open(relid, AccessShareLock);
	char kind = relation->rd_rel->relkind;
	bool seeks;

	check_stack_depth();
	if (kind == RELKIND_VIEW)
		seeks = query_may_seek(get_view_query(relation), column);
	else
		seeks = kind == RELKIND_FOREIGN_TABLE || has_subclass(relid) ||
				leads_an_index(relation, column);
	relation_close(relation, NoLock);
	return seeks;
}

static bool
leads_an_index(Relation table, AttrNumber column)
{
	List *indexes = RelationGetIndexList(table);
	bool leads = false;
	ListCell *cell;

	foreach(cell, indexes)
	{
		Relation index = index_open(lfirst_oid(cell), AccessShareLock);

		leads |= index->rd_index->indisvalid && index->rd_index->indkey.values[0] == column;
		index_close(index, AccessShareLock);
	}
	return leads;
}

/* NULL for any other kind of relation. */
static Query *
view_query(Oid relid)
{
	Relation view;
	Query *query;

	if (get_rel_relkind(relid) != RELKIND_VIEW)
		return NULL;
	view = relation_open(relid, AccessShareLock);
	query = copyObjectImpl(get_view_query(view));
	relation_close(view, NoLock);
	return query;
}

static bool
find_reads(Node *node, void *context)
{
	Reads *reads = context;

	if (node == NULL)
		return false;
	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	if (IsA(node, RangeTblEntry))
	{
		const RangeTblEntry *entry = (RangeTblEntry *) node;
		Query *view;

		/* Before PostgreSQL 16 a view's query lists the view itself, outside its FROM. */
		if (entry->rtekind != RTE_RELATION || !entry->inFromCl)
			return false;
		view = view_query(entry->relid);
		reads->table |= view == NULL;
		return find_reads((Node *) view, reads);
	}
	if (IsA(node, Query))
	{
		reads->stream |= contain_volatile_functions(node);
		return query_tree_walker((Query *) node, find_reads, reads, QTW_EXAMINE_RTES_BEFORE);
	}

	/* Each of joiner's functions that returns rows reads a file, or a source that may be one. */
	if (IsA(node, FuncExpr) && ((FuncExpr *) node)->funcretset)
		reads->stream |=
			get_func_namespace(((FuncExpr *) node)->funcid) == get_namespace_oid("joiner", true);
	return expression_tree_walker(node, find_reads, reads);
}
