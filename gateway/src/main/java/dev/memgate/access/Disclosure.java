package dev.memgate.access;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.ledger.PartEntry;
import dev.memgate.memory.Passage;
import dev.memgate.memory.Profile;
import dev.memgate.memory.ProvenanceStamp;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Makes what a store gave fit to leave: the gateway's ids, no stamps, screened text, and a note for the audit. */
@Component
@RequiredArgsConstructor
public class Disclosure {

    private final TextGuard guard;

    public static boolean isShown(ReadGrant view, Passage passage) {
        return !view.hidden().hides(passage.id(), partOf(passage));
    }

    public static boolean isShown(ReadGrant view, Profile.Fact fact) {
        return !view.hidden().hides(fact.id(), fact.partId());
    }

    public static boolean isShown(Call call, ReadGrant view, Passage passage) {
        return isShown(call, view, new Profile.Fact(passage.id(), passage.text(), partOf(passage)));
    }

    /** Text that is held back for naming no document may be sound, so an answer without it is partial. */
    public static boolean isShown(Call call, ReadGrant view, Profile.Fact fact) {
        if (fact.partId() == null && view.hidden().unattributed()) {
            call.audit().markPartial();
        }
        return isShown(view, fact);
    }

    /** Null where the store does not say which write the passage came from. */
    public static @Nullable String partOf(Passage passage) {
        String stamped = passage.stamp(ProvenanceStamp.PART);
        Passage.Source source = passage.source();
        if (stamped == null && source != null && PartEntry.documentOf(source.id()) != null) {
            return source.id();
        }
        return stamped;
    }

    public Passage show(Call call, ReadGrant view, Passage passage) {
        String documentId = documentOf(partOf(passage));
        call.audit().returned(view.side(), documentId);
        return new Passage(
                MemoryId.of(view.side(), passage.id()),
                passage.kind(),
                guard.recalled(call, passage.text()),
                guard.recalled(call, passage.metadata()),
                passage.position(),
                passage.traits(),
                passage.createdAt(),
                passage.updatedAt(),
                documentId == null ? null : source(call, documentId, passage),
                passage.related().isEmpty()
                        ? List.of()
                        : passage.related().stream()
                                .filter(related -> isShown(view, related.memory()))
                                .map(related -> new Passage.Related(
                                        related.kinship(), related.relation(), show(call, view, related.memory())))
                                .toList());
    }

    public Profile.Fact show(Call call, ReadGrant view, Profile.Fact fact) {
        call.audit().returned(view.side(), documentOf(fact.partId()));
        return new Profile.Fact(MemoryId.of(view.side(), fact.id()), guard.recalled(call, fact.text()), null);
    }

    @Nullable
    public String text(Call call, @Nullable String text) {
        return text == null ? null : guard.recalled(call, text);
    }

    private Passage.Source source(Call call, String documentId, Passage passage) {
        Passage.Source source = requireNonNullElse(
                passage.source(),
                new Passage.Source(
                        documentId, null, "text", null, passage.metadata(), passage.createdAt(), passage.updatedAt()));
        return new Passage.Source(
                documentId,
                text(call, source.title()),
                source.type(),
                text(call, source.summary()),
                guard.recalled(call, source.metadata()),
                source.createdAt(),
                source.updatedAt());
    }

    private static @Nullable String documentOf(@Nullable String partId) {
        return partId == null ? null : PartEntry.documentOf(partId);
    }
}
