-- Fields become values only as "types" and the options say.
\pset null -
\set SHOW_CONTEXT never
SET DateStyle = 'ISO, DMY';
SET TimeZone = 'UTC';

-- One value through a file: the result, or the SQLSTATE and the option that the hint names first.
CREATE FUNCTION pg_temp.read(value text, type text, mark text = NULL, format text = NULL)
RETURNS text LANGUAGE plpgsql AS $$
DECLARE
	result text;
BEGIN
	EXECUTE format('SELECT v::text FROM (%s) t', joiner.csv(data => E'k;v\n1;' || value,
		types => 'v ' || type, decimal_mark => mark, date_format => format)) INTO result;
	RETURN result;
EXCEPTION WHEN OTHERS THEN
	GET STACKED DIAGNOSTICS result = PG_EXCEPTION_HINT;
	RETURN SQLSTATE || ' ' || substring(result, 'decimal_mark|date_format|null_string|types');
END $$;

SELECT value, pg_temp.read(value, 'numeric') AS "default", pg_temp.read(value, 'numeric', '.') AS point,
	pg_temp.read(value, 'numeric', ',') AS comma
FROM unnest(ARRAY['1.5', '1,5', '1.234', '1,234', '0.123', '1.2345', '-1.234.567,5', '1,234,567.5',
	'1 234,5', E'1\u00A0234,5', '1''234.5', '12,34,5', '1,5e3', ' 7 ', '', '""', ' ', 'n/a', '5%']) value;

-- A typographic minus is a minus.
SELECT pg_temp.read(E'\u22127', 'int') AS whole, pg_temp.read(E' \u22121 234,5', 'float8', ',') AS comma,
	pg_temp.read(E'\u22121,5', 'numeric') AS no_mark, pg_temp.read(E'\u2212-7', 'int') AS twice;

-- Full-width digits are digits, but text keeps them.
SELECT pg_temp.read('－１２３４．５', 'numeric') AS number, pg_temp.read('１，２３４', 'int', '.') AS whole,
	pg_temp.read('１，５', 'numeric') AS no_mark, pg_temp.read('２０２４／０２／０１', 'date') AS day,
	pg_temp.read('１２', 'varchar') AS text;

-- 1.234 is in doubt only among semicolons, and only until the column has shown a decimal point.
SELECT joiner.json_rows(joiner.csv(data => data, types => 'v numeric'))
FROM unnest(ARRAY[E'k,v\n1,1.234', E'k;v\n1;1.5\n2;1.234']) data;

-- The short cut for plain dates agrees with the server, on leap days and at the ends of months.
SELECT count(*) AS days, count(*) FILTER (WHERE f.day = date '1895-12-31' + f.n) AS equal
FROM joiner.rows(joiner.csv(header => false, types => 'n int, day date', data => (
	SELECT string_agg(n || ',' || date '1895-12-31' + n, E'\n') FROM generate_series(1, 40000) n))) f(n int, day date);
SELECT value, pg_temp.read(value, 'date')
FROM unnest('{1900-02-29,2024-04-31,2024-13-01,2024-00-01,2024-01-00,0000-01-01,2024-0x-01}'::text[]) value;

SELECT value, pg_temp.read(value, 'date') AS "default",
	pg_temp.read(value, 'date', format => 'DD/MM/YYYY') AS day_first,
	pg_temp.read(value, 'date', format => 'MM/DD/YYYY') AS month_first
FROM unnest(ARRAY['2024-02-01', '2024/02/01', '20240201', '1 Feb 2024', 'February 1, 2024',
	'01/02/2024', '1/2/2024', '13/02/2024', '01/02/24', '01/02/2024x', '01-Feb-24', '45323', 'today',
	'infinity', '2024-02-30', '01/02/2024 00:00', '01/02/2024 10:30', '2024-02-01 10:30']) value;

SELECT value, pg_temp.read(value, 'timestamptz') AS "default",
	pg_temp.read(value, 'timestamptz', format => 'DD.MM.YYYY') AS date_only,
	pg_temp.read(value, 'timestamptz', format => 'DD.MM.YYYY HH24:MI') AS with_time
FROM unnest(ARRAY['2024-02-01T10:30:00+02', '01.02.2024', '01.02.2024 10:30',
	'01.02.2024 1:30:15.5 PM +01']) value;
