package dev.memgate.ledger;

import dev.memgate.http.RequestOrigin;
import dev.memgate.identity.Caller;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Who wrote a part. The source is the client's own claim; the rest is what the token says. */
public record PartAuthor(
        UUID memberId,
        UUID tokenId,
        String cli,
        String machine,
        @Nullable String source,
        String requestId) {

    public static PartAuthor of(Caller caller, RequestOrigin origin) {
        return new PartAuthor(
                caller.memberId(),
                caller.tokenId(),
                caller.cli(),
                caller.machine(),
                origin.source(),
                origin.requestId());
    }
}
