package dev.memgate.pool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.memgate.identity.Credentials;
import dev.memgate.input.InputText;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A repository's remote, reduced as the plugins reduce it.
 *
 * @param address the remote as given, less any credentials and query
 * @param tag the repository tag that plugins derive from it. Stored pools are named by it, so it must never change
 * @param otherTags the tags that plugins derive from the repository's other addresses, as far as those can be known
 */
public record GitRemote(String address, String tag, List<String> otherTags) {

    /**
     * A file URL, a Windows drive, or a path from a root, a home or here, even behind a helper such as {@code gcrypt::}.
     * A small letter before a relative path is not a drive but an ssh alias. connect/checkout.js has the same rule.
     */
    private static final Pattern FOLDER = Pattern.compile(
            "(?:\\w+::)?(?:(?i:(?:git\\+)?file):|[A-Z]:|[a-z]:(?:/|.*\\\\)|[/\\\\~.]|[^:@\\\\]*\\\\[^@]*$)");

    /** The form of git-remote-codecommit that names its region, and so stands for one https address. */
    private static final Pattern CODECOMMIT = Pattern.compile("^codecommit::([a-z0-9-]+)://(?:[^/@]*@)?([\\w.-]+)$");

    private static final Pattern URL = Pattern.compile(
            "(?<scheme>[a-z][a-z0-9+.-]*)://(?:(?<user>[^/]*)@)?(?<host>[^/:@\\[]+|\\[[0-9a-f:.]+])"
                    + "(?::(?<port>\\d{0,5}))?(?<path>/[^?#]*)(?:[?#].*)?",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern SCP =
            Pattern.compile("(?:(?<user>[^/]+)@)?(?<host>[^/:@\\s]+):(?<path>[^?#@]+)(?:[?#].*)?");
    private static final Map<String, String> DEFAULT_PORTS = Map.of("http", "80", "https", "443", "ftp", "21");
    private static final int MAX_NAME_LENGTH = 72;

    /** Null if the text is not the address of a repository on a host. */
    public static @Nullable GitRemote parse(String remote) {
        return FOLDER.matcher(remote.strip()).lookingAt() ? null : parseForPin(remote);
    }

    /** Also takes a folder that has the shape of an ssh address. An owner who pins one has chosen to share it. */
    static @Nullable GitRemote parseForPin(String remote) {
        String given =
                CODECOMMIT.matcher(remote.strip()).replaceFirst("https://git-codecommit.$1.amazonaws.com/v1/repos/$2");
        Matcher parts = (given.contains("://") ? URL : SCP).matcher(given);
        if (!parts.matches() || parts.group("path").replace("/", "").isBlank()) {
            return null;
        }
        // Any other user name may be an access token.
        String user = "git".equals(parts.group("user")) ? "git@" : "";
        String host = parts.group("host");
        String path = parts.group("path");
        if (!given.contains("://")) {
            return of(user + host + ":" + path, host + "/" + path, path);
        }
        String scheme = parts.group("scheme").toLowerCase(Locale.ROOT);
        String port = requireNonNullElse(parts.group("port"), "");
        String authority = port.isEmpty() || port.equals(DEFAULT_PORTS.get(scheme)) ? host : host + ":" + port;
        return of(scheme + "://" + user + authority + path, authority + escape(path), path);
    }

    private static GitRemote of(String address, String location, String path) {
        String identity = withoutSuffix(location).replaceAll("/{2,}", "/").toLowerCase(Locale.ROOT);
        String name = name(withoutSuffix(path));
        List<String> otherTags = RemoteSpellings.of(identity).stream()
                .distinct()
                .filter(other -> !other.equals(identity))
                .map(other -> tag(name, other))
                .toList();
        return new GitRemote(address, tag(name, identity), otherTags);
    }

    private static String tag(String name, String identity) {
        return "repo_" + name + "__" + Credentials.hash(identity).substring(0, 16);
    }

    private static String withoutSuffix(String path) {
        return path.replaceFirst("/+$", "").replaceFirst("(?i)\\.git$", "");
    }

    private static String name(String path) {
        String name = path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf(':')) + 1)
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z0-9]+", "_")
                .replaceFirst("^_", "");
        name = InputText.cut(name, MAX_NAME_LENGTH).replaceFirst("_$", "");
        return name.isEmpty() ? "unknown" : name;
    }

    /** The plugins hash a URL's path as a WHATWG URL parser leaves it: with these bytes percent-encoded. */
    private static String escape(String path) {
        var escaped = new StringBuilder();
        for (byte b : path.getBytes(UTF_8)) {
            boolean plain = b > ' ' && b < 0x7F && "\"<>`{}".indexOf(b) < 0;
            escaped.append(plain ? Character.toString(b) : "%%%02X".formatted(b));
        }
        return escaped.toString();
    }
}
