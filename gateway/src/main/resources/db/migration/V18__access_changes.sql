-- A row for each statement that may have changed what a token allows, so that one query tells a replica whether all it
-- has cached about tokens and policies still holds. Rows rather than a counter, whose lock would make changes take turns.
CREATE TABLE access_change (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY
);

CREATE FUNCTION note_access_change() RETURNS trigger LANGUAGE plpgsql AS
$$
BEGIN
    -- With its schema, for an operator whose search path lacks it.
    EXECUTE format('INSERT INTO %I.access_change DEFAULT VALUES', TG_TABLE_SCHEMA);
    RETURN NULL;
END
$$;

-- All at once or none, since replicas that are still serving write to these tables in other orders.
DO
$$
BEGIN
    LOOP
        BEGIN
            LOCK TABLE team, team_policy, member, verified_email, role_grant, role_rule, token
                IN SHARE ROW EXCLUSIVE MODE NOWAIT;
            EXIT;
        EXCEPTION WHEN lock_not_available THEN
            PERFORM pg_sleep(0.05);
        END;
    END LOOP;
END
$$;

CREATE TRIGGER access_change AFTER INSERT OR UPDATE OR DELETE ON team EXECUTE FUNCTION note_access_change();
CREATE TRIGGER access_change AFTER INSERT OR UPDATE OR DELETE ON team_policy EXECUTE FUNCTION note_access_change();
CREATE TRIGGER access_change AFTER INSERT OR UPDATE OR DELETE ON member EXECUTE FUNCTION note_access_change();
CREATE TRIGGER access_change AFTER INSERT OR UPDATE OR DELETE ON verified_email EXECUTE FUNCTION note_access_change();
CREATE TRIGGER access_change AFTER INSERT OR UPDATE OR DELETE ON role_grant EXECUTE FUNCTION note_access_change();
CREATE TRIGGER access_change AFTER INSERT OR UPDATE OR DELETE ON role_rule EXECUTE FUNCTION note_access_change();

-- Not for last_used_at, which changes all the time.
CREATE TRIGGER access_change
    AFTER INSERT OR DELETE OR UPDATE OF id, hash, team_id, member_id, cli, machine, expires_at, revoked_at ON token
    EXECUTE FUNCTION note_access_change();
