package dev.memgate.pipeline;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.ledger.PartEntry;
import dev.memgate.memory.Passage;
import dev.memgate.memory.Profile;
import dev.memgate.memory.Stamp;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Makes what a store gave fit to leave: the gateway's ids, no stamps, screened text, and a note for the audit. */
@Component
public class Disclosure {

    private final Screen screen;

    Disclosure(Screen screen) {
        this.screen = screen;
    }

    static boolean isShown(View view, Passage passage) {
        return !view.hidden().hides(passage.id(), partOf(passage));
    }

    static boolean isShown(View view, Profile.Fact fact) {
        return !view.hidden().hides(fact.id(), fact.partId());
    }

    static boolean isShown(Call call, View view, Passage passage) {
        return isShown(call, view, new Profile.Fact(passage.id(), passage.text(), partOf(passage)));
    }

    /** Text that is held back for naming no document may be sound, so an answer without it is partial. */
    static boolean isShown(Call call, View view, Profile.Fact fact) {
        if (fact.partId() == null && view.hidden().unattributed()) {
            call.trail().markPartial();
        }
        return isShown(view, fact);
    }

    /** Null where the store does not say which write the passage came from. */
    public static @Nullable String partOf(Passage passage) {
        String stamped = passage.stamp(Stamp.PART);
        Passage.Source source = passage.source();
        if (stamped == null && source != null && PartEntry.documentOf(source.id()) != null) {
            return source.id();
        }
        return stamped;
    }

    Passage show(Call call, View view, Passage passage) {
        String documentId = documentOf(partOf(passage));
        call.trail().returned(view.side(), documentId);
        return new Passage(
                MemoryId.of(view.side(), passage.id()),
                passage.kind(),
                screen.recalled(call, passage.text()),
                screen.recalled(call, passage.metadata()),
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

    Profile.Fact show(Call call, View view, Profile.Fact fact) {
        call.trail().returned(view.side(), documentOf(fact.partId()));
        return new Profile.Fact(MemoryId.of(view.side(), fact.id()), screen.recalled(call, fact.text()), null);
    }

    @Nullable
    String text(Call call, @Nullable String text) {
        return text == null ? null : screen.recalled(call, text);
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
                screen.recalled(call, source.metadata()),
                source.createdAt(),
                source.updatedAt());
    }

    private static @Nullable String documentOf(@Nullable String partId) {
        return partId == null ? null : PartEntry.documentOf(partId);
    }
}
