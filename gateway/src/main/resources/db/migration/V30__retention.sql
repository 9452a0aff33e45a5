-- A hold is on a team or on a person. Who placed it is in the audit log.
CREATE TABLE legal_hold (
    team_id    uuid UNIQUE REFERENCES team,
    member_id  uuid UNIQUE REFERENCES member,
    reason     text        NOT NULL,
    created_at timestamptz NOT NULL,
    CHECK ((team_id IS NULL) <> (member_id IS NULL))
);

-- Worked out when read, so that a hold also covers what is written later.
CREATE VIEW held_document AS
    SELECT d.id, d.side_id, d.team_id, d.member_id FROM document d
    WHERE EXISTS (SELECT FROM legal_hold h WHERE h.team_id = d.team_id OR h.member_id = d.member_id
        OR (h.member_id IS NOT NULL AND EXISTS (SELECT FROM part WHERE document_id = d.id AND member_id = h.member_id)));

-- A store does not always say which write a memory came from, so memories are held on every side that a held person wrote to.
CREATE VIEW held_side AS
    SELECT s.id FROM side s
    WHERE EXISTS (SELECT FROM legal_hold h WHERE h.team_id = s.team_id
        OR (h.member_id IS NOT NULL AND EXISTS (SELECT FROM part WHERE member_id = h.member_id AND side_id = s.id)));

-- A part, or with no document a memory, that is hidden already and that its store is told to delete once no hold covers it.
CREATE TABLE held_removal (
    side_id     bigint NOT NULL REFERENCES side,
    target      text   NOT NULL,
    document_id text REFERENCES document,
    PRIMARY KEY (side_id, target)
);
CREATE INDEX held_removal_by_document ON held_removal (document_id);

-- The versions of a held note that would have been dropped. They lie apart, so that no ordinary read can meet them.
CREATE TABLE held_version (
    document_id text    NOT NULL REFERENCES document,
    number      integer NOT NULL,
    text        text    NOT NULL,
    byline      text,
    written_at  timestamptz,
    PRIMARY KEY (document_id, number)
);

-- A trigger, so that it covers every way in which a version goes.
CREATE FUNCTION hold_version() RETURNS trigger LANGUAGE plpgsql AS
$$
BEGIN
    EXECUTE format('INSERT INTO %1$I.held_version SELECT id, $2, $3, $4, $5 FROM %1$I.held_document WHERE id = $1 ON CONFLICT DO NOTHING',
        TG_TABLE_SCHEMA) USING OLD.document_id, OLD.number, OLD.text, OLD.byline, OLD.written_at;
    RETURN NULL;
END
$$;
CREATE TRIGGER hold_version AFTER DELETE ON note_version FOR EACH ROW EXECUTE FUNCTION hold_version();

CREATE VIEW any_version AS
    SELECT document_id, number, text, byline, written_at, successor_id FROM note_version
    UNION ALL
    SELECT document_id, number, text, byline, written_at, NULL FROM held_version;

-- By creation, since an index of the last write would have to change with every turn of a conversation.
CREATE INDEX document_by_age ON document (team_id, kind, created_at) WHERE deleted_at IS NULL;
