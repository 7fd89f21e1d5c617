/*
 * expression.c
 *		Evaluates an expression on rows of a batch.
 */
#include "postgres.h"

#include "executor/execExpr.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"

#include "engine/batch/expression.h"
#include "engine/batch/operators.h"
#include "engine/safety/checked.h"
#include "engine/safety/risk.h"

JoinerScope *
joiner_scope_create(PlanState *node, JoinerUsage *usage, TupleDesc attributes)
{
	JoinerScope *scope = palloc(sizeof(JoinerScope));
	ExprContext *econtext = CreateStandaloneExprContext();

	/* A table's own descriptor would have to be released. */
	if (attributes->tdrefcount >= 0)
		attributes = CreateTupleDescCopy(attributes);
	econtext->ecxt_scantuple =
		ExecStoreAllNullTuple(MakeSingleTupleTableSlot(attributes, &TTSOpsVirtual));
	econtext->ecxt_per_query_memory = node->state->es_query_cxt;
	econtext->ecxt_param_exec_vals = node->state->es_param_exec_vals;
	econtext->ecxt_param_list_info = node->state->es_param_list_info;
	econtext->ecxt_estate = node->state;
	*scope = (JoinerScope){node, usage, econtext, 1};
	return scope;
}

int
joiner_scope_column(const JoinerScope *scope, Expr *expr)
{
	expr = joiner_strip_relabel(expr);
	return IsA(expr, Var) ? castNode(Var, expr)->varattno - scope->first_attribute : -1;
}

List *
joiner_expression_attributes(Node *expr)
{
	List *attributes = NIL;
	ListCell *cell;

	foreach(cell, pull_var_clause(expr, 0))
		attributes = list_append_unique_int(attributes, lfirst_node(Var, cell)->varattno);
	return attributes;
}

List *
joiner_scope_columns(const JoinerScope *scope, Node *expr)
{
	List *columns = joiner_expression_attributes(expr);
	ListCell *cell;

	foreach(cell, columns)
		lfirst_int(cell) -= scope->first_attribute;
	return columns;
}

static JoinerExpression *
create_without_state(const JoinerScope *scope, Expr *expr)
{
	JoinerExpression *expression = palloc0(sizeof(JoinerExpression));
	List *attributes = joiner_expression_attributes((Node *) expr);
	ListCell *cell;

	/* A search makes operations of its own. */
	fix_opfuncids((Node *) expr);
	expression->scope = scope;
	expression->inputs = palloc(list_length(attributes) * sizeof(int));
	foreach(cell, attributes)
		expression->inputs[expression->ninputs++] = lfirst_int(cell) - scope->first_attribute;
	return expression;
}

static SubPlanState *
first_copy(const PlanState *node, const SubPlan *subplan)
{
	ListCell *cell;

	foreach(cell, node->subPlan)
		if (equal(lfirst_node(SubPlanState, cell)->subplan, subplan))
			return lfirst(cell);
	elog(ERROR, "a subplan is missing from its node");
}

/* A search may compile one clause several times. */
static void
share_hash_tables(ExprState *state, const PlanState *node)
{
	for (ExprEvalStep *step = state->steps; step < state->steps + state->steps_len; step++)
		if (ExecEvalStepOp(state, step) == EEOP_SUBPLAN &&
			joiner_refills_hash_table(step->d.subplan.sstate->subplan, node->state->es_plannedstmt))
			step->d.subplan.sstate = first_copy(node, step->d.subplan.sstate->subplan);
}

JoinerExpression *
joiner_expression_create(const JoinerScope *scope, Expr *expr)
{
	JoinerExpression *expression = create_without_state(scope, expr);

	expression->state = ExecInitExpr(expr, scope->node);
	if (scope->node->subPlan != NIL)
		share_hash_tables(expression->state, scope->node);
	return expression;
}

JoinerExpression *
joiner_expression_create_checked(const JoinerScope *scope, Expr *expr)
{
	JoinerExpression *expression = create_without_state(scope, expr);

	expression->state = joiner_init_checked(expr, &expression->failed);
	return expression;
}

void
joiner_expression_load(const JoinerExpression *expression, JoinerBatch *batch)
{
	for (int i = 0; i < expression->ninputs; i++)
		joiner_batch_column(batch, expression->inputs[i]);
}

Datum
joiner_expression_evaluate(const JoinerExpression *expression, const JoinerBatch *batch, int row,
						   bool *isnull)
{
	ExprContext *econtext = expression->scope->econtext;
	TupleTableSlot *slot = econtext->ecxt_scantuple;
	int offset = expression->scope->first_attribute - 1;

	CHECK_FOR_INTERRUPTS();
	for (int i = 0; i < expression->ninputs; i++)
	{
		int column = expression->inputs[i];

		Assert(batch->loaded[column]);
		slot->tts_values[offset + column] = batch->columns[column].values[row];
		slot->tts_isnull[offset + column] = batch->columns[column].nulls[row];
	}
	ResetExprContext(econtext);
	return ExecEvalExprSwitchContext(expression->state, econtext, isnull);
}
