package dev.memgate.audit;

import dev.memgate.input.Json;
import dev.memgate.testing.Gateway;
import java.util.ArrayList;
import java.util.List;
import reactor.core.publisher.Flux;
import tools.jackson.databind.JsonNode;

/** One gateway's chain, as tests write and export it. */
record Chain(Gateway gateway) {

    private static final AuditActor ANA = Events.actor("chain", "ana");

    /** Records and seals events that returned doc-0, doc-1 and so on. */
    void record(int count) {
        Flux.range(0, count)
                .concatMap(i -> gateway.bean(AuditLog.class).record(Events.recall(ANA, "doc-" + i)))
                .blockLast();
        gateway.bean(AuditSealer.class).seal().block();
    }

    ChainLink head() {
        gateway.bean(AuditSealer.class).seal().block();
        return gateway.bean(AuditSealer.class).head().block().link();
    }

    List<String> export(String cursor) {
        List<String> pieces = gateway.bean(ChainExport.class)
                .open(cursor)
                .flatMapMany(text -> text)
                .collectList()
                .block();
        return new ArrayList<>(String.join("", pieces).lines().toList());
    }

    static JsonNode json(String line) {
        return Json.MAPPER.readTree(line);
    }
}
