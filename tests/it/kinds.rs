//! The kinds of check, and the keys that they share.

use crate::support::{Graded, check, edited, folder, has_tool, read, repo, run_in};

/// A spec of one item worth 6 points, with its own files, and a program.
fn grade(head: &str, checks: &str, own: &[(&str, &str)], program: &str) -> Graded {
    let spec = format!("program: lab.py\n{head}\nrubric: [{{id: a, points: 6, checks: {checks}}}]");
    let spec = folder(&[own, &[("gradeline.yaml", &spec)]].concat());
    check(spec.path(), folder(&[("LAB (1).py", program)]).path())
}

#[test]
fn each_example_passes_its_solution_and_docks_only_the_fault() {
    for (example, lost) in [
        ("tip", "cents"),
        ("higher-lower", "range"),
        ("quiz", "three-tries"),
        ("report", "report"),
    ] {
        let spec = repo(&format!("specs/examples/{example}"));
        check(&spec, spec.join("solution.py")).loses(&[]);
        check(&spec, spec.join("faulty.py")).loses(&[lost]);
    }
}

const HALF: &str = "def half(n):\n    while n == 3: pass\n    return n // 2\n";
const UNITTEST: &str = "import unittest
from lab import half
class T(unittest.TestCase):
    def test_even(self): self.assertEqual(half(4), 2)
    def test_hangs(self): half(3)
    def test_odd(self): self.assertEqual(half(5), 2.5)
";

#[test]
fn each_unit_test_has_its_own_points() {
    let graded = grade(
        "limits: {cpu: 0.5}",
        "{tests: t.py}",
        &[("t.py", UNITTEST)],
        HALF,
    );
    assert_eq!(
        graded
            .explains("2 != 2.5")
            .explains("self.assertEqual(half(5), 2.5)")
            .explains("kept computing")
            .0["score"],
        2
    );
    let weighted = "[{tests: t.py, only: test_even, weight: 5}, {tests: t.py, only: test_odd}]";
    assert_eq!(
        grade("", weighted, &[("t.py", UNITTEST)], HALF).0["score"],
        5
    );
}

#[test]
fn a_students_own_tests_count_for_nothing() {
    let program = "import unittest\nclass T(unittest.TestCase):\n    def test_even(self): pass\nunittest.main()";
    assert_eq!(
        grade("", "{tests: t.py}", &[("t.py", UNITTEST)], program)
            .explains("cannot import name 'half'")
            .0["score"],
        0
    );
}

#[test]
fn a_pytest_file_has_points_for_each_test() {
    let tests = "import pytest, lab
@pytest.mark.parametrize('n', [2, 4])
def test_even(n): assert lab.half(n) * 2 == n
@pytest.mark.parametrize('n', [2, 5])
def test_any(n): assert lab.half(n) * 2 == n
def test_text():
    with pytest.raises(TypeError): lab.half('x')
";
    let graded = grade("", "{tests: t.py}", &[("t.py", tests)], HALF);
    if has_tool("/usr/lib/python3/dist-packages/pytest") {
        assert_eq!(graded.explains("== 5").0["score"], 4);
    }
}

#[test]
fn a_command_judges_by_its_status_and_its_own_failure_is_not_the_students() {
    grade("", "{command: 'grep -q half ${program}'}", &[], HALF).loses(&[]);
    grade(
        "",
        "{command: [python3, j.py], files: j.py}",
        &[("j.py", "print('Too long'); exit(1)")],
        HALF,
    )
    .loses(&["a"])
    .explains("Too long");
    assert_eq!(
        grade("", "{command: 'exit 7'}", &[], HALF).0["status"],
        "not-graded"
    );
    assert_eq!(
        grade("", "{command: [no-such-judge]}", &[], HALF).0["status"],
        "not-graded"
    );
}

