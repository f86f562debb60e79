//! What follows the grading of a class: marks, the deadline, the files to hand on, and the summary.

use std::path::Path;

use super::Error;
use super::deadline::Deadline;
use super::folder::OutFolder;
use super::last_run::LastRun;
use super::publish::{self, Amendments, Published};
use super::recall::Recall;
use super::roster::Roster;
use super::upload::{self, Export};
use crate::lms::{Filling, Gradebook, Lms, Mapping};
use crate::outcome::{Status, Student};
use crate::report::{Overview, Summary};
use crate::text::counted;

/// How a run over a class ended.
pub struct ClassReport {
    pub summary: Summary,
    pub refused_marks: Vec<String>,
    /// A line for each student whose automatic points moved.
    pub moved: Vec<String>,
    /// Why the gradebook was not filled in, with the fix.
    pub upload_obstacle: Option<String>,
    pub has_ungraded_work: bool,
}

/// The instructor's files, read before any grading so that a mistake in one costs no time.
pub struct Publisher<'a> {
    recall: Recall<'a>,
    students: &'a [Student],
    run: LastRun,
    export: Option<Export>,
    amendments: Amendments,
}

impl<'a> Publisher<'a> {
    /// The spec's title or the download's name may pick the gradebook's column.
    pub(super) fn read(
        recall: Recall<'a>,
        students: &'a [Student],
        run: LastRun,
    ) -> Result<Self, String> {
        let (lms, download) = (run.lms, &run.download);
        let (policy, title) = (&recall.policy, &recall.assignment.title);
        let export = policy.gradebook.as_ref().map(|path| {
            let gradebook = Gradebook::read(path, policy.column.as_deref(), title, download)?;
            let mapping = policy.students.as_deref().map(Mapping::read).transpose()?;
            Ok::<_, String>(Export {
                gradebook,
                mapping: mapping.unwrap_or_default(),
            })
        });
        let export = export.transpose()?;
        let (known, absent) = export
            .as_ref()
            .map(|export| export.gradebook.add_keys(lms, students, &export.mapping))
            .unzip();
        let mut roster = Roster::new(known.as_deref().unwrap_or(students));
        roster.absent = absent.unwrap_or_default();
        let mut amendments = Amendments {
            sheets: recall.sheets.clone(),
            show_hidden: recall.settings.show_hidden,
            keeps_changes: recall.settings.keeps_changes,
            ..Amendments::default()
        };
        amendments
            .sheets
            .iter()
            .try_for_each(|sheet| amendments.marks.read(sheet, &roster, title))?;
        for mark in recall.decisions.marks() {
            amendments.marks.add_decided(mark, &roster);
        }
        if let Some(due) = &policy.due {
            let deadline = amendments.deadline.insert(Deadline::new(
                due.parse()?,
                policy
                    .grace
                    .as_deref()
                    .map(str::parse)
                    .transpose()?
                    .unwrap_or_default(),
                policy.penalty.as_deref().map(str::parse).transpose()?,
            ));
            policy
                .extensions
                .iter()
                .try_for_each(|file| deadline.read_extensions(file, &roster))?;
            policy
                .times
                .iter()
                .try_for_each(|file| deadline.read_times(file, &roster))?;
        }
        Ok(Self {
            recall,
            students,
            run,
            export,
            amendments,
        })
    }

    pub fn open_folder(&self, out: &Path) -> Result<OutFolder, Error> {
        let mut folder = OutFolder::open(out)?;
        publish::claim_names(&mut folder, self.export.as_ref())?;
        folder.memory.last_run = Some(self.run.clone());
        self.recall.remember(&mut folder)?;
        Ok(folder)
    }

    /// Writes the files that people use, and adds what happened to `summary`.
    pub fn publish(
        mut self,
        folder: &mut OutFolder,
        mut summary: Summary,
    ) -> Result<ClassReport, Error> {
        let published = publish::results(folder, self.students, &mut self.amendments)?;
        let Published {
            overview, changes, ..
        } = &published;

        summary.class(overview);
        let moved: Vec<_> = changes.moved.iter().map(|change| change.line()).collect();
        summary.sample("Automatic points that moved", &moved, publish::CHANGES);
        if moved.is_empty() && changes.spec_changed {
            summary.heading("The change to the spec moved no score");
        }
        summary.list(
            "Scores that moved with the marks or the late penalty",
            &changes.amended,
        );
        summary.list(
            "In the last run but not in this one, and so left out",
            changes.departed(),
        );
        self.report_lateness(&published, &mut summary);
        self.report_marks(&published, &mut summary);
        self.recall.report(&mut summary);

        let mut written = self.written(&published);
        let upload_obstacle = self.upload_obstacle(overview);
        if upload_obstacle.is_some() {
            upload::withdraw(folder)?;
        } else if let Some(export) = &self.export {
            let filling = Filling {
                from: self.run.lms,
                scales: self.recall.policy.scale == Some(true),
                replaces: self.recall.settings.replace_grades,
            };
            let filled = export.fill(
                overview,
                filling,
                &mut self.recall.entered,
                &self.recall.unlogged,
            );
            self.recall.maxima = (export.gradebook.max(), overview.max_score);
            self.recall.remember(folder)?;
            folder.write(&export.file_name(), &filled.bytes)?;
            summary.upload(&filled);
            let grades = counted(filled.filled, "grade", "grades");
            let (lms, column) = (export.gradebook.lms(), export.gradebook.column_name());
            written.push((
                export.file_name(),
                format!("upload this to {lms}: {grades} in \"{column}\""),
            ));
        }
        summary.heading("Written");
        for (name, what) in &written {
            summary.line(&format!("{}: {what}", folder.path(name).display()));
        }
        if folder.memory.share.is_none() {
            summary.heading("Next");
            let out = folder.root().to_string_lossy();
            let out = shlex::try_quote(&out).unwrap_or_default();
            summary.line(&format!(
                "To see what needs a decision: gradeline review {out}"
            ));
        }
        Ok(ClassReport {
            summary,
            refused_marks: self.amendments.marks.refused,
            moved,
            upload_obstacle,
            has_ungraded_work: overview
                .rows
                .iter()
                .any(|row| row.status == Status::NotGraded),
        })
    }

