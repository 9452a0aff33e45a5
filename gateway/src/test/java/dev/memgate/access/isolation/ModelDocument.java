package dev.memgate.access.isolation;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What the model knows of one document. Its text is known by the marker words in it. */
final class ModelDocument {

    final String id;
    final Seat author;
    ModelPolicy.Pool pool;
    final boolean shared;
    final String tag;
    final String customId;

    /** All that it may show. Patched text stays until the new text is stored, so it is never taken out of here. */
    final Set<String> markers = new HashSet<>();

    /** What it must show. */
    final Set<String> current = new HashSet<>();

    /** The tokens whose text it holds, and those whose text a patch has replaced. */
    final Set<String> writers = new HashSet<>();

    final Set<String> formerWriters = new HashSet<>();

    /** The texts of its writes since it was made or last patched. */
    final List<String> texts = new ArrayList<>();

    /** It is on its author's review side, which is not shared. The target is the note that it would change. */
    boolean inReview;

    boolean rejected;
    ModelDocument target;

    boolean transcript;
    boolean patched;
    boolean deleted;

    /** Its one memory is forgotten, or else replaced by a correction, which takes effect a little later. */
    boolean forgotten;

    boolean corrected;

    /** The upstream refuses some of its text, which becomes a dead letter. */
    boolean undeliverable;

    /** Empty until a step has looked it up. */
    String memoryId = "";

    ModelDocument(String id, Seat author, ModelPolicy.Pool pool, boolean shared, String tag, String customId) {
        this.id = id;
        this.author = author;
        this.pool = pool;
        this.shared = shared;
        this.tag = tag;
        this.customId = customId;
    }

    /** Whether its author meant it for others. */
    boolean isOffered() {
        return shared || inReview;
    }

    /** Notes that a patch, an edit or an approval has replaced its text. */
    void rewrite(String text, Set<String> newWriters) {
        patched = true;
        rejected = false;
        formerWriters.addAll(writers);
        writers.clear();
        writers.addAll(newWriters);
        texts.clear();
        current.clear();
        AccessModel.add(this, text);
    }

    /** Whether the gateway still owes its readers all of its text. */
    boolean isWhole() {
        return !deleted && !forgotten && !corrected && !undeliverable;
    }

    /** Whether it is one line that no later write can add to, and so one memory in either store. */
    boolean isPlainNote() {
        return isWhole() && !transcript && !patched && customId.isEmpty() && markers.size() == 1;
    }

    /** An imported line is the whole of its document, so it replaces a note that it does not merely extend. */
    boolean isReplacedBy(ModelWrite write) {
        return write.origin() != ModelWrite.Origin.AGENT
                && !transcript
                && !texts.isEmpty()
                && !write.text().startsWith(texts.get(texts.size() - 1));
    }

    /** Whether a note under the same custom id counts as more of this one. */
    boolean isContinuedBy(ModelWrite note) {
        boolean saysProject = "project".equals(note.mark().metadata.get("sm_scope"));
        return tag.equals(note.tag()) && (note.origin() == ModelWrite.Origin.AGENT ? !saysProject : !deleted);
    }

    @Override
    public String toString() {
        return "%s %s %s of %s in %s%s"
                .formatted(
                        shared ? "shared" : inReview ? "review" : "private",
                        transcript ? "transcript" : "note",
                        id,
                        author,
                        pool.label(),
                        deleted ? ", deleted" : "");
    }
}
