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

/// When there is a worker for each core, keeps this one and its programs to one core. They take turns with each other,
/// so waking another core for each turn would only cost time.
pub fn settle_worker(#[cfg_attr(not(target_os = "linux"), expect(unused))] (index, workers): (usize, usize)) {
    #[cfg(target_os = "linux")]
    if let Ok(allowed) = rustix::thread::sched_getaffinity(None)
        && allowed.count() as usize == workers
    {
        let mut own = rustix::thread::CpuSet::new();
        (0..rustix::thread::CpuSet::MAX_CPU)
            .filter(|core| allowed.is_set(*core))
            .nth(index)
            .into_iter()
            .for_each(|core| own.set(core));
        // Without it, grading is only slower.
        let _ = rustix::thread::sched_setaffinity(None, &own);
    }
}
