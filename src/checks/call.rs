//! Calls into a Python program.

use serde_json::Value as Json;

use super::asking::{self, Answer};
use super::runner::Runner;
use super::{Observed, Subject, Trouble, condition, endings, values};
use crate::language::Start;
use crate::language::python::{CallReport, CallRequest, Exception, Loaded};
use crate::outcome::{CheckResult, Finding};
use crate::spec::{Call, ExprError, Variable, Variables};
use crate::text::{Output, closest};

pub fn request(call: &Call, case: &Variables) -> Result<CallRequest, ExprError> {
    let setup = call
        .setup
        .as_ref()
        .map(|setup| setup.render(case))
        .transpose()?;
    Ok(CallRequest {
        setup,
        code: call.code.render(case)?.trim().to_owned(),
        times: call.times,
    })
}

pub fn run(
    call: &Call,
    cases: &[Variables],
    start: &Start,
    runner: &mut Runner,
) -> Result<Vec<Observed>, Trouble> {
    run_all(
        &cases.iter().map(|case| (call, case)).collect::<Vec<_>>(),
        start,
        runner,
    )
}

/// Makes the calls in one process, for as long as none gets stuck.
pub fn run_all(
    calls: &[(&Call, &Variables)],
    start: &Start,
    runner: &mut Runner,
) -> Result<Vec<Observed>, Trouble> {
    let subject = runner.subject();
    let requests = calls
        .iter()
        .map(|(call, case)| request(call, case))
        .collect::<Result<Vec<_>, _>>()?;
    let judge_case = |((answer, request), &(call, case))| match answer {
        Ok(answer) => judge(call, case, request, answer, subject)
            .unwrap_or_else(|trouble| Observed::troubled(&trouble, subject)),
        Err(trouble) => Observed::troubled(trouble, subject),
    };
    Ok(asking::ask(&requests, start, runner)
        .each()
        .zip(&requests)
        .zip(calls)
        .map(judge_case)
        .collect())
}

fn judge(
    call: &Call,
    case: &Variables,
    request: &CallRequest,
    answer: Answer,
    subject: &Subject,
) -> Result<Observed, Trouble> {
    let mut scope = case.clone();
    let mut forgiven = Vec::new();
    let findings = match answer {
        Answer::Stuck(finding) => vec![finding],
        Answer::Finished {
            report,
            printed,
            loaded,
        } => {
            scope.insert("output".to_owned(), Variable::new(printed.as_str()));
            let mut findings = Vec::from_iter(match (&report.error, &call.raises) {
                (Some(error), Some(kind)) if error.is(kind) && missing_name(error).is_none() => {
                    None
                }
                (Some(error), _) => Some(raised(error, call, case, &loaded, subject)?),
                (None, Some(kind)) => Some(Finding::new(format!(
                    "It should raise {kind}, but it raised nothing."
                ))),
                (None, None) => wrong_value(call, &report, &printed, &mut scope)?,
            });
            if findings.is_empty() {
                findings.extend(super::dialog::first_missing(
                    &call.prints,
                    &Output::new(&printed),
                    &scope,
                    &mut forgiven,
                )?);
            }
            findings
        }
    };
    let when = match request.setup.as_deref().and_then(crate::text::excerpt) {
        Some(setup) => format!(
            "We ran\n  {}\nand called {}",
            setup.replace('\n', "\n  "),
            request.code
        ),
        None => format!("When we called {}", request.code),
    };
    let placed = |finding| Finding {
        when: Some(when.clone()),
        ..finding
    };
    let result = CheckResult {
        forgiven,
        ..CheckResult::from_findings(findings.into_iter().map(placed).collect())
    };
    Ok(Observed {
        result,
        values: scope,
        ..Observed::default()
    })
}

/// The name that the call itself, not the student's code, could not find.
fn missing_name(error: &Exception) -> Option<&str> {
    (error.is("NameError") && error.file.is_none()).then(|| error.message.split('\'').nth(1))?
}

