package dev.memgate.admin.team;

import static dev.memgate.admin.RouteAudience.SIGNED_IN;
import static dev.memgate.admin.RouteAudience.TEAM_MEMBER;
import static java.util.Objects.requireNonNull;

import dev.memgate.account.RepositoryOverviews;
import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.AuditedChange;
import dev.memgate.admin.PageRequest;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.Problem;
import dev.memgate.pool.GitRemote;
import dev.memgate.pool.RepositoryChoices;
import dev.memgate.pool.TagKind;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A person's choice of team for a repository. It takes a browser, because a prompt could steer an agent into making it. */
@RestController
@RequiredArgsConstructor
class RepositoryRoutes {

    private static final int MAX_REMOTE_LENGTH = 2000;

    private final RepositoryOverviews overviews;
    private final RepositoryChoices choices;

    @GetMapping(name = "repository.list", path = "/api/me/repositories")
    @Allowed(SIGNED_IN)
    Mono<Void> list(ApiCall call) {
        PageRequest paging = PageRequest.of(call.query());
        Flux<RepositoryOverviews.Repository> all =
                Mono.justOrEmpty(call.requester().person()).flatMapMany(person -> overviews.of(person.id()));
        return paging.page("repositories", paging.within(all)).flatMap(call::reply);
    }

    @PutMapping(name = "repository.choose", path = "/api/me/teams/{team}/repositories")
    @Allowed(TEAM_MEMBER)
    Mono<Void> choose(ApiCall call) {
        return call.body()
                .map(RepositoryRoutes::tags)
                .flatMap(tags -> record(
                        call,
                        tags,
                        tag -> choices.choose(self(call), tag, call.team().id())));
    }

    @DeleteMapping(name = "repository.forget", path = "/api/me/teams/{team}/repositories")
    @Allowed(TEAM_MEMBER)
    Mono<Void> forget(ApiCall call) {
        return record(call, tags(call.query()), tag -> choices.forget(self(call), tag));
    }

    private static Mono<Void> record(ApiCall call, List<String> tags, Function<String, Mono<Void>> change) {
        return call.change(Flux.fromIterable(tags).concatMap(change).then(Mono.just(tags.get(0))), AuditedChange::of)
                .then(call.noContent());
    }

    /** A choice holds for all the addresses of a repository, but the tags of the others are known only from its remote. */
    private static List<String> tags(JsonFields fields) {
        String given =
                fields.only("repository").text("repository", MAX_REMOTE_LENGTH).strip();
        GitRemote remote = GitRemote.parse(given);
        if (remote != null) {
            return Stream.concat(Stream.of(remote.tag()), remote.otherTags().stream())
                    .toList();
        }
        if (given.length() > TagKind.MAX_TAG_LENGTH || !TagKind.of(given).isPinnable()) {
            throw Problem.invalid("repository", "must be a git remote, or a tag that can be pinned");
        }
        return List.of(given);
    }

    private static UUID self(ApiCall call) {
        return requireNonNull(call.requester().person()).id();
    }
}
