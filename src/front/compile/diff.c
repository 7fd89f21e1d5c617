/*
 * diff.c
 *		The SELECT that says what turns one input into another.
 *
 * It is a full join that drops the rows which agree.  No pass over the inputs is spent on finding
 * repeated keys.  If the other input has the key too, the join's own check for 1:1 fails.  If not,
 * every copy comes out as added or removed, and a window over the result counts them.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "parser/parse_coerce.h"
#include "utils/builtins.h"
#include "utils/typcache.h"

#include "front/compile/compare.h"
#include "front/compile/deparse.h"
#include "front/compile/diff.h"
#include "front/compile/environment.h"
#include "front/compile/identifiers.h"
#include "front/compile/names.h"
#include "front/compile/outputs.h"
#include "front/compile/resolve.h"
#include "front/compile/select.h"

typedef struct Diff
{
	JoinerSelect join;
	bool unchanged;
	List *keys;		   /* JoinerColumnPair */
	List *compared;	   /* likewise */
	List *differences; /* for each compared pair, the analysed test that its values differ */

	/* The names of the result's columns. */
	char *change;
	char *changed;
	List *names; /* all of them, in order */
} Diff;

static void compare_as_text_if_needed(const JoinSpec *spec, JoinerOperand *left,
									  JoinerOperand *right);
static bool needs_text(const JoinerColumn *left, const JoinerColumn *right);
static List *common_columns(const JoinerInputScope *scope, List *keys);
static void choose_outputs(Diff *diff, JoinerInputScope *scope);
static Node *merge_key(JoinerInputScope *scope, const JoinerColumnPair *key);
static char *claim_name(List **taken, const char *name, const char *prefix, const char *suffix);
static char *write_comparison(const Diff *diff);
static char *write_changed_names(const Diff *diff);
static char *write_any_difference(const Diff *diff, const char *separator);
static char *refuse_repeated_keys(const Diff *diff, const char *comparison);

char *
joiner_compile_diff(const JoinerDiffSpec *spec)
{
	JoinSpec join = {.sources = list_make2(spec->t1, spec->t2),
					 .type = JOINER_TYPE_FULL,
					 .t1_matches_once = true,
					 .t2_matches_once = true,
					 .compare = compare_as_text_if_needed};
	JoinerInputScope *scope = joiner_create_scope(&join);
	Diff diff = {.join.scope = scope, .unchanged = spec->unchanged};
	ListCell *cell;
	char *sql;
	int level;

	diff.keys = joiner_pair_columns(&join, scope->columns, "keys", spec->keys);
	diff.compared = spec->compare != NULL
						? joiner_pair_columns(&join, scope->columns, "compare", spec->compare)
						: common_columns(scope, diff.keys);
	foreach(cell, diff.keys)
	{
		const JoinerColumnPair *key = lfirst(cell);

		diff.join.terms =
			lappend(diff.join.terms,
					joiner_match_nulls(joiner_compare_columns(scope, NIL, key->left, key->right)));
	}
	foreach(cell, diff.compared)
	{
		const JoinerColumnPair *pair = lfirst(cell);

		diff.differences =
			lappend(diff.differences,
					joiner_make_distinct(
						joiner_compare_columns(scope, NIL, pair->left, pair->right), false));
	}
	choose_outputs(&diff, scope);

	level = joiner_fix_settings();
	diff.join.deparse_context = joiner_deparse_context(scope->pstate->p_rtable);
	sql = refuse_repeated_keys(&diff, write_comparison(&diff));
	joiner_restore_settings(level);
	return sql;
}

static void
compare_as_text_if_needed(const JoinSpec *spec, JoinerOperand *left, JoinerOperand *right)
{
	if (!needs_text(left->column, right->column))
		return;
	left->sql = psprintf("%s::text", left->sql);
	right->sql = psprintf("%s::text", right->sql);
}

/* An operator "=" is not enough: that of box compares areas, and that of json[] only ever fails. */
static bool
needs_text(const JoinerColumn *left, const JoinerColumn *right)
{
	return !OidIsValid(lookup_type_cache(left->type, TYPECACHE_EQ_OPR)->eq_opr) ||
		   !OidIsValid(lookup_type_cache(right->type, TYPECACHE_EQ_OPR)->eq_opr);
}

