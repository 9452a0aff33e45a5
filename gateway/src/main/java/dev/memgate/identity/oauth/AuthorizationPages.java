package dev.memgate.identity.oauth;

import static java.util.Objects.requireNonNullElse;

import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationErrorResponse;
import com.nimbusds.oauth2.sdk.AuthorizationRequest;
import com.nimbusds.oauth2.sdk.AuthorizationResponse;
import com.nimbusds.oauth2.sdk.AuthorizationSuccessResponse;
import com.nimbusds.oauth2.sdk.OAuth2Error;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.ResponseMode;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.util.URLUtils;
import dev.memgate.audit.AuditLog;
import dev.memgate.http.FormFields;
import dev.memgate.identity.IdentityError;
import dev.memgate.identity.browser.BrowserReply;
import dev.memgate.identity.browser.BrowserRequest;
import dev.memgate.identity.browser.PageServer;
import dev.memgate.identity.browser.SignInEntrance;
import dev.memgate.identity.connect.MachineNames;
import dev.memgate.identity.connect.PluginCallback;
import dev.memgate.identity.connect.TokenConsents;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.Problem;
import dev.memgate.team.Membership;
import dev.memgate.team.NameRules;
import dev.memgate.team.TeamActors;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** The person's side of an OAuth login. Consent is asked every time, since a client's name is only its own claim. */
@RestController
@RequiredArgsConstructor
class AuthorizationPages {
    static final String PATH = "/auth/oauth/authorize";

    private static final String ACTION = "oauth.consent";

    /** It must fit in the address to which a sign-in returns. */
    private static final int MAX_QUERY_LENGTH = 4_000;

    private static final Pattern S256_CHALLENGE = Pattern.compile("[\\w-]{43}");

    /** A request whose redirect can be trusted, with the answer or with an error. */
    private record Asking(
            String query,
            String clientId,
            OAuthClient client,
            URI redirect,
            @Nullable State state) {}

    private final PageServer pages;
    private final SignInEntrance entrance;
    private final TokenConsents consents;
    private final MachineNames machines;
    private final AuthorizationCodes codes;
    private final OAuthDiscovery discovery;
    private final OAuthSettings settings;
    private final AuditLog audit;
    private final TransactionalOperator transactions;

    @GetMapping(PATH)
    Mono<Void> ask(ServerWebExchange exchange) {
        String query = requireNonNullElse(exchange.getRequest().getURI().getRawQuery(), "");
        return pages.serve(
                exchange,
                ACTION,
                visit -> answer(
                        query,
                        (asking, challenge) -> visit.visitor() == null
                                ? Mono.just(entrance.signInThen(PATH + "?" + query))
                                : consents.ifInATeam(
                                        visit.person(), teams -> Mono.just(consent(visit, asking, teams)))));
    }

    @PostMapping(PATH)
    Mono<Void> approve(ServerWebExchange exchange) {
        return pages.serve(
                exchange,
                ACTION,
                visit -> answer(visit.code("request"), (asking, challenge) -> {
                    String machine = NameRules.label(visit.fields(), "machine");
                    machines.remember(exchange, machine);
                    return consents.chosen(visit)
                            .map(holder -> codes.grant(asking.clientId(), asking.redirect(), challenge, holder, machine)
                                    .delayUntil(code -> record(visit, asking, holder, machine)))
                            .flatMap(transactions::transactional)
                            .map(code -> back(new AuthorizationSuccessResponse(
                                    asking.redirect(),
                                    new AuthorizationCode(code),
                                    null,
                                    asking.state(),
                                    discovery.issuer(),
                                    ResponseMode.QUERY)));
                }));
    }

    @PostMapping(PATH + "/deny")
    Mono<Void> deny(ServerWebExchange exchange) {
        var denial = new OAuthRefusal(OAuth2Error.ACCESS_DENIED, "The person declined.");
        return pages.serve(exchange, ACTION, visit -> Mono.just(refuse(read(visit.code("request")), denial)));
    }

