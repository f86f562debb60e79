//! What the C and C++ libraries print before they abort a program.

use std::sync::LazyLock;

use regex::Regex;

use crate::language::Crash;
use crate::language::traces::{self, Locate, Reported};

static THROWN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"terminate called after throwing an instance of '(.*)'\n(?:  what\(\):  (.*))?")
        .expect("a valid pattern")
});
static ASSERTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"program: (?:\./)?([^:\n]+):(\d+): .*: Assertion `(.*)' failed\.\n").expect("a valid pattern")
});

const ADVICE: &[(&str, &str)] = &[
    ("invalid_argument: sto", "stoi() and stod() fail on text that is not a number."),
    ("out_of_range: sto", "The number is too big for its type."),
    ("out_of_range", traces::BAD_INDEX),
    ("bad_alloc", traces::OUT_OF_MEMORY),
    ("", "Nothing catches this exception. Test for the case first, or use try and catch."),
];

pub fn crash(text: &str, locate: Locate) -> Option<Reported> {
    if let Some(found) = ASSERTION.captures(text) {
        let summary = traces::summary(&format!("assert({}) failed", &found[3]));
        let place = found[2].parse().ok().and_then(|line| locate(&found[1], line));
        return Some((found.get_match().start(), Crash { summary, advice: None, place, is_syntax: false }));
    }
    let found = THROWN.captures(text)?;
    let what = found.get(2).map(|what| format!(": {}", what.as_str())).unwrap_or_default();
    let summary = traces::summary(&format!("{}{what}", &found[1]));
    let advice = traces::advice(&summary, ADVICE);
    Some((found.get_match().start(), Crash { summary, advice, place: None, is_syntax: false }))
}
