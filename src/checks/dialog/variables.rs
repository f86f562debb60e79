//! What expressions can know of a dialog.

use std::collections::HashSet;

use minijinja::Value;

use super::talk::{Talk, pattern};
use super::turn::Turn;
use crate::spec::{Dialog, ExprError, Scope, Variable, Variables, says};
use crate::text::{Match, words};

const MOST_SIGHTINGS: usize = 200;

impl Talk<'_> {
    /// Takes the captures of each `watch` pattern in this turn. Of two matches that overlap, the longer counts.
    pub fn watch(&mut self) -> Result<(), ExprError> {
        let output = &self.turn().output;
        let mut seen: Vec<Match> = Vec::new();
        for expectation in &self.dialog.watch {
            let pattern = pattern(expectation, self)?;
            let next =
                |found: &Match| pattern.find(output, found.span.end.max(found.span.start + 1));
            seen.extend(std::iter::successors(pattern.find(output, 0), next).take(MOST_SIGHTINGS));
        }
        let hides = |one: &Match, other: &Match| {
            one.span.len() > other.span.len()
                && one.span.start < other.span.end
                && other.span.start < one.span.end
        };
        let mut counted: Vec<_> = seen
            .iter()
            .filter(|found| !seen.iter().any(|other| hides(other, found)))
            .cloned()
            .collect();
        counted.sort_by_key(|found| found.span.end);
        counted.into_iter().for_each(|found| self.capture(found));
        Ok(())
    }

    pub fn capture(&mut self, found: Match) {
        self.variables.extend(
            found
                .captures
                .into_iter()
                .map(|(name, kind, text)| (name, Variable::captured(kind, text))),
        );
    }

    pub fn snapshot<'n>(&self, names: impl Iterator<Item = &'n str>) -> Variables {
        names
            .filter_map(|name| Some((name.to_owned(), self.variable(name)?)))
            .collect()
    }

    fn turns_of_this_run(&self) -> &[Turn] {
        &self.turns[self
            .turns
            .iter()
            .rposition(|turn| turn.number == 0)
            .unwrap_or(0)..]
    }

    /// The lines of this turn that say something which the run has not said before.
    fn new_lines(&self) -> Vec<&str> {
        let Some((turn, earlier)) = self.turns_of_this_run().split_last() else {
            return Vec::new();
        };
        let mut said: HashSet<_> = earlier
            .iter()
            .flat_map(|turn| turn.output.text().lines())
            .map(words)
            .chain([Vec::new()])
            .collect();
        turn.output
            .text()
            .lines()
            .filter(|line| said.insert(words(line)))
            .map(str::trim)
            .collect()
    }

    /// `saw("text")`: whether the program printed it in this turn.
    fn saw(&self, turn: &Turn) -> Value {
        let (output, matching) = (
            turn.output.text().to_owned(),
            self.dialog.strictness.matching.clone(),
        );
        Value::from_function(move |text: &str| says(&output, text, &matching))
    }
}

impl Scope for Talk<'_> {
    fn variable(&self, name: &str) -> Option<Variable> {
        self.variables.get(name).cloned().or_else(|| {
            let turn = self.turns.last()?;
            Some(match name {
                "turn" => Variable::new(turn.number),
                "typed" => Variable::new(turn.typed_line()?),
                "output" => Variable::new(turn.output.text()),
                "screen" => Variable::new(
                    self.turns_of_this_run()
                        .iter()
                        .map(|turn| turn.output.text())
                        .collect::<Vec<_>>()
                        .join("\n"),
                ),
                "new_lines" => Variable::new(
                    self.new_lines()
                        .into_iter()
                        .map(str::to_owned)
                        .collect::<Vec<_>>(),
                ),
                "prompt" => Variable::new(turn.prompt()),
                "answered" => Variable::new(self.answered.clone()),
                "ended" => Variable::new(turn.ending.is_some()),
                "saw" => Variable::new(self.saw(turn)),
                "secret" => self.tracker.as_ref()?.secret_variable()?,
                _ => return None,
            })
        })
    }
}

/// What to tell the student, if the expression failed for want of a watched value: that is not the spec's fault.
pub fn never_shown(dialog: &Dialog, error: &ExprError, scope: &dyn Scope) -> Option<String> {
    let watched = pattern(dialog.watch_behind(error)?, scope).ok()?.shown();
    Some(format!(
        "We were looking for something like \"{watched}\", and your program has not shown it."
    ))
}
