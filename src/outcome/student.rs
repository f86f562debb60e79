//! Who handed a submission in, as far as the download says.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Student {
    /// The folder's name, or the LMS's id for the student. Unique in a class, whatever the letter case.
    pub id: String,
    pub name: Option<String>,
    /// Other things that a gradebook may know them by: a username, a student number, an email address.
    pub keys: Vec<String>,
    /// When the graded attempt was handed in, as in `2026-09-08T13:12:45`, with its offset if the download has one.
    pub submitted: Option<String>,
    /// The LMS itself marks it as late.
    pub flagged_late: bool,
    /// What the LMS wants before a file's name in a feedback zip, separator included.
    pub feedback_prefix: Option<String>,
}

impl Student {
    /// The id, and the name if there is one.
    pub fn shown(&self) -> String {
        self.name
            .as_ref()
            .map_or_else(|| self.id.clone(), |name| format!("{} ({name})", self.id))
    }
}

const MOST_STEM_BYTES: usize = 100;

/// A name for a student's files that is safe on every system and in a link. Different ids get different names.
pub fn file_stem(id: &str) -> String {
    let is_safe = |letter: char| letter.is_ascii_alphanumeric() || "-_.@".contains(letter);
    let base = id
        .split('.')
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase();
    let is_device = ["con", "prn", "aux", "nul"].contains(&&*base)
        || base.len() == 4 && (base.starts_with("com") || base.starts_with("lpt"));
    if id.chars().all(is_safe) && id.len() <= MOST_STEM_BYTES && !base.is_empty() && !is_device {
        return id.to_owned();
    }
    let readable: String = id
        .chars()
        .map(|letter| {
            if letter.is_ascii_alphanumeric() {
                letter
            } else {
                '_'
            }
        })
        .take(MOST_STEM_BYTES)
        .collect();
    format!("{readable}~{}", &crate::text::sha256([id])[..10])
}

#[cfg(test)]
mod tests {
    use super::file_stem;

    #[test]
    fn awkward_ids_get_distinct_harmless_names() {
        assert_eq!(file_stem("s07"), "s07");
        assert_ne!(file_stem("José"), file_stem("Josè"));
        for id in ["../x", "..", "", "a b", "NUL", "a#b", &"x".repeat(300)] {
            let stem = file_stem(id);
            assert!(
                stem.contains('~') && !stem.contains(['/', '.', ' ', '#']) && stem.len() < 120,
                "{stem}"
            );
        }
    }
}
