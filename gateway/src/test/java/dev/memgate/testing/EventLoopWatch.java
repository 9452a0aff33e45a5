package dev.memgate.testing;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import reactor.blockhound.BlockHound;
import reactor.blockhound.BlockingMethod;

/** Fails a test class during which an event loop blocked or a Netty buffer was found leaked. JUnit loads it by itself. */
public final class EventLoopWatch implements AfterAllCallback {

    static final Queue<AssertionError> FINDINGS = new ConcurrentLinkedQueue<>();

    /** Waits that come and go with timing: a class initialiser, a spin, and a lock that another thread has for a moment. */
    private static final Pattern BRIEF = Pattern.compile(
            ".*<clinit>|java.lang.Thread.(onSpinWait|yield)|java.util.concurrent.locks.(Reentrant|Stamped).*");

    static {
        // Noted rather than thrown: the gateway would turn the error into a 500, or a worker would swallow it.
        BlockHound.builder()
                .loadIntegrations()
                .blockingMethodCallback(EventLoopWatch::note)
                // Reads /dev/urandom, which never waits.
                .allowBlockingCallsInside("java.security.SecureRandom", "nextBytes")
                .allowBlockingCallsInside("java.lang.ClassLoader", "loadClass")
                .install();
    }

    private static void note(BlockingMethod method) {
        var finding = new AssertionError(Thread.currentThread().getName() + " blocked in " + method);
        if (Arrays.stream(finding.getStackTrace())
                .noneMatch(frame -> BRIEF.matcher(frame.getClassName() + "." + frame.getMethodName())
                        .matches())) {
            FINDINGS.add(finding);
        }
    }

    static List<AssertionError> takeFindings() {
        return Stream.generate(FINDINGS::poll).takeWhile(Objects::nonNull).toList();
    }

    @Override
    public void afterAll(ExtensionContext context) {
        List<AssertionError> findings = takeFindings();
        if (!findings.isEmpty()) {
            findings.stream().skip(1).limit(5).forEach(findings.get(0)::addSuppressed);
            throw findings.get(0);
        }
    }
}
