-- The range strategy on range types and networks, against stock PostgreSQL.
CREATE SCHEMA range_types;
SET search_path = range_types;
LOAD 'joiner';
\i test/include/searches.sql

CREATE TYPE floatrange AS RANGE (subtype = float8);
CREATE TYPE textrange AS RANGE (subtype = text, collation = "C");
CREATE TABLE a AS SELECT n AS id, n % 3 AS k, nullif(n % 9, 8) AS i,
	CASE WHEN n % 29 <> 0 THEN int4range(lo, hi, ends) END AS ints,
	numrange(lo, hi, ends) AS nums,
	floatrange(nullif(lo, 0), CASE WHEN hi > 7 THEN 'NaN' ELSE hi::float8 END, ends) AS floats,
	textrange(repeat('x', lo * 50), repeat('x', hi * 50), ends) AS texts,
	('{0.0.0.0/0, 10.0.0.0/8, 10.1.2.3/8, 10.0.0.0/9, 10.0.0.0, 10.128.0.0/9, 10.255.255.255,
	   11.0.0.0, 255.255.255.255, ::/0, ::a00:0, ::ffff:10.0.0.0/104, 1::/63, 1::/64, 1::/65,
	   1::8000:0:0:0/65, 1:0:0:1::1}'::inet[])[n % 18] AS net
FROM generate_series(1, 140) AS n,
	LATERAL (SELECT nullif(n % 7, 6), nullif(n % 7 + n % 5, 9), ('{[), [], (], ()}'::text[])[1 + n % 4])
		AS v(lo, hi, ends);
CREATE TABLE b AS SELECT * FROM a WHERE id % 11 > 2;
ANALYZE a, b;

-- The ranges include empty and unbounded ones.  "wrong" is empty throughout.
SELECT format('a.%1$s %2$s b.%1$s', col, op) AS condition, c.*
FROM unnest('{ints, nums, floats, texts}'::text[]) AS col, unnest('{&&, @>, <@}'::text[]) AS op,
	compare(format('a.%1$s %2$s b.%1$s', col, op)) AS c
ORDER BY col, op COLLATE "C";

SELECT condition, c.* FROM unnest(ARRAY[
	'a.ints @> b.i', 'a.i::numeric <@ b.nums', 'b.floats @> a.i::float8',
	'repeat(''x'', a.i * 50) <@ b.texts', 'a.k = b.k AND a.ints && b.ints',
	'a.net <<= b.net', 'a.net << b.net', 'a.net >>= b.net', 'a.net >> b.net', 'a.net && b.net',
	'a.net <<= b.net::cidr', 'a.net < b.net'
]) AS condition, compare(condition) AS c;

-- A range type may order its bounds by the built-in operators, backwards.
CREATE FUNCTION backwards(int, int) RETURNS int IMMUTABLE STRICT RETURN btint4cmp($2, $1);
CREATE OPERATOR CLASS backwards FOR TYPE int USING btree AS
    OPERATOR 1 >, OPERATOR 2 >=, OPERATOR 3 =, OPERATOR 4 <=, OPERATOR 5 <, FUNCTION 1 backwards(int, int);
CREATE TYPE countdown AS RANGE (subtype = int, subtype_opclass = backwards);
ALTER TABLE a ADD span countdown;
UPDATE a SET span = countdown(id + 3, id);
SELECT * FROM compare('a.span @> b.id');

SET client_min_messages = warning;
DROP SCHEMA range_types CASCADE;
