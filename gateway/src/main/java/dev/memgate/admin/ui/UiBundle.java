package dev.memgate.admin.ui;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.http.MediaType;
import org.springframework.http.MediaTypeFactory;
import org.springframework.stereotype.Component;

/** The built UI. It is read into memory at start, so that serving it never has an event loop read the jar. */
@Component
class UiBundle {

    /** As in {@code vite.config.js}. */
    private static final String NONCE_PLACEHOLDER = "NONCE_OF_THIS_REPLY";

    private final @Nullable String index;
    private final Map<String, Asset> assets = new HashMap<>();

    /** A file whose name holds a hash of its content. */
    record Asset(MediaType type, ByteBuffer plain, ByteBuffer gzipped) {}

    UiBundle() throws IOException {
        var page = new ClassPathResource("admin-ui/index.html");
        index = page.exists() ? page.getContentAsString(UTF_8) : null;
        for (Resource file : new PathMatchingResourcePatternResolver().getResources("classpath*:admin-ui/assets/*.*")) {
            byte[] content = file.getContentAsByteArray();
            MediaType type = MediaTypeFactory.getMediaType(file).orElse(MediaType.APPLICATION_OCTET_STREAM);
            assets.put(requireNonNull(file.getFilename()), new Asset(type, ByteBuffer.wrap(content), gzip(content)));
        }
    }

    /** The one page of the UI, or null in a build that left the UI out. */
    @Nullable
    String page(String nonce) {
        return index == null ? null : index.replace(NONCE_PLACEHOLDER, nonce);
    }

    @Nullable
    Asset asset(String name) {
        return assets.get(name);
    }

    private static ByteBuffer gzip(byte[] content) throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(packed)) {
            out.write(content);
        }
        return ByteBuffer.wrap(packed.toByteArray());
    }
}
