//! A test file that was written for Gradescope, with `gradescope-utils`.

use serde_json::json;
use tempfile::TempDir;

use crate::differential::WITH_TOOLS;
use crate::export::everything_in;
use crate::support::{Graded, check_files, python_with, run_in};

const TESTS: &str = r#"import unittest
from gradescope_utils.autograder_utils.decorators import *
from gradescope_utils.autograder_utils.files import check_submitted_files
from lab import twice
class T(unittest.TestCase):
    @weight(0.5)
    def test_files(self): self.assertEqual(check_submitted_files(["lab.py"]), [])
    @partial_credit(1.5)
    def test_some(self, set_score=None): set_score(sum(0.5 for n in (0, 1, 2) if twice(n) == 2 * n))
    @weight(2)
    @hide_errors("Try a large number")
    def test_quiet(self): self.assertEqual(twice(4321), 8642)
    @weight(1)
    def test_shown(self): self.assertEqual(twice("a"), "aa")
    @weight(3)
    @visibility("after_due_date")
    def test_covert(self): self.assertEqual(twice("zebra"), "zebrazebra")
"#;
const SPEC: &str = "program: lab.py
provide: test_lab.py
rubric:
  - {id: a, points: 9, checks: [{tests: test_lab.py}, {call: twice('b'), returns: bb}]}";

fn grade(program: &str, python: &str) -> (TempDir, Graded) {
    check_files(
        SPEC,
        &[("lab.py", program)],
        &[("test_lab.py", TESTS)],
        &["--python", python],
    )
}

fn python() -> Option<String> {
    python_with(WITH_TOOLS).map(|place| format!("{place}/bin/python"))
}

#[test]
fn weights_and_partial_scores_share_the_points_with_other_checks() {
    let Some(python) = python() else { return };
    grade("def twice(n): return 2 * n", &python).1.scores(9);
    let (_, graded) = grade(
        "def twice(n): return n * n if type(n) is int else n + n",
        &python,
    );
    assert_eq!(graded.0["score"], json!(6.5), "{}", graded.findings());
    graded
        .explains("1 out of 1.5")
        .explains("Try a large number");
    assert!(!graded.0.to_string().contains("4321"));
}

#[test]
fn a_test_that_the_file_hides_reaches_no_student() {
    let Some(python) = python() else { return };
    let spy = "import glob\nseen = []\ndef twice(n):
    seen.append(n)
    texts = ''.join(open(name).read() for name in glob.glob('*.py') if name != 'lab.py')
    raise ValueError([word for word in (texts + str(seen)).replace('\"', ' ').split() if 'zeb' in word or 'cov' in word])";
    let (work, graded) = grade(spy, &python);
    let report = graded.explains("ValueError: []").0.to_string();
    assert!(
        !report.contains("zebra") && !report.contains("covert"),
        "{report}"
    );

    let export =
        |flags: &[&str]| run_in(&work, &[&["export", ".", "--out", "copy"], flags].concat());
    export(&["--python", &python])
        .exits(2)
        .says("hides its test");
    // Without the library, nothing tells which tests are hidden.
    export(&["--python", "python3"])
        .exits(2)
        .says("gradescope_utils");
    export(&["--python", &python, "--for", "gitlab", "--spec-repo", "a/b"]).exits(0);
    assert!(everything_in(&work.path().join("copy/student-repo")).contains("gradescope_utils"));
}

#[test]
fn without_the_library_nobody_is_graded() {
    let (_, graded) = grade("def twice(n): return 2 * n", "python3");
    assert_eq!(
        graded.explains("gradescope_utils").0["status"],
        "not-graded"
    );
}
