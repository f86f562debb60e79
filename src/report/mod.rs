//! One file per output format. None of them adds up points.

pub mod agenda;
mod attempts;
pub mod audit;
pub mod changes;
mod digest;
pub mod github;
pub mod gradebook;
pub mod gradescope;
pub mod html;
pub mod junit;
pub mod markdown;
mod overview;
pub mod similar;
mod summary;
pub mod terminal;

pub use overview::Overview;
pub use summary::Summary;

use crate::outcome::Outcome;

pub fn json(outcome: &Outcome) -> String {
    // Plain data with string keys always serialises.
    serde_json::to_string(outcome).unwrap_or_default() + "\n"
}
