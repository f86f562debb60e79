//! A graded submission as plain data. Every report is made from this, and its JSON is the grader's API.

mod evidence;
mod points;
mod student;

use serde::{Deserialize, Serialize};

pub use evidence::{CheckResult, Exchange, Finding, Place, Transcript, Typed, Verdict};
pub use points::Points;
pub use student::{Student, file_stem};

/// The version of the result JSON.
pub const FORMAT: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub format: u32,
    pub submission: String,
    pub status: Status,
    /// `None` while points are pending, so that no gradebook receives half a total.
    pub score: Option<Points>,
    pub earned: Points,
    pub pending: Points,
    /// Without bonus points.
    pub max_score: Points,
    pub title: String,
    /// Known only in a class.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub student: Option<Student>,
    /// The file that was run.
    pub program: Option<String>,
    /// Why the work needs review or was not graded.
    #[serde(default)]
    pub problems: Vec<String>,
    #[serde(default)]
    pub notes: Vec<String>,
    pub items: Vec<ItemResult>,
    pub provenance: Provenance,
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

impl Outcome {
    pub fn drop_transcripts(&mut self) {
        self.items.iter_mut().flat_map(|item| &mut item.checks).for_each(|check| check.transcripts.clear());
    }
}

impl ItemResult {
    pub fn lost_points(&self) -> bool {
        self.score.is_some_and(|score| score < self.max_score)
    }
}
