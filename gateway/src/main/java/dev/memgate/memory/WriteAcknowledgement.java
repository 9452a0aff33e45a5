package dev.memgate.memory;

import java.util.Map;

/** The answer to a write, given once it is on disk. The removals count what was taken out of it, by reason. */
public record WriteAcknowledgement(String documentId, Document.Status status, Map<String, Integer> removals) {}
