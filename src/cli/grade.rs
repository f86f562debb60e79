//! `gradeline grade`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use super::{Exit, Failure, RunOptions, publish};
use crate::batch::shard::{Shard, Share};
use crate::batch::{Batch, Roster};
use crate::grading::{Grader, learn_from_solution};
use crate::lms::Class;
use crate::report::Summary;
use crate::spec;
use crate::text::counted;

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
    if options.shard.is_some() && options.publish.needs_whole_class() {
        return Err(Failure::usage(
            "--marks, --gradebook and --due are about the whole class; give them to `gradeline merge`, not to a shard",
        ));
    }
    let mut spec = spec::load(&options.spec, options.run.seed)?;
    let not_work: Vec<_> = spec
        .own_paths
        .iter()
        .chain([&options.out])
        .chain(options.publish.inputs())
        .cloned()
        .collect();
    let mut class = Class::open(&options.class, &not_work).map_err(Failure::usage)?;
    let download = options
        .class
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let share = options
        .shard
        .map(|shard| Share::take(shard, &mut class, &spec, &download));
    let publisher = options
        .publish
        .read(&class.students, class.lms, &spec.title, &download)
        .map_err(Failure::usage)?;
    let chosen = options.chosen(&class)?;
    if super::is_same_place(&options.out, &options.class) {
        return Err(Failure::usage(
            "--out is the class's own folder; give the results a folder of their own",
        ));
    }
    let mut folder = publisher.open_folder(&options.out)?;
    let sandbox = options.run.sandbox(
        not_work
            .into_iter()
            .chain([options.class.clone()])
            .collect(),
    );
    if let Some(why) = sandbox
        .why_not_confined()
        .filter(|_| !options.run.no_sandbox)
    {
        return Err(Failure::ours(format!(
            "{why}\nStudents' programs could read your files and each other's. To grade all the same, add --no-sandbox."
        )));
    }
    let toolchains = options.run.toolchains();
    let jobs = options
        .jobs
        .map_or_else(super::cores, usize::from)
        .min(class.students.len())
        .max(1);
    let grader = Grader::new(&spec, &toolchains, &sandbox);
    let plan = Batch {
        grader: &grader,
        class: &class,
        folder: &folder,
        jobs,
    }
    .plan(&chosen)?;
    if !plan.to_grade.is_empty() {
        learn_from_solution(&mut spec, &toolchains, &sandbox)?;
        let grader = Grader::new(&spec, &toolchains, &sandbox);
        Batch {
            grader: &grader,
            class: &class,
            folder: &folder,
            jobs,
        }
        .grade(&plan)?;
    }
    if share.is_some() {
        folder.memory.share = share;
        folder.save()?;
    }

    let mut summary = Summary::new(super::stdout_takes_colour());
    let (count, graded) = (class.students.len(), plan.to_grade.len());
    let shard = options
        .shard
        .map(|shard| format!(", shard {shard}"))
        .unwrap_or_default();
    summary.heading(&format!(
        "{}{shard}: {} from {}; {graded} graded now, {} unchanged",
        spec.title,
        counted(count, "submission", "submissions"),
        class.lms,
        count - graded
    ));
    if plan.kept_stale > 0 {
        summary.line(&format!(
            "{} of those are out of date; a run without --regrade grades them again.",
            plan.kept_stale
        ));
    }
    summary.list("About the download", &class.notes);
    publisher.publish(&mut folder, summary)
}

impl Options {
    fn chosen(&self, class: &Class) -> Result<Vec<usize>, Failure> {
        let roster = Roster::new(&class.students);
        let chosen: Result<std::collections::BTreeSet<_>, _> =
            self.regrade.iter().map(|id| roster.find(id)).collect();
        chosen.map(Vec::from_iter).map_err(Failure::usage)
    }
}
