//! The reports that students read, word for word, with one test for each sort of message.
//!
//! Each test also asserts the score and the exit code, so accepting a snapshot cannot change a grade.
//! After a change of wording, run these with `INSTA_UPDATE=always` and read the diff.

use insta::assert_snapshot;
use regex::Regex;
use tempfile::TempDir;

use crate::support::{Ran, folder, gradeline, has_tool, run_in};

const GREETING: &str = r#"
format: 1
title: Greeting
program: hello.py
rubric:
  - id: greets
    title: The user is greeted by name
    points: 6
    checks:
      - steps: [{type: Sam}, {expect: "Hello, Sam! You have 3 letters."}]
  - id: asks
    title: The program asks for a name
    points: 4
    checks:
      - steps: [{expect: "Your name?"}]
"#;

const WRONG_COUNT: &str = r#"name = input("Your name? ")
print(f"Hello, {name}! You have {len(name) + 1} letters.")
"#;

const CRASHES: &str = "letters = {}\nname = input('Your name? ')\nprint(letters[name])\n";

const WRONG_COST: &str = "def cost(count):\n    return count + 2\n";

/// A spec for `shop.py` whose only item is worth 10 points and has these checks.
fn shop(checks: &str) -> String {
    format!(
        "format: 1\ntitle: Shop\nprogram: shop.py\nrubric:\n  - id: price\n    title: The price is right\n    points: 10\n    checks: [{checks}]\n"
    )
}

/// A folder with `gradeline.yaml`, and a student's files in `work/`.
struct Assignment(TempDir);

impl Assignment {
    fn new(spec: &str, files: &[(&str, &str)]) -> Self {
        Self(folder(&[&[("gradeline.yaml", spec)], files].concat()))
    }

    fn check(&self, flags: &[&str]) -> Ran {
        run_in(
            &self.0,
            &[&["check", "gradeline.yaml", "work"], flags].concat(),
        )
    }

    /// Asserts that the work is graded, and earns these points out of 10.
    #[track_caller]
    fn scores(&self, points: u32) -> &Self {
        let result = self.check(&["--format", "json"]).exits(1).graded().0;
        assert_eq!(result["status"], "graded", "{result}");
        assert_eq!(result["score"].as_f64(), Some(points.into()), "{result}");
        assert_eq!(result["max_score"].as_f64(), Some(10.0), "{result}");
        self
    }

    #[track_caller]
    fn report(&self) -> String {
        self.check(&[]).exits(1).stdout.clone()
    }
}

/// Replaces text that varies between runs or machines, such as a compiler's message.
#[track_caller]
fn masked(report: &str, pattern: &str, replacement: &str) -> String {
    let pattern = Regex::new(pattern).unwrap();
    assert!(pattern.is_match(report), "no {pattern} in:\n{report}");
    pattern.replace_all(report, replacement).into_owned()
}

#[test]
fn wrong_line() {
    let work = Assignment::new(GREETING, &[("work/hello.py", WRONG_COUNT)]);
    assert_snapshot!(work.scores(4).report());
}

#[test]
fn missing_output() {
    let work = Assignment::new(GREETING, &[("work/hello.py", "input('Your name? ')\n")]);
    assert_snapshot!(work.scores(4).report());
}

#[test]
fn crash() {
    let work = Assignment::new(GREETING, &[("work/hello.py", CRASHES)]);
    assert_snapshot!(work.scores(4).report());
}

#[test]
fn syntax_error() {
    let program = "name = input('Your name? ')\nreturn name\n";
    let work = Assignment::new(GREETING, &[("work/hello.py", program)]);
    let report = work.scores(0).report();
    assert_snapshot!(masked(&report, "(SyntaxError: ).*", "$1[Python's words]"));
}

#[test]
fn missing_file() {
    let work = Assignment::new(GREETING, &[("work/notes.txt", "To do.\n")]);
    assert_snapshot!(work.scores(0).report());
}

#[test]
fn hang() {
    let spec = format!("{GREETING}limits: {{cpu: 0.5}}\n");
    let program = "name = input('Your name? ')\nwhile True: pass\n";
    let work = Assignment::new(&spec, &[("work/hello.py", program)]);
    assert_snapshot!(work.scores(4).report());
}

#[test]
fn wrong_return_value() {
    let spec = shop("{call: cost(2), returns: 4}, {call: cost(5), returns: 10}");
    let work = Assignment::new(&spec, &[("work/shop.py", WRONG_COST)]);
    assert_snapshot!(work.scores(5).report());
}

