/*
 * fetch.c
 *		Plans and runs a query from inside a running plan, as if it were a part of that plan.
 *
 * Some wrappers send constants but not parameters, and only constants prune partitions before
 * their servers are contacted.  So the query is planned when its values are known.
 */
#include "postgres.h"

#include "access/xact.h"
#include "jit/jit.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteHandler.h"
#include "tcop/tcopprot.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "compat.h"
#include "engine/input/input.h"
#include "engine/plan/demand.h"
#include "engine/pushdown/fetch.h"
#include "engine/pushdown/fetch_size.h"
#include "engine/safety/checked.h"
#include "engine/safety/risk.h"

void
joiner_fetch_init(JoinerFetch *fetch, PlanState *parent, Oid user, int capacity)
{
	*fetch = (JoinerFetch){.parent = parent, .user = user, .capacity = capacity};
	fetch->context =
		AllocSetContextCreate(CurrentMemoryContext, "joiner fetch", ALLOCSET_START_SMALL_SIZES);
}

/* The user decides which mapping a wrapper connects with. */
JoinerCaller
joiner_fetch_enter(const JoinerFetch *fetch, MemoryContext context)
{
	JoinerCaller caller = joiner_enter_as(fetch->user, context);

	PushActiveSnapshot(fetch->parent->state->es_snapshot);
	return caller;
}

void
joiner_fetch_leave(JoinerCaller caller)
{
	PopActiveSnapshot();
	joiner_return_to(caller);
}

static bool
collect_params(Node *node, Bitmapset **numbers)
{
	if (node == NULL)
		return false;
	if (IsA(node, Query))
		return query_tree_walker((Query *) node, collect_params, numbers, QTW_EXAMINE_SORTGROUP);
	if (compat_run_condition(node) != NULL)
		collect_params((Node *) *compat_run_condition(node), numbers);
	if (IsA(node, Param) && castNode(Param, node)->paramkind == PARAM_EXEC)
		*numbers = bms_add_member(*numbers, castNode(Param, node)->paramid);
	return expression_tree_walker(node, collect_params, numbers);
}

static bool
has_param(Node *node, void *unused)
{
	return node != NULL && (IsA(node, Param) || expression_tree_walker(node, has_param, unused));
}

static bool
reads_row(Node *node, void *unused)
{
	if (node == NULL)
		return false;

	/* These give their own value to the CaseTestExprs within them. */
	if (IsA(node, CaseExpr) || IsA(node, ArrayCoerceExpr))
		return pull_var_clause(node, PVC_INCLUDE_AGGREGATES | PVC_INCLUDE_WINDOWFUNCS) != NIL;
	return IsA(node, Var) || IsA(node, CaseTestExpr) || IsA(node, Aggref) ||
		   IsA(node, WindowFunc) || expression_tree_walker(node, reads_row, unused);
}

static bool
is_computation(const Node *node)
{
	return IsA(node, FuncExpr) || IsA(node, OpExpr) || IsA(node, DistinctExpr) ||
		   IsA(node, NullIfExpr) || IsA(node, ScalarArrayOpExpr) || IsA(node, CoerceViaIO) ||
		   IsA(node, ArrayCoerceExpr) || IsA(node, ArrayExpr) || IsA(node, SubscriptingRef);
}

static bool
takes_null(Oid function, void *unused)
{
	return !func_strict(function);
}

/* A parameter can make a strict function of a row NULL.  Anything else may become any constant. */
static bool
chooses_by_param(Node *node, void *unused)
{
	if (!has_param(node, NULL) || !reads_row(node, NULL))
		return false;
	if (!IsA(node, List) && !IsA(node, FuncExpr) && !IsA(node, OpExpr) &&
		!IsA(node, ScalarArrayOpExpr) && !IsA(node, RelabelType) && !IsA(node, CoerceViaIO))
		return true;
	return check_functions_in_node(node, takes_null, NULL) ||
		   expression_tree_walker(node, chooses_by_param, unused);
}

