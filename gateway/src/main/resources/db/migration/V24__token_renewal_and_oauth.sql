-- A token keeps its id while its secret changes. TokenRenewals explains the steps, and TokenKind the kinds.
ALTER TABLE token
    ADD COLUMN kind                text    NOT NULL DEFAULT 'RENEWABLE' CHECK (kind IN ('RENEWABLE', 'FIXED', 'OAUTH')),
    -- What an OAuth client calls itself.
    ADD COLUMN client              text,
    ADD COLUMN recall_only         boolean NOT NULL DEFAULT false,
    -- The person who issued a service account's token.
    ADD COLUMN issuer_id           uuid REFERENCES member,
    -- Null if the secret lasts as long as the token.
    ADD COLUMN secret_expires_at   timestamptz,
    ADD COLUMN previous_hash       text UNIQUE,
    ADD COLUMN previous_expires_at timestamptz,
    ADD COLUMN renewed_at          timestamptz,
    ADD COLUMN renewal_salt        text,
    ADD COLUMN renewal_unused      boolean NOT NULL DEFAULT false;
CREATE INDEX token_issuer ON token (issuer_id) WHERE issuer_id IS NOT NULL;

CREATE TRIGGER secret_change
    AFTER UPDATE OF follows, kind, client, recall_only, issuer_id, secret_expires_at, previous_hash, previous_expires_at,
        renewed_at, renewal_salt, renewal_unused ON token
    EXECUTE FUNCTION note_access_change();

-- The one or two secrets of each token. An earlier OAuth access token runs out by itself, within its hour.
CREATE VIEW token_secret AS
    SELECT id AS token_id, hash, least(secret_expires_at, expires_at) AS expires_at, renewal_unused AS unused,
           false AS replaced
    FROM token
    UNION ALL
    SELECT id, previous_hash, least(previous_expires_at, expires_at), false, kind <> 'OAUTH' AND NOT renewal_unused
    FROM token WHERE previous_hash IS NOT NULL;

-- A person's consent, until the client collects its token. It is kept a little longer, to recognise a second use.
CREATE TABLE oauth_code (
    hash         text PRIMARY KEY,
    client_hash  text NOT NULL,
    redirect_uri text NOT NULL,
    challenge    text NOT NULL,
    member_id    uuid NOT NULL REFERENCES member,
    team_id      uuid NOT NULL REFERENCES team,
    machine      text NOT NULL,
    expires_at   timestamptz NOT NULL,
    token_id     uuid REFERENCES token
);

-- All the refresh tokens of one login begin alike, and the family is that beginning.
CREATE TABLE oauth_login (
    token_id              uuid PRIMARY KEY REFERENCES token,
    client_hash           text NOT NULL,
    family_hash           text NOT NULL UNIQUE,
    refresh_hash          text NOT NULL,
    previous_refresh_hash text
);

-- Apart from client_version, which the host's own MCP client overwrites when it calls with the same token.
ALTER TABLE token_client ADD COLUMN hooks_version text;
