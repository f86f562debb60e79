//! Whose scores have moved since the results were last written.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use serde::Deserialize;

use super::settings::Assignment;
use crate::outcome::{ItemResult, Outcome, Points, Provenance, Status, Student};
use crate::report::changes::{Change, Moved, shown};

/// By submission.
pub type Scores = BTreeMap<String, Points>;

/// The little that is compared, so that a large class fits in memory.
#[derive(Deserialize)]
struct Earlier {
    submission: String,
    #[serde(default)]
    title: String,
    #[serde(default)]
    student: Option<Student>,
    #[serde(default)]
    penalty: Points,
    score: Option<Points>,
    status: Status,
    items: Vec<EarlierItem>,
    provenance: Provenance,
}

#[derive(Deserialize)]
struct EarlierItem {
    id: String,
    score: Option<Points>,
    #[serde(default)]
    marked: bool,
    automatic_score: Option<Points>,
}

impl Earlier {
    /// A first mark on an item without a score is no change, and a first penalty is listed with the late work.
    fn amendments(&self, result: &Outcome) -> Option<String> {
        let moved = |then: &EarlierItem| {
            let now = result.items.iter().find(|item| item.id == then.id);
            let (after, is_marked) = now.map_or((None, false), |item| (item.score, item.marked));
            let why = match (then.marked, is_marked) {
                (false, false) => return None,
                (true, false) => "as its mark no longer counts",
                (true, true) => "by a new mark",
                (false, true) => "by an override",
            };
            let before = then.score.filter(|_| then.score != after)?;
            Some(format!("{} {before} → {} {why}", then.id, shown(after)))
        };
        let mut reasons: Vec<_> = self.items.iter().filter_map(moved).collect();
        if self.penalty != Points::ZERO && self.penalty != result.penalty {
            reasons.push(format!(
                "late penalty {} → {}",
                self.penalty, result.penalty
            ));
        }
        let [before, after] = [(self.score, self.status), (result.score, result.status)]
            .map(|(score, status)| score.filter(|_| status == Status::Graded));
        if reasons.is_empty() && before.is_some() && after.is_none() {
            reasons.push("it now waits for a person".to_owned());
        }
        let who = result
            .student
            .as_ref()
            .map_or_else(|| result.submission.clone(), Student::shown);
        (!reasons.is_empty()).then(|| {
            format!(
                "{who}: {} → {} ({})",
                shown(before),
                shown(after),
                reasons.join(", ")
            )
        })
    }
}

#[derive(Default)]
pub struct Changes {
    earlier: HashMap<String, Earlier>,
    /// By the checks.
    pub moved: Vec<Change>,
    /// By a mark that was changed or taken away, an override, or another late penalty. A line for each student.
    pub amended: Vec<String>,
    /// Whether any result comes from another spec or seed than before.
    pub spec_changed: bool,
}

impl Changes {
    /// A file that is missing or damaged leaves nothing to compare with.
    pub fn since(results: &Path) -> Self {
        let lines = File::open(results)
            .into_iter()
            .flat_map(|file| BufReader::new(file).lines().map_while(Result::ok));
        let earlier = lines.filter_map(|line| serde_json::from_str::<Earlier>(&line).ok());
        Self {
            earlier: earlier
                .map(|result| (result.submission.clone(), result))
                .collect(),
            ..Self::default()
        }
    }

    /// The earlier final scores, if they are for this assignment.
    pub fn scores_in(self, assignment: &Assignment) -> Scores {
        let score = |(id, then): (String, Earlier)| {
            let theirs = Assignment {
                title: then.title,
                items: then.items.into_iter().map(|item| item.id).collect(),
                place: None,
            };
            let counts = then.status == Status::Graded && theirs.is_same(assignment);
            Some((id, then.score.filter(|_| counts)?))
        };
        self.earlier.into_iter().filter_map(score).collect()
    }

    /// The students who had a result and now have none. Ask after the last `add`.
    pub fn departed(&self) -> Vec<String> {
        let name = |one: &Earlier| {
            one.student
                .as_ref()
                .map_or_else(|| one.submission.clone(), Student::shown)
        };
        let mut names: Vec<_> = self.earlier.values().map(name).collect();
        names.sort();
        names
    }

    pub fn add(&mut self, result: &Outcome) {
        let Some(earlier) = self.earlier.remove(&result.submission) else {
            return;
        };
        self.amended.extend(earlier.amendments(result));
        let (then, now) = (&earlier.provenance, &result.provenance);
        self.spec_changed |= (&then.spec_hash, then.seed) != (&now.spec_hash, now.seed);
        let before: indexmap::IndexMap<_, _> = earlier
            .items
            .iter()
            .map(|item| {
                (
                    &item.id,
                    if item.marked {
                        item.automatic_score
                    } else {
                        item.score
                    },
                )
            })
            .collect();
        let kept = result.items.iter().map(|item| Moved {
            item: item.id.clone(),
            before: before.get(&item.id).copied().flatten(),
            after: item.score_of_checks(),
            overridden: item.marked,
        });
        let dropped = before
            .iter()
            .filter(|(id, _)| result.items.iter().all(|item| item.id != ***id));
        let dropped = dropped.map(|(id, before)| Moved {
            item: (*id).clone(),
            before: *before,
            after: None,
            overridden: false,
        });
        let items: Vec<_> = kept
            .chain(dropped)
            .filter(|moved| moved.before != moved.after)
            .collect();
        if !items.is_empty() {
            self.moved.push(Change {
                student: result.student.clone().unwrap_or_default(),
                before: before.values().flatten().copied().sum(),
                after: result
                    .items
                    .iter()
                    .filter_map(ItemResult::score_of_checks)
                    .sum(),
                with_marks: result.score.filter(|_| {
                    let is_overridden = |it: &ItemResult| it.marked && it.automatic_score.is_some();
                    result.status == Status::Graded && result.items.iter().any(is_overridden)
                }),
                new_work: then.submission_hash != now.submission_hash,
                items,
            });
        }
    }
}
