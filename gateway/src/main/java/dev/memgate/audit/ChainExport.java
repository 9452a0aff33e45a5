package dev.memgate.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.secret.Sha256;
import java.security.MessageDigest;
import java.time.Clock;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The chain as JSON Lines that {@link ExportVerifier} can check. It holds one page in memory at a time. */
@Component
@RequiredArgsConstructor
public class ChainExport {

    static final int FORMAT = 1;

    private static final int PAGE = 500;
    private static final Pattern CURSOR = Pattern.compile("(\\d{1,18})(?:-([0-9a-f]{64}))?");

    private record Header(String type, int format, String publicKey, long after, String previousHash, Instant time) {}

    private record Trailer(String type, long upTo, String digest, String next) {}

    private final AuditSealer sealer;
    private final SealedEvents chain;
    private final ChainCheckpoints checkpoints;
    private final Clock clock;

    /**
     * Fixes the range, which takes in all that was committed before the call, and gives its text in pieces. A bad
     * cursor fails here, while an error can still be sent.
     *
     * @param cursor an earlier trailer's {@code next}, or an event's number; null for all that is kept
     */
    public Mono<Flux<String>> open(@Nullable String cursor) {
        return sealer.seal()
                .then(sealer.head())
                .flatMap(head -> checkpoints
                        .last(ChainCheckpoint.DROPPED, Long.MAX_VALUE)
                        .map(ChainCheckpoint::link)
                        .defaultIfEmpty(ChainLink.START)
                        .flatMap(floor -> cursor == null ? Mono.just(floor) : resume(cursor, floor))
                        .map(start -> Flux.defer(() -> new Writer(start, head).text())));
    }

    private Mono<ChainLink> resume(String cursor, ChainLink floor) {
        Matcher parts = CURSOR.matcher(cursor.strip().toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw Problem.invalid("cursor", "must be the next of an export's trailer, or the seq of an event");
        }
        long seq = Long.parseLong(parts.group(1));
        if (seq < floor.seq()) {
            throw Problem.of(
                    CallError.CONFLICT,
                    "Events up to %d were dropped for their age. Export with no cursor to go on from there."
                            .formatted(floor.seq()));
        }
        String hash = parts.group(2);
        Mono<SealedEvents.Sealed> stored =
                chain.read(seq - 1, seq, 1).flatMapIterable(found -> found).singleOrEmpty();
        Mono<ChainLink> held = seq == floor.seq() ? Mono.just(floor) : stored.map(SealedEvents.Sealed::link);
        return held.filter(link -> hash == null || link.hash().equals(hash))
                .switchIfEmpty(Mono.error(Problem.of(
                        CallError.CONFLICT,
                        "The log does not hold event %d as the cursor has it: it is another log, or was restored or changed."
                                .formatted(seq))));
    }

    /** Writes the rows as they are. The trailer vouches for the file; only the sealer's checkpoints vouch for events. */
    private final class Writer {

        private final MessageDigest digest = Sha256.newDigest();
        private final ChainLink start;
        private final AuditSealer.Head head;
        private long written;

        Writer(ChainLink start, AuditSealer.Head head) {
            this.start = start;
            this.head = head;
            this.written = start.seq();
        }

        Flux<String> text() {
            Flux<String> pages =
                    Mono.defer(this::page).repeat(() -> written < head.link().seq());
            return Flux.concat(Mono.fromSupplier(this::header), pages, Mono.fromSupplier(this::trailer))
                    .filter(piece -> !piece.isEmpty());
        }

        private String header() {
            SigningKey key = checkpoints.key();
            String publicKey = key.verifyingKey().encoded();
            return digested(
                    key.sign(new Header("header", FORMAT, publicKey, start.seq(), start.hash(), clock.instant())));
        }

        private Mono<String> page() {
            return chain.read(written, head.link().seq(), PAGE).flatMap(events -> {
                long upTo = events.isEmpty()
                        ? head.link().seq()
                        : events.get(events.size() - 1).link().seq();
                return checkpoints.lines(written, upTo).map(signed -> {
                    written = upTo;
                    return lines(events, signed);
                });
            });
        }

        private String lines(List<SealedEvents.Sealed> events, Map<Long, String> signed) {
            var text = new StringBuilder();
            for (SealedEvents.Sealed event : events) {
                text.append(digested(event.link().line(event.body())));
                // By now the sealer may have replaced the head's checkpoint with a later one.
                ChainCheckpoint last = head.checkpoint();
                String checkpoint =
                        last != null && last.link().seq() == event.link().seq()
                                ? last.line()
                                : signed.get(event.link().seq());
                if (checkpoint != null) {
                    text.append(digested(checkpoint));
                }
            }
            return text.toString();
        }

        private String trailer() {
            ChainLink end = head.link();
            var trailer = new Trailer("trailer", end.seq(), HexFormat.of().formatHex(digest.digest()), end.cursor());
            return checkpoints.key().sign(trailer) + "\n";
        }

        private String digested(String line) {
            String ended = line + "\n";
            digest.update(ended.getBytes(UTF_8));
            return ended;
        }
    }
}
