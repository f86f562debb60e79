//! Reads one submission from disk.

use std::io;
use std::path::{Path, PathBuf};

use super::collect::Collector;
use super::error::{Error, not_found};
use super::names::{name_of, split_extension};
use super::{Submission, archive, beside};

impl Submission {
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
        let file_name = name_of(named);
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
}
