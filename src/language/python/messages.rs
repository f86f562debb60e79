//! What we tell the hook, and what it tells us from inside the program's output.

use serde::{Deserialize, Serialize};

const OPEN: &[u8] = b"\x1b]7717;";
const CLOSE: u8 = 0x07;
const TOO_MANY_PROCESSES: &str =
    "It started too many processes or threads. Look for a loop that starts them.";

#[derive(Debug, Clone, PartialEq, Hash, Serialize)]
pub struct CallJob {
    pub calls: Vec<CallRequest>,
    /// Each function's name, and the others that will do.
    pub aliases: Vec<(String, Vec<String>)>,
    /// Skip the file's top-level statements that are not definitions.
    pub definitions_only: bool,
}

#[derive(Debug, Clone, PartialEq, Hash, Serialize)]
pub struct CallRequest {
    pub setup: Option<String>,
    pub code: String,
    pub times: u32,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Message {
    /// The pinned function was called; false if its real result is of another type than the secret.
    Pinned(bool),
    Crashed(Exception),
    /// The program asked to sleep past its time limit.
    Overslept(()),
    Loaded(Loaded),
    Called(CallReport),
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Exception {
    /// Its type, then that type's ancestors.
    pub kinds: Vec<String>,
    pub message: String,
    pub file: Option<String>,
    pub line: Option<usize>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
pub struct Loaded {
    pub functions: Vec<String>,
    pub error: Option<Exception>,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct CallReport {
    pub values: Vec<Returned>,
    pub error: Option<Exception>,
    /// Since the process began.
    pub seconds: f64,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Returned {
    pub json: String,
    /// As Python would write it.
    pub shown: String,
}

impl Exception {
    pub fn kind(&self) -> &str {
        self.kinds.first().map_or("Exception", String::as_str)
    }

    pub fn is(&self, kind: &str) -> bool {
        self.kinds.iter().any(|own| own == kind)
    }

    pub fn summary(&self) -> String {
        if self.message.is_empty() {
            self.kind().to_owned()
        } else {
            format!("{}: {}", self.kind(), self.message)
        }
    }

    /// What this kind of exception usually means, for a beginner.
    pub fn advice(&self) -> Option<&'static str> {
        Some(match self.kind() {
            "IndentationError" | "TabError" => {
                "Line up this line and the one above with their blocks, and do not mix tabs and spaces."
            }
            "SyntaxError" => self.advice_on_syntax(),
            "NameError" if self.message.contains("raw_input") => {
                "That is Python 2. In Python 3, use input()."
            }
            "NameError" => {
                "Check the spelling, and that the name is imported or given a value before this line."
            }
            "ImportError" | "AttributeError" if self.message.contains("circular import") => {
                "If a file of yours has the name of a module that you import, rename that file."
            }
            "UnboundLocalError" => "Give the variable a value in this function, before this line.",
            "ValueError" if self.message.contains("int()") || self.message.contains("to float") => {
                "int() and float() fail on text that is not a number."
            }
            "TypeError" if self.message.contains("concatenate") => {
                "Use str() or an f-string to put a number into text."
            }
            "TypeError" if self.message.contains("NoneType") => {
                "A function without `return` gives None."
            }
            "IndexError" => "An index goes from 0 to one less than the length.",
            "KeyError" => "Test with `in` before you look up a key that may be absent.",
            "ModuleNotFoundError" => "Check the spelling, and hand in every file that you import.",
            "RecursionError" => {
                "A function keeps calling itself: check the case that should stop it."
            }
            "MemoryError" => {
                "It ran out of memory. Look for a list or a string that grows without end."
            }
            "RuntimeError" if self.message.contains("start new thread") => TOO_MANY_PROCESSES,
            _ if self.is("OSError") => return self.advice_on_refusal(),
            _ => return None,
        })
    }

    fn advice_on_syntax(&self) -> &'static str {
        let says = |text| self.message.contains(text);
        if says("non-printable") {
            "The line holds an invisible character, as text from a web page may. Delete the line and type it again."
        } else if says("invalid character") {
            "That character may come from a word processor or a web page. Type it again, with straight quotes."
        } else if says("line continuation") && self.line == Some(1) {
            "If this file was saved as rich text, save it again as plain text."
        } else if says("Missing parentheses") {
            "That is Python 2. In Python 3, write print(...)."
        } else if says("'=='") {
            "One = gives a variable its value; two compare."
        } else if says("outside") {
            "Indent this line, so that it lies inside its function or loop."
        } else {
            "Look at this line and the one above for a missing colon, bracket or quote."
        }
    }

    /// How the sandbox's limits look from inside.
    fn advice_on_refusal(&self) -> Option<&'static str> {
        let says = |texts: &[&str]| texts.iter().any(|text| self.message.contains(text));
        Some(if says(&["No space left", "File too large"]) {
            "It wrote more to files than is allowed. Look for a loop that writes without end."
        } else if says(&["Cannot allocate memory"]) {
            "It asked for more memory than is allowed."
        } else if self.is("BlockingIOError") {
            TOO_MANY_PROCESSES
        } else if self.is("gaierror") || says(&["Network is unreachable", "urlopen error"]) {
            "Programs are graded without a network."
        } else if self.is("PermissionError")
            || self.is("FileNotFoundError")
            || says(&["Read-only file system"])
        {
            "A program can use only the files in its own folder. Name a file without a folder, and hand it in too."
        } else {
            return None;
        })
    }
}

/// Each message with the output before it, and last the output after them all.
pub fn split_messages(mut output: &[u8]) -> Vec<(&[u8], Option<Message>)> {
    let mut parts = Vec::new();
    while let Some(open) = output.windows(OPEN.len()).position(|window| window == OPEN) {
        let (before, body) = (&output[..open], &output[open + OPEN.len()..]);
        let close = body
            .iter()
            .position(|&byte| byte == CLOSE)
            .unwrap_or(body.len());
        parts.push((before, serde_json::from_slice(&body[..close]).ok()));
        output = body.get(close + 1..).unwrap_or_default();
    }
    parts.push((output, None));
    parts
}
