//! The program that `verify` grades as a lazy student's. It is no command for people.

use clap::Args;

use super::{Exit, Failure, emit};

#[derive(Args)]
pub struct Options {
    /// What to print at the start, and then after each line of input
    turns: Vec<String>,
}

pub fn run(options: &Options) -> Result<Exit, Failure> {
    let mut input = std::io::stdin().lines();
    let mut has_input = true;
    for (index, text) in options.turns.iter().enumerate() {
        has_input = has_input && (index == 0 || input.next().is_some());
        emit(text, None)?;
    }
    Ok(Exit::Done)
}
