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

/// Set this variable to give each submission a new sandbox and each run a new Python, to rule out the shortcuts.
pub const COLD_START: &str = "GRADELINE_COLD_START";

/// Opens a place to run programs in.
pub fn open(setup: Setup, sandbox: &Sandbox) -> Result<Box<dyn Host>, Error> {
    Ok(match &sandbox.back_end {
        #[cfg(target_os = "linux")]
        sandbox::BackEnd::Terminal(policy) => Box::new(linux::TerminalHost::open(setup, policy.clone())?),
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
    sandbox.spares.lock().ok()?.remove(&std::thread::current().id())
}

/// For a thread that will run nothing more.
pub fn close_spare(sandbox: &Sandbox) {
    drop(take_spare(sandbox));
}

pub fn put_back(mut host: Box<dyn Host>, sandbox: &Sandbox) {
    if std::env::var_os(COLD_START).is_none()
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
        // SAFETY: the settings outlive the call. With this policy, a line of output does not interrupt its program.
        unsafe { libc::sched_setscheduler(0, libc::SCHED_BATCH, &libc::sched_param { sched_priority: 0 }) };
    }
}
