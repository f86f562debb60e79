//! The file in which a results folder keeps what was decided in `review`. Every run reads it, and only `review` writes it.

use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Error;
use super::folder::{self, DECISIONS, Memory};
use super::marks::Row;
use super::settings::Assignment;
use crate::outcome::marks::Mark;

const FORMAT: u32 = 1;

/// One step of a review. Taking it out of the file undoes it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Decision {
    /// The page makes it, so that a decision which is sent twice counts once.
    pub id: String,
    /// The group that it settles for `members`, and what was done. Marks from the marking page have neither.
    pub group: String,
    pub words: String,
    pub members: Vec<Member>,
    pub marks: Vec<Mark>,
    /// The file to grade for the members.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picked: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<Patch>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Member {
    pub id: String,
    /// Of the work that was decided on.
    pub version: String,
    /// In a group of other wordings: this one's, and whether it went into the spec.
    pub wording: String,
    pub is_accepted: bool,
}

/// The lines of the spec that a decision changed, with a line on each side to find them by.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Patch {
    pub before: String,
    pub after: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Review {
    assignment: Assignment,
    pub decisions: Vec<Decision>,
    /// A decision has changed what the checks give, and not all work has been graded since.
    pub owes_grading: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Decisions {
    format: u32,
    /// Of each assignment that the folder has held. The present one comes last.
    reviews: Vec<Review>,
    #[serde(skip)]
    root: PathBuf,
}

impl Decisions {
    pub fn read(root: &Path, assignment: &Assignment) -> Result<Self, Error> {
        let path = root.join(DECISIONS);
        let refuse = |why: String| Error::Usage(format!("`{}` {why}", path.display()));
        let is_ours = Memory::read(root)?.written.contains(DECISIONS);
        let mut all = match is_ours.then(|| std::fs::read(&path)) {
            None => Self::default(),
            Some(Err(error)) if error.kind() == ErrorKind::NotFound => Self::default(),
            Some(Err(error)) => return Err(refuse(format!("cannot be read: {error}"))),
            Some(Ok(bytes)) => serde_json::from_slice(&bytes).map_err(|error| {
                refuse(format!(
                    "is damaged ({error}); put back a copy, or delete it to go on without its decisions"
                ))
            })?,
        };
        if all.format > FORMAT {
            return Err(refuse(
                "was written by a newer gradeline; install that".to_owned(),
            ));
        }
        let own = all
            .reviews
            .iter()
            .rposition(|it| it.assignment.is_same(assignment));
        let own = own.map(|at| all.reviews.remove(at)).unwrap_or_default();
        all.reviews.retain(|other| !other.decisions.is_empty());
        all.reviews.push(Review {
            assignment: assignment.clone(),
            ..own
        });
        Ok(Self {
            format: FORMAT,
            root: root.to_owned(),
            ..all
        })
    }

    pub fn own(&self) -> &Review {
        &self.reviews[self.reviews.len() - 1]
    }

    /// The titles of the folder's other assignments that have decisions.
    pub fn other_titles(&self) -> impl Iterator<Item = &str> {
        let others = &self.reviews[..self.reviews.len() - 1];
        others.iter().map(|other| &*other.assignment.title)
    }

    pub fn marks(&self) -> impl Iterator<Item = &Mark> {
        self.own().decisions.iter().flat_map(|it| &it.marks)
    }

    /// The files that were picked, by the student's id and the work's version.
    pub fn picks(&self) -> Picks {
        let mut picks = Picks::new();
        for decision in self.own().decisions.iter().rev() {
            for (member, file) in decision.members.iter().zip(decision.picked.iter().cycle()) {
                let key = (member.id.clone(), member.version.clone());
                picks.entry(key).or_default().push(file.clone());
            }
        }
        picks
    }

    /// The change is on the disk itself when this returns, or else it is not made.
    pub fn change(&mut self, change: impl FnOnce(&mut Review)) -> Result<(), String> {
        let mut changed = self.clone();
        change(&mut changed.reviews[self.reviews.len() - 1]);
        let written = folder::replace(&self.root, DECISIONS, |file| {
            serde_json::to_writer(&mut *file, &changed)?;
            io::Write::flush(file)?;
            file.get_ref().sync_all()
        });
        let path = self.root.join(DECISIONS);
        written.map_err(|error| format!("cannot write `{}`: {error}", path.display()))?;
        *self = changed;
        Ok(())
    }
}

pub type Picks = HashMap<(String, String), Vec<String>>;

impl Decision {
    /// Gives its marks the ids that they will have when they are read. The error is about one that could not be.
    pub fn checked(mut self) -> Result<Self, String> {
        for mark in &mut self.marks {
            let row = Row::new(String::new(), std::mem::take(mark));
            if let Some(problem) = row.mark.problem {
                return Err(format!(
                    "the mark for {} cannot be read: {problem}",
                    row.mark.submission
                ));
            }
            *mark = row.mark;
        }
        Ok(self)
    }
}
