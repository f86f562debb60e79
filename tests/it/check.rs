//! `gradeline check`: its arguments, its report and its exit codes.

use crate::support::{Ran, check, folder, game, gradeline, read, repo, run_in, shell};

fn sample(name: &str, flags: &[&str]) -> Ran {
    run_in(
        repo("fixtures/classes/mindnumber/submissions"),
        &[&["check", "mindnumber", name], flags].concat(),
    )
}

#[test]
fn a_lost_point_shows_what_was_typed_a_diff_and_the_hint() {
    sample("s16", &[])
        .exits(1)
        .says("After we typed \"00000\"")
        .says("expected: Digits found: 1\n                                ^\n        printed:  Digits found: 5\n")
        .says("Hint: Print what uniqueDigitsFound returns");
}

#[test]
fn a_crash_shows_the_students_own_line() {
    sample("s15", &[])
        .says("ValueError")
        .says("mindNumber.py, line 42:  value = int(userInput)");
}

#[test]
fn a_root_cause_is_said_once() {
    for (name, cause) in [("s21", "SyntaxError"), ("s22", "There is no mindNumber.py")] {
        let report = sample(name, &[]);
        assert_eq!(
            report
                .exits(1)
                .says("Score: 0/100")
                .stdout
                .matches(cause)
                .count(),
            1,
            "{}",
            report.stdout
        );
    }
}

#[test]
fn only_grades_one_item() {
    let graded = sample("s40", &["--only", "win", "--format", "json"])
        .exits(0)
        .graded();
    assert_eq!(
        (&graded.item("win")["score"], &graded.item("loss")["status"]),
        (&12.into(), &"skipped".into())
    );
    assert!(graded.0["score"].is_null());
    sample("s40", &["--only", "los"])
        .exits(2)
        .says("did you mean `loss`?");
}

#[test]
fn min_score_sets_the_bar() {
    sample("s40", &["--min-score", "96"]).exits(0);
    sample("s40", &["--min-score", "96.01"]).exits(1);
}

#[test]
fn transcripts_show_whole_dialogs() {
    sample("s27", &["--transcripts", "--only", "loss"])
        .exits(0)
        .says("| Attempt 32: <<00000>>")
        .says("(ended with status 0)");
}

