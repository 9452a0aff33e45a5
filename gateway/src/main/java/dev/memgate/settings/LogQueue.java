package dev.memgate.settings;

import ch.qos.logback.classic.AsyncAppender;
import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.core.Appender;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.LoggerFactory;

/**
 * Leaves the writing of log lines to a thread of its own. A pipe blocks once its reader has stalled, and an event loop
 * that wrote to it would take every call down with it. Lines that do not fit are dropped and counted.
 */
public final class LogQueue extends AsyncAppender {

    private static final int LINES = 10_000;

    private static final Logger log = (Logger) LoggerFactory.getLogger(LogQueue.class);
    private static final AtomicLong droppedInAll = new AtomicLong();

    private long droppedSinceNotice;

    private LogQueue(Appender<ILoggingEvent> output) {
        setContext(log.getLoggerContext());
        setName(output.getName());
        setQueueSize(LINES);
        setDiscardingThreshold(0);
        setNeverBlock(true);
        addAppender(output);
    }

    /** Puts a queue before each of the log's outputs that has none. Spring Boot's shutdown hook gives it a second to empty. */
    static void install() {
        Logger root = log.getLoggerContext().getLogger(Logger.ROOT_LOGGER_NAME);
        List<Appender<ILoggingEvent>> outputs = new ArrayList<>();
        root.iteratorForAppenders().forEachRemaining(outputs::add);
        outputs.removeIf(LogQueue.class::isInstance);
        for (Appender<ILoggingEvent> output : outputs) {
            var queue = new LogQueue(output);
            queue.start();
            root.addAppender(queue);
            root.detachAppender(output);
        }
    }

    public static long dropped() {
        return droppedInAll.get();
    }

    @Override
    protected synchronized void append(ILoggingEvent event) {
        // After a gap, waits until the reader has caught up well, or one that is merely slow would get a notice for
        // each line.
        if (getRemainingCapacity() <= (droppedSinceNotice == 0 ? 0 : LINES / 2)) {
            droppedSinceNotice++;
            droppedInAll.incrementAndGet();
            return;
        }
        if (droppedSinceNotice > 0) {
            String notice = "Dropped " + droppedSinceNotice + " lines here, because the log was not read in time";
            super.append(new LoggingEvent(Logger.FQCN, log, Level.WARN, notice, null, null));
            droppedSinceNotice = 0;
        }
        super.append(event);
    }
}
