package dev.memgate.ledger;

import dev.memgate.memory.WriteKind;
import java.util.UUID;

/** A part with its writer's name, and the kind and the first author of the document that it is in. */
public record SignedPart(PartEntry part, String member, WriteKind kind, UUID documentAuthor) {}
