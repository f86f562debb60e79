//! A spec as it is written. [`super::compile`] checks it and makes the model.

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

use super::mistake::At;
use super::node::Node;
use crate::game::Counting;
use crate::language::syntax::ConstructKind;
use crate::text::whole::Extent;

/// Any YAML value, with its spelling.
#[derive(Debug, Clone, Deserialize)]
pub struct Literal(pub Node);

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Spec {
    /// The version of this file's format: 1.
    pub format: Option<u32>,
    /// The assignment's name.
    pub title: Option<String>,
    /// The file to run: a name or a glob, or a list of them. The extension picks the language. An item may name its own.
    pub program: Vec<String>,
    /// Your own files and folders, such as headers, a driver or jars. They replace a student's file of that name.
    pub provide: Vec<Literal>,
    /// The files in `provide` and `files` that only hidden checks get [default: those that only they name].
    pub hidden_files: Option<Vec<String>>,
    /// The compiler and its flags, such as `clang -std=c11 -Werror`; with several languages, one for each extension.
    pub compiler: Option<Literal>,
    /// For any other language: the command that builds the program, as a list of words or one line for `sh`.
    pub build: Vec<String>,
    /// The command that runs it.
    pub run: Vec<String>,
    /// Python modules that programs may import. If one is not installed, that is not the student's fault.
    pub libraries: Vec<String>,
    /// The folder in which you ran `npm install jest` [default: the spec's own, or else the `jest` on PATH].
    pub jest: Option<String>,
    /// What the points should add up to, without bonus points.
    pub total: Option<f64>,
    /// The points that items lose come off `total`, down to 0. The items need not add up to it.
    pub deduct: bool,
    /// A file or folder that earns full marks, or `{game: MODE}` for the reference game.
    pub solution: Vec<Literal>,
    /// For `verify`: files or folders, each with the items in which it does not earn full marks, and its points there.
    pub samples: IndexMap<String, IndexMap<String, f64>>,
    /// Other wordings that are as good as a phrase.
    pub synonyms: IndexMap<String, Vec<String>>,
    /// Other names that are as good as a function's.
    pub aliases: IndexMap<String, Vec<String>>,
    /// What to type whenever a prompt mentions one of these things.
    pub answer: IndexMap<String, String>,
    #[serde(rename = "match")]
    pub matching: Matching,
    pub limits: Limits,
    /// The date, or date and time, that the program's clock starts from, such as 2026-03-14.
    pub today: Option<String>,
    pub secret: Option<Secret>,
    /// Patterns whose captures keep the latest values seen, on any turn.
    pub watch: Vec<String>,
    /// Named steps, for `do`.
    pub routines: IndexMap<String, Vec<WrittenStep>>,
    /// The items that earn points.
    pub rubric: Vec<Item>,
}

/// How closely output must match.
#[derive(Debug, Default, Clone, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Matching {
    #[serde(rename = "$at")]
    #[schemars(skip)]
    pub at: At,
    /// Letter case, spacing and punctuation count.
    pub exact: Option<bool>,
    /// Output must be the expected text, byte for byte.
    pub verbatim: Option<bool>,
    /// Lines that no step expects are free (the default).
    pub extra_lines: Option<bool>,
    /// One wrong letter in each pattern is free.
    pub typos: Option<bool>,
    /// Numbers are compared by value, and may be this far off.
    pub tolerance: Option<f64>,
    /// The same words may also appear with other numbers or answers.
    pub other_answers: Option<bool>,
    /// Expected lines may come in any order within a turn.
    pub any_order: Option<bool>,
}

/// What one run may use.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Limits {
    /// Seconds of processor time.
    pub cpu: Option<f64>,
    /// Seconds spent computing or asleep.
    pub wall: Option<f64>,
    /// Megabytes of output.
    pub output: Option<f64>,
    /// Megabytes of memory.
    pub memory: Option<f64>,
    /// Megabytes written to files.
    pub disk: Option<f64>,
    /// Processes and threads at one time.
    pub processes: Option<u32>,
    /// Seconds that the runs of one item may spend hanging. An item that hangs for longer needs review.
    pub hangs: Option<f64>,
}

