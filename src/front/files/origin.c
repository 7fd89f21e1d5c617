/*
 * origin.c
 *		The files from which a query's column takes its values unchanged.
 *
 * "levels" lists the query that an expression belongs to, and then those around it.
 */
#include "postgres.h"

#include "access/relation.h"
#include "access/reloptions.h"
#include "miscadmin.h"
#include "optimizer/optimizer.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteHandler.h"
#include "utils/lsyscache.h"

#include "compat.h"
#include "front/files/functions.h"
#include "front/files/origin.h"

static void trace_expression(JoinerOrigins *origins, Node *node, List *levels);

static void
trace_query(JoinerOrigins *origins, Query *query, AttrNumber attnum, List *outer_levels)
{
	List *levels = lcons(query, list_copy(outer_levels));
	const TargetEntry *target = get_tle_by_resno(query->targetList, attnum);
	ListCell *cell;

	check_stack_depth();
	if (query->setOperations == NULL)
	{
		trace_expression(origins, target != NULL ? (Node *) target->expr : NULL, levels);
		return;
	}
	foreach(cell, query->rtable)
	{
		const RangeTblEntry *branch = lfirst_node(RangeTblEntry, cell);

		if (branch->rtekind == RTE_SUBQUERY)
			trace_query(origins, branch->subquery, attnum, levels);
	}
}

static void
trace_relation(JoinerOrigins *origins, Oid relid, AttrNumber attnum)
{
	Relation view;
	Query *query;

	if (get_rel_relkind(relid) != RELKIND_VIEW)
	{
		origins->has_others = true;
		return;
	}
	view = relation_open(relid, AccessShareLock);
	query = copyObjectImpl(get_view_query(view));
	relation_close(view, NoLock);
	trace_query(origins, query, attnum, NIL);
}

static void
trace_with(JoinerOrigins *origins, const RangeTblEntry *entry, AttrNumber attnum, List *levels)
{
	ListCell *cell;

	levels = list_copy_tail(levels, (int) entry->ctelevelsup);
	foreach(cell, linitial_node(Query, levels)->cteList)
	{
		const CommonTableExpr *definition = lfirst_node(CommonTableExpr, cell);

		if (strcmp(definition->ctename, entry->ctename) == 0)
			trace_query(origins, castNode(Query, definition->ctequery), attnum, levels);
	}
}

static void
trace_function(JoinerOrigins *origins, const RangeTblEntry *entry)
{
	const FuncExpr *call = (FuncExpr *) linitial_node(RangeTblFunction, entry->functions)->funcexpr;
	const Const *options = NULL;
	JoinerFileFormat format;

	if (list_length(entry->functions) == 1 && IsA(call, FuncExpr) &&
		joiner_is_file_function(call->funcid, &format))
	{
		call = (FuncExpr *) eval_const_expressions(NULL, (Node *) call);
		options = list_nth(call->args, JOINER_FILE_ARG_OPTIONS);
	}
	if (options != NULL && IsA(options, Const) && !options->constisnull)
		origins->files = lappend(origins->files, untransformRelOptions(options->constvalue));
	else
		origins->has_others = true;
}

static void
trace_column(JoinerOrigins *origins, const Var *var, List *levels)
{
	const RangeTblEntry *entry;

	levels = list_copy_tail(levels, (int) var->varlevelsup);
	entry = rt_fetch(var->varno, linitial_node(Query, levels)->rtable);
	if (entry->rtekind == RTE_RELATION)
		trace_relation(origins, entry->relid, var->varattno);
	else if (entry->rtekind == RTE_SUBQUERY)
		trace_query(origins, entry->subquery, var->varattno, levels);
	else if (entry->rtekind == RTE_JOIN)
		trace_expression(origins, list_nth(entry->joinaliasvars, var->varattno - 1), levels);
	else if (entry->rtekind == RTE_CTE && !entry->self_reference)
		trace_with(origins, entry, var->varattno, levels);
	else if (entry->rtekind == RTE_FUNCTION)
		trace_function(origins, entry);
	else
		trace_expression(origins, compat_grouped_expression(entry, var->varattno), levels);
}

static void
trace_constant(JoinerOrigins *origins, const Const *constant)
{
	Oid output;
	bool is_varlena;

	if (constant->constisnull)
		return;
	getTypeOutputInfo(constant->consttype, &output, &is_varlena);
	origins->constants =
		lappend(origins->constants, OidOutputFunctionCall(output, constant->constvalue));
}

/* NULL stands for what cannot be traced. */
static void
trace_expression(JoinerOrigins *origins, Node *node, List *levels)
{
	ListCell *cell;

	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	switch (node != NULL ? nodeTag(node) : T_Invalid)
	{
		case T_Const:
			trace_constant(origins, (Const *) node);
			break;
		case T_Var:
			if (((Var *) node)->varattno > 0)
				trace_column(origins, (Var *) node, levels);
			else
				origins->has_others = true;
			break;
		case T_RelabelType:
			trace_expression(origins, (Node *) ((RelabelType *) node)->arg, levels);
			break;
		case T_CollateExpr:
			trace_expression(origins, (Node *) ((CollateExpr *) node)->arg, levels);
			break;
		case T_NullIfExpr:
			trace_expression(origins, linitial(((NullIfExpr *) node)->args), levels);
			break;
		case T_CoalesceExpr:
			foreach(cell, ((CoalesceExpr *) node)->args)
				trace_expression(origins, lfirst(cell), levels);
			break;
		case T_CaseExpr:
			foreach(cell, ((CaseExpr *) node)->args)
				trace_expression(origins, (Node *) lfirst_node(CaseWhen, cell)->result, levels);
			trace_expression(origins, (Node *) ((CaseExpr *) node)->defresult, levels);
			break;
		case T_SubLink:
			if (((SubLink *) node)->subLinkType == EXPR_SUBLINK)
				trace_query(origins, castNode(Query, ((SubLink *) node)->subselect), 1, levels);
			else
				origins->has_others = true;
			break;
		default:
			origins->has_others = true;
	}
}

JoinerOrigins
joiner_find_origins(const JoinerSource *source, AttrNumber attnum)
{
	JoinerOrigins origins = {0};

	if (source->query != NULL)
		trace_query(&origins, source->query, attnum, NIL);
	else
		trace_relation(&origins, source->relid, attnum);
	return origins;
}
