//! Reads a zip into memory, from a file or from bytes, trusting nothing in it.

use std::io::{Read, Seek};

use unicode_normalization::UnicodeNormalization;
use zip::ZipArchive;
use zip::result::ZipError;

use super::limits::{self, Budget, ENVIRONMENT_MARKER, MAX_NAME_BYTES};
use crate::process::{File, Files};

const REZIP: &str = "make the zip again from the project's folder";

pub fn is_zip_name(name: &str) -> bool {
    super::split_extension(name).1.eq_ignore_ascii_case("zip")
}

/// The files of a zip, without clutter. The error gives the cause and the fix.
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
    members: Vec<(usize, String)>,
    budget: &mut Budget,
) -> Result<Files, String> {
    let mut entries = Vec::new();
    for (index, name) in members {
        if !name.ends_with(['/', '\\']) {
            let entry = zip.by_index_data(index).map_err(explain)?;
            entries.push((
                index,
                clean_path(&name)?,
                entry.is_symlink(),
                entry.encrypted(),
            ));
        }
    }
    let environments: Vec<&str> = entries
        .iter()
        .filter_map(|(_, path, ..)| path.strip_suffix(ENVIRONMENT_MARKER))
        .filter(|folder| folder.ends_with('/'))
        .take(limits::MAX_FILES)
        .collect();

    let mut files = Files::new();
    for (index, path, is_link, encrypted) in &entries {
        if path.split('/').any(limits::is_junk)
            || environments.iter().any(|folder| path.starts_with(folder))
        {
            continue;
        }
        if *is_link {
            return Err(format!(
                "{path:?} is a link; put the file itself in the zip"
            ));
        }
        if *encrypted {
            return Err("it is locked with a password; make the zip again without one".to_owned());
        }
        limits::check_depth(path)?;
        let entry = zip.by_index(*index).map_err(explain)?;
        let executable = entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
        let bytes = budget
            .read(path, entry)
            .map_err(|error| explain(error.into()))??;
        let earlier = files.insert(
            path.clone(),
            File {
                bytes: bytes.into(),
                executable,
            },
        );
        if earlier.is_some_and(|earlier| earlier.bytes != files[path].bytes) {
            return Err(format!(
                "it holds two different files named {path:?}; {REZIP}"
            ));
        }
    }
    let mut folders = files
        .keys()
        .flat_map(|path| path.match_indices('/').map(|(at, _)| &path[..at]));
    if let Some(clash) = folders.find(|folder| files.contains_key(*folder)) {
        return Err(format!(
            "{clash:?} is both a file and a folder in it; {REZIP}"
        ));
    }
    Ok(files)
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

pub fn explain(error: ZipError) -> String {
    match error {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            format!(
                "it is packed in an unusual way ({error}); make the zip again with ordinary (Deflate) compression"
            )
        }
        _ => format!("it is damaged or is not a zip ({error}); {REZIP}"),
    }
}
