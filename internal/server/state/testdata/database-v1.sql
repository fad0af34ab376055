-- Rows as format version 1 holds them.
INSERT INTO conversations VALUES ('abc', 'f1', 'hello', '2030-01-01', 42, 7);
INSERT INTO records VALUES ('abc', 0, '{"v":1,"type":"message","time":"2030-01-01T00:00:00Z","message":{"role":"user","parts":[{"kind":"text","text":"hello"}]}}');
INSERT INTO spending VALUES ('f1', '2030-01-01', 1.5);
UPDATE saved SET batch = 'b', mcp = 'd', env = 'e';
