package dev.memgate.admin.report;

import static dev.memgate.admin.RouteAudience.ADMIN;
import static dev.memgate.admin.RouteAudience.AUDITOR;
import static dev.memgate.admin.RouteAudience.TEAM_OWNER;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.access.HoldChecks;
import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.AuditedChange;
import dev.memgate.admin.PageRequest;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.Problem;
import dev.memgate.outbox.DeadLetters;
import java.util.List;
import java.util.regex.Pattern;
import lombok.RequiredArgsConstructor;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Changes that failed for good. The list names them and never shows their text, which may be private. */
@RestController
@RequiredArgsConstructor
class DeadLetterRoutes {

    private static final int DEFAULT_PAGE = 100;
    private static final int MAX_PAGE = 1000;
    private static final Pattern ID = Pattern.compile("[0-9]{1,18}");

    /** The id is text, since JavaScript cannot hold every number of this size. */
    private record ListedLetter(
            String id,
            @JsonUnwrapped @JsonIgnoreProperties("id") DeadLetters.Letter letter) {}

    private final DeadLetters deadLetters;
    private final HoldChecks holds;

    @GetMapping(name = "dead-letter.list", path = "/api/teams/{team}/dead-letters")
    @Allowed({ADMIN, AUDITOR, TEAM_OWNER})
    Mono<Void> list(ApiCall call) {
        JsonFields query = call.query().only("after", "limit");
        String after = requireNonNullElse(query.optionalText("after", 100), "0");
        if (!ID.matcher(after).matches()) {
            throw Problem.invalid("after", "must be the value of next in an earlier reply");
        }
        int limit = query.integer("limit", 1, MAX_PAGE, DEFAULT_PAGE);
        Flux<ListedLetter> letters = deadLetters
                .list(call.team().id(), Long.parseLong(after), limit + 1)
                .map(letter -> new ListedLetter(Long.toString(letter.id()), letter));
        return PageRequest.page("deadLetters", letters, limit, ListedLetter::id).flatMap(call::reply);
    }

    @PostMapping(name = "dead-letter.retry", path = "/api/teams/{team}/dead-letters/{id}/retry")
    @Allowed({ADMIN, TEAM_OWNER})
    Mono<Void> retry(ApiCall call) {
        long id = id(call);
        return call.change(deadLetters.retry(call.team().id(), id).thenReturn(id), AuditedChange::of)
                .then(call.noContent());
    }

    @DeleteMapping(name = "dead-letter.discard", path = "/api/teams/{team}/dead-letters/{id}")
    @Allowed({ADMIN, TEAM_OWNER})
    Mono<Void> discard(ApiCall call) {
        long id = id(call);
        return call.change(
                        deadLetters
                                .discard(call.team().id(), id)
                                .flatMap(document -> holds.forDestroying(List.of(document)))
                                .thenReturn(id),
                        AuditedChange::of)
                .then(call.noContent());
    }

    private static long id(ApiCall call) {
        if (!ID.matcher(call.path("id")).matches()) {
            throw ApiCall.notFound("dead letter");
        }
        return Long.parseLong(call.path("id"));
    }
}
