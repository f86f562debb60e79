//! Judges a student's own tests. They can print or raise the code that they run against, so no text of a run is kept.

use crate::fault::Cause;
use crate::language::harness::{Event, Lack, TestResult};
use crate::outcome::Blame;
use crate::record::Answer;

pub fn is_failed_test(answer: &Answer) -> bool {
    !matches!(
        answer.event,
        Ok(Event::Tested(
            TestResult::Passed
                | TestResult::Disturbed(_)
                | TestResult::Skipped(_)
                | TestResult::RowsSkipped(_)
        ))
    )
}

/// A reason that is not the student's for a run that failed. `libraries` are those that the tests may count on.
pub fn obstacle(answer: &Answer, libraries: &[String]) -> Option<Cause> {
    let lacking = answer.lacks.iter().find_map(|lack| match lack {
        Lack::Module { name, .. } if libraries.contains(name) => Some(Cause::MissingModule {
            name: name.clone(),
            is_standard: false,
        }),
        Lack::Harness(error) => Some(Cause::SetUpFailed(error.clone())),
        _ => None,
    });
    lacking.or_else(|| {
        answer
            .event
            .clone()
            .err()
            .filter(|cause| cause.blame() != Blame::Student)
    })
}

/// Why the suite can catch nothing, going by its run on correct code. `source` is the text of its file.
pub fn unsound_suite(tests: &[String], answers: &[Answer], source: &str) -> Option<Cause> {
    let failed = Vec::from_iter(
        tests
            .iter()
            .zip(answers)
            .filter(|(_, answer)| is_failed_test(answer)),
    );
    let has_not_started = |(_, answer): &(_, &Answer)| {
        matches!(
            answer.event,
            Ok(Event::Tested(TestResult::Failed {
                has_started: false,
                ..
            }))
        )
    };
    // A name may be made while the tests run, and so hold anything.
    let is_written = |name: &&String| name.split('.').all(|part| source.contains(part));
    if tests.is_empty() {
        Some(Cause::NoOwnTests)
    } else if failed.iter().any(has_not_started) {
        Some(Cause::OwnTestsDoNotLoad)
    } else {
        let names = failed
            .iter()
            .map(|(name, _)| *name)
            .filter(is_written)
            .cloned()
            .collect();
        (!failed.is_empty()).then_some(Cause::OwnTestsFail(names))
    }
}
