//! A graded submission as plain data. Every report is made from this, and its JSON is the grader's API.

pub mod audit;
mod evidence;
mod likeness;
pub mod marks;
mod points;
mod student;
mod upload;
mod warning;

use serde::{Deserialize, Serialize};

pub use evidence::{
    AS_WRITTEN, AttemptResult, Blame, CheckResult, Exchange, Finding, Given, Picture, Place,
    Transcript, Typed, Variable, Verdict, Withheld,
};
pub use likeness::{Common, Findings, Group, Likeness, Match, Pair, Spot};
pub use points::Points;
pub use student::{Student, file_stem};
pub use upload::{Filled, Unmatched};
pub use warning::Warning;

/// The version of the result JSON.
pub const FORMAT: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub format: u32,
    pub submission: String,
    pub status: Status,
    /// `None` while points are pending, so that no gradebook receives half a total.
    pub score: Option<Points>,
    /// Before any penalty.
    pub earned: Points,
    pub pending: Points,
    /// Without bonus points.
    pub max_score: Points,
    /// Under a spec's `deduct`: the points that the items' losses come off.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deducted_from: Option<Points>,
    #[serde(default)]
    pub penalty: Points,
    pub title: String,
    /// Known only in a class.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub student: Option<Student>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub late: Option<Late>,
    /// A marker's, on the work as a whole.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub line_comments: Vec<LineComment>,
    /// The file that was run, or the first of them.
    pub program: Option<String>,
    /// The work is a library, of which `program` is just one file.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_library: bool,
    /// For a hand-in of several programs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub programs: Vec<ExpectedProgram>,
    /// Why the work needs review or was not graded.
    #[serde(default)]
    pub problems: Vec<String>,
    #[serde(default)]
    pub notes: Vec<String>,
    pub items: Vec<ItemResult>,
    pub provenance: Provenance,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ExpectedProgram {
    /// The name that the spec asks for.
    pub expected: String,
    /// The file that was taken for it.
    pub found: Option<String>,
    /// The files that a person must choose among.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<String>,
    /// The ids of the items that need it.
    #[serde(default)]
    pub items: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Graded,
    NeedsReview,
    NotGraded,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ItemResult {
    pub id: String,
    pub title: String,
    pub status: ItemStatus,
    pub score: Option<Points>,
    pub max_score: Points,
    pub bonus: bool,
    /// A person gave the score.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub marked: bool,
    /// What the checks gave, where a person's score replaces it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub automatic_score: Option<Points>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
    #[serde(default)]
    pub checks: Vec<CheckResult>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ItemStatus {
    Scored,
    Manual,
    NotGraded,
    Skipped,
}

/// What markers wrote on one line of the student's code.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LineComment {
    pub file: String,
    pub line: usize,
    pub comment: String,
}

/// The times are in the deadline's zone, as in `2026-09-08T23:59:59-05:00`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Late {
    pub due: String,
    pub submitted: String,
    pub days: u32,
}

/// What it takes to get this result again.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    pub gradeline: String,
    pub seed: u64,
    pub spec_hash: String,
    pub submission_hash: String,
    pub toolchain: Option<String>,
    pub turn_detection: Option<String>,
    /// The layers of the sandbox that were in force.
    #[serde(default)]
    pub isolation: Vec<String>,
}

/// Ties a mark to the work that the marker saw. The letter keeps spreadsheets from reading it as a number.
pub fn version_of(submission_hash: &str) -> String {
    format!("v{}", submission_hash.get(..8).unwrap_or("0"))
}

/// The name of each case whose evidence has been removed.
const CONCEALED: &str = "Hidden checks";

impl CheckResult {
    pub fn is_concealed(&self) -> bool {
        self.hidden && self.name == CONCEALED
    }
}

impl Outcome {
    pub fn list_program(&mut self, program: ExpectedProgram) {
        if self
            .programs
            .iter()
            .all(|own| own.expected != program.expected)
        {
            self.programs.push(program);
        }
    }

    /// Each set of files that a person must choose among, once.
    pub fn candidates(&self) -> indexmap::IndexSet<&[String]> {
        let checks = self.items.iter().flat_map(|item| &item.checks);
        let sets = checks.filter_map(|check| Some(&check.withheld.as_ref()?.candidates[..]));
        sets.filter(|set| !set.is_empty()).collect()
    }

    /// The files that were taken for its programs, or may be one.
    pub fn program_paths(&self) -> Vec<&str> {
        let found = self.programs.iter().flat_map(|program| &program.found);
        let candidates = self.candidates().into_iter().flatten();
        let all = found.chain(&self.program).chain(candidates);
        all.map(String::as_str).collect()
    }

    /// Leaves only the verdict of each hidden check. Call it before any report that a student may read.
    pub fn conceal_hidden(&mut self) {
        for check in self
            .items
            .iter_mut()
            .flat_map(|item| &mut item.checks)
            .filter(|check| check.hidden)
        {
            let failed = (check.verdict == Verdict::Failed).then(|| Finding {
                kind: "hidden".to_owned(),
                message: "What this check typed and expected is not shown.".to_owned(),
                ..Finding::default()
            });
            if check.verdict == Verdict::NotGraded {
                self.problems
                    .iter_mut()
                    .filter(|problem| check.notes.contains(problem))
                    .for_each(|problem| *problem = "A hidden check could not be run.".to_owned());
            }
            let CheckResult {
                verdict,
                weight,
                credit,
                ..
            } = *check;
            *check = CheckResult {
                name: CONCEALED.to_owned(),
                verdict,
                weight,
                credit,
                hidden: true,
                findings: Vec::from_iter(failed),
                ..CheckResult::default()
            };
        }
    }

    pub fn version(&self) -> String {
        version_of(&self.provenance.submission_hash)
    }

    /// Lends the result without its transcripts, pictures and attempts, which are most of its size.
    pub fn without_transcripts<T>(&mut self, read: impl FnOnce(&Self) -> T) -> T {
        let checks = self.items.iter_mut().flat_map(|item| &mut item.checks);
        let taken: Vec<_> = checks
            .map(|check| {
                (
                    std::mem::take(&mut check.transcripts),
                    std::mem::take(&mut check.pictures),
                    std::mem::take(&mut check.attempts),
                )
            })
            .collect();
        let done = read(self);
        let checks = self.items.iter_mut().flat_map(|item| &mut item.checks);
        checks
            .zip(taken)
            .for_each(|(check, taken)| (check.transcripts, check.pictures, check.attempts) = taken);
        done
    }
}

impl ItemResult {
    /// What the checks gave, whether or not a person has replaced it.
    pub fn score_of_checks(&self) -> Option<Points> {
        if self.marked {
            self.automatic_score
        } else {
            self.score
        }
    }

    pub fn lost_points(&self) -> bool {
        self.score.is_some_and(|score| score < self.max_score)
    }
}

impl ExpectedProgram {
    /// Such as `part_b.py: found as week1/Part_B.py`.
    pub fn in_words(&self) -> String {
        let expected = &self.expected;
        match &self.found {
            Some(path) if path == expected => format!("{expected}: found"),
            Some(path) => format!("{expected}: found as {path}"),
            None if self.candidates.is_empty() => format!("{expected}: not found"),
            None => format!("{expected}: could be {}", self.candidates.join(" or ")),
        }
    }
}
