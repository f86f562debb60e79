//! Accepting another wording in `review`.

use serde_json::json;

use crate::grade::{grade, write};
use crate::review::{SPEC, Sitting, graded, program, right};
use crate::support::{folder, run_in};

#[test]
fn a_wording_is_accepted_for_everyone_and_written_into_the_spec() {
    let owes = program("'You owe', n * 3");
    let work = graded(
        SPEC,
        &[
            owes.clone(),
            program("'That makes', n * 3, 'for', n"),
            program("'You owe', n * 3 + (n == 5)"),
            owes,
            program("'Pay', n * 4 + 1"),
            right(),
        ],
    );
    let Some(mut sitting) = Sitting::at(&work) else {
        return;
    };
    assert_eq!(sitting.groups()[0], "5Other wordingTotal due: 6");
    assert_eq!(
        sitting.browser.texts("#members tr"),
        [
            "s1 and 2 moreYou owe 6The values agree. The value is wrong",
            "s2That makes 6 for 2The values agree",
            "s5Pay 9The value is wrong"
        ]
    );
    assert_eq!(
        sitting.decide("a", "4 scores moved"),
        json!([10, 10, 8, 10, 4, 10])
    );
    sitting.browser.sees("#outcome", "s3: 4 → 8 (total 0 → 4)");
    let added = "\nsynonyms:\n  \"Total due: ${a:number}\": [\"You owe ${a:number}\", \"That makes ${a:number} for ${:number}\"]\n";
    assert_eq!(sitting.spec(), format!("{SPEC}{added}"));
    // A student's own check agrees, and a later run has nothing left to do.
    run_in(&work, &["check", "spec.yaml", "class/s2"]).exits(0);
    grade(&work, &[]).says("0 graded now");

    write(
        &work,
        "spec.yaml",
        &sitting.spec().replace("Week 3", "Week 4"),
    );
    assert_eq!(sitting.decide("u", "Undone"), json!([4, 4, 4, 4, 4, 10]));
    assert_eq!(sitting.spec(), SPEC.replace("Week 3", "Week 4"));
    assert_eq!(
        sitting.decide("→ a", "Accepted 1 wording"),
        json!([10, 4, 8, 10, 4, 10])
    );
}

#[test]
fn a_number_with_other_decimals_is_accepted_by_its_value() {
    let work = graded(
        SPEC,
        &[
            program("'Total due:', n * 3.0"),
            program("f'You owe {n * 3:.2f}'"),
            program("'Total due:', n * 3.01"),
        ],
    );
    let Some(mut sitting) = Sitting::at(&work) else {
        return;
    };
    sitting
        .browser
        .sees("#members", "agree, but for their decimals");
    // The third is right for 0 alone.
    assert_eq!(sitting.decide("a", "3 scores moved"), json!([10, 10, 6]));
    let by_value = SPEC.replace("3}'}]\n", "3}'}]\n        match: {tolerance: 0}\n");
    let added = "\nsynonyms:\n  \"Total due: ${a:number}\": [\"You owe ${a:number}\"]\n";
    assert_eq!(sitting.spec(), by_value + added);
    assert_eq!(sitting.decide("u", "Undone"), json!([4, 4, 4]));
    assert_eq!(sitting.spec(), SPEC);
}

#[test]
fn a_prompt_starts_out_as_no_wording_of_a_message() {
    let work = graded(SPEC, &["input()\ninput('Next number: ')".to_owned()]);
    let Some(mut sitting) = Sitting::at(&work) else {
        return;
    };
    sitting
        .browser
        .sees("#members", "Next number:It is a prompt");
    sitting.browser.keys("a");
    sitting.browser.sees("#problem", "Every row is taken out");
}

#[test]
fn another_message_of_the_assignment_is_no_wording() {
    let spec = "program: main.py\nrubric:\n  - id: size\n    points: 2\n    checks:
      - each: [{n: 9, says: Too high}, {n: 6, says: Too high}, {n: 1, says: Too low}, {n: 5, says: Too low}]\n        steps: [{type: '${n}'}, {expect: '${says}'}]\n";
    let says = |high: &str, low: &str| format!("print({high:?} if int(input()) > 5 else {low:?})");
    let work = graded(
        spec,
        &[
            says("Too big", "Too low"),
            says("Too low", "Too low"),
            says("Wrong", "Wrong"),
            says("Too high", "Too low"),
        ],
    );
    let Some(mut sitting) = Sitting::at(&work) else {
        return;
    };
    assert_eq!(
        sitting.browser.texts("#members tr"),
        [
            "s1Too bigIt is printed in this line's place",
            "s3WrongIt also stands for another line"
        ]
    );
    assert_eq!(sitting.decide("a", "1 score moved"), json!([2, 1, 0, 2]));
}

#[test]
fn a_wrong_answer_of_one_case_is_no_wording() {
    let spec = "program: main.py\nrubric:\n  - id: back\n    points: 2\n    checks:
      - each: [{word: stop, back: pots}, {word: live, back: evil}]\n        steps: [{type: '${word}'}, {expect: '${back}'}]\n";
    let work = graded(spec, &["print(input()[::-2])".to_owned()]);
    let Some(mut sitting) = Sitting::at(&work) else {
        return;
    };
    let groups = sitting.groups();
    assert!(
        groups.len() == 1 && groups[0].starts_with("1Zero"),
        "{groups:?}"
    );
}

#[test]
fn a_message_that_needs_review_is_accepted_too() {
    let spec = "program: main.py\nsolution: solution.py\nrubric:
  - {id: leap, points: 2, checks: {compare: answers, each: {n: [4, 5, 8, 9]}, steps: {type: '${n}'}}}\n";
    let says = |no: &str| format!("print({no:?} if int(input()) % 4 else 'Leap year')");
    let work = folder(&[
        ("spec.yaml", spec.to_owned()),
        ("solution.py", says("Not a leap year")),
        ("class/s1/main.py", says("Ordinary")),
    ]);
    grade(&work, &[]).says("Needs review (1)");
    let Some(mut sitting) = Sitting::at(&work) else {
        return;
    };
    sitting
        .browser
        .sees("#members", "Only one of the two is a denial");
    assert_eq!(sitting.decide(" a", "1 score moved"), json!([2]));
    assert_eq!(sitting.groups(), [""; 0]);
}