#[test]
fn the_json_keeps_the_contract() {
    let out = folder::<&str>(&[]);
    let file = out.path().join("result.json");
    assert_eq!(
        sample(
            "s40",
            &["--format", "json", "--output", file.to_str().unwrap()]
        )
        .exits(1)
        .stdout,
        ""
    );
    let json = read(file);
    let head = r#"{"format":1,"submission":"s40","status":"graded","score":96,"earned":96,"pending":0,"max_score":100,"#;
    assert!(json.starts_with(head), "{json}");
    assert!(json.contains(r#""status":"scored","score":0,"max_score":4,"bonus":false"#));
}

#[test]
fn colour_is_for_terminals_and_a_programs_escapes_never_pass() {
    let noisy = folder(&[(
        "mindNumber.py",
        game(&[(
            "Digits found:",
            "\\x1b]0;title\\x07\\x1b[31mDigits\\u202e seen:",
        )]),
    )]);
    let report = |env: &[(&str, &str)]| {
        let mut command = gradeline();
        command
            .args(["check", "mindnumber", "--transcripts", "--only", "dialog"])
            .current_dir(&noisy)
            .envs(env.iter().copied());
        Ran::from(command.output().unwrap()).stdout
    };
    assert!(!report(&[]).contains(['\x1b', '\u{202e}']));
    assert!(report(&[("CLICOLOR_FORCE", "1")]).contains('\x1b'));
    assert!(!report(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]).contains('\x1b'));
}

#[test]
fn a_missing_interpreter_gives_no_score() {
    let mut command = gradeline();
    command
        .env("PATH", "/nowhere")
        .args(["check", "mindnumber", "--format", "json"])
        .current_dir(repo("specs/mindnumber"));
    let graded = Ran::from(command.output().unwrap()).exits(3).graded();
    assert!(graded.0["score"].is_null() && graded.0["status"] == "not-graded");
    graded.explains("--python");
}

#[test]
fn bad_paths_are_usage_errors() {
    sample("s99", &[]).exits(2).says("s99");
    run_in(".", &["check", "mindnumbr", "."])
        .exits(2)
        .says("did you mean `mindnumber`?");
    run_in(folder::<&str>(&[]), &["check"])
        .exits(2)
        .says("no gradeline.yaml");
}

const ECHO_SPEC: &str = "program: echo.py
rubric:
  - {id: empty, points: 1, checks: {steps: [{type: ''}, {expect: got a line}]}}
  - {id: eof, points: 1, checks: {transcript: eof.dialog}}
  - {id: spelling, points: 1, checks: {each: {n: [01234, 1.50]}, steps: [{type: '${n}'}, {expect: 'got a line ${n}'}]}}
";

#[test]
fn an_empty_line_and_end_of_file_differ_and_numbers_keep_their_spelling() {
    let program =
        "try:\n    print('got a line', input())\nexcept EOFError:\n    print('got the end')";
    let work = folder(&[
        ("gradeline.yaml", ECHO_SPEC),
        ("eof.dialog", "<<^D>>\ngot the end"),
        ("echo.py", program),
    ]);
    run_in(&work, &["check"]).exits(0);
    run_in(&work, &["check", "echo.py", "--transcripts"])
        .exits(0)
        .says("<<01234>>")
        .says("<<1.50>>");
}

#[test]
fn neither_the_echo_nor_a_traceback_counts_as_output() {
    let spec = "program: a.py\nrubric: [{id: a, points: 1, checks: {steps: [{type: hello there}, {expect: hello there}]}}]";
    let program = "import traceback\ninput()\ntry:\n    print('hello there' + 1)\nexcept TypeError:\n    traceback.print_exc()";
    let work = folder(&[("gradeline.yaml", spec), ("a.py", program)]);
    check(work.path(), work.path()).loses(&["a"]);
}

#[test]
fn each_run_gets_a_fresh_copy_without_the_specs_files() {
    let spec = "program: a.py\nrubric: [{id: a, points: 1, checks: {each: 2, transcript: t.dialog, runs: 2}}]";
    let program = "import os\nprint('files:', *sorted(os.listdir()), 'end')\nopen('left', 'w')";
    let work = folder(&[
        ("gradeline.yaml", spec),
        ("t.dialog", "files: a.py end"),
        ("a.py", program),
    ]);
    check(work.path(), work.path()).loses(&[]);
    assert!(!work.path().join("left").exists());
}

#[test]
fn the_work_is_found_beside_an_empty_starter_and_under_a_texts_name() {
    let work = game(&[]);
    for name in ["mindNumber.py.txt", "mindnumber.py", "mindNumber (1).py"] {
        check(
            "mindnumber",
            folder(&[("mindNumber.py", "# Write here\n"), (name, &work)]),
        )
        .loses(&[]);
    }
    for name in ["mindNumber.txt", "mindNumber", "Lab 4.py.txt"] {
        check("mindnumber", folder(&[(name, &work)])).loses(&[]);
    }
    check("mindnumber", folder(&[("mindNumber.txt", "My plan")]))
        .explains("There is no mindNumber.py");
    check(
        "login",
        folder(&[("Lab 4.py.txt", read(repo("specs/login/solution.py")))]),
    )
    .loses(&[]);
    let two = folder(&[("mindNumber.py", "print(1)"), ("mindNumber (1).py", &work)]);
    run_in(&two, &["check", "mindnumber"])
        .exits(1)
        .says("We also found mindNumber (1).py");
}

#[test]
fn a_syntax_error_gets_the_advice_for_its_kind() {
    for (program, advice) in [
        ("x =\u{a0}1", "invisible character"),
        ("print(“Hi”)", "straight quotes"),
        (">>> print(1)", "Python's shell"),
        ("{\\rtf1\\ansi print(1)}", "rich text"),
        ("print 'Hi'", "Python 2"),
        ("return 1", "Indent this line"),
    ] {
        check("login", folder(&[("a.py", program)])).explains(advice);
    }
}

#[test]
fn the_output_files_extension_picks_the_format() {
    let work = folder(&[("mindNumber.py", game(&[]))]);
    for (name, flags, start) in [
        ("r.JSON", &[][..], "{"),
        ("r.xml", &[], "<?xml"),
        ("r.json", &["--format", "text"], "mind"),
    ] {
        run_in(
            &work,
            &[
                &["check", "mindnumber", "--only", "loss", "--output", name],
                flags,
            ]
            .concat(),
        )
        .exits(0);
        assert!(read(work.path().join(name)).starts_with(start), "{name}");
    }
}

#[test]
fn a_program_in_the_specs_place_is_named_as_that() {
    let work = folder(&[("a.py", "print(1)"), ("class.zip", "PK")]);
    for args in [
        &["check", "a.py", "."][..],
        &["grade", "class.zip", "roster", "--out", "out"],
    ] {
        run_in(&work, args).exits(2).says("the spec comes first");
    }
}

#[test]
fn an_exported_repository_needs_no_arguments() {
    let spec = "program: a.py\nrubric: [{id: a, points: 1, checks: {steps: {expect: Hi}}}]";
    let work = folder(&[
        (".gradeline/spec/gradeline.yaml", spec),
        ("a.py", "print('Hi')"),
    ]);
    run_in(&work, &["check"]).exits(0);
    run_in(&work, &["check", "--min-score", "2"])
        .exits(1)
        .says("--min-score cannot be met");
}

#[test]
fn a_report_fits_its_terminal() {
    let on_terminal = "import fcntl, os, pty, struct, subprocess, sys, termios
ours, theirs = pty.openpty()
fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack('4H', 24, 50, 0, 0))
subprocess.run(['gradeline', 'check', 'roster', '--only', 'prolog'], stdout=theirs, env={**os.environ, 'NO_COLOR': '1'})
os.close(theirs)
try:
    while True: sys.stdout.buffer.write(os.read(ours, 999))
except OSError: pass";
    let ran = shell(
        folder(&[("a.py", "print(1)"), ("look", on_terminal)]),
        "python3 look",
    );
    let findings = ran
        .says("Hint: At the top")
        .stdout
        .lines()
        .filter(|line| line.starts_with("  "));
    assert!(
        findings
            .map(|line| line.trim_end().chars().count())
            .all(|width| width <= 50),
        "{}",
        ran.stdout
    );
}
