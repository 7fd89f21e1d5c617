/*
 * plan.c
 *		Stores a plan in nodes, and says what its join type asks for.
 */
#include "postgres.h"

#include "nodes/value.h"

#include "engine/plan/plan.h"

/* One function goes through the fields for both storing and restoring, so that the two agree. */
typedef struct Archive
{
	bool restores;
	List *numbers;
	List *nodes;
	int next_number;
	int next_node;
} Archive;

static int
pass_number(Archive *archive, int number)
{
	if (archive->restores)
		return list_nth_int(archive->numbers, archive->next_number++);
	archive->numbers = lappend_int(archive->numbers, number);
	return number;
}

static Node *
pass_node(Archive *archive, Node *node)
{
	if (archive->restores)
		return list_nth(archive->nodes, archive->next_node++);
	archive->nodes = lappend(archive->nodes, node);
	return node;
}

#define PASS_NUMBER(field) ((field) = pass_number(archive, field))
#define PASS_LIST(field) ((field) = (List *) pass_node(archive, (Node *) (field)))

static void
pass_input(Archive *archive, JoinerInputPlan *input)
{
	Node *name = archive->restores ? NULL : (Node *) makeString(input->name);

	input->name = strVal(pass_node(archive, name));
	PASS_LIST(input->positions);
	PASS_NUMBER(input->first_attribute);
	PASS_NUMBER(input->rows);
	PASS_NUMBER(input->is_partial);
	PASS_NUMBER(input->expects_one);
	PASS_LIST(input->pushdown);
}

static void
pass_subquery(Archive *archive, JoinerSubqueryPlan *subquery)
{
	PASS_LIST(subquery->parameters);
	subquery->whole = (Plan *) pass_node(archive, (Node *) subquery->whole);
	PASS_LIST(subquery->resets);
	PASS_NUMBER(subquery->sharers);
	PASS_NUMBER(subquery->uses_index);
	PASS_NUMBER(subquery->index_is_fixed);
	PASS_NUMBER(subquery->may_stop);
	PASS_LIST(subquery->order);
	PASS_NUMBER(subquery->limit);
	subquery->distance = (Expr *) pass_node(archive, (Node *) subquery->distance);
	subquery->is_below = (OpExpr *) pass_node(archive, (Node *) subquery->is_below);
	PASS_NUMBER(subquery->wants_unknown);
}

static void
pass_constants(Archive *archive, JoinerPlan *plan)
{
	if (PASS_NUMBER(plan->is_subquery))
		pass_subquery(archive, &plan->subquery);
	PASS_NUMBER(plan->type);
	PASS_NUMBER(plan->left);
	PASS_NUMBER(plan->t1);
	for (JoinerSide side = 0; side < JOINER_NUM_SIDES; side++)
		pass_input(archive, &plan->inputs[side]);
	PASS_NUMBER(plan->nhashed);
	PASS_NUMBER(plan->is_taken_over);
	PASS_NUMBER(plan->is_marked);
	PASS_NUMBER(plan->tests_every_pair);
	PASS_NUMBER(plan->master_is_unique);
	PASS_NUMBER(plan->keeps_one_match);
	PASS_NUMBER(plan->is_as_of);
	PASS_NUMBER(plan->master_is_named);
	PASS_NUMBER(plan->sorted);
	PASS_NUMBER(plan->keeps_order);
	PASS_NUMBER(plan->peeks);
	PASS_LIST(plan->awaited_keys);
	PASS_NUMBER(plan->master_may_lead);
	PASS_LIST(plan->peekers);
	PASS_NUMBER(plan->shares_cache);
	PASS_NUMBER(plan->starts_as_loop);
	PASS_NUMBER(plan->loop.looks_up);
	PASS_NUMBER(plan->loop.nlookups);
	PASS_NUMBER(plan->loop.filter_us);
	PASS_LIST(plan->loop.labels);
	PASS_LIST(plan->names);
}

List *
joiner_plan_expressions(const JoinerPlan *plan)
{
	return list_make4(plan->condition, plan->filter, plan->gate, plan->extras);
}

