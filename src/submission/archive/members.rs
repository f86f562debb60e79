//! The rules that the members of every kind of archive are held to.

use std::fmt::Display;
use std::io::Read;

use unicode_normalization::UnicodeNormalization;

use crate::process::{File, Files};
use crate::submission::limits::{self, Budget, ENVIRONMENT_MARKER, MAX_NAME_BYTES};

pub const REZIP: &str = "make the archive again from the project's folder";
pub const LOCKED: &str = "it is locked with a password; make the archive again without one";

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    File {
        executable: bool,
    },
    Link,
    Locked,
    /// A device or a pipe.
    Special,
}

impl Kind {
    pub fn of_unix_mode(mode: u32) -> Self {
        match mode & 0o170_000 {
            0o120_000 => Self::Link,
            _ => Self::File {
                executable: mode & 0o100 != 0,
            },
        }
    }
}

/// Gathers an archive's files, one member at a time.
pub struct Members<'a> {
    budget: &'a mut Budget,
    /// The folders that are virtual environments, each with its last `/`.
    environments: Vec<String>,
    files: Files,
}

impl<'a> Members<'a> {
    /// `names` are those of all members but folders. One that leads outside refuses the whole archive.
    pub fn new(
        names: impl IntoIterator<Item = impl AsRef<str>>,
        budget: &'a mut Budget,
    ) -> Result<Self, String> {
        let mut environments = Vec::new();
        for name in names {
            if let Some(folder) = clean_path(name.as_ref())?.strip_suffix(ENVIRONMENT_MARKER)
                && folder.ends_with('/')
                && environments.len() < limits::MAX_FILES
            {
                environments.push(folder.to_owned());
            }
        }
        Ok(Self {
            budget,
            environments,
            files: Files::new(),
        })
    }

    /// Clutter is never opened.
    pub fn add<R: Read>(
        &mut self,
        name: &str,
        kind: Kind,
        size: u64,
        open: impl FnOnce() -> Result<R, String>,
    ) -> Result<(), String> {
        let path = clean_path(name)?;
        let in_environment = self.environments.iter().any(|it| path.starts_with(it));
        if in_environment || path.split('/').any(limits::is_junk) {
            return Ok(());
        }
        let executable = match kind {
            Kind::File { executable } => executable,
            Kind::Link => {
                return Err(format!(
                    "{path:?} is a link; put the file itself in the archive"
                ));
            }
            Kind::Locked => return Err(LOCKED.to_owned()),
            Kind::Special => return Err(format!("{path:?} is not an ordinary file; {REZIP}")),
        };
        limits::check_depth(&path)?;
        let Some(bytes) = self.budget.read(&path, size, open()?).map_err(damaged)?? else {
            return Ok(());
        };
        if self
            .files
            .get(&path)
            .is_some_and(|earlier| *earlier.bytes != *bytes)
        {
            return Err(format!(
                "it holds two different files named {path:?}; {REZIP}"
            ));
        }
        let bytes = bytes.into();
        self.files.insert(path, File { bytes, executable });
        Ok(())
    }

    pub fn finish(self) -> Result<Files, String> {
        let mut folders = self
            .files
            .keys()
            .flat_map(|path| path.match_indices('/').map(|(at, _)| &path[..at]));
        if let Some(clash) = folders.find(|folder| self.files.contains_key(*folder)) {
            return Err(format!(
                "{clash:?} is both a file and a folder in it; {REZIP}"
            ));
        }
        Ok(self.files)
    }
}

pub fn damaged(error: impl Display) -> String {
    format!("it is damaged ({error}); {REZIP}")
}

pub fn clean_path(name: &str) -> Result<String, String> {
    let path: String = name.replace('\\', "/").nfc().collect();
    let parts: Vec<&str> = path
        .split('/')
        .filter(|part| !matches!(*part, "" | "."))
        .collect();
    let has_drive =
        matches!(path.as_bytes(), [letter, b':', b'/', ..] if letter.is_ascii_alphabetic());
    if path.starts_with('/') || has_drive || parts.contains(&"..") {
        return Err(format!("{name:?} would land outside its folder; {REZIP}"));
    }
    if parts.is_empty()
        || path.contains('\0')
        || parts.iter().any(|part| part.len() > MAX_NAME_BYTES)
    {
        return Err(format!(
            "{name:?} cannot be a file's name; rename it and {REZIP}"
        ));
    }
    Ok(parts.join("/"))
}
