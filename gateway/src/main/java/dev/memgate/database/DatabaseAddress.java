package dev.memgate.database;

import static java.util.Objects.requireNonNullElse;

import dev.memgate.settings.BadSetting;
import dev.memgate.settings.UrlEscapes;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/** Where a PostgreSQL database is, and how to sign in to it. */
public record DatabaseAddress(
        String host,
        int port,
        String database,
        String user,
        String password,
        String sslMode,
        @Nullable String sslRootCert) {

    static final String VARIABLE = "MEMGATE_DATABASE_URL";

    // Not java.net.URI, which refuses the underscores of Compose host names and quotes the password in its errors.
    private static final Pattern URL = Pattern.compile(
            "(?i:postgres(?:ql)?)://(?<user>[^:@/]+)(?::(?<password>.*))?@(?<host>[\\w.-]+|\\[[\\p{XDigit}:.]+])"
                    + "(?::(?<port>\\d{1,5}))?/(?<database>[^/?]+)(?:\\?(?<options>.*))?");
    private static final List<String> SSL_MODES =
            List.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full");

    public static DatabaseAddress parse(String url) {
        Matcher parts = URL.matcher(url);
        BadSetting.unless(parts.matches(), VARIABLE, "must look like postgresql://user:password@host:5432/database");
        int port = Integer.parseInt(requireNonNullElse(parts.group("port"), "5432"));
        BadSetting.unless(port >= 1 && port <= 65_535, VARIABLE, "must have a port from 1 to 65535");

        Map<String, String> options = options(requireNonNullElse(parts.group("options"), ""));
        String sslMode = options.getOrDefault("sslmode", "prefer").toLowerCase(Locale.ROOT);
        BadSetting.unless(
                SSL_MODES.contains(sslMode), VARIABLE, "must have an sslmode out of " + String.join(", ", SSL_MODES));
        String rootCert = options.get("sslrootcert");
        BadSetting.unless(
                rootCert == null || Files.isReadable(Path.of(rootCert)),
                VARIABLE,
                "names an sslrootcert file that cannot be read");
        return new DatabaseAddress(
                parts.group("host"),
                port,
                decode(parts.group("database")),
                decode(parts.group("user")),
                decode(requireNonNullElse(parts.group("password"), "")),
                // As in libpq: whoever names a root certificate wants it checked.
                rootCert != null && sslMode.equals("require") ? "verify-ca" : sslMode,
                rootCert);
    }

    /** Blocking, unpooled connections, for work at start-up. */
    public PGSimpleDataSource dataSource() {
        var source = new PGSimpleDataSource();
        source.setServerNames(new String[] {host});
        source.setPortNumbers(new int[] {port});
        source.setDatabaseName(database);
        source.setUser(user);
        source.setPassword(password);
        source.setSslMode(sslMode);
        source.setSslRootCert(sslRootCert);
        if (sslRootCert == null && sslMode.startsWith("verify")) {
            // The JVM's trust store, which is what the pool's driver uses.
            source.setSslfactory("org.postgresql.ssl.DefaultJavaSSLFactory");
        }
        source.setApplicationName("memgate");
        source.setLoginTimeout(20);
        source.setLogServerErrorDetail(false);
        return source;
    }

    @Override
    public String toString() {
        return host + ":" + port + "/" + database;
    }

    private static Map<String, String> options(String query) {
        var options = new HashMap<String, String>();
        for (String option : query.split("&", -1)) {
            String[] pair = option.split("=", 2);
            if (pair.length == 2 && (pair[0].equals("sslmode") || pair[0].equals("sslrootcert"))) {
                options.put(pair[0], decode(pair[1]));
            } else if (!option.isEmpty()) {
                throw new BadSetting(VARIABLE, "takes no options but sslmode and sslrootcert");
            }
        }
        return options;
    }

    private static String decode(String text) {
        return UrlEscapes.decode(text, VARIABLE);
    }
}
