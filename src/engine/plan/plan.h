/*
 * plan.h
 *		What the planner tells the node.
 *
 * The node's scan tuple has the columns of the planned detail, then those of the planned master,
 * then the extras.  It stays so when the node swaps the sides.
 */
#ifndef JOINER_PLAN_H
#define JOINER_PLAN_H

#include "nodes/plannodes.h"

#include "engine/cache/index.h"

typedef struct JoinerInputPlan
{
	List *positions;	 /* of its columns in the child's target list, from 0 */
	int first_attribute; /* of the scan tuple, from 0 */
	char *name;			 /* or empty, for the names of the tables that it reads */
	int rows;			 /* as estimated */
	bool is_partial;	 /* each participant of a parallel query reads a part of it */
	bool expects_one;	 /* a second match for one of its rows is an error */
	List *pushdown;		 /* how it could be read by the other side's keys, as stored */
} JoinerInputPlan;

/* Of a node that starts as the server's nested loop.  The loop's outer input is the detail. */
typedef struct JoinerLoopPlan
{
	bool looks_up; /* in a table, which that input's pushdown has the query for */
	int nlookups;  /* the leading clauses of the condition that an index evaluates */
	int filter_us; /* the microseconds that the table's restrictions spend on strings, in a scan */
	List *labels;  /* by attribute: the column as the loop's own expressions name it */
} JoinerLoopPlan;

/* One key of an order.  The expression is over the master. */
typedef struct JoinerOrderKey
{
	Expr *value;
	Oid sort_operator;
	Oid collation;
	bool nulls_first;
} JoinerOrderKey;

/*
 * Of a node that stands for a scan which is run once for each outer row.  Its detail is one row,
 * whose columns are the parameters that carry the outer row's values.
 */
typedef struct JoinerSubqueryPlan
{
	List *parameters;
	Plan *whole;		 /* gives the rows for all parameters; NULL if the node's child does */
	List *resets;		 /* the numbers of the parameters that those rows depend on */
	int sharers;		 /* of one memory budget, such as a table's partitions */
	bool uses_index;	 /* the child does, and so reads only a few rows */
	bool index_is_fixed; /* those rows never change, and include all those of "whole" */
	bool may_stop;		 /* its parent may not ask for all the rows */

	List *order; /* what joiner_store_order makes */
	int limit;	 /* no more rows are wanted, if it is not 0 */

	/* Where the rows that are wanted are those nearest to a value, by the order's first key. */
	Expr *distance;
	OpExpr *is_below; /* compares that value, of the detail, with the key */

	/* The condition is the equalities of IN, and a row that leaves them unknown is wanted too. */
	bool wants_unknown;
} JoinerSubqueryPlan;

typedef struct JoinerPlan
{
	bool is_subquery;
	JoinType type;	 /* inner, left, full, semi or anti */
	JoinerSide left; /* the side that is on the left in that type */
	JoinerSide t1;	 /* the side that messages call t1 */
	JoinerInputPlan inputs[JOINER_NUM_SIDES];

	List *condition; /* in the order in which the server would test it */
	int nhashed;	 /* the leading clauses whose operands it would compute for every row */
	List *filter;	 /* on the joined rows, unmatched ones too */
	List *gate;		 /* reads no column; unless it holds, there are no rows */
	List *extras;	 /* placeholders that are computed from the joined rows */

	bool is_taken_over;	   /* from the server's own join, whose errors it must not add to */
	bool is_marked;		   /* so there is no join of the server's to fail like */
	bool tests_every_pair; /* that join would test the first clause on all pairs of rows */
	bool master_is_unique; /* it is proven that no detail row has two matches */
	bool keeps_one_match;  /* of a detail row, as the LIMIT 1 that it stands for does */
	bool is_as_of;		   /* that match is the one that is nearest to its one bound */
	bool master_is_named;  /* it must be read first, and whole */
	bool sorted;		   /* the inputs are said to be in order */
	bool keeps_order;	   /* rows must come in the order of the detail */
	bool shares_cache;	   /* with the other participants of a parallel query */

	List *peekers;		  /* those of its demand, if something beyond its first rows may fail */
	List *awaited_keys;	  /* the detail's columns in which the row that it peeks for has no NULL */
	bool peeks;			  /* the master is not read until the detail has given a row */
	bool master_may_lead; /* it is harmless and cheap to read it before such a row all the same */

	bool starts_as_loop;
	JoinerLoopPlan loop;
	JoinerSubqueryPlan subquery;
	List *names; /* of the inputs' columns, as Strings, for messages */

	/* Not stored: joiner_choose_search divides the condition into these. */
	JoinerSearch search;
	List *merge_keys;		/* like the search's keys, if the inputs are sorted by them */
	List *residual;			/* what the search leaves to be tested */
	List *beyond_keys;		/* what its keys alone leave */
	bool residual_may_fail; /* for a candidate */
} JoinerPlan;