/// The secret of a guessing game.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Secret {
    /// A mode of the reference game, whose rules the keys below may change.
    pub game: Option<String>,
    pub length: Option<u32>,
    pub symbols: Option<String>,
    /// Whether a symbol may occur twice in the secret.
    pub repeats: Option<bool>,
    /// Whether a symbol may occur twice in a guess.
    pub guess_repeats: Option<bool>,
    pub attempts: Option<u32>,
    pub counting: Option<Counting>,
    /// The lowest and highest value of a secret that is a whole number.
    pub range: Vec<f64>,
    /// The Python function that makes the secret.
    pub pin: Option<String>,
    pub clues: Clues,
    /// What the program says when a guess wins, in one wording or several.
    pub won: Vec<String>,
}

/// How the program prints its clues. Each takes one wording or several.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Clues {
    /// Symbols that are in the secret, with an `${:int}` capture.
    pub found: Vec<String>,
    /// Symbols in the right place.
    pub placed: Vec<String>,
    /// Symbols that are in the secret, but elsewhere.
    pub misplaced: Vec<String>,
    pub too_high: Vec<String>,
    pub too_low: Vec<String>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Item {
    #[serde(rename = "$at")]
    #[schemars(skip)]
    pub at: At,
    /// A short name, for `--only`, marks files and gradebook columns.
    pub id: Option<String>,
    pub title: Option<String>,
    pub points: Option<f64>,
    /// In place of the spec's, for a hand-in of several programs.
    pub program: Vec<String>,
    /// One failed check loses all the points. Otherwise they are shared by weight.
    pub all_or_nothing: bool,
    /// The points come on top of the total.
    pub bonus: bool,
    /// A person enters the mark.
    pub manual: bool,
    /// Students are not shown what its checks typed or expected.
    pub hidden: bool,
    /// For the checks that have no hint of their own.
    pub hint: Option<String>,
    /// Each is read once its kind is known.
    #[schemars(
        with = "Vec<CheckSchema>",
        description = "Each is a dialog, a call, a test file, a source rule or a command."
    )]
    pub checks: Option<Literal>,
}

/// One action, and the keys that repeat it or make it conditional.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "Step")]
pub struct WrittenStep {
    #[serde(rename = "$at")]
    #[schemars(skip)]
    pub at: At,
    /// Type this line, or each of these.
    #[serde(rename = "type")]
    pub lines: Vec<String>,
    /// Give exactly this input and then end-of-file, as a pipe would. All that is printed counts as one turn.
    pub feed: Option<String>,
    /// Send end-of-file.
    pub send: Option<Signal>,
    /// The program printed this since the last input; several come in this order.
    pub expect: Vec<String>,
    /// The program printed none of this since the last input.
    pub reject: Vec<String>,
    /// All that the program printed since the last input, by a fixed rule. Of several, any one will do.
    pub output: Vec<WrittenOutput>,
    /// With `expect` or `reject`: look in this file, which the program wrote. This ends the run.
    pub file: Option<String>,
    /// `true`: the program waits for input. A key of `answer`: it has asked for that.
    pub asks: Option<String>,
    /// `true`, or an exit status: the program has ended.
    pub ends: Option<String>,
    /// Variables, each from an expression.
    pub set: IndexMap<String, String>,
    /// A condition.
    pub assert: Option<String>,
    /// Work out the secret from the clues.
    pub find: Option<Find>,
    /// Every clue printed so far is right.
    pub clues: Option<Right>,
    /// Start the program again; variables keep their values.
    pub restart: Option<bool>,
    /// Run a routine.
    #[serde(rename = "do")]
    pub routine: Option<String>,
    /// Run these steps as one.
    pub steps: Vec<WrittenStep>,

