//! Makes the files that people use from the stored results, one student at a time.

use std::io::Write;
use std::path::PathBuf;

use rayon::prelude::*;

use super::changes::Changes;
use super::deadline::Deadline;
use super::folder::OutFolder;
use super::marks::Marks;
use super::pending::{Pending, Sheet};
use super::stored::{self, Stored};
use super::upload::Export;
use super::{Error, findings, pages};
use crate::grading::amend;
use crate::outcome::Student;
use crate::report::agenda::Agenda;
use crate::report::{self, Overview, html};

pub const RESULTS: &str = "results.jsonl";
pub const GRADEBOOK: &str = "gradebook.csv";
pub const CHANGES: &str = "changes.csv";
pub const INDEX: &str = "index.html";
pub const MARKING: &str = "marking.html";
pub const REVIEW: &str = "review.html";
/// The marks and the groups, which those two pages load afresh.
pub const CLASS_DATA: &str = "class.js";
pub const FEEDBACK: &str = pages::FEEDBACK;
pub const FEEDBACK_ZIP: &str = pages::ZIP;
/// How many students' results are in memory at once.
const AT_ONCE: usize = 32;

/// Before any grading, so that a clash costs no time.
pub fn claim_names(folder: &mut OutFolder, export: Option<&Export>) -> Result<(), Error> {
    let upload = export.map(Export::file_name);
    folder.claim(
        &[
            RESULTS,
            GRADEBOOK,
            CHANGES,
            INDEX,
            MARKING,
            REVIEW,
            CLASS_DATA,
            findings::SCRIPT,
            FEEDBACK,
            pages::STAFF,
            stored::FOLDER,
        ]
        .into_iter()
        .chain(upload.as_deref())
        .collect::<Vec<_>>(),
    )
}

/// What people have decided since the programs ran.
#[derive(Default)]
pub struct Amendments {
    pub marks: Marks,
    /// The files that the marks came from.
    pub sheets: Vec<PathBuf>,
    pub deadline: Option<Deadline>,
    /// Students may now see the evidence of hidden checks.
    pub show_hidden: bool,
    pub keeps_changes: bool,
}

pub struct Published {
    pub overview: Overview,
    pub pending: Sheet,
    pub changes: Changes,
    /// How many pages the feedback zip holds.
    pub zipped: usize,
}

pub fn results(
    folder: &mut OutFolder,
    students: &[Student],
    amendments: &mut Amendments,
) -> Result<Published, Error> {
    let (mut overview, mut pending) = (Overview::default(), Pending::default());
    let mut changes = Changes::since(&folder.path(RESULTS));
    amendments
        .marks
        .first_seen
        .clone_from(&folder.memory.marks_first_seen);
    let (mut stamps, mut agenda) = (Vec::new(), Agenda::default());
    folder.write_with(RESULTS, |lines| {
        for some in students.chunks(AT_ONCE) {
            let read = |student: &Student| {
                Stored::read(folder.root(), &student.id)
                    .ok_or_else(|| format!("the stored result of {} has gone", student.id))
            };
            let mut amended = Vec::new();
            for stored in some.par_iter().map(read).collect::<Vec<_>>() {
                let mut stored = stored.map_err(std::io::Error::other)?;
                let (index, result) = (overview.rows.len(), &mut stored.result);
                if !overview.fits(result) {
                    return Err(std::io::Error::other("a `grade` with another rubric was stopped half-way, and has to be run again"));
                }
                let unsettled = amend::unsettled_items(result);
                agenda.add(result);
                let waiting = amendments.marks.apply(index, result, &stored.listing);
                amendments
                    .deadline
                    .iter_mut()
                    .for_each(|deadline| deadline.apply(index, result));
                pending.add(result, &waiting);
                changes.add(result);
                overview.add(result, &unsettled);
                let line = result.without_transcripts(report::json);
                lines.write_all(line.as_bytes())?;
                amended.push((stored, line));
            }
            let show_hidden = amendments.show_hidden;
            stamps.par_extend(
                amended
                    .into_par_iter()
                    .map(|(stored, line)| pages::write(folder, stored, &line, show_hidden)),
            );
        }
        Ok(())
    })?;
    folder.memory.marks_first_seen = std::mem::take(&mut amendments.marks.first_seen);
    let class_key = folder
        .memory
        .class_key
        .get_or_insert_with(|| overview.fingerprint())
        .clone();
    let pending = pending.write(folder, &amendments.sheets)?;
    folder.write(GRADEBOOK, &report::gradebook::csv(&overview))?;
    // The list outlives runs that only bring marks.
    if !amendments.keeps_changes && (changes.spec_changed || !changes.moved.is_empty()) {
        folder.write(CHANGES, &report::changes::csv(&changes.moved))?;
    }
    let stamps = stamps.into_iter().collect::<Result<Vec<_>, _>>()?;
    pages::remove_others(folder, students)?;
    let zipped = pages::zip(folder, students, &stamps)?;
    let ledger = &amendments.marks.ledger;
    let warnings = &folder.memory.control.warnings.clone();
    let groups = agenda.groups();
    let index = html::staff::index(&overview, &groups, &ledger.doubts, warnings);
    let index = findings::shown_in(&index, folder).unwrap_or(index);
    folder.write(INDEX, index.as_bytes())?;
    findings::publish(folder)?;
    folder.write(MARKING, html::staff::marking(&overview).as_bytes())?;
    folder.write(REVIEW, html::staff::review(&overview).as_bytes())?;
    let data = html::staff::data(&overview, &groups, ledger, &class_key, warnings);
    folder.write(CLASS_DATA, data.as_bytes())?;
    Ok(Published {
        overview,
        pending,
        changes,
        zipped,
    })
}
