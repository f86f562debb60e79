//! Tells from a thread's system call whether it is waiting for the terminal.

use std::io;

use rustix::fs::{AtFlags, FileType};
use rustix::path::DecInt;

use super::procfs::{self, ProcFile};

/// Enough for any console program, and a bound on what a program can make us read.
const MOST_WATCHED: u64 = 1024;

/// How sure it is that a program wants input, least first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Waiting {
    No,
    /// It would take input, but may only be waiting for a timer.
    Perhaps,
    Yes,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Call {
    Running,
    Read {
        fd: u64,
    },
    Select {
        count: u64,
        address: u64,
        timed: bool,
    },
    Poll {
        count: u64,
        address: u64,
        timed: bool,
    },
    Epoll {
        fd: u64,
        timed: bool,
    },
    Other,
}

impl Call {
    /// Parses /proc/P/task/T/syscall.
    pub fn parse(text: &str) -> Option<Self> {
        let mut fields = text.split_ascii_whitespace();
        let Ok(number) = fields.next()?.parse::<libc::c_long>() else {
            return Some(Self::Running);
        };
        let args: [u64; 5] = std::array::from_fn(|_| {
            fields
                .next()
                .and_then(|arg| u64::from_str_radix(arg.trim_start_matches("0x"), 16).ok())
                .unwrap_or(0)
        });
        // The upper half of a register that holds an `int` is arbitrary.
        let int = |index: usize| u64::from(args[index] as u32);
        let has_milliseconds = |index: usize| args[index] as i32 >= 0;
        let select = Self::Select {
            count: int(0),
            address: args[1],
            timed: args[4] != 0,
        };
        let poll = |timed| Self::Poll {
            count: int(1),
            address: args[0],
            timed,
        };
        let epoll = |timed| Self::Epoll { fd: int(0), timed };
        Some(match number {
            libc::SYS_read | libc::SYS_readv | libc::SYS_splice => Self::Read { fd: int(0) },
            libc::SYS_pselect6 => select,
            libc::SYS_ppoll => poll(args[2] != 0),
            libc::SYS_epoll_pwait => epoll(has_milliseconds(3)),
            libc::SYS_epoll_pwait2 => epoll(args[3] != 0),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_select => select,
            #[cfg(target_arch = "x86_64")]
            libc::SYS_poll => poll(has_milliseconds(2)),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_epoll_wait => epoll(has_milliseconds(3)),
            _ => Self::Other,
        })
    }

    /// `task` is the thread's folder under /proc. `None` if what the call waits for cannot be seen.
    pub fn waits_for(
        self,
        device: u64,
        task: &str,
        memory: &mut ProcFile,
        descriptors: &mut ProcFile,
    ) -> io::Result<Option<Waiting>> {
        let (fds, timed) = match self {
            Self::Running | Self::Other => return Ok(Some(Waiting::No)),
            Self::Read { fd } => (Some(vec![fd]), false),
            Self::Select { address: 0, .. }
            | Self::Select { count: 0, .. }
            | Self::Poll { count: 0, .. } => {
                return Ok(Some(Waiting::No));
            }
            Self::Select {
                count,
                address,
                timed,
            } => {
                let count = count.min(MOST_WATCHED);
                (
                    peek(memory, address, count.div_ceil(8))?
                        .map(|set| select_readers(&set, count)),
                    timed,
                )
            }
            Self::Poll {
                count,
                address,
                timed,
            } => (
                peek(memory, address, count.min(MOST_WATCHED) * 8)?.map(|list| poll_readers(&list)),
                timed,
            ),
            Self::Epoll { fd, timed } => {
                let info = procfs::read(&format!("{task}/fdinfo/{fd}"))?;
                (
                    info.map(|text| procfs::parse_epoll_readers(&text).collect()),
                    timed,
                )
            }
        };
        let Some(fds) = fds else { return Ok(None) };
        let mut waiting = Some(Waiting::No);
        for fd in fds {
            match is_terminal(device, descriptors, fd)? {
                Some(true) => {
                    return Ok(Some(if timed {
                        Waiting::Perhaps
                    } else {
                        Waiting::Yes
                    }));
                }
                Some(false) => {}
                None => waiting = None,
            }
        }
        Ok(waiting)
    }
}

