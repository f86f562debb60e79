//! `gradeline grade`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use super::{Exit, Failure, RunOptions, publish};
use crate::author::verify;
use crate::batch::grade;
use crate::batch::shard::Shard;

#[derive(Args)]
pub struct Options {
    /// A built-in spec, a YAML file, or a folder that holds gradeline.yaml
    spec: PathBuf,
    /// A folder of submissions, or the zip that the LMS gave you
    class: PathBuf,
    /// The folder for the results; run again with the same one to grade only what has changed
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Grade this submission again, and keep everyone else's result; may be repeated
    #[arg(long, value_name = "ID")]
    regrade: Vec<String>,
    /// How many submissions to grade at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Grade only the Ith of N shares of the class, for `merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    run: RunOptions,
    #[command(flatten)]
    publish: publish::PublishOptions,
}

pub fn run(options: &Options) -> Result<Exit, Failure> {
    let report = grade::run(&grade::Request {
        spec: &options.spec,
        class: &options.class,
        out: &options.out,
        regrade: &options.regrade,
        jobs: options.jobs.map_or_else(super::cores, usize::from),
        shard: options.shard,
        publish: &options.publish.settings(),
        flags: &options.run.flags(),
        toolchains: &options.run.toolchains(),
        find_flaws: verify::too_many_outcomes,
        colour: super::stdout_takes_colour(),
    })?;
    publish::finish(&report)
}
