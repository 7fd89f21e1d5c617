-- Sending keys and fetching ahead lose no condition, and reach no remote row that fails.
LOAD 'joiner';
\i test/include/remote.sql
CREATE TABLE r AS SELECT n AS id, n % 10 AS tenant, (n <> 5000)::int AS divisor FROM generate_series(1, 20000) AS n;
CREATE INDEX ON r (id);
CREATE FOREIGN TABLE f (id int, tenant int, divisor int) SERVER itself OPTIONS (table_name 'r');
CREATE TABLE m AS SELECT n AS id, 5 AS tenant FROM generate_series(1, 100) AS n;
CREATE TABLE emptied WITH (autovacuum_enabled = off) AS SELECT n AS id, n % 20 AS flag FROM generate_series(1, 20000) AS n;
ANALYZE r, f, m, emptied;
DELETE FROM emptied WHERE flag = 1;

-- The policy makes the planner replace the second equality by a restriction of the subquery: 10 rows.
ALTER TABLE m ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON m USING (tenant = 5);
CREATE ROLE regress_joiner_tenant;
GRANT USAGE ON SCHEMA remote, joiner TO regress_joiner_tenant;
GRANT SELECT ON m, f TO regress_joiner_tenant;
CREATE USER MAPPING FOR regress_joiner_tenant SERVER itself OPTIONS (user :'USER', password_required 'false');
SET ROLE regress_joiner_tenant;
SELECT * FROM sent('SELECT id FROM m JOIN (TABLE f OFFSET 0) s USING (id, tenant)');
RESET ROLE;

-- OFFSET 0 keeps the division behind a guard that is not sent: 90 rows.
CREATE FUNCTION is_set(int) RETURNS boolean IMMUTABLE LANGUAGE plpgsql AS $$BEGIN RETURN $1 <> 0; END$$;
SELECT * FROM sent('SELECT id FROM m JOIN (SELECT * FROM f WHERE is_set(tenant) OFFSET 0) s USING (id) WHERE 10 / s.tenant > 0');

-- No row divides by the outer value: 100 rows each time.
SELECT (SELECT count(*) FROM m JOIN f USING (id) WHERE CASE WHEN f.tenant::text = current_user THEN divisor > 1 / o ELSE true END)
FROM generate_series(0, 1) AS o;
SELECT (SELECT count(*) FROM m JOIN f USING (id) WHERE CASE WHEN f.tenant::text = current_user THEN 1 / coalesce(o, divisor) > 0 ELSE true END)
FROM generate_series(0, 1) AS o;
SELECT (SELECT count(*) FROM m JOIN f USING (id) WHERE CASE WHEN f.tenant::text = current_user THEN 1 / (divisor + o IS DISTINCT FROM NULL)::int > 0 ELSE true END)
FROM unnest('{1, NULL}'::int[]) AS o;

-- A direct argument is computed for the total too, whose NULL no row has.
CREATE TABLE g AS SELECT id, id % 3 AS tenant FROM r WHERE id <= 3000;
ANALYZE g;
SELECT tenant, rank((SELECT count(*)::int FROM f WHERE id <= 1000 AND (g.tenant IS NULL OR f.tenant = g.tenant))) WITHIN GROUP (ORDER BY id)
FROM g GROUP BY ROLLUP (tenant) ORDER BY 1;

-- Names that differ in case form one group, which a condition on their text would split.
CREATE EXTENSION citext SCHEMA public;
ALTER SERVER itself OPTIONS (ADD extensions 'citext');
CREATE TABLE names AS SELECT (CASE WHEN n % 3 = 0 THEN 'U' ELSE 'u' END || n % 500)::public.citext AS name FROM generate_series(1, 3000) AS n;
CREATE FOREIGN TABLE far_names (name public.citext) SERVER itself OPTIONS (table_name 'names');
SET search_path = remote, public;
SELECT * FROM sent('SELECT n FROM m JOIN (SELECT name, count(*) OVER (PARTITION BY name) AS n FROM far_names) s ON md5(name) = md5(''u'' || id)');
SET search_path = remote;

-- More keys than one query carries change each row of each shard once: 600 rows twice.
CREATE TABLE shard_0 AS SELECT 0 AS shard, n * 100 AS id, 0 AS changes FROM generate_series(1, 600) AS n;
CREATE TABLE shard_1 AS SELECT 1 AS shard, id, changes FROM shard_0;
CREATE TABLE shards (LIKE shard_0) PARTITION BY LIST (shard);
CREATE FOREIGN TABLE far_0 PARTITION OF shards FOR VALUES IN (0) SERVER itself OPTIONS (table_name 'shard_0');
CREATE FOREIGN TABLE far_1 PARTITION OF shards FOR VALUES IN (1) SERVER itself OPTIONS (table_name 'shard_1');
CREATE TABLE keys AS SELECT generate_series(1, 60000) AS id;
ANALYZE keys;
SELECT * FROM sent('SELECT FROM shards JOIN keys USING (id)');
UPDATE shards s SET id = s.id + 20000, changes = changes + 1 FROM keys WHERE keys.id = s.id;
SELECT shard, changes, count(*) FROM shards GROUP BY 1, 2 ORDER BY 1, 2;

-- The other input is empty, so each of these joins stops at its first row.
SELECT count(*) FROM f JOIN emptied e ON f.id + 1 = e.id WHERE flag = 1 AND 100 / divisor > 0;
SET enable_nestloop = off;
SET enable_mergejoin = off;
SELECT count(*) FROM r JOIN (TABLE emptied LIMIT 300) e ON e.id = r.id + 0
WHERE flag = 1 AND r.id <= 6000 AND (SELECT sum(100 / divisor) FROM f WHERE f.id = r.id AND f.id > 20) > 0;

SET client_min_messages = warning;
DROP SCHEMA remote CASCADE;
DROP EXTENSION citext;
DROP OWNED BY regress_joiner_tenant;
DROP ROLE regress_joiner_tenant;
