//! A student's own test file, run on one version of the instructor's code.

use super::approach::{Attempt, Loading};
use super::attempts;
use super::harness;
use super::session::Session;
use super::subject::{Case, Subject};
use crate::fault::Cause;
use crate::judge;
use crate::language::Start;
use crate::language::harness::{Event, Job, Request, TestFile};
use crate::process::Files;
use crate::record::Answer;
use crate::spec::Check;

pub struct Suite<'c> {
    pub check: &'c Check,
    pub file: TestFile,
    /// The test file and the student's other files, by their paths from its folder.
    pub files: Files,
}

impl Suite<'_> {
    /// Has the file's framework collect its tests. The error is the answer that came in place of a list.
    pub fn collect(&mut self, subject: &Subject) -> Result<Vec<String>, Box<Answer>> {
        let mut answers = self.ask(vec![Request::ListTests], subject, |_| false);
        match answers
            .pop()
            .unwrap_or_else(|| harness::unanswered(Cause::NoAnswer))
        {
            Answer {
                event:
                    Ok(Event::Listed {
                        framework, tests, ..
                    }),
                ..
            } => {
                self.file.framework = Some(framework);
                Ok(tests)
            }
            other => Err(Box::new(other)),
        }
    }

    pub fn run(&self, tests: &[String], subject: &Subject) -> Vec<Answer> {
        // A suite that hangs once has failed, and waiting for its other hangs tells no more.
        self.ask(
            tests.iter().cloned().map(Request::Test).collect(),
            subject,
            judge::is_failed_test,
        )
    }

    fn ask(
        &self,
        requests: Vec<Request>,
        subject: &Subject,
        is_enough: fn(&Answer) -> bool,
    ) -> Vec<Answer> {
        // Every version gets the same seed, so that chance catches no bug.
        let start = match (Case {
            check: self.check,
            index: 0,
            run: 0,
        })
        .start()
        {
            Ok(start) => start,
            Err(cause) => return vec![harness::unanswered(cause)],
        };
        let files = self
            .files
            .clone()
            .into_iter()
            .chain(start.files.clone())
            .collect();
        let (start, session) = (Start { files, ..start }, &mut Session::new(subject));
        // Only the loading is in question here, so the last answers are those that count.
        let mut answers = Vec::new();
        attempts::make(|approach, _| {
            let job = Job {
                load: approach.load,
                tests: Some(self.file.clone()),
                requests: requests.clone(),
                ..Job::default()
            };
            answers = harness::ask_until(job, &start, session, is_enough);
            let mut attempt = Attempt::default();
            attempt.signs.loading = answers.first().map(Loading::of);
            attempt
        });
        answers
    }
}
