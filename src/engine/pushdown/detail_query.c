/*
 * detail_query.c
 *		Turns a relation that is being planned back into a query, to be planned again with keys.
 *
 * Each input of a join, a UNION ALL or a grouping becomes a subquery.  The server flattens them
 * again, and decides how far down a condition on the keys may go.
 *
 * The query checks no privileges: the ordinary scan stays in the plan, and has them checked.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/planner.h"
#include "optimizer/restrictinfo.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteManip.h"
#include "utils/lsyscache.h"

#include "compat.h"
#include "engine/batch/operators.h"
#include "engine/pushdown/detail_query.h"
#include "engine/pushdown/tables.h"

#define ONLY_RELATION 1
#define OUTER_JOIN 3

typedef struct Rebuilding
{
	const RelOptInfo *top;
	List *joins;
	bool failed;
} Rebuilding;

/* The relations that one level of the query reads, and what it has asked of them so far. */
typedef struct Inputs
{
	Rebuilding *rebuilding;
	PlannerInfo *root;
	const RelOptInfo *rels[2]; /* the second may be NULL */
	List *columns[2];
	bool second_is_nullable;
} Inputs;

static Query *query_of(Rebuilding *rebuilding, PlannerInfo *root, const RelOptInfo *rel,
					   List *exprs);

static void
require(Rebuilding *rebuilding, bool condition)
{
	rebuilding->failed |= !condition;
}

/* They must mean the same in another plan, and however often they are evaluated. */
static void
require_movable(Rebuilding *rebuilding, List *exprs)
{
	require(rebuilding,
			!contain_subplans((Node *) exprs) && !contain_volatile_functions((Node *) exprs));
}

static Var *
column_like(int varno, int number, const Node *value)
{
	return makeVar(varno, (AttrNumber) number, exprType(value), exprTypmod(value),
				   exprCollation(value), 0);
}

static Node *
reference(int rtindex)
{
	RangeTblRef *made = makeNode(RangeTblRef);

	made->rtindex = rtindex;
	return (Node *) made;
}

static Query *
make_query(List *rtable, List *from, List *clauses, List *exprs)
{
	Query *query = makeNode(Query);
	ListCell *cell;

	query->commandType = CMD_SELECT;
	query->canSetTag = true;
	query->rtable = rtable;
	query->jointree = makeFromExpr(from, (Node *) make_ands_explicit(clauses));
	foreach(cell, exprs)
		query->targetList =
			lappend(query->targetList,
					makeTargetEntry(lfirst(cell), (AttrNumber) (foreach_current_index(cell) + 1),
									NULL, false));
	return query;
}

static RangeTblEntry *
subquery_entry(Query *subquery)
{
	RangeTblEntry *entry = makeNode(RangeTblEntry);

	entry->rtekind = RTE_SUBQUERY;
	entry->subquery = subquery;
	entry->eref = makeAlias("input", NIL);
	for (int i = 1; i <= ExecCleanTargetListLength(subquery->targetList); i++)
		entry->eref->colnames = lappend(entry->eref->colnames, makeString(psprintf("c%d", i)));
	return entry;
}

static bool
partitions_match_columns(const PlannerInfo *root)
{
	ListCell *cell;

	foreach(cell, root->append_rel_list)
	{
		const AppendRelInfo *child = lfirst(cell);

		if (!bms_is_member((int) child->child_relid, root->all_result_relids))
			continue;
		for (int i = 0; i < child->num_child_cols; i++)
			if (child->parent_colnos[i] != i + 1)
				return false;
		if (child->num_child_cols != list_length(child->translated_vars))
			return false;
	}
	return true;
}

/* What identifies a row of a partitioned table that is being changed, as that table's own column.
 */
