package dev.memgate.operations;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.http.HttpReplies;
import dev.memgate.http.RequestBodies;
import dev.memgate.input.Json;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/** Routes that do just one thing with the database, for tests of what surrounds every route. Not component-scanned. */
@Order(Ordered.HIGHEST_PRECEDENCE + 10)
public class TrialRoutes implements WebFilter {

    /** A test that holds this advisory lock keeps {@code /trial/wait} in flight. */
    public static final int LOCK = 4242;

    private final DatabaseClient database;
    private final TransactionalOperator transactions;

    TrialRoutes(DatabaseClient database, TransactionalOperator transactions) {
        this.database = database;
        this.transactions = transactions;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        Mono<Void> work = switch (exchange.getRequest().getPath().value()) {
            case "/trial/query" -> database.sql("select 1").then();
            case "/trial/transaction" -> database.sql("select 1").then().as(transactions::transactional);
            case "/trial/wait" ->
                database.sql("select pg_advisory_xact_lock(" + LOCK + ")").then();
            case "/trial/bind" ->
                body(exchange)
                        .flatMap(text -> database.sql("select cast(:text as uuid)")
                                .bind("text", text)
                                .then());
            case "/trial/throw" -> body(exchange).flatMap(text -> Mono.error(new IllegalStateException(text)));
            default -> null;
        };
        return work == null
                ? chain.filter(exchange)
                : work.then(Mono.defer(() -> HttpReplies.json(exchange, 200, Json.object())));
    }

    private static Mono<String> body(ServerWebExchange exchange) {
        return RequestBodies.read(exchange.getRequest(), 1000).map(bytes -> new String(bytes, UTF_8));
    }
}
