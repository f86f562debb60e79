//! Only its framework can tell which tests a file has, and what the file says about each.

use super::program::Programs;
use crate::fault::Cause;
use crate::language::Program;
use crate::language::harness::{Load, TestDetails};
use crate::outcome::Blame;
use crate::plan::{self, Listing};
use crate::spec::{Check, CheckKind, Item, UnitTests};

const MOST_POINTS: f64 = 1_000.0;
/// The finest division of a point that weights keep.
const MOST_PARTS: u32 = 1_000;

/// Has the file's framework collect its tests: with the solution if that works, and else with a stand-in.
pub fn list<'p>(
    check: &Check,
    tests: &UnitTests,
    mut solutions: impl Iterator<Item = &'p Program>,
    programs: Programs,
) -> Result<Listing, Cause> {
    // A check needs a case to have a seed.
    let check = &Check {
        cases: vec![Default::default()],
        ..check.clone()
    };
    let list =
        |program: &Program, load| plan::list_tests(check, tests, load, &programs.subject(program));
    let solution = solutions.find(|program| programs.subject(program).supports(check).is_ok());
    if let Some(Ok(listing)) = solution.map(|program| list(program, Load::Whole)) {
        return Ok(listing);
    }
    let empty = programs
        .empty(tests.language)
        .map_err(|fault| *fault.cause)?;
    list(&empty, Load::StandIn)
}

/// Without a listing, the tests that the file writes out stay. Running them will show why it could not be imported.
/// The error is why the check can judge nobody.
pub fn choose_tests(check: &mut Check, listing: Result<&Listing, &Cause>) -> Result<(), Cause> {
    let chosen = match listing {
        Ok(listing) => take_listing(check, listing),
        Err(_) if is_written_out(check) => Ok(()),
        // No student's code has run, so even a limit that was met is no student's fault.
        Err(cause) if cause.blame() == Blame::Student => Err(Cause::TestBroken {
            test: check.name.clone(),
            problem: "its tests cannot be listed; name a `solution` that they pass on".to_owned(),
        }),
        Err(cause) => Err(cause.clone()),
    };
    let chosen = chosen.and_then(|()| absent_test(check).map_or(Ok(()), Err));
    let cases = check.cases.len().max(1);
    check.cases.resize(cases, Default::default());
    chosen
}

fn is_written_out(check: &Check) -> bool {
    let file = check.test_files().zip(check.test_source());
    file.is_none_or(|(reader, source)| reader.is_written_out(&source))
}

fn take_listing(check: &mut Check, listing: &Listing) -> Result<(), Cause> {
    let CheckKind::Tests(tests) = &mut check.kind else {
        return Ok(());
    };
    tests.file.framework = Some(listing.framework.clone());
    check.cases = tests.cases(&listing.tests);
    for test in &listing.details {
        let name = || test.name.clone();
        tests
            .titles
            .extend(test.title.clone().map(|title| (name(), title)));
        tests.marked_hidden.extend(test.is_hidden.then(name));
    }
    for test in &listing.details {
        tests
            .points
            .extend(points_of(test)?.map(|points| (test.name.clone(), points)));
    }
    Ok(())
}

fn points_of(test: &TestDetails) -> Result<Option<f64>, Cause> {
    let read = |written: &String| {
        let points = written.parse().ok();
        let points = points.filter(|points| (0.0..=MOST_POINTS).contains(points));
        points.ok_or_else(|| Cause::TestBroken {
            test: test.name.clone(),
            problem: format!(
                "it is worth `{written}` points; give a number from 0 to {MOST_POINTS}"
            ),
        })
    };
    test.points.as_ref().map(read).transpose()
}

fn absent_test(check: &Check) -> Option<Cause> {
    let CheckKind::Tests(tests) = &check.kind else {
        return None;
    };
    let is_found = |wanted: &&String| {
        let mut names = check.cases.iter().map(UnitTests::name_of);
        names.any(|name| UnitTests::is_named(&name, wanted))
    };
    let absent = tests.only.iter().find(|wanted| !is_found(wanted));
    Some(Cause::TestBroken {
        test: absent
            .or(check.cases.is_empty().then_some(&tests.file.name))?
            .clone(),
        problem: format!("no such test is collected from {}", tests.file.name),
    })
}

/// A test may be worth half a point, and a case's weight is a whole number. Only the proportions within an item count.
pub fn make_weights_whole(item: &mut Item) {
    let mut points = Vec::new();
    for check in &item.checks {
        points.extend(check.cases.iter().map(|case| match &check.kind {
            CheckKind::Tests(tests) => tests.points_of(case),
            _ => 1.0,
        }));
    }
    let is_whole = |number: f64| (number - number.round()).abs() < 1e-6;
    let makes_whole = |parts: &u32| points.iter().all(|it| is_whole(it * f64::from(*parts)));
    let parts = (1..MOST_PARTS).find(makes_whole).unwrap_or(MOST_PARTS);
    // The item's points would else be had for nothing.
    let is_weightless = points.iter().all(|it| it * f64::from(parts) < 0.5);
    for check in &mut item.checks {
        check.weight *= parts;
        if let CheckKind::Tests(tests) = &mut check.kind
            && is_weightless
        {
            tests.points.clear();
        }
    }
}
