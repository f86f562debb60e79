//! An instructor's test file. Each test is a request of its own, so one that hangs costs that test alone.

use super::approach::Attempt;
use super::harness;
use super::session::Session;
use super::subject::{Case, Subject};
use crate::fault::Cause;
use crate::judge;
use crate::language::Start;
use crate::language::harness::{Event, HarnessFault, Job, Load, Request, TestDetails, TestResult};
use crate::record::Answer;
use crate::spec::{Check, UnitTests};

/// A test that the file skipped is run again with a stand-in for the program, to tell whether the program is the reason.
pub fn run_cases(
    check: &Check,
    tests: &UnitTests,
    session: &mut Session,
) -> Result<Vec<Attempt>, Cause> {
    let names: Vec<_> = check.cases.iter().map(UnitTests::name_of).collect();
    let (start, subject) = (start(check)?, session.subject);
    let judge = |answers: &[Answer], session: &mut Session| {
        let skipped = names
            .iter()
            .zip(answers)
            .filter(|(_, answer)| judge::is_skipped(answer));
        let skipped = skipped.map(|(name, _)| Request::Test(name.clone()));
        let control = job(tests, Load::StandIn, skipped.collect(), subject);
        let mut controls = harness::ask(control, &start, session).into_iter();
        let judge_case = |(name, answer): (&String, &Answer)| {
            let control = judge::is_skipped(answer).then(|| controls.next()).flatten();
            let context = subject.context();
            let judgement = judge::unit_test(tests, name, answer, control.as_ref(), context);
            (judgement, None)
        };
        names.iter().zip(answers).map(judge_case).collect()
    };
    let requests = names.iter().cloned().map(Request::Test).collect();
    let picked = [&tests.before_split, &names]
        .into_iter()
        .find(|it| !it.is_empty());
    let job = Job {
        picked_tests: picked.cloned().unwrap_or_default(),
        ..job(tests, Load::Whole, requests, subject)
    };
    let hidden = &tests.with_hidden;
    Ok(harness::run_job(&job, &start, hidden, session, judge))
}

/// The tests of a file, as its framework collects them.
pub struct Listing {
    pub framework: String,
    pub tests: Vec<String>,
    pub details: Vec<TestDetails>,
}

/// The error is why the framework finds no tests.
pub fn list_tests(
    check: &Check,
    tests: &UnitTests,
    load: Load,
    subject: &Subject,
) -> Result<Listing, Cause> {
    let job = job(tests, load, vec![Request::ListTests], subject);
    let answer = harness::ask(job, &start(check)?, &mut Session::new(subject)).pop();
    let problem = match answer.ok_or(Cause::NoAnswer)?.event? {
        Event::Listed {
            framework,
            tests,
            details,
        } if !tests.is_empty() => {
            return Ok(Listing {
                framework,
                tests,
                details,
            });
        }
        Event::Listed { .. } => "its framework finds no test in it".to_owned(),
        Event::Fault(HarnessFault::BadRequest(problem)) => problem,
        Event::Tested(TestResult::Failed { error, .. }) => error.summary(),
        _ => "its framework cannot read it".to_owned(),
    };
    let test = tests.file.name.clone();
    Err(Cause::TestBroken { test, problem })
}

/// A job for the test of this case alone.
pub fn job_of(tests: &UnitTests, case: Case, subject: &Subject) -> Job {
    let test = Request::Test(UnitTests::name_of(case.variables()));
    job(tests, Load::Whole, vec![test], subject)
}

fn job(tests: &UnitTests, load: Load, requests: Vec<Request>, subject: &Subject) -> Job {
    Job {
        load,
        aliases: subject.spec.aliases.clone(),
        tests: Some(tests.file.clone()),
        requests,
        ..Job::default()
    }
}

fn start(check: &Check) -> Result<Start, Cause> {
    Case {
        check,
        index: 0,
        run: 0,
    }
    .start()
}
