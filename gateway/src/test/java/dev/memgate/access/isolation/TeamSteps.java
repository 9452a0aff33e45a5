package dev.memgate.access.isolation;

import dev.memgate.testing.Admin;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The steps of owners and admins: policies, roles, incidents and moves. */
final class TeamSteps {

    private static final String REASON = "A step of the isolation test";

    private final World world;
    private final AccessModel model;

    TeamSteps(World world) {
        this.world = world;
        this.model = world.model;
    }

    void changePolicy() {
        Seat owner = world.any(world.founders);
        Admin.TestTeam other = world.founders.get(1 - world.founders.indexOf(owner)).team;
        ModelPolicy old = model.policy(owner);
        var policy = new ModelPolicy(
                old.userPool() ^ world.chance(25),
                old.projectPool() ^ world.chance(20),
                old.sharedCaptures() ^ world.chance(70),
                old.pins() ^ world.chance(35),
                old.local() ^ world.chance(10),
                world.chance(40),
                world.chance(70),
                world.chance(70) ? other.name() : "");
        apply(owner, policy);
    }

    boolean apply(Seat owner, ModelPolicy policy) {
        boolean took = world.took(
                world.ask(owner, DoorRequest.of("PUT", owner.team.path(), Map.of("policy", policy.json()))), 200);
        if (took) {
            model.policies.put(owner.team, policy);
            world.count("policy change");
        }
        return took;
    }

    void changeRole() {
        Seat seat = world.any(world.seats.stream()
                .filter(other -> !world.founders.contains(other))
                .toList());
        String role = world.any(List.of("member", "member", "member", "owner", "reader", "removed"));
        if (!seat.is(role) && giveRole(seat, role)) {
            world.count(seat.is("removed") ? "removal" : "role change");
        }
    }

    /** Only an admin can bring somebody back, and they then need a new token. */
    boolean giveRole(Seat seat, String role) {
        boolean returns = seat.is("removed");
        String path = seat.team.path() + "/members/" + seat.person.id();
        DoorRequest request =
                role.equals("removed") ? DoorRequest.delete(path) : DoorRequest.of("PUT", path, Map.of("role", role));
        if (!world.took(returns ? world.askAsAdmin(request) : world.ask(world.founder(seat.team), request), 200)) {
            return false;
        }
        seat.role = role;
        if (returns) {
            seat.connect();
        }
        return true;
    }

    void quarantine() {
        world.document(ModelDocument::isWhole).ifPresent(document -> {
            String token = document.author.tokenId;
            // Whether a token still counts as a writer depends on when the store takes the patch that replaced its
            // text.
            boolean byToken = world.chance(20)
                    && model.documents.stream()
                            .noneMatch(other -> !other.deleted
                                    && other.formerWriters.contains(token)
                                    && !other.writers.contains(token));
            String subject = byToken ? token : document.id;
            boolean admin = world.chance(40);
            DoorRequest request = DoorRequest.post(
                    "/api/quarantines", Map.of(byToken ? "tokenId" : "documentId", subject, "reason", REASON));
            investigate(admin, document.author.team, request, true).ifPresent(answer -> {
                boolean byAdmin = admin
                        || model.quarantines.stream()
                                .anyMatch(hold -> hold.subject().equals(subject) && hold.byAdmin());
                model.quarantines.removeIf(hold -> hold.subject().equals(subject));
                model.quarantines.add(new AccessModel.Hold(
                        answer.json().path("id").asString(), document.author.team, subject, byAdmin));
                world.count("quarantine");
            });
        });
    }

    void lift() {
        if (model.quarantines.isEmpty()) {
            return;
        }
        AccessModel.Hold hold = world.any(model.quarantines);
        boolean admin = world.chance(50);
        boolean granted = admin || !hold.byAdmin();
        investigate(admin, hold.team(), DoorRequest.delete("/api/quarantines/" + hold.id()), granted)
                .ifPresent(answer -> {
                    model.quarantines.remove(hold);
                    world.count("lift");
                });
    }

    void purge() {
        world.document(ModelDocument::isWhole).ifPresent(document -> {
            boolean admin = world.chance(50);
            DoorRequest request =
                    DoorRequest.post("/api/purges", Map.of("documentIds", List.of(document.id), "reason", REASON));
            investigate(admin, document.author.team, request, admin || document.shared)
                    .ifPresent(answer -> {
                        document.deleted = true;
                        world.count("purge");
                    });
        });
    }

    /** The second team begins on the local store. A move changes nobody's view, so the model has nothing to note. */
    void move() {
        Seat owner = world.any(world.founders.stream()
                .filter(founder -> model.policy(founder).local() || founder.equals(world.founders.get(1)))
                .toList());
        Map<String, String> body = world.chance(75)
                ? Map.of("pool", world.any(ModelPolicy.SHARED_POOLS).label())
                : Map.of();
        DoorRequest.Answer answer = world.askAsAdmin(DoorRequest.post(owner.team.path() + "/moves", body));
        if (answer.status() != 404 && world.took(answer, 200)) {
            world.count("move");
        }
    }

    /** Sends the request as an admin or as a member, who is mostly an owner. It gives the reply if it took effect. */
    private Optional<DoorRequest.Answer> investigate(
            boolean admin, Admin.TestTeam team, DoorRequest request, boolean granted) {
        Seat seat = world.chance(80) ? world.founder(team) : world.member();
        boolean owner = world.seats.stream()
                .anyMatch(other -> other.person.equals(seat.person) && other.team.equals(team) && other.is("owner"));
        DoorRequest.Answer answer = admin ? world.askAsAdmin(request) : world.ask(seat, request);
        // An owner of another team is told that there is no such thing.
        int refusal = !owner && answer.status() == 404 ? 404 : 403;
        if (world.took(answer, granted && (admin || owner) ? 200 : refusal)) {
            return Optional.of(answer);
        }
        world.count("refused investigator");
        return Optional.empty();
    }
}
