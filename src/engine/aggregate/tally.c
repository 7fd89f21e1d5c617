/*
 * tally.c
 *		The running results that aggregates are made from.
 *
 * A state starts as zeros.  The branches of a CASE are added one after another, each for its own
 * rows, so that their arithmetic stays in batches.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"

#include "engine/aggregate/tally.h"
#include "engine/batch/calls.h"
#include "engine/batch/decimals.h"
#include "engine/batch/filter.h"
#include "engine/batch/operators.h"

/* Of a sum or an extreme. */
typedef struct Decimal
{
	int128 digits;
	Numeric odd; /* the result for the values that are not in the digits, or NULL */
	uint64 scale : 7;
	uint64 has_digits : 1; /* for an extreme */
	uint64 count : 56;
} Decimal;

typedef struct Called
{
	NullableDatum result;
	bool has_started;
} Called;

/* The rows that reach it and pass its test have this value. */
typedef struct Branch
{
	JoinerFilter *test; /* or NULL */
	bool is_null;
	JoinerArithmetic *decimals; /* one of these three, unless all rows are counted */
	JoinerCalls *calls;
	JoinerExpression *expression;
	int width; /* of the integers that the calls give to a sum */
} Branch;

struct JoinerTally
{
	JoinerTallyPlan plan;
	const JoinerScope *scope;
	int offset; /* of the state */
	bool has_one_group;
	MemoryContext states;
	JoinerFilter *filter; /* or NULL */
	List *branches;
	List *columns;

	FunctionCallInfo call;
	int16 typlen;
	bool typbyval;
};

#define state_of(type, group) ((type *) ((char *) (group) + offset))

static void
add_branch(JoinerTally *tally, Expr *test, Expr *value)
{
	const JoinerScope *scope = tally->scope;
	Branch *branch = palloc0(sizeof(Branch));

	tally->branches = lappend(tally->branches, branch);
	if (test != NULL)
		branch->test = joiner_filter_create(scope, make_ands_implicit(test));
	branch->is_null = value != NULL && IsA(value, Const) && castNode(Const, value)->constisnull;
	if (value == NULL || branch->is_null)
		return;
	if (tally->plan.kind == JOINER_TALLY_SUM && get_typbyval(exprType((Node *) value)))
		branch->width = get_typlen(exprType((Node *) value));
	if (tally->plan.kind != JOINER_TALLY_COUNT && tally->plan.kind != JOINER_TALLY_CALL &&
		branch->width == 0)
		branch->decimals = joiner_arithmetic_create(scope, value);
	else if (joiner_scope_column(scope, value) >= 0 || get_typbyval(exprType((Node *) value)))
		branch->calls = joiner_calls_create(scope, value);
	else
		branch->expression = joiner_expression_create(scope, value);
}

static void
add_branches(JoinerTally *tally, Expr *value)
{
	ListCell *cell;

	/* A function's result, or whether it overflows, may depend on the order of its values. */
	if (tally->plan.kind == JOINER_TALLY_CALL)
	{
		add_branch(tally, NULL, value);
		return;
	}
	for (; value != NULL && IsA(value, CaseExpr) && castNode(CaseExpr, value)->arg == NULL;
		 value = castNode(CaseExpr, value)->defresult)
		foreach(cell, castNode(CaseExpr, value)->args)
			add_branch(tally, lfirst_node(CaseWhen, cell)->expr,
					   lfirst_node(CaseWhen, cell)->result);
	if (value != NULL && IsA(value, CoalesceExpr) &&
		list_length(castNode(CoalesceExpr, value)->args) == 2 &&
		IsA(linitial(castNode(CoalesceExpr, value)->args), Var))
	{
		List *choices = castNode(CoalesceExpr, value)->args;

		add_branch(tally, joiner_null_test(linitial(choices), IS_NOT_NULL), linitial(choices));
		value = lsecond(choices);
	}
	add_branch(tally, NULL, value);
}

/* With an AggState that has nothing else in it, a function may change its state in place. */
static void
prepare_call(JoinerTally *tally)
{
	const JoinerTallyPlan *plan = &tally->plan;
	AggState *context = makeNode(AggState);
	FmgrInfo *info = palloc(sizeof(FmgrInfo));

	context->curaggcontext = makeNode(ExprContext);
	context->curaggcontext->ecxt_per_tuple_memory = tally->states;
	fmgr_info(plan->function, info);
	tally->call = palloc0(SizeForFunctionCallInfo(2));
	InitFunctionCallInfoData(*tally->call, info, 2, plan->collation, (Node *) context, NULL);
	get_typlenbyval(plan->type, &tally->typlen, &tally->typbyval);
}

