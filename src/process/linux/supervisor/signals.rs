//! The supervisor's signal mask: only SIGKILL may end it before it has cleaned up.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

/// Also resets every disposition, since an ignored signal would stay ignored in the program.
pub fn block_all_and_watch_children() -> io::Result<OwnedFd> {
    // SAFETY: the set is initialised before each use, no handler is installed, and the new descriptor is ours alone.
    unsafe {
        let mut set = std::mem::zeroed();
        libc::sigfillset(&mut set);
        libc::sigprocmask(libc::SIG_SETMASK, &set, std::ptr::null_mut());
        // The C library refuses to reset the two signals that it reserves. All zeros is the default action.
        let (default, set_bytes) = ([0u64; 4], size_of::<u64>());
        for signal in 1..=libc::c_long::from(libc::SIGRTMAX()) {
            libc::syscall(
                libc::SYS_rt_sigaction,
                signal,
                default.as_ptr(),
                std::ptr::null_mut::<u64>(),
                set_bytes,
            );
        }
        libc::sigemptyset(&mut set);
        libc::sigaddset(&mut set, libc::SIGCHLD);
        match libc::signalfd(-1, &set, libc::SFD_CLOEXEC | libc::SFD_NONBLOCK) {
            -1 => Err(io::Error::last_os_error()),
            fd => Ok(OwnedFd::from_raw_fd(fd)),
        }
    }
}

/// Takes the pending SIGCHLD, if there is one.
pub fn clear(child_signals: &OwnedFd) {
    let _ = rustix::io::read(child_signals, &mut [0; size_of::<libc::signalfd_siginfo>()]);
}

pub fn unblock_all() {
    // SAFETY: the set is initialised before use.
    unsafe {
        let mut set = std::mem::zeroed();
        libc::sigemptyset(&mut set);
        libc::sigprocmask(libc::SIG_SETMASK, &set, std::ptr::null_mut());
    }
}
