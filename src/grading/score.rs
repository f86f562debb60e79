//! Adds up points. Nothing else does.

use crate::fault::Fault;
use crate::feedback;
use crate::outcome::{
    Blame, CheckResult, ItemResult, ItemStatus, Outcome, Points, Status, Verdict,
};
use crate::spec::Item;

/// `checks` is `None` for an item that was skipped.
pub fn item(item: &Item, checks: Option<Vec<CheckResult>>) -> ItemResult {
    let (status, score) = match &checks {
        None => (ItemStatus::Skipped, None),
        Some(_) if item.manual => (ItemStatus::Manual, None),
        Some(checks)
            if checks
                .iter()
                .any(|check| check.verdict == Verdict::NotGraded) =>
        {
            (ItemStatus::NotGraded, None)
        }
        Some(checks) => (ItemStatus::Scored, Some(earned(item, checks))),
    };
    ItemResult {
        id: item.id.clone(),
        title: item.title.clone(),
        status,
        score,
        max_score: item.points,
        bonus: item.bonus,
        marked: false,
        automatic_score: None,
        comment: None,
        checks: checks.unwrap_or_default(),
    }
}

fn earned(item: &Item, checks: &[CheckResult]) -> Points {
    // Weights are counted in parts, so that a partial score has a whole number of them.
    const PARTS: u32 = 1_000_000;
    let weigh = |check: &CheckResult, parts: u32| u64::from(check.weight) * u64::from(parts);
    let earned_parts = |check: &CheckResult| match check.verdict {
        Verdict::Passed => PARTS,
        _ => (check.credit.unwrap_or(0.0) * f64::from(PARTS)) as u32,
    };
    let all = checks.iter().map(|check| weigh(check, PARTS)).sum();
    let passed = checks
        .iter()
        .map(|check| weigh(check, earned_parts(check)))
        .sum();
    if item.all_or_nothing && passed < all {
        Points::ZERO
    } else {
        item.points.share(passed, all)
    }
}

/// Sets the totals from the items and the penalty, which takes no more than there is.
pub fn add_up(outcome: &mut Outcome) {
    let items = || outcome.items.iter();
    outcome.earned = items().filter_map(|item| item.score).sum();
    outcome.pending = items()
        .filter(|item| item.score.is_none())
        .map(|item| item.max_score)
        .sum();
    let regular = || items().filter(|item| !item.bonus);
    let most: Points = regular().map(|item| item.max_score).sum();
    match outcome.deducted_from {
        None => outcome.max_score = most,
        Some(start) => {
            let left = |kept: Points| (start - (most - kept)).max(Points::ZERO);
            let sure: Points = regular().filter_map(|item| item.score).sum();
            let unscored = regular().filter(|item| item.score.is_none());
            let open: Points = unscored.map(|item| item.max_score).sum();
            // Bonus points stay as they were added up.
            outcome.earned = outcome.earned - sure + left(sure);
            outcome.pending = outcome.pending - open + left(sure + open) - left(sure);
        }
    }
    outcome.penalty = outcome.penalty.min(outcome.earned + outcome.pending);
    outcome.score = items()
        .all(|item| item.score.is_some())
        .then_some(outcome.earned - outcome.penalty);
}

/// Under `deduct`, work with nothing to run does not get the points that no item can take away.
pub fn forfeit_start(outcome: &mut Outcome) {
    let regular = outcome.items.iter().filter(|item| !item.bonus);
    let most = regular.map(|item| item.max_score).sum();
    outcome.deducted_from = outcome.deducted_from.map(|start| start.min(most));
}

/// Sets the totals, and the status if a check could not be graded.
pub fn total(outcome: &mut Outcome) {
    add_up(outcome);
    let checks = outcome.items.iter().flat_map(|item| &item.checks);
    let withheld = checks
        .filter_map(|check| Some((check.withheld.as_ref()?.blame, check.notes.first()?.clone())));
    for (blame, reason) in Vec::from_iter(withheld) {
        withhold(outcome, blame, reason);
    }
}

/// For a fault that reaches the whole submission, which counts even if the rubric has no checks.
pub fn withhold_for(outcome: &mut Outcome, fault: &Fault) {
    withhold(outcome, fault.blame(), feedback::finding(fault).advised());
}

fn withhold(outcome: &mut Outcome, blame: Blame, reason: String) {
    outcome.status = match (blame, outcome.status) {
        (Blame::Student, _) => return,
        (Blame::Unclear, Status::Graded | Status::NeedsReview) => Status::NeedsReview,
        _ => Status::NotGraded,
    };
    if !outcome.problems.contains(&reason) {
        outcome.problems.push(reason);
    }
}
