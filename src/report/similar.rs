//! Ranked pairs of submissions, as a table and as JSON.

use std::fmt::Write;

use crate::outcome::{Pair, Student};
use crate::text::printable;

pub const CAUTION: &str = "A high score is a reason to look, and proves nothing: short programs can be alike by chance, or through a shared tutor or source.";

pub fn json(pairs: &[Pair], students: &[Student]) -> String {
    let ids: Vec<_> = students
        .iter()
        .map(|student| serde_json::json!(student.id).to_string())
        .collect();
    let mut text = String::from("{\"pairs\": [");
    for (at, Pair { a, b, score }) in pairs.iter().enumerate() {
        let (comma, a, b) = (
            if at == 0 { "" } else { "," },
            &ids[*a as usize],
            &ids[*b as usize],
        );
        let _ = write!(
            text,
            "{comma}\n{{\"a\": {a}, \"b\": {b}, \"score\": {score:.4}}}"
        );
    }
    text + "]}\n"
}

pub fn table(pairs: &[Pair], students: &[Student]) -> String {
    let names: Vec<_> = students
        .iter()
        .map(|student| printable(&student.shown()))
        .collect();
    let width = pairs
        .iter()
        .map(|pair| names[pair.a as usize].chars().count())
        .max()
        .unwrap_or(0);
    let mut text = String::from(if pairs.is_empty() {
        "No two submissions share anything rare.\n"
    } else {
        "Rank  Score  Pair\n"
    });
    for (Pair { a, b, score }, rank) in pairs.iter().zip(1..) {
        let _ = writeln!(
            text,
            "{rank:>4}  {score:>5.2}  {:width$}  {}",
            names[*a as usize], names[*b as usize]
        );
    }
    format!(
        "{text}\n{CAUTION}\nTo see the pairs side by side, add: --format html --output similar.html\n"
    )
}
