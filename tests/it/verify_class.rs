//! `verify --class`: what a class shows about its spec.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

use crate::browser::Browser;
use crate::support::{Ran, check, edited, folder, has_tool, read, run_in};

const LETTER: &str = "def letter(mark):
    if mark >= 90:
        return 'A'
    if mark >= 60:
        return 'B'
    return 'F'

def spare(n: int):
    return n + 1
";
const CALLS: &str = "program: a.py
solution: s.py
rubric:
  - id: main
    points: 3
    checks:
      - {call: letter(97), returns: A}
      - {call: letter(75), returns: B}
      - {call: letter(40), returns: F}
";
const TICKET: &str = "age = int(input('Age: '))
if age >= 65:
    print('Price:', 5)
elif age >= 18:
    print('Price:', 12)
else:
    print('Price:', 7)
";
const DIALOGS: &str = "program: a.py
solution: s.py
rubric:
  - id: main
    points: 3
    checks:
      - {steps: [{type: '30'}, {expect: '12'}]}
      - {steps: [{type: '70'}, {expect: '5'}]}
      - {steps: [{type: '9'}, {expect: '7'}]}
";

/// Each student is the solution with these edits, in a file named as in the spec's first line.
fn class(spec: &str, solution: &str, students: &[(&str, &[(&str, &str)])]) -> TempDir {
    let word = |line: usize| spec.lines().nth(line).unwrap().split(' ').nth(1).unwrap();
    let mut files = vec![
        ("gradeline.yaml".to_owned(), spec.to_owned()),
        (word(1).to_owned(), solution.to_owned()),
    ];
    for (id, edits) in students {
        files.push((format!("class/{id}/{}", word(0)), edited(solution, edits)));
    }
    folder(&Vec::from_iter(
        files.iter().map(|(name, text)| (&**name, text)),
    ))
}

fn verify(work: &TempDir) -> (Ran, Value) {
    let ran = run_in(work, &["verify", "--class", "class", "--out", "out"]);
    ran.exits(0);
    let stored = serde_json::from_str(&read(work.path().join("out/verify.json"))).unwrap();
    (ran, stored)
}

fn who(finding: &Value) -> String {
    let answers = finding["answers"].as_array().unwrap().iter();
    let students = answers.flat_map(|it| it["students"].as_array().unwrap());
    let ids: BTreeSet<_> = students.map(|it| it["id"].as_str().unwrap()).collect();
    Vec::from_iter(ids).join(" ")
}

/// The students of each report. Its check, pasted at the spec's end, must fail them, and neither `right` nor the solution.
#[track_caller]
fn groups(work: &TempDir, right: &str) -> Vec<String> {
    let (ran, stored) = verify(work);
    let (pasted, path) = (work.path().join("pasted.yaml"), work.path());
    let mut groups = Vec::new();
    for finding in stored["differences"].as_array().unwrap() {
        let lines = finding["check"].as_str().unwrap().lines();
        let text = String::from_iter(lines.map(|line| format!("      {line}\n")));
        ran.says(&text);
        std::fs::write(&pasted, read(path.join("gradeline.yaml")) + &text).unwrap();
        run_in(work, &["check", "pasted.yaml", "--solution"]).exits(0);
        check(&pasted, path.join("class").join(right)).loses(&[]);
        for id in who(finding).split(' ') {
            check(&pasted, path.join("class").join(id)).loses(&[finding["item"].as_str().unwrap()]);
        }
        groups.push(who(finding));
    }
    println!("{}", ran.stdout);
    groups.sort();
    groups
}

#[test]
fn each_group_gets_one_report_with_a_check_that_fails_it() {
    let work = class(
        CALLS,
        LETTER,
        &[
            ("ann", &[]),
            ("bob", &[(">= 90", "> 90")]),
            ("bobs-twin", &[(">= 90", "> 90")]),
            ("cy", &[(">= 60", ">= 70")]),
            ("docked", &[(">= 90", "> 99")]),
            ("not-asked-for", &[("n + 1", "n")]),
            (
                "talks",
                &[("    if mark >= 90", "    print('hello')\n    if mark >= 90")],
            ),
        ],
    );
    assert_eq!(groups(&work, "ann"), ["bob bobs-twin", "cy"]);
    let ran = run_in(&work, &["verify", "--class", "class"]);
    ran.says("2 of 6 with full marks differ from the solution\n  Input:    letter(90)\n  Solution: 'A'\n  Theirs:   It returned 'B', but should return 'A'.\n  Who:      bob, bobs-twin\n");
    ran.says("add --out");
    assert!(!ran.stdout.contains("probably outside"));
}

