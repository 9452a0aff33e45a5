package dev.memgate.identity.connect;

import static dev.memgate.identity.connect.OAuthErrors.error;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.memgate.http.FormFields;
import dev.memgate.http.HttpReplies;
import dev.memgate.http.PublicUrl;
import dev.memgate.http.RequestOrigin;
import dev.memgate.identity.Credentials;
import dev.memgate.identity.Token;
import dev.memgate.identity.TokenTerms;
import dev.memgate.identity.browser.StrangerThrottle;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.Problem;
import dev.memgate.team.NameRules;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import lombok.RequiredArgsConstructor;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.ObjectNode;

/** The device's side of RFC 8628: it asks for a code, then polls for its token. Errors take OAuth's shape. */
@RestController
@RequiredArgsConstructor
class DeviceEndpoints {

    private static final String GRANT_TYPE = "urn:ietf:params:oauth:grant-type:device_code";
    private static final int MAX_FIELD_LENGTH = 256;
    private static final int MAX_CLIS = 16;

    private final DeviceGrants grants;
    private final TokenConsents consents;
    private final StrangerThrottle throttle;
    private final PublicUrl publicUrl;
    private final TransactionalOperator transactions;
    private final Clock clock;

    @PostMapping("/auth/device/code")
    Mono<Void> code(ServerWebExchange exchange) {
        return serve(exchange, form -> {
            throttle.admitStart();
            String deviceCode = Credentials.generate();
            String machine = NameRules.tidy(requireNonNullElse(form.optionalText("machine", MAX_FIELD_LENGTH), ""));
            String address = requireNonNullElse(RequestOrigin.of(exchange).address(), "an unknown address");
            String page = publicUrl.origin() + DevicePages.PATH;
            return grants.begin(deviceCode, NameRules.label(form, "client_id"), scope(form), machine, address)
                    .map(userCode -> Json.object()
                            .put("device_code", deviceCode)
                            .put("user_code", userCode)
                            .put("verification_uri", page)
                            .put("verification_uri_complete", page + "?user_code=" + userCode)
                            .put("expires_in", DeviceGrants.LIFETIME.toSeconds())
                            .put("interval", DeviceGrants.INTERVAL.toSeconds()));
        });
    }

    @PostMapping("/auth/device/token")
    Mono<Void> token(ServerWebExchange exchange) {
        return serve(exchange, form -> {
            if (!form.text("grant_type", MAX_FIELD_LENGTH).equals(GRANT_TYPE)) {
                return Mono.just(error("unsupported_grant_type", "grant_type must be " + GRANT_TYPE + "."));
            }
            String clientId = NameRules.label(form, "client_id");
            return grants.lock(form.text("device_code", MAX_FIELD_LENGTH).strip())
                    .filter(grant -> grant.clientId().equals(clientId))
                    .flatMap(grant -> poll(RequestOrigin.of(exchange), grant))
                    .as(transactions::transactional)
                    .defaultIfEmpty(error("invalid_grant", "The device code is unknown, used, or another client's."));
        });
    }

    private Mono<ObjectNode> poll(RequestOrigin origin, DeviceGrant grant) {
        Instant now = clock.instant();
        if (!now.isBefore(grant.expiresAt())) {
            return Mono.just(error("expired_token", "The code has expired. Start again."));
        }
        return switch (grant.state()) {
            case APPROVED -> grants.delete(grant).then(collect(origin, grant));
            case DENIED -> Mono.just(error("access_denied", "The request was denied."));
            case PENDING ->
                grant.isPolledTooSoon(now)
                        ? grants.notePoll(grant, grant.interval().plus(DeviceGrants.INTERVAL))
                                .thenReturn(error("slow_down", "Wait five seconds longer between polls."))
                        : grants.notePoll(grant, grant.interval())
                                .thenReturn(error("authorization_pending", "Nobody has approved the code yet."));
        };
    }

    private Mono<ObjectNode> collect(RequestOrigin origin, DeviceGrant grant) {
        return consents.membership(
                        requireNonNull(grant.memberId()), team -> team.id().equals(grant.teamId()))
                .flatMap(holder -> Flux.fromIterable(grant.clis())
                        .concatMap(cli -> consents.issue(origin, holder, TokenTerms.of(cli, grant.machine())))
                        .collectList())
                .map(issued -> granted(grant, issued))
                .defaultIfEmpty(error("access_denied", "The person who approved the code has since lost access."));
    }

    private ObjectNode granted(DeviceGrant grant, List<Token.Issued> issued) {
        Token.Issued first = issued.get(0);
        Duration lifetime = Duration.between(clock.instant(), first.expiresAt());
        ObjectNode reply = Json.object()
                .put("access_token", first.secret())
                .put("token_type", "Bearer")
                .put("expires_in", lifetime.toSeconds());
        ObjectNode byCli = reply.putObject("tokens");
        for (int i = 0; i < issued.size(); i++) {
            byCli.put(grant.clis().get(i), issued.get(i).secret());
        }
        return reply;
    }

    private static String scope(JsonFields form) {
        String given = requireNonNullElse(form.optionalText("scope", MAX_FIELD_LENGTH), "");
        List<String> clis = Arrays.stream(given.split("\\s+"))
                .map(NameRules::tidy)
                .flatMap(name -> Arrays.stream(name.split(" ")))
                .filter(name -> !name.isEmpty())
                .map(TokenConsents::cli)
                .distinct()
                .toList();
        if (clis.size() > MAX_CLIS) {
            throw Problem.invalid("scope", "must name at most " + MAX_CLIS + " CLIs");
        }
        return String.join(" ", clis);
    }

    private Mono<Void> serve(ServerWebExchange exchange, Function<JsonFields, Mono<ObjectNode>> endpoint) {
        return Mono.fromRunnable(() -> throttle.admit(exchange))
                .then(FormFields.body(exchange.getRequest()))
                .flatMap(endpoint)
                .flatMap(body -> HttpReplies.json(exchange, body.has("error") ? 400 : 200, body))
                .onErrorResume(failure -> OAuthErrors.send(exchange, failure));
    }
}
