package gradeline;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.junit.platform.commons.JUnitException;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.opentest4j.MultipleFailuresError;

/** Runs tests of JUnit 5. */
public final class JUnit5 extends Tests {
    /** It is made before any class of the program's can be found, so none can add a listener or an engine. */
    private final Launcher launcher = LauncherFactory.create();

    private JUnit5(String jobFile) throws IOException {
        super(jobFile);
    }

    public static void main(String[] args) throws IOException {
        new JUnit5(args[0]).serve();
    }

    @Override
    boolean isMistakeInTest(Throwable error) {
        return error instanceof JUnitException;
    }

    @Override
    void list(Class<?> root, Map<String, String> tests) {
        visit(root, (name, test) -> {
            String shown = test.getDisplayName();
            boolean hasTitle = !shown.startsWith(name.substring(name.lastIndexOf('.') + 1));
            String points = test.getTags()
                                    .stream()
                                    .map(tag -> tag.getName())
                                    .filter(tag -> tag.startsWith("points="))
                                    .map(tag -> tag.substring(tag.indexOf('=') + 1))
                                    .findFirst()
                                    .orElse(null);
            tests.putIfAbsent(name, details(name, hasTitle ? shown : null, points));
        });
    }

    @Override
    boolean run(Class<?> root, String test, Predicate<String> isWanted, Result result) {
        List<String> own = new ArrayList<>();
        List<String> chosen = new ArrayList<>();
        visit(root, (name, method) -> {
            if (name.equals(test) || own.isEmpty() && isWanted.test(name)) {
                (name.equals(test) ? own : chosen).add(method.getUniqueId());
            }
        });
        chosen.addAll(own);
        if (!own.isEmpty()) {
            launcher.execute(request(root, chosen::contains), new Listener(own, result));
        }
        return !own.isEmpty();
    }

    private static LauncherDiscoveryRequest request(Class<?> root, Predicate<String> isChosen) {
        PostDiscoveryFilter filter = test -> FilterResult.includedIf(isChosen.test(test.getUniqueId().toString()));
        return LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectClass(root))
                .filters(filter, EngineFilter.excludeEngines("junit-platform-suite"))
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                .configurationParameter("junit.jupiter.extensions.autodetection.enabled", "false")
                .configurationParameter("junit.jupiter.execution.order.random.seed", "1")
                .build();
    }

    /** Each test method with its name, in the order in which JUnit runs them. */
    private void visit(Class<?> root, BiConsumer<String, TestIdentifier> visitor) {
        TestPlan plan = launcher.discover(request(root, id -> true));
        for (TestIdentifier engine : plan.getRoots()) {
            for (TestIdentifier test : plan.getDescendants(engine)) {
                if (test.getSource().orElse(null) instanceof MethodSource) {
                    visitor.accept(pathOf(test, plan), test);
                }
            }
        }
    }

    /** A nested class may be inherited, so it is named after the class that runs it. */
    private static String pathOf(TestIdentifier test, TestPlan plan) {
        String outer = plan.getParent(test).map(parent -> pathOf(parent, plan)).orElse("");
        Object source = test.getSource().orElse(null);
        if (source instanceof ClassSource) {
            String name = nameOf(((ClassSource) source).getClassName());
            return outer.isEmpty() ? name : outer + "." + name.substring(name.lastIndexOf('.') + 1);
        }
        return source instanceof MethodSource ? outer + "." + ((MethodSource) source).getMethodName() : outer;
    }

    private final class Listener implements TestExecutionListener {
        private final List<String> ids;
        private final Result result;

        Listener(List<String> ids, Result result) {
            this.ids = ids;
            this.result = result;
        }

        /** What befalls its rows, or its class, as in a method with @BeforeAll, befalls the test. */
        private boolean concerns(TestIdentifier part) {
            return ids.stream().anyMatch(id -> id.startsWith(part.getUniqueId()) || part.getUniqueId().startsWith(id));
        }

        @Override
        public void executionSkipped(TestIdentifier part, String reason) {
            if (concerns(part)) {
                result.skipped.put(part.getLegacyReportingName(), reason);
            }
        }

        @Override
        public void executionFinished(TestIdentifier part, TestExecutionResult outcome) {
            if (!concerns(part)) {
                return;
            }
            Throwable error = outcome.getThrowable().orElse(new AssertionError());
            // The error of assertAll only lists others, and has none of their lines.
            while (error instanceof MultipleFailuresError && ((MultipleFailuresError) error).hasFailures()) {
                error = ((MultipleFailuresError) error).getFailures().get(0);
            }
            if (outcome.getStatus() == TestExecutionResult.Status.FAILED) {
                boolean isRow = part.getUniqueId().matches(".*:#\\d+]");
                result.fail(error, isRow ? part.getDisplayName() : null);
            } else if (outcome.getStatus() == TestExecutionResult.Status.ABORTED) {
                result.assume(error, part.getLegacyReportingName());
            } else if (part.isTest()) {
                result.passed++;
            }
        }
    }
}
