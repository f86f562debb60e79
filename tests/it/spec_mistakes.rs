//! A broken spec gives the place, what is wrong and a likely fix.

use crate::support::{Ran, folder, run_in};

fn load(spec: impl AsRef<[u8]>) -> Ran {
    run_in(
        folder(&[
            ("gradeline.yaml", spec.as_ref()),
            ("bad.dialog", b"Hello\nName: <<Ann\n"),
            ("a.py", b"print('Hi')"),
        ]),
        &["check"],
    )
}

/// A spec whose first step is on line 7.
fn with_step(step: &str) -> Ran {
    load(format!(
        "program: a.py\nrubric:\n  - id: a\n    points: 1\n    checks:\n      - steps:\n          - {step}\n"
    ))
}

#[test]
fn yamls_own_traps_are_explained() {
    for (step, help) in [
        (
            "expect: Enter name:",
            "put quotes around text that holds a colon",
        ),
        ("{type: ${x}}", "put quotes around text that holds `${`"),
        ("{type: f([1, 2])}", "holds a comma or a bracket"),
        ("expect: Item #1", "takes `#1` for a comment"),
        ("{expect: Hello, world}", "a comma ends the text"),
        ("expect: “Enter name: ”", "straight quotes"),
        ("{type: a, type: b}", "`type` is given twice"),
    ] {
        with_step(step)
            .exits(2)
            .says("gradeline.yaml:7:")
            .says(help);
    }
}

#[test]
fn a_method_in_a_condition_is_refused_before_any_work_meets_it() {
    with_step("assert: output.startswith('H')")
        .exits(2)
        .says("calls the method `startswith`");
    with_step("assert: output != 'a.b()'").exits(0);
}

#[test]
fn what_a_word_processor_or_a_web_page_does_to_a_spec_is_undone_or_named() {
    let spec = "program: “a.py”
rubric:
  - {id: a, points: 1, checks: {steps: [{type: [“5”, ‘ab’, '“c”']}, {expect: Lengths 1 2 3}]}}";
    let program = "print('Lengths', *(len(input()) for _ in range(3)))";
    run_in(
        folder(&[("gradeline.yaml", spec), ("a.py", program)]),
        &["check"],
    )
    .exits(0);
    load(format!("```yaml\n{spec}\n```"))
        .exits(2)
        .says("remove the ``` lines");
    load(spec.replace("program: ", "program:\u{a0}"))
        .exits(2)
        .says("no-break space");
}

#[test]
fn a_step_that_cannot_work_is_refused() {
    for (step, words) in [
        ("expcet: Hi", "did you mean `expect`?"),
        ("{type: a, expect: b}", "cannot both"),
        ("type: ${trun}", "did you mean `turn`?"),
        ("expect: '...'", "would match any output"),
        ("expect: ${n:integer}", "int"),
        ("assert: 1 +", "not an expression"),
        ("find: secret", "describes no secret"),
        ("do: nothing", "no routine"),
    ] {
        with_step(step)
            .exits(2)
            .says("gradeline.yaml:7:")
            .says(words);
    }
}

#[test]
fn one_run_shows_every_mistake() {
    let spec = "program: a.py
total: 9
rubric:
  - {id: a, points: 1, checks: {transcript: bed.dialog}}
  - {id: a, points: 2, titel: B, checks: {transcript: bad.dialog}}
";
    load(spec)
        .exits(2)
        .says("add up to 3 points, not 9")
        .says("did you mean `bad.dialog`?")
        .says("two items have the id `a`")
        .says("did you mean `title`?")
        .says("bad.dialog:2:");
}

#[test]
fn an_alias_flood_is_refused() {
    let levels: String = (1..12)
        .map(|level| {
            format!(
                "k{level}: &k{level} [{}]\n",
                format!("*k{},", level - 1).repeat(9)
            )
        })
        .collect();
    load(format!("k0: &k0 x\n{levels}"))
        .exits(2)
        .says("aliases");
}

#[test]
fn other_files_are_told_apart() {
    load("").exits(2).says("not a spec");
    load("format: 2\nnew: key").exits(2).says("newer gradeline");
}

#[test]
fn a_spec_reads_the_same_however_it_was_saved() {
    let spec = "\u{feff}program: a.py\r\nrubric:\r\n  - {id: a, title: é, points: 1, checks: {steps: {expect: Hi}}}\r\n";
    load(spec).exits(0).says("é");
    load(
        spec.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    )
    .exits(0)
    .says("é");
}

#[test]
fn an_expectation_that_slipped_out_of_its_file_step_is_refused() {
    with_step("file: out.txt\n          - expect: Hi")
        .exits(2)
        .says("gradeline.yaml:8:")
        .says("not in the file above");
}

#[test]
fn a_cases_variable_without_its_braces_is_not_the_students_fault() {
    let spec = "program: a.py\nrubric: [{id: a, points: 1, checks: {each: {n: [1]}, call: abs(n), returns: 1}}]";
    load(spec).exits(3).says("write ${n}");
    load(spec.replace("abs(n)", "n(2)"))
        .exits(1)
        .says("no function `n`");
}
