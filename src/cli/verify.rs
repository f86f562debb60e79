//! `gradeline verify`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;

use super::{Exit, Failure, RunOptions, emit};
use crate::author::verify;
use crate::grading::{Grader, learn_from_solution};
use crate::spec::{self, DEFAULT_NAME};
use crate::text::printable;

const SEEDS: u64 = 5;

#[derive(Args)]
pub struct Options {
    /// A built-in spec, a YAML file, or a folder that holds gradeline.yaml
    #[arg(default_value = DEFAULT_NAME)]
    spec: PathBuf,
    #[command(flatten)]
    run: RunOptions,
}

pub fn run(options: &Options) -> Result<Exit, Failure> {
    let written = spec::load(&options.spec, options.run.seed)?;
    super::solution_of(&written)?;
    let (toolchains, sandbox) = (
        options.run.toolchains(),
        options.run.sandbox(written.own_paths),
    );
    let load = |seed| {
        let mut spec = spec::load(&options.spec, seed)?;
        learn_from_solution(&mut spec, &toolchains, &sandbox)?;
        Ok::<_, Failure>(spec)
    };
    let (mut problems, mut slowest) = (Vec::new(), Duration::ZERO);
    for seed in (0..SEEDS).map(|step| options.run.seed.wrapping_add(step)) {
        let (spec, started) = (load(seed)?, Instant::now());
        problems =
            verify::solutions(&Grader::new(&spec, &toolchains, &sandbox)).map_err(Failure::ours)?;
        slowest = slowest.max(started.elapsed());
        if !problems.is_empty() {
            break;
        }
    }
    let solution_passes = section(
        &format!("The solution earns full marks under {SEEDS} seeds"),
        &problems,
    )?;

    let mut spec = load(options.run.seed)?;
    let grader = Grader::new(&spec, &toolchains, &sandbox);
    let empty = verify::empty_program(&grader).map_err(Failure::ours)?;
    let mut passes = section(
        "An empty program earns nothing, so every automatic item can fail",
        &empty,
    )? && solution_passes;
    for sample in &spec.samples {
        let problems = verify::sample(&grader, sample).map_err(Failure::ours)?;
        passes &= section(
            &format!("{} gets the marks declared for it", sample.name),
            &problems,
        )?;
    }
    if solution_passes {
        verify::shorten_limits(&mut spec, slowest);
        report_faults(
            verify::faults(&Grader::new(&spec, &toolchains, &sandbox)).map_err(Failure::ours)?,
        )?;
    }
    emit(
        if passes {
            "\nThe spec passes.\n"
        } else {
            "\nThe spec does not pass.\n"
        },
        None,
    )?;
    Ok(if passes { Exit::Done } else { Exit::FellShort })
}

/// Gives whether the claim holds.
fn section(claim: &str, problems: &[String]) -> Result<bool, Failure> {
    let verdict = if problems.is_empty() {
        "✓"
    } else {
        "✗ Not so:"
    };
    emit(
        &format!("{verdict} {}\n{}", printable(claim), indented(problems)),
        None,
    )
    .map(|()| problems.is_empty())
}

fn report_faults(trial: Option<verify::Trial>) -> Result<(), Failure> {
    let Some(verify::Trial { tried, survivors }) = trial else {
        return emit(
            "- No faults were tried, as there is no Python solution\n",
            None,
        );
    };
    let advice = if survivors.is_empty() {
        ""
    } else {
        ". These keep full marks; add a check for any that should not:"
    };
    emit(
        &format!(
            "- {} of {tried} small faults in the solution lose points{advice}\n{}",
            tried - survivors.len(),
            indented(&survivors)
        ),
        None,
    )
}

fn indented(paragraphs: &[String]) -> String {
    let lines = paragraphs
        .iter()
        .flat_map(|paragraph| paragraph.lines().enumerate());
    lines
        .map(|(at, line)| {
            format!(
                "{}{}\n",
                if at == 0 { "    " } else { "      " },
                printable(line)
            )
        })
        .collect()
}
