/*
 * arms.c
 *		The arms strategy: the candidates are those of any of several searches.
 *
 * A pair belongs to the first arm that it satisfies.  Testing the earlier arms again, rather than
 * remembering what they gave, takes no memory however many matches a row has.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "port/pg_bitutils.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "engine/batch/operators.h"
#include "engine/cache/index.h"

typedef uint32 ArmSet;

StaticAssertDecl(JOINER_MAX_ARMS <= sizeof(ArmSet) * BITS_PER_BYTE, "an arm is a bit");

/* A key or a term. */
typedef struct Test
{
	FmgrInfo function;
	Oid collation;
	bool nulls_match;
	int column[JOINER_NUM_SIDES];
} Test;

typedef struct Arm
{
	JoinerIndex *index;
	int ntests;
	Test *tests;
} Arm;

typedef struct ArmsIndex
{
	JoinerIndex index;
	int narms;
	Arm *arms;
	const JoinerLayout *layout;
	MemoryContext scratch;

	JoinerProbe *probe; /* for each arm in turn */
	ArmSet *promising;	/* by row of the last probe */

	/* The open row's arms: those that are still to end, and those that have given candidates. */
	int row;
	ArmSet waiting;
	ArmSet fruitful;
} ArmsIndex;

static void
arms_build(JoinerIndex *index, const JoinerStore *store)
{
	ArmsIndex *arms = (ArmsIndex *) index;

	arms->layout = store->layout;
	for (Arm *arm = arms->arms; arm < arms->arms + arms->narms; arm++)
		arm->index->build(arm->index, store);
}

static void
arms_probe(JoinerIndex *index, JoinerProbe *probe)
{
	ArmsIndex *arms = (ArmsIndex *) index;
	int kept = 0;

	foreach_selected(row, &probe->rows)
		arms->promising[row] = 0;
	arms->probe->batch = probe->batch;
	for (int i = 0; i < arms->narms; i++)
	{
		joiner_select_same(&arms->probe->rows, &probe->rows);
		arms->arms[i].index->probe(arms->arms[i].index, arms->probe);
		foreach_selected(row, &arms->probe->rows)
			arms->promising[row] |= (ArmSet) 1 << i;
	}
	foreach_selected(row, &probe->rows)
	{
		probe->rows.rows[kept] = row;
		kept += arms->promising[row] != 0;
	}
	probe->rows.count = kept;
}

static Arm *
first_arm(const ArmsIndex *arms, ArmSet set)
{
	return &arms->arms[pg_rightmost_one_pos32(set)];
}

static ArmSet
without_first(ArmSet set)
{
	return set & (set - 1);
}

static void
open_arms(ArmsIndex *arms, ArmSet waiting)
{
	arms->waiting = waiting;
	if (waiting != 0)
	{
		JoinerIndex *index = first_arm(arms, waiting)->index;

		index->open(index, arms->probe, arms->row);
	}
}

static void
arms_open(JoinerIndex *index, JoinerProbe *probe, int row)
{
	ArmsIndex *arms = (ArmsIndex *) index;

	Assert(arms->promising[row] != 0);
	arms->row = row;
	arms->fruitful = 0;
	open_arms(arms, arms->promising[row]);
}

static bool
passes_test(const ArmsIndex *arms, Test *test, const JoinerRow *master)
{
	LOCAL_FCINFO(call, 2);
	JoinerVector detail = joiner_batch_column(arms->probe->batch, test->column[JOINER_DETAIL]);
	const JoinerPackedField *field = &arms->layout->fields[test->column[JOINER_MASTER]];
	bool master_isnull = joiner_row_is_null(master, field->column);
	MemoryContext caller;
	bool holds;

	if (detail.nulls[arms->row] || master_isnull)
		return test->nulls_match && detail.nulls[arms->row] && master_isnull;
	InitFunctionCallInfoData(*call, &test->function, 2, test->collation, NULL, NULL);
	call->args[0] = (NullableDatum){detail.values[arms->row], false};
	call->args[1] = (NullableDatum){joiner_row_value(arms->layout, master, field), false};
	caller = MemoryContextSwitchTo(arms->scratch);
	holds = DatumGetBool(FunctionCallInvoke(call));
	MemoryContextSwitchTo(caller);
	MemoryContextReset(arms->scratch);
	return holds && !call->isnull;
}

