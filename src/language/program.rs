//! A program that is ready to run: how to start it, and how to read what it prints.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::python::{self, CallJob, Exception, Message, Python};
use super::{Language, Toolchains};
use crate::outcome::Place;
use crate::process::{Files, Host, Launch, Limits, Setup};
use crate::text::{decode, screen_text};

#[derive(Debug)]
pub struct Program {
    /// The main file, within `files`.
    pub path: String,
    pub notes: Vec<String>,
    files: Files,
    runtime: Runtime,
}

#[derive(Debug)]
enum Runtime {
    Python(Arc<Python>),
    /// Our own executable, playing a mode of the reference game.
    Game {
        executable: PathBuf,
        mode: String,
    },
}

/// All that makes one run differ from another, apart from what is typed.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Start {
    pub seed: u64,
    pub pin: Option<Pin>,
    /// Make these calls in place of running the program.
    pub job: Option<CallJob>,
}

/// A function to wrap, and what its calls return in turn.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Pin {
    pub function: String,
    pub secrets: Vec<serde_json::Value>,
}

/// One turn's output, taken apart.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Printed {
    /// What expectations see: no escape codes and no traceback.
    pub text: String,
    /// As on screen.
    pub shown: String,
    pub crash: Option<Crash>,
    /// The hook's messages, each with the text that came before it.
    pub messages: Vec<(String, Message)>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Crash {
    pub summary: String,
    pub advice: Option<&'static str>,
    pub place: Option<Place>,
    /// Nothing ran, because the source could not be read as a program.
    pub is_syntax: bool,
}

impl Program {
    /// An error is ours: the toolchain is missing.
    pub fn new(language: Language, mut files: Files, path: &str, toolchains: &Toolchains) -> Result<Self, String> {
        let (runtime, notes) = match language {
            Language::Python => (Runtime::Python(toolchains.python()?), python::recode(&mut files)),
        };
        Ok(Self { path: path.to_owned(), notes, files, runtime })
    }

    pub fn reference_game(mode: &str) -> Result<Self, String> {
        let executable =
            std::env::current_exe().map_err(|error| format!("cannot find gradeline's own executable: {error}"))?;
        let runtime = Runtime::Game { executable, mode: mode.to_owned() };
        Ok(Self { path: format!("gradeline play {mode}"), notes: Vec::new(), files: Files::new(), runtime })
    }

    pub fn is_python(&self) -> bool {
        matches!(self.runtime, Runtime::Python(_))
    }

    pub fn toolchain(&self) -> Option<String> {
        match &self.runtime {
            Runtime::Python(python) => Some(format!("Python {}", python.version)),
            Runtime::Game { .. } => None,
        }
    }

    /// Whether two runs in the same second might behave alike for that reason.
    pub fn may_read_clock(&self) -> bool {
        self.files.values().any(|file| file.bytes.windows(4).any(|word| word.eq_ignore_ascii_case(b"time")))
    }

    pub fn setup(&self, limits: Limits) -> Setup {
        let (support, readable) = match &self.runtime {
            Runtime::Python(python) => (python.support.clone(), python.readable.clone()),
            Runtime::Game { executable, .. } => (Files::new(), vec![executable.clone()]),
        };
        Setup { files: self.files.clone(), support, readable, limits }
    }

    pub fn launch(&self, start: &Start, host: &dyn Host, limits: &Limits) -> Launch {
        match &self.runtime {
            Runtime::Python(python) => {
                let (folder, script) = self.path.rsplit_once('/').unwrap_or(("", &self.path));
                let launch = python.launch(script, start, host.work_folder(), host.support_folder(), limits);
                Launch { folder: folder.to_owned(), ..launch }
            }
            Runtime::Game { executable, mode } => Launch {
                program: executable.clone(),
                args: ["play", mode, "--seed", &start.seed.to_string()].map(str::to_owned).into(),
                ..Launch::default()
            },
        }
    }

    pub fn read(&self, output: &[u8], work_folder: &Path) -> Printed {
        // The folder's name differs from run to run, and means nothing to the student.
        let folder = format!("{}{}", work_folder.display(), std::path::MAIN_SEPARATOR);
        let screen = |bytes: &[u8]| screen_text(bytes).replace(&folder, "");
        let mut printed = Printed::default();
        if !self.is_python() {
            printed.text = screen(output);
            printed.shown.clone_from(&printed.text);
            return printed;
        }
        for (bytes, message) in python::split_messages(output) {
            let text = screen(bytes);
            printed.shown.push_str(&python::tidy_tracebacks(&text));
            let text = python::without_tracebacks(&text);
            if printed.crash.is_none() {
                printed.text.push_str(&text);
            }
            match message {
                Some(Message::Crashed(exception)) => printed.crash = Some(self.crash(&exception)),
                Some(message) => printed.messages.push((text, message)),
                None => {}
            }
        }
        printed
    }

    pub fn crash(&self, exception: &Exception) -> Crash {
        let place = exception.file.as_ref().zip(exception.line).and_then(|(file, line)| self.place(file, line));
        Crash {
            summary: exception.summary(),
            advice: exception.advice(),
            place,
            is_syntax: exception.is("SyntaxError"),
        }
    }

    fn place(&self, file: &str, line: usize) -> Option<Place> {
        let source = decode(&self.files.get(file)?.bytes).text;
        let code = source.lines().nth(line.checked_sub(1)?).unwrap_or_default().trim().chars().take(200).collect();
        Some(Place { file: file.to_owned(), line, code })
    }
}
