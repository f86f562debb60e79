//! `gradeline record`

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;

use super::instructor::Instructor;
use super::output::{print, warn};
use super::{Exit, Failure, RunOptions, emit, stdout_takes_colour};
use crate::author::record::{self, Recording, Script, Stage, edit};
use crate::author::{verify, write_new};
use crate::grading::{Grader, learn_from_solution};
use crate::language::Start;
use crate::outcome::Points;
use crate::process::{File, Files};
use crate::report::Summary;
use crate::spec::{self, DEFAULT_NAME, Node, Source, Spec, Template};
use crate::text::{bounded, decode, decode_lines};

const MOST_INPUT_MEGABYTES: u64 = 8;
const DEFAULT_POINTS: f64 = 5.0;

#[derive(Args)]
pub struct Options {
    /// A YAML file, or a folder that holds gradeline.yaml
    #[arg(default_value = DEFAULT_NAME)]
    spec: PathBuf,
    /// The rubric item to add to, or to make [default: a new one]
    #[arg(long, value_name = "ID")]
    item: Option<String>,
    /// What a new item is worth [default: 5]
    #[arg(long, value_name = "POINTS")]
    points: Option<Points>,
    /// Type this file's lines, in place of playing
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Arguments for the solution
    #[arg(last = true)]
    args: Vec<String>,
    #[command(flatten)]
    run: RunOptions,
}

pub fn run(options: &Options) -> Result<Exit, Failure> {
    if spec::built_in(&options.spec).is_some() {
        return Err(Failure::usage(format!(
            "a built-in cannot be changed; copy it with `gradeline init {}`",
            options.spec.display()
        )));
    }
    let spec = spec::load(&options.spec, options.run.seed)?;
    let source = Source::find(&options.spec).map_err(Failure::usage)?;
    let path = PathBuf::from(source.shown(&source.main));
    let id = options.item_id(&spec)?;
    let (toolchains, sandbox) = (
        options.run.toolchains(),
        options.run.sandbox(spec.own_paths.clone()),
    );
    let program =
        Grader::new(&spec, &toolchains, &sandbox).solution_program(super::solution_of(&spec)?)?;
    let start = Start {
        seed: options.run.seed,
        args: options.args.clone(),
        ..Start::default()
    };
    let stage = Stage {
        program: &program,
        sandbox: &sandbox,
        limits: spec.limits,
        start,
    };

    let mut instructor = Instructor(options.script()?);
    if instructor.0.is_none() {
        warn("Recording. Play as a student would, to the end; or stop early with Ctrl-D.\n");
    }
    let unusable = |why| Failure::usage(format!("nothing was saved: {why}"));
    let recording = record::play(&stage, &mut instructor).map_err(unusable)?;
    let mut general = record::generalise(&stage, &recording).map_err(unusable)?;
    let unused = instructor
        .0
        .map(|script| script.unused_lines())
        .filter(|count| *count > 0);
    general.notes.extend(
        unused.map(|count| format!("The solution ended with {count} of the file's lines unread.")),
    );

    let folder = path.parent().unwrap_or(Path::new(""));
    let mut names = [format!("{id}.dialog")]
        .into_iter()
        .chain((2..).map(|copy| format!("{id}-{copy}.dialog")));
    let name = names
        .find(|name| folder.join(name).symlink_metadata().is_err())
        .unwrap_or_default();
    write_new(
        folder,
        &Files::from([(name.clone(), File::plain(general.transcript.into_bytes()))]),
    )
    .map_err(Failure::usage)?;
    let kept = |why: String| {
        Failure::usage(format!(
            "the dialog is in {name}, but the spec is unchanged: {why}"
        ))
    };
    let old = decode(&std::fs::read(&path).map_err(|error| kept(error.to_string()))?);
    let points = options
        .points
        .map_or_else(|| Points::from_f64(DEFAULT_POINTS), Ok)
        .map_err(kept)?;
    let new = edit::add_check(
        &old.text,
        &spec,
        &id,
        points,
        options.check(&name, &recording),
    )
    .map_err(kept)?;
    options
        .replace(
            &path,
            &(if old.bom { "\u{feff}" } else { "" }.to_owned() + &new),
            &id,
        )
        .map_err(kept)?;

    let mut summary = Summary::new(stdout_takes_colour());
    summary.heading(&format!(
        "Saved {name}, as a check of the item {id} in {}",
        path.display()
    ));
    summary.list("Notes", &general.notes);
    print("\n")
        .and_then(|()| emit(summary.text(), None))
        .map(|()| Exit::Done)
}

impl Options {
    fn item_id(&self, spec: &Spec) -> Result<String, Failure> {
        let known = |id: &str| {
            spec.items
                .iter()
                .find(|item| item.id.eq_ignore_ascii_case(id))
        };
        let id = self
            .item
            .clone()
            .or_else(|| {
                (1..)
                    .map(|number| format!("dialog-{number}"))
                    .find(|id| known(id).is_none())
            })
            .unwrap_or_default();
        match known(&id) {
            Some(item) if item.manual => Err(Failure::usage(format!(
                "`{id}` is marked by a person; name another --item"
            ))),
            Some(item) if self.points.is_some_and(|points| points != item.points) => {
                Err(Failure::usage(format!(
                    "`{id}` is already worth {}; leave out --points, and change its points in the spec",
                    item.points
                )))
            }
            Some(item) => Ok(item.id.clone()),
            None if spec::is_id(&id) => Ok(id),
            None => Err(Failure::usage(
                "an --item has only letters, digits, `-`, `_` and `.`",
            )),
        }
    }

    fn script(&self) -> Result<Option<Script>, Failure> {
        let Some(path) = &self.input else {
            return Ok(None);
        };
        let bytes = bounded::read_file(path, MOST_INPUT_MEGABYTES).map_err(|error| {
            Failure::usage(format!("cannot read `{}`: {error}", path.display()))
        })?;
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

    /// Puts the new text in the spec's place, once the solution has passed the item as it now is.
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
        let mut spec =
            spec::load(draft.path(), self.run.seed).map_err(|error| error.to_string())?;
        spec.items.retain(|item| item.id == id);
        let (toolchains, sandbox) = (
            self.run.toolchains(),
            self.run.sandbox(spec.own_paths.clone()),
        );
        learn_from_solution(&mut spec, &toolchains, &sandbox).map_err(|error| error.to_string())?;
        match verify::solutions(&Grader::new(&spec, &toolchains, &sandbox))?.first() {
            Some(problem) => Err(problem.clone()),
            None => draft
                .persist(&real)
                .map(drop)
                .map_err(|error| error.to_string()),
        }
    }
}
