//! Records a dialog with the solution, and adds it to the spec: its answers to one item, and its wording to another.

use std::path::{Path, PathBuf};

use super::draft::Draft;
use super::edit::Addition;
use super::target::{ANSWERS, Target, find_item, free_id};
use super::{
    General, Player, Recording, Script, Stage, checks, generalise, play, read_input,
    transcript_name, wording,
};
use crate::author::{
    Error, WORDING, WORDING_TITLE, first_solution, is_of_kind, titled, verify, write_new,
};
use crate::grading::{Grader, prepare};
use crate::language::{Start, Toolchains};
use crate::outcome::Points;
use crate::process::{File, Files, Input, Sandbox};
use crate::spec::{self, Check, Node, References, Source, Spec, yaml};
use crate::text::{Reading, decode};

const ANSWERS_TITLE: &str = "The answers are right";
const DEFAULT_POINTS: f64 = 5.0;
const WORDING_POINTS: f64 = 1.0;

pub struct Request<'a> {
    pub spec: &'a Path,
    /// Which of the spec's programs to play.
    pub program: Option<&'a str>,
    /// The rubric item for the answers, to add to or to make.
    pub item: Option<&'a str>,
    /// What a new item is worth.
    pub points: Option<Points>,
    /// A file whose lines are typed in place of the instructor's.
    pub input: Option<&'a Path>,
    /// The solution's arguments.
    pub args: &'a [String],
    pub seed: u64,
    pub toolchains: &'a Toolchains,
    /// Makes a sandbox that hides the given paths from programs.
    pub sandbox: &'a dyn Fn(Vec<PathBuf>) -> Sandbox,
}

pub struct Added {
    /// The item that got the dialog as a case of `compare: answers`.
    pub compared_in: Option<String>,
    /// The name of the new transcript, which lies beside the spec, and the item that got it.
    pub transcript: Option<(String, String)>,
    pub spec: PathBuf,
    pub notes: Vec<String>,
}

/// How a dialog is to be judged.
enum Judging {
    /// By a `compare: answers` check, and by a transcript of its wording if it has any.
    Apart {
        check: Node,
        wording: Option<String>,
    },
    /// By its whole transcript.
    Together(String),
}

/// The `instructor` sees the whole dialog, and types the answers unless the request has a file of them.
pub fn run(request: &Request, instructor: &mut dyn Player) -> Result<Added, Error> {
    if spec::built_in(request.spec).is_some() {
        return Err(Error::Usage(format!(
            "a built-in cannot be changed; copy it with `gradeline init {}`",
            request.spec.display()
        )));
    }
    let spec = spec::load(request.spec, request.seed)?;
    let source = Source::find(request.spec).map_err(Error::Usage)?;
    let path = PathBuf::from(source.shown(&source.main));
    let target = Target::of(&spec, request.program, request.item, request.points)?;
    let sandbox = (request.sandbox)(spec.own_paths.clone());
    let program = Grader::new(
        &spec,
        &References::stored(&spec),
        request.toolchains,
        &sandbox,
    )
    .solution_program(first_solution(&spec)?, target.unit)?;
    let stage = Stage {
        program: &program,
        sandbox: &sandbox,
        limits: spec.limits,
        start: Start {
            seed: request.seed,
            args: request.args.to_vec(),
            reading: request.reading(&path, &spec, &target)?,
            ..Start::default()
        },
    };

    let mut script = request.script()?;
    let unusable = |why| Error::Usage(format!("nothing was saved: {why}"));
    let recording = match &mut script {
        Some(script) => play(&stage, &mut ShownScript { script, instructor }),
        None => {
            instructor.begin();
            play(&stage, instructor)
        }
    };
    let recording = recording.map_err(unusable)?;
    let general = generalise(&stage, &recording).map_err(unusable)?;
    let (judging, mut notes) = request
        .judging(&path, &spec, &target, &recording, general)
        .map_err(unusable)?;
    let unread = script.map_or(0, |script| script.unused_lines());
    if unread > 0 {
        notes.push(format!(
            "The solution ended with {unread} of the file's lines unread."
        ));
    }
    let added = request.save(path, &target, &recording, judging)?;
    Ok(Added { notes, ..added })
}

