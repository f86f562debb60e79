//! The flags and the ending that `grade` and `merge` share.

use std::path::PathBuf;
use std::str::FromStr;

use clap::Args;

use super::{Exit, Failure, emit};
use crate::batch::deadline::{Due, Grace};
use crate::batch::{ClassReport, Flag, Policy, PublishSettings};
use crate::grading::amend::Rate;

const GRADEBOOK: &str = "The gradebook";
const DEADLINE: &str = "Late work";

#[derive(Args)]
pub struct PublishOptions {
    /// A CSV of submission,item,score,comment, or a folder of them; may be repeated
    #[arg(long, value_name = "FILE")]
    marks: Vec<PathBuf>,
    /// Drop a flag that the output folder remembers from an earlier run; may be repeated
    #[arg(long, value_name = "FLAG", value_delimiter = ',')]
    forget: Vec<Flag>,
    /// Let the feedback pages show what hidden checks typed and expected
    #[arg(long)]
    show_hidden: bool,
    /// Fill in a copy of this gradebook export, ready to upload
    #[arg(long, value_name = "EXPORT.csv", help_heading = GRADEBOOK)]
    gradebook: Option<PathBuf>,
    /// The export's column to fill, if it has several
    #[arg(long, value_name = "NAME", help_heading = GRADEBOOK)]
    column: Option<String>,
    /// A CSV of submission,student for those who cannot be matched to the export, or a Canvas group set's roster
    #[arg(long, value_name = "FILE", help_heading = GRADEBOOK)]
    students: Option<PathBuf>,
    /// Scale the scores to the column's maximum, where that is not the spec's
    #[arg(long, help_heading = GRADEBOOK)]
    scale: bool,
    /// Enter the scores as they are, whatever the column's maximum
    #[arg(long, conflicts_with = "scale", help_heading = GRADEBOOK)]
    no_scale: bool,
    /// Replace the export's grades that gradeline did not write, too
    #[arg(long, help_heading = GRADEBOOK)]
    replace_grades: bool,
    /// The deadline with its time zone, as in "2026-09-08 23:59 America/Chicago"
    #[arg(long, value_name = "TIME", value_parser = checked::<Due>, help_heading = DEADLINE)]
    due: Option<String>,
    /// Move the deadline and the start of each late day by this much, as in 15m
    #[arg(long, value_name = "LENGTH", value_parser = checked::<Grace>, help_heading = DEADLINE)]
    grace: Option<String>,
    /// What each late day costs: points, or a share of the maximum such as 10% [default: nothing]
    #[arg(long, value_name = "POINTS", value_parser = checked::<Rate>, help_heading = DEADLINE)]
    penalty: Option<String>,
    /// A CSV of submission,due or submission,days
    #[arg(long, value_name = "FILE", help_heading = DEADLINE)]
    extensions: Option<PathBuf>,
    /// A CSV of submission,submitted, where the download has no times
    #[arg(long, value_name = "FILE", help_heading = DEADLINE)]
    times: Option<PathBuf>,
}

impl PublishOptions {
    pub fn settings(&self) -> PublishSettings {
        PublishSettings {
            policy: Policy {
                marks: self.marks.clone(),
                gradebook: self.gradebook.clone(),
                column: self.column.clone(),
                students: self.students.clone(),
                scale: (self.scale || self.no_scale).then_some(self.scale),
                due: self.due.clone(),
                grace: self.grace.clone(),
                penalty: self.penalty.clone(),
                extensions: self.extensions.clone(),
                times: self.times.clone(),
            },
            forget: self.forget.clone(),
            show_hidden: self.show_hidden,
            replace_grades: self.replace_grades,
            keeps_changes: false,
        }
    }
}

/// Keeps a value as it was typed, for the folder to remember.
fn checked<T: FromStr<Err = String>>(text: &str) -> Result<String, String> {
    text.parse::<T>().map(|_| text.to_owned())
}

/// Prints the summary, and gives the exit code.
pub fn finish(report: &ClassReport) -> Result<Exit, Failure> {
    emit(report.summary.text(), None)?;
    if let Some(obstacle) = &report.upload_obstacle {
        Err(Failure::usage(format!(
            "the class is graded, but there is no upload: {obstacle}"
        )))
    } else if !report.refused_marks.is_empty() {
        Err(Failure::usage(
            "some marks were refused, as listed above; correct them and run the same command again",
        ))
    } else if report.has_ungraded_work {
        Ok(Exit::NotGraded)
    } else {
        Ok(Exit::Done)
    }
}
