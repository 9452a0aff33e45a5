package dev.memgate.memory;

/** A search result, scored from 0 to 1. */
public record SearchHit(Passage passage, double score) {}
