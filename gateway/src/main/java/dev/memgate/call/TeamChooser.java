package dev.memgate.call;

import dev.memgate.identity.Caller;
import reactor.core.publisher.Mono;

/** Chooses the team in which a call acts. The access package decides, and it lies above this one. */
public interface TeamChooser {

    /** The caller, in their token's home team or in the one that the request's repository leads to. */
    Mono<Caller> choose(IncomingCall incoming, boolean isChange);
}
