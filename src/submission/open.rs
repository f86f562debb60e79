//! Reads one submission from disk.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::archive::{self, Format};
use super::collect::{Collector, unreadable};
use super::error::{Error, not_found};
use super::names::name_of;
use super::unpack::is_archive;
use super::{Submission, beside};
use crate::process::Files;

impl Submission {
    /// Reads a folder that a spec names.
    pub fn instructors_files(folder: &Path) -> Result<Files, Error> {
        let mut collector = Collector::new(&[]);
        collector.add_folder(folder, "")?;
        collector.unpack_zips()?;
        collector.refuse_if_partial()?;
        Ok(collector.files)
    }

    /// Reads a folder, an archive, or one file with what it needs. Paths in `exclude` are never copied.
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
            collector.unpack_archives()?;
        } else if !real.is_file() {
            return Err(Error::Refused(format!(
                "{} is not an ordinary file; give a source file, a folder or a zip",
                path.display()
            )));
        } else if is_archive(&file_name, format_of(&real)?) {
            collector.add_archive(&real, &file_name)?;
            collector.unpack_archives()?;
        } else {
            collector.add_file(&real, &file_name)?;
            collector.refuse_if_partial()?;
            beside::add_mentioned(&mut collector, &real, &file_name);
            chosen = Some(file_name.clone());
        }
        let name = if real.is_dir() {
            &file_name
        } else {
            archive::stem(&file_name)
        };
        Ok(collector.into_submission(name, chosen))
    }
}

fn format_of(path: &Path) -> Result<Option<Format>, Error> {
    let format = fs::File::open(path).and_then(|mut file| Format::read(&mut file));
    format.map_err(unreadable(path))
}
