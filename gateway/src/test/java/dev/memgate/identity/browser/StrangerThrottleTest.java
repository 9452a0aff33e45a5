package dev.memgate.identity.browser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import dev.memgate.team.Member;
import dev.memgate.team.Members;
import dev.memgate.testing.Admin;
import dev.memgate.testing.Browser;
import dev.memgate.testing.Gateway;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.UUID;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.mock.http.server.reactive.MockServerHttpRequest;
import org.springframework.mock.web.server.MockServerWebExchange;
import org.springframework.web.server.ServerWebExchange;

class StrangerThrottleTest {

    private final StrangerThrottle throttle = new StrangerThrottle();

    private static ServerWebExchange from(String address) {
        return MockServerWebExchange.from(
                MockServerHttpRequest.get("/").remoteAddress(new InetSocketAddress(address, 1)));
    }

    private static void assertStopped(IntConsumer request) {
        assertThatThrownBy(() -> IntStream.range(0, 60_000).forEach(request))
                .isInstanceOfSatisfying(
                        Problem.class, problem -> assertThat(problem.error()).isEqualTo(CallError.RATE_LIMITED));
    }

    @Test
    void allTheAddressesOfOneIpv6NetworkShareARate() {
        assertStopped(host -> throttle.admit(from("2001:db8:0:1::" + Integer.toHexString(host))));

        assertThatCode(() -> throttle.admit(from("2001:db8:0:2::1"))).doesNotThrowAnyException();
    }

    @Test
    void startsAreCappedWhoeverMakesThem() {
        assertStopped(start -> throttle.admitStart());
    }

    @ParameterizedTest
    @ValueSource(strings = {"/api/me", "/auth/sign-in"})
    void signingInGivesSomebodyWithNoRoleNoWayRoundTheRate(String path) {
        Gateway gateway = Gateway.shared();
        Admin.TestTeam team = Admin.of(gateway).team();
        Browser stranger = team.person("Ana", "member");
        String id = stranger.id();
        gateway.admin().delete(team.path() + "/members/" + id).expect(204);
        Member person = gateway.bean(Members.class).find(UUID.fromString(id)).block();

        // The allowance refills meanwhile, so it is spent again before each try.
        await().atMost(Duration.ofMinutes(1)).until(() -> {
            assertStopped(request -> gateway.bean(StrangerThrottle.class).admit(person));
            return stranger.withCookies(gateway.url()).get(path).status() == 429;
        });
    }
}