/* The columns that both inputs have, but for the keys, in t1's order. */
static List *
common_columns(const JoinerInputScope *scope, List *keys)
{
	List *columns = joiner_columns_of(scope->columns, 1);
	List *pairs = NIL;
	ListCell *cell;

	foreach(cell, keys)
		columns = list_delete_ptr(columns, ((JoinerColumnPair *) lfirst(cell))->left);
	foreach(cell, columns)
	{
		JoinerColumnPair *pair = palloc(sizeof(JoinerColumnPair));

		/* Letter case counts only where one of the inputs has both spellings. */
		pair->left = lfirst(cell);
		pair->right = joiner_try_name(scope->spec, scope->columns, "t2", pair->left->column->name);
		if (pair->right != NULL && joiner_try_name(scope->spec, scope->columns, "t1",
												   pair->right->column->name) == pair->left)
			pairs = lappend(pairs, pair);
	}
	return pairs;
}

/*
 * The join's outputs are in the order of the result.  Those for "change" and "changed" have no
 * value, like an indicator, which makes the inputs say whether they are present.
 */
static void
choose_outputs(Diff *diff, JoinerInputScope *scope)
{
	int count = 2 + list_length(diff->keys) + 2 * list_length(diff->compared);
	List *outputs = NIL;
	List *taken;
	ListCell *cell;

	/* One more column counts the copies of a key. */
	if (count >= MaxTupleAttributeNumber)
		ereport(ERROR, errcode(ERRCODE_TOO_MANY_COLUMNS),
				errmsg("the diff would have %d columns", count),
				errdetail("The limit is %d.", MaxTupleAttributeNumber - 1),
				errhint("Name fewer columns in compare."));

	foreach(cell, diff->keys)
	{
		const JoinerColumnPair *key = lfirst(cell);

		outputs = lappend(outputs, joiner_make_output(key->left->sql_name, merge_key(scope, key)));
	}
	taken = joiner_output_names(outputs);
	diff->change = claim_name(&taken, "change", "", "_");
	diff->changed = claim_name(&taken, "changed", "", "_");
	outputs = lcons(joiner_make_output(diff->change, NULL), outputs);
	outputs = lappend(outputs, joiner_make_output(diff->changed, NULL));

	foreach(cell, diff->compared)
	{
		const JoinerColumnPair *pair = lfirst(cell);

		for (int input = 1; input <= 2; input++)
		{
			const char *prefix = psprintf("t%d_", input);
			char *name =
				claim_name(&taken, psprintf("%s%s", prefix, pair->left->sql_name), prefix, "");

			outputs = lappend(
				outputs,
				joiner_make_output(name, joiner_column_var(input == 1 ? pair->left : pair->right)));
		}
	}
	diff->join.outputs = outputs;
	diff->names = joiner_output_names(outputs);
}

/* The columns' common type can make one key of two: real and integer are compared as float8. */
static Node *
merge_key(JoinerInputScope *scope, const JoinerColumnPair *key)
{
	CoalesceExpr *either = castNode(CoalesceExpr, joiner_merge_key(scope, key));
	const OpExpr *equality =
		joiner_as_equality(joiner_compare_columns(scope, NIL, key->left, key->right));
	Oid type;
	ListCell *cell;

	if (equality == NULL || key->left->column->type == key->right->column->type ||
		needs_text(key->left->column, key->right->column))
		return (Node *) either;
	type = select_common_type(scope->pstate, equality->args, NULL, NULL);

	/* A cast to name would cut a long text. */
	if (type == NAMEOID)
		type = TEXTOID;
	if (!OidIsValid(type) || type == either->coalescetype)
		return (Node *) either;

	either->coalescetype = type;
	either->args = NIL;
	foreach(cell, equality->args)
		either->args =
			lappend(either->args, coerce_to_common_type(scope->pstate, lfirst(cell), type, "keys"));
	return (Node *) either;
}

/* The name, with the prefix and suffix added as often as it takes to make it a new one. */
static char *
claim_name(List **taken, const char *name, const char *prefix, const char *suffix)
{
	for (;;)
	{
		char *clipped = joiner_clip_name(name);
		bool is_free = true;
		ListCell *cell;

		foreach(cell, *taken)
			is_free &= strcmp(lfirst(cell), clipped) != 0;
		if (is_free)
		{
			*taken = lappend(*taken, clipped);
			return clipped;
		}
		if (strlen(name) >= NAMEDATALEN - 1)
			ereport(ERROR, errcode(ERRCODE_DUPLICATE_COLUMN),
					errmsg("two output columns would be named \"%s\"", clipped),
					errdetail("Names are cut to %d bytes.", NAMEDATALEN - 1),
					errhint("Give the column a shorter name in query sources."));
		name = psprintf("%s%s%s", prefix, name, suffix);
	}
}

