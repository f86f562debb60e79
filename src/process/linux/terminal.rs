//! Our side of a program's pseudo-terminal.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags};
use rustix::io::{Errno, retry_on_intr};
use rustix::termios::{
    self, InputModes, LocalModes, OptionalActions, OutputModes, SpecialCodeIndex, Termios, Winsize,
};

use super::syscall::Waiting;
use crate::process::Input;

const END_OF_FILE: u8 = 0x04;
const LITERAL_NEXT: u8 = 0x16;
/// The terminal holds 4,095 bytes, so a longer line is typed in pieces, each after the last was read.
const PIECE: usize = 2000;
/// Wide, so that programs do not wrap their text.
const WINDOW: Winsize = Winsize {
    ws_row: 50,
    ws_col: 1000,
    ws_xpixel: 0,
    ws_ypixel: 0,
};

pub struct Terminal {
    master: File,
    /// Opened apart from the program's, which would otherwise become non-blocking too.
    slave: OwnedFd,
    device: u64,
    untyped: VecDeque<Vec<u8>>,
    /// How many bytes of the last input the program was first offered, until it is known to have read them.
    offered: Option<u64>,
    /// What a program that edits lines by itself is expected to print back.
    own_echo: Option<String>,
}

impl Terminal {
    /// Also returns the program's end.
    pub fn open() -> io::Result<(Self, OwnedFd)> {
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let master = rustix::fs::open("/dev/ptmx", flags | OFlags::NONBLOCK, Mode::empty())?;
        rustix::pty::unlockpt(&master)?;
        let name = rustix::pty::ptsname(&master, Vec::new())?;
        let slave = rustix::fs::open(&name, flags | OFlags::NONBLOCK, Mode::empty())?;
        let programs_end = rustix::fs::open(&name, flags, Mode::empty())?;
        let mut modes = termios::tcgetattr(&slave)?;
        make_verbatim(&mut modes);
        modes.output_modes -= OutputModes::OPOST;
        termios::tcsetattr(&slave, OptionalActions::Now, &modes)?;
        termios::tcsetwinsize(&slave, WINDOW)?;
        let device = rustix::fs::fstat(&slave)?.st_rdev;
        let master = master.into();
        Ok((
            Self {
                master,
                slave,
                device,
                untyped: VecDeque::new(),
                offered: None,
                own_echo: None,
            },
            programs_end,
        ))
    }

    pub fn device(&self) -> u64 {
        self.device
    }

    pub fn output_fd(&self) -> BorrowedFd<'_> {
        self.master.as_fd()
    }

    /// Appends some output, if there is any. An empty answer is exact: the kernel first finishes delivering.
    pub fn read(&self, output: &mut Vec<u8>) -> io::Result<usize> {
        output.reserve(4096);
        match retry_on_intr(|| {
            rustix::io::read(&self.master, rustix::buffer::spare_capacity(output))
        }) {
            Err(Errno::AGAIN) => Ok(0),
            other => Ok(other?),
        }
    }

    pub fn type_in(&mut self, input: &Input) -> io::Result<()> {
        let mut modes = termios::tcgetattr(&self.slave)?;
        if make_verbatim(&mut modes) {
            termios::tcsetattr(&self.slave, OptionalActions::Now, &modes)?;
        }
        let by_line = modes.local_modes.contains(LocalModes::ICANON);
        (self.untyped, self.offered, self.own_echo) = match input {
            Input::EndOfFile => ([vec![END_OF_FILE]].into(), Some(0), None),
            Input::Rest(text) if by_line => {
                let offered = text.len().min(PIECE) as u64;
                (keystrokes(text, by_line), Some(offered), None)
            }
            // A line editor hands over a line only at Enter, which it does not pass on.
            Input::Line(line) | Input::Rest(line) => {
                let offered = (line.len() + 1).min(PIECE) as u64;
                (
                    keystrokes(&format!("{line}\n"), by_line),
                    Some(offered),
                    (!by_line).then(|| line.clone()),
                )
            }
        };
        self.type_next_piece().map(drop)
    }

    fn type_next_piece(&mut self) -> io::Result<bool> {
        let Some(piece) = self.untyped.pop_front() else {
            return Ok(false);
        };
        self.master.write_all(&piece).map(|()| true)
    }

    /// Call it when the terminal holds no input. Types more of a long line, and returns whether there was more.
    pub fn feed(&mut self) -> io::Result<bool> {
        self.offered = None;
        self.type_next_piece()
    }

    /// Unlike asking for a byte count, polling waits until the kernel has delivered what we typed.
    pub fn holds_input(&self) -> io::Result<bool> {
        let mut fds = [PollFd::new(&self.slave, PollFlags::IN)];
        retry_on_intr(|| poll(&mut fds, Some(&Timespec::default())))?;
        Ok(fds[0].revents().contains(PollFlags::IN))
    }

    /// Whether the program read any of the last input.
    pub fn input_was_read(&self) -> io::Result<bool> {
        let Some(offered) = self.offered else {
            return Ok(true);
        };
        Ok(!self.holds_input()? || rustix::io::ioctl_fionread(&self.slave)? < offered)
    }

    /// False from the moment that the program, the session's leader, exits.
    pub fn has_leader(&self) -> bool {
        termios::tcgetsid(&self.master).is_ok()
    }

    /// For when system calls are hidden: an empty read fails exactly while another reader is blocked.
    /// That misses programs that select or poll, but those mostly turn line mode off.
    pub fn probe_for_reader(&self) -> io::Result<Waiting> {
        Ok(
            if rustix::io::read(&self.slave, &mut [0u8; 0]) == Err(Errno::AGAIN) {
                Waiting::Yes
            } else if termios::tcgetattr(&self.slave)?
                .local_modes
                .contains(LocalModes::ICANON)
            {
                Waiting::No
            } else {
                Waiting::Perhaps
            },
        )
    }

    pub fn strip_own_echo(&mut self, output: &mut Vec<u8>) {
        if let Some(typed) = self.own_echo.take() {
            *output = without_echo(output, &typed);
        }
    }
}

