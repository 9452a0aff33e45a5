-- Whether the token may follow a repository into its holder's other teams. Tokens issued before this never do.
ALTER TABLE token ADD COLUMN follows boolean NOT NULL DEFAULT false;

-- Those of the policy's entries that reach into other teams, and that an admin or the teams file made.
ALTER TABLE team_policy ADD COLUMN endorsed text[] NOT NULL DEFAULT '{}';

-- The team that a person has chosen for a repository, whatever the pins say.
CREATE TABLE repository_choice (
    member_id uuid NOT NULL REFERENCES member,
    tag       text NOT NULL,
    team_id   uuid NOT NULL REFERENCES team,
    PRIMARY KEY (member_id, tag)
);
CREATE TRIGGER access_change AFTER INSERT OR UPDATE OR DELETE ON repository_choice EXECUTE FUNCTION note_change('ACCESS');

-- A token can now write in several teams. An owner's quarantine of it covers the owner's team, and an admin's covers all.
DROP INDEX quarantine_in_force;
CREATE UNIQUE INDEX quarantine_in_force
    ON quarantine (coalesce(document_id, token_id::text), coalesce(since, '-infinity'), coalesce(until, 'infinity'), team_id)
    WHERE lifted_at IS NULL;

CREATE OR REPLACE VIEW quarantined_document AS
    SELECT q.id AS quarantine_id, d.id AS document_id, d.side_id
    FROM quarantine q JOIN document d ON d.id = q.document_id
    WHERE q.lifted_at IS NULL
        AND (d.deleted_at IS NULL OR EXISTS (SELECT FROM part WHERE document_id = d.id AND state <> 'DELETED'))
    UNION ALL
    SELECT q.id, p.document_id, p.side_id
    FROM quarantine q JOIN part p ON p.token_id = q.token_id
        AND p.created_at >= coalesce(q.since, '-infinity') AND p.created_at < coalesce(q.until, 'infinity')
    WHERE q.lifted_at IS NULL AND p.state <> 'DELETED'
        AND (q.by_admin OR q.team_id = (SELECT team_id FROM side WHERE id = p.side_id));
