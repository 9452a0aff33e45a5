package dev.memgate.access.isolation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.memgate.testing.Admin;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Who may see and change what, taken from the tables of docs/security.md. It uses none of the gateway's own code. */
final class AccessModel {

    enum Placement {
        SHARED,
        REVIEW,
        PRIVATE,
        REFUSED
    }

    /** It covers one document or one token, whose id is the subject. */
    record Hold(String id, Admin.TestTeam team, String subject, boolean byAdmin) {}

    private static final Pattern MARKER = Pattern.compile("q\\d+w\\d{6}x");

    final Map<Admin.TestTeam, ModelPolicy> policies = new HashMap<>();
    final List<ModelDocument> documents = new ArrayList<>();
    final List<Hold> quarantines = new ArrayList<>();

    private final List<Seat> seats;

    AccessModel(List<Seat> seats) {
        this.seats = seats;
    }

    static Set<String> markersIn(String text) {
        return MARKER.matcher(text).results().map(MatchResult::group).collect(Collectors.toCollection(TreeSet::new));
    }

    ModelPolicy policy(Seat seat) {
        return policies.get(seat.team);
    }

    /** Whether the document lies on a side that the member reads. */
    boolean isOpenTo(Seat seat, ModelDocument document) {
        return !seat.is("removed")
                && (document.author.team.equals(seat.team)
                        ? document.shared || document.author.equals(seat)
                        : isSubscribed(seat, document));
    }

    /** Those on the shared side of the member's team, deleted ones too. */
    Stream<ModelDocument> transcriptsInWork(Seat member) {
        return documents.stream()
                .filter(other -> other.shared
                        && other.transcript
                        && other.pool.equals(ModelPolicy.WORK)
                        && other.author.team.equals(member.team));
    }

    boolean isSubscribed(Seat seat, ModelDocument document) {
        return document.shared
                && document.pool.equals(ModelPolicy.WORK)
                && policy(document.author).publishes()
                && !policy(document.author).sharedCaptures()
                && transcriptsInWork(document.author).allMatch(transcript -> transcript.deleted)
                && policy(seat).subscribesTo().equals(document.author.team.name());
    }

    boolean isLive(ModelDocument document) {
        return !document.deleted && quarantines.stream().noneMatch(hold -> covers(hold, document));
    }

    /** The inbox shows an owner what waits for review, beside what they see anyway. */
    boolean reviews(Seat seat, ModelDocument document) {
        return seat.is("owner")
                && document.author.team.equals(seat.team)
                && document.inReview
                && !document.rejected
                && isLive(document);
    }

    boolean isReviewed(Seat seat) {
        return seat.is("member") && policy(seat).review();
    }

    boolean sees(Seat seat, ModelDocument document) {
        return isOpenTo(seat, document) && isLive(document);
    }

    boolean seesUnder(Seat seat, String tag, ModelDocument document) {
        return sees(seat, document)
                && document.author.team.equals(seat.team)
                && policy(seat).reads(tag, document.pool)
                && (!document.inReview || policy(seat).review());
    }

    /** An investigator reads shared text even in quarantine, and until its store has confirmed a delete. */
    boolean investigates(Seat seat, ModelDocument document) {
        return document.shared && seat.is("owner") && document.author.team.equals(seat.team);
    }

    static boolean covers(Hold hold, ModelDocument document) {
        return hold.subject().equals(document.id)
                || (document.writers.contains(hold.subject())
                        && (hold.byAdmin() || hold.team().equals(document.author.team)));
    }

    /** The status that a delete or a forget gets, with 200 for any success. */
    int removal(Seat seat, ModelDocument document) {
        if (!sees(seat, document)) {
            return 404;
        }
        if (!document.author.team.equals(seat.team)) {
            return 403;
        }
        return !document.shared || seat.is("owner") || (seat.is("member") && document.author.equals(seat)) ? 200 : 403;
    }

    /** The status that a patch or a correction gets. */
    int change(Seat seat, ModelDocument document, ModelWrite.Mark mark) {
        int removal = removal(seat, document);
        if (removal != 200 || !document.isOffered()) {
            return removal;
        }
        // The custom id and its history are the author's, so an owner's change to a teammate's document has neither.
        boolean own = document.author.equals(seat);
        var write = new ModelWrite(document.tag, own ? document.customId : "", "", mark, ModelWrite.Origin.AGENT);
        boolean transcript = isTranscript(seat, write) || (own && document.transcript);
        if (beganInPrivate(seat, write) || mark.personal() || (transcript && !sharesTranscripts(seat))) {
            return 409;
        }
        return seat.is("reader") ? 403 : 200;
    }

