package dev.memgate.call;

import java.util.List;

/** What a request names, read ahead of the request itself so that its team can be chosen: tags, and ids of documents or memories. */
public record CallSubjects(List<String> tags, List<String> ids) {

    public static final CallSubjects NONE = new CallSubjects(List.of(), List.of());
}
