//! `gradeline import`

use std::path::PathBuf;

use clap::Args;

use super::{Exit, Failure, emit, stdout_takes_colour};
use crate::author::import::convert::{self, Converted};
use crate::report::Summary;
use crate::text::counted;

#[derive(Args)]
pub struct Options {
    /// A folder of .in and .out or .ans pairs, a GitHub Classroom autograding.json, or a VPL cases file
    tests: PathBuf,
    /// Your solution, which also tells the language [default: any language]
    #[arg(long, value_name = "PATH")]
    solution: Option<PathBuf>,
    /// The folder to write in
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
}

pub fn run(options: &Options) -> Result<Exit, Failure> {
    let Converted {
        spec,
        imported,
        mistake,
    } = convert::run(&options.tests, options.solution.as_deref(), &options.out)?;
    let mut summary = Summary::new(stdout_takes_colour());
    summary.heading(&format!(
        "Wrote {}, with {}",
        spec.display(),
        counted(imported.count(), "test", "tests")
    ));
    summary.list("Not carried over", &imported.left_out);
    summary.list("Where verdicts may differ", &imported.differences);
    emit(summary.text(), None)?;
    match mistake {
        Some(mistake) => Err(mistake.into()),
        None => Ok(Exit::Done),
    }
}
