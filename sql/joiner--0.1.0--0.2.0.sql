\echo Use "ALTER EXTENSION joiner UPDATE TO '0.2.0'" to load this file. \quit

-- Files

ALTER FUNCTION joiner.csv(text, text, text, text, text, boolean, integer, text, text, text, text)
	RENAME TO csv_v1;
CREATE FUNCTION joiner.csv(
	path text DEFAULT NULL, data text DEFAULT NULL, types text DEFAULT NULL,
	delimiter text DEFAULT NULL, quote text DEFAULT NULL, header boolean DEFAULT NULL,
	start_row integer DEFAULT NULL, encoding text DEFAULT NULL, null_string text DEFAULT NULL,
	decimal_mark text DEFAULT NULL, date_format text DEFAULT NULL, rejects text DEFAULT NULL,
	line_number text DEFAULT NULL, skip_last integer DEFAULT NULL, comment text DEFAULT NULL,
	escape text DEFAULT NULL
) RETURNS text
	AS 'MODULE_PATHNAME', 'joiner_csv' LANGUAGE c STABLE PARALLEL SAFE;
COMMENT ON FUNCTION joiner.csv(
	text, text, text, text, text, boolean, integer, text, text, text, text, text, text, integer, text, text)
	IS 'a delimited file on the server, or its text, as a source';

ALTER FUNCTION joiner.csv(bytea, text, text, text, boolean, integer, text, text, text, text)
	RENAME TO csv_v1;
CREATE FUNCTION joiner.csv(
	data bytea, types text DEFAULT NULL, delimiter text DEFAULT NULL, quote text DEFAULT NULL,
	header boolean DEFAULT NULL, start_row integer DEFAULT NULL, encoding text DEFAULT NULL,
	null_string text DEFAULT NULL, decimal_mark text DEFAULT NULL, date_format text DEFAULT NULL,
	rejects text DEFAULT NULL, line_number text DEFAULT NULL, skip_last integer DEFAULT NULL,
	comment text DEFAULT NULL, escape text DEFAULT NULL
) RETURNS text
	AS 'MODULE_PATHNAME', 'joiner_csv' LANGUAGE c STABLE PARALLEL SAFE;
COMMENT ON FUNCTION joiner.csv(
	bytea, text, text, text, boolean, integer, text, text, text, text, text, text, integer, text, text)
	IS 'the bytes of a delimited file as a source';

ALTER FUNCTION joiner.fixed(text, text, text, text, integer, text, text, text, text)
	RENAME TO fixed_v1;
CREATE FUNCTION joiner.fixed(
	path text DEFAULT NULL, data text DEFAULT NULL, layout text DEFAULT NULL,
	unit text DEFAULT NULL, start_row integer DEFAULT NULL, encoding text DEFAULT NULL,
	null_string text DEFAULT NULL, decimal_mark text DEFAULT NULL, date_format text DEFAULT NULL,
	rejects text DEFAULT NULL, line_number text DEFAULT NULL, skip_last integer DEFAULT NULL,
	comment text DEFAULT NULL, line_ends boolean DEFAULT NULL
) RETURNS text
	AS 'MODULE_PATHNAME', 'joiner_fixed' LANGUAGE c STABLE PARALLEL SAFE;
COMMENT ON FUNCTION joiner.fixed(
	text, text, text, text, integer, text, text, text, text, text, text, integer, text, boolean)
	IS 'a fixed-length file on the server, or its text, as a source';

ALTER FUNCTION joiner.fixed(bytea, text, text, integer, text, text, text, text)
	RENAME TO fixed_v1;
CREATE FUNCTION joiner.fixed(
	data bytea, layout text DEFAULT NULL, unit text DEFAULT NULL, start_row integer DEFAULT NULL,
	encoding text DEFAULT NULL, null_string text DEFAULT NULL, decimal_mark text DEFAULT NULL,
	date_format text DEFAULT NULL, rejects text DEFAULT NULL, line_number text DEFAULT NULL,
	skip_last integer DEFAULT NULL, comment text DEFAULT NULL, line_ends boolean DEFAULT NULL
) RETURNS text
	AS 'MODULE_PATHNAME', 'joiner_fixed' LANGUAGE c STABLE PARALLEL SAFE;
COMMENT ON FUNCTION joiner.fixed(
	bytea, text, text, integer, text, text, text, text, text, text, integer, text, boolean)
	IS 'the bytes of a fixed-length file as a source';

-- Its label is its purpose: rejects need subtransactions, which a parallel query cannot have.
CREATE FUNCTION joiner.rejects_option(name text) RETURNS text
	LANGUAGE sql IMMUTABLE STRICT PARALLEL UNSAFE
	RETURN pg_catalog.textcat('rejects=', name);
COMMENT ON FUNCTION joiner.rejects_option(text)
	IS 'the option of joiner.read_csv and joiner.read_fixed that names the column for rejects';

CREATE FUNCTION joiner.respell(value text, type regtype, spelling text) RETURNS text
	AS 'MODULE_PATHNAME', 'joiner_respell' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION joiner.respell(text, regtype, text)
	IS 'internal: applies the date_format or decimal_mark of a file before a column list casts a value';

-- Lookups add arguments.  Views refer to the old functions, which stay under other names.

ALTER FUNCTION joiner.sql("any", "any", text, text, text, text, jsonb, text, text[], text[],
	text, text, boolean, text, text, text, text) RENAME TO sql_v1;
COMMENT ON FUNCTION joiner.sql_v1 IS 'joiner.sql without lookups, for views made with 0.1.0';

