//! `check --watch`: grades again on each save. It polls, which also works on network drives and in containers.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::output::{print, warn};
use super::{Exit, Failure};
use crate::submission::Submission;

const PAUSE: Duration = Duration::from_millis(250);
const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J\x1b[3J";

/// `grade` adds the spec's files to the list that it is given. `report` is a file that it writes.
pub fn run(
    work: &Path,
    report: Option<&PathBuf>,
    mut spec_files: Vec<PathBuf>,
    grade: impl Fn(&mut Vec<PathBuf>) -> Result<Exit, Failure>,
) -> ! {
    let ignored = Vec::from_iter(report.cloned());
    let hash = |path: &Path| {
        Submission::open(path, &ignored)
            .ok()
            .map(|files| files.hash())
    };
    let state =
        |spec_files: &[PathBuf]| spec_files.iter().map(|path| hash(path)).collect::<Vec<_>>();
    loop {
        // Taken first, so that a save during the grading is not missed.
        let (work_graded, mut spec_graded) = (hash(work), state(&spec_files));
        if std::io::stdout().is_terminal() {
            let _ = print(CLEAR_SCREEN);
        }
        if let Err(Failure(_, message)) = grade(&mut spec_files) {
            warn(&message);
        }
        spec_graded.extend(state(&spec_files[spec_graded.len()..]));
        warn("\nWaiting for you to save a change. Ctrl-C stops.");
        while hash(work) == work_graded && state(&spec_files) == spec_graded {
            std::thread::sleep(PAUSE);
        }
        // Editors save in several steps.
        std::thread::sleep(PAUSE / 4);
    }
}
