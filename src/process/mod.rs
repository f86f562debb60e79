//! Runs a program turn by turn, within limits. Knows nothing of rubrics.

mod model;

pub use model::*;

/// Opens a place to run programs in.
pub fn open(setup: Setup) -> Result<Box<dyn Host>, Error> {
    todo!("{setup:?}")
}

/// Does the helper's job and returns its exit code, if these are a helper's arguments.
pub fn serve_if_helper(args: &[std::ffi::OsString]) -> Option<std::process::ExitCode> {
    todo!("{args:?}")
}
