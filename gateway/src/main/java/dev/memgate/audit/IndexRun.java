package dev.memgate.audit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * The index of some consecutive events, while it is being built: for each key, the events that have it. A receipt's key,
 * which says that the event gave out a document or a side's text, also has each event's time and caller, so an exposure
 * list reads no block.
 */
final class IndexRun {

    /** A key and an event's place in the run share a long. */
    private static final int PLACE_BITS = 16;

    /** What an event adds to a run's weight at the least. So a run of less than 2^20 has room for its events' places. */
    private static final int LEAST_WEIGHT = 16;

    /** PostgreSQL keeps a row of this size in line, four to a page. A key with many events has a longer page to itself. */
    private static final int PAGE_BYTES = 1960;

    /** Told of each event under a key. The time and the caller are 0 unless the key is a receipt's. */
    interface Postings {
        void accept(long key, int place, long micros, int caller);
    }

    /** @param entries for each key, its distance from the last, the number of its events, and each as it differs from the last */
    record Page(long firstKey, long lastKey, String entries) {}

    private long[] postings = new long[256];
    private long[] times = new long[64];
    private int[] callers = new int[64];
    private int size;
    private int events;

    /** The index keeps 47 bits of a term's key, and one to tell a receipt. */
    static long key(long termKey, boolean receipt) {
        return ((termKey >> PLACE_BITS) & ~1L) | (receipt ? 1 : 0);
    }

    static void read(String entries, Postings postings) {
        PackedBytes page = PackedBytes.ofBase64(entries);
        long key = 0;
        long micros = 0;
        while (page.buffer().isReadable()) {
            key += page.readNumber();
            int place = 0;
            for (long left = page.readNumber(); left > 0; left--) {
                place += (int) page.readNumber();
                if (isReceipt(key)) {
                    micros += page.readDifference();
                    postings.accept(key, place, micros, (int) page.readNumber());
                } else {
                    postings.accept(key, place, 0, 0);
                }
            }
        }
    }

    void add(long key, int place, long micros, int caller) {
        if (size == postings.length) {
            postings = Arrays.copyOf(postings, size * 2);
        }
        postings[size++] = (key << PLACE_BITS) | Objects.checkIndex(place, 1 << PLACE_BITS);
        events = Math.max(events, place + 1);
        if (isReceipt(key)) {
            if (place >= times.length) {
                times = Arrays.copyOf(times, place * 2);
                callers = Arrays.copyOf(callers, place * 2);
            }
            times[place] = micros;
            callers[place] = caller;
        }
    }

    /** A measure of the memory that merging it takes. */
    int weight() {
        return Math.max(size, events * LEAST_WEIGHT);
    }

    List<Page> pages() {
        Arrays.sort(postings, 0, size);
        var pages = new ArrayList<Page>();
        for (int first = 0; first < size; ) {
            first = addPage(first, pages);
        }
        return pages;
    }

    /** Fills a page from one posting on, and gives the first that it had no room for. */
    private int addPage(int first, List<Page> pages) {
        PackedBytes page = PackedBytes.empty();
        long micros = 0;
        int from = first;
        while (from < size) {
            int to = from + 1;
            while (to < size && keyAt(to) == keyAt(from)) {
                to++;
            }
            int written = page.buffer().writerIndex();
            page.writeNumber(keyAt(from) - (from == first ? 0 : keyAt(from - 1)));
            page.writeNumber(to - from);
            for (int i = from; i < to; i++) {
                page.writeNumber(placeAt(i) - (i == from ? 0 : placeAt(i - 1)));
                if (isReceipt(keyAt(i))) {
                    page.writeDifference(times[placeAt(i)] - micros);
                    page.writeNumber(callers[placeAt(i)]);
                    micros = times[placeAt(i)];
                }
            }
            if (from > first && page.buffer().writerIndex() > PAGE_BYTES) {
                page.buffer().writerIndex(written);
                break;
            }
            from = to;
        }
        pages.add(new Page(keyAt(first), keyAt(from - 1), page.base64()));
        return from;
    }

    private long keyAt(int index) {
        return postings[index] >> PLACE_BITS;
    }

    private int placeAt(int index) {
        return (int) postings[index] & ((1 << PLACE_BITS) - 1);
    }

    private static boolean isReceipt(long key) {
        return (key & 1) == 1;
    }
}
