package dev.memgate.access.isolation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Approving;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The steps by which text reaches more readers: sharing, review, subscriptions, and following a repository into another team. */
final class CurationSteps {

    private final World world;
    private final AccessModel model;
    private final WriteSteps writes;

    CurationSteps(World world, WriteSteps writes) {
        this.world = world;
        this.model = world.model;
        this.writes = writes;
    }

    /** One line of a private transcript becomes a note, and the rest of the transcript must stay where it is. */
    void sharePassage() {
        world.document(document ->
                        document.transcript && !document.shared && document.isWhole() && !document.author.is("removed"))
                .ifPresent(transcript -> {
                    String text = transcript.texts.get(0).lines().findFirst().orElseThrow() + " " + world.line();
                    var write = new ModelWrite(
                            ModelPolicy.REPOSITORY, "", text, ModelWrite.Mark.PROJECT, ModelWrite.Origin.AGENT);
                    writes.send(
                                    transcript.author,
                                    Doors.Writer.MCP,
                                    write,
                                    DoorRequest.tool(
                                            "share_memory",
                                            Map.of("containerTag", write.tag(), "content", text, "confirm", true)))
                            .ifPresent(note -> world.count("shared passage"));
                });
    }

    /** Anybody may try to edit a note, and its history must show nobody more than the note would. */
    void edit() {
        world.document(document -> document.isWhole() && !document.transcript && document.customId.isEmpty())
                .ifPresent(note -> {
                    Seat seat = world.chance(40) && !note.author.is("removed") ? note.author : world.member();
                    String text = world.line();
                    boolean granted = model.sees(seat, note)
                            && note.author.team.equals(seat.team)
                            && !(note.isOffered() && seat.is("reader"));
                    DoorRequest.Answer answer =
                            world.ask(seat, DoorRequest.tool("edit_memory", Map.of("id", note.id, "content", text)));
                    if (world.took(answer, granted ? 200 : 403)) {
                        model.rewrite(
                                seat,
                                note,
                                text,
                                answer.json().at("/result/structuredContent/id").asString());
                        world.count("edit");
                    }
                    world.ask(world.member(), DoorRequest.tool("get_history", Map.of("id", note.id)));
                });
    }

    /** Mostly an owner decides on a note in review, and now and then somebody tries that on a private document. */
    void review() {
        boolean proper = world.chance(85);
        world.document(document -> document.isWhole()
                        && document.texts.size() == 1
                        && (proper ? document.inReview && !document.rejected : !document.isOffered()))
                .ifPresent(document -> {
                    Seat seat = world.chance(80)
                            ? world.founder(document.author.team)
                            : world.any(world.seats.stream()
                                    .filter(other -> other.team.equals(document.author.team))
                                    .toList());
                    world.ask(
                            seat,
                            DoorRequest.get(seat.team.path() + "/inbox?limit=100"),
                            shown -> model.sees(seat, shown) || model.reviews(seat, shown));
                    boolean approve = world.chance(75);
                    DoorRequest.Answer answer = world.ask(
                            seat,
                            DoorRequest.post(
                                    seat.team.path() + "/reviews/" + document.id,
                                    Map.of("decision", approve ? "approve" : "reject")));
                    // A change whose note has changed since can only be rejected.
                    boolean outdated = approve && document.target != null && answer.status() == 409;
                    if (!outdated
                            && world.took(
                                    answer, !seat.is("owner") ? 403 : model.reviews(seat, document) ? 200 : 404)) {
                        document.rejected = !approve;
                        if (approve) {
                            Approving.awaitOutcomes(world.gateway, seat.team);
                            approved(document, answer.json().path("id").asString());
                        }
                        world.count(approve ? "approval" : "rejection");
                    }
                });
    }

    private void approved(ModelDocument waiting, String id) {
        // One that the upstream has refused waits again.
        if (!world.gateway
                .sql("SELECT FROM review WHERE document_id = ? AND refusal IS NOT NULL", waiting.id)
                .isEmpty()) {
            return;
        }
        waiting.deleted = true;
        if (waiting.target != null) {
            assertThat(id).isEqualTo(waiting.target.id);
            waiting.target.rewrite(waiting.texts.get(0), waiting.writers);
            return;
        }
        ModelDocument shared = model.documents.stream()
                .filter(known -> known.id.equals(id))
                .findFirst()
                .orElseGet(() -> {
                    model.documents.add(
                            new ModelDocument(id, waiting.author, waiting.pool, true, waiting.tag, waiting.customId));
                    return model.documents.get(model.documents.size() - 1);
                });
        assertThat(shared.shared && shared.author.equals(waiting.author))
                .as("whether the approved note could join the %s", shared)
                .isTrue();
        AccessModel.add(shared, waiting.texts.get(0));
        shared.writers.addAll(waiting.writers);
    }

    /** A subscriber must come to recall a published note. Every other step checks that they get no more. */
    void recallSubscribed(TeamSteps teams) {
        Seat subscriber = world.any(world.founders);
        Seat publisher = world.founders.get(1 - world.founders.indexOf(subscriber));
        if (model.policy(subscriber).local()
                || model.transcriptsInWork(publisher).findAny().isPresent()
                || !teams.apply(publisher, model.policy(publisher).publishing())
                || !teams.apply(subscriber, model.policy(subscriber).subscribedTo(publisher.team.name()))) {
            return;
        }
        var write = new ModelWrite(
                ModelPolicy.REPOSITORY, "", world.line(), ModelWrite.Mark.PROJECT, ModelWrite.Origin.AGENT);
        writes.send(publisher, Doors.Writer.LEGACY, write)
                .filter(note -> note.isWhole() && model.sees(subscriber, note))
                .ifPresent(note -> {
                    String marker = Collections.max(note.current);
                    World.untilNone(
                            "recall of the published " + note,
                            () -> world.ask(subscriber, Doors.search(ModelPolicy.REPOSITORY, marker, 100))
                                            .text()
                                            .contains(marker)
                                    ? Set.of()
                                    : note.current);
                    world.count("subscribed recall");
                });
    }

    /** The person who is in both teams chooses the second for a repository, and works there with the first team's token. */
    void follow() {
        Seat away = world.seats.get(world.seats.size() - 1);
        Seat home = world.seats.get(world.seats.size() - 2);
        if (home.is("removed") || away.is("removed")) {
            return;
        }
        String choices = Doors.own(away) + "/repositories";
        world.ask(away, DoorRequest.of("PUT", choices, Map.of("repository", ModelPolicy.REPOSITORY)));
        List<String> own = List.of(away.token, away.tokenId);
        away.token = home.token;
        away.tokenId = home.tokenId;
        var write = new ModelWrite(
                ModelPolicy.REPOSITORY,
                "",
                world.line(),
                ModelWrite.Mark.any(world.random, world.chance(40)),
                ModelWrite.Origin.AGENT);
        writes.send(away, world.chance(50) ? Doors.Writer.LEGACY : Doors.Writer.V5, write)
                .ifPresent(document -> world.count("followed write"));
        world.ask(
                away,
                Doors.search(ModelPolicy.REPOSITORY, Doors.WORD, 100),
                document -> model.sees(away, document) || (!document.shared && model.sees(home, document)));
        away.token = own.get(0);
        away.tokenId = own.get(1);
        world.ask(away, DoorRequest.delete(choices + "?repository=" + ModelPolicy.REPOSITORY));
    }
}
