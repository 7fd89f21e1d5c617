-- Aggregation in batches gives stock's results to the last digit.
\i test/include/node.sql

CREATE TABLE stores AS SELECT n AS store, n % 7 AS region, ('s' || n % 11)::char(6) AS code FROM generate_series(1, 50) n;
ALTER TABLE stores ADD PRIMARY KEY (store);

-- The values outgrow 64 bits part-way, change their scale, and meet NaN and the infinities.
CREATE TABLE sales AS
SELECT n AS id, 1 + n % 53 AS store, nullif(n % 1200, 9) AS item,
	nullif(n * 37 % 65535 - 32767, 4)::int2 AS small,
	CASE WHEN n % 53 <> 5 THEN 2147483647 - n % 9 END AS medium,
	CASE WHEN n > 3000 THEN 9223372036854775807 - n ELSE -n END AS big,
	CASE WHEN n % 53 <> 6 THEN (n % 997 - 300) / 100.0 END::numeric(7, 2) AS price,
	CASE WHEN n = 4000 THEN 'NaN' WHEN n IN (4001, 4002) THEN 'Infinity' WHEN n IN (4003, 4055) THEN '-Infinity'
		 WHEN n % 500 = 0 THEN 1e30 + n WHEN n % 501 = 0 THEN 1e-25 * n
		 ELSE round(n / 7.0, n / 1000) END AS amount,
	CASE WHEN n = 77 THEN 'NaN' ELSE n / 4.0 - 100 END::float8 AS weight,
	date '2024-01-01' + n % 400 AS day, n % 5 * interval '1 hour' AS took,
	nullif(n % 53 < 20 OR n % 7 = 0, n % 11 = 0 AND n > 5900) AS paid, 'w' || n % 90 AS word
FROM generate_series(1, 6000) n;
ANALYZE stores, sales;

-- Compares with stock: in memory, with room for few groups, and so in workers.  Says how it ran.
CREATE FUNCTION grouped(query text) RETURNS text LANGUAGE plpgsql
SET joiner.max_cache_rows = 0 SET max_parallel_workers_per_gather = 0 SET parallel_setup_cost = 0
SET parallel_tuple_cost = 0 SET min_parallel_table_scan_size = 0 AS $$
DECLARE
	expected CONSTANT record := stock_digest(query);
	way record;
	ran jsonb;
	said text[];
BEGIN
	FOR way IN SELECT * FROM (VALUES ('0', '0'), ('60', '0'), ('60', '2')) v (max_rows, workers) LOOP
		PERFORM set_config('joiner.max_cache_rows', way.max_rows, true),
			set_config('max_parallel_workers_per_gather', way.workers, true);
		IF digest(query) IS DISTINCT FROM expected THEN
			RAISE 'with %: % instead of %', way, digest(query), expected;
		END IF;
		ran := jsonb_path_query_array(analyzed(query),
			'strict $.** ? (@."Custom Plan Provider" == "Joiner Aggregate" && @."Actual Loops" > 0)');
		said := said || CASE WHEN ran = '[]' THEN 'by the server'
			WHEN ran @? '$[*].Switches ? (@ == "spilled groups")' THEN 'spilled'
			WHEN ran @? '$[*].Step' THEN 'in two steps' ELSE 'in memory' END;
	END LOOP;
	RETURN expected.nrows || ' rows: ' || array_to_string(said, ', ');
END $$;

CREATE FUNCTION by(keys text, outputs text) RETURNS text LANGUAGE sql AS $$
	SELECT grouped(format('SELECT %s FROM stores JOIN sales USING (store) GROUP BY %s', outputs, keys))
$$;

-- Every exact aggregate over every exact type.
SELECT value, by(keys, format('%1$s, count(%2$s), sum(%2$s), avg(%2$s), min(%2$s), max(%2$s),
	stddev(%3$s), stddev_pop(%3$s), variance(%3$s), var_pop(%3$s)', keys, value,
	replace(value, 'amount', 'nullif(abs(amount), ''Infinity'')::numeric(70, 30)')))
FROM unnest('{small, medium, big, price, amount}'::text[]) value, unnest('{store, item}'::text[]) keys;

