-- A member is suspended while an admin has suspended them, the directory has deactivated them, or both. Neither can
-- lift the other's suspension.
ALTER TABLE member
    ADD COLUMN deactivated        boolean NOT NULL DEFAULT false,
    -- Whether to stay suspended when the directory activates them again. It means nothing unless they are deactivated.
    ADD COLUMN suspended_by_admin boolean NOT NULL DEFAULT false,
    ADD COLUMN directory_groups   text[]  NOT NULL DEFAULT '{}';

-- A user or a group, as the directory sent it. A deleted user who had signed in leaves a row with no name or attributes,
-- so that whoever gets their address next is not taken for them.
CREATE TABLE scim_resource (
    id          uuid PRIMARY KEY,
    type        text NOT NULL CHECK (type IN ('USER', 'GROUP')),
    -- The userName or displayName, folded. Null once the user is deleted.
    name        text,
    external_id text,
    -- What the resource is matched by, folded: a user's addresses, or the names that the teams file may give a group.
    keys        text[] NOT NULL,
    -- What the fleet calls a user who has not signed in.
    label       text NOT NULL,
    active      boolean NOT NULL,
    attributes  text NOT NULL,
    member_id   uuid UNIQUE REFERENCES member,
    created_at  timestamptz NOT NULL,
    modified_at timestamptz NOT NULL,
    UNIQUE (type, name)
);
CREATE INDEX scim_resource_external ON scim_resource (external_id);

CREATE TABLE scim_membership (
    group_id uuid NOT NULL REFERENCES scim_resource ON DELETE CASCADE,
    user_id  uuid NOT NULL REFERENCES scim_resource ON DELETE CASCADE,
    PRIMARY KEY (group_id, user_id)
);
CREATE INDEX scim_membership_user ON scim_membership (user_id);

-- As before, with the directory's groups beside those of the sign-in.
CREATE OR REPLACE VIEW held_role AS
    SELECT member_id, team_id, role, false AS by_rule FROM role_grant
    UNION ALL
    SELECT m.id, r.team_id, r.role, true
    FROM member m JOIN role_rule r ON r.kind = 'GROUP' AND r.value = ANY (m.provider_groups || m.directory_groups)
    UNION ALL
    SELECT m.id, r.team_id, r.role, true FROM member m JOIN role_rule r ON r.kind = 'SUBJECT' AND r.value = m.subject
    UNION ALL
    SELECT e.member_id, r.team_id, r.role, true
    FROM verified_email e JOIN member m ON m.id = e.member_id AND m.vouched_email = e.email
    JOIN role_rule r ON r.kind = 'EMAIL' AND r.value = e.email
    UNION ALL
    SELECT m.id, r.team_id, r.role, true
    FROM member m JOIN role_rule r ON r.kind = 'SERVICE_ACCOUNT' AND r.value = m.name AND r.team_id = m.home_team_id;
