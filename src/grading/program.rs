//! From a submission to a program that can be run.

use super::Grader;
use crate::language::{Build, Language, Program, Unbuilt};
use crate::outcome::Finding;
use crate::spec::{Kind, Solution};
use crate::submission::{Found, Submission};

/// Why there is nothing to run.
pub enum NoProgram {
    /// No file, or one that does not compile: a graded zero.
    Students(Box<Finding>),
    /// A person must choose.
    Unclear(String),
    Ours(String),
}

impl From<Unbuilt> for NoProgram {
    fn from(unbuilt: Unbuilt) -> Self {
        match unbuilt {
            Unbuilt::Student(finding) => Self::Students(finding),
            Unbuilt::Ours(problem) => Self::Ours(problem),
        }
    }
}

impl Grader<'_> {
    pub(super) fn program_of(
        &self,
        submission: &Submission,
        notes: &mut Vec<String>,
    ) -> Result<Program, NoProgram> {
        let wanted = self.spec.program.join(" or ");
        let path = match self.find_program(submission) {
            Found::One { path, note } => {
                notes.extend(note);
                path
            }
            Found::Several(paths) => {
                let paths = paths.join(", ");
                return Err(NoProgram::Unclear(format!(
                    "Several files could be {wanted}: {paths}. Remove the others, or give `check` the one to grade."
                )));
            }
            Found::None => {
                let names: Vec<_> = submission
                    .files
                    .keys()
                    .take(10)
                    .map(String::as_str)
                    .collect();
                let found = if names.is_empty() {
                    "There are no files".to_owned()
                } else {
                    format!("We found only {}", names.join(", "))
                };
                let message = format!(
                    "There is no {wanted} to run.\n{found}. Check the file's name, and that you handed it in."
                );
                return Err(NoProgram::Students(Box::new(Finding::root_cause(message))));
            }
        };
        let tools = self.tools();
        let how = Build {
            toolchains: self.toolchains,
            sandbox: self.sandbox,
            recipe: &self.spec.recipe,
            limits: &self.spec.limits,
            tools: &tools,
        };
        Ok(Program::build(
            self.language_of(&path),
            submission.files.clone(),
            &path,
            &how,
        )?)
    }

    pub fn solution_program(&self, solution: &Solution) -> Result<Program, NoProgram> {
        match solution {
            Solution::Game(mode) => Program::reference_game(mode).map_err(NoProgram::Ours),
            Solution::Files { name, files } => {
                self.program_of(&Submission::of_files(name, files.clone()), &mut Vec::new())
            }
        }
    }

    /// Changes when the toolchain that this submission needs does.
    pub fn toolchain_identity(&self, submission: &Submission) -> String {
        let Found::One { path, .. } = self.find_program(submission) else {
            return String::new();
        };
        self.language_of(&path)
            .map(|language| self.toolchains.identity(language))
            .unwrap_or_default()
    }

    /// Outside Python a program is often several files, none with the assignment's name: the one that uses the rest.
    fn find_program(&self, submission: &Submission) -> Found {
        let found = submission.find_program(&self.spec.program);
        let Found::Several(paths) = &found else {
            return found;
        };
        let mut programs = submission.programs();
        programs.retain(|path| {
            paths.contains(path) && self.language_of(path) != Some(Language::Python)
        });
        match <[String; 1]>::try_from(programs) {
            Ok([path]) => Found::One {
                note: Some(format!("Graded {path}, which uses the other files.")),
                path,
            },
            Err(_) => found,
        }
    }

    /// A file such as `main.py.txt` is in the language of the name that it stands for.
    fn language_of(&self, path: &str) -> Option<Language> {
        // With the spec's own `run`, any other extension is another language.
        let wanted = self
            .spec
            .program
            .iter()
            .map(String::as_str)
            .filter(|_| self.spec.recipe.run.is_empty());
        let names = [path, path.trim_end_matches(".txt")]
            .into_iter()
            .chain(wanted);
        { names }.find_map(|name| Language::of(name).ok())
    }

    /// The programs that `command` checks start.
    fn tools(&self) -> Vec<String> {
        let checks = self.spec.checks();
        let first_word = |kind: &Kind| match kind {
            Kind::Command(words) => Some(
                words
                    .first()?
                    .source()
                    .split_whitespace()
                    .next()?
                    .to_owned(),
            ),
            _ => None,
        };
        checks.filter_map(|check| first_word(&check.kind)).collect()
    }
}
