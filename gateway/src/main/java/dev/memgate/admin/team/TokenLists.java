package dev.memgate.admin.team;

import dev.memgate.admin.ApiCall;
import dev.memgate.admin.PageRequest;
import dev.memgate.identity.Token;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.report.CallTally;
import dev.memgate.report.TokenClients;
import dev.memgate.team.NameRules;
import java.time.Clock;
import java.util.function.Function;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.ObjectNode;

/** Lists of tokens, each with what its client says about itself. */
@Component
@RequiredArgsConstructor
class TokenLists {

    private final TokenClients clients;
    private final CallTally tally;
    private final Clock clock;

    Mono<Void> reply(ApiCall call, Flux<Token> tokens) {
        JsonFields query = PageRequest.only(call.query(), "q", "active", "sourceMismatch");
        PageRequest paging = PageRequest.optional(query);
        String text = PageRequest.text(query);
        boolean activeOnly = query.flag("active", false);
        boolean mismatchedOnly = query.flag("sourceMismatch", false);
        Flux<ObjectNode> views = tally.settle()
                .thenMany(tokens)
                .filter(token -> (!activeOnly || isActive(token)) && mentions(token, text))
                .collectList()
                .flatMapMany(found -> clients.of(found.stream().map(Token::id).toList())
                        .flatMapMany(known -> {
                            Function<Token, TokenClients.Client> client =
                                    token -> known.getOrDefault(token.id(), TokenClients.Client.UNSEEN);
                            return paging.within(Flux.fromIterable(found)
                                            .filter(token -> !mismatchedOnly
                                                    || client.apply(token).sourceMismatches() > 0))
                                    .map(token -> TeamReplies.token(token)
                                            .setAll(Json.MAPPER.<ObjectNode>valueToTree(client.apply(token))));
                        }));
        return paging.page("tokens", views).flatMap(call::reply);
    }

    private boolean isActive(Token token) {
        return token.revokedAt() == null && clock.instant().isBefore(token.expiresAt());
    }

    private static boolean mentions(Token token, String text) {
        return text.isEmpty()
                || Stream.of(token.memberName(), token.machine(), token.cli())
                        .anyMatch(name -> NameRules.fold(name).contains(text));
    }
}
