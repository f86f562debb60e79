//! The reference guessing game: its [`Rules`], and [`play`] to run it on a console.
//!
//! ```
//! use gradeline::game::{PlayOutcome, Rules, play};
//!
//! let rules = Rules::named("mindnumber").expect("a built-in mode");
//! let outcome = play(&rules, "01234", "09999\n01234\n".as_bytes(), Vec::new())?;
//! assert_eq!(outcome, PlayOutcome::Won { attempts: 2 });
//! # Ok::<(), std::io::Error>(())
//! ```

mod console;
mod puzzle;
mod rules;
mod solver;

pub use console::{PlayOutcome, play};
pub(crate) use puzzle::{Clue, Puzzle};
pub use rules::{Counting, Rules, RulesError, Score};
pub(crate) use solver::{Advice, Observation, Solver};
