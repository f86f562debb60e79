//! Runs a program turn by turn, within limits. Knows nothing of rubrics.

mod folders;
mod linux;
mod meter;
mod model;
mod sandbox;

pub use model::*;
pub use sandbox::Sandbox;

/// Opens a place to run programs in.
pub fn open(setup: Setup, sandbox: &Sandbox) -> Result<Box<dyn Host>, Error> {
    Ok(Box::new(linux::TerminalHost::open(setup, sandbox.policy.clone())?))
}

/// Does the helper's job and returns its exit code, if these are a helper's arguments.
pub fn serve_if_helper(args: &[std::ffi::OsString]) -> Option<std::process::ExitCode> {
    (args.get(1)? == linux::supervisor::ARGUMENT).then(linux::supervisor::serve)
}
