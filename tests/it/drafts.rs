//! `init` on the solutions in `fixtures/drafts`, on solutions that misbehave, and on a terminal.

use indexmap::IndexMap;
use serde::Deserialize;

use crate::support::{check, edited, folder, has_time_for, has_tool, read, repo, run_in, shell};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Assignment {
    /// The tool that its language needs.
    needs: Option<String>,
    /// The solution comes first.
    files: IndexMap<String, String>,
    init: Vec<String>,
    says: Vec<String>,
    #[serde(default)]
    never_says: Vec<String>,
    #[serde(default)]
    right: Vec<Program>,
    wrong: Vec<Program>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Program {
    why: String,
    /// It is the solution, with each text replaced by the one beside it.
    edits: Vec<(String, String)>,
}

fn holds(name: &str) {
    let text = read(repo(&format!("fixtures/drafts/{name}.yaml")));
    let assignment: Assignment = serde_yaml::from_str(&text).unwrap();
    if assignment
        .needs
        .is_some_and(|tool| !has_tool(&tool) || tool != "gcc" && !has_time_for(name))
    {
        return;
    }
    let files: Vec<_> = assignment
        .files
        .iter()
        .map(|(name, text)| (&**name, text))
        .collect();
    let work = folder(&files);
    let given = assignment.init.iter().map(String::as_str);
    let ran = run_in(
        &work,
        &Vec::from_iter(
            ["init", "--out", "spec", "--time", "900"]
                .into_iter()
                .chain(given),
        ),
    );
    ran.exits(0);
    for words in &assignment.says {
        ran.says(words);
    }
    for words in &assignment.never_says {
        assert!(
            !ran.stdout.contains(words),
            "it says {words}:\n{}",
            ran.stdout
        );
    }
    let (main, solution) = files[0];
    let graded = |text: &str| check(work.path().join("spec"), folder(&[(main, text)]));
    graded(solution).loses(&[]);
    for (programs, is_right) in [(&assignment.right, true), (&assignment.wrong, false)] {
        for Program { why, edits } in programs {
            let edits: Vec<_> = edits.iter().map(|(old, new)| (&**old, &**new)).collect();
            let result = graded(&edited(solution, &edits));
            let has_answers = result.lost().iter().all(|id| *id == "wording");
            assert_eq!(result.0["status"], "graded", "{why}");
            assert_eq!(
                has_answers,
                is_right,
                "{why}: {}\n{}",
                result.findings(),
                ran.stdout
            );
        }
    }
}

macro_rules! assignments {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            holds(&stringify!($name).replace('_', "-"));
        }
    )*};
}

assignments!(
    python_lists python_calculator python_endings python_table python_refusals python_ring python_class python_retry python_password python_file c_functions c_no_prompts cpp_menu cpp_class
    java_commands java_methods javascript_functions javascript_dialog
);

const SHOP: &str =
    "count = int(input('How many? '))\nprint('Price:', count * (3 if count >= 5 else 4))\n";

#[test]
fn a_draft_is_the_same_every_time_and_passes_verify() {
    let work = folder(&[("shop.py", SHOP)]);
    let drafts = ["one", "two"].map(|out| {
        run_in(&work, &["init", "shop.py", "--out", out, "--time", "900"])
            .exits(0)
            .says("A sample dialog for the handout");
        read(work.path().join(out).join("gradeline.yaml"))
    });
    assert_eq!(drafts[0], drafts[1]);
    assert!(
        drafts[0]
            .contains("# Assumed: the answer to \"How many?\" is a whole number from 1 to 12.")
    );
    run_in(&work, &["verify", "one"]).exits(0);
}

#[test]
fn a_branch_that_no_case_takes_is_named_by_its_line() {
    let solution = "def odd(n: int):\n    if n * n == 2:\n        return None\n    return n % 2\n";
    run_in(folder(&[("lab.py", solution)]), &["init", "lab.py"])
        .exits(0)
        .says("The cases take 2 of the solution's 3 branches")
        .says("lab.py, line 2, never true: n * n == 2");
}

