package dev.memgate.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.input.InputText;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Problem;
import dev.memgate.memory.SideScope;
import dev.memgate.memory.UploadedFile;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;

/** Applies a team's guards to the texts of one write, query or reply, and keeps count of what they removed. */
@RequiredArgsConstructor
public final class TextInspection {
    private static final String SECRET = "secret:";
    private static final int END_OF_KEY = 40;
    private static final String PRIVATE_MARKER = new FlaggedSpan(0, 0, PrivateSpans.KIND).marker();
    private static final Pattern MARKER = Pattern.compile("\\[REDACTED:[\\w-]++]");

    /** Shorter runs of printable bytes turn up by chance in compressed data. */
    private static final Pattern READABLE_RUN = Pattern.compile("[\\s!-~]{16,}+");

    private final GuardPolicy policy;
    private final Map<String, Integer> removals = new TreeMap<>();

    /** What may be kept of a note or transcript: empty when the guards have left nothing that anybody said. */
    public String content(String text) {
        String kept = withoutUnwantedTurns(withoutInjectedBlocks(withoutPrivateSpans(text)));
        return !kept.equals(text) && saysNothing(kept) ? "" : withoutSecrets(kept);
    }

    /** Empty when only markers are left, which would match every memory that has one. */
    public String query(String text) {
        String kept = withoutSecrets(withoutInjectedBlocks(withoutPrivateSpans(text)));
        String said = kept.indexOf('[') < 0 ? kept : MARKER.matcher(kept).replaceAll("");
        return said.isBlank() ? "" : kept;
    }

    public Metadata metadata(Metadata metadata) {
        return map(metadata, this::text);
    }

    /** Conditions change as metadata does, so they still match it. */
    public MetadataFilter filter(MetadataFilter filter) {
        if (filter instanceof MetadataFilter.All all) {
            return new MetadataFilter.All(
                    all.operands().stream().map(this::filter).toList());
        }
        if (filter instanceof MetadataFilter.Any any) {
            return new MetadataFilter.Any(
                    any.operands().stream().map(this::filter).toList());
        }
        var condition = (MetadataFilter.Condition) filter;
        Map.Entry<String, Object> entry = entry(condition.key(), condition.value(), this::text);
        return new MetadataFilter.Condition(
                entry.getKey(), condition.operator(), entry.getValue(), condition.ignoreCase());
    }

    /** A text file is redacted. Any other would be ruined by that, so it is refused if a secret shows in it. */
    public UploadedFile upload(UploadedFile upload) {
        ByteBuffer bytes = upload.bytes();
        String content = InputText.ofFile(bytes);
        if (content == null) {
            READABLE_RUN
                    .matcher(StandardCharsets.ISO_8859_1.decode(upload.bytes()))
                    .results()
                    .forEach(run -> {
                        if (!withoutSecrets(run.group()).equals(run.group())) {
                            throw Problem.inField(
                                    GuardError.SECRET_REFUSED,
                                    "file",
                                    "holds a secret, and only a text file can be redacted");
                        }
                    });
        } else {
            String kept = text(content);
            bytes = kept.equals(content) ? bytes : UTF_8.encode(kept);
        }
        String mimeType = upload.mimeType();
        return new UploadedFile(
                text(upload.name()),
                bytes,
                upload.fileType(),
                mimeType != null && text(mimeType).equals(mimeType) ? mimeType : null);
    }

    /** Text that is not a conversation. */
    public String text(String text) {
        return withoutSecrets(withoutPrivateSpans(text));
    }

    /** Text on its way to an agent. It may have been stored before a guard was on, or by another road. */
    public String recalled(String text) {
        String kept = withoutSecrets(text);
        return policy.wrappers() ? RecallFrames.defuse(kept) : kept;
    }

    public Metadata recalled(Metadata metadata) {
        return map(metadata, this::recalled);
    }

    /** Stops a write that held a secret, if the team prefers that to redaction. */
    public void refuseSecrets() {
        List<String> kinds = removals.keySet().stream()
                .filter(reason -> reason.startsWith(SECRET))
                .map(reason -> reason.substring(SECRET.length()))
                .toList();
        if (policy.secrets() == GuardPolicy.OnSecret.REFUSE && !kinds.isEmpty()) {
            throw Problem.of(
                    GuardError.SECRET_REFUSED,
                    "Nothing was saved: your team refuses writes that hold a secret (%s)."
                            .formatted(String.join(", ", kinds)));
        }
    }

    /** How often each reason applied, such as "secret:jwt" or "skip:heartbeat". A reason never quotes the text. */
    public Map<String, Integer> removals() {
        return removals.isEmpty() ? Map.of() : Collections.unmodifiableMap(new TreeMap<>(removals));
    }

    /** Whether one of the team's own patterns gives this reason for a removal. */
    public static boolean isByPattern(GuardPolicy policy, String reason) {
        return policy.patterns().stream().anyMatch(pattern -> reason.equals(SECRET + pattern.name()));
    }

