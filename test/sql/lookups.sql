-- pick, order_by, asof, nearest, tolerance and defaults.
\i test/include/builders.sql
CREATE TABLE d (g int, t int);
INSERT INTO d VALUES (1, 5), (1, 20), (1, 99), (2, 20), (3, 20), (NULL, 20), (1, NULL);
CREATE TABLE m (id int, g int, t int, v varchar(8));
INSERT INTO m VALUES (1, 1, 10, 'ten'), (2, 1, 30, NULL), (3, 1, 30, 'again'), (4, 2, NULL, 'undated'),
	(5, NULL, 20, 'loose'), (6, 3, 20, 'equal'), (7, 1, NULL, 'undated');
CREATE TABLE indexed AS TABLE m;
CREATE INDEX ON indexed (g);

-- The text: a LATERAL, or a choice for each key where t2 has to be read whole anyway.
SELECT joiner.sql('d', 'm', 'left', 'g', asof => 't1.t >= t2.t', tolerance => '15', order_by => 'id', columns => 'v');
SELECT joiner.sql('d', 'm', keys => 'g', nearest => 't', columns => 'v');
SELECT joiner.sql('d', 'indexed', 'left', 'g', pick => 'last', order_by => 't2.t', columns => 'v', defaults => '{"v": "none"}');
SELECT joiner.sql('d', 'm', 'left', 'g', condition => 'id > 1 AND t1.t > 1', pick => 'last', order_by => 't2.t', columns => 'v');
SELECT joiner.sql('d', 'SELECT generate_series(1, 9) AS t', asof => 't1.t > t2.t');

-- A file or a volatile function is read once, wherever in t2 it is.
SELECT joiner.create_view('over_file', joiner.csv(data => E'g,t\n1,2\n', types => 'g int, t int'));
CREATE VIEW over_random AS SELECT t, random() FROM m;
CREATE VIEW over_table AS TABLE m;
SELECT source, joiner.sql('d', source, asof => 't1.t >= t2.t') ~ 'MATERIALIZED' AS once
FROM unnest(ARRAY['over_file', 'over_random', 'TABLE over_random', 'SELECT m.t FROM over_file JOIN m USING (g)',
	'over_table', 'SELECT t FROM m, generate_series(1, 2)']) source;
DROP VIEW over_file, over_random, over_table;

CREATE FOREIGN DATA WRAPPER unread;
CREATE SERVER unread FOREIGN DATA WRAPPER unread;
CREATE FOREIGN TABLE far (id int, g int) SERVER unread;
CREATE VIEW over_m AS TABLE m;
CREATE VIEW over_indexed AS TABLE indexed;
SELECT source, substring(joiner.sql('d', source, keys => 'g', pick => 'any') FROM 'LATERAL|DISTINCT ON')
FROM unnest(ARRAY['m', 'over_m', 'SELECT * FROM over_m', 'SELECT 1 AS g', 'SELECT g, random() FROM indexed',
	'SELECT id AS g FROM indexed', 'indexed', 'over_indexed', 'SELECT * FROM over_indexed', 'far',
	'TABLE indexed UNION ALL TABLE indexed']) source;
DROP FOREIGN DATA WRAPPER unread CASCADE;

-- Both give the same rows.  The last row is by default one with a NULL, and a NULL that was found is no miss.
SELECT pick, order_by, count(DISTINCT found), min(found)
FROM (VALUES ('first', 't2.t'), ('last', 't2.t'), ('last', 't2.t NULLS FIRST, id DESC'), ('first', 't2.t DESC'),
	('first', 't2.t USING >, id'), ('last', 't2.t USING >'), ('last', 'length(v), id')) choices (pick, order_by),
	unnest('{m, indexed}'::text[]) source,
	body(joiner.sql('SELECT generate_series(1, 4) AS g', source, 'left', 'g', pick => pick, order_by => order_by,
					columns => 't1.g, id, v', defaults => '{"v": "none"}')) found
GROUP BY 1, 2 ORDER BY 1, 2;
SELECT body(joiner.sql('SELECT DISTINCT g FROM d', 'm', 'Master Outer', 'g', pick => 'ANY', nulls => 'match', columns => 't1.g, t2.g'));
SELECT body(joiner.sql('d', 'm', 'normal', 'g', pick => 'first', order_by => 'abs(t1.t - t2.t), id', columns => 't1.*, id'));

