package dev.memgate.access;

import dev.memgate.ledger.DocumentParts;
import dev.memgate.ledger.SignedPart;
import dev.memgate.ledger.TextFingerprints;
import java.util.List;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Says who wrote a passage. Authorship belongs to a part, since several tokens and people can write in one document. */
@Component
@RequiredArgsConstructor
public class Authorships {

    /**
     * A passage with the write that it came from.
     *
     * @param write null where the store names none
     * @param certain false where the store may have formed the passage from other writes too
     */
    public record Attributed(
            GuardedPassage passage, @Nullable SignedPart write, boolean certain) {}

    private final DocumentParts parts;
    private final TextFingerprints fingerprints;

    /** In their order. */
    public Mono<List<Attributed>> of(List<GuardedPassage> passages) {
        List<String> partIds = passages.stream()
                .flatMap(passage -> Stream.ofNullable(passage.partId()))
                .toList();
        return parts.signed(partIds)
                .map(byId -> passages.stream()
                        .map(passage -> attribute(passage, byId.get(passage.partId())))
                        .toList());
    }

    /** A store's word for where a text came from counts only within the side that was asked. */
    private Attributed attribute(GuardedPassage passage, @Nullable SignedPart write) {
        return write == null || write.part().sideId() != passage.side().id()
                ? new Attributed(passage, null, false)
                : new Attributed(passage, write, passage.isCertainlyFrom(write.part(), fingerprints));
    }
}
