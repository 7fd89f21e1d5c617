-- A sequential scan under the node is read a page at a time, and behaves as it does anywhere else.
\i test/include/node.sql
CREATE TABLE keys AS SELECT generate_series(1, 3000, 3) AS k;

-- Values of every width and alignment, with and without NULLs before them.
CREATE TABLE t (flag bool, gone int8, k int, small int2, note text, big int8, id uuid, gone_too text,
                label name, amount numeric, list int8[], last float8) WITH (autovacuum_enabled = off);
INSERT INTO t
SELECT n % 2 = 0, n, n, CASE WHEN n < 1500 OR n % 5 > 0 THEN n END, CASE WHEN n < 1500 OR n % 7 > 0 THEN repeat('x', n % 260) END,
       n * 1e10, md5(n::text)::uuid, n, 'n' || n, n / 7.0, array_fill(n, ARRAY[n % 20]), n / 3.0
FROM generate_series(1, 2000) AS n;
ALTER TABLE t DROP gone, DROP gone_too, ADD added int DEFAULT 42, ADD added_text text DEFAULT 'old', ADD added_null date;
INSERT INTO t (k, added, added_text, added_null) SELECT n, n, 'new', '2020-01-01' FROM generate_series(2001, 2100) AS n;
UPDATE t SET note = (SELECT string_agg(md5((k * n)::text), '') FROM generate_series(1, 200) AS n) WHERE k % 100 = 1;
UPDATE t SET note = repeat('long', 5000) WHERE k % 100 = 4;
ANALYZE keys, t;

SELECT columns, filter, compare(format('SELECT %s FROM t JOIN keys ON t.k = keys.k AND MARK WHERE %s', columns, filter), few_rows => 50)
FROM (VALUES
	('t.*', 'true'),
	('last, note, flag', 'added_text = ''old'' AND amount > 100 AND small <> 1501'),
	('added, added_text, added_null', 'added = 42 OR added_null IS NOT NULL'),
	('big', '1000 >= small AND big > small AND note LIKE ''x%'''),
	('note', 'length(note) > 1000'),
	('list', 'small <> 4 AND 100 / (small - 4) > 1'),
	('list', 'small > (SELECT max(k) / 2 FROM keys)'),
	('list', 'label <> ALL (SELECT ''n'' || k FROM keys WHERE k > 100)'),
	('t, t.ctid, t.tableoid', 'true')
) AS v(columns, filter);

-- A first NULL in each place, in columns of every alignment, and beyond the bitmap's first byte.
CREATE TABLE gaps (k int, a bool, b int8, c int2, d macaddr, e macaddr, f text, g text, h int4, i timetz, j timetz, l int8);
INSERT INTO gaps
SELECT n, CASE WHEN place <> 0 THEN true END, nullif(place, 1), nullif(place, 2), CASE WHEN place <> 3 THEN mac END,
       CASE WHEN place <> 4 THEN mac END, nullif(place, 5), repeat('x', nullif(place, 6) * 20), nullif(place, 7),
       CASE WHEN place <> 8 THEN noon END, CASE WHEN place <> 9 THEN noon END, nullif(place, 10)
FROM generate_series(1, 3000) AS n,
     LATERAL (SELECT CASE WHEN n % 3 = 1 AND n % 4 = 0 THEN 10 - n / 275 ELSE 11 + n % 3 END, lpad(to_hex(n), 12, '0')::macaddr,
                     timetz '12:00+01' + n * interval '1s') AS v(place, mac, noon);
SELECT columns, compare(format('SELECT %s FROM gaps JOIN keys ON gaps.k = keys.k AND MARK', columns), few_rows => 500)
FROM unnest('{gaps.*, l, "j, e, b", "h, f, d"}'::text[]) AS columns;

-- Comparisons with a constant, at the ends of the type's range too.
CREATE TABLE ends AS SELECT 1 AS k, unnest('{-9223372036854775808, -1, 0, 1, 9223372036854775807, NULL}'::int8[]) AS v;
SELECT operator, array_agg(split_part(compare(format('SELECT v FROM ends JOIN keys ON ends.k = keys.k AND MARK WHERE v %s %L',
                                                     operator, bound)), ' ', 1) ORDER BY bound)
FROM unnest('{<, <=, =, <>, >=, >}'::text[]) WITH ORDINALITY AS o(operator, place),
     unnest('{-9223372036854775808, 0, 9223372036854775807}'::int8[]) AS bound
GROUP BY operator, place ORDER BY place;

-- The scan's counts in EXPLAIN and in the table's statistics.
\set query 'SELECT t.k FROM t JOIN keys ON t.k = keys.k AND joiner.marker(''master=t2'') WHERE flag'
SELECT (scan -> 'Actual Rows')::int, scan -> 'Actual Loops', scan -> 'Rows Removed by Filter'
FROM jsonb_path_query(node(:'query'), '$.Plans[*] ? (@."Relation Name" == "t")') AS scan;
BEGIN;
SELECT seq_scan AS scans, seq_tup_read AS tuples FROM pg_stat_xact_user_tables WHERE relid = 't'::regclass \gset
SELECT node(:'query') ->> 'Strategy';
SELECT seq_scan - :scans, seq_tup_read - :tuples FROM pg_stat_xact_user_tables WHERE relid = 't'::regclass;
COMMIT;

-- A serializable transaction notes what it has read.
BEGIN ISOLATION LEVEL SERIALIZABLE;
SELECT node(:'query') ->> 'Strategy';
SELECT relation::regclass FROM pg_locks WHERE mode = 'SIReadLock' AND pid = pg_backend_pid() AND relation = 't'::regclass;
COMMIT;

-- Deleted, updated and aborted rows, whole pages of them too; and not the statement's own.
BEGIN;
DELETE FROM t WHERE k BETWEEN 200 AND 900 OR k % 11 = 0;
SAVEPOINT undone;
INSERT INTO t (k) SELECT k FROM keys;
ROLLBACK TO undone;
UPDATE t SET k = k + 1 WHERE k % 13 = 0;
SELECT compare('SELECT * FROM t JOIN keys ON t.k = keys.k AND MARK', few_rows => 50);
SELECT (node('INSERT INTO t SELECT t.* FROM t JOIN keys ON t.k = keys.k AND joiner.marker(''master=t2'')') -> 'Actual Rows')::int;
SELECT compare('SELECT * FROM t JOIN keys ON t.k = keys.k AND MARK', few_rows => 50);
ROLLBACK;

CREATE TEMP TABLE private AS TABLE t;
SELECT compare('SELECT * FROM private t JOIN keys ON t.k = keys.k AND MARK', few_rows => 50);

-- Row security comes before the user's own functions.
CREATE ROLE regress_joiner_reader;
GRANT USAGE ON SCHEMA scratch TO regress_joiner_reader;
GRANT SELECT ON t, keys TO regress_joiner_reader;
ALTER TABLE t ENABLE ROW LEVEL SECURITY;
CREATE POLICY flagged ON t USING (flag::text = 'true');
CREATE FUNCTION is_allowed(flag bool) RETURNS bool STABLE COST 0.0001 LANGUAGE plpgsql AS $$
BEGIN
	ASSERT flag, 'a hidden row was seen';
	RETURN true;
END $$;
SET ROLE regress_joiner_reader;
SELECT compare('SELECT * FROM t JOIN keys ON t.k = keys.k AND MARK WHERE is_allowed(flag)', few_rows => 50);
RESET ROLE;
:finish
DROP ROLE regress_joiner_reader;
