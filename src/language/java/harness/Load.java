package gradeline;

import java.time.Duration;
import java.util.Set;

/** Tells a test that was too slow from one that ran into JUnit's timeout, which counts real time, by waiting for a processor. */
final class Load {
    private static final long MOST_MAKE_UP_NANOS = 1_000_000_000;

    private final long began = System.nanoTime();
    private final long usedBefore = used();
    private final Set<Thread> earlier = Thread.getAllStackTraces().keySet();

    /** A test that is still running gets the time that it waited, and is too slow if it then runs on. */
    boolean explains(Throwable failure) throws InterruptedException {
        String message = String.valueOf(failure.getMessage());
        long own = used() - usedBefore;
        long waited = System.nanoTime() - began - own;
        if (usedBefore == 0 || waited < own || !(message.contains("timed out after") || message.contains("exceeded timeout of"))) {
            return false;
        }
        long end = used() + Math.min(waited, MOST_MAKE_UP_NANOS);
        while (isAtWork() && used() < end) {
            Thread.sleep(10);
        }
        return !isAtWork();
    }

    private boolean isAtWork() {
        return Thread.getAllStackTraces().keySet().stream().anyMatch(it -> !earlier.contains(it) && it.getState() == Thread.State.RUNNABLE);
    }

    private static long used() {
        return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO).toNanos();
    }
}
