/*
 * wrap.c
 *		Makes the node that stands for a scan which is run once for each outer row.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"

#include "engine/input/input.h"
#include "engine/plan/range_terms.h"
#include "engine/plan/searches.h"
#include "engine/planner/replacement.h"
#include "engine/planner/subquery/wrap.h"
#include "engine/safety/risk.h"

/* The scan tuple's attributes. */
typedef struct Attributes
{
	Bitmapset *keys; /* the numbers of the parameters that may be among them */
	List *parameters;
	List *columns;
} Attributes;

static bool
is_key(const Attributes *attributes, const Node *node)
{
	return IsA(node, Param) && ((const Param *) node)->paramkind == PARAM_EXEC &&
		   bms_is_member(((const Param *) node)->paramid, attributes->keys);
}

static int
find_attribute(List *known, const Node *node)
{
	ListCell *cell;

	foreach(cell, known)
		if (IsA(node, Var) ? lfirst_node(Var, cell)->varattno == ((const Var *) node)->varattno
						   : lfirst_node(Param, cell)->paramid == ((const Param *) node)->paramid)
			return foreach_current_index(cell);
	return -1;
}

static bool
collect(Node *node, Attributes *attributes)
{
	if (node != NULL && IsA(node, Var) && find_attribute(attributes->columns, node) < 0)
		attributes->columns = lappend(attributes->columns, node);
	if (node != NULL && is_key(attributes, node) &&
		find_attribute(attributes->parameters, node) < 0)
		attributes->parameters = lappend(attributes->parameters, node);
	return expression_tree_walker(node, collect, attributes);
}

static Node *
renumber(Node *node, Attributes *attributes)
{
	int attribute;

	if (node == NULL || !(IsA(node, Var) || is_key(attributes, node)))
		return expression_tree_mutator(node, renumber, attributes);
	attribute = IsA(node, Var) ? list_length(attributes->parameters) +
									 find_attribute(attributes->columns, node)
							   : find_attribute(attributes->parameters, node);
	return (Node *) makeVar(INDEX_VAR, (AttrNumber) (attribute + 1), exprType(node),
							exprTypmod(node), exprCollation(node), 0);
}

static List *
wanted_targets(const JoinerWrapping *wrapping)
{
	List *targets = NIL;
	ListCell *cell;

	foreach(cell, wrapping->scan.targets)
	{
		TargetEntry *target = flatCopyTargetEntry(lfirst(cell));
		const Var *var = (Var *) target->expr;

		if (IsA(var, Var) && bms_is_member(target->resno, wrapping->unread))
			target->expr = (Expr *) makeNullConst(var->vartype, var->vartypmod, var->varcollid);
		targets = lappend(targets, target);
	}
	return targets;
}

/* EXPLAIN can find the fields of an anonymous record only from the scan that made it. */
static bool
can_be_scan_tuple(const Attributes *attributes)
{
	ListCell *cell;

	foreach(cell, list_concat_copy(attributes->parameters, attributes->columns))
		if (exprType(lfirst(cell)) == RECORDOID)
			return false;
	return attributes->parameters != NIL &&
		   list_length(attributes->parameters) + list_length(attributes->columns) <
			   MaxTupleAttributeNumber / 2;
}

/*
 * Whether walking along the order will soon meet the rows that pass.  If not, it is better to find
 * them all by a strategy, and to leave the choice among them to the server.
 */
static bool
order_suits_condition(const JoinerPlan *plan)
{
	JoinerPlan ordered = *plan;
	JoinerPlan unordered = *plan;
	JoinerRangeTerms range;

	unordered.keeps_order = false;
	joiner_choose_subquery_search(&unordered);
	if (unordered.search.strategy != JOINER_STRATEGY_RANGE)
		return unordered.search.strategy != JOINER_STRATEGY_ARMS;
	range = joiner_choose_range_terms(&(JoinerSides){.plan = &unordered}, unordered.beyond_keys);
	joiner_choose_subquery_search(&ordered);
	return !range.is_between || equal(ordered.search.terms, range.terms);
}

static bool
is_worth_caching(const JoinerPlan *plan)
{
	JoinerPlan searched = *plan;

	joiner_choose_subquery_search(&searched);
	return searched.search.keys != NIL || searched.search.terms != NIL ||
		   (plan->subquery.limit > 0 && !plan->subquery.uses_index);
}

static void
set_order(JoinerPlan *plan, List *order, Attributes *attributes)
{
	plan->keeps_order = true;
	plan->subquery.order = joiner_store_order(order);
	for (int i = 0; i < list_length(order); i++)
	{
		List *key = list_nth(plan->subquery.order, i);

		linitial(key) = renumber(linitial(key), attributes);
	}
}

