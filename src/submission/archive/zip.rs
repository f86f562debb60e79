//! Reads a zip, whole or in part.

use std::io::{Read, Seek};

use zip::ZipArchive;
use zip::result::ZipError;

use super::members::{Kind, Members, REZIP};
use crate::process::Files;
use crate::submission::limits::Budget;

pub fn read(source: impl Read + Seek, budget: &mut Budget) -> Result<Files, String> {
    let mut zip = ZipArchive::new(source).map_err(explain)?;
    let members: Result<Vec<_>, String> = (0..zip.len())
        .map(|index| Ok((index, name_of(&zip, index)?)))
        .collect();
    read_members(&mut zip, members?, budget)
}

pub fn name_of(zip: &ZipArchive<impl Read + Seek>, index: usize) -> Result<String, String> {
    let entry = zip.by_index_data(index).map_err(explain)?;
    // Many tools write UTF-8 without setting the flag that says so.
    Ok(match std::str::from_utf8(entry.name_raw()) {
        Ok(name) => name.to_owned(),
        Err(_) => entry.name().map_err(explain)?.into_owned(),
    })
}

/// Reads some of a zip's entries, each under the name given with its index.
pub fn read_members(
    zip: &mut ZipArchive<impl Read + Seek>,
    mut members: Vec<(usize, String)>,
    budget: &mut Budget,
) -> Result<Files, String> {
    members.retain(|(_, name)| !name.ends_with(['/', '\\']));
    let mut files = Members::new(members.iter().map(|(_, name)| name), budget)?;
    for (index, name) in members {
        let entry = zip.by_index_data(index).map_err(explain)?;
        let kind = if entry.encrypted() {
            Kind::Locked
        } else {
            Kind::of_unix_mode(entry.unix_mode().unwrap_or_default())
        };
        let size = entry.size();
        files.add(&name, kind, size, || zip.by_index(index).map_err(explain))?;
    }
    files.finish()
}

fn explain(error: ZipError) -> String {
    match error {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            format!(
                "it is packed in an unusual way ({error}); make the zip again with ordinary (Deflate) compression"
            )
        }
        _ => format!("it is damaged or is not a zip ({error}); {REZIP}"),
    }
}