    /// Skip the step unless this holds.
    #[serde(rename = "if")]
    pub condition: Option<String>,
    /// Repeat the step this often, or with `until` at most this often.
    pub times: Option<u32>,
    /// Stop repeating once this holds.
    pub until: Option<String>,
    /// Repeat the step for each row of a table.
    pub each: Option<Literal>,
    /// What to say when the step fails.
    pub message: Option<String>,
    #[serde(rename = "match")]
    pub matching: Matching,
}

/// One rule for a whole output, and its options.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "Output")]
pub struct WrittenOutput {
    #[serde(rename = "$at")]
    #[schemars(skip)]
    pub place: At,
    /// These characters. The output may add a final newline.
    pub text: Option<String>,
    /// These runs of letters and digits, in any case, whatever stands between them.
    pub words: Option<String>,
    /// These numbers, whatever stands between them: integers exactly, decimals within one part in 10,000.
    pub numbers: Option<String>,
    /// These parts, split at white space, in any case.
    pub tokens: Option<String>,
    /// A regular expression that matches somewhere.
    pub regex: Option<String>,
    /// An exit status that will do, whatever was printed.
    pub status: Option<u32>,
    /// Where in the output it must be; `whole` by default.
    pub at: Option<Extent>,
    /// For `text` and `regex`: white space at both ends does not count.
    pub trim: bool,
    /// For `tokens`: letter case counts.
    pub case_sensitive: bool,
    /// For `tokens`: white space counts.
    pub space_sensitive: bool,
    /// For `tokens`: each number may be this far off.
    pub tolerance: Option<f64>,
    /// For `tokens`: each number may be off by this share of itself.
    pub relative_tolerance: Option<f64>,
    /// After `feed`, the output also passes if it is right without the prompts.
    pub ignore_prompts: bool,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Signal {
    EndOfFile,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Find {
    Secret,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Right {
    Right,
}

/// The keys of any check.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CheckKeys {
    pub name: Option<String>,
    /// What to try when this check fails.
    pub hint: Option<String>,
    /// The share of each case in the item's points.
    pub weight: Option<u32>,
    /// More variables for each case, from expressions that may call `randint`, `choice`, `letters`, `any_int`, `any_float`, `any_text`, `any_list` and `any_dict`.
    pub with: IndexMap<String, String>,
    /// Students are not shown what it typed or expected.
    pub hidden: bool,
    /// Files or folders of the spec to lay beside the program; `{name: path}` renames one.
    pub files: Vec<Literal>,
    /// A condition at the end. With `runs`, each value that the runs made is a list.
    pub assert: Option<String>,
    /// What to say when `assert` or `satisfies` is false.
    pub message: Option<String>,
    /// Checks with the same label get the same seed, and share a run as long as they type the same.
    pub seed: Option<String>,
    /// In place of the spec's, for this check.
    pub compiler: Option<Literal>,
    /// In place of the spec's, for this check.
    pub limits: Option<Limits>,
    /// In place of the spec's, for this check.
    pub today: Option<String>,
    #[serde(rename = "match")]
    pub matching: Matching,
}

/// The keys of any check but a test file, whose cases are its tests.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CaseKeys {
    /// A table of cases: a list of rows, lists of values by name, or a number.
    pub each: Option<Literal>,
}

/// The keys of a dialog or a call.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RunKeys {
    /// Run this often, each time with another seed.
    pub runs: Option<u32>,
    /// Also expect what the solution prints, returns or raises.
    pub compare: Option<Compare>,
    /// The file in which `export` has recorded what the solution did.
    pub recorded: Option<String>,
    /// In C and C++, a case also fails on `errors`, `leaks` or both.
    pub memory: Vec<MemoryFault>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum MemoryFault {
    Errors,
    Leaks,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DialogKeys {
    /// The dialog, or what follows the transcript.
    pub steps: Vec<WrittenStep>,
    /// A file that shows the dialog, with what is typed in `<<...>>`.
    pub transcript: Option<String>,
    /// Judge only the transcript's lines that hold one of these.
    pub only: Vec<String>,
    /// The program's command-line arguments.
    pub args: Vec<String>,
    /// Text that may appear after an input only where a step expects it.
    pub never: Vec<String>,
    /// Patterns whose captures keep the latest values seen, on any turn.
    pub watch: Vec<String>,
    /// The secret to play against, where it can be pinned.
    pub secret: Option<String>,
    /// The verdict when the program crashes, hangs or ends early, or its secret cannot be found.
    pub if_cut_short: Option<CutShort>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CallKeys {
    /// An expression, in Python's syntax.
    pub call: String,
    /// Statements to run before the call.
    pub setup: Option<String>,
    /// Make the call this often; each one must pass.
    pub times: Option<u32>,
    /// The result, as a YAML value. A list also stands for a tuple, an array or a sorted set.
    pub returns: Option<Literal>,
    /// The result, as a Python literal whose types count.
    pub equals: Option<String>,
    /// A condition on the call's `result`.
    pub satisfies: Option<String>,
    /// A JSON Schema that the result must fit.
    pub schema: Option<Literal>,
    /// The name of an exception type, or several of which any will do.
    pub raises: Vec<String>,
    /// Expressions, and the values that they must have once the call has returned. They may use `result`.
    pub after: IndexMap<String, Literal>,
    pub prints: Vec<String>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TestKeys {
    /// Your test file, in Python, Java, C, C++ or JavaScript. Each test is a case.
    pub tests: String,
    /// Run only these tests or classes, or judge only the lines of a transcript that hold one of these.
    pub only: Vec<String>,
    /// The name under which the test file imports the student's program.
    pub module: Option<String>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SourceKeys {
    /// The kind of construct to look for in the source.
    pub source: Option<ConstructKind>,
    /// Count only those for which this holds.
    #[serde(rename = "where")]
    pub filter: Option<String>,
    /// A condition on each construct that a source rule finds, or on a call's `result`.
    pub satisfies: Option<String>,
    /// 1 unless `at_most` is given.
    pub at_least: Option<u32>,
    pub at_most: Option<u32>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CommandKeys {
    /// A program that exits with 0 to pass and 1 to fail: a list of words, or one line for `sh`.
    pub command: Vec<String>,
    /// The exit statuses that are the student's failure, in place of 1.
    pub fails: Vec<u32>,
    /// The JUnit XML or TAP file that the command writes. Each test in it is a case.
    pub report: Option<String>,
    /// Run only these tests or classes, or judge only the lines of a transcript that hold one of these.
    pub only: Vec<String>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct StudentTestKeys {
    /// The name of the student's own test file.
    pub student_tests: String,
    /// The folder with the code that those tests must pass on.
    pub correct: Option<String>,
    /// Folders with code that they must fail on. Each is a case.
    pub bugs: Vec<String>,
}

/// Describes a check to editors, which offer the keys of every kind.
struct CheckSchema;

impl JsonSchema for CheckSchema {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Check".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let groups = [
            CheckKeys::json_schema,
            CaseKeys::json_schema,
            RunKeys::json_schema,
            DialogKeys::json_schema,
            CallKeys::json_schema,
            TestKeys::json_schema,
            SourceKeys::json_schema,
            CommandKeys::json_schema,
            StudentTestKeys::json_schema,
        ];
        let keys = groups
            .into_iter()
            .filter_map(|group| group(generator).get("properties")?.as_object().cloned());
        json_schema!({"type": "object", "properties": keys.flatten().collect::<serde_json::Map<_, _>>()})
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Compare {
    /// In the solution's words.
    Solution,
    /// In any words: only the values and the messages count.
    Answers,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CutShort {
    Fail,
    Pass,
}
