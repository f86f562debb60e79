//! A spec that has been checked, ready to grade with.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

pub use super::dialog::*;

use super::elsewhere::Elsewhere;
use super::expected::Expected;
use super::expr::{Expr, Template, Variable, Variables};
use super::generate::Generator;
use super::recording::Recording;
pub use super::syntax::{Compare, MemoryFault};
use crate::game::{Clue, Puzzle};
use crate::language::TestFiles;
use crate::language::harness::TestFile;
use crate::language::syntax::ConstructKind;
use crate::language::{BuildSettings, Language, Recipe, lowering};
use crate::outcome::Points;
use crate::process::{Files, Limits};
use crate::text::{CaptureKind, Memo, decode};
use crate::value::Unshared;

#[derive(Debug)]
pub struct Spec {
    pub title: String,
    /// There is at least one.
    pub units: Vec<Unit>,
    pub recipe: Option<Recipe>,
    pub libraries: Vec<String>,
    /// Each function's name, and the others that will do.
    pub aliases: Vec<(String, Vec<String>)>,
    pub solutions: Vec<Solution>,
    pub samples: Vec<Sample>,
    /// The cases were drawn with it, and each check's seed is made from it.
    pub seed: u64,
    pub limits: Limits,
    /// How long all the runs of one submission may hang.
    pub hang_budget: Option<Duration>,
    /// The stems of the files that students hand in, as far as the spec and its solutions tell.
    pub modules: Vec<String>,
    pub secret: Option<Secret>,
    pub items: Vec<Item>,
    /// The total that lost points come off, if the score is not the sum of the items.
    pub deducts_from: Option<Points>,
    /// Of the YAML file and of every file that it names.
    pub hash: String,
    /// Those files on disk, which no student's program may be given.
    pub own_paths: Vec<PathBuf>,
    /// Those of them that are solutions.
    pub solution_paths: Vec<PathBuf>,
    /// The data and scripts that only hidden checks get, wherever they lie.
    pub hidden_data: super::Fingerprints,
    /// As it was written, with its aliases spelt out.
    pub tree: super::node::Node,
}

/// One program, built in one way. A problem set has a unit for each exercise.
#[derive(Debug)]
pub struct Unit {
    /// File names or globs, in order of preference.
    pub program: Vec<String>,
    pub build: BuildSettings,
    /// The names of built-ins that stand for functions which students have to write.
    pub required_built_ins: Vec<String>,
}

impl Spec {
    /// Those that students may hand in, if gradeline's own commands run them.
    pub fn languages(&self, unit: usize) -> Vec<Language> {
        Language::of_all(
            self.units[unit]
                .program
                .iter()
                .filter(|_| self.recipe.is_none()),
        )
    }

    pub fn checks(&self) -> impl Iterator<Item = &Check> {
        self.items.iter().flat_map(|item| &item.checks)
    }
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

impl Solution {
    pub fn name(&self) -> &str {
        match self {
            Self::Game(_) => "the reference game",
            Self::Files { name, .. } => name,
        }
    }
}

/// A submission with known marks, for `verify`.
#[derive(Debug)]
pub struct Sample {
    pub name: String,
    pub files: Files,
    /// By item. The others earn full marks.
    pub scores: std::collections::BTreeMap<String, Points>,
}

#[derive(Debug)]
pub struct Secret {
    pub puzzle: Puzzle,
    pub pin: Option<String>,
    pub clues: Vec<ClueText>,
    pub won: Vec<Expectation>,
    /// The clues in each reply seen so far, by its text and whether it ended the program.
    pub known_replies: Mutex<Memo<(String, bool), Vec<Labelled>>>,
}

/// A clue's index in the spec, its value, and its line.
pub type Labelled = (usize, i64, String);

impl Secret {
    /// The variable `secret`: a number in a range, and text for a code.
    pub fn variable(&self, secret: &str) -> Variable {
        match self.puzzle {
            Puzzle::Range { .. } => Variable::captured(CaptureKind::Int, secret.to_owned()),
            Puzzle::Code { .. } => Variable::new(secret),
        }
    }
}

/// How one clue is printed.
#[derive(Debug)]
pub struct ClueText {
    pub clue: Clue,
    pub wordings: Vec<Expectation>,
    /// What the words alone mean, as "too high" means 1. Otherwise the text captures the value.
    pub means: Option<i64>,
}

/// The variables that hold the right clues for the last guess.
pub const CLUE_VARIABLES: [(&str, Clue); 3] = [
    ("found", Clue::Found),
    ("placed", Clue::Placed),
    ("misplaced", Clue::Misplaced),
];

#[derive(Debug, Clone)]
pub struct Item {
    pub id: String,
    pub title: String,
    pub points: Points,
    pub all_or_nothing: bool,
    pub bonus: bool,
    pub manual: bool,
    pub checks: Vec<Check>,
}

#[derive(Debug, Clone)]
pub struct Check {
    /// Tells it from the spec's other checks.
    pub number: usize,
    /// The index of the unit that it is made on.
    pub unit: usize,
    pub name: String,
    pub hint: Option<String>,
    pub weight: u32,
    pub hidden: bool,
    /// One row for each case; a check without a table has one empty row.
    pub cases: Vec<Variables>,
    /// What drew the cases, if a failing one is to be shrunk.
    pub generator: Option<Arc<Generator>>,
    pub runs: u32,
    pub assertion: Option<Condition>,
    /// The spec's seed, or that of its recording.
    pub seed: u64,
    /// With `seed`, this makes the seeds of its runs.
    pub seed_label: String,
    pub cases_share_seed: bool,
    pub args: Vec<Template>,
    /// Laid beside the program.
    pub files: Files,
    /// In a language that watches memory, a case also fails on these.
    pub memory: Vec<MemoryFault>,
    /// In place of the spec's.
    pub limits: Option<Limits>,
    pub today: Option<jiff::civil::DateTime>,
    /// What to expect must first be learnt from the solution.
    pub compare: Option<Compare>,
    /// Its calls share a process in spite of `compare`. No spec can ask for that, as it is only good for a first look.
    pub shares_process: bool,
    /// What an export has stored of the solution's runs.
    pub recorded: Option<Arc<Recording>>,
    /// It follows from the spec alone, and is worked out when a program first seems to give another answer.
    pub elsewhere: OnceLock<Elsewhere>,
    pub kind: CheckKind,
}

impl Check {
    pub fn follows_solution(&self) -> bool {
        self.compare.is_some()
    }

