//! Whose automatic scores have moved since the results were last written.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use serde::Deserialize;

use crate::outcome::{ItemResult, Outcome, Points, Provenance};
use crate::report::changes::{Change, Moved};

/// The little that is compared, so that a large class fits in memory.
#[derive(Deserialize)]
struct Earlier {
    submission: String,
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

#[derive(Default)]
pub struct Changes {
    earlier: HashMap<String, Earlier>,
    pub moved: Vec<Change>,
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

    pub fn add(&mut self, result: &Outcome) {
        let Some(earlier) = self.earlier.remove(&result.submission) else {
            return;
        };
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
                new_work: then.submission_hash != now.submission_hash,
                items,
            });
        }
    }
}
