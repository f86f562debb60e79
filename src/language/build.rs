//! From a submission's files to a program that is ready to run.

use super::command::Access;
use super::program::{Runnable, Runtime, beside, split_path};
use super::{Language, Program, Recipe, Toolchains, c, java, javascript, python, recipe, source};
use crate::outcome::Finding;
use crate::process::{File, Files, Limits, Sandbox};

/// Stands in as the script of a package, which has none.
const EMPTY_SCRIPT: &str = "__gradeline__.py";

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
    pub fn build(
        language: Option<Language>,
        mut files: Files,
        path: &str,
        how: &Build,
    ) -> Result<Self, Unbuilt> {
        let is_package = path.ends_with('/');
        if is_package && !files.keys().any(|name| name.starts_with(path)) {
            files = files
                .into_iter()
                .map(|(name, file)| (format!("{path}{name}"), file))
                .collect();
        }
        let mut notes = Vec::new();
        match language {
            Some(Language::Python) => notes = python::recode(&mut files),
            Some(_) => source::recode(&mut files, path),
            None => {}
        }
        let sources = files.clone();
        let mut access = Access::default();
        let runtime = match language.filter(|_| how.recipe.run.is_empty()) {
            None => Runtime::Other(recipe::follow(&mut access, &mut files, path, how)?),
            Some(Language::Python) => {
                access.add(
                    &how.toolchains
                        .tool(Language::Python)
                        .map_err(Unbuilt::Ours)?,
                );
                let script = if is_package {
                    EMPTY_SCRIPT
                } else {
                    split_path(path).1
                }
                .to_owned();
                files
                    .entry(beside(path, &script))
                    .or_insert_with(|| File::plain([]));
                Runtime::Python {
                    python: how.toolchains.python().map_err(Unbuilt::Ours)?,
                    script,
                }
            }
            Some(language) => {
                let built = with_toolchain(language, &mut access, &mut files, path, how);
                Runtime::Other(built.map_err(|failure| blame(failure, language, how))?)
            }
        };
        how.tools
            .iter()
            .for_each(|tool| access.allow(tool, how.toolchains));
        Ok(Self {
            path: path.to_owned(),
            notes,
            language,
            sources,
            files,
            runtime,
            access,
        })
    }
}

/// Adds what is built to `files`.
fn with_toolchain(
    language: Language,
    access: &mut Access,
    files: &mut Files,
    path: &str,
    how: &Build,
) -> Result<Runnable, Unbuilt> {
    let tool = how.toolchains.tool(language).map_err(Unbuilt::Ours)?;
    access.add(&tool);
    let runnable = match language {
        Language::Java => java::build(&tool, access, files, path, how),
        Language::JavaScript => javascript::prepare(&tool, files, path, how),
        _ => c::build(language, &tool, access, files, path, how),
    };
    Ok(Runnable {
        toolchain: Some(tool.version),
        ..runnable?
    })
}

/// A failed build is the student's only if the toolchain can build a sound program.
fn blame(failure: Unbuilt, language: Language, how: &Build) -> Unbuilt {
    let (name, text) = match (&failure, language) {
        (Unbuilt::Student(_), Language::C) => (
            "trial.c",
            "#include <stdio.h>\nint main(void) { return puts(\"\"); }",
        ),
        (Unbuilt::Student(_), Language::Cpp) => (
            "trial.cpp",
            "#include <cstdio>\nint main() { delete new int; }",
        ),
        (Unbuilt::Student(_), Language::Java) => (
            "Trial.java",
            "class Trial { public static void main(String[] a) {} }",
        ),
        _ => return failure,
    };
    let mut files = Files::from([(name.to_owned(), File::plain(text.as_bytes()))]);
    match with_toolchain(language, &mut Access::default(), &mut files, name, how) {
        Ok(_) => failure,
        Err(Unbuilt::Student(finding)) => Unbuilt::Ours(format!(
            "{} cannot build even a trivial program; install it again, with its standard library. It said:\n{}",
            how.toolchains.identity(language),
            finding.excerpt.unwrap_or(finding.message)
        )),
        Err(ours) => ours,
    }
}
