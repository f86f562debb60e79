//! Reads the markers' sheets, and decides what each row does to a result.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::roster::Roster;
use crate::grading::amend::{self, Mark};
use crate::outcome::{Outcome, Points};
use crate::spec::suggestion;
use crate::text::table::{self, Table, column_in};

const SUBMISSION: &[&str] = &["submission", "student", "id"];
const SCORE: &[&str] = &["score", "points", "mark"];

/// The work's version and the item's maximum when a row was first read, for rows that state neither.
/// A later run can then tell that a mark was given before the student handed in again.
pub type FirstSeen = BTreeMap<String, String>;

struct Row {
    /// The file and line.
    at: String,
    /// Empty for a comment on the whole work.
    item: String,
    score: Result<Option<Points>, String>,
    comment: String,
    version: String,
    /// What the marker took the item to be worth.
    out_of: Option<Points>,
}

#[derive(Default)]
pub struct Marks {
    /// By the student's index.
    rows: HashMap<usize, Vec<Row>>,
    pub first_seen: FirstSeen,
    pub applied: usize,
    /// Rows that must be corrected.
    pub refused: Vec<String>,
    /// Rows about work that has since been replaced.
    pub outdated: Vec<String>,
}

/// The files among `paths`, and the sheets in the folders among them.
pub fn sheets(paths: &[PathBuf]) -> Vec<PathBuf> {
    let mut sheets = IndexSet::new();
    for path in paths {
        let Ok(entries) = path.read_dir() else {
            sheets.insert(path.clone());
            continue;
        };
        let is_sheet = |file: &PathBuf| {
            let name = file
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .to_lowercase();
            // A workbook is taken too, so that it is refused aloud rather than passed over.
            !name.starts_with(['.', '~'])
                && [".csv", ".tsv", ".xls", ".xlsx", ".ods"]
                    .iter()
                    .any(|end| name.ends_with(end))
        };
        let mut found: Vec<_> = entries
            .flatten()
            .map(|entry| entry.path())
            .filter(is_sheet)
            .collect();
        found.sort();
        sheets.extend(found);
    }
    sheets.into_iter().collect()
}

impl Marks {
    pub fn read(&mut self, path: &Path, roster: &Roster) -> Result<(), String> {
        let is_header = |header: &[String]| {
            [SUBMISSION, &["item"], SCORE]
                .iter()
                .all(|names| column_in(header, names).is_some())
        };
        let table = Table::read(path, is_header, "the columns submission,item,score,comment")?;
        let columns = [
            SUBMISSION,
            &["item"],
            SCORE,
            &["comment", "comments"],
            &["version"],
            &["max_score"],
        ]
        .map(|names| table.column(names));
        for row in &table.rows {
            let [submission, item, score, comment, version, out_of] =
                columns.map(|column| column.map_or("", |at| row.cell(at)));
            if score.is_empty() && comment.is_empty() {
                continue;
            }
            let at = format!("{}, line {}", path.display(), row.line);
            let overflows = row
                .cells
                .iter()
                .skip(table.header.len())
                .any(|cell| !cell.trim().is_empty());
            let score = match score {
                // `7,5` without quotes would otherwise be 7 points and the comment "5".
                _ if overflows => {
                    Err("it has more cells than the header; put quotes around a cell that holds a comma".to_owned())
                }
                "" => Ok(None),
                score => table::number(score).and_then(points).map(Some),
            };
            let [item, comment] =
                [item, comment].map(|text| table::from_text(text).replace("\r\n", "\n"));
            match roster.find(submission) {
                Ok(student) => self.rows.entry(student).or_default().push(Row {
                    at,
                    item,
                    score,
                    comment,
                    version: version.to_lowercase(),
                    out_of: table::number(out_of).and_then(points).ok(),
                }),
                Err(problem) => self.refused.push(format!("{at}: {problem}")),
            }
        }
        Ok(())
    }

    /// Gives the ids of the items that still wait for a person.
    pub fn apply(&mut self, student: usize, result: &mut Outcome) -> Vec<String> {
        let mut by_item: BTreeMap<Option<usize>, Vec<Row>> = BTreeMap::new();
        let mut has_stray_score = false;
        for row in self.rows.remove(&student).unwrap_or_default() {
            match item_of(&row, result) {
                Ok(item) => by_item.entry(item).or_default().push(row),
                Err(problem) => {
                    self.refused.push(format!("{}: {problem}", row.at));
                    has_stray_score |= row.score != Ok(None);
                }
            }
        }
        let mut marks = BTreeMap::new();
        for (item, rows) in by_item {
            let item = item.map(|at| (result.items[at].id.clone(), result.items[at].max_score));
            let mark = self.decide(
                rows,
                item.as_ref().map(|(id, most)| (id.as_str(), *most)),
                result,
            );
            match item {
                Some((id, _)) => drop(marks.insert(id, mark)),
                None => result.comment = mark.comment,
            }
        }
        let waiting = amend::apply_marks(result, marks);
        if has_stray_score {
            amend::withhold(
                result,
                "A marker gave a score without a known item; it has to be entered again."
                    .to_owned(),
            );
        }
        waiting
    }

