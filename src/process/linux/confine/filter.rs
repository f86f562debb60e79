//! Seccomp: the system calls that a program may not make.

use std::collections::BTreeMap;
use std::io;

use libc::c_long;
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter,
    SeccompRule, sock_filter,
};

/// Calls from this number on are newer than these lists, or belong to the x32 ABI.
const FIRST_UNKNOWN: u32 = 463;
const FCHMODAT2: c_long = 452;

/// Libraries do without these when the kernel seems to lack them. `clone3` hides its flags from a filter.
#[rustfmt::skip]
const ABSENT: &[c_long] = &[
    libc::SYS_clone3, libc::SYS_io_uring_setup, libc::SYS_memfd_create, libc::SYS_memfd_secret,
    libc::SYS_pidfd_send_signal,
];

#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    // Other processes.
    libc::SYS_ptrace, libc::SYS_process_vm_readv, libc::SYS_process_vm_writev, libc::SYS_pidfd_getfd,
    libc::SYS_process_madvise, libc::SYS_ioprio_set,
    // Mounts and namespaces.
    libc::SYS_mount, libc::SYS_umount2, libc::SYS_pivot_root, libc::SYS_chroot, libc::SYS_unshare, libc::SYS_setns,
    libc::SYS_open_tree, libc::SYS_move_mount, libc::SYS_fsopen, libc::SYS_fspick, libc::SYS_mount_setattr,
    libc::SYS_open_by_handle_at,
    // The kernel's own workings.
    libc::SYS_bpf, libc::SYS_perf_event_open, libc::SYS_userfaultfd, libc::SYS_syslog,
    // What would outlive the run.
    libc::SYS_keyctl, libc::SYS_add_key, libc::SYS_request_key, libc::SYS_mq_open, libc::SYS_mq_unlink,
    libc::SYS_shmget, libc::SYS_shmat, libc::SYS_shmctl, libc::SYS_semget, libc::SYS_semop, libc::SYS_semtimedop,
    libc::SYS_semctl, libc::SYS_msgget, libc::SYS_msgsnd, libc::SYS_msgrcv, libc::SYS_msgctl,
    libc::SYS_setxattr, libc::SYS_lsetxattr, libc::SYS_fsetxattr,
    libc::SYS_removexattr, libc::SYS_lremovexattr, libc::SYS_fremovexattr,
];

/// Their first argument is a process, or 0 for the caller.
#[rustfmt::skip]
const ONLY_ON_ITSELF: &[c_long] = &[
    libc::SYS_prlimit64, libc::SYS_sched_setaffinity, libc::SYS_sched_setscheduler, libc::SYS_sched_setparam,
    libc::SYS_sched_setattr,
];

#[rustfmt::skip]
const NAMESPACES: &[libc::c_int] = &[
    libc::CLONE_NEWUSER, libc::CLONE_NEWNS, libc::CLONE_NEWPID, libc::CLONE_NEWNET, libc::CLONE_NEWIPC,
    libc::CLONE_NEWUTS, libc::CLONE_NEWCGROUP,
];

const SIGNALS: &[c_long] = &[
    libc::SYS_kill,
    libc::SYS_tkill,
    libc::SYS_tgkill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
];

