//! What running the spec's own solution has shown. It bears on every mark, so the folder keeps it for later runs.

use serde::{Deserialize, Serialize};

use crate::grading::Grader;
use crate::outcome::{Outcome, Warning};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Control {
    pub spec_hash: String,
    pub warnings: Vec<Warning>,
}

impl Control {
    pub fn of(grader: &Grader, solution: Option<&Outcome>, flaws: Vec<String>) -> Self {
        Self {
            spec_hash: grader.spec.hash.clone(),
            warnings: about(solution, flaws),
        }
    }
}

/// A spec that its own solution does not pass is likely to be wrong about others too. No mark changes for that.
fn about(solution: Option<&Outcome>, flaws: Vec<String>) -> Vec<Warning> {
    let mut lines = Vec::new();
    if let Some(outcome) = solution {
        let lost = outcome.items.iter().filter(|item| item.lost_points());
        lines.extend(lost.map(|item| {
            let score = item.score.unwrap_or_default();
            format!("It earns {score} of {} in {}.", item.max_score, item.id)
        }));
        lines.extend(outcome.problems.iter().cloned());
    }
    if !lines.is_empty() {
        lines.push(
            "The marks below may be wrong for the same reason. `gradeline verify` shows why."
                .to_owned(),
        );
    }
    let all = [
        (
            "Warning: the spec's own solution does not earn full marks here",
            lines,
        ),
        ("Warning: checks that may fail a right program", flaws),
    ];
    let found = all.into_iter().filter(|(_, lines)| !lines.is_empty());
    found
        .map(|(heading, lines)| Warning {
            heading: heading.to_owned(),
            lines,
        })
        .collect()
}
