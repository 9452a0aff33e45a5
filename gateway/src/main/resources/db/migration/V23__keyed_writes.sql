-- A write that came with a key of its client's is looked up by that key, however old it is.
CREATE INDEX part_by_client_key ON part (retry_key) WHERE retry_key LIKE 'key:%';
