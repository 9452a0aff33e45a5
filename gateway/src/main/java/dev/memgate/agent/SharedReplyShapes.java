package dev.memgate.agent;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.edit.RemovalOutcome;
import dev.memgate.guard.SecretDetectors;
import dev.memgate.input.JsTimes;
import dev.memgate.memory.Document;
import dev.memgate.memory.ListRequest;
import dev.memgate.memory.Passage;
import dev.memgate.memory.Problem;
import dev.memgate.memory.Profile;
import dev.memgate.memory.SearchHit;
import dev.memgate.memory.Visibility;
import dev.memgate.memory.WriteAcknowledgement;
import dev.memgate.team.NameRules;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.NullNode;

/**
 * The pieces of a reply that the dialects agree on. A dialect's record unwraps one and adds its own fields. An unwrapped
 * piece that is null leaves no field behind.
 */
public final class SharedReplyShapes {
    public record Times(String createdAt, String updatedAt) {
        public Times(Instant createdAt, Instant updatedAt) {
            this(time(createdAt), time(updatedAt));
        }
    }

    /** A document's text, for replies in which it is left out unless it was asked for, and may then be null. */
    public record Content(@Nullable String content) {}

    @JsonInclude(NON_NULL)
    public record Acknowledgement(
            String id, String status, @Nullable Account memgate) {}

    /** The gateway's own account of a write or a document, which goes under the key {@code memgate}. */
    @JsonInclude(NON_NULL)
    public record Account(
            Map<String, Integer> removed,
            @Nullable List<PartReceipt> receipts,
            @Nullable String keptPrivate,
            @Nullable String visibility) {}

    public record PartReceipt(String state, @Nullable String reason, String acceptedAt) {}

    public record Pagination(int currentPage, int limit, long totalItems, long totalPages) {}

    /** The text is under either {@code memory} or {@code chunk}. */
    @JsonInclude(NON_NULL)
    public record Hit(
            String id,
            @Nullable String memory,
            @Nullable String chunk,
            double similarity,
            Map<String, Object> metadata) {}

    public record Memory(
            String id, String memory, @JsonUnwrapped Passage.Traits traits, Map<String, Object> metadata) {}

    public record Chunk(String id, int position, String content, String type, Map<String, Object> metadata) {}

    public record Relative(String relation, int version, String memory, Map<String, Object> metadata) {}

    @JsonInclude(NON_NULL)
    public record ProfileSections(
            @JsonProperty("static") @Nullable List<?> lasting,
            @Nullable List<?> dynamic,
            @Nullable Map<String, List<?>> buckets) {}

    public record Forgotten(String id, boolean forgotten) {}

    public record RemovalError(String id, String error) {}

    public static final List<String> PROFILE_SECTIONS = List.of("static", "dynamic", "buckets");

    private SharedReplyShapes() {}

    public static String time(Instant instant) {
        return JsTimes.format(instant);
    }

    public static <T, R> List<R> each(Collection<T> items, Function<T, R> shape) {
        return items.stream().map(shape).toList();
    }

    /** Fields that clients expect and that the gateway has no value for, for a component marked {@link JsonAnyGetter}. */
    public static Map<String, ?> nulls(String... fields) {
        return Stream.of(fields).collect(Collectors.toMap(field -> field, field -> NullNode.getInstance()));
    }

    public static String status(Document.Status status) {
        return status == Document.Status.DREAMING ? "done" : NameRules.of(status);
    }

    public static String dreamingStatus(Document.Status status) {
        return status == Document.Status.DONE || status == Document.Status.FAILED ? "done" : "dreaming";
    }

    public static Acknowledgement acknowledgement(WriteAcknowledgement saved) {
        String inReview = saved.visibility() == Visibility.REVIEW ? NameRules.of(saved.visibility()) : null;
        boolean plain = saved.removals().isEmpty() && saved.whyPrivate() == null && inReview == null;
        Account account = plain ? null : new Account(saved.removals(), null, saved.whyPrivate(), inReview);
        return new Acknowledgement(saved.documentId(), status(saved.status()), account);
    }

    public static Account account(Document document) {
        var receipts = each(
                document.receipts(), part -> new PartReceipt(part.state(), part.reason(), time(part.acceptedAt())));
        return new Account(document.removals(), receipts, null, null);
    }

    public static Pagination pagination(ListRequest listing, long total) {
        int limit = listing.limit();
        return new Pagination(listing.offset() / limit + 1, limit, total, (total + limit - 1) / limit);
    }

    public static Hit hit(SearchHit hit) {
        Passage found = hit.passage();
        String memory = found.kind() == Passage.Kind.MEMORY ? found.text() : null;
        String chunk = memory == null ? found.text() : null;
        return new Hit(found.id(), memory, chunk, hit.score(), found.metadata().values());
    }

    public static Memory memory(Passage memory) {
        return new Memory(
                memory.id(), memory.text(), memory.traits(), memory.metadata().values());
    }

    public static Chunk chunk(Passage chunk, int position) {
        return new Chunk(
                chunk.id(), position, chunk.text(), "text", chunk.metadata().values());
    }

    /** Shapes each item together with its place in the list, from 0. */
    public static <T, R> List<R> numbered(List<T> items, BiFunction<T, Integer, R> shape) {
        return IntStream.range(0, items.size())
                .mapToObj(i -> shape.apply(items.get(i), i))
                .toList();
    }

    /** The relatives of one kind. */
    public static <R> List<R> related(
            Passage passage, Passage.Kinship kinship, BiFunction<Relative, Passage, R> shape) {
        var relatives = new ArrayList<R>();
        for (Passage.Related related : passage.related()) {
            if (related.kinship() == kinship) {
                Passage memory = related.memory();
                int version = memory.traits().version();
                Map<String, Object> metadata = memory.metadata().values();
                relatives.add(shape.apply(new Relative(related.relation(), version, memory.text(), metadata), memory));
            }
        }
        return relatives;
    }

    public static ProfileSections profile(Profile profile, List<String> sections, Function<Profile.Fact, ?> shape) {
        var buckets = new LinkedHashMap<String, List<?>>();
        profile.buckets().forEach((name, facts) -> buckets.put(name, each(facts, shape)));
        return new ProfileSections(
                sections.contains("static") ? each(profile.lasting(), shape) : null,
                sections.contains("dynamic") ? each(profile.recent(), shape) : null,
                sections.contains("buckets") ? buckets : null);
    }

    /** Without the full stop: opencode moves on to its next namespace only for exactly "Document not found". */
    public static List<RemovalError> errors(List<RemovalOutcome> removals) {
        var errors = new ArrayList<RemovalError>();
        for (RemovalOutcome removal : removals) {
            Problem problem = removal.problem();
            if (problem != null) {
                String message = problem.message().replaceFirst("\\.$", "");
                errors.add(new RemovalError(SecretDetectors.redact(removal.id()), message));
            }
        }
        return errors;
    }
}
