//! What follows the grading of a class: marks, the deadline, the files to hand on, and the summary.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::Args;

use super::{Exit, Failure};
use crate::batch::deadline::{Deadline, Due, Grace};
use crate::batch::publish::{self, Amendments, Export, Published};
use crate::batch::{OutFolder, Roster, marks};
use crate::grading::amend::Rate;
use crate::lms::{Gradebook, Lms, Mapping};
use crate::outcome::{Status, Student};
use crate::report::Summary;
use crate::text::counted;

const GRADEBOOK: &str = "The gradebook";
const DEADLINE: &str = "Late work";

#[derive(Args)]
pub struct PublishOptions {
    /// A CSV of submission,item,score,comment, or a folder of them; may be repeated
    #[arg(long, value_name = "FILE")]
    marks: Vec<PathBuf>,
    /// Let the feedback pages show what hidden checks typed and expected
    #[arg(long)]
    show_hidden: bool,
    /// Fill in a copy of this gradebook export, ready to upload
    #[arg(long, value_name = "EXPORT.csv", help_heading = GRADEBOOK)]
    gradebook: Option<PathBuf>,
    /// The export's column to fill, if it has several
    #[arg(long, value_name = "NAME", requires = "gradebook", help_heading = GRADEBOOK)]
    column: Option<String>,
    /// A CSV of submission,student for those who cannot be matched to the export
    #[arg(long, value_name = "FILE", requires = "gradebook", help_heading = GRADEBOOK)]
    students: Option<PathBuf>,
    /// The deadline with its time zone, as in "2026-09-08 23:59 America/Chicago"
    #[arg(long, value_name = "TIME", help_heading = DEADLINE)]
    due: Option<Due>,
    /// Move the deadline and the start of each late day by this much, as in 15m
    #[arg(long, value_name = "LENGTH", requires = "due", help_heading = DEADLINE)]
    grace: Option<Grace>,
    /// What each late day costs: points, or a share of the maximum such as 10% [default: nothing]
    #[arg(long, value_name = "POINTS", requires = "due", help_heading = DEADLINE)]
    penalty: Option<Rate>,
    /// A CSV of submission,due or submission,days
    #[arg(long, value_name = "FILE", requires = "due", help_heading = DEADLINE)]
    extensions: Option<PathBuf>,
    /// A CSV of submission,submitted, where the download has no times
    #[arg(long, value_name = "FILE", requires = "due", help_heading = DEADLINE)]
    times: Option<PathBuf>,
}

/// The instructor's files, read before any grading so that a mistake in one costs no time.
pub struct Publisher<'a> {
    options: &'a PublishOptions,
    students: &'a [Student],
    lms: Lms,
    export: Option<Export>,
    amendments: Amendments,
}

impl PublishOptions {
    /// The instructor's own files.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        [
            &self.gradebook,
            &self.students,
            &self.extensions,
            &self.times,
        ]
        .into_iter()
        .flatten()
        .chain(&self.marks)
    }

    pub fn needs_whole_class(&self) -> bool {
        self.inputs().next().is_some() || self.due.is_some()
    }

    /// The spec's `title` or the `download`'s name may pick the gradebook's column.
    pub fn read<'a>(
        &'a self,
        students: &'a [Student],
        lms: Lms,
        title: &str,
        download: &str,
    ) -> Result<Publisher<'a>, String> {
        let export = self.gradebook.as_ref().map(|path| {
            let gradebook = Gradebook::read(path, self.column.as_deref(), title, download)?;
            let mapping = self.students.as_deref().map(Mapping::read).transpose()?;
            Ok::<_, String>(Export {
                gradebook,
                mapping: mapping.unwrap_or_default(),
            })
        });
        let export = export.transpose()?;
        let known = export
            .as_ref()
            .map(|export| export.gradebook.add_keys(lms, students, &export.mapping));
        let roster = Roster::new(known.as_deref().unwrap_or(students));
        let mut amendments = Amendments {
            sheets: marks::sheets(&self.marks),
            show_hidden: self.show_hidden,
            ..Amendments::default()
        };
        amendments
            .sheets
            .iter()
            .try_for_each(|sheet| amendments.marks.read(sheet, &roster))?;
        if let Some(due) = &self.due {
            let deadline = amendments.deadline.insert(Deadline::new(
                due.clone(),
                self.grace.unwrap_or_default(),
                self.penalty,
            ));
            self.extensions
                .iter()
                .try_for_each(|file| deadline.read_extensions(file, &roster))?;
            self.times
                .iter()
                .try_for_each(|file| deadline.read_times(file, &roster))?;
        }
        Ok(Publisher {
            options: self,
            students,
            lms,
            export,
            amendments,
        })
    }
}

