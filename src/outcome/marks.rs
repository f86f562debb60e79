//! The marks that people gave, as the staff pages show them.

use serde::{Deserialize, Serialize};

use super::Points;

/// Every row of the marks files, whether or not it counts. The marking page saves a marker's rows again, so it needs them all.
#[derive(Debug, Default)]
pub struct Ledger {
    pub marks: Vec<Mark>,
    pub doubts: Vec<Doubt>,
    /// The marking page's name for each file that it saved and that was read. It then trusts the file, not its storage.
    pub saves: Vec<String>,
}

/// One row of a marks file. A cell that it lacks is empty.
///
/// A row without a submission defines its one deduction: the `comment`, and the points that it takes `off`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Mark {
    /// A hash of who said what and when, by which another row `replaces` this one.
    pub id: String,
    pub submission: String,
    pub item: String,
    /// As in `main.py:12`.
    pub code_line: String,
    /// As written, if it is no number.
    pub score: String,
    pub comment: String,
    /// The ids of the reusable comments that apply.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub deductions: Vec<String>,
    /// What those came to when the score was given. It is below 0 if they add points.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub off: String,
    /// The work that the marker saw.
    pub version: String,
    /// What the marker took the item to be worth.
    pub max_score: Option<Points>,
    pub marker: String,
    /// Tells apart two people who gave one name.
    pub browser: String,
    pub time: String,
    /// Other rows, by their `id` or their `time`.
    pub replaces: Vec<String>,
    /// Why the row cannot be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    /// It was given in `review`, and is in no marker's file.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_decided: bool,
}

impl Mark {
    /// A row that does not only takes back an earlier one.
    pub fn says_something(&self) -> bool {
        let has_value = match self.is_definition() {
            true => !self.off.is_empty(),
            false => !self.deductions.is_empty(),
        };
        !self.score.is_empty() || !self.comment.is_empty() || has_value
    }

    pub fn is_definition(&self) -> bool {
        self.submission.is_empty() && self.deductions.len() == 1
    }
}

/// Marks that cannot be used until a person looks again.
#[derive(Debug, Serialize)]
pub struct Doubt {
    pub submission: String,
    /// Empty for a comment on a line or on the whole work.
    pub item: String,
    pub reason: Reason,
    pub marks: Vec<Mark>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// The student has since handed in other work.
    Outdated,
    /// Markers gave different scores.
    Conflict,
    Refused,
}
