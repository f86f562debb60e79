//! Confines a compile error to the tests that meet it. A function whose body does not compile gets a body that says so when
//! it is reached, and any other declaration is taken out, which shows in those that use it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::outline::{self, Item};
use super::test_files::gives_rows_to;
use crate::language::source::Sources;
use crate::text::{mentions, shorten};

static DIAGNOSTIC: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^(?:\./)?([^:\n|]+):(\d+)(?::\d+)?: +(.*)").expect("a valid pattern")
});
/// The notes that lead from an error to the line that brought it about.
static LEADS_BACK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^note: (?:in expansion of macro|.*(?:requested|required) here)")
        .expect("a valid pattern")
});
static CLASH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("redefinition|redeclar|conflict|ambiguating").expect("a valid pattern")
});

#[derive(Debug, Clone)]
pub struct Error {
    pub message: String,
    /// In the test file, or 0.
    pub line: usize,
}

/// An error as the compiler gave it.
#[derive(Debug)]
pub struct Complaint {
    pub message: String,
    pub file: String,
    pub line: usize,
    /// The lines of the test file that led to it, the likeliest cause first.
    lines: Vec<usize>,
}

/// `name` is the one that the compiler has for the test file.
pub fn complaints(said: &str, name: &str) -> Vec<Complaint> {
    let (mut complaints, mut before) = (Vec::<Complaint>::new(), Vec::new());
    for found in DIAGNOSTIC.captures_iter(said) {
        let [file, line, text] = found.extract().1;
        let line = line.parse().unwrap_or(0);
        let own = (file == name).then_some(line);
        if let Some(message) = text.trim_start_matches("fatal ").strip_prefix("error: ") {
            complaints.push(Complaint {
                message: message.to_owned(),
                file: file.to_owned(),
                line,
                lines: before.drain(..).rev().chain(own).collect(),
            });
        } else if text.contains("required from") || text.starts_with("in 'constexpr' expansion") {
            before.extend(own);
        } else if let Some(last) = complaints.last_mut().filter(|_| LEADS_BACK.is_match(text)) {
            last.lines.splice(..0, own);
        }
    }
    complaints
}

#[derive(Debug, Clone)]
pub struct Confinement {
    pub source: String,
    pub items: Vec<Item>,
    pub errors: Vec<Error>,
    /// The number of the error of each body that is replaced, by its first and last byte.
    stubs: BTreeMap<(usize, usize), usize>,
    /// The same for each item that is taken out, by its index.
    dropped: BTreeMap<usize, usize>,
}

impl Confinement {
    pub fn new(source: String) -> Self {
        Self {
            items: outline::items(&source),
            source,
            errors: Vec::new(),
            stubs: BTreeMap::new(),
            dropped: BTreeMap::new(),
        }
    }

    /// A listing needs no test's body.
    pub fn empty_tests(&mut self) {
        let tests = self.items.iter().filter(|item| item.test.is_some());
        let bodies = tests.flat_map(|test| &test.bodies);
        self.stubs
            .extend(bodies.map(|body| ((body.start, body.end), self.errors.len())));
        self.errors.push(Error {
            message: String::new(),
            line: 0,
        });
    }

    pub fn edits(&self) -> Vec<(Range<usize>, String)> {
        let stubs = (self.stubs.iter()).map(|((from, to), error)| {
            (*from..*to, format!("{{ gl_does_not_compile({error}); }}"))
        });
        let dropped = self
            .dropped
            .keys()
            .map(|at| (self.items[*at].bytes.clone(), String::new()));
        stubs.chain(dropped).collect()
    }

    /// Each test that has been taken out, with the number of its error.
    pub fn dropped_tests(&self) -> impl Iterator<Item = (&str, usize)> {
        (self.dropped.iter())
            .filter_map(|(at, error)| Some((self.items[*at].test.as_deref()?, *error)))
    }

