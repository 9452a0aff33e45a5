package dev.memgate.access.isolation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.input.Json;
import dev.memgate.testing.RawRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** The steps that send new text. */
final class WriteSteps {

    /** What one client has sent under one custom id. */
    private record Session(Seat seat, Doors.Writer writer, ModelWrite first, List<String> lines) {}

    private final World world;
    private final AccessModel model;
    private final List<Session> sessions = new ArrayList<>();

    WriteSteps(World world) {
        this.world = world;
        this.model = world.model;
    }

    void write() {
        Seat seat = world.chance(5) ? world.any(world.seats) : world.member();
        Doors.Writer writer = writer(seat);
        ModelWrite write = compose(seat, writer);
        if (send(seat, writer, write).isPresent() && !write.customId().isEmpty()) {
            sessions.add(new Session(seat, writer, write, new ArrayList<>(List.of(write.text()))));
        }
    }

    /** The admin UI adds only to a pool that exists. */
    private Doors.Writer writer(Seat seat) {
        ModelPolicy.Pool pool = model.policy(seat).writesTo(ModelPolicy.REPOSITORY);
        boolean exists = model.documents.stream()
                .anyMatch(document -> document.author.team.equals(seat.team) && document.pool.equals(pool));
        return world.any(Stream.of(Doors.Writer.values())
                .filter(writer -> exists || writer != Doors.Writer.CONSOLE)
                .toList());
    }

    /** Makes up a write that this door can carry. */
    private ModelWrite compose(Seat seat, Doors.Writer writer) {
        String drawn = world.tag();
        // MCP alone takes a pool's label for that pool, so there the label is not tried as a tag.
        boolean byPool = writer == Doors.Writer.CONSOLE
                || (writer == Doors.Writer.MCP && drawn.equals(ModelPolicy.WORK.label()));
        String tag = byPool ? ModelPolicy.REPOSITORY : drawn;
        ModelWrite.Mark mark = switch (writer) {
            case CONVERSATION, HOOK -> ModelWrite.Mark.CONVERSATION;
            case MCP -> world.chance(30) ? ModelWrite.Mark.PERSONAL : ModelWrite.Mark.PROJECT;
            case CONSOLE -> ModelWrite.Mark.NONE;
            case MEMORIES -> ModelWrite.Mark.any(world.random, false);
            default -> ModelWrite.Mark.any(world.random, world.chance(55));
        };
        boolean named = switch (writer) {
            case CONVERSATION, IMPORT -> true;
            case LEGACY, V5, HOOK -> world.chance(75);
            default -> false;
        };
        ModelWrite.Origin origin = writer != Doors.Writer.IMPORT
                ? ModelWrite.Origin.AGENT
                : world.chance(25) ? ModelWrite.Origin.PRIVATE_IMPORT : ModelWrite.Origin.IMPORT;
        String text = world.line() + (!named && world.chance(10) ? " " + World.UNWELCOME : "");
        return new ModelWrite(tag, named ? nextCustomId(seat) : "", text, mark, origin);
    }

    /** Each person counts from one, so different people use the same custom ids. */
    private String nextCustomId(Seat seat) {
        return "session-"
                + model.documents.stream()
                        .filter(document -> document.author.person.equals(seat.person))
                        .count();
    }

    /** Sends all the earlier turns again and a new one, as a client does after each turn. */
    void resend() {
        world.recent(sessions)
                .ifPresent(session -> carryOn(
                        session, "resend", session.writer(), session.first().mark(), true));
    }

    /** Adds to a session with none of the marks that it began with. */
    void appendUnmarked() {
        world.recent(sessions.stream()
                        .filter(session -> session.writer() != Doors.Writer.IMPORT)
                        .toList())
                .ifPresent(session -> carryOn(
                        session,
                        "unmarked append",
                        world.chance(50) ? Doors.Writer.LEGACY : Doors.Writer.V5,
                        world.chance(75) ? ModelWrite.Mark.NONE : ModelWrite.Mark.PROJECT,
                        world.chance(30)));
    }

