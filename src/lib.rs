//! gradeline grades interactive console programs by talking to them.
//!
//! The library exposes the reference [`game`] and the command line's entry point, [`run`].
//! The grader's API is the result JSON that the command line prints.

mod answer;
mod author;
mod batch;

mod cli;
mod draft;
mod fault;
mod feedback;
#[cfg(any(fuzzing, test))]
pub mod fuzzing;
#[warn(missing_docs)]
pub mod game;
mod grading;
mod judge;
mod language;
mod lms;
mod outcome;
mod picture;
mod plan;
mod process;
mod record;
mod report;
mod review;
mod run;
mod similarity;
mod spec;
mod submission;
mod text;
mod value;

pub use cli::run;
