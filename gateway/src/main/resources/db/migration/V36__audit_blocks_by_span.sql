-- With both ends in the index, a search of an earlier time passes over the later blocks without reading their rows.
DROP INDEX audit_block_by_time;
CREATE INDEX audit_block_by_span ON audit_block (segment, latest, earliest);
