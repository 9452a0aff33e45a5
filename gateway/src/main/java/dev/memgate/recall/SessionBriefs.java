package dev.memgate.recall;

import dev.memgate.access.GuardedPassage;
import dev.memgate.access.GuardedReader;
import dev.memgate.access.ReadGrant;
import dev.memgate.access.ReadableSides;
import dev.memgate.call.Call;
import dev.memgate.ledger.KeptText;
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
     * The three parts of a brief.
     *
     * @param standing the notes that owners have chosen for every session
     * @param notes the newest others on the shared sides
     * @param profile what the caller's own sides know, lasting facts first
     */
    public record SessionBrief(List<String> standing, List<BriefFinding> notes, List<String> profile) {}

    private record SideAnswer(List<GuardedPassage> notes, List<Profile.Fact> facts) {}

    private final ReadableSides sides;
    private final GuardedReader reader;
    private final StandingNotes standing;
    private final BriefFindings findings;

    /** Costs one upstream call for each side. */
    public Mono<SessionBrief> under(Call call, List<String> tags) {
        return sides.forRecall(call, tags, MetadataFilter.NONE)
                .flatMap(selection -> call.gather(selection.grants(), this::ask))
                .flatMap(answers -> standing.under(call, tags)
                        .flatMap(chosen -> findings.of(call, newestNotes(answers, chosen))
                                .map(notes -> new SessionBrief(
                                        chosen.stream()
                                                .map(note -> BriefFindings.oneLine(note.text()))
                                                .toList(),
                                        notes,
                                        profile(answers)))));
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

    private static List<GuardedPassage> newestNotes(List<SideAnswer> answers, List<KeptText> standing) {
        return answers.stream()
                .flatMap(answer -> answer.notes().stream())
                .filter(note -> standing.stream()
                        .noneMatch(chosen -> chosen.documentId().equals(note.documentId())))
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
