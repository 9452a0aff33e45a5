package dev.memgate.memory;

import java.time.Instant;

/**
 * One fact of a brief, with where it came from.
 *
 * @param byline its type and author, in words
 * @param timesSaved in how many documents the same text was found
 */
public record BriefFinding(String id, String text, String pool, String byline, Instant savedAt, int timesSaved) {}
