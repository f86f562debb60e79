//! `gradeline game`, and the options that it shares with `play`.

use std::io::{IsTerminal, Read};
use std::path::PathBuf;

use clap::{Args, Subcommand};
use serde::Serialize;

use super::{Exit, Failure, emit};
use crate::game::{Feedback, Game, Modes};
use crate::text::decode;

const MOST_MEGABYTES: u64 = 1;

#[derive(Args)]
pub struct Options {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Start a game, and print it as JSON
    New {
        /// easy, normal, hard, or a mode of --modes
        #[arg(default_value = "normal")]
        mode: String,
        #[command(flatten)]
        start: StartOptions,
    },
    /// Read a saved game from standard input, and print it after one guess, with the bulls and cows
    Guess {
        /// The guess, as 1234 or 1 2 3 4
        #[arg(required = true, allow_negative_numbers = true)]
        digits: Vec<String>,
        #[command(flatten)]
        modes: ModesOption,
    },
}

#[derive(Args)]
pub struct StartOptions {
    /// Draw the secret from this seed [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Play against this secret
    #[arg(long, value_name = "S")]
    secret: Option<String>,
    #[command(flatten)]
    modes: ModesOption,
}

impl StartOptions {
    pub fn start(&self, mode: &str) -> Result<Game, Failure> {
        let modes = self.modes.load()?;
        let game = match (&self.secret, self.seed) {
            (Some(secret), _) => Game::with_answer(&modes, mode, secret),
            (None, Some(seed)) => modes
                .rules(mode)
                .and_then(|rules| Game::with_answer(&modes, mode, &rules.draw(seed))),
            (None, None) => Game::new(&modes, mode),
        };
        game.map_err(Failure::usage)
    }
}

#[derive(Args)]
struct ModesOption {
    /// A YAML file of more modes, each like `crazy: {digits: 10, guesses: 12}`
    #[arg(long, value_name = "FILE")]
    modes: Option<PathBuf>,
}

impl ModesOption {
    fn load(&self) -> Result<Modes, Failure> {
        let Some(path) = &self.modes else {
            return Ok(Modes::default());
        };
        let name = format!("the modes file `{}`", path.display());
        let yaml = std::fs::File::open(path)
            .and_then(read_text)
            .map_err(|error| unreadable(&name, &error))?;
        Modes::from_yaml(&yaml).map_err(|error| Failure::usage(format!("in {name}: {error}")))
    }
}

/// A saved game with more fields, so that it can be the input of the next guess.
#[derive(Serialize)]
struct Turn {
    #[serde(flatten)]
    game: serde_json::Value,
    #[serde(flatten)]
    feedback: Feedback,
}

pub fn run(options: &Options) -> Result<Exit, Failure> {
    let json = match &options.action {
        Action::New { mode, start } => start.start(mode)?.save(),
        Action::Guess { digits, modes } => {
            let mut game = Game::load(&modes.load()?, &saved_game()?).map_err(Failure::usage)?;
            let feedback = game.guess(&digits.join(" ")).map_err(Failure::usage)?;
            serde_json::to_string(&Turn {
                game: game.to_json(),
                feedback,
            })
            .map_err(Failure::ours)?
        }
    };
    emit(&format!("{json}\n"), None)?;
    Ok(Exit::Done)
}

fn saved_game() -> Result<String, Failure> {
    if std::io::stdin().is_terminal() {
        return Err(Failure::usage(
            "give the saved game on standard input, as in `gradeline game guess 1234 < game.json`",
        ));
    }
    read_text(std::io::stdin().lock()).map_err(|error| unreadable("the saved game", &error))
}

fn read_text(source: impl Read) -> std::io::Result<String> {
    Ok(decode(&crate::text::bounded::read_all(source, MOST_MEGABYTES)?).text)
}

fn unreadable(name: &str, error: &std::io::Error) -> Failure {
    Failure::usage(format!("cannot read {name}: {error}"))
}
