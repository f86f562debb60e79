//! Decides what the markers' rows do to each result.
//!
//! The marking page shows what this will decide, so `marks.js` follows the same rules.

mod deductions;
mod sheet;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use indexmap::IndexSet;

use super::roster::Roster;
use crate::grading::amend::{self, Decision};
use crate::outcome::marks::{Doubt, Ledger, Mark, Reason};
use crate::outcome::{ItemResult, LineComment, Outcome, Points};

use crate::spec::suggestion;
use crate::text::{Listing, sha256};
use deductions::Deductions;
use sheet::standing;
pub use sheet::{Row, sheets};

/// The work's version and the item's maximum when a row was first read, for rows that state neither.
/// A later run can then tell that a mark was given before the student handed in again.
pub type FirstSeen = BTreeMap<String, String>;

#[derive(Default)]
pub struct Marks {
    /// By the student's index.
    rows: HashMap<usize, Vec<Row>>,
    deductions: Deductions,
    pub first_seen: FirstSeen,
    pub applied: usize,
    /// Rows that must be corrected.
    pub refused: Vec<String>,
    /// Rows about work that has since been replaced.
    pub outdated: Vec<String>,
    /// Files that the marking page saved for an assignment with another title.
    pub other_titles: Vec<String>,
    pub ledger: Ledger,
}

/// What a row is about.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    WholeWork,
    /// By its index in the rubric.
    Item(usize),
    Line(String, usize),
    /// An item that the rubric lacks, or a line that cannot be read, with the error.
    Unknown(String),
}

impl Marks {
    /// `title` is the assignment's.
    pub fn read(&mut self, path: &Path, roster: &Roster, title: &str) -> Result<(), String> {
        let sheet = sheet::read(path)?;
        if let Some(save) = sheet.save {
            self.ledger.saves.push(save.id);
            if save.title != title.trim() {
                self.other_titles.push(format!(
                    "{} was saved for \"{}\"",
                    path.display(),
                    save.title
                ));
            }
        }
        sheet.rows.into_iter().for_each(|row| self.add(row, roster));
        Ok(())
    }

    /// For a mark that was given in `review`.
    pub fn add_decided(&mut self, mark: &Mark, roster: &Roster) {
        let mark = Mark {
            is_decided: true,
            ..mark.clone()
        };
        // The instructor has no file in which to correct the mark of one who has left the class, so it only waits.
        if mark.is_definition() || roster.find(&mark.submission).is_ok() {
            self.add(
                Row::new(format!("`review`, at {}", mark.time), mark),
                roster,
            );
        }
    }

    fn add(&mut self, row: Row, roster: &Roster) {
        if row.mark.is_definition() {
            self.ledger.marks.push(row.mark.clone());
            return self.deductions.define(row);
        }
        match roster.find(&row.mark.submission) {
            Ok(student) => self.rows.entry(student).or_default().push(row),
            Err(problem) => {
                if row.mark.says_something() {
                    self.refused.push(format!("{}: {problem}", row.at));
                }
                self.ledger.marks.push(row.mark);
            }
        }
    }

    /// Gives the ids of the items that still wait for a person.
    pub fn apply(
        &mut self,
        student: usize,
        result: &mut Outcome,
        listing: &Listing,
    ) -> Vec<String> {
        let mut subjects: BTreeMap<Subject, Vec<Row>> = BTreeMap::new();
        for mut row in self.rows.remove(&student).unwrap_or_default() {
            let subject = subject_of(&row, result);
            self.tie_to_work(&mut row, &subject, result);
            subjects.entry(subject).or_default().push(row);
        }
        let (mut decisions, mut has_stray_score) = (BTreeMap::new(), false);
        for (subject, rows) in subjects {
            let standing = standing(&rows);
            match subject {
                Subject::WholeWork => {
                    result.comment = self.comment(&standing, "the comment", result)
                }
                Subject::Item(at) => {
                    let item = &result.items[at];
                    let applied = standing
                        .iter()
                        .map(|row| self.deductions.applied(row, item));
                    let applied: Vec<_> = applied.collect();
                    let decision =
                        self.decide_item(&applied.iter().collect::<Vec<_>>(), item, result);
                    decisions.insert(result.items[at].id.clone(), decision);
                }
                Subject::Line(file, line) => {
                    self.comment_on_line(&standing, (file, line), result, listing)
                }
                // A mark on an item that has left the rubric has no file to be corrected in.
                Subject::Unknown(_) if rows.iter().all(|row| row.mark.is_decided) => {}
                Subject::Unknown(problem) => {
                    self.refused
                        .extend(standing.iter().map(|row| format!("{}: {problem}", row.at)));
                    has_stray_score |= standing.iter().any(|row| row.has_score());
                }
            }
            self.ledger
                .marks
                .extend(rows.into_iter().map(|row| row.mark));
        }
        let waiting = amend::apply_marks(result, decisions);
        if has_stray_score {
            amend::withhold(
                result,
                "A marker gave a score without a known item; it has to be entered again."
                    .to_owned(),
            );
        }
        waiting
    }

