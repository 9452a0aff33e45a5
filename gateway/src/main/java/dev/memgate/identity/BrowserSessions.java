package dev.memgate.identity;

import dev.memgate.memory.Problem;
import dev.memgate.team.Member;
import dev.memgate.team.Members;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/**
 * Browser sessions. They are read from the database on every request, so a suspension applies at once everywhere.
 *
 * <p>Every browser has a cookie, signed in or not, and its CSRF token derives from that. Signing in replaces the cookie
 * with one that carries the gateway's signature; no other costs a query.
 */
@Component
@RequiredArgsConstructor
public class BrowserSessions {

    public static final String CSRF_HEADER = "X-CSRF-Token";

    private static final String COOKIE = "session";
    private static final Duration LIFETIME_WITH_PROVIDER = Duration.ofHours(12);
    /** With no provider a person cannot simply sign in again, so a session must outlast their tokens. */
    private static final Duration IDLE_LIMIT = Duration.ofDays(180);

    private final DatabaseClient database;
    private final Members members;
    private final BrowserCookies cookies;
    private final SignInKeys keys;
    private final ProviderSettings provider;
    private final Clock clock;

    /** Who is signed in, if anybody. */
    public Mono<Member> person(ServerWebExchange exchange) {
        String cookie = cookies.read(exchange, COOKIE);
        if (cookie == null || !Credentials.same(cookie, signed(cookie.split("\\.", 2)[0]))) {
            return Mono.empty();
        }
        Instant now = clock.instant();
        return database.sql("""
                        WITH live AS (
                            SELECT * FROM browser_session WHERE hash = :hash AND created_at > :begun AND seen_at > :seen),
                        touched AS (
                            UPDATE browser_session SET seen_at = :now
                            WHERE hash IN (SELECT hash FROM live WHERE seen_at < :now - interval '1 day'))
                        SELECT member_id FROM live""")
                .bind("hash", Credentials.hash(cookie))
                .bind("begun", provider.isConfigured() ? now.minus(LIFETIME_WITH_PROVIDER) : Instant.EPOCH)
                .bind("seen", now.minus(IDLE_LIMIT))
                .bind("now", now)
                .mapValue(UUID.class)
                .one()
                .flatMap(members::find)
                .filter(Member::isActive)
                .doOnNext(person -> cookies.set(exchange, COOKIE, cookie));
    }

    /** Signs the browser in under a new cookie, so that one planted beforehand is worth nothing. */
    public Mono<Void> start(ServerWebExchange exchange, Member person) {
        if (person.suspended()) {
            return Mono.error(Problem.of(IdentityError.SUSPENDED, "Your access to this gateway is suspended."));
        }
        String cookie = signed(Credentials.generate());
        var insert = database.sql("INSERT INTO browser_session VALUES (:hash, :member, :now, :now)")
                .bind("hash", Credentials.hash(cookie))
                .bind("member", person.id())
                .bind("now", clock.instant());
        return forget(exchange).then(insert.then()).doOnSuccess(done -> cookies.set(exchange, COOKIE, cookie));
    }

    public Mono<Void> end(ServerWebExchange exchange) {
        return forget(exchange).doOnSuccess(done -> cookies.set(exchange, COOKIE, Credentials.generate()));
    }

    public Mono<Void> endAll(UUID memberId) {
        return database.sql("DELETE FROM browser_session WHERE member_id = :member")
                .bind("member", memberId)
                .then();
    }

    /** A value that stands for this browser until it signs in or out. */
    public String browser(ServerWebExchange exchange) {
        return (String) exchange.getAttributes().computeIfAbsent(BrowserSessions.class.getName(), key -> {
            String cookie = cookies.read(exchange, COOKIE);
            if (cookie == null) {
                cookie = Credentials.generate();
                cookies.set(exchange, COOKIE, cookie);
            }
            return Credentials.hash(cookie);
        });
    }

    public String csrfToken(ServerWebExchange exchange) {
        return keys.mac("csrf", browser(exchange));
    }

    /** Throws unless the request has the browser's CSRF token and, as far as the browser says, came from our own page. */
    public void requireCsrfToken(ServerWebExchange exchange, @Nullable String given) {
        String site = exchange.getRequest().getHeaders().getFirst("Sec-Fetch-Site");
        // The cookie is not looked for by browser(), which would replace one that a cross-site POST merely withheld.
        if ((site != null && !site.equals("same-origin"))
                || given == null
                || cookies.read(exchange, COOKIE) == null
                || !Credentials.same(given, csrfToken(exchange))) {
            throw Problem.of(
                    IdentityError.CSRF_REFUSED, "The request did not come from a current page of this gateway.");
        }
    }

    Mono<Void> sweep() {
        return database.sql("DELETE FROM browser_session WHERE seen_at < :seen")
                .bind("seen", clock.instant().minus(provider.isConfigured() ? LIFETIME_WITH_PROVIDER : IDLE_LIMIT))
                .then();
    }

    private Mono<Void> forget(ServerWebExchange exchange) {
        return database.sql("DELETE FROM browser_session WHERE hash = :hash")
                .bind("hash", browser(exchange))
                .then();
    }

    private String signed(String random) {
        return random + "." + keys.sessionSignature(random);
    }
}
