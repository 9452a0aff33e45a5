package dev.memgate.store.adopted;

import dev.memgate.memory.Metadata;
import dev.memgate.memory.ProvenanceStamp;
import dev.memgate.memory.SideScope;
import dev.memgate.memory.WriteKind;
import dev.memgate.store.UpstreamNamespaces;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the metadata that old clients left says about a document. */
public final class OldClientMarks {

    private OldClientMarks() {}

    /** Any doubt makes it personal: a scope that is not known, or a stamp that only a gateway should have set. */
    public static boolean isPersonal(Metadata metadata) {
        return WriteKind.of(metadata) == WriteKind.TRANSCRIPT
                || !SideScope.isProjectOrUnsaid(metadata)
                || metadata.values().keySet().stream().anyMatch(ProvenanceStamp::isReserved);
    }

    public static boolean isPersonal(UpstreamNamespaces.Held document) {
        return isPersonal(document.metadata(), document.body().type());
    }

    static boolean isPersonal(Metadata metadata, String documentType) {
        return isPersonal(metadata) || documentType.equalsIgnoreCase("conversation");
    }

    /** Without stamps, which anybody with the key could have set, or nested values, which the guards do not read. */
    public static Metadata plain(Metadata metadata) {
        return metadata.without(key ->
                ProvenanceStamp.isReserved(key) || isNested(metadata.values().get(key)));
    }

    private static boolean isNested(@Nullable Object value) {
        return value instanceof Map
                || (value instanceof List<?> list && !list.stream().allMatch(String.class::isInstance));
    }
}
