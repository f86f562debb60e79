//! Jupyter notebooks. Only the cells' sources are read, so saved outputs never count and never reach a page.

use std::collections::BTreeMap;
use std::io::Read;

use serde::{Deserialize, Serialize};

use super::magics;
use crate::fault::Cause;
use crate::language::source::extension;
use crate::process::{File, Files};
use crate::text::{FiniteJson, cells, decode, shorten};

const EXTENSION: &str = "ipynb";
/// A line of text may hold a whole image.
const MOST_TEXT_BYTES: usize = 1_000;

#[derive(Serialize, Deserialize)]
struct Notebook {
    cells: Vec<Cell>,
}

#[derive(Serialize, Deserialize)]
struct Cell {
    cell_type: String,
    #[serde(default)]
    source: Option<Source>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Source {
    Whole(String),
    Lines(Vec<String>),
}

impl Cell {
    fn text(&self) -> String {
        let text = match &self.source {
            Some(Source::Whole(text)) => text.clone(),
            Some(Source::Lines(lines)) => lines.concat(),
            None => String::new(),
        };
        text.replace("\r\n", "\n").replace('\r', "\n")
    }
}

fn read(json: impl Read) -> Result<Notebook, serde_json::Error> {
    serde_json::from_reader(std::io::BufReader::new(FiniteJson::new(json)))
}

/// The two forms have the same lines in the same places.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// Plain Python, without magics and text.
    Script,
    /// As it was typed, with text as comments.
    Shown,
}

pub fn is_notebook_name(path: &str) -> bool {
    extension(path) == EXTENSION
}

/// The file as a text with [`cells`], if it is a notebook. The error says why it cannot be read as one.
pub fn unwrapped(path: &str, file: &File, form: Form) -> Result<Option<File>, serde_json::Error> {
    let bytes = file.bytes.trim_ascii_start();
    let is_notebook = match &*extension(path) {
        // The script of a notebook without cells is one empty line.
        EXTENSION => *file.bytes != *b"\n" && !cells::has_cells(bytes),
        // Renaming is a beginner's way to make a script of it.
        "py" => bytes.starts_with(b"{") && decode(bytes).text.contains("\"nbformat\""),
        _ => false,
    };
    if !is_notebook {
        return Ok(None);
    }
    let notebook = read(decode(&file.bytes).text.as_bytes())?;
    let mut lines = Vec::new();
    for (cell, number) in notebook.cells.into_iter().zip(1..) {
        let source = cell.text();
        let own: Vec<_> = match (&*cell.cell_type, form) {
            ("code", Form::Script) => magics::lines(&source).into_iter().map(|it| it.0).collect(),
            ("code", Form::Shown) => source.lines().map(str::to_owned).collect(),
            (_, Form::Script) => source.lines().map(|_| String::new()).collect(),
            (_, Form::Shown) => source
                .lines()
                .map(|line| format!("# {}", shorten(line, MOST_TEXT_BYTES).replace('\n', " ")))
                .collect(),
        };
        lines.push(cells::heading(number));
        // A comment must not pass for a heading.
        lines.extend(own.into_iter().map(|line| {
            if cells::has_cells(line.as_bytes()) {
                format!(" {line}")
            } else {
                line
            }
        }));
    }
    Ok(Some(File::plain((lines.join("\n") + "\n").into_bytes())))
}

/// The cells that have magics, by their numbers. They have the lines of the script.
pub fn magics(file: &File) -> BTreeMap<usize, String> {
    let cells = read(decode(&file.bytes).text.as_bytes()).map_or(Vec::new(), |it| it.cells);
    let with_magics = |(cell, number): (Cell, usize)| {
        let (plain, typed): (Vec<_>, Vec<_>) = magics::lines(&cell.text()).into_iter().unzip();
        (cell.cell_type == "code" && plain != typed).then(|| (number, typed.join("\n") + "\n"))
    };
    cells.into_iter().zip(1..).filter_map(with_magics).collect()
}

/// The script of each notebook among the files. The error is that the `program` is one that cannot be read.
pub fn scripts(files: &Files, program: &str) -> Result<Files, Cause> {
    let mut scripts = Files::new();
    for (path, file) in files {
        match unwrapped(path, file, Form::Script) {
            Err(error) if path == program => {
                return Err(Cause::Unreadable(format!(
                    "{path} cannot be read as a notebook ({error}). Open it in Jupyter, save it again, and hand in that file."
                )));
            }
            script => scripts.extend(script.ok().flatten().map(|script| (path.clone(), script))),
        }
    }
    Ok(scripts)
}

/// A script will do for a notebook, and a notebook for a script.
pub fn other_extension(extension: &str) -> Option<&'static str> {
    match &*extension.to_lowercase() {
        "py" => Some(EXTENSION),
        EXTENSION => Some("py"),
        _ => None,
    }
}

/// Any other file stays as it is, and so does a notebook that cannot be read.
pub fn unwrapped_or_same(path: &str, file: &File, form: Form) -> File {
    unwrapped(path, file, form)
        .ok()
        .flatten()
        .unwrap_or_else(|| file.clone())
}

/// A notebook with only its cells' sources. The rest is never held in memory.
pub fn without_outputs(notebook: impl Read) -> Option<Vec<u8>> {
    serde_json::to_vec(&read(notebook).ok()?).ok()
}
