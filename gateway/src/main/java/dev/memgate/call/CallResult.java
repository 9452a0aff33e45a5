package dev.memgate.call;

/**
 * What a call produced.
 *
 * @param stale some of it is an earlier answer, because a store could not give a new one
 * @param partial some of it is missing, because a store could not be read
 */
public record CallResult<T>(T value, boolean stale, boolean partial) {}
