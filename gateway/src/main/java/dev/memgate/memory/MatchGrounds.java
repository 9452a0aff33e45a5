package dev.memgate.memory;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why the local store took a text for a hit.
 *
 * @param words those of the query that the text holds, whole or in part, the most telling first
 * @param closeness how near the two are in meaning, from 0 to 1, or null where only words were compared
 */
public record MatchGrounds(List<String> words, @Nullable Double closeness) {}
