//! One place where a console program waits, and what is known of the lines that it takes there.

use std::sync::LazyLock;

use indexmap::IndexMap;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use regex::Regex;

use crate::draft::domain::{Domain, Form, Hints, Range, Type, number};
use crate::draft::trial::Step;
use crate::language::syntax::{Field, Read};
use crate::text::{mentions, words};
use crate::value::Value;

/// Of so many draws, the first few are the edges.
const DRAWS: usize = 24;
const MOST_TITLE_CHARACTERS: usize = 50;

/// As in `1) Deposit`, `[a] Add`, `q - Quit`, `2 for tea` and `(S)ave`.
static MENU_ENTRY: LazyLock<Regex> = LazyLock::new(|| {
    let entry = r"(?m)(?:^|[\s,(\[])['\x22]?(?<key>\d{1,2}|[a-zA-Z])['\x22]?(?:\s?[\]).:=>-]+\s*| for | to )(?<label>\p{L}[\p{L}'-]*(?: \p{L}[\p{L}'-]*){0,5})";
    Regex::new(entry).expect("a valid pattern")
});
static STATED_RANGE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\b(\d{1,6}) ?(?:-|to|and|\.\.) ?(\d{1,6})\b").expect("a valid pattern")
});
static ALTERNATIVES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\p{L}+(?: ?/ ?\p{L}+)+").expect("a valid pattern"));

#[derive(Debug, Clone, Default)]
pub struct Prompt {
    /// As it is shown, or where it is read if nothing is.
    pub title: String,
    /// All that was printed just before it, the first time.
    pub screen: String,
    pub read: Option<Read>,
    /// The lines that mean something of their own here.
    pub commands: Vec<Command>,
    /// It takes nothing but its commands.
    pub is_menu: bool,
    /// End-of-file is how the program is told that there is no more.
    pub takes_end: bool,
    pub count: Option<Count>,
    /// The command that leads to the end soonest, and in how many lines.
    pub exit: Option<(usize, usize)>,
    pub is_surveyed: bool,
}

#[derive(Debug, Clone)]
pub struct Command {
    pub word: String,
    /// The whole line, which may give the command some values.
    pub line: Domain,
}

/// Where it is said how many numbers a line has.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Count {
    LineBefore,
    FirstOnLine,
}

pub fn line_of(step: &Step) -> Option<String> {
    step.values.first().map(Value::unquoted)
}

pub fn draw_line(form: &Form, chance: &mut ChaCha8Rng) -> String {
    let at = chance.random_range(0..DRAWS);
    let drawn = form.draw_variables(at + 1, chance.random()).pop();
    drawn
        .and_then(|row| Some(row.first()?.text()))
        .unwrap_or_default()
}

/// The question at the end of a reply, if it has one.
pub fn question(reply: &str) -> Option<&str> {
    let last = reply.lines().rfind(|line| !line.trim().is_empty())?.trim();
    (!reply.trim_end_matches([' ', '\t']).ends_with('\n') || last.ends_with([':', '?', '>']))
        .then_some(last)
}

/// In `(S)ave`, the key is a part of it.
fn label(entry: &regex::Captures) -> String {
    let (key, label) = (&entry["key"], entry["label"].trim_end_matches(" or"));
    let is_part = key.starts_with(char::is_alphabetic)
        && label.starts_with(char::is_lowercase)
        && entry[0].contains(&format!("){label}"));
    [if is_part { key } else { "" }, label].concat()
}

impl Command {
    pub fn plain(word: &str) -> Self {
        Self {
            word: word.to_owned(),
            line: Domain::fixed(word),
        }
    }
}

impl Prompt {
    /// `line` is that of the read in the source.
    pub fn new(screen: &str, read: Option<Read>, line: Option<usize>) -> Self {
        let last = screen
            .lines()
            .rfind(|line| line.contains(char::is_alphabetic));
        let last = last.filter(|last| {
            line.is_none()
                || question(screen).is_some()
                || !last.contains(char::is_numeric)
                || words(last).len() > 4
        });
        let title = match (last, line) {
            (Some(last), _) => format!(
                "the answer to \"{}\"",
                crate::text::shorten(last.trim(), MOST_TITLE_CHARACTERS)
            ),
            (None, Some(line)) => format!("the input that line {line} reads"),
            (None, None) => "the input".to_owned(),
        };
        Self {
            title,
            screen: screen.to_owned(),
            read,
            ..Self::default()
        }
    }

    pub fn fields(&self) -> &[Field] {
        self.read
            .as_ref()
            .map_or(&[Field::Line], |read| &read.fields)
    }

