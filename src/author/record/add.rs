//! Records a dialog with the solution, and adds it to the spec as a check.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::{Player, Recording, Script, Stage, edit, generalise, play};
use crate::author::{Error, first_solution, verify, write_new};
use crate::grading::{Grader, prepare};
use crate::language::{Start, Toolchains};
use crate::outcome::Points;
use crate::process::{File, Files, Input, Sandbox};
use crate::spec::{self, Node, Source, Spec, Template};
use crate::text::{bounded, decode, decode_lines};

const MOST_INPUT_MEGABYTES: u64 = 8;
const DEFAULT_POINTS: f64 = 5.0;

pub struct Request<'a> {
    pub spec: &'a Path,
    /// The rubric item to add to, or to make. Without one, a new item is made.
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
    /// The name of the new transcript, which lies beside the spec.
    pub transcript: String,
    pub item: String,
    pub spec: PathBuf,
    pub notes: Vec<String>,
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
    let id = request.item_id(&spec)?;
    let sandbox = (request.sandbox)(spec.own_paths.clone());
    let program = Grader::new(&spec, request.toolchains, &sandbox)
        .solution_program(first_solution(&spec)?)?;
    let stage = Stage {
        program: &program,
        sandbox: &sandbox,
        limits: spec.limits,
        start: Start {
            seed: request.seed,
            args: request.args.to_vec(),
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
    let mut general = generalise(&stage, &recording).map_err(unusable)?;
    let unread = script.map_or(0, |script| script.unused_lines());
    if unread > 0 {
        general.notes.push(format!(
            "The solution ended with {unread} of the file's lines unread."
        ));
    }

    let folder = path.parent().unwrap_or(Path::new(""));
    let name = save_transcript(folder, &id, general.transcript)?;
    let check = request.check(&name, &recording);
    request
        .add_to_spec(&path, &spec, &id, check)
        .map_err(|why| {
            Error::Usage(format!(
                "the dialog is in {name}, but the spec is unchanged: {why}"
            ))
        })?;
    Ok(Added {
        transcript: name,
        item: id,
        spec: path,
        notes: general.notes,
    })
}

/// Writes `ID.dialog`, or `ID-2.dialog` and so on if that is taken, and gives the name.
fn save_transcript(folder: &Path, id: &str, transcript: String) -> Result<String, Error> {
    let mut names = [format!("{id}.dialog")]
        .into_iter()
        .chain((2..).map(|copy| format!("{id}-{copy}.dialog")));
    let name = names
        .find(|name| folder.join(name).symlink_metadata().is_err())
        .unwrap_or_default();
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
    fn item_id(&self, spec: &Spec) -> Result<String, Error> {
        let known = |id: &str| {
            spec.items
                .iter()
                .find(|item| item.id.eq_ignore_ascii_case(id))
        };
        let id = self
            .item
            .map(str::to_owned)
            .or_else(|| {
                (1..)
                    .map(|number| format!("dialog-{number}"))
                    .find(|id| known(id).is_none())
            })
            .unwrap_or_default();
        match known(&id) {
            Some(item) if item.manual => Err(Error::usage(format!(
                "`{id}` is marked by a person; name another --item"
            ))),
            Some(item) if self.points.is_some_and(|points| points != item.points) => {
                Err(Error::usage(format!(
                    "`{id}` is already worth {}; leave out --points, and change its points in the spec",
                    item.points
                )))
            }
            Some(item) => Ok(item.id.clone()),
            None if spec::is_id(&id) => Ok(id),
            None => Err(Error::usage(
                "an --item has only letters, digits, `-`, `_` and `.`",
            )),
        }
    }

    fn script(&self) -> Result<Option<Script>, Error> {
        let Some(path) = self.input else {
            return Ok(None);
        };
        let bytes = bounded::read_file(path, MOST_INPUT_MEGABYTES)
            .map_err(|error| Error::usage(format!("cannot read `{}`: {error}", path.display())))?;
        Ok(Some(Script::new(
            decode_lines(&bytes).lines().map(str::to_owned).collect(),
            true,
        )))
    }

    fn check(&self, transcript: &str, recording: &Recording) -> Node {
        let mut check = Node::map([("transcript", Node::text(transcript))]);
        if !self.args.is_empty() {
            check = check.with(
                "args",
                Node::List(
                    self.args
                        .iter()
                        .map(|arg| Node::text(Template::literal(arg).source()))
                        .collect(),
                ),
            );
        }
        let closing = match recording.ending {
            None => serde_json::json!({"asks": true}),
            Some(0) => serde_json::json!({"ends": true}),
            Some(status) => serde_json::json!({ "ends": status }),
        };
        check.with("steps", closing.into())
    }

    /// Replaces the spec's file with `text`, but only if the solution passes the item `id` in that text.
    fn replace(&self, path: &Path, text: &str, id: &str) -> Result<(), String> {
        let real = path.canonicalize().map_err(|error| error.to_string())?;
        let draft = || {
            let mut draft = tempfile::Builder::new()
                .suffix(".yaml")
                .tempfile_in(real.parent().unwrap_or(&real))?;
            draft.write_all(text.as_bytes())?;
            draft
                .as_file()
                .set_permissions(real.metadata()?.permissions())
                .map(|()| draft)
        };
        let draft = draft().map_err(|error| error.to_string())?;
        let mut spec = spec::load(draft.path(), self.seed).map_err(|error| error.to_string())?;
        spec.items.retain(|item| item.id == id);
        let sandbox = (self.sandbox)(spec.own_paths.clone());
        prepare(&mut spec, self.toolchains, &sandbox).map_err(|error| error.to_string())?;
        match verify::solutions(&Grader::new(&spec, self.toolchains, &sandbox))?.first() {
            Some(problem) => Err(problem.clone()),
            None => draft
                .persist(&real)
                .map(drop)
                .map_err(|error| error.to_string()),
        }
    }

    /// Adds the check to the item `id` in the spec's file, and keeps the file's byte order mark.
    fn add_to_spec(&self, path: &Path, spec: &Spec, id: &str, check: Node) -> Result<(), String> {
        let old = decode(&std::fs::read(path).map_err(|error| error.to_string())?);
        let points = self
            .points
            .map_or_else(|| Points::from_f64(DEFAULT_POINTS), Ok)?;
        let new = edit::add_check(&old.text, spec, id, points, check)?;
        let bom = if old.bom { "\u{feff}" } else { "" };
        self.replace(path, &format!("{bom}{new}"), id)
    }
}
