//! Runs a rubric on a submission.

mod schedule;
mod score;

use crate::checks::{self, Subject};
use crate::language::{Build, Language, Program, Recipe, Toolchains, Unbuilt};
use crate::outcome::{CheckResult, FORMAT, Finding, Outcome, Points, Provenance, Status};
use crate::process::Sandbox;
use crate::spec::{Item, Solution, Spec};
use crate::submission::{Found, Submission};

/// Used unless `--seed` is given, so that the same work gets the same score everywhere.
pub const DEFAULT_SEED: u64 = 1;

pub struct Grader<'a> {
    pub spec: &'a Spec,
    pub toolchains: &'a Toolchains,
    pub sandbox: &'a Sandbox,
    pub seed: u64,
    /// The ids of the items to grade; all of them if empty.
    pub only: &'a [String],
    /// How many of one submission's checks run at once.
    pub workers: usize,
}

/// Why there is nothing to run.
enum NoProgram {
    /// The student's doing: a graded zero.
    Missing(String),
    Unbuilt(Box<Finding>),
    /// A person must choose.
    Unclear(String),
    Ours(String),
}

impl Grader<'_> {
    pub fn grade(&self, submission: &Submission) -> Outcome {
        let mut outcome = self.blank(&submission.name);
        outcome.provenance.submission_hash = submission.hash();
        outcome.notes.clone_from(&submission.notes);
        let program = self.find_program(submission, &mut outcome.notes);
        self.finish(outcome, program)
    }

    pub fn grade_solution(&self, solution: &Solution) -> Outcome {
        match solution {
            Solution::Game(mode) => {
                self.finish(self.blank("solution"), Program::reference_game(mode).map_err(NoProgram::Ours))
            }
            Solution::Files { name, files } => {
                let chosen = files.keys().next().filter(|_| files.len() == 1).cloned();
                let solution = Submission { name: name.clone(), files: files.clone(), chosen, notes: Vec::new() };
                self.grade(&solution)
            }
        }
    }

    /// A submission whose files could not be taken in, such as a broken zip.
    pub fn refuse(&self, name: &str, reason: String) -> Outcome {
        self.finish(self.blank(name), Err(NoProgram::Unclear(reason)))
    }

    pub fn give_up(&self, name: &str, reason: String) -> Outcome {
        self.finish(self.blank(name), Err(NoProgram::Ours(reason)))
    }

    /// Changes when the toolchain that this submission needs does.
    pub fn toolchain_identity(&self, submission: &Submission) -> String {
        let Found::One { path, .. } = submission.find_program(&self.spec.program) else { return String::new() };
        self.language_of(&path).map(|language| self.toolchains.identity(language)).unwrap_or_default()
    }

    /// A file such as `main.py.txt` is in the language of the name that it stands for.
    fn language_of(&self, path: &str) -> Option<Language> {
        [path].into_iter().chain(self.spec.program.iter().map(String::as_str)).find_map(|name| Language::of(name).ok())
    }

    fn blank(&self, name: &str) -> Outcome {
        Outcome {
            format: FORMAT,
            submission: name.to_owned(),
            status: Status::Graded,
            score: None,
            earned: Points::ZERO,
            pending: Points::ZERO,
            max_score: Points::ZERO,
            title: self.spec.title.clone(),
            student: None,
            program: None,
            problems: Vec::new(),
            notes: Vec::new(),
            items: Vec::new(),
            provenance: Provenance {
                gradeline: env!("CARGO_PKG_VERSION").to_owned(),
                seed: self.seed,
                spec_hash: self.spec.hash.clone(),
                isolation: self.sandbox.layers(),
                ..Provenance::default()
            },
        }
    }

    fn find_program(&self, submission: &Submission, notes: &mut Vec<String>) -> Result<Program, NoProgram> {
        let wanted = self.spec.program.join(" or ");
        let path = match submission.find_program(&self.spec.program) {
            Found::One { path, note } => {
                notes.extend(note);
                path
            }
            Found::Several(paths) => {
                let paths = paths.join(", ");
                return Err(NoProgram::Unclear(format!(
                    "Several files could be {wanted}: {paths}. Keep one, or name the one to grade."
                )));
            }
            Found::None => {
                let names: Vec<_> = submission.files.keys().take(10).map(String::as_str).collect();
                let found = if names.is_empty() {
                    "There are no files".to_owned()
                } else {
                    format!("We found only {}", names.join(", "))
                };
                let message =
                    format!("There is no {wanted} to run.\n{found}. Check the file's name, and that you handed it in.");
                return Err(NoProgram::Missing(message));
            }
        };
        let language = self.language_of(&path);
        let language =
            language.ok_or_else(|| NoProgram::Unclear(format!("We cannot tell what language {path} is in.")))?;
        let how = Build {
            toolchains: self.toolchains,
            sandbox: self.sandbox,
            recipe: &Recipe::default(),
            limits: &self.spec.limits,
            tools: &[],
        };
        Program::build(Some(language), submission.files.clone(), &path, &how).map_err(|why| match why {
            Unbuilt::Student(finding) => NoProgram::Unbuilt(finding),
            Unbuilt::Ours(problem) => NoProgram::Ours(problem),
        })
    }

    fn is_chosen(&self, item: &Item) -> bool {
        self.only.is_empty() || self.only.contains(&item.id)
    }

    fn finish(&self, mut outcome: Outcome, program: Result<Program, NoProgram>) -> Outcome {
        let results = match program {
            Ok(program) => self.run(&program, &mut outcome),
            Err(why) => self.without_a_program(why, &mut outcome),
        };
        outcome.items = self.spec.items.iter().zip(results).map(|(item, results)| score::item(item, results)).collect();
        score::total(&mut outcome);
        outcome
    }

    /// The results of each item's checks, or `None` for an item that is skipped.
    fn run(&self, program: &Program, outcome: &mut Outcome) -> Vec<Option<Vec<CheckResult>>> {
        let runs =
            |item: &Item| self.is_chosen(item) && item.checks.iter().all(|check| checks::applies(check, program));
        let subject = Subject::new(self.spec, program, self.sandbox, self.seed);
        let checks: Vec<_> = self.spec.items.iter().filter(|item| runs(item)).flat_map(|item| &item.checks).collect();
        let mut results = schedule::run(&checks, &subject, self.workers).into_iter();
        outcome.program = Some(program.path.clone());
        outcome.notes.extend(program.notes.iter().cloned());
        outcome.provenance.toolchain = program.toolchain();
        outcome.provenance.turn_detection = subject.turn_detection().map(str::to_owned);
        if subject.left_checks_unrun() {
            outcome.status = Status::NeedsReview;
            outcome
                .problems
                .push("The program hung so often that some checks were failed without being run.".to_owned());
        }
        let take = |item: &Item| runs(item).then(|| results.by_ref().take(item.checks.len()).flatten().collect());
        self.spec.items.iter().map(take).collect()
    }

    fn without_a_program(&self, why: NoProgram, outcome: &mut Outcome) -> Vec<Option<Vec<CheckResult>>> {
        let mut ungraded = |status, problem| {
            outcome.status = status;
            outcome.problems.push(problem);
            CheckResult::default()
        };
        let result = match why {
            NoProgram::Missing(message) => CheckResult::from_findings(vec![Finding::root_cause(message)]),
            NoProgram::Unbuilt(finding) => CheckResult::from_findings(vec![*finding]),
            NoProgram::Unclear(problem) => ungraded(Status::NeedsReview, problem),
            NoProgram::Ours(problem) => ungraded(Status::NotGraded, problem),
        };
        let results =
            |item: &Item| item.checks.iter().flat_map(|check| checks::without_a_run(check, &result)).collect();
        self.spec.items.iter().map(|item| self.is_chosen(item).then(|| results(item))).collect()
    }
}
