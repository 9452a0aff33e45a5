-- Which CI jobs may act as a service account.
CREATE TABLE job_rule (
    id               uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    member_id        uuid NOT NULL REFERENCES member,
    platform         text NOT NULL CHECK (platform IN ('GITHUB', 'GITLAB')),
    -- A repository's id means nothing on another server of the same platform.
    platform_issuer  text NOT NULL,
    repository_id    text NOT NULL,
    -- Null for every branch and tag.
    ref              text,
    recall_only      boolean NOT NULL,
    lifetime_seconds bigint NOT NULL,
    -- Null when the admin token made it.
    issuer_id        uuid REFERENCES member,
    created_at       timestamptz NOT NULL
);
CREATE UNIQUE INDEX job_rule_jobs ON job_rule (member_id, platform_issuer, repository_id, coalesce(ref, ''));

-- The job tokens that have been exchanged, by the hash of their issuer and jti.
CREATE TABLE spent_job_token (
    hash       text PRIMARY KEY,
    expires_at timestamptz NOT NULL
);

-- Until now, only the audit log knew who issued a service account's token.
UPDATE token k SET issuer_id = (
    SELECT person.id FROM audit_event e
    JOIN member person ON person.id::text = substring(e.body FROM '"memberId":"([^"]+)"') AND person.issuer IS NOT NULL
    WHERE e.time BETWEEN k.created_at - interval '1 minute' AND k.created_at + interval '1 minute'
      AND e.body LIKE '%"action":"token.issue"%' AND e.body LIKE '%' || k.id || '%'
    LIMIT 1)
WHERE issuer_id IS NULL AND revoked_at IS NULL AND expires_at > now()
  AND member_id IN (SELECT id FROM member WHERE issuer IS NULL);
