-- The parts of a shared note that an approval made from a document in review. That document stays until the store has
-- them. The row stays for good, since it leads from the shared text to the writes that it came from.
CREATE TABLE approval (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    reviewed_id    text    NOT NULL REFERENCES document,
    reviewed_first integer NOT NULL,
    reviewed_last  integer NOT NULL,
    document_id    text    NOT NULL REFERENCES document,
    first_part     integer NOT NULL,
    last_part      integer NOT NULL,
    ended          boolean NOT NULL DEFAULT false
);
CREATE INDEX approval_by_reviewed ON approval (reviewed_id);
CREATE INDEX approval_by_document ON approval (document_id);
CREATE UNIQUE INDEX approval_under_way ON approval (reviewed_id) WHERE NOT ended;

-- Why the store refused the text, the last time that it was approved.
ALTER TABLE review ADD COLUMN refusal text;

-- The parts whose text a quarantined token wrote in the quarantine's time: there, or in review before it was approved.
CREATE VIEW quarantined_part AS
    SELECT q.id AS quarantine_id, p.document_id, p.side_id, p.number, p.state
    FROM quarantine q JOIN part p ON p.token_id = q.token_id
        AND p.created_at >= coalesce(q.since, '-infinity') AND p.created_at < coalesce(q.until, 'infinity')
    WHERE q.lifted_at IS NULL AND (q.by_admin OR q.team_id = (SELECT team_id FROM side WHERE id = p.side_id))
    UNION ALL
    SELECT q.id, p.document_id, p.side_id, p.number, p.state
    FROM quarantine q JOIN part w ON w.token_id = q.token_id
        AND w.created_at >= coalesce(q.since, '-infinity') AND w.created_at < coalesce(q.until, 'infinity')
    JOIN approval a ON a.reviewed_id = w.document_id AND w.number BETWEEN a.reviewed_first AND a.reviewed_last
    JOIN part p ON p.document_id = a.document_id AND p.number BETWEEN a.first_part AND a.last_part
    WHERE q.lifted_at IS NULL AND (q.by_admin OR q.team_id = (SELECT team_id FROM side WHERE id = p.side_id));

CREATE OR REPLACE VIEW quarantined_document AS
    SELECT q.id AS quarantine_id, d.id AS document_id, d.side_id
    FROM quarantine q JOIN document d ON d.id = q.document_id
    WHERE q.lifted_at IS NULL
        AND (d.deleted_at IS NULL OR EXISTS (SELECT FROM part WHERE document_id = d.id AND state <> 'DELETED'))
    UNION ALL
    SELECT quarantine_id, document_id, side_id FROM quarantined_part WHERE state <> 'DELETED';
