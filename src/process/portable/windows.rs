//! A program and its descendants on Windows: a job object, which the system ends even if the grader is killed.

use std::io::{self, PipeReader};
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::System::JobObjects::{
    self as jobs, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION as Accounts,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION as JobLimits,
};
use windows_sys::Win32::System::Pipes::PeekNamedPipe;
use windows_sys::Win32::System::Threading::{CREATE_NO_WINDOW, CREATE_SUSPENDED};

use super::Usage;
use crate::process::{Ending, Limits};

pub const INHERITED: &[&str] = &[
    "PATH",
    "PATHEXT",
    "SystemRoot",
    "SystemDrive",
    "windir",
    "ComSpec",
];
pub const LOCALE: &str = "C.UTF-8";

// The standard library does not give out the handle of the first thread, which `ResumeThread` would need.
#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtResumeProcess(process: std::os::windows::io::RawHandle) -> i32;
}

pub struct Family {
    program: Child,
    job: OwnedHandle,
}

impl Family {
    pub fn start(mut command: Command, limits: &Limits) -> io::Result<Self> {
        // SAFETY: both arguments may be null, and the new handle is ours alone.
        let job = unsafe { HandleOrNull::from_raw_handle(jobs::CreateJobObjectW(null(), null())) };
        let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
        let mut rules = JobLimits {
            JobMemoryLimit: 2 * limits.memory_bytes as usize,
            ..JobLimits::default()
        };
        rules.BasicLimitInformation.LimitFlags = jobs::JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            | jobs::JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
            | jobs::JOB_OBJECT_LIMIT_JOB_MEMORY;
        // Suspended, so that it can start nothing before it is in the job.
        let mut family = Self {
            program: command
                .creation_flags(CREATE_NO_WINDOW | CREATE_SUSPENDED)
                .spawn()?,
            job,
        };
        let (job, program) = (family.job.as_raw_handle(), family.program.as_raw_handle());
        let (kind, size) = (
            jobs::JobObjectExtendedLimitInformation,
            size_of_val(&rules) as u32,
        );
        // SAFETY: both handles are open, and `rules` has the type and size that the call is told.
        let is_started = unsafe {
            jobs::SetInformationJobObject(job, kind, (&raw const rules).cast(), size) != 0
                && jobs::AssignProcessToJobObject(job, program) != 0
                && NtResumeProcess(program) >= 0
        };
        if !is_started {
            let error = io::Error::last_os_error();
            family.program.kill()?;
            return Err(error);
        }
        Ok(family)
    }

    pub fn ending(&mut self) -> io::Result<Option<Ending>> {
        Ok(self.program.try_wait()?.map(Ending::from))
    }

    /// `T` is the structure that Windows gives for this `kind`.
    fn query<T: Default>(&self, kind: jobs::JOBOBJECTINFOCLASS) -> T {
        let (mut answer, job) = (T::default(), self.job.as_raw_handle());
        // SAFETY: the handle is open, and the call writes at most the given size into a structure of plain numbers.
        unsafe {
            jobs::QueryInformationJobObject(
                job,
                kind,
                (&raw mut answer).cast(),
                size_of::<T>() as u32,
                null_mut(),
            )
        };
        answer
    }

    pub fn usage(&self) -> Usage {
        let accounts: Accounts = self.query(jobs::JobObjectBasicAccountingInformation);
        Usage {
            cpu: Duration::from_nanos(
                100 * (accounts.TotalUserTime + accounts.TotalKernelTime) as u64,
            ),
            runnable: false,
            memory_bytes: self
                .query::<JobLimits>(jobs::JobObjectExtendedLimitInformation)
                .PeakJobMemoryUsed as u64,
            processes: accounts.ActiveProcesses.into(),
        }
    }

    pub fn kill(&mut self) {
        // SAFETY: the handle is open.
        unsafe { jobs::TerminateJobObject(self.job.as_raw_handle(), 1) };
        let _ = self.program.wait();
        // Its files cannot be removed until the last process has let go of them.
        for _ in (0..2_000).take_while(|_| self.usage().processes > 0) {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        self.kill();
    }
}

pub fn holds_bytes(pipe: &PipeReader) -> bool {
    let mut count = 0;
    // SAFETY: the handle is open, and every pointer but that to `count` may be null.
    unsafe {
        PeekNamedPipe(
            pipe.as_raw_handle(),
            null_mut(),
            0,
            null_mut(),
            &mut count,
            null_mut(),
        ) != 0
            && count > 0
    }
}
