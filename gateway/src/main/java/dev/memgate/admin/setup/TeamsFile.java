package dev.memgate.admin.setup;

import static java.util.Objects.requireNonNull;

import dev.memgate.input.JsonFields;
import dev.memgate.memory.Problem;
import dev.memgate.pool.Policy;
import dev.memgate.pool.PolicyFormat;
import dev.memgate.team.NameRules;
import dev.memgate.team.OrganisationRole;
import dev.memgate.team.Role;
import dev.memgate.team.RoleRule;
import dev.memgate.team.RoleRule.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the teams file declares. */
record TeamsFile(List<DeclaredTeam> teams, Set<RoleRule> rules) {

    /** @param policy null if the file leaves the policy to the team's owners */
    record DeclaredTeam(String name, @Nullable Policy policy) {}

    private static final int MAX_ENTRIES = 10_000;
    private static final int MAX_VALUE_LENGTH = 512;
    private static final Pattern EMAIL = Pattern.compile("[^@\\s<>,;]+@[^@\\s<>,;]+");
    private static final Map<String, Kind> KINDS = new TreeMap<>(Map.of(
            "group", Kind.GROUP, "email", Kind.EMAIL, "subject", Kind.SUBJECT, "serviceAccount", Kind.SERVICE_ACCOUNT));

    /** Throws a {@link Problem} that names the line and the key. */
    static TeamsFile parse(String text, Set<String> storeNames) {
        return YamlTree.read(text, root -> {
            root.only("admins", "auditors", "teams");
            var file = new TeamsFile(new ArrayList<>(), new LinkedHashSet<>());
            file.addOrganisationRules(root, "admins", OrganisationRole.ADMIN);
            file.addOrganisationRules(root, "auditors", OrganisationRole.AUDITOR);
            if (root.raw("teams").isArray()) {
                throw Problem.invalid("teams", "must map each team's name to its settings, and not be a list");
            }
            JsonFields teams = root.object("teams");
            var names = new HashSet<String>();
            for (String key : teams.keys()) {
                String name = NameRules.handle(key, teams.path(key));
                if (!names.add(name)) {
                    throw Problem.invalid(teams.path(key), "is given twice; letter case does not count in a name");
                }
                file.addTeam(name, teams.object(key), storeNames);
            }
            return file;
        });
    }

    private void addOrganisationRules(JsonFields root, String key, OrganisationRole role) {
        for (JsonFields entry : root.objects(key, MAX_ENTRIES)) {
            rules.add(rule(entry.only("group", "email", "subject"), null, role.name()));
        }
    }

    private void addTeam(String name, JsonFields team, Set<String> storeNames) {
        team.only("members", "policy");
        teams.add(new DeclaredTeam(
                name, team.has("policy") ? PolicyFormat.read(team.object("policy"), storeNames) : null));
        var listed = new HashSet<String>();
        for (JsonFields entry : team.objects("members", MAX_ENTRIES)) {
            entry.only("group", "email", "subject", "serviceAccount", "role");
            RoleRule rule = rule(entry, name, Role.read(entry).name());
            if (!listed.add(rule.kind() + " " + rule.value())) {
                throw Problem.invalid(entry.path(), "is already listed in this team");
            }
            rules.add(rule);
        }
    }

    private static RoleRule rule(JsonFields entry, @Nullable String team, String role) {
        List<String> given = KINDS.keySet().stream().filter(entry::has).toList();
        if (given.size() != 1) {
            throw Problem.invalid(
                    entry.path(),
                    "must have exactly one of group, email"
                            + (team == null ? " and subject" : ", subject and serviceAccount"));
        }
        String key = given.get(0);
        Kind kind = requireNonNull(KINDS.get(key));
        String value = entry.text(key, MAX_VALUE_LENGTH).strip();
        if (kind == Kind.EMAIL && !EMAIL.matcher(value).matches()) {
            throw Problem.invalid(entry.path(key), "must be one email address");
        }
        return new RoleRule(
                team, kind, kind == Kind.SERVICE_ACCOUNT ? NameRules.handle(value, entry.path(key)) : value, role);
    }
}