static Var *
row_identity(const Inputs *inputs, const Var *var)
{
	const PlannerInfo *root = inputs->root;
	Var *column = copyObject(
		list_nth_node(RowIdentityVarInfo, root->row_identity_vars, var->varattno - 1)->rowidvar);

	/* A wrapper takes a whole row to be laid out as its own partition is. */
	if (column->varattno == InvalidAttrNumber)
		column->vartype = get_rel_type_id(planner_rt_fetch(inputs->rels[0]->relid, root)->relid);
	require(inputs->rebuilding, column->varattno < 0 || (column->varattno == InvalidAttrNumber &&
														 partitions_match_columns(root)));
	column->varno = ONLY_RELATION;
	return column;
}

/* With no outer join in between, a placeholder is its expression. */
static Node *
over_only_relation(Node *node, Inputs *inputs)
{
	if (node != NULL && IsA(node, PlaceHolderVar))
		return over_only_relation((Node *) castNode(PlaceHolderVar, node)->phexpr, inputs);
	if (node == NULL || !IsA(node, Var))
		return expression_tree_mutator(node, over_only_relation, inputs);
	if (castNode(Var, node)->varno == ROWID_VAR)
		return (Node *) row_identity(inputs, (Var *) node);
	return (Node *) column_like(ONLY_RELATION, castNode(Var, node)->varattno, node);
}

static List *
restrictions_at_level(Inputs *inputs, Index level)
{
	List *clauses = NIL;
	ListCell *cell;

	foreach(cell, inputs->rels[0]->baserestrictinfo)
		if (lfirst_node(RestrictInfo, cell)->security_level == level)
			clauses = lappend(clauses, lfirst_node(RestrictInfo, cell)->clause);
	require_movable(inputs->rebuilding, clauses);
	return (List *) over_only_relation((Node *) clauses, inputs);
}

/* Row security's conditions must still run before the user's. */
static Query *
query_of_entry(Inputs *inputs, RangeTblEntry *entry, List *exprs)
{
	Index top_level = inputs->root->qual_security_level;

	entry->securityQuals = NIL;
	for (Index level = 0; level < top_level; level++)
		entry->securityQuals =
			lappend(entry->securityQuals, make_ands_explicit(restrictions_at_level(inputs, level)));
	return make_query(list_make1(entry), list_make1(reference(ONLY_RELATION)),
					  restrictions_at_level(inputs, top_level),
					  (List *) over_only_relation((Node *) exprs, inputs));
}

/* A local row is locked above the join, but a wrapper locks the rows as it fetches them. */
static LockClauseStrength
remote_lock(PlannerInfo *root, const RelOptInfo *rel)
{
	const PlanRowMark *mark = get_plan_rowmark(root->rowMarks, rel->relid);
	LockClauseStrength strength = mark != NULL ? mark->strength : LCS_NONE;

	if (bms_is_member((int) rel->relid, root->all_result_relids))
		strength = LCS_FORUPDATE;
	return strength != LCS_NONE && joiner_foreign_tables(root, rel) != NIL ? strength : LCS_NONE;
}

static Query *
query_of_table(Inputs *inputs, List *exprs)
{
	const RelOptInfo *rel = inputs->rels[0];
	RangeTblEntry *entry = copyObject(planner_rt_fetch(rel->relid, inputs->root));
	Query *query = query_of_entry(inputs, entry, exprs);
	RowMarkClause *mark = makeNode(RowMarkClause);

	require(inputs->rebuilding, entry->tablesample == NULL);
	compat_read_table_as(query, entry, rel->userid);
	if ((mark->strength = remote_lock(inputs->root, rel)) == LCS_NONE)
		return query;
	require(inputs->rebuilding, rel == inputs->rebuilding->top);
	mark->rti = ONLY_RELATION;
	query->rowMarks = list_make1(mark);
	query->hasForUpdate = true;
	return query;
}

