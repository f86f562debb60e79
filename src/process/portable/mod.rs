//! The portable back end: pipes in place of a terminal, on Windows, macOS and Linux. It has no sandbox.
//!
//! The grader starts the program itself, and owns a thread for each pipe. Dropping a run kills the program's family.

mod pipes;
mod run;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use super::folders::{self, Folders, MOST_ENTRIES};
use super::{Doing, Error, Files, Host, Input, Launch, Setup, Turn};
use run::Run;

/// What a program's processes have used, and are doing.
#[derive(Debug, Default)]
struct Usage {
    cpu: Duration,
    /// False also where the system does not say.
    runnable: bool,
    memory_bytes: u64,
    processes: u64,
}

pub struct PipeHost {
    setup: Setup,
    folders: Folders,
    run: Option<Run>,
    used_quiet_rule: bool,
}

impl PipeHost {
    pub fn open(setup: Setup) -> Result<Self, Error> {
        let temp = std::env::temp_dir();
        let folders =
            Folders::new_in(&temp).doing(format_args!("make a folder in {}", temp.display()))?;
        Ok(Self {
            setup,
            folders,
            run: None,
            used_quiet_rule: false,
        })
    }

    fn command(&self, launch: &Launch) -> io::Result<Command> {
        let folder = folders::inside(&self.folders.work, &launch.folder)?;
        std::fs::create_dir_all(&folder)?;
        let inherited = system::INHERITED
            .iter()
            .filter_map(|name| Some((name, std::env::var_os(name)?)));
        let mut command = Command::new(folder.join(&launch.program));
        command
            .args(&launch.args)
            .current_dir(folder)
            .env_clear()
            .envs(inherited)
            .envs([
                ("TERM", "dumb"),
                ("LANG", system::LOCALE),
                ("USER", "student"),
                ("GRADELINE_PIPES", "1"),
            ])
            .envs(["HOME", "USERPROFILE"].map(|name| (name, &self.folders.home)))
            .envs(["TMPDIR", "TEMP", "TMP"].map(|name| (name, &self.folders.temp)))
            .envs(launch.env.iter().cloned());
        Ok(command)
    }
}

fn started(run: &mut Option<Run>) -> Result<&mut Run, Error> {
    run.as_mut()
        .ok_or_else(|| io::Error::other("it is not running"))
        .doing("talk to the program")
}

impl Host for PipeHost {
    fn work_folder(&self) -> &Path {
        &self.folders.work
    }

    fn support_folder(&self) -> &Path {
        &self.folders.support
    }

    fn start(&mut self, launch: &Launch) -> Result<(), Error> {
        self.run = None;
        self.folders.reset().doing("clear the program's folder")?;
        folders::lay(&self.folders.support, &launch.start_up, &launch.support)?;
        folders::lay_work(&self.folders.work, &self.setup.files, launch)?;
        let run = self
            .command(launch)
            .and_then(|command| Run::start(command, launch.announces_reads, self.setup.limits));
        self.run = Some(run.doing(format_args!("start {}", launch.program.display()))?);
        Ok(())
    }

    fn next_turn(&mut self, time_allowed: Option<Duration>) -> Result<Turn, Error> {
        let (bytes, entries) = self.setup.room_for_files();
        let room = (bytes + self.setup.limits.disk_bytes, entries + MOST_ENTRIES);
        let run = started(&mut self.run)?;
        let turn = run.next_turn(time_allowed, &|| self.folders.hold_more_than(room));
        self.used_quiet_rule |= run.used_quiet_rule;
        turn
    }

    fn send(&mut self, input: &Input) -> Result<(), Error> {
        started(&mut self.run).map(|run| run.send(input))
    }

    fn report_file(&self) -> PathBuf {
        self.folders.report_file()
    }

    fn report(&mut self) -> Result<Arc<[u8]>, Error> {
        self.run = None;
        Ok(self.folders.report()?.bytes)
    }

    fn collect(&mut self) -> Result<Files, Error> {
        self.run = None;
        self.folders.collect(self.setup.limits.disk_bytes)
    }

    fn is_untouched(&mut self, path: &str) -> Result<bool, Error> {
        self.run = None;
        Ok(self.folders.is_untouched(path))
    }

    fn turn_detection(&self) -> &'static str {
        if self.used_quiet_rule {
            "quiet-period"
        } else {
            "announced"
        }
    }
}

impl Drop for PipeHost {
    fn drop(&mut self) {
        self.run = None;
        let _ = self.folders.remove();
    }
}
