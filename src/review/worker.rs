//! Brings the folder up to date with the decisions: first the scores that the instructor waits for, and then the rest.
//!
//! A change to the spec can move anybody's score, so the whole class is graded again in the end. That gives way to
//! every new decision, and to a `grade` that is run beside it.

use std::time::{Duration, Instant};

use super::desk::Desk;
use crate::author::verify;
use crate::batch::grade::Request;
use crate::batch::graded::Affected;
use crate::batch::{Error, PublishSettings};

/// How long the folder is kept at a stretch.
const TURN: Duration = Duration::from_secs(10);

pub fn run(desk: &Desk, jobs: usize) {
    loop {
        desk.wait_for_work();
        let (first, cause, must_grade) = desk.change(|state| {
            state.activity = "Updating the scores";
            (state.first.take(), state.cause.clone(), state.must_catch_up)
        });
        if must_grade {
            let problem = grade(desk, jobs, &first.unwrap_or_default(), &cause).err();
            desk.change(|state| {
                // The next decision, or the next start, tries again.
                state.must_catch_up &= problem.is_none() || state.first.is_some();
                state.grading_problem =
                    problem.map(|error| format!("The work could not be graded again: {error}"));
            });
        } else {
            publish(desk, "");
        }
        desk.change(|state| state.activity = "");
    }
}

/// Scores that move are put down to the decision `cause`.
fn publish(desk: &Desk, cause: &str) {
    desk.change(|state| state.must_publish = false);
    let published = desk.graded.publish();
    desk.change(|state| state.note(published, cause));
}

/// Ends when all is graded, or when a newer decision has changed what to grade with.
fn grade(desk: &Desk, jobs: usize, first: &Affected, cause: &str) -> Result<(), Error> {
    let inputs = desk.graded.inputs()?;
    let request = Request {
        spec: &inputs.spec,
        class: &inputs.class,
        out: &desk.graded.root,
        regrade: &[],
        jobs,
        shard: None,
        publish: &PublishSettings::default(),
        flags: &inputs.flags,
        toolchains: &inputs.flags.toolchains(),
        find_flaws: verify::too_many_outcomes,
        colour: false,
    };
    let regrader = desk.graded.regrader(&request)?;
    regrader.grade_first(first)?;
    let mut tried = Vec::new();
    loop {
        publish(desk, cause);
        let is_superseded = desk.change(|state| {
            state.activity = "Checking the rest of the class";
            state.first.is_some()
        });
        if is_superseded {
            return Ok(());
        }
        let start = Instant::now();
        if regrader.catch_up(&mut tried, &|| {
            desk.has_urgent_work() || start.elapsed() > TURN
        })? {
            publish(desk, cause);
            desk.change(|state| {
                if state.first.is_none() {
                    state.settle_grading();
                }
            });
            return Ok(());
        }
    }
}
