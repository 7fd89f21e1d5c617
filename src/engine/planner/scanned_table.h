/*
 * scanned_table.h
 *		Finds what the planner knew of the table that a part of a finished plan reads.
 */
#ifndef JOINER_SCANNED_TABLE_H
#define JOINER_SCANNED_TABLE_H

#include "engine/planner/planning.h"

typedef struct JoinerScannedTable
{
	PlannerInfo *root;
	RelOptInfo *rel;
	Index rtindex;	  /* in the statement's range table */
	const Scan *scan; /* of the table, or of its first partition */
	const PlannedStmt *statement;
} JoinerScannedTable;

/* False unless the plan only scans a local table, or its partitions. */
extern bool joiner_find_scanned_table(const JoinerPlanning *planning, const Plan *plan,
									  JoinerScannedTable *table);

/* The table's column that an expression of that scan merely names, as a new Var; else NULL. */
extern Var *joiner_table_column(const JoinerScannedTable *table, const Expr *expr);

/* The scan's own spelling of it, which EXPLAIN can print without the scan. */
extern Var *joiner_scanned_column(const Scan *scan, const Expr *expr);

/* Whether the scan may leave out a restriction, for being implied by its index. */
extern bool joiner_has_partial_index(const JoinerPlanning *planning, const Scan *scan);

/* The clauses that the scan's indexes evaluate. */
extern List *joiner_index_conditions(const Scan *scan);

/*
 * Whether it, or one of its partitions, is a bitmap scan of a partial index.  Such a scan lists the
 * predicate after the clauses that it may have to shield, and drops those that it implies.
 */
extern bool joiner_has_partial_bitmap(const Plan *plan);

/* Whether a scan's clause is safe for every row, and the same in every scan. */
extern bool joiner_stays_with_table(Node *clause);

/* How many rows the plan gives at most, as far as the sizes of tables and unique indexes say. */
extern double joiner_most_rows(const JoinerPlanning *planning, const Plan *plan);

#endif /* JOINER_SCANNED_TABLE_H */
