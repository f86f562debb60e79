//! Runs checks on a program. One module per kind of check.

mod asking;
mod baking;
mod call;
mod command;
mod condition;
mod dialog;
mod endings;
mod patience;
mod repeats;
mod runner;
mod source;
mod tapes;
mod unit_tests;
mod values;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

pub use baking::bake;
pub use runner::Runner;

use crate::language::syntax::Tree;
use crate::language::{Program, Start, Toolchains};
use crate::outcome::{CheckResult, Finding, Verdict};
use crate::process::{self, Sandbox};
use crate::spec::{Action, Check, ExprError, Kind, Spec, Variables, seed_for};
use patience::Patience;
use tapes::Tapes;

/// A program under test, and what its checks learn about it together.
pub struct Subject<'a> {
    pub spec: &'a Spec,
    pub program: &'a Program,
    pub sandbox: &'a Sandbox,
    toolchains: &'a Toolchains,
    syntax_tree: OnceLock<Option<Tree>>,
    patience: Patience,
    ignores_pin: OnceLock<bool>,
    turn_detection: OnceLock<&'static str>,
    left_checks_unrun: AtomicBool,
}

impl<'a> Subject<'a> {
    pub fn new(
        spec: &'a Spec,
        program: &'a Program,
        sandbox: &'a Sandbox,
        toolchains: &'a Toolchains,
    ) -> Self {
        Self {
            spec,
            program,
            sandbox,
            toolchains,
            syntax_tree: OnceLock::new(),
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

    /// Whether it hung so often that some runs were stopped before the spec's limits.
    pub fn stopped_runs_early(&self) -> bool {
        self.patience.cut_new_inputs()
    }

    fn syntax_tree(&self) -> Option<&Tree> {
        let program = self.program;
        self.syntax_tree
            .get_or_init(|| {
                Some(Tree::parse(
                    program.language()?,
                    program.sources(),
                    &program.path,
                ))
            })
            .as_ref()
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
    #[error(
        "This check was not run, because your program had already hung too often.\nFix the other problems first."
    )]
    OutOfPatience,
}

/// One case in one run: its result so far, and the values that it made.
#[derive(Debug, Default)]
struct Observed {
    result: CheckResult,
    values: Variables,
    /// Of a dialog: each input, and what expectations saw after it.
    turns: Vec<(Vec<Action>, String)>,
}

impl Observed {
    fn troubled(trouble: &Trouble, subject: &Subject) -> Self {
        let result = if matches!(trouble, Trouble::OutOfPatience) {
            subject.left_checks_unrun.store(true, Ordering::Relaxed);
            CheckResult::from_findings(vec![Finding::root_cause(trouble.to_string())])
        } else {
            CheckResult::not_graded(trouble.to_string())
        };
        Self {
            result,
            ..Self::default()
        }
    }
}

/// Whether this kind of check can be made on this program at all.
pub fn applies(check: &Check, program: &Program) -> bool {
    match check.kind {
        Kind::Dialog(_) => true,
        Kind::Call(_) | Kind::Tests(_) => program.is_python(),
        Kind::Source(_) | Kind::Command(_) => !program.sources().is_empty(),
    }
}

/// Runs checks that may share runs of the program. Gives one result for each case of each check.
pub fn run(checks: &[&Check], runner: &mut Runner) -> impl Iterator<Item = Vec<CheckResult>> {
    let mut shared = passing_calls(checks, runner).map(Vec::into_iter);
    let mut tapes = Tapes::new(runner);
    checks.iter().map(move |check| {
        let results = repeats::judge(check, tapes.runner.subject(), &mut |run| {
            if let Some(observed) = &mut shared {
                return observed.take(check.cases.len()).collect();
            } else if check.runs > 1
                || process::starts_cold()
                || !matches!(check.kind, Kind::Dialog(_))
            {
                tapes.erase();
            }
            run_cases(check, run, &mut tapes)
        });
        results
            .into_iter()
            .zip(&check.cases)
            .map(|(result, case)| labelled(result, check, case))
            .collect()
    })
}

/// Every case of several call checks, from one run. `None` if any fails, as that may be another call's doing.
fn passing_calls(checks: &[&Check], runner: &mut Runner) -> Option<Vec<Observed>> {
    if process::starts_cold() {
        return None;
    }
    let [first, _, ..] = checks else { return None };
    let mut calls = Vec::new();
    for check in checks {
        let Kind::Call(call) = &check.kind else {
            return None;
        };
        let is_plain = check.runs == 1
            && check.assertion.is_none()
            && check.cases_share_seed
            && check.files == first.files;
        calls.extend(is_plain.then_some(check.cases.iter().map(|case| (call, case)))?);
    }
    let observed = call::run_all(
        &calls,
        &start_of(first, &first.cases[0], 0, runner.subject()).ok()?,
        runner,
    )
    .ok()?;
    observed
        .iter()
        .all(|case| case.result.verdict == Verdict::Passed)
        .then_some(observed)
}

fn run_cases(check: &Check, run: u32, tapes: &mut Tapes) -> Vec<Observed> {
    let subject = tapes.runner.subject();
    let start = |case| start_of(check, case, run, subject);
    let one_by_one = |run_case: &mut dyn FnMut(&Variables, Start) -> Result<Observed, Trouble>| {
        let observe = |case| {
            start(case)
                .and_then(|start| run_case(case, start))
                .unwrap_or_else(|trouble| Observed::troubled(&trouble, subject))
        };
        Ok(check.cases.iter().map(observe).collect())
    };
    let observed = match &check.kind {
        Kind::Dialog(dialog) => {
            one_by_one(&mut |case, start| dialog::run(dialog, case, &start, tapes))
        }
        Kind::Source(rule) => one_by_one(&mut |case, _| source::run(rule, case, subject)),
        Kind::Command(words) => {
            one_by_one(&mut |case, start| command::run(words, case, start, tapes.runner))
        }
        Kind::Call(call) => start(&check.cases[0])
            .and_then(|start| call::run(call, &check.cases, &start, tapes.runner)),
        Kind::Tests(tests) => start(&check.cases[0])
            .map(|start| unit_tests::run(tests, &check.cases, start, tapes.runner)),
    };
    observed.unwrap_or_else(|trouble| {
        check
            .cases
            .iter()
            .map(|_| Observed::troubled(&trouble, subject))
            .collect()
    })
}

fn start_of(
    check: &Check,
    case: &Variables,
    run: u32,
    subject: &Subject,
) -> Result<Start, Trouble> {
    let own_label = describe(case)
        .filter(|_| !check.cases_share_seed)
        .unwrap_or_default();
    Ok(Start {
        seed: seed_for(
            subject.spec.seed,
            &format!("{}\n{own_label}\n{run}", check.seed_label),
        ),
        args: check
            .args
            .iter()
            .map(|arg| arg.render(case))
            .collect::<Result<_, _>>()?,
        files: check.files.clone(),
        left_out: match &check.kind {
            Kind::Dialog(dialog) => dialog::handed_in_output(&dialog.steps, case, subject.program),
            _ => Vec::new(),
        },
        ..Start::default()
    })
}

/// The same verdict for every case, when there is no program to run.
pub fn without_a_run(check: &Check, result: &CheckResult) -> Vec<CheckResult> {
    check
        .cases
        .iter()
        .map(|case| labelled(result.clone(), check, case))
        .collect()
}

fn labelled(result: CheckResult, check: &Check, case: &Variables) -> CheckResult {
    let hint = check.hint.clone().filter(|_| !result.findings.is_empty());
    CheckResult {
        name: check.name.clone(),
        case: describe(case),
        weight: check.weight,
        hidden: check.hidden,
        hint,
        ..result
    }
}

fn describe(case: &Variables) -> Option<String> {
    let cells: Vec<_> = case
        .iter()
        .map(|(name, variable)| format!("{name}: {:?}", variable.text()))
        .collect();
    (!cells.is_empty()).then(|| cells.join(", "))
}
