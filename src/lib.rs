//! gradeline grades interactive console programs by talking to them.
//!
//! The library exposes the reference [`game`] and the command line's entry point, [`run`].
//! The grader's API is the result JSON that the command line prints.

mod author;
mod batch;
mod checks;
mod cli;
#[cfg(any(fuzzing, test))]
pub mod fuzzing;
#[warn(missing_docs)]
pub mod game;
mod grading;
mod language;
mod lms;
mod outcome;
mod process;
mod report;
mod similarity;
mod spec;
mod submission;
mod text;

pub use cli::run;
