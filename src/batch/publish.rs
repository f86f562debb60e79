//! Makes the files that people use from the stored results, one student at a time.

use std::io::Write;
use std::path::PathBuf;

use super::Error;
use super::changes::Changes;
use super::deadline::Deadline;
use super::folder::OutFolder;
use super::marks::Marks;
use super::pending::{Pending, Sheet};
use super::stored::{self, Stored};
use crate::lms::{Filled, Grade, Gradebook, Lms, Mapping};
use crate::outcome::Student;
use crate::report::{self, Overview};

pub const RESULTS: &str = "results.jsonl";
pub const GRADEBOOK: &str = "gradebook.csv";
pub const CHANGES: &str = "changes.csv";
const UPLOADS: [&str; 4] = ["upload.csv", "upload.tsv", "upload.txt", "upload.xls"];

/// The instructor's export, to be filled in.
pub struct Export {
    pub gradebook: Gradebook,
    pub mapping: Mapping,
}

impl Export {
    pub fn file_name(&self) -> String {
        format!("upload.{}", self.gradebook.extension())
    }
}

/// Before any grading, so that a clash costs no time.
pub fn claim_names(folder: &mut OutFolder, export: Option<&Export>) -> Result<(), Error> {
    let upload = export.map(Export::file_name);
    folder.claim(
        &[RESULTS, GRADEBOOK, CHANGES, stored::FOLDER].into_iter().chain(upload.as_deref()).collect::<Vec<_>>(),
    )?;
    // An earlier upload file would hold earlier grades.
    UPLOADS.into_iter().filter(|name| Some(*name) != upload.as_deref()).try_for_each(|name| folder.withdraw(name))
}

/// What people have decided since the programs ran.
#[derive(Default)]
pub struct Amendments {
    pub marks: Marks,
    /// The files that the marks came from.
    pub sheets: Vec<PathBuf>,
    pub deadline: Option<Deadline>,
}

pub struct Published {
    pub overview: Overview,
    pub pending: Sheet,
    pub changes: Changes,
}

pub fn results(folder: &mut OutFolder, students: &[Student], amendments: &mut Amendments) -> Result<Published, Error> {
    let (mut overview, mut pending) = (Overview::default(), Pending::default());
    let mut changes = Changes::since(&folder.path(RESULTS));
    amendments.marks.first_seen.clone_from(&folder.memory.marks_first_seen);
    folder.write_with(RESULTS, |lines| {
        for (index, student) in students.iter().enumerate() {
            let lost = || std::io::Error::other(format!("the stored result of {} has gone", student.id));
            let mut result = Stored::read(folder, &student.id).ok_or_else(lost)?.result;
            let waiting = amendments.marks.apply(index, &mut result);
            amendments.deadline.iter_mut().for_each(|deadline| deadline.apply(index, &mut result));
            pending.add(&result, &waiting);
            changes.add(&result);
            overview.add(&result);
            result.drop_transcripts();
            lines.write_all(report::json(&result).as_bytes())?;
        }
        Ok(())
    })?;
    folder.memory.marks_first_seen = std::mem::take(&mut amendments.marks.first_seen);
    let pending = pending.write(folder, &amendments.sheets)?;
    folder.write(GRADEBOOK, &report::gradebook::csv(&overview))?;
    // The list outlives runs that only bring marks.
    if changes.spec_changed || !changes.moved.is_empty() {
        folder.write(CHANGES, &report::changes::csv(&changes.moved))?;
    }
    Ok(Published { overview, pending, changes })
}

pub fn upload(folder: &OutFolder, export: &Export, from: Lms, overview: &Overview) -> Result<Filled, Error> {
    let grades: Vec<_> = overview
        .rows
        .iter()
        .map(|row| Grade { student: &row.student, score: row.final_score(), max_score: overview.max_score })
        .collect();
    let filled = export.gradebook.fill(from, &grades, &export.mapping);
    folder.write(&export.file_name(), &filled.bytes)?;
    Ok(filled)
}
