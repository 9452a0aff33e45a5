package dev.memgate.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.call.CallSubjects;
import dev.memgate.http.RequestBodies;
import dev.memgate.input.InputText;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.pool.GitRemote;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.InvalidMediaTypeException;
import org.springframework.http.MediaType;
import org.springframework.web.util.UriUtils;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads the tags and ids out of a request of any dialect. It is lenient, since the route's own reading reports what is
 * wrong, and a subject that is missed here only keeps the call in its home team, where its notes stay private.
 */
public final class RequestSubjects {

    private static final List<String> TAG_KEYS = List.of("containerTag", "containerTags", "namespace", "tag");
    private static final List<String> ID_KEYS = List.of("id", "ids", "docId", "documentId", "supersedes");
    private static final int MAX_SUBJECTS = 100;
    private static final int MAX_REMOTE_LENGTH = 2000;

    private RequestSubjects() {}

    static Mono<CallSubjects> of(HttpHeaders headers, Map<String, String> pathVariables, byte[] body) {
        return RequestBodies.parsing(body.length, () -> {
                    boolean form = MediaType.MULTIPART_FORM_DATA.equalsTypeAndSubtype(contentType(headers));
                    Mono<JsonFields> fields = form
                            ? UploadedForm.parse(headers, body).map(UploadedForm::fields)
                            : Mono.just(body.length == 0 ? JsonFields.of(Json.object(), "") : Json.body(body));
                    ObjectNode path = Json.object();
                    pathVariables.forEach((name, value) -> path.put(name, UriUtils.decode(value, UTF_8)));
                    return fields.map(read -> of(List.of(JsonFields.of(path, ""), read)));
                })
                .onErrorReturn(CallSubjects.NONE);
    }

    public static CallSubjects of(List<JsonFields> sources) {
        Stream<String> ofItems = sources.stream()
                .flatMap(fields -> fields.raw("documents").valueStream())
                .flatMap(item -> TAG_KEYS.stream().map(item::path))
                .flatMap(RequestSubjects::texts);
        Stream<String> ofRemotes = values(sources, List.of("remote"))
                .flatMap(address -> Stream.ofNullable(GitRemote.parse(address)))
                .map(GitRemote::tag);
        return new CallSubjects(
                Stream.of(values(sources, TAG_KEYS), ofRemotes, ofItems)
                        .flatMap(tags -> tags)
                        .distinct()
                        .limit(MAX_SUBJECTS)
                        .toList(),
                values(sources, ID_KEYS).distinct().limit(MAX_SUBJECTS).toList());
    }

    private static @Nullable MediaType contentType(HttpHeaders headers) {
        try {
            return headers.getContentType();
        } catch (InvalidMediaTypeException e) {
            return null;
        }
    }

    private static Stream<String> values(List<JsonFields> sources, List<String> keys) {
        return sources.stream()
                .flatMap(fields -> keys.stream().map(fields::raw))
                .flatMap(RequestSubjects::texts);
    }

    private static Stream<String> texts(JsonNode value) {
        return (value.isArray() ? value.valueStream() : Stream.of(value))
                .filter(JsonNode::isString)
                .map(JsonNode::asString)
                .filter(text -> !text.isBlank() && text.length() <= MAX_REMOTE_LENGTH)
                .map(InputText::repair);
    }
}