SELECT pg_temp.read('01.02.24', 'date', format => 'DD.MM.YY'),
	pg_temp.read('2024-01-02', 'date', format => 'YYYY-DD-MM'),
	pg_temp.read('01022024103015', 'timestamp', format => 'DDMMYYYYHH24MISS');

SELECT value, pg_temp.read(value, 'int') AS "default", pg_temp.read(value, 'int', '.') AS point
FROM unnest(ARRAY['12.0', '12.000', '12.5', '12.01', '12.', '#DIV/0!', '(12)',
	'007', '-7', '999999999', '2147483647', '2147483648']) value;
SELECT value, pg_temp.read(value, 'bigint')
FROM unnest('{999999999999999999,9223372036854775807,9223372036854775808}'::text[]) value;

CREATE DOMAIN pg_temp.positive AS numeric NOT NULL CHECK (VALUE > 0);
SELECT type, value, pg_temp.read(value, type, ',')
FROM (VALUES ('int', '1,0'), ('int', '1,5'), ('int', '1.000'), ('smallint', '40000'), ('numeric(4, 1)', '1,5'),
	('varchar(2)', 'abc'), ('varchar(2)', '""'), ('boolean', 'yes'), ('int[]', '{1,2}'),
	('bytea', '\x01'), ('double precision', '1,5'), ('positive', '1,5'), ('positive', '-1'),
	('positive', '')) v(type, value);

-- The messages in full.
SELECT joiner.json_rows(joiner.csv(data => E'id;amount\n1;2\n2;3,5\n', types => 'amount numeric'));
SELECT joiner.json_rows(joiner.csv(data => E'id,day\n1,01.02.2024\n', types => 'day date'));
SELECT joiner.json_rows(joiner.csv(data => E'id\nN/A\n', types => 'id int'));
SELECT joiner.json_rows(joiner.csv(data => E'day\n2021-02-30\n', types => 'day date'));
SELECT pg_temp.read('2021-02-30', 'date', format => 'DD/MM/YYYY'), pg_temp.read('30 Feb 2021', 'date'),
	pg_temp.read('2021-02-03 25:00', 'timestamp'), pg_temp.read('30022021', 'date');

-- Nothing is made up for a zero or a missing digit, and no time is dropped.
SELECT value, format, pg_temp.read(value, 'date', format => format)
FROM (VALUES ('01/00/2024', 'DD/MM/YYYY'), ('0/2/2024', 'DD/MM/YYYY'), ('1/1/2000', 'DD/MM/YYYY'),
	('10/01/2010', 'FMDD/FMMM/YYYY'), ('01/01/00', 'DD/MM/YY'), ('00 Feb 2024', 'DD Mon YYYY'),
	('20240000', 'YYYYMMDD'), ('20240200', 'YYYYMMDD'), ('20000101', 'YYYYMMDD'),
	('01/02/202', 'DD/MM/YYYY'), ('01/02/0202', 'DD/MM/YYYY'),
	('20240201T103000', NULL), ('20240201T000000', NULL), ('2024-02-01 1030', NULL), ('today 1030', NULL),
	('Thursday February 1 2024', NULL)) v(value, format);
SELECT pg_temp.read('202401200900', 'timestamp', format => 'YYYYMMDDHH12MI'),
	pg_temp.read('00.01.2024 10:00', 'timestamp', format => 'DD.MM.YYYY HH24:MI'), pg_temp.read('today 1030', 'timestamp');

-- Without separators, a missing digit could belong to any field.  Spaces or FM show where the fields end.
SELECT value, format, pg_temp.read(value, 'date', format => format)
FROM (VALUES ('240131', 'YYYYMMDD'), ('2020115', 'YYYYMMDD'), ('2020115 00:00', 'YYYYMMDD HH24:MI'),
	('0110202', 'DDMMYYYY'), ('10124', 'ddmmyy'), ('50111', 'YYMMDD'), ('240131', 'YYMMDD'),
	('20241', 'YYYYMM'), ('2024015', 'YYYYMMFMDD'), ('2020 01 01', 'YYYYMMDD'), ('202410 1', 'YYYYMMDD'),
	('10 01 2021', 'DDMMYYYY'), ('Thu 2024 02 01', NULL), ('Thu 01 02 2024', NULL)) v(value, format);