    fn upload_obstacle(&self, overview: &Overview) -> Option<String> {
        let gradebook = &self.export.as_ref()?.gradebook;
        if let Some(flag) = self.recall.unknown_flags.first() {
            return Some(format!(
                "the last run had {flag}, whose value this folder has not kept. Give it again, or drop it with --forget"
            ));
        }
        // A refused row may be an override, for a student whose name is misspelt.
        if !self.amendments.marks.refused.is_empty() {
            return Some("some marks were refused, as listed above. Correct them, and run the same command again".to_owned());
        }
        let deadline = self.amendments.deadline.as_ref();
        if let Some(row) = deadline.and_then(|deadline| deadline.doubtful_row(overview)) {
            return Some(format!(
                "a late penalty may be wrong, as a row names nobody in the download or the gradebook\n{row}\n\
                 Correct the row, or remove it if the student is not in this class, and run the same command again"
            ));
        }
        // Canvas has no times, but says who is late, and such work is withheld.
        let is_untimed = |deadline: &Deadline| deadline.untimed.len() == self.students.len();
        if self.recall.policy.penalty.is_some()
            && self.run.lms != Lms::Canvas
            && deadline.is_some_and(is_untimed)
        {
            return Some("--penalty needs times of submission, and the download has none. Give --times FILE, or add `--forget due`".to_owned());
        }
        // To enter scores as they are is a choice about two maxima, and says nothing of others.
        let has_chosen = self.recall.policy.scale.is_some_and(|scales| {
            scales
                || self.recall.settings.policy.scale.is_some()
                || self.recall.maxima == (gradebook.max(), overview.max_score)
        });
        gradebook.obstacle(overview.max_score, has_chosen)
    }

    /// The names of the files that the instructor should know of, each with its purpose.
    fn written(&self, published: &Published) -> Vec<(String, String)> {
        let Published {
            overview,
            pending,
            changes,
            zipped,
        } = published;
        let hidden = if self.amendments.show_hidden {
            ", with the evidence of hidden checks"
        } else {
            ""
        };
        let mut written = vec![
            (
                publish::INDEX.to_owned(),
                "the class at a glance, and a page for entering marks".to_owned(),
            ),
            (
                publish::GRADEBOOK.to_owned(),
                "a column for each item".to_owned(),
            ),
            (
                publish::FEEDBACK.to_owned(),
                format!("a page for each student{hidden}"),
            ),
        ];
        if *zipped > 0 {
            let open = overview
                .rows
                .iter()
                .filter(|row| row.final_score().is_none())
                .count();
            let advice = if open > 0 {
                format!(", once the {open} without a final score have one")
            } else {
                String::new()
            };
            written.push((
                publish::FEEDBACK_ZIP.to_owned(),
                format!(
                    "upload {} to {}{advice}",
                    counted(zipped, "page", "pages"),
                    self.run.lms
                ),
            ));
        }
        if !changes.moved.is_empty() {
            written.push((
                publish::CHANGES.to_owned(),
                "each score that moved".to_owned(),
            ));
        }
        if let Some(name) = &pending.name {
            let marks = counted(pending.rows, "mark", "marks");
            let beside = match self.recall.policy.marks.is_empty() {
                true => "",
                false => ", together with the earlier files",
            };
            written.push((
                name.clone(),
                format!("{marks} to give; fill it in and pass it as --marks{beside}"),
            ));
        }
        written
    }

    fn report_lateness(&self, published: &Published, summary: &mut Summary) {
        let Some(deadline) = &self.amendments.deadline else {
            return;
        };
        summary.late(&published.overview, publish::GRADEBOOK);
        summary.list(
            "Extensions and times that were not used",
            &deadline.unused_rows,
        );
        let advice = "Give the times in a CSV with the columns submission,submitted and pass it as --times FILE.";
        if deadline.untimed.len() == self.students.len() {
            summary.heading("The download has no times of submission, so nobody has a penalty");
            summary.line(if self.run.lms == Lms::Moodle {
                "Pass Moodle's grading worksheet as --times FILE."
            } else {
                advice
            });
        } else if !deadline.untimed.is_empty() {
            summary.heading(&format!(
                "No time of submission ({})",
                deadline.untimed.len()
            ));
            summary.students(&deadline.untimed, "no penalty.");
            summary.line(advice);
        }
    }

    fn report_marks(&self, published: &Published, summary: &mut Summary) {
        let marks = &self.amendments.marks;
        if !self.recall.policy.marks.is_empty() || marks.applied > 0 {
            summary.heading(&format!(
                "Marks: {} entered, {} to give",
                marks.applied, published.pending.rows
            ));
        }
        summary.list(
            "Marks that may be another class's, as their assignment has another title",
            &marks.other_titles,
        );
        summary.list("Marks that were refused", &marks.refused);
        summary.list(
            "Marks on work that has since changed, and so left out",
            &marks.outdated,
        );
        if !marks.outdated.is_empty() {
            summary
                .line("marking.html shows each of them, to keep or to change. In a file, keep a mark by putting the new version in its `version` column.");
        }
        summary.list(
            "Edited, but not given as --marks",
            published
                .pending
                .overlooked
                .iter()
                .map(|path| path.display().to_string()),
        );
    }
}
