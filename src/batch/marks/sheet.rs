//! Reads the markers' sheets.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use jiff::Timestamp;

use crate::outcome::Points;
use crate::outcome::marks::Mark;
use crate::text::sha256;
use crate::text::table::{self, Table, column_in};

const SUBMISSION: &[&str] = &["submission", "student", "id"];
const SCORE: &[&str] = &["score", "points", "mark"];

pub struct Sheet {
    /// Those that say something. An empty row with a time takes back an earlier mark.
    pub rows: Vec<Row>,
    pub save: Option<Save>,
}

/// What the marking page writes in the header's last cell, where it outlasts the rows: `saved ID for TITLE`.
pub struct Save {
    pub id: String,
    pub title: String,
}

#[derive(Clone)]
pub struct Row {
    /// The file and line.
    pub at: String,
    pub mark: Mark,
    /// The mark's score and time, where it has one that can be read.
    pub score: Option<Points>,
    pub off: Option<Points>,
    pub time: Option<Timestamp>,
}

impl Row {
    /// Reads the mark's numbers and time, and gives it its id.
    pub fn new(at: String, mut mark: Mark) -> Self {
        let mut read = |cell: &mut String, points: fn(f64) -> Result<Points, String>| {
            let read = (!cell.is_empty()).then(|| table::number(cell).and_then(points))?;
            let read = read.map_err(|problem| _ = mark.problem.get_or_insert(problem));
            read.ok().inspect(|points| *cell = points.to_string())
        };
        let (score, off) = (read(&mut mark.score, points), read(&mut mark.off, signed));
        let time = mark.time.parse::<Timestamp>().ok();
        mark.time = time.map(|time| format!("{time:.3}")).unwrap_or_default();
        // The page fills in a missing version when it saves a row again, and that must not make it another mark.
        let when = if time.is_some() {
            &mark.time
        } else {
            &mark.version
        };
        let marker = mark.marker.to_lowercase();
        let said = [&marker, when, &mark.score, &mark.comment].into_iter();
        let off_given = Some(&mark.off).filter(|off| !off.is_empty());
        let hash = sha256(said.chain(&mark.deductions).chain(off_given));
        mark.id = format!("m{}", &hash[..8]);
        Self {
            at,
            score: score.filter(|_| mark.problem.is_none()),
            mark,
            off,
            time,
        }
    }

    /// Also one that cannot be read.
    pub fn has_score(&self) -> bool {
        !self.mark.score.is_empty()
    }

    /// A marker's later row corrects their earlier one. Any other row is replaced only by a marker who saw it, and so is
    /// one from another browser, which may be a namesake's.
    pub fn replaces(&self, other: &Self) -> bool {
        let (mine, theirs) = (&self.mark, &other.mark);
        let is_later = other.time.is_some() && self.time > other.time;
        let is_elsewhere = mine.browser != theirs.browser
            && !mine.browser.is_empty()
            && !theirs.browser.is_empty();
        let is_own = !is_elsewhere
            && !mine.marker.is_empty()
            && mine.marker.to_lowercase() == theirs.marker.to_lowercase();
        // The page cannot work out the id of a row that gradeline has not read.
        let names_it = |name: &String| {
            *name == theirs.id || mine.id != theirs.id && name.eq_ignore_ascii_case(&theirs.time)
        };
        is_own && is_later || mine.replaces.iter().any(names_it)
    }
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

pub fn read(path: &Path) -> Result<Sheet, String> {
    let is_header = |header: &[String]| {
        [SUBMISSION, &["item"], SCORE]
            .iter()
            .all(|names| column_in(header, names).is_some())
    };
    let table = Table::read(path, is_header, "the columns submission,item,score,comment")?;
    let rows = table.rows.iter().map(|row| read_row(path, &table, row));
    let save = table.header.iter().find_map(|cell| {
        let (id, title) = cell.strip_prefix("saved ")?.split_once(" for ")?;
        Some(Save {
            id: id.to_owned(),
            title: title.to_owned(),
        })
    });
    Ok(Sheet {
        rows: rows
            .filter(|row| row.mark.says_something() || row.time.is_some())
            .collect(),
        save,
    })
}

fn read_row(path: &Path, table: &Table, row: &table::Row) -> Row {
    let cell = |names: &[&str]| table.column(names).map_or("", |at| row.cell(at));
    let text = |names: &[&str]| table::from_text(cell(names)).replace("\r\n", "\n");
    let names = |column| {
        let names = cell(&[column]).split_whitespace();
        names.map(str::to_lowercase).collect()
    };
    // `7,5` without quotes would otherwise be 7 points and the comment "5".
    let mut beyond_header = row.cells.iter().skip(table.header.len());
    let problem = beyond_header.any(|cell| !cell.trim().is_empty()).then(|| {
        "it has more cells than the header; put quotes around a cell that holds a comma".to_owned()
    });
    let mark = Mark {
        submission: cell(SUBMISSION).to_owned(),
        item: text(&["item"]),
        code_line: text(&["code_line"]),
        score: cell(SCORE).to_owned(),
        comment: text(&["comment", "comments"]),
        deductions: names("deductions"),
        off: text(&["off"]),
        version: cell(&["version"]).to_lowercase(),
        max_score: table::number(cell(&["max_score"])).and_then(points).ok(),
        marker: text(&["marker"]),
        browser: text(&["browser"]),
        time: cell(&["time"]).to_owned(),
        replaces: names("replaces"),
        problem,
        ..Mark::default()
    };
    Row::new(format!("{}, line {}", path.display(), row.line), mark)
}

/// The rows that no other replaces, each once.
pub fn standing(rows: &[Row]) -> Vec<&Row> {
    let mut seen = IndexSet::new();
    rows.iter()
        .filter(|row| row.mark.says_something() && !rows.iter().any(|other| other.replaces(row)))
        .filter(|row| {
            seen.insert((
                &row.mark.id,
                &row.mark.version,
                row.mark.max_score,
                &row.mark.problem,
            ))
        })
        .collect()
}

fn signed(number: f64) -> Result<Points, String> {
    let size = Points::from_f64(number.abs())?;
    Ok(if number < 0.0 {
        Points::ZERO - size
    } else {
        size
    })
}

fn points(number: f64) -> Result<Points, String> {
    if number < 0.0 {
        return Err(format!(
            "{number} is below 0; write the points earned, not those taken off"
        ));
    }
    Points::from_f64(number)
}
