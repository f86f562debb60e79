//! Grades the students whose stored result is missing or out of date.

use std::panic::{AssertUnwindSafe, catch_unwind};

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::Error;
use super::folder::OutFolder;
use super::stored::Stored;
use crate::grading::Grader;
use crate::lms::Class;
use crate::outcome::{Status, Student};
use crate::submission::Submission;

pub struct Batch<'a> {
    pub grader: &'a Grader<'a>,
    pub class: &'a Class,
    pub folder: &'a OutFolder,
    pub jobs: usize,
}

impl Batch<'_> {
    /// Leaves a current result for every student. Gives how many had to be graded.
    pub fn run(&self) -> Result<usize, Error> {
        let students = &self.class.students;
        let style = ProgressStyle::with_template("Grading {bar:40} {pos}/{len}, {eta} left");
        let progress =
            ProgressBar::new(students.len() as u64).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs).build();
        let pool =
            pool.map_err(|error| Error::Machine(format!("cannot start {} jobs: {error}; lower --jobs", self.jobs)))?;
        let update = |(index, student)| self.update(index, student).map(usize::from).inspect(|_| progress.inc(1));
        let graded = pool.install(|| students.iter().enumerate().par_bridge().map(update).sum());
        progress.finish_and_clear();
        graded
    }

    /// Whether the student had to be graded.
    fn update(&self, index: usize, student: &Student) -> Result<bool, Error> {
        let submission = self.class.load(index);
        let inputs = self.inputs(student, &submission);
        let earlier = Stored::read(self.folder, &student.id);
        if earlier.is_some_and(|earlier| earlier.inputs == inputs && earlier.result.status != Status::NotGraded) {
            return Ok(false);
        }
        let mut result = match &submission {
            // A fault of ours with one program must not cost the others their results.
            Ok(submission) => catch_unwind(AssertUnwindSafe(|| self.grader.grade(submission))).unwrap_or_else(|_| {
                self.grader.give_up(&student.id, "gradeline itself failed on this submission.".to_owned())
            }),
            Err(reason) => self.grader.refuse(&student.id, reason.clone()),
        };
        result.student = Some(student.clone());
        Stored { inputs, result }.write(self.folder).map(|()| true)
    }

    fn inputs(&self, student: &Student, submission: &Result<Submission, String>) -> String {
        let work = match submission {
            Ok(submission) => {
                vec![submission.hash(), submission.notes.join("\n"), self.grader.toolchain_identity(submission)]
            }
            Err(reason) => vec![reason.clone()],
        };
        let grader = self.grader;
        let setting = [
            env!("GRADELINE_BUILD"),
            &grader.spec.hash,
            &grader.spec.seed.to_string(),
            &grader.sandbox.layers().join(" "),
        ]
        .map(str::to_owned);
        crate::text::sha256(setting.into_iter().chain(work).chain([serde_json::to_string(student).unwrap_or_default()]))
    }
}
