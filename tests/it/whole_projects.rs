//! Hand-ins as students keep them: a function to a file, copies of helpers, and headers of their own machines.

use crate::support::{Graded, folder, has_tool, run_in};

pub fn graded(spec: &str, files: &[(&str, &str)]) -> Graded {
    let (spec, work) = (folder(&[("gradeline.yaml", spec)]), folder(files));
    let work = work.path().to_str().unwrap();
    run_in(&spec, &["check", work, "--format", "json"]).graded()
}

fn library(program: &str) -> String {
    format!(
        "program: {program}
rubric:
  - {{id: half, points: 1, checks: {{call: half(12), returns: 6}}}}
  - {{id: quarter, points: 1, checks: {{call: quarter(12), returns: 3}}}}
  - {{id: third, points: 1, checks: {{call: third(12), returns: 4}}}}
  - {{id: twice, points: 1, checks: {{call: twice(12), returns: 24}}}}
"
    )
}

const HALF: (&str, &str) = ("half.c", "int half(int n) { return n / 2; }");
const QUARTER: (&str, &str) = (
    "quarter.c",
    "int half(int);\nint quarter(int n) { return half(half(n)); }",
);
const THIRD: (&str, &str) = ("third.c", "int third(int n) { return n / 3; }");
const TWICE: (&str, &str) = ("twice.c", "int twice(int n) { return 2 * n; }");

#[test]
fn a_function_belongs_to_the_file_that_is_named_after_it() {
    let wrong_half = "def half(n): return 0\n";
    let python = [
        ("half.py", "def half(n): return n // 2\n".to_owned()),
        (
            "quarter.py",
            "def check(): pass\ndef quarter(n): return n // 4\n".to_owned(),
        ),
        (
            "third.py",
            format!("{wrong_half}def check(): pass\ndef third(n): return n // 3\n"),
        ),
        (
            "twice.py",
            format!("{wrong_half}def twice(n): return 2 * n\n"),
        ),
    ];
    let python = python.each_ref().map(|(name, text)| (*name, &**text));
    for program in ["quarter.py", "'*.py'"] {
        graded(&library(program), &python).loses(&[]);
    }
    if has_tool("node") {
        let javascript = [
            ("index.js", "module.exports = {};"),
            ("half.js", "const half = (n) => n / 2;"),
            ("quarter.js", "const quarter = (n) => n / 4;"),
            (
                "third.js",
                "const half = () => 0;\nconst third = (n) => n / 3;",
            ),
            (
                "twice.js",
                "const half = () => 0;\nconst twice = (n) => 2 * n;",
            ),
        ];
        for program in ["index.js", "main.js", "'*.js'"] {
            graded(&library(program), &javascript).loses(&[]);
        }
    }
}

#[test]
fn two_versions_of_a_function_withhold_only_its_calls() {
    let files = [
        ("half.py", "def half(n): return n // 2\n"),
        (
            "rest.py",
            "def quarter(n): return n // 4\ndef third(n): return n // 3\n",
        ),
        ("one.py", "def twice(n): return 2 * n\n"),
        ("other.py", "def twice(n): return n\n"),
    ];
    let result = graded(&library("'*.py'"), &files);
    assert_eq!(result.0["status"], "needs-review");
    assert_eq!(result.0["earned"], 3);
}

#[test]
fn a_broken_helper_shows_its_error_in_the_calls_that_need_it() {
    if !has_tool("gcc") {
        return;
    }
    let half = ("half.c", "int half(int n) { return n / two; }");
    let twice = ("twice.c", "int twice(int n) { return n; }");
    let result = graded(&library("'*.c'"), &[half, QUARTER, THIRD, twice]);
    result.loses(&["half", "quarter", "twice"]);
    let finding = &result.item("quarter")["checks"][0]["findings"][0];
    assert_eq!(finding["kind"], "compile-error");
    assert_eq!(finding["place"]["file"], "half.c");
    graded(&library("'*.c'"), &[QUARTER, THIRD, TWICE]).loses(&["half", "quarter"]);
}

const APP: &str =
    "program: app.c\nrubric:\n  - {id: runs, points: 1, checks: {steps: {expect: Share 3}}}\n";
const MAIN: &str = "#include <stdio.h>\nint quarter(int);\nint main(void) { printf(\"Share %d\\n\", quarter(12)); }\n";

