//! Judges one test of an instructor's test file.

use super::blame::Context;
use super::judgement::Judgement;
use crate::fault::{Cause, Fault, Moment};
use crate::language::harness::{Event, HarnessFault, Lack, TestResult};
use crate::record::Answer;
use crate::spec::UnitTests;

pub fn is_skipped(answer: &Answer) -> bool {
    matches!(
        answer.event,
        Ok(Event::Tested(
            TestResult::Skipped(_) | TestResult::RowsSkipped(_)
        ))
    )
}

/// For a test that was skipped, `control` is how it went with a stand-in for the program.
pub fn unit_test(
    tests: &UnitTests,
    test: &str,
    answer: &Answer,
    control: Option<&Answer>,
    context: Context,
) -> Judgement {
    let crashed = |error| Cause::from(context.program.explain(error));
    let runs_for_others = control.is_some_and(|control| {
        matches!(
            control.event,
            Ok(Event::Tested(
                TestResult::Passed
                    | TestResult::RowsSkipped(_)
                    | TestResult::Scored { .. }
                    | TestResult::Failed {
                        has_started: true,
                        ..
                    }
            ))
        )
    });
    let mut further = None;
    let cause = match (&answer.event, &answer.loaded.error) {
        (Ok(Event::Tested(TestResult::Passed)), _) => return Judgement::default(),
        (
            Ok(Event::Tested(TestResult::WrongExample {
                source,
                expected,
                actual,
            })),
            _,
        ) => Cause::WrongExample {
            source: source.clone(),
            expected: expected.clone(),
            actual: actual.clone(),
        },
        (Ok(Event::Tested(TestResult::RowsSkipped(rows))), _) => {
            match control.map(|it| &it.event) {
                Some(Ok(Event::Tested(TestResult::RowsSkipped(always))))
                    if rows.iter().all(|row| always.contains(row)) =>
                {
                    return Judgement::default();
                }
                _ => Cause::RowsSkipped(rows.clone()),
            }
        }
        (Ok(Event::Tested(TestResult::Scored { score, most, error })), _) => {
            further = error.as_ref().map(|error| match error.file {
                Some(_) => crashed(error),
                None => Cause::TestFailed {
                    summary: error.summary(),
                    line: None,
                },
            });
            Cause::TestScored {
                score: *score,
                most: *most,
            }
        }
        (Ok(Event::Tested(TestResult::Disturbed(what))), _) => Cause::TestDisturbed(what.clone()),
        (Ok(Event::Tested(TestResult::DoesNotCompile { error, line })), _) => {
            Cause::TestDoesNotCompile {
                error: error.clone(),
                line: line.clone(),
            }
        }
        (Ok(Event::Tested(TestResult::Skipped(reason))), _) if !runs_for_others => {
            Cause::TestAlwaysSkipped {
                test: test.to_owned(),
                reason: reason.clone(),
            }
        }
        (Ok(Event::Tested(TestResult::Skipped(_))), Some(while_loading)) => crashed(while_loading),
        (Ok(Event::Tested(TestResult::Skipped(reason))), None) => Cause::TestSkipped {
            reason: reason.clone(),
        },
        (Ok(Event::Tested(TestResult::Failed { error, .. })), Some(while_loading))
            if !error.is("AssertionError") =>
        {
            crashed(while_loading)
        }
        (Ok(Event::Tested(TestResult::Failed { error, .. })), _) if error.file.is_some() => {
            crashed(error)
        }
        (Ok(Event::Tested(TestResult::Failed { error, line, .. })), _) => Cause::TestFailed {
            summary: error.summary(),
            line: line.clone(),
        },
        (Ok(Event::Fault(HarnessFault::BadRequest(problem))), _) => Cause::TestBroken {
            test: test.to_owned(),
            problem: problem.clone(),
        },
        (Ok(_), _) => Cause::NoAnswer,
        (Err(cause), _) => cause.clone(),
    };
    // The test file may import the program under a name of its own.
    let is_program = |lack: &&Lack| matches!(lack, Lack::Module { name, .. } if tests.file.modules.contains(name));
    let lacks: Vec<_> = answer
        .lacks
        .iter()
        .filter(|lack| !is_program(lack))
        .cloned()
        .collect();
    let name = match tests.titles.get(test) {
        None if tests.file.framework.as_deref() == Some("doctest") => {
            format!("{}, {test}", tests.file.name)
        }
        Some(title) => format!("{test} ({title})"),
        None => test.to_owned(),
    };
    let during = |cause| Fault::from(cause).during(Moment::Test(name.clone()));
    let mut judgement = Judgement::of(during(cause));
    judgement.faults.extend(further.map(during));
    context.assign_blame(judgement, &lacks)
}
