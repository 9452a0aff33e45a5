package dev.memgate.agent.laptop;

import dev.memgate.http.PublicUrl;
import dev.memgate.input.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.ResourcePatternResolver;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import tools.jackson.databind.node.ObjectNode;

/** Serves the set-up command as an npm package. It holds nothing but its source and this gateway's public address. */
@RestController
class ConnectPackage {

    private static final MediaType GZIP = new MediaType("application", "gzip");
    private static final int EXECUTABLE = 0b111_101_101;

    private static final List<String> FOLDERS = List.of("", "hooks/", "hosts/");

    private final Mono<byte[]> archive;

    ConnectPackage(ResourcePatternResolver resources, PublicUrl publicUrl) throws IOException {
        Map<String, byte[]> sources = new TreeMap<>();
        for (String folder : FOLDERS) {
            for (Resource source : resources.getResources("classpath:connect/" + folder + "*.js*")) {
                sources.put(folder + source.getFilename(), source.getContentAsByteArray());
            }
        }
        // Packed at the first request, since the default address has no port until the server listens.
        archive = Mono.fromCallable(() -> pack(sources, publicUrl.origin()))
                .subscribeOn(Schedulers.boundedElastic())
                .cache();
    }

    @GetMapping("/connect.tgz")
    Mono<Void> download(ServerWebExchange exchange) {
        return archive.flatMap(bytes -> {
            var response = exchange.getResponse();
            response.getHeaders().setContentType(GZIP);
            response.getHeaders().setCacheControl("no-cache");
            return response.writeWith(Mono.just(response.bufferFactory().wrap(bytes)));
        });
    }

    private static byte[] pack(Map<String, byte[]> sources, String origin) throws IOException {
        Map<String, byte[]> files = new TreeMap<>(sources);
        files.put("gateway.json", Json.MAPPER.writeValueAsBytes(Json.object().put("origin", origin)));
        files.put("package.json", manifestNamedAfter(files));
        var bytes = new ByteArrayOutputStream();
        try (var tar = new TarArchiveOutputStream(new GZIPOutputStream(bytes))) {
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                var entry = new TarArchiveEntry("package/" + file.getKey());
                entry.setSize(file.getValue().length);
                entry.setMode(EXECUTABLE);
                // npm remembers the checksum, so every replica must serve the same bytes.
                entry.setModTime(0);
                tar.putArchiveEntry(entry);
                tar.write(file.getValue());
                tar.closeArchiveEntry();
            }
        }
        return bytes.toByteArray();
    }

    /** npx runs its cached copy for as long as the package at an address keeps its name, whatever its version. */
    private static byte[] manifestNamedAfter(Map<String, byte[]> files) {
        var checksum = new CRC32();
        files.values().forEach(checksum::update);
        var manifest = (ObjectNode) Json.MAPPER.readTree(files.get("package.json"));
        String command = manifest.path("name").asString();
        String name = command + "-" + Long.toHexString(checksum.getValue());
        // It runs the first of these, and an older copy may hold the second.
        manifest.put("name", name).putObject("bin").put(name, "main.js").put(command, "main.js");
        return Json.MAPPER.writeValueAsBytes(manifest);
    }
}
