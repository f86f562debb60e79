//! Reusable comments with a value. A mark names them, so a change to one reaches every student who has it.

use std::collections::HashMap;

use super::sheet::{Row, standing};
use crate::outcome::{ItemResult, Points};

#[derive(Default)]
pub struct Deductions {
    /// The rows that define each, by the item's id in lower case and its own id.
    definitions: HashMap<(String, String), Vec<Row>>,
}

impl Deductions {
    pub fn define(&mut self, row: Row) {
        let key = (row.mark.item.to_lowercase(), row.mark.deductions[0].clone());
        self.definitions.entry(key).or_default().push(row);
    }

    /// The row with the comments and the score that its deductions now give.
    pub fn applied(&self, row: &Row, item: &ItemResult) -> Row {
        let mut row = row.clone();
        if row.mark.deductions.is_empty() || row.mark.problem.is_some() {
            return row;
        }
        let all = row.mark.deductions.iter().map(|id| self.find(&item.id, id));
        let definitions = match all.collect::<Result<Vec<_>, _>>() {
            Ok(definitions) => definitions,
            Err(problem) => {
                // Its score is in doubt, even if the row left that to the deductions.
                (row.score, row.mark.problem) = (None, Some(problem));
                if !row.has_score() {
                    "?".clone_into(&mut row.mark.score);
                }
                return row;
            }
        };
        let definitions = || definitions.iter().flatten().copied();
        let comments = definitions()
            .map(|row| &*row.mark.comment)
            .chain([&*row.mark.comment]);
        let comments: Vec<_> = comments.filter(|text| !text.is_empty()).collect();
        row.mark.comment = comments.join("\n");
        let Some(off) = definitions().filter_map(|row| row.off).reduce(|a, b| a + b) else {
            return row;
        };
        let within = |score: Points| score.clamp(Points::ZERO, item.max_score);
        let (base, then) = (item.score.unwrap_or(item.max_score), row.off.unwrap_or(off));
        let start = match row.score {
            // It stays out of range, and so is refused.
            Some(score) if score > item.max_score => return row,
            // A score of 0 may hide deductions that had nothing left to take.
            Some(score) if score != within(base - then) => score + then,
            _ => base,
        };
        row.score = Some(within(start - off));
        row.mark.score = within(start - off).to_string();
        row
    }

    /// `None` for one that was taken back.
    fn find(&self, item: &str, id: &str) -> Result<Option<&Row>, String> {
        let rows = self.definitions.get(&(item.to_lowercase(), id.to_owned()));
        let rows = standing(rows.ok_or_else(|| {
            format!("no row defines the deduction `{id}` of {item}; give the file that does, or add such a row")
        })?);
        if let Some((at, problem)) = rows
            .iter()
            .find_map(|row| Some((&row.at, row.mark.problem.as_ref()?)))
        {
            return Err(format!(
                "the deduction `{id}` cannot be read at {at}: {problem}"
            ));
        }
        if let Some(other) = rows.iter().find(|row| row.off != rows[0].off) {
            return Err(format!(
                "the deduction `{id}` has different values at {} and {}; edit it on the marking page, or remove one row",
                rows[0].at, other.at
            ));
        }
        Ok(rows.into_iter().max_by_key(|row| row.time))
    }
}
