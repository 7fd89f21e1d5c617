/*
 * json.h
 *		JSON values as the text of SQL literals.
 */
#ifndef JOINER_JSON_H
#define JOINER_JSON_H

#include "utils/jsonb.h"

/* The value as JSON spells it. */
extern char *joiner_json_text(JsonbValue *value);

/* NULL for a null, a string without its quotes, and anything else as JSON spells it. */
extern char *joiner_json_literal(JsonbValue *value);

/* The same, but an array as SQL spells one. */
extern char *joiner_json_array_literal(JsonbValue *value);

/* For a known type: JSON stays JSON, also as an element, and arrays may be nested. */
extern char *joiner_json_typed_literal(JsonbValue *value, Oid type);

#endif /* JOINER_JSON_H */
