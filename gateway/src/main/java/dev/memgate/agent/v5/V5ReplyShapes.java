package dev.memgate.agent.v5;

import dev.memgate.agent.SharedReplyShapes;
import dev.memgate.input.Json;
import dev.memgate.memory.Document;
import dev.memgate.memory.ListRequest;
import dev.memgate.memory.Passage;
import dev.memgate.memory.Profile;
import dev.memgate.memory.SearchHit;
import java.time.Instant;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes the model in v5's shapes. */
final class V5ReplyShapes {

    private V5ReplyShapes() {}

    static ObjectNode hit(SearchHit hit, boolean withDocument, boolean withRelated) {
        Passage passage = hit.passage();
        ObjectNode node = SharedReplyShapes.hit(hit)
                .put("isLatest", passage.traits().isLatest())
                .put("isInference", passage.traits().isInference())
                .set("system", system(passage.createdAt(), passage.updatedAt()));
        return including(node, passage, withDocument, withRelated);
    }

    static ObjectNode memory(Passage memory) {
        return SharedReplyShapes.memory(memory).set("system", system(memory.createdAt(), memory.updatedAt()));
    }

    static ObjectNode chunk(Passage chunk, int position) {
        return SharedReplyShapes.chunk(chunk, position)
                .set("system", Json.object().put("createdAt", SharedReplyShapes.time(chunk.createdAt())));
    }

    static ObjectNode including(ObjectNode node, Passage passage, boolean withDocument, boolean withRelated) {
        ObjectNode included = Json.object();
        Passage.Source source = passage.source();
        if (withDocument && source != null) {
            included.putObject("document")
                    .put("id", source.id())
                    .put("title", source.title())
                    .put("type", source.type())
                    .put("summary", source.summary())
                    .set("metadata", Json.tree(source.metadata()))
                    .set("system", system(source.createdAt(), source.updatedAt()));
        }
        if (withRelated) {
            included.putObject("related")
                    .set("parents", SharedReplyShapes.related(passage, Passage.Kinship.PARENT, V5ReplyShapes::relative))
                    .set("children", SharedReplyShapes.related(passage, Passage.Kinship.CHILD, V5ReplyShapes::relative))
                    .set(
                            "siblings",
                            SharedReplyShapes.related(passage, Passage.Kinship.SIBLING, V5ReplyShapes::relative));
        }
        return included.isEmpty() ? node : node.set("included", included);
    }

    static ObjectNode document(Document document, boolean withContent) {
        ObjectNode node = Json.object()
                .put("id", document.id())
                .put("title", document.title())
                .put("type", document.type())
                .put("summary", document.summary())
                .set("metadata", Json.tree(document.metadata()))
                .set(
                        "system",
                        system(document.createdAt(), document.updatedAt())
                                .put("status", SharedReplyShapes.status(document.status()))
                                .put("dreamingStatus", SharedReplyShapes.dreamingStatus(document.status()))
                                .putNull("source"));
        return withContent ? node.put("content", document.content()) : node;
    }

    static ObjectNode profile(Profile profile) {
        ObjectNode reply = Json.object();
        ObjectNode buckets = reply.putObject("profile")
                .set("static", facts(profile.lasting()))
                .set("dynamic", facts(profile.recent()))
                .putObject("buckets");
        profile.buckets().forEach((name, facts) -> buckets.set(name, facts(facts)));
        return reply;
    }

    static ObjectNode pagination(ListRequest listing, long total) {
        return SharedReplyShapes.pagination(listing, total)
                .put("hasMore", listing.offset() + listing.limit() < total)
                .putNull("nextCursor");
    }

    static ObjectNode system(Instant createdAt, Instant updatedAt) {
        return SharedReplyShapes.times(Json.object(), createdAt, updatedAt);
    }

    private static ArrayNode facts(List<Profile.Fact> facts) {
        return SharedReplyShapes.array(
                facts, fact -> Json.object().put("id", fact.id()).put("memory", fact.text()));
    }

    private static ObjectNode relative(Passage.Related related) {
        Passage memory = related.memory();
        return Json.object()
                .put("id", memory.id())
                .put("relation", related.relation())
                .put("version", memory.traits().version())
                .put("memory", memory.text())
                .set("metadata", Json.tree(memory.metadata()))
                .set("system", Json.object().put("updatedAt", SharedReplyShapes.time(memory.updatedAt())));
    }
}
