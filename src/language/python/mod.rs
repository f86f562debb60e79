//! Python: finding the real interpreter, and starting it with our hook.

mod messages;
mod source;
mod traceback;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub use messages::{CallJob, CallReport, CallRequest, Exception, Loaded, Message, split_messages};
pub use source::recode;
pub use traceback::{tidy_tracebacks, without_tracebacks};

use super::Start;
use crate::process::{COLD_START, File, Files, Launch, Limits};

macro_rules! hook_modules {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("hook/", $name, ".py")))),*] };
}

const HOOK: &[(&str, &str)] = hook_modules!(
    "gradeline_main",
    "gradeline_start",
    "gradeline_program",
    "gradeline_wire",
    "gradeline_chance",
    "gradeline_clock",
    "gradeline_pin",
    "gradeline_load",
    "gradeline_calls",
    "gradeline_tests",
    "gradeline_pipes",
    "gradeline_server"
);

/// On Windows, `python3` is often only a link to the app store.
const NAMES: &[&str] = if cfg!(windows) { &["py", "python", "python3"] } else { &["python3", "python"] };

#[derive(Debug)]
pub struct Python {
    /// The interpreter itself, never a version manager's shim, which would cost more than the run.
    pub executable: PathBuf,
    pub version: String,
    /// What it must be able to read in the sandbox.
    pub readable: Vec<PathBuf>,
    /// The hook, compiled.
    pub support: Files,
}

impl Python {
    /// `chosen` is an interpreter or the folder of a virtual environment; without it, PATH is searched.
    pub fn find(chosen: Option<&Path>) -> Result<Self, String> {
        let Some(chosen) = chosen else {
            let mut found = NAMES.iter().copied().filter_map(super::on_path).map(|path| Self::probe(&path));
            return match found.next() {
                Some(Err(problem)) => found.find(Result::is_ok).unwrap_or(Err(problem)),
                Some(python) => python,
                None => Err("Python 3 was not found on PATH; install it, or name it with --python PATH".to_owned()),
            };
        };
        let inside =
            ["bin/python3", "bin/python", "Scripts/python.exe", "python.exe"].into_iter().map(|name| chosen.join(name));
        let file =
            inside.chain([chosen.to_owned()]).find(|path| path.is_file()).or_else(|| super::on_path(chosen.to_str()?));
        let missing =
            || format!("there is no Python at `{}`; give --python an interpreter or a venv's folder", chosen.display());
        Self::probe(&file.and_then(|file| std::path::absolute(file).ok()).ok_or_else(missing)?)
    }

    fn probe(path: &Path) -> Result<Self, String> {
        let broken = |why: &str| {
            format!(
                "`{}` does not work as Python 3.8 or newer ({why}); name another with --python PATH",
                path.display()
            )
        };
        let is_launcher = path.file_stem().is_some_and(|name| name.eq_ignore_ascii_case("py"));
        let mut command = Command::new(path);
        command.args(is_launcher.then_some("-3")).args(["-I", "-c", include_str!("probe.py")]);
        let ask = |mut python: std::process::Child| {
            let sources: Vec<_> = HOOK.iter().flat_map(|(name, source)| [*name, *source]).collect();
            // One that is not Python may not read; its answer says so.
            let _ = python.stdin.take().map(|mut input| input.write_all(sources.join("\0").as_bytes()));
            python.wait_with_output()
        };
        let output = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().and_then(ask);
        let output = output.map_err(|error| broken(&error.to_string()))?;
        let mut told: Files = String::from_utf8_lossy(&output.stdout)
            .lines()
            .filter_map(|line| line.strip_prefix("gradeline ")?.split_once(' '))
            .filter_map(|(key, value)| Some((key.to_owned(), File::plain(from_hex(value)?))))
            .collect();
        let mut take = |key| told.remove(key).map(|file| String::from_utf8_lossy(&file.bytes).into_owned());
        let readable = take("readable").unwrap_or_default().split_terminator('\0').map(PathBuf::from).collect();
        match (take("version"), take("executable")) {
            (Some(version), Some(executable)) if told.len() == HOOK.len() => {
                Ok(Self { executable: executable.into(), version, readable, support: told })
            }
            (Some(version), _) => Err(broken(&format!("it is version {version}"))),
            _ => Err(broken(String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or("it gave no answer"))),
        }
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
    ) -> Launch {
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
        ]
        .map(|(name, value)| (name.to_owned(), value.to_owned()));
        Launch {
            program: self.executable.clone(),
            args: vec![
                support.join("gradeline_main.pyc").display().to_string(),
                work.display().to_string(),
                limits.wall.as_secs_f64().to_string(),
            ],
            env: env.into(),
            support: [("run.json", run.to_string()), ("imports", source::slow_imports(source))]
                .map(|(name, text)| (name.to_owned(), File::plain(text.into_bytes())))
                .into(),
            announces_reads: true,
            forks: std::env::var_os(COLD_START).is_none(),
            ..Launch::default()
        }
    }
}

fn from_hex(text: &str) -> Option<Vec<u8>> {
    (0..text.len()).step_by(2).map(|start| u8::from_str_radix(text.get(start..start + 2)?, 16).ok()).collect()
}
