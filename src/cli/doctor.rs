//! `gradeline doctor`

use std::path::PathBuf;

use clap::Args;

use super::{Exit, Failure};
use crate::feedback;
use crate::language::{self, BuildOptions, BuildSettings, Language, Toolchains, Trial};
use crate::process::{Limits, Sandbox};

#[derive(Args)]
pub struct Options {
    /// The Python interpreter, or a virtual environment's folder [default: python3 on PATH]
    #[arg(long, value_name = "PATH")]
    python: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<Exit, Failure> {
    let (toolchains, sandbox) = (
        Toolchains::new(options.python.clone()),
        Sandbox::probe(Vec::new()),
    );
    let limits = Limits::default();
    let build = BuildOptions::plain(&toolchains, &sandbox, &limits);
    let mut lines = vec!["Toolchains".to_owned()];
    let mut trials = Vec::new();
    for language in Language::ALL {
        let trial =
            language::trial(language, &build).map_err(|cause| feedback::sentence(&cause.into()));
        lines.push(
            match (toolchains.describe(language, BuildSettings::NONE), &trial) {
                (Ok(_), Err(why)) => marked(language.name(), "unusable", why),
                (state, _) => row(language.name(), &state),
            },
        );
        trials.push(trial);
    }
    let frameworks = Language::ALL
        .map(|it| toolchains.test_frameworks(it))
        .concat();
    lines.extend((!frameworks.is_empty()).then(|| "\nTest frameworks".to_owned()));
    lines.extend(frameworks.iter().map(|(name, state)| match state {
        Ok(what) => marked(name, "ok", what),
        Err(fix) => marked(name, "absent", fix),
    }));
    lines.push("\nSandbox".to_owned());
    lines.extend(
        sandbox
            .probed_layers()
            .iter()
            .map(|layer| row(layer.name, &layer.state)),
    );
    if sandbox.why_not_confined().is_some() {
        lines.push(
            "  Programs can read your files: `check` says so, and `grade` needs --no-sandbox."
                .to_owned(),
        );
    }
    lines.push("\nTrial run".to_owned());
    // The first language's trial waits for input, and prints its user's id.
    let trial = &trials[0];
    match trial {
        Ok(trial) => lines.extend([
            marked("turns", "ok", &turns(trial)),
            marked("user", "ok", &user(trial, &sandbox)),
        ]),
        Err(problem) => lines.push(marked("turns", "missing", problem)),
    }
    super::emit(&(lines.join("\n") + "\n"), None)?;
    Ok(if trial.is_ok() {
        Exit::Done
    } else {
        Exit::NotGraded
    })
}

fn row(name: &str, state: &Result<String, String>) -> String {
    match state {
        Ok(what) => marked(name, "ok", what),
        Err(why) => marked(name, "missing", why),
    }
}

fn marked(name: &str, mark: &str, text: &str) -> String {
    let lines = Vec::from_iter(text.lines().map(crate::text::printable));
    format!("  {name:<11} {mark:<8} {}", lines.join("\n      "))
}

fn user(trial: &Trial, sandbox: &Sandbox) -> String {
    match trial.output.trim() {
        _ if sandbox.is_portable() => "you".to_owned(),
        "0" => "root; to avoid that, use a Python that every user may read".to_owned(),
        id => format!("id {id}, without privileges"),
    }
}

/// How the trial's turn was detected.
fn turns(trial: &Trial) -> String {
    let detection = trial.turn_detection;
    let meaning = match detection {
        "system-call" => "gradeline sees exactly when a program waits for input",
        "announced" => {
            "Python and JavaScript say when they wait for input; other languages are taken to wait when they fall silent"
        }
        _ => {
            "system calls are hidden, so line editors are slower; set sysctl kernel.yama.ptrace_scope=1"
        }
    };
    format!("{detection}: {meaning}")
}
