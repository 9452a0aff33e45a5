package dev.memgate.recall;

import dev.memgate.access.GuardedPassage;
import dev.memgate.access.GuardedReader;
import dev.memgate.access.ReadGrant;
import dev.memgate.access.ReadableSides;
import dev.memgate.call.Call;
import dev.memgate.memory.BriefFinding;
import dev.memgate.memory.ListRequest;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Passage;
import dev.memgate.memory.Profile;
import dev.memgate.memory.ProvenanceStamp;
import dev.memgate.memory.WriteKind;
import java.util.List;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** What an agent is told when a session starts, before there is a prompt to search for. */
@Component
@RequiredArgsConstructor
public class SessionBriefs {

    private static final int MAX_NOTES = 10;
    private static final int MAX_PROFILE_FACTS = 5;

    /** A team may share its transcripts too, and they would crowd out the notes. */
    private static final ListRequest NEWEST_NOTES = new ListRequest(
            MetadataFilter.is(ProvenanceStamp.KIND, WriteKind.NOTE.name()),
            ListRequest.Sort.CREATED_AT,
            false,
            0,
            MAX_NOTES,
            false);

    /**
     * @param notes the newest on the shared sides
     * @param profile what the caller's own sides know, lasting facts first
     */
    public record SessionBrief(List<BriefFinding> notes, List<String> profile) {}

    private record SideAnswer(List<GuardedPassage> notes, List<Profile.Fact> facts) {}

    private final ReadableSides sides;
    private final GuardedReader reader;
    private final BriefFindings findings;

    /** Costs one upstream call for each side. */
    public Mono<SessionBrief> under(Call call, List<String> tags) {
        return sides.under(call, tags)
                .flatMap(grants -> call.gather(grants, this::ask))
                .flatMap(answers -> findings.of(call, newestNotes(answers))
                        .map(notes -> new SessionBrief(notes, profile(answers))));
    }

    private Mono<SideAnswer> ask(ReadGrant grant) {
        return grant.side().isShared()
                ? reader.list(grant, Passage.Kind.MEMORY, NEWEST_NOTES)
                        .map(page -> new SideAnswer(page.items(), List.of()))
                : reader.profile(grant, MetadataFilter.NONE, List.of())
                        .map(profile -> new SideAnswer(
                                List.of(),
                                Stream.concat(profile.lasting().stream(), profile.recent().stream())
                                        .toList()));
    }

    private static List<GuardedPassage> newestNotes(List<SideAnswer> answers) {
        return answers.stream()
                .flatMap(answer -> answer.notes().stream())
                .sorted(GuardedPassage.inOrderOf(NEWEST_NOTES))
                .limit(MAX_NOTES)
                .toList();
    }

    private static List<String> profile(List<SideAnswer> answers) {
        return answers.stream()
                .flatMap(answer -> answer.facts().stream().limit(MAX_PROFILE_FACTS))
                .map(fact -> BriefFindings.oneLine(fact.text()))
                .distinct()
                .toList();
    }
}
