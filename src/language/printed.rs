//! Takes a program's output apart: its own text, a crash, and our hook's messages.

use std::path::Path;

use super::program::{Program, Runtime};
use super::python::{self, Exception, Message};
use super::{Language, c, java, javascript, traces};
use crate::outcome::Place;
use crate::process::Files;
use crate::text::{decode, screen_text};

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
    pub fn read(&self, output: &[u8], work_folder: &Path) -> Printed {
        // The folder's name differs from run to run, and means nothing to the student.
        let folder = format!("{}{}", work_folder.display(), std::path::MAIN_SEPARATOR);
        if !self.is_python() {
            return self.read_without_hook(&screen_text(output), &folder);
        }
        let mut printed = Printed::default();
        for (bytes, message) in python::split_messages(output) {
            let text = screen_text(bytes).replace(&folder, "");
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

    fn read_without_hook(&self, screen: &str, folder: &str) -> Printed {
        let renamed = if let Runtime::Other(runnable) = &self.runtime {
            &runnable.renamed[..]
        } else {
            &[]
        };
        let locate = |file: &str, line| {
            let file = renamed
                .iter()
                .find(|(name, _)| name == file)
                .map_or(file, |(_, original)| original);
            place(&self.sources, file, line)
                .or_else(|| place(&self.sources, &self.beside(file), line))
        };
        let (start, crash) = match self.language {
            Some(Language::C | Language::Cpp) => c::crash(screen, &locate),
            Some(Language::Java) => java::crash(screen, &locate),
            Some(Language::JavaScript) => javascript::crash(screen, folder, &locate),
            Some(Language::Python) | None => None,
        }
        .unzip();
        let text = python::without_tracebacks(&traces::without_stack_traces(
            &screen[..start.unwrap_or(screen.len())],
        ));
        let tidy = |text: &str| {
            text.replace(&format!("file://{folder}"), "")
                .replace(folder, "")
        };
        let crash = crash.map(|crash| Crash {
            summary: tidy(&crash.summary),
            ..crash
        });
        Printed {
            text: tidy(&text),
            shown: tidy(c::without_report(screen)),
            crash,
            messages: Vec::new(),
        }
    }

    pub fn crash(&self, exception: &Exception) -> Crash {
        let place = exception
            .file
            .as_ref()
            .zip(exception.line)
            .and_then(|(file, line)| place(&self.sources, file, line));
        let is_syntax = exception.is("SyntaxError");
        let is_shell = |place: &Place| {
            place.code.starts_with(">>>") || place.line == 1 && place.code.starts_with("Python 3")
        };
        let advice = match &place {
            Some(place) if is_syntax && is_shell(place) => Some(
                "This was saved from Python's shell. Put only your code in a new file, without the >>> signs.",
            ),
            _ => exception.advice(),
        };
        Crash {
            summary: exception.summary(),
            advice,
            place,
            is_syntax,
        }
    }
}

pub(super) fn place(sources: &Files, file: &str, line: usize) -> Option<Place> {
    let source = decode(&sources.get(file)?.bytes).text;
    let code = source
        .lines()
        .nth(line.checked_sub(1)?)
        .unwrap_or_default()
        .trim()
        .chars()
        .take(200)
        .collect();
    Some(Place {
        file: file.to_owned(),
        line,
        code,
    })
}
