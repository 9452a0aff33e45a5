package dev.memgate.identity.connect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.memgate.identity.BrowserCookies;
import dev.memgate.identity.Credentials;
import dev.memgate.team.NameRules;
import java.util.HexFormat;
import java.util.Locale;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;

/** Suggests a name for the machine when the plugin sends none, so that consent still takes one click. */
@Component
@RequiredArgsConstructor
public class MachineNames {

    private static final String COOKIE = "machine";

    private final BrowserCookies cookies;

    /** The name last confirmed in this browser. Otherwise it has a random part, so that two laptops do not replace each other's token. */
    public String suggest(ServerWebExchange exchange) {
        String remembered = remembered(exchange);
        if (!remembered.isEmpty()) {
            return remembered;
        }
        String agent = String.valueOf(exchange.getRequest().getHeaders().getFirst(HttpHeaders.USER_AGENT));
        String system = Stream.of("Mac", "Windows", "Linux")
                .filter(agent::contains)
                .findFirst()
                .orElse("Machine");
        return system.toLowerCase(Locale.ROOT) + "-" + Credentials.generate().substring(0, 4);
    }

    public void remember(ServerWebExchange exchange, String machine) {
        cookies.set(exchange, COOKIE, HexFormat.of().formatHex(machine.getBytes(UTF_8)));
    }

    private String remembered(ServerWebExchange exchange) {
        try {
            byte[] name = HexFormat.of().parseHex(requireNonNullElse(cookies.read(exchange, COOKIE), ""));
            return NameRules.tidy(new String(name, UTF_8));
        } catch (IllegalArgumentException notOurs) {
            return "";
        }
    }
}
