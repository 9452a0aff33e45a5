package dev.memgate.access.isolation;

import dev.memgate.testing.Agent;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** What a client sends. The custom id is empty where it sends none. */
record ModelWrite(String tag, String customId, String text, Mark mark, Origin origin) {

    enum Origin {
        AGENT,
        IMPORT,
        PRIVATE_IMPORT
    }

    /** Each way in which docs/team-memory.md lets metadata mark a write. */
    enum Mark {
        NONE(false, Map.of()),
        PROJECT(false, Map.of("sm_scope", "project")),
        SAVED_BY_OPENCLAW(false, Map.of("source", "openclaw", "sm_capture_mode", "tool")),
        PERSONAL(false, Map.of("sm_scope", "personal")),
        AGENT_PERSONAL(false, Map.of("agent_scope", "personal")),
        PLUGIN_CAPTURE(true, Agent.TRANSCRIPT),
        CAPTURE_MODE(true, Map.of("sm_capture_mode", "stop")),
        CONVERSATION(true, Map.of("type", "conversation")),
        SESSION_TURN(true, Map.of("type", "session_turn", "sm_scope", "project")),
        SESSION_ID(true, Map.of("sessionId", "s")),
        SESSION_KEY(true, Map.of("sessionKey", "agent:main")),
        OPENCLAW(true, Map.of("source", "openclaw"));

        final boolean transcript;

        @SuppressWarnings("ImmutableEnumChecker") // Each comes from Map.of.
        final Map<String, Object> metadata;

        Mark(boolean transcript, Map<String, Object> metadata) {
            this.transcript = transcript;
            this.metadata = metadata;
        }

        boolean personal() {
            return this == PERSONAL || this == AGENT_PERSONAL;
        }

        static Mark any(Random random, boolean transcript) {
            List<Mark> marks = Stream.of(values())
                    .filter(mark -> mark.transcript == transcript)
                    .toList();
            return marks.get(random.nextInt(marks.size()));
        }
    }
}
