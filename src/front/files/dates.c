/*
 * dates.c
 *		Dates as files spell them.
 *
 * Left to itself the server reads 01/02/2024 by DateStyle, takes "today" for a date, and drops a
 * time from a date.  A file must mean the same in every connection, and lose nothing.
 */
#include "postgres.h"

#include <ctype.h>

#include "catalog/pg_collation.h"
#include "utils/builtins.h"
#include "utils/datetime.h"
#include "utils/formatting.h"
#include "utils/json.h"
#include "utils/timestamp.h"

#include "front/files/dates.h"

#define DIGITS "0123456789"
#define ISO_DATE_LENGTH 10

static int
count_digits(const char *text)
{
	int count = 0;

	while (text[count] >= '0' && text[count] <= '9')
		count++;
	return count;
}

static bool
is_infinity(const char *value)
{
	return pg_strcasecmp(value + (*value == '-' || *value == '+'), "infinity") == 0;
}

/* 2 Jan 2024, or January 2, 2024. */
static bool
names_month_and_year(const char *value)
{
	const char *c = value + count_digits(value);

	if (!isalpha((unsigned char) c[strspn(c, " -./")]))
		return false;
	for (; *c != '\0'; c += Max(count_digits(c), 1))
		if (count_digits(c) == 4)
			return true;
	return false;
}

static bool
has_one_reading(const char *value)
{
	int ndigits = count_digits(value);

	return ndigits == 4 || ndigits == 8 || names_month_and_year(value) || is_infinity(value);
}

/* The length of "text" before the time that starts at "time". */
static int
length_before_time(const char *text, const char *time)
{
	while (time > text && strchr(" ,T\"", time[-1]) != NULL)
		time--;
	return (int) (time - text);
}

/*
 * One format serves both date and timestamp columns.  Where it has a time and the value has none,
 * its date part is used; in the reverse case the value's time is left to the server.
 */
static char *
apply_format(const char *value, const char *format)
{
	const char *format_time = strstr(format, "HH") ? strstr(format, "HH") : strstr(format, "hh");
	const char *value_time = strchr(value, ':');
	int format_length = (int) strlen(format);
	int value_length = (int) strlen(value);
	char iso[MAXDATELEN + 1];
	Datum parsed;
	Oid type;
	int32 typmod;
	int zone = 0;

	while (value_length > 0 && value[value_length - 1] == ' ')
		value_length--;
	if (format_time != NULL && value_time == NULL && strchr(format_time, ':') != NULL)
		format_length = length_before_time(format, format_time);
	if (format_time == NULL && value_time != NULL)
	{
		while (value_time > value && isdigit((unsigned char) value_time[-1]))
			value_time--;
		value_length = length_before_time(value, value_time);
	}
	else
		value_time = NULL;

	/* Unlike to_date, the strict parser refuses text that the format leaves over. */
	parsed = parse_datetime(cstring_to_text_with_len(value, value_length),
							cstring_to_text_with_len(format, format_length), DEFAULT_COLLATION_OID,
							true, &type, &typmod, &zone, NULL);
	JsonEncodeDateTime(iso, parsed, type, &zone);
	if (strncmp(iso, "00", 2) == 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_DATETIME_FORMAT),
				errmsg("the year has fewer digits than the format"));
	return value_time != NULL ? psprintf("%s %s", iso, value_time) : pstrdup(iso);
}

bool
joiner_is_exempt_from_format(const char *value, const char *format)
{
	return is_infinity(value) ||
		   (count_digits(value) == 4 && value[4] == '-' && strchr("DdMm", format[0]) != NULL);
}

char *
joiner_respell_timestamp(char *value, const char *format)
{
	while (*value == ' ')
		value++;

	if (format == NULL)
	{
		if (!has_one_reading(value))
			ereport(ERROR, errcode(ERRCODE_INVALID_DATETIME_FORMAT),
					errmsg("without a format, a date must start with a four-digit year or name its "
						   "month"));
		return value;
	}
	return joiner_is_exempt_from_format(value, format) ? value : apply_format(value, format);
}

char *
joiner_respell_date(char *value, const char *format)
{
	char *respelled = joiner_respell_timestamp(value, format);

	if (strlen(respelled) > ISO_DATE_LENGTH && strchr(respelled, ':') != NULL)
	{
		Timestamp moment =
			DatumGetTimestamp(DirectFunctionCall3(timestamp_in, CStringGetDatum(respelled),
												  ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1)));

		if (moment % USECS_PER_DAY != 0)
			ereport(ERROR, errcode(ERRCODE_ERROR_IN_ASSIGNMENT),
					errmsg("type date would lose the time of day"));
	}
	return respelled;
}

const char *
joiner_date_advice(const char *value, const char *format)
{
	char separator = value[strspn(value, " " DIGITS)];

	/* The order of its parts is not in doubt, unless they are eight digits in a row. */
	value += strspn(value, " ");
	if (format != NULL ? joiner_is_exempt_from_format(value, format)
					   : has_one_reading(value) && count_digits(value) != 8)
		return "There is no such date or time: correct it in the file";
	if (format != NULL)
		return "Check \"date_format\"";
	if (separator == '\0' || strchr("-./", separator) == NULL)
		return "If it is not a spreadsheet's day number, give its \"date_format\"";
	return psprintf("Give the order, such as date_format => 'DD%cMM%cYYYY' or 'MM%cDD%cYYYY'",
					separator, separator, separator, separator);
}
