//! One file per output format. None of them adds up points.

mod digest;
pub mod terminal;

use crate::outcome::Outcome;

pub fn json(outcome: &Outcome) -> String {
    // Plain data with string keys always serialises.
    serde_json::to_string(outcome).unwrap_or_default() + "\n"
}
