# A loop that turns to reading a whole table does not see a partition that another session has
# attached since its statement began.

setup
{
	CREATE TABLE loads (id int, day int) PARTITION BY LIST (day);
	CREATE TABLE day_1 PARTITION OF loads FOR VALUES IN (1);
	CREATE TABLE day_2 PARTITION OF loads FOR VALUES IN (2);
	INSERT INTO loads SELECT n, n % 2 + 1 FROM generate_series(1, 20000) AS n;
	CREATE INDEX ON loads (id);
	CREATE TABLE day_3 AS SELECT id, 3 AS day FROM loads;
	CREATE TABLE wanted AS SELECT n % 20000 + 1 AS id FROM generate_series(1, 40000) AS n;
	CREATE TABLE unrelated ();
	ANALYZE loads, wanted;
	CREATE VIEW counted AS
	SELECT count(*), max(day) FROM wanted w JOIN loads USING (id) WHERE w.id + 0 = w.id AND w.id * 1 = w.id;
	CREATE FUNCTION leaves_loop() RETURNS boolean LANGUAGE plpgsql AS $$
	DECLARE
		plan jsonb;
	BEGIN
		EXECUTE 'EXPLAIN (ANALYZE, FORMAT JSON) TABLE counted' INTO plan;
		RETURN plan @? '$.**.Switches ? (@ == "loop to cache")';
	END $$;
}

teardown
{
	DROP VIEW counted;
	DROP FUNCTION leaves_loop;
	DROP TABLE day_3, loads, wanted, unrelated;
}

session reader
setup { LOAD 'joiner'; }
step explain { SELECT leaves_loop(); }
step declare { BEGIN; DECLARE c CURSOR FOR TABLE counted; }

# A new lock makes the session take in the change.
step fetch { LOCK unrelated; FETCH c; }
step close { COMMIT; }

session loader
step attach { ALTER TABLE loads ATTACH PARTITION day_3 FOR VALUES IN (3); }

permutation explain declare attach fetch close
