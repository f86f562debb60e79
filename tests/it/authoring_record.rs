//! `record`, and how the specs that it writes grade a class.

use std::process::Command;

use tempfile::TempDir;

use crate::authoring::{DICE, started};
use crate::grade::write;
use crate::support::{Graded, Ran, check, folder, gradeline, read, run_in, search_path};

const TICKETS: &str = "age = int(input('Age: '))
count = int(input('Tickets: '))
if age < 12:
    print('Children pay half')
print('Price:', count * (4 if age < 12 else 8))
";

fn record(work: &TempDir, typed: &str, flags: &[&str]) -> Ran {
    gradeline()
        .current_dir(work)
        .arg("record")
        .args(flags)
        .write_stdin(typed)
        .output()
        .unwrap()
        .into()
}

/// A spec without cases, and one `record` without flags for each dialog.
fn recorded(solution: &str, dialogs: &[&str]) -> TempDir {
    let work = started(solution);
    for typed in dialogs {
        record(&work, typed, &[]).exits(0);
    }
    work
}

fn graded(work: &TempDir, program: &str) -> Graded {
    check(work, folder(&[("a.py", program)]))
}

fn spec_of(work: &TempDir) -> String {
    read(work.path().join("gradeline.yaml"))
}

#[test]
fn other_words_cost_the_wording_and_a_wrong_answer_costs_the_answers() {
    let work = recorded(TICKETS, &["30\n3\n", "11\n5\n", "12\n7\n"]);
    assert_eq!(spec_of(&work).matches("- compare: answers").count(), 1);
    let right = graded(&work, TICKETS);
    right.loses(&[]);
    assert_eq!(right.item("answers")["checks"].as_array().unwrap().len(), 3);
    for (old, new, lost) in [
        ("Age: ", "How old are you? ", "wording"),
        ("Price:", "That makes", "wording"),
        ("else 8", "else 9", "answers"),
        ("if age < 12:", "if age <= 12:", "answers"),
        ("print('Children pay half')", "pass", "answers"),
    ] {
        graded(&work, &TICKETS.replace(old, new)).loses(&[lost]);
    }
    run_in(&work, &["verify"]).exits(0);
}

#[test]
fn a_message_is_no_part_of_the_wording() {
    let leap = "year = int(input('Year: '))
print(year, 'is a leap year' if year % 4 == 0 else 'is not a leap year')";
    let work = recorded(leap, &["2001\n", "2024\n"]);
    graded(&work, &leap.replace("==", "!=")).loses(&["answers"]);
}

#[test]
fn dialogs_of_any_length_share_a_check() {
    let adder = "total = 0
while line := input('Number: '):
    total += int(line)
print('Sum:', total)";
    let work = recorded(adder, &["4\n05\n\n", "7\n1\n9\n\n"]);
    let rows = "          - inputs: [\"4\", \"05\", \"\"]\n          - inputs: [\"7\", \"1\", \"9\", \"\"]\n";
    assert!(spec_of(&work).contains(rows), "{}", spec_of(&work));
    record(&work, &("2\n".repeat(120) + "\n"), &[]).exits(0);
    graded(&work, &adder.replace("+=", "=")).loses(&["answers"]);
}

#[test]
fn arguments_are_a_part_of_the_case() {
    let area = "import sys\nif sys.argv[1:]: print('Area:', int(sys.argv[1]) * int(sys.argv[2]))\nelse: print('Usage: area W H')";
    let work = started(area);
    for sides in [["--", "3", "4"], ["--", "5", "9"]] {
        record(&work, "", &sides).exits(0);
    }
    assert_eq!(spec_of(&work).matches("- compare: answers").count(), 1);
    graded(&work, &area.replace("Area:", "It covers")).loses(&["wording"]);
    graded(&work, &area.replace(" * ", " + ")).loses(&["answers"]);
}

#[test]
fn a_few_random_outcomes_are_compared_and_many_are_transcribed() {
    let dice = "import random\nprint('Total:', int(input('Bonus: ')) + random.randint(1, 6))";
    let work = recorded(dice, &["10\n", "30\n"]);
    let other_draw = dice.replace("random.randint(1, 6)", "7 - random.randint(1, 6)");
    graded(&work, &other_draw).loses(&[]);
    graded(&work, &dice.replace(" + ", " - ")).loses(&["answers"]);

    let work = started(&dice.replace('6', "6000"));
    record(&work, "10\n", &[])
        .exits(0)
        .says("varies too much for `compare: answers`");
    assert_eq!(
        read(work.path().join("answers.dialog")),
        "Bonus: <<10>>\nTotal: ${:int}\n"
    );
    graded(&work, &other_draw).loses(&[]);
}

#[test]
fn a_strict_spec_gets_the_control_bytes() {
    let solution = "print('Code', input('Key: ') + '\\x01')";
    for (matching, code) in [
        ("verbatim: true", "Code 7␁"),
        ("exact: true", "Code ${:number}␁"),
    ] {
        let spec = format!(
            "program: a.py\nsolution: s.py\nmatch: {{{matching}}}\nrubric:\n- {{id: style, points: 1, manual: true}}"
        );
        let work = folder(&[("gradeline.yaml", &*spec), ("s.py", solution)]);
        record(&work, "7\n", &[]).exits(0);
        let transcript = read(work.path().join("wording.dialog"));
        assert_eq!(transcript, format!("Key: <<7>>\n{code}\n"));
        graded(&work, solution).loses(&[]);
        let plain = graded(&work, &solution.replace("\\x01", ""));
        assert!(plain.lost().contains(&"wording"), "{matching}");
    }
}

