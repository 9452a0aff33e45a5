package dev.memgate.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.linesOf;

import dev.memgate.audit.AuditActor;
import dev.memgate.http.RequestOrigin;
import dev.memgate.identity.Caller;
import dev.memgate.identity.TokenReach;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.ledger.EarlierDocument;
import dev.memgate.memory.IngestOptions;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.WriteDraft;
import dev.memgate.memory.WriteKind;
import dev.memgate.pool.Policy;
import dev.memgate.pool.PolicyFormat;
import dev.memgate.pool.PoolName;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.Sides;
import dev.memgate.pool.Subscription;
import dev.memgate.team.Role;
import dev.memgate.team.Team;
import java.io.File;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tries every combination of facts, and expects what the first matching row of the table in docs/security.md says. */
class AccessRulesTest {

    private static final Team TEAM = new Team(UUID.randomUUID(), "widgets");
    private static final UUID SELF = UUID.randomUUID();
    private static final UUID TEAMMATE = UUID.randomUUID();
    private static final List<String> ROLES = List.of("owner", "member", "reader");
    private static final List<String> SIDES = List.of(
            "shared",
            "own",
            "a teammate's",
            "another team's",
            "own at home",
            "the home team's",
            "own review",
            "a teammate's review");
    private static final List<String> SHARED_WRITES = List.of("open", "review");
    private static final UUID HOME = UUID.randomUUID();
    private static final List<String> AUTHORS = List.of("self", "a teammate");
    private static final List<String> YES_NO = List.of("yes", "no");
    private static final List<String> KINDS = List.of("note", "transcript");
    private static final List<String> PRIVACY = List.of("private", "shared");
    private static final List<String> INVESTIGATORS = List.of("admin", "owner");

    @Test
    void theTeamOfACall() {
        check(
                "Token follows",
                List.of(YES_NO, List.of("none", "home", "another"), YES_NO, List.of("0", "1", "2"), YES_NO),
                facts -> List.of(AccessRules.follow(
                        yes(facts.get(0)),
                        new AccessRules.RepositoryFacts(
                                AccessRules.RepositoryFacts.Chosen.valueOf(
                                        facts.get(1).toUpperCase(Locale.ROOT)),
                                yes(facts.get(2)),
                                Integer.parseInt(facts.get(3)),
                                yes(facts.get(4))))));
    }

    @Test
    void readingAndDeleting() {
        check(
                "Role | Side | Author | Read",
                List.of(ROLES, SIDES, AUTHORS),
                facts -> List.of(
                        AccessRules.read(caller(facts.get(0)), side(facts.get(1))),
                        AccessRules.remove(caller(facts.get(0)), side(facts.get(1)), author(facts.get(2)))));
    }

    @Test
    void sharingNewText() {
        check(
                "Pool | Began",
                List.of(PRIVACY, YES_NO, YES_NO, KINDS, PRIVACY, ROLES, YES_NO, SHARED_WRITES),
                facts -> List.of(AccessRules.share(
                        caller(facts.get(5)).role(),
                        policy(facts.get(4), facts.get(7)),
                        new PoolName(facts.get(0).equals("shared") ? null : SELF, "pool"),
                        !yes(facts.get(6)),
                        new AccessRules.WriteFacts(
                                facts.get(3).equals("transcript"), yes(facts.get(2)), yes(facts.get(1))))));
    }