JoinerTally *
joiner_tally_create(const JoinerTallyPlan *plan, const JoinerScope *scope, JoinerLayout *layout,
					MemoryContext states)
{
	JoinerTally *tally = palloc(sizeof(JoinerTally));
	Size size = plan->kind == JOINER_TALLY_COUNT  ? sizeof(int64)
				: plan->kind == JOINER_TALLY_CALL ? sizeof(Called)
												  : sizeof(Decimal);

	*tally = (JoinerTally){*plan,
						   scope,
						   joiner_layout_reserve(layout, size),
						   layout->nfields == 0,
						   states,
						   .columns = joiner_scope_columns(scope, (Node *) plan->argument)};
	if (plan->filter != NULL)
		tally->filter = joiner_filter_create(scope, make_ands_implicit(plan->filter));
	add_branches(tally, plan->argument);
	if (plan->kind == JOINER_TALLY_CALL)
		prepare_call(tally);
	return tally;
}

/* Of two extremes that are equal, the server keeps the later. */
static bool
replaces(JoinerTallyKind kind, int comparison)
{
	return kind == JOINER_TALLY_LEAST ? comparison <= 0 : comparison >= 0;
}

static Numeric
merge_numerics(JoinerTallyKind kind, Numeric earlier, Numeric later)
{
	if (earlier == NULL)
		return later;
	if (kind == JOINER_TALLY_SUM)
		return numeric_add_opt_error(earlier, later, NULL);
	return replaces(kind, DatumGetInt32(DirectFunctionCall2(numeric_cmp, NumericGetDatum(later),
															NumericGetDatum(earlier))))
			   ? later
			   : earlier;
}

/* The current memory context is one for garbage. */
static void
keep_odd(const JoinerTally *tally, Decimal *state, Numeric value)
{
	Numeric merged = merge_numerics(tally->plan.kind, state->odd, value);

	if (merged == state->odd)
		return;
	if (state->odd != NULL)
		pfree(state->odd);
	state->odd =
		memcpy(MemoryContextAlloc(tally->states, VARSIZE(merged)), merged, VARSIZE(merged));
}

static pg_noinline void
add_to_odd(const JoinerTally *tally, Decimal *state, int128 digits, int scale)
{
	MemoryContext caller = MemoryContextSwitchTo(tally->scope->econtext->ecxt_per_tuple_memory);

	keep_odd(tally, state, joiner_decimal_to_numeric(digits, scale));
	MemoryContextSwitchTo(caller);
}

static void
add_at_any_scale(const JoinerTally *tally, Decimal *state, int128 digits, int scale)
{
	int common = Max((int) state->scale, scale);

	if (!joiner_has_room_for_zeros(state->digits, common - state->scale))
	{
		add_to_odd(tally, state, state->digits, state->scale);
		state->digits = 0;
	}
	state->digits *= joiner_wide_power_of_ten(common - state->scale);
	state->scale = common;
	if (joiner_has_room_for_zeros(digits, common - scale))
		state->digits += digits * joiner_wide_power_of_ten(common - scale);
	else
		add_to_odd(tally, state, digits, scale);
	state->count++;
}

static pg_noinline void
add_odd_row(const JoinerTally *tally, const Branch *branch, JoinerBatch *batch, int row,
			Decimal *state)
{
	Numeric odd = joiner_arithmetic_odd_value(branch->decimals, batch, row);
	MemoryContext caller = MemoryContextSwitchTo(tally->scope->econtext->ecxt_per_tuple_memory);

	if (odd != NULL)
		keep_odd(tally, state, odd);
	state->count += odd != NULL;
	MemoryContextSwitchTo(caller);
}

static bool
add_quotients_to_sums(const JoinerTally *tally, const Branch *branch, JoinerBatch *batch,
					  JoinerRow *const *groups)
{
	const JoinerDecimals *terms[2];
	int offset = tally->offset;

	if (!joiner_arithmetic_compute_fraction(branch->decimals, batch, terms))
		return false;
	foreach_selected(row, batch->live)
	{
		int128 digits = 0;
		int scale = joiner_divide_decimals(terms, (int) row, &digits);

		if (scale == JOINER_SCALE_ODD)
			add_odd_row(tally, branch, batch, (int) row, state_of(Decimal, groups[row]));
		else if (scale != JOINER_SCALE_NULL)
			add_at_any_scale(tally, state_of(Decimal, groups[row]), digits, scale);
	}
	return true;
}

