/*
 * messages.c
 *		The errors of a checked join, which show a row of an input.
 */
#include "postgres.h"

#include "fmgr.h"
#include "lib/stringinfo.h"
#include "mb/pg_wchar.h"
#include "nodes/value.h"
#include "utils/lsyscache.h"

#include "engine/executor/messages.h"

#define MAX_VALUE_BYTES 64

static void
append_value(StringInfo shown, Oid type, Datum value)
{
	Oid output;
	bool is_varlena;
	char *printed;
	int length;
	int clipped;

	getTypeOutputInfo(type, &output, &is_varlena);
	printed = OidOutputFunctionCall(output, value);
	length = (int) strlen(printed);
	clipped = pg_mbcliplen(printed, length, MAX_VALUE_BYTES);
	appendStringInfo(shown, "%.*s%s", clipped, printed, clipped < length ? "..." : "");
}

/* As "(names)=(values)". */
static char *
describe_row(const JoinerRowNames *names, JoinerSide side, JoinerBatch *batch, int row)
{
	const JoinerSources *sources = &names->sources;
	int first = names->plan->inputs[side].first_attribute;
	int end = first + list_length(names->plan->inputs[side].positions);
	StringInfoData columns;
	StringInfoData values;

	initStringInfo(&columns);
	initStringInfo(&values);
	for (int attribute = first; attribute < end; attribute++)
	{
		JoinerVector vector = joiner_batch_column(batch, sources->columns[attribute]);
		const char *separator = attribute > first ? ", " : "";

		appendStringInfo(&columns, "%s%s", separator,
						 strVal(list_nth(names->plan->names, attribute)));
		appendStringInfoString(&values, separator);
		if (vector.nulls[row])
			appendStringInfoString(&values, "null");
		else
			append_value(&values, TupleDescAttr(names->scan_tuple, attribute)->atttypid,
						 vector.values[row]);
	}
	return psprintf("(%s)=(%s)", columns.data, values.data);
}

static const char *
input_name(const JoinerRowNames *names, JoinerSide side)
{
	return side == names->plan->t1 ? "t1" : "t2";
}

void
joiner_report_second_match(const JoinerRowNames *names, JoinerSide side, JoinerBatch *batch,
						   int row)
{
	const char *other = input_name(names, joiner_other_side(side));

	ereport(ERROR, errcode(ERRCODE_CARDINALITY_VIOLATION),
			errmsg("a row of %s matches more than one row of %s", input_name(names, side), other),
			errdetail("The row has %s.", describe_row(names, side, batch, row)),
			errhint("Remove the duplicates from %s, or join on more keys.", other));
}

void
joiner_report_out_of_order(const JoinerRowNames *names, JoinerSide side, JoinerBatch *batch,
						   int row)
{
	ereport(ERROR, errcode(ERRCODE_DATA_EXCEPTION),
			errmsg("input %s is not sorted by its keys", input_name(names, side)),
			errdetail("The row with %s comes after one with a greater key.",
					  describe_row(names, side, batch, row)),
			errhint("Sort the input ascending by the keys, in their order and collation, or leave "
					"out \"sorted\"."));
}