/// Landlock lets these through. They report success and do nothing, so that copying a file still works.
#[rustfmt::skip]
const METADATA: &[c_long] = &[
    libc::SYS_fchmod, libc::SYS_fchmodat, FCHMODAT2, libc::SYS_fchown, libc::SYS_fchownat, libc::SYS_utimensat,
];
#[cfg(target_arch = "x86_64")]
const OLD_METADATA: &[c_long] = &[
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const OLD_METADATA: &[c_long] = &[];

/// The calls that get one answer.
#[derive(Default)]
struct Calls(BTreeMap<c_long, Vec<SeccompRule>>);

impl Calls {
    fn always(calls: &[c_long]) -> Self {
        Self(calls.iter().map(|&call| (call, Vec::new())).collect())
    }

    fn when(
        &mut self,
        call: c_long,
        argument: u8,
        test: SeccompCmpOp,
        value: i32,
    ) -> Result<(), BackendError> {
        let condition = SeccompCondition::new(
            argument,
            SeccompCmpArgLen::Dword,
            test,
            (value as u32).into(),
        )?;
        self.0
            .entry(call)
            .or_default()
            .push(SeccompRule::new(vec![condition])?);
        Ok(())
    }

    /// The filter also kills a program that calls through another architecture's table.
    fn answer(self, errno: i32) -> Result<BpfProgram, BackendError> {
        let (answer, architecture) = (
            SeccompAction::Errno(errno as u32),
            std::env::consts::ARCH.try_into()?,
        );
        SeccompFilter::new(self.0, SeccompAction::Allow, answer, architecture)?.try_into()
    }
}

/// `shares_our_rights`: neither namespaces nor another user id stand between the program and the grader.
pub fn compile(shares_our_rights: bool) -> io::Result<Vec<BpfProgram>> {
    let filters = || {
        let mut filters = vec![
            [
                unknown_calls_are_absent(),
                Calls::always(ABSENT).answer(libc::ENOSYS)?,
            ]
            .concat(),
            Calls::always(&[libc::SYS_socket]).answer(libc::ENETUNREACH)?,
            refused(shares_our_rights)?.answer(libc::EPERM)?,
        ];
        if shares_our_rights {
            filters.push(Calls::always(&[METADATA, OLD_METADATA].concat()).answer(0)?);
        }
        Ok(filters)
    };
    filters().map_err(io::Error::other::<BackendError>)
}

pub fn apply(filters: &[BpfProgram]) -> io::Result<()> {
    filters
        .iter()
        .try_for_each(|filter| seccompiler::apply_filter(filter))
        .map_err(io::Error::other)
}

fn refused(shares_our_rights: bool) -> Result<Calls, BackendError> {
    let mut calls = Calls::always(REFUSED);
    ONLY_ON_ITSELF
        .iter()
        .try_for_each(|&call| calls.when(call, 0, Ne, 0))?;
    calls.when(libc::SYS_setpriority, 0, Ne, libc::PRIO_PROCESS as i32)?;
    calls.when(libc::SYS_setpriority, 1, Ne, 0)?;
    NAMESPACES
        .iter()
        .try_for_each(|&flag| calls.when(libc::SYS_clone, 0, MaskedEq(flag as u64), flag))?;
    for request in [
        libc::TIOCSTI,
        libc::TIOCLINUX,
        libc::TIOCSETD,
        libc::FS_IOC_SETFLAGS,
    ] {
        calls.when(libc::SYS_ioctl, 1, Eq, request as i32)?;
    }
    // One of a pair of datagram sockets can write to any other socket.
    for kind in [libc::SOCK_DGRAM, libc::SOCK_RAW] {
        calls.when(libc::SYS_socketpair, 1, MaskedEq(0xf), kind)?;
    }
    // Some modes take up space without counting towards a file's size.
    calls.when(libc::SYS_fallocate, 1, Ne, 0)?;
    if shares_our_rights {
        // Landlock covers truncation from version 3, and signals from version 6.
        if !super::landlock::version().is_ok_and(|version| version >= 3) {
            calls.0.insert(libc::SYS_truncate, Vec::new());
        }
        let (supervisor, grader) = (
            std::process::id() as i32,
            std::os::unix::process::parent_id() as i32,
        );
        let graders_group = rustix::process::getpgid(rustix::process::getppid())
            .map_or(grader, |id| id.as_raw_pid());
        for target in [-1, supervisor, -supervisor, grader, -graders_group] {
            SIGNALS
                .iter()
                .try_for_each(|&call| calls.when(call, 0, Eq, target))?;
        }
    }
    Ok(calls)
}

/// Goes in front of a filter, as the library cannot compare a call's number with a bound.
fn unknown_calls_are_absent() -> BpfProgram {
    let step = |code: u32, k, jf| sock_filter {
        code: code as u16,
        jt: 0,
        jf,
        k,
    };
    vec![
        step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        step(
            libc::BPF_JMP | libc::BPF_JGE | libc::BPF_K,
            FIRST_UNKNOWN,
            1,
        ),
        step(
            libc::BPF_RET | libc::BPF_K,
            libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32,
            0,
        ),
    ]
}