SELECT value, format, pg_temp.read(value, 'timestamp', format => format)
FROM (VALUES ('2024 00 15', 'YYYYMMDD'), ('202403 00', 'YYYYMMDD'), ('202400 15', 'YYYYMMDD'), ('00 03 2024', 'DDMMYYYY'),
	('10:00 00.03.2024', 'HH24:MI DD.MM.YYYY'), ('10:00 01.10.2020', 'HH24:MI DD.MM.YYYY'),
	('10.01.2000 10:00:00.120000', 'DD.MM.YYYY HH24:MI:SS.FF3'), ('29.02.2000 10:00 -01', 'DD.MM.YYYY HH24:MI TZH'),
	('101241030', 'DDMMYYHH24MI'), ('1001241030', 'DDMMYYHH24MI'), ('2024111103000', 'YYYYMMDDHH24MISS'),
	('20241101 103000', 'YYYYMMDDHH24MISS'), ('10124', 'FXDDMMYY'), ('100124', 'FXDDMMYY'),
	('2024-01-02 130', 'YYYY-MM-DD HH24MI'), ('2024-01-02 0130', 'YYYY-MM-DD HH24MI'), ('2024-1-2 01 30', 'YYYY-MM-DD HH24MI'),
	('2 May 2024 10305', 'DD FMMonth YYYY HH24MISS'), ('2 May 2024 103005', 'DD FMMonth YYYY HH24MISS'),
	('10:30 2024111', 'HH24:MI YYYYMMDD'), ('501', 'YYMM'), ('202432', 'YYYYDDD'), ('2024-01-02 360', 'YYYY-MM-DD SSSS'),
	('19:28:37.058 06032022', 'HH24:MI:SS.MS DDMMYYYY'), ('Thu20240215', 'DyYYYYMMDD'), ('120 150224', '"120" DDMMYY'),
	('199612074805', 'YYYYMMDDSSSSS'), ('Issued 2024115', '"Issued" YYYYMMDD'), ('4 2024115', 'D YYYYMMDD'),
	('102022.860028 2024115', 'HH24MISS.US YYYYMMDD'), ('05:25 +00:00 10025', 'HH24:MI TZH:TZM DDMMYY'),
	('2024-02-01 allballs', NULL),
	('Thu today 1030', NULL), ('1030 today', NULL), ('-infinity', NULL)) v(value, format);

-- Whatever to_char writes is read back, with any fields before those that run together.
SELECT count(*) AS values, count(*) FILTER (WHERE pg_temp.read(to_char(at, format), 'timestamp', format => format) IS DISTINCT FROM at::text) AS misread
FROM generate_series(timestamp '2001-01-01 01:01:01', '2030-01-01', '1111 days 3:07:11') AS at,
	unnest(ARRAY['', 'FX', 'Dy', 'FMDay, ', 'D ', 'Q ', '"Issued" ', '"No. 120" ']) AS prefix,
	unnest(ARRAY['YYYYMMDDHH24MISS', 'ddmmyy"T"hh24miss', 'DDMonYYYY HH12MISSAM', 'YYYYDDD SSSS', 'HH24MISS.MS MMDDYYYY',
		'HH24:MI:SS.FF2 YYMMDD', 'FMDD FMMonth YYYY HH24MISSUS', 'YYYYMMDDSSSSS']) AS fields,
	concat(prefix, fields) AS format;
SELECT joiner.json_rows(joiner.csv(data => E'day\n240131\n', types => 'day date', date_format => 'YYYYMMDD'));

-- Money follows decimal_mark, not lc_monetary.
SET lc_monetary = 'C';
SELECT pg_temp.read('1.234', 'money', ','), pg_temp.read('$1.234,5', 'money', ','), pg_temp.read('$1,234.5', 'money', '.');

-- Names in "types".
SELECT joiner.csv(data => 'ID,Unit Price,Order', types => 'ID int, "Unit Price" numeric(9,2), order date');
SELECT joiner.csv(data => 'amount', types => 'amuont int');
SELECT joiner.csv(data => 'unit price', types => 'unit price int');
SELECT joiner.csv(data => 'a', types => 'a');
SELECT joiner.csv(data => 'a', types => 'a int, a text');
SELECT joiner.csv(data => 'a', types => 'a record');
SELECT joiner.csv(data => 'a', types => 'a int); SELECT (1');
