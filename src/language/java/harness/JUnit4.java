package gradeline;

import java.io.IOException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;

/** Runs tests of JUnit 4, and those of JUnit 3, which it includes. */
public final class JUnit4 extends Tests {
    private JUnit4(String jobFile) throws IOException {
        super(jobFile);
    }

    public static void main(String[] args) throws IOException {
        new JUnit4(args[0]).serve();
    }

    @Override
    boolean isMistakeInTest(Throwable error) {
        return error instanceof InvalidTest;
    }

    /** JUnit found the class unfit before it started any test. */
    private static final class InvalidTest extends Exception {
        private static final long serialVersionUID = 1;

        InvalidTest(Throwable cause) {
            super(cause.getMessage(), cause);
        }
    }

    @Override
    void list(Class<?> root, Map<String, String> tests) {
        for (Description leaf : leaves(Request.aClass(root).getRunner().getDescription())) {
            if (!standsForClass(leaf) && !leaf.getClassName().startsWith("junit.")) {
                tests.put(testOf(leaf), details(testOf(leaf), null, null));
            } else if (leaf.getClassName().equals(root.getName())) {
                // Its rows may need a program. If they do not, running it will tell what is wrong.
                List<Method> methods = new ArrayList<>(List.of(root.getMethods()));
                methods.addAll(List.of(root.getDeclaredMethods()));
                methods.removeIf(method -> !method.isAnnotationPresent(Test.class));
                methods.stream()
                        .map(method -> nameOf(root.getName()) + "." + method.getName())
                        .sorted()
                        .forEach(test -> tests.put(test, details(test, null, null)));
            }
        }
    }

    @Override
    boolean run(Class<?> root, String test, Predicate<String> isWanted, Result result) {
        Runner whole = Request.aClass(root).getRunner();
        List<Description> chosen = new ArrayList<>();
        List<Description> earlier = new ArrayList<>();
        for (Description leaf : leaves(whole.getDescription())) {
            boolean isItsClass = test.substring(0, test.lastIndexOf('.')).equals(nameOf(leaf.getClassName()));
            if (standsForClass(leaf) ? isItsClass : testOf(leaf).equals(test)) {
                chosen.addAll(earlier);
                chosen.add(leaf);
                earlier.clear();
            } else if (!standsForClass(leaf) && isWanted.test(testOf(leaf))) {
                earlier.add(leaf);
            }
        }
        if (!chosen.isEmpty()) {
            RunNotifier notifier = new RunNotifier();
            notifier.addListener(new Listener(test, result));
            Request.runner(whole).filterWith(new Chosen(chosen)).getRunner().run(notifier);
        }
        return !chosen.isEmpty();
    }

    private static List<Description> leaves(Description description) {
        List<Description> leaves = new ArrayList<>(description.isTest() ? List.of(description) : List.of());
        for (Description child : description.getChildren()) {
            leaves.addAll(leaves(child));
        }
        return leaves;
    }

    /** A row of a parameterised test is named as in `fees[2]`. */
    private static String testOf(Description leaf) {
        return nameOf(leaf.getClassName()) + "." + leaf.getMethodName().replaceFirst("(?s)(?<=\\w)[\\[(].*", "");
    }

    /** JUnit does not describe the tests of a class that it ignores or finds unfit. */
    private static boolean standsForClass(Description description) {
        return description.getMethodName() == null || description.getMethodName().equals("initializationError");
    }

    private static final class Chosen extends Filter {
        private final List<Description> tests;

        Chosen(List<Description> tests) {
            this.tests = tests;
        }

        @Override
        public boolean shouldRun(Description description) {
            return !Collections.disjoint(tests, leaves(description));
        }

        @Override
        public String describe() {
            return "the chosen tests";
        }
    }

    private final class Listener extends RunListener {
        private final String test;
        private final Result result;

        Listener(String test, Result result) {
            this.test = test;
            this.result = result;
        }

        /** What befalls the class, as in a method with @BeforeClass, befalls the test. */
        private boolean concerns(Description part) {
            return standsForClass(part) || testOf(part).equals(test);
        }

        @Override
        public void testFinished(Description part) {
            result.passed += concerns(part) && !result.skipped.containsKey(part.getMethodName()) ? 1 : 0;
        }

        @Override
        public void testFailure(Failure failure) {
            String row = failure.getDescription().getMethodName();
            if ("initializationError".equals(row)) {
                result.fail(new InvalidTest(failure.getException()), null);
            } else if (concerns(failure.getDescription())) {
                result.fail(failure.getException(), test.endsWith("." + row) ? null : row);
            }
        }

        @Override
        public void testAssumptionFailure(Failure failure) {
            if (concerns(failure.getDescription())) {
                result.assume(failure.getException(), failure.getDescription().getMethodName());
            }
        }

        @Override
        public void testIgnored(Description part) {
            if (concerns(part)) {
                result.skipped.put(part.getMethodName(), "@Ignore");
            }
        }
    }
}
