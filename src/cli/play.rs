//! `gradeline play`

use clap::Args;

use super::{Exit, Failure};
use crate::game::{self, Rules};
use crate::spec::suggestion;

#[derive(Args)]
pub struct Options {
    /// Which game to play
    #[arg(default_value = Rules::names()[0])]
    mode: String,
    /// Draw the secret from this seed [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Play against this secret
    #[arg(long, value_name = "S")]
    secret: Option<String>,
}

pub fn run(options: &Options) -> Result<Exit, Failure> {
    let mode = &options.mode;
    let unknown =
        || Failure::usage(format!("there is no mode `{mode}`; {}", suggestion(mode, Rules::names().iter().copied())));
    let rules = Rules::named(mode).ok_or_else(unknown)?;
    let secret = options.secret.clone().unwrap_or_else(|| rules.draw(options.seed.unwrap_or_else(rand::random)));
    rules.check_secret(&secret).map_err(Failure::usage)?;
    match game::play(&rules, &secret, std::io::stdin().lock(), std::io::stdout().lock()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(Failure::ours(error)),
        _ => Ok(Exit::Done),
    }
}
