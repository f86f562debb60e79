//! The staff page on which alike submissions stand side by side.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::outcome::{Likeness, Pair, Student};
use crate::report::similar::CAUTION;

pub struct Findings<'a> {
    pub students: &'a [Student],
    /// Every pair, for the spread of scores.
    pub all: &'a [Pair],
    pub shown: Vec<(Pair, Likeness)>,
    /// Listed, but without their code.
    pub further: &'a [Pair],
    pub groups: Vec<Vec<u32>>,
    pub notes: &'a [String],
}

pub fn page(findings: &Findings) -> String {
    let name = |at: u32| findings.students[at as usize].shown();
    let heading = |pair: &Pair| json!({ "names": [name(pair.a), name(pair.b)], "score": format!("{:.2}", pair.score) });
    let mut counts = [0_usize; 10];
    findings
        .all
        .iter()
        .for_each(|pair| counts[((pair.score * 10.0) as usize).min(9)] += 1);
    let tallest = (counts.into_iter().max().unwrap_or(0).max(1) as f64).ln_1p();
    let bands = (0..10).rev().map(|tenth| {
        json!({ "from": format!("0.{tenth}"), "count": counts[tenth], "width": (100.0 * (counts[tenth] as f64).ln_1p() / tallest).round() })
    });
    let shown = findings.shown.iter().map(|(pair, likeness)| {
        json!({ "heading": heading(pair), "words": likeness.words, "sides": [side(likeness, 0), side(likeness, 1)] })
    });
    let context = json!({
        "caution": CAUTION,
        "count": findings.students.len(),
        "bands": Value::from_iter(bands),
        "groups": Value::from_iter(findings.groups.iter().map(|group| Value::from_iter(group.iter().map(|at| name(*at))))),
        "pairs": Value::from_iter(shown),
        "further": Value::from_iter(findings.further.iter().map(heading)),
        "notes": findings.notes,
    });
    super::render("similar.html", context)
}

fn side(likeness: &Likeness, side: usize) -> Value {
    let matches: HashMap<_, _> = likeness.matches[side]
        .iter()
        .map(|found| (found.here, found.there))
        .collect();
    let file = |(file, (path, text)): (usize, (&String, &String))| {
        let lines = text
            .lines()
            .zip(1..)
            .map(|(line, number)| json!([line, matches.get(&(file, number))]));
        json!({ "path": path, "lines": Value::from_iter(lines) })
    };
    likeness.sources[side]
        .iter()
        .enumerate()
        .map(file)
        .collect()
}
