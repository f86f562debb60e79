//! Changes a result by what people decide after grading: marks and late penalties.

use std::collections::BTreeMap;
use std::str::FromStr;

use super::score;
use crate::outcome::marks::Reason;
use crate::outcome::{ItemResult, ItemStatus, Late, Outcome, Points, Status};

/// What the markers say of one item.
#[derive(Debug, Default)]
pub struct Decision {
    pub score: Option<Points>,
    pub comment: Option<String>,
    /// Why a score that was given cannot be used. The automatic one then does not stand either.
    pub doubt: Option<Reason>,
}

/// What each day of lateness costs.
#[derive(Debug, Clone, Copy)]
pub enum Rate {
    Points(Points),
    /// Of the maximum score, in hundredths of a percent.
    Share(u64),
}

impl FromStr for Rate {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        let amount = |number: &str| number.replace(',', ".").parse::<Points>();
        let rate = match text.trim().strip_suffix('%') {
            Some(percent) => amount(percent)
                .map(|percent| Self::Share((percent.as_f64() * 100.0).round() as u64)),
            None => amount(text).map(Self::Points),
        };
        rate.map_err(|_| {
            "give what a day costs as points, such as 5, or as a share of the maximum, such as 10%"
                .into()
        })
    }
}

/// `marks` are by item id. Gives the ids of the items that still wait for a person.
pub fn apply_marks(outcome: &mut Outcome, mut marks: BTreeMap<String, Decision>) -> Vec<String> {
    let unsettled = unsettled_items(outcome);
    let (mut waiting, mut doubted) = (Vec::new(), Vec::new());
    for item in &mut outcome.items {
        let mark = marks.remove(&item.id).unwrap_or_default();
        item.comment = mark.comment;
        if let Some(score) = mark.score {
            item.automatic_score = item.score.replace(score);
            (item.status, item.marked) = (ItemStatus::Scored, true);
        } else if let Some(reason) = mark.doubt {
            let id = &item.id;
            let words = match reason {
                Reason::Outdated => format!(
                    "The mark for {id} was given to an earlier version of this work, so a person has to give it again."
                ),
                Reason::Conflict => format!(
                    "Markers gave different scores for {id}, so a person has to choose one."
                ),
                Reason::Refused => {
                    format!("The score that a marker gave for {id} has to be entered again.")
                }
            };
            match item.status {
                ItemStatus::Scored => doubted.push(words),
                _ => outcome.notes.push(words),
            }
            waiting.push(item.id.clone());
        } else if item.status == ItemStatus::Manual
            || outcome.status == Status::NeedsReview && unsettled.contains(&item.id)
        {
            waiting.push(item.id.clone());
        }
    }
    let mut items = outcome
        .items
        .iter()
        .filter(|item| unsettled.contains(&item.id));
    if !unsettled.is_empty() && items.all(|item| item.marked) {
        outcome.status = Status::Graded;
        // The problems ask the student to do what is no longer needed.
        outcome.problems.clear();
        outcome.notes.push(
            "A person has reviewed this work, and given the marks that were in doubt.".to_owned(),
        );
    }
    doubted
        .into_iter()
        .for_each(|problem| withhold(outcome, problem));
    score::add_up(outcome);
    waiting
}

/// The items that a person must score before an ungraded or doubtful result counts.
pub fn unsettled_items(outcome: &Outcome) -> Vec<String> {
    if outcome.status == Status::Graded {
        return Vec::new();
    }
    let is_doubtful = outcome.status == Status::NeedsReview;
    let ids = |is_meant: &dyn Fn(&ItemResult) -> bool| {
        let items = outcome.items.iter().filter(|item| is_meant(item));
        Some(items.map(|item| item.id.clone()).collect::<Vec<_>>()).filter(|ids| !ids.is_empty())
    };
    // Where no check shows the doubt, as in a rubric of manual items, it is about all the work.
    ids(&|item| item.status == ItemStatus::NotGraded || is_doubtful && item.lost_points())
        .or_else(|| ids(&|_| true))
        .unwrap_or_default()
}

/// Puts the earlier results of the items that were skipped into a result for the same work.
pub fn complete(outcome: &mut Outcome, earlier: Outcome) {
    for (item, earlier) in outcome.items.iter_mut().zip(earlier.items) {
        if item.status == ItemStatus::Skipped {
            *item = earlier;
        }
    }
    score::total(outcome);
}

/// Keeps the score out of the gradebook until a person has dealt with the problem.
pub fn withhold(outcome: &mut Outcome, problem: String) {
    if outcome.status == Status::Graded {
        outcome.status = Status::NeedsReview;
    }
    outcome.problems.push(problem);
}

pub fn apply_lateness(outcome: &mut Outcome, late: Late, rate: Option<Rate>) {
    let days = u64::from(late.days);
    outcome.penalty = match rate {
        Some(Rate::Points(points)) => points.scaled(days, 1),
        Some(Rate::Share(share)) => outcome.max_score.scaled(share * days, 100 * 100),
        None => Points::ZERO,
    };
    outcome.late = Some(late);
    score::add_up(outcome);
}