    private Metadata map(Metadata metadata, UnaryOperator<String> guard) {
        return metadata.map((key, value) -> entry(key, value, guard));
    }

    private Map.Entry<String, Object> entry(String key, Object value, UnaryOperator<String> guard) {
        // No pattern of a team's may turn a personal write into a shared one.
        if (SideScope.isNamedBy(key, value)) {
            return Map.entry(key, value);
        }
        return Map.entry(guard.apply(key), value(key, value, guard));
    }

    private Object value(String key, Object value, UnaryOperator<String> guard) {
        if (value instanceof List<?> items) {
            return items.stream()
                    .filter(Objects::nonNull)
                    .map(item -> value(key, item, guard))
                    .toList();
        }
        if (value instanceof Map<?, ?> nested) {
            return nested.entrySet().stream()
                    .filter(member -> member.getValue() != null)
                    .map(member -> entry(member.getKey().toString(), member.getValue(), guard))
                    .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (first, second) -> second));
        }
        if (!(value instanceof String text)) {
            return value;
        }
        String kept = guard.apply(text);
        return kept.equals(text) ? withoutNamedSecret(key, text) : kept;
    }

    /** A key may be all that marks its value as a secret, as in {@code {"password": "…"}}. */
    private String withoutNamedSecret(String key, String value) {
        if (policy.secrets() == GuardPolicy.OnSecret.ALLOW) {
            return value;
        }
        String name = key.substring(Math.max(0, key.length() - END_OF_KEY));
        for (FlaggedSpan span : SecretDetectors.find(name + "=\"" + value.replace('"', '\'') + '"')) {
            // Programs find their documents by random values under names such as "threadKey".
            if (span.start() > name.length()
                    && (!span.kind().equals("credential") || SecretDetectors.hasSureName(name))) {
                return remove(
                        value, List.of(new FlaggedSpan(0, value.length(), span.kind())), SECRET, FlaggedSpan::marker);
            }
        }
        return value;
    }

    private String withoutPrivateSpans(String text) {
        return policy.privateSpans() ? remove(text, PrivateSpans.find(text), "", FlaggedSpan::marker) : text;
    }

    private String withoutInjectedBlocks(String text) {
        return policy.injectedBlocks() ? remove(text, InjectedBlocks.find(text), "", span -> "") : text;
    }

    private String withoutUnwantedTurns(String text) {
        var unwanted = new ArrayList<FlaggedSpan>();
        for (TranscriptTurn turn : TranscriptTurn.in(text)) {
            objectionTo(turn).ifPresent(reason -> unwanted.add(new FlaggedSpan(turn.start(), turn.end(), reason)));
        }
        return remove(text, unwanted, "", span -> "");
    }

    private Optional<String> objectionTo(TranscriptTurn turn) {
        if (policy.dontRemember()
                && turn.messages().stream().anyMatch(message -> message.byPerson() && OptOuts.isIn(message.text()))) {
            return Optional.of(OptOuts.REASON);
        }
        return policy.skip().stream()
                .filter(rule -> turn.messages().stream().anyMatch(message -> rule.isIn(message.text())))
                .map(rule -> "skip:" + rule.name())
                .findFirst();
    }

    private String withoutSecrets(String text) {
        if (policy.secrets() == GuardPolicy.OnSecret.ALLOW) {
            return text;
        }
        List<FlaggedSpan> found = TextWindows.find(text, this::secretsIn);
        if (!policy.patterns().isEmpty()) {
            found = new ArrayList<>(found);
            for (TeamPattern pattern : policy.patterns()) {
                found.addAll(pattern.find(text));
            }
        }
        return remove(text, found, SECRET, FlaggedSpan::marker);
    }

    /** A team may have written its pattern for what a text says, as well as for the text as it stands. */
    private List<FlaggedSpan> secretsIn(PlainText view) {
        List<FlaggedSpan> builtIn = SecretDetectors.find(view);
        if (!view.differs()) {
            return builtIn;
        }
        Stream<FlaggedSpan> byPatterns =
                policy.patterns().stream().flatMap(pattern -> pattern.find(view.text()).stream());
        return Stream.concat(builtIn.stream(), byPatterns.map(view::inOriginal)).toList();
    }

    private String remove(
            String text, List<FlaggedSpan> found, String reasonPrefix, Function<FlaggedSpan, String> replacement) {
        if (found.isEmpty()) {
            return text;
        }
        List<FlaggedSpan> spans = FlaggedSpan.merged(found);
        spans.forEach(span -> removals.merge(reasonPrefix + span.kind(), 1, Integer::sum));
        return FlaggedSpan.replace(text, spans, replacement);
    }

    private static boolean saysNothing(String text) {
        return TranscriptTurn.in(text).stream()
                .flatMap(turn -> turn.messages().stream())
                .allMatch(message -> InputText.isBlank(message.text().replace(PRIVATE_MARKER, "")));
    }
}
