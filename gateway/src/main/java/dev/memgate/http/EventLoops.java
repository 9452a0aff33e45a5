package dev.memgate.http;

import io.netty.util.concurrent.EventExecutor;
import java.util.List;
import java.util.Optional;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import reactor.netty.resources.LoopResources;

/**
 * The threads of the server, the upstreams' clients and the database's connections alike. A set for each would hand every
 * call from thread to thread, and leave the compiler too small a share of a few cores. They end with the JVM, so that
 * workers can still finish after the server has stopped.
 */
public final class EventLoops {

    /** A thread of its own, since a loop accepts only a few connections in a turn, and a busy one makes few turns. */
    private static final int ACCEPTORS = 1;

    public static final LoopResources SHARED = LoopResources.create(
            "loop", ACCEPTORS, Math.max(2, Runtime.getRuntime().availableProcessors()), true);

    private static final ThreadLocal<Optional<EventExecutor>> OF_THREAD = ThreadLocal.withInitial(
            () -> all().stream().filter(EventExecutor::inEventLoop).findFirst());

    private EventLoops() {}

    public static List<EventExecutor> all() {
        return StreamSupport.stream(
                        SHARED.onServer(LoopResources.DEFAULT_NATIVE).spliterator(), false)
                .toList();
    }

    /** Null on any other thread, such as a worker. */
    public static @Nullable EventExecutor current() {
        return OF_THREAD.get().orElse(null);
    }
}
