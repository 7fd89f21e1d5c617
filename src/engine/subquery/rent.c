/*
 * rent.c
 *		Runs the server's own scan for a subquery, and says when a cache would have cost less.
 *
 * Nothing tells how many outer rows are still to come.  So the scans go on until they have cost as
 * much as the cache would, which is never worse than twice the better way.
 */
#include "postgres.h"

#include <math.h>

#include "access/xact.h"
#include "executor/executor.h"
#include "optimizer/optimizer.h"
#include "optimizer/plancat.h"

#include "engine/executor/budget.h"
#include "engine/input/input.h"
#include "engine/prices.h"
#include "engine/safety/risk.h"
#include "engine/subquery/cache.h"
#include "engine/subquery/rent.h"

/* A cache is not worth its risks unless it makes a scan so many times quicker. */
#define LEAST_GAIN 1.5

static bool
is_sort(const PlanState *node)
{
	return IsA(node, SortState) || IsA(node, IncrementalSortState);
}

void
joiner_rent_init(JoinerRent *rent, const JoinerPlan *plan, PlanState *child)
{
	*rent = (JoinerRent){plan, child, child};
	if (is_sort(child) && plan->subquery.whole != NULL)
	{
		rent->scan = outerPlanState(child);

		/* The Limit above cannot reach the Sort through a custom scan. */
		ExecSetTupleBound(plan->subquery.limit > 0 ? plan->subquery.limit : -1, child);
	}
	joiner_rent_forget(rent);
}

static double
count_rows(const JoinerRent *rent)
{
	const Instrumentation *counts = rent->scan->instrument;

	return counts != NULL ? counts->ntuples + counts->tuplecount + counts->nfiltered1 : 0;
}

void
joiner_rent_forget(JoinerRent *rent)
{
	rent->scans = 0;
	rent->page_work = 0;
	rent->rows_before = count_rows(rent);
	rent->whole_rows = -1;
	rent->most_rows = INFINITY;
	rent->review_at = JOINER_NS_SET_UP;
}

void
joiner_rent_start(JoinerRent *rent)
{
	if (rent->has_run)
		joiner_rescan_child(rent->child);

	/* Only this counts the rows that a filter removes. */
	else if (rent->scan->instrument == NULL)
		rent->scan->instrument = InstrAlloc(1, INSTRUMENT_ROWS, false);
	rent->has_run = true;
	rent->scans++;
	rent->rows_at_start = count_rows(rent);
}

TupleTableSlot *
joiner_rent_next(JoinerRent *rent)
{
	int64 before = joiner_buffer_work(JOINER_NS_FIND_PAGE);
	TupleTableSlot *slot = ExecProcNode(rent->child);

	rent->page_work += (double) (joiner_buffer_work(JOINER_NS_FIND_PAGE) - before);
	if (!TupIsNull(slot) && (rent->child == rent->scan || !IsA(rent->child, SortState)))
		return slot;

	/* The scan has run to its end. */
	if (!rent->plan->subquery.uses_index)
		rent->whole_rows = count_rows(rent) - rent->rows_at_start;
	else if (rent->plan->subquery.index_is_fixed)
		rent->most_rows = count_rows(rent) - rent->rows_at_start;
	return slot;
}

static double
count_work(const JoinerRent *rent)
{
	return rent->page_work + (count_rows(rent) - rent->rows_before) * JOINER_NS_PLAN_ROW +
		   (double) rent->scans *
			   (JOINER_NS_START_SCAN + (rent->child != rent->scan) * JOINER_NS_START_SORT);
}

double
joiner_rent_per_scan(const JoinerRent *rent)
{
	return count_work(rent) / (double) Max(rent->scans, 1);
}

/* Of reading all the rows once, and their number.  Infinite while that might fail, or never end. */
static double
price_of_reading(const JoinerRent *rent, const Plan *whole, double *rows)
{
	if (rent->whole_rows < 0 &&
		joiner_plan_risk(whole, rent->child->state->es_plannedstmt) != JOINER_HARMLESS)
	{
		*rows = whole->plan_rows;
		return INFINITY;
	}
	if (IsA(whole, SeqScan))
	{
		BlockNumber pages;
		double all_visible;

		estimate_rel_size(((ScanState *) rent->scan)->ss_currentRelation, NULL, &pages, rows,
						  &all_visible);
		return (double) pages * JOINER_NS_SCAN_PAGE + *rows * JOINER_NS_SCAN_TUPLE;
	}
	*rows = rent->whole_rows >= 0 ? rent->whole_rows : whole->total_cost / cpu_tuple_cost;
	return *rows * JOINER_NS_PLAN_ROW;
}

static JoinerVerdict
keep_renting(JoinerRent *rent, JoinerReason *reason, JoinerReason why)
{
	*reason = why;
	rent->review_at = INFINITY;
	return JOINER_KEEP_RENTING;
}

JoinerVerdict
joiner_rent_review(JoinerRent *rent, JoinerReason *reason)
{
	const JoinerSubqueryPlan *subquery = &rent->plan->subquery;
	const Plan *whole = subquery->whole != NULL ? subquery->whole : rent->child->plan;
	double work = count_work(rent);
	double rows;
	double price;
	bool fits;
	bool may_spill;

	/* A recheck of a changed row must use the scan that knows that row. */
	if (work < rent->review_at || rent->child->state->es_epq_active != NULL)
		return JOINER_KEEP_RENTING;
	if (subquery->uses_index && IsolationIsSerializable())
		return keep_renting(rent, reason, JOINER_REASON_SERIALIZABLE);

	price = JOINER_NS_SET_UP + price_of_reading(rent, whole, &rows);
	rows = fmin(rows, rent->most_rows);
	fits = rows * joiner_subquery_row_bytes(rent->plan, whole->plan_width) * subquery->sharers <=
		   (double) joiner_budget().cache;
	may_spill =
		!joiner_avoids_files() && joiner_rent_per_scan(rent) >= JOINER_NS_FIND_IN_FILE * LEAST_GAIN;

	/* A filter may leave few enough rows, so only trying says for certain that they do not fit. */
	price += rows * (fits || !may_spill ? JOINER_NS_CACHE_ROW : JOINER_NS_FILE_ROW);
	if (fits && subquery->order != NIL)
		price += rows * JOINER_NS_SORT_ROW;
	if (work < price || joiner_rent_per_scan(rent) < JOINER_NS_FIND_IN_CACHE * LEAST_GAIN)
	{
		rent->review_at = work < price ? Min(price, work * 2) : work * 2;
		return JOINER_KEEP_RENTING;
	}
	if (!fits && !may_spill && whole->qual == NIL)
		return keep_renting(rent, reason, JOINER_REASON_INNER_TOO_LARGE);
	*reason = JOINER_REASON_LOOP_WAS_DEAR;
	rent->review_at = INFINITY;
	return may_spill ? JOINER_CACHE_ANYWHERE : JOINER_CACHE_IN_MEMORY;
}
