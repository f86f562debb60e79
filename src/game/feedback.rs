//! Reading a guess, and what the player is told about it.

use serde::Serialize;

use super::error::brief;
use super::{GameError, Rules};

/// What one guess revealed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Feedback {
    /// Digits in the right place.
    pub bulls: usize,
    /// Digits of the answer in a wrong place, by the mode's [`Counting`](super::Counting).
    pub cows: usize,
    /// One entry for each digit of the guess, in order.
    pub analysis: Vec<DigitAnalysis>,
}

/// How one digit of a guess relates to the answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DigitAnalysis {
    /// Its position in the guess, from 0.
    pub index: usize,
    /// The digit that was guessed.
    pub digit: u8,
    /// The answer has it at this position. In JSON this is `match`.
    #[serde(rename = "match")]
    pub in_place: bool,
    /// The answer has it more than once.
    pub multiple: bool,
    /// The answer has it somewhere. In JSON this is `in_word`.
    #[serde(rename = "in_word")]
    pub in_answer: bool,
}

impl Feedback {
    /// `answer` and `guess` are ASCII digits, as many of each.
    pub(super) fn of(rules: &Rules, answer: &str, guess: &str) -> Self {
        let analyse = |(index, (guessed, right)): (usize, (u8, u8))| {
            let occurrences = answer.matches(char::from(guessed)).count();
            DigitAnalysis {
                index,
                digit: guessed - b'0',
                in_place: guessed == right,
                multiple: occurrences > 1,
                in_answer: occurrences > 0,
            }
        };
        let score = rules.score(answer, guess);
        Self {
            bulls: score.placed,
            cows: score.found - score.placed,
            analysis: guess
                .bytes()
                .zip(answer.bytes())
                .enumerate()
                .map(analyse)
                .collect(),
        }
    }
}

/// The symbols of a guess that is written `123`, `1 2 3` or `1,2,3`.
pub(super) fn read_guess(rules: &Rules, text: &str) -> Result<String, GameError> {
    let (symbols, length) = (rules.symbols(), rules.length());
    let separates =
        |character: char| character.is_whitespace() || character == ',' && !symbols.contains(',');
    let parts: Vec<&str> = text
        .split(separates)
        .filter(|part| !part.is_empty())
        .collect();
    let guess = parts.concat();
    // `10 2 3` must not pass for 1023.
    let run_together = parts
        .iter()
        .find(|part| parts.len() > 1 && part.chars().count() > 1);
    let problem = if let Some(stranger) = guess
        .chars()
        .find(|&character| !symbols.contains(character))
    {
        format!("the guess holds {stranger:?}; use only the digits {symbols}")
    } else if let Some(part) = run_together {
        format!(
            "{} is not one digit; separate all the digits of a guess, or none",
            brief(part)
        )
    } else if guess.chars().count() != length {
        format!(
            "the guess has a length of {}; give exactly {length} digits",
            guess.chars().count()
        )
    } else {
        return Ok(guess);
    };
    Err(GameError::InvalidGuess(problem))
}
