package dev.memgate.account;

import dev.memgate.call.AuditedCommits;
import dev.memgate.call.Call;
import dev.memgate.identity.Tokens;
import java.util.List;
import java.util.UUID;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Lets a token end itself, as when a laptop is disconnected. */
@Component
@RequiredArgsConstructor
public class SelfRevocation {

    private final Tokens tokens;
    private final AuditedCommits commits;

    public Mono<Void> ofOwnToken(Call call) {
        UUID id = call.caller().tokenId();
        call.audit().changed(id.toString());
        return commits.adding(call, List.of(), tokens.revoke(id).thenReturn(id)).then();
    }
}
