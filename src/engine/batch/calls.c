/*
 * calls.c
 *		Computes an expression for all the live rows of a batch, one function at a time.
 *
 * A built-in function that is strict and returns its value whole is called in a loop of its own.
 * Any other part of the expression goes through the server's evaluator.
 */
#include "postgres.h"

#include "access/transam.h"
#include "catalog/pg_proc.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"

#include "engine/batch/calls.h"
#include "engine/batch/operators.h"

#define MAX_ARGUMENTS 2

struct JoinerCalls
{
	const JoinerScope *scope;
	int column; /* or -1, and then the first of the next two that is not NULL applies */
	FunctionCallInfo call;
	JoinerExpression *expression;
	JoinerCalls *arguments[MAX_ARGUMENTS]; /* NULL for a constant, which is in the call */
	JoinerVector result;
};

static bool
is_argument(const JoinerScope *scope, Expr *expr)
{
	expr = joiner_strip_relabel(expr);
	if (IsA(expr, Const))
		return !castNode(Const, expr)->constisnull;
	return joiner_scope_column(scope, expr) >= 0 || get_typbyval(exprType((Node *) expr));
}

static void
prepare_call(JoinerCalls *calls, Expr *expr, Oid function, List *arguments)
{
	FmgrInfo *info;
	ListCell *cell;

	if (function >= FirstGenbkiObjectId || list_length(arguments) > MAX_ARGUMENTS ||
		!func_strict(function) || func_volatile(function) == PROVOLATILE_VOLATILE)
		return;
	foreach(cell, arguments)
		if (!is_argument(calls->scope, lfirst(cell)))
			return;
	joiner_check_may_execute(function);
	info = palloc(sizeof(FmgrInfo));
	fmgr_info(function, info);
	fmgr_info_set_expr((Node *) expr, info);
	calls->call = palloc0(SizeForFunctionCallInfo(MAX_ARGUMENTS));
	InitFunctionCallInfoData(*calls->call, info, (short) list_length(arguments),
							 exprInputCollation((Node *) expr), NULL, NULL);
	foreach(cell, arguments)
	{
		Expr *argument = joiner_strip_relabel(lfirst(cell));

		if (IsA(argument, Const))
			calls->call->args[foreach_current_index(cell)].value =
				castNode(Const, argument)->constvalue;
		else
			calls->arguments[foreach_current_index(cell)] =
				joiner_calls_create(calls->scope, argument);
	}
}

JoinerCalls *
joiner_calls_create(const JoinerScope *scope, Expr *expr)
{
	JoinerCalls *calls = palloc0(sizeof(JoinerCalls));

	check_stack_depth();
	calls->scope = scope;
	calls->column = joiner_scope_column(scope, expr);
	if (calls->column >= 0)
		return calls;
	expr = joiner_strip_relabel(expr);
	Assert(get_typbyval(exprType((Node *) expr)));
	if (is_opclause(expr))
		prepare_call(calls, expr, get_opcode(((OpExpr *) expr)->opno), ((OpExpr *) expr)->args);
	else if (is_funcclause(expr))
		prepare_call(calls, expr, ((FuncExpr *) expr)->funcid, ((FuncExpr *) expr)->args);
	if (calls->call == NULL)
		calls->expression = joiner_expression_create(scope, expr);
	calls->result.values = palloc0(JOINER_BATCH_ROWS * (sizeof(Datum) + sizeof(bool)));
	calls->result.nulls = (bool *) (calls->result.values + JOINER_BATCH_ROWS);
	return calls;
}

static void
call_function(JoinerCalls *calls, JoinerBatch *batch)
{
	FunctionCallInfo call = calls->call;
	MemoryContext scratch = calls->scope->econtext->ecxt_per_tuple_memory;
	JoinerVector inputs[MAX_ARGUMENTS];
	MemoryContext caller;

	for (int i = 0; i < MAX_ARGUMENTS; i++)
		inputs[i] = calls->arguments[i] != NULL ? joiner_calls_compute(calls->arguments[i], batch)
												: (JoinerVector){NULL, (bool *) joiner_no_nulls};
	caller = MemoryContextSwitchTo(scratch);
	foreach_selected(row, batch->live)
	{
		if ((calls->result.nulls[row] = inputs[0].nulls[row] | inputs[1].nulls[row]))
			continue;
		CHECK_FOR_INTERRUPTS();
		for (int i = 0; i < MAX_ARGUMENTS; i++)
			if (inputs[i].values != NULL)
				call->args[i].value = inputs[i].values[row];
		call->isnull = false;
		calls->result.values[row] = FunctionCallInvoke(call);
		calls->result.nulls[row] = call->isnull;
		if (!scratch->isReset)
			MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(caller);
}

JoinerVector
joiner_calls_compute(JoinerCalls *calls, JoinerBatch *batch)
{
	if (calls->column >= 0)
		return joiner_batch_column(batch, calls->column);
	check_stack_depth();
	if (calls->call != NULL)
	{
		call_function(calls, batch);
		return calls->result;
	}
	joiner_expression_load(calls->expression, batch);
	foreach_selected(row, batch->live)
		calls->result.values[row] = joiner_expression_evaluate(calls->expression, batch, (int) row,
															   &calls->result.nulls[row]);
	return calls->result;
}
