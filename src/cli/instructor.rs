//! Who plays the solution in `gradeline record`.

use std::io::IsTerminal;

use super::emit;
use crate::author::record::{Player, Script};
use crate::process::Input;
use crate::text::printable;

/// The instructor at the terminal, or their file of inputs.
pub struct Instructor(pub Option<Script>);

impl Player for Instructor {
    fn show(&mut self, printed: &str) {
        let _ = emit(
            &printed
                .split('\n')
                .map(|line| printable(&line.replace('\t', "    ")))
                .collect::<Vec<_>>()
                .join("\n"),
            None,
        );
    }

    fn answer(&mut self) -> Option<Input> {
        let input = self.0.as_mut().map_or_else(
            || Some(typed_line().map_or(Input::EndOfFile, Input::Line)),
            Script::answer,
        )?;
        match &input {
            Input::Line(_) if self.0.is_none() && std::io::stdin().is_terminal() => {}
            Input::Line(line) => self.show(&format!("{line}\n")),
            Input::EndOfFile => self.show("\n"),
        }
        Some(input)
    }
}

fn typed_line() -> Option<String> {
    let mut line = String::new();
    (std::io::stdin().read_line(&mut line).ok()? > 0)
        .then(|| line.trim_end_matches(['\r', '\n']).to_owned())
}