/* The join, which has every column of the result. */
static char *
write_comparison(const Diff *diff)
{
	const char *has_t1 = joiner_write_presence(&diff->join, 1);
	const char *has_t2 = joiner_write_presence(&diff->join, 2);
	const char *matched = "ELSE 'changed'";
	List *items = NIL;
	StringInfoData sql;
	ListCell *cell;

	if (diff->unchanged)
		matched = psprintf("WHEN %s THEN 'changed'\n            ELSE 'same'",
						   write_any_difference(diff, "\n              OR "));
	foreach(cell, diff->join.outputs)
	{
		const JoinerOutput *output = lfirst(cell);
		const char *value;

		if (output->name == diff->change)
			value = psprintf(
				"CASE WHEN %s IS NULL THEN 'added'\n            WHEN %s IS NULL THEN 'removed'\n            %s END",
				has_t1, has_t2, matched);
		else if (output->name == diff->changed)
			value = diff->compared == NIL ? "NULL::text[]"
										  : psprintf("CASE WHEN %s AND %s THEN %s END", has_t1,
													 has_t2, write_changed_names(diff));
		else
			value = joiner_deparse_expression(output->value, diff->join.deparse_context);
		items = lappend(items, psprintf("%s AS %s", value, quote_identifier(output->name)));
	}

	initStringInfo(&sql);
	joiner_append_select_list(&sql, items);
	joiner_append_pair(&sql, &diff->join);
	if (!diff->unchanged)
		appendStringInfo(&sql, "\nWHERE %s IS NULL OR %s IS NULL\n   OR %s", has_t1, has_t2,
						 write_any_difference(diff, "\n   OR "));
	appendStringInfoString(&sql, "\nOFFSET 0");
	return sql.data;
}

/* A text[] of the columns that differ, or NULL if none does. */
static char *
write_changed_names(const Diff *diff)
{
	StringInfoData sql;
	ListCell *pair;
	ListCell *difference;

	initStringInfo(&sql);
	appendStringInfoString(&sql, "NULLIF(array_remove(ARRAY[");
	forboth(pair, diff->compared, difference, diff->differences)
		appendStringInfo(&sql, "%s\n         CASE WHEN %s THEN %s END",
						 pair == list_head(diff->compared) ? "" : ",",
						 joiner_deparse_expression(lfirst(difference), diff->join.deparse_context),
						 quote_literal_cstr(((JoinerColumnPair *) lfirst(pair))->left->sql_name));
	appendStringInfoString(&sql, "], NULL), '{}')");
	return sql.data;
}

static char *
write_any_difference(const Diff *diff, const char *separator)
{
	StringInfoData sql;
	ListCell *cell;

	initStringInfo(&sql);
	foreach(cell, diff->differences)
		appendStringInfo(&sql, "%s%s", sql.len > 0 ? separator : "",
						 joiner_deparse_expression(lfirst(cell), diff->join.deparse_context));
	return sql.len > 0 ? sql.data : "false";
}

/* The last OFFSET keeps the calling query's WHERE from hiding a row before it is checked. */
static char *
refuse_repeated_keys(const Diff *diff, const char *comparison)
{
	const char *copies = joiner_unused_name(diff->names, "copies");
	List *items = NIL;
	StringInfoData keys;
	StringInfoData groups;
	StringInfoData sql;
	ListCell *cell;

	initStringInfo(&keys);
	initStringInfo(&groups);
	foreach(cell, diff->keys)
	{
		const JoinerColumnPair *key = lfirst(cell);
		const char *separator = keys.len > 0 ? ", " : "";
		const char *name = quote_identifier(key->left->sql_name);

		appendStringInfo(&keys, "%s%s", separator, name);
		appendStringInfo(&groups, "%s%s%s", separator, name,
						 needs_text(key->left->column, key->right->column) ? "::text" : "");
	}
	foreach(cell, diff->names)
		items = lappend(items, pstrdup(quote_identifier(lfirst(cell))));

	initStringInfo(&sql);
	joiner_append_select_list(&sql, items);
	appendStringInfo(&sql, "\nFROM (SELECT *, count(*) OVER (PARTITION BY %s) AS %s\n      FROM (",
					 groups.data, copies);
	joiner_append_indented(&sql, comparison, strlen("      FROM ("));
	appendStringInfo(&sql, ") compared) counted\nWHERE %s = 1\n   OR joiner.repeated_key(", copies);
	appendStringInfo(&sql,
					 "CASE %s WHEN 'added' THEN 't2' ELSE 't1' END, %s, ROW(%s)::text)\nOFFSET 0",
					 diff->change, quote_literal_cstr(keys.data), keys.data);
	return sql.data;
}
