//! Conditions: `satisfies`, `assert`, and the closing `assert` of a check.

use std::collections::BTreeSet;

use super::judgement::Judgement;
use crate::fault::{Cause, Fault, Note};
use crate::spec::{
    Check, CheckKind, Condition, Dialog, Expr, ExprError, ExprErrorKind, Scope, Variable, Variables,
};

pub fn judge(condition: &Condition, scope: &dyn Scope) -> Result<Option<Fault>, ExprError> {
    if condition.test.holds(scope)? {
        return Ok(None);
    }
    let message = condition
        .message
        .as_ref()
        .map(|message| message.render(scope))
        .transpose()?;
    Ok(Some(
        Fault::from(untrue(&condition.test, scope)).saying(message),
    ))
}

pub fn untrue(test: &Expr, scope: &dyn Scope) -> Cause {
    let value = |name: &String| Some((name.clone(), scope.variable(name)?.typed()));
    let values = test
        .names()
        .iter()
        .filter(|name| *name != "saw")
        .filter_map(value)
        .collect();
    Cause::ConditionFalse {
        condition: test.source().to_owned(),
        values,
    }
}

/// An expression that lacks a watched value is not the spec's fault: the program never printed that value.
pub fn never_shown(
    dialog: &Dialog,
    error: &ExprError,
    scope: &dyn Scope,
    output: Option<String>,
) -> Option<Cause> {
    let pattern = dialog.watch_behind(error)?.pattern(scope).ok()?.shown();
    Some(Cause::NeverShown { pattern, output })
}

/// Whether a condition failed only because of what `result` holds, and would work on a value of some other type.
pub fn depends_on_result(test: &Expr, error: &ExprError, scope: &Variables) -> bool {
    let samples =
        serde_json::json!([1, 1.5, "a", [1, 2], ["a", "b"], [[1, 2]], [{"a": 1}], {"a": 1}]);
    let could_work = |sample: &serde_json::Value| {
        let mut scope = scope.clone();
        scope.insert(
            "result".to_owned(),
            Variable::new(minijinja::value::Serde(sample)),
        );
        test.holds(&scope)
            .err()
            .is_none_or(|error| error.kind == ExprErrorKind::Undefined)
    };
    let reads_result = test.names().iter().any(|name| name == "result");
    reads_result
        && error.kind != ExprErrorKind::Mistake
        && samples.as_array().into_iter().flatten().any(could_work)
}

/// Judges a check's closing `assert` on one case, given the runs of that case, which have all passed.
pub fn closing_assert(check: &Check, case: &Variables, runs: &[Judgement]) -> Option<Fault> {
    let assertion = check.assertion.as_ref()?;
    let mut scope = if check.runs == 1 {
        runs[0].values.clone()
    } else {
        as_lists(runs)
    };
    scope.extend(case.clone());
    let error = match judge(assertion, &scope) {
        Ok(fault) => return fault,
        Err(error) => error,
    };
    let was_cut_short = runs
        .iter()
        .any(|run| run.notes.contains(&Note::StepsLeftOut));
    let cause = match &check.kind {
        _ if error.kind == ExprErrorKind::Mistake => None,
        // `if_cut_short: pass` leaves a value that was never reached to other checks.
        CheckKind::Dialog(_) if was_cut_short && !error.unset.is_empty() => return None,
        CheckKind::Dialog(dialog) => never_shown(dialog, &error, &scope, None),
        CheckKind::Call(_) => match scope.get("result") {
            Some(result) if depends_on_result(&assertion.test, &error, &scope) => {
                Some(Cause::WrongKindOfValue(result.typed()))
            }
            _ => None,
        },
        _ => None,
    };
    Some(cause.unwrap_or_else(|| error.into()).into())
}

fn as_lists(runs: &[Judgement]) -> Variables {
    let list = |name: &String| {
        Vec::from_iter(
            runs.iter()
                .filter_map(|run| Some(run.values.get(name)?.value.clone())),
        )
    };
    let names: BTreeSet<_> = runs.iter().flat_map(|run| run.values.keys()).collect();
    names
        .into_iter()
        .map(|name| (name.clone(), Variable::new(list(name))))
        .collect()
}
