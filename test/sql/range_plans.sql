-- When the planner takes the range and arms strategies, and that they do not try every pair.
CREATE SCHEMA range_plans;
SET search_path = range_plans;
LOAD 'joiner';
SET max_parallel_workers_per_gather = 0;
SET work_mem = '64MB';
SET jit = off;

-- Each period holds three points, but the first holds them all.
CREATE TABLE points AS SELECT n AS at, 1 AS one FROM generate_series(1, 200000) AS n;
CREATE TABLE periods AS
SELECT n AS low, CASE n WHEN 1 THEN 200000 ELSE n + 2 END AS high, 1 AS one
FROM generate_series(1, 199998) AS n;
CREATE TABLE few AS SELECT * FROM periods WHERE low BETWEEN 2 AND 101;
ANALYZE points, periods, few;

CREATE FUNCTION run(source text, OUT strategy text, OUT count bigint) LANGUAGE plpgsql AS $$
DECLARE
	plan jsonb;
BEGIN
	EXECUTE 'EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) SELECT FROM ' || source INTO plan;
	strategy := jsonb_path_query_first(plan, '$.** ? (@."Rows Cached" > 0).Strategy') #>> '{}';
	EXECUTE 'SELECT count(*) FROM ' || source INTO count;
END $$;

-- Each of these has 40,000,000,000 pairs.
SELECT source, r.* FROM unnest(ARRAY[
	'points JOIN periods ON at BETWEEN low AND high',
	'points FULL JOIN periods ON at BETWEEN low AND high',
	'points FULL JOIN periods ON at BETWEEN low AND high + (SELECT 0)',
	'points JOIN periods USING (one) WHERE at BETWEEN low AND high',
	'points JOIN periods ON at / 300000 = low / 300000 AND at BETWEEN low AND high',
	'points JOIN periods ON int4range(low, high, ''[]'') @> at',
	'points JOIN periods ON at = low OR at = high',
	'points WHERE NOT EXISTS (SELECT FROM periods WHERE low > at)',
	'points p WHERE EXISTS (SELECT FROM periods q WHERE q.one <> p.one)',
	'points p WHERE EXISTS (SELECT FROM periods q WHERE q.one IS DISTINCT FROM p.one)',
	'periods WHERE NOT EXISTS (SELECT FROM points WHERE at IN (-low, -high))',
	'points p JOIN periods q ON p.one BETWEEN q.one - 1 AND q.one AND at BETWEEN low AND high',
	'periods p JOIN periods q ON p.one >= q.one AND p.low <= q.high AND q.low <= p.high'
]) AS source, run(source) AS r;

-- A bound that holds a subquery is searched by, like the other.
CREATE FUNCTION range_condition(source text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
	plan jsonb;
BEGIN
	EXECUTE 'EXPLAIN (FORMAT JSON) SELECT FROM ' || source INTO plan;
	RETURN jsonb_path_query_first(plan, '$.**."Range Cond"') #>> '{}';
END $$;
SELECT range_condition('points FULL JOIN periods ON at BETWEEN low AND high + (SELECT 0)') ~ 'high' AS is_searched_by;

-- Nearly all pairs match.
SELECT condition, master, r.*
FROM unnest(ARRAY['low < at', 'low < at AND high > at - 150000', 'low <> at',
				  '(low < at OR p.one = q.one)']) AS condition,
	unnest('{t1, t2}'::text[]) AS master,
	run(format('points p WHERE EXISTS (SELECT FROM periods q WHERE %s AND joiner.marker(%L))',
			   condition, 'master=' || master)) AS r
ORDER BY condition COLLATE "C", master;

-- An index is left its few lookups, unless it cannot serve both bounds or the join's type.
CREATE INDEX ON points (at);
CREATE INDEX ON periods (low, high);
SELECT source, r.* FROM unnest(ARRAY[
	'few JOIN points ON at BETWEEN low AND high',
	'few LEFT JOIN points ON at BETWEEN low AND high',
	'few RIGHT JOIN points ON at BETWEEN low AND high',
	'few JOIN periods p ON few.low BETWEEN p.low AND p.high',
	'periods JOIN points ON at BETWEEN low AND high'
]) AS source, run(source) AS r;
CREATE TABLE spans AS SELECT int4range(low, high) AS span FROM periods WHERE low < 20000;
CREATE INDEX ON spans USING gist (span);
ANALYZE spans;
SELECT * FROM run('few JOIN spans ON span @> low');

SET client_min_messages = warning;
DROP SCHEMA range_plans CASCADE;
