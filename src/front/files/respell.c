/*
 * respell.c
 *		A file's date_format and decimal_mark, for a text column that gets its type later.
 *
 * To give the type to the file's own column would change what a join on it matches, and would
 * convert rows that the query drops.  So the cast stays where it is, and joiner.respell first
 * rewrites its operand as the file's reader would have.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "catalog/pg_collation.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "commands/defrem.h"
#include "nodes/makefuncs.h"
#include "parser/parse_coerce.h"
#include "utils/builtins.h"
#include "utils/syscache.h"

#include "front/files/dates.h"
#include "front/files/origin.h"
#include "front/files/respell.h"
#include "front/files/values.h"

PG_FUNCTION_INFO_V1(joiner_respell);

/* The option that says how values of this kind are spelled, or NULL. */
static const char *
option_for_kind(JoinerValueKind kind)
{
	if (kind == JOINER_VALUE_STRING || kind == JOINER_VALUE_OTHER)
		return NULL;
	return kind == JOINER_VALUE_DATE || kind == JOINER_VALUE_TIMESTAMP ? "date_format"
																	   : "decimal_mark";
}

/* Empty if it was not given. */
static const char *
find_setting(List *settings, const char *name)
{
	ListCell *cell;

	foreach(cell, settings)
		if (strcmp(lfirst_node(DefElem, cell)->defname, name) == 0)
			return defGetString(lfirst(cell));
	return "";
}

/* A constant is spelled as in SQL, so it may be respelled only if that cannot change it. */
static bool
survives_respelling(const char *constant, const char *option, const char *spelling)
{
	if (strcmp(option, "date_format") == 0)
		return constant[0] == '\0' || joiner_is_exempt_from_format(constant, spelling);
	return strpbrk(constant, spelling[0] == '.' ? "," : ".,") == NULL;
}

/* InvalidOid in a database whose extension has not been updated from 0.1.0. */
static Oid
find_respell_function(void)
{
	const Oid types[] = {TEXTOID, REGTYPEOID, TEXTOID};

	return GetSysCacheOid3(PROCNAMEARGSNSP, Anum_pg_proc_oid, CStringGetDatum("respell"),
						   PointerGetDatum(buildoidvector(types, lengthof(types))),
						   ObjectIdGetDatum(get_namespace_oid("joiner", false)));
}

Node *
joiner_respell_column(const JoinerSource *source, const JoinerColumn *column, Node *value, Oid type)
{
	const char *option = option_for_kind(joiner_value_kind(type));
	const char *spelling = "";
	JoinerOrigins origins;
	bool mixed;
	Oid function;
	ListCell *cell;

	if (option == NULL || TypeCategory(column->type) != TYPCATEGORY_STRING)
		return value;
	origins = joiner_find_origins(source, column->attnum);
	mixed = origins.has_others;
	foreach(cell, origins.files)
	{
		const char *setting = find_setting(lfirst(cell), option);

		mixed |= foreach_current_index(cell) > 0 && strcmp(setting, spelling) != 0;
		if (setting[0] != '\0')
			spelling = setting;
	}
	if (spelling[0] == '\0')
		return value;
	foreach(cell, origins.constants)
		mixed |= !survives_respelling(lfirst(cell), option, spelling);

	function = find_respell_function();
	if (mixed || !OidIsValid(function))
	{
		ereport(WARNING, errmsg("\"%s\" is not applied to column \"%s\"", option, column->name),
				mixed
					? errdetail("Not all of the column's values come from files with that option.")
					: errdetail("That takes ALTER EXTENSION joiner UPDATE."),
				errhint("Give the column's type in the file's \"types\" or \"layout\"."));
		return value;
	}
	value = coerce_to_specific_type(NULL, value, TEXTOID, "column list");
	return (Node *) makeFuncExpr(function, TEXTOID,
								 list_make3(value,
											makeConst(REGTYPEOID, -1, InvalidOid, sizeof(Oid),
													  ObjectIdGetDatum(type), false, true),
											makeConst(TEXTOID, -1, DEFAULT_COLLATION_OID, -1,
													  CStringGetTextDatum(spelling), false, false)),
								 InvalidOid, InvalidOid, COERCE_EXPLICIT_CALL);
}

static void
name_value(void *value)
{
	errcontext("value \"%s\" of a file", joiner_shorten(value));
}

/* joiner.respell(value, type, spelling), where "spelling" is a date format or a decimal mark. */
Datum
joiner_respell(PG_FUNCTION_ARGS)
{
	char *value = text_to_cstring(PG_GETARG_TEXT_PP(0));
	JoinerValueKind kind = joiner_value_kind(PG_GETARG_OID(1));
	const char *spelling = text_to_cstring(PG_GETARG_TEXT_PP(2));
	ErrorContextCallback context = {error_context_stack, name_value, value};

	if (joiner_is_all_spaces(value))
		PG_RETURN_NULL();
	error_context_stack = &context;
	value = joiner_respell_value(value, kind, spelling[0], spelling);
	error_context_stack = context.previous;
	PG_RETURN_TEXT_P(cstring_to_text(value));
}
