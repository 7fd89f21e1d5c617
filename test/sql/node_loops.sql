-- A nested loop that proves large becomes a cached join, and one that does not stays as it is.
\i test/include/node.sql
\i test/include/switches.sql
CREATE TABLE a AS SELECT n AS id, CASE WHEN n % 97 > 0 THEN n * 7 % 12000 END AS k FROM generate_series(1, 6000) AS n;
CREATE TABLE b AS SELECT n AS id, n % 5000 * 2 AS k, md5(n::text) AS note FROM generate_series(1, 10000) AS n;
ALTER TABLE a ADD PRIMARY KEY (id);
ALTER TABLE b ADD PRIMARY KEY (id);
CREATE INDEX ON b (k);
ANALYZE a, b;

-- The loop looks rows up by an index, for an outer input that is estimated at one row.
SELECT form, key, crosses(format(form, key) || ' unexpected(a.id)', 'loop to cache')
FROM unnest(ARRAY[
	'SELECT a.id, note FROM a JOIN b ON b.%s = a.k WHERE',
	'SELECT a.id, note || a.k FROM a LEFT JOIN b ON b.%s = a.k AND b.id %% 3 > 0 WHERE',
	'SELECT id FROM a WHERE EXISTS (SELECT FROM b WHERE b.%s = a.k AND b.id <> a.id) AND',
	'SELECT id FROM a WHERE NOT EXISTS (SELECT FROM b WHERE b.%s = a.k) AND']) AS form,
     unnest('{id, k}'::text[]) AS key
ORDER BY 1, 2;
SELECT shown('SELECT a.id, note FROM a JOIN b ON b.k = a.k WHERE a.id <= 20', 'Decision');

-- A restriction that would fail for a row which the loop never finds is not tested on that row.
SELECT crosses('SELECT a.id, b.id FROM a LEFT JOIN b ON b.id = a.id AND 1000 / (b.id - 9000) <= 0 WHERE unexpected(a.id)',
               'loop to cache');