-- One NaN has no sample variance.  A numeric of any size may have a square that is too long.
SELECT by('id', 'var_samp(CASE WHEN id % 9 = 0 THEN ''NaN'' ELSE price * 2 END)');
SELECT by('region', 'length(stddev(CASE WHEN id < 20 THEN id * 1e70000 END)::text)');
SELECT by('region', 'stddev(amount)');
SELECT by('region', 'min(day), max(day), bool_and(paid), bool_or(paid), every(paid), min(word), max(code),
	min(took), bit_or(small), sum(weight), min(weight), max(weight), sum(price::money)');
SELECT by('region', 'round(avg(weight)::numeric, 6), round(stddev(weight)::numeric, 6)');
SELECT by('()', 'count(*), sum(price), avg(big)');

-- Arguments.
SELECT by('region', 'sum(price * (1 - amount)), sum(price * small + 0.005), avg(-price), sum(big * price), sum(price / 3)');
SELECT by('region', 'sum(3), count(NULL::int), sum(coalesce(price, 100)), sum((price IS NULL)::int), sum(small + 1.5)');
SELECT by('region', 'sum(CASE WHEN paid THEN price WHEN small > 0 THEN 1 END), max(CASE WHEN paid THEN word ELSE code END)');
SELECT by('code', 'count(*) FILTER (WHERE price > 9), sum(10 / (id % 4)) FILTER (WHERE id % 4 <> 0), sum(id) FILTER (WHERE false)');
SELECT by('code', 'sum(CASE WHEN id % 4 <> 0 THEN 10 / (id % 4) END)');

-- Keys.
SELECT by('day, code', 'count(*)');
SELECT by('amount', 'trim_scale(amount), count(*)');
SELECT by('word || code, paid, took', 'word || code, sum(price) + max(small)');
SELECT by('stores.store', 'code || count(*), sum(id) - region');
SELECT by('item HAVING sum(price) > 15', 'item');
SELECT grouped('SELECT count(*) FROM stores JOIN sales USING (store) WHERE id + 0 < 0');
SELECT grouped('SELECT small, count(*) FROM stores JOIN sales USING (store) WHERE id + 0 < 0 GROUP BY 1');
SELECT grouped('SELECT region, count(*), count(id), sum(price) FROM stores FULL JOIN sales USING (store) GROUP BY 1');
SELECT grouped('SELECT * FROM stores JOIN (SELECT store, item, sum(price) FROM sales GROUP BY 1, 2) s USING (store)');

-- DISTINCT and grouping sets.
SELECT grouped('SELECT DISTINCT region, word FROM stores JOIN sales USING (store)');
SELECT by('region', 'count(DISTINCT item), sum(DISTINCT item), sum(item), avg(price), count(*)');
SELECT by('region', 'count(DISTINCT region), sum(region)');
SELECT by('()', 'count(DISTINCT word), min(word)');
SELECT by('ROLLUP (region, code, day)', 'region, code, day, grouping(region, day), count(*), avg(price), min(word::varchar(40)), stddev(big)');
SELECT by('CUBE (region, paid)', 'region, paid, grouping(paid, region), sum(weight)');
SELECT by('GROUPING SETS ((region), (word), (region), ())', 'region, word, sum(amount)');
SELECT grouped('SELECT count(*), sum(price) FROM stores JOIN sales USING (store) WHERE id + 0 < 0 GROUP BY ROLLUP (item)');

-- The groups come in order where that is relied on.
SET enable_hashjoin = off;
SELECT grouped('SELECT row_number() OVER (), * FROM
	(SELECT id, item, sum(price) FROM stores JOIN sales USING (store) GROUP BY 1, 2 ORDER BY 2 DESC, 1) s');
SELECT grouped('SELECT *, rank() OVER (PARTITION BY word ORDER BY sum) FROM
	(SELECT word, item, sum(price) FROM stores JOIN sales USING (store) GROUP BY ROLLUP (1, 2)) s');
RESET enable_hashjoin;

-- From 17 on, a CTE's readers rely on the order that its grouping happens to give.
SET enable_hashjoin = off;
SET work_mem = '64kB';
SELECT reader, digest(query) = stock_digest(query) AS same
FROM format('SELECT item, id, sum(price) FROM stores JOIN sales USING (store) GROUP BY 1, 2') AS cte,
     unnest(ARRAY['SELECT item, sum(sum) FROM c GROUP BY 1',
                  'SELECT item, count(*) OVER (PARTITION BY item) FROM c',
                  'SELECT (SELECT max(n) FROM (SELECT count(*) AS n FROM c GROUP BY item) s)']) AS reader,
     format('WITH c AS MATERIALIZED (%s) %s', cte, reader) AS query;
RESET work_mem;
RESET enable_hashjoin;

-- So does the copy of a reader that fills a subquery's cache.
CREATE TABLE two AS SELECT generate_series(1, 2);
ANALYZE two;
SELECT digest(query) = stock_digest(query)
FROM format('WITH c AS MATERIALIZED (SELECT item, store, count(DISTINCT store) AS n FROM sales GROUP BY 1, 2)
	SELECT i, l.* FROM generate_series(1, 300) i, LATERAL
		(SELECT count(*) FROM (SELECT item, count(DISTINCT n) FROM c, two GROUP BY 1 OFFSET 0) s WHERE item = i) l') AS query;

-- Under LIMIT the groups are hashed only if the server could not have stopped much sooner.
CREATE INDEX ON sales (id);
SELECT grouped('SELECT id, sum(price) FROM stores JOIN sales USING (store) GROUP BY 1 ORDER BY 1 LIMIT 3');
SELECT grouped('SELECT word, item, sum(price) FROM stores JOIN sales USING (store) GROUP BY 1, 2 ORDER BY 1 DESC, 2 LIMIT 3');

-- A worker whose memory is full hands its groups on.
BEGIN;
SET LOCAL joiner.max_cache_rows = 60; SET LOCAL parallel_setup_cost = 0; SET LOCAL parallel_tuple_cost = 0;
SET LOCAL min_parallel_table_scan_size = 0; SET LOCAL max_parallel_workers_per_gather = 2; SET LOCAL max_parallel_workers = 0;
SELECT jsonb_path_query(analyzed('SELECT item, avg(price) FROM stores JOIN sales USING (store) GROUP BY 1'),
	'strict $.** ? (@.Step == "Partial").Switches');
EXPLAIN (COSTS OFF, VERBOSE) SELECT region, grouping(region), avg(price), sum(price)
FROM stores JOIN sales USING (store) GROUP BY ROLLUP (1) HAVING count(*) > 1 \g /dev/null
COMMIT;

-- A sort stays where a sequence shows its order.
CREATE SEQUENCE numbers;
SELECT id, n FROM (SELECT id, nextval('numbers') AS n FROM (SELECT id FROM stores JOIN sales USING (store) ORDER BY -id) s OFFSET 0) t
ORDER BY n LIMIT 2;

-- So it does for a sequence beside the join, a function in FROM, and locks.
CREATE FUNCTION next_number(int) RETURNS SETOF bigint LANGUAGE plpgsql AS $$ BEGIN RETURN NEXT nextval('numbers'); END $$;
SELECT setval('numbers', 1, false);
SELECT min(n) FILTER (WHERE id = 6000) FROM (SELECT id FROM stores JOIN sales USING (store) ORDER BY -id) s, next_number(id) n;
SELECT analyzed('SELECT count(*) FROM (SELECT id FROM stores JOIN sales USING (store) ORDER BY -id FOR UPDATE) s')
	@? '$.** ? (@."Node Type" == "Sort")';
CREATE TABLE downward AS SELECT n AS id FROM generate_series(3000, 1, -1) n;
ALTER TABLE downward ADD PRIMARY KEY (id);
ANALYZE downward;
SELECT setval('numbers', 1, false);
SELECT count(*) FILTER (WHERE id <> n) FROM
	(SELECT a.id, nextval('numbers') AS n FROM downward a JOIN downward b USING (id) ORDER BY a.id) s;

-- A second sort that finds its rows in order leaves them so.
SELECT grouped('SELECT id / 100, array_agg(id) FROM (SELECT id FROM downward JOIN stores ON store = 1 + id % 50 ORDER BY id + 0) s
	GROUP BY 1 ORDER BY 1') FROM set_config('enable_hashagg', 'off', true);

-- The first key is a constant, so the order that is needed is that of the second.
CREATE TABLE shelves AS SELECT 1 AS aisle, n / 10 AS shelf, n % 10 AS place, 1 + n % 50 AS store FROM generate_series(1, 3000) n;
CREATE INDEX ON shelves (aisle, shelf, place, store);
VACUUM ANALYZE shelves;
SET enable_hashjoin = off; SET enable_mergejoin = off; SET enable_sort = off; SET joiner.max_cache_rows = 60;
SELECT digest(query) = stock_digest(query) FROM format('SELECT row_number() OVER (), shelf, sum FROM (%s ORDER BY shelf, sum) t',
	'SELECT * FROM (SELECT aisle, shelf, place, sum(region) FROM shelves JOIN stores USING (store) GROUP BY 1, 2, 3 ORDER BY 1, 2, 3 OFFSET 0) s
	WHERE aisle = 1') query;

-- The index's first column is equal to its third, which therefore comes before the second.
CREATE TABLE bins AS SELECT n / 10 AS wanted, 9 - n % 10 AS place, n / 10 AS shelf FROM generate_series(1, 3000) n;
CREATE TABLE labels AS SELECT n % 300 AS shelf FROM generate_series(1, 60000) n;
CREATE INDEX ON bins (wanted, place, shelf);
CREATE INDEX ON labels (shelf);
VACUUM ANALYZE bins, labels;
SELECT digest(query) = stock_digest(query) FROM format('SELECT row_number() OVER (), * FROM (%s GROUP BY 1, 2 ORDER BY 1, 2) t',
	'SELECT b.shelf, place, count(*) FROM bins b JOIN labels l ON wanted = l.shelf AND b.shelf = l.shelf') query;
RESET enable_hashjoin; RESET enable_mergejoin; RESET enable_sort; RESET joiner.max_cache_rows;

-- What only the leader has or may do stays there.
SELECT by('region', 'count(DISTINCT item), sum(id + (SELECT max(region) FROM stores))');
CREATE FUNCTION counted(int) RETURNS int LANGUAGE plpgsql PARALLEL RESTRICTED COST 1 AS $$
BEGIN
	RAISE WARNING 'called';
	RETURN 1;
END $$;
BEGIN;
SET LOCAL parallel_setup_cost = 0; SET LOCAL parallel_tuple_cost = 0; SET LOCAL min_parallel_table_scan_size = 0;
SET LOCAL max_parallel_workers_per_gather = 2;
SELECT count(*) FROM (SELECT CASE WHEN id = 7 THEN counted(id) END FROM stores JOIN sales USING (store)) s;
COMMIT;

-- Rescans.
SELECT grouped('SELECT n, s.* FROM generate_series(1, 3) n LEFT JOIN
	(SELECT region, sum(price) FROM stores JOIN sales USING (store) GROUP BY 1) s ON random() < 2');

-- These stay with the server.
SELECT by('region', $$string_agg(word, '' ORDER BY id), count(*)$$);
SELECT by('region', 'count(DISTINCT item), count(DISTINCT word)');
SELECT by('CUBE (region, paid)', 'count(DISTINCT item)');
SELECT grouped('SELECT item, sum(price) FROM sales GROUP BY 1');
SELECT by('CUBE (region, paid, took, id % 2, id % 3)', 'count(*)');
CREATE TYPE price_range AS RANGE (subtype = money);
CREATE TABLE offers AS SELECT store, price_range(item::money, NULL) AS prices FROM sales;
ANALYZE offers;
SELECT grouped('SELECT prices, count(*) FROM offers JOIN stores USING (store) GROUP BY 1');

-- Errors are stock's.
SELECT sum(medium + id) FROM stores JOIN sales USING (store);
SELECT sum(big * 2) FROM stores JOIN sales USING (store);
SELECT sum(price / (id - 5000)) FROM stores JOIN sales USING (store);
SELECT sum(weight * 1e305) FROM stores JOIN sales USING (store) WHERE id <> 77;

-- Filters on numerics, dates and padded strings.
SET joiner.mode = force;
SELECT grouped('SELECT count(*), sum(id) FROM stores JOIN sales USING (store) WHERE ' || condition)
FROM unnest(ARRAY['price BETWEEN 1 AND 2.505', 'amount > 500.5', $$amount = 'NaN'$$, 'amount < price * 100',
	'NOT (price > 0 OR paid)', $$code IN ('s1', 's10   ') OR day > '2025-01-01'$$, 'item NOT IN (1, 2, NULL) OR price IS NULL',
	'price - 1 <> 0 AND 1 / (price - 1) > 2']) condition;
RESET joiner.mode;

EXPLAIN (COSTS OFF) SELECT region, sum(price) FROM stores JOIN sales USING (store) GROUP BY ROLLUP (region) HAVING count(*) > 1;

:finish
