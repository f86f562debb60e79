//! Deduces a program's secret from the clues it prints, even when they are faulty.

mod code;
mod conflict;
mod probe;
mod range;
mod ranking;
mod reading;
mod space;
#[cfg(test)]
mod tests;

use super::{Clue, Puzzle};
use code::CodeSolver;
use range::RangeSolver;

/// A guess, and whichever clues the program printed for it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Observation {
    pub guess: String,
    pub clues: Vec<(Clue, i64)>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Advice {
    /// Ask this to learn more.
    Probe(String),
    /// Only this fits.
    Certain(String),
    /// The clues conflict or cannot settle it; this is the best bet.
    Try(String),
    GiveUp,
}

/// The same observations always lead to the same advice.
pub(crate) struct Solver(PuzzleSolver);

/// The solver for each sort of puzzle: a code such as `4071`, or a number in a range.
enum PuzzleSolver {
    Code(Box<CodeSolver>),
    Range(RangeSolver),
}

impl Solver {
    /// The puzzle must have passed [`Puzzle::check_size`].
    pub(crate) fn new(puzzle: &Puzzle) -> Self {
        Self(match *puzzle {
            Puzzle::Code {
                ref rules,
                guess_repeats,
            } => PuzzleSolver::Code(Box::new(CodeSolver::new(rules, guess_repeats))),
            Puzzle::Range { low, high } => PuzzleSolver::Range(RangeSolver::new(low, high)),
        })
    }

    pub(crate) fn observe(&mut self, observation: &Observation) {
        match &mut self.0 {
            PuzzleSolver::Code(solver) => solver.observe(observation),
            PuzzleSolver::Range(solver) => solver.observe(observation),
        }
    }

    /// Records that `secret` was typed and did not win.
    pub(crate) fn rule_out(&mut self, secret: &str) {
        match &mut self.0 {
            PuzzleSolver::Code(solver) => solver.rule_out(secret),
            PuzzleSolver::Range(solver) => solver.rule_out(secret),
        }
    }

    pub(crate) fn advise(&mut self) -> Advice {
        match &mut self.0 {
            PuzzleSolver::Code(solver) => solver.advise(),
            PuzzleSolver::Range(solver) => solver.advise(),
        }
    }

    /// Some secret that fits every clue, ruled out or not.
    pub(crate) fn fitting(&mut self) -> Option<String> {
        match &mut self.0 {
            PuzzleSolver::Code(solver) => solver.fitting(),
            PuzzleSolver::Range(solver) => solver.fitting(),
        }
    }

    /// Whether every clue is right for `secret`.
    pub(crate) fn fits(&self, secret: &str) -> bool {
        match &self.0 {
            PuzzleSolver::Code(solver) => solver.fits(secret),
            PuzzleSolver::Range(solver) => solver.fits(secret),
        }
    }

    /// The fewest observations that no secret fits, by their order of arrival.
    pub(crate) fn contradiction(&mut self) -> Option<Vec<usize>> {
        match &mut self.0 {
            PuzzleSolver::Code(solver) => solver.contradiction(),
            PuzzleSolver::Range(solver) => solver.contradiction(),
        }
    }
}
