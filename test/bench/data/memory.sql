-- The large inputs are generated as they are read, which takes no memory.

CREATE FUNCTION numbers(last int) RETURNS TABLE (n int) LANGUAGE sql IMMUTABLE AS 'SELECT generate_series(1, last)';

CREATE VIEW sparse_20m AS SELECT n * 1000003::bigint AS key, n AS value FROM numbers(20000000);
CREATE VIEW sparse_probes AS SELECT n * 20000060::bigint AS probe FROM numbers(1000000);
CREATE VIEW one_key_20m AS SELECT n / 30000000 AS key, n AS value FROM numbers(20000000);
CREATE VIEW ranges_4m AS SELECT n * 10 AS low, n * 10 + 5 AS high, n AS value FROM numbers(3850000);
CREATE VIEW range_probes AS SELECT n * 1000 + 2 AS probe FROM numbers(38500);
CREATE VIEW few_probes AS SELECT n - 1 AS probe FROM numbers(2);

CREATE TABLE thousand AS SELECT n FROM numbers(1000);
CREATE TABLE hundred AS SELECT n FROM numbers(100);
CREATE TABLE devices AS SELECT scatter(n) AS key, n AS value FROM numbers(2000000);
CREATE TABLE readings AS SELECT scatter(n) AS key FROM numbers(4000000);

-- As in cancel.sql.
CREATE TABLE huge AS SELECT n AS id, draw(1000000000) AS key, draw(1000000000) AS other FROM numbers(20000000);
ALTER TABLE huge ADD PRIMARY KEY (id);
CREATE TABLE small AS SELECT n * 100000 AS id, draw(1000000000) AS key, draw(1000000000) AS other FROM numbers(4);
