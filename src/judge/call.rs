//! Judges what a call returned, raised and printed.

use super::blame::Context;
use super::condition;
use super::judgement::Judgement;
use super::text::{first_missing, lines_of};
use crate::fault::{Cause, Fault, Moment, WrongValue};
use crate::language::harness::{Event, Exception, HarnessFault, Request};
use crate::record::{Answer, Wanted};
use crate::spec::{Call, Check, SolutionRun, Variable, Variables};
use crate::text::{Output, closest, shorten};
use crate::value::{Comparison, Leniency, Value, compare};

/// `solution` is what the solution did in the same call, under `compare: solution`.
pub fn call(
    (check, call): (&Check, &Call),
    case: &Variables,
    request: &Request,
    answer: &Answer,
    solution: Option<&SolutionRun>,
    context: Context,
) -> Judgement {
    let mut judge = CallJudge {
        check,
        call,
        answer,
        solution,
        context,
        judgement: Judgement::default(),
    };
    judge.judgement.values = case.clone();
    judge
        .judgement
        .values
        .insert("output".to_owned(), Variable::new(answer.printed.as_str()));
    if let Err(fault) = judge.judge_event(case).and_then(|()| judge.judge_output()) {
        judge.judgement.faults.push(match request.clone() {
            Request::Call { setup, code, .. } => fault.during(Moment::Call { setup, code }),
            _ => fault,
        });
    }
    context.assign_blame(judge.judgement, &answer.lacks)
}

/// What other programs are to do in this call. An exception counts only if the solution's own code raised it.
pub fn solution_call(answer: &Answer) -> Option<SolutionRun> {
    let printed = answer.printed.clone();
    match answer.event.as_ref().ok()? {
        Event::Returned(values) => Some(SolutionRun::Returned {
            values: values.clone(),
            printed,
        }),
        Event::Raised(error)
            if error.file.is_some() && !error.is("SyntaxError") && answer.lacks.is_empty() =>
        {
            Some(SolutionRun::Raised {
                kind: error.kind().to_owned(),
                printed,
            })
        }
        _ => None,
    }
}

/// `raises: Exception` is not met by the error that Python gives for a method that was never written.
fn is_raised(kind: &str, error: &Exception) -> bool {
    let is_bad_call =
        error.file.is_none() && ["TypeError", "AttributeError"].contains(&error.kind());
    error.is(kind)
        && !(is_bad_call && (error.kind() != kind || error.message.ends_with("is not callable")))
}

struct CallJudge<'a> {
    check: &'a Check,
    call: &'a Call,
    answer: &'a Answer,
    solution: Option<&'a SolutionRun>,
    context: Context<'a>,
    judgement: Judgement,
}

