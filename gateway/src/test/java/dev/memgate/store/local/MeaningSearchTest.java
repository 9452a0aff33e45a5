package dev.memgate.store.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.limit.RecallSettings;
import dev.memgate.memory.MatchGrounds;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.SearchRequest;
import dev.memgate.testing.Gateway;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MeaningSearchTest {
    private static final String AUTOMOBILE = "My automobile is parked behind the office.";
    private static final String THAI = "ทีมของเราใช้ฐานข้อมูลกลางสำหรับเก็บคำสั่งซื้อ";

    private final LocalPool pool = new LocalPool();

    @Test
    void findsANoteThatSharesNoWordWithTheQueryAndSaysSo() {
        pool.with(AUTOMOBILE, "Billing runs on PostgreSQL 16.");

        assertThat(pool.shown("car")).containsExactly(AUTOMOBILE);
        MatchGrounds grounds = pool.search("car").get(0).grounds();
        assertThat(grounds.words()).isEmpty();
        assertThat(grounds.closeness()).isBetween(0.3, 0.8);
        assertThat(pool.search("Who is Parking cars?").get(0).grounds().words()).containsExactly("Parking");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Write a Sudoku solver with backtracking | The outage came from catastrophic backtracking in a pattern.
            Rename this variable                    | When a product is renamed, its old URL redirects permanently.
            continue                                | The nightly export will continue from the last id seen.
            """)
    void oneSharedWordDoesNotMakeAnUnrelatedNoteWorthShowing(String prompt, String note) {
        assertThat(pool.with(note).shown(prompt)).isEmpty();
        assertThat(pool.withoutVectors().shown(prompt)).containsExactly(note);
    }

    @Test
    void anExactIdentifierBeatsWhatOnlyResemblesIt() {
        String exact = "Lunch was late, the printer jammed, and somebody mentioned E4012 in passing.";
        pool.with(exact, "E4013 is an error code.");

        assertThat(pool.texts("E4012")).containsExactly(exact);
        assertThat(pool.shown("what is E4012")).first().isEqualTo(exact);
    }

    @Test
    void theEndOfALongNoteCounts() {
        String filler = "and so on, ".repeat(45);
        pool.with(filler + "The automobile needs new tyres, brakes and an engine.", filler + "The soup needs salt.");

        assertThat(pool.search("so the car and soup").stream()
                        .map(hit -> hit.grounds().closeness()))
                .hasSize(2)
                .doesNotHaveDuplicates();
    }

    @Test
    void meaningCrossesNoSideFilterOrForgetting() {
        String id = pool.with(AUTOMOBILE, Map.of("team", "data"))
                .search("car")
                .get(0)
                .passage()
                .id();

        assertThat(new LocalPool().with("Kafka keeps events.").texts("car")).doesNotContain(AUTOMOBILE);
        assertThat(pool.search(carsOf("data"))).hasSize(1);
        assertThat(pool.search(carsOf("web"))).isEmpty();
        pool.intake.forget(pool.side, List.of(id)).block();
        assertThat(pool.search("car")).isEmpty();
    }

    @Test
    void aChunkThatAnOlderReleaseIndexedGetsTheTermsOfToday() {
        pool.with(THAI, "Kafka keeps events.");
        String counts = "SELECT term, chunks FROM local_term WHERE side_id = ? ORDER BY term";
        List<Map<String, Object>> fresh = pool.sql(counts);
        pool.sql("""
                WITH chunk AS (SELECT * FROM local_chunk WHERE side_id = ? AND content NOT LIKE 'Kafka%'),
                dropped AS (DELETE FROM local_term t USING chunk c WHERE t.side_id = c.side_id AND term = ANY(terms)),
                counted AS (INSERT INTO local_term SELECT side_id, 7, 1 FROM chunk)
                UPDATE local_chunk SET terms = '{7}', analysis = 1 WHERE part_seq IN (SELECT part_seq FROM chunk)""");

        Gateway.shared().bean(LocalIndexing.class).reindexOutdated().block();

        assertThat(pool.shown("ฐานข้อมูล")).containsExactly(THAI);
        assertThat(pool.sql(counts)).isEqualTo(fresh);
    }

    @Test
    void theSettingLeavesEveryQueryWithoutAVector() {
        var off = new TextMeanings(
                new LocalStoreSettings(false), Gateway.shared().bean(RecallSettings.class), new SimpleMeterRegistry());

        assertThat(Gateway.shared()
                        .bean(TextMeanings.class)
                        .ofQuery(pool.side, "car")
                        .block())
                .isNotNull();
        assertThat(off.ofQuery(pool.side, "car").block()).isNull();
        assertThat(off.ready().block()).isFalse();
    }

    private static SearchRequest carsOf(String team) {
        return SearchRequest.plain("car", SearchRequest.Mode.HYBRID, 5, 0, MetadataFilter.is("team", team));
    }

    @Test
    void aSideThatIsComparedInHalvesLosesNoChunkAtEitherEndOrBetweenThem() {
        String[] notes = {AUTOMOBILE, "My automobile is red.", "Her automobile broke down."};
        pool.with(notes).sql("UPDATE local_side SET chunks = 50000 WHERE side_id = ?");

        assertThat(pool.texts("car")).containsExactlyInAnyOrder(notes);
    }
}
