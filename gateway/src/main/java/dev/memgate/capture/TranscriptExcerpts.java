package dev.memgate.capture;

import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.memory.WriteDraft;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;

/** Holds notes that were cut from a transcript to its guards: alone, a note shows nothing of the turns around it. */
@Component
@RequiredArgsConstructor
public class TranscriptExcerpts {

    private final TextGuard guard;

    /**
     * The notes whose text the guards keep in the transcript too. Lines are compared, which takes linear time.
     *
     * @param heading what precedes each note in the transcript, so that a quotation elsewhere does not count
     */
    public List<WriteDraft> keptIn(Call call, String transcript, String heading, List<WriteDraft> notes) {
        if (notes.isEmpty()) {
            return notes;
        }
        List<Excerpt> excerpts = notes.stream()
                .map(note -> new Excerpt(note, guard.asStored(call, note.content())))
                .filter(excerpt -> !excerpt.stored().isBlank())
                .toList();
        Set<String> dropped = new HashSet<>();
        excerpts.forEach(excerpt -> lines(heading + excerpt.stored()).forEach(dropped::add));
        lines(guard.asStored(call, transcript)).forEach(dropped::remove);
        return excerpts.stream()
                .filter(excerpt -> lines(heading + excerpt.stored()).noneMatch(dropped::contains))
                .map(Excerpt::note)
                .toList();
    }

    private static Stream<String> lines(String text) {
        return text.lines().map(String::strip).filter(line -> !line.isEmpty());
    }

    private record Excerpt(WriteDraft note, String stored) {}
}
