//! Calls into a Python program. All the cases of a check share a process, until one of them gets stuck.

use serde_json::Value as Json;

use super::runner::{Reply, Runner};
use super::{Observed, Subject, Trouble, condition, endings, values};
use crate::language::Start;
use crate::language::python::{CallJob, CallReport, CallRequest, Exception, Loaded, Message};
use crate::outcome::{CheckResult, Finding};
use crate::spec::{Call, Variable, Variables};
use crate::text::{Output, Pattern, closest};

/// A call is blamed for a limit only if the calls before it used less than this share of the run.
const NEGLIGIBLE_SHARE: f64 = 0.25;

#[derive(Clone)]
enum Answer {
    Finished { report: CallReport, printed: String, loaded: Loaded },
    Stuck(Finding),
}

pub fn run(call: &Call, cases: &[Variables], seed: u64, runner: &mut Runner) -> Vec<Observed> {
    let subject = runner.subject();
    let request = |case: &Variables| {
        let setup = call.setup.as_ref().map(|setup| setup.render(case)).transpose()?;
        Ok(CallRequest { setup, code: call.code.render(case)?.trim().to_owned(), times: call.times })
    };
    let mut answers = Vec::new();
    let requests: Result<Vec<_>, Trouble> = cases.iter().map(request).collect();
    let (requests, asked) = match requests {
        Ok(requests) => {
            let asked = ask(&requests, seed, runner, &mut answers);
            (requests, asked)
        }
        Err(trouble) => (Vec::new(), Err(trouble)),
    };
    let judge_case = |((answer, request), case)| {
        judge(call, case, request, answer, subject).unwrap_or_else(|trouble| Observed::troubled(&trouble, subject))
    };
    let mut observed: Vec<_> = answers.into_iter().zip(&requests).zip(cases).map(judge_case).collect();
    if let Err(trouble) = asked {
        observed.resize_with(cases.len(), || Observed::troubled(&trouble, subject));
    }
    observed
}

/// Adds an answer for each request, starting a new process after each call that gets stuck.
fn ask(requests: &[CallRequest], seed: u64, runner: &mut Runner, answers: &mut Vec<Answer>) -> Result<(), Trouble> {
    let mut definitions_only = false;
    while let Some(next) = requests.get(answers.len()) {
        let same_and_stuck =
            |(request, answer): &(&CallRequest, &Answer)| *request == next && matches!(answer, Answer::Stuck(_));
        if let Some((_, stuck)) = requests.iter().zip(answers.iter()).find(same_and_stuck) {
            answers.push(stuck.clone());
            continue;
        }
        let job = CallJob { calls: requests[answers.len()..].to_vec(), definitions_only };
        let reply = runner.start(&Start { seed, job: Some(job), ..Start::default() })?;
        let (mut loaded, mut seconds_before) = (None, 0.0);
        for (printed, message) in &reply.printed.messages {
            match (message, &loaded) {
                (Message::Loaded(now), None) => loaded = Some(now.clone()),
                (Message::Called(report), Some(loaded)) if answers.len() < requests.len() => {
                    seconds_before = report.seconds;
                    answers.push(Answer::Finished {
                        report: report.clone(),
                        printed: printed.clone(),
                        loaded: loaded.clone(),
                    });
                }
                _ => {}
            }
        }
        let stuck = || Answer::Stuck(why_stuck(&reply, runner.subject()));
        if loaded.is_none() && !definitions_only {
            definitions_only = true;
        } else if loaded.is_none() {
            answers.resize(requests.len(), stuck());
        } else if answers.len() < requests.len() && seconds_before <= runner.spent.as_secs_f64() * NEGLIGIBLE_SHARE {
            answers.push(stuck());
        }
    }
    Ok(())
}

