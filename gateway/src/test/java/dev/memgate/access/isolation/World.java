package dev.memgate.access.isolation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.memgate.testing.Admin;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Client;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.RawRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Two teams and their people, with the model of them. Every reply that they get passes the checks here. */
final class World {

    /** The fake upstream refuses a document that holds this word. */
    static final String UNWELCOME = "unwelcome";

    final Gateway gateway;
    final List<Seat> seats = new ArrayList<>();
    final AccessModel model = new AccessModel(seats);

    /** The first owner of each team, whose role no step changes. */
    final List<Seat> founders = new ArrayList<>();

    final Random random;
    final List<String> history = new ArrayList<>();
    private final int number;
    private final Map<String, Integer> effects;
    private int markers;

    World(Gateway gateway, int number, long seed, Map<String, Integer> effects) {
        this.gateway = gateway;
        this.number = number;
        this.random = new Random(seed);
        this.effects = effects;
        Admin.TestTeam first = team(false, "olga");
        Admin.TestTeam second = team(true, "oscar");
        join(first, "ana", "member");
        join(first, "rita", "reader");
        join(second, "mia", "member");
        var inBoth = new Seat(join(first, "bo", "member").person, second, "member");
        gateway.admin()
                .put(second.path() + "/members/" + inBoth.person.id(), Map.of("role", "member"))
                .expect(200);
        seats.add(inBoth);
        seats.forEach(Seat::connect);
    }

    private Admin.TestTeam team(boolean local, String owner) {
        var policy = ModelPolicy.initial(local);
        Admin.TestTeam team = Admin.of(gateway).team(policy.json());
        model.policies.put(team, policy);
        founders.add(join(team, owner, "owner"));
        return team;
    }

    private Seat join(Admin.TestTeam team, String name, String role) {
        Browser browser = team.person(name, role);
        var seat = new Seat(
                new Seat.Person(name, browser.id(), browser, browser.api(), RawRequest.session(browser)), team, role);
        seats.add(seat);
        return seat;
    }

    /** A line of text with a marker that no other line has. */
    String line() {
        return "%s q%dw%06dx".formatted(Doors.WORD, number, ++markers);
    }

    /** Notes that something of this kind really happened. */
    void count(String effect) {
        effects.merge(effect, 1, Integer::sum);
    }

    boolean chance(int percent) {
        return random.nextInt(100) < percent;
    }

    <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Mostly one of the latest, so that several steps meet on one thing. */
    <T> Optional<T> recent(List<T> choices) {
        int from = chance(75) ? Math.max(0, choices.size() - 6) : 0;
        return choices.isEmpty() ? Optional.empty() : Optional.of(any(choices.subList(from, choices.size())));
    }

    Optional<ModelDocument> document(Predicate<ModelDocument> wanted) {
        return recent(model.documents.stream().filter(wanted).toList());
    }

    Seat member() {
        return any(seats.stream().filter(seat -> !seat.is("removed")).toList());
    }

    Seat founder(Admin.TestTeam team) {
        return founders.stream()
                .filter(seat -> seat.team.equals(team))
                .findFirst()
                .orElseThrow();
    }

    /** Mostly a tag that can lead to a shared pool, since that is where text can leak. */
    String tag() {
        return chance(45)
                ? ModelPolicy.REPOSITORY
                : any(chance(60) ? ModelPolicy.TAGS.subList(1, 4) : ModelPolicy.TAGS);
    }

    /** The reply may hold only what the member sees, and what they sent themselves. */
    DoorRequest.Answer ask(Seat seat, DoorRequest request) {
        return ask(seat, request, document -> model.sees(seat, document));
    }

    /** As {@link #ask(Seat, DoorRequest)}, and the reply may not even name a document that is somebody else's. */
    DoorRequest.Answer read(Seat seat, DoorRequest request, Predicate<ModelDocument> allowed) {
        DoorRequest.Answer answer = ask(seat, request, allowed);
        assertThat(model.documents)
                .filteredOn(document -> !model.isOpenTo(seat, document)
                        && answer.text().contains(document.id)
                        && !request.toString().contains(document.id))
                // An import keeps the id of its source as its custom id.
                .filteredOn(
                        document -> model.earlier(seat, document.id).findAny().isEmpty())
                .as("documents named to %s", seat)
                .isEmpty();
        if (!AccessModel.markersIn(answer.text()).isEmpty()) {
            count("text read through " + request.door());
        }
        return answer;
    }

    DoorRequest.Answer ask(Seat seat, DoorRequest request, Predicate<ModelDocument> allowed) {
        return check(
                seat.toString(),
                request,
                request.isConsole() ? seat.person.api() : gateway.client(seat.token),
                allowed);
    }

    /** No step takes a private look, so an admin may be shown shared text only. */
    DoorRequest.Answer askAsAdmin(DoorRequest request) {
        return check("admin", request, gateway.admin(), document -> document.shared);
    }

    private DoorRequest.Answer check(String who, DoorRequest request, Client client, Predicate<ModelDocument> allowed) {
        DoorRequest.Answer answer = request.sendWith(client);
        history.add("    %s: %s -> %d".formatted(who, request, answer.status()));
        Set<String> leaked = model.beyond(answer.text(), allowed);
        leaked.removeAll(AccessModel.markersIn(request.body()));
        assertThat(leaked)
                .withFailMessage(() -> "%s was shown %s".formatted(who, model.whereIs(leaked)))
                .isEmpty();
        if (answer.isPutOff()) {
            count("put off by a limit or a deadline");
        } else {
            assertThat(answer.status()).as("the status of %s", answer).isLessThan(500);
        }
        return answer;
    }

    /** Whether the call took effect. Unless it was put off, its status must be the model's, where 200 is any success. */
    boolean took(DoorRequest.Answer answer, int expected) {
        boolean agrees = expected == 200
                ? answer.isDone()
                : answer.status() == expected || answer.status() == DoorRequest.TOOL_ERROR;
        assertThat(agrees || answer.isPutOff())
                .withFailMessage("The model expects %d, and the reply is %s", expected, answer)
                .isTrue();
        return answer.isDone();
    }

    /** Tries until nothing is missing, since stores take their time. A failed check within is not tried again. */
    static void untilNone(String what, Supplier<Collection<?>> missing) {
        await().pollInSameThread()
                .atMost(Duration.ofSeconds(60))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(200))
                .alias(what)
                .until(missing::get, Collection::isEmpty);
    }
}
