package dev.memgate.account;

import dev.memgate.call.AuditedCommits;
import dev.memgate.call.Call;
import dev.memgate.pool.TagLinks;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Lets a member say which repository one of their path tags belongs to. */
@Component
@RequiredArgsConstructor
public class TagLinking {

    private final TagLinks links;
    private final AuditedCommits commits;

    /** A null repository tag unties the path tag. */
    public Mono<Void> link(Call call, String tag, @Nullable String repositoryTag) {
        Mono<Void> change = links.set(call.caller(), tag, repositoryTag);
        call.audit().changed(tag);
        return commits.adding(call, List.of(), change.thenReturn(tag)).then();
    }
}
