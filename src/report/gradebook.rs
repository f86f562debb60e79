//! `gradebook.csv`: a row for each student, a column for each item.

use super::Overview;
use crate::outcome::{Points, Status};
use crate::text::table;

pub fn csv(overview: &Overview) -> Vec<u8> {
    let text = |text: &str| table::as_text(text).into_owned();
    let points = |points: Option<Points>| points.map(|points| points.to_string()).unwrap_or_default();
    let header = ["submission", "name", "status", "score", "max_score"]
        .into_iter()
        .chain(overview.item_ids.iter().map(String::as_str));
    let rows = overview.rows.iter().map(|row| {
        let status = match row.status {
            Status::Graded if row.score.is_none() => "pending",
            Status::Graded => "graded",
            Status::NeedsReview => "needs-review",
            Status::NotGraded => "not-graded",
        };
        let who = [&row.student.id, row.student.name.as_deref().unwrap_or_default(), status].map(text);
        let scores = [row.final_score(), Some(overview.max_score)].into_iter().chain(row.items.iter().copied());
        who.into_iter().chain(scores.map(points)).collect()
    });
    table::write([header.map(text).collect()].into_iter().chain(rows))
}
