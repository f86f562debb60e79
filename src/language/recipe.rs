//! Any language, through the spec's own `build` and `run` commands.

use super::access::Access;
use super::builder::Builder;
use super::command;
use super::diagnostics::compile_error;
use super::paths::{beside, split_path};
use super::source::Sources;
use super::support::CommandLine;
use super::toolchains::Toolchains;
use crate::fault::{Cause, Fault};
use crate::process::{Files, Limits, Sandbox};

/// The shell's status for a command that it cannot find.
const NOT_FOUND: i32 = 127;

/// The spec's own commands. A `run` takes the place of the language's.
#[derive(Debug, Clone, Default)]
pub struct Recipe {
    pub build: Vec<String>,
    pub run: Vec<String>,
}

impl Recipe {
    /// Adds what the commands need to `access`, and what the build makes to `files`.
    pub(super) fn follow(
        &self,
        sources: &Sources,
        files: &mut Files,
        access: &mut Access,
        (toolchains, sandbox, limits): (&Toolchains, &Sandbox, &Limits),
    ) -> Result<CommandLine, Fault> {
        let path = &sources.main;
        for first in [&self.build, &self.run]
            .into_iter()
            .filter_map(|words| words.first())
        {
            command::allow(access, first, toolchains);
        }
        if !self.build.is_empty() {
            let words = resolve(&self.build, files, path, toolchains)?;
            let mut builder = Builder::open(files.clone(), access, sandbox, limits)?;
            let output = builder.run(&words, split_path(path).0, &Files::new())?;
            match output.status {
                0 => *files = builder.files()?,
                NOT_FOUND => {
                    let said = output.said.trim().lines().last().unwrap_or_default();
                    let problem = format!(
                        "the spec's `build` needs a program that is missing ({said}); install it, or correct the command"
                    );
                    return Err(Cause::Toolchain(problem).into());
                }
                _ => return Err(compile_error(&output.said, sources)),
            }
        }
        Ok(CommandLine(resolve(&self.run, files, path, toolchains)?))
    }
}

/// Also lets the command start the files that it names: a zip or an LMS loses the executable bit.
fn resolve(
    words: &[String],
    files: &mut Files,
    path: &str,
    toolchains: &Toolchains,
) -> Result<Vec<String>, Cause> {
    let (is_here, program) = (
        |name: &str| files.contains_key(&beside(path, name)),
        split_path(path).1,
    );
    let words = command::resolve(words, program, &is_here, toolchains).map_err(Cause::Toolchain)?;
    let folder = beside(path, "");
    for (name, file) in files {
        file.executable |= name == path
            || name
                .strip_prefix(&folder)
                .is_some_and(|name| command::runs(&words, name));
    }
    Ok(words)
}
