package dev.memgate.agent.laptop;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.http.PublicUrl;
import dev.memgate.input.Json;
import dev.memgate.memory.CallError;
import dev.memgate.memory.Problem;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.CacheControl;
import org.springframework.http.ContentDisposition;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.util.StringUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/**
 * Serves the file that an admin rolls out for a host. It is the same for every laptop and holds no token, so it needs no
 * credential: its hooks run the copy that connect has installed in each person's home.
 */
@RestController
class ManagedSettings {

    /** One line that sh, cmd and PowerShell read alike. The host's name and what to do without that copy are filled in. */
    private static final String HOOK = "node -e \"import(require('url').pathToFileURL(require('os').homedir()"
            + "+'/.config/memgate-connect/program/hooks/hook.js')).catch(()=>console.log(JSON.stringify({%s})))\" hook %s managed";

    private static final String NOT_CONNECTED = "systemMessage:'Memgate is not connected. Run npx %s/connect.tgz'";

    /** By host, the name that it expects its file to have. */
    private static final Map<String, String> FILE_NAMES = Map.of(
            "claude-code", "managed-settings.json",
            "codex", "requirements.toml",
            "opencode", "opencode.json",
            "gemini-cli", "settings.json",
            "cursor", "hooks.json");

    private final Map<String, String> templates = new HashMap<>();
    private final PublicUrl publicUrl;

    ManagedSettings(PublicUrl publicUrl) throws IOException {
        this.publicUrl = publicUrl;
        for (Map.Entry<String, String> file : FILE_NAMES.entrySet()) {
            String name = file.getKey() + "." + StringUtils.getFilenameExtension(file.getValue());
            templates.put(file.getKey(), new ClassPathResource("managed-settings/" + name).getContentAsString(UTF_8));
        }
    }

    @GetMapping("/connect/managed/{host}")
    ResponseEntity<byte[]> download(@PathVariable String host) {
        String template = templates.get(host);
        if (template == null) {
            throw Problem.of(
                    CallError.UNKNOWN_ROUTE,
                    "There are managed settings for " + String.join(", ", new TreeSet<>(templates.keySet())) + ".");
        }
        String origin = publicUrl.origin();
        String text = template.replace("{{origin}}", origin)
                .replace("\"{{start}}\"", quoted(HOOK.formatted(NOT_CONNECTED.formatted(origin), host)))
                .replace("\"{{turn}}\"", quoted(HOOK.formatted("", host)));
        return ResponseEntity.ok()
                .contentType(MediaType.APPLICATION_OCTET_STREAM)
                .cacheControl(CacheControl.noCache())
                .headers(headers -> headers.setContentDisposition(ContentDisposition.attachment()
                        .filename(FILE_NAMES.get(host))
                        .build()))
                .body(text.getBytes(UTF_8));
    }

    /** TOML reads a JSON string too. */
    private static String quoted(String text) {
        return Json.MAPPER.writeValueAsString(text);
    }
}
