//! The file in which a results folder keeps what `verify --class` found.

use std::path::PathBuf;

use super::Error;
use super::folder::OutFolder;
use super::stored::Stored;
use crate::outcome::audit::{Audit, FORMAT, Member};
use crate::report::{agenda, html};

const NAME: &str = "verify.json";
/// The findings as groups to decide on. It is apart from the class's data, as `verify --class` does not publish that.
pub const SCRIPT: &str = "verify.js";

/// Before any program runs, so that a clash costs no time.
pub fn check_room(folder: &OutFolder) -> Result<(), Error> {
    let path = folder.path(NAME);
    let problem = match path.symlink_metadata() {
        Ok(_) if !folder.memory.written.contains(NAME) => "gradeline did not write it",
        Ok(_) if format(folder).is_some_and(|it| it > FORMAT.into()) => {
            "a newer gradeline wrote it"
        }
        _ => return Ok(()),
    };
    Err(Error::Usage(format!(
        "`{}` is in the way, and {problem}; move it, or choose another --out",
        path.display()
    )))
}

pub fn store(folder: &mut OutFolder, audit: &Audit) -> Result<PathBuf, Error> {
    folder.claim(&[NAME])?;
    folder.write_with(NAME, |file| Ok(serde_json::to_writer_pretty(file, audit)?))?;
    Ok(folder.path(NAME))
}

/// Hands the stored findings, if there are any, to the page of decisions.
pub fn publish(folder: &mut OutFolder) -> Result<(), Error> {
    let audit = read::<Audit>(folder).filter(|audit| audit.format == FORMAT);
    let groups = audit.as_ref().map(agenda::of_audit).unwrap_or_default();
    folder.claim(&[SCRIPT])?;
    folder.write(SCRIPT, html::staff::findings(&groups).as_bytes())
}

/// The class's page with the stored findings. `None` if there are none that can be read, or it has no place for them.
pub fn shown_in(page: &str, folder: &OutFolder) -> Option<String> {
    let audit = read::<Audit>(folder).filter(|audit| audit.format == FORMAT)?;
    let is_current = |member: &Member| {
        Stored::read(folder.root(), &member.id)
            .is_some_and(|stored| stored.result.version() == member.version)
    };
    let has_same_spec = audit.spec_hash == folder.memory.control.spec_hash;
    html::audit::shown_in(page, &audit, has_same_spec, &is_current)
}

fn format(folder: &OutFolder) -> Option<u64> {
    read::<serde_json::Value>(folder)?["format"].as_u64()
}

fn read<T: serde::de::DeserializeOwned>(folder: &OutFolder) -> Option<T> {
    folder.memory.written.get(NAME)?;
    serde_json::from_slice(&std::fs::read(folder.path(NAME)).ok()?).ok()
}
