package dev.memgate.audit;

import dev.memgate.database.SqlColumns;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.springframework.r2dbc.core.DatabaseClient;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * The table of blocks. A segment is divided into slots of {@link #SIZE} events, and a block never crosses from one into
 * the next. The last block is written again until it is full, so blocks are as large at night as under load.
 */
record ChainBlocks(DatabaseClient database) {

    /** Larger blocks compress hardly better, and a search unpacks a whole block for each event that it shows. */
    static final int SIZE = 64;

    private static final String SELECT =
            "SELECT segment, first_seq, latest, previous_hash, hash, encode(events, 'base64') AS packed FROM audit_block ";

    /** A row, which is unpacked only when its events are asked for, since that must not hold up an event loop. */
    record Block(int segment, long firstSeq, Instant latest, String previousHash, String hash, String packed) {

        ChainLink previous() {
            return new ChainLink(firstSeq - 1, previousHash);
        }

        List<PackedEvent> events() {
            return PackedEvent.unpack(packed);
        }
    }

    private record Draft(ChainLink previous, List<PackedEvent> events, ChainLink last) {

        String time(Function<LongStream, OptionalLong> choice) {
            return PackedEvent.timeOf(choice.apply(events.stream().mapToLong(PackedEvent::micros))
                            .orElseThrow())
                    .toString();
        }
    }

    Mono<ChainLink> tip() {
        return database.sql("SELECT last_seq AS seq, hash FROM audit_block ORDER BY first_seq DESC LIMIT 1")
                .map(row -> new ChainLink(SqlColumns.number(row, "seq"), SqlColumns.text(row, "hash")))
                .one();
    }

    /** In order, some of the blocks that hold the events after one and up to another. */
    Mono<List<Block>> read(long after, long upTo, int limit) {
        return blocks(database.sql(SELECT + """
                        WHERE first_seq > :nearby AND first_seq <= :upTo AND last_seq > :after ORDER BY first_seq LIMIT :limit""")
                .bindValues(Map.of("nearby", after - SIZE, "after", after, "upTo", upTo, "limit", limit)));
    }

    /** The latest first, some of the segment's blocks that lie in one of the slots and reach into the time. */
    Mono<List<Block>> latestIn(ChainSegments.Segment segment, BitSet slots, Instant from, Instant to, int limit) {
        byte[] bitmap = Arrays.copyOf(slots.toByteArray(), segment.size() / SIZE / Byte.SIZE + 1);
        return blocks(database.sql(SELECT + """
                        WHERE segment = :segment AND latest >= :from AND earliest <= :to
                          AND CASE WHEN first_seq BETWEEN :first AND :last THEN get_bit(:slots, (first_seq - :first) / %d) = 1 END
                        ORDER BY latest DESC LIMIT :limit""".formatted(SIZE))
                .bindValues(Map.of("segment", segment.id(), "first", segment.firstSeq(), "last", segment.lastSeq()))
                .bindValues(Map.of("from", from, "to", to, "slots", bitmap, "limit", limit)));
    }

    /** Adds the events that follow a link. The lists are in step. */
    Mono<Void> append(
            ChainSegments.Segment segment, ChainLink previous, List<PackedEvent> events, List<ChainLink> links) {
        Mono<List<Block>> unfinished =
                segment.size() % SIZE == 0 ? Mono.just(List.of()) : read(previous.seq() - 1, previous.seq(), 1);
        return unfinished.publishOn(Schedulers.boundedElastic()).flatMap(found -> {
            ChainLink start = previous;
            var held = new ArrayList<PackedEvent>();
            for (Block last : found) {
                List<PackedEvent> earlier = last.events();
                // One that was tampered with is left as it is.
                if (previous.equals(new ChainLink(last.firstSeq() + earlier.size() - 1, last.hash()))) {
                    start = last.previous();
                    held.addAll(earlier);
                }
            }
            var drafts = new ArrayList<Draft>();
            for (int i = 0; i < events.size(); i++) {
                held.add(events.get(i));
                if ((segment.size() + i + 1) % SIZE == 0 || i == events.size() - 1) {
                    drafts.add(new Draft(start, List.copyOf(held), links.get(i)));
                    start = links.get(i);
                    held.clear();
                }
            }
            return write(segment.id(), drafts);
        });
    }

    private Mono<Void> write(int segment, List<Draft> drafts) {
        return database.sql("""
                        INSERT INTO audit_block (segment, first_seq, last_seq, earliest, latest, previous_hash, hash, events)
                        SELECT :segment, first_seq, last_seq, earliest::timestamptz, latest::timestamptz, previous_hash, hash,
                               decode(packed, 'base64')
                        FROM unnest(:firsts, :lasts, :earliest, :latest, :previous, :hashes, string_to_array(:packed, chr(10)))
                            AS block(first_seq, last_seq, earliest, latest, previous_hash, hash, packed)

                        ON CONFLICT (first_seq) DO UPDATE SET last_seq = excluded.last_seq, earliest = excluded.earliest,
                            latest = excluded.latest, hash = excluded.hash, events = excluded.events""")
                .bind("segment", segment)
                .bind(
                        "firsts",
                        drafts.stream().map(draft -> draft.previous().seq() + 1).toArray(Long[]::new))
                .bind("lasts", drafts.stream().map(draft -> draft.last().seq()).toArray(Long[]::new))
                .bind(
                        "earliest",
                        drafts.stream()
                                .map(draft -> draft.time(LongStream::min))
                                .toArray(String[]::new))
                .bind(
                        "latest",
                        drafts.stream()
                                .map(draft -> draft.time(LongStream::max))
                                .toArray(String[]::new))
                .bind(
                        "previous",
                        drafts.stream().map(draft -> draft.previous().hash()).toArray(String[]::new))
                .bind(
                        "hashes",
                        drafts.stream().map(draft -> draft.last().hash()).toArray(String[]::new))
                .bind("packed", JoinedLines.of(drafts, draft -> PackedEvent.pack(draft.events())))
                .then();
    }

    private static Mono<List<Block>> blocks(DatabaseClient.GenericExecuteSpec query) {
        return query.map(row -> new Block(
                        SqlColumns.integer(row, "segment"),
                        SqlColumns.number(row, "first_seq"),
                        SqlColumns.instant(row, "latest"),
                        SqlColumns.text(row, "previous_hash"),
                        SqlColumns.text(row, "hash"),
                        SqlColumns.text(row, "packed")))
                .all()
                .collectList();
    }
}