/* The one group's sum stays in registers, where no row waits for the store of the row before. */
static pg_attribute_always_inline void
add_integers(const JoinerTally *tally, JoinerVector vector, int width, const JoinerSelection *rows,
			 JoinerRow *const *groups)
{
	int offset = tally->offset;
	int128 sum = 0;

	if (tally->has_one_group)
	{
		foreach_selected(row, rows)
			sum += joiner_datum_integer(vector.values[row], width);
		state_of(Decimal, groups[rows->rows[0]])->digits += sum;
		state_of(Decimal, groups[rows->rows[0]])->count += rows->count;
		return;
	}
	foreach_selected(row, rows)
	{
		Decimal *state = state_of(Decimal, groups[row]);

		state->digits += joiner_datum_integer(vector.values[row], width);
		state->count++;
	}
}

static void
add_to_integer_sums(const JoinerTally *tally, const Branch *branch, JoinerBatch *batch,
					JoinerRow *const *groups)
{
	JoinerVector vector = joiner_calls_compute(branch->calls, batch);

	joiner_select_unless(batch->live, vector.nulls);
	if (batch->live->count == 0)
		return;
	if (branch->width == sizeof(int32))
		add_integers(tally, vector, sizeof(int32), batch->live, groups);
	else
		add_integers(tally, vector, branch->width, batch->live, groups);
}

static void
add_to_sums(const JoinerTally *tally, const Branch *branch, JoinerBatch *batch,
			JoinerRow *const *groups)
{
	const JoinerDecimals *values;
	int offset = tally->offset;

	if (add_quotients_to_sums(tally, branch, batch, groups))
		return;
	values = joiner_arithmetic_compute(branch->decimals, batch);
	foreach_selected(row, batch->live)
	{
		Decimal *state = state_of(Decimal, groups[row]);

		if (likely(values->scales[row] == state->scale))
		{
			state->digits += values->digits[row];
			state->count++;
		}
		else if (values->scales[row] == JOINER_SCALE_ODD)
			add_odd_row(tally, branch, batch, (int) row, state);
		else if (values->scales[row] != JOINER_SCALE_NULL)
			add_at_any_scale(tally, state, values->digits[row], values->scales[row]);
	}
}

static void
add_to_extremes(const JoinerTally *tally, const Branch *branch, JoinerBatch *batch,
				JoinerRow *const *groups)
{
	const JoinerDecimals *values = joiner_arithmetic_compute(branch->decimals, batch);
	int offset = tally->offset;

	foreach_selected(row, batch->live)
	{
		Decimal *state = state_of(Decimal, groups[row]);
		int scale = values->scales[row];

		if (unlikely(scale == JOINER_SCALE_ODD))
			add_odd_row(tally, branch, batch, (int) row, state);
		else if (scale != JOINER_SCALE_NULL &&
				 (!state->has_digits ||
				  replaces(tally->plan.kind,
						   joiner_compare_decimals(values->digits[row], scale,
												   (int64) state->digits, state->scale))))
			*state = (Decimal){values->digits[row], state->odd, scale, true, 1};
	}
}

static Datum
copy_to_states(const JoinerTally *tally, Datum value)
{
	MemoryContext caller = MemoryContextSwitchTo(tally->states);

	value = datumCopy(value, tally->typbyval, tally->typlen);
	MemoryContextSwitchTo(caller);
	return value;
}

/* The current memory context is one for garbage. */
static inline void
call_with(const JoinerTally *tally, Called *state, Datum value)
{
	FunctionCallInfo call = tally->call;
	const Const *start = tally->plan.start;
	Datum result;

	if (unlikely(!state->has_started))
	{
		*state =
			(Called){{copy_to_states(tally, start->constisnull ? value : start->constvalue)}, true};
		if (start->constisnull)
			return;
	}
	if (state->result.isnull)
		return;
	call->args[0].value = state->result.value;
	call->args[1].value = value;
	call->isnull = false;
	result = FunctionCallInvoke(call);
	if (!tally->typbyval && result != state->result.value)
	{
		result = call->isnull ? 0 : copy_to_states(tally, result);
		pfree(DatumGetPointer(state->result.value));
	}
	state->result = (NullableDatum){result, call->isnull};
}

