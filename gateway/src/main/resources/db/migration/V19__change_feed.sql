-- What each transaction changed, so that every replica can tell which of its cached answers still hold. ChangeFeed reads
-- and sweeps it, and ChangeTopic explains the topics. An empty key stands for all of a topic's keys.
CREATE TABLE change_feed (
    tx    xid8 NOT NULL DEFAULT pg_current_xact_id(),
    topic text NOT NULL,
    key   text NOT NULL DEFAULT '',
    PRIMARY KEY (tx, topic, key)
);

-- Its arguments are the topic and, for a row trigger, the column that holds the key.
CREATE FUNCTION note_change() RETURNS trigger LANGUAGE plpgsql AS
$$
BEGIN
    -- With its schema, for an operator whose search path lacks it.
    EXECUTE format('INSERT INTO %I.change_feed (topic, key) SELECT $1, unnest($2) ON CONFLICT DO NOTHING', TG_TABLE_SCHEMA)
        USING TG_ARGV[0], CASE TG_LEVEL
            WHEN 'ROW' THEN array_remove(ARRAY[to_jsonb(OLD) ->> TG_ARGV[1], to_jsonb(NEW) ->> TG_ARGV[1]], NULL)
            ELSE ARRAY['']
        END;
    RETURN NULL;
END
$$;

-- A replica of the release before the feed still reads access_change during an upgrade.
CREATE OR REPLACE FUNCTION note_access_change() RETURNS trigger LANGUAGE plpgsql AS
$$
BEGIN
    EXECUTE format('INSERT INTO %I.access_change DEFAULT VALUES', TG_TABLE_SCHEMA);
    EXECUTE format('INSERT INTO %I.change_feed (topic) VALUES (''ACCESS'') ON CONFLICT DO NOTHING', TG_TABLE_SCHEMA);
    RETURN NULL;
END
$$;

-- All at once or none, since replicas that are still serving write to these tables in other orders. The waits add up to
-- less than the second after which PostgreSQL would end one of their transactions as a deadlock.
SET LOCAL lock_timeout = '100ms';
DO
$$
BEGIN
    LOOP
        BEGIN
            LOCK TABLE pool, side, adoption, tag_link, quarantine, purged_document, forgotten_memory, part
                IN SHARE ROW EXCLUSIVE MODE;
            EXIT;
        EXCEPTION WHEN lock_not_available OR deadlock_detected THEN
            PERFORM pg_sleep(0.2);
        END;
    END LOOP;
END
$$;
SET LOCAL lock_timeout TO DEFAULT;

CREATE TRIGGER pool_change AFTER UPDATE OR DELETE ON pool EXECUTE FUNCTION note_change('POOLS');
CREATE TRIGGER pool_change AFTER UPDATE OR DELETE ON side EXECUTE FUNCTION note_change('POOLS');

CREATE TRIGGER side_change AFTER INSERT ON side FOR EACH ROW EXECUTE FUNCTION note_change('SIDES', 'team_id');
CREATE TRIGGER side_change AFTER INSERT OR UPDATE OR DELETE ON adoption
    FOR EACH ROW EXECUTE FUNCTION note_change('SIDES', 'team_id');

CREATE TRIGGER tag_link_change AFTER INSERT OR UPDATE OR DELETE ON tag_link
    FOR EACH ROW EXECUTE FUNCTION note_change('TAG_LINKS', 'member_id');

CREATE TRIGGER quarantine_change AFTER INSERT OR UPDATE OR DELETE ON quarantine
    FOR EACH ROW EXECUTE FUNCTION note_change('QUARANTINES', 'team_id');

CREATE TRIGGER removal AFTER INSERT OR DELETE OR UPDATE OF verified_at ON purged_document
    FOR EACH ROW EXECUTE FUNCTION note_change('REMOVALS', 'side_id');
CREATE TRIGGER removal AFTER INSERT OR UPDATE OR DELETE ON forgotten_memory
    FOR EACH ROW EXECUTE FUNCTION note_change('REMOVALS', 'side_id');
CREATE TRIGGER removal AFTER UPDATE OF state, removed_at ON part
    FOR EACH ROW WHEN (NEW.state IN ('DELETING', 'DELETED')) EXECUTE FUNCTION note_change('REMOVALS', 'side_id');
