package dev.memgate.agent.legacy;

import dev.memgate.agent.AgentReply;
import dev.memgate.agent.AgentRequest;
import dev.memgate.agent.SharedReplyShapes;
import dev.memgate.identity.Caller;
import dev.memgate.input.Json;
import dev.memgate.recall.DocumentCatalogue;
import java.util.Locale;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.ObjectNode;

/** The legacy routes about the account, answered about the caller: the team stands in for the organisation. */
@Component
@RequiredArgsConstructor
class LegacyAccountRoutes {

    private final DocumentCatalogue catalogue;

    Mono<AgentReply> session(AgentRequest request) {
        Caller caller = request.call().caller();
        ObjectNode reply = Json.object().put("role", caller.role().name().toLowerCase(Locale.ROOT));
        ObjectNode user =
                reply.putObject("user").put("id", caller.memberId().toString()).put("name", caller.memberName());
        if (caller.email() != null) {
            user.put("email", caller.email());
        }
        reply.putObject("org").put("id", caller.teamId().toString()).put("name", caller.teamName());
        return Mono.just(AgentReply.ok(reply));
    }

    /** The settings would steer every team's extraction. But opencode sends them at start, and crashes on a refusal. */
    Mono<AgentReply> ignoreSettings(AgentRequest request) {
        Caller caller = request.call().caller();
        return Mono.just(AgentReply.ok(Json.object()
                .put("orgId", caller.teamId().toString())
                .put("orgSlug", caller.teamName())
                .set("updated", Json.object())));
    }

    Mono<AgentReply> tags(AgentRequest request) {
        return catalogue
                .tags(request.call())
                .map(tags -> AgentReply.ok(SharedReplyShapes.array(
                        tags,
                        use -> SharedReplyShapes.times(Json.object(), use.createdAt(), use.updatedAt())
                                .put("id", use.tag())
                                .put("name", use.tag())
                                .put("containerTag", use.tag())
                                .putNull("description")
                                .put("documentCount", use.documents())
                                .put("memoryCount", use.memories())
                                .put("lastActivityAt", SharedReplyShapes.time(use.updatedAt()))
                                .put("isExperimental", false)
                                .put("isNova", false))));
    }
}
