//! Reads a tar that has been decompressed.

use std::io::Read;

use tar::{Archive, Entry, EntryType};

use super::members::{Kind, Members, damaged};
use crate::process::Files;
use crate::submission::limits::Budget;
use crate::text::decode_output;

const END_MARKER: [u8; 512] = [0; 512];

pub fn read(bytes: &[u8], budget: &mut Budget) -> Result<Files, String> {
    // A tar has no index, so only its end shows that no file was cut off.
    if !bytes.ends_with(&END_MARKER) {
        return Err(damaged("its end is missing"));
    }
    let mut names = Vec::new();
    for entry in Archive::new(bytes).entries().map_err(damaged)? {
        names.extend(member(&entry.map_err(damaged)?).map(|(name, _)| name));
    }
    let mut files = Members::new(names, budget)?;
    for entry in Archive::new(bytes).entries().map_err(damaged)? {
        let entry = entry.map_err(damaged)?;
        if let Some((name, kind)) = member(&entry) {
            files.add(&name, kind, entry.size(), || Ok(entry))?;
        }
    }
    files.finish()
}

/// The entry's name and kind, unless it stands for no file.
fn member(entry: &Entry<impl Read>) -> Option<(String, Kind)> {
    let (path, header) = (entry.path_bytes(), entry.header());
    let kind = match header.entry_type() {
        EntryType::Directory | EntryType::XGlobalHeader => return None,
        // GNU tar stores a file that it was given twice as a link to itself.
        EntryType::Link if entry.link_name_bytes().as_ref() == Some(&path) => return None,
        EntryType::Link | EntryType::Symlink => Kind::Link,
        EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
            Kind::of_unix_mode(header.mode().unwrap_or_default())
        }
        _ => Kind::Special,
    };
    (!path.ends_with(b"/")).then(|| (decode_output(&path), kind))
}
