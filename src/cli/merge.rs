//! `gradeline merge`

use std::path::PathBuf;

use clap::Args;

use super::{Exit, Failure, publish};
use crate::batch::merge;

#[derive(Args)]
pub struct Options {
    /// The --out folder of each `grade --shard I/N`
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    /// The folder for the whole class's results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    publish: publish::PublishOptions,
}

pub fn run(options: &Options) -> Result<Exit, Failure> {
    let settings = options.publish.settings();
    let report = merge::run(
        &options.shards,
        &options.out,
        &settings,
        super::stdout_takes_colour(),
    )?;
    publish::finish(&report)
}
