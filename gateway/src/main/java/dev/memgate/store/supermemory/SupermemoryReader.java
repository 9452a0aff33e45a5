package dev.memgate.store.supermemory;

import static org.springframework.http.HttpMethod.DELETE;
import static org.springframework.http.HttpMethod.GET;
import static org.springframework.http.HttpMethod.POST;

import dev.memgate.input.InputText;
import dev.memgate.input.Json;
import dev.memgate.input.JsonTokens;
import dev.memgate.limit.BudgetLane;
import dev.memgate.memory.ListRequest;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Page;
import dev.memgate.memory.Passage;
import dev.memgate.memory.Profile;
import dev.memgate.memory.SearchHit;
import dev.memgate.memory.SearchRequest;
import dev.memgate.pool.PoolSide;
import dev.memgate.store.StoreReader;
import dev.memgate.store.StoredPart;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.ObjectNode;

/** Reads pools that live on Supermemory. A namespace that it has never heard of is empty. */
@Component
@Qualifier("supermemory")
final class SupermemoryReader implements StoreReader {

    private static final int MAX_PAGE = 100;
    private static final int PAGES_AT_ONCE = 4;
    private static final int MAX_MATCHING_QUERY = 2000;
    /** The upstream runs up to five rounds of a language model for it. */
    private static final Duration MATCHING_TIMEOUT = Duration.ofSeconds(25);
    /** As a path segment, each of these would name another route. */
    private static final Set<String> NOT_MEMORY_IDS = Set.of("", ".", "..", "semantic");

    private final Upstreams upstreams;
    private final StampedDocuments documents;

    SupermemoryReader(Upstreams upstreams) {
        this.upstreams = upstreams;
        this.documents = new StampedDocuments(upstreams);
    }

    @Override
    public Mono<List<SearchHit>> search(PoolSide side, SearchRequest search) {
        return upstreams.send(side, () -> {
            ObjectNode body = V5FilterWriter.body(search.filter())
                    .put("query", search.query())
                    .put("searchMode", search.mode().name().toLowerCase(Locale.ROOT))
                    .put("limit", Math.min(MAX_PAGE, search.limit()))
                    .put("threshold", search.threshold())
                    .put("rerank", search.rerank().name().toLowerCase(Locale.ROOT))
                    .put("rewriteQuery", search.rewriteQuery());
            // A hit names its document, and so its stamps, nowhere else.
            body.putObject("include")
                    .put("documents", true)
                    .put("related", search.includeRelated())
                    .put("forgotten", search.includeForgotten());
            return UpstreamRequest.streamed(
                            "search", POST, "/search", reply -> V5ReplyParser.hits(reply, search.describeSources()))
                    .with(body)
                    .ifMissing(Mono.just(List.of()));
        });
    }

    @Override
    public Mono<Profile> profile(PoolSide side, MetadataFilter filter, List<String> buckets) {
        return upstreams.send(side, () -> {
            ObjectNode body = V5FilterWriter.body(filter);
            if (!buckets.isEmpty()) {
                body.set("buckets", Json.MAPPER.valueToTree(buckets));
            }
            return UpstreamRequest.streamed("profile", POST, "/profile", V5ReplyParser::profile)
                    .with(body)
                    .ifMissing(Mono.just(Profile.EMPTY));
        });
    }

    /** The first page gives the total, so that no page past the end is asked for. */
    @Override
    public Mono<Page<Passage>> list(PoolSide side, Passage.Kind kind, ListRequest listing) {
        int size = pageSize(listing);
        int first = listing.offset() / size;
        return page(side, kind, listing, first, size).flatMap(head -> {
            long end = Math.min(head.total(), (long) listing.offset() + listing.limit());
            int further = (int) Math.max(0, (end - 1) / size - first);
            return Flux.range(first + 1, further)
                    .flatMapSequential(index -> page(side, kind, listing, index, size), PAGES_AT_ONCE)
                    .startWith(List.of(head))
                    .flatMapIterable(Page::items)
                    .skip(listing.offset() % size)
                    // A write between two pages shifts the list, and would show an item twice.
                    .distinct(Passage::id)
                    .take(listing.limit())
                    .collectList()
                    .map(items -> new Page<>(items, head.total()));
        });
    }

    /** The smallest page that holds the whole stretch, if there is one. */
    private static int pageSize(ListRequest listing) {
        return IntStream.rangeClosed(Math.max(1, listing.limit()), MAX_PAGE)
                .filter(size -> listing.offset() % size + listing.limit() <= size)
                .findFirst()
                .orElse(MAX_PAGE);
    }

    private Mono<Page<Passage>> page(PoolSide side, Passage.Kind kind, ListRequest listing, int index, int size) {
        String sort = switch (listing.sort()) {
            case CREATED_AT -> "createdAt";
            case UPDATED_AT -> "updatedAt";
            // Only chunks have a position.
            case POSITION -> kind == Passage.Kind.CHUNK ? "position" : "createdAt";
        };
        String list = V5ReplyParser.listOf(kind);
        String order = listing.ascending() ? "asc" : "desc";
        String path =
                "/list/" + list + "?page=" + (index + 1L) + "&limit=" + size + "&sort=" + sort + "&order=" + order;
        return upstreams.send(side, () -> {
            ObjectNode body = V5FilterWriter.body(listing.filter());
            if (listing.includeForgotten()) {
                body.putObject("include").put("forgotten", true);
            }
            return new UpstreamRequest<>(
                            "list", BudgetLane.RECALL, POST, path, reply -> V5ReplyParser.page(reply, kind))
                    .with(body)
                    .ifMissing(Mono.just(new Page<>(List.of(), 0)));
        });
    }

    @Override
    public Mono<Passage> memory(PoolSide side, String id, boolean includeRelated) {
        if (NOT_MEMORY_IDS.contains(id)) {
            return Mono.empty();
        }
        String path =
                "/memories/" + UpstreamRequest.segment(id) + "?include=documents" + (includeRelated ? ",related" : "");
        return upstreams.send(
                side,
                UpstreamRequest.streamed(
                                "memory",
                                GET,
                                path,
                                reply -> V5Row.read(reply, true).toMemory())
                        .ifMissing(Mono.empty()));
    }

    /** Always a dry run: a real one chooses afresh, and could forget what the caller may not. */
    @Override
    public Mono<List<Profile.Fact>> matching(PoolSide side, String query) {
        ObjectNode body = Json.object()
                .put("query", InputText.cut(query, MAX_MATCHING_QUERY))
                .put("dryRun", true);
        var call = UpstreamRequest.streamed(
                "matching",
                DELETE,
                "/memories/semantic",
                reply -> JsonTokens.field(reply, "matches", V5ReplyParser::facts));
        return upstreams.send(side, call.with(body).within(MATCHING_TIMEOUT).ifMissing(Mono.just(List.of())));
    }

    @Override
    public Mono<List<StoredPart>> parts(PoolSide side, List<String> partIds, boolean includeContent) {
        return (includeContent
                        ? documents.withContent(side, partIds)
                        : documents.find(side, partIds, BudgetLane.RECALL))
                .map(StampedDocuments::parts);
    }
}
