package dev.memgate.outbound;

import dev.memgate.settings.BadSetting;
import java.net.URI;
import java.time.Duration;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

/** Where the gateway pushes records, with the value of the Authorization header, if that takes one. */
public record CollectorAddress(URI url, @Nullable String authorization) {
    private static final Pattern URL =
            Pattern.compile("https?://([a-zA-Z\\d.-]+|\\[[\\p{XDigit}:.]+])(:\\d{1,5})?(/[\\w.~/=&?:,+-]*)?");
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /** Null if the URL is. The prefix is that of the two variables, which end in URL and AUTHORIZATION. */
    public static @Nullable CollectorAddress of(String prefix, @Nullable String url, @Nullable String authorization) {
        if (url == null) {
            BadSetting.unless(authorization == null, prefix + "URL", "must be set when " + prefix + "AUTHORIZATION is");
            return null;
        }
        BadSetting.unless(
                URL.matcher(url).matches(),
                prefix + "URL",
                "must be an http or https URL with no user or password in it");
        BadSetting.unless(
                authorization == null || authorization.matches("[\\x20-\\x7E]{1,4096}"),
                prefix + "AUTHORIZATION",
                "must be one line of ASCII, such as Bearer and a token");
        return new CollectorAddress(URI.create(url), authorization);
    }

    /** Gives the reply's status. */
    public Mono<Integer> post(WebClient client, String contentType, byte[] body) {
        return client.post()
                .uri(url)
                .headers(headers -> {
                    headers.set(HttpHeaders.CONTENT_TYPE, contentType);
                    if (authorization != null) {
                        headers.set(HttpHeaders.AUTHORIZATION, authorization);
                    }
                })
                .bodyValue(body)
                .exchangeToMono(reply ->
                        reply.releaseBody().thenReturn(reply.statusCode().value()))
                .timeout(PATIENCE);
    }

    /** The rest of the URL can hold a token. */
    @Override
    public String toString() {
        return String.valueOf(url.getRawAuthority());
    }
}
