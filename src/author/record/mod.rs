//! Turns a run of the solution into a transcript.

pub mod add;
mod checks;
mod draft;
mod edit;
mod target;
mod wildcards;
pub mod wording;

use std::collections::VecDeque;
use std::path::Path;

pub use checks::worded;
pub use draft::Draft;
pub use edit::with_check;

use super::Error;
use crate::language::{Program, Start};
use crate::process::{self, Ending, Input, Limits, Sandbox};
use crate::spec::seed_for;
use crate::text::{bounded, decode_lines};

const REPLAYS: u64 = 24;
const MOST_INPUT_MEGABYTES: u64 = 8;

/// The solution, and how to run it.
pub struct Stage<'a> {
    pub program: &'a Program,
    pub sandbox: &'a Sandbox,
    pub limits: Limits,
    pub start: Start,
}

/// Whoever sees the output and types the answers.
pub trait Player {
    /// Tells a person that the recording starts.
    fn begin(&mut self) {}
    fn show(&mut self, _printed: &str) {}
    /// `None` ends the recording.
    fn answer(&mut self) -> Option<Input>;
}

pub struct Script(VecDeque<Input>);

impl Script {
    pub fn new(lines: Vec<String>, then_end_of_file: bool) -> Self {
        Self(
            lines
                .into_iter()
                .map(Input::Line)
                .chain(then_end_of_file.then_some(Input::EndOfFile))
                .collect(),
        )
    }

    pub fn unused_lines(&self) -> usize {
        self.0
            .iter()
            .filter(|input| matches!(input, Input::Line(line) if !line.is_empty()))
            .count()
    }
}

impl Player for Script {
    fn answer(&mut self) -> Option<Input> {
        self.0.pop_front()
    }
}

/// The lines of a file of what is typed.
pub fn read_input(path: &Path) -> Result<Vec<String>, Error> {
    let bytes = bounded::read_file(path, MOST_INPUT_MEGABYTES)
        .map_err(|error| Error::usage(format!("cannot read `{}`: {error}", path.display())))?;
    Ok(decode_lines(&bytes).lines().map(str::to_owned).collect())
}

