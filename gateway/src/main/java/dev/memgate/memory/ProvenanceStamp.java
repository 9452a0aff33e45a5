package dev.memgate.memory;

/** The metadata keys under which the gateway records provenance in a store. Clients can neither set nor see them. */
public final class ProvenanceStamp {

    private static final String PREFIX = "memgate_";

    public static final String DOCUMENT = PREFIX + "document";
    public static final String PART = PREFIX + "part";
    public static final String MEMBER = PREFIX + "member";
    public static final String CLI = PREFIX + "cli";
    public static final String MACHINE = PREFIX + "machine";
    public static final String SOURCE = PREFIX + "source";

    /** The name of a {@link WriteKind}. */
    public static final String KIND = PREFIX + "kind";

    private ProvenanceStamp() {}

    public static boolean isReserved(String key) {
        return key.regionMatches(true, 0, PREFIX, 0, PREFIX.length());
    }
}
