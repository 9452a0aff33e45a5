package dev.memgate.agent.v5;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.agent.AgentReply;
import dev.memgate.agent.AgentRequest;
import dev.memgate.agent.ReadFields;
import dev.memgate.agent.SharedReplyShapes.Times;
import dev.memgate.input.JsonFields;
import dev.memgate.ledger.VisibleDocuments;
import dev.memgate.memory.CallError;
import dev.memgate.memory.ListRequest;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Problem;
import dev.memgate.pool.TagKind;
import dev.memgate.recall.DocumentCatalogue;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** The caller's own namespaces, which are the tags in the ledger that they can read. */
@Component
@RequiredArgsConstructor
class V5NamespaceRoutes {

    private record Namespace(String namespace, @Nullable String supportingContext, Times system) {}

    private record Row(
            String id,
            String namespace,
            long documentCount,
            long memoryCount,
            @Nullable String description,
            Times system) {}

    private record Rows(List<Row> namespaces, V5ReplyShapes.V5Pagination pagination) {}

    private final DocumentCatalogue catalogue;
    private final Clock clock;

    Mono<AgentReply> list(AgentRequest request) {
        JsonFields query = request.query().only("page", "limit", "q");
        ListRequest listing = ReadFields.listing(query, MetadataFilter.NONE, V5Reads.MAX_PAGE_SIZE, false);
        String part = requireNonNullElse(query.optionalText("q", TagKind.MAX_TAG_LENGTH), "")
                .toLowerCase(Locale.ROOT);
        return catalogue.tags(request.call()).map(tags -> {
            List<VisibleDocuments.TagUse> matching = tags.stream()
                    .filter(use -> use.tag().toLowerCase(Locale.ROOT).contains(part))
                    .toList();
            List<Row> rows = matching.stream()
                    .skip(listing.offset())
                    .limit(listing.limit())
                    .map(V5NamespaceRoutes::row)
                    .toList();
            return AgentReply.ok(new Rows(rows, V5ReplyShapes.pagination(listing, matching.size())));
        });
    }

    Mono<AgentReply> get(AgentRequest request) {
        String tag = request.path("namespace");
        return catalogue
                .tags(request.call())
                .map(tags -> tags.stream()
                        .filter(use -> use.tag().equals(tag))
                        .findFirst()
                        .map(use -> namespace(tag, use.createdAt(), use.updatedAt()))
                        .orElseThrow(() -> Problem.of(CallError.NOT_FOUND, "Namespace not found.")));
    }

    /** opencode sends its guidance this way at start. It could steer a shared pool, so it is taken and not kept. */
    Mono<AgentReply> ignoreSettings(AgentRequest request) {
        Instant now = clock.instant();
        return Mono.just(namespace(request.path("namespace"), now, now));
    }

    private static AgentReply namespace(String tag, Instant createdAt, Instant updatedAt) {
        return AgentReply.ok(new Namespace(tag, null, new Times(createdAt, updatedAt)));
    }

    private static Row row(VisibleDocuments.TagUse use) {
        var times = new Times(use.createdAt(), use.updatedAt());
        return new Row(use.tag(), use.tag(), use.documents(), use.memories(), null, times);
    }
}