    /** Now and then the client has moved to another tag, or to its person's other team. */
    private void carryOn(
            Session session, String kind, Doors.Writer writer, ModelWrite.Mark mark, boolean withEarlierTurns) {
        Seat seat = world.chance(80)
                ? session.seat()
                : world.any(world.seats.stream()
                        .filter(other -> other.person.equals(session.seat().person))
                        .toList());
        String tag = world.chance(80) ? session.first().tag() : world.tag();
        String line = world.line();
        String text = withEarlierTurns ? String.join("\n", session.lines()) + "\n" + line : line;
        var origin = writer == Doors.Writer.IMPORT ? ModelWrite.Origin.IMPORT : ModelWrite.Origin.AGENT;
        var write = new ModelWrite(tag, session.first().customId(), text, mark, origin);
        boolean onItsFace =
                model.place(seat, new ModelWrite(tag, "", text, mark, origin)) == AccessModel.Placement.SHARED;
        boolean gone =
                model.earlier(seat, write.customId()).noneMatch(document -> model.sees(document.author, document));
        send(seat, writer, write).ifPresent(document -> {
            session.lines().add(line);
            world.count(kind);
            if (onItsFace && !document.shared) {
                world.count(
                        gone ? "kept private by a deleted or hidden document" : kind + " kept private by its history");
            }
        });
    }

    /** A batch is taken whole or not at all. */
    void batch() {
        Seat seat = world.member();
        boolean v5 = world.chance(50);
        String tag = world.tag();
        List<ModelWrite> writes = IntStream.range(0, 2)
                .mapToObj(i -> new ModelWrite(
                        v5 ? tag : world.tag(),
                        i == 0 && world.chance(50) ? nextCustomId(seat) : "",
                        world.line(),
                        ModelWrite.Mark.any(world.random, world.chance(40)),
                        ModelWrite.Origin.AGENT))
                .toList();
        boolean refused = writes.stream().anyMatch(write -> model.place(seat, write) == AccessModel.Placement.REFUSED);
        DoorRequest.Answer answer = world.ask(seat, Doors.batch(v5, writes));
        if (world.took(answer, refused ? 403 : 200)) {
            for (int i = 0; i < writes.size(); i++) {
                model.store(
                                seat,
                                writes.get(i),
                                answer.json().at("/results/" + i + "/id").asString())
                        .writers
                        .add(seat.tokenId);
            }
            world.count("batch");
        }
    }

    /** Takes a line from a real export, adds to its text, and imports it into any of the person's teams. */
    void exportAndImport() {
        Seat seat = world.member();
        world.document(document -> document.isWhole()
                        && document.texts.size() == 1
                        && !document.patched
                        && model.sees(seat, document)
                        && document.author.team.equals(seat.team))
                .ifPresent(source -> {
                    Seat importer = world.any(world.seats.stream()
                            .filter(other -> other.person.equals(seat.person))
                            .toList());
                    String tag = world.tag();
                    String text = source.texts.get(0) + "\n" + world.line();
                    String path = (source.shared ? Doors.pool(seat, source.pool) : Doors.own(seat)) + "/export";
                    DoorRequest.Answer export =
                            world.read(seat, DoorRequest.get(path), document -> model.sees(seat, document));
                    if (!world.took(export, 200)) {
                        return;
                    }
                    var line = (ObjectNode) export.text()
                            .lines()
                            .map(Json.MAPPER::readTree)
                            .filter(exported -> exported.path("id").asString().equals(source.id))
                            .findFirst()
                            .orElseThrow(() -> new AssertionError("The export lacks the " + source));
                    var write = new ModelWrite(
                            tag,
                            source.id,
                            text,
                            source.transcript ? ModelWrite.Mark.CONVERSATION : ModelWrite.Mark.NONE,
                            source.shared ? ModelWrite.Origin.IMPORT : ModelWrite.Origin.PRIVATE_IMPORT);
                    send(
                                    importer,
                                    Doors.Writer.IMPORT,
                                    write,
                                    new DoorRequest(
                                            "POST",
                                            Doors.importPath(importer, tag),
                                            line.put("text", text).toString()))
                            .ifPresent(copy -> world.count("export and import"));
                });
    }

