//! A program and its descendants on macOS and Linux: a session of their own.

use std::io::{self, PipeReader};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;

use rustix::process::{self, Pid, Resource, Rlimit, Signal};

use super::Usage;
use crate::process::{Ending, Limits};

pub const INHERITED: &[&str] = &["PATH", "SDKROOT", "DEVELOPER_DIR"];
pub const LOCALE: &str = if cfg!(target_os = "macos") {
    "en_US.UTF-8"
} else {
    "C.UTF-8"
};
const MOST_LISTED: usize = 4_096;

pub struct Family {
    program: Child,
    is_reaped: bool,
    is_killed: bool,
}

impl Family {
    pub fn start(mut command: Command, limits: &Limits) -> io::Result<Self> {
        // Ends a spinning program even if the grader itself is killed.
        let seconds = limits.cpu.as_secs() + 2;
        let backstops = [
            (Resource::Cpu, seconds),
            (Resource::Fsize, limits.disk_bytes),
            (Resource::Core, 0),
        ];
        let prepare = move || {
            for (resource, most) in backstops {
                // A lower limit that is already in force will do.
                let _ = process::setrlimit(
                    resource,
                    Rlimit {
                        current: Some(most),
                        maximum: Some(most + 1),
                    },
                );
            }
            Ok(process::setsid().map(drop)?)
        };
        // SAFETY: the closure makes plain system calls, and neither allocates nor locks.
        let program = unsafe { command.pre_exec(prepare) }.spawn()?;
        Ok(Self {
            program,
            is_reaped: false,
            is_killed: false,
        })
    }

    pub fn ending(&mut self) -> io::Result<Option<Ending>> {
        let status = self.program.try_wait()?;
        self.is_reaped |= status.is_some();
        Ok(status.map(Ending::from))
    }

    /// Parents first.
    fn members(&self) -> Vec<i32> {
        let mut members = Vec::from_iter((!self.is_reaped).then_some(self.program.id() as i32));
        let mut next = 0;
        while let Some(&parent) = members.get(next).filter(|_| members.len() < MOST_LISTED) {
            members.extend(children_of(parent));
            next += 1;
        }
        members
    }

    pub fn usage(&self) -> Usage {
        self.members()
            .into_iter()
            .filter_map(usage_of)
            .fold(Usage::default(), |sum, one| Usage {
                cpu: sum.cpu + one.cpu,
                runnable: sum.runnable || one.runnable,
                memory_bytes: sum.memory_bytes + one.memory_bytes,
                processes: sum.processes + one.processes,
            })
    }

    pub fn kill(&mut self) {
        if std::mem::replace(&mut self.is_killed, true) {
            return;
        }
        let group = Pid::from_child(&self.program);
        // Stopped first, so that the list stays true. It also has those that have left the group.
        let _ = process::kill_process_group(group, Signal::STOP);
        for member in self.members().into_iter().filter_map(Pid::from_raw) {
            let _ = process::kill_process(member, Signal::KILL);
        }
        let _ = process::kill_process_group(group, Signal::KILL);
        let _ = self.program.wait();
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        self.kill();
    }
}

pub fn holds_bytes(pipe: &PipeReader) -> bool {
    rustix::io::ioctl_fionread(pipe).is_ok_and(|count| count > 0)
}

#[cfg(target_os = "linux")]
fn children_of(pid: i32) -> Vec<i32> {
    crate::process::linux::procfs::children_of(pid).unwrap_or_default()
}

#[cfg(target_os = "linux")]
fn usage_of(pid: i32) -> Option<Usage> {
    use crate::process::linux::procfs::{Stat, State, numbered_entries, read};
    let stat_at = |folder: String| Stat::parse(&read(&format!("{folder}/stat")).ok()??);
    let stat = stat_at(format!("/proc/{pid}"))?;
    let threads = numbered_entries(&format!("/proc/{pid}/task")).ok()?;
    let mut threads = threads
        .into_iter()
        .filter_map(|thread| stat_at(format!("/proc/{pid}/task/{thread}")));
    Some(Usage {
        cpu: Duration::from_millis(
            (stat.own_ticks + stat.reaped_ticks) * 1000 / rustix::param::clock_ticks_per_second(),
        ),
        runnable: threads.any(|thread| thread.state == State::Busy),
        memory_bytes: stat.resident_bytes(),
        processes: stat.threads as u64,
    })
}

#[cfg(target_os = "macos")]
fn children_of(pid: i32) -> Vec<i32> {
    let mut pids = vec![0; MOST_LISTED];
    // SAFETY: the buffer is as long as the call is told.
    unsafe {
        libc::proc_listchildpids(pid, pids.as_mut_ptr().cast(), size_of_val(&pids[..]) as i32)
    };
    pids.retain(|pid| *pid > 0);
    pids
}

#[cfg(target_os = "macos")]
fn usage_of(pid: i32) -> Option<Usage> {
    // The `libc` crate has deprecated its own declaration.
    unsafe extern "C" {
        fn mach_timebase_info(ratio: *mut [u32; 2]) -> i32;
    }
    let (size, mut ratio) = (size_of::<libc::proc_taskinfo>() as i32, [1, 1]);
    // SAFETY: zeros are a valid `proc_taskinfo`, and each call is given a value of the size that it fills.
    let task = unsafe {
        let mut task: libc::proc_taskinfo = std::mem::zeroed();
        mach_timebase_info(&mut ratio);
        (libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size) == size)
            .then_some(task)?
    };
    let ticks = task.pti_total_user + task.pti_total_system;
    Some(Usage {
        cpu: Duration::from_nanos(ticks * u64::from(ratio[0]) / u64::from(ratio[1].max(1))),
        runnable: task.pti_numrunning > 0,
        memory_bytes: task.pti_resident_size,
        processes: task.pti_threadnum as u64,
    })
}
