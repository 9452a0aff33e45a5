package dev.memgate.admin;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.memgate.input.Json;
import dev.memgate.memory.ErrorCode;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Admin.TestTeam;
import dev.memgate.testing.AdminContract;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Manual;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;

/** The manual's tables of admin routes, MCP tools and errors come from the code. */
class ApiPageTest {

    private static final String PAGE = "docs/api.md";

    /** Who may call a route is taken from the rows that {@link RouteWalkTest} tries. */
    @Test
    void listsEveryAdminRouteWithWhoMayCallIt() throws IOException {
        TestTeam team = Admin.of(Gateway.shared()).team();
        Map<String, Set<Who>> allowed = new RouteRows(Gateway.shared(), team, team.person("Member", "member"))
                .all().stream().collect(Collectors.toMap(RouteRows.Row::route, RouteRows.Row::allowed));
        assertThat(allowed).containsOnlyKeys(AdminContract.routes());
        List<List<String>> rows = AdminContract.routes().stream()
                .map(route -> List.of(
                        "`" + route + "`", inWords(requireNonNull(allowed.get(route))), AdminContract.summary(route)))
                .toList();

        Manual.assertTable(PAGE, "routes", List.of("Route", "Who may call it", "What it does"), rows);
    }

    @Test
    void listsEveryMcpTool() throws IOException {
        JsonNode tools =
                Json.MAPPER.valueToTree(new Yaml().load(Manual.read("gateway/src/main/resources/mcp-tools.yaml")));
        List<List<String>> rows = tools.valueStream()
                .map(tool -> List.of(
                        "`" + tool.at("/names/0").asString() + "`",
                        tool.path("arguments").propertyNames().stream()
                                .map(name -> "`" + name + "`")
                                .collect(Collectors.joining(", ")),
                        tool.path("description").asString()))
                .toList();

        Manual.assertTable(PAGE, "tools", List.of("Tool", "Arguments", "What the model is told"), rows);
    }

    @Test
    void listsEveryErrorCode() throws IOException {
        List<List<String>> rows = new ClassFileImporter()
                .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS).importPackages("dev.memgate").stream()
                        .filter(type -> type.isEnum() && type.isAssignableTo(ErrorCode.class))
                        .flatMap(type ->
                                Arrays.stream((ErrorCode[]) type.reflect().getEnumConstants()))
                        .sorted(Comparator.comparingInt(ErrorCode::status).thenComparing(ErrorCode::code))
                        .map(error ->
                                List.of(Integer.toString(error.status()), "`" + error.code() + "`", error.advice()))
                        .toList();

        Manual.assertTable(PAGE, "errors", List.of("Status", "Code", "What to do"), rows);
    }

    private static String inWords(Set<Who> allowed) {
        if (allowed.contains(Who.NO_TEAM)) {
            return "anybody signed in";
        }
        return Stream.of(Who.ADMIN, Who.AUDITOR, Who.OWNER, Who.MEMBER, Who.READER)
                .filter(allowed::contains)
                .map(who -> who == Who.OWNER && allowed.contains(Who.OTHER_OWNER)
                        ? "any team's owner"
                        : who.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(", "));
    }
}