    private Mono<BrowserReply> answer(String query, BiFunction<Asking, String, Mono<BrowserReply>> withChallenge) {
        Asking asking = read(query);
        return Mono.defer(() -> withChallenge.apply(asking, challenge(query)))
                .onErrorResume(OAuthRefusal.class, refusal -> Mono.just(refuse(asking, refusal)));
    }

    /** A fault here is shown to the person, because the browser must not be sent to an address that is in doubt. */
    private Asking read(String query) {
        if (query.length() > MAX_QUERY_LENGTH) {
            throw Problem.of(
                    IdentityError.CLIENT_REFUSED,
                    "The app's request is longer than %d characters.".formatted(MAX_QUERY_LENGTH));
        }
        JsonFields fields = FormFields.parse(query);
        String clientId = fields.text("client_id", OAuthClient.MAX_ID_LENGTH);
        OAuthClient client = OAuthClient.ofId(clientId)
                .orElseThrow(() ->
                        Problem.of(IdentityError.CLIENT_REFUSED, "The app has not registered with this gateway."));
        String redirect = fields.text("redirect_uri", OAuthClient.MAX_ID_LENGTH);
        if (!settings.allows(redirect) || !client.registered(redirect)) {
            throw Problem.of(
                    IdentityError.CLIENT_REFUSED,
                    "The app wants its login sent to an address that it did not register, or that this gateway does not allow.");
        }
        return new Asking(
                query,
                clientId,
                client,
                URI.create(redirect),
                State.parse(fields.optionalText("state", MAX_QUERY_LENGTH)));
    }

    /** Checks the rest of the request, and gives its PKCE challenge. Scopes are ignored: a token has its holder's role. */
    private String challenge(String query) {
        AuthorizationRequest request;
        try {
            request = AuthorizationRequest.parse(URLUtils.parseParameters(query));
        } catch (ParseException malformed) {
            throw OAuthRefusal.of(malformed);
        }
        if (!ResponseType.CODE.equals(request.getResponseType())) {
            throw new OAuthRefusal(OAuth2Error.UNSUPPORTED_RESPONSE_TYPE, "response_type must be code.");
        }
        String challenge = Objects.toString(request.getCodeChallenge(), "");
        if (!CodeChallengeMethod.S256.equals(request.getCodeChallengeMethod())
                || !S256_CHALLENGE.matcher(challenge).matches()) {
            throw new OAuthRefusal(OAuth2Error.INVALID_REQUEST, "A code_challenge made with S256 is required.");
        }
        discovery.requireOwn(request.getResources());
        return challenge;
    }

    private BrowserReply consent(BrowserRequest visit, Asking asking, List<Map<String, Object>> teams) {
        URI redirect = asking.redirect();
        boolean local = PluginCallback.isLoopback(redirect.toString());
        var model = Map.of(
                "client", asking.client().name(),
                "cli", asking.client().cli(),
                "elsewhere", local ? "" : redirect.toString(),
                "machine", machines.suggest(visit.exchange()),
                "teams", teams,
                "request", asking.query());
        String target = local
                ? PluginCallback.parse(redirect.toString()).cspSource()
                : redirect.getScheme() + ":"
                        + (redirect.getScheme().equals("https") ? "//" + redirect.getAuthority() : "");
        return BrowserReply.of("oauth-consent", model).withFormTarget(target);
    }

    private Mono<Void> record(BrowserRequest visit, Asking asking, Membership holder, String machine) {
        var details = Map.of(
                "client",
                asking.client().name(),
                "machine",
                machine,
                "redirectHost",
                String.valueOf(asking.redirect().getHost()));
        return audit.recordInTransaction(
                visit.event(TeamActors.of(holder.team(), holder.member()), List.of(), details));
    }

    private BrowserReply refuse(Asking asking, OAuthRefusal refusal) {
        return back(new AuthorizationErrorResponse(
                asking.redirect(), refusal.error(), asking.state(), discovery.issuer(), ResponseMode.QUERY));
    }

    private static BrowserReply back(AuthorizationResponse response) {
        return BrowserReply.redirect(response.toURI().toString());
    }
}
