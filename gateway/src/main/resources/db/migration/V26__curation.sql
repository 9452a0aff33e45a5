-- A shared note's text as it stood when this part was its newest. It is kept when the note is changed, superseded or made a
-- standing note, because a store holds only the current text.
CREATE TABLE note_version (
    document_id   text    NOT NULL REFERENCES document,
    number        integer NOT NULL,
    -- The part with which the text starts, so that a quarantine of any token that wrote in it can hide it.
    -- Null for a version from before an import.
    first_number  integer,
    side_id       bigint  NOT NULL REFERENCES side,
    text          text    NOT NULL,
    standing      boolean NOT NULL DEFAULT false,
    successor_id  text REFERENCES document,
    -- True once the store has the successor, and this note's own parts have been taken out of it.
    retired       boolean NOT NULL DEFAULT false,
    -- For a version from before an import, which has no part and a number below 1: who wrote it and when, as the file says.
    byline        text,
    written_at    timestamptz,
    PRIMARY KEY (document_id, number)
);
CREATE INDEX note_version_standing ON note_version (side_id) WHERE standing;
CREATE INDEX note_version_superseded ON note_version (side_id, retired) WHERE successor_id IS NOT NULL;

-- Standing and superseded are said of one exact text. They lapse when the note changes, and hold again if the store refuses the change.
CREATE VIEW current_version AS
    SELECT v.* FROM note_version v
    WHERE v.number = (SELECT max(number) FROM part WHERE document_id = v.document_id AND reason IS NULL);

-- What is known of a document on a review side, beyond its being there. Versions are numbers of parts.
CREATE TABLE review (
    document_id      text PRIMARY KEY REFERENCES document,
    -- The shared note that it would replace the text of, or supersede.
    target_id        text REFERENCES document,
    target_version   integer,
    supersedes       boolean NOT NULL DEFAULT false,
    seen_version     integer,
    rejected_version integer,
    reason           text
);

-- An open flag. One that is dealt with is deleted, and the audit log keeps its record.
CREATE TABLE flag (
    id          uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    document_id text        NOT NULL REFERENCES document,
    team_id     uuid        NOT NULL REFERENCES team,
    member_id   uuid        NOT NULL REFERENCES member,
    kind        text        NOT NULL,
    reason      text        NOT NULL,
    created_at  timestamptz NOT NULL,
    UNIQUE (document_id, member_id)
);
CREATE INDEX flag_by_team ON flag (team_id);
CREATE INDEX flag_by_member ON flag (member_id);

-- What a file said of a document that was imported. The import's id is that of the import which made the document.
CREATE TABLE imported_document (
    document_id text PRIMARY KEY REFERENCES document,
    import_id   uuid,
    byline      text,
    written_at  timestamptz,
    -- False until that import has stored its last line.
    finished    boolean NOT NULL DEFAULT false
);
CREATE INDEX imported_document_by_import ON imported_document (import_id);

-- How often agents recalled a shared document. It has no foreign keys, since it is written in bulk and soon dropped.
CREATE TABLE note_use (
    side_id     bigint  NOT NULL,
    document_id text    NOT NULL,
    day         date    NOT NULL,
    member_id   uuid    NOT NULL,
    recalls     integer NOT NULL,
    PRIMARY KEY (side_id, document_id, day, member_id)
);

-- The pools to which an admin has subscribed every team.
CREATE TABLE company_pool (
    team_id uuid NOT NULL REFERENCES team,
    name    text NOT NULL,
    PRIMARY KEY (team_id, name)
);
CREATE TRIGGER access_change AFTER INSERT OR UPDATE OR DELETE ON company_pool EXECUTE FUNCTION note_change('ACCESS');

-- A trigger, so that every way of deleting takes this text too: a delete, a purge, an erasure, and those of an older replica.
CREATE FUNCTION drop_kept_text() RETURNS trigger LANGUAGE plpgsql AS
$$
BEGIN
    EXECUTE format('WITH versions AS (DELETE FROM %1$I.note_version WHERE document_id = $1),
        reviews AS (DELETE FROM %1$I.review WHERE document_id = $1),
        imports AS (DELETE FROM %1$I.imported_document WHERE document_id = $1)
        DELETE FROM %1$I.flag WHERE document_id = $1', TG_TABLE_SCHEMA) USING NEW.id;
    RETURN NULL;
END
$$;
CREATE TRIGGER kept_text AFTER UPDATE OF deleted_at ON document
    FOR EACH ROW WHEN (OLD.deleted_at IS NULL AND NEW.deleted_at IS NOT NULL) EXECUTE FUNCTION drop_kept_text();
