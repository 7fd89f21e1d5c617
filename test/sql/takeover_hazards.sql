-- Places where a finished plan hides a call, a parameter, a guard or an early stop.
\i test/include/node.sql

-- Raises an error unless the rows are stock's.  Says whether any of joiner's nodes cached rows.
CREATE FUNCTION caches(query text) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
	IF digest(query) IS DISTINCT FROM stock_digest(query) THEN
		RAISE '% instead of %', digest(query), stock_digest(query);
	END IF;
	RETURN analyzed(query) @? 'strict $.** ? (@."Rows Cached" > 0)';
END $$;

CREATE TABLE facts AS
SELECT n AS id, n % 100 AS k, n % 7 AS v, n % 1000 <> 0 AS ok, CASE WHEN n % 1000 = 0 THEN 'n/a' ELSE (n % 500)::text END AS digits
FROM generate_series(1, 20000) AS n;
CREATE TABLE asks AS SELECT n AS id, n % 100 AS k, n % 7 AS v FROM generate_series(1, 600) AS n;
CREATE TABLE grid AS SELECT n % 5 AS a, n % 7 AS b, n AS value FROM generate_series(0, 34) AS n;
CREATE INDEX ON facts (id);
ANALYZE facts, asks, grid;

-- A large IN may be called from a gate, or from RETURNING.
SET work_mem = '64kB';
SELECT caches('SELECT id FROM (SELECT id FROM asks UNION ALL SELECT 5000) s WHERE id NOT IN (SELECT id * 2 FROM facts)');
WITH changed AS (UPDATE asks SET k = k RETURNING id::text IN (SELECT (id * 2)::text FROM facts) AS is_even)
SELECT count(*) FILTER (WHERE is_even) FROM changed;

-- Each match comes before its list's bad row.
CREATE TABLE list AS SELECT generate_series(1, 20000) AS n;
ANALYZE list;
SET enable_material = off;
SELECT caches('SELECT count(*) FILTER (WHERE id IN (SELECT n FROM list WHERE 1 / (n - 700) IS NOT NULL)) FROM asks');
RESET enable_material;

-- Partitions that are pruned both at the start and on the way cannot be scanned by a copy of their plan on 18.
CREATE TABLE parted (k int, v int) PARTITION BY LIST (k);
\set ECHO none
SELECT format('CREATE TABLE parted_%s PARTITION OF parted FOR VALUES IN (%1$s)', n) FROM generate_series(0, 7) AS n \gexec
\set ECHO all
INSERT INTO parted SELECT n % 8, n / 8 FROM generate_series(0, 11999) AS n;
ANALYZE parted;
RESET work_mem;
SET scratch.lowest = 2;
SELECT sum((SELECT total FROM (SELECT v, sum(k) AS total FROM parted WHERE k >= current_setting('scratch.lowest')::int AND k <= (SELECT 5)
                               GROUP BY v OFFSET 0) s WHERE s.v = asks.id)) = 100 * (2 + 3 + 4 + 5)
FROM asks WHERE id <= 100;

-- A volatile LIMIT is computed for every outer row.
CREATE SEQUENCE calls;
SELECT sum((SELECT count(*) FROM (SELECT FROM facts f WHERE f.k = asks.k LIMIT nextval('calls') % 3) s)) FROM asks;
SELECT currval('calls');

-- So is an aggregate whose transition is volatile, here for 200 rows each.
CREATE FUNCTION note_call(bigint, int) RETURNS bigint RETURN nextval('calls');
CREATE AGGREGATE calls(int) (sfunc = note_call, stype = bigint);
SELECT max((SELECT calls(id) FROM facts f WHERE f.k = asks.v)) - 600 FROM asks WHERE id <= 100;
SELECT count(DISTINCT (SELECT max(c) FROM (SELECT calls(id) OVER () AS c FROM facts f WHERE f.k = asks.v) s)) FROM asks WHERE id <= 100;

-- A partial index's predicate shields its expression.
CREATE INDEX shielded ON facts ((digits::int)) WHERE ok;
ANALYZE facts;
SELECT caches(format(query, '(ok AND digits::int = a.k) OR f.id = a.id'))
FROM unnest(ARRAY['SELECT (SELECT sum(f.id) FROM facts f WHERE %s) FROM asks a, generate_series(1, 3)',
                  'SELECT a.id, f.id FROM asks a CROSS JOIN generate_series(1, 3) JOIN facts f ON %s']) AS query;
DROP INDEX shielded;

