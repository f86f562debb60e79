//! What a folder remembers of its last run, so that `review` can go on from there.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::language::Toolchains;
use crate::lms::Lms;
use crate::process::Sandbox;
use crate::spec;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LastRun {
    pub lms: Lms,
    /// The download's name, which may pick the gradebook's column.
    pub download: String,
    pub show_hidden: bool,
    pub replace_grades: bool,
    /// A folder that `merge` wrote has none.
    pub inputs: Option<Inputs>,
}

/// What was graded, and how. In a folder's memory, its paths lead from that folder.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Inputs {
    pub spec: PathBuf,
    pub is_built_in: bool,
    pub class: PathBuf,
    pub flags: RunFlags,
}

/// The flags of every command that runs programs.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RunFlags {
    pub seed: u64,
    pub python: Option<PathBuf>,
    pub no_sandbox: bool,
    pub portable: bool,
}

impl RunFlags {
    pub fn toolchains(&self) -> Toolchains {
        Toolchains::new(self.python.clone())
    }

    /// It hides the `private` paths from programs.
    pub fn sandbox(&self, private: Vec<PathBuf>) -> Sandbox {
        match (self.portable, self.no_sandbox) {
            (true, _) => Sandbox::portable(),
            (_, true) => Sandbox::off(),
            _ => Sandbox::probe(private),
        }
    }
}

impl Inputs {
    pub(super) fn of(spec: &Path, class: &Path, out: &Path, flags: &RunFlags) -> Self {
        let given = Self {
            spec: spec.to_owned(),
            is_built_in: spec::built_in(spec).is_some(),
            class: class.to_owned(),
            flags: flags.clone(),
        };
        given.seen_from(Path::new("."), out)
    }

    /// See [`seen_from`].
    pub(super) fn seen_from(mut self, from: &Path, to: &Path) -> Self {
        // A bare name, such as `python3.12`, is looked for on PATH.
        let python = self
            .flags
            .python
            .as_mut()
            .filter(|path| from.join(path).exists());
        let spec = Some(&mut self.spec).filter(|_| !self.is_built_in);
        for path in python.into_iter().chain(spec).chain([&mut self.class]) {
            *path = seen_from(path, from, to);
        }
        self
    }
}

/// Makes a path that leads from the folder `from` lead from `to`. An output folder keeps paths as seen from itself, so
/// that it can be moved or copied together with the files.
pub fn seen_from(path: &Path, from: &Path, to: &Path) -> PathBuf {
    let whole = real(from).join(path);
    // A link such as `latest.csv` is remembered, and not the file that it names today.
    let whole = match whole.parent().zip(whole.file_name()) {
        Some((folder, name)) => real(folder).join(name),
        None => real(&whole),
    };
    let relative = pathdiff::diff_paths(&whole, real(to));
    relative
        .filter(|path| !path.as_os_str().is_empty())
        .unwrap_or(whole)
}

/// The path from the root without links, as far as it exists.
pub(super) fn real(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut places = whole.ancestors();
    let found = places
        .find_map(|place| Some((place.canonicalize().ok()?, whole.strip_prefix(place).ok()?)));
    found.map_or(whole.clone(), |(place, rest)| {
        place.iter().chain(rest).collect()
    })
}
