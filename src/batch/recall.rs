//! Joins the flags of a run with those that its output folder remembers.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use indexmap::IndexSet;

use super::changes::{Changes, Scores};
use super::decisions::Decisions;
use super::folder::{Memory, OutFolder};
use super::last_run::seen_from;
use super::settings::{Assignment, Flag, Policy, PublishSettings, Remembered};
use super::{Error, marks, publish};
use crate::lms::Entered;
use crate::outcome::Points;
use crate::report::Summary;

/// The flags that hold in this run.
pub struct Recall<'a> {
    pub settings: &'a PublishSettings,
    pub policy: Policy,
    pub assignment: Assignment,
    /// The files that `--marks` leads to.
    pub sheets: Vec<PathBuf>,
    pub decisions: Decisions,
    pub entered: Entered,
    /// See [`Remembered::unlogged`].
    pub unlogged: Scores,
    pub maxima: (Option<f64>, Points),
    /// The flags of this assignment's last run that no longer hold, as they would be typed.
    dropped: Vec<String>,
    /// The other assignments that the folder has held. One may be this one under an earlier title.
    others: Vec<Remembered>,
    /// See [`Memory::flags`].
    pub unknown_flags: BTreeSet<String>,
}

impl<'a> Recall<'a> {
    pub fn new(
        settings: &'a PublishSettings,
        assignment: Assignment,
        out: &Path,
    ) -> Result<Self, Error> {
        let here = Path::new(".");
        let memory = Memory::read(out)?;
        let is_from_before = memory.remembered.is_empty();
        let (own, mut others): (Vec<_>, Vec<_>) = memory
            .remembered
            .into_iter()
            .partition(|known| known.assignment.is_same(&assignment));
        if settings.forget.contains(&Flag::All) {
            others.clear();
        }
        let last = own.into_iter().next_back().unwrap_or_default();
        let earlier = last.policy.seen_from(out, here);
        let policy = settings
            .policy
            .clone()
            .over(earlier.clone(), &settings.forget);
        policy.check().map_err(Error::Usage)?;
        let is_given = |flag| settings.policy.files().any(|(given, _)| given == flag);
        let sheets = last.sheets.iter().filter(|_| !policy.marks.is_empty());
        let sheets = sheets.map(|sheet| (Flag::Marks, seen_from(sheet, out, here)));
        let files = policy.files().map(|(flag, path)| (flag, path.clone()));
        let gone = files
            .chain(sheets)
            .find(|(flag, path)| !is_given(*flag) && !path.exists());
        if let Some((flag, path)) = gone {
            return Err(Error::Usage(format!(
                "`{}` was given as --{name} last time, and is gone, so there is no upload. Put it back, give --{name} again, or add `--forget {name}`",
                path.display(),
                name = flag.name()
            )));
        }
        let now = policy.clone().seen_from(here, here).flags();
        // Another file of marks may stand beside the new one, so each counts. Any other value is simply replaced.
        let holds = |(flag, typed): &(Flag, String)| {
            now.iter()
                .any(|(own, text)| own == flag && (*flag != Flag::Marks || text == typed))
        };
        let dropped = earlier.flags().into_iter().filter(|flag| !holds(flag));
        let mut unknown_flags = memory.flags;
        unknown_flags.retain(|typed| {
            let name = typed.trim_start_matches('-').split(' ').next();
            Flag::from_str(name.unwrap_or_default(), false).is_ok_and(|flag| {
                now.iter().all(|(own, _)| *own != flag)
                    && !settings
                        .forget
                        .iter()
                        .any(|forgotten| forgotten.covers(flag))
            })
        });
        Ok(Self {
            dropped: dropped.map(|(_, typed)| typed).collect(),
            decisions: Decisions::read(out, &assignment)?,
            others,
            maxima: last.maxima,
            sheets: marks::sheets(&policy.marks),
            unlogged: match is_from_before {
                true => Changes::since(&out.join(publish::RESULTS)).scores_in(&assignment),
                false => last.unlogged,
            },
            settings,
            policy,
            assignment,
            entered: last.entered,
            unknown_flags,
        })
    }

    pub fn remember(&self, folder: &mut OutFolder) -> Result<(), Error> {
        folder.memory.flags.clone_from(&self.unknown_flags);
        let (here, root) = (Path::new("."), folder.root());
        let own = Remembered {
            sheets: self
                .sheets
                .iter()
                .map(|sheet| seen_from(sheet, here, root))
                .collect(),
            maxima: self.maxima,
            assignment: self.assignment.clone(),
            policy: self.policy.clone().seen_from(here, root),
            entered: self.entered.clone(),
            unlogged: self.unlogged.clone(),
        };
        folder.memory.remembered = [self.others.clone(), vec![own]].concat();
        folder.save()
    }

    pub fn report(&self, summary: &mut Summary) {
        let given = self.settings.policy.flags();
        let mut recalled = self.policy.flags();
        recalled.retain(|(flag, _)| given.iter().all(|(own, _)| own != flag));
        summary.list(
            "Remembered from the last run",
            recalled.iter().map(|(_, typed)| typed),
        );
        if !recalled.is_empty() {
            summary.line(&format!(
                "To drop one, add for example `--forget {}`.",
                recalled[0].0.name()
            ));
        }
        summary.list(
            "Given last time but not now, and so left out",
            self.dropped.iter().chain(&self.unknown_flags),
        );
        summary.list(
            "Decided in `review` for another assignment, and so left out until the spec has that title again",
            self.decisions.other_titles(),
        );
        for other in &self.others {
            let names: IndexSet<_> = other
                .policy
                .flags()
                .iter()
                .map(|(flag, _)| format!("--{}", flag.name()))
                .collect();
            summary.list(
                &format!(
                    "Given for another assignment, \"{}\", and so left out",
                    other.assignment.title
                ),
                names,
            );
        }
    }
}
