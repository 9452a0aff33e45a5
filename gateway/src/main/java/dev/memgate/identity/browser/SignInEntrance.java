package dev.memgate.identity.browser;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.memgate.http.PublicUrl;
import dev.memgate.identity.ProviderSettings;
import dev.memgate.team.Member;
import java.net.URLEncoder;
import java.util.Map;
import java.util.regex.Pattern;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;

/** The way in for somebody who is not signed in, and the dead end for somebody who is in no team. */
@Component
@RequiredArgsConstructor
public class SignInEntrance {

    /** Where the admin UI is served. */
    public static final String UI = "/ui";

    static final String HOME = "/";

    /** One slash, and nothing that a browser would strip or read as a second one. */
    private static final Pattern LOCAL_PATH = Pattern.compile("/(?!/)[\\x21-\\x5B\\x5D-\\x7E]*");

    private final ProviderSettings provider;
    private final PublicUrl publicUrl;
    private final ContactSettings settings;

    /** Signs in and returns to the path. It goes straight to the provider if there is one, since a plugin may be waiting. */
    public BrowserReply signInThen(String next) {
        return BrowserReply.redirect(provider.isConfigured() ? providerUrl(next) : "/auth/sign-in");
    }

    /** On the public origin, whose cookie the provider's redirect will bring back, whatever host the browser used. */
    String providerUrl(String next) {
        return publicUrl.origin() + "/auth/provider?next=" + URLEncoder.encode(next, UTF_8);
    }

    public BrowserReply noTeam(Member person) {
        String email = requireNonNullElse(person.email(), "");
        String subject = Member.GATEWAY_ISSUER.equals(person.issuer()) ? "" : requireNonNull(person.subject());
        var model = Map.of("contact", contact(), "id", person.id(), "email", email, "subject", subject);
        return BrowserReply.of("no-team", model).withStatus(403);
    }

    String contact() {
        return settings.contact();
    }

    /** The path if it stays on this gateway, else the way home. */
    static String localOrHome(String path) {
        return LOCAL_PATH.matcher(path).matches() ? path : HOME;
    }
}
