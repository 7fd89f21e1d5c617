-- Two tables of 2M rows to look things up in, and tables of random keys to look up.

CREATE TABLE accounts AS
SELECT id, scatter(id) AS code, 1 + id / 20 AS branch, draw(100000) AS agent, draw(1000) AS value
FROM generate_series(1, 2000000) AS id;
CREATE TABLE dossiers AS SELECT *, repeat(md5(id::text), 6) AS notes FROM accounts;

ALTER TABLE accounts ADD PRIMARY KEY (id);
ALTER TABLE dossiers ADD PRIMARY KEY (id);
CREATE INDEX ON accounts (branch); -- a key's 20 rows lie together
CREATE INDEX ON accounts (agent); -- or all over the table

SELECT format('CREATE TABLE picks_%s AS SELECT id, scatter(id) AS code, draw(100000) AS party, scatter(draw(1000)) AS kind
               FROM (SELECT draw(2000000) AS id FROM generate_series(1, %1$s)) AS drawn', size)
FROM unnest('{1, 10, 100, 1000, 5000, 20000, 100000, 2000000}'::int[]) AS size \gexec

CREATE TABLE picks_in_order AS SELECT * FROM picks_100000 ORDER BY id;
CREATE TABLE kinds AS SELECT scatter(n) AS kind FROM generate_series(1, 1000) n;
CREATE TABLE kinds_twice AS TABLE kinds UNION ALL TABLE kinds;
