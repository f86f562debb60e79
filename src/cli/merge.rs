//! `gradeline merge`

use std::path::PathBuf;

use clap::Args;

use super::{Exit, Failure, publish};
use crate::batch::merge::Shards;
use crate::report::Summary;
use crate::text::counted;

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
    if options
        .shards
        .iter()
        .any(|shard| super::is_same_place(shard, &options.out))
    {
        return Err(Failure::usage(
            "--out is also named as a shard; give the merged results a folder of their own",
        ));
    }
    let shards = Shards::open(&options.shards)?;
    let whole = &shards.whole;
    let publisher = options
        .publish
        .read(&shards.students, whole.lms, &whole.title, &whole.download)
        .map_err(Failure::usage)?;
    let mut folder = publisher.open_folder(&options.out)?;
    shards.copy_into(&folder)?;

    let mut summary = Summary::new(super::stdout_takes_colour());
    let (count, parts) = (shards.students.len(), options.shards.len());
    let (count, parts) = (
        counted(count, "submission", "submissions"),
        counted(parts, "shard", "shards"),
    );
    summary.heading(&format!(
        "{}: {count} from {}, in {parts}",
        whole.title, whole.lms
    ));
    summary.list("About the download", &whole.notes);
    publisher.publish(&mut folder, summary)
}
