package dev.memgate.pool;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The other addresses that hosts give to the same repository. Addresses here are as plugins hash them: host, port and
 * path in lower case, with no scheme and no {@code .git}.
 */
final class RemoteSpellings {

    private record Rule(Pattern address, List<String> others) {
        Rule(String address, String... others) {
            this(Pattern.compile(address), List.of(others));
        }

        Stream<String> apply(String given) {
            Matcher parts = address.matcher(given);
            return parts.matches() ? others.stream().map(parts::replaceFirst) : Stream.empty();
        }
    }

    private static final String[] AZURE = {
        "dev.azure.com/$1/$2/_git/$3",
        "ssh.dev.azure.com/v3/$1/$2/$3",
        "$1.visualstudio.com/$2/_git/$3",
        "$1.visualstudio.com/defaultcollection/$2/_git/$3",
        "vs-ssh.visualstudio.com/v3/$1/$2/$3"
    };

    private static final List<Rule> CLOUDS = List.of(
            new Rule(
                    "(?:ssh\\.|www\\.)?(github\\.com)(?::22|:443)?/(.+)",
                    "$1/$2",
                    "$1:22/$2",
                    "ssh.$1:443/$2",
                    "ssh.$1/$2"),
            new Rule(
                    "(?:altssh\\.|www\\.)?(gitlab\\.com|bitbucket\\.org)(?::22|:443)?/(.+)",
                    "$1/$2",
                    "$1:22/$2",
                    "altssh.$1:443/$2"),
            new Rule("(?:ssh\\.dev\\.azure|vs-ssh\\.visualstudio)\\.com(?::22)?/v3/([^/]+)/([^/]+)/([^/]+)", AZURE),
            // Azure DevOps lets a URL leave out a project that is named like its repository.
            new Rule("dev\\.azure\\.com/([^/]+)(?=(?:/_git)?/([^/]+))(?:/[^/]+)?/_git/([^/]+)", AZURE),
            new Rule(
                    "([^./]+)\\.visualstudio\\.com(?:/defaultcollection)?+(?=(?:/_git)?/([^/]+))(?:/[^/]+)?/_git/([^/]+)",
                    AZURE));

    /** A company's own host may run anything, so these rest on usual ports: Bitbucket's is 7999, and Gerrit's 29418. */
    private static final List<Rule> OWN_HOSTS = List.of(
            new Rule("([^/:]+)(?::\\d+)?/(.+)", "$1/$2", "$1:22/$2", "$1:2222/$2", "$1:29418/$2"),
            new Rule("([^/:]+)(?::\\d+)?(?:/[^/]+)?/scm/([^/]+/[^/]+)", "$1:7999/$2"),
            new Rule("([^/:]+):7999/([^/]+/[^/]+)", "$1/scm/$2"),
            new Rule("([^/:]+)(?::\\d+)?/a/(.+)", "$1:29418/$2"),
            new Rule("([^/:]+):29418/(.+)", "$1/a/$2"));

    private RemoteSpellings() {}

    /** May include the address itself, and repeat one. */
    static List<String> of(String address) {
        List<String> known = apply(CLOUDS, address);
        return known.isEmpty() ? apply(OWN_HOSTS, address) : known;
    }

    private static List<String> apply(List<Rule> rules, String address) {
        return rules.stream().flatMap(rule -> rule.apply(address)).toList();
    }
}
