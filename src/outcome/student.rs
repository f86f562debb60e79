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
