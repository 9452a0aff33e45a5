-- A deleted document loses its custom id and keeps the id's hash, so that later writes under that id are known.
ALTER TABLE document ADD COLUMN former_id_hash bytea;
CREATE INDEX document_by_former_id ON document (member_id, former_id_hash) WHERE former_id_hash IS NOT NULL;

CREATE FUNCTION keep_former_id() RETURNS trigger LANGUAGE plpgsql AS
$$
BEGIN
    NEW.former_id_hash = sha256(convert_to(OLD.custom_id, 'UTF8'));
    RETURN NEW;
END
$$;
-- A trigger, so that it holds for the deletes of an older replica too.
CREATE TRIGGER former_id BEFORE UPDATE OF deleted_at ON document
    FOR EACH ROW WHEN (OLD.deleted_at IS NULL AND NEW.deleted_at IS NOT NULL) EXECUTE FUNCTION keep_former_id();

-- True once the store has made a part searchable, though it may still be drawing memories from it.
ALTER TABLE part ADD COLUMN searchable boolean;

-- True for a write that a client's retry stored, until the first attempt has arrived too.
ALTER TABLE part ADD COLUMN overtook boolean;

-- The turns that a conversation holds. A mark is a keyed hash of a turn and of all the turns before it.
CREATE TABLE conversation_turn (
    document_id text NOT NULL REFERENCES document,
    mark        text NOT NULL,
    PRIMARY KEY (document_id, mark)
);

-- The part that a forgotten memory came from, where the store keeps that part's text as chunks too.
ALTER TABLE forgotten_memory ADD COLUMN part_id text;
CREATE INDEX forgotten_memory_with_chunks ON forgotten_memory (side_id) WHERE part_id IS NOT NULL;

-- New parts that take the place of older text once they are stored: of one memory, or else of all the parts before them.
CREATE TABLE replacement (
    document_id    text    NOT NULL REFERENCES document,
    first_part     integer NOT NULL,
    last_part      integer NOT NULL,
    side_id        bigint  NOT NULL REFERENCES side,
    memory_id      text,
    memory_part_id text,
    PRIMARY KEY (document_id, first_part, last_part)
);

-- A replacement is as far along as the least of its parts. Deleting a correction does not bring back the memory that it
-- corrected, unless the store had refused it, which leaves a reason on its parts.

CREATE VIEW replacement_progress AS
    SELECT r.*, (
        SELECT CASE
                        WHEN EXISTS (SELECT FROM document WHERE id = r.document_id AND deleted_at IS NOT NULL)
                THEN CASE WHEN r.memory_id IS NULL OR bool_or(p.reason IS NOT NULL) THEN 'DISCARDED' ELSE 'STORED' END

            WHEN bool_or(p.state = 'FAILED' AND NOT EXISTS (
                SELECT FROM outbox WHERE document_id = p.document_id AND target = p.id)) THEN 'DISCARDED'
            WHEN bool_or(p.state = 'FAILED') THEN 'FAILED'
            WHEN bool_or(p.state = 'ACCEPTED') THEN 'QUEUED'
            WHEN bool_or(p.state = 'DELIVERED' AND p.searchable IS NOT TRUE) THEN 'DELIVERED'
            ELSE 'STORED' END
        FROM part p WHERE p.document_id = r.document_id AND p.number BETWEEN r.first_part AND r.last_part) AS progress
    FROM replacement r;

-- The parts that a patch has set aside: the old ones while it goes well, and its own once it has failed.
CREATE VIEW part_set_aside AS
    SELECT p.id, p.document_id, p.number >= r.first_part AS refused
    FROM replacement_progress r JOIN part p ON p.document_id = r.document_id
    WHERE r.memory_id IS NULL AND CASE WHEN r.progress IN ('FAILED', 'DISCARDED')
        THEN p.number BETWEEN r.first_part AND r.last_part ELSE p.number < r.first_part END;

-- Earlier quarantines name their maker only in words, so each counts as an admin's unless a mere owner has that name.
ALTER TABLE quarantine ADD COLUMN by_admin boolean NOT NULL DEFAULT true;
UPDATE quarantine q SET by_admin = false
WHERE EXISTS (SELECT FROM member m JOIN held_role r ON r.member_id = m.id
        WHERE m.name = q.created_by AND r.team_id = q.team_id AND r.role = 'OWNER')
    AND NOT EXISTS (SELECT FROM member m JOIN held_role r ON r.member_id = m.id
        WHERE m.name = q.created_by AND r.role = 'ADMIN')
    AND q.created_by <> 'admin token';

CREATE TRIGGER removal AFTER INSERT OR DELETE ON replacement
    FOR EACH ROW EXECUTE FUNCTION note_change('REMOVALS', 'side_id');
