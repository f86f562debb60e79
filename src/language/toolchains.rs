//! The compilers and interpreters on this machine, each looked for once and only when needed.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use super::settings::BuildSettings;
use super::support::Language;
use super::table::CHOSEN_BY_FLAG;
use super::tool::{Tool, in_folder, on_path};
use crate::fault::Cause;

#[derive(Debug, Default)]
pub struct Toolchains {
    chosen: Option<PathBuf>,
    known: [Known; Language::ALL.len()],
}

/// What has been found out about one language's toolchain.
#[derive(Debug, Default)]
pub(super) struct Known {
    tool: OnceLock<Result<Tool, String>>,
    /// The compilers that a spec names.
    named: Mutex<HashMap<String, Result<Tool, String>>>,
    pub proof: OnceLock<Result<(), Cause>>,
    pub import_times: Mutex<HashMap<Vec<String>, Duration>>,
}

impl Toolchains {
    /// `chosen` is the value of `--python`.
    pub fn new(chosen: Option<PathBuf>) -> Self {
        Self {
            chosen,
            ..Self::default()
        }
    }

    /// The version and the place, or else what is wrong and the fix.
    pub fn describe(&self, language: Language, settings: &BuildSettings) -> Result<String, String> {
        self.tool_for(language, settings)
            .map(|tool| format!("{} at {}", tool.version, tool.executable.display()))
    }

    /// The test frameworks that its toolchain may have: where each is, or else how to get it.
    pub fn test_frameworks(
        &self,
        language: Language,
    ) -> Vec<(&'static str, Result<String, String>)> {
        (self.tool(language)).map_or_else(|_| Vec::new(), |tool| language.0.test_frameworks(tool))
    }

    /// Looks for the toolchain that this file or folder most likely needs, so that it is ready by then.
    pub fn warm_up(&self, path: &Path) {
        let inside = path
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let names: Vec<_> = inside
            .chain([path.to_owned()])
            .map(|file| file.to_string_lossy().into_owned())
            .collect();
        let is_used = |language: &Language| names.iter().any(|name| language.profile().owns(name));
        if let Some(language) = Language::ALL.into_iter().find(is_used) {
            // A toolchain that is missing is reported when a program needs it.
            let _ = self.tool(language);
        }
    }

    pub(super) fn known(&self, language: Language) -> &Known {
        let row = Language::ALL.iter().position(|row| *row == language);
        &self.known[row.expect("every language is a row of the table")]
    }

    pub(super) fn tool(&self, language: Language) -> Result<&Tool, String> {
        let chosen = self
            .chosen
            .as_deref()
            .filter(|_| language == CHOSEN_BY_FLAG);
        self.known(language)
            .tool
            .get_or_init(|| language.0.probe(chosen))
            .as_ref()
            .map_err(String::clone)
    }

    /// The spec's `compiler`, or else the language's own toolchain.
    pub(super) fn tool_for(
        &self,
        language: Language,
        settings: &BuildSettings,
    ) -> Result<Tool, String> {
        let Some([name, ..]) = language.compiler(settings) else {
            return self.tool(language).cloned();
        };
        let probe = || match on_path(name) {
            Some(path) => language.0.probe(Some(&path)),
            None => Err(format!(
                "the spec's `compiler` is `{name}`, which was not found on PATH; install it, or name another"
            )),
        };
        let mut named = self
            .known(language)
            .named
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        named.entry(name.clone()).or_insert_with(probe).clone()
    }

    /// What a word of a spec's command starts: a toolchain's own program, a tool in the chosen environment, or one on PATH.
    pub(super) fn find(&self, name: &str) -> Result<Tool, String> {
        let is_its_own = |language: &Language| {
            language.profile().runners.contains(&name)
                || language.profile().compilers.contains(&name)
        };
        if let Some(language) = Language::ALL.into_iter().find(is_its_own) {
            match self.tool(language) {
                Ok(tool) => {
                    let runner = tool
                        .runner
                        .as_ref()
                        .filter(|_| language.profile().runners.contains(&name));
                    return Ok(Tool {
                        executable: runner.unwrap_or(&tool.executable).clone(),
                        ..tool.clone()
                    });
                }
                // A runner that is a file of its own, as `java` is, works without its compiler.
                Err(problem) if language.profile().compilers.is_empty() => return Err(problem),
                Err(_) => {}
            }
        }
        let in_chosen = || {
            let tool = self
                .chosen
                .as_ref()
                .and_then(|_| self.tool(CHOSEN_BY_FLAG).ok())?;
            Some(Tool {
                executable: in_folder(tool.executable.parent()?, name)?,
                ..tool.clone()
            })
        };
        in_chosen().or_else(|| Some(Tool::installed(on_path(name)?, String::new()))).ok_or_else(|| {
            format!("the spec runs `{name}`, which is neither one of its files nor on PATH; install it, or correct the command")
        })
    }
}
