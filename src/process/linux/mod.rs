//! The Linux back end: a pseudo-terminal, with turns taken from the kernel's view of the program.

mod link;
mod procfs;
mod protocol;
mod run;
pub mod supervisor;
mod syscall;
mod terminal;
mod tree;

use std::io;
use std::os::fd::AsFd;
use std::path::Path;
use std::time::Duration;

use self::link::{Link, out_of_step};
use self::protocol::{Opening, Reply, Request};
use self::run::Run;
use self::terminal::Terminal;
use self::tree::Tree;
use super::folders::Folders;
use super::{Collect, Doing, Error, Files, Host, Input, Launch, Limits, Setup, Turn};

pub struct TerminalHost {
    link: Link,
    folders: Folders,
    limits: Limits,
    run: Option<Run>,
    probed: bool,
}

impl TerminalHost {
    pub fn open(setup: Setup) -> Result<Self, Error> {
        let link = Link::open().doing("start the process that supervises programs (is /proc mounted?)")?;
        let limits = setup.limits;
        match link.ask(&Opening { setup, temp_folder: std::env::temp_dir() }, None)? {
            Reply::Ready { root } => Ok(Self { link, folders: Folders::under(root), limits, run: None, probed: false }),
            _ => out_of_step(),
        }
    }

    /// The supervisor, or the fork server that is then its only child.
    fn parent_of_run(&self, launch: &Launch) -> io::Result<i32> {
        let supervisor = self.link.pid().as_raw_pid();
        Ok(if launch.forks { procfs::children_of(supervisor)?.pop().unwrap_or(supervisor) } else { supervisor })
    }

    /// The terminal is closed last, so that the program cannot react to losing it.
    fn end_run_with(&mut self, request: &Request) -> Result<Reply, Error> {
        let _run = self.run.take();
        self.link.ask(request, None)
    }
}

fn started(run: &mut Option<Run>) -> Result<&mut Run, Error> {
    run.as_mut().ok_or_else(|| io::Error::other("it is not running")).doing("talk to the program")
}

impl Host for TerminalHost {
    fn work_folder(&self) -> &Path {
        &self.folders.work
    }

    fn support_folder(&self) -> &Path {
        &self.folders.support
    }

    fn start(&mut self, launch: &Launch) -> Result<(), Error> {
        let _earlier = self.run.take();
        let (terminal, programs_end) = Terminal::open().doing("open a terminal for the program")?;
        self.link.ask(&Request::Start(launch.clone()), Some(programs_end.as_fd()))?;
        let tree = self.parent_of_run(launch).and_then(Tree::below).doing("find the program in /proc")?;
        self.run = Some(Run::new(terminal, tree, self.limits));
        Ok(())
    }

    fn next_turn(&mut self, patience: Option<Duration>) -> Result<Turn, Error> {
        let run = started(&mut self.run)?;
        let turn = run.next_turn(&self.link, patience);
        self.probed |= run.probed();
        if turn.is_err() {
            // The first failure is the one to report.
            let _ = self.stop();
        }
        turn
    }

    fn send(&mut self, input: &Input) -> Result<(), Error> {
        started(&mut self.run)?.send(input)
    }

    fn stop(&mut self) -> Result<(), Error> {
        self.end_run_with(&Request::Stop).map(drop)
    }

    fn collect(&mut self, which: Collect) -> Result<Files, Error> {
        let request = match which {
            Collect::Named(names) => Request::CollectNamed(names.to_vec()),
            Collect::Everything => Request::CollectEverything,
        };
        match self.end_run_with(&request)? {
            Reply::Files(files) => Ok(files),
            _ => out_of_step(),
        }
    }

    fn turn_detection(&self) -> &'static str {
        if self.probed { "terminal-probe" } else { "system-call" }
    }
}

impl Drop for TerminalHost {
    fn drop(&mut self) {
        // Only a supervisor that was killed leaves its folder behind.
        if !self.link.close() {
            let _ = self.folders.remove();
        }
    }
}
