//! Input past the stated limits is refused in words, within a cap on memory.

use crate::grade::{small_class, write};
use crate::support::{shell, zip};

fn spec_with(check: &str) -> String {
    format!("program: main.py\nrubric:\n  - id: a\n    points: 1\n    checks: {check}\n")
}

/// The cap is on data, so that it does not depend on the number of cores.
fn capped(work: &tempfile::TempDir, command: &str) -> crate::support::Ran {
    shell(
        work,
        &format!("ulimit -d 1000000; RAYON_NUM_THREADS=2 gradeline {command}"),
    )
}

#[test]
fn an_endless_file_is_refused_wherever_one_is_read() {
    let work = small_class();
    write(&work, "dialog.yaml", &spec_with("{transcript: endless}"));
    write(
        &work,
        "solved.yaml",
        &(spec_with("{steps: {ends: true}}") + "solution: class/a/main.py"),
    );
    std::os::unix::fs::symlink("/dev/zero", work.path().join("endless")).unwrap();
    for command in [
        "check endless class/a",
        "check dialog.yaml class/a",
        "grade spec.yaml class --out out --marks endless",
        "grade spec.yaml class --out out --gradebook endless",
        "record solved.yaml --input endless",
        "game guess 1234 < endless",
        "game new --modes endless",
    ] {
        capped(&work, command).exits(2).says("larger than");
    }
}

#[test]
fn a_spec_that_would_grow_without_end_is_refused() {
    let work = small_class();
    let aliases: String = (1..40)
        .map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1))
        .collect();
    let routines: String = (1..40)
        .map(|n| format!("  r{n}: [{{do: r{0}}}, {{do: r{0}}}]\n", n - 1))
        .collect();
    let columns: String = (0..30).map(|n| format!("c{n}: [1, 2], ")).collect();
    let computing = |expression: &str| {
        spec_with(&format!(
            "{{with: {{x: \"{expression}\"}}, steps: {{type: '${{x}}'}}}}"
        ))
    };
    for (spec, why) in [
        (format!("a0: &a0 [x]\n{aliases}"), "alias"),
        (spec_with(&"[".repeat(500_000)), "fewer levels"),
        (spec_with(&"{steps: ".repeat(500_000)), "fewer levels"),
        (
            spec_with("{steps: {do: r39}}") + "routines:\n  r0: {type: x}\n" + &routines,
            "steps",
        ),
        (
            spec_with(&format!("{{each: {{{columns}}}, steps: {{type: x}}}}")),
            "1000",
        ),
        (spec_with("{runs: 4000000000, steps: {type: x}}"), "1000"),
        (
            computing(&format!("{}1{}", "(".repeat(1900), ")".repeat(1900))),
            "expression",
        ),
        (computing(&"1 + ".repeat(100_000)), "4000"),
        (computing("'x' * 10 ** 12"), "operations"),
        (computing("([1] * 10 ** 10) | list"), "large"),
        (computing("range(10 ** 10) | list"), "many"),
    ] {
        write(&work, "large.yaml", &spec);
        capped(&work, "check large.yaml class/a").exits(2).says(why);
    }
    write(&work, "modes.yaml", &"[".repeat(500_000));
    capped(&work, "game new --modes modes.yaml")
        .exits(2)
        .says("5000 brackets");
}

#[test]
fn what_is_large_but_real_is_graded() {
    let work = small_class();
    let spec = spec_with(&format!(
        "{{name: '{}', steps: {{assert: \"output | numbers | unique | list | length == 60000\"}}}}",
        "[".repeat(20_000)
    ));
    write(&work, "large.yaml", &spec);
    write(
        &work,
        "main.py",
        "print('\\n'.join(f'line {n}' for n in range(60000)))",
    );
    capped(&work, "check large.yaml main.py").exits(0);
}

#[test]
fn a_zip_that_unpacks_too_far_costs_only_its_owner() {
    let work = small_class();
    std::fs::write(
        work.path().join("class/c.zip"),
        zip(&[("main.py", vec![b' '; 40 << 20])]),
    )
    .unwrap();
    let nested = (0..9).fold(zip(&[("main.py", "")]), |inner, _| {
        zip(&[("inner.zip", inner)])
    });
    std::fs::write(work.path().join("class/d.zip"), nested).unwrap();
    write(&work, "class/e/main.py", "while True: print('x' * 10000)");
    capped(&work, "grade spec.yaml class --out out --jobs 2")
        .exits(0)
        .says("Needs review (2)")
        .says("past 32 MB")
        .says("highest 10");
}
