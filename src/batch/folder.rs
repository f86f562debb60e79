//! The output folder. Each file appears whole or not at all, and only files that we wrote are ever replaced.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Error;
use crate::outcome::FORMAT;

const MEMORY: &str = "gradeline.json";
/// Holds the lock, and files until they are whole.
const SCRATCH: &str = ".gradeline";
pub const DECISIONS: &str = "decisions.json";
const PARTIAL: &str = "partial";
const DECIDING: &str = "deciding";
const TURN: &str = "turn";

/// What one run leaves for the next.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Memory {
    format: u32,
    /// The files and folders at the top that are ours.
    pub written: BTreeSet<String>,
    /// The hash of each sheet of pending marks, as we wrote it.
    #[serde(default)]
    pub sheets: BTreeMap<String, String>,
    /// Flags that changed the scores, but whose values the folder never kept. There is no upload without them.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub flags: BTreeSet<String>,
    /// The last run's assignment comes last.
    #[serde(default)]
    pub remembered: Vec<super::settings::Remembered>,
    #[serde(default)]
    pub control: super::warnings::Control,
    #[serde(default)]
    pub marks_first_seen: super::marks::FirstSeen,
    /// The name under which a browser keeps this class's marks. It stays when the folder is renamed or the class changes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class_key: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_run: Option<super::last_run::LastRun>,
    /// There once a shard has been graded to its end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub share: Option<super::shard::Share>,
}

pub struct OutFolder {
    root: PathBuf,
    pub memory: Memory,
    _lock: File,
}

impl OutFolder {
    pub fn open(root: &Path) -> Result<Self, Error> {
        let unusable = |error: io::Error| {
            Error::Usage(format!(
                "cannot use `{}` for the results: {error}; choose another --out",
                root.display()
            ))
        };
        let scratch = root.join(SCRATCH);
        fs::create_dir_all(&scratch).map_err(unusable)?;
        let lock = File::create(scratch.join("lock")).map_err(unusable)?;
        // Some network file systems have no locks; that is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(Error::Usage(format!(
                "another gradeline is writing to `{}`; wait for it, or choose another --out",
                root.display()
            )));
        }
        clear(&scratch, PARTIAL).map_err(unusable)?;
        // Whatever this run is for, the folder stops being a finished shard.
        let memory = Memory {
            share: None,
            ..Memory::read(root)?
        };
        Ok(Self {
            root: root.to_owned(),
            memory,
            _lock: lock,
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    /// Makes these names at the top ours to write, unless someone else's file is there.
    pub fn claim(&mut self, names: &[&str]) -> Result<(), Error> {
        let is_foreign = |name: &&&str| {
            !self.memory.written.contains(**name) && self.path(name).symlink_metadata().is_ok()
        };
        if let Some(name) = names.iter().find(is_foreign) {
            let path = self.path(name);
            return Err(Error::Usage(format!(
                "`{}` is in the way, and gradeline did not write it; move it, or choose another --out",
                path.display()
            )));
        }
        self.memory
            .written
            .extend(names.iter().map(|name| (*name).to_owned()));
        self.save()
    }

    /// Removes a file of ours that would now be out of date.
    pub fn withdraw(&mut self, name: &str) -> Result<(), Error> {
        if !self.memory.written.remove(name) {
            return Ok(());
        }
        self.remove(name)?;
        self.save()
    }

    pub fn remove(&self, name: &str) -> Result<(), Error> {
        match fs::remove_file(self.path(name)) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(self.failed(name, &error)),
            _ => Ok(()),
        }
    }

    pub fn save(&self) -> Result<(), Error> {
        self.write_with(MEMORY, |file| {
            Ok(serde_json::to_writer_pretty(file, &self.memory)?)
        })
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        self.write_with(name, |file| file.write_all(bytes))
    }

    pub fn write_with(
        &self,
        name: &str,
        fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
    ) -> Result<(), Error> {
        replace(&self.root, name, fill).map_err(|error| self.failed(name, &error))
    }

    fn failed(&self, name: &str, error: &io::Error) -> Error {
        let path = self.path(name);
        Error::Machine(format!(
            "cannot write `{}`: {error}\nFinished results are kept. Fix that and run the same command again.",
            path.display()
        ))
    }
}

