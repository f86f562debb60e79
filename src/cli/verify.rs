//! `gradeline verify`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use super::{Exit, Failure, RunOptions, emit};
use crate::author::verify::{self, FaultTrial, Finding, LazyTrial, class};
use crate::batch::{self, PublishSettings};
use crate::spec::{self, DEFAULT_NAME};
use crate::text::printable;
use crate::{author, report};

#[derive(Args)]
pub struct Options {
    /// A built-in spec, a YAML file, or a folder that holds gradeline.yaml
    #[arg(default_value = DEFAULT_NAME)]
    spec: PathBuf,
    /// Test the spec on this class instead: find inputs on which work with full marks differs from the solution
    #[arg(long, value_name = "CLASS")]
    class: Option<PathBuf>,
    /// The results folder of `grade`, in which to keep those findings for the staff pages; its grades stay as they are
    #[arg(long, value_name = "DIR", requires = "class")]
    out: Option<PathBuf>,
    /// How many submissions to run at once [default: one for each core]
    #[arg(long, value_name = "N", requires = "class")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    run: RunOptions,
}

pub fn run(options: &Options) -> Result<Exit, Failure> {
    if let Some(class) = &options.class {
        return run_on_class(options, class);
    }
    let request = verify::Request {
        spec: &options.spec,
        seed: options.run.seed,
        toolchains: &options.run.toolchains(),
        sandbox: &|private| options.run.sandbox(private),
    };
    let passes = verify::run(&request, &mut |finding| match finding {
        Finding::Claim(claim, problems) => report_claim(&claim, problems),
        Finding::Advice(advice) => emit(&format!("- {}\n", printable(&advice)), None),
        Finding::Lazy(trial) => report_lazy(trial),
        Finding::Faults(trial) => report_faults(trial),
    })?;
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

fn run_on_class(options: &Options, class: &Path) -> Result<Exit, Failure> {
    author::first_solution(&spec::load(&options.spec, options.run.seed)?)?;
    let scratch = tempfile::tempdir()
        .map_err(|error| Failure::ours(format!("cannot make a temporary folder: {error}")))?;
    let request = batch::grade::Request {
        spec: &options.spec,
        class,
        out: options.out.as_deref().unwrap_or(scratch.path()),
        regrade: &[],
        jobs: options.jobs.map_or_else(super::cores, usize::from),
        shard: None,
        publish: &PublishSettings::default(),
        flags: &options.run.flags(),
        toolchains: &options.run.toolchains(),
        find_flaws: verify::too_many_outcomes,
        colour: false,
    };
    let audited = batch::audit::run(
        &request,
        options.out.is_some(),
        &|grader, class, results| {
            let progress = Bar(ProgressBar::new_spinner());
            progress.0.enable_steady_tick(Duration::from_millis(200));
            let request = class::Request {
                spec: &options.spec,
                grader,
                class,
                results,
                progress: &progress,
            };
            let audit = class::run(&request);
            progress.0.finish_and_clear();
            audit.map_err(|error| match error {
                author::Error::Usage(problem) => batch::Error::Usage(problem),
                author::Error::Machine(problem) => batch::Error::Machine(problem),
                author::Error::Spec(error) => error.into(),
            })
        },
    )?;
    let place = match &audited.written[..] {
        [] => "To see this on the staff pages, add --out with the results folder of `grade`."
            .to_owned(),
        [file] => format!(
            "Stored in {}. The next `grade` shows it on the class's page.",
            file.display()
        ),
        [file, page, ..] => format!(
            "Stored in {}, and shown in {}.",
            file.display(),
            page.display()
        ),
    };
    emit(
        &format!(
            "{}{}\n",
            report::audit::text(&audited.audit),
            printable(&place)
        ),
        None,
    )?;
    Ok(Exit::Done)
}

struct Bar(ProgressBar);

impl class::Progress for Bar {
    fn begin(&self, stage: &str, length: Option<usize>) {
        let template = match length {
            Some(_) => "{msg} {bar:40} {pos}/{len}, {eta} left",
            None => "{spinner} {msg}, {elapsed}",
        };
        let style = ProgressStyle::with_template(template);
        self.0
            .set_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
        self.0.reset();
        self.0.set_length(length.unwrap_or_default() as u64);
        self.0.set_message(printable(stage).to_string());
    }

    fn step(&self) {
        self.0.inc(1);
    }
}

fn report_claim(claim: &str, problems: &[String]) -> Result<(), Failure> {
    let verdict = if problems.is_empty() {
        "✓"
    } else {
        "✗ Not so:"
    };
    emit(
        &format!("{verdict} {}\n{}", printable(claim), indented(problems)),
        None,
    )
}

fn report_lazy(trial: LazyTrial) -> Result<(), Failure> {
    let LazyTrial {
        habit,
        earned,
        possible,
        details,
    } = trial;
    emit(
        &format!(
            "- A program that {habit} earns {earned} of the dialogs' {possible} points\n{}",
            indented(&details)
        ),
        None,
    )
}

fn report_faults(trial: Option<FaultTrial>) -> Result<(), Failure> {
    let Some(FaultTrial {
        tried,
        unbuilt,
        survivors,
    }) = trial
    else {
        return emit(
            "- No faults were tried, as no solution has source code in a language that gradeline reads\n",
            None,
        );
    };
    let unbuilt = match unbuilt {
        0 => String::new(),
        count => format!(" ({count} more did not compile)"),
    };
    let advice = if survivors.is_empty() {
        ""
    } else {
        ". These keep full marks; add a check for any that should not:"
    };
    emit(
        &format!(
            "- {} of {tried} small faults in the solution lose points{unbuilt}{advice}\n{}",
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
