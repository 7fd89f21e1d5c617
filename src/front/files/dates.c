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
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/datetime.h"
#include "utils/datum.h"
#include "utils/formatting.h"
#include "utils/json.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"

#include "compat.h"
#include "front/files/dates.h"

#define DIGITS "0123456789"
#define ISO_DATE_LENGTH 10

typedef struct FormatKeyword
{
	const char *name;
	int width; /* the fewest digits that to_char writes for it */
} FormatKeyword;

/* The server does not export how it divides a format.  A name comes before its prefixes. */
static const FormatKeyword format_keywords[] = {
	{"YYYY", 4}, {"YYY", 3},   {"YY", 2},  {"MM", 2},  {"DDD", 3},	 {"DD", 2},
	{"HH24", 2}, {"HH12", 2},  {"HH", 2},  {"MI", 2},  {"SSSSS", 1}, {"SSSS", 1},
	{"SS", 2},	 {"MS", 1},	   {"US", 1},  {"FF3", 1}, {"FF6", 1},	 {"TZH", 1},
	{"TZM", 1},	 {"MONTH", 0}, {"MON", 0}, {"DAY", 0}, {"DY", 0},	 {"D", 1},
	{"AM", 0},	 {"PM", 0},	   {"FM", 0},  {"FX", 0},  {"TM", 0},
};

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

/* "kind" is MONTH, DOW, or RESERV for a word such as "today".  "allballs" is only a time. */
static bool
has_name(const char *value, int kind)
{
	while (*value != '\0')
	{
		char word[TOKMAXLEN + 1] = {0};
		int length = 0;
		int number;

		for (; isalpha((unsigned char) value[length]); length++)
			if (length < TOKMAXLEN)
				word[length] = (char) pg_ascii_tolower((unsigned char) value[length]);
		if (length > 0 && DecodeSpecial(0, word, &number) == kind && strcmp(word, "allballs") != 0)
			return true;
		value += Max(length, 1);
	}
	return false;
}

/* 2 Jan 2024, or January 2, 2024. */
static bool
names_month_and_year(const char *value)
{
	const char *c = value + count_digits(value);

	if (!isalpha((unsigned char) c[strspn(c, " -./")]) || !has_name(c, MONTH))
		return false;
	for (; *c != '\0'; c += Max(count_digits(c), 1))
		if (count_digits(c) == 4)
			return true;
	return false;
}

/* Thu 2024 02 01. */
static bool
has_year_after_weekday(const char *value)
{
	return count_digits(value + strcspn(value, DIGITS)) == 4 && has_name(value, DOW);
}

static bool
has_one_reading(const char *value)
{
	int ndigits = count_digits(value);

	if (has_name(value, RESERV))
		return is_infinity(value);
	return ndigits == 4 || ndigits == 8 || names_month_and_year(value) ||
		   has_year_after_weekday(value);
}

/* The length of "text" before the time that starts at "time". */
static int
length_before_time(const char *text, const char *time)
{
	while (time > text && strchr(" ,T\"", time[-1]) != NULL)
		time--;
	return (int) (time - text);
}

/* Whether the value gives the same result with another digit at that place. */
static bool
reads_alike(const text *value, int place, char digit, text *format, Datum result)
{
	text *changed = DatumGetTextPCopy(PointerGetDatum(value));
	Datum other;
	Oid type;
	bool fits;

	VARDATA(changed)[place] = digit;
	fits = compat_try_parse_datetime(changed, format, &other, &type);
	pfree(changed);
	return fits && datumIsEqual(other, result, get_typbyval(type), get_typlen(type));
}

/*
 * The server's parser takes a zero day or month for one that was left out, and makes it 1.  Only
 * such a zero can become a 1, but not a 2, without changing the result.
 */
