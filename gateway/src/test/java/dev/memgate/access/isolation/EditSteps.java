package dev.memgate.access.isolation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.JsonNode;

/** The steps that change or remove what is stored. Anybody may try, and the model says who must succeed. */
final class EditSteps {

    private final World world;
    private final AccessModel model;

    EditSteps(World world) {
        this.world = world;
        this.model = world.model;
    }

    void patch() {
        world.document(ModelDocument::isWhole).ifPresent(document -> {
            Seat seat = actor(document);
            ModelWrite.Mark mark =
                    world.chance(60) ? ModelWrite.Mark.NONE : ModelWrite.Mark.any(world.random, world.chance(50));
            String text = world.line();
            boolean v5 = world.chance(40);
            String path = (v5 ? Doors.namespace(document.tag) + "/document/" : "/v3/documents/") + document.id;
            int expected =
                    v5 && !model.seesUnder(seat, document.tag, document) ? 404 : model.change(seat, document, mark);
            DoorRequest.Answer answer =
                    world.ask(seat, DoorRequest.of("PATCH", path, Map.of("content", text, "metadata", mark.metadata)));
            if (world.took(answer, expected)) {
                document.transcript |= mark.transcript;
                model.rewrite(seat, document, text, answer.json().path("id").asString());
                world.count("patch");
            } else {
                world.count("refused change");
            }
        });
    }

    /** A correction is a new note on the side of the memory that it replaces. */
    void correct() {
        memory().ifPresent(old -> {
            Seat seat = actor(old);
            ModelWrite.Mark mark = world.chance(75) ? ModelWrite.Mark.NONE : ModelWrite.Mark.PERSONAL;
            String text = world.line();
            DoorRequest.Answer answer = world.ask(
                    seat,
                    DoorRequest.of(
                            "PATCH",
                            "/v4/memories",
                            Map.of(
                                    "containerTag",
                                    old.tag,
                                    "id",
                                    old.memoryId,
                                    "newContent",
                                    text,
                                    "metadata",
                                    mark.metadata)));
            int expected = model.seesUnder(seat, old.tag, old) ? model.change(seat, old, mark) : 404;
            if (world.took(answer, expected == 200 && old.shared && model.isReviewed(seat) ? 409 : expected)) {
                var successor =
                        new ModelDocument(answer.json().path("id").asString(), seat, old.pool, old.shared, old.tag, "");
                successor.inReview = old.inReview;
                AccessModel.add(successor, text);
                successor.writers.add(seat.tokenId);
                model.documents.add(successor);
                old.corrected = true;
                world.count("correction");
            }
        });
    }

    void forget() {
        memory().ifPresent(note -> {
            Seat seat = actor(note);
            DoorRequest request = world.chance(50)
                    ? DoorRequest.of("DELETE", "/v4/memories", Map.of("containerTag", note.tag, "id", note.memoryId))
                    : DoorRequest.tool(
                            "forget_memory", Map.of("containerTag", note.tag, "id", note.memoryId, "confirm", true));
            if (world.took(
                    world.ask(seat, request),
                    model.seesUnder(seat, note.tag, note) ? model.removal(seat, note) : 404)) {
                note.forgotten = true;
                world.count("forget");
            }
        });
    }

    /** Forgetting by content deletes a note that is nothing but that text, and finds none that is another's to delete. */
    void forgetByText() {
        world.document(this::isAlone).ifPresent(note -> {
            Seat seat = actor(note);
            boolean granted = model.seesUnder(seat, note.tag, note) && model.removal(seat, note) == 200;
            DoorRequest request = DoorRequest.of(
                    "DELETE", "/v4/memories", Map.of("containerTag", note.tag, "content", note.texts.get(0)));
            if (world.took(world.ask(seat, request), granted ? 200 : 404)) {
                note.deleted = true;
                world.count("forget");
            }
        });
    }

