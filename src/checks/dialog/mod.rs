//! A dialog with the program. Everything below this file talks to a [`Console`] and touches no process.

mod answers;
mod judge;
mod pauses;
mod secret;
mod steps;
mod talk;
#[cfg(test)]
mod tests;
mod turn;
mod variables;
mod written;

pub use secret::Told;
pub use turn::first_missing;
pub use variables::never_shown;
pub use written::handed_in_output;

use super::runner::Reply;
use super::tapes::Tapes;
use super::{Observed, Trouble};
use crate::game::{Advice, Puzzle, Solver};
use crate::language::{Pin, Start};
use crate::process::{Files, Input};
use crate::spec::{Dialog, Secret, Variables, seed_for};
use talk::Talk;

/// Later calls get other secrets, so that a program which draws anew each turn is still caught.
const PINNED_CALLS: u64 = 64;

/// The program's side of a dialog.
pub(super) trait Console {
    fn start(&mut self, start: &Start) -> Result<Reply, Trouble>;
    fn send(&mut self, input: &Input) -> Result<Reply, Trouble>;
    /// Ends the run, and reads the files that it left, by their paths from the program's folder.
    fn files(&mut self) -> Result<Files, Trouble>;

    /// A console that replays its runs may also recall what was advised in them.
    fn advice(&mut self, _: &Told, solver: &mut Solver) -> Advice {
        solver.advise()
    }
}

pub(super) fn run(
    dialog: &Dialog,
    case: &Variables,
    start: &Start,
    tapes: &mut Tapes,
) -> Result<Observed, Trouble> {
    let observed = run_once(dialog, case, start, tapes)?;
    // A program that cannot run without a file reads it: that is its data, and no old output.
    if !start.left_out.is_empty()
        && observed
            .result
            .findings
            .iter()
            .any(|finding| finding.root_cause)
    {
        return run_once(
            dialog,
            case,
            &Start {
                left_out: Vec::new(),
                ..start.clone()
            },
            tapes,
        );
    }
    Ok(observed)
}

fn run_once(
    dialog: &Dialog,
    case: &Variables,
    start: &Start,
    tapes: &mut Tapes,
) -> Result<Observed, Trouble> {
    let subject = tapes.runner.subject();
    let secret = subject.spec.secret.as_ref();
    let wish = dialog
        .secret
        .as_ref()
        .map(|wish| wish.render(case))
        .transpose()?;
    let pin = secret
        .filter(|_| subject.program.is_python())
        .and_then(|secret| pin(secret, wish.as_deref(), start.seed));
    let hold = |pin, tapes: &mut Tapes| {
        let start = Start {
            pin,
            ..start.clone()
        };
        on_own_run_if_needed(tapes, |tapes| {
            Talk::new(dialog, subject.spec, case, &start, tapes).hold(wish.as_deref())
        })
    };
    let (observed, pin_is_doubtful) = hold(pin, tapes)?;
    if pin_is_doubtful && ignores_pin(dialog, start, tapes)? {
        return Ok(hold(None, tapes)?.0);
    }
    Ok(observed)
}

fn on_own_run_if_needed<T>(
    tapes: &mut Tapes,
    talk: impl Fn(&mut Tapes) -> Result<T, Trouble>,
) -> Result<T, Trouble> {
    match talk(tapes) {
        Err(Trouble::Diverged) => tapes.without_sharing(talk),
        done => done,
    }
}

fn pin(secret: &Secret, wish: Option<&str>, seed: u64) -> Option<Pin> {
    let function = secret.pin.clone()?;
    let first = wish.map_or_else(|| secret.puzzle.draw(seed), str::to_owned);
    let later = (1..PINNED_CALLS)
        .map(|call| secret.puzzle.draw(seed.wrapping_add(call)))
        .filter(|later| *later != first);
    let typed = |text: String| match secret.puzzle {
        Puzzle::Range { .. } => text.parse::<i64>().unwrap_or_default().into(),
        Puzzle::Code { .. } => text.into(),
    };
    Some(Pin {
        function,
        secrets: [first.clone()]
            .into_iter()
            .chain(later)
            .map(typed)
            .collect(),
    })
}

/// Whether the program calls the pinned function and then plays, correctly, with another secret.
fn ignores_pin(dialog: &Dialog, start: &Start, tapes: &mut Tapes) -> Result<bool, Trouble> {
    let subject = tapes.runner.subject();
    if let Some(known) = subject.ignores_pin.get() {
        return Ok(*known);
    }
    let seed = seed_for(subject.spec.seed, "whether the pin holds");
    let start = Start {
        seed,
        pin: subject
            .spec
            .secret
            .as_ref()
            .and_then(|secret| pin(secret, None, seed)),
        ..start.clone()
    };
    let play = |tapes: &mut Tapes| {
        Talk::new(dialog, subject.spec, &Variables::new(), &start, tapes).wins_with_another_secret()
    };
    let ignores = on_own_run_if_needed(tapes, play)?;
    Ok(*subject.ignores_pin.get_or_init(|| ignores))
}
