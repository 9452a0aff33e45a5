package dev.memgate.http;

import java.util.concurrent.atomic.AtomicLong;
import lombok.RequiredArgsConstructor;

/** The bytes of heap that all requests of one member, of one team or of the process hold between them. */
@RequiredArgsConstructor
public final class HeapShare {

    /** The most that one body or reply is charged, so that the largest one allowed always fits a member's share. */
    static final long LARGEST_CHARGE = 72L << 20;

    static final long ROOM = Runtime.getRuntime().maxMemory() / 2;
    private static final long OF_MEMBER = Math.max(ROOM * 3 / 10, LARGEST_CHARGE + (4 << 20));
    private static final long OF_TEAM = Math.max(ROOM * 2 / 5, OF_MEMBER);

    public static final HeapShare PROCESS = new HeapShare(Math.max(ROOM, OF_TEAM * 5 / 4), "All requests");

    final AtomicLong held = new AtomicLong();
    final long limit;
    final String holders;

    public static HeapShare ofMember() {
        return new HeapShare(OF_MEMBER, "Your requests");
    }

    public static HeapShare ofTeam() {
        return new HeapShare(OF_TEAM, "Your team's requests");
    }

    public long held() {
        return held.get();
    }
}
