//! `gradebook.csv`: a row for each student, a column for each item.

use super::Overview;
use crate::outcome::{Points, Status};
use crate::text::table;

pub fn csv(overview: &Overview) -> Vec<u8> {
    let text = |text: &str| table::as_text(text).into_owned();
    let points =
        |points: Option<Points>| points.map(|points| points.to_string()).unwrap_or_default();
    let header = [
        "submission",
        "name",
        "status",
        "score",
        "max_score",
        "earned",
        "penalty",
        "days_late",
    ]
    .into_iter()
    .chain(overview.items.iter().map(|item| item.id.as_str()));
    let rows = overview.rows.iter().map(|row| {
        let who = [
            &row.student.id,
            row.student.name.as_deref().unwrap_or_default(),
            row.standing(),
        ]
        .map(text);
        let earned = (row.status == Status::Graded).then_some(row.earned);
        let totals = [
            row.final_score(),
            Some(overview.max_score),
            earned,
            Some(row.penalty),
        ]
        .map(points);
        who.into_iter()
            .chain(totals)
            .chain([row.days_late.to_string()])
            .chain(row.items.iter().copied().map(points))
            .collect()
    });
    table::write([header.map(text).collect()].into_iter().chain(rows))
}
