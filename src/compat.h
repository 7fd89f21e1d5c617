/*
 * compat.h
 *		Every test of the server's version.  Older servers are given the newest spelling.
 */
#ifndef JOINER_COMPAT_H
#define JOINER_COMPAT_H

#include "catalog/pg_collation.h"
#include "catalog/pg_proc.h"
#include "commands/explain.h"
#include "executor/executor.h"
#include "optimizer/appendinfo.h"
#include "optimizer/optimizer.h"
#include "optimizer/prep.h"
#include "parser/parse_relation.h"
#include "parser/parse_type.h"
#include "pgstat.h"
#include "utils/acl.h"
#include "utils/datetime.h"
#include "utils/formatting.h"
#include "utils/rel.h"

#if PG_VERSION_NUM >= 160000
#include "nodes/miscnodes.h"
#include "varatt.h"
#else
#define parseTypeString(text, type, typmod, escontext) parseTypeString(text, type, typmod, false)
#endif

#if PG_VERSION_NUM >= 180000
#include "commands/explain_format.h"
#include "commands/explain_state.h"
#else
#define ExecutorRun(query, direction, count) ExecutorRun(query, direction, count, (count) == 0)
#endif

/* The arguments of the ExecutorRun hook, and how to pass them on. */
#if PG_VERSION_NUM >= 180000
#define COMPAT_RUN_PARAMETERS QueryDesc *query, ScanDirection direction, uint64 count
#define COMPAT_RUN_ARGUMENTS query, direction, count
#else
#define COMPAT_RUN_PARAMETERS QueryDesc *query, ScanDirection direction, uint64 count, bool once
#define COMPAT_RUN_ARGUMENTS query, direction, count, once
#endif

/* Where postgres_fdw keeps a scan's fetch size in its plan.  A later version's is not touched. */
#if PG_VERSION_NUM < 190000
#define COMPAT_FETCH_SIZE_PLACE 2
#else
#define COMPAT_FETCH_SIZE_PLACE INT_MAX
#endif
#define COMPAT_DEFAULT_FETCH_SIZE 100

/* Join types that older servers lack get values that no plan has. */
#if PG_VERSION_NUM < 160000
#define JOIN_RIGHT_ANTI ((JoinType) (JOIN_UNIQUE_INNER + 1))
#endif
#if PG_VERSION_NUM < 180000
#define JOIN_RIGHT_SEMI ((JoinType) (JOIN_UNIQUE_INNER + 2))
#endif

static inline List *
compat_merge_conditions(const ModifyTable *write)
{
#if PG_VERSION_NUM >= 170000
	return write->mergeJoinConditions;
#else
	return NIL;
#endif
}

/* From 18 on, a node's state for pruning partitions is the statement's, and serves it alone. */
static inline bool
compat_has_pruning_entry(const Plan *plan)
{
#if PG_VERSION_NUM >= 180000
	return (IsA(plan, Append) && ((const Append *) plan)->part_prune_index >= 0) ||
		   (IsA(plan, MergeAppend) && ((const MergeAppend *) plan)->part_prune_index >= 0);
#else
	return false;
#endif
}

static inline AclResult
compat_function_aclcheck(Oid function, Oid role)
{
#if PG_VERSION_NUM >= 160000
	return object_aclcheck(ProcedureRelationId, function, role, ACL_EXECUTE);
#else
	return pg_proc_aclcheck(function, role, ACL_EXECUTE);
#endif
}

/* pgstat_count_heap_getnext, for many tuples. */
static inline void
compat_count_tuples_returned(Relation table, int count)
{
	if (!pgstat_should_count_relation(table))
		return;
#if PG_VERSION_NUM >= 160000
	table->pgstat_info->counts.tuples_returned += count;
#else
	table->pgstat_info->t_counts.t_tuples_returned += count;
#endif
}

static inline Relids
compat_base_relids_in_jointree(Node *tree)
{
#if PG_VERSION_NUM >= 160000
	return get_relids_in_jointree(tree, false, false);
#else
	return get_relids_in_jointree(tree, false);
#endif
}

/* From 16 on, an outer join has a number of its own among the relations. */
static inline Relids
compat_add_outer_join(Relids relids, const SpecialJoinInfo *join)
{
#if PG_VERSION_NUM >= 160000
	return bms_add_member(relids, (int) join->ojrelid);
#else
	return relids;
#endif
}

/* Translate an expression from a partitioned table to one of its partitions. */
static inline Node *
compat_adjust_to_child(PlannerInfo *root, Node *expr, RelOptInfo *child)
{
#if PG_VERSION_NUM >= 160000
	return adjust_appendrel_attrs_multilevel(root, expr, child, child->top_parent);
#else
	return adjust_appendrel_attrs_multilevel(root, expr, child->relids, child->top_parent_relids);
#endif
}

