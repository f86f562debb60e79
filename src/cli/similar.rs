//! `gradeline similar`

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::{Exit, Failure, emit, warn};
use crate::batch::similar;

#[derive(Args)]
pub struct Options {
    /// A folder of submissions, or the zip that the LMS gave you
    class: PathBuf,
    /// Code that everyone was given, which then counts for nothing; may be repeated
    #[arg(long, value_name = "PATH")]
    starter: Vec<PathBuf>,
    /// An earlier term's class, to compare this one with; may be repeated
    #[arg(long, value_name = "CLASS")]
    archive: Vec<PathBuf>,
    /// List every pair, not only the close ones
    #[arg(long)]
    all: bool,
    /// The form of the report
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Write the report to this file
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Html,
}

pub fn run(options: &Options) -> Result<Exit, Failure> {
    let ranking = similar::run(&similar::Request {
        class: &options.class,
        starters: &options.starter,
        archives: &options.archive,
        list_all: options.all,
        output: options.output.as_ref(),
    })?;
    for note in &ranking.notes {
        warn(&format!("note: {note}"));
    }
    let text = match options.format {
        Format::Text => ranking.table(),
        Format::Json => ranking.json(),
        Format::Html => ranking.page(),
    };
    emit(&text, options.output.as_deref())?;
    Ok(Exit::Done)
}
