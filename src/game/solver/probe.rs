//! Chooses the guess that best tells the remaining secrets apart.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::reading::{Guess, Readings, Turn};
use super::space::Code;

/// How many suspects a probe is tried against.
pub(super) const SAMPLE: usize = 120;
/// How many probes are compared.
const POOL: usize = 60;
/// A probe that yields fewer bits than this is not worth an attempt.
const LEAST_GAIN: f64 = 0.1;

/// A possible secret, and how the program's clues read if it is the one.
#[derive(Clone, Copy)]
pub(super) struct Suspect {
    pub secret: Code,
    pub readings: Readings,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    /// So few different symbols that it cannot win, or come near enough to trip a faulty test for a win.
    Harmless,
    NoRepeats,
    Any,
}

/// The most telling new guess, if any tells the suspects apart.
pub(super) fn best(
    suspects: &[Suspect],
    symbols: usize,
    style: Style,
    turns: &[Turn],
) -> Option<Code> {
    let mut rng = ChaCha8Rng::seed_from_u64(turns.len() as u64);
    let mut best = (LEAST_GAIN, None);
    for round in 0..POOL {
        let mut code = suspects[rng.random_range(0..suspects.len())].secret;
        let length = code.len();
        // Unchanged suspects come first, so that a tie goes to a guess that may win.
        for _ in 0..round * length / POOL {
            let (at, other) = (rng.random_range(0..length), rng.random_range(0..length));
            if rng.random() {
                code.symbols.swap(at, other);
            } else {
                code.symbols[at] = rng.random_range(0..symbols as u8);
            }
        }
        while style == Style::Harmless && code.variety() > harmless_variety(length) {
            code.symbols[rng.random_range(0..length)] = code.symbols[rng.random_range(0..length)];
        }
        while style == Style::NoRepeats && code.has_repeats() {
            let at = rng.random_range(0..length);
            if code.as_slice()[..at].contains(&code.symbols[at]) {
                code.symbols[at] = rng.random_range(0..symbols as u8);
            }
        }
        let gain = information(&Guess::new(code), suspects);
        if gain > best.0 + 1e-9 && turns.iter().all(|turn| turn.guess.code != code) {
            best = (gain, Some(code));
        }
    }
    best.1
}

/// A harmless guess that tests the start of `secret` in even rounds and its end in odd ones.
pub(super) fn confirming(secret: &Code, round: usize) -> Code {
    let (length, kept) = (secret.len(), harmless_variety(secret.len()));
    let start = if round.is_multiple_of(2) {
        0
    } else {
        length - kept
    };
    Code::from_fn(length, |at| {
        secret.symbols[at.clamp(start, start + kept - 1)]
    })
}

fn harmless_variety(length: usize) -> usize {
    // One symbol alone says nothing about positions.
    if length == 3 {
        2
    } else {
        length.saturating_sub(2).max(1)
    }
}

/// The entropy, in bits, of the answers that the suspects would give.
fn information(guess: &Guess, suspects: &[Suspect]) -> f64 {
    let answer = |suspect: &Suspect| {
        let values = guess.values(&suspect.secret);
        suspect.readings.iter().fold(0u32, |key, reading| {
            key << 8 | reading.map_or(0, |reading| values[reading] as u8 as u32)
        })
    };
    let mut answers: Vec<u32> = suspects.iter().map(answer).collect();
    answers.sort_unstable();
    answers
        .chunk_by(|a, b| a == b)
        .map(|same| same.len() as f64 / suspects.len() as f64)
        .map(|share| -share * share.log2())
        .sum()
}
