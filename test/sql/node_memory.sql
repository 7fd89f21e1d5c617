-- What a node keeps beside its cache also stays within the budget, by the process's own count.
\i test/include/node.sql
\i test/include/switches.sql
SET work_mem = '2MB';
SET hash_mem_multiplier = 1;
SET cursor_tuple_fraction = 1;

-- In kB, once that many rows have been fetched.
CREATE FUNCTION held(query text, nrows int, contexts text) RETURNS numeric LANGUAGE plpgsql AS $$
DECLARE
	rows refcursor;
	bytes numeric;
BEGIN
	OPEN rows NO SCROLL FOR EXECUTE query;
	MOVE FORWARD nrows FROM rows;
	SELECT sum(total_bytes) INTO bytes FROM pg_backend_memory_contexts WHERE name LIKE contexts;
	CLOSE rows;
	RETURN bytes / 1024;
END $$;

-- The long rows of a subquery's file lie together, and have 7 MB.
CREATE TABLE notes (id int, body text);
ALTER TABLE notes ALTER body SET STORAGE PLAIN;
INSERT INTO notes SELECT n, repeat('x', CASE WHEN n > 59000 THEN 7000 ELSE 1 END) FROM generate_series(1, 60000) AS n;
ANALYZE notes;
\set latest 'SELECT (SELECT length(body) FROM notes WHERE id <= n ORDER BY id DESC LIMIT 1) FROM generate_series(58001, 60001) AS n'
SELECT n -> 'Switches' ? 'sorted file' FROM cached_scans(:'latest') AS n;
SELECT held(:'latest', 2000, 'joiner%') < 2048;
SELECT length, count(*) FROM (:latest) AS latest GROUP BY 1 ORDER BY 1;

-- Groups that fill the memory leave little of it to their sort.
CREATE TABLE items AS SELECT n AS id, n * 7 % 500000 AS k FROM generate_series(1, 500000) AS n;
ALTER TABLE items ADD PRIMARY KEY (id);
ANALYZE items;
\set ordered 'SELECT k, count(*) FROM items WHERE k < (SELECT 200000) GROUP BY k ORDER BY k'
SELECT jsonb_path_query(analyzed(:'ordered'), 'strict $.** ? (exists(@."Ordered By")).Switches');
SELECT held(:'ordered', 1, 'TupleSort%') < 1024, digest(numbered(:'ordered')) = stock_digest(numbered(:'ordered'));

-- A loop that becomes a cached join in each of its scans keeps nothing from one to the next.
CREATE TABLE some_items AS TABLE items LIMIT 400;
ANALYZE some_items;
\set rescanned 'SELECT (SELECT count(*) FROM some_items a JOIN some_items b ON a.id BETWEEN b.id AND b.id + 1 WHERE a.k <> p AND b.k <> p) FROM generate_series(1, 400) AS p'
SELECT node(:'rescanned') -> 'Switches' ? 'loop to cache', held(:'rescanned', 400, 'ExecutorState') - held(:'rescanned', 20, 'ExecutorState') < 100;

-- Groups that come in order stay the server's if their states have no bound.
SELECT analyzed(format('SELECT k %% 50, max(id::%s), count(DISTINCT id) FROM items WHERE k < (SELECT 5000) GROUP BY 1', type)) ->> 'Node Type'
FROM unnest('{text, varchar(9)}'::text[]) AS type;

-- Keys are looked up 1,024 at a time, and some of those lists find no row.
SET work_mem = '512kB';
SET enable_nestloop = off;
SET enable_mergejoin = off;
SELECT crosses(query, 'key lists'), shown(query, 'Keys Looked Up')
FROM (VALUES (1, 1024), (1, 1025), (-1100, 1000), (499500, 501600)) AS keys (first, last),
     format('SELECT k FROM items JOIN generate_series(%s, %s) AS id USING (id)', first, last) AS query;
:finish