static void
add_values(const JoinerTally *tally, const Branch *branch, JoinerBatch *batch,
		   JoinerRow *const *groups)
{
	MemoryContext scratch = tally->scope->econtext->ecxt_per_tuple_memory;
	JoinerVector values = {NULL, (bool *) joiner_no_nulls};
	int offset = tally->offset;
	MemoryContext caller;

	Assert(branch->calls != NULL || branch->expression != NULL ||
		   tally->plan.kind == JOINER_TALLY_COUNT);
	if (branch->calls != NULL)
		values = joiner_calls_compute(branch->calls, batch);
	if (branch->expression != NULL)
		joiner_expression_load(branch->expression, batch);
	else if (tally->plan.kind == JOINER_TALLY_COUNT)
	{
		joiner_select_unless(batch->live, values.nulls);
		if (tally->has_one_group && batch->live->count > 0)
			*state_of(int64, groups[batch->live->rows[0]]) += batch->live->count;
		else
			foreach_selected(row, batch->live)
				++*state_of(int64, groups[row]);
		return;
	}
	caller = MemoryContextSwitchTo(scratch);
	foreach_selected(row, batch->live)
	{
		bool isnull = values.nulls[row];
		Datum value =
			branch->expression != NULL
				? joiner_expression_evaluate(branch->expression, batch, (int) row, &isnull)
				: values.values[row];

		CHECK_FOR_INTERRUPTS();
		if (tally->plan.kind == JOINER_TALLY_COUNT)
			*state_of(int64, groups[row]) += !isnull;
		else if (!isnull)
			call_with(tally, state_of(Called, groups[row]), value);
		if (!scratch->isReset)
			MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(caller);
}

/* The selection is the tally's own copy, which may be narrowed. */
static void
add_live_rows(const JoinerTally *tally, const Branch *branch, JoinerBatch *batch,
			  JoinerRow *const *groups)
{
	if (branch->is_null || batch->live->count == 0)
		return;
	if (branch->width > 0)
		add_to_integer_sums(tally, branch, batch, groups);
	else if (branch->decimals == NULL)
		add_values(tally, branch, batch, groups);
	else if (tally->plan.kind == JOINER_TALLY_SUM)
		add_to_sums(tally, branch, batch, groups);
	else
		add_to_extremes(tally, branch, batch, groups);
	ResetExprContext(tally->scope->econtext);
}

void
joiner_tally_add(JoinerTally *tally, JoinerBatch *batch, JoinerRow *const *groups)
{
	JoinerSelection *live = batch->live;
	JoinerSelection rest;
	JoinerSelection taken;
	ListCell *cell;

	joiner_select_same(&rest, live);
	if (tally->filter != NULL)
		joiner_filter_narrow(tally->filter, batch, &rest);
	if (rest.count > 0)
		joiner_batch_load(batch, tally->columns);
	foreach(cell, tally->branches)
	{
		const Branch *branch = lfirst(cell);

		if (branch->test != NULL)
		{
			joiner_select_same(&taken, &rest);
			joiner_filter_narrow(branch->test, batch, &taken);
			joiner_select_except(&rest, &taken);
		}
		batch->live = branch->test != NULL ? &taken : &rest;
		add_live_rows(tally, branch, batch, groups);
		batch->live = live;
	}
}

int64
joiner_tally_count(const JoinerTally *tally, const JoinerRow *group)
{
	int offset = tally->offset;

	Assert(tally->plan.kind == JOINER_TALLY_COUNT || tally->plan.kind == JOINER_TALLY_SUM);
	return tally->plan.kind == JOINER_TALLY_COUNT ? *state_of(const int64, group)
												  : (int64) state_of(const Decimal, group)->count;
}

static NullableDatum
decimal_result(const JoinerTallyPlan *plan, const Decimal *state)
{
	if (state->count == 0)
		return (NullableDatum){0, true};
	if (plan->type != NUMERICOID)
		return (NullableDatum){Int64GetDatum((int64) state->digits)};
	if (plan->kind != JOINER_TALLY_SUM && !state->has_digits)
		return (NullableDatum){NumericGetDatum(state->odd)};
	return (NullableDatum){NumericGetDatum(merge_numerics(
		plan->kind, state->odd, joiner_decimal_to_numeric(state->digits, state->scale)))};
}

NullableDatum
joiner_tally_result(const JoinerTally *tally, const JoinerRow *group)
{
	const JoinerTallyPlan *plan = &tally->plan;
	int offset = tally->offset;

	if (plan->kind == JOINER_TALLY_COUNT)
		return (NullableDatum){Int64GetDatum(joiner_tally_count(tally, group))};
	if (plan->kind != JOINER_TALLY_CALL)
		return decimal_result(plan, state_of(const Decimal, group));
	if (state_of(const Called, group)->has_started)
		return state_of(const Called, group)->result;
	return (NullableDatum){plan->start->constvalue, plan->start->constisnull};
}
