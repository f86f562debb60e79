//! Looks for expected text in a turn, in what a call printed, or in a file.

use std::ops::Range;

use crate::fault::Cause;
use crate::record::Wanted;
use crate::spec::{Expectation, Strictness, Template, Variables};
use crate::text::{Match, Output, excerpt, shorten, words};

/// Expectations come in order: each one is looked for after the one before.
#[derive(Default)]
pub struct Search {
    cursor: usize,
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
        let next = |found: &Match| {
            wanted
                .pattern
                .find(output, found.span.end.max(found.span.start + 1))
        };
        let mut matches =
            std::iter::successors(wanted.pattern.find(output, self.start(wanted)), next);
        let found = matches.find(|found| !self.spans.contains(&found.span))?;
        self.cursor = found.span.end;
        self.spans.push(found.span.clone());
        Some(found)
    }

    /// Why `find` gave nothing.
    pub fn why_not(&self, wanted: &Wanted, output: &Output) -> Cause {
        let is_new = |early: &Match| !self.spans.iter().any(|span| overlap(span, &early.span));
        match wanted.pattern.find(output, 0).filter(is_new) {
            Some(_) => Cause::TextTooEarly {
                expected: wanted.pattern.shown(),
                output: excerpt(output.text()),
            },
            None => missing(wanted, output, None),
        }
    }
}

pub fn overlap(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start < other.end && other.start < one.end
}

/// Sets the expected text beside the nearest line, or else beside all that was printed.
pub fn missing(wanted: &Wanted, output: &Output, secret: Option<String>) -> Cause {
    let expected = wanted.pattern.shown();
    let nearest = wanted
        .pattern
        .nearest(output)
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
    let mut spans = Vec::new();
    for list in lists {
        let mut search = Search::default();
        for wanted in list {
            let Some(found) = search.find(wanted, output) else {
                return Some(missing(wanted, output, None));
            };
            spans.push(found.span);
            forgiven.extend(found.forgiven);
        }
    }
    let is_forbidden = lists
        .iter()
        .flatten()
        .any(|wanted| wanted.strictness.forbid_extra_lines);
    is_forbidden.then(|| extra_lines(output, &spans)).flatten()
}

pub fn extra_lines(output: &Output, expected: &[Range<usize>]) -> Option<Cause> {
    Some(Cause::ExtraLines {
        lines: excerpt(&output.uncovered(expected).join("\n"))?,
    })
}

/// Each line that the solution printed, as an expectation.
pub fn lines_of(printed: &str, strictness: &Strictness) -> Vec<Wanted> {
    let wanted = |line| {
        let expectation = Expectation {
            template: Template::literal(line),
            strictness: strictness.clone(),
        };
        Wanted::new(&expectation, &Variables::new()).ok()
    };
    printed
        .lines()
        .filter_map(wanted)
        .filter(|wanted| !wanted.pattern.is_vacuous())
        .collect()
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
