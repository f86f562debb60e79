//! Gives `verify --class` a class with its results, and keeps what it finds. No grade in a results folder is touched.

use std::path::{Path, PathBuf};

use super::decisions::Decisions;
use super::folder::{self, Memory, OutFolder};
use super::grade::{self, Request};
use super::publish::INDEX;
use super::recall::Recall;
use super::run::Batch;
use super::settings::Assignment;
use super::stored::Stored;
use super::{Error, findings};
use crate::grading::{Grader, prepare};
use crate::lms::Class;
use crate::outcome::Outcome;
use crate::outcome::audit::Audit;
use crate::spec;

pub struct Audited {
    pub audit: Audit,
    /// The stored file, and the page if it shows the findings now.
    pub written: Vec<PathBuf>,
}

/// Is given each student's result, in the order of the class.
pub type Examine<'a> = &'a (dyn Fn(&Grader, &Class, &[Outcome]) -> Result<Audit, Error> + Sync);

/// With `keeps`, the findings go to `request.out`, which is first graded into if it holds no results. Otherwise that is
/// an empty folder for scratch.
pub fn run(request: &Request, keeps: bool, examine: Examine) -> Result<Audited, Error> {
    let out = request.out;
    request.check_out()?;
    if keeps && Memory::read(out)?.written.is_empty() {
        grade::run(request)?;
    }
    let _turn = folder::take_turn(out);
    let spec = spec::load(request.spec, request.flags.seed)?;
    let scratch = tempfile::tempdir()
        .map_err(|error| Error::Machine(format!("cannot make a temporary folder: {error}")))?;
    let assignment = Assignment::of(&spec, request.spec, out);
    let picks = Decisions::read(out, &assignment)?.picks();
    let policy = Recall::new(request.publish, assignment, out).map(|recall| recall.policy);
    let (class, mut not_work) = request.open_class(&spec, &policy.unwrap_or_default())?;
    not_work.push(scratch.path().to_owned());
    if keeps {
        refuse_other_results(out, &class, &spec.title)?;
    }
    let mut folder = OutFolder::open(out)?;
    // A finished shard stays one.
    folder.memory = Memory::read(out)?;
    findings::check_room(&folder)?;
    let sandbox = request.open_sandbox(not_work)?;
    let prepared = prepare(spec, request.toolchains, &sandbox)?;
    let grader = prepared.grader(request.toolchains, &sandbox);
    let kept = Batch {
        grader: &grader,
        class: &class,
        folder: &folder,
        picks: &picks,
        jobs: request.jobs,
    };
    let plan = kept.plan(&[])?;
    let fresh = Batch {
        folder: &OutFolder::open(scratch.path())?,
        ..kept
    };
    if !plan.to_grade.is_empty() {
        fresh.grade(&plan)?;
    }
    let results = class.students.iter().map(|student| {
        let stored = Stored::read(scratch.path(), &student.id);
        let stored = stored.or_else(|| Stored::read(out, &student.id));
        let mut result = stored
            .ok_or_else(|| Error::Machine(format!("the result of {} has gone", student.id)))?
            .result;
        Ok(result.without_transcripts(Outcome::clone))
    });
    let results = results.collect::<Result<Vec<_>, Error>>()?;
    let audit = kept
        .pool()?
        .install(|| examine(&grader, &class, &results))?;
    let mut written = Vec::new();
    if keeps {
        written.push(findings::store(&mut folder, &audit)?);
        findings::publish(&mut folder)?;
        let page = std::fs::read_to_string(folder.path(INDEX)).ok();
        if let Some(page) = page.and_then(|page| findings::shown_in(&page, &folder)) {
            folder.write(INDEX, page.as_bytes())?;
            written.push(folder.path(INDEX));
        }
    }
    Ok(Audited { audit, written })
}

/// Its pages would show findings about other work.
fn refuse_other_results(out: &Path, class: &Class, title: &str) -> Result<(), Error> {
    let mut stored = class
        .students
        .iter()
        .filter_map(|student| Stored::read(out, &student.id));
    if stored.any(|stored| stored.result.title == title) {
        return Ok(());
    }
    Err(Error::Usage(format!(
        "`{}` holds the results of another class or assignment; choose another --out",
        out.display()
    )))
}
