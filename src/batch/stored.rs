//! One student's result as it came from the grader, kept so that it need not be graded again.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Error;
use super::folder::OutFolder;
use crate::outcome::{Outcome, file_stem};
use crate::text::Listing;

pub const FOLDER: &str = "results";

#[derive(Serialize, Deserialize)]
pub struct Stored {
    /// A hash of everything that the result depends on.
    pub inputs: String,
    pub result: Outcome,
    /// Changes whenever the student is graded with another result.
    #[serde(default)]
    pub revision: String,
    #[serde(default)]
    pub listing: Listing,
    /// A hash of what was handed in, if some of it could not be read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
}

fn name(id: &str) -> String {
    format!("{FOLDER}/{}.json", file_stem(id))
}

impl Stored {
    pub fn new(inputs: String, result: Outcome, listing: Listing) -> Self {
        Self {
            revision: crate::text::sha256([&inputs, &crate::report::json(&result)]),
            inputs,
            result,
            listing,
            fingerprint: None,
        }
    }

    /// `None` also for a damaged file, which is then graded again.
    pub fn read(folder: &Path, id: &str) -> Option<Self> {
        serde_json::from_slice(&std::fs::read(folder.join(name(id))).ok()?).ok()
    }

    pub fn exists(folder: &Path, id: &str) -> bool {
        folder.join(name(id)).exists()
    }

    pub fn write(&self, folder: &OutFolder) -> Result<(), Error> {
        folder.write_with(&name(&self.result.submission), |file| {
            Ok(serde_json::to_writer(file, self)?)
        })
    }
}
