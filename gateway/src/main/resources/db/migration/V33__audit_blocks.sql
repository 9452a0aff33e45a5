-- An inbox row now holds a whole commit group, an event to a line, under one tag. It lives for a second, so it is not
-- worth compressing. audit_append stays, for the replicas of an earlier release during an upgrade.
ALTER TABLE audit_inbox
    ADD events integer NOT NULL DEFAULT 1,
    ALTER body SET STORAGE EXTERNAL,
    SET (toast_tuple_target = 8160, toast.autovacuum_vacuum_scale_factor = 0, toast.autovacuum_vacuum_threshold = 10000);

-- A function, for the sake of its lock timeout: a client that gives up cannot roll back while its statement waits.
CREATE FUNCTION audit_append_group(lines text, tag text, events integer) RETURNS void
    LANGUAGE plpgsql SET lock_timeout = '2s' AS
$$
BEGIN
    INSERT INTO audit_inbox (body, tag, events) VALUES (lines, tag, events);
    IF NOT FOUND THEN
        RAISE EXCEPTION 'The audit inbox took no rows';
    END IF;
END
$$;

-- What was sealed a row at a time stays where it is until it expires. The new names stop an earlier release from
-- sealing, and from giving a search or an exposure list that lacks the events in blocks.
ALTER TABLE audit_event RENAME TO audit_released_event;
ALTER TABLE audit_receipt RENAME TO audit_released_receipt;
ALTER TABLE audit_segment ADD in_blocks boolean NOT NULL DEFAULT false;

-- The chain, up to 64 events to a row. Only the last block is ever written again, until it is full.
CREATE TABLE audit_block (
    first_seq     bigint      PRIMARY KEY,
    last_seq      bigint      NOT NULL,
    earliest      timestamptz NOT NULL,
    latest        timestamptz NOT NULL,
    segment       integer     NOT NULL REFERENCES audit_segment ON DELETE CASCADE,
    previous_hash text        NOT NULL,
    hash          text        NOT NULL,
    events        bytea       NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 500,
        toast.autovacuum_vacuum_scale_factor = 0.01, toast.autovacuum_vacuum_threshold = 500);

ALTER TABLE audit_block ALTER events SET STORAGE EXTERNAL, ALTER events SET STATISTICS 0;
CREATE INDEX audit_block_segment ON audit_block (segment, first_seq);

-- The fields that say who called and from where, once for each segment. Blocks and the index refer to them by number.
CREATE TABLE audit_caller (
    segment integer NOT NULL REFERENCES audit_segment ON DELETE CASCADE,
    number  integer NOT NULL,
    digest  uuid    NOT NULL,
    fields  text    NOT NULL,
    PRIMARY KEY (segment, number),
    UNIQUE (digest, segment)
);

-- The search and exposure index. A run covers consecutive events, and small runs are merged into larger ones.
CREATE TABLE audit_index_run (
    id        bigint  GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    first_seq bigint  NOT NULL,
    segment   integer NOT NULL REFERENCES audit_segment ON DELETE CASCADE,
    weight    integer NOT NULL
);

CREATE INDEX audit_index_run_segment ON audit_index_run (segment, first_seq);

-- A run's keys in order, each with the events that have it.
CREATE TABLE audit_index_page (
    run       bigint NOT NULL REFERENCES audit_index_run ON DELETE CASCADE,
    first_key bigint NOT NULL,
    last_key  bigint NOT NULL,
    entries   bytea  NOT NULL,
    PRIMARY KEY (run, last_key)
) WITH (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 500,
        toast.autovacuum_vacuum_scale_factor = 0.01, toast.autovacuum_vacuum_threshold = 500);

ALTER TABLE audit_index_page ALTER entries SET STATISTICS 0;
