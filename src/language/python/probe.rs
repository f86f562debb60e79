//! Asks an interpreter what it is, and has it compile our hook while the sandbox is being opened.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, OnceLock};

use super::Python;
use crate::process::{Error, File, Files};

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

#[derive(Debug)]
pub struct Hook(Arc<OnceLock<Arc<Files>>>);

impl Hook {
    /// Waits for it, if need be.
    pub fn compiled(&self) -> Result<Arc<Files>, Error> {
        Some(Arc::clone(self.0.wait())).filter(|modules| modules.len() == HOOK.len()).ok_or_else(|| Error::System {
            doing: "prepare Python".to_owned(),
            source: io::Error::other(
                "it stopped before it had finished; try again, or name another with --python PATH",
            ),
        })
    }
}

pub fn ask(path: &Path) -> Result<Python, String> {
    let is_launcher = path
        .file_stem()
        .is_some_and(|name| name.eq_ignore_ascii_case("py"));
    let mut command = Command::new(path);
    command
        .args(is_launcher.then_some("-3"))
        .args(["-I", "-c", include_str!("probe.py")]);
    let command = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().map_err(|error| error.to_string())?;
    let (Some(mut input), Some(output), Some(mut errors)) =
        (child.stdin.take(), child.stdout.take(), child.stderr.take())
    else {
        return Err("it could not be given pipes".to_owned());
    };
    let complaint = in_background(move || {
        let sources: Vec<_> = HOOK
            .iter()
            .flat_map(|(name, source)| [*name, *source])
            .collect();
        // One that is not Python may not read; its answer says so.
        let _ = input.write_all(sources.join("\0").as_bytes());
        drop(input);
        let mut said = Vec::new();
        let _ = (errors.read_to_end(&mut said), child.wait());
        String::from_utf8_lossy(&said)
            .lines()
            .next()
            .map(str::to_owned)
    })?;
    let mut told = BufReader::new(output)
        .split(b'\n')
        .map_while(Result::ok)
        .filter_map(|line| entry(&line));
    let mut next = || {
        told.next()
            .map(|(_, file)| String::from_utf8_lossy(&file.bytes).into_owned())
    };
    match (next(), next(), next()) {
        (Some(version), Some(executable), Some(readable)) => {
            let hook = Arc::new(OnceLock::new());
            let filled = Arc::clone(&hook);
            in_background(move || drop(filled.set(Arc::new(told.collect()))))?;
            let readable = readable.split_terminator('\0').map(PathBuf::from).collect();
            Ok(Python {
                executable: executable.into(),
                version,
                readable,
                hook: Hook(hook),
            })
        }
        (Some(version), ..) => Err(format!("it is version {version}")),
        _ => Err(complaint
            .join()
            .ok()
            .flatten()
            .unwrap_or_else(|| "it gave no answer".to_owned())),
    }
}

fn in_background<T: Send + 'static>(
    job: impl FnOnce() -> T + Send + 'static,
) -> Result<std::thread::JoinHandle<T>, String> {
    std::thread::Builder::new()
        .spawn(job)
        .map_err(|error| error.to_string())
}

/// A line that was cut short has no closing word.
fn entry(line: &[u8]) -> Option<(String, File)> {
    let line = str::from_utf8(line)
        .ok()?
        .strip_prefix("gradeline ")?
        .trim_end()
        .strip_suffix(" end")?;
    let (key, hex) = line.split_once(' ')?;
    let bytes = (0..hex.len())
        .step_by(2)
        .map(|start| u8::from_str_radix(hex.get(start..start + 2)?, 16).ok());
    Some((
        key.to_owned(),
        File::plain(bytes.collect::<Option<Vec<_>>>()?),
    ))
}
