//! A program's input and output. Each has a thread, as no system-neutral way waits on a pipe with a time limit.

use std::io::{self, PipeReader, Read, Write};
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use super::system;

pub struct Pipes {
    /// `None` once the input is closed.
    typing: Option<Sender<Vec<u8>>>,
    /// A second handle on the program's end, to see what it has not read.
    unread: PipeReader,
    output: Receiver<Vec<u8>>,
}

impl Pipes {
    /// Drop the command once it has started, or the output never ends.
    pub fn attach(command: &mut Command) -> io::Result<Self> {
        let ((unread, mut keyboard), (mut screen, programs_end)) = (io::pipe()?, io::pipe()?);
        command
            .stdin(unread.try_clone()?)
            .stdout(programs_end.try_clone()?)
            .stderr(programs_end);
        let ((typing, typed), (printing, output)) =
            (mpsc::channel::<Vec<u8>>(), mpsc::sync_channel(16));
        thread::Builder::new().spawn(move || {
            typed
                .iter()
                .try_for_each(|bytes| keyboard.write_all(&bytes))
        })?;
        thread::Builder::new().spawn(move || {
            let mut buffer = vec![0; 64 << 10];
            while let Ok(length @ 1..) = screen.read(&mut buffer)
                && printing.send(buffer[..length].to_vec()).is_ok()
            {}
        })?;
        Ok(Self {
            typing: Some(typing),
            unread,
            output,
        })
    }

    pub fn type_in(&self, bytes: Vec<u8>) {
        // A program that has ended is noticed in its next turn.
        let _ = self.typing.as_ref().map(|typing| typing.send(bytes));
    }

    pub fn close_input(&mut self) {
        self.typing = None;
    }

    /// Call it once the program has ended.
    pub fn count_unread(&mut self) -> u64 {
        self.close_input();
        io::copy(&mut self.unread, &mut io::sink()).unwrap_or(0)
    }

    pub fn holds_input(&self) -> bool {
        system::holds_bytes(&self.unread)
    }

    pub fn read(&self, timeout: Duration) -> Result<Vec<u8>, RecvTimeoutError> {
        self.output.recv_timeout(timeout)
    }
}