fn raised(
    error: &Exception,
    call: &Call,
    case: &Variables,
    loaded: &Loaded,
    subject: &Subject,
) -> Result<Finding, Trouble> {
    if error.is("SyntaxError") && error.file.is_none() {
        return Err(Trouble::Spec(format!(
            "the spec's call `{}` is not valid Python: {}",
            call.code.source(),
            error.message
        )));
    }
    let code = call.code.source();
    let arguments = code.split_once('(').map_or("", |(_, arguments)| arguments);
    let is_argument = |name: &str| {
        arguments
            .split([',', ')', '[', ']', '{', '}', '='])
            .any(|word| word.trim() == name)
    };
    let is_meant_as_variable = |name: &&str| {
        case.contains_key(*name) && is_argument(name) && !code.contains(&format!("${{{name}"))
    };
    if let Some(name) = missing_name(error).filter(is_meant_as_variable) {
        return Err(Trouble::Spec(format!(
            "in the spec's call `{code}`, write ${{{name}}} to use the case's `{name}`"
        )));
    }
    Ok(match (missing_name(error), &loaded.error, &call.raises) {
        (Some(_), Some(while_loading), _) => {
            endings::crashed(&subject.program.crash(while_loading))
        }
        (Some(name), None, _) => {
            let advice = match closest(name, loaded.functions.iter().map(String::as_str)) {
                Some(near) => {
                    format!("It has `{near}`: the name must be exactly as in the assignment.")
                }
                None => {
                    "Define it at the top level of the file, with exactly this name.".to_owned()
                }
            };
            Finding::root_cause(format!("Your program has no function `{name}`.\n{advice}"))
        }
        (None, _, Some(kind)) => Finding {
            place: subject.program.crash(error).place,
            ..Finding::new(format!(
                "It should raise {kind}, but it raised {}",
                error.summary()
            ))
        },
        (None, _, None) => endings::crashed(&subject.program.crash(error)),
    })
}

fn wrong_value(
    call: &Call,
    report: &CallReport,
    printed: &str,
    scope: &mut Variables,
) -> Result<Option<Finding>, Trouble> {
    let expected = call
        .returns
        .as_ref()
        .map(|value| values::expected(value, scope))
        .transpose()?;
    if report.values.len() != call.times as usize {
        return Ok(Some(Finding::new("It gave no value.")));
    }
    for returned in &report.values {
        let actual: Json = serde_json::from_str(&returned.json).unwrap_or_default();
        let result = Variable {
            value: minijinja::value::Serde(&actual).into(),
            spelling: Some(returned.shown.clone()),
        };
        scope.insert("result".to_owned(), result);
        if let Some(expected) = expected.as_ref().filter(|expected| {
            !values::equal(expected, &actual, call.strictness.matching.tolerance)
        }) {
            let advice = values::type_advice(expected, &actual, printed)
                .map(|advice| format!("\n{advice}"))
                .unwrap_or_default();
            let message = format!(
                "It returned {}, but should return {}.{advice}",
                returned.shown,
                values::shown(expected)
            );
            return Ok(Some(Finding::new(message)));
        }
        if let Some(error) = call
            .schema
            .as_ref()
            .and_then(|schema| schema.validate(&actual).err())
        {
            let path = error.instance_path().to_string();
            let place = if path.is_empty() {
                path
            } else {
                format!(" at {path}")
            };
            let problem = crate::text::shorten(&error.to_string(), 300);
            return Ok(Some(Finding::new(format!(
                "It returned {}, which is wrong{place}: {problem}.",
                returned.shown
            ))));
        }
        if let Some(satisfies) = &call.satisfies {
            // A condition written for the right type fails on the student's wrong one.
            let unfit = |_| {
                Some(Finding::new(format!(
                    "It returned {}, which is not the kind of value asked for.",
                    returned.shown
                )))
            };
            if let Some(finding) = condition::judge(satisfies, scope).unwrap_or_else(unfit) {
                return Ok(Some(finding));
            }
        }
    }
    Ok(None)
}