    /// The error of a macro that has been taken out, and that may have made tests of unknown names.
    pub fn lost_macro(&self) -> Option<&Error> {
        let is_unknown = |item: &Item| {
            item.call.is_some()
                && item.test.is_none()
                && !self.items.iter().any(|test| gives_rows_to(item, test))
        };
        let (_, error) = self
            .dropped
            .iter()
            .find(|(at, _)| is_unknown(&self.items[**at]))?;
        Some(&self.errors[*error])
    }

    pub fn code_at(&self, line: usize) -> String {
        let code = line
            .checked_sub(1)
            .and_then(|at| self.source.lines().nth(at));
        code.unwrap_or_default().trim().to_owned()
    }

    /// Takes in the errors of one compile. Gives false if the first of them concerns the whole file. Where `is_lenient`, a
    /// declaration without a name may go too, although no test would miss it.
    pub fn learn(&mut self, complaints: &[Complaint], sources: &Sources, is_lenient: bool) -> bool {
        let (stubbed, before) = (self.stubs.clone(), (self.stubs.len(), self.dropped.len()));
        for (index, complaint) in complaints.iter().enumerate() {
            let is_in_item = |line: &&usize| {
                self.items
                    .iter()
                    .any(|item| self.spans(&item.bytes, **line))
            };
            let Some(&line) = complaint.lines.iter().find(is_in_item) else {
                match index {
                    0 => return false,
                    _ => continue,
                }
            };
            let error = self.error_for(complaint, line, sources);
            for at in 0..self.items.len() {
                let item = &self.items[at];
                if !self.spans(&item.bytes, line) {
                    continue;
                }
                // An error on the line of a body that is gone already is in its heading.
                let bodies = item.bodies.iter().filter(|body| self.spans(body, line));
                let bodies = bodies.map(|body| (body.start, body.end));
                let bodies = Vec::from_iter(bodies.filter(|body| !stubbed.contains_key(body)));
                let is_clash = CLASH.is_match(&complaint.message)
                    && item
                        .name
                        .as_ref()
                        .is_some_and(|it| mentions(&complaint.message, it));
                if !bodies.is_empty() && !is_clash {
                    for body in bodies {
                        self.stubs.entry(body).or_insert(error);
                    }
                } else if item.name.is_some() || item.call.is_some() || is_lenient {
                    self.take_out(at, error, is_clash);
                } else if index == 0 {
                    return false;
                }
            }
        }
        (self.stubs.len(), self.dropped.len()) != before
    }

    fn spans(&self, bytes: &Range<usize>, line: usize) -> bool {
        let line_at = |byte| outline::line_at(&self.source, byte);
        (line_at(bytes.start)..=line_at(bytes.end)).contains(&line)
    }

    /// An error that only follows from a declaration's having gone is that declaration's.
    fn error_for(&mut self, complaint: &Complaint, line: usize, sources: &Sources) -> usize {
        let code = self.code_at(line);
        let is_missed = |name: &String| mentions(&complaint.message, name) || mentions(&code, name);
        let mut gone = self.dropped.iter();
        if let Some((_, error)) =
            gone.find(|(at, _)| self.items[**at].name.as_ref().is_some_and(is_missed))
        {
            return *error;
        }
        let mut message = shorten(&complaint.message, 300);
        if let Some(place) = sources.place(&complaint.file, complaint.line) {
            message += &format!(" ({}, line {})", place.file, place.line);
        }
        self.errors.push(Error { message, line });
        self.errors.len() - 1
    }

    /// After a clash, the program's own function of that name would serve the tests in place of the file's.
    fn take_out(&mut self, at: usize, error: usize, is_clash: bool) {
        self.dropped.entry(at).or_insert(error);
        let gone = &self.items[at];
        for (index, item) in self.items.iter().enumerate() {
            if gives_rows_to(gone, item) {
                self.dropped.entry(index).or_insert(error);
            }
            let is_user = |body: &&Range<usize>| {
                (gone.name.as_ref())
                    .is_some_and(|name| mentions(&self.source[(*body).clone()], name))
            };
            for body in item.bodies.iter().filter(|_| is_clash).filter(is_user) {
                self.stubs.entry((body.start, body.end)).or_insert(error);
            }
        }
    }
}