static bool
has_zero_field(const text *value, text *format, Datum result)
{
	const char *chars = VARDATA(value);
	int length = (int) VARSIZE(value) - VARHDRSZ;

	/* The bound keeps an absurd run of leading zeros from taking quadratic time. */
	for (int i = 0; i < Min(length, MAXDATELEN); i++)
	{
		bool may_end_zero_field =
			chars[i] == '0' && ((i > 0 && chars[i - 1] == '0') || i == length - 1 ||
								!isdigit((unsigned char) chars[i + 1]));

		CHECK_FOR_INTERRUPTS();
		if (may_end_zero_field && reads_alike(value, i, '1', format, result) &&
			!reads_alike(value, i, '2', format, result))
			return true;
	}
	return false;
}

static const FormatKeyword *
keyword_at(const char *format)
{
	unsigned char first = pg_ascii_toupper((unsigned char) *format);

	if (!isalpha(first))
		return NULL;
	for (size_t i = 0; i < lengthof(format_keywords); i++)
	{
		const char *name = format_keywords[i].name;

		if ((unsigned char) *name == first && pg_strncasecmp(format, name, strlen(name)) == 0)
			return &format_keywords[i];
	}
	return NULL;
}

/* Passes separators and quoted text, but not a digit, which the value would have too. */
static const char *
skip_separators(const char *format)
{
	bool is_quoted = false;

	for (; *format != '\0' && !isdigit((unsigned char) *format); format++)
	{
		if (*format == '"')
			is_quoted = !is_quoted;
		else if (!is_quoted && isalpha((unsigned char) *format))
			break;
	}
	return format;
}

/*
 * The server's parser lets the last field of YYYYMMDD or HH24MI be short.  The missing digit may
 * belong to any field, so the others could be cut in the wrong places; only YYYY is trusted.
 * The check ends at an unknown keyword, since the value cannot be followed past it.
 */
static bool
lacks_digits(const char *value, const char *format)
{
	bool must_be_whole = false;

	for (;;)
	{
		const char *start = skip_separators(format);
		const FormatKeyword *keyword = keyword_at(start);
		const FormatKeyword *next;
		int ndigits;
		bool runs_on;

		if (keyword == NULL)
			return false;
		format = start + strlen(keyword->name);
		if (keyword->width == 0)
			continue;

		value += strcspn(value, DIGITS);
		ndigits = count_digits(value);
		if (must_be_whole && ndigits < keyword->width)
			return true;

		next = ndigits > keyword->width ? keyword_at(format) : NULL;
		runs_on = next != NULL && next->width > 0;
		value += runs_on ? keyword->width : ndigits;
		must_be_whole = runs_on && strcmp(keyword->name, "YYYY") != 0;
	}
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
	text *used_value;
	text *used_format;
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

	if (lacks_digits(pnstrdup(value, value_length), pnstrdup(format, format_length)))
		ereport(ERROR, errcode(ERRCODE_INVALID_DATETIME_FORMAT),
				errmsg("the date has fewer digits than the format"));
	used_value = cstring_to_text_with_len(value, value_length);
	used_format = cstring_to_text_with_len(format, format_length);

	/* Unlike to_date, the strict parser refuses text that the format leaves over. */
	parsed = parse_datetime(used_value, used_format, DEFAULT_COLLATION_OID, true, &type, &typmod,
							&zone, NULL);
	JsonEncodeDateTime(iso, parsed, type, &zone);
	if (strncmp(iso, "00", 2) == 0 || (iso[0] == '0' && strstr(value, pnstrdup(iso, 4)) == NULL))
		ereport(ERROR, errcode(ERRCODE_INVALID_DATETIME_FORMAT),
				errmsg("the year has fewer digits than the format"));

	/* A zero is read as January or as the first, so other dates need no further parsing. */
	if (strstr(iso, "-01") != NULL && has_zero_field(used_value, used_format, parsed))
		ereport(ERROR, errcode(ERRCODE_DATETIME_FIELD_OVERFLOW),
				errmsg("the day or the month is zero"));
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

	if (strlen(respelled) > ISO_DATE_LENGTH)
	{
		Timestamp moment =
			DatumGetTimestamp(DirectFunctionCall3(timestamp_in, CStringGetDatum(respelled),
												  ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1)));

		if (!TIMESTAMP_NOT_FINITE(moment) && moment % USECS_PER_DAY != 0)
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
