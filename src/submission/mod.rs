//! A student's files, from a folder, a zip or one file.

mod archive;
mod attempts;
mod beside;
mod collect;
mod download;
mod find;
mod limits;
mod listing;
mod numbered;
mod roles;
mod shared_file;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::process::Files;
use crate::text::base_name;
pub use archive::is_zip_name;
use collect::Collector;
pub use download::{Download, Entry};
pub use find::Found;
pub use roles::is_source_name;

#[derive(Debug, Clone)]
pub struct Submission {
    /// The folder's name, or the file's stem.
    pub name: String,
    pub files: Files,
    /// Set when one source file was given: it is the program, whatever its name.
    pub chosen: Option<String>,
    /// What was left out or unpacked, and why.
    pub notes: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The path names nothing.
    #[error("{0}")]
    NotFound(String),
    /// What was handed in is too big, damaged or unsafe to unpack.
    #[error("{0}")]
    Refused(String),
    #[error("cannot read {}: {}", .0.display(), .1)]
    Io(PathBuf, io::Error),
}

impl Submission {
    /// A lone file is the program, whatever its name.
    pub fn of_files(name: &str, files: Files) -> Self {
        let chosen = files.keys().next().filter(|_| files.len() == 1).cloned();
        Self {
            name: name.to_owned(),
            files,
            chosen,
            notes: Vec::new(),
        }
    }

    /// Reads a folder, a zip, or one file with what it needs. Paths in `exclude` are never copied.
    pub fn open(path: &Path, exclude: &[PathBuf]) -> Result<Submission, Error> {
        let real = path.canonicalize().map_err(|error| match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => not_found(path),
            _ => Error::Io(path.to_owned(), error),
        })?;
        let named = if path.file_name().is_some() {
            path
        } else {
            &real
        };
        let file_name = collect::name_of(named);
        let mut collector = Collector::new(exclude);
        let mut chosen = None;
        if real.is_dir() {
            collector.add_folder(&real, "")?;
            collector.unpack_zips()?;
        } else if !real.is_file() {
            return Err(Error::Refused(format!(
                "{} is not an ordinary file; give a source file, a folder or a zip",
                path.display()
            )));
        } else if archive::is_zip_name(&file_name) {
            collector.add_zip(&real, &file_name)?;
            collector.unpack_zips()?;
        } else {
            collector.add_file(&real, &file_name)?;
            beside::add_mentioned(&mut collector, &real, &file_name);
            chosen = Some(file_name.clone());
        }
        Ok(Submission {
            name: if real.is_dir() {
                &file_name
            } else {
                split_extension(&file_name).0
            }
            .to_owned(),
            files: collector.files,
            chosen,
            notes: collector.notes,
        })
    }

    /// SHA-256 of the files' names and contents, in hex.
    pub fn hash(&self) -> String {
        crate::text::sha256(
            self.files
                .iter()
                .flat_map(|(name, file)| [name.as_bytes(), &file.bytes]),
        )
    }
}

fn not_found(path: &Path) -> Error {
    let wanted = collect::name_of(path).to_lowercase();
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    let nearest = fs::read_dir(folder.unwrap_or(Path::new(".")))
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| collect::name_of(&entry.path()))
        .map(|name| {
            let lower = name.to_lowercase();
            let distance = |name| strsim::damerau_levenshtein(name, &wanted);
            (
                distance(&lower).min(distance(split_extension(&lower).0)),
                name,
            )
        })
        .filter(|(distance, name)| {
            *distance <= wanted.len() / 4 && path.with_file_name(name) != path
        })
        .min();
    let advice = match nearest {
        Some((_, name)) => format!("did you mean {}?", path.with_file_name(name).display()),
        None => "check the spelling, and which folder you are in".to_owned(),
    };
    Error::NotFound(format!(
        "there is no file or folder {}; {advice}",
        path.display()
    ))
}

/// A file name's stem, and its extension without the dot.
pub fn split_extension(name: &str) -> (&str, &str) {
    name.rsplit_once('.')
        .filter(|(stem, _)| !stem.is_empty())
        .unwrap_or((name, ""))
}

/// Whether `name` occurs in `text` other than as part of a longer word.
fn mentions(text: &str, name: &str) -> bool {
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices(name).any(|(at, _)| {
        !text[..at].ends_with(in_word) && !text[at + name.len()..].starts_with(in_word)
    })
}