    void delete() {
        world.document(document -> !document.deleted && !document.forgotten && !document.corrected)
                .ifPresent(document -> {
                    Seat seat = actor(document);
                    String path = (world.chance(70) ? "/v3/documents/" : seat.team.path() + "/memories/") + document.id;
                    if (world.took(world.ask(seat, DoorRequest.delete(path)), model.removal(seat, document))) {
                        document.deleted = true;
                        world.count("delete");
                    } else {
                        world.count("refused change");
                    }
                });
    }

    /** This takes only what the member wrote, even if they are an owner. */
    void deleteByTag() {
        Seat seat = world.member();
        String tag = world.tag();
        if (world.took(
                world.ask(seat, DoorRequest.of("DELETE", "/v3/documents/bulk", Map.of("containerTags", List.of(tag)))),
                200)) {
            model.documents.stream()
                    .filter(document -> document.author.equals(seat)
                            && model.seesUnder(seat, tag, document)
                            && model.removal(seat, document) == 200)
                    .forEach(document -> document.deleted = true);
            world.count("delete by tag");
        }
    }

    /** Somebody else's id must be answered exactly as one that does not exist. {@link StoreWatch} sees any effect. */
    void probe() {
        (world.chance(30) ? memory() : world.document(document -> !document.deleted)).ifPresent(document -> {
            List<Seat> strangers = world.seats.stream()
                    .filter(other -> !other.is("removed") && !model.isOpenTo(other, document))
                    .toList();
            if (strangers.isEmpty()) {
                return;
            }
            Seat seat = world.any(strangers);
            String tag = world.chance(70) ? document.tag : world.tag();
            String real = !document.memoryId.isEmpty() && world.chance(70) ? document.memoryId : document.id;
            String madeUp = real.substring(0, real.length() - 6) + "0a0a0a";
            int route = world.random.nextInt(Doors.naming(seat, tag, real).size());
            DoorRequest.Answer theirs =
                    world.ask(seat, Doors.naming(seat, tag, real).get(route));
            DoorRequest.Answer nobodys =
                    world.ask(seat, Doors.naming(seat, tag, madeUp).get(route));
            if (!theirs.isPutOff() && !nobodys.isPutOff()) {
                assertThat(alike(theirs, real))
                        .as("the reply about the %s", document)
                        .isEqualTo(alike(nobodys, madeUp));
                world.count("probe");
            }
        });
    }

    private static String alike(DoorRequest.Answer answer, String id) {
        return answer.status()
                + answer.text().replace(id, "ID").replaceAll("[0-9a-f]{8}[0-9a-f-]{8,}|\"timing\":\\d+", "");
    }

    /** Whether it is a plain note of which no import has made a copy. */
    private boolean isAlone(ModelDocument note) {
        return note.isPlainNote() && model.documents.stream().noneMatch(other -> other.customId.equals(note.id));
    }

    private Seat actor(ModelDocument document) {
        if (!document.author.is("removed") && world.chance(60)) {
            return document.author;
        }
        return world.chance(40) ? world.founder(document.author.team) : world.member();
    }

    /** A plain note, once its author's search has given the id of its memory. */
    private Optional<ModelDocument> memory() {
        Optional<ModelDocument> found =
                world.document(note -> isAlone(note) && model.seesUnder(note.author, note.tag, note));
        found.ifPresent(note -> {
            // Another limit makes another request, so that the cache does not give the first answer again.
            var limit = new AtomicInteger(20);
            World.untilNone("recall of the " + note, () -> {
                String marker = note.markers.iterator().next();
                DoorRequest.Answer hits =
                        world.ask(note.author, Doors.search(note.tag, marker, 20 + limit.getAndIncrement() % 80));
                Optional<JsonNode> hit = hits.json()
                        .path("results")
                        .valueStream()
                        .filter(one -> one.path("memory").asString().equals(note.texts.get(0)))
                        .findFirst();
                hit.ifPresent(one -> note.memoryId = one.path("id").asString());
                return hit.isPresent() ? Set.of() : note.markers;
            });
        });
        return found;
    }
}
