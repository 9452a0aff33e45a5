package dev.memgate.http;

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

    private EventLoops() {}
}
