//! Values drawn from the seed, for the `with` key of a check.

use std::sync::{Arc, Mutex, PoisonError};

use minijinja::{Error, ErrorKind, Value};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::expr::{Variable, Variables};

const MOST_LETTERS: usize = 1_000;

/// The functions `randint`, `choice` and `letters`, all drawing from one stream.
pub fn functions(seed: u64) -> Variables {
    let stream = Arc::new(Mutex::new(ChaCha8Rng::seed_from_u64(seed)));
    let draw = move |low: i64, high: i64| {
        if low > high {
            return Err(Error::new(
                ErrorKind::InvalidOperation,
                "there is nothing to draw from",
            ));
        }
        Ok(stream
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .random_range(low..=high))
    };
    let (for_choice, for_letters) = (draw.clone(), draw.clone());
    let choice = move |values: Vec<Value>| {
        Ok::<_, Error>(values[for_choice(0, values.len() as i64 - 1)? as usize].clone())
    };
    let letters = move |count: usize| {
        (0..count.min(MOST_LETTERS))
            .map(|_| Ok(char::from(b'a' + for_letters(0, 25)? as u8)))
            .collect::<Result<String, Error>>()
    };
    [
        ("randint", Value::from_function(draw)),
        ("choice", Value::from_function(choice)),
        ("letters", Value::from_function(letters)),
    ]
    .into_iter()
    .map(|(name, function)| (name.to_owned(), Variable::new(function)))
    .collect()
}

/// Depends on the run's seed and the label alone: never on the student, or on a check's position.
pub fn seed_for(seed: u64, label: &str) -> u64 {
    let hash = crate::text::sha256([&seed.to_le_bytes(), label.as_bytes()]);
    u64::from_str_radix(&hash[..16], 16).unwrap_or_default()
}