/* The planner computes what has become constant, even in a branch that no row takes. */
static bool
may_fail_when_bound(Node *node, PlanState *parent)
{
	JoinerRisk risk;
	bool failed = false;
	bool isnull;

	if (node == NULL)
		return false;
	if (IsA(node, Query))
		return query_tree_walker((Query *) node, may_fail_when_bound, parent, 0);
	if (!is_computation(node) || !has_param(node, NULL) ||
		(reads_row(node, NULL) && !chooses_by_param(node, NULL)))
		return expression_tree_walker(node, may_fail_when_bound, parent);
	risk = joiner_expression_risk(node, NULL);
	if (risk != JOINER_CHECKABLE || reads_row(node, NULL))
		return risk != JOINER_HARMLESS;
	ExecEvalExprSwitchContext(joiner_init_checked((Expr *) node, &failed), parent->ps_ExprContext,
							  &isnull);
	return failed;
}

bool
joiner_reads_partitions(const EState *estate)
{
	ListCell *cell;

	foreach(cell, estate->es_range_table)
		if (lfirst_node(RangeTblEntry, cell)->rtekind == RTE_RELATION &&
			lfirst_node(RangeTblEntry, cell)->inh)
			return true;
	return false;
}

bool
joiner_partitions_may_have_changed(const EState *estate)
{
	return estate->es_snapshot->curcid != GetCurrentCommandId(false) &&
		   joiner_reads_partitions(estate);
}

bool
joiner_fetch_has_values(const JoinerFetch *fetch, Query *query, const Bitmapset *needed)
{
	Bitmapset *numbers = NULL;

	collect_params((Node *) query, &numbers);
	for (int number = -1; (number = bms_next_member(numbers, number)) >= 0;)
		if (fetch->parent->state->es_param_exec_vals[number].execPlan != NULL &&
			!bms_is_member(number, needed))
			return false;
	return !may_fail_when_bound((Node *) query, fetch->parent) &&
		   !joiner_partitions_may_have_changed(fetch->parent->state);
}

static Const *
current_value(Param *param, PlanState *parent)
{
	Const *value = makeNullConst(param->paramtype, param->paramtypmod, param->paramcollid);
	Datum datum = ExecEvalExpr(ExecInitExpr((Expr *) param, parent), parent->ps_ExprContext,
							   &value->constisnull);

	if (!value->constisnull)
		value->constvalue = value->constlen == -1
								? PointerGetDatum(PG_DETOAST_DATUM_COPY(datum))
								: datumCopy(datum, value->constbyval, value->constlen);
	return value;
}

static Node *
bind_params(Node *node, void *parent)
{
	List **condition;

	if (node == NULL)
		return NULL;
	if (IsA(node, Param))
		return (Node *) current_value((Param *) node, parent);
	if (IsA(node, Query))
		return (Node *) query_tree_mutator((Query *) node, bind_params, parent,
										   QTW_EXAMINE_SORTGROUP);
	node = expression_tree_mutator(node, bind_params, parent);
	if ((condition = compat_run_condition(node)) != NULL)
		*condition = (List *) bind_params((Node *) *condition, parent);
	return node;
}

typedef struct Comparison
{
	JoinerVisitor visitor;
	const List *rtable;
	const List *parent_rtable;
} Comparison;

static bool
has_table(const List *rtable, Oid table)
{
	ListCell *cell;

	foreach(cell, rtable)
		if (lfirst_node(RangeTblEntry, cell)->relid == table)
			return true;
	return false;
}

