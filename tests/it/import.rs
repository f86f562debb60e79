//! `gradeline import`

use tempfile::TempDir;

use crate::support::{Ran, check, folder, read, run_in};

const SUM: &str =
    "import sys\nprint('Sum', sum(map(float, sys.stdin.read().split())) + len(sys.argv) - 1)";

/// Each program comes with the items that it must lose.
#[track_caller]
fn imports(files: &[(&str, &str)], programs: &[(&str, &[&str])]) -> (Ran, TempDir) {
    let work = folder(files);
    let ran = run_in(&work, &["import", ".", "--out", "spec"]);
    ran.exits(0);
    for (program, lost) in programs {
        check(work.path().join("spec"), folder(&[("sum.py", program)])).loses(lost);
    }
    (ran, work)
}

#[test]
fn pairs_with_kattis_flags() {
    let long = "1\n".repeat(5_000);
    let files = [
        (
            "problem.yaml",
            "validator_flags: float_absolute_tolerance 1e-2",
        ),
        ("data/sample/1.in", "\u{feff}1 2\r\n3\r\n"),
        ("data/sample/1.ANS", "sum 6.001\r\n"),
        ("data/sample/lone.in", ""),
        ("data/secret/a.in", &long),
        ("data/secret/a.out", "Sum 5001"),
        ("data/secret/a.yaml", "args: [more]"),
    ];
    let both: &[_] = &["sample-1", "secret-a"];
    let programs = [
        (SUM, &[][..]),
        ("input(); print('Sum 6')", &["secret-a"]),
        ("print('Sum 6 5001')", both),
    ];
    let (ran, work) = imports(&files, &programs);
    ran.says("sample/lone: it has no .out or .ans")
        .says("Where verdicts may differ");
    assert_eq!(
        read(work.path().join("spec/gradeline.yaml"))
            .matches("hidden: true")
            .count(),
        1
    );
    let portable = folder(&[("sum.py", SUM)]);
    run_in(
        &portable,
        &[
            "check",
            work.path().join("spec").to_str().unwrap(),
            ".",
            "--portable",
        ],
    )
    .exits(0);
}

#[test]
fn github_classroom() {
    let tests = r#"{"tests": [
 {"name": "Has it", "setup": "pip install x", "run": "python3 sum.py", "input": "1\n2", "output": "Sum 3", "comparison": "included", "points": "2"},
 {"name": "Just it", "run": "python3 sum.py a", "input": "1", "output": "Sum 2.0\r\n", "comparison": "exact", "points": null},
 {"name": "Shape", "run": "python sum.py", "input": "", "output": "^Sum \\d$", "comparison": "regex"},
 {"name": "Compiles", "run": "python3 -m py_compile sum.py"},
 {"name": "Piped", "run": "cat x | python3 sum.py", "output": "3"}]}"#.replace("Sum 3", "Sum 3.0");
    let programs: [(&str, &[_]); _] = [
        (SUM, &[]),
        (&format!("print('Hi')\n{SUM}"), &["just-it", "shape"]),
        (&SUM.replace("Sum", "sum"), &["has-it", "just-it", "shape"]),
        ("(", &["has-it", "just-it", "shape", "compiles"]),
    ];
    imports(&[(".github/classroom/autograding.json", &tests)], &programs)
        .0
        .says("Piped: `cat x")
        .says("`pip install x` is not run");
}

#[test]
fn vpl() {
    let cases =
        "a comment\nCase = numbers\nGrade reduction = 25%\nFail message = Add them\nInput =3 5\n1\nOutput = 9.0001
CASE=words\ninput=1\noutput=SUM 1.0\nCase=exact\nProgram arguments = 'a b'\nInput=1\nOutput=\"Sum 2.0\"
Case=regex\nInput=2\nOutput=/sum.2/i\nCase=either\nInput=2\nOutput=two\nOutput=* 2\nCase=status\nExpected exit code=0
Case=other\nVariation=b\nOutput=1\nCase=marked\nInput end=END\nInput=4\nEND\nOutput=\"Sum 4.0\"";
    let programs: [(&str, &[_]); _] = [
        (SUM, &[]),
        (&format!("print(7)\n{SUM}"), &["numbers", "exact", "marked"]),
        (
            "exit(1)",
            &[
                "numbers", "words", "exact", "regex", "either", "status", "marked",
            ],
        ),
    ];
    let (ran, work) = imports(&[("vpl_evaluate.cases", cases)], &programs);
    ran.says("other: it has `variation`");
    assert!(
        read(work.path().join("spec/gradeline.yaml"))
            .contains("points: 25\n    checks:\n      - hint: Add them")
    );
}

#[test]
fn what_is_not_a_test_is_refused() {
    let work = folder(&[("notes.txt", "hello"), ("a.json", "{\"tests\": 3}")]);
    for (path, words) in [
        (".", "found no test"),
        ("notes.txt", "found no test"),
        ("a.json", "not an autograding.json"),
        ("b", "no file or folder"),
    ] {
        run_in(&work, &["import", path]).exits(2).says(words);
    }
}
