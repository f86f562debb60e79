//! Deduces a number by bisection.

use std::ops::RangeInclusive;

use super::{Advice, Observation};
use crate::game::Clue;
use crate::game::puzzle::number;

/// How far outside its range a faulty program's secret is looked for.
const MARGIN: i128 = 2;
/// Guesses that may go without a clue before the program is taken to give none.
const SILENT_TURNS: usize = 3;

type Span = RangeInclusive<i128>;

#[derive(Clone, Copy)]
struct Hint {
    index: usize,
    guess: i128,
    direction: i64,
}

pub(super) struct RangeSolver {
    range: Span,
    observations: usize,
    asked: Vec<i128>,
    hints: Vec<Hint>,
    ruled_out: Vec<i128>,
}

impl RangeSolver {
    pub fn new(low: i64, high: i64) -> Self {
        Self {
            range: low.into()..=high.into(),
            observations: 0,
            asked: Vec::new(),
            hints: Vec::new(),
            ruled_out: Vec::new(),
        }
    }

    pub fn observe(&mut self, observation: &Observation) {
        if let Some(guess) = number(&observation.guess).map(i128::from) {
            self.asked.push(guess);
            let directions = observation
                .clues
                .iter()
                .filter(|(clue, _)| *clue == Clue::Direction);
            let index = self.observations;
            self.hints.extend(directions.map(|&(_, direction)| Hint {
                index,
                guess,
                direction,
            }));
        }
        self.observations += 1;
    }

    pub fn rule_out(&mut self, secret: &str) {
        self.ruled_out.extend(number(secret).map(i128::from));
    }

    pub fn advise(&self) -> Advice {
        let asked = self
            .asked
            .iter()
            .filter(|guess| self.range.contains(guess))
            .count();
        let bisections = (self.range.end() - self.range.start()).max(1).ilog2() as usize + 1;
        if (self.hints.is_empty() && asked >= SILENT_TURNS) || asked >= 3 * bisections + 4 {
            return Advice::GiveUp;
        }
        // The two ends get different replies from a program that gives clues in words we cannot read.
        let ends = [self.range.start(), self.range.end()];
        let is_untried = |end: &&i128| !self.asked.contains(end) && !self.ruled_out.contains(end);
        if let Some(end) = ends
            .into_iter()
            .find(is_untried)
            .filter(|_| self.hints.is_empty() && asked > 0)
        {
            return Advice::Probe(end.to_string());
        }
        let fitting = narrow(&self.range, self.hints.iter().copied());
        let open: Vec<i128> = fitting
            .clone()
            .filter(|n| !self.ruled_out.contains(n))
            .take(2)
            .collect();
        if let [only] = open[..] {
            return Advice::Certain(only.to_string());
        }
        if let Some(middle) = self.middle(&fitting) {
            return Advice::Probe(middle.to_string());
        }

        // In turn: a secret just outside the range, high and low swapped, one wrong hint.
        let wide = self.range.start() - MARGIN..=self.range.end() + MARGIN;
        let hints = || self.hints.iter().copied();
        let swapped = hints().map(|hint| Hint {
            direction: -hint.direction.signum(),
            ..hint
        });
        let without = |wrong: Hint| {
            narrow(
                &self.range,
                hints().filter(|hint| hint.index != wrong.index),
            )
        };
        [narrow(&wide, hints()), narrow(&wide, swapped)]
            .into_iter()
            .chain(hints().map(without))
            .find_map(|span| self.middle(&span))
            .map_or(Advice::GiveUp, |bet| Advice::Try(bet.to_string()))
    }

    /// The untried number nearest to the middle.
    fn middle(&self, span: &Span) -> Option<i128> {
        let middle = (span.start() + span.end()).div_euclid(2);
        (0..=(self.asked.len() + self.ruled_out.len()) as i128)
            .flat_map(|distance| [middle - distance, middle + distance])
            .find(|n| span.contains(n) && !self.asked.contains(n) && !self.ruled_out.contains(n))
    }

    pub fn fitting(&self) -> Option<String> {
        narrow(&self.range, self.hints.iter().copied())
            .next()
            .map(|n| n.to_string())
    }

    pub fn fits(&self, secret: &str) -> bool {
        number(secret)
            .map(i128::from)
            .is_some_and(|n| !narrow(&(n..=n), self.hints.iter().copied()).is_empty())
    }

    /// Spans that share no number always include two that share none.
    pub fn contradiction(&self) -> Option<Vec<usize>> {
        let alone = self.hints.iter().map(|&hint| [hint, hint]);
        let pairs = self
            .hints
            .iter()
            .flat_map(|&a| self.hints.iter().map(move |&b| [a, b]));
        let pair = alone
            .chain(pairs)
            .find(|pair| narrow(&self.range, *pair).is_empty())?;
        let mut indices = pair.map(|hint| hint.index).to_vec();
        indices.dedup();
        Some(indices)
    }
}

fn narrow(span: &Span, hints: impl IntoIterator<Item = Hint>) -> Span {
    let (mut low, mut high) = (*span.start(), *span.end());
    for Hint {
        guess, direction, ..
    } in hints
    {
        if direction >= 0 {
            high = high.min(guess - i128::from(direction > 0));
        }
        if direction <= 0 {
            low = low.max(guess + i128::from(direction < 0));
        }
    }
    low..=high
}
