//! From a submission's files to a program that is ready to run.

use super::access::Access;
use super::builder::BuildInput;
use super::command;
use super::program::Program;
use super::recipe::Recipe;
use super::source::Sources;
use super::support::{Capabilities, Language, Runtime};
use super::toolchains::Toolchains;
use crate::fault::{Cause, Fault};
use crate::process::{Files, Limits, Sandbox};

#[derive(Clone, Copy)]
pub struct BuildOptions<'a> {
    pub toolchains: &'a Toolchains,
    pub sandbox: &'a Sandbox,
    /// The spec's, for each run.
    pub limits: &'a Limits,
    pub recipe: Option<&'a Recipe>,
    /// The spec's `command` checks, as far as they name tools.
    pub commands: &'a [String],
}

impl<'a> BuildOptions<'a> {
    /// For a program that no spec has a say in.
    pub fn plain(toolchains: &'a Toolchains, sandbox: &'a Sandbox, limits: &'a Limits) -> Self {
        Self {
            toolchains,
            sandbox,
            limits,
            recipe: None,
            commands: &[],
        }
    }
}

impl Program {
    /// A `path` that ends in `/` is a package.
    pub fn build(
        language: Option<Language>,
        mut files: Files,
        path: &str,
        options: &BuildOptions,
    ) -> Result<Self, Fault> {
        let BuildOptions {
            toolchains,
            sandbox,
            limits,
            ..
        } = *options;
        if path.ends_with('/') && !files.keys().any(|name| name.starts_with(path)) {
            files = files
                .into_iter()
                .map(|(name, file)| (format!("{path}{name}"), file))
                .collect();
        }
        let notes = language
            .map(|language| language.recode(&mut files, path))
            .unwrap_or_default();
        let mut sources = Sources {
            files: files.clone(),
            main: path.to_owned(),
            renamed: Vec::new(),
        };
        let mut access = Access::default();
        let (runtime, toolchain, can): (Box<dyn Runtime>, _, _) = match (options.recipe, language) {
            (None, Some(language)) => {
                let tool = toolchains.tool(language).map_err(Cause::Toolchain)?;
                access.add(tool);
                let mut input = BuildInput {
                    tool,
                    sources: &mut sources,
                    files: &mut files,
                    access: &access,
                    sandbox,
                    limits,
                };
                (
                    language.0.build(&mut input)?,
                    Some(tool.version.clone()),
                    language.profile().can,
                )
            }
            (recipe, _) => {
                let recipe = recipe.cloned().unwrap_or_default();
                let line = recipe.follow(
                    &sources,
                    &mut files,
                    &mut access,
                    (toolchains, sandbox, limits),
                )?;
                (Box::new(line), None, Capabilities::NONE)
            }
        };
        for line in options.commands {
            command::allow(&mut access, line, toolchains);
        }
        Ok(Self {
            notes,
            language,
            toolchain,
            can,
            sources,
            files,
            runtime,
            access,
        })
    }
}
