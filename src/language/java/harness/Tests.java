package gradeline;

import java.io.IOException;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;

/** The harness for tests, as far as it is the same in both versions of JUnit. */
abstract class Tests extends Harness {
    /** How the rows of one test went. */
    static final class Result {
        int started;
        Throwable failure;
        /** The name of the row that failed, in a test that has several. */
        String row;
        String disabled;
        String assumption;

        void fail(Throwable error, String name) {
            if (failure == null) {
                failure = error;
                row = name;
            }
        }
    }

    Tests(String jobFile) throws IOException {
        super(jobFile);
    }

    /** With `afterEarlier`, the tests that come before it in its class are run first. */
    abstract Result run(Class<?> type, String method, boolean afterEarlier) throws Exception;

    /** Whether the class fixes the order of its tests, so that one may build on another. */
    abstract boolean isOrdered(Class<?> type);

    /** Whether JUnit refused the test itself, whatever the program is. */
    abstract boolean isMistakeInTest(Throwable error);

    @Override
    final String answer(Node request) throws Exception {
        Node misfit = request.part("misfit");
        if (misfit != null) {
            return doesNotCompile(misfit.value(), misfit.part(1).text);
        }
        String method = request.part("method").value();
        Result result;
        boolean isOrdered;
        Misfit.first = null;
        try (URLClassLoader loader = newTestLoader()) {
            Class<?> type = loader.loadClass(request.part("class").value());
            result = run(type, method, false);
            isOrdered = job.part("ordered") != null || isOrdered(type);
        }
        if (Misfit.first != null) {
            return doesNotCompile(Misfit.first.getMessage(), Misfit.first.line);
        }
        if (result.failure != null && isOrdered) {
            try (URLClassLoader loader = newTestLoader()) {
                result = run(loader.loadClass(request.part("class").value()), method, true);
            }
            // A missing method may have kept an earlier test from doing its part.
            if (result.failure != null && Misfit.first != null) {
                return doesNotCompile(Misfit.first.getMessage(), Misfit.first.line);
            }
        }
        return event(result);
    }

    /** Maven and Gradle enable `assert` too, and a test that uses it would else always pass. */
    private URLClassLoader newTestLoader() throws IOException {
        URLClassLoader loader = newLoader();
        loader.setDefaultAssertionStatus(true);
        return loader;
    }

    private static String doesNotCompile(String error, String line) {
        return tested("does-not-compile", Json.object("error", Json.text(error), "line", Json.text(line)));
    }

    private static String tested(String result, String details) {
        return Json.object("tested", Json.object(result, details));
    }

    private String event(Result result) {
        if (result.failure != null) {
            return failed(result);
        } else if (result.disabled != null) {
            return tested("skipped", Json.text(result.disabled));
        } else if (result.assumption != null && job.part("control") == null) {
            // The control run asks only whether the test is disabled for every program.
            return tested("skipped", Json.text(result.assumption));
        } else if (result.started == 0 && result.assumption == null) {
            return Json.fault("bad-request", "JUnit does not take it for a test, as when it is private or static");
        }
        return Json.object("tested", Json.text("passed"));
    }

    private String failed(Result result) {
        Throwable error = result.failure;
        List<Throwable> chain = new ArrayList<>();
        for (Throwable cause = error; cause != null && !chain.contains(cause); cause = cause.getCause()) {
            chain.add(cause);
        }
        boolean isInProgram = false;
        StackTraceElement frame = null;
        for (Throwable cause : chain) {
            isInProgram |= frameIn("own", cause) != null;
            frame = frame == null ? frameIn("tests", cause) : frame;
        }
        if (!isInProgram
                && (isMistakeInTest(error)
                        || error instanceof NoClassDefFoundError && error.getCause() instanceof ClassNotFoundException)) {
            return Json.fault("bad-request", error.getClass().getSimpleName() + ": " + messageOf(error));
        }
        Node lines = job.part("lines");
        boolean hasLine = frame != null && frame.getLineNumber() <= lines.parts.size();
        String line = hasLine ? lines.part(frame.getLineNumber() - 1).text : null;
        if (result.row != null) {
            line = (line == null ? "" : line + "\n") + "// in " + result.row;
        }
        return tested("failed", Json.object("error", describe(error), "line", Json.text(line), "has_started", "true"));
    }
}
