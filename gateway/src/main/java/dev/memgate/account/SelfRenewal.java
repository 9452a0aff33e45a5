package dev.memgate.account;

import dev.memgate.call.AuditedCommits;
import dev.memgate.call.Call;
import dev.memgate.identity.Token;
import dev.memgate.identity.TokenRenewals;
import java.util.List;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Lets a token extend itself, so that a laptop in use stays connected. */
@Component
@RequiredArgsConstructor
public class SelfRenewal {
    private final TokenRenewals renewals;
    private final AuditedCommits commits;

    /** The secret is the one that made the call. */
    public Mono<Token.Issued> ofOwnToken(Call call, String secret) {
        UUID id = call.caller().tokenId();
        call.audit().changed(id.toString());
        return commits.adding(call, List.of(), renewals.bySecret(id, secret));
    }
}
