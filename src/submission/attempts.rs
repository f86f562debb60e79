//! Completes an attempt with the files of an earlier one.

use super::Submission;
use super::limits::{MAX_BYTES, MAX_FILES};
use super::roles::Sources;
use crate::language::Language;
use crate::process::Files;
use crate::text::base_name;

impl Submission {
    /// Refuses an earlier attempt whose other files would take `later` past the limits.
    pub fn fitting_beside(self, later: &Submission) -> Result<Self, String> {
        let names: std::collections::HashSet<&str> =
            later.files.keys().map(|path| base_name(path)).collect();
        let added = self
            .files
            .iter()
            .filter(|(path, _)| !names.contains(base_name(path)));
        let sizes: Vec<u64> = added
            .chain(&later.files)
            .map(|(_, file)| file.bytes.len() as u64)
            .collect();
        if sizes.len() > MAX_FILES || sizes.iter().sum::<u64>() > MAX_BYTES {
            return Err(format!(
                "the attempts together pass {MAX_FILES} files or {} MB",
                MAX_BYTES >> 20
            ));
        }
        Ok(self)
    }

    /// Takes the files that only `earlier` has, except a program that a later one has replaced.
    /// `label` names the earlier attempt in the notes.
    pub fn fill_from(&mut self, earlier: Submission, label: &str) {
        let mut old = unwrapped(earlier.files);
        let mut new = unwrapped(self.files.clone());
        // Files handed in again one by one have lost the folder they were in.
        let namesake = old
            .keys()
            .filter(|path| new.contains_key(base_name(path)))
            .min_by_key(|path| path.len());
        if let Some((folder, _)) = namesake.and_then(|path| path.rsplit_once('/'))
            && !new.keys().any(|path| path.contains('/'))
        {
            new = new
                .into_iter()
                .map(|(name, file)| (format!("{folder}/{name}"), file))
                .collect();
        }

        let (mut kept, mut candidates) = (Sources::of(&new), Sources::of(&old));
        let has_new_program = kept.programs().any(|(path, text)| {
            !candidates.0.keys().any(|other| same_name(path, other)) && !candidates.need(path, text)
        });
        old.retain(|path, _| {
            !new.keys()
                .any(|other| same_name(path, other) || clash(path, other))
        });
        candidates.0.retain(|path, _| old.contains_key(path));
        if has_new_program {
            while let Some((path, _)) = candidates
                .0
                .iter()
                .find(|(path, text)| kept.need(path, text))
            {
                kept.0.extend(candidates.0.remove_entry(&path.clone()));
            }
            for path in candidates.0.keys() {
                old.remove(path);
                self.notes.push(format!(
                    "Left out {path} of {label}: a later attempt has a program of another name."
                ));
            }
        }
        if !old.is_empty() {
            self.notes.extend(
                old.keys()
                    .map(|path| format!("Took {path} from {label}: no later attempt has it.")),
            );
            new.extend(old);
            self.files = new;
        }
    }
}

/// Whether two files have one name, whatever their folders. `__init__.py` is an exception, as every package has its own.
fn same_name(a: &str, b: &str) -> bool {
    a == b
        || !Language::is_package_marker(base_name(a))
            && base_name(a).eq_ignore_ascii_case(base_name(b))
}

/// Whether one is a file and the other lies in a folder of that name.
fn clash(a: &str, b: &str) -> bool {
    a.strip_prefix(b)
        .or_else(|| b.strip_prefix(a))
        .is_some_and(|rest| rest.starts_with('/'))
}

/// Without the folders around all the files, so that zipped and loose attempts line up.
fn unwrapped(mut files: Files) -> Files {
    while let Some(end) = files.keys().next().and_then(|path| path.find('/')) {
        let folder = files
            .keys()
            .next()
            .map(|path| &path[..=end])
            .unwrap_or_default();
        if !files.keys().all(|path| path.starts_with(folder)) {
            break;
        }
        files = files
            .into_iter()
            .map(|(path, file)| (path[end + 1..].to_owned(), file))
            .collect();
    }
    files
}
