package dev.memgate.curation;

import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** Opens the page of a pool of 50,000 notes, as the admin UI does. No suite runs it; docs/development.md gives the command. */
class PoolHealthBenchmark {

    private static final int RUNS = 11;

    /** Copies the first note's rows. One note in 25 repeats another, and 300 people recalled 60 % of them, some far more often. */
    private static final List<String> GENERATE =
            List.of("""
            INSERT INTO document (id, team_id, side_id, member_id, tag, kind, metadata, removals, last_part, last_length, last_fingerprint, created_at, updated_at)
            SELECT lpad(n::text, 22, 'x'), team_id, side_id, member_id, tag, kind, metadata, removals, 1, last_length, (n % 48000)::text, created_at - n * interval '1 minute', updated_at
            FROM document, generate_series(2, 50000) n""", """
            INSERT INTO part (id, document_id, side_id, number, continues, member_id, token_id, cli, machine, request_id, fingerprint, retry_key, bytes, is_file, search_only, created_at, state)
            SELECT d.id || '-1', d.id, d.side_id, 1, false, p.member_id, token_id, cli, machine, request_id, last_fingerprint, d.id, bytes, false, false, d.created_at, 'PROCESSED'
            FROM document d, part p WHERE d.id <> p.document_id""", """
            INSERT INTO local_part (side_id, id, is_note, metadata, created_at, updated_at)
            SELECT side_id, id, true, '{}', created_at, created_at FROM part WHERE id LIKE 'xx%'""", """
            INSERT INTO local_chunk (id, side_id, part_seq, position, content, terms)
            SELECT id, side_id, seq, 0, 'The text of note ' || id, '{}' FROM local_part WHERE id LIKE 'xx%'""", """
            INSERT INTO note_use
            SELECT side_id, lpad((2 + floor(30000 * random() ^ 3))::text, 22, 'x'), current_date - n % 30, md5((n / 30 % 300)::text)::uuid, 1 + n % 3
            FROM (SELECT side_id FROM part LIMIT 1) one, generate_series(1, 300000) n ON CONFLICT DO NOTHING""", "DELETE FROM local_vector WHERE vector IS NULL", "VACUUM ANALYZE");

    @Test
    void measure() {
        PoolScene scene = new PoolScene().policy(Map.of("store", "local"));
        scene.saved(scene.ana, "the first note");
        GENERATE.forEach(scene.gateway::sql);
        System.out.println(scene.owner
                .get(scene.pool + "/health")
                .expect(200)
                .json()
                .<ObjectNode>require()
                .without("days"));
        for (String view : List.of("", "most_used", "never_used", "copies", "author_left")) {
            List<String> page = List.of(
                    scene.pool,
                    scene.pool + "/health",
                    scene.pool + "/memories" + (view.isEmpty() ? "" : "?view=" + view));
            long[] millis = LongStream.range(0, RUNS)
                    .map(run -> {
                        long began = System.nanoTime();
                        page.stream()
                                .map(path -> scene.owner.sendAsync("GET", path, null))
                                .toList()
                                .forEach(reply -> reply.join().expect(200));
                        return (System.nanoTime() - began) / 1_000_000;
                    })
                    .sorted()
                    .toArray();
            System.out.printf(
                    "| %s | %d | %d |%n", view.isEmpty() ? "live notes" : view, millis[RUNS / 2], millis[RUNS - 1]);
        }
    }
}
