package dev.memgate.report;

import dev.memgate.http.RequestOrigin;
import dev.memgate.identity.Caller;
import java.util.Set;

/**
 * What is counted of one call.
 *
 * @param status 200, or that of the refusal or failure
 * @param tags as screened
 * @param upstreamReadsSaved reads answered from the cache, or by a request that was already on its way
 */
public record FinishedCall(
        Caller caller,
        RequestOrigin origin,
        String action,
        int status,
        long nanos,
        Set<String> tags,
        Set<NoteUses.Recalled> recalled,
        int upstreamReads,
        int upstreamReadsSaved) {

    private static final Set<String> RECALLS = Set.of("memory.search", "memory.profile");
    private static final Set<String> CAPTURES = Set.of("document.add", "document.upload", "memory.add");

    boolean isRecall() {
        return status < 400 && RECALLS.contains(action);
    }

    boolean isCapture() {
        return status < 400 && CAPTURES.contains(action);
    }
}