#[test]
fn an_input_on_which_many_differ_is_probably_outside_the_assignment() {
    let strict: &[_] = &[(">= 90", "> 90")];
    let work = class(
        CALLS,
        LETTER,
        &[("a", &[]), ("b", strict), ("c", strict), ("d", strict)],
    );
    verify(&work).0.says("probably outside the assignment");
}

#[test]
fn wording_alone_is_no_difference_and_side_questions_may_be_left_out() {
    let spec = DIALOGS.replace("rubric:", "answer: {name: Sam}\nrubric:");
    let solution = format!("input('Your name: ')\n{TICKET}");
    let reworded = [
        ("Age: ", "How old? "),
        ("'Price:', 5", "'You pay', 5"),
        ("'Price:', 12", "'You pay', 12"),
        ("'Price:', 7", "'You pay', 7"),
    ];
    let wrong = [&reworded[..], &[(">= 18", "> 18")]].concat();
    let work = class(
        &spec,
        &solution,
        &[
            ("reworded", &reworded),
            ("nameless", &[("input('Your name: ')\n", "")]),
            ("wrong", &wrong),
            ("old", &[(">= 65", "> 65")]),
        ],
    );
    assert_eq!(groups(&work, "reworded"), ["old", "wrong"]);
}

#[test]
fn fed_input_is_fed_and_files_are_laid() {
    let spec = "program: a.py\nsolution: s.py\nrubric:\n  - id: main\n    points: 1\n    checks:
      - {files: price.txt, each: {n: [30, 70, 9]}, steps: {feed: \"${n}\\n\"}, compare: answers}\n";
    let solution = TICKET.replace("12", "open('price.txt').read().strip()");
    let all_at_once = [("input('Age: ')", "__import__('sys').stdin.read()")];
    let work = class(
        spec,
        &solution,
        &[("reads-all", &all_at_once), ("old", &[(">= 65", "> 65")])],
    );
    std::fs::write(work.path().join("price.txt"), "12\n").unwrap();
    assert_eq!(groups(&work, "reads-all"), ["old"]);
}

#[test]
fn aliases_tolerance_and_provided_files_hold() {
    let spec = "program: a.py\nsolution: s.py\nprovide: rates.py\naliases: {tax: [get_tax]}\nrubric:\n  - id: main\n    points: 1\n    checks:
      - {each: {n: [50, 500]}, call: 'tax(${n})', compare: solution, match: {tolerance: 0.1}}\n";
    let solution =
        "from rates import RATE\ndef get_tax(n):\n    return n * RATE if n >= 100 else 0\n";
    let near = [("get_tax", "tax"), ("n * RATE", "n * RATE + 0.01")];
    let work = class(
        spec,
        solution,
        &[("near", &near), ("strict", &[(">=", ">")])],
    );
    std::fs::write(work.path().join("rates.py"), "RATE = 0.25\n").unwrap();
    assert_eq!(groups(&work, "near"), ["strict"]);
}

#[test]
fn each_program_of_a_hand_in_counts_alone() {
    let spec = format!(
        "{}  - id: ticket\n    program: b.py\n    points: 1\n    checks:\n{}",
        CALLS.replace("s.py", "own"),
        DIALOGS.split("checks:\n").nth(1).unwrap()
    );
    let strict = |text: &str| text.replace(">= 90", "> 90").replace(">= 65", "> 65");
    let work = folder(&[
        ("gradeline.yaml", &*spec),
        ("own/a.py", LETTER),
        ("own/b.py", TICKET),
        ("class/half/a.py", &strict(LETTER)),
        ("class/whole/a.py", LETTER),
        ("class/whole/b.py", &strict(TICKET)),
    ]);
    let (_, stored) = verify(&work);
    let all = stored["differences"].as_array().unwrap().iter();
    let found: BTreeSet<_> = all
        .map(|it| format!("{} {}", it["item"], who(it)))
        .collect();
    assert_eq!(Vec::from_iter(found), ["\"main\" half", "\"ticket\" whole"]);
}

#[test]
fn calls_are_tried_in_the_other_languages() {
    let body = "{\n  if (n >= 90) return 4;\n  return 0;\n}\n";
    for (tool, file, source) in [
        ("gcc", "a.c", format!("int points(int n) {body}")),
        ("g++", "a.cpp", format!("int points(int n) {body}")),
        ("node", "a.js", format!("function points(n) {body}")),
        (
            "javac",
            "A.java",
            format!("public class A {{\npublic static int points(int n) {body}}}"),
        ),
    ] {
        if has_tool(tool) {
            let spec = format!(
                "program: {file}\nsolution: own/{file}\nrubric:\n  - id: main\n    points: 1\n    checks:\n      - {{call: points(97), returns: 4}}\n      - {{call: points(40), returns: 0}}\n"
            );
            let work = class(&spec, &source, &[("ann", &[]), ("bob", &[(">=", ">")])]);
            let (ran, stored) = verify(&work);
            ran.says("points(90)");
            assert_eq!(who(&stored["differences"][0]), "bob", "{file}");
        }
    }
}

#[test]
fn work_that_only_keeps_state_gets_no_check_that_it_would_pass() {
    let counts = [(
        "def letter(mark):\n",
        "def letter(mark, seen=[]):\n    seen.append(1)\n    if len(seen) > 1: return 0\n",
    )];
    let work = class(CALLS, LETTER, &[("ann", &[]), ("keeps", &counts)]);
    assert!(groups(&work, "ann").is_empty());
    verify(&work).0.says("may keep state between calls: keeps.");
}

#[test]
fn a_case_that_otherwise_perfect_work_fails_is_named() {
    let spec = format!(
        "{CALLS}      - {{each: [{{m: 61, l: B}}, {{m: 90, l: A}}], call: 'letter(${{m}})', returns: '${{l}}'}}\n"
    );
    let strict: &[_] = &[(">= 90", "> 90")];
    let poor: &[_] = &[(">= 90", "> 99")];
    let work = class(
        &spec,
        LETTER,
        &[("a", &[]), ("b", strict), ("c", strict), ("d", poor)],
    );
    let (ran, stored) = verify(&work);
    ran.says("2 of 3 who are otherwise perfect fail a case of main");
    let [case] = &stored["disputed"].as_array().unwrap()[..] else {
        panic!("{stored}");
    };
    assert_eq!((&case["check"], &case["case"]), (&3.into(), &1.into()));
}

/// Every file below the folder but those that hold the findings.
fn grades(out: &Path) -> Vec<String> {
    let mut paths = Vec::from_iter(out.read_dir().unwrap().map(|it| it.unwrap().path()));
    paths.retain(|it| {
        !["verify.json", "index.html", "verify.js", "gradeline.json"]
            .iter()
            .any(|name| it.ends_with(name))
    });
    paths.sort();
    let texts = |path: &Path| {
        if path.is_dir() {
            grades(path)
        } else {
            vec![read(path)]
        }
    };
    paths.iter().flat_map(|path| texts(path)).collect()
}

#[test]
fn a_results_folder_keeps_its_grades_and_its_page_shows_the_findings_as_text() {
    let markup = [(
        "    if mark >= 90",
        "    if mark == 90: return '<!-- /verify --><img src=x>'\n    if mark >= 90",
    )];
    let work = class(CALLS, LETTER, &[("ann", &[]), ("bob", &markup)]);
    let (out, grade) = (
        work.path().join("out"),
        ["grade", ".", "class", "--out", "out"],
    );
    run_in(&work, &grade).exits(0);
    let before = grades(&out);
    let hidden = CALLS.replace("points: 3", "points: 5\n    hidden: true");
    std::fs::write(work.path().join("gradeline.yaml"), hidden).unwrap();
    verify(&work);
    verify(&work).0.says("hidden: true");
    assert_eq!(grades(&out), before);
    assert!(read(out.join("index.html")).contains("another version of the spec"));
    run_in(&work, &grade).exits(0);
    assert!(!read(out.join("index.html")).contains("another version of the spec"));
    assert!(grades(&out).iter().all(|text| !text.contains("letter(90)")));
    if let Some(mut browser) = Browser::start() {
        browser.open(out.join("index.html"));
        let shown = browser.texts(".difference");
        assert!(
            shown.len() == 1 && shown[0].contains("<img src=x>"),
            "{shown:?}"
        );
        assert!(browser.texts("img").is_empty());
    }
}

#[test]
fn what_is_not_ours_is_left_alone() {
    let work = class(CALLS, LETTER, &[("ann", &[])]);
    let (path, verify) = (work.path(), ["verify", "--class", "class", "--out", "out"]);
    run_in(
        &work,
        &["grade", ".", "class", "--out", "out", "--shard", "1/1"],
    )
    .exits(0);
    std::fs::write(path.join("out/verify.json"), "mine").unwrap();
    run_in(&work, &verify).exits(2).says("is in the way");
    std::fs::remove_file(path.join("out/verify.json")).unwrap();
    run_in(&work, &verify)
        .exits(0)
        .says("Nobody with full marks differs");
    run_in(&work, &["merge", "out", "--out", "all"]).exits(0);
    std::fs::write(
        path.join("gradeline.yaml"),
        format!("title: Other\n{CALLS}"),
    )
    .unwrap();
    run_in(&work, &verify)
        .exits(2)
        .says("another class or assignment");
    std::fs::write(
        path.join("gradeline.yaml"),
        CALLS.replace("solution: s.py\n", ""),
    )
    .unwrap();
    run_in(&work, &verify).exits(2).says("names no solution");
}