#[test]
fn missing_function() {
    let spec = shop("{call: cost(2), returns: 4}");
    let program = "def costs(count):\n    return count * 2\n";
    let work = Assignment::new(&spec, &[("work/shop.py", program)]);
    assert_snapshot!(work.scores(0).report());
}

#[test]
fn expected_exception_is_not_raised() {
    let spec = shop("{call: cost(-1), raises: ValueError}");
    let work = Assignment::new(&spec, &[("work/shop.py", WRONG_COST)]);
    assert_snapshot!(work.scores(0).report());
}

#[test]
fn call_raises() {
    let spec = shop("{call: cost(2), returns: 4}");
    let program = "def cost(count):\n    raise ValueError('no pears today')\n";
    let work = Assignment::new(&spec, &[("work/shop.py", program)]);
    assert_snapshot!(work.scores(0).report());
}

#[test]
fn test_file_failure() {
    let tests = "import unittest
from shop import cost

class Cost(unittest.TestCase):
    def test_two(self):
        self.assertEqual(cost(2), 4)

    def test_five(self):
        self.assertEqual(cost(5), 10)
";
    let files = [("test_shop.py", tests), ("work/shop.py", WRONG_COST)];
    let work = Assignment::new(&shop("{tests: test_shop.py}"), &files);
    assert_snapshot!(work.scores(5).report());
}

#[test]
fn source_rule() {
    let spec = shop("{source: statement, where: name == 'global', at_most: 0}, {source: function}");
    let program = "def cost(count):\n    global total\n    total = count * 2\n";
    let work = Assignment::new(&spec, &[("work/shop.py", program)]);
    assert_snapshot!(work.scores(5).report());
}

#[test]
fn command() {
    let spec = shop("{name: The file states its purpose, command: 'echo No purpose line; exit 1'}");
    let work = Assignment::new(&spec, &[("work/shop.py", WRONG_COST)]);
    assert_snapshot!(work.scores(0).report());
}

#[test]
fn file_step() {
    let spec = shop("{steps: [{type: '4'}, {file: receipt.txt, expect: 4 pears}]}");
    let program = "count = int(input('How many? '))
with open('receipt.txt', 'w') as receipt:
    print(count + 1, 'pears', file=receipt)
";
    let work = Assignment::new(&spec, &[("work/shop.py", program)]);
    assert_snapshot!(work.scores(0).report());
}

#[test]
fn hidden_check() {
    let spec = shop(
        "{call: cost(2), returns: 4}, \
         {call: cost(700), returns: 1400, hidden: true, hint: Try a large order.}",
    );
    let work = Assignment::new(&spec, &[("work/shop.py", WRONG_COST)]);
    let report = work.scores(5).report();
    assert!(!report.contains("700"), "{report}");
    assert_snapshot!(report);
}

#[test]
fn ungraded_work() {
    let spec = shop("{call: cost(2), returns: 4}") + "libraries: [no_such_library]\n";
    let work = Assignment::new(&spec, &[("work/shop.py", "import no_such_library\n")]);
    let result = work.check(&["--format", "json"]).exits(3).graded();
    assert_eq!(result.0["status"], "not-graded");
    assert!(result.item("price")["score"].is_null());
    assert_snapshot!(work.check(&[]).exits(3).stdout);
}

#[test]
fn c_compile_error() {
    if !has_tool("gcc") {
        return;
    }
    let spec = GREETING.replace("hello.py", "hello.c");
    let program = "int main(void) {\n    return letters;\n}\n";
    let work = Assignment::new(&spec, &[("work/hello.c", program)]);
    let report = work.scores(0).report();
    let report = masked(&report, "(does not compile: ).*letters.*", "$1[the error]");
    assert_snapshot!(masked(
        &report,
        r"(?m)(^ +\| .*\n)+",
        "      | [the compiler's output]\n"
    ));
}

#[test]
fn markdown_format() {
    let work = Assignment::new(GREETING, &[("work/hello.py", WRONG_COUNT)]);
    let ran = work.scores(4).check(&["--format", "markdown"]);
    assert_snapshot!(ran.exits(1).stdout);
}

#[test]
fn github_annotations() {
    let work = Assignment::new(GREETING, &[("work/hello.py", CRASHES)]);
    work.scores(4);
    let output = gradeline()
        .current_dir(&work.0)
        .env("GITHUB_ACTIONS", "true")
        .env("GITHUB_WORKSPACE", work.0.path())
        .args(["check", "gradeline.yaml", "work"])
        .output();
    let ran = Ran::from(output.unwrap());
    assert_snapshot!(masked(&ran.exits(1).stdout, "[0-9a-f]{32}", "[token]"));
}
