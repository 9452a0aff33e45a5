package dev.memgate.admin.pool;

import static dev.memgate.admin.RouteAudience.TEAM_MEMBER;
import static dev.memgate.admin.RouteAudience.TEAM_OWNER;

import dev.memgate.admin.Allowed;
import dev.memgate.admin.ApiCall;
import dev.memgate.admin.ConsoleCalls;
import dev.memgate.call.Call;
import dev.memgate.curation.NoteEdits;
import dev.memgate.curation.NoteFlagging;
import dev.memgate.curation.NoteSaving;
import dev.memgate.curation.SimilarNotes;
import dev.memgate.input.InputText;
import dev.memgate.input.JsonFields;
import dev.memgate.ledger.NoteFlags;
import dev.memgate.memory.Document;
import dev.memgate.memory.Metadata;
import dev.memgate.memory.Problem;
import dev.memgate.memory.WriteAcknowledgement;
import dev.memgate.team.NameRules;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import lombok.RequiredArgsConstructor;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** What people in a team do to its notes: add, edit, restore, supersede, flag, and choose the standing ones. */
@RestController
@RequiredArgsConstructor
class NoteRoutes {

    private static final String NOTE = "/api/teams/{team}/memories/{id}";
    private static final int MAX_ID_LENGTH = 500;

    /** Nothing is stored if the guards left nothing of the text. */
    record Written(
            String id,
            boolean stored,
            String visibility,
            Map<String, Integer> removals,
            List<SimilarNotes.Similar> similar) {

        static Written of(WriteAcknowledgement saved, List<SimilarNotes.Similar> similar) {
            return new Written(
                    saved.documentId(),
                    saved.status() == Document.Status.QUEUED,
                    NameRules.of(saved.visibility()),
                    saved.removals(),
                    similar);
        }
    }

    record Preview(String text, Map<String, Integer> removals, String visibility, List<SimilarNotes.Similar> similar) {}

    record History(int version, List<MemoryReplies.Version> earlier) {}

    private final ConsoleCalls calls;
    private final PoolRoutes pools;
    private final NoteSaving saving;
    private final NoteEdits edits;
    private final NoteFlagging flagging;

    @PostMapping(name = "document.add", path = "/api/teams/{team}/pools/{pool}/memories")
    @Allowed(TEAM_MEMBER)
    Mono<Void> add(ApiCall call) {
        return pools.label(call)
                .flatMap(pool -> call.body().flatMap(body -> {
                    var note = new NoteSaving.Note(
                            new NoteSaving.Target(null, pool),
                            text(body.only("text", "supersedes", "standing")),
                            Metadata.EMPTY,
                            body.optionalText("supersedes", MAX_ID_LENGTH),
                            body.flag("standing", false));
                    return calls.change(
                            call,
                            asMember -> saving.save(asMember, note),
                            saved -> call.reply(Written.of(
                                    saved.value().acknowledgement(),
                                    saved.value().similar())));
                }));
    }

    @PostMapping(name = "note.preview", path = "/api/teams/{team}/pools/{pool}/preview")
    @Allowed(TEAM_MEMBER)
    Mono<Void> preview(ApiCall call) {
        return pools.label(call)
                .flatMap(pool -> call.body()
                        .map(body -> text(body.only("text")))
                        .flatMap(text -> calls.read(
                                call,
                                asMember -> saving.preview(asMember, new NoteSaving.Target(null, pool), text)
                                        .map(seen -> new Preview(
                                                seen.text(),
                                                seen.removals(),
                                                NameRules.of(seen.visibility()),
                                                seen.similar())),
                                preview -> call.reply(preview.value()))));
    }

    @PutMapping(name = "note.edit", path = NOTE)
    @Allowed(TEAM_MEMBER)
    Mono<Void> edit(ApiCall call) {
        return call.body().flatMap(body -> {
            String text = text(body.only("text", "version"));
            int version = number(body, "version");
            return write(call, asMember -> edits.edit(asMember, id(call), text, version));
        });
    }

    @GetMapping(name = "note.history", path = NOTE + "/history")
    @Allowed(TEAM_MEMBER)
    Mono<Void> history(ApiCall call) {
        return calls.read(
                call,
                asMember -> edits.history(asMember, id(call)),
                found -> call.reply(new History(
                        found.value().version(),
                        found.value().earlier().stream()
                                .map(MemoryReplies.Version::of)
                                .toList())));
    }

    @PostMapping(name = "note.restore", path = NOTE + "/restore")
    @Allowed(TEAM_MEMBER)
    Mono<Void> restore(ApiCall call) {
        return call.body().flatMap(body -> {
            int earlier = number(body.only("earlier", "version"), "earlier");
            int version = number(body, "version");
            return write(call, asMember -> edits.restore(asMember, id(call), earlier, version));
        });
    }

    @PutMapping(name = "note.supersede", path = NOTE + "/successor")
    @Allowed(TEAM_MEMBER)
    Mono<Void> supersede(ApiCall call) {
        return call.body()
                .map(body -> body.only("id").text("id", MAX_ID_LENGTH).strip())
                .flatMap(successor -> calls.change(
                        call,
                        asMember -> saving.supersede(asMember, id(call), successor),
                        done -> call.reply(Map.of("visibility", NameRules.of(done.value())))));
    }

    @PostMapping(name = "note.flag", path = NOTE + "/flags")
    @Allowed(TEAM_MEMBER)
    Mono<Void> flag(ApiCall call) {
        return call.body().flatMap(body -> {
            NoteFlags.Kind kind = body.only("kind", "reason").choice("kind", NoteFlags.Kind.WRONG);
            String reason = body.text("reason", NoteFlagging.MAX_REASON_LENGTH);
            return calls.change(
                    call,
                    asMember -> flagging.flag(asMember, id(call), kind, reason),
                    raised -> call.reply(raised.value()));
        });
    }

    @PutMapping(name = "note.stand", path = NOTE + "/standing")
    @Allowed(TEAM_OWNER)
    Mono<Void> stand(ApiCall call) {
        return calls.change(call, asOwner -> edits.setStanding(asOwner, id(call), true), done -> call.noContent());
    }

    @DeleteMapping(name = "note.unstand", path = NOTE + "/standing")
    @Allowed(TEAM_OWNER)
    Mono<Void> unstand(ApiCall call) {
        return calls.change(call, asOwner -> edits.setStanding(asOwner, id(call), false), done -> call.noContent());
    }

    private Mono<Void> write(ApiCall call, Function<Call, Mono<WriteAcknowledgement>> change) {
        return calls.change(call, change, saved -> call.reply(Written.of(saved.value(), List.of())));
    }

    private static String text(JsonFields body) {
        return body.text("text", NoteEdits.MAX_LENGTH);
    }

    private static int number(JsonFields body, String key) {
        if (!body.has(key)) {
            throw Problem.invalid(key, "is required");
        }
        return body.integer(key, Integer.MIN_VALUE, Integer.MAX_VALUE, 0);
    }

    private static String id(ApiCall call) {
        return InputText.repair(call.path("id"));
    }
}
