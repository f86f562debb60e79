//! Writing, converting, testing and shipping a spec.

pub mod amend;
mod error;
pub mod export;
pub mod import;
pub mod init;
pub mod record;
mod solution;
pub mod verify;

use std::path::Path;

use crate::process::{Files, rights};
pub use error::Error;
pub use solution::first_solution;

/// The id of the small item that judges a console program's wording, and its title.
const WORDING: &str = "wording";
const WORDING_TITLE: &str = "The wording is as the handout shows";

/// The id of a program's item of this kind, such as `fuel-wording`. The only program of a spec needs no naming.
fn item_id(program: Option<&str>, kind: &str) -> String {
    let Some(program) = program else {
        return kind.to_owned();
    };
    let stem = crate::submission::split_extension(program).0;
    let words = stem.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let words: Vec<_> = words
        .filter(|word| !word.is_empty())
        .chain([kind])
        .collect();
    words.join("-")
}

/// Such as `fuel.py: The answers are right`.
fn titled(program: Option<&String>, title: &str) -> String {
    program.map_or_else(|| title.to_owned(), |program| format!("{program}: {title}"))
}

fn is_of_kind(id: &str, kind: &str) -> bool {
    id.rsplit('-')
        .next()
        .is_some_and(|last| last.eq_ignore_ascii_case(kind))
}

/// Writes files below a folder. It writes none if any would replace a file with other content.
pub fn write_new(folder: &Path, files: &Files) -> Result<(), String> {
    let differs = |path: &Path, bytes: &[u8]| {
        path.symlink_metadata().is_ok() && !std::fs::read(path).is_ok_and(|old| old == bytes)
    };
    if let Some((name, _)) = files
        .iter()
        .find(|(name, file)| differs(&folder.join(name), &file.bytes))
    {
        return Err(format!(
            "`{}` is already there; move it, or choose another --out",
            folder.join(name).display()
        ));
    }
    files.iter().try_for_each(|(name, file)| {
        let path = folder.join(name);
        let write = || {
            path.parent().map(std::fs::create_dir_all).transpose()?;
            std::io::Write::write_all(&mut rights::create(&path, file.executable)?, &file.bytes)
        };
        write().map_err(|error| format!("cannot write `{}`: {error}", path.display()))
    })
}
