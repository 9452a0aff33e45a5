package dev.memgate.agent.legacy;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;
import static dev.memgate.agent.SharedReplyShapes.each;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.agent.AgentReply;
import dev.memgate.agent.AgentRequest;
import dev.memgate.agent.SharedReplyShapes.Times;
import dev.memgate.identity.Caller;
import dev.memgate.ledger.VisibleDocuments;
import dev.memgate.recall.DocumentCatalogue;
import dev.memgate.team.NameRules;
import java.util.Map;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** The legacy routes about the account, answered about the caller: the team stands in for the organisation. */
@Component
@RequiredArgsConstructor
class LegacyAccountRoutes {

    private static final Map<String, Boolean> TAG_FLAGS = Map.of("isExperimental", false, "isNova", false);

    private record Session(String role, Party user, Party org) {}

    private record Party(
            UUID id,
            String name,
            @JsonInclude(NON_NULL) @Nullable String email) {}

    private record Settings(UUID orgId, String orgSlug, Map<String, Object> updated) {}

    private record ListedTag(
            String id,
            String name,
            String containerTag,
            @Nullable String description,
            long documentCount,
            long memoryCount,
            @JsonUnwrapped Times times,
            String lastActivityAt,
            @JsonAnyGetter Map<String, ?> flags) {}

    private final DocumentCatalogue catalogue;

    Mono<AgentReply> session(AgentRequest request) {
        Caller caller = request.call().caller();
        var user = new Party(caller.memberId(), caller.memberName(), caller.email());
        var team = new Party(caller.teamId(), caller.teamName(), null);
        return Mono.just(AgentReply.ok(new Session(NameRules.of(caller.role()), user, team)));
    }

    /** The settings would steer every team's extraction. But opencode sends them at start, and crashes on a refusal. */
    Mono<AgentReply> ignoreSettings(AgentRequest request) {
        Caller caller = request.call().caller();
        return Mono.just(AgentReply.ok(new Settings(caller.teamId(), caller.teamName(), Map.of())));
    }

    Mono<AgentReply> tags(AgentRequest request) {
        return catalogue.tags(request.call()).map(tags -> AgentReply.ok(each(tags, LegacyAccountRoutes::row)));
    }

    private static ListedTag row(VisibleDocuments.TagUse use) {
        String tag = use.tag();
        var times = new Times(use.createdAt(), use.updatedAt());
        return new ListedTag(tag, tag, tag, null, use.documents(), use.memories(), times, times.updatedAt(), TAG_FLAGS);
    }
}
