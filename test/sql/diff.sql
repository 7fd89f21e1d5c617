-- joiner.diff.
\i test/include/builders.sql
CREATE TABLE before (id int, name text, amount numeric, only_before int);
INSERT INTO before VALUES (1, 'same', 1.0, 1), (2, 'old', 2, 2), (3, 'gone', 3, 3), (4, NULL, NULL, 4), (5, NULL, 5, 5),
	(NULL, 'nobody', 6, 6), (7, NULL, NULL, NULL);
CREATE TABLE after ("AMOUNT" numeric, id bigint, name varchar(9), only_after int);
INSERT INTO after VALUES (1.00, 1, 'same', 0), (20, 2, 'new', 0), (NULL, 4, NULL, 0), (5, 5, '', 0), (NULL, NULL, 'nobody', 0),
	(NULL, 8, NULL, NULL);

SELECT joiner.diff('before', 'after', 'id');
SELECT result(joiner.diff('before', 'after', 'id'));
SELECT result(joiner.diff('before', 'after'::regclass, 'id', unchanged => true));
SELECT result(joiner.diff('before', 'after', 'id', compare => 'amount', unchanged => NULL));
SELECT result(joiner.diff('before', 'after', 'name, id'));
SELECT name, type FROM joiner.columns(joiner.diff('before', 'after', 'id'));
SELECT body(joiner.diff('before', 'before', 'id')), body(joiner.diff('TABLE before LIMIT 0', 'TABLE after LIMIT 1', 'id'));

-- With nothing to compare, and with a row that is all NULL.
SELECT unchanged, result(joiner.diff('VALUES (1), (NULL)', 'VALUES (1), (2)', 'column1', unchanged => unchanged))
FROM unnest('{f, t}'::boolean[]) unchanged;

-- Types without an equality are compared as text, also as keys.  Others have their own, on any search_path.
CREATE TABLE shapes (id json, doc json, docs json[], frame box, spot point);
INSERT INTO shapes VALUES ('1', '{"a":1}', '{1}', '(0,0),(2,2)', '(1,1)'), ('2', '{}', '{2}', '(0,0),(2,2)', '(1,1)');
CREATE TABLE moved (LIKE shapes);
INSERT INTO moved VALUES ('1', '{"a": 1}', '{1}', '(1,1),(3,3)', '(1,1)'), ('2', '{}', '{2}', '(0,0),(2,2)', '(1,1)');
SELECT * FROM joiner.rows(joiner.diff('shapes', 'moved', 'id')) AS t(change text, id text, changed text[]);
CREATE EXTENSION citext;
SELECT joiner.diff($$VALUES ('a'::citext, 'x'::citext), ('b', 'y')$$, $$VALUES ('A'::citext, 'X'::citext), ('B', 'z')$$, 'column1') AS source \gset
SET search_path = '';
:source;
SET search_path = scratch;

