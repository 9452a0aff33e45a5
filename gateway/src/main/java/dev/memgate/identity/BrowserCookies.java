package dev.memgate.identity;

import dev.memgate.http.PublicUrl;
import java.time.Duration;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpCookie;
import org.springframework.http.ResponseCookie;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;

/** The one place where cookies are read and set, so that all of them have the same protections. */
@Component
@RequiredArgsConstructor
public class BrowserCookies {

    /** The longest that browsers allow. The gateway, not the cookie, decides when a session ends. */
    private static final Duration MAX_AGE = Duration.ofDays(400);

    private final PublicUrl publicUrl;

    public @Nullable String read(ServerWebExchange exchange, String name) {
        HttpCookie cookie = exchange.getRequest().getCookies().getFirst(fullName(name));
        return cookie == null || cookie.getValue().isEmpty() ? null : cookie.getValue();
    }

    public void set(ServerWebExchange exchange, String name, String value) {
        if (exchange.getResponse().isCommitted()) {
            // A download checks its session again after its headers have gone out.
            return;
        }
        ResponseCookie cookie = ResponseCookie.from(fullName(name), value)
                .path("/")
                .maxAge(MAX_AGE)
                .httpOnly(true)
                .secure(publicUrl.isTls())
                // Strict would withhold it when the provider sends the browser back.
                .sameSite("Lax")
                .build();
        exchange.getResponse().getCookies().set(cookie.getName(), cookie);
    }

    /** The prefix makes browsers refuse a cookie of this name from a sibling domain. */
    private String fullName(String name) {
        return (publicUrl.isTls() ? "__Host-memgate_" : "memgate_") + name;
    }
}
