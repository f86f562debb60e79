//! `gradeline play`

use clap::Args;

use super::game::StartOptions;
use super::{Exit, Failure};
use crate::game::{Rules, play};

#[derive(Args)]
pub struct Options {
    /// mindnumber, easy, normal, hard, or a mode of --modes
    #[arg(default_value = Rules::names()[0])]
    mode: String,
    #[command(flatten)]
    start: StartOptions,
}

pub fn run(options: &Options) -> Result<Exit, Failure> {
    let game = options.start.start(&options.mode)?;
    match play(
        game.rules(),
        game.answer(),
        std::io::stdin().lock(),
        std::io::stdout().lock(),
    ) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(Failure::ours(error)),
        _ => Ok(Exit::Done),
    }
}
