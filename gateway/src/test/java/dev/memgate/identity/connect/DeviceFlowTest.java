package dev.memgate.identity.connect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.identity.Admission;
import dev.memgate.identity.Caller;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Admin.TestTeam;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Client;
import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class DeviceFlowTest {

    private static final String GRANT_TYPE = "urn:ietf:params:oauth:grant-type:device_code";
    private static final String APPROVE = "/auth/device/approve";

    private final Gateway gateway = Gateway.shared();
    private final TestTeam team = Admin.of(gateway).team();
    private final Browser ana = team.person("Ana", "member");
    private final Client device = gateway.anonymous().with("Content-Type", "application/x-www-form-urlencoded");
    private final JsonNode begun = device.post("/auth/device/code", "client_id=codex&machine=wsl")
            .expect(200)
            .json();
    private final String userCode = begun.path("user_code").asString();

    private Reply poll(String clientId) {
        return device.post(
                "/auth/device/token",
                Browser.encode(Map.of(
                        "grant_type",
                        GRANT_TYPE,
                        "client_id",
                        clientId,
                        "device_code",
                        begun.path("device_code").asString())));
    }

    private String pollError() {
        return poll("codex").expect(400).json().path("error").asString();
    }

    private Browser type(Browser browser, String code) {
        return browser.open("/auth/device").submit("/auth/device", "user_code", code);
    }

    @Test
    void aDeviceWithNoBrowserGetsATokenOnce() {
        assertThat(pollError()).isEqualTo("authorization_pending");

        ana.open(begun.path("verification_uri_complete").asString())
                .submit("/auth/device")
                .expect(200);
        assertThat(ana.text()).contains("codex", userCode, "127.0.0.1", team.name());
        ana.submit(APPROVE).expect(200);

        assertThat(poll("omp").json().path("error").asString()).isEqualTo("invalid_grant");
        JsonNode granted = poll("codex").expect(200).json();
        assertThat(Admission.caller(gateway, granted.path("access_token").asString()))
                .extracting(Caller::memberName, Caller::cli, Caller::machine)
                .containsExactly("Ana", "codex", "wsl");
        assertThat(pollError()).isEqualTo("invalid_grant");
    }

    @Test
    void oneApprovalGivesATokenToEachCliInTheScope() {
        JsonNode several = device.post("/auth/device/code", "client_id=setup&machine=wsl&scope=+omp++Claude_Code+omp")
                .expect(200)
                .json();
        assertThat(type(ana, several.path("user_code").asString()).text()).contains("Connect omp, claude-code");
        ana.submit(APPROVE).expect(200);

        String code = several.path("device_code").asString();
        JsonNode tokens = device.post(
                        "/auth/device/token",
                        Browser.encode(Map.of("grant_type", GRANT_TYPE, "client_id", "setup", "device_code", code)))
                .expect(200)
                .json()
                .path("tokens");
        assertThat(tokens.propertyNames())
                .containsExactly("omp", "claude-code")
                .allSatisfy(cli -> assertThat(
                                Admission.caller(gateway, tokens.path(cli).asString())
                                        .cli())
                        .isEqualTo(cli));
    }

    @Test
    void aScopeNamesAtMostSixteenClis() {
        String scope = IntStream.range(0, 17).mapToObj(n -> "cli" + n).collect(Collectors.joining("+"));

        assertThat(device.post("/auth/device/code", "client_id=setup&scope=" + scope)
                        .expect(400)
                        .text())
                .contains("at most 16");
    }

    @Test
    void aMistypedCodeCanBeTypedAgain() {
        String again = type(ana, "AAAA-AAAA")
                .expect(404)
                .page()
                .expectFirst("main a.button")
                .attr("href");

        assertThat(ana.open(again).submit("/auth/device", "user_code", userCode).text())
                .contains("Connect codex");
    }

    @Test
    void theCodeMayBeTypedLoosely() {
        type(ana, " " + userCode.toLowerCase(Locale.ROOT).replace("-", " – ")).expect(200);
    }

    @Test
    void pollingTooFastLengthensTheInterval() {
        gateway.sql("UPDATE device_grant SET polled_at = now() + interval '1 minute' WHERE user_code = ?", userCode);

        assertThat(pollError()).isEqualTo("slow_down");
        assertThat(gateway.sql("SELECT interval_seconds FROM device_grant WHERE user_code = ?", userCode))
                .containsExactly(Map.of("interval_seconds", 10));
    }

    @Test
    void aDeniedCodeCannotBeApprovedAfterwards() {
        Map<String, String> form = type(ana, userCode).form(APPROVE);

        ana.submit("/auth/device/deny").expect(200);

        ana.post(APPROVE, form).expect(404);
        assertThat(pollError()).isEqualTo("access_denied");
    }

    @Test
    void aCodeExpires() {
        gateway.sql("UPDATE device_grant SET expires_at = now() WHERE user_code = ?", userCode);

        type(ana, userCode).expect(404);
        assertThat(pollError()).isEqualTo("expired_token");
    }

    @Test
    void anApprovalDoesNotOutliveTheApproversAccess() {
        type(ana, userCode).submit(APPROVE).expect(200);

        gateway.admin().put("/api/people/" + ana.id() + "/suspension", null).expect(204);

        assertThat(pollError()).isEqualTo("access_denied");
    }

    @Test
    void tenWrongCodesStopOnePersonForAWhileEvenWhenSentAtOnce() {
        Map<String, String> form = new HashMap<>(type(ana, userCode).form(APPROVE));
        form.put("user_code", "AAAA-AAAA");
        Client guesser = ana.withCookies(gateway.url());

        List<CompletableFuture<Reply>> guesses = IntStream.range(0, 16)
                .mapToObj(i -> guesser.sendAsync("POST", i % 2 == 0 ? APPROVE : "/auth/device", Browser.encode(form)))
                .toList();

        assertThat(guesses.stream()
                        .collect(Collectors.groupingBy(reply -> reply.join().status(), Collectors.counting())))
                .isEqualTo(Map.of(404, 10L, 429, 6L));
        type(ana, userCode).expect(429);
        type(team.person("Bo", "member"), userCode).expect(200);
        gateway.sql("UPDATE device_guess SET expires_at = now() WHERE member_id = ?::uuid", ana.id());
        type(ana, userCode).expect(200);
    }

    @ParameterizedTest
    @CsvSource({
        "/auth/device/code, machine=wsl, invalid_request",
        "/auth/device/code, client_id=a&client_id=b, invalid_request",
        "/auth/device/code, client_id=%zz, invalid_request",
        "/auth/device/token, grant_type=password, unsupported_grant_type"
    })
    void aBadRequestGetsAnOauthError(String path, String form, String error) {
        assertThat(device.post(path, form).expect(400).json().path("error").asString())
                .isEqualTo(error);
    }
}
