//! `gradeline doctor`

use std::path::PathBuf;

use clap::Args;

use super::{Exit, Failure};
use crate::language::{Build, Language, Program, Recipe, Start, Toolchains, Unbuilt};
use crate::process::{self, File, Files, Input, Limits, Sandbox};

const TRIAL_NAME: &str = "trial.py";
const TRIAL: &str = "import os\ninput()\nprint(getattr(os, 'getuid', lambda: 1)())\n";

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
    let mut lines = vec!["Toolchains".to_owned()];
    lines
        .extend(Language::ALL.map(|language| row(language.name(), &toolchains.describe(language))));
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
    let trial = try_a_program(&toolchains, &sandbox);
    match &trial {
        Ok((turns, user)) => lines.extend([
            row("turns", &Ok(turns.clone())),
            row("user", &Ok(user.clone())),
        ]),
        Err(problem) => lines.push(row("turns", &Err(problem.clone()))),
    }
    super::emit(&(lines.join("\n") + "\n"), None)?;
    Ok(if trial.is_ok() {
        Exit::Done
    } else {
        Exit::NotGraded
    })
}

fn row(name: &str, state: &Result<String, String>) -> String {
    let (mark, text) = state
        .as_ref()
        .map_or_else(|why| ("missing", why), |what| ("ok", what));
    format!("  {name:<11} {mark:<8} {}", crate::text::printable(text))
}

/// How its turn was detected, and who it ran as.
fn try_a_program(toolchains: &Toolchains, sandbox: &Sandbox) -> Result<(String, String), String> {
    let files = Files::from([(TRIAL_NAME.to_owned(), File::plain(TRIAL.as_bytes()))]);
    let limits = Limits::default();
    let how = Build {
        toolchains,
        sandbox,
        recipe: &Recipe::default(),
        limits: &limits,
        tools: &[],
    };
    let program = Program::build(Some(Language::Python), files, TRIAL_NAME, &how).map_err(
        |why| match why {
            Unbuilt::Student(finding) => finding.message,
            Unbuilt::Ours(problem) => problem,
        },
    )?;
    let talk = || -> Result<_, process::Error> {
        let mut host = process::open(program.setup(limits), sandbox)?;
        host.start(&program.launch(&Start::default(), host.as_ref(), &limits)?)?;
        let mut turn = host.next_turn(None)?;
        if turn.ending.is_none() {
            host.send(&Input::Line(String::new()))?;
            turn = host.next_turn(None)?;
        }
        Ok((
            host.turn_detection(),
            program.read(&turn.output, host.work_folder()).shown,
        ))
    };
    let (detection, printed) = talk().map_err(|error| error.to_string())?;
    let user = match printed.trim().parse::<u32>() {
        Ok(_) if sandbox.is_portable() => "you".to_owned(),
        Ok(0) => "root; to avoid that, use a Python that every user may read".to_owned(),
        Ok(id) => format!("id {id}, without privileges"),
        Err(_) => {
            return Err(format!(
                "a small Python program did not run; it printed {printed:?}"
            ));
        }
    };
    let meaning = match detection {
        "system-call" => "gradeline sees exactly when a program waits for input",
        "announced" => {
            "Python says when it waits for input; other languages are taken to wait when they fall silent"
        }
        _ => {
            "system calls are hidden, so line editors are slower; set sysctl kernel.yama.ptrace_scope=1"
        }
    };
    Ok((format!("{detection}: {meaning}"), user))
}
