package dev.memgate.agent.legacy;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.input.InputText;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes a conversation as text, the same way every time, so that a longer one starts with the shorter. */
final class ConversationText {

    private static final int MAX_MESSAGES = 20_000;
    private static final int MAX_PIECES = 1000;

    private static final Pattern TOOL_RESULT =
            Pattern.compile("(?i)(?:tool|function).{0,10}(?:result|output|response)");
    private static final Pattern TOOL_CALL = Pattern.compile("(?i)tool|function");
    private static final Pattern ATTACHMENT = Pattern.compile("audio|video|file|document|redacted");

    /** A line of a tool's result that would read as the start of a person's message. It is indented. */
    private static final Pattern HEADING = Pattern.compile("(?i)\\R(?=(?:user|human):)");

    private record Piece(String text, boolean fromTool) {}

    private ConversationText() {}

    static String text(JsonFields body) {
        String text = body.objects("messages", MAX_MESSAGES).stream()
                .map(ConversationText::message)
                .filter(message -> !message.isEmpty())
                .collect(Collectors.joining("\n"));
        if (text.isEmpty()) {
            throw Problem.invalid("messages", "must hold some text");
        }
        return text;
    }

    private static String message(JsonFields message) {
        String role = message.text("role", 64).strip().toLowerCase(Locale.ROOT);
        var text = new StringBuilder();
        String speaker = "";
        for (Piece piece : pieces(message)) {
            // Some clients put a tool's result into the person's message, who did not say it.
            String next = piece.fromTool() ? "tool" : role;
            if (!piece.text().isEmpty()) {
                text.append(text.isEmpty() ? "" : "\n")
                        .append(next.equals(speaker) ? "" : next + ": ")
                        .append(piece.text());
                speaker = next;
            }
        }
        return text.toString();
    }

    private static List<Piece> pieces(JsonFields message) {
        List<Piece> pieces = new ArrayList<>();
        if (message.raw("content").isArray()) {
            message.objects("content", MAX_PIECES).forEach(part -> pieces.add(piece(part)));
        } else {
            pieces.add(new Piece(requireNonNullElse(message.optionalText("content", Integer.MAX_VALUE), ""), false));
        }
        if (!message.raw("tool_calls").isEmpty()) {
            pieces.add(new Piece(
                    "[tool calls] " + InputText.repair(message.raw("tool_calls").toString()), false));
        }
        return pieces;
    }

    private static Piece piece(JsonFields part) {
        String type = part.raw("type").isString() ? part.raw("type").asString() : "";
        if (TOOL_RESULT.matcher(type).find()) {
            String result = Stream.of("text", "content", "output", "result")
                    .map(key -> textOf(part.raw(key)))
                    .filter(text -> !text.isEmpty())
                    .collect(Collectors.joining("\n"));
            return new Piece(HEADING.matcher(InputText.repair(result)).replaceAll("\n "), true);
        }
        if (part.has("text")) {
            return new Piece(requireNonNullElse(part.optionalText("text", Integer.MAX_VALUE), ""), false);
        }
        ObjectNode whole = Json.object();
        part.keys().forEach(key -> whole.set(key, part.raw(key)));
        return new Piece(InputText.repair(textOf(whole)), false);
    }

    /** The text of a part, or of what a tool returned. Data that is not text is only named. */
    private static String textOf(JsonNode node) {
        if (node.isArray()) {
            return node.valueStream().map(ConversationText::textOf).collect(Collectors.joining("\n"));
        } else if (!node.isObject()) {
            return node.isNull() || node.isMissingNode() ? "" : node.asString();
        }
        String type = node.path("type").isString() ? node.path("type").asString() : "";
        if (type.contains("image") || node.has("image_url") || node.has("imageUrl")) {
            return "[image]";
        } else if (TOOL_CALL.matcher(type).find()) {
            return "[tool call] " + node;
        }
        for (String key : List.of("text", "thinking", "refusal")) {
            if (node.path(key).isString()) {
                return node.path(key).asString();
            }
        }
        return ATTACHMENT.matcher(type).find() ? "[attachment]" : node.toString();
    }
}