/// Stops the terminal from echoing or acting on what we type. Returns whether anything had to change.
fn make_verbatim(modes: &mut Termios) -> bool {
    let relevant = |modes: &Termios| {
        let codes = [SpecialCodeIndex::VEOF, SpecialCodeIndex::VLNEXT]
            .map(|index| modes.special_codes[index]);
        (modes.local_modes, modes.input_modes, codes)
    };
    let before = relevant(modes);
    modes.local_modes -= LocalModes::ECHO | LocalModes::ECHONL | LocalModes::ISIG;
    modes.input_modes -= InputModes::IXON | InputModes::ICRNL;
    if modes.local_modes.contains(LocalModes::ICANON) {
        modes.local_modes |= LocalModes::IEXTEN;
        modes.special_codes[SpecialCodeIndex::VEOF] = END_OF_FILE;
        modes.special_codes[SpecialCodeIndex::VLNEXT] = LITERAL_NEXT;
    }
    relevant(modes) != before
}

fn keystrokes(text: &str, by_line: bool) -> VecDeque<Vec<u8>> {
    let piece = |bytes: &[u8]| {
        let mut keys = Vec::with_capacity(bytes.len() + 1);
        for &byte in bytes {
            if by_line && byte.is_ascii_control() && byte != b'\n' {
                keys.push(LITERAL_NEXT);
            }
            keys.push(byte);
        }
        // After text, this key hands over the line so far and signals nothing.
        if by_line && !bytes.ends_with(b"\n") {
            keys.push(END_OF_FILE);
        }
        keys
    };
    text.as_bytes().chunks(PIECE).map(piece).collect()
}

/// The first line's echo opens the output. Each later one follows whatever was printed in between.
fn without_echo(output: &[u8], typed: &str) -> Vec<u8> {
    let (mut kept, mut rest) = (Vec::new(), output);
    for (index, line) in typed.split('\n').enumerate() {
        let start = match rest.iter().position(|&byte| byte == b'\r') {
            Some(end) if index > 0 => end.saturating_sub(line.len()),
            _ => 0,
        };
        let Some(length) = echo_length(&rest[start..], line) else {
            break;
        };
        kept.extend(&rest[..start]);
        rest = &rest[start + length..];
    }
    kept.extend(rest);
    kept
}

/// A line editor ends its echo with a carriage return. Without one, the program itself printed the same text.
fn echo_length(output: &[u8], line: &str) -> Option<usize> {
    let rest = output.strip_prefix(line.as_bytes())?;
    let returns = rest.iter().take_while(|&&byte| byte == b'\r').count();
    (returns > 0 && rest.get(returns) == Some(&b'\n')).then_some(line.len() + returns + 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Read;

    fn as_read(line: &str) -> Vec<u8> {
        let (mut terminal, programs_end) = Terminal::open().unwrap();
        let (mut programs_end, mut read) = (File::from(programs_end), Vec::new());
        terminal.type_in(&Input::Line(line.into())).unwrap();
        assert!(!terminal.input_was_read().unwrap());
        while terminal.holds_input().unwrap() || terminal.feed().unwrap() {
            let mut buffer = [0; 512];
            let length = programs_end.read(&mut buffer).unwrap();
            assert_ne!(length, 0, "a line must not read as the end of the file");
            read.extend(&buffer[..length]);
        }
        assert!(terminal.input_was_read().unwrap());
        assert_eq!(
            terminal.read(&mut Vec::new()).unwrap(),
            0,
            "nothing is echoed"
        );
        read
    }

    #[test]
    fn lines_arrive_verbatim() {
        let every_byte: String = (0..128u8)
            .filter(|&byte| byte != b'\n')
            .map(char::from)
            .collect();
        for line in [
            String::new(),
            every_byte.repeat(100),
            "x".repeat(PIECE),
            "é".repeat(5000),
        ] {
            assert!(as_read(&line) == format!("{line}\n").as_bytes());
        }
    }

    #[test]
    fn only_a_line_editors_echo_is_stripped() {
        assert_eq!(echo_length(b"12\r\nok", "12"), Some(4));
        assert_eq!(echo_length(b"12\r\r\nok", "12"), Some(5));
        assert_eq!(echo_length(b"12 is even\r\n", "12"), None);
        assert_eq!(echo_length(b"12\n", "12"), None);
        assert_eq!(without_echo(b"1\r\nB? 2\r\n3\n", "1\n2"), b"B? 3\n");
    }
}
