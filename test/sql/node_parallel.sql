-- Workers split the detail.
\i test/include/node.sql
CREATE TABLE a WITH (parallel_workers = 2) AS
SELECT n AS id, nullif(n % 9000, 7) AS k, 'a' || n AS t FROM generate_series(1, 20000) AS n;
CREATE TABLE b WITH (parallel_workers = 2) AS
SELECT n AS id, nullif(n % 6000, 3) + 5000 AS k, 'b' || n AS t FROM generate_series(1, 12000) AS n;
CREATE TABLE few WITH (parallel_workers = 0) AS SELECT n * 500 AS k FROM generate_series(1, 30) AS n;
ANALYZE a, b, few;
SET max_parallel_workers_per_gather = 2;
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;

-- Of the nodes below a Gather, whether each shares its cache.
CREATE FUNCTION sharing(query text) RETURNS jsonb LANGUAGE sql AS $$
	SELECT jsonb_path_query_array(analyzed(query),
		'strict $.** ? (@."Node Type" starts with "Gather").** ? (@."Custom Plan Provider" == "Joiner")."Parallel Aware"')
$$;

-- Rows, the same as stock, and in a parallel plan.
CREATE FUNCTION in_parallel(query text, OUT nrows bigint, OUT same bool, OUT parallel bool) LANGUAGE sql AS $$
	SELECT d.nrows, d = stock_digest(query), sharing(format('SELECT count(q.*) FROM (%s) AS q', marked)) <> '[]'
	FROM replace(query, 'MARK', 'joiner.marker(''master=t2'')') AS marked, digest(marked) AS d
$$;
CREATE VIEW joins AS SELECT name, p.* FROM (VALUES
	('inner', 'SELECT a.t, b.t FROM a JOIN b ON a.k = b.k AND MARK'),
	('left', 'SELECT a.t, b.t FROM a LEFT JOIN b ON a.k = b.k AND a.id + b.id > 20000 AND MARK'),
	('right', 'SELECT a.t, b.t FROM a RIGHT JOIN b ON a.k = b.k AND MARK'),
	('full', 'SELECT a.t, b.t FROM a FULL JOIN b ON a.k = b.k AND MARK'),
	('full, serial master', 'SELECT * FROM a FULL JOIN few ON a.k = few.k AND MARK'),
	('anti', 'SELECT t FROM a WHERE NOT EXISTS (SELECT FROM b WHERE a.k = b.k AND MARK)'),
	('right, no key', 'SELECT * FROM a RIGHT JOIN few ON a.k + few.k = 9000 AND MARK'),
	('chain', 'SELECT a.t, few.k FROM a FULL JOIN b ON a.k = b.k AND MARK RIGHT JOIN few ON b.k = few.k AND MARK')
) AS v(name, query), in_parallel(query) AS p
UNION ALL
SELECT type, d.nrows, d = stock_digest(joiner.sql('a', 'b', type, 'k')), sharing(query) = '[true]'
FROM unnest('{right semi, right anti}'::text[]) AS type, joiner.sql('a', 'b', type, 'k', master => 't2') AS query,
     digest(query) AS d;
TABLE joins;
SET joiner.max_cache_rows = 20;
SELECT count(*), bool_and(same), bool_and(parallel) FROM joins;
RESET joiner.max_cache_rows;

-- The participants index the cache together, and all join to a spilled master that has no key.
SET parallel_leader_participation = off;
CREATE FUNCTION built_together(query text) RETURNS bool LANGUAGE plpgsql AS $$
BEGIN
	-- A worker that starts late misses the build.
	FOR attempt IN 1 .. 50 LOOP
		IF analyzed(replace(query, 'MARK', 'joiner.marker(''master=t2'')')) @? '$.**.Switches ? (@ == "shared build")' THEN
			RETURN true;
		END IF;
	END LOOP;
	RETURN false;
END $$;
SELECT p.*, built_together(query)
FROM unnest(ARRAY['a.k = b.k', 'a.id * 1000003::int8 = b.id * 1000003::int8', 'a.k::text = b.k::text',
	'a.id / 3000 = b.id / 3000 AND a.k BETWEEN b.k - 1 AND b.k']) condition,
	format('SELECT a.t, b.t FROM a RIGHT JOIN b ON %s AND MARK', condition) query, in_parallel(query) p;
SET joiner.max_cache_rows = 10;
SELECT * FROM in_parallel('SELECT * FROM a LEFT JOIN few ON a.k BETWEEN few.k - 600 AND few.k AND MARK');
RESET joiner.max_cache_rows;
RESET parallel_leader_participation;

