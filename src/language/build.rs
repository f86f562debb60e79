//! From a submission's files to a program that is ready to run.

use super::command::Access;
use super::program::{Runtime, beside, split_path};
use super::{Language, Program, Toolchains, python};
use crate::outcome::Finding;
use crate::process::{File, Files, Limits, Sandbox};

/// Stands in as the script of a package, which has none.
const EMPTY_SCRIPT: &str = "__gradeline__.py";

/// The spec's own commands. A `run` takes the place of the language's.
#[derive(Debug, Clone, Default)]
pub struct Recipe {
    pub build: Vec<String>,
    pub run: Vec<String>,
}

pub struct Build<'a> {
    pub toolchains: &'a Toolchains,
    pub sandbox: &'a Sandbox,
    pub recipe: &'a Recipe,
    /// The spec's, for each run.
    pub limits: &'a Limits,
    /// The first words of the spec's `command` checks.
    pub tools: &'a [String],
}

#[derive(Debug)]
pub enum Unbuilt {
    Student(Box<Finding>),
    /// The cause and the fix.
    Ours(String),
}

impl Program {
    /// A `path` that ends in `/` is a Python package.
    pub fn build(language: Option<Language>, mut files: Files, path: &str, how: &Build) -> Result<Self, Unbuilt> {
        let is_package = path.ends_with('/');
        if is_package && !files.keys().any(|name| name.starts_with(path)) {
            files = files.into_iter().map(|(name, file)| (format!("{path}{name}"), file)).collect();
        }
        if language != Some(Language::Python) {
            return Err(Unbuilt::Ours(format!("{path} cannot be built yet")));
        }
        let notes = python::recode(&mut files);
        let sources = files.clone();
        let mut access = Access::default();
        access.add(&how.toolchains.tool(Language::Python).map_err(Unbuilt::Ours)?);
        how.tools.iter().for_each(|tool| access.allow(tool, how.toolchains));
        let script = if is_package { EMPTY_SCRIPT } else { split_path(path).1 }.to_owned();
        files.entry(beside(path, &script)).or_insert_with(|| File::plain([]));
        let runtime = Runtime::Python { python: how.toolchains.python().map_err(Unbuilt::Ours)?, script };
        Ok(Self { path: path.to_owned(), notes, language, sources, files, runtime, access })
    }
}
