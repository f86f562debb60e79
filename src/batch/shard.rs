//! A class graded in shares, on several machines, and joined again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Error;
use super::folder::{Memory, OutFolder};
use super::stored::Stored;
use crate::lms::{Class, Lms};
use crate::outcome::Student;
use crate::spec::Spec;
use crate::text::sha256;

const MOST_SHARDS: u32 = 10_000;
const MOST_NAMED: usize = 20;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    index: u32,
    count: u32,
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
    /// By the id alone, so that a late submission moves nobody else to another shard.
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
    spec_hash: String,
    seed: u64,
    gradeline: String,
    /// A hash of who handed in, and when.
    class_hash: String,
}

/// What a finished shard leaves in its folder.
#[derive(Debug, Serialize, Deserialize)]
pub struct Share {
    shard: Shard,
    whole: Whole,
    students: Vec<Student>,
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

    /// How `other` shows that it is no part of the same run.
    fn differs_from(&self, other: &Self) -> Option<String> {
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

/// Every shard of one run, each once.
pub struct Shards {
    pub whole: Whole,
    /// Sorted by id.
    pub students: Vec<Student>,
    parts: Vec<(PathBuf, Share)>,
}

impl Shards {
    pub fn open(folders: &[PathBuf]) -> Result<Self, Error> {
        let parts: Vec<_> = folders
            .iter()
            .map(|folder| Ok((folder.clone(), share_in(folder)?)))
            .collect::<Result<_, Error>>()?;
        let [(first_folder, first), ..] = &parts[..] else {
            return Err(Error::Usage("name the shards' folders".to_owned()));
        };
        let mut seen = BTreeMap::new();
        for (folder, share) in &parts {
            let both = |other: &Path| format!("`{}` and `{}`", other.display(), folder.display());
            if let Some(how) = first.differs_from(share) {
                return Err(Error::Usage(format!(
                    "{} were graded with {how}; grade every shard with the same command, but for --shard and --out",
                    both(first_folder)
                )));
            } else if let Some(other) = seen.insert(share.shard.index, folder) {
                return Err(Error::Usage(format!(
                    "{} overlap: both are shard {}; leave one out",
                    both(other),
                    share.shard
                )));
            }
        }
        let count = first.shard.count;
        let missing: Vec<_> = (1..=count)
            .filter(|index| !seen.contains_key(index))
            .map(|index| Shard { index, count }.to_string())
            .collect();
        if !missing.is_empty() {
            let more = if missing.len() > MOST_NAMED {
                " and more"
            } else {
                ""
            };
            return Err(Error::Usage(format!(
                "{} of {count} shards missing: {}{more}; grade each with --shard, and name its folder here too",
                missing.len(),
                missing[..missing.len().min(MOST_NAMED)].join(", ")
            )));
        }
        let mut students: Vec<_> = parts
            .iter()
            .flat_map(|(_, share)| share.students.clone())
            .collect();
        students.sort_by(|a, b| a.id.cmp(&b.id));
        Ok(Self {
            whole: first.whole.clone(),
            students,
            parts,
        })
    }

    /// Changes nothing unless every result is whole.
    pub fn copy_into(&self, out: &OutFolder) -> Result<(), Error> {
        self.each_result(|_| Ok(()))?;
        self.each_result(|stored| stored.write(out))
    }

    fn each_result(&self, take: impl Fn(Stored) -> Result<(), Error>) -> Result<(), Error> {
        for (folder, share) in &self.parts {
            for student in &share.students {
                let is_of_run = |stored: &Stored| {
                    let made = &stored.result.provenance;
                    stored.result.submission == student.id
                        && (&made.spec_hash, made.seed) == (&self.whole.spec_hash, self.whole.seed)
                };
                take(Stored::read(folder, &student.id).filter(is_of_run).ok_or_else(|| {
                    Error::Usage(format!(
                        "the result of {} in `{}` is missing, damaged or from another spec; grade shard {} again",
                        student.id,
                        folder.display(),
                        share.shard
                    ))
                })?)?;
            }
        }
        Ok(())
    }
}

fn share_in(folder: &Path) -> Result<Share, Error> {
    let refuse = |why: &str| Error::Usage(format!("`{}` {why}", folder.display()));
    if !folder.is_dir() {
        return Err(refuse(
            "is not a folder; name the --out folder of each shard",
        ));
    }
    Memory::read(folder)?.share.ok_or_else(|| {
        refuse("holds no finished shard; run `gradeline grade --shard I/N` to its end, with this as --out")
    })
}
