package dev.memgate.agent.hooks;

import static dev.memgate.agent.SharedReplyShapes.each;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.memgate.account.TagLinking;
import dev.memgate.agent.AgentDoor;
import dev.memgate.agent.AgentReply;
import dev.memgate.agent.AgentRequest;
import dev.memgate.agent.AgentRoute;
import dev.memgate.agent.ContextBlock;
import dev.memgate.agent.SharedReplyShapes;
import dev.memgate.agent.SharedReplyShapes.Acknowledgement;
import dev.memgate.agent.WriteFields;
import dev.memgate.agent.hooks.SaveRequests.Reading;
import dev.memgate.call.Call;
import dev.memgate.capture.Captures;
import dev.memgate.capture.SessionClaims;
import dev.memgate.capture.TranscriptExcerpts;
import dev.memgate.input.JsonFields;
import dev.memgate.memory.IngestOptions;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.Problem;
import dev.memgate.memory.WriteDraft;
import dev.memgate.pool.GitRemote;
import dev.memgate.pool.Pools;
import dev.memgate.pool.TagKind;
import dev.memgate.recall.PromptBriefs;
import dev.memgate.recall.SessionBriefs;
import dev.memgate.team.Role;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpMethod;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

@Component
@RequiredArgsConstructor
class HooksDoor implements AgentDoor {

    private static final int MAX_REMOTE_LENGTH = 2000;
    private static final int MAX_TURNS = 500;

    /** Any user tag leads to the caller's user pool, and to the team's if it has pinned one. */
    private static final String USER_TAG = "omp_user_0000000000000000";

    private record Captured(@JsonUnwrapped Acknowledgement transcript, List<Acknowledgement> notes) {}

    private record Link(String tag, String repositoryTag) {}

    private final PromptBriefs briefs;
    private final SessionBriefs sessionBriefs;
    private final Captures captures;
    private final TranscriptExcerpts excerpts;
    private final TagLinking linking;
    private final Pools pools;
    private final Clock clock;

    @Override
    public Set<String> roots() {
        return Set.of("hooks");
    }

    @Override
    public List<AgentRoute> routes() {
        return List.of(
                AgentRoute.read(HttpMethod.POST, "/hooks/session", "memory.profile", this::brief),
                AgentRoute.change(HttpMethod.POST, "/hooks/claim", "session.claim", this::claim),
                AgentRoute.read(HttpMethod.POST, "/hooks/recall", "memory.search", this::recall),
                AgentRoute.change(HttpMethod.POST, "/hooks/capture", "document.add", this::capture),
                AgentRoute.change(HttpMethod.PUT, "/hooks/links/{tag}", "tag.link", this::link),
                AgentRoute.change(HttpMethod.DELETE, "/hooks/links/{tag}", "tag.unlink", this::unlink));
    }

    private Mono<AgentReply> brief(AgentRequest request) {
        JsonFields body = request.json().only("remote", "tag", "maxChars");
        int budget = budget(body);
        return tagsToRead(request.call(), body)
                .flatMap(tags -> sessionBriefs.under(request.call(), tags))
                .map(brief -> AgentReply.text(ContextBlock.of(brief, budget)));
    }

    private Mono<AgentReply> recall(AgentRequest request) {
        JsonFields body = request.json().only("prompt", "remote", "tag", "maxChars");
        int budget = budget(body);
        String prompt = WriteFields.content(body, "prompt");
        return tagsToRead(request.call(), body)
                .flatMap(tags -> briefs.under(request.call(), tags, prompt))
                .map(findings -> AgentReply.text(ContextBlock.of(findings, budget)));
    }

    private static int budget(JsonFields body) {
        return body.integer("maxChars", ContextBlock.MIN_LENGTH, ContextBlock.MAX_LENGTH, ContextBlock.DEFAULT_LENGTH);
    }

    /** Addresses that nobody has written under are left out, so that the audit log and tag reports do not list them. */
    private Mono<List<String>> tagsToRead(Call call, JsonFields body) {
        GitRemote remote = remote(body);
        List<String> asked = List.of(tag(body, remote), USER_TAG);
        return pools.writtenTo(call.caller(), remote == null ? List.of() : remote.otherTags())
                .map(others -> Stream.concat(asked.stream(), others.stream()).toList());
    }