-- A LIMIT without an order gets the server's groups, so nothing above meets any other.
SET enable_sort = off;
SELECT caches('SELECT id * 2 FROM facts WHERE v > (SELECT 0) GROUP BY 1 LIMIT 700');
RESET enable_sort;

-- Only the first group's rows get as far as the InitPlan, which fails for the second.
CREATE TABLE windows AS SELECT n % 2 AS grp, CASE WHEN n % 2 = 0 THEN n ELSE 1000000 END AS low, n + 3 AS high FROM generate_series(1, 400) AS n;
CREATE TABLE points AS SELECT generate_series(1, 2000) AS x;
ANALYZE windows, points;
\set spanned 'SELECT count(x) FROM windows LEFT JOIN points ON x > low AND x < greatest(high, (SELECT 100 / (1 - o))) WHERE grp = o'
SELECT caches(format('SELECT (%s) FROM generate_series(0, 1) AS o', :'spanned'));
SET joiner.mode = force;
SELECT caches(format('SELECT (%s) FROM generate_series(0, 1) AS o', :'spanned'));
RESET joiner.mode;

-- No row gets as far as an InitPlan that fails.
SELECT caches(query)
FROM unnest(ARRAY['SELECT (SELECT count(*) FROM facts f WHERE f.k = a.id + 1000 AND f.v = coalesce(nullif(a.id, 400), (TABLE many))) FROM asks a WHERE id % 10 = 0',
                  'SELECT FROM asks a JOIN facts f ON f.k > a.id + 1000 AND f.v < coalesce(nullif(a.id, 400), (TABLE many)) WHERE f.id < 2000',
                  'SELECT FROM asks a JOIN facts f ON f.k = a.id + 1000 AND f.v < coalesce(nullif(a.id, 400), (TABLE many))',
                  'SELECT FROM (SELECT FROM facts f JOIN asks a USING (k) WHERE f.id <> 4 OR f.v = (TABLE many) LIMIT 17) s',
                  'SELECT (SELECT id FROM facts f WHERE f.k = a.id ORDER BY abs(id - (SELECT 1 FROM grid WHERE value < a.id - 500)), id LIMIT 1) FROM asks a'])
     AS uses, concat('WITH many AS NOT MATERIALIZED (SELECT value FROM grid) ', uses) AS query;

-- One that has run is no obstacle.
SELECT caches(query)
FROM unnest(ARRAY['SELECT (SELECT count(*) FROM facts f WHERE f.k = a.k AND f.v > (SELECT min(value) FROM grid)) FROM asks a WHERE a.id % 10 = 0',
                  'SELECT FROM asks a JOIN facts f ON f.k BETWEEN a.id AND a.id + (SELECT min(value) FROM grid) WHERE a.id % 10 = 0']) AS query;

-- An Incremental Sort stops short of a bad row, and so does a grouping in order.
SELECT caches('SELECT (SELECT z FROM (SELECT id, k, v, 1 / (20000 - id) AS z FROM facts ORDER BY id OFFSET 0) s
                       WHERE s.k % 5 = a.k % 5 ORDER BY id, v LIMIT 1) FROM asks a, generate_series(1, 5)');
CREATE TABLE amounts AS SELECT n % 600 AS id, CASE n WHEN 599 THEN 1e200 ELSE n END::float8 AS amount FROM generate_series(1, 10000) AS n;
ANALYZE amounts;
SELECT caches('SELECT id, avg(amount), count(DISTINCT amount) FROM amounts JOIN asks USING (id) GROUP BY id ORDER BY id LIMIT 1');

-- So does a join under LIMIT.  Neither a count nor an operator that an index serves is sure to be harmless.
CREATE TABLE odd_one AS
SELECT n AS id, circle(point(size, 0), size) AS disc, jsonb_build_object('day', CASE n WHEN 300 THEN '2019-01-01' ELSE '2019-01-01 00:00:00+00' END) AS doc
FROM generate_series(1, 20000) AS n, LATERAL (SELECT CASE n WHEN 300 THEN 1e308 ELSE 1 END::float8 AS size) AS sizes;
ANALYZE odd_one;
SET enable_nestloop = off;
SELECT caches(format('SELECT s.*, a.k FROM (%s OFFSET 0) s LEFT JOIN asks a ON a.id = s.id LIMIT 260', input))
FROM unnest(ARRAY['SELECT id, 1 / (row_number() OVER () - 300) FROM odd_one',
                  'SELECT id FROM odd_one WHERE (disc && circle ''<(0, 0), 1e308>'') IS NOT NULL',
                  'SELECT id FROM odd_one WHERE (doc @? ''$.day.datetime() ? (@ < "2020-01-01 00:00:00+00".datetime())'') IS NOT NULL',
                  'SELECT id FROM odd_one']) AS input;
