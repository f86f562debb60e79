//! JUnit files as `tests`.

use serde_json::json;

use crate::support::{check, edited, folder, has_tool, read, repo, run_in};

pub fn has_junit() -> bool {
    has_tool("javac")
        && has_tool("/usr/share/java/junit4.jar")
        && has_tool("/usr/share/java/junit-platform-launcher.jar")
}

#[test]
fn the_example_grades_its_samples() {
    if has_junit() {
        let spec = repo("specs/examples/java-class");
        check(&spec, spec.join("faulty"))
            .loses(&["paying"])
            .explains("Paying the whole balance");
    }
}

const BOX: &str = "public class Box {
    static final int MOST = 9;
    int size() { return 0; }
    int grow(int by) { return by; }
    void open() {}
    void shut() {}
    void lock() {}
}";

const FOUR: &str = r#"import static org.junit.Assert.*;
import org.junit.*;
public class BoxTest {
    static final int LIMIT = Box.MOST;
    Box box;
    @Before public void make() { box = new Box(); }
    @Test public void size() { assertEquals(0, box.size()); }
    @Test public void grow() { assertEquals(2, box.grow(2)); }
    @Test public void limit() { assertEquals(9, LIMIT); }
    @Test(expected = Throwable.class) public void open() { box.open(); throw new Error(); }
    @Test(timeout = 500) public void shut() { box.shut(); }
    @Test public void lock() { box.lock(); }
    @Test public void secret() { assert box.size() == 0 : "the secret"; }
}"#;

/// An item for each test.
fn spec(top: &str, tests: &[&str]) -> String {
    let item = |test: &&str| {
        format!(
            "  - {{id: {test}, points: 1, hidden: {}, checks: [{{tests: BoxTest.java, only: {test}}}]}}\n",
            *test == "secret"
        )
    };
    format!(
        "format: 1\nprogram: Box.java\n{top}\nrubric:\n{}",
        String::from_iter(tests.iter().map(item))
    )
}

#[test]
fn each_fault_costs_only_the_tests_that_reach_it() {
    if !has_junit() {
        return;
    }
    let work = edited(
        BOX,
        &[
            ("public class", "package lab; public class"),
            ("static final int MOST = 9;", ""),
            ("int grow(int by)", "long grow(long by)"),
            ("void open() {}", ""),
            ("shut() {}", "shut() { while (true) {} }"),
            ("lock() {}", "lock() throws Exception {}"),
        ],
    );
    let tests = ["size", "grow", "limit", "open", "shut", "lock", "secret"];
    let folder = folder(&[
        ("gradeline.yaml", &*spec("", &tests)),
        ("BoxTest.java", FOUR),
        ("work/Box.java", &work),
        (
            "work/Test.java",
            "package lab; class Test { public static void main(String[] a) { new Box(); } }",
        ),
        (
            "work/BoxTest.java",
            "package lab; public class BoxTest { broken }",
        ),
    ]);
    check(folder.path(), folder.path().join("work"))
        .loses(&["limit", "open", "shut"])
        .explains("variable MOST")
        .explains("method open()")
        .explains("while (true)");
}

#[test]
fn a_test_that_no_program_can_run_is_withheld() {
    if !has_junit() {
        return;
    }
    let tests = edited(
        FOUR,
        &[
            ("box.grow(2)", "box.gorw(2)"),
            ("@Test public void lock", "@Ignore @Test public void lock"),
        ],
    );
    let folder = folder(&[
        (
            "gradeline.yaml",
            &*spec("solution: work", &["size", "grow", "lock"]),
        ),
        ("BoxTest.java", &tests),
        ("work/Box.java", BOX),
    ]);
    let graded = check(folder.path(), folder.path().join("work"));
    let statuses = Vec::from_iter(graded.items().iter().map(|item| &item["status"]));
    assert_eq!(
        json!(statuses),
        json!(["scored", "not-graded", "not-graded"]),
        "{}",
        graded.findings()
    );
}

