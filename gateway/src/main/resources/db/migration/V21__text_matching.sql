-- Whether a name holds some text that the gateway has folded: put in lower case and composed.
-- What lower() takes for a letter depends on the collation, so this names the best one that the server has, and does
-- not leave it to the database's locale. pg_unicode_fast, new in PostgreSQL 18, agrees with Java.
DO $$
BEGIN
    EXECUTE format(
        'CREATE FUNCTION holds_folded(name text, folded text) RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE AS %L',
        format('SELECT folded = '''' OR strpos(normalize(lower(name COLLATE pg_catalog.%I), NFC), folded) > 0',
               (SELECT wanted FROM unnest(ARRAY['pg_unicode_fast', 'und-x-icu', 'default']) WITH ORDINALITY AS c (wanted, rank)
                WHERE wanted IN (SELECT collname::text FROM pg_collation) ORDER BY rank LIMIT 1)));
END
$$;