/// Gives the name of the file.
fn save_transcript(folder: &Path, id: &str, transcript: String) -> Result<String, Error> {
    let name = transcript_name(id, |name| folder.join(name).symlink_metadata().is_ok());
    let files = Files::from([(name.clone(), File::plain(transcript.into_bytes()))]);
    write_new(folder, &files).map_err(Error::Usage)?;
    Ok(name)
}

/// Types a script, and shows the instructor the dialog as if they had typed it.
struct ShownScript<'a> {
    script: &'a mut Script,
    instructor: &'a mut dyn Player,
}

impl Player for ShownScript<'_> {
    fn show(&mut self, printed: &str) {
        self.instructor.show(printed);
    }

    fn answer(&mut self) -> Option<Input> {
        let input = self.script.answer()?;
        match &input {
            Input::Line(line) | Input::Rest(line) => self.show(&format!("{line}\n")),
            Input::EndOfFile => self.show("\n"),
        }
        Some(input)
    }
}

impl Request<'_> {
    fn script(&self) -> Result<Option<Script>, Error> {
        let lines = self.input.map(read_input).transpose()?;
        Ok(lines.map(|lines| Script::new(lines, true)))
    }

    /// How closely the spec's own `match` reads a program's output.
    fn reading(&self, path: &Path, spec: &Spec, target: &Target) -> Result<Reading, Error> {
        let check = serde_json::json!({"steps": {"asks": true}}).into();
        let trial = self
            .trial(path, spec, target, check)
            .map_err(Error::Usage)?;
        Ok(trial
            .checks()
            .last()
            .map(Check::reading)
            .unwrap_or_default())
    }

    /// Also gives the notes on it.
    fn judging(
        &self,
        path: &Path,
        spec: &Spec,
        target: &Target,
        recording: &Recording,
        general: General,
    ) -> Result<(Judging, Vec<String>), String> {
        let General {
            transcript,
            varies,
            mut notes,
        } = general;
        let check = checks::compared(recording, self.args);
        let Some(check) = check.filter(|_| !is_of_kind(&target.answers, WORDING)) else {
            return Ok((Judging::Together(transcript), notes));
        };
        let mut trial = self.trial(path, spec, target, check.clone())?;
        // The other dialogs help to tell this one's answers from its wording.
        for item in &mut trial.items {
            item.checks
                .retain(|check| check.frees_wording() && check.starts_program());
        }
        let sandbox = (self.sandbox)(trial.own_paths.clone());
        let trial = prepare(trial, self.toolchains, &sandbox).map_err(|error| error.to_string())?;
        let Grader {
            spec, references, ..
        } = trial.grader(self.toolchains, &sandbox);
        let tried = spec.checks().last();
        let compared = tried
            .and_then(|check| {
                references
                    .of(check)
                    .recording
                    .as_ref()
                    .zip(check.strictness())
            })
            .filter(|(solution, _)| !varies || !solution.outcomes(0).is_empty());
        let Some((solution, strictness)) = compared else {
            notes.push(
                "The output varies too much for `compare: answers`, so the transcript judges the answers and the wording together."
                    .to_owned(),
            );
            return Ok((Judging::Together(transcript), notes));
        };
        let wording = if find_item(spec, &target.wording).is_some_and(|item| item.manual) {
            None
        } else if strictness.matching.whole_lines {
            // The spec asks for every character.
            Some(transcript)
        } else {
            notes.clear();
            wording::transcript(solution, 0, strictness, &recording.inputs)
        };
        Ok((Judging::Apart { check, wording }, notes))
    }

    /// The spec with one more item, which holds this check.
    fn trial(
        &self,
        path: &Path,
        spec: &Spec,
        target: &Target,
        check: Node,
    ) -> Result<Spec, String> {
        let addition = Addition {
            id: &free_id(spec),
            title: None,
            program: &target.program,
            points: Points::from_f64(DEFAULT_POINTS)?,
            check,
        };
        let rubric = [spec.tree.list("rubric"), &[addition.as_item()]].concat();
        let tree = spec.tree.clone().without(&["total", "deduct"]);
        let text = yaml::write(&tree.with("rubric", Node::List(rubric)));
        let draft = Draft::beside(path, &text).map_err(|error| error.to_string())?;
        spec::load(draft.path(), self.seed).map_err(|error| error.to_string())
    }

    /// Writes the transcript, if there is one, and adds the checks to the spec at `path`.
    fn save(
        &self,
        path: PathBuf,
        target: &Target,
        recording: &Recording,
        judging: Judging,
    ) -> Result<Added, Error> {
        let (id, wording_id) = (target.answers.as_str(), target.wording.as_str());
        let folder = path.parent().unwrap_or(Path::new(""));
        let [usual, small] = [DEFAULT_POINTS, WORDING_POINTS].map(Points::from_f64);
        let (usual, small) = (usual.map_err(Error::Usage)?, small.map_err(Error::Usage)?);
        let addition = |item, check| {
            let (title, points) = match item {
                _ if is_of_kind(item, ANSWERS) => (Some(ANSWERS_TITLE), usual),
                _ if is_of_kind(item, WORDING) => (Some(WORDING_TITLE), small),
                _ => (None, usual),
            };
            Addition {
                id: item,
                title: title.map(|title| titled(target.program.first(), title)),
                program: &target.program,
                points: self.points.filter(|_| item == id).unwrap_or(points),
                check,
            }
        };
        let (mut additions, mut compared_in, mut transcript) = (Vec::new(), None, None);
        match judging {
            Judging::Together(text) => {
                let name = save_transcript(folder, id, text)?;
                additions.push(addition(
                    id,
                    checks::transcribed(&name, recording, self.args),
                ));
                transcript = Some((name, id.to_owned()));
            }
            Judging::Apart { check, wording } => {
                additions.push(addition(id, check));
                compared_in = Some(id.to_owned());
                if let Some(text) = wording {
                    let name = save_transcript(folder, self.item.unwrap_or(wording_id), text)?;
                    additions.push(addition(wording_id, checks::worded(&name, self.args)));
                    transcript = Some((name, wording_id.to_owned()));
                }
            }
        }
        self.add_to_spec(&path, &additions).map_err(|why| {
            Error::Usage(match &transcript {
                Some((name, _)) => {
                    format!("the dialog is in {name}, but the spec is unchanged: {why}")
                }
                None => format!("the spec is unchanged: {why}"),
            })
        })?;
        Ok(Added {
            compared_in,
            transcript,
            spec: path,
            notes: Vec::new(),
        })
    }

    /// Changes the spec's file only if the solution then passes those items. Keeps the file's byte order mark.
    fn add_to_spec(&self, path: &Path, additions: &[Addition]) -> Result<(), String> {
        let old = decode(&std::fs::read(path).map_err(|error| error.to_string())?);
        let new = additions
            .iter()
            .try_fold(old.text.clone(), |text, addition| addition.applied(&text));
        let Some(new) = new else {
            let tree = Node::parse(&old.text)?;
            let lines: String = additions
                .iter()
                .map(|addition| addition.instructions(&tree))
                .collect();
            return Err(format!(
                "gradeline cannot add to that list, as when it has an anchor. Add this yourself.\n{lines}"
            ));
        };
        let bom = if old.bom { "\u{feff}" } else { "" };
        let draft =
            Draft::beside(path, &format!("{bom}{new}")).map_err(|error| error.to_string())?;
        let mut spec = spec::load(draft.path(), self.seed).map_err(|error| error.to_string())?;
        spec.items.retain(|item| {
            let mut ids = additions.iter().map(|addition| addition.id);
            ids.any(|id| item.id.eq_ignore_ascii_case(id))
        });
        // The earlier transcripts have no bearing on the new one.
        for item in spec
            .items
            .iter_mut()
            .filter(|item| is_of_kind(&item.id, WORDING))
        {
            item.checks.drain(..item.checks.len() - 1);
        }
        let sandbox = (self.sandbox)(spec.own_paths.clone());
        let spec = prepare(spec, self.toolchains, &sandbox).map_err(|error| error.to_string())?;
        match verify::solutions(&spec.grader(self.toolchains, &sandbox))?.first() {
            Some(problem) => Err(problem.clone()),
            None => draft.keep().map_err(|error| error.to_string()),
        }
    }
}