    @Test
    void whatAnEarlierDocumentMakesOfAWrite() {
        List<String> writes = List.of("transcript", "unmarked note", "project note", "imported note");
        check("Earlier document", List.of(KINDS, List.of("own", "shared"), YES_NO, YES_NO, writes), facts -> {
            var earlier = new EarlierDocument(
                    "id",
                    1,
                    facts.get(1).equals("shared"),
                    yes(facts.get(3)) ? "main" : "other",
                    WriteKind.valueOf(facts.get(0).toUpperCase(Locale.ROOT)),
                    yes(facts.get(2)));
            WriteDraft draft = switch (facts.get(4)) {
                case "transcript" -> WriteDraft.conversation("main", "id", "text", Metadata.EMPTY);
                case "imported note" -> WriteDraft.copy("main", "id", "text", Metadata.EMPTY, WriteKind.NOTE, null);
                case "project note" ->
                    WriteDraft.text(
                            "main", "id", "text", new Metadata(Map.of("sm_scope", "project")), IngestOptions.NONE);
                default -> WriteDraft.text("main", "id", "text", Metadata.EMPTY, IngestOptions.NONE);
            };
            AccessRules.WriteFacts known = AccessRules.factsOf(draft, List.of(earlier));
            return List.of(known.transcript() ? "transcript" : "note", known.beganInPrivate() ? "yes" : "no");
        });
    }

    @Test
    void changingADocument() {
        List<String> changes = List.of(
                "began in private",
                "is marked personal",
                "is a private transcript",
                "is a note",
                "is a note under review");
        check("Role | Side | Author | The change", List.of(ROLES, SIDES, AUTHORS, changes), facts -> {
            String change = facts.get(3);
            return List.of(AccessRules.rewrite(
                    caller(facts.get(0)),
                    policy("private", change.endsWith("review") ? "review" : "open"),
                    side(facts.get(1)),
                    author(facts.get(2)),
                    new AccessRules.WriteFacts(
                            change.endsWith("transcript"), change.endsWith("personal"), change.startsWith("began"))));
        });
    }

    @Test
    void editingAndSuperseding() {
        check(
                "Role | Side | Kind",
                List.of(ROLES, SIDES.subList(0, 4), KINDS, SHARED_WRITES, YES_NO),
                facts -> List.of(AccessRules.revise(
                        caller(facts.get(0)),
                        policy("private", facts.get(3)),
                        side(facts.get(1)),
                        WriteKind.valueOf(facts.get(2).toUpperCase(Locale.ROOT)),
                        yes(facts.get(4)))));
    }

    @Test
    void theInboxAndSubscriptions() {
        check(
                "Role | Side | In the inbox",
                List.of(ROLES, SIDES),
                facts -> List.of(AccessRules.review(caller(facts.get(0)), side(facts.get(1)))));
        check(
                "Side of that team",
                List.of(List.of("shared", "private", "another pool's"), YES_NO, YES_NO, YES_NO, YES_NO, YES_NO),
                facts -> List.of(AccessRules.read(
                        new Subscription(
                                HOME,
                                "platform",
                                "work",
                                yes(facts.get(1)),
                                yes(facts.get(2)),
                                yes(facts.get(3)),
                                yes(facts.get(4)),
                                yes(facts.get(5)),
                                true),
                        Sides.of(
                                HOME,
                                facts.get(0).equals("private") ? SELF : null,
                                facts.get(0).startsWith("another") ? "shared:other" : "shared:work"))));
    }

    @Test
    void incidents() {
        check(
                "Investigator | Side",
                List.of(INVESTIGATORS, List.of("shared", "a teammate's", "another team's"), YES_NO),
                facts -> List.of(
                        AccessRules.read(investigator(facts.get(0)), side(facts.get(1)), yes(facts.get(2))),
                        AccessRules.purge(investigator(facts.get(0)), side(facts.get(1)))));
        check(
                "Investigator | Quarantine",
                List.of(INVESTIGATORS, INVESTIGATORS),
                facts -> List.of(AccessRules.liftQuarantine(
                        investigator(facts.get(0)), facts.get(1).equals("admin"))));
    }

