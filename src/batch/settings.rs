//! What the instructor adds to the automatic results, and how an output folder remembers it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::last_run::{Inputs, LastRun};
use super::last_run::{real, seen_from};
use crate::lms::{Entered, Lms};
use crate::outcome::Points;
use crate::spec::{self, Spec};

/// What a folder remembers. Each field is the flag of that name, as it was given.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Policy {
    pub marks: Vec<PathBuf>,
    pub gradebook: Option<PathBuf>,
    pub column: Option<String>,
    pub students: Option<PathBuf>,
    /// `false` for `--no-scale`.
    pub scale: Option<bool>,
    pub due: Option<String>,
    pub grace: Option<String>,
    pub penalty: Option<String>,
    pub extensions: Option<PathBuf>,
    pub times: Option<PathBuf>,
}

/// The flags of one run.
#[derive(Default)]
pub struct PublishSettings {
    pub policy: Policy,
    pub forget: Vec<Flag>,
    pub show_hidden: bool,
    pub replace_grades: bool,
    /// `changes.csv` stays as it is. A review regrades in many steps, and its page lists the scores that move.
    pub keeps_changes: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
pub enum Flag {
    Marks,
    Gradebook,
    Column,
    Students,
    Scale,
    Due,
    Grace,
    Penalty,
    Extensions,
    Times,
    All,
}

/// A spec may be corrected and moved, so it is known by its title and its items.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Assignment {
    pub title: String,
    pub items: BTreeSet<String>,
    /// Many specs without a title are for `*.py`, and have the usual items. Such a one is also known by its path from
    /// the output folder.
    pub place: Option<PathBuf>,
}

/// What a folder knows of an assignment that was graded into it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Remembered {
    pub assignment: Assignment,
    /// Its paths lead from the folder.
    pub policy: Policy,
    /// The files that `--marks` led to.
    pub sheets: Vec<PathBuf>,
    /// The column's maximum and the spec's, when the last upload was written.
    pub maxima: (Option<f64>, Points),
    pub entered: Entered,
    /// The folder's scores from before it kept `entered`. An upload of that time held them as they are.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub unlogged: BTreeMap<String, Points>,
}

impl PublishSettings {
    pub(super) fn of_run(&self, lms: Lms, download: &str, inputs: Option<Inputs>) -> LastRun {
        LastRun {
            lms,
            download: download.to_owned(),
            show_hidden: self.show_hidden,
            replace_grades: self.replace_grades,
            inputs,
        }
    }
}

impl Assignment {
    pub fn of(spec: &Spec, path: &Path, out: &Path) -> Self {
        let place = || {
            let file = if path.is_dir() {
                &path.join(spec::DEFAULT_NAME)
            } else {
                path
            };
            pathdiff::diff_paths(real(file), real(out))
        };
        Self {
            title: spec.title.clone(),
            items: spec.items.iter().map(|item| item.id.clone()).collect(),
            place: spec.units[0]
                .program
                .contains(&spec.title)
                .then(place)
                .flatten(),
        }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        let mut places = self.place.iter().zip(&other.place);
        self.title == other.title
            && !self.items.is_disjoint(&other.items)
            && places.all(|(own, others)| own == others)
    }
}

impl Flag {
    /// Whether forgetting this flag drops the other too.
    pub fn covers(self, other: Self) -> bool {
        self == other || self == Self::All || Some(self) == other.needs()
    }

    fn needs(self) -> Option<Self> {
        match self {
            Self::Column | Self::Students | Self::Scale => Some(Self::Gradebook),
            Self::Grace | Self::Penalty | Self::Extensions | Self::Times => Some(Self::Due),
            _ => None,
        }
    }

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

impl Policy {
    /// Each flag that was not given takes its value from `earlier`, unless it is to be forgotten.
    pub fn over(self, earlier: Self, forget: &[Flag]) -> Self {
        let keeps = |flag| !forget.iter().any(|forgotten| forgotten.covers(flag));
        Self {
            marks: match self.marks.is_empty() && keeps(Flag::Marks) {
                true => earlier.marks,
                false => self.marks,
            },
            gradebook: self
                .gradebook
                .or(earlier.gradebook.filter(|_| keeps(Flag::Gradebook))),
            column: self
                .column
                .or(earlier.column.filter(|_| keeps(Flag::Column))),
            students: self
                .students
                .or(earlier.students.filter(|_| keeps(Flag::Students))),
            scale: self.scale.or(earlier.scale.filter(|_| keeps(Flag::Scale))),
            due: self.due.or(earlier.due.filter(|_| keeps(Flag::Due))),
            grace: self.grace.or(earlier.grace.filter(|_| keeps(Flag::Grace))),
            penalty: self
                .penalty
                .or(earlier.penalty.filter(|_| keeps(Flag::Penalty))),
            extensions: self
                .extensions
                .or(earlier.extensions.filter(|_| keeps(Flag::Extensions))),
            times: self.times.or(earlier.times.filter(|_| keeps(Flag::Times))),
        }
    }

    /// The instructor's own files.
    pub fn files(&self) -> impl Iterator<Item = (Flag, &PathBuf)> {
        let single = [
            (Flag::Gradebook, &self.gradebook),
            (Flag::Students, &self.students),
            (Flag::Extensions, &self.extensions),
            (Flag::Times, &self.times),
        ];
        let single = single
            .into_iter()
            .filter_map(|(flag, path)| Some((flag, path.as_ref()?)));
        self.marks
            .iter()
            .map(|path| (Flag::Marks, path))
            .chain(single)
    }

    /// Each flag, and how it would be typed.
    pub fn flags(&self) -> Vec<(Flag, String)> {
        let texts = [
            (Flag::Column, &self.column),
            (Flag::Due, &self.due),
            (Flag::Grace, &self.grace),
            (Flag::Penalty, &self.penalty),
        ];
        let texts = texts
            .into_iter()
            .filter_map(|(flag, text)| Some((flag, text.clone()?)));
        let files = self
            .files()
            .map(|(flag, path)| (flag, path.display().to_string()));
        let typed = |(flag, value): (Flag, String)| match value.contains(' ') {
            true => (flag, format!("--{} \"{value}\"", flag.name())),
            false => (flag, format!("--{} {value}", flag.name())),
        };
        let scale = self
            .scale
            .map(|scales| if scales { "--scale" } else { "--no-scale" });
        let mut flags = Vec::from_iter(files.chain(texts).map(typed));
        flags.extend(scale.map(|typed| (Flag::Scale, typed.to_owned())));
        flags.sort_by_key(|(flag, _)| *flag as u8);
        flags
    }

    /// Refuses a flag that has no effect without another.
    pub fn check(&self) -> Result<(), String> {
        let flags = self.flags();
        for (flag, typed) in &flags {
            if let Some(needed) = flag
                .needs()
                .filter(|needed| flags.iter().all(|(other, _)| other != needed))
            {
                return Err(format!("{typed} needs --{}; give that too", needed.name()));
            }
        }
        Ok(())
    }

    /// See [`seen_from`].
    pub fn seen_from(mut self, from: &Path, to: &Path) -> Self {
        let single = [
            &mut self.gradebook,
            &mut self.students,
            &mut self.extensions,
            &mut self.times,
        ];
        for path in self.marks.iter_mut().chain(single.into_iter().flatten()) {
            *path = seen_from(path, from, to);
        }
        self
    }
}
