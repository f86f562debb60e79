//! Shares one submission's checks among workers.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use indexmap::IndexMap;

use crate::checks::{self, Runner, Subject};
use crate::outcome::{CheckResult, Verdict};
use crate::process;
use crate::spec::Check;

/// The results of each check's cases, in the order of `checks`.
pub fn run(checks: &[&Check], subject: &Subject, workers: usize) -> Vec<Vec<CheckResult>> {
    let groups = groups(checks);
    let next = AtomicUsize::new(0);
    let results = Mutex::new(vec![Vec::new(); checks.len()]);
    let work = || {
        let mut runner = Runner::new(subject);
        while let Some((_, group)) = groups.get_index(next.fetch_add(1, Ordering::Relaxed)) {
            let chosen: Vec<_> = group.iter().map(|&index| checks[index]).collect();
            let done: Vec<_> = checks::run(&chosen, &mut runner).collect();
            let mut results = results
                .lock()
                .unwrap_or_else(|poisoned| poisoned.into_inner());
            group
                .iter()
                .zip(done)
                .for_each(|(&index, cases)| results[index] = cases);
        }
    };
    match workers.min(groups.len()) {
        0 | 1 => work(),
        workers => std::thread::scope(|scope| {
            for index in 0..workers {
                scope.spawn(move || {
                    process::settle_worker((index, workers));
                    work();
                    process::close_spare(subject.sandbox);
                });
            }
        }),
    }
    results
        .into_inner()
        .unwrap_or_else(|poisoned| poisoned.into_inner())
}

pub fn all_pass(checks: &[&Check], subject: &Subject) -> bool {
    let mut runner = Runner::new(subject);
    groups(checks).values().all(|group| {
        let group: Vec<_> = group.iter().map(|&index| checks[index]).collect();
        checks::run(&group, &mut runner)
            .flatten()
            .all(|result| result.verdict == Verdict::Passed)
    })
}

/// Checks with one seed go to one worker, in order, so that they can share runs.
fn groups<'c>(checks: &[&'c Check]) -> IndexMap<&'c str, Vec<usize>> {
    let mut groups: IndexMap<&str, Vec<usize>> = IndexMap::new();
    for (index, check) in checks.iter().enumerate() {
        groups.entry(&check.seed_label).or_default().push(index);
    }
    groups
}
