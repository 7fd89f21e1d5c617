-- Correlated subqueries and LATERAL are answered from a cache, with stock's behaviour.
\i test/include/node.sql

CREATE TABLE asks AS
SELECT n AS id, nullif(n % 41, 40) AS k, nullif(n * 7 % 3100, 7) AS t FROM generate_series(1, 300) n;
CREATE TABLE facts AS
SELECT n AS id, nullif(n % 37, 36) AS k, nullif(n * 13 % 1500, 5) * 2 AS t, n % 7 AS v, 'p' || n % 900 AS word
FROM generate_series(1, 4000) n;
ANALYZE asks, facts;

-- Compares with stock in memory and past it, and says how the subquery's node ran.
CREATE FUNCTION ask(query text) RETURNS text LANGUAGE plpgsql SET joiner.max_cache_rows = 0 AS $$
DECLARE
	expected CONSTANT record := stock_digest(query);
	ways text[];
	max_rows int;
BEGIN
	FOREACH max_rows IN ARRAY '{0, 50}'::int[] LOOP
		PERFORM set_config('joiner.max_cache_rows', max_rows::text, true);
		IF digest(query) IS DISTINCT FROM expected THEN
			RAISE 'with % rows cached: % instead of %', max_rows, digest(query), expected;
		END IF;
		ways := ways || coalesce((
			SELECT string_agg(DISTINCT (n ->> 'Strategy') || CASE WHEN n -> 'Switches' ? 'sorted file' THEN ' in a file' ELSE '' END, ' and ')
			FROM cached_scans(query) n), 'no cache');
	END LOOP;
	RETURN array_to_string(ways, ', ');
END $$;

