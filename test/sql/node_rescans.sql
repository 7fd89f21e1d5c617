-- Rescans, cursors and prepared statements.
\i test/include/node.sql
CREATE TABLE a AS SELECT n AS id, n % 20 AS k, n % 4 AS v FROM generate_series(1, 60) AS n;
CREATE TABLE b AS SELECT n AS id, n % 25 + 5 AS k, n % 3 AS v FROM generate_series(1, 50) AS n;
ANALYZE a, b;

-- The parameter "p" changes from scan to scan, in each place where it can be.
SELECT place, type, compare(format(
	'SELECT p, (SELECT ROW(count(*), sum(a.id), sum(b.id), sum(a.id * p)) FROM %s) FROM unnest(''{0, 1, 1, NULL, 9, 2}''::int[]) AS p',
	format(item, type)))
FROM (VALUES
	('nowhere', 'a %s JOIN b ON a.k = b.k AND MARK'),
	('an input', '(SELECT * FROM a WHERE v = p) a %s JOIN b ON a.k = b.k AND MARK'),
	('an input''s column', '(SELECT id, k + p AS k FROM a OFFSET 0) a %s JOIN b ON a.k = b.k AND MARK'),
	('a key', 'a %s JOIN b ON a.k + p = b.k AND MARK'),
	('a subquery in a key', 'a %s JOIN b ON a.k + (SELECT p + a.v) = b.k AND MARK'),
	('the condition', 'a %s JOIN b ON a.k = b.k AND a.v + b.v > p AND MARK'),
	('a gate', 'a %s JOIN b ON a.k = b.k AND MARK WHERE p > 0')
) AS v(place, item), unnest('{inner, full}'::text[]) AS type ORDER BY 1, 2;

-- A hashed subquery is filled anew when "p" changes, however often a search has compiled it.
CREATE TABLE numbers AS SELECT n AS id, n % 900 AS k FROM generate_series(1, 2000) AS n;
ANALYZE numbers;
\set unlisted 'NOT IN (SELECT id FROM numbers WHERE id < p * 400)'
SELECT compare(format('SELECT p, (SELECT count(*) FROM a JOIN b ON (%s) AND MARK) FROM generate_series(0, 4) AS p', condition))
FROM unnest(ARRAY['a.k = b.k AND (a.id * b.id) ' || :'unlisted',
                  format('a.k = b.k AND (a.id * 30) %1$s OR a.v = b.v AND (a.id * 30) %1$s AND a.id > b.id OR a.id = b.id', :'unlisted'),
                  format('CASE WHEN (a.id * 30) %s THEN a.k END = b.k OR a.id = b.id', :'unlisted')]) AS condition;

-- A loop or a scan that has one stays the server's, which has compiled it too.
SELECT digest(query) = stock_digest(query), n ->> 'Rows Cached', n ->> 'Decision'
FROM unnest(ARRAY['JOIN numbers y ON x.id BETWEEN y.id AND y.id + 3 AND y.k > p AND x.id + y.id',
                  'LEFT JOIN numbers y ON x.id BETWEEN y.id AND y.id + 3 AND y.k > p WHERE x.id + coalesce(y.id, 0)']) AS clauses,
     format('SELECT p, (SELECT count(*) FROM (TABLE numbers LIMIT 500) x %s %s) FROM generate_series(1, 3) AS p', clauses, :'unlisted') AS query,
     node(query) AS n;
SELECT digest(query) = stock_digest(query), EXISTS (SELECT FROM cached_scans(query) AS n WHERE n ? 'Hash Cond')
FROM unnest(ARRAY['SELECT count(*) FROM %1$s WHERE y.k = a.id AND y.id %2$s',
                  'SELECT count(*) FILTER (WHERE listed) FROM (SELECT y.id %2$s AS listed FROM %1$s WHERE y.k = a.id OFFSET 0) s',
                  'SELECT count(*) FROM %1$s WHERE y.k = a.id']) AS subquery,
     format('SELECT p, (SELECT sum((%s)) FROM a) FROM generate_series(1, 4) AS p',
            format(subquery, '(SELECT * FROM numbers WHERE id > p OFFSET 0) y', :'unlisted')) AS query;

-- Scans that stop early leave nothing for the next.
SELECT compare('SELECT p, (SELECT count(*) FROM (SELECT FROM a FULL JOIN b ON a.k = b.k AND MARK LIMIT p) AS q)
                FROM unnest(''{1, 1000, 0, 70, 1000}''::int[]) AS p');
SELECT compare('SELECT p, (SELECT count(*) FROM a WHERE EXISTS (SELECT FROM b WHERE a.k = b.k AND b.v = p AND MARK))
                FROM generate_series(0, 3) AS p');
SELECT compare('WITH RECURSIVE r(id, depth) AS (
                    SELECT id, 0 FROM a UNION ALL SELECT b.id, depth + 1 FROM r JOIN b ON r.id = b.k AND MARK WHERE depth < 3)
                TABLE r');

-- A master that does not change is read once.
SELECT master, n -> 'Actual Loops', n -> 'Rows Cached'
FROM unnest('{t1, t2}'::text[]) AS master,
     node(format('SELECT (SELECT count(*) FROM a JOIN b ON a.k = b.k AND joiner.marker(''master=%s'') WHERE a.v = p)
                  FROM generate_series(0, 3) AS p', master)) AS n;

SET joiner.mode = force;
SET joiner.max_cache_rows = 7;
PREPARE joined(int) AS SELECT count(*), sum(b.id) FROM a LEFT JOIN b ON a.k = b.k + $1 WHERE a.v >= $1;
SET plan_cache_mode = force_generic_plan;
SELECT node('EXECUTE joined(1)') ->> 'Hash Cond';
EXECUTE joined(1);
EXECUTE joined(3);
EXECUTE joined(NULL);
SET joiner.mode = off;
DISCARD PLANS;
SELECT count(*) FROM nodes('EXECUTE joined(1)');
EXECUTE joined(1);
EXECUTE joined(3);
RESET joiner.mode;

-- A cursor keeps its snapshot, outlives a savepoint, scrolls, and is held.
\set query 'SELECT a.id - b.id FROM a JOIN b ON a.id = b.id AND joiner.marker(''master=t2'')'
SELECT node(:'query') -> 'Spilled' > '0';
BEGIN;
DECLARE forward NO SCROLL CURSOR FOR :query;
DECLARE scrolling SCROLL CURSOR WITH HOLD FOR :query;
SAVEPOINT before_first_row;
FETCH 2 forward;
ROLLBACK TO before_first_row;
DELETE FROM a;
MOVE ALL forward;
\echo :ROW_COUNT
MOVE 30 scrolling;
MOVE BACKWARD ALL scrolling;
\echo :ROW_COUNT
MOVE 10 scrolling;
COMMIT;
MOVE ALL scrolling;
\echo :ROW_COUNT
CLOSE scrolling;
:finish
