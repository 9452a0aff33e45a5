package dev.memgate.pipeline;

import dev.memgate.guard.Inspection;
import dev.memgate.guard.Secrets;
import dev.memgate.input.Text;
import dev.memgate.ledger.Fingerprints;
import dev.memgate.memory.Draft;
import dev.memgate.memory.Filter;
import dev.memgate.memory.IngestOptions;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.Stamp;
import dev.memgate.memory.Upload;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.springframework.stereotype.Component;

/** The one gate for text: all that an agent sends passes here before it is kept or sent on, and all that it gets. */
@Component
class Screen {

    /** Plugins send whole prompts as queries. The start of one says what it is about. */
    private static final int MAX_QUERY_LENGTH = 4000;

    /** Too much guidance is no reason to lose the write that it came with. */
    private static final int MAX_CONTEXT_LENGTH = 1500;

    /** Text is cut after it is inspected, since half a secret is not recognised. This much more is looked at. */
    private static final int MARGIN = 8000;

    private final Fingerprints fingerprints;

    Screen(Fingerprints fingerprints) {
        this.fingerprints = fingerprints;
    }

    /** Blank content in the result means that nothing of the write is to be stored. */
    Draft write(Call call, Draft draft) {
        Inspection inspection = inspection(call);
        BinaryData.Stripped stripped = BinaryData.strip(draft.content());
        String content = inspection.content(stripped.text());
        Metadata metadata = inspection.metadata(draft.metadata());
        IngestOptions options = options(inspection, draft.options());
        Upload upload = draft.upload() == null ? null : inspection.upload(draft.upload());
        inspection.refuseSecrets();

        Map<String, Integer> removals = new TreeMap<>(inspection.removals());
        if (stripped.count() > 0) {
            removals.put("binary_data", stripped.count());
        }
        String tag = name(draft.tag());
        String customId = draft.customId() == null ? null : name(draft.customId());
        if (!tag.equals(draft.tag()) || !Objects.equals(customId, draft.customId())) {
            removals.put("secret_in_name", 1);
        }
        return new Draft(tag, customId, content, metadata, options, upload, draft.kind(), draft.cumulative(), removals);
    }

    /** What {@link #write} would keep of this text, for finding it again. */
    String asStored(Call call, String text) {
        return inspection(call).content(BinaryData.strip(text).text());
    }

    /** Blank when nothing is left to search for. */
    String query(Call call, String query) {
        Inspection inspection = inspection(call);
        String start = Text.cut(BinaryData.strip(query).text().strip(), MAX_QUERY_LENGTH + MARGIN);
        String kept = inspection.query(start);
        count(call, "query.", inspection);
        return Text.cut(kept.strip(), MAX_QUERY_LENGTH);
    }

    Filter filter(Call call, Filter filter) {
        return filter.equals(Filter.NONE) ? filter : inspection(call).filter(filter);
    }

    /**
     * A tag, id or bucket, as it is stored and looked up. One that holds a secret becomes a keyed hash, so that two stay two.
     * No policy has a say, or a change of policy would lose what was stored under the name.
     */
    String name(String name) {
        return Secrets.redact(name).equals(name)
                ? name
                : "redacted_" + fingerprints.of(name).replace("=", "").toLowerCase(Locale.ROOT);
    }

    String recalled(Call call, String text) {
        Inspection inspection = inspection(call);
        String shown = inspection.recalled(text);
        count(call, "recalled.", inspection);
        return shown;
    }

    Metadata recalled(Call call, Metadata metadata) {
        Metadata own = metadata.without(Stamp::isReserved);
        if (own.values().isEmpty()) {
            return own;
        }
        Inspection inspection = inspection(call);
        Metadata shown = inspection.recalled(own);
        count(call, "recalled.", inspection);
        return shown;
    }

    private static IngestOptions options(Inspection inspection, IngestOptions options) {
        String context = options.context();
        return new IngestOptions(
                context == null
                        ? null
                        : Text.cut(inspection.text(Text.cut(context, MAX_CONTEXT_LENGTH + MARGIN)), MAX_CONTEXT_LENGTH),
                inspection.metadata(options.group()),
                options.date(),
                options.searchOnly(),
                options.instant());
    }

    private static Inspection inspection(Call call) {
        return new Inspection(call.policy().guards());
    }

    private static void count(Call call, String prefix, Inspection inspection) {
        count(call, prefix, inspection.removals(), false);
    }

    /**
     * Notes removals in the audit event. Owners write the team's patterns and read those events, so what a pattern
     * found is noted only for text that they may read: otherwise they could learn private text by guessing at it.
     */
    static void count(Call call, String prefix, Map<String, Integer> removals, boolean sharedText) {
        removals.forEach((reason, times) -> {
            if (sharedText || !Inspection.isByPattern(call.policy().guards(), reason)) {
                call.trail().count(prefix + reason, times);
            }
        });
    }
}
