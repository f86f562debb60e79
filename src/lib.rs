//! gradeline grades interactive console programs by talking to them.
//!
//! The library exposes the reference [`game`] and the command line's entry point, [`run`].
//! The grader's API is the result JSON that the command line prints.

pub mod game;
mod process;
mod submission;
mod text;

/// Runs the command line. Call it from `main`: gradeline starts its own executable again as a helper.
pub fn run(args: impl IntoIterator<Item = std::ffi::OsString>) -> std::process::ExitCode {
    let args: Vec<_> = args.into_iter().collect();
    process::serve_if_helper(&args).unwrap_or(std::process::ExitCode::SUCCESS)
}