#[test]
fn an_export_needs_no_solution_and_weighs_tests_by_their_tags() {
    if !has_junit() {
        return;
    }
    let tests = r#"import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class BoxTest {
    static Box box;
    @Test @Order(1) void make() { box = new Box(); }
    @Test @Order(2) @Tag("points=5") void builds_on_make() { assertEquals(0, box.size()); }
    @Nested class Doors {
        @Test @Tag("points=2") void open() { new Box().open(); }
        @Test void shut() { new Box().shut(); }
        @Test void lock() { new Box().lock(); }
    }
}"#;
    let spec = "format: 1\nprogram: Box.java\nsolution: right\nrubric: [{id: all, points: 10, checks: [{tests: BoxTest.java}]}]";
    let work = edited(
        BOX,
        &[
            ("void open() {}", ""),
            ("shut() {}", "shut() { System.exit(0); }"),
        ],
    );
    let folder = folder(&[
        ("gradeline.yaml", spec),
        ("BoxTest.java", tests),
        ("right/Box.java", BOX),
        ("work/Box.java", &work),
    ]);
    run_in(&folder, &["export", ".", "--for", "gitlab", "--out", "out"]).exits(0);
    let out = folder.path().join("out/student-repo");
    assert!(read(out.join(".gitlab-ci.yml")).contains("default-jdk-headless junit5"));
    let graded = check(out.join(".gradeline/spec"), folder.path().join("work"));
    assert_eq!(graded.0["score"], json!(7), "{}", graded.findings());
}

#[test]
fn a_hang_and_a_crash_within_assert_all_name_their_lines() {
    if !has_junit() {
        return;
    }
    let tests = "import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
class BoxTest {
    @Test void shut() { new Box().shut(); }
    @Test void size() { assertAll(() -> assertEquals(0, new Box().size())); }
}";
    let edits = [
        ("shut() {}", "shut() { while (true) {} }"),
        ("return 0;", "return (new int[0])[0];"),
    ];
    let folder = folder(&[
        ("gradeline.yaml", &*spec("", &["shut", "size"])),
        ("BoxTest.java", tests),
        ("work/Box.java", &edited(BOX, &edits)),
    ]);
    check(folder.path(), folder.path().join("work"))
        .loses(&["shut", "size"])
        .explains("shut() { while (true)")
        .explains("return (new int[0])");
}

#[test]
fn a_row_that_the_solution_skips_too_does_not_count() {
    if !has_junit() {
        return;
    }
    let tests = "import org.junit.jupiter.api.*;
import org.junit.jupiter.params.*;
import org.junit.jupiter.params.provider.*;
class BoxTest {
    @ParameterizedTest @ValueSource(ints = {-1, 1, 2}) void grow(int by) { Assumptions.assumeTrue(new Box().grow(by) > 0); }
}";
    let folder = folder(&[
        ("gradeline.yaml", &*spec("solution: right", &["grow"])),
        ("alone.yaml", &*spec("", &["grow"])),
        ("BoxTest.java", tests),
        ("right/Box.java", BOX),
        (
            "work/Box.java",
            &edited(BOX, &[("return by", "return by - 1")]),
        ),
    ]);
    let grade = |spec, work| check(folder.path().join(spec), folder.path().join(work));
    grade("gradeline.yaml", "right").scores(1);
    grade("gradeline.yaml", "work")
        .scores(0)
        .explains("skipped");
    assert_eq!(grade("alone.yaml", "right").0["status"], "needs-review");
}

#[test]
fn a_helper_may_find_by_reflection_the_class_that_it_is_named_after() {
    if !has_junit() {
        return;
    }
    let tests = "import tools.Box;
public class BoxTest { @org.junit.Test public void size() throws Exception { Box.find().getDeclaredMethod(\"size\"); } }";
    let helper = "package tools;
public class Box { public static Class<?> find() throws Exception { return Class.forName(Box.class.getSimpleName()); } }";
    let folder = folder(&[
        (
            "gradeline.yaml",
            &*spec("provide: {tools/Box.java: helper.java}", &["size"]),
        ),
        ("BoxTest.java", tests),
        ("helper.java", helper),
        ("work/Box.java", BOX),
        ("work/Draft.java", "class Draft { broken }"),
    ]);
    check(folder.path(), folder.path().join("work")).scores(1);
}