    /// Gives the row the names that the result uses, and the version and maximum that it was first read with.
    fn tie_to_work(&mut self, row: &mut Row, subject: &Subject, result: &Outcome) {
        let (who, mark) = (&result.submission, &mut row.mark);
        mark.submission.clone_from(who);
        let item = match subject {
            Subject::Item(at) => Some(&result.items[*at]),
            Subject::Unknown(_) => return,
            Subject::WholeWork | Subject::Line(..) => None,
        };
        mark.item = item.map(|item| item.id.clone()).unwrap_or_default();
        if let Subject::Line(file, line) = subject {
            mark.code_line = format!("{file}:{line}");
        }
        let mut first_seen =
            |key: String, now: String| self.first_seen.entry(key).or_insert(now).clone();
        let says = row.score.map_or_else(
            || sha256([&mark.comment].into_iter().chain(&mark.deductions)),
            |score| score.to_string(),
        );
        let key = format!("{who}/{}/{says}", mark.item);
        if mark.version.is_empty() {
            mark.version = match mark.problem {
                Some(_) => result.version(),
                None => first_seen(key.clone(), result.version()),
            };
        }
        if let (Some(item), Some(_), None) = (item, row.score, mark.max_score) {
            mark.max_score = first_seen(format!("{key}/out-of"), item.max_score.to_string())
                .parse()
                .ok();
        }
    }

    fn decide_item(&mut self, rows: &[&Row], item: &ItemResult, result: &Outcome) -> Decision {
        let (who, id, version) = (&result.submission, &item.id, result.version());
        let mut decision = self.decide(rows, &format!("the mark for {id}"), result);
        let current = || rows.iter().filter(|row| row.mark.version == version);
        let refusals: Vec<_> = current()
            .filter_map(|row| Some(format!("{}: {}", row.at, refusal(row, item, who)?)))
            .collect();
        let scores: Vec<_> = current()
            .filter(|row| refusal(row, item, who).is_none())
            .filter_map(|row| Some((row.score?, &row.at)))
            .collect();
        if scores.iter().any(|(score, _)| *score != scores[0].0) {
            let each: Vec<_> = scores
                .iter()
                .map(|(score, at)| format!("{score} ({at})"))
                .collect();
            self.refused.push(format!(
                "{who} has several scores for {id}: {}; keep one, on the marking page or in the files",
                each.join(" and ")
            ));
            decision.doubt = Some(Reason::Conflict);
        }
        decision.doubt = decision
            .doubt
            .or((!refusals.is_empty()).then_some(Reason::Refused));
        self.refused.extend(refusals);
        match decision.doubt {
            None => decision.score = scores.first().map(|(score, _)| *score),
            Some(reason) => {
                decision.comment.take_if(|_| reason != Reason::Outdated);
                let is_meant = |row: &&&Row| {
                    row.has_score() && (reason == Reason::Outdated || row.mark.version == version)
                };
                self.ledger.doubts.push(Doubt {
                    submission: who.clone(),
                    item: id.clone(),
                    reason,
                    marks: rows
                        .iter()
                        .filter(is_meant)
                        .map(|row| row.mark.clone())
                        .collect(),
                });
            }
        }
        self.applied += usize::from(decision.score.is_some());
        decision
    }

