//! What expressions can know of a dialog: its turns so far, and its variables.

use std::collections::HashSet;

use crate::record::Turn;
use crate::spec::{Dialog, ExprError, Scope, Variable, Variables, saw};
use crate::text::{Match, words};

const MOST_SIGHTINGS: usize = 200;

pub struct State<'a> {
    pub dialog: &'a Dialog,
    pub variables: Variables,
    /// Of all runs. There is one as soon as the program has started.
    pub turns: Vec<Turn>,
    /// The topics of `answer` that this run has asked for.
    pub answered: Vec<String>,
    /// Of this run, once it is known.
    pub secret: Option<Variable>,
}

impl State<'_> {
    pub fn turn_index(&self) -> usize {
        self.turns.len() - 1
    }

    pub fn turn(&self) -> &Turn {
        &self.turns[self.turn_index()]
    }

    pub fn turn_mut(&mut self) -> &mut Turn {
        let last = self.turn_index();
        &mut self.turns[last]
    }

    pub fn turns_of_this_run(&self) -> &[Turn] {
        &self.turns[self
            .turns
            .iter()
            .rposition(|turn| turn.number == 0)
            .unwrap_or(0)..]
    }

    /// Takes the captures of each `watch` pattern in this turn. Of two matches that overlap, the longer counts.
    pub fn watch(&mut self) -> Result<(), ExprError> {
        let output = &self.turn().output;
        let mut seen: Vec<Match> = Vec::new();
        for expectation in &self.dialog.watch {
            let pattern = expectation.pattern(self)?;
            seen.extend(pattern.matches(output, 0).take(MOST_SIGHTINGS));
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
        for found in counted {
            self.capture(found);
        }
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

    /// The present values of these variables.
    pub fn snapshot(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Variables {
        names
            .into_iter()
            .filter_map(|name| Some((name.as_ref().to_owned(), self.variable(name.as_ref())?)))
            .collect()
    }

    /// The lines of this turn that say something which the run has not said before.
    fn new_lines(&self) -> Vec<String> {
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
            .map(|line| line.trim().to_owned())
            .collect()
    }
}

impl Scope for State<'_> {
    fn variable(&self, name: &str) -> Option<Variable> {
        self.variables.get(name).cloned().or_else(|| {
            let turn = self.turns.last()?;
            Some(match name {
                "turn" => Variable::new(turn.number),
                "typed" => Variable::new(turn.typed_line()?),
                "output" => Variable::new(turn.output.text()),
                "screen" => Variable::new(
                    Vec::from_iter(
                        self.turns_of_this_run()
                            .iter()
                            .map(|turn| turn.output.text()),
                    )
                    .join("\n"),
                ),
                "new_lines" => Variable::new(self.new_lines()),
                "prompt" => Variable::new(turn.prompt()),
                "answered" => Variable::new(self.answered.clone()),
                "ended" => Variable::new(turn.ending.is_some()),
                "saw" => Variable::new(saw(turn.output.text().to_owned())),
                "secret" => self.secret.clone()?,
                _ => return None,
            })
        })
    }
}
