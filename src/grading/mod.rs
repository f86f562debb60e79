//! Runs a rubric on a submission.

pub mod amend;
mod program;
mod reference;
mod schedule;
mod score;

pub use reference::{LearningError, learn_from_solution};

use crate::checks::{self, Subject};
use crate::language::{Program, Toolchains};
use crate::outcome::{CheckResult, FORMAT, Outcome, Points, Provenance, Status, Verdict};
use crate::process::Sandbox;
use crate::spec::{Item, Solution, Spec};
use crate::submission::Submission;
pub use program::NoProgram;

/// Used unless `--seed` is given, so that the same work gets the same score everywhere.
pub const DEFAULT_SEED: u64 = 1;

pub struct Grader<'a> {
    pub spec: &'a Spec,
    pub toolchains: &'a Toolchains,
    pub sandbox: &'a Sandbox,
    /// The ids of the items to grade; all of them if empty.
    pub only: &'a [String],
    /// How many of one submission's checks run at once.
    pub workers: usize,
}

impl<'a> Grader<'a> {
    /// For every item, one check at a time.
    pub fn new(spec: &'a Spec, toolchains: &'a Toolchains, sandbox: &'a Sandbox) -> Self {
        Self {
            spec,
            toolchains,
            sandbox,
            only: &[],
            workers: 1,
        }
    }

    /// Stops at the first check that fails. The error is our own failure.
    pub fn passes_every_check(&self, submission: &Submission) -> Result<bool, String> {
        let program = match self.program_of(submission, &mut Vec::new()) {
            Ok(program) => program,
            Err(NoProgram::Ours(problem)) => return Err(problem),
            Err(_) => return Ok(false),
        };
        let checks: Vec<_> = self
            .spec
            .checks()
            .filter(|check| checks::applies(check, &program))
            .collect();
        Ok(schedule::all_pass(
            &checks,
            &Subject::new(self.spec, &program, self.sandbox, self.toolchains),
        ))
    }

    pub fn grade(&self, submission: &Submission) -> Outcome {
        let mut outcome = self.blank(&submission.name);
        outcome.provenance.submission_hash = submission.hash();
        outcome.notes.clone_from(&submission.notes);
        let program = self.program_of(submission, &mut outcome.notes);
        self.finish(outcome, program)
    }

    pub fn grade_solution(&self, solution: &Solution) -> Outcome {
        self.finish(self.blank("solution"), self.solution_program(solution))
    }

    /// A submission whose files could not be taken in, such as a broken zip.
    pub fn refuse(&self, name: &str, reason: String) -> Outcome {
        self.finish(self.blank(name), Err(NoProgram::Unclear(reason)))
    }

    pub fn give_up(&self, name: &str, reason: String) -> Outcome {
        self.finish(self.blank(name), Err(NoProgram::Ours(reason)))
    }

    fn blank(&self, name: &str) -> Outcome {
        Outcome {
            format: FORMAT,
            submission: name.to_owned(),
            status: Status::Graded,
            score: None,
            earned: Points::ZERO,
            pending: Points::ZERO,
            penalty: Points::ZERO,
            max_score: Points::ZERO,
            title: self.spec.title.clone(),
            student: None,
            late: None,
            comment: None,
            program: None,
            problems: Vec::new(),
            notes: Vec::new(),
            items: Vec::new(),
            provenance: Provenance {
                gradeline: env!("CARGO_PKG_VERSION").to_owned(),
                seed: self.spec.seed,
                spec_hash: self.spec.hash.clone(),
                isolation: self.sandbox.layers(),
                ..Provenance::default()
            },
        }
    }

    fn is_chosen(&self, item: &Item) -> bool {
        self.only.is_empty() || self.only.contains(&item.id)
    }

    fn finish(&self, mut outcome: Outcome, program: Result<Program, NoProgram>) -> Outcome {
        let results = match program {
            Ok(program) => self.run(&program, &mut outcome),
            Err(why) => self.without_a_program(why, &mut outcome),
        };
        outcome.items = self
            .spec
            .items
            .iter()
            .zip(results)
            .map(|(item, results)| score::item(item, results))
            .collect();
        score::total(&mut outcome);
        outcome
    }

    /// The results of each item's checks, or `None` for an item that is skipped.
    fn run(&self, program: &Program, outcome: &mut Outcome) -> Vec<Option<Vec<CheckResult>>> {
        let runs = |item: &Item| {
            self.is_chosen(item)
                && item
                    .checks
                    .iter()
                    .all(|check| checks::applies(check, program))
        };
        let subject = Subject::new(self.spec, program, self.sandbox, self.toolchains);
        let checks: Vec<_> = self
            .spec
            .items
            .iter()
            .filter(|item| runs(item))
            .flat_map(|item| &item.checks)
            .collect();
        let mut results = schedule::run(&checks, &subject, self.workers);
        results
            .iter_mut()
            .flatten()
            .for_each(|result| self.excuse_missing_library(result));
        let mut results = results.into_iter();
        outcome.program = Some(program.path.clone());
        outcome.notes.extend(program.notes.iter().cloned());
        outcome.provenance.toolchain = program.toolchain();
        outcome.provenance.turn_detection = subject.turn_detection().map(str::to_owned);
        if subject.stopped_runs_early() {
            let note = "The program hung several times, so its later runs got less time. Use --only to give an item the full time.";
            outcome.notes.push(note.to_owned());
        }
        if subject.left_checks_unrun() {
            outcome.status = Status::NeedsReview;
            outcome.problems.push(
                "The program hung so often that some checks were failed without being run."
                    .to_owned(),
            );
        }
        let take = |item: &Item| {
            runs(item).then(|| results.by_ref().take(item.checks.len()).flatten().collect())
        };
        self.spec.items.iter().map(take).collect()
    }

    fn excuse_missing_library(&self, result: &mut CheckResult) {
        let is_missed = |name: &&String| {
            result.findings.iter().any(|finding| {
                finding
                    .message
                    .contains(&format!("No module named '{name}'"))
            })
        };
        if let Some(name) = self.spec.libraries.iter().find(is_missed) {
            result.verdict = Verdict::NotGraded;
            result.findings.clear();
            result.notes = vec![format!(
                "The Python module {name} is not installed. Install it in a virtual environment, and name that with --python."
            )];
        }
    }

    fn without_a_program(
        &self,
        why: NoProgram,
        outcome: &mut Outcome,
    ) -> Vec<Option<Vec<CheckResult>>> {
        let mut ungraded = |status, problem| {
            outcome.status = status;
            outcome.problems.push(problem);
            CheckResult::default()
        };
        let result = match why {
            NoProgram::Students(finding) => CheckResult::from_findings(vec![*finding]),
            NoProgram::Unclear(problem) => ungraded(Status::NeedsReview, problem),
            NoProgram::Ours(problem) => ungraded(Status::NotGraded, problem),
        };
        let results = |item: &Item| {
            item.checks
                .iter()
                .flat_map(|check| checks::without_a_run(check, &result))
                .collect()
        };
        self.spec
            .items
            .iter()
            .map(|item| self.is_chosen(item).then(|| results(item)))
            .collect()
    }
}
