//! Judges an `output` step: all that was printed, by a fixed rule.

use crate::fault::{Cause, WrongOutput};
use crate::process::Ending;
use crate::record::OutputClaim;
use crate::spec::{Accepted, ExprError};
use crate::text::whole::{Comparison, Extent};
use crate::text::{excerpt, shorten};

const MOST_SHOWN_BYTES: usize = 600;

/// If no alternative holds, the fault is that of the first.
pub fn output(claim: &OutputClaim, printed: &str) -> Result<Option<Cause>, ExprError> {
    let mut first = None;
    for accepted in &claim.accepted {
        let cause = match accepted {
            Accepted::Status(expected) => match claim.ending {
                Some(Ending::Exited(actual)) if actual == *expected => return Ok(None),
                Some(Ending::Exited(actual)) => Cause::ExitStatus {
                    actual,
                    expected: *expected,
                },
                _ => Cause::StillWaiting {
                    output: excerpt(printed),
                },
            },
            Accepted::Printed {
                expected,
                comparison,
                ignores_prompts,
            } => {
                let expected = expected.render(&claim.values)?;
                let mut readings = vec![printed.to_owned()];
                if *ignores_prompts {
                    readings.extend(without_prompts(printed, &claim.reads));
                }
                for reading in &readings {
                    let accepts = comparison.accepts(&expected, reading);
                    if accepts.map_err(|problem| ExprError::mistake(&expected, &problem))? {
                        return Ok(None);
                    }
                }
                let shown = readings.last().map_or(printed, String::as_str);
                Cause::WrongOutput(Box::new(difference(comparison, &expected, shown)))
            }
        };
        first.get_or_insert(cause);
    }
    Ok(first)
}

/// What follows the last input; and all but the unfinished line at each read. `reads` are places in `printed`.
fn without_prompts(printed: &str, reads: &[usize]) -> [String; 2] {
    let (mut answers, mut from) = (String::new(), 0);
    for &read in reads {
        let before = printed.get(from..read).unwrap_or_default();
        answers.push_str(&before[..before.rfind('\n').map_or(0, |newline| newline + 1)]);
        from = read;
    }
    let last = printed.get(from..).unwrap_or_default();
    [last.to_owned(), answers + last]
}

fn difference(comparison: &Comparison, expected: &str, printed: &str) -> WrongOutput {
    let rule = &comparison.rule;
    let (wanted, got) = (rule.units(expected), rule.units(printed));
    let index = rule
        .first_mismatch(&wanted, &got)
        .unwrap_or(wanted.len().min(got.len()));
    let unit = |units: &[&str]| Some(shorten(units.get(index)?, MOST_SHOWN_BYTES));
    WrongOutput {
        comparison: comparison.clone(),
        expected: shorten(expected, MOST_SHOWN_BYTES),
        first_difference: (comparison.extent == Extent::Whole)
            .then(|| (index + 1, unit(&wanted), unit(&got))),
        output: excerpt(printed),
    }
}
