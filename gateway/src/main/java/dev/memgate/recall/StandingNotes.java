package dev.memgate.recall;

import dev.memgate.access.GuardedReader;
import dev.memgate.access.ReadGrant;
import dev.memgate.access.ReadableSides;
import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.ledger.KeptText;
import dev.memgate.ledger.NoteVersions;
import dev.memgate.memory.Profile;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The notes that owners have chosen for the start of every session in a pool, whatever its prompt. */
@Component
@RequiredArgsConstructor
class StandingNotes {

    private final ReadableSides sides;
    private final GuardedReader reader;
    private final TextGuard guard;

    /** Those of the tags' own pools, and then those of the team's subscriptions. */
    Mono<List<KeptText>> under(Call call, List<String> tags) {
        return Flux.fromIterable(tags)
                .concatMap(tag -> sides.withStandingNotes(call, guard.name(tag)))
                .distinct(ReadGrant::side)
                .concatMap(grant -> reader.standing(grant).take(NoteVersions.MAX_STANDING_NOTES))
                .collectList();
    }

    /** They lead the lasting facts, since plugins show only the first few of those. */
    Mono<Profile> addTo(Call call, String tag, Profile profile) {
        return under(call, List.of(tag)).map(standing -> {
            if (standing.isEmpty()) {
                return profile;
            }
            Set<String> said = standing.stream().map(KeptText::text).collect(Collectors.toSet());
            Profile rest = profile.map(facts ->
                    facts.stream().filter(fact -> !said.contains(fact.text())).toList());
            Stream<Profile.Fact> first =
                    standing.stream().map(note -> new Profile.Fact(note.documentId(), note.text(), null));
            return new Profile(Stream.concat(first, rest.lasting().stream()).toList(), rest.recent(), rest.buckets());
        });
    }
}
