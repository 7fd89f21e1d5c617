-- A file's date_format and decimal_mark hold where only a column list gives the type.
\pset null -
SET DateStyle = 'ISO, MDY';
SET lc_monetary = 'C';
SELECT joiner.csv(data => E'id;d;a\n1;01/02/2024;1.234\n2;"";2,5\nall;none;n.a.\n',
				  date_format => 'DD/MM/YYYY', decimal_mark => ',') AS file \gset
CREATE TABLE ids (id text, a text);
INSERT INTO ids VALUES ('1', '1.234'), ('3', '1.500');
CREATE DOMAIN day AS date;

-- A row that the query drops is not converted.
SELECT * FROM joiner.rows(:'file') t(id text, d date, a numeric) WHERE id <> 'all';
SELECT * FROM joiner.rows(:'file') t(id text, d timestamp, a int) WHERE id = '1';
SELECT * FROM joiner.rows(:'file') t(id text, d day, a money) WHERE id = '1';
SELECT * FROM joiner.rows(:'file') t(d date);
SELECT * FROM joiner.rows(joiner.fixed(data => '01.02.241.234', layout => 'd varchar(8) 8, a text 5',
	date_format => 'DD.MM.YY', decimal_mark => ',')) t(d date, a numeric(6, 1));

-- In a call that is not inlined.
SELECT t.* FROM (SELECT format('SELECT * FROM (%s) f LIMIT 1', :'file') OFFSET 0) s(source),
	joiner.rows(source) t(d date, a float8);

-- Through joins, which still compare the text.  The table's column is cast as ever.
SELECT * FROM joiner.join(:'file', 'ids', keys => 'a') t(d date, t1_a numeric, t2_a numeric);
SELECT * FROM joiner.join('ids', joiner.sql(:'file', 'ids', 'semi', 'id'), 'left', 'id = t1_id',
	master => 't2', columns => 'id, d AS due') t(id int, due date) ORDER BY id;

-- Through views and queries that pass the value on unchanged.
SELECT joiner.create_view('file', :'file');
CREATE VIEW first AS SELECT a AS amount, d FROM file WHERE id = '1';
SELECT source, t.*
FROM unnest(ARRAY[
	'first',
	'WITH w AS MATERIALIZED (TABLE first) SELECT * FROM (TABLE w) s',
	'TABLE first UNION TABLE first',
	'SELECT amount, d FROM first GROUP BY 1, 2',
	'SELECT * FROM first x FULL JOIN first y USING (amount, d)',
	'SELECT nullif(amount, ''0'') amount, CASE WHEN true THEN d END d FROM first',
	'SELECT (SELECT amount), d::varchar COLLATE "C" FROM first']) source,
	joiner.rows(source) t(amount numeric, d date);

-- A computed value, and a file without the option, are cast as in SQL.
SELECT * FROM joiner.rows('SELECT trim(amount) amount FROM first') t(amount numeric);
SELECT * FROM joiner.rows(joiner.csv(data => E'a\n1.234\n', date_format => 'DD/MM/YYYY')) t(a numeric);

-- So is a column that only in part comes from such a file, but not in silence.
SELECT * FROM joiner.rows('SELECT amount FROM first UNION ALL SELECT a FROM ids') t(amount numeric);

-- A constant is not spelled as the file is.  It counts as another source, unless it reads alike.
SELECT * FROM joiner.join('ids', :'file', 'left', 'id', columns => 't2.a AS a', defaults => '{"a": 1.125}') t(a numeric) ORDER BY a;
SELECT * FROM joiner.rows($$SELECT d FROM first UNION ALL SELECT '03/04/2024'$$) t(d date);
SELECT * FROM joiner.join('ids', :'file', 'left', 'id', columns => 't2.a AS a, d',
	defaults => '{"a": 0, "d": "2000-03-04"}') t(a numeric, d date) ORDER BY a;

-- With the type in "types", the file's values and the default are each read in their own spelling.
SELECT * FROM joiner.join('ids', joiner.csv(data => E'id;a\n1;1.234\n', types => 'a numeric', decimal_mark => ','),
	'left', 'id', columns => 't2.a AS a', defaults => '{"a": 1.125}') t(a numeric) ORDER BY a;

DROP VIEW first, file;
DROP TABLE ids;
DROP DOMAIN day;
