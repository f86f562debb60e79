//! Bounds the time that one submission can spend hanging.
//!
//! A turn gets the spec's full limits, unless the same inputs have hung before or hangs have used up their share. It
//! then gets a multiple of the longest that this submission has needed for any turn that did finish.

use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

const FULL_LIMITS_UNTIL: Duration = Duration::from_secs(8);
const MARGIN: u32 = 5;
const LEAST: Duration = Duration::from_millis(120);
/// Leaves a slow interpreter time to start, when no turn has yet shown what that takes.
const LEAST_WITHOUT_EVIDENCE: Duration = Duration::from_millis(400);
const ALL_HANGS: Duration = Duration::from_secs(26);
const LEAST_FOR_LATER_HANGS: Duration = Duration::from_secs(9);

/// A hash of all that a run has been given so far, but for its seed.
pub type Inputs = u64;

#[derive(Debug, Default)]
pub struct Patience(Mutex<Spent>);

#[derive(Debug, Default)]
struct Spent {
    longest_finished: Option<Duration>,
    in_first_hangs: Duration,
    in_later_hangs: Duration,
    /// Those that used up the full limits.
    hung: HashSet<Inputs>,
    cut_new_inputs: bool,
}

impl Patience {
    fn spent(&self) -> MutexGuard<'_, Spent> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `None` while only the spec's limits apply.
    pub fn for_next_turn(&self, inputs: Inputs) -> Option<Duration> {
        let spent = self.spent();
        let allowed = spent
            .longest_finished
            .map_or(LEAST_WITHOUT_EVIDENCE, |longest| {
                (longest * MARGIN).max(LEAST)
            });
        let is_shortened =
            spent.hung.contains(&inputs) || spent.in_first_hangs >= FULL_LIMITS_UNTIL;
        is_shortened.then_some(allowed.min(LEAST_FOR_LATER_HANGS))
    }

    pub fn record_finished(&self, took: Duration) {
        let mut spent = self.spent();
        spent.longest_finished = spent.longest_finished.max(Some(took));
    }

    /// `out_of_time` is false for the other limits, which no patience shortens.
    pub fn record_stopped(
        &self,
        inputs: Inputs,
        took: Duration,
        out_of_time: bool,
        was_shortened: bool,
    ) {
        let mut spent = self.spent();
        if was_shortened {
            spent.in_later_hangs += took;
            spent.cut_new_inputs |= out_of_time && !spent.hung.contains(&inputs);
        } else {
            spent.in_first_hangs += took;
            spent.hung.extend(out_of_time.then_some(inputs));
        }
    }

    /// Whether a run was stopped that might have finished within the full limits.
    pub fn cut_new_inputs(&self) -> bool {
        self.spent().cut_new_inputs
    }

    /// Whether the remaining checks must go without a run.
    pub fn is_exhausted(&self) -> bool {
        let spent = self.spent();
        spent.in_later_hangs
            >= ALL_HANGS
                .saturating_sub(spent.in_first_hangs)
                .max(LEAST_FOR_LATER_HANGS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_inputs_that_have_hung_get_less_time_until_hangs_use_up_their_share() {
        let patience = Patience::default();
        patience.record_finished(Duration::from_millis(200));
        patience.record_stopped(1, Duration::from_secs(3), true, false);
        assert_eq!(
            [1, 2].map(|inputs| patience.for_next_turn(inputs)),
            [Some(Duration::from_secs(1)), None]
        );
        patience.record_stopped(1, Duration::from_secs(1), true, true);
        assert!(!patience.cut_new_inputs());
        patience.record_stopped(2, Duration::from_secs(6), true, false);
        assert_eq!(patience.for_next_turn(3), Some(Duration::from_secs(1)));
        patience.record_stopped(3, Duration::from_secs(1), true, true);
        assert!(patience.cut_new_inputs());
    }

    #[test]
    fn endless_hangs_stop_within_half_a_minute() {
        let patience = Patience::default();
        let mut total = Duration::ZERO;
        for inputs in (0..).take_while(|_| !patience.is_exhausted()) {
            let shortened = patience.for_next_turn(inputs);
            let took = shortened.unwrap_or(Duration::from_secs(15));
            patience.record_stopped(inputs, took, true, shortened.is_some());
            total += took;
        }
        assert!(
            (Duration::from_secs(15)..Duration::from_secs(28)).contains(&total),
            "{total:?}"
        );
    }
}
