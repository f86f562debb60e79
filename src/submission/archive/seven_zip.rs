//! Reads a 7z archive.

use std::io::{Read, Seek};

use sevenz_rust2::{ArchiveEntry, ArchiveReader, Error, Password};

use super::members::{Kind, LOCKED, Members, damaged};
use crate::process::Files;
use crate::submission::limits::{Budget, MAX_DECODER_KB};

const WINDOWS_REPARSE_POINT: u32 = 0x400;

pub fn read(source: impl Read + Seek, budget: &mut Budget) -> Result<Files, String> {
    let mut reader =
        ArchiveReader::new_with_memory_limit(source, Password::empty(), MAX_DECODER_KB as usize)
            .map_err(explain)?;
    reader.set_thread_count(1);
    let entries = &reader.archive().files;
    // Members share one stream, so clutter is decompressed too.
    entries
        .iter()
        .try_for_each(|entry| budget.stream(entry.size))?;
    let names = entries.iter().filter(|entry| is_file(entry));
    let mut files = Members::new(names.map(|entry| &entry.name), budget)?;
    let mut added = Ok(());
    let result = reader.for_each_entries(|entry, content| {
        if added.is_ok() && is_file(entry) {
            added = files.add(&entry.name, kind(entry), entry.size, || Ok(&mut *content));
        }
        if added.is_ok() {
            // In a solid archive, the next member starts where this one ends.
            std::io::copy(content, &mut std::io::sink())?;
        }
        Ok(added.is_ok())
    });
    added?;
    result.map_err(explain)?;
    files.finish()
}

fn is_file(entry: &ArchiveEntry) -> bool {
    !entry.is_directory && !entry.is_anti_item
}

/// Unix tools keep the file's mode in the upper half of its attributes.
fn kind(entry: &ArchiveEntry) -> Kind {
    let mode = entry.windows_attributes >> 16;
    if entry.windows_attributes & WINDOWS_REPARSE_POINT != 0 {
        Kind::Link
    } else {
        Kind::of_unix_mode(mode)
    }
}

fn explain(error: Error) -> String {
    match error {
        Error::PasswordRequired | Error::MaybeBadPassword(_) => LOCKED.to_owned(),
        Error::UnsupportedCompressionMethod(method) if method.contains("AES") => LOCKED.to_owned(),
        Error::UnsupportedCompressionMethod(_) | Error::MaxMemLimited { .. } => {
            format!("it is packed in an unusual way ({error}); unpack it, or hand in a zip")
        }
        Error::Io(error, _) => damaged(error),
        _ => damaged(error),
    }
}
