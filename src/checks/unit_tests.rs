//! An instructor's test file. Each test is a call of its own, so one that hangs costs that test alone.

use serde::Deserialize;

use super::asking::{self, Answer};
use super::runner::Runner;
use super::{Observed, Subject, Trouble, endings};
use crate::language::Start;
use crate::language::python::{CallRequest, Exception};
use crate::outcome::{CheckResult, Finding};
use crate::spec::{UnitTests, Variables};

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum TestReport {
    Passed(()),
    /// The exception, and the test's own line.
    Failed(Exception, String),
    /// The test could not be run, through no fault of the student's.
    Broken(String),
}

pub fn run(
    tests: &UnitTests,
    cases: &[Variables],
    start: Start,
    runner: &mut Runner,
) -> Vec<Observed> {
    let subject = runner.subject();
    let stems = subject
        .spec
        .program
        .iter()
        .filter_map(|name| name.strip_suffix(".py"))
        .filter(|stem| !stem.contains('*'));
    let modules: Vec<_> = tests.module.as_deref().into_iter().chain(stems).collect();
    let name = |case: &Variables| {
        case.values()
            .next()
            .map(|test| test.text())
            .unwrap_or_default()
    };
    let request = |case| {
        let arguments = serde_json::json!([
            tests.file,
            name(case),
            modules,
            u8::from(tests.imports_pytest)
        ]);
        CallRequest {
            setup: None,
            code: format!("__gradeline_test__(*{arguments})"),
            times: 1,
        }
    };
    let requests: Vec<_> = cases.iter().map(request).collect();
    let judge_case = |(answer, case): (Result<Answer, &Trouble>, _)| match answer {
        Ok(answer) => Observed {
            result: judge(answer, &name(case), subject),
            ..Observed::default()
        },
        Err(trouble) => Observed::troubled(trouble, subject),
    };
    asking::ask(&requests, &start, runner)
        .each()
        .zip(cases)
        .map(judge_case)
        .collect()
}

fn judge(answer: Answer, name: &str, subject: &Subject) -> CheckResult {
    let finding = match answer {
        Answer::Stuck(finding) => finding,
        Answer::Finished { report, loaded, .. } => {
            match report
                .values
                .first()
                .and_then(|value| serde_json::from_str(&value.json).ok())
            {
                Some(TestReport::Passed(())) => return CheckResult::from_findings(Vec::new()),
                Some(TestReport::Broken(why)) => {
                    return CheckResult::not_graded(format!(
                        "the spec's test {name} cannot run: {why}"
                    ));
                }
                Some(TestReport::Failed(error, line)) => match &loaded.error {
                    Some(while_loading) if !error.is("AssertionError") => {
                        endings::crashed(&subject.program.crash(while_loading))
                    }
                    _ if error.file.is_some() => endings::crashed(&subject.program.crash(&error)),
                    _ => Finding {
                        excerpt: Some(line).filter(|line| !line.is_empty()),
                        ..Finding::new(error.summary())
                    },
                },
                None => Finding::new("Your program disturbed the test, so that it gave no result."),
            }
        }
    };
    CheckResult::from_findings(vec![Finding {
        when: Some(format!("In {name}")),
        ..finding
    }])
}
