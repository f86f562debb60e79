//! A program that is ready to run, and how to start it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use super::python::{CallJob, Python};
use super::{Language, Toolchains, command};
use crate::process::{self, Files, Host, Launch, Limits, Setup};

/// What the JVM and Node need merely to start, whatever the spec's limits are.
const VIRTUAL_MACHINE: Limits = Limits {
    cpu: Duration::from_secs(1),
    wall: Duration::from_secs(1),
    output_bytes: 0,
    memory_bytes: 256 << 20,
    disk_bytes: 0,
    processes: 64,
};

#[derive(Debug)]
pub struct Program {
    /// The main file or the package, within its sources.
    pub path: String,
    pub notes: Vec<String>,
    pub(super) language: Option<Language>,
    pub(super) sources: Files,
    /// The sources, and what the build made of them.
    pub(super) files: Files,
    pub(super) runtime: Runtime,
    pub(super) access: command::Access,
}

#[derive(Debug)]
pub(super) enum Runtime {
    Python {
        python: Arc<Python>,
        script: String,
    },
    Other(Runnable),
    /// Our own executable, playing a mode of the reference game.
    Game {
        executable: PathBuf,
        mode: String,
    },
}

/// How to start a program that our Python hook has no part in.
#[derive(Debug, Default)]
pub(super) struct Runnable {
    pub words: Vec<String>,
    pub toolchain: Option<String>,
    /// Files' names as a stack trace gives them, and as they were handed in.
    pub renamed: Vec<(String, String)>,
}

impl Runnable {
    /// Half of the memory: the rest is for the virtual machine's own code and stacks.
    pub fn heap_megabytes(limits: &Limits) -> u64 {
        limits.at_least(&VIRTUAL_MACHINE).memory_bytes >> 21
    }
}

/// All that makes one run differ from another, apart from what is typed.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Start {
    pub seed: u64,
    pub pin: Option<Pin>,
    /// Make these calls in place of running the program.
    pub job: Option<CallJob>,
    pub args: Vec<String>,
    /// Laid beside the program.
    pub files: Files,
    /// The student's files that this run goes without, by their paths.
    pub left_out: Vec<String>,
    /// Run this, as [`Program::command`] gave it, in place of the program.
    pub command: Option<Vec<String>>,
}

/// A function to wrap, and what its calls return in turn.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Pin {
    pub function: String,
    pub secrets: Vec<serde_json::Value>,
}

impl Program {
    pub fn reference_game(mode: &str) -> Result<Self, String> {
        let executable = std::env::current_exe()
            .map_err(|error| format!("cannot find gradeline's own executable: {error}"))?;
        Ok(Self {
            path: format!("gradeline play {mode}"),
            notes: Vec::new(),
            language: None,
            sources: Files::new(),
            files: Files::new(),
            access: command::Access {
                readable: vec![executable.clone()],
                ..Default::default()
            },
            runtime: Runtime::Game {
                executable,
                mode: mode.to_owned(),
            },
        })
    }

    pub fn language(&self) -> Option<Language> {
        self.language
    }

    /// As handed in, but in UTF-8.
    pub fn sources(&self) -> &Files {
        &self.sources
    }

    pub fn file_name(&self) -> &str {
        split_path(&self.path).1
    }

    /// The path, within the work folder, of a file in the program's current folder.
    pub fn beside(&self, name: &str) -> String {
        beside(&self.path, name)
    }

    /// Resolves a judge's command. `files` are those that will be laid beside the program.
    pub fn command(
        &self,
        words: &[String],
        files: &Files,
        toolchains: &Toolchains,
    ) -> Result<Vec<String>, String> {
        command::resolve(
            words,
            self.file_name(),
            &|name| files.contains_key(name),
            toolchains,
        )
    }

    /// Whether it runs with our hook, which calls and pins need.
    pub fn is_python(&self) -> bool {
        matches!(self.runtime, Runtime::Python { .. })
    }

    pub fn toolchain(&self) -> Option<String> {
        match &self.runtime {
            Runtime::Python { python, .. } => Some(format!("Python {}", python.version)),
            Runtime::Other(runnable) => runnable.toolchain.clone(),
            Runtime::Game { .. } => None,
        }
    }

    /// Whether two runs in the same second might behave alike for that reason.
    pub fn may_read_clock(&self) -> bool {
        self.sources.values().any(|file| {
            file.bytes
                .windows(4)
                .any(|word| word.eq_ignore_ascii_case(b"time"))
        })
    }

    pub fn setup(&self, limits: Limits) -> Setup {
        let has_machine = matches!(self.language, Some(Language::Java | Language::JavaScript));
        let limits = if has_machine {
            limits.at_least(&VIRTUAL_MACHINE)
        } else {
            limits
        };
        Setup {
            files: self.files.clone(),
            readable: self.access.readable.clone(),
            limits,
        }
    }

    pub fn launch(
        &self,
        start: &Start,
        host: &dyn Host,
        limits: &Limits,
    ) -> Result<Launch, process::Error> {
        let mut files: Files = start
            .files
            .iter()
            .map(|(name, file)| (self.beside(name), file.clone()))
            .collect();
        let mut launch = match (&start.command, &self.runtime) {
            (Some(words), _) => {
                for name in start.files.keys().filter(|name| command::runs(words, name)) {
                    files
                        .entry(self.beside(name))
                        .and_modify(|file| file.executable = true);
                }
                self.access.launch(words, &start.args)
            }
            (None, Runtime::Python { python, script }) => {
                let source = self
                    .files
                    .get(&self.beside(script))
                    .map_or(&[][..], |file| &file.bytes);
                python.launch(
                    script,
                    source,
                    start,
                    host.work_folder(),
                    host.support_folder(),
                    limits,
                )?
            }
            (None, Runtime::Other(runnable)) => self.access.launch(&runnable.words, &start.args),
            (None, Runtime::Game { executable, mode }) => Launch {
                program: executable.clone(),
                args: ["play", mode, "--seed", &start.seed.to_string()]
                    .map(str::to_owned)
                    .into(),
                ..Launch::default()
            },
        };
        launch.folder = split_path(&self.path).0.to_owned();
        launch.files = files;
        launch.left_out.clone_from(&start.left_out);
        Ok(launch)
    }
}

/// The program's current folder, and the name of its file or package.
pub(super) fn split_path(path: &str) -> (&str, &str) {
    let path = path.trim_end_matches('/');
    path.rsplit_once('/').unwrap_or(("", path))
}

pub(super) fn beside(path: &str, name: &str) -> String {
    match split_path(path).0 {
        "" => name.to_owned(),
        folder => format!("{folder}/{name}"),
    }
}