/* A partition may have been attached since the parent's statement began, with rows that it sees. */
static void
empty_new_tables(JoinerVisitor *visitor, Plan **slot, JoinerDemand demand)
{
	const Comparison *comparison = (Comparison *) visitor;
	Plan *plan = *slot;
	bool scans_table = IsA(plan, SeqScan) || IsA(plan, IndexScan) || IsA(plan, IndexOnlyScan) ||
					   IsA(plan, BitmapHeapScan) || IsA(plan, ForeignScan);
	Index number = scans_table ? ((Scan *) plan)->scanrelid : 0;

	if (number > 0 &&
		!has_table(comparison->parent_rtable, rt_fetch(number, comparison->rtable)->relid))
		plan->qual = list_make1(makeBoolConst(false, false));
	joiner_visit_children(plan, demand, visitor);
}

PlannedStmt *
joiner_fetch_plan(JoinerFetch *fetch, Query *query)
{
	MemoryContext context = MemoryContextSwitchTo(fetch->context);
	Query *bound = copyObject((Query *) bind_params((Node *) query, fetch->parent));
	JoinerCaller caller = joiner_fetch_enter(fetch, fetch->context);
	PlannedStmt *statement;

	/* A parallel worker has locked only the tables that it has opened. */
	AcquireRewriteLocks(bound, true, false);
	statement = pg_plan_query(bound, fetch->parent->state->es_sourceText, 0, NULL);

	/* It only scans, and its cost may include that of a way that is turned off. */
	statement->jitFlags = PGJIT_NONE;
	compat_drop_empty_checks(statement);
	if (statement->appendRelations != NIL)
	{
		Comparison comparison = {
			{empty_new_tables}, statement->rtable, fetch->parent->state->es_range_table};

		empty_new_tables(&comparison.visitor, &statement->planTree, (JoinerDemand){0});
	}
	joiner_fetch_leave(caller);
	MemoryContextSwitchTo(context);
	return statement;
}

PlanState *
joiner_fetch_open(JoinerFetch *fetch, PlannedStmt *statement)
{
	const EState *estate = fetch->parent->state;
	JoinerCaller caller = joiner_fetch_enter(fetch, fetch->context);
	QueryDesc *query =
		CreateQueryDesc(statement, estate->es_sourceText, GetActiveSnapshot(), InvalidSnapshot,
						None_Receiver, NULL, estate->es_queryEnv, 0);

	Assert(fetch->running == NULL);
	ExecutorStart(query, EXEC_FLAG_SKIP_TRIGGERS);
	fetch->running = query;
	joiner_fetch_leave(caller);
	return query->planstate;
}

void
joiner_fetch_start(JoinerFetch *fetch, PlannedStmt *statement)
{
	PlanState *plan = joiner_fetch_open(fetch, statement);
	MemoryContext caller = MemoryContextSwitchTo(fetch->context);
	JoinerReaderSetup setup = {.positions = joiner_first_positions(ExecGetResultType(plan)->natts),
							   .capacity = fetch->capacity};

	if (fetch->memory > 0)
	{
		JoinerCaller starter = joiner_fetch_enter(fetch, fetch->context);

		joiner_enlarge_fetches(plan, true, fetch->memory);
		joiner_fetch_leave(starter);
	}
	fetch->reader = joiner_slot_reader_create(plan, NULL, ExecGetResultType(plan), &setup);
	MemoryContextSwitchTo(caller);
	fetch->first = joiner_fetch_next(fetch, 1);
}

JoinerBatch *
joiner_fetch_next(JoinerFetch *fetch, int rows)
{
	JoinerBatch *batch = fetch->first;
	MemoryContext caller;

	Assert(fetch->running != NULL);
	fetch->first = NULL;
	if (batch != NULL)
		return batch;
	caller = MemoryContextSwitchTo(fetch->running->estate->es_query_cxt);
	batch = fetch->reader->next(fetch->reader, rows);
	MemoryContextSwitchTo(caller);
	return batch;
}

void
joiner_fetch_end(JoinerFetch *fetch)
{
	QueryDesc *query = fetch->running;

	fetch->running = NULL;
	fetch->first = NULL;
	if (query != NULL)
	{
		ExecutorFinish(query);
		ExecutorEnd(query);
		FreeQueryDesc(query);
	}
	MemoryContextReset(fetch->context);
}