-- As-of and nearest stay inside their group, and a NULL matches nothing.
SELECT asof, body(joiner.sql('d', 'm', keys => 'g', asof => asof, order_by => 'id DESC', columns => 't1.*, id'))
FROM unnest(ARRAY['t1.t >= t2.t', 't1.t > t2.t', 't1.t <= t2.t', 't1.t < t2.t', 't2_t > t1_t', 't1.t - 10 >= t2.t']) asof;
SELECT tolerance, body(joiner.sql('d', 'm', keys => 'g', nearest => 't', tolerance => tolerance, nulls => 'match',
								  order_by => 'id DESC', columns => 't1.*, id'))
FROM unnest('{NULL, 10, 9, 0}'::text[]) tolerance;
SELECT result(joiner.sql('{"t1": "SELECT 21 AS at", "t2": "m", "nearest": "t = at", "tolerance": 1, "type": "left",
						   "defaults": {"id": 0}, "indicator": "side", "if_empty": "error"}'));

-- The distance is the difference, whatever the type does when a tolerance is added to it.
SET timezone = 'Europe/Berlin';
SET datestyle = 'ISO';
SELECT a, b, tolerance,
	body(joiner.sql(t1, t2, asof => 'a >= b', tolerance => tolerance)) <> 'no rows' AS asof,
	body(joiner.sql(t2, t1, asof => 'a >= b', tolerance => tolerance)) <> 'no rows' AS forward,
	body(joiner.sql(t1, t2, nearest => 'a = b', tolerance => tolerance)) <> 'no rows' AS nearest
FROM (VALUES ('time ''00:02''', 'time ''00:01''', '5 minutes'),
	('timestamptz ''2024-10-27 12:00''', 'timestamptz ''2024-10-26 12:00''', '1 day'),
	('timestamptz ''2024-10-27 12:00''', 'timestamptz ''2024-10-26 12:00''', '25 hours'),
	('timestamp ''2023-03-01''', 'date ''2023-01-30''', '1 month'),
	('timestamp ''2023-03-01''', 'timestamp ''2023-01-01''', '100000 years'),
	('date ''2024-03-01''', 'date ''2024-02-27''', '3'), ('date ''2024-03-01''', 'date ''2024-02-26''', '3'),
	('date ''2024-03-01''', 'date ''2024-02-26''', '2000000000'),
	('1.1::float8', '1.0::float8', '0.1'), ('1.1', '1', '0.1'),
	('2147483647', '-2147483647', '5'), ('-2147483647', '-2147483648', '5'), ('32767::int2', '32766::int2', '5'),
	('interval ''1 day''', 'interval ''23 hours''', '1 hour'), ('inet ''10.0.0.9''', 'inet ''10.0.0.1''', '8')
	) cases (a, b, tolerance), format('SELECT %s AS a', a) t1, format('SELECT %s AS b', b) t2;
SELECT body(joiner.sql('SELECT 2000000000 AS t', 'VALUES (-2000000000), (-2100000000)', nearest => 't = column1'));

-- Matches are ordered, and keys grouped, as they are compared.
CREATE TABLE words (word text COLLATE "POSIX");
INSERT INTO words VALUES ('a'), ('c');
SELECT joiner.sql('words', 'SELECT ''b'' AS other', asof => 'word >= other') ~ 'ORDER BY \(t2.other COLLATE "POSIX"\) DESC';
SELECT body(joiner.sql($$SELECT timestamptz '2024-03-31 03:30' AS k$$,
					   $$VALUES (timestamp '2024-03-31 02:30'), ('2024-03-31 03:30')$$,
					   keys => 'k = column1', pick => 'first', order_by => 'column1', columns => 'column1'));

-- A volatile source runs once, and a temporary table is not hidden by the name that it is given.
CREATE SEQUENCE counter;
CREATE TEMP TABLE t2_rows AS SELECT 10 AS wanted;
SELECT body(joiner.sql('d', 'SELECT t, nextval(''counter'') AS n FROM m', asof => 't1.t >= t2.t',
					   condition => 't2.t IN (TABLE t2_rows)', columns => 'n'));
SELECT currval('counter');
DROP TABLE t2_rows;

-- Defaults take the column's type, and work with any join that keeps t1's unmatched rows.
CREATE DOMAIN positive AS int CHECK (VALUE > 0);
CREATE TABLE typed (g int, price numeric(5, 2), "Tags" text[], note jsonb, size positive, present date);
INSERT INTO typed VALUES (1, NULL, NULL, NULL, NULL, NULL), (9, NULL, NULL, NULL, NULL, NULL);
\set defaults '{"t2_g": -1, "t2_price": 0, "tags": ["a,b", null], "note": "it''s", "size": 1, "present": null}'
SELECT result(joiner.sql('VALUES (1), (2)', 'typed', 'full', 'column1 = g', defaults => :'defaults'));
SELECT type FROM joiner.columns(joiner.sql('d', 'typed', 'left', 'g', columns => 'price, size', defaults => '{"price": 0, "size": 1}'));
SELECT * FROM joiner.join('VALUES (1), (2)', 'typed', 'master outer', 'column1 = g', expect => 'm:1', defaults => '{"price": 0}')
	AS t(column1 int, price numeric, t2_price text) ORDER BY 1;
SELECT body(joiner.sql('VALUES (1), (2)', 'typed', 'detail outer', master => 't1', condition => 'column1 = g AND t2 IS DISTINCT FROM NULL',
					   columns => 'column1, price AS cost', defaults => '{"cost": 7}'));

-- Arguments that do not go together, or would have no effect.
CREATE FUNCTION refusal(arguments jsonb) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
	PERFORM joiner.sql('{"t1": "d", "t2": "m", "type": "left", "keys": "g"}' || arguments);
	RETURN 'accepted';
EXCEPTION WHEN OTHERS THEN
	RETURN SQLSTATE || ' ' || SQLERRM;
END $$;
SELECT arguments, refusal(arguments) FROM jsonb_array_elements('[
	{"pick": "all", "type": "full", "master": "t1"}, {"pick": "any", "master": "auto", "sorted": false},
	{"pick": "best"}, {"pick": "first"}, {"order_by": "id"}, {"pick": "any", "order_by": "id"}, {"tolerance": "1"},
	{"pick": "any", "type": "right"}, {"pick": "any", "type": "semi"}, {"pick": "any", "type": "detail outer"},
	{"nearest": "t", "type": "cross", "keys": null}, {"pick": "any", "keys": null},
	{"pick": "any", "master": "t2"}, {"nearest": "t", "sorted": true}, {"nearest": "t", "expect": "m:1"},
	{"nearest": "t", "asof": "t1.t > t2.t"}, {"nearest": "t", "pick": "any"}, {"nearest": "t", "pick": "all"},
	{"pick": "last", "order_by": "1"}, {"pick": "last", "order_by": "t"}, {"pick": "last", "order_by": "idd"},
	{"pick": "last", "order_by": ""}, {"pick": "last", "order_by": "id LIMIT 2"}, {"pick": "last", "order_by": "id; SELECT 1"},
	{"pick": "last", "order_by": "count(*)"}, {"pick": "last", "order_by": "to_json(id)"},
	{"asof": "t1.t = t2.t"}, {"asof": "t1.t > t2.t AND true"}, {"asof": "t1.t > 5"}, {"asof": "t2.t > id"},
	{"asof": "t1.t + id > t2.t"}, {"asof": "(t1.g, t1.t) > (t2.g, t2.t)"}, {"asof": "t1.t > v"}, {"asof": "t1.x > t2.t"},
	{"asof": "t1.t::text > v", "tolerance": "1"}, {"nearest": "g, t"}, {"nearest": "t1.t > t2.t"}, {"nearest": "t = v"},
	{"nearest": "t", "tolerance": "-1"}, {"nearest": "t", "tolerance": "0.5"}, {"asof": "t1.t * 1.0 > t2.t", "tolerance": "nan"},
	{"defaults": {"v": "x"}, "type": "inner"}, {"defaults": {"v": "x"}, "type": "right"}, {"defaults": [1]},
	{"defaults": {"vv": "x"}}, {"defaults": {"t": 1}}, {"defaults": {"t1_t": 1}}, {"defaults": {"side": "x"}, "indicator": "side"},
	{"defaults": {"v": "x", "V": "y"}}, {"defaults": {"id": "x"}}, {"defaults": {"v": "far too long"}}]') arguments;

-- The elements of a default's array are read as their own type.
SELECT * FROM joiner.join('SELECT 1 k', 'SELECT 2 k, NULL::int[] i, NULL::jsonb[] j, NULL::text[] t', 'left', 'k',
	defaults => '{"i": [[1, 2], [3, null]], "j": ["1", true, [2], null], "t": ["a\"\\", "NULL"]}') t(i int[], j jsonb[], t text[]);
:finish
