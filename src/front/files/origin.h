/*
 * origin.h
 *		The files from which a query's column takes its values unchanged.
 */
#ifndef JOINER_FILES_ORIGIN_H
#define JOINER_FILES_ORIGIN_H

#include "front/compile/source.h"

typedef struct JoinerOrigins
{
	List *files;	 /* for each file, its options as a list of DefElem */
	List *constants; /* the text of those that stand in for a value, such as a default */
	bool has_others; /* some values come from a table, or are computed */
} JoinerOrigins;

/* Looks through subqueries, views, WITH, joins, UNION, COALESCE and CASE. */
extern JoinerOrigins joiner_find_origins(const JoinerSource *source, AttrNumber attnum);

#endif /* JOINER_FILES_ORIGIN_H */
