package dev.memgate.report;

import java.util.UUID;

/** A member, as reports name one. */
public record NamedMember(UUID id, String name) {}
