package dev.memgate.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;
import tools.jackson.core.io.JsonStringEncoder;

/**
 * The texts of one request that are too long to hold whole. A use case puts a placeholder in its reply, and the text is
 * fetched piece by piece while the reply is sent.
 */
public final class StreamedTexts {

    /** Each level of JSON around a placeholder doubles its backslash, which tells how often to escape the text. */
    private static final Pattern PLACEHOLDER = Pattern.compile("(streamed-[0-9a-f-]{36})(\\\\+);");

    private static final int SLICE_CHARS = 16 * 1024;

    private final Map<String, Flux<String>> texts = new ConcurrentHashMap<>();

    /**
     * Gives a short string to put in the reply in place of the text. The pieces are subscribed to once for each place
     * where it stands, and none may end inside a surrogate pair. Outside a request, this gives the text itself.
     */
    public static Mono<String> placeholderFor(Flux<String> pieces) {
        return Mono.deferContextual(context -> {
            if (!context.hasKey(StreamedTexts.class)) {
                return pieces.collect(Collectors.joining());
            }
            String name = "streamed-" + UUID.randomUUID();
            context.get(StreamedTexts.class).texts.put(name, pieces);
            return Mono.just(name + "\\;");
        });
    }

    static boolean anyIn(ContextView context) {
        return context.hasKey(StreamedTexts.class)
                && !context.get(StreamedTexts.class).texts.isEmpty();
    }

    /** The reply, or a line of it, in small slices and with each text in its place. Those texts are then forgotten. */
    static Flux<byte[]> fill(String reply, ContextView context) {
        if (!anyIn(context)) {
            return slices(reply, 0, context);
        }
        Map<String, Flux<String>> texts = context.get(StreamedTexts.class).texts;
        List<MatchResult> places = PLACEHOLDER
                .matcher(reply)
                .results()
                .filter(place -> texts.containsKey(place.group(1)))
                .toList();
        List<Flux<byte[]>> sections = new ArrayList<>();
        int from = 0;
        for (MatchResult place : places) {
            Flux<byte[]> before = slices(reply.substring(from, place.start()), 0, context);
            int escapes = Integer.numberOfTrailingZeros(place.group(2).length());
            // What comes before a text waits for its first piece, so that an early failure can still be a refusal.
            sections.add(requireNonNull(texts.get(place.group(1)))
                    .defaultIfEmpty("")
                    .index()
                    .concatMap(
                            piece -> (piece.getT1() == 0 ? before : Flux.<byte[]>empty())
                                    .concatWith(slices(piece.getT2(), escapes, context)),
                            0));
            from = place.end();
        }
        places.forEach(place -> texts.remove(place.group(1)));
        return Flux.concat(sections).concatWith(slices(reply.substring(from), 0, context));
    }

    /** Encodes a slice only when it is asked for, and charges for the text until the last has been. */
    private static Flux<byte[]> slices(String text, int escapes, ContextView context) {
        Flux<byte[]> slices = Flux.generate(() -> 0, (from, sink) -> {
            if (from == text.length()) {
                sink.complete();
                return from;
            }
            int to = Math.min(text.length(), from + SLICE_CHARS);
            to -= to < text.length() && Character.isHighSurrogate(text.charAt(to - 1)) ? 1 : 0;
            String slice = text.substring(from, to);
            for (int level = 0; level < escapes; level++) {
                var escaped = new StringBuilder();
                JsonStringEncoder.getInstance().quoteAsString(slice, escaped);
                slice = escaped.toString();
            }
            sink.next(slice.getBytes(UTF_8));
            return to;
        });
        return Flux.using(HeldBytes.ofRequest(context)::another, held -> {
            held.addAnyway((long) Character.BYTES * text.length());
            return slices;
        });
    }
}
