//! A check's `runs`, and its closing `assert`.

use std::time::Duration;

use super::{Observed, Subject, condition, dialog};
use crate::outcome::{CheckResult, Finding, Verdict};
use crate::spec::{Check, ExprError, Kind, Variable, Variables};

/// Just over the second in which a program that seeds from the clock repeats itself.
const CLOCK_TICK: Duration = Duration::from_millis(1_050);
const MOST_TICKS: u32 = 6;

/// Makes one run, given its number: what each case observed.
type Run<'a> = dyn FnMut(u32) -> Vec<Observed> + 'a;

#[derive(Default)]
struct Series {
    /// Of the first run that failed, else of the first run.
    result: Option<CheckResult>,
    values: Vec<Variables>,
}

impl Series {
    fn passes(&self) -> bool {
        self.result
            .as_ref()
            .is_none_or(|result| result.verdict == Verdict::Passed)
    }

    fn repeats_itself(&self) -> bool {
        self.values
            .windows(2)
            .filter(|pair| pair[0] == pair[1])
            .count()
            * 2
            >= self.values.len()
    }
}

pub fn judge(check: &Check, subject: &Subject, run: &mut Run) -> Vec<CheckResult> {
    let series = collect(check, run, None);
    let results = conclude(check, &series);
    let fell_in_one_second = |(series, result): (&Series, &CheckResult)| {
        series.passes() && result.verdict == Verdict::Failed && series.repeats_itself()
    };
    if check.runs > 1
        && subject.program.may_read_clock()
        && series.iter().zip(&results).any(fell_in_one_second)
    {
        return conclude(
            check,
            &collect(check, run, Some(check.runs.div_ceil(MOST_TICKS))),
        );
    }
    results
}

/// With `per_tick`, waits for the clock to move on after that many runs.
fn collect(check: &Check, run: &mut Run, per_tick: Option<u32>) -> Vec<Series> {
    let mut all: Vec<_> = check.cases.iter().map(|_| Series::default()).collect();
    for number in 0..check.runs {
        if per_tick.is_some_and(|per_tick| number > 0 && number % per_tick == 0) {
            std::thread::sleep(CLOCK_TICK);
        }
        for (series, observed) in all.iter_mut().zip(run(number)) {
            if series.result.is_none()
                || series.passes() && observed.result.verdict != Verdict::Passed
            {
                series.result = Some(observed.result);
            }
            series.values.push(observed.values);
        }
        if !all.iter().any(Series::passes) {
            break;
        }
    }
    all
}

fn conclude(check: &Check, all: &[Series]) -> Vec<CheckResult> {
    let conclude_case = |(series, case): (&Series, &Variables)| {
        let mut result = series.result.clone().unwrap_or_default();
        let Some(assertion) = check.assertion.as_ref().filter(|_| series.passes()) else {
            return result;
        };
        let mut scope = if check.runs == 1 {
            series.values[0].clone()
        } else {
            as_lists(&series.values)
        };
        scope.extend(case.clone());
        match condition::judge(assertion, &scope)
            .or_else(|error| never_shown(check, &error, &scope).map(Some).ok_or(error))
        {
            Ok(None) => {}
            Ok(Some(finding)) => {
                result.verdict = Verdict::Failed;
                result.findings.push(finding);
            }
            Err(error) => result = CheckResult::not_graded(error.to_string()),
        }
        result
    };
    all.iter().zip(&check.cases).map(conclude_case).collect()
}

fn never_shown(check: &Check, error: &ExprError, scope: &Variables) -> Option<Finding> {
    let Kind::Dialog(dialog) = &check.kind else {
        return None;
    };
    dialog::never_shown(dialog, error, scope).map(Finding::new)
}

fn as_lists(runs: &[Variables]) -> Variables {
    let list = |name: &String| {
        runs.iter()
            .filter_map(|run| Some(run.get(name)?.value.clone()))
            .collect::<Vec<_>>()
    };
    let names: std::collections::BTreeSet<_> = runs.iter().flat_map(Variables::keys).collect();
    names
        .into_iter()
        .map(|name| (name.clone(), Variable::new(list(name))))
        .collect()
}
