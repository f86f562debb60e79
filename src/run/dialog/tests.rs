//! Dialogs against a scripted console.

use super::{Pauses, Script, Tactics};
use crate::language::{Printed, Program, Start};
use crate::process::{Ending, Files, Input};
use crate::record::Reply;
use crate::run::console::{Console, Interruption};
use crate::spec::{CheckKind, Variables};

/// Prints these texts in turn, whatever is typed. One that ends in `$` also ends the program.
struct Scripted(std::vec::IntoIter<&'static str>);

impl Console for Scripted {
    fn files(&mut self) -> Result<Files, Interruption> {
        Ok(Files::new())
    }

    fn changes(&mut self) -> Result<crate::language::FileChanges, Interruption> {
        Ok(Default::default())
    }

    fn events(&mut self) -> Result<Vec<crate::language::harness::Event>, Interruption> {
        Ok(Vec::new())
    }

    fn start(&mut self, _: &Start) -> Result<Reply, Interruption> {
        self.send(&Input::EndOfFile)
    }

    fn send(&mut self, _: &Input) -> Result<Reply, Interruption> {
        let text = self
            .0
            .next()
            .expect("the dialog typed more than the script allows");
        let ending = text.ends_with('$').then_some(Ending::Exited(0));
        let text = text.trim_end_matches('$').to_owned();
        Ok(Reply {
            printed: Printed {
                shown: text.clone(),
                text,
                ..Printed::default()
            },
            ending,
            ..Reply::default()
        })
    }
}

fn fault_kinds(check: &str, outputs: &[&'static str]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let yaml = format!(
        "program: a.py\nanswer: {{password: pw}}\nrubric:\n- {{id: a, points: 1, checks: [{check}]}}"
    );
    std::fs::write(folder.path().join("gradeline.yaml"), yaml).unwrap();
    let spec = crate::spec::load(folder.path(), 1).unwrap_or_else(|error| panic!("{error}"));
    let CheckKind::Dialog(dialog) = &spec.items[0].checks[0].kind else {
        panic!("not a dialog")
    };
    let mut console = Scripted(Vec::from(outputs).into_iter());
    let tactics = Tactics {
        pauses: Pauses::All,
        ..Tactics::default()
    };
    let record = Script::new(dialog, &spec, &Variables::new(), &tactics, &mut console)
        .run()
        .unwrap();
    let references = crate::spec::References::stored(&spec);
    let context = crate::judge::Context {
        vocabulary: &Default::default(),
        spec: &spec,
        references: &references,
        program: &Program::reference_game("any").unwrap(),
    };
    let task = crate::judge::Task {
        check: &spec.items[0].checks[0],
        case: &Variables::new(),
        reference: references.of(&spec.items[0].checks[0]),
        at: (0, 0),
        solution: None,
    };
    let faults = crate::judge::dialog_case(task, dialog, None, &record, context)
        .0
        .faults;
    faults
        .iter()
        .map(|fault| fault.cause.kind().to_owned())
        .collect()
}

#[track_caller]
fn passes(check: &str, outputs: &[&'static str]) {
    assert_eq!(fault_kinds(check, outputs), [""; 0]);
}

#[track_caller]
fn fails(check: &str, outputs: &[&'static str], kind: &str) {
    let findings = fault_kinds(check, outputs);
    assert!(
        findings.iter().any(|finding| finding == kind),
        "{findings:?}"
    );
}

#[test]
fn an_expectation_sees_only_its_own_turn() {
    let check = "{steps: [{type: 2}, {expect: Total 4}]}";
    passes(check, &["Bill?", "total: 4\n$"]);
    fails(check, &["Total 4\nBill?", "Bye$"], "text-missing");
}

#[test]
fn a_mismatch_does_not_end_the_dialog() {
    assert_eq!(
        fault_kinds(
            "{steps: [{expect: One}, {type: x}, {expect: Two}]}",
            &["?", "?"]
        )
        .len(),
        2
    );
}

#[test]
fn expectations_come_in_order() {
    fails(
        "{steps: [{expect: [One, Two]}]}",
        &["Two\nOne\n"],
        "text-too-early",
    );
}

#[test]
fn printing_every_answer_fails() {
    fails(
        "{steps: [{expect: Total 4}]}",
        &["Total 3\nTotal 4\nTotal 5\n$"],
        "other-answer",
    );
    passes(
        "{steps: [{expect: [Total 3, Total 4]}]}",
        &["Total 3\nTotal 4\n$"],
    );
    passes(
        "{steps: [{expect: Round 4}]}",
        &["Round 3 is over\nRound 4: "],
    );
}

#[test]
fn nothing_passes_vacuously() {
    fails(
        "{steps: [{type: x}, {reject: Error}]}",
        &["$"],
        "ended-without-asking",
    );
    fails(
        "{if_cut_short: pass, steps: [{type: x}, {ends: true}]}",
        &["$"],
        "ended-without-asking",
    );
}

#[test]
fn a_program_may_go_on_waiting_unless_it_must_end() {
    passes("{steps: [{type: x}]}", &["?", "More? "]);
    fails(
        "{steps: [{type: x}, {ends: true}]}",
        &["?", "More? "],
        "still-waiting",
    );
    fails("{steps: [{ends: 2}]}", &["$"], "exit-status");
}

#[test]
fn a_closing_pause_is_free() {
    passes(
        "{steps: [{expect: Bye}, {ends: true}]}",
        &["Bye\nPress Enter to exit", "$"],
    );
    passes("{steps: [{expect: Bye}, {ends: true}]}", &["Bye\n", "$"]);
    fails(
        "{steps: [{ends: true}]}",
        &["Round 9\n", "Wrong\n$"],
        "still-waiting",
    );
}

#[test]
fn a_capture_takes_the_last_match() {
    passes(
        r#"{steps: [{expect: "n is ${n:int}"}, {assert: n == 2}]}"#,
        &["n is 1\nn is 2\n"],
    );
}

#[test]
fn banned_text_is_allowed_where_it_is_expected() {
    let check = "{never: Oops, steps: [{type: a}, {expect: Oops}, {type: b}]}";
    passes(check, &["?", "Oops\n", "Fine\n"]);
    fails(check, &["?", "Oops\n", "Oops\n"], "text-unwanted");
}

#[test]
fn extra_lines_can_be_forbidden() {
    fails(
        "{match: {extra_lines: false}, steps: [{expect: Hi}]}",
        &["Hi\ndebug\n$"],
        "extra-lines",
    );
}

#[test]
fn prompts_are_answered_by_their_last_sentence() {
    passes(
        "{steps: [{asks: password}, {expect: Sum}]}",
        &["Your password: ", "Password accepted. Sum? "],
    );
    fails("{steps: [{asks: password}]}", &["Name: "], "not-asked");
    fails("{steps: [{asks: true}]}", &["Password: "; 4], "kept-asking");
}

#[test]
fn of_two_watched_matches_the_longer_counts() {
    let check = r#"{watch: ["${a:int} / ${b:int}", "try ${:int} / ${:int}"], steps: [{assert: a == 12 and b == 4}]}"#;
    passes(check, &["12 / 4 (try 1/3): "]);
}

#[test]
fn in_any_order_each_line_still_needs_its_own_match() {
    passes(
        "{match: {any_order: true}, steps: [{expect: [One, Two]}]}",
        &["Two\nOne\n"],
    );
    fails(
        "{match: {any_order: true}, steps: [{expect: [One, One]}]}",
        &["One\n"],
        "text-missing",
    );
}

#[test]
fn printing_every_letter_does_not_pass_but_a_list_does() {
    let expecting = |lines: &str| format!("{{steps: [{{expect: {lines}}}]}}");
    let two_grades = &["Grade: A\nGrade: B-\n$"];
    fails(&expecting("'Grade: A'"), two_grades, "other-answer");
    passes(&expecting("['Grade: A', 'Grade: B-']"), two_grades);
    passes(&expecting("'Grade: ${:word}'"), two_grades);
    passes(
        "{match: {other_answers: true}, steps: [{expect: 'Grade: A'}]}",
        two_grades,
    );
    passes(
        &expecting("'Grade: A'"),
        &["Grade: A\nLast grade: B\nGrade: see above\n$"],
    );
    passes(&expecting("'Pet: cat'"), &["Pet: cat\nPet: dog\n$"]);
    passes(&expecting("Player A"), &["Player A\nPlayer B\n$"]);
}

/// `printed` is the reply to typing 12.
fn kinds_after_twelve(expected: &str, printed: &'static str) -> Vec<String> {
    fault_kinds(
        &format!("{{steps: [{{type: 12}}, {{expect: {expected}}}]}}"),
        &["Number: ", printed],
    )
}

#[test]
fn wording_beside_an_answer_is_free() {
    for (expected, printed) in [
        ("4 kg", "4 kg, or 9 lb\n$"),
        ("Invalid input", "Invalid input: that is not a number\n$"),
        ("Leap year", "Leap year\nThe next leap year is 2024\n$"),
        ("'144'", "12 144\n$"),
        ("'144'", "12\n144\n$"),
        ("'144'", "1\t12\t144\t1728\n$"),
        ("'9'", "Week 8\nWeek 9\n$"),
        ("'9'", "Week 8 Week 9\n$"),
        ("'53'", "53 degrees is 12 degrees\n$"),
        ("'49'", "7 squared is 49\n8 squared is 64\n$"),
        ("2 3 4 6", "Factors of 12 2 3 4 6\n$"),
        ("['2', '3']", "From 2 on:\n2\n3\n$"),
        ("['2', '3']", "From 2 on: 2, 3\n$"),
        ("'Sum: 5'", "Sum: 5, 3 numbers in all\nSum: 5\n$"),
        ("'Price: $5'", "Price: $5\nPrice: €4\n$"),
        ("even", "Even or odd? It is even\n$"),
        ("prime", "Not even, but prime\n$"),
    ] {
        assert_eq!(kinds_after_twelve(expected, printed), [""; 0], "{printed}");
    }
}

#[test]
fn another_answer_is_not() {
    for (expected, printed, kind) in [
        ("3 2 1", "4 3 2 1 0\n$", "other-answer"),
        ("2 3 4 6", "2, 3, 4, 6, 12\n$", "other-answer"),
        ("['2', '3']", "2\n2\n3\n$", "other-answer"),
        (
            "['2', '3']",
            "2 divides it\n3 divides it\n12 divides it\n$",
            "other-answer",
        ),
        ("'Sum: 5'", "Sum: 5 Sum: 6\n$", "other-answer"),
        ("'Sum: 5'", "Final sum: 5\nFinal sum: 6\n$", "other-answer"),
        ("prime", "12 isn't prime\n$", "other-answer"),
        ("not prime", "Prime\nNot prime\n$", "other-answer"),
        ("valid", "Invalid\nValid\n$", "other-answer"),
        ("'Sum: 5'", "Sum: 5 6\n$", "answer-among-others"),
        ("'9'", "Week 9\nWeek 10\n$", "answer-among-others"),
        ("'9'", "Week 9 Week 10\n$", "answer-among-others"),
    ] {
        assert_eq!(kinds_after_twelve(expected, printed), [kind], "{printed}");
    }
}

#[test]
fn a_line_is_missed_for_its_wording_only_if_its_answer_is_there() {
    for (expected, printed, kind) in [
        (
            "'Number of months: 142'",
            "For 12 it takes 142 months\n$",
            "wording",
        ),
        ("'Cost: 7.50'", "Cost: 7.5\n$", "wording"),
        (
            "'Number of months: 142'",
            "It takes 141 months\n$",
            "text-missing",
        ),
        (
            "'Number of months: 142'",
            "Not 142 months\n$",
            "text-missing",
        ),
        ("'Index 22, normal'", "Index 22, obese\n$", "text-missing"),
        ("12 is even", "12 is odd\n$", "text-missing"),
    ] {
        assert_eq!(kinds_after_twelve(expected, printed), [kind], "{printed}");
    }
    fails(
        "{steps: [{expect: 'Your age:'}, {type: 12}]}",
        &["How old? ", "$"],
        "wording",
    );
}

#[test]
fn one_wrong_line_is_one_fault_although_it_comes_again_later() {
    let expected = "['1', Fizz, '2', Buzz, '3', '4', Buzz]";
    assert_eq!(
        kinds_after_twelve(expected, "1\nFizz\n2\nFizz\n3\n4\nBuzz\n$"),
        ["text-missing"]
    );
}
