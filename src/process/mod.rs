//! Runs a program turn by turn, within limits. Knows nothing of rubrics.

mod folders;
#[cfg(target_os = "linux")]
mod linux;
mod meter;
mod model;
mod portable;
pub mod rights;
mod sandbox;

pub use model::*;
pub use sandbox::Sandbox;

/// Opens a place to run programs in.
pub fn open(setup: Setup, sandbox: &Sandbox) -> Result<Box<dyn Host>, Error> {
    Ok(match &sandbox.back_end {
        #[cfg(target_os = "linux")]
        sandbox::BackEnd::Terminal(policy) => Box::new(linux::TerminalHost::open(setup, policy.clone())?),
        sandbox::BackEnd::Portable => Box::new(portable::PipeHost::open(setup)?),
    })
}

/// Does the helper's job and returns its exit code, if these are a helper's arguments.
#[cfg(target_os = "linux")]
pub fn serve_if_helper(args: &[std::ffi::OsString]) -> Option<std::process::ExitCode> {
    (args.get(1)? == linux::supervisor::ARGUMENT).then(linux::supervisor::serve)
}
