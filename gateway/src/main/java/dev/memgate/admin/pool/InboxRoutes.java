package dev.memgate.admin.pool;

import static dev.memgate.admin.RouteAudience.ADMIN;
import static dev.memgate.admin.RouteAudience.TEAM_OWNER;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.ConsoleCalls;
import dev.memgate.admin.PageRequest;
import dev.memgate.curation.NoteFlagging;
import dev.memgate.curation.ReviewInbox;
import dev.memgate.database.PageRange;
import dev.memgate.input.InputText;
import dev.memgate.ledger.InboxEntries;
import dev.memgate.ledger.NoteFlags;
import dev.memgate.team.NameRules;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** What waits for a team's owners: notes in review, and flags. */
@RestController
@RequiredArgsConstructor
class InboxRoutes {

    private static final int MAX_PAGE = 100;

    /**
     * One thing to deal with.
     *
     * @param type {@code review} or {@code flag}
     * @param change for a review {@code new}, {@code edit} or {@code supersede}; for a flag {@code wrong} or {@code stale}
     * @param outdated whether the target has changed or gone, so that the review can only be rejected
     * @param refusal why the store refused the text when it was last approved
     */
    record Item(
            String type,
            String documentId,
            @Nullable UUID flagId,
            String pool,
            String change,
            UUID memberId,
            String member,
            Instant createdAt,
            @Nullable String reason,
            MemoryReplies.Memory memory,
            MemoryReplies.@Nullable Memory target,
            boolean outdated,
            @Nullable String refusal) {}

    record Inbox(
            List<Item> items,
            @Nullable String next,
            @JsonUnwrapped InboxEntries.Counts counts,
            boolean partial) {}

    private final ConsoleCalls calls;
    private final ReviewInbox inbox;
    private final InboxEntries entries;
    private final NoteFlagging flagging;
    private final MemoryReplies replies;

    @GetMapping(name = "inbox.list", path = "/api/teams/{team}/inbox")
    @Allowed({ADMIN, TEAM_OWNER})
    Mono<Void> list(ApiCall call) {
        PageRequest paging = PageRequest.of(call.query());
        var range = new PageRange(paging.offset(), Math.min(paging.limit(), MAX_PAGE));
        return calls.asOwner(call, false, asOwner -> inbox.list(asOwner, range), found -> {
            InboxEntries.Counts counts = found.value().counts();
            long end = (long) range.offset() + range.limit();
            return items(found.value().items())
                    .flatMap(items -> call.reply(new Inbox(
                            items,
                            end < counts.reviews() + counts.flags() ? Long.toString(end) : null,
                            counts,
                            found.partial())));
        });
    }

    @GetMapping(name = "inbox.count", path = "/api/teams/{team}/inbox/count")
    @Allowed({ADMIN, TEAM_OWNER})
    Mono<Void> count(ApiCall call) {
        return entries.count(call.team().id()).flatMap(call::reply);
    }

    @PostMapping(name = "review.decide", path = "/api/teams/{team}/reviews/{id}")
    @Allowed({ADMIN, TEAM_OWNER})
    Mono<Void> decide(ApiCall call) {
        String id = InputText.repair(call.path("id"));
        return call.body().flatMap(body -> {
            body.only("decision", "version", "reason").text("decision", 20);
            boolean approve = body.choice("decision", Map.of("approve", true, "reject", false), false);
            Integer version = body.has("version") ? body.integer("version", 0, Integer.MAX_VALUE, 0) : null;
            String reason = body.optionalText("reason", NoteFlagging.MAX_REASON_LENGTH);
            return calls.asOwner(
                    call,
                    true,
                    asOwner ->
                            approve ? inbox.approve(asOwner, id, version) : inbox.reject(asOwner, id, version, reason),
                    decided -> call.reply(Map.of("id", decided.value())));
        });
    }

    @DeleteMapping(name = "flag.dismiss", path = "/api/teams/{team}/flags/{id}")
    @Allowed({ADMIN, TEAM_OWNER})
    Mono<Void> dismiss(ApiCall call) {
        UUID id = call.id("flag");
        return calls.asOwner(call, true, asOwner -> flagging.dismiss(asOwner, id), done -> call.noContent());
    }

    private Mono<List<Item>> items(List<ReviewInbox.Item> items) {
        return replies.whole(items.stream()
                        .flatMap(item -> Stream.concat(Stream.of(item.note()), Stream.ofNullable(item.target())))
                        .toList())
                .flatMapIterable(memories -> memories)
                .collectMap(MemoryReplies.Memory::id)
                .map(byId -> items.stream().map(item -> item(item, byId)).toList());
    }

    private static Item item(ReviewInbox.Item item, Map<String, MemoryReplies.Memory> byId) {
        InboxEntries.Entry entry = item.entry();
        MemoryReplies.Memory target = byId.get(entry.targetId());
        NoteFlags.Kind flagged = entry.flagKind();
        String change = flagged != null
                ? NameRules.of(flagged)
                : entry.targetId() == null ? "new" : entry.supersedes() ? "supersede" : "edit";
        boolean outdated = entry.targetId() != null
                && (target == null
                        || !Objects.equals(entry.targetVersion(), target.state().version())
                        || target.state().supersededBy() != null);
        return new Item(
                flagged == null ? "review" : "flag",
                entry.documentId(),
                entry.flagId(),
                item.note().side().sharedPool(),
                change,
                entry.memberId(),
                entry.member(),
                entry.createdAt(),
                entry.reason(),
                requireNonNull(byId.get(entry.documentId())),
                target,
                outdated,
                entry.refusal());
    }
}