#[test]
fn the_makefile_tells_a_file_from_its_old_copy() {
    if !has_tool("gcc") {
        return;
    }
    let mut files = vec![
        ("app.c", MAIN),
        (
            "Makefile",
            "# not half\nPARTS = app quarter lib/halving lib/state\napp: $(PARTS:=.o)\n",
        ),
        QUARTER,
        ("half.c", "int half(int n) { return n; }"),
        ("lib/state.c", "int divisor = 2;"),
        (
            "lib/halving.c",
            "extern int divisor;\nint half(int n) { return n / divisor; }",
        ),
    ];
    graded(APP, &files).loses(&[]);
    files[3] = HALF;
    files[5].1 = "int half(int n) { return n / two; }";
    graded(APP, &files)
        .loses(&["runs"])
        .explains("lib/halving.c");
}

#[test]
fn a_header_that_only_the_students_machine_has_is_no_zero() {
    if !has_tool("gcc") {
        return;
    }
    let with = |spec: &str, start: &str| {
        graded(
            spec,
            &[("app.c", &format!("{start}\n{MAIN}")), HALF, QUARTER],
        )
    };
    with(
        APP,
        "#include <sys/_types.h>\n#include <pear.h>\n#include <pear/peel.h>",
    )
    .loses(&[]);
    let needs = [
        "Pear *pear;",
        "__attribute__((constructor)) void start(void) { peel(); }",
    ];
    for need in needs {
        let result = with(APP, &format!("#include <pear/peel.h>\n{need}"));
        assert_eq!(result.0["status"], "not-graded", "{need}");
        assert!(result.0["problems"].to_string().contains("<pear/peel.h>"));
    }
    let app = format!("#include <app.h>\n{MAIN}");
    let header = ("include/app.h", "#include <pear/peel.h>\nPear *pear;");
    let result = graded(APP, &[("app.c", &app), header, HALF, QUARTER]);
    assert_eq!(result.0["status"], "not-graded");
    for mistake in [
        "<stdoi.h>",
        "<studio.h>",
        "<iostream.h>",
        "<pear>",
        "<sys/tpyes.h>",
        "\"pear/peel.h\"",
    ] {
        with(APP, &format!("#include {mistake}")).loses(&["runs"]);
    }
    with(
        &format!("compiler: gcc -Werror\n{APP}"),
        "#include <pear/peel.h>",
    )
    .loses(&["runs"]);
}

