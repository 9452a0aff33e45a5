package dev.memgate.identity.browser;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.Template;
import dev.memgate.secret.Sha256;
import java.io.IOException;
import java.io.StringReader;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.stereotype.Component;

/** The files under {@code pages/}, all read at start-up. Mustache escapes every value that they show. */
@Component
class PageTemplates {

    private static final String SUFFIX = ".mustache";

    private final Map<String, String> files = new HashMap<>();
    private final Map<String, Template> compiled = new ConcurrentHashMap<>();
    private final Mustache.Compiler compiler =
            Mustache.compiler().emptyStringIsFalse(true).withLoader(name -> new StringReader(file(name + SUFFIX)));

    PageTemplates() throws IOException {
        for (Resource file : new PathMatchingResourcePatternResolver().getResources("classpath:pages/*.*")) {
            files.put(requireNonNull(file.getFilename()), file.getContentAsString(UTF_8));
        }
    }

    /** The pages' one script, which keeps a form from being sent twice. HTML reads every line break as a line feed. */
    String script() {
        return file("once.js").replace("\r\n", "\n");
    }

    /** The source by which a content security policy admits that script and no other. */
    String scriptSource() {
        return "'sha256-" + Base64.getEncoder().encodeToString(Sha256.of(script())) + "'";
    }

    String render(String page, Map<String, ?> model) {
        return compiled.computeIfAbsent(page, name -> compiler.compile(file(name + SUFFIX)))
                .execute(model);
    }

    String file(String name) {
        return requireNonNull(files.get(name), name);
    }
}
