-- In a nondeterministic collation, different bytes can be the same key.
\i test/include/node.sql
CREATE COLLATION caseless (provider = icu, locale = '@colStrength=secondary', deterministic = false);
CREATE TABLE words AS SELECT unnest(ARRAY['a', 'A', 'a ', U&'\00E9', U&'e\0301', 'e', NULL]) AS word;
SELECT type, name, compare(format(
	'SELECT * FROM words a JOIN words b ON a.word::%1$s COLLATE %2$I = b.word::%1$s AND MARK', type, name), few_rows => 2)
FROM unnest('{text, bpchar}'::text[]) AS type, unnest('{C, und-x-icu, caseless}'::text[]) AS name ORDER BY 1, 2;

-- The server hashes a name by its bytes, whatever the collation, so a name is then no key.
CREATE TABLE names AS SELECT n AS id, (CASE WHEN n <= 1000 THEN 'a' ELSE 'A' END || n % 1000)::name AS name FROM generate_series(1, 1600) AS n;
ANALYZE names;
SELECT compare('SELECT a.id, b.id FROM names a JOIN names b ON a.name IS NOT DISTINCT FROM b.name COLLATE caseless AND MARK
                WHERE a.id <= 50 AND b.id BETWEEN 1001 AND 1100');
SELECT count(DISTINCT name COLLATE caseless) FROM names WHERE id > (SELECT 0);
:finish