/* Before 18, a node that an enable_ setting turns off shows in the cost instead. */
static inline void
compat_inherit_disabled_nodes(Path *path, const Path *left, const Path *right)
{
#if PG_VERSION_NUM >= 180000
	path->disabled_nodes = left->disabled_nodes + right->disabled_nodes;
#endif
}

/* The range table, and from 16 the privileges that its entries need. */
static inline void
compat_take_range_table(Query *query, const ParseState *pstate)
{
	query->rtable = pstate->p_rtable;
#if PG_VERSION_NUM >= 160000
	query->rteperminfos = pstate->p_rteperminfos;
#endif
}

/* Has a query read its table as that role, or the current one, and check no privilege. */
static inline void
compat_read_table_as(Query *query, RangeTblEntry *table, Oid role)
{
#if PG_VERSION_NUM >= 160000
	table->perminfoindex = 0;
	addRTEPermissionInfo(&query->rteperminfos, table)->checkAsUser = role;
#else
	table->requiredPerms = 0;
	table->checkAsUser = role;
#endif
}

/* From 16 on, the planner needs the role in a place where the executor needs a privilege too. */
static inline void
compat_drop_empty_checks(PlannedStmt *statement)
{
#if PG_VERSION_NUM >= 160000
	ListCell *cell;

	statement->permInfos = NIL;
	foreach(cell, statement->rtable)
		lfirst_node(RangeTblEntry, cell)->perminfoindex = 0;
#endif
}

/* From 18 on, a grouped column refers to its expression through an entry of its own.  Else NULL. */
static inline Node *
compat_grouped_expression(const RangeTblEntry *entry, AttrNumber attnum)
{
#if PG_VERSION_NUM >= 180000
	if (entry->rtekind == RTE_GROUP)
		return list_nth(entry->groupexprs, attnum - 1);
#endif
	return NULL;
}

/* A strict parse_datetime that returns false where the text does not fit the format. */
static inline bool
compat_try_parse_datetime(text *input, text *format, Datum *result, Oid *type)
{
	int32 typmod;
	int zone;
#if PG_VERSION_NUM >= 160000
	ErrorSaveContext errors = {T_ErrorSaveContext};

	*result = parse_datetime(input, format, DEFAULT_COLLATION_OID, true, type, &typmod, &zone,
							 (Node *) &errors);
	return !errors.error_occurred;
#else
	bool failed = false;

	*result =
		parse_datetime(input, format, DEFAULT_COLLATION_OID, true, type, &typmod, &zone, &failed);
	return !failed;
#endif
}

static inline int
compat_decode_time(char **fields, int *types, int count, int *kind, struct pg_tm *parts,
				   fsec_t *fraction, int *zone)
{
#if PG_VERSION_NUM >= 160000
	DateTimeErrorExtra extra;

	return DecodeDateTime(fields, types, count, kind, parts, fraction, zone, &extra);
#else
	return DecodeDateTime(fields, types, count, kind, parts, fraction, zone);
#endif
}

/* From 16 on, an aggregate with ORDER BY or DISTINCT may leave the sorting to its input. */
static inline bool
compat_has_presorted_aggregate(const Agg *agg)
{
#if PG_VERSION_NUM >= 160000
	ListCell *cell;

	foreach(cell, pull_var_clause((Node *) list_make2(agg->plan.targetlist, agg->plan.qual),
								  PVC_INCLUDE_AGGREGATES))
		if (IsA(lfirst(cell), Aggref) && lfirst_node(Aggref, cell)->aggpresorted)
			return true;
#endif
	return false;
}

/* For an expression that will be planned again. */
static inline Node *
compat_without_presorting(Node *node)
{
#if PG_VERSION_NUM >= 160000
	if (node != NULL && IsA(node, Aggref))
		castNode(Aggref, node)->aggpresorted = false;
#endif
	return node;
}

/* From 16 on, a column says which outer joins may make it NULL. */
static inline void
compat_mark_nullable(Var *column, int join)
{
#if PG_VERSION_NUM >= 160000
	column->varnullingrels = bms_make_singleton(join);
#endif
}

/* The place of a window's run condition, if the node has one.  The server's mutators miss it. */
static inline List **
compat_run_condition(Node *node)
{
#if PG_VERSION_NUM >= 170000
	return IsA(node, WindowFunc) ? &((WindowFunc *) node)->runCondition : NULL;
#else
	return IsA(node, WindowClause) ? &((WindowClause *) node)->runCondition : NULL;
#endif
}

#endif /* JOINER_COMPAT_H */