-- Names stay unique, and stay text.
SELECT result(joiner.diff(source, source, 'change, changed, change_, t1_x, copies, present', unchanged => true))
FROM format('SELECT 1 AS change, 2 AS changed, 3 AS change_, 4 AS t1_x, 5 AS copies, 6 AS present, 7 AS x') source;
SELECT result(joiner.diff($$SELECT 1 AS "a'\", 1 AS "b'\"$$, $$SELECT 1 AS "a'\", 2 AS "b'\"$$, $$"a'\"$$));
SELECT joiner.diff(source, source, 'k') FROM format('SELECT 1 AS k, 2 AS %1$s1, 3 AS %1$s2', repeat('x', 60)) source; :state

-- A repeated key is an error whether or not the other input has it, and whatever the calling query asks for.
\set SHOW_CONTEXT never
CREATE FUNCTION shows_key(t1 text, t2 text) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
	detail text;
BEGIN
	RETURN body(joiner.diff(t1, t2, 'column1')) IS NULL;
EXCEPTION WHEN cardinality_violation THEN
	GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL;
	RETURN detail ~ 'column1.*777';
END $$;
SELECT shows_key('VALUES (777), (777)', 'VALUES (777)'), shows_key('VALUES (777)', 'VALUES (777), (777)');
SELECT body(joiner.diff('VALUES (1, 1), (2, NULL), (2, NULL)', 'VALUES (1, 1)', 'column1, column2')); :state
SELECT * FROM joiner.rows(joiner.diff('VALUES (1)', 'VALUES (2), (3), (3)', 'column1')) AS t(change text, column1 int)
WHERE change = 'removed' AND column1 = 1; :state

-- Thousands of rows, in memory and spilled, agree with set operations.
CREATE TABLE many AS
SELECT nullif(n % 100, 0) AS a, (n / 100)::text AS b, nullif(n % 7, 0) AS x, md5(n::text) AS y FROM generate_series(1, 8000) n;
CREATE TABLE many_later AS
SELECT a, b, CASE WHEN y < '1' THEN nullif(x, 3) + 1 ELSE x END AS x, CASE WHEN y LIKE '_0%' THEN NULL ELSE y END AS y
FROM many WHERE y < 'f' UNION ALL SELECT a, b || '+', x, y FROM many WHERE y > 'e';
ANALYZE many, many_later;
CREATE VIEW wanted AS
SELECT CASE WHEN count(*) = 2 THEN 'changed' ELSE min(change) END AS change, a, b,
	CASE WHEN count(*) = 2 THEN array_remove(ARRAY[CASE WHEN count(DISTINCT ARRAY[x]) = 2 THEN 'x' END,
												   CASE WHEN count(DISTINCT ARRAY[y]) = 2 THEN 'y' END], NULL) END AS changed,
	min(x) FILTER (WHERE change = 'removed') AS t1_x, min(x) FILTER (WHERE change = 'added') AS t2_x,
	min(y) FILTER (WHERE change = 'removed') AS t1_y, min(y) FILTER (WHERE change = 'added') AS t2_y
FROM (SELECT 'removed' AS change, * FROM (TABLE many EXCEPT TABLE many_later) gone UNION ALL
	  SELECT 'added', * FROM (TABLE many_later EXCEPT TABLE many) new) halves
GROUP BY a, b;
SELECT change, count(*) FROM wanted GROUP BY 1 ORDER BY 1;
CREATE FUNCTION batches(query text) RETURNS int LANGUAGE plpgsql AS $$
DECLARE
	plan jsonb;
BEGIN
	EXECUTE 'EXPLAIN (ANALYZE, FORMAT JSON) ' || query INTO plan;
	RETURN jsonb_path_query_first(plan, '$.** ? (@."Custom Plan Provider" == "Joiner" && @.Strategy == "hash").Batches');
END $$;
SELECT batches(diff) > 1, result(diff) = result('TABLE wanted') FROM joiner.diff('many', 'many_later', 'a, b') diff;
SET joiner.max_cache_rows = 500;
SELECT batches(diff) > 1, result(diff) = result('TABLE wanted') FROM joiner.diff('many', 'many_later', 'a, b') diff;
\set VERBOSITY sqlstate
SELECT body(joiner.diff('many', format('TABLE many_later UNION ALL (SELECT * FROM many_later WHERE b = %L AND a = 5)', '41'), 'a, b'));
\set VERBOSITY default
RESET joiner.max_cache_rows;

-- Across databases, and against a file.
CREATE EXTENSION postgres_fdw;
SELECT split_part(current_setting('unix_socket_directories'), ',', 1) AS host, current_setting('port') AS port \gset
CREATE SERVER elsewhere FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host :'host', port :'port', dbname :'DBNAME');
CREATE USER MAPPING FOR CURRENT_USER SERVER elsewhere;
CREATE FOREIGN TABLE far (a int, b text, x int, y text) SERVER elsewhere OPTIONS (table_name 'many');
CREATE FOREIGN TABLE far_later (a int, b text, x int, y text) SERVER elsewhere OPTIONS (table_name 'many_later');
SELECT t1, t2, batches(diff), result(diff) = result('TABLE wanted')
FROM (VALUES ('far', 'many_later'), ('many', 'far_later'), ('far', 'far_later')) inputs (t1, t2), joiner.diff(t1, t2, 'a, b') diff;
SELECT body(joiner.diff('SELECT * FROM before WHERE id < 3', joiner.csv(data => E'id,name\n1,same\n2,new\n', types => 'id int'), 'id'));

-- Keys that the comparison tells apart stay apart.
SELECT result(joiner.diff('SELECT 1::real k', 'SELECT 16777217 k UNION SELECT 16777216', 'k'));
SELECT length(k), change FROM joiner.rows(joiner.diff($$SELECT 'a'::name k$$, $$SELECT repeat('x', n) k FROM generate_series(64, 65) n$$, 'k'))
	t(k text, change text) ORDER BY 1;

-- Bad arguments.
SELECT joiner.diff('before', 'after', NULL); :state
SELECT joiner.diff('before', 'after', ''); :state
SELECT joiner.diff('before', NULL, 'id'); :state
SELECT joiner.diff('before', 'after', 'only_before'); :state
SELECT joiner.diff('before', 'after', 'id = id'); :state
SELECT joiner.diff('before', 'after', 'id', 'name, name'); :state
SELECT joiner.diff('before', 'after', 'id', 'nme'); :state
SELECT joiner.diff('before', joiner.csv(data => E'id,amount\n1,2\n', types => 'id int'), 'id'); :state
SELECT joiner.diff(source, source, 'c1')
FROM (SELECT 'SELECT ' || string_agg('1 AS c' || n, ', ') FROM generate_series(1, 900) n) wide (source); :state
:finish
