//! The scores that a regrade moved, as lines and as `changes.csv`.

use crate::outcome::{Points, Student};
use crate::text::table;

/// One student's automatic points.
pub struct Change {
    pub student: Student,
    pub before: Points,
    pub after: Points,
    /// The gradebook's score, if a marker has overridden an item.
    pub with_marks: Option<Points>,
    /// They have handed in something else.
    pub new_work: bool,
    pub items: Vec<Moved>,
}

pub struct Moved {
    pub item: String,
    pub before: Option<Points>,
    pub after: Option<Points>,
    /// A marker's score stands in place of the automatic one.
    pub overridden: bool,
}

pub fn shown(points: Option<Points>) -> String {
    points.map_or_else(|| "none".to_owned(), |points| points.to_string())
}

impl Change {
    pub fn line(&self) -> String {
        let item = |moved: &Moved| {
            let remark = if moved.overridden {
                " but a marker's score stands"
            } else {
                ""
            };
            format!(
                "{} {} → {}{remark}",
                moved.item,
                shown(moved.before),
                shown(moved.after)
            )
        };
        let items = self.items.iter().map(item).collect::<Vec<_>>().join(", ");
        let why = if self.new_work { ", with new work" } else { "" };
        let marked = self.with_marks.filter(|score| *score != self.after);
        let marked = marked.map_or_else(String::new, |score| format!(", or {score} with marks"));
        format!(
            "{}: {} → {}{why} ({items}){marked}",
            self.student.shown(),
            self.before,
            self.after
        )
    }
}

pub fn csv(changes: &[Change]) -> Vec<u8> {
    let header = ["submission", "name", "item", "before", "after", "new_work"]
        .map(str::to_owned)
        .to_vec();
    let rows = changes.iter().flat_map(|change| {
        change.items.iter().map(|moved| {
            let student = &change.student;
            let who = [
                &student.id,
                student.name.as_deref().unwrap_or_default(),
                &moved.item,
            ];
            let scores = [moved.before, moved.after]
                .map(|points| points.map(|it| it.to_string()).unwrap_or_default());
            let new_work = if change.new_work { "yes" } else { "no" }.to_owned();
            who.map(|text| table::as_text(text).into_owned())
                .into_iter()
                .chain(scores)
                .chain([new_work])
                .collect()
        })
    });
    table::write([header].into_iter().chain(rows))
}
