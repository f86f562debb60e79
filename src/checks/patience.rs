//! Bounds the time that one submission can spend hanging.
//!
//! The first hangs get the spec's full limits. Once they have cost a few seconds, a turn gets a multiple of
//! the longest that this submission has needed for any turn that did finish.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

const FULL_LIMITS_UNTIL: Duration = Duration::from_secs(2);
const MARGIN: u32 = 5;
const LEAST: Duration = Duration::from_millis(120);
/// Leaves a slow interpreter time to start, when no turn has yet shown what that takes.
const LEAST_WITHOUT_EVIDENCE: Duration = Duration::from_millis(400);
const ALL_HANGS: Duration = Duration::from_secs(26);
const LEAST_FOR_LATER_HANGS: Duration = Duration::from_secs(9);

#[derive(Debug, Default)]
pub struct Patience(Mutex<Spent>);

#[derive(Debug, Default)]
struct Spent {
    longest_finished: Option<Duration>,
    in_first_hangs: Duration,
    in_later_hangs: Duration,
}

impl Patience {
    fn spent(&self) -> MutexGuard<'_, Spent> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `None` while only the spec's limits apply.
    pub fn for_next_turn(&self) -> Option<Duration> {
        let spent = self.spent();
        let allowed = spent.longest_finished.map_or(LEAST_WITHOUT_EVIDENCE, |longest| (longest * MARGIN).max(LEAST));
        (spent.in_first_hangs >= FULL_LIMITS_UNTIL).then_some(allowed.min(LEAST_FOR_LATER_HANGS))
    }

    pub fn record(&self, took: Duration, hung: bool, was_shortened: bool) {
        let mut spent = self.spent();
        match (hung, was_shortened) {
            (false, _) => spent.longest_finished = spent.longest_finished.max(Some(took)),
            (true, false) => spent.in_first_hangs += took,
            (true, true) => spent.in_later_hangs += took,
        }
    }

    /// Whether the remaining checks must go without a run.
    pub fn is_exhausted(&self) -> bool {
        let spent = self.spent();
        spent.in_later_hangs >= ALL_HANGS.saturating_sub(spent.in_first_hangs).max(LEAST_FOR_LATER_HANGS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_program_keeps_its_full_limits_until_it_hangs() {
        let patience = Patience::default();
        patience.record(Duration::from_secs(1), false, false);
        assert_eq!(patience.for_next_turn(), None);
        patience.record(Duration::from_secs(3), true, false);
        assert_eq!(patience.for_next_turn(), Some(Duration::from_secs(5)));
    }

    #[test]
    fn endless_hangs_stop_within_half_a_minute() {
        let patience = Patience::default();
        let mut total = Duration::ZERO;
        while !patience.is_exhausted() {
            let shortened = patience.for_next_turn();
            let took = shortened.unwrap_or(Duration::from_secs(15));
            patience.record(took, true, shortened.is_some());
            total += took;
        }
        assert!((Duration::from_secs(15)..Duration::from_secs(28)).contains(&total), "{total:?}");
    }
}