    private Mono<AgentReply> claim(AgentRequest request) {
        JsonFields body = request.json().only("sessionId", "remote", "tag");
        WriteDraft claim = SessionClaims.claim(
                tag(body, remote(body)), body.text("sessionId", WriteFields.MAX_ID_LENGTH), clock.instant());
        return captures.add(request.call(), claim).thenReturn(AgentReply.noContent());
    }

    private Mono<AgentReply> capture(AgentRequest request) {
        JsonFields body = request.json().only("turns", "summary", "sessionId", "captureId", "remote", "tag", "scope");
        String captureId = body.optionalText("captureId", WriteFields.MAX_ID_LENGTH);
        String tag = tag(body, remote(body));
        // A reader may share nothing, and a refusal would cost them the transcript as well.
        boolean shareNotes = body.choice("scope", Map.of("personal", false, "project", true), false)
                && request.call().caller().role() != Role.READER;
        List<String> lines = new ArrayList<>();
        List<WriteDraft> notes = new ArrayList<>();
        for (JsonFields turn : body.objects("turns", MAX_TURNS)) {
            String role = turn.only("role", "content").text("role", 64).strip().toLowerCase(Locale.ROOT);
            String content = turn.optionalText("content", Integer.MAX_VALUE);
            if (content != null) {
                lines.add(role + ": " + content);
                Reading reading = role.equals("user") ? SaveRequests.in(content) : Reading.NONE;
                if (reading != Reading.NONE) {
                    notes.add(note(tag, content, shareNotes && reading == Reading.CERTAIN));
                }
            }
        }
        String summary = body.optionalText("summary", Integer.MAX_VALUE);
        if (summary != null) {
            lines.add("summary: " + summary);
        }
        if (lines.isEmpty()) {
            throw Problem.invalid("turns", "or summary must hold some text");
        }
        var marks = new Metadata(Map.of("type", "conversation", "sm_capture_mode", "automatic"));
        String session = body.optionalText("sessionId", WriteFields.MAX_ID_LENGTH);
        String transcript = String.join("\n", lines);
        List<WriteDraft> drafts = new ArrayList<>();
        drafts.add(WriteDraft.text(tag, session, transcript, marks, IngestOptions.NONE));
        drafts.addAll(excerpts.keptIn(request.call(), transcript, "user: ", notes));
        return (captureId == null
                        ? captures.add(request.call(), drafts)
                        : captures.addOnce(request.call(), drafts, captureId))
                .map(saved -> each(saved, SharedReplyShapes::acknowledgement))
                .map(saved -> AgentReply.ok(new Captured(saved.get(0), saved.subList(1, saved.size()))));
    }

    private static WriteDraft note(String tag, String content, boolean shared) {
        var metadata = new Metadata(Map.of("sm_capture_mode", "explicit", "sm_scope", shared ? "project" : "personal"));
        return WriteDraft.text(tag, null, content, metadata, IngestOptions.NONE);
    }

    private Mono<AgentReply> link(AgentRequest request) {
        String tag = request.path("tag");
        String repositoryTag = repositoryTag(request.json().only("remote").text("remote", MAX_REMOTE_LENGTH));
        return linking.link(request.call(), tag, repositoryTag).thenReturn(AgentReply.ok(new Link(tag, repositoryTag)));
    }

    private Mono<AgentReply> unlink(AgentRequest request) {
        return linking.link(request.call(), request.path("tag"), null).thenReturn(AgentReply.noContent());
    }

    /** A hook outside a checkout, or in one cloned from a folder, has no repository and uses the caller's own pool. */
    private static String tag(JsonFields body, @Nullable GitRemote remote) {
        return remote != null
                ? remote.tag()
                : requireNonNullElse(body.optionalText("tag", TagKind.MAX_TAG_LENGTH), TagKind.DEFAULT_TAG);
    }

    private static @Nullable GitRemote remote(JsonFields body) {
        String address = body.optionalText("remote", MAX_REMOTE_LENGTH);
        if (address != null && body.optionalText("tag", TagKind.MAX_TAG_LENGTH) != null) {
            throw Problem.invalid("remote", "cannot be given together with tag");
        }
        return address == null ? null : GitRemote.parse(address);
    }

    private static String repositoryTag(String address) {
        GitRemote remote = GitRemote.parse(address);
        if (remote == null) {
            throw Problem.invalid("remote", "must be a git remote, such as git@github.com:acme/widgets.git");
        }
        return remote.tag();
    }
}
