//! A spec that has been checked, ready to grade with.

use std::path::PathBuf;
use std::sync::Arc;

use super::expr::{Expr, Template, Variables};
use crate::game::{Clue, Puzzle};
use crate::outcome::Points;
use crate::process::{Files, Limits};
use crate::text::Matching;

#[derive(Debug)]
pub struct Spec {
    pub title: String,
    /// File names or globs, in order of preference.
    pub program: Vec<String>,
    pub solutions: Vec<Solution>,
    pub limits: Limits,
    pub secret: Option<Secret>,
    pub items: Vec<Item>,
    /// Of the YAML file and of every file that it names.
    pub hash: String,
    /// Those files on disk, which no student's program may be given.
    pub own_paths: Vec<PathBuf>,
}

#[derive(Debug)]
pub enum Solution {
    /// A mode of the reference game.
    Game(String),
    Files {
        name: String,
        files: Files,
    },
}

#[derive(Debug)]
pub struct Secret {
    pub puzzle: Puzzle,
    pub pin: Option<String>,
    pub clues: Vec<ClueText>,
    pub won: Option<Expectation>,
}

/// How one clue is printed.
#[derive(Debug)]
pub struct ClueText {
    pub clue: Clue,
    pub text: Expectation,
    /// What the words alone mean, as "too high" means 1. Otherwise the text captures the value.
    pub means: Option<i64>,
}

/// The variables that hold the right clues for the last guess.
pub const CLUE_VARIABLES: [(&str, Clue); 3] =
    [("found", Clue::Found), ("placed", Clue::Placed), ("misplaced", Clue::Misplaced)];

#[derive(Debug)]
pub struct Item {
    pub id: String,
    pub title: String,
    pub points: Points,
    pub all_or_nothing: bool,
    pub bonus: bool,
    pub checks: Vec<Check>,
}

#[derive(Debug)]
pub struct Check {
    pub name: String,
    pub hint: Option<String>,
    pub weight: u32,
    /// One row for each case; a check without a table has one empty row.
    pub cases: Vec<Variables>,
    pub runs: u32,
    pub assertion: Option<Condition>,
    /// With the run's seed, this makes the check's seed.
    pub seed_label: String,
    pub kind: Kind,
}

#[derive(Debug)]
pub enum Kind {
    Dialog(Dialog),
    Call(Call),
}

#[derive(Debug, Clone)]
pub struct Condition {
    pub test: Expr,
    pub message: Option<Template>,
}

#[derive(Debug)]
pub struct Dialog {
    pub steps: Vec<Step>,
    pub never: Vec<Expectation>,
    pub watch: Vec<Expectation>,
    pub secret: Option<Template>,
    pub passes_if_cut_short: bool,
    pub forbids_extra_lines: bool,
    pub matching: Matching,
}

#[derive(Debug, Clone)]
pub struct Step {
    pub action: Action,
    pub condition: Option<Expr>,
    pub repeat: Repeat,
    pub message: Option<Template>,
}

impl From<Action> for Step {
    fn from(action: Action) -> Self {
        Self { action, condition: None, repeat: Repeat::Times(1, None), message: None }
    }
}

#[derive(Debug, Clone)]
pub enum Repeat {
    /// At most this often, and no more once the condition holds.
    Times(u32, Option<Expr>),
    Each(Vec<Variables>),
}

#[derive(Debug, Clone)]
pub enum Action {
    Type(Template),
    EndOfFile,
    Expect(Vec<Expectation>),
    Reject(Vec<Expectation>),
    Asks,
    Ends(Option<i32>),
    Set(Vec<(String, Expr)>),
    Assert(Expr),
    FindSecret,
    CluesAreRight,
    Restart,
    /// Lifts the ban on extra lines for this turn.
    AllowExtraLines,
    Group(Arc<[Step]>),
}

/// Text to look for in a program's output.
#[derive(Debug, Clone)]
pub struct Expectation {
    pub template: Template,
    pub strictness: Strictness,
}

#[derive(Debug, Clone, Default)]
pub struct Strictness {
    pub matching: Matching,
    pub forbid_extra_lines: bool,
    pub allow_other_numbers: bool,
}

#[derive(Debug)]
pub struct Call {
    pub setup: Option<Template>,
    pub code: Template,
    pub times: u32,
    pub returns: Option<Value>,
    pub satisfies: Option<Condition>,
    pub raises: Option<String>,
    pub prints: Vec<Expectation>,
    pub tolerance: Option<f64>,
}

/// An expected value, whose text may hold `${}`.
#[derive(Debug)]
pub enum Value {
    Plain(serde_json::Value),
    Text(Template),
    List(Vec<Value>),
    Map(Vec<(Template, Value)>),
}