#[test]
fn a_void_pointer_takes_text_and_numbers() {
    if !has_tool("gcc") {
        return;
    }
    let spec = "program: bytes.c
rubric:
  - id: bytes
    points: 1
    checks:
      - {setup: \"s = 'pear'\", call: \"copy(s, 'b', 1)\", returns: bear, after: {s: bear}, memory: errors}
      - {setup: 's = buffer(3)', call: \"copy(s, 'ab', 3)\", after: {s: ab}}
      - {setup: 'xs = [1, 2]', call: 'copy(xs, [7, 8], 4)', after: {xs: [7, 2]}}
      - {setup: 'x = 1.5; y = 2.5', call: 'copy(x, y, 8)', after: {x: 2.5}}
      - {call: \"second('pear')\", returns: ear}
";
    let bytes = "#include <string.h>
void *copy(void *to, const void *from, size_t size) { return memcpy(to, from, size); }
void *second(void *bytes) { return (char *)bytes + 1; }";
    graded(spec, &[("bytes.c", bytes)]).loses(&[]);
    let more = spec.replace("second('pear')", "second('pear', 1)");
    graded(&more, &[("bytes.c", bytes)]).explains("wrong-signature");
    let unknown = spec.replace("second('pear')", "second({'x': 1})");
    assert_eq!(
        graded(&unknown, &[("bytes.c", bytes)]).0["status"],
        "needs-review"
    );
}

#[test]
fn a_program_is_the_one_in_its_own_folder_or_else_each_candidate_is_listed() {
    let spec = "rubric:
  - {id: one, points: 1, program: one.py, checks: {steps: {expect: One}}}
  - {id: two, points: 1, program: two.py, checks: {steps: {expect: Two}}}
";
    let mut files = [
        ("one/one.py", "print('One')"),
        ("old/one.py", "print('Won')"),
        ("two.py", "print('Two')"),
    ];
    graded(spec, &files).loses(&[]);
    files[0].0 = "new/one.py";
    let work = folder(&[&files[..], &[("gradeline.yaml", spec)]].concat());
    run_in(&work, &["check"]).says("one.py: could be new/one.py or old/one.py");
}

#[test]
fn a_main_in_a_comment_is_no_main_and_a_tab_is_shown_as_a_space() {
    if !has_tool("gcc") {
        return;
    }
    let tried = format!("{}\n/* int main(void) {{ }} */", HALF.1);
    let result = graded(
        &library("'*.c'"),
        &[("half.c", &tried), QUARTER, THIRD, TWICE],
    );
    assert_eq!(result.loses(&[]).0["notes"], serde_json::json!([]));

    let broken = "int\thalf(int n) { return n / two; }\n// int main(void) { }";
    let result = graded(APP, &[("app.c", MAIN), QUARTER, ("half.c", broken)]);
    let place = &result.item("runs")["checks"][0]["findings"][0]["place"];
    assert_eq!(place["code"], "int half(int n) { return n / two; }");
}

#[test]
fn a_header_in_another_folder_is_still_the_students_own() {
    if !has_tool("gcc") {
        return;
    }
    let spec = "program: half.c\nrubric:\n  - {id: half, points: 1, checks: {call: half(12), returns: 6}}\n";
    let with = |spec: &str, include: &str, body: &str| {
        let header =
            "\n\n\nint half(int n);\nstatic inline int one(void) { int unused; return 1; }";
        let source = format!("#include {include}\nint half(int n) {{ return {body}; }}");
        graded(spec, &[("src/half.c", &source), ("include/half.h", header)])
    };
    with(spec, "<half.h>", "n / 2").loses(&[]);
    let wrong = with(spec, "\"half.h\"", "n");
    assert_eq!(
        wrong.item("half")["checks"][0]["findings"][0]["place"]["line"],
        2
    );
    with(
        &format!("compiler: gcc -Wall -Werror\n{spec}"),
        "\"half.h\"",
        "n / 2",
    )
    .explains("unused variable");
}

#[test]
fn the_topmost_makefile_says_which_main_is_the_program() {
    if !has_tool("gcc") {
        return;
    }
    let extra = MAIN.replace("Share", "Extra");
    let files = [
        ("Makefile", "app: src/start.c half.c quarter.c\n\tcc $^\n"),
        ("src/start.c", MAIN),
        ("bonus/Makefile", "app: more.c\n\tcc $^\n"),
        ("bonus/more.c", &extra),
        HALF,
        QUARTER,
    ];
    graded(APP, &files).loses(&[]);
}

#[test]
fn source_rules_pass_over_tests_and_what_the_makefile_leaves_out() {
    if !has_tool("gcc") {
        return;
    }
    let spec =
        "program: app.c\nrubric:\n  - {id: loops, points: 1, checks: {source: loop, at_most: 0}}\n";
    let looping = "int half(int n) { int h = 0; while (n > 1) n -= 2, h++; return h; }";
    let with = |more: &[(&str, &str)]| graded(spec, &[&[("app.c", MAIN), QUARTER], more].concat());
    let makefile = ("Makefile", "app: app.c half.c quarter.c\n\tcc $^\n");
    with(&[HALF, ("tests/slow.c", looping)]).loses(&[]);
    with(&[HALF, makefile, ("old.c", looping)]).loses(&[]);
    with(&[("tests/slow.c", looping)]).loses(&["loops"]);
}

#[test]
fn a_provided_driver_includes_the_header_that_was_taken_for_the_program() {
    if !has_tool("g++") {
        return;
    }
    let spec = "program: Slot.h\nprovide: driver.cpp\nrubric: [{id: runs, points: 1, checks: {steps: {ends: 7}}}]";
    let driver = "#include \"Slot.h\"\nint main() { return Slot<int>{7}.item; }";
    let spec = folder(&[("gradeline.yaml", spec), ("driver.cpp", driver)]);
    for name in ["Slot.hpp", "include/Solt.h"] {
        let work = folder(&[(name, "template <class T> struct Slot { T item; };")]);
        let work = work.path().to_str().unwrap();
        let result = run_in(&spec, &["check", work, "--format", "json"]);
        result.graded().loses(&[]);
    }
}

#[test]
fn neither_another_exercise_nor_a_test_is_a_version_of_the_program() {
    let spec = "rubric:
  - {id: half, points: 1, program: lab3a.py, checks: {call: half(12), returns: 6}}
  - {id: twice, points: 1, program: lab3b.js, checks: {source: function}}";
    let files = [
        ("lab2a.py", "def third(n): return n // 3"),
        ("lab3b.js", "function twice(n) { return 2 * n; }"),
        ("spec/lab3b.spec.js", "describe('twice', () => {});"),
    ];
    if has_tool("node") {
        let result = graded(spec, &files);
        result.loses(&["half"]).explains("There is no lab3a.py");
        assert_eq!(result.0["notes"], serde_json::json!([]));
    }
}
