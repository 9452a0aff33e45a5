package dev.memgate.identity.browser;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.memgate.http.RequestOrigin;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.team.Member;
import io.github.bucket4j.Bucket;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HexFormat;
import java.util.UUID;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;

/** Limits requests to the sign-in pages, so that a stranger cannot flood the database. Each replica counts its own. */
@Component
public class StrangerThrottle {

    private static final int PER_MINUTE = 600;
    private static final int STARTS_PER_MINUTE = 3_000;
    private static final int RENEWALS_PER_MINUTE = 10;
    private static final int DIRECTORY_PER_MINUTE = 6_000;
    private static final Duration MINUTE = Duration.ofMinutes(1);

    /** One subscriber commonly has a whole /64. */
    private static final int IPV6_NETWORK_BYTES = 8;

    private final Cache<String, Bucket> buckets =
            Caffeine.newBuilder().expireAfterAccess(MINUTE).maximumSize(100_000).build();
    private final Bucket starts = perMinute(STARTS_PER_MINUTE);

    /** Throws a 429 {@link Problem} past the rate of the request's address. */
    public void admit(ServerWebExchange exchange) {
        take(bucketOf(network(exchange)), "Too many sign-in requests came from your address.");
    }

    /** Throws a 429 {@link Problem} past the person's rate. */
    public void admit(Member person) {
        take(bucketOf(person.id().toString()), "You have sent too many requests.");
    }

    /** Before a sign-in or a device code is stored, so that no number of addresses can fill the disk with them. */
    public void admitStart() {
        take(starts, "Too many sign-ins are starting at once.");
    }

    /** For a directory that has shown the SCIM token. */
    public void admitDirectory() {
        take(
                buckets.get("directory", key -> perMinute(DIRECTORY_PER_MINUTE)),
                "The directory has sent too many requests.");
    }

    /** Each renewal makes every replica read its tokens afresh, so no one token may renew without pause. */
    public void admitRenewal(UUID tokenId) {
        take(
                buckets.get("renewal " + tokenId, key -> perMinute(RENEWALS_PER_MINUTE)),
                "The token is being renewed too often.");
    }

    private static String network(ServerWebExchange exchange) {
        InetSocketAddress peer = exchange.getRequest().getRemoteAddress();
        return peer != null && peer.getAddress() instanceof Inet6Address address
                ? HexFormat.of().formatHex(address.getAddress(), 0, IPV6_NETWORK_BYTES)
                : String.valueOf(RequestOrigin.of(exchange).address());
    }

    private Bucket bucketOf(String sender) {
        return buckets.get(sender, key -> perMinute(PER_MINUTE));
    }

    private static Bucket perMinute(int rate) {
        return Bucket.builder()
                .addLimit(limit -> limit.capacity(rate).refillGreedy(rate, MINUTE))
                .build();
    }

    private static void take(Bucket bucket, String refusal) {
        if (!bucket.tryConsume(1)) {
            throw Problem.retryLater(CallError.RATE_LIMITED, refusal, Duration.ofSeconds(10));
        }
    }
}
