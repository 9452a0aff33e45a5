package dev.memgate.limit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.memgate.http.FailureReports;
import dev.memgate.jobs.Job;
import dev.memgate.jobs.JobOwner;
import dev.memgate.settings.BadSetting;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisNoScriptException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.codec.Base16;
import io.lettuce.core.codec.StringCodec;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import lombok.extern.slf4j.Slf4j;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.io.ClassPathResource;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Runs scripts on the server that replicas share. No call fails or waits long because of it: at the first failure the
 * connection is dropped, scripts give no answer, and a new connection is tried every second.
 */
@Component
@Slf4j
public final class SharedRedis implements JobOwner, AutoCloseable {

    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final Duration CONNECT_PATIENCE = Duration.ofSeconds(5);

    /** A write, since a server that is read-only or out of memory still answers a ping. */
    private static final Script PROBE = Script.of("return {redis.call('SET', KEYS[1], '', 'EX', 60).ok}");

    /** Lua source and its SHA-1, by which the server knows it once it has seen it. */
    record Script(String source, String digest) {

        static Script of(String source) {
            return new Script(source, Base16.digest(source.getBytes(UTF_8)));
        }

        static Script named(String file) {
            try {
                return of(new ClassPathResource(file, SharedRedis.class).getContentAsString(UTF_8));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private final Duration timeout;
    private final @Nullable RedisClient client;
    private final AtomicReference<@Nullable StatefulRedisConnection<String, String>> current = new AtomicReference<>();
    private final AtomicBoolean alerted = new AtomicBoolean();
    private final List<Job> jobs = new CopyOnWriteArrayList<>();

    public SharedRedis(RedisSettings settings, MeterRegistry meters) {
        this.timeout = settings.timeout();
        if (settings.url() == null) {
            this.client = null;
            return;
        }
        RedisURI address = RedisSettings.parse(settings.url());
        // Lettuce holds commands to this time too, so it must not be shorter than the configured one.
        address.setTimeout(Collections.max(List.of(CONNECT_PATIENCE, timeout)));
        this.client = RedisClient.create();
        client.setOptions(ClientOptions.builder().autoReconnect(false).build());
        Gauge.builder("memgate.redis.up", () -> isUp() ? 1 : 0).register(meters);
        connectAtStart(address);
        everySecond(Mono.defer(() -> isUp()
                ? run(PROBE, List.of("memgate:probe")).then()
                : connect(address).doOnError(this::alert).onErrorComplete()));
    }

    /** False also when no server is configured. */
    boolean isUp() {
        return current.get() != null;
    }

    /** The script's reply, or nothing while the server cannot be used. */
    Mono<List<Object>> run(Script script, List<String> keys, Object... arguments) {
        return Mono.defer(() -> {
            StatefulRedisConnection<String, String> connection = current.get();
            if (connection == null) {
                return Mono.empty();
            }
            return evaluate(connection, script, keys, arguments)
                    .timeout(timeout)
                    .onErrorResume(failure -> {
                        if (current.compareAndSet(connection, null)) {
                            alert(failure);
                            discard(connection);
                        }
                        return Mono.empty();
                    });
        });
    }

    /** Adds a job, if a server is configured. Call it while beans are being made, before the scheduler starts. */
    void everySecond(Mono<Void> job) {
        if (client != null) {
            jobs.add(Job.every(SECOND, "keep in step with Redis", () -> job));
        }
    }

    @Override
    public List<Job> jobs() {
        return jobs;
    }

    @Override
    public void close() {

        current.set(null);
        if (client != null) {
            client.shutdown(Duration.ZERO, CONNECT_PATIENCE);
        }
    }

    /** A replica must be able to start during an outage, but a wrong password is a wrong setting. */
    private void connectAtStart(RedisURI address) {
        try {
            connect(address).block();
        } catch (RuntimeException failure) {
            if (List.of("WRONGPASS", "NOAUTH", "NOPERM", "ERR").contains(errorCode(failure))) {
                close();
                throw new BadSetting(
                        RedisSettings.VARIABLE,
                        "names a server that refuses the gateway with %s: check its user, password and database"
                                .formatted(errorCode(failure)));
            }
            alert(failure);
        }
    }

    private Mono<Void> connect(RedisURI address) {
        return Mono.fromCompletionStage(() -> requireNonNull(client).connectAsync(StringCodec.UTF8, address))
                // Resolving the host's name may block.
                .subscribeOn(Schedulers.boundedElastic())
                .flatMap(connection -> evaluate(connection, PROBE, List.of("memgate:probe"))
                        .timeout(CONNECT_PATIENCE)
                        .doOnError(failure -> discard(connection))
                        .doOnNext(answered -> current.set(connection)))
                .doOnNext(answered -> {
                    if (alerted.compareAndSet(true, false)) {
                        log.info("Redis is back, and limits are shared again");
                    }
                })
                .then();
    }

    private static Mono<List<Object>> evaluate(
            StatefulRedisConnection<String, String> connection, Script script, List<String> keys, Object... arguments) {
        RedisAsyncCommands<String, String> commands = connection.async();
        String[] names = keys.toArray(String[]::new);
        String[] values = Arrays.stream(arguments).map(Object::toString).toArray(String[]::new);
        return Mono.<List<Object>>fromCompletionStage(
                        () -> commands.evalsha(script.digest(), ScriptOutputType.MULTI, names, values))
                .onErrorResume(
                        RedisNoScriptException.class,
                        unseen -> Mono.fromCompletionStage(
                                commands.eval(script.source(), ScriptOutputType.MULTI, names, values)));
    }

    private static void discard(StatefulRedisConnection<String, String> connection) {
        Mono.fromFuture(connection.closeAsync()).onErrorComplete().subscribe();
    }

    private void alert(Throwable failure) {
        if (alerted.compareAndSet(false, true)) {
            log.atError()
                    .addKeyValue("alert", "redis_down")
                    .log(
                            "Alert redis_down: this replica counts limits by itself until Redis answers: {} {}",
                            FailureReports.describe(failure),
                            errorCode(failure));
        }
    }

    /** The first word of the server's refusal. The rest can quote a command, and so a password. */
    private static String errorCode(Throwable failure) {
        return NestedExceptionUtils.getMostSpecificCause(failure) instanceof RedisCommandExecutionException refusal
                ? String.valueOf(refusal.getMessage()).replaceFirst("(?s)[^A-Z].*", "")
                : "";
    }
}