/// `STEM.dialog`, or `STEM-2.dialog` and so on if that is taken.
pub fn transcript_name(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let copies = (2..).map(|copy| format!("{stem}-{copy}.dialog"));
    let mut names = [format!("{stem}.dialog")].into_iter().chain(copies);
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

pub struct Recording {
    pub inputs: Vec<Input>,
    /// Before the first input, and after each.
    outputs: Vec<String>,
    /// `None` if the program was still waiting.
    pub ending: Option<i32>,
}

pub fn play(stage: &Stage, player: &mut dyn Player) -> Result<Recording, String> {
    let mut host = process::open(stage.program.setup(stage.limits), stage.sandbox)
        .map_err(|error| error.to_string())?;
    play_on(host.as_mut(), stage, &stage.start, player)
}

fn play_on(
    host: &mut dyn process::Host,
    stage: &Stage,
    start: &Start,
    player: &mut dyn Player,
) -> Result<Recording, String> {
    let mut recording = Recording {
        inputs: Vec::new(),
        outputs: Vec::new(),
        ending: None,
    };
    let launch = stage
        .program
        .launch(start, host, &stage.limits, stage.sandbox)
        .map_err(|cause| crate::feedback::sentence(&cause.into()))?;
    let mut begun = host.start(&launch);
    loop {
        let turn = begun
            .and_then(|()| host.next_turn(None))
            .map_err(|error| error.to_string())?;
        let printed = stage
            .program
            .read(&turn.output, host.work_folder(), start.reading);
        let status = if let Some(Ending::Exited(status)) = turn.ending {
            Some(status)
        } else {
            None
        };
        let has_failed = printed.crash.is_some() || turn.ending.is_some() && status.is_none();
        // A program that does not end well on end-of-file was not meant to get one: the player has just stopped.
        if recording.inputs.last() == Some(&Input::EndOfFile) && (has_failed || status.is_none()) {
            recording.inputs.pop();
            return Ok(recording);
        }
        player.show(&printed.shown);
        if has_failed {
            let how = printed
                .crash
                .map_or("it was stopped, or passed a limit".to_owned(), |crash| {
                    crash.summary
                });
            return Err(format!("the solution failed: {how}"));
        }
        recording.outputs.push(printed.text);
        recording.ending = status;
        let Some(input) = status.is_none().then(|| player.answer()).flatten() else {
            return Ok(recording);
        };
        begun = host.send(&input);
        recording.inputs.push(input);
    }
}

pub struct General {
    pub transcript: String,
    /// Some replay printed something else.
    pub varies: bool,
    /// What was made a wildcard, and what may need one.
    pub notes: Vec<String>,
}

/// Replays the recording under other seeds, and keeps what they all have in common.
pub fn generalise(stage: &Stage, first: &Recording) -> Result<General, String> {
    let mut host = process::open(stage.program.setup(stage.limits), stage.sandbox)
        .map_err(|error| error.to_string())?;
    let mut runs = vec![first.outputs.clone()];
    for replay in 0..REPLAYS {
        // A program may take its chance, or what it prints, from the clock.
        if replay % 8 == 7 && stage.program.may_read_clock() {
            std::thread::sleep(std::time::Duration::from_millis(1_050));
        }
        let start = Start {
            seed: seed_for(stage.start.seed, &format!("replay {replay}")),
            ..stage.start.clone()
        };
        let other = play_on(
            host.as_mut(),
            stage,
            &start,
            &mut Script(first.inputs.iter().cloned().collect()),
        )?;
        if (other.inputs.len(), other.ending) != (first.inputs.len(), first.ending) {
            let what = match other.ending {
                Some(status)
                    if first.ending.is_some() && other.inputs.len() == first.inputs.len() =>
                {
                    format!("exits with {status}")
                }
                Some(_) => format!("ends after input {}", other.inputs.len()),
                None => "asks for more input".to_owned(),
            };
            return Err(format!(
                "with other random numbers the solution {what}, so no fixed dialog fits every run.\n\
                 Record a part that chance does not steer, or write steps that work out their replies, with `watch` or `secret`"
            ));
        }
        runs.push(other.outputs);
    }
    let mut notes = Vec::new();
    let turns = (0..first.outputs.len()).map(|turn| {
        let outputs: Vec<_> = runs.iter().map(|run| run[turn].as_str()).collect();
        wildcards::common_lines(&outputs, &mut notes)
    });
    let mut general = General {
        transcript: write_transcript(turns.collect(), &first.inputs),
        varies: runs.iter().any(|run| *run != first.outputs),
        notes,
    };
    let year = jiff::Timestamp::now().strftime("%Y").to_string();
    if stage.program.may_read_clock() && general.transcript.contains(&year) {
        general
            .notes
            .push("It seems to print today's date. If so, put `${:text}` in its place.".to_owned());
    }
    Ok(general)
}

/// `turns` has the transcript's lines before the first input, and after each.
fn write_transcript(turns: Vec<Vec<String>>, inputs: &[Input]) -> String {
    let mut transcript = String::new();
    for (turn, mut lines) in turns.into_iter().enumerate() {
        let typed = inputs.get(turn).map(|input| match input {
            Input::Line(line) | Input::Rest(line) => crate::spec::transcript::typed(line),
            Input::EndOfFile => "<<^D>>".to_owned(),
        });
        match lines
            .last_mut()
            .filter(|prompt| *prompt != wildcards::ANYTHING && !prompt.ends_with('<'))
        {
            Some(prompt) => prompt.extend(typed),
            None => lines.extend(typed),
        }
        transcript.extend(lines.into_iter().map(|line| line + "\n"));
    }
    transcript.trim_end_matches('\n').to_owned() + "\n"
}
