package dev.memgate.access;

import dev.memgate.ledger.PartEntry;
import dev.memgate.ledger.WithheldText;
import dev.memgate.memory.Page;
import dev.memgate.memory.Passage;
import dev.memgate.memory.Profile;
import dev.memgate.memory.SearchHit;
import dev.memgate.store.StoredPart;
import java.util.ArrayList;
import java.util.List;

/** Holds back what one side must not give out at this moment, and lets the rest through as guarded passages. */
record PassageSieve(ReadGrant grant, WithheldText withheld) {

    List<GuardedPassage> hits(List<SearchHit> hits) {
        List<GuardedPassage> kept = new ArrayList<>(hits.size());
        hits.forEach(hit -> keep(hit, kept));
        return kept;
    }

    List<GuardedPassage> passages(List<Passage> passages) {
        List<GuardedPassage> kept = new ArrayList<>();
        passages.forEach(passage -> keep(new SearchHit(passage, 0), kept));
        return kept;
    }

    List<GuardedPassage> facts(List<Profile.Fact> facts) {
        return passages(facts.stream().map(Profile.Fact::toPassage).toList());
    }

    Page<GuardedPassage> page(Page<Passage> page) {
        List<GuardedPassage> kept = passages(page.items());
        return new Page<>(kept, page.total() - (page.items().size() - kept.size()));
    }

    /** A profile is always shown whole, so its facts are revealed at once. */
    Profile profile(Profile profile) {
        return profile.map(section -> facts(section).stream()
                .map(fact -> new Profile.Fact(fact.id(), fact.reveal().text(), null))
                .toList());
    }

    List<StoredPart> parts(List<StoredPart> parts) {
        return parts.stream().filter(part -> !withheld.hidesPart(part.id())).toList();
    }

    private void keep(SearchHit hit, List<GuardedPassage> kept) {
        Passage passage = hit.passage();
        if (!withheld.hides(passage)) {
            kept.add(new GuardedPassage(grant, withheld, passage, hit.score(), hit.grounds(), 1));
        } else if (withheld.unattributed() && PartEntry.idOf(passage) == null) {
            // Text that is held back for naming no document may be sound, so an answer without it is partial.
            grant.request().audit().markPartial();
        }
    }
}