    /// `item` is the id and maximum of the rubric item that the rows mark.
    fn decide(&mut self, rows: Vec<Row>, item: Option<(&str, Points)>, result: &Outcome) -> Mark {
        let ((id, most), who, version) = (
            item.unwrap_or_default(),
            &result.submission,
            result.version(),
        );
        let (current, old): (Vec<_>, Vec<_>) = rows
            .into_iter()
            .partition(|row| self.version_of(row, id, result) == version);
        let has_score = |row: &Row| row.score != Ok(None);
        let refused_before = self.refused.len();
        let mut scores: Vec<(Points, &str)> = Vec::new();
        for row in &current {
            match &row.score {
                Ok(Some(score)) if *score > most => {
                    self.refused.push(format!("{}: {id} is out of {most}, so {who} cannot have {score}", row.at))
                }
                Ok(Some(score)) => match self.maximum_of(row, *score, (id, most), who) {
                    then if then == most || *score == Points::ZERO => scores.push((*score, &row.at)),
                    then => self.refused.push(format!(
                        "{}: {who} got {score} of {then} for {id}, which is now out of {most}; give the new score, and put {most} in the column `max_score`",
                        row.at
                    )),
                },
                Ok(None) => {}
                Err(problem) => self.refused.push(format!("{}: {problem}", row.at)),
            }
        }
        if scores.iter().any(|(score, _)| *score != scores[0].0) {
            let each: Vec<_> = scores
                .iter()
                .map(|(score, at)| format!("{score} ({at})"))
                .collect();
            self.refused.push(format!(
                "{who} has several scores for {id}: {}; keep one",
                each.join(" and ")
            ));
        }
        let is_sound = self.refused.len() == refused_before;
        let score = scores.first().map(|(score, _)| *score).filter(|_| is_sound);
        // A row about replaced work is no longer reported once a row about the new work stands in for it.
        let unanswered: Vec<_> = old
            .iter()
            .filter(|row| current.is_empty() || has_score(row) && !current.iter().any(has_score))
            .collect();
        let about = if id.is_empty() {
            "the comment".to_owned()
        } else {
            format!("the mark for {id}")
        };
        self.outdated.extend(unanswered.iter().map(|row| {
            format!(
                "{}: {about} of {who}, whose version is now {version}",
                row.at
            )
        }));
        self.applied += usize::from(score.is_some());
        let comments: IndexSet<_> = current
            .iter()
            .map(|row| row.comment.as_str())
            .filter(|text| is_sound && !text.is_empty())
            .collect();
        Mark {
            score,
            comment: (!comments.is_empty()).then(|| Vec::from_iter(comments).join("\n")),
            in_doubt: !is_sound || unanswered.into_iter().any(has_score),
        }
    }

    fn maximum_of(
        &mut self,
        row: &Row,
        score: Points,
        (item, most): (&str, Points),
        who: &str,
    ) -> Points {
        row.out_of.unwrap_or_else(|| {
            let first = self
                .first_seen
                .entry(format!("{who}/{item}/{score}/out-of"))
                .or_insert_with(|| most.to_string());
            first.parse().unwrap_or(most)
        })
    }

    fn version_of(&mut self, row: &Row, item: &str, result: &Outcome) -> String {
        match &row.score {
            _ if !row.version.is_empty() => row.version.clone(),
            Err(_) => result.version(),
            Ok(score) => {
                let says = score.map_or_else(
                    || crate::text::sha256([&row.comment]),
                    |score| score.to_string(),
                );
                let key = format!("{}/{item}/{says}", result.submission);
                self.first_seen
                    .entry(key)
                    .or_insert_with(|| result.version())
                    .clone()
            }
        }
    }
}

fn points(number: f64) -> Result<Points, String> {
    if number < 0.0 {
        return Err(format!(
            "{number} is below 0; write the points earned, not those taken off"
        ));
    }
    Points::from_f64(number)
}

/// The item's index, or `None` for a comment on the whole work.
fn item_of(row: &Row, result: &Outcome) -> Result<Option<usize>, String> {
    let ids = result.items.iter().map(|item| item.id.as_str());
    match ids
        .clone()
        .position(|id| id.eq_ignore_ascii_case(&row.item))
    {
        None if row.item.is_empty() && row.score == Ok(None) => Ok(None),
        None if row.item.is_empty() => {
            Err(format!("a score needs an item; {}", suggestion("", ids)))
        }
        None => Err(format!(
            "the rubric has no item `{}`; {}",
            row.item,
            suggestion(&row.item, ids)
        )),
        found => Ok(found),
    }
}
