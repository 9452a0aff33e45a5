-- A search takes a segment's blocks from the latest back, and stops at the first that is too old for its page.
DROP INDEX audit_block_segment;
CREATE INDEX audit_block_by_time ON audit_block (segment, latest);
