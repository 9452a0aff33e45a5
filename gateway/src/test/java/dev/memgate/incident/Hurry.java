package dev.memgate.incident;

import dev.memgate.testing.Gateway;

/** Lets another package's test do without the pause between read-backs. */
public final class Hurry {
    private Hurry() {}

    public static void readBack(Gateway gateway) {
        gateway.bean(PurgeReadBacks.class).checkNext().block();
    }
}
