package dev.memgate.agent.legacy;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.input.InputText;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Writes a conversation as text, the same way every time, so that a longer one starts with the shorter. */
final class ConversationText {

    private static final int MAX_MESSAGES = 20_000;
    private static final int MAX_PIECES = 1000;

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
        List<String> pieces = new ArrayList<>();
        if (message.raw("content").isArray()) {
            for (JsonFields piece : message.objects("content", MAX_PIECES)) {
                pieces.add(
                        piece.has("text")
                                ? requireNonNullElse(piece.optionalText("text", Integer.MAX_VALUE), "")
                                : "[image]");
            }
        } else {
            pieces.add(requireNonNullElse(message.optionalText("content", Integer.MAX_VALUE), ""));
        }
        if (!message.raw("tool_calls").isEmpty()) {
            pieces.add(
                    "[tool calls] " + InputText.repair(message.raw("tool_calls").toString()));
        }
        pieces.removeIf(String::isEmpty);
        return pieces.isEmpty() ? "" : role + ": " + String.join("\n", pieces);
    }
}