/* The input that gives a column or computes a placeholder; -1 if neither does. */
static int
find_input(const Inputs *inputs, const Node *node)
{
	Relids needed = NULL;
	ListCell *cell;

	foreach(cell, IsA(node, PlaceHolderVar) ? inputs->root->placeholder_list : NIL)
		if (lfirst_node(PlaceHolderInfo, cell)->phid == ((const PlaceHolderVar *) node)->phid)
			needed = lfirst_node(PlaceHolderInfo, cell)->ph_eval_at;
	for (int input = 0; input < 2 && inputs->rels[input] != NULL; input++)
	{
		const RelOptInfo *rel = inputs->rels[input];

		if (IsA(node, Var)
				? ((const Var *) node)->varno != ROWID_VAR &&
					  bms_is_member(((const Var *) node)->varno, rel->relids)
				: bms_is_subset(needed, IS_OTHER_REL(rel) ? rel->top_parent_relids : rel->relids))
			return input;
	}
	return -1;
}

static Node *
over_inputs(Node *node, Inputs *inputs)
{
	int input;
	int number = 1;
	Var *column;

	if (node == NULL || !(IsA(node, Var) || IsA(node, PlaceHolderVar)))
		return compat_without_presorting(expression_tree_mutator(node, over_inputs, inputs));
	if ((input = find_input(inputs, node)) < 0)
	{
		require(inputs->rebuilding, !IsA(node, Var));
		return IsA(node, Var) ? node
							  : over_inputs((Node *) ((PlaceHolderVar *) node)->phexpr, inputs);
	}
	inputs->columns[input] = list_append_unique(inputs->columns[input], node);
	while (!equal(list_nth(inputs->columns[input], number - 1), node))
		number++;
	column = column_like(input + 1, number, node);
	if (input == 1 && inputs->second_is_nullable)
		compat_mark_nullable(column, OUTER_JOIN);
	return (Node *) column;
}

/* Call after all the expressions have been put over the inputs. */
static List *
input_entries(const Inputs *inputs)
{
	List *rtable = NIL;

	for (int input = 0; input < 2 && inputs->rels[input] != NULL; input++)
		rtable =
			lappend(rtable, subquery_entry(query_of(inputs->rebuilding, inputs->root,
													inputs->rels[input], inputs->columns[input])));
	return rtable;
}

/* The one that has at least those relations. */
static const JoinerJoinParts *
find_join(const Rebuilding *rebuilding, const PlannerInfo *root, Relids relids, bool is_exact)
{
	ListCell *cell;

	foreach(cell, rebuilding->joins)
	{
		const JoinerJoinParts *parts = lfirst(cell);

		if (parts->root == root && (is_exact ? bms_equal(relids, parts->joinrel->relids)
											 : bms_is_subset(relids, parts->joinrel->relids)))
			return parts;
	}
	return NULL;
}

static Query *
query_of_join(Inputs *inputs, const JoinerJoinParts *parts, List *exprs)
{
	JoinExpr *join = makeNode(JoinExpr);
	RangeTblEntry *entry = makeNode(RangeTblEntry);
	List *condition = NIL;
	List *filter = NIL;
	ListCell *cell;

	foreach(cell, parts->restrictlist)
	{
		const RestrictInfo *info = lfirst(cell);

		if (parts->type == JOIN_LEFT && RINFO_IS_PUSHED_DOWN(info, parts->joinrel->relids))
			filter = lappend(filter, info->clause);
		else
			condition = lappend(condition, info->clause);
	}
	require_movable(inputs->rebuilding, list_make2(condition, filter));
	memcpy(inputs->rels, parts->inputs, sizeof(inputs->rels));
	join->quals = over_inputs((Node *) make_ands_explicit(condition), inputs);
	inputs->second_is_nullable = parts->type == JOIN_LEFT;
	filter = (List *) over_inputs((Node *) filter, inputs);
	exprs = (List *) over_inputs((Node *) exprs, inputs);

	join->jointype = entry->jointype = parts->type;
	join->larg = reference(1);
	join->rarg = reference(2);
	join->rtindex = OUTER_JOIN;
	entry->rtekind = RTE_JOIN;
	entry->eref = makeAlias("joined", NIL);
	return make_query(lappend(input_entries(inputs), entry), list_make1(join), filter, exprs);
}