/* As two lists that copyObject can copy: the planner rewrites only the first. */
extern List *joiner_plan_expressions(const JoinerPlan *plan);
extern List *joiner_plan_constants(const JoinerPlan *plan);
extern JoinerPlan joiner_plan_restore(List *expressions, List *constants);

/* Tells from those constants what kind of node it is. */
static inline bool
joiner_is_subquery_node(const CustomScan *node)
{
	return linitial_int(linitial(node->custom_private));
}

/* Converts a list of JoinerOrderKeys to and from one that copyObject can copy. */
extern List *joiner_store_order(List *keys);
extern List *joiner_restore_order(List *stored);

/* The same join with the other input as its master, and no search. */
extern JoinerPlan joiner_plan_swap(const JoinerPlan *plan);

extern bool joiner_plan_keeps_unmatched(const JoinerPlan *plan, JoinerSide side);

/* Whether what becomes of a row of that side depends on its having matched before. */
extern bool joiner_plan_flags_matches(const JoinerPlan *plan, JoinerSide side);

/* What the driver will do with candidates, for the strategy to know. */
extern JoinerGoal joiner_plan_goal(const JoinerPlan *plan);

/* Whether a range search for this join can be split into slabs. */
extern bool joiner_plan_allows_slabs(const JoinerPlan *plan);

/* Whether a row of that side that has no match may go unread. */
extern bool joiner_plan_skips_unmatched(const JoinerPlan *plan, JoinerSide side);

extern const char *joiner_plan_strategy_name(const JoinerPlan *plan);

static inline bool
joiner_plan_is_checked(const JoinerPlan *plan)
{
	return plan->sorted || plan->inputs[JOINER_DETAIL].expects_one ||
		   plan->inputs[JOINER_MASTER].expects_one;
}

static inline bool
joiner_plan_looks_up(const JoinerPlan *plan)
{
	return plan->starts_as_loop && plan->loop.looks_up;
}

static inline bool
joiner_plan_tests_existence(const JoinerPlan *plan)
{
	return plan->type == JOIN_SEMI || plan->type == JOIN_ANTI;
}

/* The side that has that attribute of the scan tuple, counting from 0.  It is no extra. */
static inline JoinerSide
joiner_plan_side_of(const JoinerPlan *plan, int attribute)
{
	const JoinerInputPlan *master = &plan->inputs[JOINER_MASTER];
	int column = attribute - master->first_attribute;

	return column >= 0 && column < list_length(master->positions) ? JOINER_MASTER : JOINER_DETAIL;
}

static inline int
joiner_plan_count_attributes(const JoinerPlan *plan)
{
	return list_length(plan->inputs[JOINER_DETAIL].positions) +
		   list_length(plan->inputs[JOINER_MASTER].positions);
}

static inline int
joiner_plan_rows(double rows)
{
	return (int) Min(rows, PG_INT32_MAX);
}

static inline JoinerSide
joiner_other_side(JoinerSide side)
{
	return side == JOINER_DETAIL ? JOINER_MASTER : JOINER_DETAIL;
}

#endif /* JOINER_PLAN_H */
