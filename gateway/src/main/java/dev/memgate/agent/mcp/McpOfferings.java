package dev.memgate.agent.mcp;

import dev.memgate.call.Call;
import dev.memgate.call.CallPath;
import dev.memgate.call.CallResult;
import dev.memgate.call.IncomingCall;
import dev.memgate.http.HttpReplies;
import dev.memgate.http.RequestBodies;
import dev.memgate.input.Json;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.Problem;
import dev.memgate.pool.SpaceNames;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.server.McpStatelessServerFeatures.AsyncPromptSpecification;
import io.modelcontextprotocol.server.McpStatelessServerFeatures.AsyncResourceSpecification;
import io.modelcontextprotocol.server.McpStatelessServerFeatures.AsyncToolSpecification;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** The tools, resources and prompt in the SDK's terms. Each use of one is a call through the call path. */
@Component
@RequiredArgsConstructor
class McpOfferings {

    private static final String SENDER = "sender";

    private interface McpWork extends BiFunction<Call, McpArguments, Mono<McpToolOutput>> {}

    private record Sender(IncomingCall incoming, int bodyBytes) {}

    private final CallPath callPath;
    private final RecallTools recall;
    private final BrowseTools browse;
    private final WriteTools write;
    private final CurationTools curation;
    private final SpaceNames spaceNames;

    static McpTransportContext context(IncomingCall incoming, int bodyBytes) {
        return McpTransportContext.create(Map.of(SENDER, new Sender(incoming, bodyBytes)));
    }

    List<AsyncToolSpecification> tools() {
        return McpTool.all().stream().map(this::specification).toList();
    }

    List<AsyncResourceSpecification> resources() {
        return List.of(
                resource("profile", "Your default space's profile.", "memory.profile", recall::profile),
                resource(
                        "spaces",
                        "The spaces that you can read.",
                        "tag.list",
                        (call, arguments) -> browse.spaces(call)));
    }

    AsyncPromptSpecification prompt() {
        var space = McpSchema.PromptArgument.builder("containerTag")
                .description("The space.")
                .required(false)
                .build();
        return new AsyncPromptSpecification(
                McpSchema.Prompt.builder("context")
                        .description("What is known of the user or project.")
                        .arguments(List.of(space))
                        .build(),
                (context, request) -> text(context, "memory.profile", request.arguments(), recall::profile)
                        .map(text -> McpSchema.GetPromptResult.builder(List.of(new McpSchema.PromptMessage(
                                        McpSchema.Role.USER,
                                        McpSchema.TextContent.builder(text).build())))
                                .build()));
    }

    private McpWork work(McpTool tool) {
        return switch (tool.name()) {
            case "search_memory" -> recall::search;
            case "search_all_spaces" -> recall::everywhere;
            case "get_profile" -> recall::profile;
            case "add_memory" -> write::add;
            case "share_memory" -> write::share;
            case "edit_memory" -> curation::edit;
            case "get_history" -> curation::history;
            case "supersede_memory" -> curation::supersede;
            case "flag_memory" -> curation::flag;
            case "forget_memory" -> write::forget;
            case "list_documents" -> browse::documents;
            case "get_document" -> browse::document;
            case "list_memories" -> browse::memories;
            case "list_spaces" -> (call, arguments) -> browse.spaces(call);
            case "who_am_i" -> (call, arguments) -> BrowseTools.caller(call);
            default -> throw new IllegalStateException("No code serves the tool " + tool.names());
        };
    }

    private AsyncToolSpecification specification(McpTool tool) {
        McpSchema.Tool described = McpSchema.Tool.builder(tool.name(), tool.schema())
                .description(tool.description())
                .annotations(McpSchema.ToolAnnotations.builder()
                        .readOnlyHint(!tool.changes())
                        .destructiveHint(tool.mayDelete())
                        .openWorldHint(false)
                        .build())
                .build();
        return new AsyncToolSpecification(
                described, (context, request) -> call(sender(context), tool, fields(request.arguments())));
    }

    /** A refusal is the tool's result rather than a protocol error, so that the model reads why. */
    private Mono<McpSchema.CallToolResult> call(Sender sender, McpTool tool, JsonFields arguments) {
        IncomingCall incoming = sender.incoming()
                .withAction(tool.changes() && WriteTools.forgets(arguments) ? "memory.forget" : tool.action());
        return run(new Sender(incoming, sender.bodyBytes()), tool.changes(), arguments, work(tool))
                .map(answer -> McpSchema.CallToolResult.builder()
                        .addTextContent(words(answer))
                        .structuredContent(
                                tool.givesText()
                                        ? McpToolOutput.marked(answer.value().data())
                                        : answer.value().data())
                        .isError(false)
                        .build())
                .onErrorResume(
                        Problem.class,
                        problem -> Mono.just(McpSchema.CallToolResult.builder()
                                .addTextContent(words(problem, incoming))
                                .isError(true)
                                .build()));
    }

    /** The space is looked up once: first to choose the call's team, if need be, and then within the call. */
    private Mono<CallResult<McpToolOutput>> run(Sender sender, boolean changes, JsonFields fields, McpWork work) {
        Mono<McpArguments> arguments = Mono.defer(
                        () -> spaceNames.resolve(sender.incoming().caller(), McpArguments.spaceName(fields)))
                .map(space -> new McpArguments(fields, space))
                .cache();
        IncomingCall incoming = sender.incoming().withSubjects(arguments.map(McpArguments::subjects));
        Function<Call, Mono<McpToolOutput>> operation = call ->
                arguments.flatMap(given -> RequestBodies.parsing(sender.bodyBytes(), () -> work.apply(call, given)));
        return changes ? callPath.change(incoming, operation) : callPath.read(incoming, operation);
    }

    private AsyncResourceSpecification resource(String name, String description, String action, McpWork work) {
        String uri = "supermemory://" + name;
        return new AsyncResourceSpecification(
                McpSchema.Resource.builder(uri, name)
                        .description(description)
                        .mimeType("text/plain")
                        .build(),
                (context, request) -> text(context, action, null, work)
                        .map(text -> McpSchema.ReadResourceResult.builder(
                                        List.of(McpSchema.TextResourceContents.builder(uri, text)
                                                .mimeType("text/plain")
                                                .build()))
                                .build()));
    }

    private Mono<String> text(
            McpTransportContext context, String action, @Nullable Map<String, Object> arguments, McpWork work) {
        IncomingCall incoming = sender(context).incoming().withAction(action);
        return run(new Sender(incoming, sender(context).bodyBytes()), false, fields(arguments), work)
                .map(McpOfferings::words)
                .onErrorMap(
                        Problem.class,
                        problem -> McpError.builder(McpSchema.ErrorCodes.INTERNAL_ERROR)
                                .message(words(problem, incoming))
                                .build());
    }

    private static String words(CallResult<McpToolOutput> answer) {
        return answer.value().text()
                + (answer.stale() ? "\nThe memory store did not answer, so this is an earlier result." : "")
                + (answer.partial() ? "\nThis result is incomplete: not every space could be read." : "");
    }

    private static String words(Problem problem, IncomingCall incoming) {
        return HttpReplies.errorBody(problem, incoming.origin().requestId())
                .path("message")
                .asString();
    }

    private static Sender sender(McpTransportContext context) {
        return (Sender) context.get(SENDER);
    }

    private static JsonFields fields(@Nullable Map<String, Object> arguments) {
        return JsonFields.of(arguments == null ? Json.object() : Json.MAPPER.valueToTree(arguments), "");
    }
}
