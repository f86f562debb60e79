//! One input of the script, the output that followed, and what was expected of it.

use std::ops::Range;

use crate::outcome::Finding;
use crate::process::{Ending, Input};
use crate::spec::{Action, Expectation, ExprError, Scope, Strictness, Template};
use crate::text::{Output, Pattern, excerpt, shorten, words};

pub struct Turn {
    pub typed: Option<Input>,
    /// The rest of the input, if it was given all at once in this turn.
    pub fed: Option<String>,
    /// How many inputs this run has had, this one included.
    pub number: usize,
    /// Where it stands in the transcripts.
    pub position: (usize, usize),
    pub output: Output,
    pub ending: Option<Ending>,
    /// Expectations come in order: the next one looks from here.
    pub cursor: usize,
    pub met: Vec<Met>,
    pub has_finding: bool,
    /// A crash that is not this check's concern, unless it is why the turn falls short.
    pub excused: Option<Finding>,
    pub allows_extra_lines: bool,
}

pub struct Met {
    pub pattern: Pattern,
    pub span: Range<usize>,
    pub strictness: Strictness,
}

impl Turn {
    pub fn typed_line(&self) -> Option<&str> {
        match &self.typed {
            Some(Input::Line(line)) => Some(line),
            _ => None,
        }
    }

    /// The steps that lead from the turn before to this one's output.
    pub fn inputs(&self) -> Vec<Action> {
        let typed = match &self.typed {
            Some(Input::Line(line)) => Action::Type(Template::literal(line)),
            Some(Input::EndOfFile) => Action::EndOfFile,
            None => Action::Restart,
        };
        [typed]
            .into_iter()
            .chain(
                self.fed
                    .as_ref()
                    .map(|text| Action::Feed(Template::literal(text))),
            )
            .collect()
    }

    /// The last line that says anything.
    pub fn prompt(&self) -> &str {
        last_line(self.output.text())
    }

    pub fn was_expected(&self, span: &Range<usize>) -> bool {
        self.met
            .iter()
            .any(|met| met.span.start < span.end && span.start < met.span.end)
    }

    /// The whole line or lines on which a match lies.
    pub fn line_of(&self, span: &Range<usize>) -> String {
        let text = self.output.text();
        let start = text[..span.start]
            .rfind('\n')
            .map_or(0, |newline| newline + 1);
        let end = text[span.end..]
            .find('\n')
            .map_or(text.len(), |newline| span.end + newline);
        shorten(text[start..end].trim(), 300)
    }

    /// Says in which turn a finding was made.
    pub fn locate(&mut self, finding: Finding) -> Finding {
        self.has_finding = true;
        let when = match (&self.fed, &self.typed) {
            (Some(text), _) if text.is_empty() => "With no input".to_owned(),
            (Some(text), _) => format!(
                "With the input\n  {}",
                excerpt(text).unwrap_or_default().replace('\n', "\n  ")
            ),
            (_, None) => "Before any input".to_owned(),
            (_, Some(input)) => format!("After we {} (input {})", described(input), self.number),
        };
        Finding {
            when: Some(when),
            turn: Some(self.position),
            ..finding
        }
    }

    /// A finding that shows what the program printed in this turn.
    pub fn showing_output(&self, message: &str) -> Finding {
        let excerpt = excerpt(self.output.text());
        let closing = if excerpt.is_some() {
            "It printed:"
        } else {
            "It printed nothing."
        };
        Finding {
            excerpt,
            ..Finding::new(format!("{message} {closing}"))
        }
    }
}

pub fn last_line(text: &str) -> &str {
    text.lines()
        .rfind(|line| line.chars().any(char::is_alphanumeric))
        .unwrap_or_default()
        .trim()
}

fn described(input: &Input) -> String {
    match input {
        Input::Line(line) if line.is_empty() => "typed an empty line".to_owned(),
        Input::Line(line) => format!("typed \"{}\"", shorten(line, 200)),
        Input::EndOfFile => "sent end-of-file".to_owned(),
    }
}

/// Sets the expected text beside the nearest line, or else beside all that was printed.
pub fn not_printed(pattern: &Pattern, strictness: &Strictness, output: &Output) -> Finding {
    let nearest = pattern
        .nearest(output)
        .map(|line| shorten(&line, 600))
        .filter(|line| is_alike(&pattern.shown(), line));
    let excerpt = excerpt(output.text()).filter(|_| nearest.is_none());
    let message = match (&nearest, &excerpt) {
        (Some(_), _) => "Your program printed something other than we expected.",
        (None, Some(_)) => "Your program did not print what we expected.",
        (None, None) => "Your program printed nothing.",
    };
    Finding {
        excerpt,
        exact: strictness.matching.exact,
        ..Finding::new(message).comparing(pattern.shown(), nearest)
    }
}

/// Looks for expectations in text that is not a turn: what a call printed, or a file.
pub fn first_missing(
    expectations: &[Expectation],
    output: &Output,
    scope: &dyn Scope,
    forgiven: &mut Vec<String>,
) -> Result<Option<Finding>, ExprError> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    for expectation in expectations {
        let pattern = super::talk::pattern(expectation, scope)?;
        let from = spans
            .last()
            .filter(|_| !expectation.strictness.any_order)
            .map_or(0, |span| span.end);
        let Some(found) = pattern.find(output, from) else {
            return Ok(Some(not_printed(&pattern, &expectation.strictness, output)));
        };
        spans.push(found.span);
        forgiven.extend(found.forgiven);
    }
    let forbidden = expectations
        .iter()
        .any(|expectation| expectation.strictness.forbid_extra_lines);
    Ok(forbidden.then(|| too_much(output, &spans)).flatten())
}

pub fn too_much(output: &Output, expected: &[Range<usize>]) -> Option<Finding> {
    let extra = excerpt(&output.uncovered(expected).join("\n"))?;
    Some(Finding {
        excerpt: Some(extra),
        ..Finding::new("Your program printed more than it should:")
    })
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