/* Returns how many candidates are left. */
static int
remove_satisfying(const ArmsIndex *arms, const Arm *arm, JoinerRow **candidates, int count)
{
	int kept = 0;

	for (int i = 0; i < count; i++)
	{
		int passed = 0;

		CHECK_FOR_INTERRUPTS();
		while (passed < arm->ntests && passes_test(arms, &arm->tests[passed], candidates[i]))
			passed++;
		candidates[kept] = candidates[i];
		kept += passed < arm->ntests;
	}
	return kept;
}

static int
arms_fetch(JoinerIndex *index, JoinerRow **candidates, int max)
{
	ArmsIndex *arms = (ArmsIndex *) index;
	int count = 0;

	while (count < max && arms->waiting != 0)
	{
		JoinerIndex *current = first_arm(arms, arms->waiting)->index;
		int wanted = max - count;
		int fetched = current->fetch(current, candidates + count, wanted);
		int kept = fetched;

		for (ArmSet set = arms->fruitful & ~arms->waiting; set != 0; set = without_first(set))
			kept = remove_satisfying(arms, first_arm(arms, set), candidates + count, kept);
		count += kept;
		if (kept > 0)
			arms->fruitful |= arms->waiting ^ without_first(arms->waiting);
		if (fetched < wanted)
			open_arms(arms, without_first(arms->waiting));
	}
	return count;
}

static Arm
create_arm(JoinerSearch search, const JoinerIndexSetup *setup)
{
	List *clauses = list_concat_copy(search.keys, search.terms);
	Arm arm = {.tests = palloc(list_length(clauses) * sizeof(Test))};
	ListCell *cell;

	/* Of the two, only this one can drop the rows that other arms have matched. */
	if (setup->goal == JOINER_GOAL_ONE_PER_MASTER)
		search.strategy = JOINER_STRATEGY_RANGE;
	arm.index = joiner_strategy_create(&search, setup);
	foreach(cell, clauses)
	{
		OpExpr *op = joiner_key_operator(lfirst(cell));
		Test *test = &arm.tests[arm.ntests++];

		fmgr_info(get_opcode(op->opno), &test->function);
		fmgr_info_set_expr((Node *) op, &test->function);
		test->collation = op->inputcollid;
		test->nulls_match = joiner_key_matches_nulls(lfirst(cell));
		for (JoinerSide side = 0; side < JOINER_NUM_SIDES; side++)
			test->column[side] =
				joiner_columns_add(&setup->columns[side], list_nth(op->args, side));
	}
	return arm;
}

JoinerIndex *
joiner_arms_create(const JoinerSearch *search, const JoinerIndexSetup *setup)
{
	ArmsIndex *arms = palloc0(sizeof(ArmsIndex));
	JoinerIndexSetup nested = *setup;
	ListCell *cell;

	arms->index = (JoinerIndex){
		.build = arms_build, .probe = arms_probe, .open = arms_open, .fetch = arms_fetch};
	if (search->keys != NIL)
		arms->index.keys = joiner_keys_create(search->keys, setup->columns);
	nested.nested = true;
	arms->arms = palloc(list_length(search->terms) * sizeof(Arm));
	foreach(cell, search->terms)
	{
		Arm arm = create_arm(joiner_search_of_arm(search, lfirst(cell)), &nested);

		arms->arms[arms->narms++] = arm;
		arms->index.bytes_per_row += arm.index->bytes_per_row;
	}
	arms->probe = palloc0(sizeof(JoinerProbe));
	arms->promising = palloc(setup->capacity * sizeof(ArmSet));
	arms->scratch =
		AllocSetContextCreate(CurrentMemoryContext, "joiner arms", ALLOCSET_SMALL_SIZES);
	return &arms->index;
}