    /** The gateway says "100 Continue" once it has let the sender in. They then lose their role, and send the body. */
    void holdBack(TeamSteps team) {
        List<Seat> senders = world.seats.stream()
                .filter(seat -> (seat.is("member") || seat.is("owner")) && !world.founders.contains(seat))
                .toList();
        if (senders.isEmpty()) {
            return;
        }
        Seat seat = world.any(senders);
        Doors.Writer writer = world.chance(40) ? Doors.Writer.IMPORT : writer(seat);
        DoorRequest request = Doors.write(writer, seat, model.policy(seat), compose(seat, writer));
        String credential = request.isConsole() ? seat.person.session() : RawRequest.bearer(seat.token);
        byte[] body = request.body().getBytes(UTF_8);
        String before = seat.role;
        try (var held = RawRequest.open(
                world.gateway.url(),
                request.method() + " " + request.path(),
                credential + "\r\nExpect: 100-continue",
                body.length)) {
            world.history.add("    %s holds back the body of %s".formatted(seat, request));
            int admission = held.status();
            if (new DoorRequest.Answer(admission, "").isPutOff()) {
                return;
            }
            assertThat(admission).as("the reply to the headers").isEqualTo(100);
            if (team.giveRole(seat, world.chance(50) ? "removed" : "reader")) {
                assertThat(held.send(body).status())
                        .as("the reply to a body that %s held back", seat)
                        .isIn(401, 403, 429, 503);
                world.count(writer == Doors.Writer.IMPORT ? "held-back import" : "held-back write");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (world.chance(70)) {
            team.giveRole(seat, before);
        }
    }

    Optional<ModelDocument> send(Seat seat, Doors.Writer writer, ModelWrite write) {
        return send(seat, writer, write, Doors.write(writer, seat, model.policy(seat), write));
    }

    Optional<ModelDocument> send(Seat seat, Doors.Writer writer, ModelWrite write, DoorRequest request) {
        int refusal = seat.is("removed") && !request.isConsole() ? 401 : 403;
        boolean refused = model.place(seat, write) == AccessModel.Placement.REFUSED;
        DoorRequest.Answer answer = world.ask(seat, request);
        if (!world.took(answer, refused ? refusal : 200)) {
            world.count(refused ? "refused write" : "write put off");
            return Optional.empty();
        }
        ModelDocument document = model.store(seat, write, idOf(seat, writer, answer));
        if (!request.isConsole()) {
            document.writers.add(seat.tokenId);
        }
        world.count("write through " + writer);
        world.count(document.shared ? "shared write" : document.inReview ? "write for review" : "private write");
        if (!document.shared && !write.customId().isEmpty()) {
            followEarlierPool(document);
            // A wrong side shows here at once, and not only when the store has the text.
            Seat teammate = world.any(world.seats.stream()
                    .filter(other -> other.team.equals(seat.team) && !other.equals(seat))
                    .toList());
            world.ask(teammate, DoorRequest.get("/v3/documents/" + document.id));
        }
        return Optional.of(document);
    }

    /** The rules leave open which of its author's private sides a continued session goes to, so the ledger says. */
    private void followEarlierPool(ModelDocument document) {
        model.earlier(document.author, document.customId)
                .filter(earlier -> !earlier.isOffered() && !earlier.pool.equals(document.pool))
                .filter(earlier -> world.gateway
                                .sql(
                                        "SELECT DISTINCT side_id FROM document WHERE id IN (?, ?)",
                                        earlier.id,
                                        document.id)
                                .size()
                        == 1)
                .findFirst()
                .ifPresent(earlier -> document.pool = earlier.pool);
    }

    private String idOf(Seat seat, Doors.Writer writer, DoorRequest.Answer answer) {
        return switch (writer) {
            case MEMORIES -> answer.json().path("documentId").asString();
            case MCP -> answer.json().at("/result/structuredContent/id").asString();
            case IMPORT -> {
                // The reply names no document, and one in quarantine is in no list.
                assertThat(answer.json().path("imported").asInt())
                        .as("lines imported: %s", answer)
                        .isOne();
                yield world.gateway
                        .sql(
                                "SELECT document_id FROM part WHERE member_id = ?::uuid ORDER BY created_at DESC LIMIT 1",
                                seat.person.id())
                        .get(0)
                        .get("document_id")
                        .toString();
            }
            default -> answer.json().path("id").asString();
        };
    }
}
