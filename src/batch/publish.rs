//! Makes the files that people use from the stored results, one student at a time.

use std::io::Write;

use super::Error;
use super::folder::OutFolder;
use super::stored::{self, Stored};
use crate::lms::{Filled, Grade, Gradebook, Lms, Mapping};
use crate::outcome::Student;
use crate::report::{self, Overview};

pub const RESULTS: &str = "results.jsonl";
pub const GRADEBOOK: &str = "gradebook.csv";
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
    folder.claim(&[RESULTS, GRADEBOOK, stored::FOLDER].into_iter().chain(upload.as_deref()).collect::<Vec<_>>())?;
    // An earlier upload file would hold earlier grades.
    UPLOADS.into_iter().filter(|name| Some(*name) != upload.as_deref()).try_for_each(|name| folder.withdraw(name))
}

pub fn results(folder: &OutFolder, students: &[Student]) -> Result<Overview, Error> {
    let mut overview = Overview::default();
    folder.write_with(RESULTS, |lines| {
        for student in students {
            let lost = || std::io::Error::other(format!("the stored result of {} has gone", student.id));
            let mut result = Stored::read(folder, &student.id).ok_or_else(lost)?.result;
            overview.add(&result);
            result.drop_transcripts();
            lines.write_all(report::json(&result).as_bytes())?;
        }
        Ok(())
    })?;
    folder.write(GRADEBOOK, &report::gradebook::csv(&overview))?;
    Ok(overview)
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
