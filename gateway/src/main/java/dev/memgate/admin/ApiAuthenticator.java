package dev.memgate.admin;

import dev.memgate.http.PublicUrl;
import dev.memgate.identity.BrowserSessions;
import dev.memgate.identity.Credentials;
import dev.memgate.identity.IdentityError;
import dev.memgate.identity.browser.StrangerThrottle;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.settings.BadSetting;
import dev.memgate.team.HeldRoles;
import dev.memgate.team.Member;
import dev.memgate.team.Roles;
import java.util.Set;
import lombok.RequiredArgsConstructor;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;
import reactor.core.publisher.Mono;

/** Establishes who is calling {@code /api}. An agent's token never counts here: a prompt can steer an agent. */
@Component
@RequiredArgsConstructor
class ApiAuthenticator implements InitializingBean {
    private static final PathPattern AUDIT = PathPatternParser.defaultInstance.parse("/api/audit/*");

    private static final Set<HttpMethod> SAFE = Set.of(HttpMethod.GET, HttpMethod.HEAD);

    private final AdminSettings settings;
    private final AuditTokenSettings auditSettings;
    private final BrowserSessions sessions;
    private final Roles roles;
    private final StrangerThrottle throttle;
    private final PublicUrl publicUrl;

    @Override
    public void afterPropertiesSet() {
        String auditToken = auditSettings.token();
        BadSetting.unless(
                auditToken == null || !auditToken.equals(settings.token()),
                AuditTokenSettings.VARIABLE,
                "must differ from MEMGATE_ADMIN_TOKEN");
    }

    /** The admin token, the audit token on its own routes, or a browser's session, or else a 401 {@link Problem}. */
    Mono<ApiRequester> of(ServerWebExchange exchange) {
        String bearer = Credentials.bearer(exchange.getRequest().getHeaders().getFirst(HttpHeaders.AUTHORIZATION));
        if (bearer == null) {
            return sessions.person(exchange)
                    .flatMap(person -> roles.of(person.id()).map(rights -> admit(person, rights)))
                    .switchIfEmpty(Mono.error(refusal("You are not signed in.")));
        }
        String auditToken = auditSettings.token();
        if (auditToken != null && Credentials.same(bearer, auditToken)) {
            return AUDIT.matches(exchange.getRequest().getPath().pathWithinApplication())
                    ? Mono.just(ApiRequester.AUDIT_TOKEN)
                    : Mono.error(refusal("The audit token opens only the routes under /api/audit."));
        }
        String adminToken = settings.token();
        return adminToken != null && Credentials.same(bearer, adminToken)
                ? Mono.just(ApiRequester.ADMIN_TOKEN)
                : Mono.error(refusal("That is not the admin token, and agents' tokens do not work on /api."));
    }

    /** Fails if the requester has lost their session or a role, as they can while they hold a request's body back. */
    Mono<Void> confirm(ServerWebExchange exchange, ApiRequester admitted) {
        return of(exchange)
                .filter(now -> !now.rights().summary().equals(admitted.rights().summary()))
                .flatMap(changed -> Mono.error(
                        Problem.of(CallError.FORBIDDEN, "Your roles changed while the request was in progress.")));
    }

    /** A browser sends its cookie whichever site asks it to, so a change made with one needs the CSRF token too. */
    void requireIntent(ServerWebExchange exchange, ApiRequester requester) {
        ServerHttpRequest request = exchange.getRequest();
        if (requester.person() != null && !SAFE.contains(request.getMethod())) {
            sessions.requireCsrfToken(exchange, request.getHeaders().getFirst(BrowserSessions.CSRF_HEADER));
        }
    }

    /** With a public provider such as GitHub, somebody with no role may be any stranger. */
    private ApiRequester admit(Member person, HeldRoles rights) {
        if (rights.summary().isEmpty()) {
            throttle.admit(person);
        }
        return new ApiRequester(person, rights);
    }

    private Problem refusal(String reason) {
        return Problem.of(IdentityError.SIGN_IN_REQUIRED, "%s Sign in at %s.".formatted(reason, publicUrl.signIn()));
    }
}
