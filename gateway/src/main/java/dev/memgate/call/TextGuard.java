package dev.memgate.call;

import dev.memgate.guard.LoneUrl;
import dev.memgate.guard.TextInspection;
import dev.memgate.guard.names.SecretsInNames;
import dev.memgate.input.InputText;
import dev.memgate.ledger.TextFingerprints;
import dev.memgate.memory.IngestOptions;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Problem;
import dev.memgate.memory.ProvenanceStamp;
import dev.memgate.memory.UploadedFile;
import dev.memgate.memory.WriteDraft;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The one gate for text: all that an agent sends passes here before it is kept or sent on, and all that it gets. */
@Component
@RequiredArgsConstructor
public class TextGuard {

    /** Plugins send whole prompts as queries. The start of one says what it is about. */
    private static final int MAX_QUERY_LENGTH = 4000;

    /** Too much guidance is no reason to lose the write that it came with. */
    private static final int MAX_CONTEXT_LENGTH = 1500;

    /** Text is cut after it is inspected, since half a secret is not recognised. This much more is looked at. */
    private static final int MARGIN = 8000;

    private final TextFingerprints fingerprints;

    /** Blank content in the result means that nothing of the write is to be stored. */
    public WriteDraft write(Call call, WriteDraft draft) {
        TextInspection inspection = inspection(call);
        InlineBase64.Stripped stripped = InlineBase64.strip(draft.content());
        String content = inspection.content(stripped.text());
        Metadata metadata = inspection.metadata(draft.metadata());
        IngestOptions options = options(inspection, draft.options());
        UploadedFile upload = draft.upload() == null ? null : inspection.upload(draft.upload());
        inspection.refuseSecrets();
        if (!call.policy().keeping().urlContent() && LoneUrl.is(content)) {
            throw Problem.invalid(
                    "content",
                    "is only a URL, which your team's policy refuses. Add a few words, or send the page's text");
        }

        Map<String, Integer> removals = new TreeMap<>(inspection.removals());
        if (stripped.count() > 0) {
            removals.put("binary_data", stripped.count());
        }
        String tag = name(draft.tag());
        String customId = draft.customId() == null ? null : name(draft.customId());
        if (!tag.equals(draft.tag()) || !Objects.equals(customId, draft.customId())) {
            removals.put("secret_in_name", 1);
        }
        return new WriteDraft(
                tag, customId, content, metadata, options, upload, draft.kind(), draft.cumulative(), removals);
    }

    /** What {@link #write} would keep of this text, for finding it again. */
    public String asStored(Call call, String text) {
        return inspection(call).content(InlineBase64.strip(text).text());
    }

    /** Blank when nothing is left to search for. */
    public String query(Call call, String query) {
        TextInspection inspection = inspection(call);
        String start = InputText.cut(InlineBase64.strip(query).text().strip(), MAX_QUERY_LENGTH + MARGIN);
        String kept = inspection.query(start);
        count(call, "query.", inspection);
        return InputText.cut(kept.strip(), MAX_QUERY_LENGTH);
    }

    public MetadataFilter filter(Call call, MetadataFilter filter) {
        return filter.equals(MetadataFilter.NONE) ? filter : inspection(call).filter(filter);
    }

    /**
     * A tag, id or bucket, as it is stored and looked up. One that holds a secret becomes a keyed hash, so that two stay two.
     * No policy has a say, or a change of policy would lose what was stored under the name.
     */
    public String name(String name) {
        return SecretsInNames.anyIn(name)
                ? "redacted_" + fingerprints.of(name).replace("=", "").toLowerCase(Locale.ROOT)
                : name;
    }

    public static @Nullable String recalledOrNull(AuditedRequest call, @Nullable String text) {
        return text == null ? null : recalled(call, text);
    }

    /** Stored text as it may be shown: without secrets, and unable to close the frame that a plugin puts around it. */
    public static String recalled(AuditedRequest call, String text) {
        TextInspection inspection = inspection(call);
        String shown = inspection.recalled(text);
        count(call, "recalled.", inspection);
        return shown;
    }

    public static Metadata recalled(AuditedRequest call, Metadata metadata) {
        Metadata own = metadata.without(ProvenanceStamp::isReserved);
        if (own.values().isEmpty()) {
            return own;
        }
        TextInspection inspection = inspection(call);
        Metadata shown = inspection.recalled(own);
        count(call, "recalled.", inspection);
        return shown;
    }

    private static IngestOptions options(TextInspection inspection, IngestOptions options) {
        String context = options.context();
        return new IngestOptions(
                context == null
                        ? null
                        : InputText.cut(
                                inspection.text(InputText.cut(context, MAX_CONTEXT_LENGTH + MARGIN)),
                                MAX_CONTEXT_LENGTH),
                inspection.metadata(options.group()),
                options.date(),
                options.searchOnly(),
                options.instant());
    }

    private static TextInspection inspection(AuditedRequest call) {
        return new TextInspection(call.policy().guards());
    }

    private static void count(AuditedRequest call, String prefix, TextInspection inspection) {
        count(call, prefix, inspection.removals(), false);
    }

    /**
     * Notes removals in the audit event. Owners write the team's patterns and read those events, so what a pattern
     * found is noted only for text that they may read: otherwise they could learn private text by guessing at it.
     */
    public static void count(AuditedRequest call, String prefix, Map<String, Integer> removals, boolean sharedText) {
        removals.forEach((reason, times) -> {
            if (sharedText || !TextInspection.isByPattern(call.policy().guards(), reason)) {
                call.audit().count(prefix + reason, times);
            }
        });
    }
}
