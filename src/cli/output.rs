//! Standard output and standard error.

use std::io::{IsTerminal, Write};
use std::path::Path;

use super::Failure;
use crate::report::github;

pub fn in_github_actions() -> bool {
    std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

fn for_the_log(text: &str) -> String {
    if in_github_actions() {
        github::defused(text, " ")
    } else {
        text.to_owned()
    }
}

pub fn warn(message: &str) {
    let lines: Vec<_> = message.lines().map(crate::text::printable).collect();
    // If stderr is gone too, there is nobody left to tell.
    let _ = writeln!(std::io::stderr(), "{}", for_the_log(&lines.join("\n")));
}

pub fn stdout_takes_colour() -> bool {
    let set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty() && value != "0");
    let dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    #[cfg(windows)]
    let _ = colored::control::set_virtual_terminal(true);
    std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && (set("CLICOLOR_FORCE") || std::io::stdout().is_terminal() && !dumb)
}

/// Writes to the file, or else to stdout.
pub fn emit(text: &str, file: Option<&Path>) -> Result<(), Failure> {
    let Some(file) = file else {
        return print(&for_the_log(text));
    };
    let written = file
        .parent()
        .map_or(Ok(()), std::fs::create_dir_all)
        .and_then(|()| std::fs::write(file, text));
    written.map_err(|error| Failure::usage(format!("cannot write `{}`: {error}", file.display())))
}

/// Writes the text as it is. A reader that has stopped listening is no error.
pub fn print(text: &str) -> Result<(), Failure> {
    let mut stdout = std::io::stdout().lock();
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Failure::ours(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}
