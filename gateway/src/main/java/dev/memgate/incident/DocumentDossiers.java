package dev.memgate.incident;

import dev.memgate.audit.ExposureSearch;
import dev.memgate.input.InputText;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.DocumentHistories;
import dev.memgate.ledger.DocumentHistory;
import dev.memgate.pool.Pools;
import dev.memgate.team.Members;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** What can be told of a document without its text: where it is, who wrote it, and who received it. */
@Component
@RequiredArgsConstructor
public class DocumentDossiers {

    private final DocumentHistories histories;
    private final Pools pools;
    private final Members members;
    private final ExposureSearch exposures;

    /** The names are those of its author and of whoever has rewritten it, by member id. */
    public record Dossier(DocumentHistory history, String pool, boolean shared, Map<UUID, String> names) {

        public String id() {
            return history.id();
        }

        public UUID teamId() {
            return history.document().teamId();
        }
    }

    /**
     * Who received a document.
     *
     * @param certain those whose replies named it
     * @param possible those who, while its store held it, were given text from its side that named no document
     */
    public record Exposure(List<ExposureSearch.Recipient> certain, List<ExposureSearch.Recipient> possible) {}

    public Mono<Dossier> find(String documentId) {
        return histories.find(InputText.repair(documentId).strip()).flatMap(this::of);
    }

    public Mono<Exposure> exposure(Dossier dossier) {
        DocumentEntry document = dossier.history().document();
        return exposures
                .ofDocument(document.id())
                .zipWhen(
                        certain -> exposures.ofUnattributed(
                                document.sideId(),
                                document.createdAt(),
                                dossier.history().removedAt()),
                        Exposure::new);
    }

    Mono<Dossier> of(DocumentHistory history) {
        Stream<UUID> writers = Stream.concat(
                Stream.of(history.document().memberId()),
                history.parts().stream().map(part -> part.author().memberId()));
        return members.names(writers.distinct().toList())
                .zipWith(
                        pools.find(history.document().sideId()),
                        (names, side) -> new Dossier(history, side.pool(), side.isShared(), names));
    }
}