    pub fn form(&self, domain: Domain) -> Form {
        let question = self
            .screen
            .lines()
            .rfind(|line| line.contains(char::is_alphabetic))
            .unwrap_or_default();
        let question = question.split(['(', '[']).next().unwrap_or_default();
        let name = words(question)
            .into_iter()
            .rfind(|word| word.len() > 2 && word.chars().all(|it| it.is_ascii_alphabetic()));
        Form::of(name.as_deref().unwrap_or("line"), &self.title, domain)
    }

    /// What the source and the words of the prompt suggest. `command` stands in the first field that is text.
    pub fn domain(&self, hints: Hints, mut command: Option<&str>) -> Domain {
        let title = self.title.to_lowercase();
        let hints = Hints {
            name: &title,
            ..hints
        };
        let says = |any: &[&str]| any.iter().any(|word| mentions(&title, word));
        let mut parts = Vec::new();
        for (at, field) in self.fields().iter().enumerate() {
            let is_fixed = |field: &Field| matches!(field, Field::Fixed(_));
            if at > 0 && !is_fixed(field) && !is_fixed(&self.fields()[at - 1]) {
                parts.push(Domain::fixed(" "));
            }
            let whole = |low, high| Domain::Number(Range::new(low, high, 0));
            let mut part = match field {
                Field::Fixed(text) => Domain::fixed(text),
                Field::Letter | Field::Word | Field::Line if let Some(command) = command.take() => {
                    Domain::fixed(command)
                }
                Field::Whole | Field::Decimal
                    if let Some(range) = self.stated_range(*field == Field::Decimal) =>
                {
                    Domain::Number(range)
                }
                Field::Whole if let Some(range) = Range::of_calendar(&title, &[]) => {
                    Domain::Number(range)
                }
                Field::Whole
                    if says(&["how many", "number of", "size", "rows", "columns", "terms"])
                        || self.fields().iter().any(is_fixed) =>
                {
                    whole(1.0, 12.0)
                }
                Field::Whole => whole(0.0, 100.0),
                Field::Decimal => Domain::Number(Range::new(0.0, 100.0, 1)),
                Field::Letter => Domain::letters((1, 1)),
                Field::Word if !hints.is_one_of_many && !crate::draft::domain::is_name(&title) => {
                    Domain::letters((1, 8))
                }
                Field::Word | Field::Line => Type::Text
                    .domain(hints, &[])
                    .unwrap_or(Domain::letters((1, 8))),
            };
            part.length_mut()
                .into_iter()
                .for_each(|(fewest, _)| *fewest = (*fewest).max(1));
            parts.push(part);
        }
        if parts.len() == 1 {
            parts.remove(0)
        } else {
            Domain::Pattern(parts)
        }
    }

    /// As in `Height (1-8):`.
    fn stated_range(&self, has_decimals: bool) -> Option<Range> {
        let found = STATED_RANGE.captures(question(&self.screen)?)?;
        let (low, high) = (found[1].parse().ok()?, found[2].parse().ok()?);
        (low < high).then(|| Range {
            is_capped: true,
            ..Range::new(low, high, usize::from(has_decimals))
        })
    }

    /// The keys that the screen offers, each with its label.
    pub fn offered(&self) -> IndexMap<String, String> {
        let entries = MENU_ENTRY
            .captures_iter(&self.screen)
            .map(|found| (found["key"].to_owned(), label(&found)));
        let mut offered: IndexMap<_, _> = entries.collect();
        if offered.len() < 2 {
            offered.clear();
        }
        let question = self
            .screen
            .lines()
            .rfind(|line| line.contains(char::is_alphabetic))
            .unwrap_or_default();
        let alternatives = ALTERNATIVES
            .find_iter(question)
            .flat_map(|found| found.as_str().split('/'));
        offered.extend(alternatives.map(|word| (word.trim().to_owned(), String::new())));
        offered
    }

    pub fn has_commands_with_values(&self) -> bool {
        self.commands
            .iter()
            .any(|it| matches!(it.line, Domain::Pattern(_)))
    }

    pub fn command_of(&self, step: &Step) -> Option<usize> {
        self.commands.iter().position(|command| {
            step.values
                .first()
                .is_some_and(|line| command.line.admits(line))
        })
    }

    /// The line without its count, if that is right. `before` is the line before it.
    pub fn without_count(&self, line: &str, before: Option<String>) -> Option<String> {
        let (count, rest) = match self.count {
            None => return Some(line.to_owned()),
            Some(Count::LineBefore) => (before?, line),
            Some(Count::FirstOnLine) => line
                .trim()
                .split_once(' ')
                .map(|(count, rest)| (count.to_owned(), rest))?,
        };
        (number(&count.trim().into())? == rest.split_whitespace().count() as f64)
            .then(|| rest.to_owned())
    }
}
