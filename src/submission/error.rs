//! Why a submission cannot be read.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::names::{name_of, split_extension};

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

/// The error for a path that names nothing, with the nearest name in its folder as advice.
pub fn not_found(path: &Path) -> Error {
    let wanted = name_of(path).to_lowercase();
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    let nearest = fs::read_dir(folder.unwrap_or(Path::new(".")))
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| name_of(&entry.path()))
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