RESET enable_nestloop;

-- Floats are added in the order of their rows.
SELECT sum(CASE WHEN id % 2 = 0 THEN 1e308::float8 ELSE -1e308 END) FROM facts WHERE id + 0 > (SELECT 0);

-- A subquery reads the loop's parameter within its own plan.
SELECT caches('SELECT s.id FROM (TABLE facts LIMIT 5000) o, LATERAL (
                   SELECT f.id FROM facts f WHERE f.id = o.id AND f.id % 35 > (SELECT max(value) FROM grid WHERE a = f.id % 5 AND b = o.v) OFFSET 0) s');

-- The scan of a loop may lack a restriction as the planner had it: in an index, for a constraint, or behind a placeholder.
CREATE TABLE wanted AS SELECT n % 10000 * 2 AS id, n % 10 AS g FROM generate_series(1, 40000) AS n;
CREATE TABLE computed AS SELECT n AS id, n % 10 + 1 AS b, repeat('x', 100) AS pad FROM generate_series(0, 19999) AS n;
CREATE INDEX ON computed (id, (10 / b), b);
CREATE TABLE halves (id int, a int, b int) PARTITION BY RANGE (id);
CREATE TABLE first_half PARTITION OF halves (a NOT NULL) FOR VALUES FROM (0) TO (10000);
CREATE TABLE second_half PARTITION OF halves FOR VALUES FROM (10000) TO (20000);
INSERT INTO halves SELECT id, CASE WHEN id < 10000 THEN 1 END, CASE WHEN id = 10001 THEN 0 ELSE b END FROM computed;
CREATE INDEX ON halves (id);
VACUUM ANALYZE wanted, computed, halves;
\set few 'w.g + 0 = w.g AND w.id + 0 = w.id AND w.g * 1 = w.g'
SET enable_memoize = off;
SELECT digest(query) = stock_digest(query)
FROM unnest(ARRAY['SELECT FROM wanted w JOIN computed USING (id) WHERE %s AND 10 / b > 5',
                  'SELECT FROM wanted w JOIN halves USING (id) WHERE %s AND (a IS NOT NULL OR 10 / b > 5)',
                  'SELECT count(*) FROM wanted w JOIN (SELECT id, coalesce(10 / b, 0) AS c FROM second_half) s USING (id)
                   WHERE %s AND c > 5 GROUP BY ROLLUP (g)']) AS template, format(template, :'few') AS query;
SELECT caches('SELECT FROM wanted w JOIN second_half USING (id) WHERE 10 / b > 5 AND ' || :'few');
SELECT caches('SELECT FROM wanted w JOIN second_half USING (id) WHERE (b = 1 OR EXISTS (SELECT FROM asks WHERE asks.v = b)) AND ' || :'few');

-- Or a join's clause, which the predicate of a bitmap's index implies.
CREATE TABLE mostly AS SELECT id, id % 50 AS a, id % 10 AS b FROM computed;
CREATE INDEX ON mostly (id) WHERE a > 0;
ANALYZE mostly;
SET enable_indexscan = off;
SELECT caches('SELECT FROM wanted w JOIN mostly m ON m.id = w.id AND (a > 0 OR a > 5 AND b = g) WHERE ' || :'few');
RESET enable_indexscan;
RESET enable_memoize;

-- A partition that is attached meanwhile is not read, and one that is detached still is.
CREATE TABLE loads (id int, day int) PARTITION BY LIST (day);
CREATE TABLE day_1 PARTITION OF loads FOR VALUES IN (1);
CREATE TABLE day_2 PARTITION OF loads FOR VALUES IN (2);
CREATE TABLE day_3 AS SELECT id, 3 AS day FROM computed;
INSERT INTO loads SELECT id, id % 2 + 1 FROM computed;
CREATE INDEX ON loads (id);
ANALYZE loads;
\set counted 'SELECT count(*), max(day) FROM wanted w JOIN loads USING (id) WHERE ' :few
SELECT caches(:'counted');
BEGIN;
DECLARE counted CURSOR FOR :counted;
ALTER TABLE loads ATTACH PARTITION day_3 FOR VALUES IN (3);
FETCH counted;
ROLLBACK;
BEGIN;
DECLARE counted CURSOR FOR :counted;
ALTER TABLE loads DETACH PARTITION day_1;
CREATE TABLE archive (LIKE loads) PARTITION BY LIST (day);
ALTER TABLE archive ATTACH PARTITION day_1 DEFAULT;
FETCH counted;
ROLLBACK;

-- Any write during the statement may be such a change.
CREATE FUNCTION writes() RETURNS boolean LANGUAGE plpgsql AS $$BEGIN DELETE FROM day_3 WHERE id = 1; PERFORM; RETURN true; END$$;
SELECT node(format('SELECT CASE WHEN writes() THEN (SELECT count FROM (%s) s) END', :'counted')) ->> 'Decision';

-- Pruning shields a clause too.
SET enable_memoize = off;
SELECT caches(format('SELECT FROM wanted w JOIN loads USING (id) WHERE %s AND %s', filter, :'few'))
FROM unnest(ARRAY['1 / (day - 1) > 0 AND day = current_setting(''scratch.lowest'')::int',
                  '1 / (day - 1 + g * 0) > 0 AND day >= abs(g * 0) + 2']) AS filter;
RESET enable_memoize;

-- A table is read by the master's keys only if none of its filters needs a guard, or a branch that no row takes.
CREATE TABLE shrunk WITH (autovacuum_enabled = off) AS SELECT generate_series(1, 5000) AS id;
ANALYZE shrunk;
DELETE FROM shrunk WHERE id > 20;
SET enable_mergejoin = off;
SELECT caches(query), node(query) -> 'Keys Looked Up'
FROM unnest(ARRAY['CASE WHEN k < 0 THEN v > 100 / o ELSE true END', 'v <> o']) AS filter,
     format('SELECT (SELECT count(*) FROM shrunk JOIN facts USING (id) WHERE %s) FROM generate_series(0, 1) o', filter) AS query;
RESET enable_mergejoin;

-- A Hash Join with an empty inner input reads one row, whatever lies between it and the join that may fail.
CREATE TABLE jobs AS SELECT n AS id, (n <> 3000)::int AS late, (n <> 101)::int AS soon FROM generate_series(1, 20000) AS n;
CREATE TABLE some_ids AS SELECT generate_series(100, 1100) AS id;
CREATE TABLE more_ids AS SELECT generate_series(1, 5000) AS id;
ANALYZE jobs, some_ids, more_ids;
SET join_collapse_limit = 1;
SET enable_mergejoin = off;
\set none '(SELECT * FROM jobs WHERE late + 0 = 2) e'
SELECT caches(format(query, :'none')), (SELECT count(*) > 1 FROM nodes(format(query, :'none')))
FROM unnest(ARRAY['SELECT FROM jobs j JOIN facts f ON f.id BETWEEN j.id AND j.id JOIN some_ids s ON s.id = f.id + 0 AND s.id > 1000
                   JOIN %s ON e.id = j.id WHERE 1 / j.late = 1',
                  'SELECT FROM (SELECT j.id, s.id AS v FROM jobs j JOIN some_ids s USING (id) WHERE 1 / soon > 0 OFFSET 0) s
                   JOIN %s USING (id) WHERE v > 0',
                  'SELECT FROM (VALUES (1), (2)) v(n)
                   CROSS JOIN LATERAL (SELECT id FROM jobs JOIN more_ids USING (id) WHERE 1 / soon > 0 AND id <> n OFFSET 0) s
                   JOIN %s USING (id)']) AS query;

-- A join that has swapped its sides is rescanned below one whose sieve has changed, or with an empty master.
CREATE TABLE spans AS SELECT n * 20 AS low, n * 20 + 20 AS high, n % 10 AS g FROM generate_series(0, 999) AS n;
ANALYZE spans;
SET work_mem = '512kB';
SELECT caches('SELECT p, ARRAY(SELECT (SELECT count(*) FROM spans JOIN facts f ON f.id >= low AND f.id < high JOIN asks a ON a.id = f.k
                                       WHERE g <> q AND a.v = p) FROM generate_series(1, 3) q) FROM generate_series(1, 3) p');
RESET work_mem;
CREATE TABLE large AS SELECT n AS id, n % 1000 AS k, 2 AS g FROM generate_series(1, 50000) AS n;
CREATE TABLE few AS SELECT generate_series(1, 2000) AS id;
ANALYZE large, few;
SET enable_nestloop = off;
SELECT caches('SELECT p, (SELECT count(*) FROM few JOIN large l ON l.id = few.id AND 1000 / (few.id - (p - 1) * 200) <> 12345 AND (l.g + p) % 3 = 0
                          RIGHT JOIN grid ON value = l.k) FROM generate_series(1, 2) p');
:finish
