-- Everything is in one team, which is the worst case for a team's lists:
-- 300 members, 900 tokens, 2,000 shared pools, and 130,000 writes over 30 days (13% of a million calls).

CREATE FUNCTION bench_id(kind int, n bigint) RETURNS text LANGUAGE sql IMMUTABLE
    RETURN '0000000' || kind::text || '-0000-4000-8000-' || lpad(n::text, 12, '0');

-- A repeatable number from 0 up to a bound.
CREATE FUNCTION bench_draw(seq bigint, salt bigint, bound bigint) RETURNS bigint LANGUAGE sql IMMUTABLE
    RETURN (hashint8extended(seq, salt) & 2147483647) % bound;

INSERT INTO team (id, name) SELECT bench_id(1, t)::uuid, 'team-' || t FROM generate_series(0, 19) t;
INSERT INTO member (id, name, issuer, subject)
SELECT bench_id(2, m)::uuid, 'member-' || m, '$issuer', m FROM generate_series(0, 299) m;
INSERT INTO role_grant SELECT bench_id(2, m)::uuid, bench_id(1, 0)::uuid, 'OWNER' FROM generate_series(0, 299) m;
INSERT INTO token
SELECT bench_id(3, k)::uuid, k, bench_id(1, 0)::uuid, bench_id(2, k / 3)::uuid,
       (ARRAY['claude-code', 'codex', 'cursor'])[k % 3 + 1], 'machine-' || k / 3, now(), now() + interval '90 days', now()
FROM generate_series(0, 899) k;
INSERT INTO token_client SELECT id, 'Supermemory/JS 4.25.4', cli, 0 FROM token;

INSERT INTO pool (id, team_id, label, store) OVERRIDING SYSTEM VALUE
SELECT p, bench_id(1, 0)::uuid, 'repository:repo_app' || lpad(p::text, 4, '0') || '__0123456789abcdef', 'local'
FROM generate_series(0, 1999) p;

-- A fifth of the writes go to pool 0, and the rest to one of the writer's 20 other pools. Half are transcripts.
CREATE TABLE bench_write AS
SELECT w, token, member, pool, lpad(w::text, 22, '0') AS id, now() - interval '30 days' * (1 - w / 130000.0) AS at,
       CASE WHEN w % 2 = 0 THEN pool ELSE 2000 + member * 2000 + pool END AS side
FROM generate_series(1, 130000) w,
     LATERAL (SELECT bench_draw(w, 1, 900) AS token, bench_draw(w, 1, 900) / 3 AS member) writer,
     LATERAL (SELECT CASE WHEN bench_draw(w, 2, 5) = 0 THEN 0 ELSE (member * 7 + bench_draw(w, 3, 20)) % 2000 END AS pool) place;

INSERT INTO side (id, pool_id, team_id, member_id, namespace) OVERRIDING SYSTEM VALUE
SELECT DISTINCT side, pool, bench_id(1, 0)::uuid, CASE WHEN side >= 2000 THEN bench_id(2, member)::uuid END, 'mg:' || side
FROM bench_write;
INSERT INTO document (id, team_id, side_id, member_id, tag, kind, metadata, removals, last_part, last_length,
                      last_fingerprint, created_at, updated_at)
SELECT id, bench_id(1, 0)::uuid, side, bench_id(2, member)::uuid, 'tag',
       CASE WHEN side < 2000 THEN 'NOTE' ELSE 'TRANSCRIPT' END, '{}', '{}', 1, 400, md5(id), at, at
FROM bench_write;
INSERT INTO part (id, document_id, side_id, number, continues, member_id, token_id, cli, machine, request_id,
                  fingerprint, retry_key, bytes, is_file, search_only, created_at, state, delivered_at)
SELECT w.id || '-1', w.id, side, 1, false, k.member_id, k.id, k.cli, k.machine, bench_id(5, w),
       md5(w.id), md5(w.id), 400, false, false, at, 'PROCESSED', at
FROM bench_write w JOIN token k ON k.id = bench_id(3, token)::uuid ORDER BY w;
INSERT INTO local_part (seq, side_id, id, is_note, metadata, created_at, updated_at) OVERRIDING SYSTEM VALUE
SELECT w, side, id || '-1', side < 2000, '{}', at, at FROM bench_write;
INSERT INTO local_chunk SELECT w, side, 0, false, id, '{}', repeat('word ', 80) FROM bench_write;

-- Each member's repositories, and five unpinned tags.
INSERT INTO tag_use
SELECT DISTINCT bench_id(1, 0)::uuid, bench_id(2, member)::uuid, substr(label, 12), 100, 10, now()
FROM bench_write JOIN pool ON pool.id = bench_write.pool;
INSERT INTO tag_use
SELECT bench_id(1, 0)::uuid, bench_id(2, m)::uuid, 'omp_project_' || left(md5(m || '/' || t), 16), 100, 10, now()
FROM generate_series(0, 299) m, generate_series(1, 5) t;

-- Every step of every range, for all 20 teams.
INSERT INTO call_count
SELECT step, to_timestamp((extract(epoch FROM now())::bigint / step - back) * step), team.id, measure, 10
FROM team, unnest(ARRAY[60, 1800, 14400, 86400]) step, generate_series(0, 59) back,
     unnest(ARRAY['captures', 'refusals', 'failures', 'upstream_reads', 'upstream_reads_saved']
            || ARRAY(SELECT 'recalls_within_' || ms || 'ms' FROM unnest(ARRAY[2, 5, 10, 25, 50, 100, 250, 500, 1000]) ms)) measure;
