package dev.memgate.transfer;

import dev.memgate.call.Call;
import dev.memgate.call.TextGuard;
import dev.memgate.capture.Captures;
import dev.memgate.input.InputText;
import dev.memgate.memory.Problem;
import dev.memgate.memory.WriteDraft;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Takes documents that were exported. They are the importer's own writes, and what was private stays so. */
@Component
@RequiredArgsConstructor
public class PoolImports {

    /** A line of a file, counted from 1. */
    public record Line(int number, WriteDraft draft, boolean wasPrivate) {}

    public record Refusal(int line, String message) {}

    private final TextGuard guard;

    private final Captures captures;

    /** Stores the lines, but for those that the guards refuse or leave nothing of. It gives those. */
    public Mono<List<Refusal>> add(Call call, List<Line> lines) {
        return Mono.defer(() -> {
                    List<Refusal> refusals = new ArrayList<>();
                    Map<Boolean, List<WriteDraft>> byPrivacy = new TreeMap<>();
                    for (Line line : lines) {
                        try {
                            if (InputText.isBlank(
                                    guard.write(call, line.draft()).content())) {
                                throw Problem.invalid("text", "holds nothing that the guards let through");
                            }
                            byPrivacy
                                    .computeIfAbsent(line.wasPrivate(), key -> new ArrayList<>())
                                    .add(line.draft());
                        } catch (Problem refused) {
                            refusals.add(new Refusal(line.number(), refused.message()));
                        }
                    }
                    return Flux.fromIterable(byPrivacy.entrySet())
                            .concatMap(alike -> Mono.defer(() -> captures.add(call, alike.getValue(), alike.getKey()))
                                    .subscribeOn(Schedulers.boundedElastic()))
                            .then(Mono.just(refusals));
                })
                .subscribeOn(Schedulers.boundedElastic());
    }
}