    pub fn frees_wording(&self) -> bool {
        self.compare == Some(Compare::Answers)
    }

    /// Each setup, call and expression of `after`, in each case.
    pub fn call_texts(&self) -> Vec<String> {
        let CheckKind::Call(call) = &self.kind else {
            return Vec::new();
        };
        let after = call.after.iter().map(|(expression, _)| expression);
        let templates = call.setup.iter().chain([&call.code]).chain(after);
        templates
            .flat_map(|template| {
                self.cases
                    .iter()
                    .filter_map(|case| template.render(case).ok())
            })
            .collect()
    }

    /// Its own `match`, if it judges text.
    pub fn strictness(&self) -> Option<&Strictness> {
        match &self.kind {
            CheckKind::Dialog(dialog) => Some(&dialog.strictness),
            CheckKind::Call(call) => Some(&call.strictness),
            _ => None,
        }
    }

    /// A test may have points of its own, which multiply the check's weight.
    pub fn weight_of(&self, case: &Variables) -> u32 {
        let CheckKind::Tests(tests) = &self.kind else {
            return self.weight;
        };
        (f64::from(self.weight) * tests.points_of(case)).round() as u32
    }

    /// Whether it runs the program from its start, which then needs a `main`.
    pub fn starts_program(&self) -> bool {
        matches!(self.kind, CheckKind::Dialog(_))
    }

    /// What reads its test file, if it has one.
    pub fn test_files(&self) -> Option<&'static dyn TestFiles> {
        match &self.kind {
            CheckKind::Tests(tests) => tests.language.test_files(&tests.file.name),
            CheckKind::StudentTests(tests) => tests.language.test_files(&tests.file),
            _ => None,
        }
    }

    /// The command whose report has its cases.
    pub fn report(&self) -> Option<&Command> {
        match &self.kind {
            CheckKind::Command(command) => command.report.is_some().then_some(command),
            _ => None,
        }
    }

    /// The text of the instructor's test file, if it has one.
    pub fn test_source(&self) -> Option<String> {
        match &self.kind {
            CheckKind::Tests(tests) => Some(decode(&self.files[&tests.file.name].bytes).text),
            _ => None,
        }
    }

    /// The framework that runs its tests, if it has a test file.
    pub fn framework(&self) -> Option<String> {
        match &self.kind {
            CheckKind::Tests(UnitTests { file, .. }) => {
                let by_its_text = || Some(self.test_files()?.framework(&self.test_source()?));
                file.framework.clone().or_else(by_its_text)
            }
            CheckKind::StudentTests(tests) => Some(tests.framework.clone()),
            _ => None,
        }
    }

    /// Whether a copy of the spec for students must go without it.
    pub fn is_secret(&self) -> bool {
        self.hidden || matches!(self.kind, CheckKind::StudentTests(_))
    }
}

#[derive(Debug, Clone)]
pub enum CheckKind {
    Dialog(Dialog),
    Call(Call),
    Tests(UnitTests),
    Source(SourceRule),
    Command(Command),
    StudentTests(StudentTests),
}

