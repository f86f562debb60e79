//! One share of a class that is graded on several machines.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::lms::{Class, Lms};
use crate::outcome::Student;
use crate::spec::Spec;
use crate::text::sha256;

const MOST_SHARDS: u32 = 10_000;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub(super) index: u32,
    pub(super) count: u32,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(i, n)| i.trim().parse().ok().zip(n.trim().parse().ok()));
        match numbers {
            Some((index, count @ 1..=MOST_SHARDS)) if (1..=count).contains(&index) => {
                Ok(Self { index, count })
            }
            Some((_, count @ 1..=MOST_SHARDS)) => Err(format!(
                "shards are numbered from 1/{count} to {count}/{count}"
            )),
            _ => Err(format!(
                "write I/N, as in 2/8 for the second of eight shards; N is at most {MOST_SHARDS}"
            )),
        }
    }
}

impl std::fmt::Display for Shard {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl Shard {
    /// Whether a student is in this shard. The id alone decides, so that a late submission moves nobody else to another shard.
    pub fn holds(self, id: &str) -> bool {
        let hash = u64::from_str_radix(&sha256([id])[..15], 16).unwrap_or_default();
        hash % u64::from(self.count) + 1 == u64::from(self.index)
    }
}

/// What all shards of one run have in common.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Whole {
    pub title: String,
    pub lms: Lms,
    /// The name of the folder or zip.
    pub download: String,
    pub notes: Vec<String>,
    pub(super) spec_hash: String,
    pub(super) seed: u64,
    gradeline: String,
    /// A hash of who handed in, and when.
    class_hash: String,
}

/// What a finished shard leaves in its folder.
#[derive(Debug, Serialize, Deserialize)]
pub struct Share {
    pub(super) shard: Shard,
    pub(super) whole: Whole,
    pub(super) students: Vec<Student>,
}

impl Share {
    /// Leaves only this shard's students in the class.
    pub fn take(shard: Shard, class: &mut Class, spec: &Spec, download: &str) -> Self {
        let whole = Whole {
            title: spec.title.clone(),
            lms: class.lms,
            download: download.to_owned(),
            notes: class.notes.clone(),
            spec_hash: spec.hash.clone(),
            seed: spec.seed,
            gradeline: env!("CARGO_PKG_VERSION").to_owned(),
            class_hash: sha256(
                class
                    .students
                    .iter()
                    .map(|student| serde_json::to_string(student).unwrap_or_default()),
            ),
        };
        class.retain(|student| shard.holds(&student.id));
        Self {
            shard,
            whole,
            students: class.students.clone(),
        }
    }

    /// What shows that `other` is from another run, such as "different seeds, 1 and 2".
    pub(super) fn differs_from(&self, other: &Self) -> Option<String> {
        let (ours, theirs) = (&self.whole, &other.whole);
        let differences = [
            (
                ours.spec_hash != theirs.spec_hash,
                "different specs, or versions of one".to_owned(),
            ),
            (
                ours.seed != theirs.seed,
                format!("different seeds, {} and {}", ours.seed, theirs.seed),
            ),
            (
                ours.class_hash != theirs.class_hash,
                "different classes, or downloads of one".to_owned(),
            ),
            (
                ours.gradeline != theirs.gradeline,
                format!("gradeline {} and {}", ours.gradeline, theirs.gradeline),
            ),
            (
                self.shard.count != other.shard.count,
                format!("--shard {} and --shard {}", self.shard, other.shard),
            ),
        ];
        differences
            .into_iter()
            .find_map(|(differs, how)| differs.then_some(how))
    }
}
