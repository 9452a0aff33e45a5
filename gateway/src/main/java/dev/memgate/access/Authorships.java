package dev.memgate.access;

import dev.memgate.ledger.DocumentParts;
import dev.memgate.ledger.SignedPart;
import dev.memgate.ledger.TextFingerprints;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Says who wrote a passage. Authorship belongs to a part, since several tokens and people can write in one document. */
@Component
@RequiredArgsConstructor
public class Authorships {

    /**
     * The write that a passage came from.
     *
     * @param certain false where the store may have formed the passage from other writes too
     */
    public record Authorship(SignedPart write, boolean certain) {}

    private final DocumentParts parts;
    private final TextFingerprints fingerprints;

    /** Leaves out the passages whose store names no write. Its word counts only within the side that was asked. */
    public Mono<Map<GuardedPassage, Authorship>> of(List<GuardedPassage> passages) {
        return parts.signed(passages.stream()
                        .flatMap(passage -> Stream.ofNullable(passage.partId()))
                        .toList())
                .map(byId -> {
                    Map<GuardedPassage, Authorship> found = new HashMap<>();
                    for (GuardedPassage passage : passages) {
                        SignedPart write = byId.get(passage.partId());
                        if (write != null
                                && write.part().sideId() == passage.side().id()) {
                            found.put(
                                    passage,
                                    new Authorship(write, passage.isCertainlyFrom(write.part(), fingerprints)));
                        }
                    }
                    return found;
                });
    }
}
