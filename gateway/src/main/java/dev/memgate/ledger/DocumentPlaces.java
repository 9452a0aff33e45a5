package dev.memgate.ledger;

import dev.memgate.database.SqlParameters;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;

/** Says on which side a document or a memory lies, and nothing else about it. */
@Component
@RequiredArgsConstructor
public class DocumentPlaces {

    /** The tag is the one that it was written under, and empty for a memory. */
    public record SideAndTag(long sideId, String tag) {}

    private final DatabaseClient database;

    public Flux<SideAndTag> of(List<String> ids) {
        Flux<SideAndTag> ofDocuments = ids.isEmpty()
                ? Flux.empty()
                : database.sql("SELECT DISTINCT side_id, tag FROM document WHERE id = ANY(:ids)")
                        .bind("ids", SqlParameters.texts(ids))
                        .mapProperties(SideAndTag.class)
                        .all()
                        .collectList()
                        .flatMapIterable(all -> all);
        return Flux.fromIterable(ids)
                .mapNotNull(MemoryId::parse)
                .map(id -> new SideAndTag(id.sideId(), ""))
                .distinct()
                .concatWith(ofDocuments);
    }
}
