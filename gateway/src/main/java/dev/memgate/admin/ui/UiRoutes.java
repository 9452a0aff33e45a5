package dev.memgate.admin.ui;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.http.ReplyWriter;
import dev.memgate.identity.BrowserSessions;
import dev.memgate.identity.Credentials;
import dev.memgate.identity.browser.SignInEntrance;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Every path under {@code /ui} is the same page, whose router reads the rest, so that deep links work. */
@RestController
@RequiredArgsConstructor
class UiRoutes {

    /** The nonce is for the style elements in which the component library sets its theme. Scripts get none. */
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-%s'; "
            + "img-src 'self'; font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
            + "frame-ancestors 'none'";

    private static final String LEFT_OUT = "This build has no admin UI. Package it again without -Dquick.";

    private final UiBundle bundle;
    private final BrowserSessions sessions;

    @GetMapping(SignInEntrance.UI + "/**")
    Mono<Void> page(ServerWebExchange exchange) {
        exchange.getResponse().getHeaders().setCacheControl("no-store");
        return sessions.person(exchange).hasElement().flatMap(signedIn -> signedIn ? show(exchange) : signIn(exchange));
    }

    @GetMapping(SignInEntrance.UI + "/assets/{name}")
    Mono<Void> asset(ServerWebExchange exchange, @PathVariable String name) {
        UiBundle.Asset asset = bundle.asset(name);
        if (asset == null) {
            return Mono.error(Problem.of(CallError.NOT_FOUND, "The admin UI has no such file. Reload the page."));
        }
        HttpHeaders headers = exchange.getResponse().getHeaders();
        headers.setCacheControl("public, max-age=31536000, immutable");
        headers.setVary(List.of(HttpHeaders.ACCEPT_ENCODING));
        boolean gzip = exchange.getRequest()
                .getHeaders()
                .getValuesAsList(HttpHeaders.ACCEPT_ENCODING)
                .contains("gzip");
        if (gzip) {
            headers.set(HttpHeaders.CONTENT_ENCODING, "gzip");
        }
        return send(exchange, asset.type(), (gzip ? asset.gzipped() : asset.plain()).duplicate());
    }

    private Mono<Void> show(ServerWebExchange exchange) {
        String nonce = Credentials.generate();
        HttpHeaders headers = exchange.getResponse().getHeaders();
        headers.set("Content-Security-Policy", POLICY.formatted(nonce));
        headers.set("Cross-Origin-Opener-Policy", "same-origin");
        headers.set("Referrer-Policy", "no-referrer");
        headers.set("X-Frame-Options", "DENY");
        String page = bundle.page(nonce);
        return page == null
                ? send(exchange, MediaType.TEXT_PLAIN, UTF_8.encode(LEFT_OUT))
                : send(exchange, new MediaType(MediaType.TEXT_HTML, UTF_8), UTF_8.encode(page));
    }

    private static Mono<Void> signIn(ServerWebExchange exchange) {
        URI asked = exchange.getRequest().getURI();
        String next = asked.getRawPath() + (asked.getRawQuery() == null ? "" : "?" + asked.getRawQuery());
        ServerHttpResponse response = exchange.getResponse();
        response.setStatusCode(HttpStatus.SEE_OTHER);
        response.getHeaders().set(HttpHeaders.LOCATION, "/auth/sign-in?next=" + URLEncoder.encode(next, UTF_8));
        return response.setComplete();
    }

    private static Mono<Void> send(ServerWebExchange exchange, MediaType type, ByteBuffer content) {
        ServerHttpResponse response = exchange.getResponse();
        response.getHeaders().setContentType(type);
        response.getHeaders().setContentLength(content.remaining());
        response.getHeaders().set("X-Content-Type-Options", "nosniff");
        return ReplyWriter.bytes(response, content);
    }
}
