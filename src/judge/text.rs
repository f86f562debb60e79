//! Looks for expected text in a turn, in what a call printed, or in a file.

use std::ops::Range;

use super::layout::{self, overlap};
use crate::fault::Cause;
use crate::record::Wanted;
use crate::spec::{Expectation, Spacing, Strictness, Template, Variables};
use crate::text::{Match, Output, excerpt, is_symbols, shorten, words};

/// How many later expectations are looked for, to tell which printed line stands in the place of a missing one.
const MOST_LOOKAHEAD: usize = 8;

/// Expectations come in order: each one is looked for after the one before.
#[derive(Default, Clone)]
pub struct Search {
    cursor: usize,
    /// The end of the last line that was shown as a wrong one.
    blamed: usize,
    spans: Vec<Range<usize>>,
}

impl Search {
    /// Where the next expectation is looked for.
    pub fn start(&self, wanted: &Wanted) -> usize {
        if wanted.strictness.any_order {
            0
        } else {
            self.cursor
        }
    }

    /// Text that is expected twice must be there twice.
    pub fn find(&mut self, wanted: &Wanted, output: &Output) -> Option<Match> {
        let mut matches = wanted.pattern.matches(output, self.start(wanted));
        let found = matches.find(|found| !self.spans.contains(&found.span))?;
        self.cursor = found.span.end;
        self.spans.push(found.span.clone());
        Some(found)
    }

    /// Why `find` gave nothing. `later` are the expectations that follow, whose lines are not to blame.
    pub fn why_not<'w>(
        &mut self,
        wanted: &Wanted,
        output: &Output,
        later: impl Iterator<Item = &'w Wanted>,
    ) -> Cause {
        let mut ahead = self.clone();
        let mut later = later
            .take(MOST_LOOKAHEAD)
            .filter_map(|later| ahead.find(later, output))
            .map(|found| found.span);
        let next = later.next();
        let taken = Vec::from_iter(self.spans.iter().cloned().chain(next.clone()).chain(later));
        let is_new = |early: &Match| !self.spans.iter().any(|span| overlap(span, &early.span));
        if wanted
            .pattern
            .find(output, 0)
            .is_some_and(|early| is_new(&early))
        {
            return Cause::TextTooEarly {
                expected: wanted.pattern.shown(),
                output: excerpt(output.text()),
            };
        }
        let end = next
            .filter(|_| !wanted.strictness.any_order)
            .map_or(usize::MAX, |next| next.start);
        let start = self.start(wanted).max(if wanted.strictness.any_order {
            0
        } else {
            self.blamed
        });
        let is_free = |line: &&Range<usize>| {
            let is_taken = |at: usize| taken.iter().any(|span| span.contains(&(line.start + at)));
            let mut marks = output.text()[(*line).clone()]
                .match_indices(|c: char| !c.is_whitespace() && !".!:?".contains(c));
            line.end > start && line.start < end && marks.any(|(at, _)| !is_taken(at))
        };
        let lines = Vec::from_iter(output.lines().iter().filter(is_free).cloned());
        let cause = missing_among(wanted, output, &lines, None);
        if let Cause::TextMissing {
            nearest: Some(nearest),
            ..
        } = &cause
            && let Some(line) = lines
                .iter()
                .find(|line| output.text()[(*line).clone()] == *nearest)
        {
            self.blamed = line.end;
        }
        cause
    }
}

/// Sets the expected text beside the nearest line, or else beside all that was printed.
pub fn missing(wanted: &Wanted, output: &Output, secret: Option<String>) -> Cause {
    missing_among(wanted, output, output.lines(), secret)
}

/// Only one of these `lines` can be the wrong one.
fn missing_among(
    wanted: &Wanted,
    output: &Output,
    lines: &[Range<usize>],
    secret: Option<String>,
) -> Cause {
    let (expected, text) = (wanted.pattern.shown(), output.text());
    if wanted.pattern.is_drawing()
        && let Some(row) = lines
            .iter()
            .find(|line| is_symbols(output.without_prompt(line)))
    {
        let actual = output.drawing_around(row);
        if actual.trim_end() != expected.trim_end() {
            return Cause::DrawingDiffers { expected, actual };
        }
    }
    // A last line that was not ended is the next question, unless it has a word of the expected text.
    let labels = |text: &str| {
        words(text)
            .into_iter()
            .filter(|word| word.contains(char::is_alphabetic))
    };
    let is_next_question = |line: &&Range<usize>| {
        lines.len() > 1
            && line.end == text.len()
            && !labels(&text[(*line).clone()]).any(|word| labels(&expected).any(|own| own == word))
    };
    let lines = lines
        .iter()
        .filter(|line| !is_next_question(line))
        .map(|line| &text[line.clone()]);
    let nearest = wanted
        .pattern
        .nearest(&Output::new(&Vec::from_iter(lines).join("\n")))
        .map(|line| shorten(&line, 600))
        .filter(|line| is_alike(&expected, line));
    let output = excerpt(output.text()).filter(|_| nearest.is_none());
    Cause::TextMissing {
        expected,
        nearest,
        output,
        is_exact: wanted.strictness.matching.exact,
        secret,
    }
}

/// Judges text that is not a turn. Each list is looked for on its own, and they may match the same text.
pub fn first_missing(
    lists: &[Vec<Wanted>],
    output: &Output,
    forgiven: &mut Vec<String>,
) -> Option<Cause> {
    let mut matched = Vec::new();
    for list in lists {
        let mut search = Search::default();
        for (index, wanted) in list.iter().enumerate() {
            let Some(found) = search.find(wanted, output) else {
                return Some(search.why_not(wanted, output, list[index + 1..].iter()));
            };
            matched.push((wanted.clone(), found.span));
            forgiven.extend(found.forgiven);
        }
    }
    let is_forbidden = matched
        .iter()
        .any(|(wanted, _)| wanted.strictness.forbid_extra_lines);
    layout::extra_row(output, &matched)
        .or_else(|| is_forbidden.then(|| layout::extra_text(output, &matched, false))?)
}

/// Each line that the solution printed, as an expectation. `is_waiting` says that it then asked for input.
pub fn lines_of(printed: &str, strictness: &Strictness, is_waiting: bool) -> Vec<Wanted> {
    let (mut lines, mut is_after_gap) = (Vec::new(), false);
    for (line, mut spacing) in Spacing::of_lines(printed, Spacing::default()) {
        spacing.is_prompt = is_waiting && spacing.newlines_after == 0;
        spacing.follows &= !is_after_gap;
        let line = Expectation {
            template: Template::literal(line),
            strictness: strictness.clone(),
            spacing,
        };
        is_after_gap = line.says_nothing() || line.is_bare_prompt();
        lines.extend((!is_after_gap).then_some(line));
    }
    Wanted::all(&lines, &Variables::new()).unwrap_or_default()
}

/// A diff helps only between texts that have a good part in common.
fn is_alike(expected: &str, printed: &str) -> bool {
    let (expected, printed) = (words(expected), words(printed));
    let shared = expected
        .iter()
        .filter(|word| printed.contains(word))
        .count();
    expected.len() < 4
        || shared * 5 >= expected.len().max(printed.len().min(2 * expected.len())) * 2
}