/// Writes a file of the folder at `root`, which appears whole or not at all.
pub fn replace(
    root: &Path,
    name: &str,
    fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> io::Result<()> {
    // `review` writes its decisions without the lock, so a run that starts meanwhile must not clear that file away.
    let prefix = if name == DECISIONS { DECIDING } else { PARTIAL };
    // Made by us rather than by `tempfile`, so that it gets the permissions of any other new file.
    let partial = tempfile::Builder::new()
        .prefix(prefix)
        .make_in(root.join(SCRATCH), |path| File::create_new(path))?;
    let mut writer = BufWriter::new(partial.as_file());
    fill(&mut writer)?;
    writer.flush()?;
    drop(writer);
    let path = root.join(name);
    path.parent().map(fs::create_dir_all).transpose()?;
    partial
        .persist(path)
        .map(drop)
        .map_err(|failed| failed.error)
}

/// Waits while `review` or a run beside it uses the folder. The turn lasts until the file is dropped.
pub fn take_turn(root: &Path) -> Option<File> {
    let turn = File::options()
        .write(true)
        .open(root.join(SCRATCH).join(TURN))
        .ok()?;
    turn.lock().ok().map(|()| turn)
}

/// Makes the folder one that runs take turns at. Only one `review` can have the file that this gives.
pub fn share(root: &Path) -> Result<File, Error> {
    let scratch = root.join(SCRATCH);
    let open = |name| {
        fs::create_dir_all(&scratch)?;
        let mut options = File::options();
        options
            .create(true)
            .read(true)
            .write(true)
            .truncate(false)
            .open(scratch.join(name))
    };
    let unusable = |error| Error::Usage(format!("cannot write to `{}`: {error}", root.display()));
    let seat = open(TURN).and_then(|_| open("review")).map_err(unusable)?;
    if let Err(TryLockError::WouldBlock) = seat.try_lock() {
        return Err(Error::Usage(format!(
            "`gradeline review` is already running on `{}`; use the address that it printed, or stop it first",
            root.display()
        )));
    }
    clear(&scratch, DECIDING).map_err(unusable)?;
    Ok(seat)
}

/// Removes the files that a killed process had not finished.
fn clear(scratch: &Path, prefix: &str) -> io::Result<()> {
    let all = fs::read_dir(scratch)?.flatten();
    let mut left_over = all.filter(|it| it.file_name().to_string_lossy().starts_with(prefix));
    left_over.try_for_each(|file| fs::remove_file(file.path()))
}

impl Memory {
    /// A folder that we have not written to has an empty one.
    pub fn read(root: &Path) -> Result<Self, Error> {
        let path = root.join(MEMORY);
        let refuse = |why: &str| Error::Usage(format!("`{}` {why}", path.display()));
        let bytes = match fs::read(&path) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(Self {
                    format: FORMAT,
                    ..Self::default()
                });
            }
            read => read.map_err(|error| refuse(&format!("cannot be read: {error}")))?,
        };
        let json: serde_json::Value = serde_json::from_slice(&bytes).unwrap_or_default();
        if let Some(format) = json["format"]
            .as_u64()
            .filter(|format| *format > u64::from(FORMAT))
        {
            return Err(refuse(&format!(
                "has format {format}, and so was written by a newer gradeline; install that, or grade into another folder"
            )));
        }
        serde_json::from_value(json)
            .map_err(|_| refuse("is not gradeline's, or is damaged; grade into another folder"))
    }
}

/// Whether two paths lead to one file or folder that exists.
pub fn is_same_place(one: &Path, other: &Path) -> bool {
    one.canonicalize()
        .is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}
