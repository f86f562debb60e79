package gradeline;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The harness for tests, as far as it is the same in both versions of JUnit. A test is named as in `Outer.Inner.method`. */
abstract class Tests extends Harness {
    /** How the rows of one test went. */
    final class Result {
        int passed;
        Throwable failure;
        /** The name of the row that failed, in a test that has several. */
        String row;
        /** JUnit refused the test itself. */
        boolean isRefused;
        /** The reason for each row that did not run. */
        final Map<String, String> skipped = new LinkedHashMap<>();

        void fail(Throwable error, String name) {
            if (failure == null) {
                failure = error;
                row = name;
            }
        }

        /** The control run asks only whether the test is disabled for every program. */
        void assume(Throwable error, String name) {
            if (job.part("control") == null) {
                skipped.put(name, messageOf(error));
            } else {
                passed++;
            }
        }
    }

    Tests(String jobFile) throws IOException {
        super(jobFile);
    }

    /** Adds the tests that JUnit finds in the class, each with its `details`. */
    abstract void list(Class<?> root, Map<String, String> tests);

    /** Runs the test after those of the earlier ones that are wanted. False if the class has no such test. */
    abstract boolean run(Class<?> root, String test, Predicate<String> isWanted, Result result);

    static String nameOf(String className) {
        return className.substring(className.lastIndexOf('.') + 1).replace('$', '.');
    }

    static String details(String test, String title, String points) {
        return Json.object("name", Json.text(test), "title", Json.text(title), "points", Json.text(points));
    }

    @Override
    final String answer(Node request) throws Exception {
        if (request.text.equals("list")) {
            return listing();
        }
        Node misfit = request.part("misfit");
        if (misfit != null) {
            return doesNotCompile(misfit.value(), misfit.part(1).text);
        }
        String test = request.value();
        boolean isOrdered = job.part("ordered") != null;
        Misfit.first = null;
        Load load = job.part("lines").texts().stream().anyMatch(line -> line.contains("imeout")) ? new Load() : null;
        Result result = attempt(test, earlier -> false);
        if (load != null && result.failure != null && load.explains(result.failure)) {
            return Json.fault("bad-request", "the machine was too busy for its timeout; grade it again when the load is lower");
        }
        if (Misfit.first == null && result.failure != null && (isOrdered || hasState())) {
            Predicate<String> isPicked = earlier -> isOrdered || job.part("picked").part(earlier) != null;
            Result again = attempt(test, isPicked.and(earlier -> job.part("stuck").part(earlier) == null));
            result = again.failure == null || isOrdered ? again : result;
            // A missing method may have kept an earlier test from doing its part.
            Misfit.first = again.failure != null && isOrdered ? Misfit.first : null;
        }
        return Misfit.first == null ? event(result) : doesNotCompile(Misfit.first.getMessage(), Misfit.first.line);
    }

    private String listing() throws Exception {
        Map<String, String> tests = new LinkedHashMap<>();
        try (URLClassLoader loader = newTestLoader()) {
            for (Class<?> root : roots(loader)) {
                list(root, tests);
            }
        }
        String framework = Json.text(job.part("framework").value());
        String details = Json.list(new ArrayList<>(tests.values()));
        return Json.object("listed", Json.object("framework", framework, "tests", Json.texts(tests.keySet()), "details", details));
    }

    private Result attempt(String test, Predicate<String> isWanted) throws Exception {
        Result result = new Result();
        restoreStreams();
        try (URLClassLoader loader = newTestLoader()) {
            List<Class<?>> roots = roots(loader);
            roots.sort(Comparator.comparing(root -> !test.startsWith(nameOf(root.getName()) + ".")));
            for (Class<?> root : roots) {
                if (run(root, test, isWanted, result)) {
                    break;
                }
            }
        } catch (OutOfMemoryError error) {
            // JUnit 5 does not catch it.
            makeRoom();
            result.fail(error, null);
        }
        return result;
    }

    /** The test file's classes that a runner can be given. */
    private List<Class<?>> roots(ClassLoader loader) throws ClassNotFoundException {
        List<Class<?>> roots = new ArrayList<>();
        for (String name : job.part("roots").texts()) {
            Class<?> type = loader.loadClass(name);
            boolean standsAlone = type.getEnclosingClass() == null || Modifier.isStatic(type.getModifiers());
            if (standsAlone && !Modifier.isAbstract(type.getModifiers())) {
                roots.add(type);
            }
        }
        return roots;
    }

    /** Whether one test can leave anything for the next in a static field. */
    private boolean hasState() throws Exception {
        try (URLClassLoader loader = newTestLoader()) {
            for (String name : job.part("classes").texts()) {
                for (Field field : loader.loadClass(name).getDeclaredFields()) {
                    boolean isPlain = field.getType().isPrimitive() || field.getType() == String.class;
                    boolean isConstant = Modifier.isFinal(field.getModifiers()) && isPlain || field.isEnumConstant();
                    if (Modifier.isStatic(field.getModifiers()) && !isConstant && !field.isSynthetic()) {
                        return true;
                    }
                }
            }
        }
        return false;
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
        } else if (!result.skipped.isEmpty() && result.passed > 0) {
            return tested("rows-skipped", Json.texts(result.skipped.keySet()));
        } else if (!result.skipped.isEmpty()) {
            return tested("skipped", Json.text(result.skipped.values().iterator().next()));
        } else if (result.passed == 0) {
            return Json.fault("bad-request", "JUnit runs nothing for it, as when it has no rows");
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
                && (result.isRefused || error instanceof NoClassDefFoundError && error.getCause() instanceof ClassNotFoundException)) {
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