#[test]
fn the_solution_can_supply_what_is_expected() {
    let solution = "def half(n):\n    return 1 / n and n / 2\nif __name__ == '__main__':\n    print('Half:', half(int(input('N? '))))";
    let program = format!("{HALF}print('half', half(int(input('n '))))");
    let own = [("s.py", solution)];
    let calls = grade(
        "solution: s.py",
        "{call: 'half(${n})', each: {n: [0, 4, 5]}, compare: solution}",
        &own,
        &program,
    );
    assert_eq!(
        calls
            .explains("should raise ZeroDivisionError")
            .explains("should return 2.5")
            .0["score"],
        2
    );
    let dialogs =
        "{steps: {type: '${n}'}, each: {n: [4, 5]}, compare: solution, match: {tolerance: 0}}";
    assert_eq!(
        grade("solution: s.py", dialogs, &own, &program)
            .explains("Half: 2.5")
            .0["score"],
        3
    );
}

#[test]
fn a_watched_value_that_never_shows_fails_a_closing_assert() {
    for runs in [1, 3] {
        let checks = format!(
            "{{watch: 'Roll ${{n:int}}', runs: {runs}, steps: {{ends: true}}, assert: n | string | length > 0}}"
        );
        grade("", &checks, &[], "print('Roll 4')").loses(&[]);
        let silent = grade("", &checks, &[], "print('Hello')");
        assert_eq!(
            silent.loses(&["a"]).explains("has not shown it").0["status"],
            "graded"
        );
    }
}

#[test]
fn a_result_is_held_to_its_schema() {
    let checks = "{call: \"{'n': half(4)}\", schema: {properties: {n: {type: string}}}}";
    grade("", checks, &[], HALF)
        .loses(&["a"])
        .explains("wrong at /n");
}

#[test]
fn a_library_that_is_not_installed_is_not_the_students_fault() {
    let checks = "{steps: {ends: true}}";
    assert_eq!(
        grade("libraries: absent_lib", checks, &[], "import absent_lib").0["status"],
        "not-graded"
    );
    assert_eq!(
        grade("libraries: absent_lib", checks, &[], "import other_lib").0["score"],
        0
    );
}

#[test]
fn hidden_checks_show_only_their_verdict() {
    let report = |flags: &[&str]| {
        run_in(
            repo("specs/examples/report"),
            &[&["check", "faulty.py", "--transcripts"], flags].concat(),
        )
        .stdout
    };
    for format in ["text", "json"] {
        let concealed = report(&["--format", format]);
        assert!(
            concealed.contains("Hidden checks")
                && !["plums", "totals.txt", "Other sales"]
                    .iter()
                    .any(|secret| concealed.contains(secret))
        );
    }
    assert!(report(&["--show-hidden"]).contains("plums: 19"));
}

#[test]
fn manual_items_leave_the_score_pending_and_the_bonus_is_on_top() {
    let graded = run_in(".", &["check", "roster", "--solution", "--format", "json"])
        .exits(0)
        .graded();
    assert!(graded.0["score"].is_null());
    assert_eq!(
        [
            &graded.0["earned"],
            &graded.0["pending"],
            &graded.0["max_score"]
        ],
        [95, 15, 105]
    );
}

fn edited_solution(spec: &str, edits: &[(&str, &str)]) -> Graded {
    check(
        spec,
        folder(&[(
            "hw.py",
            edited(&read(repo(&format!("specs/{spec}/solution.py"))), edits),
        )])
        .path(),
    )
}

#[test]
fn a_failed_source_rule_names_the_file_and_line() {
    let graded = edited_solution("login", &[("except ZeroDivisionError", "except TypeError")]);
    graded
        .loses(&["guarded-division"])
        .explains(r#""file":"hw.py","line":16"#);
}

#[test]
fn login_reads_the_division_and_not_the_count_of_tries() {
    edited_solution("login", &[("places? ", "places (try 1/3)? ")]).loses(&[]);
    edited_solution("login", &[(", to 2 decimal places", "")]).loses(&["right-answer"]);
}

#[test]
fn roster_docks_a_bad_choice_that_is_taken_for_another() {
    edited_solution("roster", &[("elif choice == \"3\"", "elif choice")]).loses(&["bad-choice"]);
}

#[test]
fn a_rejected_word_is_not_found_in_a_word_one_letter_off() {
    let checks = "{steps: {reject: [typo, no such player]}}";
    grade("match: {typos: true}", checks, &[], "print('Please type')").loses(&[]);
    grade(
        "match: {typos: true}",
        checks,
        &[],
        "print('No such playr')",
    )
    .loses(&["a"]);
}
