//! The reference guessing game.
//!
//! A [`Game`] is one game of bulls and cows, in one of the [`Modes`]. It can be saved as JSON between guesses.
//!
//! ```
//! use gradeline::game::{Game, Modes, Status};
//!
//! let modes = Modes::default();
//! let mut game = Game::with_answer(&modes, "normal", "1234")?;
//! let feedback = game.guess("1399")?;
//! assert_eq!((feedback.bulls, feedback.cows), (1, 1));
//!
//! let mut game = Game::load(&modes, &game.save())?;
//! game.guess("1234")?;
//! assert_eq!((game.status(), game.guesses_made()), (Status::Won, 2));
//! # Ok::<(), gradeline::game::GameError>(())
//! ```
//!
//! Each mode has its [`Rules`], and [`play`] runs a game by them on a console.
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
mod error;
mod feedback;
mod modes;
mod puzzle;
mod rules;
mod saved;
mod solver;
mod state;

pub use console::{PlayOutcome, play};
pub use error::GameError;
pub use feedback::{DigitAnalysis, Feedback};
pub use modes::Modes;
pub(crate) use puzzle::{Clue, Puzzle};
pub use rules::{Counting, Rules, RulesError, Score};
pub(crate) use solver::{Advice, Observation, Solver};
pub use state::{Game, Status};
