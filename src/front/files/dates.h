/*
 * dates.h
 *		Dates as files spell them.
 */
#ifndef JOINER_FILES_DATES_H
#define JOINER_FILES_DATES_H

/*
 * Text that the type's input function reads the same under every DateStyle, or an error.  "format"
 * is a pattern for to_date, or NULL.
 */
extern char *joiner_respell_date(char *value, const char *format);
extern char *joiner_respell_timestamp(char *value, const char *format);

/* The first half of a hint, for a value that could not be read under that format or none. */
extern const char *joiner_date_advice(const char *value, const char *format);

/* An ISO date may stand beside others, unless the format could read it another way. */
extern bool joiner_is_exempt_from_format(const char *value, const char *format);

#endif /* JOINER_FILES_DATES_H */
