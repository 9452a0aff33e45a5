package dev.memgate.access;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.memgate.call.AuditedRequest;
import dev.memgate.call.TextGuard;
import dev.memgate.ledger.MemoryId;
import dev.memgate.ledger.PartEntry;
import dev.memgate.ledger.TextFingerprints;
import dev.memgate.ledger.WithheldText;
import dev.memgate.memory.ListRequest;
import dev.memgate.memory.MatchGrounds;
import dev.memgate.memory.Passage;
import dev.memgate.memory.ProvenanceStamp;
import dev.memgate.pool.PoolSide;
import dev.memgate.team.NameRules;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import lombok.With;
import org.jspecify.annotations.Nullable;

/**
 * A memory or chunk that a request may be shown. It can be ranked and compared as it is, but its text comes only from
 * {@link #reveal}, so no text leaves unscreened or without its document being listed in the audit event.
 */
@RequiredArgsConstructor(access = AccessLevel.PACKAGE)
public final class GuardedPassage {

    public static final Comparator<GuardedPassage> BEST_FIRST = Comparator.comparingDouble(found -> -found.score);

    public static final Comparator<GuardedPassage> AS_WRITTEN = Comparator.<GuardedPassage>comparingInt(
                    found -> PartEntry.numberOf(requireNonNullElse(found.partId(), "")))
            .thenComparingInt(found -> found.stored.position());

    private final ReadGrant grant;
    private final WithheldText withheld;
    private final Passage stored;

    @With(AccessLevel.PACKAGE)
    private final double score;

    private final @Nullable MatchGrounds grounds;

    @With(AccessLevel.PACKAGE)
    private final int timesSaved;

    public static Comparator<GuardedPassage> inOrderOf(ListRequest listing) {
        Comparator<GuardedPassage> ascending = switch (listing.sort()) {
            case CREATED_AT -> Comparator.comparing(found -> found.stored.createdAt());
            case UPDATED_AT -> Comparator.comparing(found -> found.stored.updatedAt());
            case POSITION -> Comparator.comparingInt(found -> found.stored.position());
        };
        return listing.ascending() ? ascending : ascending.reversed();
    }

    /** The id that agents know it by. */
    public String id() {
        return MemoryId.of(side(), stored.id());
    }

    public String idInStore() {
        return stored.id();
    }

    public PoolSide side() {
        return grant.side();
    }

    public double score() {
        return score;
    }

    /** Null unless it is a hit of the local store. */
    public @Nullable MatchGrounds grounds() {
        return grounds;
    }

    /** In how many documents a search found this text. {@link DistinctHits} has dropped the others. */
    public int timesSaved() {
        return timesSaved;
    }

    /** Null where the store does not say which write it came from. */
    public @Nullable String partId() {
        return PartEntry.idOf(stored);
    }

    public @Nullable String documentId() {
        return documentOf(stored);
    }

    /** Null where the store does not say who wrote it. */
    public @Nullable UUID author() {
        String member = stored.stamp(ProvenanceStamp.MEMBER);
        return member == null ? null : NameRules.id(member);
    }

    public boolean isForgotten() {
        return stored.traits().isForgotten();
    }

    /** From 0 to 1. */
    public double wordsInCommonWith(String text) {
        return WordOverlap.of(stored.text(), text);
    }

    public boolean says(String text) {
        return stored.text().strip().equals(text.strip());
    }

    /** With the gateway's ids, no stamps and screened text. From here on the request counts as having received it. */
    public Passage reveal() {
        return reveal(stored);
    }

    /** Unscreened, and only to be compared. */
    Passage stored() {
        return stored;
    }

    /** Supermemory may form one memory from several documents, and name only one of them. */
    boolean isCertainlyFrom(PartEntry part, TextFingerprints fingerprints) {
        return side().isLocal()
                || stored.kind() == Passage.Kind.CHUNK
                || fingerprints.of(stored.text()).equals(part.fingerprint());
    }

    private Passage reveal(Passage passage) {
        AuditedRequest request = grant.request();
        String documentId = documentOf(passage);
        request.audit().returned(side(), documentId);
        return new Passage(
                MemoryId.of(side(), passage.id()),
                passage.kind(),
                grant.labelled(TextGuard.recalled(request, passage.text())),
                TextGuard.recalled(request, passage.metadata()),
                passage.position(),
                passage.traits(),
                passage.createdAt(),
                passage.updatedAt(),
                documentId == null ? null : source(documentId, passage),
                passage.related().isEmpty()
                        ? List.of()
                        : passage.related().stream()
                                .filter(related -> !withheld.hides(related.memory()))
                                .map(related -> new Passage.Related(
                                        related.kinship(), related.relation(), reveal(related.memory())))
                                .toList());
    }

    private Passage.Source source(String documentId, Passage passage) {
        AuditedRequest request = grant.request();
        Passage.Source source = requireNonNullElse(
                passage.source(),
                new Passage.Source(
                        documentId, null, "text", null, passage.metadata(), passage.createdAt(), passage.updatedAt()));
        // A title or summary may repeat what has been forgotten of its part.
        boolean described = !withheld.partlyForgotten().contains(requireNonNull(PartEntry.idOf(passage)));
        return new Passage.Source(
                documentId,
                described ? TextGuard.recalledOrNull(request, source.title()) : null,
                source.type(),
                described ? TextGuard.recalledOrNull(request, source.summary()) : null,
                TextGuard.recalled(request, source.metadata()),
                source.createdAt(),
                source.updatedAt());
    }

    private static @Nullable String documentOf(Passage passage) {
        String partId = PartEntry.idOf(passage);
        return partId == null ? null : PartEntry.documentOf(partId);
    }
}