impl CallJudge<'_> {
    fn judge_event(&mut self, case: &Variables) -> Result<(), Fault> {
        let raises = match self.solution {
            Some(SolutionRun::Raised { kind, .. }) => Some(kind),
            _ => self.call.raises.as_ref(),
        };
        let (program, code) = (self.context.program, || self.call.code.source().to_owned());
        let cause = match (self.answer.event.as_ref().map_err(Cause::clone)?, raises) {
            (Event::Returned(values), None) if values.len() == self.call.times as usize => {
                return values
                    .iter()
                    .enumerate()
                    .try_for_each(|(index, value)| self.judge_value(index, value));
            }
            (Event::Returned(_), Some(kind)) => Cause::NothingRaised {
                expected: kind.clone(),
            },
            (Event::Raised(error), Some(kind)) if is_raised(kind, error) => return Ok(()),
            (Event::Raised(error), Some(kind)) => {
                let cause = Cause::OtherRaised {
                    expected: kind.clone(),
                    raised: error.summary(),
                };
                return Err(Fault::from(cause).at(program.explain(error).place));
            }
            (Event::Raised(error) | Event::SetupRaised(error), _) => program.explain(error).into(),
            (Event::NoSuchFunction(name), _) => self.no_such_function(name, case),
            (Event::Fault(HarnessFault::BadRequest(problem)), _) => Cause::BadCall {
                code: code(),
                problem: problem.clone(),
            },
            (Event::Fault(HarnessFault::TooLarge), _) => Cause::ValueTooLarge,
            (Event::Fault(HarnessFault::NotLoaded(name)), _) => Cause::NotLoaded(name.clone()),
            _ => Cause::NoAnswer,
        };
        Err(cause.into())
    }

    fn no_such_function(&self, name: &str, case: &Variables) -> Cause {
        let (code, loaded) = (self.call.code.source(), &self.answer.loaded);
        let arguments = code.split_once('(').map_or("", |(_, arguments)| arguments);
        let is_argument = arguments
            .split([',', ')', '[', ']', '{', '}', '='])
            .any(|word| word.trim() == name);
        if case.contains_key(name) && is_argument && !code.contains(&format!("${{{name}")) {
            return Cause::BareCaseVariable {
                code: code.to_owned(),
                name: name.to_owned(),
            };
        }
        match &loaded.error {
            Some(error) => self.context.program.explain(error).into(),
            None => {
                let near =
                    closest(name, loaded.functions.iter().map(String::as_str)).map(str::to_owned);
                Cause::NoSuchFunction {
                    name: name.to_owned(),
                    near,
                }
            }
        }
    }

    /// `index` counts the times that the call was made.
    fn judge_value(&mut self, index: usize, actual: &Value) -> Result<(), Fault> {
        let call = self.call;
        for (expected, types_count) in [(&call.returns, false), (&call.equals, true)] {
            if let Some(expected) = expected {
                self.compare(
                    &expected.value(&self.judgement.values)?,
                    actual,
                    types_count,
                )?;
            }
        }
        if let Some(SolutionRun::Returned { values, .. }) = self.solution {
            self.compare(values.get(index).unwrap_or(&Value::TooLarge), actual, false)?;
        }
        if let Some(schema) = &call.schema
            && let Err(error) = schema.validate(&actual.to_json().ok_or(Cause::ValueTooLarge)?)
        {
            let (path, problem) = (
                error.instance_path().to_string(),
                shorten(&error.to_string(), 300),
            );
            return Err(Cause::SchemaMismatch {
                actual: actual.clone(),
                path,
                problem,
            }
            .into());
        }
        if call.satisfies.is_none() && self.check.assertion.is_none() {
            return Ok(());
        }
        let result = Variable {
            value: actual.to_jinja().ok_or(Cause::ValueTooLarge)?,
            spelling: Some(actual.brief()),
        };
        let scope = &mut self.judgement.values;
        scope.insert("result".to_owned(), result);
        let Some(satisfies) = &call.satisfies else {
            return Ok(());
        };
        match condition::judge(satisfies, scope) {
            Ok(None) => Ok(()),
            Ok(Some(mut fault)) => {
                // An expression sees a tuple as a list, and the student should see what was returned.
                if let Cause::ConditionFalse { values, .. } = &mut *fault.cause {
                    values
                        .iter_mut()
                        .filter(|(name, _)| name == "result")
                        .for_each(|(_, value)| *value = actual.clone());
                }
                Err(fault)
            }
            Err(error) if condition::depends_on_result(&satisfies.test, &error, scope) => {
                Err(Cause::WrongKindOfValue(actual.clone()).into())
            }
            Err(error) => Err(error.into()),
        }
    }

    fn compare(&self, expected: &Value, actual: &Value, types_count: bool) -> Result<(), Fault> {
        let leniency = Leniency {
            types_count,
            tolerance: self.call.strictness.matching.tolerance,
        };
        let cause = match compare(expected, actual, leniency) {
            Comparison::Equal => return Ok(()),
            Comparison::Unknown(difference) => Cause::Incomparable(difference),
            Comparison::Different(difference) => Cause::WrongValue(Box::new(WrongValue {
                expected: expected.clone(),
                actual: actual.clone(),
                difference: *difference,
                has_printed: !self.answer.printed.trim().is_empty(),
                types_count,
            })),
        };
        Err(cause.into())
    }

    fn judge_output(&mut self) -> Result<(), Fault> {
        let mut lists = vec![Wanted::all(&self.call.prints, &self.judgement.values)?];
        if let Some(SolutionRun::Returned { printed, .. } | SolutionRun::Raised { printed, .. }) =
            self.solution
        {
            lists.push(lines_of(printed, &self.call.strictness, false));
        }
        if lists.iter().all(Vec::is_empty) {
            return Ok(());
        }
        let missing = first_missing(
            &lists,
            &Output::new(&self.answer.printed),
            &mut self.judgement.forgiven,
        );
        missing.map_or(Ok(()), |cause| Err(cause.into()))
    }
}
