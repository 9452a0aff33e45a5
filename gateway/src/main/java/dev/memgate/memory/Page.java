package dev.memgate.memory;

import java.util.List;

/** The items of a {@link ListRequest}, and the length of the whole list. */
public record Page<T>(List<T> items, long total) {}