impl Publisher<'_> {
    pub fn open_folder(&self, out: &Path) -> Result<OutFolder, Failure> {
        let mut folder = OutFolder::open(out)?;
        if let Some(input) = self.options.inputs().find(|input| folder.wrote(input)) {
            return Err(Failure::usage(format!(
                "`{}` is a file that gradeline writes anew; use a copy under another name",
                input.display()
            )));
        }
        publish::claim_names(&mut folder, self.export.as_ref())?;
        Ok(folder)
    }

    pub fn publish(
        mut self,
        folder: &mut OutFolder,
        mut summary: Summary,
    ) -> Result<Exit, Failure> {
        let flags = self.flags();
        let dropped: Vec<_> = folder.memory.flags.difference(&flags).cloned().collect();
        folder.memory.flags = flags;
        let published = publish::results(folder, self.students, &mut self.amendments)?;
        let Published {
            overview,
            pending,
            changes,
            zipped,
        } = &published;
        summary.class(overview);
        let hidden = if self.options.show_hidden {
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
                    self.lms
                ),
            ));
        }
        let moved: Vec<_> = changes.moved.iter().map(|change| change.line()).collect();
        summary.sample("Automatic points that moved", &moved, publish::CHANGES);
        if !moved.is_empty() {
            written.push((
                publish::CHANGES.to_owned(),
                "each score that moved".to_owned(),
            ));
        } else if changes.spec_changed {
            summary.heading("The change to the spec moved no score");
        }
        self.report_lateness(&published, &mut summary);
        self.report_marks(&published, &mut summary);
        summary.list(
            "Given last time but not now, and so left out of these scores",
            dropped,
        );
        if let Some(name) = &pending.name {
            let marks = counted(pending.rows, "mark", "marks");
            written.push((
                name.clone(),
                format!("{marks} to give; fill it in and pass it as --marks"),
            ));
        }
        if let Some(export) = &self.export {
            let filled = publish::upload(folder, export, self.lms, overview)?;
            summary.upload(&filled);
            let grades = counted(filled.filled, "grade", "grades");
            let (lms, column) = (export.gradebook.lms(), export.gradebook.column_name());
            let when = if self.amendments.marks.refused.is_empty() {
                ""
            } else {
                " once no mark is refused"
            };
            written.push((
                export.file_name(),
                format!("upload this to {lms}{when}: {grades} in \"{column}\""),
            ));
        }
        summary.heading("Written");
        written.iter().for_each(|(name, what)| {
            summary.line(&format!("{}: {what}", folder.path(name).display()))
        });
        super::emit(summary.text(), None)?;
        match self.amendments.marks.refused.len() {
            0 if overview
                .rows
                .iter()
                .any(|row| row.status == Status::NotGraded) =>
            {
                Ok(Exit::NotGraded)
            }
            0 => Ok(Exit::Done),
            _ => Err(Failure::usage(
                "some marks were refused, as listed above; correct them and run the same command again",
            )),
        }
    }

    fn flags(&self) -> BTreeSet<String> {
        let options = self.options;
        let given = [
            ("--due", options.due.is_some()),
            ("--grace", options.grace.is_some()),
            ("--penalty", options.penalty.is_some()),
            ("--extensions", options.extensions.is_some()),
            ("--times", options.times.is_some()),
        ];
        let sheets = self.amendments.sheets.iter().map(|sheet| {
            format!(
                "--marks {}",
                sheet.file_name().unwrap_or_default().display()
            )
        });
        given
            .into_iter()
            .filter(|(_, given)| *given)
            .map(|(flag, _)| flag.to_owned())
            .chain(sheets)
            .collect()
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
            summary.line(if self.lms == Lms::Moodle {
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
        if !self.options.marks.is_empty() {
            summary.heading(&format!(
                "Marks: {} entered, {} to give",
                marks.applied, published.pending.rows
            ));
        }
        summary.list("Marks that were refused", &marks.refused);
        summary.list(
            "Marks on work that has since changed, and so left out",
            &marks.outdated,
        );
        if !marks.outdated.is_empty() {
            summary
                .line("Mark the new work. To keep a mark as it is, put the new version in its row's `version` column.");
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
