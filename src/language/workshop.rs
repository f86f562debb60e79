//! Runs the steps of one build in the sandbox, on a budget of its own.

use std::time::Duration;

use super::command::Access;
use super::{Build, Unbuilt};
use crate::outcome::{Finding, Place};
use crate::process::{self, Ending, Files, Host, Input, Launch, Limit, Limits, Setup};
use crate::text::screen_text;

/// Where our builds put what they make, at the top of the work folder.
pub const OUTPUT: &str = ".gradeline";

const BUDGET: Limits = Limits {
    cpu: Duration::from_secs(30),
    wall: Duration::from_secs(60),
    output_bytes: 4 << 20,
    memory_bytes: 2 << 30,
    disk_bytes: 256 << 20,
    processes: 256,
};
const MOST_LINES: usize = 12;
const MOST_CHARACTERS: usize = 200;

pub struct Workshop<'a> {
    host: Box<dyn Host>,
    access: &'a Access,
    time_left: Duration,
}

/// A command that ran to its own end.
pub struct Step {
    pub status: i32,
    /// What it printed, with paths that start from the work folder.
    pub said: String,
}

impl From<process::Error> for Unbuilt {
    fn from(error: process::Error) -> Self {
        Self::Ours(error.to_string())
    }
}

impl<'a> Workshop<'a> {
    pub fn open(files: Files, access: &'a Access, how: &Build) -> Result<Self, Unbuilt> {
        let limits = how.limits.at_least(&BUDGET);
        let setup = Setup {
            files,
            readable: access.readable.clone(),
            limits,
        };
        Ok(Self {
            host: process::open(setup, how.sandbox)?,
            access,
            time_left: limits.wall,
        })
    }

    /// Each step starts on fresh files, with `more` laid over them.
    pub fn run(&mut self, words: &[String], folder: &str, more: &Files) -> Result<Step, Unbuilt> {
        self.host.start(&Launch {
            folder: folder.to_owned(),
            files: more.clone(),
            ..self.access.launch(words, &[])
        })?;
        let mut output = Vec::new();
        let ending = loop {
            let turn = self.host.next_turn(Some(self.time_left))?;
            // A floor on each turn's cost ends a step that asks for input for ever.
            self.time_left = self
                .time_left
                .saturating_sub(turn.spent.max(Duration::from_millis(20)));
            output.extend(turn.output);
            match turn.ending {
                Some(ending) => break ending,
                None if self.time_left.is_zero() => break Ending::Stopped(Limit::Wall),
                None => self.host.send(&Input::EndOfFile)?,
            }
        };
        let said =
            screen_text(&output).replace(&format!("{}/", self.host.work_folder().display()), "");
        match ending {
            Ending::Exited(status) => Ok(Step { status, said }),
            Ending::Signalled(signal) => Err(Unbuilt::Ours(format!(
                "`{}` was ended by signal {signal} during the build",
                words[0]
            ))),
            Ending::Stopped(limit) => Err(refusal(stopped(limit), None, &said)),
        }
    }

    /// All the files, as the last step left them.
    pub fn files(&mut self) -> Result<Files, Unbuilt> {
        Ok(self.host.collect()?)
    }
}

fn stopped(limit: Limit) -> String {
    let what = match limit {
        Limit::Cpu | Limit::Wall => "took too long",
        Limit::Output => "printed too much",
        Limit::Memory => "used too much memory",
        Limit::Disk => "wrote too much to files",
        Limit::Processes => "started too many processes",
    };
    format!(
        "Building your program {what}, so we stopped.\nLook for a huge array, or a file that includes itself."
    )
}

/// The student's failed build, with the first lines that the compiler printed.
pub fn refusal(message: String, place: Option<Place>, said: &str) -> Unbuilt {
    let mut lines = said.lines().filter(|line| !line.trim().is_empty());
    let mut shown: Vec<String> = lines
        .by_ref()
        .take(MOST_LINES)
        .map(|line| line.trim_end().chars().take(MOST_CHARACTERS).collect())
        .collect();
    shown.extend(lines.next().map(|_| "...".to_owned()));
    let excerpt = (!shown.is_empty()).then(|| shown.join("\n"));
    Unbuilt::Student(Box::new(Finding {
        place,
        excerpt,
        ..Finding::root_cause(message)
    }))
}

pub fn words<'w>(words: impl IntoIterator<Item = &'w str>) -> Vec<String> {
    words.into_iter().map(str::to_owned).collect()
}

/// The path of something at the top of the work folder, from the folder of the program at `path`.
pub fn from_program(path: &str, at_top: &str) -> String {
    format!("./{}{at_top}", "../".repeat(path.matches('/').count()))
}
