//! Gathers files from disk and from zips, within the limits.

use std::fs;
use std::io::{BufReader, Cursor};
use std::path::{Path, PathBuf};

use super::limits::{self, Budget, ENVIRONMENT_MARKER, MAX_FILES, MAX_ZIP_DEPTH};
use super::names::{name_of, split_extension};
use super::{Error, archive};
use crate::process::rights::is_executable;
use crate::process::{File, Files};
use crate::text::base_name;

#[derive(Clone)]
pub struct Collector {
    pub files: Files,
    pub notes: Vec<String>,
    /// Why each link or zip was left out.
    pub refusals: Vec<String>,
    pub budget: Budget,
    exclude: Vec<PathBuf>,
    folders: usize,
    /// How many zips the files gathered so far were in.
    zip_depth: usize,
}

/// A folder's entries, in the same order on every machine.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let entries =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(unreadable(folder))?;
    paths.sort();
    Ok(paths)
}

fn unreadable(path: &Path) -> impl Fn(std::io::Error) -> Error {
    |error| Error::Io(path.to_owned(), error)
}

impl Collector {
    pub fn new(exclude: &[PathBuf]) -> Self {
        Self {
            files: Files::new(),
            notes: Vec::new(),
            refusals: Vec::new(),
            exclude: exclude
                .iter()
                .filter_map(|path| path.canonicalize().ok())
                .collect(),
            budget: Budget::SUBMISSION,
            folders: 0,
            zip_depth: 0,
        }
    }

    /// Adds what `folder` holds, under `prefix`, which is empty or ends in `/`.
    pub fn add_folder(&mut self, folder: &Path, prefix: &str) -> Result<(), Error> {
        self.folders += 1;
        if self.folders > MAX_FILES {
            return Err(Error::Refused(format!(
                "there are more than {MAX_FILES} folders; give only the project's own folder"
            )));
        }
        list(folder)?
            .iter()
            .try_for_each(|path| self.add_entry(path, &format!("{prefix}{}", name_of(path))))
    }

    pub fn add_entry(&mut self, path: &Path, name: &str) -> Result<(), Error> {
        // The spec's own files, and the report that is being written.
        if limits::is_junk(base_name(name)) || self.exclude.iter().any(|excluded| excluded == path)
        {
            return Ok(());
        }
        let kind = path
            .symlink_metadata()
            .map_err(unreadable(path))?
            .file_type();
        let reason = if kind.is_symlink() {
            self.refusals
                .push(format!("{name:?} is a link; hand in the file itself"));
            "it is a link"
        } else if self.holds(name) {
            "its name reads the same as another file's"
        } else if kind.is_file() {
            return self.add_file(path, name);
        } else if !kind.is_dir() {
            "it is not an ordinary file"
        } else if path.join(ENVIRONMENT_MARKER).exists() {
            return Ok(());
        } else {
            limits::check_depth(name).map_err(Error::Refused)?;
            return self.add_folder(path, &format!("{name}/"));
        };
        self.notes.push(format!("Left out {name}: {reason}."));
        Ok(())
    }

    pub fn add_file(&mut self, path: &Path, name: &str) -> Result<(), Error> {
        let file = fs::File::open(path).map_err(unreadable(path))?;
        let executable = is_executable(&file.metadata().map_err(unreadable(path))?);
        let bytes = self
            .budget
            .read(name, file)
            .map_err(unreadable(path))?
            .map_err(Error::Refused)?;
        self.files.insert(
            name.to_owned(),
            File {
                bytes: bytes.into(),
                executable,
            },
        );
        Ok(())
    }

    /// Takes a zip on disk as the whole submission.
    pub fn add_zip(&mut self, path: &Path, name: &str) -> Result<(), Error> {
        let file = BufReader::new(fs::File::open(path).map_err(unreadable(path))?);
        self.files =
            archive::read(file, &mut self.budget).map_err(|reason| refused_zip(name, &reason))?;
        self.zip_depth = 1;
        Ok(())
    }

    /// Replaces each zip by a folder. One that cannot be unpacked is only noted if other files remain.
    pub fn unpack_zips(&mut self) -> Result<(), Error> {
        let mut refusal = None;
        for depth in self.zip_depth.. {
            let zips: Vec<_> = self
                .files
                .extract_if(.., |name, _| archive::is_zip_name(base_name(name)))
                .collect();
            if zips.is_empty() {
                break;
            }
            for (name, zip) in zips {
                if let Err(reason) = self.unpack(&name, &zip, depth) {
                    self.notes.push(format!("Left out {name}: {reason}."));
                    self.refusals.push(refused_zip(&name, &reason).to_string());
                    refusal.get_or_insert(refused_zip(&name, &reason));
                }
            }
        }
        refusal
            .filter(|_| self.files.is_empty())
            .map_or(Ok(()), Err)
    }

    fn unpack(&mut self, name: &str, zip: &File, depth: usize) -> Result<(), String> {
        if depth >= MAX_ZIP_DEPTH {
            return Err(format!(
                "it lies inside {MAX_ZIP_DEPTH} other zips; zip the files only once"
            ));
        }
        let files = archive::read(Cursor::new(&zip.bytes), &mut self.budget)?;
        let stem = split_extension(name).0;
        let (mut folder, mut copy) = (stem.to_owned(), 1);
        // The stem of "...zip" is "..", which would lead out of the submission.
        while self.holds(&folder) || matches!(base_name(&folder), "." | "..") {
            copy += 1;
            folder = format!("{stem} ({copy})");
        }
        let files: Files = files
            .into_iter()
            .map(|(path, file)| (format!("{folder}/{path}"), file))
            .collect();
        files
            .keys()
            .try_for_each(|path| limits::check_depth(path))?;
        self.files.extend(files);
        self.notes.push(format!("Unpacked {name} into {folder}/."));
        Ok(())
    }

    /// Whether a file or a folder has this name.
    fn holds(&self, name: &str) -> bool {
        let folder = format!("{name}/");
        let next = self.files.range(folder.clone()..).next();
        self.files.contains_key(name) || next.is_some_and(|(path, _)| path.starts_with(&folder))
    }
}

fn refused_zip(name: &str, reason: &str) -> Error {
    Error::Refused(format!("cannot unpack {name}: {reason}"))
}