    @Test
    void holdsAndCapturesThatAreNotKept() {
        check("Under a hold", List.of(YES_NO), facts -> List.of(AccessRules.destroy(yes(facts.get(0)))));
        check(
                "Investigator | Read what",
                List.of(INVESTIGATORS),
                facts -> List.of(AccessRules.readPreserved(investigator(facts.get(0)))));
        check(
                "Captures | The document",
                List.of(List.of("private", "shared", "none"), KINDS, KINDS),
                facts -> List.of(AccessRules.keep(
                        policy(facts.get(0), "open"),
                        WriteKind.valueOf(facts.get(1).toUpperCase(Locale.ROOT)),
                        WriteKind.valueOf(facts.get(2).toUpperCase(Locale.ROOT)))));
    }

    private static void check(String heading, List<List<String>> columns, Function<List<String>, List<?>> rules) {
        List<List<String>> table = table(heading);
        Set<List<String>> decided = new HashSet<>();
        for (List<String> facts : combinations(columns)) {
            List<String> row = table.stream()
                    .filter(cells -> IntStream.range(0, facts.size())
                            .allMatch(i ->
                                    cells.get(i).equals("any") || cells.get(i).equals(facts.get(i))))
                    .findFirst()
                    .orElseThrow(() -> new AssertionError("No row for " + facts));
            decided.add(row);
            assertThat(rules.apply(facts).stream()
                            .map(verdict -> verdict.toString().toLowerCase(Locale.ROOT)))
                    .as("%s", facts)
                    .containsExactlyElementsOf(row.subList(facts.size(), row.size()));
        }
        assertThat(decided).as("the rows that decide some case").containsAll(table);
    }

    private static List<List<String>> table(String heading) {
        return linesOf(new File("../docs/security.md"), UTF_8).stream()
                .dropWhile(line -> !line.startsWith("| " + heading))
                .skip(2)
                .takeWhile(line -> line.startsWith("|"))
                .map(line -> Stream.of(line.substring(1).split("\\|"))
                        .map(cell -> cell.replace("`", "").strip())
                        .toList())
                .toList();
    }

    private static List<List<String>> combinations(List<List<String>> columns) {
        return columns.isEmpty()
                ? List.of(List.of())
                : columns.get(0).stream()
                        .flatMap(value -> combinations(columns.subList(1, columns.size())).stream()
                                .map(rest -> Stream.concat(Stream.of(value), rest.stream())
                                        .toList()))
                        .toList();
    }

    private static Caller caller(String role) {
        return new Caller(
                TEAM.id(),
                TEAM.name(),
                SELF,
                "ana",
                null,
                Role.valueOf(role.toUpperCase(Locale.ROOT)),
                UUID.randomUUID(),
                "codex",
                "laptop",
                HOME,
                TokenReach.FOLLOWS,
                false);
    }

    private static Investigator investigator(String role) {
        return new Investigator(TEAM, AuditActor.GATEWAY, RequestOrigin.gateway(), role.equals("admin"));
    }

    /** The other team's side is the caller's own there, which is the likeliest to be let through by mistake. */
    private static PoolSide side(String whose) {
        return switch (whose) {
            case "shared" -> Sides.of(TEAM.id(), null);
            case "own at home" -> Sides.of(HOME, SELF);
            case "the home team's" -> Sides.of(HOME, null);
            case "own review" -> Sides.of(TEAM.id(), SELF, PoolName.REVIEW + "shared:work");
            case "a teammate's review" -> Sides.of(TEAM.id(), TEAMMATE, PoolName.REVIEW + "shared:work");
            case "own" -> Sides.of(TEAM.id(), SELF);
            case "a teammate's" -> Sides.of(TEAM.id(), TEAMMATE);
            default -> Sides.of(UUID.randomUUID(), SELF);
        };
    }

    private static UUID author(String who) {
        return who.equals("self") ? SELF : TEAMMATE;
    }

    private static Policy policy(String captures, String sharedWrites) {
        return PolicyFormat.read(
                JsonFields.of(Json.object().put("captures", captures).put("sharedWrites", sharedWrites), ""),
                Set.of("default"));
    }

    private static boolean yes(String cell) {
        return cell.equals("yes");
    }
}