fn why_stuck(reply: &Reply, subject: &Subject) -> Finding {
    endings::failure(reply, &subject.spec.limits).unwrap_or_else(|| {
        Finding::root_cause(match reply.ending {
            None => {
                "Your function asked for input.\nIt should work from its parameters; leave input() to the main program."
            }
            Some(_) => "Your function ended the whole program.\nIt should return a value.",
        })
    })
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
        Answer::Finished { report, printed, loaded } => {
            scope.insert("output".to_owned(), Variable::new(printed.as_str()));
            let mut findings = Vec::from_iter(match (&report.error, &call.raises) {
                (Some(error), Some(kind)) if error.is(kind) && missing_name(error).is_none() => None,
                (Some(error), _) => Some(raised(error, call, &loaded, subject)?),
                (None, Some(kind)) => Some(Finding::new(format!("It should raise {kind}, but it raised nothing."))),
                (None, None) => wrong_value(call, &report, &printed, &mut scope)?,
            });
            if findings.is_empty() {
                findings.extend(wrong_output(call, &printed, &scope, &mut forgiven)?);
            }
            findings
        }
    };
    let when = match request.setup.as_deref().and_then(endings::excerpt) {
        Some(setup) => format!("We ran\n  {}\nand called {}", setup.replace('\n', "\n  "), request.code),
        None => format!("When we called {}", request.code),
    };
    let placed = |finding| Finding { when: Some(when.clone()), ..finding };
    let result = CheckResult { forgiven, ..CheckResult::from_findings(findings.into_iter().map(placed).collect()) };
    Ok(Observed { result, values: scope })
}

/// The name that the call itself, not the student's code, could not find.
fn missing_name(error: &Exception) -> Option<&str> {
    (error.is("NameError") && error.file.is_none()).then(|| error.message.split('\'').nth(1))?
}

fn raised(error: &Exception, call: &Call, loaded: &Loaded, subject: &Subject) -> Result<Finding, Trouble> {
    if error.is("SyntaxError") && error.file.is_none() {
        return Err(Trouble::Spec(format!(
            "the spec's call `{}` is not valid Python: {}",
            call.code.source(),
            error.message
        )));
    }
    Ok(match (missing_name(error), &loaded.error, &call.raises) {
        (Some(_), Some(while_loading), _) => endings::crashed(&subject.program.crash(while_loading)),
        (Some(name), None, _) => {
            let advice = match closest(name, loaded.functions.iter().map(String::as_str)) {
                Some(near) => format!("It has `{near}`: the name must be exactly as in the assignment."),
                None => "Define it at the top level of the file, with exactly this name.".to_owned(),
            };
            Finding::root_cause(format!("Your program has no function `{name}`.\n{advice}"))
        }
        (None, _, Some(kind)) => Finding {
            place: subject.program.crash(error).place,
            ..Finding::new(format!("It should raise {kind}, but it raised {}", error.summary()))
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
    let expected = call.returns.as_ref().map(|value| values::expected(value, scope)).transpose()?;
    if report.values.len() != call.times as usize {
        return Ok(Some(Finding::new("It gave no value.")));
    }
    for returned in &report.values {
        let actual: Json = serde_json::from_str(&returned.json).unwrap_or_default();
        let result =
            Variable { value: minijinja::value::Serde(&actual).into(), spelling: Some(returned.shown.clone()) };
        scope.insert("result".to_owned(), result);
        if let Some(expected) = expected.as_ref().filter(|expected| !values::equal(expected, &actual, call.tolerance)) {
            let advice =
                values::type_advice(expected, &actual, printed).map(|advice| format!("\n{advice}")).unwrap_or_default();
            let message =
                format!("It returned {}, but should return {}.{advice}", returned.shown, values::shown(expected));
            return Ok(Some(Finding::new(message)));
        }
        if let Some(satisfies) = &call.satisfies {
            // A condition written for the right type fails on the student's wrong one.
            let unfit = |_| {
                Some(Finding::new(format!("It returned {}, which is not the kind of value asked for.", returned.shown)))
            };
            if let Some(finding) = condition::judge(satisfies, scope).unwrap_or_else(unfit) {
                return Ok(Some(finding));
            }
        }
    }
    Ok(None)
}

fn wrong_output(
    call: &Call,
    printed: &str,
    scope: &Variables,
    forgiven: &mut Vec<String>,
) -> Result<Option<Finding>, Trouble> {
    let output = Output::new(printed);
    let mut from = 0;
    for expectation in &call.prints {
        let pattern = Pattern::new(&expectation.template.pieces(scope)?, &expectation.strictness.matching);
        let Some(found) = pattern.find(&output, from) else {
            return Ok(Some(super::dialog::not_printed(&pattern, &expectation.strictness, &output)));
        };
        from = found.span.end;
        forgiven.extend(found.forgiven);
    }
    Ok(None)
}
