//! `gradeline init`

use std::path::{Path, PathBuf};

use clap::Args;

use super::{Exit, Failure, RunOptions, emit};
use crate::author::record::Stage;
use crate::author::{init, write_new};
use crate::grading::NoProgram;
use crate::language::{Build, Language, Program, Recipe, Start};
use crate::process::{Files, Limits};
use crate::spec::{self, DEFAULT_NAME};
use crate::submission::Submission;

#[derive(Args)]
pub struct Options {
    /// Your solution's file or folder, or a built-in spec to copy
    from: PathBuf,
    /// The folder to write in
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
    #[command(flatten)]
    run: RunOptions,
}

pub fn run(options: &Options) -> Result<Exit, Failure> {
    let files = match spec::built_in(&options.from) {
        Some(_) => init::from_built_in(&options.from).map_err(Failure::ours)?,
        None => from_solution(options)?,
    };
    write_new(&options.out, &files).map_err(Failure::usage)?;
    let place = if options.out == Path::new(".") {
        String::new()
    } else {
        format!(" {}", options.out.display())
    };
    let spec = options.out.join(DEFAULT_NAME);
    let next = format!(
        "gradeline record{place}    adds a dialog while you play the solution\n  gradeline verify{place}    tests the spec"
    );
    let copied = if files.keys().any(|name| name.starts_with("solution/")) {
        format!(
            "Copied the solution to {}; from now on, edit that copy.\n",
            options.out.join("solution").display()
        )
    } else {
        String::new()
    };
    emit(
        &format!("{copied}Wrote {}. Next:\n  {next}\n", spec.display()),
        None,
    )
    .map(|()| Exit::Done)
}

fn from_solution(options: &Options) -> Result<Files, Failure> {
    let solution = Solution::open(&options.from, &options.out)?;
    let (sandbox, limits) = (options.run.sandbox(Vec::new()), Limits::default());
    let how = Build {
        toolchains: &options.run.toolchains(),
        sandbox: &sandbox,
        recipe: &Recipe::default(),
        limits: &limits,
        tools: &[],
    };
    let language = Language::of(&solution.main)
        .map_err(|problem| Failure::usage(format!("{problem}; write a spec with `run` by hand")))?;
    let program = Program::build(Some(language), solution.files, &solution.main, &how)
        .map_err(NoProgram::from)?;
    let stage = Stage {
        program: &program,
        sandbox: &sandbox,
        limits,
        start: Start {
            seed: options.run.seed,
            ..Start::default()
        },
    };
    let mut files = init::from_solution(&init::heading(&solution.place, &solution.main), &stage)
        .map_err(Failure::usage)?;
    files.extend(solution.copies);
    Ok(files)
}

/// An instructor's solution, for a spec that is about to be written.
pub struct Solution {
    pub main: String,
    files: Files,
    /// Its path from the spec's folder.
    pub place: String,
    /// What to write there, unless it already lies there.
    pub copies: Files,
}

impl Solution {
    pub fn open(path: &Path, spec_folder: &Path) -> Result<Self, Failure> {
        let submission = Submission::open(path, &[]).map_err(Failure::usage)?;
        let main = match (submission.chosen.clone(), &submission.programs()[..]) {
            (Some(main), _) => main,
            (None, [only]) => only.clone(),
            (None, found) => {
                let message = format!(
                    "`{}` holds {} programs; name the solution's main file",
                    path.display(),
                    found.len()
                );
                return Err(Failure::usage(message));
            }
        };
        let (files, is_one_file) = (submission.files, submission.chosen.is_some());
        let within = path
            .canonicalize()
            .ok()
            .zip(spec_folder.canonicalize().ok());
        let within = within.and_then(|(path, folder)| {
            Some(path.strip_prefix(folder).ok()?.to_str()?.replace('\\', "/"))
        });
        let (place, copies) = match within
            .filter(|place| !place.is_empty() && (path.is_dir() || is_one_file && files.len() == 1))
        {
            Some(place) => (place, Files::new()),
            None if files.len() == 1 => (main.clone(), files.clone()),
            None => (
                "solution".to_owned(),
                files
                    .iter()
                    .map(|(name, file)| (format!("solution/{name}"), file.clone()))
                    .collect(),
            ),
        };
        Ok(Self {
            main,
            files,
            place,
            copies,
        })
    }
}
