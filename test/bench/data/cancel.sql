-- "id" is in order and "key" is not.  memory.sql has the same "huge" and "small".

CREATE TABLE large AS
SELECT n AS id, draw(1000000000) AS key, draw(1000000000) AS other FROM generate_series(1, 2000000) n;
CREATE TABLE small AS
SELECT n * 100000 AS id, draw(1000000000) AS key, draw(1000000000) AS other FROM generate_series(1, 4) n;
ALTER TABLE large ADD PRIMARY KEY (id);
CREATE TABLE huge AS
SELECT generate_series(1, 20000000) AS id, draw(1000000000) AS key, draw(1000000000) AS other;
ALTER TABLE huge ADD PRIMARY KEY (id);
