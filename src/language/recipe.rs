//! Any language, through the spec's own `build` and `run` commands.

use super::command::{self, Access};
use super::diagnostics::compile_error;
use super::program::{Runnable, beside, split_path};
use super::workshop::Workshop;
use super::{Build, Unbuilt};
use crate::process::Files;

/// The shell's status for a command that it cannot find.
const NOT_FOUND: i32 = 127;

/// The spec's own commands. A `run` takes the place of the language's.
#[derive(Debug, Clone, Default)]
pub struct Recipe {
    pub build: Vec<String>,
    pub run: Vec<String>,
}

pub fn follow(
    access: &mut Access,
    files: &mut Files,
    path: &str,
    how: &Build,
) -> Result<Runnable, Unbuilt> {
    let Recipe { build, run } = how.recipe;
    [build, run]
        .into_iter()
        .filter_map(|words| words.first())
        .for_each(|first| access.allow(first, how.toolchains));
    if !build.is_empty() {
        let words = resolve(build, files, path, how)?;
        let mut workshop = Workshop::open(files.clone(), access, how)?;
        let step = workshop.run(&words, split_path(path).0, &Files::new())?;
        match step.status {
            0 => *files = workshop.files()?,
            NOT_FOUND => {
                let said = step.said.trim().lines().last().unwrap_or_default();
                return Err(Unbuilt::Ours(format!(
                    "the spec's `build` needs a program that is missing ({said}); install it, or correct the command"
                )));
            }
            _ => return Err(compile_error(&step.said, files, path)),
        }
    }
    Ok(Runnable {
        words: resolve(run, files, path, how)?,
        ..Runnable::default()
    })
}

/// Also lets the command start the files that it names: a zip or an LMS loses the executable bit.
fn resolve(
    words: &[String],
    files: &mut Files,
    path: &str,
    how: &Build,
) -> Result<Vec<String>, Unbuilt> {
    let (is_here, program) = (
        |name: &str| files.contains_key(&beside(path, name)),
        split_path(path).1,
    );
    let words =
        command::resolve(words, program, &is_here, how.toolchains).map_err(Unbuilt::Ours)?;
    let folder = beside(path, "");
    for (name, file) in files {
        file.executable |= name == path
            || name
                .strip_prefix(&folder)
                .is_some_and(|name| command::runs(&words, name));
    }
    Ok(words)
}
