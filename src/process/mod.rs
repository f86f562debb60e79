//! Runs a program turn by turn, within limits. Knows nothing of rubrics.

mod folders;
#[cfg(target_os = "linux")]
mod linux;
mod meter;
mod model;
mod portable;
pub mod rights;
mod sandbox;

#[cfg(target_os = "linux")]
pub use linux::scheduling::settle_worker;
pub use model::*;
pub use sandbox::Sandbox;

/// Whether to rule out the shortcuts: each submission then gets a new sandbox, and each check new runs.
pub fn starts_cold() -> bool {
    static IS_SET: std::sync::LazyLock<bool> =
        std::sync::LazyLock::new(|| std::env::var_os("GRADELINE_COLD_START").is_some());
    *IS_SET
}

/// Opens a place to run programs in.
pub fn open(setup: Setup, sandbox: &Sandbox) -> Result<Box<dyn Host>, Error> {
    Ok(match &sandbox.back_end {
        #[cfg(target_os = "linux")]
        sandbox::BackEnd::Terminal(policy) => {
            Box::new(linux::TerminalHost::open(setup, policy.clone())?)
        }
        sandbox::BackEnd::Portable => Box::new(portable::PipeHost::open(setup)?),
    })
}

/// As [`open`], but takes the host that this thread put back, if that will do.
pub fn open_or_reuse(setup: Setup, sandbox: &Sandbox) -> Result<Box<dyn Host>, Error> {
    take_spare(sandbox)
        .and_then(|mut host| host.take_over(&setup).then_some(host))
        .map_or_else(|| open(setup, sandbox), Ok)
}

fn take_spare(sandbox: &Sandbox) -> Option<Box<dyn Host>> {
    sandbox
        .spares
        .lock()
        .ok()?
        .remove(&std::thread::current().id())
}

/// For a thread that will run nothing more.
pub fn close_spare(sandbox: &Sandbox) {
    drop(take_spare(sandbox));
}

pub fn put_back(mut host: Box<dyn Host>, sandbox: &Sandbox) {
    if !starts_cold()
        && host.rest()
        && let Ok(mut spares) = sandbox.spares.lock()
    {
        spares.insert(std::thread::current().id(), host);
    }
}

/// Does the helper's job and returns its exit code, if these are a helper's arguments.
#[cfg(target_os = "linux")]
pub fn serve_if_helper(args: &[std::ffi::OsString]) -> Option<std::process::ExitCode> {
    (args.get(1)? == linux::supervisor::ARGUMENT).then(linux::supervisor::serve)
}

#[cfg(not(target_os = "linux"))]
pub fn settle_worker(_index_and_workers: (usize, usize)) {}
