//! The `output` step, and `deduct`.

use crate::support::{check, folder, run_in};

fn spec(step: &str) -> String {
    format!(
        "format: 1\nprogram: a.py\nrubric:\n- id: a\n  points: 1\n  checks:\n  - with: {{n: '2'}}\n    steps:\n    - output: {step}\n"
    )
}

#[test]
fn a_failure_says_where_the_output_differs() {
    for (step, words) in [
        (r#"{text: "a 1\nb 2"}"#, "differs at line 2"),
        ("{numbers: '1 ${n}'}", "differs at number 2"),
        ("{numbers: 1 3 4}", "ends before number 3"),
        ("{tokens: a 1}", "more than it should, from part 3 on"),
        ("{words: a 1, at: end}", "should end with these words"),
        (
            "[{regex: c}, {status: 1}]",
            "should match a regular expression",
        ),
    ] {
        let work = folder(&[
            ("gradeline.yaml", &*spec(step)),
            ("a.py", "print('a 1\\nb 3')"),
        ]);
        check(&work, work.path().join("a.py"))
            .loses(&["a"])
            .explains(words);
    }
}

#[test]
fn mistakes_are_refused() {
    for (text, words) in [
        (spec("{text: a, words: a}"), "exactly one of"),
        (spec("{words: '***', at: end}"), "would match any output"),
        (spec("{regex: '('}"), "not a regular expression"),
        (
            spec("{numbers: 1, tolerance: 1}"),
            "`tolerance` does not go with `numbers`",
        ),
        (spec("{text: a}") + "deduct: true", "`deduct` needs `total`"),
    ] {
        let work = folder(&[("gradeline.yaml", &*text), ("a.py", "")]);
        run_in(&work, &["check"]).exits(2).says(words);
    }
}

#[test]
fn deductions_leave_room_for_pending_points() {
    let text =
        spec("{text: a}") + "- {id: style, points: 20, manual: true}\ntotal: 10\ndeduct: true";
    let work = folder(&[("gradeline.yaml", &*text), ("a.py", "print('b')")]);
    let result = check(&work, work.path().join("a.py")).0;
    let totals = ["earned", "pending", "max_score"].map(|key| result[key].as_i64());
    assert_eq!(totals, [Some(0), Some(9), Some(10)]);
}
