//! What the game object refuses, and why.

use super::{RulesError, Status};

/// Why a game could not be started, loaded or played. Each message names the cause and the fix.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GameError {
    /// There is no mode of this name.
    #[error("there is no mode `{name}`; choose one of {}, or define it in a modes file", known.join(", "))]
    #[non_exhaustive]
    UnknownMode {
        /// The name that was asked for.
        name: String,
        /// The names that there are.
        known: Vec<String>,
    },
    /// The YAML does not describe modes.
    #[error("{0}")]
    InvalidModes(String),
    /// The mode's rules forbid the chosen answer.
    #[error(transparent)]
    InvalidAnswer(RulesError),
    /// The saved game is malformed, too large, or contradicts itself or its mode.
    #[error("the saved game cannot be loaded: {0}")]
    InvalidSave(String),
    /// The guess is not as many digits as the answer.
    #[error("{0}")]
    InvalidGuess(String),
    /// The game has been won or lost.
    #[error("this game is already {0}; start a new one")]
    Over(Status),
    /// The game's [`ttl`](super::Game::ttl) has passed.
    #[error("this game has expired, as its ttl has passed; start a new one")]
    Expired,
}

/// Keeps a message short, whatever it quotes.
pub(super) fn brief(text: &str) -> String {
    const MOST_CHARACTERS: usize = 60;
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