    Placement place(Seat seat, ModelWrite write) {
        if (seat.is("removed")) {
            return Placement.REFUSED;
        }
        if (!policy(seat).writesTo(write.tag()).shared()
                || beganInPrivate(seat, write)
                || write.mark().personal()) {
            return Placement.PRIVATE;
        }
        if ((isTranscript(seat, write) && !sharesTranscripts(seat)) || isInDoubt(seat, write)) {
            return Placement.PRIVATE;
        }
        return seat.is("reader") ? Placement.REFUSED : isReviewed(seat) ? Placement.REVIEW : Placement.SHARED;
    }

    private boolean sharesTranscripts(Seat seat) {
        return policy(seat).sharedCaptures() && !seat.is("reader") && !isReviewed(seat);
    }

    /** Every pin here is an owner's, so one in the person's other team leaves an agent's repository in doubt. */
    private boolean isInDoubt(Seat seat, ModelWrite write) {
        return write.origin() == ModelWrite.Origin.AGENT
                && List.of(ModelPolicy.PINNED, ModelPolicy.PATH).contains(write.tag())
                && !policy(seat).pins()
                && seats.stream()
                        .anyMatch(other -> other.person.equals(seat.person)
                                && !other.is("removed")
                                && policy(other).pins());
    }

    private boolean isTranscript(Seat seat, ModelWrite write) {
        return write.mark().transcript || earlier(seat, write.customId()).anyMatch(document -> document.transcript);
    }

    private boolean beganInPrivate(Seat seat, ModelWrite write) {
        boolean transcript = isTranscript(seat, write);
        return write.origin() == ModelWrite.Origin.PRIVATE_IMPORT
                || earlier(seat, write.customId())
                        .filter(document -> !document.isOffered())
                        .anyMatch(document -> transcript || document.isContinuedBy(write));
    }

    /** What the person has stored under the custom id in any team, deleted and quarantined documents included. */
    Stream<ModelDocument> earlier(Seat seat, String customId) {
        return documents.stream()
                .filter(document -> !customId.isEmpty()
                        && document.customId.equals(customId)
                        && document.author.person.equals(seat.person));
    }

    /** Records an accepted write. The gateway's id says only which document it joined, never who may read that. */
    ModelDocument store(Seat seat, ModelWrite write, String id) {
        boolean shared = place(seat, write) == Placement.SHARED;
        boolean inReview = place(seat, write) == Placement.REVIEW;
        boolean transcript = isTranscript(seat, write);
        ModelDocument document = documents.stream()
                .filter(known -> known.id.equals(id))
                .findFirst()
                .orElse(null);
        if (document == null) {
            document = new ModelDocument(
                    id, seat, policy(seat).writesTo(write.tag()), shared, write.tag(), write.customId());
            document.inReview = inReview;
            documents.add(document);
        }
        assertThat(document.author.equals(seat)
                        && document.shared == shared
                        && document.inReview == inReview
                        && !document.deleted
                        && document.customId.equals(write.customId()))
                .withFailMessage("A write that must be %s joined the %s", shared ? "shared" : "private", document)
                .isTrue();
        document.transcript |= transcript;
        document.rejected = false;
        if (document.isReplacedBy(write)) {
            document.rewrite(write.text(), Set.of());
        } else {
            add(document, write.text());
        }
        return document;
    }

    /** Records an accepted change of a document's whole text. Under review it is a document of its own, which the id names. */
    void rewrite(Seat seat, ModelDocument document, String text, String id) {
        ModelDocument changed = document;
        if (document.shared && isReviewed(seat)) {
            changed = documents.stream()
                    .filter(known -> known.id.equals(id))
                    .findFirst()
                    .orElseGet(() -> {
                        documents.add(new ModelDocument(
                                id, seat, document.pool, false, document.tag, "revision:" + document.id));
                        return documents.get(documents.size() - 1);
                    });
            assertThat(changed.shared)
                    .as("whether a change that needs review went to the %s", changed)
                    .isFalse();
            changed.inReview = true;
            changed.target = document;
        }
        changed.rewrite(text, Set.of(seat.tokenId));
    }

    static void add(ModelDocument document, String text) {
        document.texts.add(text);
        document.markers.addAll(markersIn(text));
        document.current.addAll(markersIn(text));
        document.undeliverable |= text.contains(World.UNWELCOME);
    }

    /** The markers in the text that none of these documents holds. */
    Set<String> beyond(String text, Predicate<ModelDocument> allowed) {
        Set<String> found = markersIn(text);
        if (!found.isEmpty()) {
            documents.stream().filter(allowed).forEach(document -> found.removeAll(document.markers));
        }
        return found;
    }

    String whereIs(Set<String> markers) {
        return markers + ", which the model has only in "
                + documents.stream()
                        .filter(document -> !Collections.disjoint(document.markers, markers))
                        .toList();
    }
}