List *
joiner_plan_constants(const JoinerPlan *plan)
{
	Archive archive = {.restores = false};
	JoinerPlan copy = *plan;

	pass_constants(&archive, &copy);
	return list_make2(archive.numbers, archive.nodes);
}

JoinerPlan
joiner_plan_restore(List *expressions, List *constants)
{
	Archive archive = {true, linitial(constants), lsecond(constants)};
	JoinerPlan plan = {.condition = linitial(expressions),
					   .filter = lsecond(expressions),
					   .gate = lthird(expressions),
					   .extras = lfourth(expressions)};

	pass_constants(&archive, &plan);
	return plan;
}

List *
joiner_store_order(List *keys)
{
	List *stored = NIL;
	ListCell *cell;

	foreach(cell, keys)
	{
		const JoinerOrderKey *key = lfirst(cell);

		stored = lappend(stored,
						 list_make3(key->value, list_make2_oid(key->sort_operator, key->collation),
									makeBoolean(key->nulls_first)));
	}
	return stored;
}

List *
joiner_restore_order(List *stored)
{
	List *keys = NIL;
	ListCell *cell;

	foreach(cell, stored)
	{
		const List *fields = lfirst(cell);
		JoinerOrderKey *key = palloc(sizeof(JoinerOrderKey));

		*key = (JoinerOrderKey){linitial(fields), linitial_oid(lsecond(fields)),
								lsecond_oid(lsecond(fields)), boolVal(lthird(fields))};
		keys = lappend(keys, key);
	}
	return keys;
}

JoinerPlan
joiner_plan_swap(const JoinerPlan *plan)
{
	JoinerPlan swapped = *plan;

	Assert(!plan->master_is_named && !plan->shares_cache);
	swapped.left = joiner_other_side(plan->left);
	swapped.t1 = joiner_other_side(plan->t1);
	for (JoinerSide side = 0; side < JOINER_NUM_SIDES; side++)
		swapped.inputs[side] = plan->inputs[joiner_other_side(side)];
	swapped.master_is_unique = false;
	swapped.search = (JoinerSearch){0};
	swapped.merge_keys = swapped.residual = swapped.beyond_keys = NIL;
	return swapped;
}

bool
joiner_plan_keeps_unmatched(const JoinerPlan *plan, JoinerSide side)
{
	return plan->type == JOIN_FULL ||
		   ((plan->type == JOIN_LEFT || plan->type == JOIN_ANTI) && side == plan->left);
}

bool
joiner_plan_flags_matches(const JoinerPlan *plan, JoinerSide side)
{
	return joiner_plan_keeps_unmatched(plan, side) || plan->inputs[side].expects_one ||
		   (plan->type == JOIN_SEMI && side == plan->left);
}

JoinerGoal
joiner_plan_goal(const JoinerPlan *plan)
{
	if (plan->master_is_unique || plan->keeps_one_match)
		return JOINER_GOAL_ONE_PER_DETAIL;
	if (!joiner_plan_tests_existence(plan) || plan->inputs[JOINER_DETAIL].expects_one ||
		plan->inputs[JOINER_MASTER].expects_one)
		return JOINER_GOAL_ALL_PAIRS;
	return plan->left == JOINER_DETAIL ? JOINER_GOAL_ONE_PER_DETAIL : JOINER_GOAL_ONE_PER_MASTER;
}

/* Copies of a row cannot tell each other of a match, so a candidate must be known to be one. */
bool
joiner_plan_allows_slabs(const JoinerPlan *plan)
{
	if (!joiner_plan_flags_matches(plan, JOINER_DETAIL))
		return true;
	return plan->search.keys == NIL && plan->residual == NIL && !joiner_plan_is_checked(plan);
}

bool
joiner_plan_skips_unmatched(const JoinerPlan *plan, JoinerSide side)
{
	return !plan->sorted && !joiner_plan_keeps_unmatched(plan, side);
}

const char *
joiner_plan_strategy_name(const JoinerPlan *plan)
{
	return plan->merge_keys != NIL ? "merge" : joiner_strategy_name(plan->search.strategy);
}