fn is_terminal(device: u64, descriptors: &mut ProcFile, fd: u64) -> io::Result<Option<bool>> {
    let dev_tty = rustix::fs::makedev(5, 0);
    let file = descriptors.with(|folder| {
        Ok(rustix::fs::statat(
            folder,
            DecInt::new(fd),
            AtFlags::empty(),
        )?)
    })?;
    let is_device = |mode| FileType::from_raw_mode(mode) == FileType::CharacterDevice;
    Ok(file.map(|file| is_device(file.st_mode) && [device, dev_tty].contains(&file.st_rdev)))
}

fn peek(memory: &mut ProcFile, address: u64, length: u64) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = vec![0; length as usize];
    // An open `mem` file goes stale when its process calls exec, so a failure earns a second try.
    for _ in 0..2 {
        if memory.read_at(&mut bytes, address)? == Some(bytes.len()) {
            return Ok(Some(bytes));
        }
        memory.close();
    }
    Ok(None)
}

fn select_readers(set: &[u8], count: u64) -> Vec<u64> {
    (0..count)
        .filter(|fd| set[(fd / 8) as usize] >> (fd % 8) & 1 == 1)
        .collect()
}

fn poll_readers(list: &[u8]) -> Vec<u64> {
    let reader = |&[a, b, c, d, e, f, _, _]: &[u8; 8]| {
        let wants_input = i16::from_ne_bytes([e, f]) & (libc::POLLIN | libc::POLLRDNORM) != 0;
        u64::try_from(i32::from_ne_bytes([a, b, c, d]))
            .ok()
            .filter(|_| wants_input)
    };
    list.as_chunks().0.iter().filter_map(reader).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn call(number: libc::c_long, args: &str) -> Call {
        Call::parse(&format!("{number} {args} 0x7ffc 0x7f00\n")).unwrap()
    }

    #[test]
    fn calls_are_recognised() {
        assert_eq!(Call::parse("running\n"), Some(Call::Running));
        assert_eq!(Call::parse("-1 0x7ffc 0x7f00\n"), Some(Call::Other));
        assert_eq!(
            call(libc::SYS_read, "0x3 0x10 0x400 0x0 0x0 0x0"),
            Call::Read { fd: 3 }
        );
        assert_eq!(
            call(libc::SYS_write, "0x1 0x10 0x400 0x0 0x0 0x0"),
            Call::Other
        );
        let select = Call::Select {
            count: 1,
            address: 16,
            timed: true,
        };
        assert_eq!(
            call(libc::SYS_pselect6, "0x1 0x10 0x0 0x0 0x20 0x0"),
            select
        );
    }

    #[test]
    fn minus_one_means_no_timeout_at_either_width() {
        for (timeout, timed) in [
            ("0xffffffff", false),
            ("0xffffffffffffffff", false),
            ("0x3e8", true),
        ] {
            let args = format!("0xd 0x10 0x400 {timeout} 0x0 0x8");
            assert_eq!(
                call(libc::SYS_epoll_pwait, &args),
                Call::Epoll { fd: 13, timed }
            );
        }
    }

    #[test]
    fn watched_descriptors_are_decoded() {
        assert_eq!(select_readers(&[0b1001, 0b110], 10), [0, 3, 9]);
        let entry =
            |fd: i32, events: i16| [&fd.to_ne_bytes()[..], &events.to_ne_bytes(), &[0, 0]].concat();
        let list = [
            entry(0, libc::POLLOUT),
            entry(-1, libc::POLLIN),
            entry(5, libc::POLLIN),
        ]
        .concat();
        assert_eq!(poll_readers(&list), [5]);
    }
}
