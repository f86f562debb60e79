//! Runs checks on a program. One module per kind of check.

mod call;
mod condition;
mod dialog;
mod endings;
mod patience;
mod repeats;
mod runner;
mod tapes;
mod values;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use sha2::{Digest, Sha256};

pub use runner::Runner;

use crate::language::Program;
use crate::outcome::{CheckResult, Finding};
use crate::process::{self, Sandbox};
use crate::spec::{Check, ExprError, Kind, Spec, Variables};
use patience::Patience;
use tapes::Tapes;

/// A program under test, and what its checks learn about it together.
pub struct Subject<'a> {
    pub spec: &'a Spec,
    pub program: &'a Program,
    sandbox: &'a Sandbox,
    seed: u64,
    patience: Patience,
    ignores_pin: OnceLock<bool>,
    turn_detection: OnceLock<&'static str>,
    left_checks_unrun: AtomicBool,
}

impl<'a> Subject<'a> {
    pub fn new(spec: &'a Spec, program: &'a Program, sandbox: &'a Sandbox, seed: u64) -> Self {
        Self {
            spec,
            program,
            sandbox,
            seed,
            patience: Patience::default(),
            ignores_pin: OnceLock::new(),
            turn_detection: OnceLock::new(),
            left_checks_unrun: AtomicBool::new(false),
        }
    }

    pub fn turn_detection(&self) -> Option<&'static str> {
        self.turn_detection.get().copied()
    }

    /// Whether it hung so often that some checks were failed without a run.
    pub fn left_checks_unrun(&self) -> bool {
        self.left_checks_unrun.load(Ordering::Relaxed)
    }

    /// Depends on the run's seed and the label alone: never on the student, or on a check's position.
    fn seed_for(&self, label: &str) -> u64 {
        let hash = Sha256::new().chain_update(self.seed.to_le_bytes()).chain_update(label).finalize();
        hash.iter().take(8).fold(0, |seed, &byte| seed << 8 | u64::from(byte))
    }
}

/// Why a check reached no verdict of its own.
#[derive(Debug, thiserror::Error)]
enum Trouble {
    #[error(transparent)]
    Process(#[from] process::Error),
    #[error(transparent)]
    Expression(#[from] ExprError),
    #[error("{0}")]
    Spec(String),
    /// A shared run could not be repeated; the check needs one of its own.
    #[error("the program did not repeat itself")]
    Diverged,
    #[error("This check was not run, because your program had already hung too often.\nFix the other problems first.")]
    OutOfPatience,
}

/// One case in one run: its result so far, and the values that it made.
#[derive(Debug, Default)]
struct Observed {
    result: CheckResult,
    values: Variables,
}

impl Observed {
    fn troubled(trouble: &Trouble, subject: &Subject) -> Self {
        let result = if matches!(trouble, Trouble::OutOfPatience) {
            subject.left_checks_unrun.store(true, Ordering::Relaxed);
            CheckResult::from_findings(vec![Finding::root_cause(trouble.to_string())])
        } else {
            CheckResult::not_graded(trouble.to_string())
        };
        Self { result, values: Variables::new() }
    }
}

/// Whether this kind of check can be made on this program at all.
pub fn applies(check: &Check, program: &Program) -> bool {
    match check.kind {
        Kind::Dialog(_) => true,
        Kind::Call(_) => program.is_python(),
    }
}

/// Runs checks that may share runs of the program. Gives one result for each case of each check.
pub fn run(checks: &[&Check], runner: &mut Runner) -> Vec<Vec<CheckResult>> {
    let mut tapes = Tapes::new(runner);
    checks.iter().map(|check| run_check(check, &mut tapes)).collect()
}

fn run_check(check: &Check, tapes: &mut Tapes) -> Vec<CheckResult> {
    let subject = tapes.runner.subject();
    let results = repeats::judge(check, subject, &mut |run| {
        let label = if run == 0 { check.seed_label.clone() } else { format!("{}\n{run}", check.seed_label) };
        if check.runs > 1 || !matches!(check.kind, Kind::Dialog(_)) {
            tapes.erase();
        }
        match &check.kind {
            Kind::Call(call) => call::run(call, &check.cases, subject.seed_for(&label), tapes.runner),
            Kind::Dialog(steps) => {
                let run_case = |case| {
                    let own_label = if check.seed_label == check.name { describe(case) } else { None };
                    let seed = subject.seed_for(&(label.clone() + &own_label.unwrap_or_default()));
                    dialog::run(steps, case, seed, tapes)
                        .unwrap_or_else(|trouble| Observed::troubled(&trouble, subject))
                };
                check.cases.iter().map(run_case).collect()
            }
        }
    });
    results.into_iter().zip(&check.cases).map(|(result, case)| labelled(result, check, case)).collect()
}

/// The same verdict for every case, when there is no program to run.
pub fn without_a_run(check: &Check, result: &CheckResult) -> Vec<CheckResult> {
    check.cases.iter().map(|case| labelled(result.clone(), check, case)).collect()
}

fn labelled(result: CheckResult, check: &Check, case: &Variables) -> CheckResult {
    let hint = check.hint.clone().filter(|_| !result.findings.is_empty());
    CheckResult { name: check.name.clone(), case: describe(case), weight: check.weight, hint, ..result }
}

fn describe(case: &Variables) -> Option<String> {
    let cells: Vec<_> = case.iter().map(|(name, variable)| format!("{name}: {:?}", variable.text())).collect();
    (!cells.is_empty()).then(|| cells.join(", "))
}
