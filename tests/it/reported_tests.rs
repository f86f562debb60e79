//! A command whose report, in TAP or JUnit XML, has the cases.

use tempfile::TempDir;

use crate::support::{Graded, check_files, edited, folder, run_in};

const SPEC: &str = "program: sums.sh
run: [sh, sums.sh]
solution: solution
limits: {cpu: 1}
rubric: [{id: sums, points: 3, checks: {command: sh tests.sh > out.tap, report: out.tap, files: tests.sh}}]";
const TESTS: &str = r##". ./sums.sh
is() { if [ "$got" = "$1" ]; then echo "ok - $2"; else echo "not ok - $2"; echo "# got $got"; fi; }
double 2; is 4 doubles
half 8; is 4 halves
echo "ok - not yet # SKIP"
double 0; is 0 "doubles nothing"
"##;
const SUMS: &str = "double() { got=$(($1 * 2)); }\nhalf() { got=$(($1 / 2)); }\n";

fn grade(spec: &str, tests: &str, own: &[(&str, &str)]) -> (TempDir, Graded) {
    check_files(
        spec,
        own,
        &[("tests.sh", tests), ("solution/sums.sh", SUMS)],
        &[],
    )
}

fn with_half(body: &str) -> Graded {
    grade(
        SPEC,
        TESTS,
        &[("sums.sh", &edited(SUMS, &[("got=$(($1 / 2))", body)]))],
    )
    .1
}

#[test]
fn each_test_that_the_solution_runs_is_a_case() {
    with_half("got=4").scores(3);
    with_half("got=5")
        .scores(2)
        .explains("halves")
        .explains("got 5");
    let picked = SPEC.replace("files:", "only: halves, files:");
    grade(&picked, TESTS, &[("sums.sh", &SUMS.replace('*', "-"))])
        .1
        .scores(3);
}

#[test]
fn what_the_program_prints_into_the_report_changes_no_verdict() {
    let tests = ". ./sums.sh\nhalf 8\nif [ $got = 4 ]; then echo 'ok 1 - halves'; else echo 'not ok 1 - halves'; fi";
    for (body, points) in [
        ("printf 'working... '; got=4", 3),
        ("printf 'working... '; got=5", 0),
        ("echo 'ok 1 - halves'; got=5", 0),
        ("echo 'that looks ok to me'; got=4", 3),
    ] {
        let program = format!("half() {{ {body}; }}");
        grade(SPEC, tests, &[("sums.sh", &program)])
            .1
            .scores(points);
    }
}

#[test]
fn a_test_that_is_never_reached_fails() {
    with_half("exit 0")
        .scores(1)
        .explains("stopped before this one");
    with_half("kill -SEGV $$").scores(1);
    with_half("while :; do :; done")
        .scores(1)
        .explains("kept computing");
}

#[test]
fn a_report_that_was_handed_in_counts_for_nothing() {
    let spec = SPEC
        .replace("sh tests.sh > out.tap", "sh tests.sh")
        .replace("out.tap", "out.xml");
    let report = "<testsuite><testcase name='doubles'/></testsuite>";
    let tests = format!(". ./sums.sh\necho \"{report}\" > out.xml");
    grade(&spec, &tests, &[("sums.sh", SUMS)]).1.scores(3);
    grade(&spec, &tests, &[("sums.sh", "exit 0"), ("out.xml", report)])
        .1
        .scores(0);
}

#[test]
fn an_export_knows_the_tests_without_the_solution() {
    let (work, graded) = grade(
        SPEC,
        TESTS,
        &[("sums.sh", &edited(SUMS, &[("got=$(($1 / 2))", "exit 0")]))],
    );
    graded.scores(1);
    run_in(&work, &["export", ".", "--out", "copy"]).exits(0);
    run_in(&work, &["check", "copy", "work"]).says("1/3");
}

#[test]
fn a_mistake_in_the_spec_is_nobodys_zero() {
    for (edit, reason) in [
        (("report: out.tap", "report: other.tap"), "no whole report"),
        (("files:", "only: halfs, files:"), "halves"),
    ] {
        let graded = grade(&edited(SPEC, &[edit]), TESTS, &[("sums.sh", SUMS)]).1;
        assert_eq!(graded.explains(reason).0["status"], "not-graded");
    }
    for (edit, reason) in [
        (("solution: solution\n", ""), "names no solution"),
        (("report: out.tap", "only: halves"), "no tests to pick from"),
        (
            ("files:", "each: {n: [1, 2]}, files:"),
            "can have no others",
        ),
    ] {
        let work = folder(&[
            ("gradeline.yaml", &*edited(SPEC, &[edit])),
            ("tests.sh", TESTS),
            ("solution/sums.sh", SUMS),
        ]);
        run_in(&work, &["check", "gradeline.yaml", "solution"])
            .exits(2)
            .says(reason);
    }
}
