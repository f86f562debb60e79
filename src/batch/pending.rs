//! The sheet of marks that are still to be given. Markers may fill it in where it lies, so an edited one is never replaced.

use std::path::PathBuf;

use super::Error;
use super::folder::OutFolder;
use crate::outcome::Outcome;
use crate::text::{sha256, table};

const HEADER: [&str; 7] = [
    "submission",
    "item",
    "score",
    "comment",
    "max_score",
    "name",
    "version",
];

#[derive(Default)]
pub struct Pending {
    rows: Vec<Vec<String>>,
}

pub struct Sheet {
    /// `None` if nothing is pending.
    pub name: Option<String>,
    pub rows: usize,
    /// Earlier sheets that were edited, but not given as marks.
    pub overlooked: Vec<PathBuf>,
}

impl Pending {
    pub fn add(&mut self, result: &Outcome, waiting: &[String]) {
        let name = result
            .student
            .as_ref()
            .and_then(|student| student.name.as_deref())
            .unwrap_or_default();
        for item in result
            .items
            .iter()
            .filter(|item| waiting.contains(&item.id))
        {
            let cells = [
                &result.submission,
                &item.id,
                "",
                "",
                &item.max_score.to_string(),
                name,
                &result.version(),
            ];
            self.rows
                .push(cells.map(|cell| table::as_text(cell).into_owned()).to_vec());
        }
    }

    /// `given` are the files that were read as marks.
    pub fn write(self, folder: &mut OutFolder, given: &[PathBuf]) -> Result<Sheet, Error> {
        let given: Vec<_> = given
            .iter()
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        let mut overlooked = Vec::new();
        for (name, hash) in folder.memory.sheets.clone() {
            let path = folder.path(&name);
            match std::fs::read(&path) {
                _ if path.canonicalize().is_ok_and(|path| given.contains(&path)) => continue,
                Ok(bytes) if sha256([&bytes]) != hash => overlooked.push(path),
                Ok(_) => folder.remove(&name)?,
                Err(_) => {}
            }
        }
        let is_free = |name: &String| folder.path(name).symlink_metadata().is_err();
        let mut sheets = folder.memory.sheets.clone();
        sheets.retain(|name, _| !is_free(name));
        let mut names = std::iter::once("pending.csv".to_owned())
            .chain((2..).map(|copy| format!("pending-{copy}.csv")));
        let (name, rows) = (
            names.find(is_free).filter(|_| !self.rows.is_empty()),
            self.rows.len(),
        );
        let bytes = table::write(
            [HEADER.map(str::to_owned).to_vec()]
                .into_iter()
                .chain(self.rows),
        );
        sheets.extend(name.clone().map(|name| (name, sha256([&bytes]))));
        folder.memory.sheets = sheets;
        folder.save()?;
        name.as_ref()
            .map(|name| folder.write(name, &bytes))
            .transpose()?;
        Ok(Sheet {
            name,
            rows,
            overlooked,
        })
    }
}
