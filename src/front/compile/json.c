/*
 * json.c
 *		JSON values as the text of SQL literals.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/lsyscache.h"

#include "front/compile/json.h"

char *
joiner_json_text(JsonbValue *value)
{
	Jsonb *json = JsonbValueToJsonb(value);

	return JsonbToCString(NULL, &json->root, VARSIZE(json));
}

char *
joiner_json_literal(JsonbValue *value)
{
	if (value->type == jbvNull)
		return NULL;
	if (value->type == jbvString)
		return pnstrdup(value->val.string.val, value->val.string.len);
	return joiner_json_text(value);
}

static bool
is_array(const JsonbValue *value)
{
	return value->type == jbvBinary && JsonContainerIsArray(value->val.binary.data);
}

static bool
is_json_type(Oid type)
{
	type = getBaseType(type);
	return type == JSONOID || type == JSONBOID;
}

static void
append_element(StringInfo literal, const char *element)
{
	if (element == NULL)
	{
		appendStringInfoString(literal, "NULL");
		return;
	}
	appendStringInfoChar(literal, '"');
	for (; *element != '\0'; element++)
	{
		if (*element == '"' || *element == '\\')
			appendStringInfoChar(literal, '\\');
		appendStringInfoChar(literal, *element);
	}
	appendStringInfoChar(literal, '"');
}

/* With "nests", an inner array is another dimension. */
static void
append_array(StringInfo literal, JsonbContainer *array, Oid element_type, bool nests)
{
	int16 length;
	bool by_value;
	char alignment;
	char delimiter;
	Oid parameter;
	Oid input;

	check_stack_depth();
	get_type_io_data(element_type, IOFunc_input, &length, &by_value, &alignment, &delimiter,
					 &parameter, &input);
	appendStringInfoChar(literal, '{');
	for (uint32 i = 0; i < JsonContainerSize(array); i++)
	{
		JsonbValue *element = getIthJsonbValueFromContainer(array, i);

		CHECK_FOR_INTERRUPTS();
		if (i > 0)
			appendStringInfoChar(literal, delimiter);
		if (nests && is_array(element))
			append_array(literal, element->val.binary.data, element_type, true);
		else
			append_element(literal, joiner_json_typed_literal(element, element_type));
	}
	appendStringInfoChar(literal, '}');
}

char *
joiner_json_array_literal(JsonbValue *value)
{
	StringInfoData literal;

	if (!is_array(value))
		return joiner_json_literal(value);
	initStringInfo(&literal);
	append_array(&literal, value->val.binary.data, TEXTOID, false);
	return literal.data;
}

char *
joiner_json_typed_literal(JsonbValue *value, Oid type)
{
	Oid element_type = get_base_element_type(type);
	StringInfoData literal;

	if (value->type != jbvNull && is_json_type(type))
		return joiner_json_text(value);
	if (!OidIsValid(element_type) || !is_array(value))
		return joiner_json_literal(value);
	initStringInfo(&literal);
	append_array(&literal, value->val.binary.data, element_type,
				 !is_json_type(element_type) && !type_is_array_domain(element_type));
	return literal.data;
}
