//! `gradeline grade`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use super::{Exit, Failure, RunOptions};
use crate::batch::publish::{self, Export};
use crate::batch::{Batch, OutFolder};
use crate::grading::{Grader, learn_from_solution};
use crate::language::Toolchains;
use crate::lms::{Class, Gradebook, Mapping};
use crate::outcome::Status;
use crate::report::Summary;
use crate::spec::{self, Spec};

#[derive(Args)]
pub struct Options {
    /// A built-in spec, a YAML file, or a folder that holds gradeline.yaml
    spec: PathBuf,
    /// A folder of submissions, or the zip that the LMS gave you
    class: PathBuf,
    /// The folder for the results; run again with the same one to grade only what has changed
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Fill in a copy of this gradebook export, ready to upload
    #[arg(long, value_name = "EXPORT.csv")]
    gradebook: Option<PathBuf>,
    /// The export's column to fill, if it has several
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    column: Option<String>,
    /// A CSV of submission,student for those who cannot be matched to the export
    #[arg(long, value_name = "FILE", requires = "gradebook")]
    students: Option<PathBuf>,
    /// How many submissions to grade at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    run: RunOptions,
}

pub fn run(options: &Options) -> Result<Exit, Failure> {
    let mut spec = spec::load(&options.spec, options.run.seed)?;
    let export = options.export(&spec)?;
    let not_work: Vec<_> = spec.own_paths.iter().chain([&options.out]).chain(options.inputs()).cloned().collect();
    let class = Class::open(&options.class, &not_work).map_err(Failure::usage)?;
    let mut folder = options.open_folder()?;
    publish::claim_names(&mut folder, export.as_ref())?;
    let sandbox = options.run.sandbox(not_work.into_iter().chain([options.class.clone()]).collect());
    if let Some(why) = sandbox.why_not_confined().filter(|_| !options.run.no_sandbox) {
        return Err(Failure::ours(format!(
            "{why}\nStudents' programs could read your files and each other's. To grade all the same, add --no-sandbox."
        )));
    }
    let toolchains = Toolchains::new(options.run.python.clone());
    learn_from_solution(&mut spec, &toolchains, &sandbox)?;
    let grader = Grader { spec: &spec, toolchains: &toolchains, sandbox: &sandbox, only: &[], workers: 1 };
    let jobs = options.jobs.map_or_else(super::cores, usize::from).min(class.students.len());
    let graded = Batch { grader: &grader, class: &class, folder: &folder, jobs }.run()?;
    let overview = publish::results(&folder, &class.students)?;

    let mut summary = Summary::new(super::stdout_takes_colour());
    let count = class.students.len();
    summary.heading(&format!(
        "{}: {count} submissions from {}; {graded} graded now, {} unchanged",
        spec.title,
        class.lms,
        count - graded
    ));
    summary.list("About the download", &class.notes);
    summary.class(&overview);
    let mut written = vec![(publish::GRADEBOOK.to_owned(), "a column for each item".to_owned())];
    if let Some(export) = &export {
        let filled = publish::upload(&folder, export, class.lms, &overview)?;
        summary.upload(&filled);
        let (lms, column) = (export.gradebook.lms(), export.gradebook.column_name());
        written.push((export.file_name(), format!("upload this to {lms}: {} grades in \"{column}\"", filled.filled)));
    }
    summary.heading("Written");
    written.iter().for_each(|(name, what)| summary.line(&format!("{}: {what}", folder.path(name).display())));
    super::emit(summary.text(), None)?;
    Ok(if overview.rows.iter().any(|row| row.status == Status::NotGraded) { Exit::NotGraded } else { Exit::Done })
}

impl Options {
    /// The instructor's own files.
    fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.gradebook.iter().chain(&self.students)
    }

    fn export(&self, spec: &Spec) -> Result<Option<Export>, Failure> {
        let Some(path) = &self.gradebook else { return Ok(None) };
        let download = self.class.file_name().unwrap_or_default().to_string_lossy();
        let gradebook =
            Gradebook::read(path, self.column.as_deref(), &spec.title, &download).map_err(Failure::usage)?;
        let mapping = self.students.as_deref().map(Mapping::read).transpose().map_err(Failure::usage)?;
        Ok(Some(Export { gradebook, mapping: mapping.unwrap_or_default() }))
    }

    fn open_folder(&self) -> Result<OutFolder, Failure> {
        let real = |path: &PathBuf| path.canonicalize().ok();
        if real(&self.out).is_some_and(|out| Some(out) == real(&self.class)) {
            return Err(Failure::usage("--out is the class's own folder; give the results a folder of their own"));
        }
        let folder = OutFolder::open(&self.out)?;
        match self.inputs().find(|input| folder.wrote(input)) {
            Some(input) => Err(Failure::usage(format!(
                "`{}` is a file that gradeline writes anew; use a copy under another name",
                input.display()
            ))),
            None => Ok(folder),
        }
    }
}
