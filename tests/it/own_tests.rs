//! Students' own tests, run on the instructor's code.

use crate::support::{Graded, check_files, has_tool, read, run_in};

const SPEC: &str = "program: test_half.py
rubric: [{id: tests, points: 2, checks: {student_tests: test_half.py, correct: right, bugs: [floors, hangs]}}]
limits: {cpu: 1}";
const CODE: [(&str, &str); 3] = [
    ("right/half.py", "def half(n):\n    return n / 2  # SECRET"),
    (
        "floors/half.py",
        "def half(n):\n    return n // 2  # SECRET",
    ),
    (
        "hangs/half.py",
        "def half(n):\n    while n < 0:\n        pass\n    return n / 2",
    ),
];

fn grade(body: &str) -> (tempfile::TempDir, Graded) {
    let tests = format!(
        "import unittest\nfrom half import half\nclass T(unittest.TestCase):\n    def test_it(self):\n        {body}"
    );
    check_files(SPEC, &[("test_half.py", &tests)], &CODE, &[])
}

#[test]
fn each_bug_is_a_case_and_the_unnoticed_one_is_named() {
    grade("self.assertEqual(half(-3), -1.5)").1.scores(2);
    grade("self.assertEqual(half(-3), -1.5)\nunittest.main()")
        .1
        .scores(2);
    grade("self.assertEqual(half(3), 1.5)")
        .1
        .scores(1)
        .explains("the bug \\\"hangs\\\"");
}

#[test]
fn a_test_cannot_show_the_code_that_it_runs_on() {
    for body in [
        "print(open('half.py').read())",
        "self.fail(open('half.py').read())",
    ] {
        let (_, graded) = grade(body);
        assert!(!graded.scores(0).0.to_string().contains("SECRET"));
    }
}

#[test]
fn only_a_copy_for_staff_holds_the_code() {
    let (work, _) = grade("self.assertEqual(half(-3), -1.5)");
    run_in(&work, &["export", "gradeline.yaml", "--out", "copy"]).says("2 points are marked later");
    assert!(
        !work.path().join("copy/right").exists()
            && !read(work.path().join("copy/gradeline.yaml")).contains("floors")
    );
    run_in(
        &work,
        &[
            "export",
            "gradeline.yaml",
            "--for",
            "github",
            "--spec-repo",
            "a/b",
            "--out",
            "staff",
        ],
    )
    .exits(0);
    run_in(&work, &["check", "staff/spec-repo/spec", "work"])
        .exits(0)
        .says("2/2");
}

#[test]
fn junit_tests_may_count_on_those_before_them() {
    if !(has_tool("javac") && has_tool("/usr/share/java/junit4.jar")) {
        return;
    }
    let spec = "program: TicketTest.java
rubric: [{id: tests, points: 2, checks: {student_tests: TicketTest.java, correct: right, bugs: [stuck, unseen]}}]";
    let class = |next: &str| {
        format!("public class Ticket {{ static int last; static int next() {{ return {next}; }} }}")
    };
    let (right, stuck, unseen) = (class("++last"), class("1"), class("last++ % 2 + 1"));
    let code = [
        ("right/Ticket.java", &*right),
        ("stuck/Ticket.java", &stuck),
        ("unseen/Ticket.java", &unseen),
    ];
    let tests = "import org.junit.*; public class TicketTest {
    @Test public void a() { Assert.assertEquals(1, Ticket.next()); }
    @Test public void b() { Assert.assertEquals(2, Ticket.next()); } }";
    check_files(spec, &[("TicketTest.java", tests)], &code, &[])
        .1
        .scores(1);
}

#[test]
fn junit() {
    if !(has_tool("javac") && has_tool("/usr/share/java/junit4.jar")) {
        return;
    }
    let spec = "program: HalfTest.java
rubric: [{id: tests, points: 2, checks: {student_tests: HalfTest.java, correct: right, bugs: [floors, absolute]}}]";
    let class = |result: &str| {
        format!("public class Half {{ static double of(int n) {{ return {result}; }} }}")
    };
    let (right, floors, absolute) = (class("n / 2.0"), class("n / 2"), class("Math.abs(n) / 2.0"));
    let code = [
        ("right/Half.java", &*right),
        ("floors/Half.java", &floors),
        ("absolute/Half.java", &absolute),
    ];
    for (call, score) in [
        ("1.5, Half.of(3)", 1),
        ("-1.5, Half.of(-3)", 2),
        ("1, Half.missing(3)", 0),
    ] {
        let tests = format!(
            "public class HalfTest {{ @org.junit.Test public void it() {{ org.junit.Assert.assertEquals({call}, 0); }} }}"
        );
        check_files(spec, &[("HalfTest.java", &tests)], &code, &[])
            .1
            .scores(score);
    }
}
