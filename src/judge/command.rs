//! Any program as the judge: it says by its exit status, or by a report of its tests.

use super::blame::Context;
use super::judgement::Judgement;
use crate::fault::{Cause, Fault, Moment};
use crate::language::has_failed_to_start;
use crate::process::{Ending, Limits};
use crate::record::CommandRecord;
use crate::text::excerpt;
use crate::text::test_report::Verdict;

pub fn command(
    record: &CommandRecord,
    fails: &[i32],
    own_limits: Option<Limits>,
    context: Context,
) -> Judgement {
    let (ending, output) = (record.last_reply.ending, excerpt(&record.output));
    // An interpreter that cannot start its script exits with 1 too, and `!` turns a missing tool into a 0.
    let has_started = || !has_failed_to_start(&record.output, &|name| context.is_students(name));
    let cause = match ending {
        Some(Ending::Exited(0)) if has_started() => None,
        Some(Ending::Exited(status)) if fails.contains(&status) && has_started() => {
            let too_old = context
                .program
                .needs_newer_toolchain(&[(record.output.clone(), None)]);
            too_old.or(Some(Cause::CommandFailed { output }))
        }
        Some(Ending::Stopped(_)) => record.last_reply.failure(&context.spec.limits, own_limits),
        _ => Some(Cause::CommandBroken {
            command: record.words.join(" "),
            ending,
            output,
        }),
    };
    cause.map(Judgement::of).unwrap_or_default()
}

/// A test that the report lacks was never reached, as when the program did not compile or ended the run.
pub fn reported_test(
    test: &str,
    record: &CommandRecord,
    fails: &[i32],
    own_limits: Option<Limits>,
    context: Context,
) -> Judgement {
    let cause = match record.tests.get(test) {
        Some(Verdict::Passed) => return Judgement::default(),
        Some(Verdict::Failed(said)) => Cause::TestFailed {
            summary: "This test did not pass.".to_owned(),
            line: excerpt(said),
        },
        Some(Verdict::Skipped(reason)) => Cause::TestSkipped {
            reason: excerpt(reason).unwrap_or_else(|| "no reason given".to_owned()),
        },
        None => {
            let whole = command(record, fails, own_limits, context).faults.pop();
            match (whole.map(|fault| *fault.cause), record.last_reply.ending) {
                (None | Some(Cause::CommandFailed { .. }), _) | (_, Some(Ending::Signalled(_))) => {
                    Cause::TestFailed {
                        summary: "The tests stopped before this one had a result.".to_owned(),
                        line: excerpt(&record.output),
                    }
                }
                (Some(cause), _) => cause,
            }
        }
    };
    Judgement::of(Fault::from(cause).during(Moment::Test(test.to_owned())))
}
