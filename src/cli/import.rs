//! `gradeline import`

use std::path::PathBuf;

use clap::Args;

use super::init::Solution;
use super::{Exit, Failure, emit, stdout_takes_colour};
use crate::author::{import, init, write_new, yaml};
use crate::report::Summary;
use crate::spec::{self, DEFAULT_NAME};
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
    let imported = import::read(&options.tests).map_err(Failure::usage)?;
    let mut files = imported.files.clone();
    let heading = match &options.solution {
        Some(path) => {
            let solution = Solution::open(path, &options.out)?;
            files.extend(solution.copies);
            init::heading(&solution.place, &solution.main)
        }
        None => {
            let names = imported
                .program
                .as_deref()
                .unwrap_or("*.py, *.java, *.cpp, *.c, *.js")
                .split(", ");
            format!(
                "format: 1\ntitle: Assignment\nprogram: [{}]\n",
                Vec::from_iter(names.map(yaml::quoted)).join(", ")
            )
        }
    };
    write_new(
        &options.out,
        &init::with_schema(files, &(heading + "\n" + &imported.rubric())),
    )
    .map_err(Failure::usage)?;
    let spec = options.out.join(DEFAULT_NAME);
    let mut summary = Summary::new(stdout_takes_colour());
    summary.heading(&format!(
        "Wrote {}, with {}",
        spec.display(),
        counted(imported.count(), "test", "tests")
    ));
    summary.list("Not carried over", &imported.left_out);
    summary.list("Where verdicts may differ", &imported.differences);
    emit(summary.text(), None)?;
    spec::load(&spec, crate::grading::DEFAULT_SEED)?;
    Ok(Exit::Done)
}
