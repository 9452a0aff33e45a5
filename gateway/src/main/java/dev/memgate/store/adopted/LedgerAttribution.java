package dev.memgate.store.adopted;

import static java.util.Objects.requireNonNull;

import dev.memgate.ledger.PartEntry;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.Passage;
import dev.memgate.memory.ProvenanceStamp;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Ties an adopted side's passages to the ledger's parts, which are given by the upstream's document id. */
record LedgerAttribution(boolean shared, Map<String, String> partIds) {

    static List<String> sourceIds(List<Passage> passages) {
        Stream<Passage> related =
                passages.stream().flatMap(passage -> passage.related().stream()).map(Passage.Related::memory);
        return Stream.concat(passages.stream(), related)
                .flatMap(passage -> Stream.ofNullable(passage.source()))
                .map(Passage.Source::id)
                .distinct()
                .toList();
    }

    /** A passage that is known to come from this part. */
    static Passage from(Passage passage, String partId) {
        return rebuilt(passage, partId, List.of());
    }

    /** Backs up {@link PersonalDocumentWatch}, should the upstream find a document before it lists it. */
    boolean admits(Passage passage) {
        Passage.Source source = passage.source();
        return !shared
                || !(OldClientMarks.isPersonal(passage.metadata())
                        || (source != null && OldClientMarks.isPersonal(source.metadata(), source.type())));
    }

    /** One from a document that the ledger lacks is left with no source. */
    Passage stamp(Passage passage) {
        Passage.Source source = passage.source();
        List<Passage.Related> related = passage.related().stream()
                .filter(kin -> admits(kin.memory()))
                .map(kin -> new Passage.Related(kin.kinship(), kin.relation(), stamp(kin.memory())))
                .toList();
        return rebuilt(passage, source == null ? null : partIds.get(source.id()), related);
    }

    private static Passage rebuilt(Passage passage, @Nullable String partId, List<Passage.Related> related) {
        Metadata stamps = Metadata.EMPTY;
        Passage.Source source = null;
        if (partId != null) {
            String documentId = requireNonNull(PartEntry.documentOf(partId));
            stamps = new Metadata(Map.of(ProvenanceStamp.PART, partId, ProvenanceStamp.DOCUMENT, documentId));
            source = passage.source() == null ? null : renamed(passage.source(), partId);
        }
        Metadata metadata = OldClientMarks.plain(passage.metadata()).with(stamps);
        return passage.withMetadata(metadata).withSource(source).withRelated(related);
    }

    private static Passage.Source renamed(Passage.Source old, String partId) {
        Metadata metadata = OldClientMarks.plain(old.metadata());
        return new Passage.Source(
                partId, old.title(), old.type(), old.summary(), metadata, old.createdAt(), old.updatedAt());
    }
}
