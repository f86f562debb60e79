//! What runtimes print about exceptions. None of it is the program's own output.

use std::sync::LazyLock;

use regex::Regex;

use super::Crash;
use crate::outcome::Place;

/// A frame of Java or of Node.
static FRAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"^\s+(?:at (?:\S+\(.*(?:\.java:\d+|Native Method|Unknown Source)\)|.*(?:/|node:|<anonymous>).*:\d+:\d+\)?|.* \((?:<anonymous>|native|index \d+)\))(?: \{)?|\.\.\. \d+ more)\s*$",
    )
    .expect("a valid pattern")
});
static HEADING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?:Exception in thread ".*" |Caused by: |\b)(?:[a-z]\w*\.)*[\w$]*(?:Exception|Error|Throwable)(?: \[\w+\])?(?::|\s*$)"#)
        .expect("a valid pattern")
});
/// How many lines an exception's message may have.
const MOST_HEADING_LINES: usize = 4;

/// A crash, and where its report begins in the text.
pub type Reported = (usize, Crash);

/// Finds a line of the student's, from a file's name as the runtime gives it.
pub type Locate<'a> = &'a dyn Fn(&str, usize) -> Option<Place>;

pub fn is_frame(line: &str) -> bool {
    FRAME.is_match(line)
}

/// Output without the stack traces that the program printed itself.
pub fn without_stack_traces(text: &str) -> String {
    let mut kept: Vec<&str> = Vec::new();
    let mut after_frame = false;
    for line in text.split_inclusive('\n') {
        let is_frame = is_frame(line);
        if is_frame && !after_frame {
            let mut recent = kept.iter().enumerate().rev().take(MOST_HEADING_LINES);
            match recent
                .find_map(|(index, line)| Some((index, &line[..HEADING.find(line)?.start()])))
            {
                Some((index, before)) => drop(kept.splice(index.., [before, "\n"])),
                None => drop(kept.pop()),
            }
        } else if !is_frame {
            kept.push(line);
        }
        after_frame = is_frame;
    }
    kept.concat()
}

/// The advice whose sign comes first in the list, of those that the summary holds.
pub fn advice(summary: &str, table: &[(&str, &'static str)]) -> Option<&'static str> {
    table
        .iter()
        .find(|(sign, _)| summary.contains(sign))
        .map(|(_, advice)| *advice)
}

pub fn summary(line: &str) -> String {
    line.trim().chars().take(300).collect()
}

pub const OUT_OF_MEMORY: &str =
    "It ran out of memory. Look for a list or a string that grows without end.";
pub const ENDLESS_RECURSION: &str =
    "A function keeps calling itself: check the case that should stop it.";
pub const BAD_INDEX: &str = "An index goes from 0 to one less than the length.";
pub const MISSING_FILE: &str = "A program can use only the files in its own folder. Name a file without a folder, and hand it in too.";

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_printed_trace_goes_and_the_rest_stays() {
        let java = "Bill: java.lang.IllegalStateException: Tip: 3\nsecond line\n\tat A.main(A.java:3)\n\
                    Caused by: Oops\n\tat java.base/B.c(B.java:1)\n\t... 1 more\nBye\n";
        assert_eq!(without_stack_traces(java), "Bill: \nBye\n");
        let node = "Hi\nTypeError: Tip: 3\n    at f (/a b.js:1:2)\n    at Array.map (<anonymous>)\n    at /a.js:3:4\nBye";
        assert_eq!(without_stack_traces(node), "Hi\n\nBye");
    }

    #[test]
    fn ordinary_text_is_no_trace() {
        let text = "Error: we meet\n  at noon (sharp)\n  at 12:30:45\n";
        assert_eq!(without_stack_traces(text), text);
    }
}
