//! How a program in each language is found, started and understood.

mod program;
pub mod python;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub use program::{Crash, Pin, Printed, Program, Start};
use python::Python;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Python,
}

impl Language {
    /// By the extension of a file's name.
    pub fn of(file: &str) -> Result<Self, String> {
        match Path::new(&file.to_lowercase()).extension().and_then(|extension| extension.to_str()) {
            Some("py") => Ok(Self::Python),
            _ => Err(format!("`{file}` is not the name of a Python file (.py)")),
        }
    }
}

/// The interpreters on this machine, each looked for once and only when needed.
#[derive(Debug, Default)]
pub struct Toolchains {
    chosen_python: Option<PathBuf>,
    python: OnceLock<Result<Arc<Python>, String>>,
}

impl Toolchains {
    pub fn new(chosen_python: Option<PathBuf>) -> Self {
        Self { chosen_python, ..Self::default() }
    }

    /// Where the language's toolchain is, and its version.
    pub fn identity(&self, language: Language) -> String {
        match language {
            Language::Python => {
                self.python().map(|python| format!("{} {}", python.executable.display(), python.version))
            }
        }
        .unwrap_or_default()
    }

    pub fn python(&self) -> Result<Arc<Python>, String> {
        self.python.get_or_init(|| Python::find(self.chosen_python.as_deref()).map(Arc::new)).clone()
    }
}

/// Skips PATH's relative entries, which would run a file from the submission being graded.
fn on_path(name: &str) -> Option<PathBuf> {
    let name = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    let folders = std::env::var_os("PATH")?;
    std::env::split_paths(&folders)
        .filter(|folder| folder.is_absolute())
        .map(|folder| folder.join(&name))
        .find(|path| path.is_file())
}
