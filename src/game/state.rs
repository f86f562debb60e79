//! The game object: one game's answer, turns and status.

use std::fmt;
use std::time::{SystemTime, UNIX_EPOCH};

use super::feedback::read_guess;
use super::{Feedback, GameError, Modes, Rules};

const LIFETIME_SECONDS: u64 = 3600;

/// Where a game stands. It displays as in a saved game: `playing`, `won` or `lost`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// Guesses remain. The game may still have expired.
    Playing,
    /// The answer was guessed.
    Won,
    /// The guesses ran out.
    Lost,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Playing => "playing",
            Self::Won => "won",
            Self::Lost => "lost",
        })
    }
}

/// One game of bulls and cows.
#[derive(Debug, Clone, PartialEq)]
pub struct Game {
    pub(super) key: String,
    pub(super) status: Status,
    pub(super) ttl: u64,
    pub(super) answer: String,
    pub(super) mode: String,
    pub(super) rules: Rules,
    pub(super) guesses_made: u32,
}

impl Game {
    /// Starts a game with a random answer and a new key. It expires in an hour.
    pub fn new(modes: &Modes, mode: &str) -> Result<Self, GameError> {
        Self::with_answer(modes, mode, &modes.rules(mode)?.draw(rand::random()))
    }

    /// As [`Game::new`], with an answer such as `"0123"`. [`Rules::draw`] makes one from a seed.
    pub fn with_answer(modes: &Modes, mode: &str, answer: &str) -> Result<Self, GameError> {
        let rules = modes.rules(mode)?.clone();
        rules
            .check_secret(answer)
            .map_err(GameError::InvalidAnswer)?;
        Ok(Self {
            key: uuid::Builder::from_random_bytes(rand::random())
                .into_uuid()
                .to_string(),
            status: Status::Playing,
            ttl: now() + LIFETIME_SECONDS,
            answer: answer.to_owned(),
            mode: mode.to_owned(),
            rules,
            guesses_made: 0,
        })
    }

    /// Takes a turn with a guess such as `"1234"`, `"1 2 3 4"` or `"1,2,3,4"`. An error changes nothing.
    pub fn guess(&mut self, digits: &str) -> Result<Feedback, GameError> {
        if self.status != Status::Playing {
            return Err(GameError::Over(self.status));
        }
        if self.ttl <= now() {
            return Err(GameError::Expired);
        }
        let guess = read_guess(&self.rules, digits)?;
        self.guesses_made += 1;
        if guess == self.answer {
            self.status = Status::Won;
        } else if self.guesses_made == self.rules.attempts() {
            self.status = Status::Lost;
        }
        Ok(Feedback::of(&self.rules, &self.answer, &guess))
    }

    /// The UUID that names this game.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// Whether it has been won or lost.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The Unix time, in seconds, from which it takes no more guesses.
    pub fn ttl(&self) -> u64 {
        self.ttl
    }

    /// The digits to be guessed.
    pub fn answer(&self) -> &str {
        &self.answer
    }

    /// The name of its mode.
    pub fn mode(&self) -> &str {
        &self.mode
    }

    /// The rules of its mode, with the digits required and the guesses allowed.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The turns taken so far.
    pub fn guesses_made(&self) -> u32 {
        self.guesses_made
    }

    /// The turns left: none once it has been won or lost.
    pub fn guesses_remaining(&self) -> u32 {
        if self.status == Status::Playing {
            self.rules.attempts() - self.guesses_made
        } else {
            0
        }
    }
}

fn now() -> u64 {
    SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .map_or(0, |since| since.as_secs())
}