/* A subquery's InitPlans belong to its ordinary plan, which does not run when keys are sent. */
static bool
can_rebuild_level(const PlannerInfo *root)
{
	Query *parse = root->parse;
	ListCell *cell;

	foreach(cell, parse->windowClause)
		if (compat_run_condition(lfirst(cell)) != NULL &&
			contain_var_clause((Node *) *compat_run_condition(lfirst(cell))))
			return false;
	return !parse->hasTargetSRFs && parse->groupingSets == NIL && parse->setOperations == NULL &&
		   !limit_needed(parse) && root->rowMarks == NIL && root->init_plans == NIL &&
		   (parse->groupClause != NIL || !(parse->hasAggs || root->hasHavingQual));
}

/* The planner has moved some of the outer query's conditions into it, so its original will not do.
 */
static Query *
query_of_level(Rebuilding *rebuilding, PlannerInfo *root)
{
	const Query *parse = root->parse;
	const JoinerJoinParts *join = find_join(rebuilding, root, root->all_baserels, false);
	Query *query = make_query(NIL, list_make1(reference(ONLY_RELATION)), NIL, NIL);
	Inputs inputs = {rebuilding, root, {join != NULL ? join->joinrel : NULL}};
	int relid;

	if (bms_get_singleton_member(root->all_baserels, &relid))
		inputs.rels[0] = root->simple_rel_array[relid];
	require(rebuilding, inputs.rels[0] != NULL && can_rebuild_level(root));
	require_movable(rebuilding,
					list_make3(parse->targetList, parse->havingQual, parse->windowClause));
	if (rebuilding->failed)
		return query;
	query->targetList = (List *) over_inputs((Node *) parse->targetList, &inputs);
	if (parse->havingQual != NULL)
		query->havingQual =
			over_inputs((Node *) make_ands_explicit((List *) parse->havingQual), &inputs);
	query->rtable = input_entries(&inputs);
	query->hasAggs = parse->hasAggs;
	query->groupClause = parse->groupClause;
	query->hasWindowFuncs = parse->hasWindowFuncs;
	query->windowClause = parse->windowClause;
	query->hasDistinctOn = parse->hasDistinctOn;
	query->distinctClause = parse->distinctClause;
	query->sortClause = parse->sortClause;
	return query;
}

/*
 * A condition such as "rank <= 3" may have moved into its window, and would be dropped with a
 * column that nothing reads.  So each such column gets a test that is always true.
 */
static void
keep_windows(Query *query, const Query *subquery)
{
	ListCell *cell;

	foreach(cell, subquery->targetList)
	{
		TargetEntry *target = lfirst(cell);
		Expr *column = (Expr *) makeVarFromTargetEntry(ONLY_RELATION, target);

		if (!target->resjunk && contain_window_function((Node *) target->expr))
			query->jointree->quals = make_and_qual(
				query->jointree->quals,
				(Node *) joiner_truth_test(joiner_null_test(column, IS_NULL), IS_NOT_UNKNOWN));
	}
}

static Query *
query_of_subquery(Inputs *inputs, List *exprs)
{
	const RelOptInfo *rel = inputs->rels[0];
	const RangeTblEntry *original = planner_rt_fetch(rel->relid, inputs->root);
	RangeTblEntry *entry = subquery_entry(query_of_level(inputs->rebuilding, rel->subroot));
	Query *query = query_of_entry(inputs, entry, exprs);
	const Query *parse = rel->subroot->parse;

	/* These only follow from another table's policies, and pulling a subquery up loses them. */
	query->jointree->quals =
		(Node *) make_ands_explicit(lappend(entry->securityQuals, query->jointree->quals));
	entry->securityQuals = NIL;
	entry->eref = original->eref;

	/* An OFFSET 0 keeps out the clauses that may fail, and so must what stands for it. */
	entry->security_barrier =
		original->security_barrier || parse->limitOffset != NULL || parse->limitCount != NULL;
	keep_windows(query, entry->subquery);
	return query;
}

