-- The version of WordAnalysis that made a chunk's terms. The default also marks what an older replica writes meanwhile.
ALTER TABLE local_chunk ADD COLUMN analysis smallint NOT NULL DEFAULT 1;
CREATE INDEX local_chunk_outdated ON local_chunk (part_seq) WHERE analysis < 2;

-- What each chunk means. A row waits with nulls until the model has read its chunk, and goes if that is not in English.
CREATE TABLE local_vector (
    part_seq bigint  NOT NULL,
    side_id  bigint  NOT NULL,
    position integer NOT NULL,
    signs    bit(384),
    vector   bytea,
    PRIMARY KEY (part_seq, position),
    FOREIGN KEY (part_seq, position) REFERENCES local_chunk ON DELETE CASCADE
) WITH (autovacuum_vacuum_scale_factor = 0.05);

CREATE FUNCTION await_vectors() RETURNS trigger LANGUAGE plpgsql AS
$$
BEGIN
    INSERT INTO local_vector (part_seq, side_id, position) SELECT part_seq, side_id, position FROM added;
    RETURN NULL;
END
$$;
CREATE TRIGGER await_vectors AFTER INSERT ON local_chunk REFERENCING NEW TABLE AS added EXECUTE FUNCTION await_vectors();

INSERT INTO local_vector (part_seq, side_id, position) SELECT part_seq, side_id, position FROM local_chunk;

CREATE INDEX local_vector_waiting ON local_vector (part_seq) WHERE signs IS NULL;
-- A search reads a side's signs from this index alone, as far as the table has been vacuumed.
CREATE INDEX local_vector_signs ON local_vector (side_id, part_seq) INCLUDE (position, signs) WHERE signs IS NOT NULL;
