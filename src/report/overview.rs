//! What the class reports need of each result, small enough to hold for thousands of students.

use indexmap::IndexMap;

use crate::outcome::{Outcome, Points, Status, Student, Verdict};

#[derive(Debug, Default)]
pub struct Overview {
    pub title: String,
    pub max_score: Points,
    pub item_ids: Vec<String>,
    pub rows: Vec<Row>,
    /// By item and check name.
    pub checks: IndexMap<(String, String), Tally>,
}

#[derive(Debug)]
pub struct Row {
    pub student: Student,
    pub status: Status,
    pub score: Option<Points>,
    pub earned: Points,
    pub days_late: u32,
    pub penalty: Points,
    pub items: Vec<Option<Points>>,
    pub problems: Vec<String>,
}

/// How many students a check was judged for, and how many failed it.
#[derive(Debug, Default, Clone, Copy)]
pub struct Tally {
    pub judged: usize,
    pub failed: usize,
}

/// The students whose earned points lie from `from` up to the next band.
pub struct Band {
    pub from: Points,
    pub count: usize,
}

impl Row {
    /// What a gradebook may receive: nothing while a person still has to look.
    pub fn final_score(&self) -> Option<Points> {
        self.score.filter(|_| self.status == Status::Graded)
    }
}

impl Overview {
    pub fn add(&mut self, result: &Outcome) {
        if self.rows.is_empty() {
            self.title.clone_from(&result.title);
            self.max_score = result.max_score;
            self.item_ids = result.items.iter().map(|item| item.id.clone()).collect();
        }
        for item in &result.items {
            for cases in item.checks.chunk_by(|one, other| one.name == other.name) {
                let any = |verdict| usize::from(cases.iter().any(|case| case.verdict == verdict));
                let tally = self.checks.entry((item.id.clone(), cases[0].name.clone())).or_default();
                tally.judged += any(Verdict::Passed) | any(Verdict::Failed);
                tally.failed += any(Verdict::Failed);
            }
        }
        self.rows.push(Row {
            student: result
                .student
                .clone()
                .unwrap_or_else(|| Student { id: result.submission.clone(), ..Student::default() }),
            status: result.status,
            score: result.score,
            earned: result.earned,
            days_late: result.late.as_ref().map_or(0, |late| late.days),
            penalty: result.penalty,
            items: result.items.iter().map(|item| item.score).collect(),
            problems: result.problems.clone(),
        });
    }

    /// The points of those who were graded, before any penalty, lowest first.
    pub fn earned(&self) -> Vec<Points> {
        let graded = self.rows.iter().filter(|row| row.status == Status::Graded);
        let mut earned: Vec<_> = graded.map(|row| row.earned).collect();
        earned.sort();
        earned
    }

    /// One band for each tenth of the points, and one for full marks and above.
    pub fn bands(&self) -> Vec<Band> {
        let mut bands: Vec<_> =
            (0..=10).map(|tenths| Band { from: self.max_score.share(tenths, 10), count: 0 }).collect();
        for earned in self.earned() {
            if let Some(band) = bands.iter_mut().rfind(|band| band.from <= earned) {
                band.count += 1;
            }
        }
        bands
    }

    /// The checks that anyone failed, the most failed first.
    pub fn most_failed(&self) -> Vec<(&(String, String), Tally)> {
        let mut failed: Vec<_> =
            self.checks.iter().map(|(check, tally)| (check, *tally)).filter(|(_, tally)| tally.failed > 0).collect();
        failed.sort_by_key(|(_, tally)| std::cmp::Reverse(tally.failed));
        failed
    }
}
