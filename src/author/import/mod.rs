//! Turns tests that an instructor already has into a spec. One file per format.

mod classroom;
pub mod convert;
mod pairs;
mod vpl;

use std::path::Path;

use indexmap::IndexSet;
use serde_json::json;

use crate::process::Files;
use crate::spec::yaml;
use crate::spec::{Expectation, Expr, Node, Strictness, Template};
use crate::text::{bounded, decode_lines};

const MOST_MEGABYTES: u64 = 8;
const MOST_CASE_BYTES: usize = 100 << 10;
const MOST_EXPECTED_LINES: usize = 1_000;
/// Leaves a spec well within what can be loaded.
const MOST_SPEC_BYTES: usize = 3 << 20;

#[derive(Default)]
pub struct Imported {
    /// The file to run, if the tests tell.
    pub program: Option<String>,
    items: Vec<Node>,
    bytes: usize,
    pub files: Files,
    pub left_out: Vec<String>,
    /// Where verdicts may differ from the old tool's.
    pub differences: IndexSet<String>,
}

/// A test that gives a program all its input, and judges all its output.
#[derive(Default)]
struct Case {
    name: String,
    points: f64,
    input: String,
    /// What follows the input.
    steps: Vec<Node>,
    /// Further keys of the check.
    keys: Vec<(&'static str, Node)>,
}

pub fn read(path: &Path) -> Result<Imported, String> {
    let inside = [
        ".github/classroom/autograding.json",
        "autograding.json",
        "vpl_evaluate.cases",
    ]
    .map(|name| path.join(name));
    let mut imported = Imported::default();
    match inside
        .iter()
        .map(|path| &**path)
        .chain([path])
        .find(|path| path.is_file())
    {
        Some(file) => match read_text(file)? {
            text if text.trim_start().starts_with(['{', '['])
                || file.extension().is_some_and(|end| end == "json") =>
            {
                classroom::read(&text, &mut imported)?
            }
            text => vpl::read(&text, &mut imported),
        },
        None if path.is_dir() => pairs::read(path, &mut imported)?,
        None => return Err(format!("there is no file or folder `{}`", path.display())),
    }
    if imported.items.is_empty() {
        let why: String = imported
            .left_out
            .iter()
            .map(|line| format!("\n{line}"))
            .collect();
        return Err(format!(
            "found no test to import in `{}`; give a folder of .in and .out or .ans pairs, an autograding.json, or a VPL cases file{why}",
            path.display()
        ));
    }
    imported
        .differ("Programs run on a terminal, so what they print to stderr counts as output, and a crash always fails.");
    Ok(imported)
}

fn read_text(path: &Path) -> Result<String, String> {
    let unreadable = |error| format!("cannot read `{}`: {error}", path.display());
    Ok(decode_lines(
        &bounded::read_file(path, MOST_MEGABYTES).map_err(unreadable)?,
    ))
}

impl Imported {
    pub fn count(&self) -> usize {
        self.items.len()
    }

    pub fn rubric(&self) -> String {
        yaml::write(&Node::map([("rubric", Node::List(self.items.clone()))]))
    }

    fn differ(&mut self, how: &str) {
        self.differences.insert(how.to_owned());
    }

    fn leave_out(&mut self, name: &str, why: &str) {
        self.left_out.push(format!("{name}: {why}"));
    }

    fn add_case(&mut self, case: Case) {
        let steps = [Node::map([("feed", literal(&case.input))])]
            .into_iter()
            .chain(case.steps)
            .collect();
        self.add(
            &case.name,
            case.points,
            Node::map(case.keys).with("steps", Node::List(steps)),
        );
    }

    fn add(&mut self, name: &str, points: f64, check: Node) {
        let bytes = yaml::write(&check).len();
        let lines = check
            .list("steps")
            .iter()
            .map(|step| step.list("expect").len())
            .sum::<usize>();
        if bytes > MOST_CASE_BYTES
            || lines > MOST_EXPECTED_LINES
            || self.bytes + bytes > MOST_SPEC_BYTES
        {
            return self.leave_out(
                name,
                "it is too large for a spec; judge it with a `command` check and `files`",
            );
        }
        self.bytes += bytes;
        let words: Vec<_> = name
            .split(|letter: char| !letter.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .take(6)
            .collect();
        let stem = if words.is_empty() {
            "test".to_owned()
        } else {
            words.join("-").to_lowercase()
        };
        let mut ids = [stem.clone()]
            .into_iter()
            .chain((2..).map(|copy| format!("{stem}-{copy}")));
        let id = ids.find(|id| {
            self.items
                .iter()
                .all(|item| item.get("id").and_then(Node::spelling) != Some(id))
        });
        let points =
            crate::outcome::Points::from_f64((points * 100.0).round() / 100.0).unwrap_or_default();
        self.items.push(
            Node::from(json!({"id": id, "title": name, "points": points}))
                .with("checks", Node::List(vec![check])),
        );
    }
}

fn literal(text: &str) -> Node {
    Node::text(Template::literal(text).source())
}

fn literals(words: &[String]) -> Node {
    Node::List(words.iter().map(|word| literal(word)).collect())
}

/// A step that expects this output. `matching` is its `match` key.
fn expect(output: &str, mut matching: serde_json::Value) -> Node {
    let lines: Vec<_> = output
        .lines()
        .map(str::trim_end)
        .filter(|line| !line.is_empty())
        .map(str::to_owned)
        .collect();
    if lines.is_empty() {
        return assertion(
            "not output | trim",
            "Your program should print nothing here.",
        );
    }
    // Loose matching does not see a line of punctuation.
    if lines.iter().any(|line| {
        Expectation {
            template: Template::literal(line),
            strictness: Strictness::default(),
            spacing: Default::default(),
        }
        .says_nothing()
    }) {
        matching["exact"] = true.into();
    }
    matching["other_answers"] = true.into();
    Node::map([("expect", literals(&lines)), ("match", matching.into())])
}

fn assertion(test: &str, message: &str) -> Node {
    Node::map([("assert", Node::text(test)), ("message", literal(message))])
}

/// Text as a part of an expression, which may not hold `${`.
fn string(text: &str) -> String {
    json!(text).to_string().replace("${", "$\" ~ \"{")
}

/// A condition that the output has a match of this regular expression somewhere.
fn searches(pattern: &str, flags: &str) -> Result<String, String> {
    let whole = format!("(?s:.*)(?{flags}:{pattern})(?s:.*)");
    let test = format!("output is matching({})", string(&whole));
    let is_usable = regex::Regex::new(&whole).is_ok() && Expr::parse(&test).is_ok();
    is_usable
        .then_some(test)
        .ok_or_else(|| format!("gradeline's regular expressions cannot say `{pattern}`"))
}

/// Splits at spaces; quotes group.
fn shell_words(line: &str) -> Vec<String> {
    let word = regex::Regex::new(r#""([^"]*)"|'([^']*)'|(\S+)"#).expect("a valid pattern");
    word.captures_iter(line)
        .map(|found| found.extract::<1>().1[0].to_owned())
        .collect()
}
