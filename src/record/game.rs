//! One guessing game: the clues that were read, and what they say of the secret.

use crate::fault::Cause;
use crate::game::Observation;

/// The clues that followed one guess.
#[derive(Debug, Clone)]
pub struct Reading {
    pub turn: usize,
    pub guess: String,
    /// For each clue that was found under its own label: its index in the spec, its value, and its line.
    pub clues: Vec<(usize, i64, String)>,
    /// If those are not all the clues, and the game went on: what the program replied.
    pub unread: Option<String>,
}

#[derive(Debug, Default)]
pub struct Game {
    /// The secret, or else any one that fits the clues.
    pub secret: Option<String>,
    pub is_certain: bool,
    /// The clues fit that secret, but the rules do not allow it, so it has no one right count.
    pub is_outside_rules: bool,
    pub readings: Vec<Reading>,
    /// Why there is no secret, if the clues contradict each other.
    pub contradiction: Option<Cause>,
    /// Set if the clues that must be right could not be read at all.
    pub unread_clue: Option<Cause>,
    /// The clues of this many guesses must be right.
    pub judged_guesses: usize,
    /// The turns from here on were typed only to find the secret.
    pub first_extra_turn: usize,
}

/// All that a solver has been told, which settles its advice.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct History {
    pub observations: Vec<Observation>,
    pub ruled_out: Vec<String>,
}

/// A guess that was meant to learn about the secret, and won.
#[derive(Debug, Clone, PartialEq)]
pub struct LuckyWin {
    pub history: History,
    pub guess: String,
}