-- Two CTEs are each estimated at one row.
SELECT crosses('WITH x AS MATERIALIZED (SELECT * FROM a WHERE unexpected(id) AND id <= 1500),
                     y AS MATERIALIZED (SELECT * FROM b WHERE unexpected(id) AND id <= 1500)
                SELECT x.id, y.id FROM x JOIN y USING (k)', 'loop to cache');

-- The rows that a filter drops from a CTE count towards the loop's cost.
SELECT shown('WITH y AS MATERIALIZED (TABLE b)
              SELECT a.id, y.id FROM a LEFT JOIN y ON y.id = a.id AND y.id % 2000 = 7 AND unexpected(y.id)
              WHERE unexpected(a.id) AND a.id <= 100', 'Rows Looped');

-- The outer input's order is kept, with unmatched rows in their places.
\set ordered 'SELECT a.id, b.id % 5000 FROM (SELECT * FROM a ORDER BY id OFFSET 0) a LEFT JOIN b ON b.k = a.k WHERE unexpected(a.id) ORDER BY a.id'
SELECT analyzed(:'ordered') ->> 'Custom Plan Provider', crosses(numbered(:'ordered'), 'loop to cache');
SELECT crosses(numbered(:'ordered' || ' LIMIT 7000'), 'loop to cache');
SELECT shown(numbered(:'ordered' || ' LIMIT 10'), 'Decision'), rows_read(:'ordered' || ' LIMIT 10', 'a') <= 10;
SET work_mem = '64kB';
SELECT shown(numbered(:'ordered'), 'Decision');
RESET work_mem;

-- So is the order of a LATERAL subquery, which only its index gives.
CREATE INDEX ON b (k, note);
\set lists 'SELECT a.id, array_agg(note) FROM a, LATERAL (SELECT note FROM b WHERE b.k = a.k ORDER BY note) s GROUP BY a.id'
SELECT digest(:'lists') = stock_digest(:'lists');
DROP INDEX b_k_note_idx;

-- A cursor goes over the switch, back, and on again.  Only the cache makes the server scan "b".
CREATE FUNCTION scans_of_b() RETURNS bigint RETURN pg_stat_get_xact_numscans('b'::regclass);
CREATE FUNCTION fetched(query text, OUT checksum text, OUT scans_at_first bigint, OUT scans_at_last bigint)
LANGUAGE plpgsql AS $$
DECLARE
	before CONSTANT bigint := scans_of_b();
	rows refcursor;
	joined record;
BEGIN
	OPEN rows SCROLL FOR EXECUTE query;
	FOR step IN 1..8000 LOOP
		FETCH rows INTO joined;
		checksum := md5(concat(checksum, joined));
		IF step = 10 THEN
			scans_at_first := scans_of_b() - before;
		ELSIF step = 7000 THEN
			MOVE BACKWARD 6500 FROM rows;
		END IF;
	END LOOP;
	scans_at_last := scans_of_b() - before;
	CLOSE rows;
END $$;
SET joiner.mode = off;
SELECT checksum FROM fetched(:'ordered') \gset
RESET joiner.mode;
SELECT checksum = :'checksum', scans_at_first, scans_at_last FROM fetched(:'ordered');

-- Side effects stay once for each pair, and a serializable transaction reads no more than it must.
SELECT shown('SELECT a.id FROM a JOIN b ON b.k = a.k AND random() < a.id + b.id WHERE unexpected(a.id)', 'Decision');
BEGIN ISOLATION LEVEL SERIALIZABLE;
SELECT shown('SELECT a.id FROM a JOIN b ON b.k = a.k WHERE unexpected(a.id)', 'Decision');
COMMIT;

-- The loop always stops at the first row of a long scan that gives no other.
CREATE TABLE long AS SELECT n AS id FROM generate_series(1, 100000) AS n;
ANALYZE long;
SELECT shown('SELECT id FROM a WHERE id <= 2000 AND EXISTS (SELECT FROM long WHERE long.id % 200000 = 1 AND long.id % 300000 = 1 AND long.id <> a.id + 1)',
             'Decision');

-- A pattern would be matched against the whole table.
CREATE TABLE texts AS SELECT n AS id, repeat(md5(n::text), 10) AS body FROM generate_series(1, 10000) AS n;
ALTER TABLE texts ADD PRIMARY KEY (id);
ANALYZE texts;
SELECT shown('SELECT a.id, t.id FROM a LEFT JOIN texts t ON t.id = a.id AND body ~ ''a.*ff$'' WHERE unexpected(a.id) AND a.id <= 2000',
             'Decision');

-- The table has grown since the plan was made.
CREATE TABLE growing (id int PRIMARY KEY, v int) WITH (autovacuum_enabled = off);
INSERT INTO growing SELECT n, n FROM generate_series(1, 3000) AS n;
ANALYZE growing;
PREPARE looked_up AS SELECT count(v) FROM a LEFT JOIN growing USING (id) WHERE unexpected(id) AND id <= 700;
SELECT node('EXECUTE looked_up') ->> 'Decision';
INSERT INTO growing SELECT n, n FROM generate_series(3001, 100000) AS n;
SELECT node('EXECUTE looked_up') ->> 'Decision';

-- A loop that would go through a large inner input for each of several rows is not begun.
\set pairs 'SELECT a.id, b.id FROM a LEFT JOIN b ON b.k IS NOT DISTINCT FROM a.k WHERE a.id <= '
SELECT crosses(:'pairs' || nrows, 'skipped loop') FROM unnest('{2, 1500}'::int[]) AS nrows;
SELECT shown(:'pairs' || 1, 'Rows Looped'), shown(:'pairs' || '20 LIMIT 30', 'Switches');

-- It stays a join when it is scanned again.
SELECT crosses(format('SELECT * FROM generate_series(1, 5) n, LATERAL (SELECT count(*) + n FROM (%s ORDER BY 2) s) t', :'pairs' || 20),
               'skipped loop');

-- Its inner input is then cached, as the loop's Material would have done.
SELECT node(format('SELECT (SELECT sum(c) FROM (SELECT sum(y + n) AS c FROM (%s OFFSET 0) s (x, y) GROUP BY x) g) FROM generate_series(1, 20) n', :'pairs' || 5))
       @? 'strict $.** ? (@."Relation Name" == "b" && @."Actual Loops" <= 3)';
:finish
