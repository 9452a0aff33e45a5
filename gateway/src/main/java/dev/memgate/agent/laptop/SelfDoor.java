package dev.memgate.agent.laptop;

import dev.memgate.account.SelfRenewal;
import dev.memgate.account.SelfRevocation;
import dev.memgate.agent.AgentDoor;
import dev.memgate.agent.AgentReply;
import dev.memgate.agent.AgentRequest;
import dev.memgate.agent.AgentRoute;
import dev.memgate.call.Call;
import dev.memgate.capture.Captures;
import dev.memgate.identity.Caller;
import dev.memgate.identity.TokenReach;
import dev.memgate.identity.TokenTerms;
import dev.memgate.identity.Tokens;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.Problem;
import dev.memgate.pool.GitRemote;
import dev.memgate.pool.TagKind;
import dev.memgate.pool.TagResolution;
import dev.memgate.team.NameRules;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpMethod;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** What a token may learn about itself, and its ways to renew and to end itself. */
@Component
@RequiredArgsConstructor
class SelfDoor implements AgentDoor {

    private static final int MAX_REMOTE_LENGTH = 2000;

    record TokenReply(
            String team,
            String member,
            String role,
            String cli,
            String machine,
            boolean person,
            boolean follows,
            String access,
            Instant expiresAt) {}

    record RenewalReply(String token, Instant expiresAt) {}

    record PoolReply(
            String tag,
            String pool,
            int rule,
            String team,
            String visibility,
            @Nullable String reason) {}

    private final Captures captures;
    private final SelfRevocation revocation;
    private final SelfRenewal renewal;
    private final Tokens tokens;

    @Override
    public Set<String> roots() {
        return Set.of("self");
    }

    @Override
    public List<AgentRoute> routes() {
        return List.of(
                AgentRoute.read(HttpMethod.GET, "/self/token", "token.describe", this::describe),
                AgentRoute.change(HttpMethod.POST, "/self/token/renewal", "token.renew", this::renew),
                AgentRoute.change(HttpMethod.DELETE, "/self/token", "token.revoke", this::revoke),
                AgentRoute.read(HttpMethod.POST, "/self/resolution", "tag.resolve", this::resolve));
    }

    private Mono<AgentReply> describe(AgentRequest request) {
        Caller caller = request.call().caller();
        return tokens.endOf(request.secret())
                .map(end -> AgentReply.ok(new TokenReply(
                        caller.teamName(),
                        caller.memberName(),
                        NameRules.of(caller.role()),
                        caller.cli(),
                        caller.machine(),
                        caller.reach() != TokenReach.ONE_TEAM,
                        caller.reach() == TokenReach.FOLLOWS,
                        TokenTerms.access(caller.recallOnly()),
                        end)));
    }

    private Mono<AgentReply> renew(AgentRequest request) {
        return renewal.ofOwnToken(request.call(), request.secret())
                .map(issued -> AgentReply.ok(new RenewalReply(issued.secret(), issued.expiresAt())));
    }

    private Mono<AgentReply> revoke(AgentRequest request) {
        return revocation.ofOwnToken(request.call()).thenReturn(AgentReply.noContent());
    }

    private Mono<AgentReply> resolve(AgentRequest request) {
        Call call = request.call();
        return captures.outlook(call, tag(request.json().only("tag", "remote"))).map(outlook -> {
            TagResolution first = outlook.resolution();
            return AgentReply.ok(new PoolReply(
                    first.tag(),
                    first.pool().label(),
                    first.rule(),
                    call.caller().teamName(),
                    NameRules.of(outlook.visibility()),
                    outlook.whyPrivate()));
        });
    }

    private static String tag(JsonFields body) {
        String address = body.optionalText("remote", MAX_REMOTE_LENGTH);
        if (address == null) {
            return body.text("tag", TagKind.MAX_TAG_LENGTH);
        }
        if (body.optionalText("tag", TagKind.MAX_TAG_LENGTH) != null) {
            throw Problem.invalid("remote", "cannot be given together with tag");
        }
        GitRemote remote = GitRemote.parse(address);
        if (remote == null) {
            throw Problem.invalid("remote", "must be a git remote, such as git@github.com:acme/widgets.git");
        }
        return remote.tag();
    }
}