-- Without the leader's help, and with no worker to be had.
\set full 'SELECT a.t, b.t FROM a FULL JOIN b ON a.k = b.k AND MARK'
SET parallel_leader_participation = off;
SELECT * FROM in_parallel(:'full');
RESET parallel_leader_participation;
SET max_parallel_workers = 0;
SELECT * FROM in_parallel(:'full');
RESET max_parallel_workers;

-- The Gather is rescanned.
SET enable_material = off;
\set rescanned 'SELECT * FROM (VALUES (1), (2), (3)) AS v LEFT JOIN (SELECT count(*) FROM a FULL JOIN b ON a.k = b.k AND joiner.marker(''master=t2'')) AS q ON true'
SELECT sharing(:'rescanned');
:rescanned;
SET joiner.max_cache_rows = 1000;
:rescanned;
RESET joiner.max_cache_rows;
RESET enable_material;

-- Under auto, a query that stock PostgreSQL would run in parallel is still run so.
CREATE FUNCTION is_parallel(query text, mode text) RETURNS bool LANGUAGE sql SET joiner.mode = off AS $$
	SELECT set_config('joiner.mode', mode, true);
	SELECT analyzed(query) @? '$.**."Workers Planned"'
$$;
RESET parallel_tuple_cost;
SET parallel_setup_cost = 10;
CREATE TABLE large WITH (parallel_workers = 2) AS SELECT n % 15000 AS k FROM generate_series(1, 200000) AS n;
ANALYZE large;
SELECT is_parallel(query, 'off'), is_parallel(query, 'auto'), sharing(query) <> '[]' FROM (VALUES
	('SELECT count(*) FROM large JOIN b USING (k)'),
	('SELECT sum(b.id) FROM large LEFT JOIN b USING (k)'),
	('SELECT count(*) FROM large WHERE NOT EXISTS (SELECT FROM b WHERE large.k = b.k)')
) AS v(query);

-- Whatever it costs to start workers.
CREATE FUNCTION plans_workers(query text, mode text, setup_cost numeric) RETURNS bool LANGUAGE plpgsql
SET joiner.mode = off SET parallel_setup_cost = 0 AS $$
DECLARE
	plan jsonb;
BEGIN
	PERFORM set_config('joiner.mode', mode, true), set_config('parallel_setup_cost', setup_cost::text, true);
	EXECUTE 'EXPLAIN (FORMAT JSON) ' || query INTO plan;
	RETURN plan @? '$.**."Workers Planned"';
END $$;
SELECT bool_or(stock), bool_and(stock), count(*) FILTER (WHERE stock AND NOT plans_workers(query, 'auto', setup_cost))
FROM unnest(ARRAY['SELECT count(*) FROM large JOIN b USING (k)', 'SELECT count(*) FROM large JOIN few USING (k)']) AS query,
     generate_series(100, 5000, 100) AS setup_cost, plans_workers(query, 'off', setup_cost) AS stock;

-- Where they cost too much, the node still runs, and still caches the smaller input.
SET parallel_setup_cost = 1e6;
SELECT node(format('SELECT count(*) FROM %s USING (k)', inputs)) ->> 'Master'
FROM unnest('{large JOIN few, few JOIN large, large JOIN b, b JOIN large, few LEFT JOIN large}'::text[]) AS inputs;

-- A subplan in the condition is known to the workers' set-up, with a shared cache or without.
SET parallel_setup_cost = 0;
SELECT sharing(query), digest(query) = stock_digest(query), analyzed(query) @? 'strict $.**."Subplan Name"'
FROM unnest('{b, few}'::text[]) AS master,
     format('SELECT count(*) FROM a JOIN %s m ON a.k = m.k AND a.id + m.k NOT IN (SELECT k FROM few)', master) AS query;

-- A small master is read by each process for itself, unless that would repeat its volatile calls.
CREATE TABLE small WITH (parallel_workers = 2) AS SELECT generate_series(0, 1999) AS k;
CREATE TABLE many WITH (parallel_workers = 2) AS SELECT n % 2000 AS k FROM generate_series(1, 300000) AS n;
ANALYZE small, many;
SET parallel_tuple_cost = 0;
SELECT sharing(format('SELECT count(DISTINCT v) FROM many JOIN (SELECT %s AS v, k FROM small) s USING (k)', value))
FROM unnest('{k % 7, gen_random_uuid()}'::text[]) AS value;
SELECT count(DISTINCT v) FROM many JOIN (SELECT gen_random_uuid() AS v, k FROM small) s USING (k);
:finish
