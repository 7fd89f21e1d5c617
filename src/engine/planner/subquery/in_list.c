/*
 * in_list.c
 *		Has the node search an IN or NOT IN whose subquery is too large for the server to hash.
 *
 * The subquery is made a correlated one, with the values on the left as its parameters.  Of its
 * rows the node then gives one that makes the test true, or else one that leaves it unknown, or
 * else none.  The server's own test of that row has the same result as that of all the rows.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/lsyscache.h"

#include "engine/input/input.h"
#include "engine/plan/conjuncts.h"
#include "engine/planner/subquery/in_list.h"
#include "engine/planner/subquery/wrap.h"
#include "engine/safety/risk.h"

/* The equalities that decide the test; NIL unless they can be searched by. */
static List *
list_equalities(const SubPlan *subplan)
{
	List *equalities;
	ListCell *cell;

	if (subplan->useHashTable || subplan->parParam != NIL ||
		(subplan->subLinkType != ANY_SUBLINK && subplan->subLinkType != ALL_SUBLINK))
		return NIL;
	equalities = make_ands_implicit((Expr *) copyObject(subplan->testexpr));
	foreach(cell, equalities)
	{
		OpExpr *op = lfirst(cell);

		if (!is_opclause(op) || list_length(op->args) != JOINER_NUM_SIDES)
			return NIL;
		if (subplan->subLinkType == ALL_SUBLINK)
		{
			op->opno = get_negator(op->opno);
			op->opfuncid = OidIsValid(op->opno) ? get_opcode(op->opno) : InvalidOid;
		}
		if (!OidIsValid(op->opno) || !joiner_is_hashable(op) ||
			joiner_expression_risk((Node *) op, NULL) != JOINER_HARMLESS ||
			contain_var_clause(lsecond(op->args)) || exprType(linitial(op->args)) == RECORDOID)
			return NIL;
	}
	return subplan->subLinkType == ANY_SUBLINK || list_length(equalities) == 1 ? equalities : NIL;
}

typedef struct Renumbering
{
	List *outputs; /* the numbers of the parameters that stand for the subquery's columns */
	int first_attribute;
	bool failed;
} Renumbering;

static Node *
renumber(Node *node, Renumbering *renumbering)
{
	const Param *param = (Param *) node;

	if (node == NULL || !IsA(node, Param))
		return expression_tree_mutator(node, renumber, renumbering);
	for (int i = 0; i < list_length(renumbering->outputs) && param->paramkind == PARAM_EXEC; i++)
		if (list_nth_int(renumbering->outputs, i) == param->paramid)
			return (Node *) makeVar(INDEX_VAR, (AttrNumber) (renumbering->first_attribute + i + 1),
									param->paramtype, param->paramtypmod, param->paramcollid, 0);
	renumbering->failed = true;
	return node;
}

static Param *
add_parameter(PlannedStmt *statement, Node *value)
{
	Param *param = makeNode(Param);

	*param = (Param){param->xpr,	  PARAM_EXEC,		 list_length(statement->paramExecTypes),
					 exprType(value), exprTypmod(value), exprCollation(value),
					 .location = -1};
	statement->paramExecTypes = lappend_oid(statement->paramExecTypes, param->paramtype);
	return param;
}

static CustomScan *
create_node(Plan *child, JoinerPlan *plan)
{
	int first = plan->inputs[JOINER_MASTER].first_attribute = list_length(plan->condition);
	List *columns = NIL;
	List *targets = NIL;
	ListCell *cell;

	foreach(cell, child->targetlist)
	{
		TargetEntry *target = flatCopyTargetEntry(lfirst(cell));
		Var *var = makeVarFromTargetEntry(INDEX_VAR, target);

		columns = lappend(columns, makeVarFromTargetEntry(OUTER_VAR, target));
		var->varattno = (AttrNumber) (var->varattno + first);
		target->expr = (Expr *) var;
		targets = lappend(targets, target);
	}
	plan->inputs[JOINER_MASTER].positions = joiner_first_positions(list_length(columns));
	for (int number = -1; (number = bms_next_member(child->extParam, number)) >= 0;)
		plan->subquery.resets = lappend_int(plan->subquery.resets, number);
	return joiner_subquery_node(child, plan, columns, targets);
}

bool
joiner_take_over_in_list(SubPlan *subplan, bool is_shared, PlannedStmt *statement)
{
	Plan *child = list_nth(statement->subplans, subplan->plan_id - 1);
	JoinerPlan plan = {.condition = list_equalities(subplan),
					   .subquery = {.sharers = 1,
									.may_stop = true,
									.limit = 1,
									.wants_unknown = !subplan->unknownEqFalse ||
													 subplan->subLinkType == ALL_SUBLINK}};
	Renumbering renumbering = {subplan->paramIds, list_length(plan.condition)};
	Bitmapset *numbers = NULL;
	Plan *node;
	ListCell *cell;

	foreach(cell, plan.condition)
		lsecond(lfirst_node(OpExpr, cell)->args) =
			renumber(lsecond(lfirst_node(OpExpr, cell)->args), &renumbering);
	if (plan.condition == NIL || renumbering.failed ||
		(is_shared ? !joiner_may_copy_plan(child, statement)
				   : joiner_plan_risk(child, statement) == JOINER_HAS_EFFECTS))
		return false;
	foreach(cell, plan.condition)
	{
		ListCell *left = list_head(lfirst_node(OpExpr, cell)->args);
		Param *param = add_parameter(statement, lfirst(left));

		subplan->args = lappend(subplan->args, lfirst(left));
		subplan->parParam = lappend_int(subplan->parParam, param->paramid);
		plan.subquery.parameters = lappend(plan.subquery.parameters, param);
		numbers = bms_add_member(numbers, param->paramid);
		lfirst(left) = makeVar(INDEX_VAR, (AttrNumber) (foreach_current_index(cell) + 1),
							   param->paramtype, param->paramtypmod, param->paramcollid, 0);
	}

	node = &create_node(is_shared ? copyObject(child) : child, &plan)->scan.plan;
	node->extParam = bms_union(node->extParam, numbers);
	node->allParam = bms_union(node->allParam, numbers);
	if (is_shared)
	{
		statement->subplans = lappend(statement->subplans, NULL);
		subplan->plan_id = list_length(statement->subplans);
	}
	lfirst(list_nth_cell(statement->subplans, subplan->plan_id - 1)) = node;
	statement->rewindPlanIDs = bms_add_member(statement->rewindPlanIDs, subplan->plan_id);
	return true;
}
