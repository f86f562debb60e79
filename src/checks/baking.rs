//! `compare: solution`: runs the solution once, and turns what it did into plain expectations.

use super::asking::{self, Answer};
use super::runner::Runner;
use super::tapes::Tapes;
use super::{Trouble, call, dialog, start_of};
use crate::outcome::Verdict;
use crate::spec::{
    Action, Call, Check, Dialog, Expectation, Kind, Step, Strictness, Template, Value,
};

/// One check for each case, none of which needs the solution any more.
pub fn bake(check: &Check, runner: &mut Runner) -> Result<Vec<Check>, String> {
    let bake_case = |case: &_| {
        let mut baked = Check {
            cases: vec![Clone::clone(case)],
            follows_solution: false,
            ..check.clone()
        };
        let kind = match &check.kind {
            Kind::Dialog(dialog) => bake_dialog(&baked, dialog, runner).map(Kind::Dialog),
            Kind::Call(call) => bake_call(&baked, call, runner).map(Kind::Call),
            other => Ok(other.clone()),
        };
        baked.kind = kind.map_err(|trouble| {
            format!(
                "the solution gave no answer for the check \"{}\": {trouble}",
                check.name
            )
        })?;
        Ok(baked)
    };
    check.cases.iter().map(bake_case).collect()
}

fn expectations(printed: &str, strictness: &Strictness) -> Vec<Expectation> {
    let expectation = |line| Expectation {
        template: Template::literal(line),
        strictness: strictness.clone(),
    };
    printed
        .lines()
        .map(expectation)
        .filter(|expectation| !expectation.says_nothing())
        .collect()
}

fn bake_dialog(check: &Check, dialog: &Dialog, runner: &mut Runner) -> Result<Dialog, Trouble> {
    let case = &check.cases[0];
    let start = start_of(check, case, 0, runner.subject())?;
    let observed = dialog::run(dialog, case, &start, &mut Tapes::new(runner))?;
    if observed.result.verdict != Verdict::Passed {
        let findings: Vec<_> = observed
            .result
            .findings
            .iter()
            .map(|finding| finding.message.as_str())
            .collect();
        return Err(Trouble::Spec(findings.join(" ")));
    }
    let mut actions = Vec::new();
    for (typed, printed) in observed.turns {
        actions.extend(typed);
        actions.push(Action::Expect(expectations(&printed, &dialog.strictness)));
    }
    let closing: Vec<_> = dialog
        .steps
        .iter()
        .rev()
        .take_while(|step| step.action.outlasts_baking())
        .cloned()
        .collect();
    let steps = actions
        .into_iter()
        .skip(1)
        .map(Step::from)
        .chain(closing.into_iter().rev())
        .collect();
    Ok(Dialog {
        steps,
        ..dialog.clone()
    })
}

fn bake_call(check: &Check, call: &Call, runner: &mut Runner) -> Result<Call, Trouble> {
    let case = &check.cases[0];
    let start = start_of(check, case, 0, runner.subject())?;
    let answers = asking::ask(&[call::request(call, case)?], &start, runner);
    let (report, printed) = match answers.each().next() {
        Some(Ok(Answer::Finished {
            report, printed, ..
        })) => (report, printed),
        Some(Ok(Answer::Stuck(finding))) => return Err(Trouble::Spec(finding.message)),
        other => {
            return Err(Trouble::Spec(
                other
                    .and_then(Result::err)
                    .map(Trouble::to_string)
                    .unwrap_or_default(),
            ));
        }
    };
    let mut baked = Call {
        prints: expectations(&printed, &call.strictness),
        ..call.clone()
    };
    match (report.error, report.values.first()) {
        (Some(error), _) if error.file.is_none() || error.is("SyntaxError") => {
            return Err(Trouble::Spec(error.summary()));
        }
        (Some(error), _) => baked.raises = Some(error.kind().to_owned()),
        (None, value) => {
            baked.returns = value
                .and_then(|value| serde_json::from_str(&value.json).ok())
                .map(Value::Plain)
        }
    }
    Ok(baked)
}
