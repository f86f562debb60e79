//! `gradeline review`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use super::{Exit, Failure, emit, warn};
use crate::review::Review;

#[derive(Args)]
pub struct Options {
    /// The --out folder of `grade` or `merge`
    out: PathBuf,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    /// The port on 127.0.0.1, as for an SSH tunnel [default: the last one, or any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// How many submissions to grade at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

pub fn run(options: &Options) -> Result<Exit, Failure> {
    let review = Review::open(&options.out, options.port)?;
    emit(
        &format!(
            "Review the class at {}\nEach decision is saved as you make it. Press Ctrl-C when you are done.\n",
            review.address()
        ),
        None,
    )?;
    if !options.no_open && open::that_detached(review.invitation()).is_err() {
        warn("No browser could be started, so open that address yourself.");
    }
    review.serve(options.jobs.map_or_else(super::cores, usize::from));
    Ok(Exit::Done)
}
