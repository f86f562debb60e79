//! Python: finding the real interpreter, and starting it with our hook.

mod messages;
mod probe;
mod source;
mod traceback;

use std::path::{Path, PathBuf};

pub use messages::{CallJob, CallReport, CallRequest, Exception, Loaded, Message, split_messages};
pub use source::{recode, slow_imports_among};
pub use traceback::{tidy_tracebacks, without_tracebacks};

use super::Start;
use crate::process::{self, Error, File, Launch, Limits};

/// On Windows, `python3` is often only a link to the app store.
const NAMES: &[&str] = if cfg!(windows) {
    &["py", "python", "python3"]
} else {
    &["python3", "python"]
};

#[derive(Debug)]
pub struct Python {
    /// The interpreter itself, never a version manager's shim, which would cost more than the run.
    pub executable: PathBuf,
    pub version: String,
    /// What it must be able to read in the sandbox.
    pub readable: Vec<PathBuf>,
    hook: probe::Hook,
}

impl Python {
    /// `chosen` is an interpreter or the folder of a virtual environment; without it, PATH is searched.
    pub fn find(chosen: Option<&Path>) -> Result<Self, String> {
        let Some(chosen) = chosen else {
            let mut found = NAMES
                .iter()
                .copied()
                .filter_map(super::on_path)
                .map(|path| Self::probe(&path));
            return match found.next() {
                Some(Err(problem)) => found.find(Result::is_ok).unwrap_or(Err(problem)),
                Some(python) => python,
                None => Err(
                    "Python 3 was not found on PATH; install it, or name it with --python PATH"
                        .to_owned(),
                ),
            };
        };
        let inside = [
            "bin/python3",
            "bin/python",
            "Scripts/python.exe",
            "python.exe",
        ]
        .into_iter()
        .map(|name| chosen.join(name));
        let file = inside
            .chain([chosen.to_owned()])
            .find(|path| path.is_file())
            .or_else(|| super::on_path(chosen.to_str()?));
        let missing = || {
            format!(
                "there is no Python at `{}`; give --python an interpreter or a venv's folder",
                chosen.display()
            )
        };
        Self::probe(
            &file
                .and_then(|file| std::path::absolute(file).ok())
                .ok_or_else(missing)?,
        )
    }

    fn probe(path: &Path) -> Result<Self, String> {
        probe::ask(path).map_err(|why| {
            format!(
                "`{}` does not work as Python 3.8 or newer ({why}); name another with --python PATH",
                path.display()
            )
        })
    }

    /// `source` is the script's.
    pub fn launch(
        &self,
        script: &str,
        source: &[u8],
        start: &Start,
        work: &Path,
        support: &Path,
        limits: &Limits,
    ) -> Result<Launch, Error> {
        let run = serde_json::json!({
            "argv": Vec::from_iter([script].into_iter().chain(start.args.iter().map(String::as_str))),
            "seed": start.seed,
            "pin": start.pin,
            "job": start.job,
        });
        let env = [
            ("PYTHONHASHSEED", "1"),
            ("PYTHONUTF8", "1"),
            ("PYTHONDONTWRITEBYTECODE", "1"),
            ("PYTHONNOUSERSITE", "1"),
            // A warning quotes the source, which could pass for output.
            ("PYTHONWARNINGS", "ignore"),
            // A warm Python serves only runs with its own environment, so no program meets another's imports.
            ("GRADELINE_IMPORTS", &source::slow_imports(source)),
        ]
        .map(|(name, value)| (name.to_owned(), value.to_owned()));
        Ok(Launch {
            program: self.executable.clone(),
            args: vec![
                support.join("gradeline_main.pyc").display().to_string(),
                work.display().to_string(),
                limits.wall.as_secs_f64().to_string(),
            ],
            env: env.into(),
            support: [(
                "run.json".to_owned(),
                File::plain(run.to_string().into_bytes()),
            )]
            .into(),
            announces_reads: true,
            forks: !process::starts_cold(),
            start_up: self.hook.compiled()?,
            ..Launch::default()
        })
    }
}