CREATE FUNCTION joiner.sql(
	t1 "any", t2 "any", type text DEFAULT NULL, keys text DEFAULT NULL,
	using_keys text DEFAULT NULL, condition text DEFAULT NULL, params jsonb DEFAULT NULL,
	columns text DEFAULT NULL, prefixes text[] DEFAULT NULL, suffixes text[] DEFAULT NULL,
	nulls text DEFAULT NULL, master text DEFAULT NULL, sorted boolean DEFAULT NULL,
	dialect text DEFAULT NULL, expect text DEFAULT NULL, indicator text DEFAULT NULL,
	if_empty text DEFAULT NULL, pick text DEFAULT NULL, order_by text DEFAULT NULL,
	asof text DEFAULT NULL, nearest text DEFAULT NULL, tolerance text DEFAULT NULL,
	defaults jsonb DEFAULT NULL
) RETURNS text
	AS 'MODULE_PATHNAME', 'joiner_sql' LANGUAGE c STABLE PARALLEL RESTRICTED;
COMMENT ON FUNCTION joiner.sql("any", "any", text, text, text, text, jsonb, text, text[], text[],
	text, text, boolean, text, text, text, text, text, text, text, text, text, jsonb)
	IS 'the SELECT that joins two sources';

ALTER FUNCTION joiner.join RENAME TO join_v1;
COMMENT ON FUNCTION joiner.join_v1 IS 'joiner.join without lookups, for views made with 0.1.0';

CREATE FUNCTION joiner.join(
	t1 "any", t2 "any", type text DEFAULT NULL, keys text DEFAULT NULL,
	using_keys text DEFAULT NULL, condition text DEFAULT NULL, params jsonb DEFAULT NULL,
	columns text DEFAULT NULL, prefixes text[] DEFAULT NULL, suffixes text[] DEFAULT NULL,
	nulls text DEFAULT NULL, master text DEFAULT NULL, sorted boolean DEFAULT NULL,
	dialect text DEFAULT NULL, expect text DEFAULT NULL, indicator text DEFAULT NULL,
	if_empty text DEFAULT NULL, pick text DEFAULT NULL, order_by text DEFAULT NULL,
	asof text DEFAULT NULL, nearest text DEFAULT NULL, tolerance text DEFAULT NULL,
	defaults jsonb DEFAULT NULL
) RETURNS SETOF record
	AS 'MODULE_PATHNAME', 'joiner_join' LANGUAGE c STABLE PARALLEL RESTRICTED
	SUPPORT joiner.rows_support;
COMMENT ON FUNCTION joiner.join IS 'the rows of a join; the column list picks columns by name';

-- Comparing two sources.

CREATE FUNCTION joiner.diff(
	t1 "any", t2 "any", keys text, compare text DEFAULT NULL, unchanged boolean DEFAULT false
) RETURNS text
	AS 'MODULE_PATHNAME', 'joiner_diff' LANGUAGE c STABLE PARALLEL RESTRICTED;
COMMENT ON FUNCTION joiner.diff IS 'the SELECT that lists the rows added, removed and changed from t1 to t2';

-- Volatile, so that the planner never calls it ahead of time.
CREATE FUNCTION joiner.repeated_key(input text, names text, key text) RETURNS boolean
	AS 'MODULE_PATHNAME', 'joiner_repeated_key' LANGUAGE c VOLATILE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION joiner.repeated_key IS 'raises cardinality_violation, for a key that joiner.diff finds twice';

-- Imports.  list_steps tries each step in a subtransaction, which a parallel query cannot start.

CREATE FUNCTION joiner.list_steps(definition text)
	RETURNS TABLE (name text, kind text, inputs text[], problem text)
	AS 'MODULE_PATHNAME', 'joiner_list_steps' LANGUAGE c STABLE PARALLEL UNSAFE ROWS 30;
COMMENT ON FUNCTION joiner.list_steps(text) IS
	'the steps in a Pentaho, Hop or PowerCenter document, and why any cannot be imported';

CREATE FUNCTION joiner.list_steps(definition bytea)
	RETURNS TABLE (name text, kind text, inputs text[], problem text)
	AS 'MODULE_PATHNAME', 'joiner_list_steps' LANGUAGE c STABLE PARALLEL UNSAFE ROWS 30;
COMMENT ON FUNCTION joiner.list_steps(bytea) IS
	'the steps in a Pentaho, Hop or PowerCenter file, and why any cannot be imported';

COMMENT ON FUNCTION joiner.from_pentaho(text, text, jsonb, text) IS
	'a step of a .ktr or .hpl document, as a source';
COMMENT ON FUNCTION joiner.from_pentaho(bytea, text, jsonb, text) IS
	'a step of a .ktr or .hpl file, as a source';
COMMENT ON FUNCTION joiner.from_informatica(text, text, jsonb, jsonb) IS
	'a transformation of a PowerCenter XML document, as a source';
COMMENT ON FUNCTION joiner.from_informatica(bytea, text, jsonb, jsonb) IS
	'a transformation of a PowerCenter XML file, as a source';

CREATE FUNCTION joiner.informatica_replace(string text, old text[], new text, heeds_case boolean)
	RETURNS text
	AS 'MODULE_PATHNAME', 'joiner_informatica_replace' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE
	COST 10;
COMMENT ON FUNCTION joiner.informatica_replace(text, text[], text, boolean) IS
	'Informatica''s REPLACESTR: any of the old strings is replaced, in one pass';

CREATE FUNCTION joiner.informatica_is_date(string text, format text) RETURNS boolean
	LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
	RETURN joiner.informatica_date(string, format) IS NOT NULL;
COMMENT ON FUNCTION joiner.informatica_is_date(text, text) IS 'Informatica''s IS_DATE';
