//! Shares one submission's checks among workers.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use indexmap::IndexMap;

use crate::checks::{self, Runner, Subject};
use crate::outcome::CheckResult;
use crate::spec::Check;

/// The results of each check's cases, in the order of `checks`.
pub fn run(checks: &[&Check], subject: &Subject, workers: usize) -> Vec<Vec<CheckResult>> {
    // Checks with one seed go to one worker, in order, so that they can share runs.
    let mut groups: IndexMap<&str, Vec<usize>> = IndexMap::new();
    for (index, check) in checks.iter().enumerate() {
        groups.entry(&check.seed_label).or_default().push(index);
    }
    let next = AtomicUsize::new(0);
    let results = Mutex::new(vec![Vec::new(); checks.len()]);
    let work = || {
        let mut runner = Runner::new(subject);
        while let Some((_, group)) = groups.get_index(next.fetch_add(1, Ordering::Relaxed)) {
            let done = checks::run(&group.iter().map(|&index| checks[index]).collect::<Vec<_>>(), &mut runner);
            let mut results = results.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
            group.iter().zip(done).for_each(|(&index, cases)| results[index] = cases);
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..workers.min(groups.len()) {
            scope.spawn(work);
        }
        work();
    });
    results.into_inner().unwrap_or_else(|poisoned| poisoned.into_inner())
}
