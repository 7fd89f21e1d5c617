/*
 * defaults.c
 *		The values that t2's columns take in a row of t1 that has no match.
 */
#include "postgres.h"

#include "nodes/nodeFuncs.h"

#include "front/compile/defaults.h"
#include "front/compile/json.h"
#include "front/compile/nodes.h"
#include "front/compile/parse.h"
#include "front/compile/reads.h"

void
joiner_check_defaults(const JoinSpec *spec)
{
	if (spec->defaults == NULL)
		return;
	if (!JB_ROOT_IS_OBJECT(spec->defaults))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("defaults is not a JSON object"),
				errhint("Write it as '{\"price\": 0}', or use jsonb_build_object."));
	if (spec->type != JOINER_TYPE_LEFT && spec->type != JOINER_TYPE_FULL)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("defaults needs a left or a full join"),
				errdetail("They stand in for t2's columns in a row of t1 that has no match."),
				errhint("Use type 'left', or leave out defaults."));
}

void
joiner_set_default(const JoinSpec *spec, JoinerOutput *output, const char *key)
{
	JsonbValue *value =
		getKeyJsonValueFromContainer(&spec->defaults->root, key, (int) strlen(key), NULL);
	JoinerText input;

	if (output->value == NULL ||
		!bms_equal(joiner_inputs_read(output->value), bms_make_singleton(2)))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("column \"%s\" cannot have a default", output->name),
				errdetail("It has a value even in a row without a match."),
				errhint("Give defaults only for columns of t2."));
	if (output->default_value != NULL)
		ereport(ERROR, errcode(ERRCODE_DUPLICATE_COLUMN),
				errmsg("column \"%s\" is in defaults twice", output->name),
				errhint("Name each column once."));
	if (value->type == jbvNull)
		return;

	joiner_begin_text(&input, "defaults", key);
	output->default_value =
		(Node *) joiner_make_constant(joiner_json_typed_literal(value, exprType(output->value)),
									  exprType(output->value), exprTypmod(output->value));
	joiner_end_text(&input);
}
