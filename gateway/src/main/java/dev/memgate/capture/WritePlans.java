package dev.memgate.capture;

import dev.memgate.call.Call;
import dev.memgate.ledger.DocumentEntry;
import dev.memgate.ledger.LedgerWriter;
import dev.memgate.ledger.PartAuthor;
import dev.memgate.ledger.Replacements;
import dev.memgate.ledger.TextFingerprints;
import dev.memgate.outbox.Outbox;
import dev.memgate.outbox.WriteBudgets;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Begins plans and carries them out. All new text enters the ledger and the outbox here. */
@Component
@RequiredArgsConstructor
public class WritePlans {

    private final TextFingerprints fingerprints;
    private final LedgerWriter ledger;
    private final Replacements replacements;
    private final Outbox outbox;
    private final WriteBudgets budgets;

    public WritePlan begin(Call call, Instant now) {
        return begin(call, now, PartAuthor.of(call.caller(), call.incoming().origin()));
    }

    WritePlan begin(Call call, Instant now, PartAuthor author) {
        return new WritePlan(call, fingerprints, now, author);
    }

    /** As if one after the other, with the statements of one. It belongs in the transaction that locked the documents. */
    public Mono<Void> carryOut(List<WritePlan> plans) {
        Map<String, DocumentEntry> documents = new LinkedHashMap<>();
        plans.forEach(plan -> documents.putAll(plan.documents));
        Mono<Void> writes = documents.isEmpty()
                ? Mono.empty()
                : ledger.save(documents.values(), all(plans, plan -> plan.parts))
                        .then(outbox.add(all(plans, plan -> plan.queued)))
                        .then(ledger.forgetTurns(all(plans, plan -> plan.restarted)))
                        .then(ledger.saveTurns(all(plans, plan -> plan.turns)))
                        .thenMany(Flux.fromIterable(all(plans, plan -> plan.replacements))
                                .concatMap(replacements::add))
                        .then(budgets.spend(plans.stream()
                                .filter(WritePlan::isCharged)
                                .map(plan -> new WriteBudgets.Charge(plan.call.caller(), plan.cost))
                                .toList()));
        return writes.then(ledger.caughtUp(all(plans, plan -> plan.caughtUp)));
    }

    private static <T> List<T> all(List<WritePlan> plans, Function<WritePlan, List<T>> items) {
        return plans.stream().flatMap(plan -> items.apply(plan).stream()).toList();
    }
}