/* The first argument's columns, from the rows of both. */
static Node *
unite(Node *first, Node *second, List *columns)
{
	SetOperationStmt *both = makeNode(SetOperationStmt);
	ListCell *cell;

	both->op = SETOP_UNION;
	both->all = true;
	both->larg = first;
	both->rarg = second;
	foreach(cell, columns)
	{
		both->colTypes = lappend_oid(both->colTypes, exprType(lfirst(cell)));
		both->colTypmods = lappend_int(both->colTypmods, exprTypmod(lfirst(cell)));
		both->colCollations = lappend_oid(both->colCollations, exprCollation(lfirst(cell)));
	}
	return (Node *) both;
}

/* Its conditions are among those of each branch. */
static Query *
query_of_union(Inputs *inputs, List *exprs)
{
	PlannerInfo *root = inputs->root;
	int relid = (int) inputs->rels[0]->relid;
	Node *wanted = over_only_relation((Node *) exprs, inputs);
	List *columns = NIL;
	Query *query;
	ListCell *cell;

	ChangeVarNodes(wanted, ONLY_RELATION, relid, 0);
	foreach(cell, exprs)
		columns = lappend(
			columns, column_like(ONLY_RELATION, foreach_current_index(cell) + 1, lfirst(cell)));
	query = make_query(NIL, NIL, NIL, columns);
	query->jointree->quals = NULL;
	foreach(cell, root->append_rel_list)
	{
		AppendRelInfo *branch = lfirst(cell);
		RelOptInfo *rel = root->simple_rel_array[branch->child_relid];
		Node *next = reference(list_length(query->rtable) + 1);

		if ((int) branch->parent_relid != relid || rel == NULL || IS_DUMMY_REL(rel))
			continue;
		query->rtable = lappend(
			query->rtable,
			subquery_entry(query_of(inputs->rebuilding, root, rel,
									(List *) adjust_appendrel_attrs(root, wanted, 1, &branch))));
		query->setOperations =
			query->setOperations != NULL ? unite(query->setOperations, next, columns) : next;
	}
	require(inputs->rebuilding, query->rtable != NIL);
	if (list_length(query->rtable) == 1)
		return linitial_node(RangeTblEntry, query->rtable)->subquery;
	return make_query(list_make1(subquery_entry(query)), list_make1(reference(ONLY_RELATION)), NIL,
					  copyObject(columns));
}

static Query *
query_of(Rebuilding *rebuilding, PlannerInfo *root, const RelOptInfo *rel, List *exprs)
{
	Inputs inputs = {rebuilding, root, {rel}};
	const JoinerJoinParts *join;

	check_stack_depth();
	require(rebuilding,
			bms_is_empty(rel->lateral_relids) && !IS_DUMMY_REL(unconstify(RelOptInfo *, rel)));
	require_movable(rebuilding, exprs);
	if (!rebuilding->failed)
	{
		if (IS_JOIN_REL(rel) && (join = find_join(rebuilding, root, rel->relids, true)) != NULL)
			return query_of_join(&inputs, join, exprs);
		if (rel->rtekind == RTE_RELATION)
			return query_of_table(&inputs, exprs);
		if (rel->rtekind == RTE_SUBQUERY && planner_rt_fetch(rel->relid, root)->inh)
			return query_of_union(&inputs, exprs);
		if (rel->rtekind == RTE_SUBQUERY && rel->subroot != NULL)
			return query_of_subquery(&inputs, exprs);
	}
	rebuilding->failed = true;
	return make_query(NIL, NIL, NIL, NIL);
}

Query *
joiner_detail_query(PlannerInfo *root, const RelOptInfo *rel, List *exprs, List *joins)
{
	Rebuilding rebuilding = {rel, joins};
	Query *query = query_of(&rebuilding, root, rel, exprs);

	return rebuilding.failed ? NULL : query;
}
