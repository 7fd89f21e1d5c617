-- The node locks no row, calls no volatile function and meets no error that stock would not.
\i test/include/node.sql
\i test/include/switches.sql
CREATE TABLE jobs AS SELECT n AS id, n % 50 AS kind, CASE WHEN n = 900 THEN 'n/a' ELSE n::text END AS digits
FROM generate_series(1, 20000) AS n;
CREATE TABLE kinds AS SELECT n AS id FROM generate_series(0, 49) AS n;
CREATE TABLE many AS SELECT n AS id, n % 50 AS kind FROM generate_series(1, 15000) AS n;
CREATE SEQUENCE drawn;
ANALYZE jobs, kinds, many;

CREATE FUNCTION effects(query text, mode text) RETURNS text LANGUAGE plpgsql SET joiner.mode = auto AS $$
DECLARE
	returned bigint;
	locker CONSTANT xid := pg_current_xact_id()::xid;
BEGIN
	PERFORM set_config('joiner.mode', mode, true), setval('drawn', 1, false);
	returned := (digest(query)).nrows;
	RETURN format('%s returned, %s locked, %s drawn', returned,
	              (SELECT count(*) FROM jobs WHERE xmax = locker), nextval('drawn') - 1);
END $$;

-- The node runs these a row at a time where it is asked for, and else leaves them to the server.
\set locking 'SELECT j.id FROM (SELECT * FROM jobs FOR UPDATE SKIP LOCKED) j JOIN kinds ON kinds.id = j.kind AND MARK LIMIT 600'
\set drawing 'SELECT n FROM (SELECT *, nextval(''drawn'') AS n FROM jobs) j JOIN kinds ON kinds.id = j.kind AND MARK LIMIT 600'
\set failing 'SELECT j.id FROM jobs j JOIN kinds ON kinds.id = j.kind AND MARK WHERE digits::int > 0 LIMIT 899'
\set marker 'joiner.marker(''master=t2'')'
SELECT node(replace(query, 'MARK', :'marker')) -> 'Switches' ? 'single rows'
FROM unnest(ARRAY[:'locking', :'drawing', :'failing']) AS query;
SELECT effects(replace(:'locking', 'MARK', 'true'), 'off');
SELECT effects(replace(:'locking', 'MARK', 'true'), 'auto');
SELECT effects(replace(:'locking', 'MARK', :'marker'), 'auto');
SELECT effects(replace(query, 'MARK', mark), mode)
FROM unnest(ARRAY[:'drawing', :'failing']) AS query,
     (VALUES ('true', 'off'), ('true', 'auto'), ('true', 'force'), (:'marker', 'auto')) AS v(mark, mode)
ORDER BY query;

-- What is harmless is read ahead under LIMIT too, and what may fail is if all of it will be wanted.
SELECT crosses('SELECT j.id FROM jobs j JOIN kinds ON kinds.id = j.kind LIMIT 5000', 'full batches');
SELECT crosses('SELECT j.id FROM jobs j JOIN kinds ON kinds.id = j.kind WHERE j.id + 1 > 0', 'full batches');

-- An EXISTS may fail by a subquery or a limit that depends on its outer row.
SELECT count(*) FROM (SELECT FROM jobs j JOIN kinds ON kinds.id = j.kind
	WHERE j.id < 0 OR EXISTS (SELECT FROM kinds k WHERE k.id = (SELECT 1 FROM kinds WHERE id = 1 OR j.id = 900) OFFSET 0) LIMIT 899) s;
CREATE TABLE quotas AS SELECT id, kind, CASE WHEN id = 900 THEN -1 ELSE 1 END::bigint AS quota FROM jobs;
ANALYZE quotas;
SELECT count(*) FROM (SELECT FROM quotas q JOIN kinds ON kinds.id = q.kind WHERE EXISTS (SELECT FROM kinds LIMIT quota) LIMIT 899) s;

-- A loop that has become a cached join stops short of the bad row as well.
SELECT crosses('SELECT j.id FROM jobs j LEFT JOIN kinds ON j.kind BETWEEN kinds.id AND kinds.id WHERE digits::int > 0 LIMIT 899',
               'loop to cache', 'single rows');

-- With an empty master, stock reads only the detail's first row.
SELECT shown('SELECT j.id FROM jobs j JOIN many USING (kind) WHERE digits::int > 0 AND many.id + 0 < 0', 'Master');
SELECT shown('SELECT j.id FROM jobs j JOIN many USING (kind) WHERE digits::int > 600 AND many.id + 0 < 0', 'Master');

-- That holds for a join below it too.
CREATE TABLE others AS SELECT n AS id FROM generate_series(1, 50000) AS n;
ANALYZE others;
SET join_collapse_limit = 1;
SET enable_nestloop = off;
SET enable_mergejoin = off;
\set chain 'SELECT j.id FROM jobs j LEFT JOIN many USING (id) JOIN others o ON o.id = coalesce(many.kind, j.kind) WHERE digits::int IS NOT NULL AND o.id % 100000 = 0'
SELECT digest(:'chain') IS NOT DISTINCT FROM stock_digest(:'chain'), ARRAY(SELECT n ->> 'Master' FROM nodes(:'chain') AS n);

-- And for a loop, whichever of its inputs has the bad row.  Once a second row is wanted, it looks ahead.
RESET enable_nestloop;
CREATE TABLE spans AS SELECT n AS low, n + 3 AS high, (n <> 9000)::int AS divisor FROM generate_series(1, 10000) AS n;
ANALYZE spans;
CREATE FUNCTION below_hash_join(clause text, filter text) RETURNS text
RETURN format('SELECT m.id FROM many m JOIN spans ON m.id BETWEEN low AND high AND %s JOIN others o ON o.id = m.id + low WHERE %s', clause, filter);
SELECT digest(query) IS NOT DISTINCT FROM stock_digest(query), ARRAY(SELECT n ->> 'Rows Looped' FROM nodes(query) AS n)
FROM unnest(ARRAY['1 / divisor > 0', '1 / (m.id - 500) < 2']) AS clause, below_hash_join(clause, 'o.id % 100000 = 0') AS query;
SELECT ARRAY(SELECT n ->> 'Rows Looped' FROM nodes(below_hash_join('m.id + 1 > 0', 'o.id % 1000 = 0')) AS n);
:finish