#[test]
fn an_input_on_which_the_solution_loops_is_outside_the_domain() {
    let solution = "def steps(n: int):\n    count = 0\n    while n != 1:\n        n = 3 * n + 1 if n % 2 else n // 2\n        count += 1\n    return count\n";
    let work = folder(&[("lab.py", solution)]);
    run_in(&work, &["init", "lab.py"])
        .exits(0)
        .says("n is a whole number from 1 to");
    check(&work, folder(&[("lab.py", solution)])).loses(&[]);
}

#[test]
fn a_game_of_chance_gets_no_case_that_a_right_program_could_lose() {
    let game = "import random\nsecret = DRAW\nwhile (guess := int(input('Guess: '))) != secret:\n    print('Higher' if guess < secret else 'Lower')\nprint('You win')\n";
    let work = folder(&[("game.py", game.replace("DRAW", "random.randint(1, 100)"))]);
    run_in(&work, &["init", "game.py"])
        .exits(0)
        .says("`watch` or `secret`");
    let other = game.replace("DRAW", "100 - int(random.random() * 100)");
    check(&work, folder(&[("game.py", other)])).loses(&[]);
}

#[test]
fn a_solution_that_gives_no_case_is_told_why() {
    let solution = "print(int(input('n? ')) + 10 ** 12)\n";
    run_in(folder(&[("lab.py", solution)]), &["init", "lab.py"])
        .exits(0)
        .says("No dialog could be drafted, as its output or its numbers are too large");
}

#[test]
fn a_figure_without_lines_is_no_case() {
    let solution = "import turtle\ndef side(n: int):\n    turtle.forward(n)\n";
    let work = folder(&[("lab.py", solution)]);
    run_in(&work, &["init", "lab.py"]).exits(0);
    assert_eq!(check(&work, folder(&[("lab.py", solution)])).0["score"], 5);
}

#[test]
fn files_without_a_main_are_one_library() {
    if has_tool("gcc") {
        let twice = ("0-two.c", "int twice(int n) { return 2 * n; }\n");
        let work = folder(&[
            ("lib/0-two.c", twice.1),
            ("lib/1-two.c", "int half(int n) { return n / 2; }\n"),
        ]);
        run_in(&work, &["init", "lib"]).exits(0);
        check(&work, work.path().join("lib")).loses(&[]);
        check(&work, folder(&[twice])).loses(&["half"]);
    }
}

#[test]
fn a_faulty_example_is_refused_and_nothing_is_written() {
    let work = folder(&[
        ("lab.py", "def half(n):\n    return 10 // n\n"),
        ("shop.py", SHOP),
        ("word", "two\n"),
    ]);
    for (args, words) in [
        (["lab.py", "--example", "half(4"], "is no call"),
        (["lab.py", "--example", "hlaf(4)"], "did you mean `half`?"),
        (["lab.py", "--example", "half(0)"], "ZeroDivisionError"),
        (["shop.py", "--input", "word"], "fails on example dialog 1"),
        (["shop.py", "--input", "absent"], "cannot read `absent`"),
        (["shop.py", "--args", "'open"], "a quote that is not closed"),
    ] {
        run_in(&work, &[&["init"], &args[..]].concat())
            .exits(2)
            .says(words);
        assert!(!work.path().join("gradeline.yaml").exists());
    }
}

#[test]
fn a_prompt_stays_text_in_the_comments_of_a_draft() {
    let solution = "print(int(input('${n} \\u2028- \"x\": #\\x1b[1m? ')) * 2)\n";
    let work = folder(&[("lab.py", solution)]);
    let ran = run_in(&work, &["init", "lab.py"]);
    assert!(!ran.exits(0).stdout.contains('\x1b'));
    check(&work, folder(&[("lab.py", solution)])).loses(&[]);
}

#[test]
fn on_a_terminal_the_instructor_gives_an_example_and_changes_the_assumptions() {
    if !has_tool("script") {
        return;
    }
    let work = folder(&[
        ("lab.py", "def first(xs):\n    return xs[:1]\n"),
        ("typed", "first([1, 4, 6])\nnine\n2 3\n\nn\nall\n"),
    ]);
    shell(
        &work,
        "script -qec 'gradeline init lab.py' /dev/null < typed",
    )
    .exits(0)
    .says("Type the lowest and the highest");
    let spec = read(work.path().join("gradeline.yaml"));
    assert!(
        spec.contains("xs has 2 to 3 items") && !spec.contains("sorted"),
        "{spec}"
    );
}