    fn comment_on_line(
        &mut self,
        rows: &[&Row],
        (file, line): (String, usize),
        result: &mut Outcome,
        listing: &Listing,
    ) {
        let about = format!("the comment on {file}:{line}");
        let Some(comment) = self.comment(rows, &about, result) else {
            return;
        };
        let problem = match listing.get(&file).map(|text| text.lines().count()) {
            Some(lines) if (1..=lines).contains(&line) => {
                return result.line_comments.push(LineComment {
                    file,
                    line,
                    comment,
                });
            }
            Some(lines) => format!("{file} has the lines 1 to {lines}, and no line {line}"),
            None => format!(
                "{} has no file `{file}`; {}",
                result.submission,
                suggestion(&file, listing.keys().map(String::as_str))
            ),
        };
        self.refused
            .extend(rows.iter().map(|row| format!("{}: {problem}", row.at)));
    }

    /// As `decide`, for a subject without a score.
    fn comment(&mut self, rows: &[&Row], about: &str, result: &Outcome) -> Option<String> {
        let comment = self.decide(rows, about, result).comment;
        if comment.is_none() && !rows.is_empty() {
            self.ledger.doubts.push(Doubt {
                submission: result.submission.clone(),
                item: String::new(),
                reason: Reason::Outdated,
                marks: rows.iter().map(|row| row.mark.clone()).collect(),
            });
        }
        comment
    }

    /// Joins the comments on the present work, and reports the rows about earlier work. `about` names their subject.
    fn decide(&mut self, rows: &[&Row], about: &str, result: &Outcome) -> Decision {
        let (who, version) = (&result.submission, result.version());
        let (current, mut old): (Vec<&Row>, Vec<_>) =
            rows.iter().partition(|row| row.mark.version == version);
        // A row about replaced work is no longer reported once a row about the new work stands in for it.
        old.retain(|row| {
            current.is_empty() || row.has_score() && !current.iter().any(|row| row.has_score())
        });
        self.outdated.extend(old.iter().map(|row| {
            format!(
                "{}: {about} of {who}, whose version is now {version}",
                row.at
            )
        }));
        let comments: IndexSet<_> = current
            .iter()
            .map(|row| row.mark.comment.as_str())
            .filter(|text| !text.is_empty())
            .collect();
        Decision {
            score: None,
            comment: (!comments.is_empty()).then(|| Vec::from_iter(comments).join("\n")),
            doubt: old
                .iter()
                .any(|row| row.has_score())
                .then_some(Reason::Outdated),
        }
    }
}

/// Why a row's score cannot be given to this item.
fn refusal(row: &Row, item: &ItemResult, who: &str) -> Option<String> {
    let Some(score) = row.score else {
        return row.mark.problem.clone();
    };
    let (id, most) = (&item.id, item.max_score);
    match row.mark.max_score {
        _ if score > most => Some(format!(
            "{id} is out of {most}, so {who} cannot have {score}"
        )),
        Some(then) if then != most && score != Points::ZERO => Some(format!(
            "{who} got {score} of {then} for {id}, which is now out of {most}; give the new score, and put {most} in the column `max_score`"
        )),
        _ => None,
    }
}

fn subject_of(row: &Row, result: &Outcome) -> Subject {
    let (mark, ids) = (&row.mark, result.items.iter().map(|item| item.id.as_str()));
    let item = ids
        .clone()
        .position(|id| id.eq_ignore_ascii_case(&mark.item));
    let line = mark
        .code_line
        .rsplit_once(':')
        .and_then(|(file, line)| Some((file.trim(), line.trim().parse().ok()?)));
    Subject::Unknown(match (line, item) {
        (Some(_), _) if row.has_score() => {
            "a comment on a line has no score; give the score in a row of its own".to_owned()
        }
        (None, _) if !mark.code_line.is_empty() => {
            format!(
                "`{}` is not a line of code; write the file and the number, as in main.py:12",
                mark.code_line
            )
        }
        (None, Some(item)) => return Subject::Item(item),
        (None, None) if !mark.item.is_empty() => format!(
            "the rubric has no item `{}`; {}",
            mark.item,
            suggestion(&mark.item, ids)
        ),
        _ if row.has_score() => format!("a score needs an item; {}", suggestion("", ids)),
        _ if !mark.deductions.is_empty() => {
            format!("a deduction needs an item; {}", suggestion("", ids))
        }
        _ if let Some(problem) = &mark.problem => problem.clone(),
        (Some((file, line)), _) => return Subject::Line(file.to_owned(), line),
        (None, None) => return Subject::WholeWork,
    })
}
