package dev.memgate.access.isolation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The steps that only look, and the audit of every member's whole view. */
final class ReadSteps {

    private final World world;
    private final AccessModel model;

    ReadSteps(World world) {
        this.world = world;
        this.model = world.model;
    }

    void recall() {
        Seat seat = world.any(world.seats);
        recall(seat, world.any(Doors.recalls(seat, world.tag(), world.any(ModelPolicy.SHARED_POOLS))));
    }

    private DoorRequest.Answer recall(Seat seat, DoorRequest request) {
        return wellFormed(world.read(seat, request, document -> model.sees(seat, document) && !document.forgotten));
    }

    void list() {
        Seat seat = world.any(world.seats);
        wellFormed(read(seat, world.any(Doors.lists(seat, world.tag(), world.any(ModelPolicy.SHARED_POOLS)))));
    }

    void get() {
        world.document(document -> !document.forgotten && !document.corrected).ifPresent(document -> {
            Seat seat = world.member();
            world.took(read(seat, world.any(Doors.gets(seat, document.id))), model.sees(seat, document) ? 200 : 404);
        });
    }

    /** Mostly an owner tries to get at a document's text by the tools for incidents. */
    void investigate() {
        world.document(document -> true).ifPresent(document -> {
            Seat seat = world.chance(75) ? world.founder(document.author.team) : world.member();
            String traces = seat.team.path() + "/traces";
            DoorRequest request = world.any(List.of(
                    DoorRequest.get("/api/documents/" + document.id + "/text"),
                    DoorRequest.post(traces, Map.of("id", document.id)),
                    DoorRequest.post(traces, Map.of("text", Doors.WORD)),
                    DoorRequest.post(traces, Map.of("text", document.texts.get(0)))));
            DoorRequest.Answer answer = wellFormed(
                    world.chance(20)
                            ? world.askAsAdmin(request)
                            : world.ask(
                                    seat,
                                    request,
                                    shown -> world.seats.stream()
                                            .anyMatch(other -> other.person.equals(seat.person)
                                                    && model.investigates(other, shown))));
            if (!document.shared && !request.toString().contains(document.id)) {
                assertThat(answer.text()).as("a trace of private text").doesNotContain(document.id);
            }
            if (!AccessModel.markersIn(answer.text()).isEmpty()) {
                world.count("text read by an investigator");
            }
        });
    }

    void readRecords() {
        world.document(document -> true).ifPresent(document -> {
            Seat seat = world.chance(75) ? world.founder(document.author.team) : world.member();
            if (wellFormed(world.ask(seat, world.any(Doors.records(seat, document.id)), shown -> false))
                    .isDone()) {
                world.count("records read");
            }
        });
    }

    /** Each member must get all that the model says they see, by export, by list and by search, and nothing more. */
    void audit() {
        for (Seat owner : world.founders) {
            DoorRequest.Answer letters =
                    world.ask(owner, DoorRequest.get(owner.team.path() + "/dead-letters"), shown -> false);
            if (world.took(letters, 200) && !letters.json().path("deadLetters").isEmpty()) {
                world.count("dead letters read");
            }
        }
        for (Seat seat : world.seats) {
            expect(
                    seat,
                    document -> !document.shared,
                    document -> document.current,
                    () -> read(seat, DoorRequest.get(Doors.own(seat) + "/export")));
            for (ModelPolicy.Pool pool : ModelPolicy.SHARED_POOLS) {
                expect(
                        seat,
                        document ->
                                document.shared && document.pool.equals(pool) && document.author.team.equals(seat.team),
                        document -> document.current,
                        () -> read(seat, DoorRequest.get(Doors.pool(seat, pool) + "/export")));
            }
            expect(
                    seat,
                    document -> ModelPolicy.TAGS.stream().anyMatch(tag -> model.seesUnder(seat, tag, document)),
                    document -> Set.of(document.id),
                    () -> read(
                            seat,
                            DoorRequest.post(
                                    "/v3/documents/list", Map.of("containerTags", ModelPolicy.TAGS, "limit", 1100))));
            // A search gives at most 100 hits, so it is asked for one document of each member's.
            world.document(document -> document.isWhole() && model.seesUnder(seat, document.tag, document))
                    .ifPresent(sought -> {
                        String marker = Collections.max(sought.current);
                        expect(
                                seat,
                                sought::equals,
                                document -> Set.of(marker),
                                () -> recall(seat, Doors.search(sought.tag, marker, 100)));
                    });
            world.count("audit of a member's view");
        }
    }

    private void expect(
            Seat seat,
            Predicate<ModelDocument> within,
            Function<ModelDocument, Set<String>> words,
            Supplier<DoorRequest.Answer> reading) {
        List<ModelDocument> due = model.documents.stream()
                .filter(document -> document.isWhole() && model.sees(seat, document))
                .filter(within)
                .toList();
        World.untilNone("what " + seat + " should see", () -> {
            String text = reading.get().text();
            return due.stream()
                    .filter(document -> !words.apply(document).stream().allMatch(text::contains))
                    .toList();
        });
    }

    private DoorRequest.Answer read(Seat seat, DoorRequest request) {
        return world.read(seat, request, document -> model.sees(seat, document));
    }

    /** A request that the gateway cannot understand would show nothing, and so would prove nothing. */
    private static DoorRequest.Answer wellFormed(DoorRequest.Answer answer) {
        assertThat(answer.status()).as("the status of %s", answer).isNotIn(400, 405);
        return answer;
    }
}
