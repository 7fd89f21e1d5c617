-- The node stops when the answer is known, unless its contract says what it reads.
\i test/include/node.sql
\i test/include/switches.sql
CREATE TABLE large AS SELECT n AS id, n % 10 AS status, n % 1000 AS k, n::text AS digits FROM generate_series(1, 30000) AS n;
INSERT INTO large VALUES (0, 0, 0, 'n/a');
CREATE TABLE medium AS SELECT n AS id, n % 1000 AS k FROM generate_series(1, 8000) AS n;
CREATE TABLE small AS SELECT n AS id FROM generate_series(0, 49) AS n;
ANALYZE large, medium, small;

-- The detail is empty, so the master, which would fail, is not read.
\set totals '(SELECT k, sum(digits::int) AS total FROM large GROUP BY k) s'
SELECT crosses(query, 'early stop'), node(query) ->> 'Decision', rows_read(query, 'large')
FROM concat('SELECT total FROM medium LEFT JOIN ' || :'totals' || ' USING (k) WHERE medium.id + 0 < 0') AS query;

-- The master is empty, so the detail is read no further than its first row, however late that comes.
SELECT shown(format('SELECT l.id FROM large l JOIN medium m USING (k) WHERE l.digits::int = 30000 AND %s', filter), 'Rows Cached')
FROM unnest(ARRAY['m.id | 0 < 0', 'm.id + 1 < 0']) AS filter;

-- A Merge Join does not begin its inner input until an outer row has all its keys.
CREATE TABLE keyless WITH (autovacuum_enabled = off) AS SELECT n AS a, n % 1000 AS b FROM generate_series(1, 40000) AS n;
ANALYZE keyless;
UPDATE keyless SET b = NULL;
SET cpu_operator_cost = 0;
CREATE VIEW merged AS
SELECT type, format('SELECT a, status FROM keyless %s JOIN large ON id = a AND k = b AND coalesce(digits::int, 0) <> -1', type) AS query
FROM unnest('{INNER, LEFT}'::text[]) AS type;
CREATE FUNCTION stock_join(query text) RETURNS text SET joiner.mode = off RETURN analyzed(query) ->> 'Node Type';
SELECT type, stock_join(query), shown(query, 'Rows Cached'), (digest(query)).nrows FROM merged;

-- One late row has them.
BEGIN;
UPDATE large SET digits = '0' WHERE id = 0;
UPDATE keyless SET b = 0 WHERE a = 30000;
SELECT type, shown(query, 'Rows Cached'), (digest(query)).nrows FROM merged;
ROLLBACK;
RESET cpu_operator_cost;

-- Over rescans the outer input proves too large to be cached, and what was not tried has no keys.
CREATE TABLE nulls_last AS SELECT CASE WHEN n <= 3000 THEN n END AS k, n AS v FROM generate_series(1, 40000) AS n;
CREATE INDEX ON nulls_last (k);
ANALYZE nulls_last;
BEGIN;
SET LOCAL work_mem = '256kB';
SET LOCAL random_page_cost = 1.1;
SET LOCAL cpu_index_tuple_cost = 0;
SET LOCAL enable_seqscan = off;
SET LOCAL enable_hashagg = off;
SET LOCAL enable_nestloop = off;
SELECT shown('SELECT (SELECT (count(m.id), sum(v))::text FROM nulls_last
                      LEFT JOIN (SELECT k, max(id) AS id FROM medium WHERE k * id / id > p GROUP BY k) m USING (k))
              FROM generate_series(1, 6) AS p', 'Strategy');
ROLLBACK;

-- A named master is read whole all the same.
SELECT total FROM medium LEFT JOIN :totals ON s.k = medium.k AND joiner.marker('master=t2') WHERE medium.id + 0 < 0;

-- Every master row is settled by the detail's first rows.
SELECT test, condition, crosses(query, 'early stop'), rows_read(query, 'large') < 5000
FROM unnest('{EXISTS, NOT EXISTS}'::text[]) AS test,
     unnest(ARRAY['l.k = s.id', 'l.status <> s.id', 'l.k > s.id', '(l.status = s.id % 10 OR l.k = s.id)']) AS condition,
     format('SELECT id FROM small s WHERE %s (SELECT FROM large l WHERE %s AND joiner.marker(''master=t1''))', test, condition) AS query
ORDER BY 1, 2;

-- Likewise without a named master, for which an older server's sides must be swapped.
CREATE TABLE few AS SELECT id FROM medium WHERE id < 500;
ANALYZE few;
SELECT crosses(query, 'early stop'), rows_read(query, 'large') < 15000
FROM concat('SELECT id FROM few m WHERE NOT EXISTS (SELECT FROM large l WHERE l.k = m.id AND l.id | 0 = l.id)') AS query;

-- One row without a match keeps it reading.
INSERT INTO small VALUES (5000);
SELECT shown(query, 'Master'), rows_read(query, 'large')
FROM concat('SELECT id FROM small s WHERE NOT EXISTS (SELECT FROM large l WHERE l.k = s.id AND joiner.marker(''master=t1''))') AS query;
:finish