/* Whether the rows must come as the scan gives them.  It may stop short of one that fails. */
static bool
needs_scan_order(const JoinerWrapping *wrapping, const JoinerPlan *plan)
{
	const Scan *scan = wrapping->scan.scan;
	JoinerPlan searched = *plan;

	if (wrapping->demand.needs_order && !IsA(scan, SeqScan) && !IsA(scan, BitmapHeapScan))
		return true;
	joiner_choose_subquery_search(&searched);
	return joiner_may_stop_or_peek(wrapping->demand) &&
		   (searched.residual_may_fail ||
			(wrapping->demand.needs_order &&
			 joiner_expression_risk((Node *) wrapping->scan.targets, NULL) > JOINER_CHECKABLE));
}

static List *
values_of(List *order)
{
	List *values = NIL;
	ListCell *cell;

	foreach(cell, order)
		values = lappend(values, ((JoinerOrderKey *) lfirst(cell))->value);
	return values;
}

static JoinerPlan
describe(const JoinerWrapping *wrapping, Attributes *attributes)
{
	const JoinerCorrelatedScan *scan = &wrapping->scan;
	JoinerPlan plan = {
		.condition = (List *) renumber((Node *) scan->condition, attributes),
		.nhashed = scan->lookups_are_computed ? scan->nlookups : 0,
		.tests_every_pair = scan->nlookups == 0 && !contain_subplans((Node *) scan->condition),
		.subquery = {.parameters = attributes->parameters,
					 .sharers = wrapping->sharers,
					 .uses_index = IsA(scan->scan, IndexScan) || IsA(scan->scan, IndexOnlyScan) ||
								   IsA(scan->scan, BitmapHeapScan),
					 .may_stop = joiner_may_stop_or_peek(wrapping->demand) ||
								 wrapping->choice.order != NIL}};

	plan.subquery.index_is_fixed =
		plan.subquery.uses_index && scan->nlookups == 0 && scan->lookups_are_computed;
	plan.inputs[JOINER_MASTER].first_attribute = list_length(attributes->parameters);
	plan.inputs[JOINER_MASTER].positions = joiner_first_positions(list_length(attributes->columns));
	return plan;
}

CustomScan *
joiner_wrap_scan(const JoinerWrapping *wrapping)
{
	const JoinerCorrelatedScan *scan = &wrapping->scan;
	const JoinerRowChoice *choice = &wrapping->choice;
	List *targets = wanted_targets(wrapping);
	List *index_values = values_of(scan->index_order);
	Attributes attributes = {bms_difference(
		bms_intersect(wrapping->outer_values, scan->scan->plan.extParam), scan->source_parameters)};
	Bitmapset *resets = bms_copy(scan->source_parameters);
	JoinerPlan plan;

	collect((Node *) list_make2(scan->condition, choice->distance), &attributes);
	attributes.keys = bms_int_members(attributes.keys,
									  joiner_expression_parameters((Node *) attributes.parameters));
	collect((Node *) list_make2(targets, values_of(choice->order)), &attributes);
	plan = describe(wrapping, &attributes);
	if (choice->order != NIL)
	{
		set_order(&plan, choice->order, &attributes);
		plan.subquery.limit = choice->limit;
		plan.subquery.distance = (Expr *) renumber((Node *) choice->distance, &attributes);
		plan.subquery.is_below = (OpExpr *) renumber((Node *) choice->is_below, &attributes);
		if (!order_suits_condition(&plan))
			return NULL;
	}
	else if (needs_scan_order(wrapping, &plan))
	{
		if (joiner_expression_risk((Node *) index_values, NULL) > JOINER_CHECKABLE)
			return NULL;
		collect((Node *) index_values, &attributes);
		plan = describe(wrapping, &attributes);
		set_order(&plan, scan->index_order, &attributes);
	}
	if (!can_be_scan_tuple(&attributes) || !is_worth_caching(&plan))
		return NULL;

	resets = bms_add_members(resets, joiner_expression_parameters((Node *) plan.condition));
	for (int number = -1; (number = bms_next_member(resets, number)) >= 0;)
		plan.subquery.resets = lappend_int(plan.subquery.resets, number);
	plan.subquery.whole = joiner_whole_scan(scan, attributes.columns);
	return joiner_subquery_node(wrapping->child, &plan, attributes.columns,
								(List *) renumber((Node *) targets, &attributes));
}

CustomScan *
joiner_subquery_node(Plan *child, JoinerPlan *plan, List *columns, List *targets)
{
	List *parameters = plan->subquery.parameters;
	CustomScan *node;

	plan->is_subquery = plan->is_taken_over = true;
	plan->type = JOIN_INNER;
	plan->inputs[JOINER_DETAIL].name = plan->inputs[JOINER_MASTER].name = "";
	plan->inputs[JOINER_DETAIL].positions = joiner_first_positions(list_length(parameters));
	node = joiner_replacement_node(child, plan, list_concat_copy(parameters, columns), targets);
	outerPlan(node) = child;
	return node;
}