#[derive(Debug, Clone)]
pub struct Command {
    pub words: Vec<Template>,
    /// The exit statuses that are the student's failure.
    pub fails: Vec<i32>,
    /// The file in which it reports tests. The cases are those that the solution's report has, and `only` picks.
    pub report: Option<String>,
    pub only: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct StudentTests {
    /// The name of the student's test file.
    pub file: String,
    pub language: Language,
    /// The one to install.
    pub framework: String,
    /// The file under test, in each version.
    pub main: String,
    pub correct: Version,
    pub bugs: Vec<Version>,
}

/// The instructor's code, for a student's tests to run on.
#[derive(Debug, Clone)]
pub struct Version {
    pub name: String,
    pub files: Files,
}

#[derive(Debug, Clone)]
pub struct UnitTests {
    pub file: TestFile,
    pub language: Language,
    pub only: Vec<String>,
    /// By the names of the tests that have them.
    pub titles: HashMap<String, String>,
    pub points: HashMap<String, f64>,
    /// The tests that the file itself hides, whether or not the check picks them.
    pub marked_hidden: Vec<String>,
    /// If those have made two checks of one: the tests of both, in order.
    pub before_split: Vec<String>,
    /// The path of a file beside it that its framework loads, if the spec does not list that.
    pub helper: Option<String>,
    /// In a visible check whose tests may build on hidden ones: the files that it got without those, as they were.
    pub with_hidden: Files,
    /// In a hidden check: the other files from which hidden tests are inherited, and which visible checks get too.
    pub bases: Files,
}

impl UnitTests {
    /// Whether `wanted` is the test's name, its class's, or both with a dot between. Titles have ` > ` between.
    pub fn is_named(test: &str, wanted: &str) -> bool {
        let is_among_titles = || format!(" > {test} > ").contains(&format!(" > {wanted} > "));
        test == wanted || test.split('.').any(|part| part == wanted) || is_among_titles()
    }

    /// A case for each of these tests that `only` picks.
    pub fn cases(&self, tests: &[String]) -> Vec<Variables> {
        Self::cases_among(tests, &self.only)
    }

    pub fn cases_among(tests: &[String], only: &[String]) -> Vec<Variables> {
        let is_picked = |test: &&String| {
            only.is_empty() || only.iter().any(|wanted| Self::is_named(test, wanted))
        };
        let case =
            |test: &String| Variables::from([("test".to_owned(), Variable::new(test.as_str()))]);
        tests.iter().filter(is_picked).map(case).collect()
    }

    pub fn points_of(&self, case: &Variables) -> f64 {
        *self.points.get(&Self::name_of(case)).unwrap_or(&1.0)
    }

    pub fn name_of(case: &Variables) -> String {
        case.get("test").map(|test| test.text()).unwrap_or_default()
    }
}

#[derive(Debug, Clone)]
pub struct SourceRule {
    pub construct: ConstructKind,
    pub filter: Option<Expr>,
    pub satisfies: Option<Condition>,
    /// For a count that is out of bounds.
    pub message: Option<Template>,
    pub at_least: u32,
    pub at_most: Option<u32>,
}

#[derive(Debug, Clone)]
pub struct Condition {
    pub test: Expr,
    pub message: Option<Template>,
}

#[derive(Debug, Clone)]
pub struct Call {
    pub setup: Option<Template>,
    pub code: Template,
    /// Held with the function.
    pub dialog: Option<Box<Dialog>>,
    /// It has more to judge than that dialog, so the function must come to its end.
    pub judges_result: bool,
    pub times: u32,
    pub returns: Option<Expected>,
    pub equals: Option<Expected>,
    pub satisfies: Option<Condition>,
    /// Any of these will do.
    pub raises: Vec<String>,
    /// Expressions, and their values once the call has returned.
    pub after: Vec<(Template, Expected)>,
    pub prints: Vec<Expectation>,
    pub schema: Option<Arc<jsonschema::Validator>>,
    /// The keys in `schema` that JSON Schema does not have, and so ignores.
    pub ignored_schema_keys: Vec<String>,
    pub strictness: Strictness,
}

impl Call {
    /// The first part of the call that the language cannot evaluate.
    pub fn unshared(&self, language: Language, cases: &[Variables]) -> Option<Unshared> {
        cases.iter().find_map(|case| {
            let setup = self
                .setup
                .as_ref()
                .and_then(|setup| setup.render(case).ok());
            let after = self
                .after
                .iter()
                .filter_map(|(source, _)| source.render(case).ok());
            lowering::unshared(
                language,
                setup,
                &self.code.render(case).ok()?,
                after.collect(),
            )
        })
    }
}