CREATE FUNCTION best(condition text, choice text) RETURNS text LANGUAGE sql AS $$
	SELECT ask(format('SELECT a.id, s.* FROM asks a LEFT JOIN LATERAL
		(SELECT f.id, f.t FROM facts f WHERE %s ORDER BY %s) s ON true', condition, choice))
$$;

-- As-of joins run in batches while the table fits.  Of rows that tie, stock too gives the first.
CREATE FUNCTION as_of(condition text, choice text, kind text DEFAULT 'LEFT') RETURNS text LANGUAGE plpgsql AS $$
DECLARE
	query CONSTANT text := format('SELECT a.id, s.* FROM (SELECT id, k + n AS k, t FROM asks, generate_series(1, 8) n OFFSET 0) a %s JOIN LATERAL
		(SELECT f.id FROM facts f WHERE %s ORDER BY %s LIMIT 1) s ON true', kind, condition, choice);
BEGIN
	RETURN concat_ws('; ', (SELECT n ->> 'Strategy' FROM caching_nodes(query) n), ask(query));
END $$;
SELECT as_of('f.k = a.k AND f.t <= a.t', 'f.t DESC');
SELECT as_of('f.t > a.t AND f.v <> 3', 'f.t', 'INNER');
SELECT as_of('f.v = a.k AND f.word < $$p$$ || a.t', 'f.word DESC');
SELECT as_of('f.k = a.k AND f.t <= a.t', 'f.t');
SELECT as_of('f.k = a.k AND f.t <= a.t AND f.id <> a.id', 'f.t DESC');

-- So does a LIMIT 1 without an order, whose match may be any.  The columns say only that it is one.
CREATE FUNCTION any_match(condition text, kind text DEFAULT 'LEFT', choice text DEFAULT 'LIMIT 1') RETURNS text LANGUAGE plpgsql AS $$
DECLARE
	query CONSTANT text := format('SELECT a.id, %s FROM (SELECT id, k + n AS k, t FROM asks, generate_series(1, 8) n OFFSET 0) a %s JOIN LATERAL
		(SELECT * FROM facts f WHERE %1$s %3$s) f ON true', condition, kind, choice);
BEGIN
	RETURN concat_ws('; ', (SELECT n ->> 'Strategy' FROM caching_nodes(query) n), ask(query));
END $$;
SELECT any_match('f.k = a.k');
SELECT any_match('f.k = a.k AND f.v <> a.id', 'INNER');
SELECT any_match('f.k = a.k AND f.t <= a.t AND f.id > a.t');
SELECT any_match('(f.k = a.k OR f.t = a.t) AND f.id <> a.id', 'INNER');
SELECT any_match('f.k = a.k AND 100 / (f.v + 1) > a.id');
SELECT any_match('f.k = a.k', choice => 'LIMIT 2');
SELECT any_match('f.k = a.k', choice => 'LIMIT 1 OFFSET 108');

-- The best match.
SELECT best('f.k = a.k AND f.t <= a.t', 'f.t DESC, f.id LIMIT 1');
SELECT best('f.k = a.k AND f.t > a.t', 'f.t, f.id DESC LIMIT 3 OFFSET 1');
SELECT best('f.t < a.t', 'f.t NULLS FIRST, f.id LIMIT 1');
SELECT best('f.k = a.k', 'f.t DESC, f.id LIMIT 2');
SELECT best('f.k = a.k AND f.t BETWEEN a.t - 90 AND a.t', 'f.t DESC FETCH FIRST 1 ROW WITH TIES');
SELECT best('f.k = a.k AND f.v > a.id % 7', 'f.word COLLATE "C", f.id LIMIT 1');
SELECT best('f.k = a.k', 'abs(f.t - a.t), f.id LIMIT 1');
SELECT best('true', 'abs(a.t - f.t), f.t, f.id DESC LIMIT 4');
SELECT best('abs(a.t - f.t) <= 3', 'abs(a.t - f.t), f.id LIMIT 1');
SELECT best($$'p' || a.t LIKE f.word || '%'$$, 'length(f.word) DESC, f.id LIMIT 1');
SELECT ask('SELECT (SELECT max(f.t) FROM facts f WHERE f.k = a.k AND f.t <= a.t) FROM asks a');

-- Without an index, a few scans are enough to show that a cache will pay.
SELECT max((n -> 'Rows Looped')::int) < 10 FROM cached_scans(
	'SELECT (SELECT f.id FROM facts f WHERE f.t <= a.t ORDER BY f.t DESC LIMIT 1) FROM asks a') n;

-- Distances that are equal through rounding or infinity.
CREATE TABLE points AS
SELECT n AS id, CASE n % 500 WHEN 1 THEN 'NaN' WHEN 2 THEN 'Infinity' WHEN 3 THEN '-Infinity' WHEN 4 THEN NULL
	ELSE (n % 700 - 350) * 1e-3 END::float8 AS x
FROM generate_series(1, 3000) n;
SELECT ask($$SELECT c, (SELECT id FROM points ORDER BY abs(x - c), id LIMIT 1)
	FROM generate_series(1, 9) n, LATERAL (SELECT unnest('{0.0005,1e30,-1e30,Infinity,-Infinity,NaN,NULL}'::float8[]) + n * 0) v(c)$$);

-- Aggregates, over a table, a join and a CTE.
SELECT ask('SELECT (SELECT (count(*), sum(v)) FROM facts f WHERE f.t = a.t) FROM asks a');
SELECT ask('SELECT id FROM asks a WHERE t > (SELECT avg(t) FROM facts f WHERE f.k = a.k)');
SELECT ask('SELECT (SELECT count(*) FROM facts f WHERE a.t BETWEEN f.t AND f.t + f.v) FROM asks a');
SELECT ask('SELECT (SELECT count(*) FROM facts f WHERE f.t = a.t OR f.id = a.id) FROM asks a');
SELECT ask('SELECT (SELECT sum(b.t) FROM facts f JOIN asks b ON b.id = f.v WHERE f.t = a.t) FROM asks a');
SELECT ask('WITH c AS MATERIALIZED (TABLE facts) SELECT (SELECT count(*) FROM c WHERE c.t = a.t) FROM asks a');

-- A group's result is remembered, but not for a value that is only equal.
SELECT jsonb_path_query_first(analyzed('SELECT (SELECT avg(t) FROM facts f WHERE f.k = a.k) FROM asks a'),
	'strict $.**."Cache Misses"');
SELECT ask('SELECT (SELECT count(*) || n::text FROM facts f WHERE f.k = n)
	FROM (SELECT round(k, id % 3) AS n FROM asks OFFSET 0) a');

-- EXISTS and IN under OR.
SELECT ask('SELECT id FROM asks a WHERE k = 1 OR EXISTS (SELECT FROM facts f WHERE f.t = a.t AND f.id > a.id * 9)');
SELECT ask('SELECT id FROM asks a WHERE k = 1 OR NOT EXISTS (SELECT FROM facts f WHERE abs(f.t - a.t) < 1)');
SELECT ask('SELECT CASE WHEN k IN (SELECT v FROM facts f WHERE f.t = a.t) THEN id END FROM asks a');

-- NOT IN, where the list is too large for the server to hash.
CREATE TABLE list AS SELECT nullif(n % 40, 39) AS k, nullif(n % 2999, 70) AS t, n AS id FROM generate_series(1, 9000) n;
ANALYZE list;
SET work_mem = '64kB';
SET hash_mem_multiplier = 1;
SELECT ask('SELECT id, t NOT IN (SELECT t FROM list) FROM asks') ~ 'hash';
SELECT ask('SELECT id FROM asks WHERE t NOT IN (SELECT t FROM list WHERE t IS NOT NULL)') ~ 'hash';
SELECT ask('SELECT id, t <> ALL (SELECT t FROM list) FROM asks') ~ 'hash';
SELECT ask('SELECT id, (k, t) NOT IN (SELECT k, t FROM list) FROM asks') ~ 'hash';
SELECT ask('SELECT id, (k, t, k, id % 2) IN (SELECT k, t, k, nullif(id % 3, 2) FROM list) FROM asks') ~ 'hash';
RESET work_mem;
RESET hash_mem_multiplier;

-- Rows that are not asked for raise nothing, and those that are do.
CREATE TABLE twice AS SELECT n AS k, n AS v FROM generate_series(1, 4000) n UNION ALL VALUES (3999, 0);
SELECT ask('SELECT (SELECT 100 / v FROM twice w WHERE w.k = a.id) FROM asks a');
SELECT sum((SELECT v FROM twice w WHERE w.k = a.id + 3699)) FROM asks a;
SELECT ask('SELECT k = 0 OR EXISTS (SELECT FROM twice w WHERE w.k = a.id + 3699 AND 9000 / v > a.k - 40) FROM asks a');

-- Volatile functions are called as often as ever.
CREATE SEQUENCE calls;
SELECT count(*) FROM cached_scans($$SELECT (SELECT nextval('calls') FROM twice w WHERE w.k = a.id % 5 + 1) FROM asks a$$);
SELECT currval('calls');
SELECT count(*) FROM cached_scans($$SELECT (SELECT sum(v) FROM twice w WHERE nextval('calls') > 0 AND w.k = a.id) FROM asks a WHERE id < 20$$);
SELECT currval('calls');

-- The rows change with a value from further out.
SELECT ask('SELECT (SELECT sum((SELECT count(*) FROM generate_series(1, 2000 + o) g WHERE g % 400 = a.id)) FROM asks a)
	FROM generate_series(1, 3) o');

-- The cached rows depend on a subquery that has been run already, or that must be run again.
SELECT ask('SELECT (SELECT count(*) FROM (SELECT * FROM facts WHERE t > (SELECT avg(t) FROM asks) OFFSET 0) f WHERE f.k = a.k) FROM asks a');
SELECT ask('SELECT (SELECT sum((SELECT count(*) FROM (SELECT * FROM facts WHERE v > (SELECT min(o + k) FROM asks) OFFSET 0) f WHERE f.k = a.k))
	FROM asks a WHERE id < 30) FROM generate_series(1, 2) o');

-- A large NOT IN lies within another subquery, or within another NOT IN.
SET work_mem = '64kB';
SET hash_mem_multiplier = 1;
SELECT ask('SELECT (SELECT count(*) FROM asks WHERE t NOT IN (SELECT id * 2 FROM facts))');
SELECT ask('SELECT id FROM asks WHERE id < 40 AND t NOT IN (SELECT id FROM facts WHERE id > 100 OR id NOT IN (SELECT id * 2 FROM facts))');
RESET work_mem;
RESET hash_mem_multiplier;

-- An index serves a few outer rows, and many get a cache that keeps the index's order.
CREATE INDEX ON facts (k, t DESC, id) WHERE v > 0;
SET enable_bitmapscan = off;
SET enable_seqscan = off;
SELECT best('a.id < 4 AND f.v > 0 AND f.k = a.k AND f.t <= a.t', 'f.t DESC, f.id LIMIT 1');
SELECT ask('SELECT (SELECT f.id FROM facts f WHERE v > 0 AND f.k = a.k AND f.t <= a.t + n ORDER BY f.t DESC, f.id LIMIT 1)
	FROM asks a, generate_series(1, 20) n');
SELECT split_part(ask('SELECT ARRAY(SELECT f.id FROM facts f WHERE v > 0 AND f.k = a.k + n ORDER BY f.t, f.id DESC)
	FROM asks a, generate_series(1, 2) n'), ',', 1);
RESET enable_bitmapscan;
RESET enable_seqscan;

-- An index that leaves the same few rows each time tells how little there is to cache.
CREATE TABLE history AS SELECT n AS id, n * 13 % 3000 AS t FROM generate_series(1, 60000) n;
CREATE INDEX ON history (id);
ANALYZE history;
SET work_mem = '256kB';
\set latest 'SELECT (SELECT t FROM history h WHERE id <= 2000 AND h.t <= a.t ORDER BY t DESC LIMIT 1) FROM asks a'
SELECT ask(:'latest'), (n -> 'Rows Looped')::int < 20 AS cached_soon FROM cached_scans(:'latest') n;
RESET work_mem;

EXPLAIN (COSTS OFF)
SELECT (SELECT f.id FROM facts f WHERE f.k = a.k AND f.t <= a.t ORDER BY f.t DESC LIMIT 1) FROM asks a;
:finish