#[test]
fn record_is_played_at_a_real_terminal() {
    let work = started(DICE);
    let player = "import os, pty, sys
pid, terminal = pty.fork()
if pid == 0:
    os.execv(sys.argv[1], ['gradeline', 'record', '--item', 'roll'])
screen = b''
for prompt, answer in [(b'Name << ', 'Zoë >>'), (b'Number: ', '21'), (b'Saved', None)]:
    while prompt not in screen:
        screen += os.read(terminal, 999)
    answer and os.write(terminal, answer.encode() + b'\\n')
print(screen.decode(), os.waitpid(pid, 0)[1])";
    let mut python = Command::new("python3");
    python
        .env("PATH", search_path())
        .env("NO_COLOR", "1")
        .current_dir(&work)
        .args(["-c", player, env!("CARGO_BIN_EXE_gradeline")]);
    Ran::from(python.output().unwrap())
        .exits(0)
        .says("Number: 21\r\nTwice: 42\r\n");
    let expected = "Name ${'<<'} <<Zoë ${'>>'}>>\nZoë >> rolls ${:int} and gets ${:word} for ${'${'}3}\nNumber: <<21>>\nTwice: 42\n";
    assert_eq!(read(work.path().join("roll.dialog")), expected);
    check(&work, folder(&[("a.py", DICE)])).loses(&[]);
    check(&work, folder(&[("a.py", DICE.replace("2 *", "3 *"))])).loses(&["roll"]);
}

#[test]
fn record_keeps_comments_and_layout() {
    let spec = "\u{feff}# top\r\nprogram: a.py\r\ntotal: 2  # all\r\nrubric:\r\n- id: a   # first\r\n  checks:\r\n  -   steps: {asks: true}\r\n      # why\r\n  points: 2\r\n\r\n# end\r\nsolution: s.py\r\n";
    let work = folder(&[
        ("gradeline.yaml", spec),
        ("s.py", DICE),
        ("in.txt", "\u{feff}Al\r\n"),
    ]);
    record(&work, "", &["--item", "A", "--input", "in.txt"]).exits(0);
    record(&work, "Bo\n4\n", &["--points", "1.5"]).exits(0);
    let check = "  - transcript: a.dialog\r\n    steps: {asks: true}\r\n  points: 2\r\n";
    let item = "\r\n- id: answers\r\n  title: The answers are right\r\n  points: 1.5\r\n  checks:\r\n    - transcript: answers.dialog\r\n      steps: {ends: true}\r\n";
    let expected = spec
        .replace("  points: 2\r\n", &format!("{check}{item}"))
        .replace("total: 2", "total: 3.5");
    assert_eq!(read(work.path().join("gradeline.yaml")), expected);
    assert!(read(work.path().join("a.dialog")).starts_with("Name ${'<<'} <<Al>>\n"));
}

#[test]
fn points_without_an_item_make_a_new_one() {
    let work = started(TICKETS);
    for (typed, points) in [("30\n3\n", "2"), ("11\n5\n", "3")] {
        record(&work, typed, &["--points", points]).exits(0);
    }
    let result = graded(&work, TICKETS);
    let worth = |item: &serde_json::Value| format!("{} {}", item["id"], item["max_score"]);
    let items: Vec<_> = result.items().iter().map(worth).collect();
    assert_eq!(items, ["\"answers\" 2", "\"dialog-1\" 3", "\"wording\" 1"]);
}

#[test]
fn record_says_why_it_cannot() {
    let work = started("import random\nwhile input('Side? ') != random.choice('ab'): pass");
    let spec = read(work.path().join("gradeline.yaml"));
    record(&work, "a\nb\na\nb\n", &[])
        .exits(2)
        .says("no fixed dialog fits every run");
    write(&work, "solution.py", "int(input('Side? '))");
    record(&work, "x\n", &[])
        .exits(2)
        .says("the solution failed: ValueError");
    assert_eq!(read(work.path().join("gradeline.yaml")), spec);
    write(
        &work,
        "gradeline.yaml",
        "program: a.py\nsolution: solution.py\nrubric:
  - {id: wording, points: 1, checks: &same [{steps: {type: 1}}]}
  - {id: b, points: 1, checks: *same}",
    );
    record(&work, "1\n", &[])
        .exits(2)
        .says("the dialog is in wording.dialog")
        .says("Add this yourself")
        .says("inputs: [\"1\"]");
}

#[test]
fn record_takes_end_of_file_and_arguments() {
    let solution = "import sys\nprint('Sum:', sum(map(int, sys.stdin)) * len(sys.argv))";
    let work = started(solution);
    record(&work, "1\n2\n", &["--", "-v"]).exits(0);
    assert_eq!(
        read(work.path().join("wording.dialog")),
        "<<1>>\n<<2>>\n<<^D>>\nSum: ${:number}\n"
    );
    graded(&work, &solution.replace("len(sys.argv)", "1")).loses(&["answers"]);
}
