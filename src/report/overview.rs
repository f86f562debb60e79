//! What the class reports need of each result, small enough to hold for thousands of students.

use indexmap::IndexMap;
use serde::Serialize;

use crate::outcome::{CheckResult, Finding, ItemResult, Outcome, Points, Status, Student, Verdict};

const MOST_BANDS: f64 = 12.0;

/// Students are named by the index of their row.
#[derive(Debug, Default)]
pub struct Overview {
    pub title: String,
    pub max_score: Points,
    pub items: Vec<Heading>,
    pub rows: Vec<Row>,
    /// By item, and by the check's name as a student reads it.
    pub checks: IndexMap<(String, String), Tally>,
}

#[derive(Debug, Serialize)]
pub struct Heading {
    pub id: String,
    pub title: String,
    pub max_score: Points,
    pub is_manual: bool,
}

#[derive(Debug)]
pub struct Row {
    pub student: Student,
    pub version: String,
    pub status: Status,
    pub score: Option<Points>,
    pub earned: Points,
    pub days_late: u32,
    pub penalty: Points,
    pub items: Vec<Option<Points>>,
    /// What the checks gave, whether or not a person has replaced it.
    pub automatic: Vec<Option<Points>>,
    /// The ids of the items that need a mark although they may have a score.
    pub unsettled: Vec<String>,
    pub problems: Vec<String>,
    /// Nothing ran, as no file was the program or it did not compile, and no person has given points for that.
    pub lacks_program: bool,
    /// The points that it loses in items which fail for their wording alone.
    pub lost_for_wording: Points,
}

/// How many students a check was judged for, and who failed it.
#[derive(Debug, Default)]
pub struct Tally {
    pub judged: usize,
    pub failed: Vec<usize>,
    pub advice: Option<&'static str>,
}

/// The students whose earned points lie from `from` up to the next band.
#[derive(Serialize)]
pub struct Band {
    pub from: Points,
    pub count: usize,
}

impl Row {
    pub fn standing(&self) -> &'static str {
        match self.status {
            Status::Graded if self.score.is_none() => "pending",
            Status::Graded => "graded",
            Status::NeedsReview => "needs-review",
            Status::NotGraded => "not-graded",
        }
    }

    /// What a gradebook may receive: nothing while a person still has to look.
    pub fn final_score(&self) -> Option<Points> {
        self.score.filter(|_| self.status == Status::Graded)
    }
}

impl Overview {
    /// `unsettled` are the items that had to be marked before the result could count.
    pub fn add(&mut self, result: &Outcome, unsettled: &[String]) {
        if self.rows.is_empty() {
            self.title.clone_from(&result.title);
            self.max_score = result.max_score;
            let items = result.items.iter();
            self.items = items
                .map(|it| Heading {
                    id: it.id.clone(),
                    title: it.title.clone(),
                    max_score: it.max_score,
                    is_manual: false,
                })
                .collect();
        }
        for (item, heading) in result.items.iter().zip(&mut self.items) {
            let is_judged = |case: &CheckResult| case.verdict != Verdict::NotGraded;
            heading.is_manual |=
                item.score_of_checks().is_none() && item.checks.iter().all(is_judged);
        }
        for item in &result.items {
            // Checks that read alike are one row, in which a student counts once.
            let mut checks: IndexMap<String, Vec<&CheckResult>> = IndexMap::new();
            for case in &item.checks {
                checks.entry(case.title()).or_default().push(case);
            }
            for (title, cases) in checks {
                self.add_check(&item.id, title, &cases);
            }
        }
        self.rows.push(Row {
            lost_for_wording: result.items.iter().map(lost_for_wording).sum(),
            lacks_program: result.status == Status::Graded
                && result.program.is_none()
                && !result
                    .items
                    .iter()
                    .any(|item| item.marked && !item.checks.is_empty()),
            unsettled: unsettled.to_vec(),
            student: result.student.clone().unwrap_or_else(|| Student {
                id: result.submission.clone(),
                ..Student::default()
            }),
            version: result.version(),
            automatic: result
                .items
                .iter()
                .map(ItemResult::score_of_checks)
                .collect(),
            status: result.status,
            score: result.score,
            earned: result.earned,
            days_late: result.late.as_ref().map_or(0, |late| late.days),
            penalty: result.penalty,
            items: result.items.iter().map(|item| item.score).collect(),
            problems: distinct_lines(&result.problems),
        });
    }

    /// Whether the result has the items of those before it.
    pub fn fits(&self, result: &Outcome) -> bool {
        let own = self.items.iter().map(|item| (&item.id, item.max_score));
        self.rows.is_empty() || own.eq(result.items.iter().map(|item| (&item.id, item.max_score)))
    }

    /// For the student whose row comes next.
    fn add_check(&mut self, item: &str, name: String, cases: &[&CheckResult]) {
        let row = self.rows.len();
        let any = |verdict| cases.iter().any(|case| case.verdict == verdict);
        let tally = self.checks.entry((item.to_owned(), name)).or_default();
        tally.judged += usize::from(any(Verdict::Passed) || any(Verdict::Failed));
        tally.failed.extend(any(Verdict::Failed).then_some(row));
        let failed = cases.iter().filter(|case| case.verdict == Verdict::Failed);
        let mut findings = failed.flat_map(|case| &case.findings);
        tally.advice = tally
            .advice
            .or(findings.find_map(Finding::advice_for_staff));
    }

    /// Tells this class's work on this assignment from any other.
    pub fn fingerprint(&self) -> String {
        let students = self
            .rows
            .iter()
            .flat_map(|row| [&row.student.id, &row.version]);
        crate::text::sha256(students.chain([&self.title]))[..16].to_owned()
    }

    pub fn median(&self) -> Option<f64> {
        let earned = self.earned();
        Some((*earned.get(earned.len() / 2)? + earned[(earned.len() - 1) / 2]).as_f64() / 2.0)
    }

    /// The points of those who were graded, before any penalty, lowest first.
    pub fn earned(&self) -> Vec<Points> {
        let graded = self.rows.iter().filter(|row| row.status == Status::Graded);
        let mut earned: Vec<_> = graded.map(|row| row.earned).collect();
        earned.sort();
        earned
    }

    /// About ten bands that start at round numbers, and one for full marks and above.
    pub fn bands(&self) -> Vec<Band> {
        let most = self.max_score.as_f64();
        let mut widths = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
        let width = widths
            .find(|width| most / *width as f64 <= MOST_BANDS)
            .unwrap_or(1);
        let starts = (0..most.ceil() as usize)
            .step_by(width)
            .filter_map(|from| Points::from_f64(from as f64).ok());
        let mut bands: Vec<_> = starts
            .chain([self.max_score])
            .map(|from| Band { from, count: 0 })
            .collect();
        for earned in self.earned() {
            if let Some(band) = bands.iter_mut().rfind(|band| band.from <= earned) {
                band.count += 1;
            }
        }
        bands
    }

    /// The checks that anyone failed, the most failed first.
    pub fn most_failed(&self) -> Vec<(&(String, String), &Tally)> {
        let mut failed: Vec<_> = self
            .checks
            .iter()
            .filter(|(_, tally)| !tally.failed.is_empty())
            .collect();
        failed.sort_by_key(|(_, tally)| std::cmp::Reverse(tally.failed.len()));
        failed
    }
}

fn lost_for_wording(item: &ItemResult) -> Points {
    let mut failed = item
        .checks
        .iter()
        .filter(|case| case.verdict == Verdict::Failed)
        .peekable();
    let is_wording = |case: &CheckResult| {
        !case.findings.is_empty() && case.findings.iter().all(Finding::is_about_wording)
    };
    match item.score.filter(|_| !item.marked) {
        Some(score)
            if failed.peek().is_some() && failed.all(is_wording) && score < item.max_score =>
        {
            item.max_score - score
        }
        _ => Points::ZERO,
    }
}

/// Problems of one kind end in the same advice, which is given once, after the last of them.
pub(super) fn distinct_lines(problems: &[String]) -> Vec<String> {
    let lines = problems.iter().flat_map(|problem| problem.lines());
    let last_first: indexmap::IndexSet<_> = lines.rev().collect();
    last_first.into_iter().rev().map(str::to_owned).collect()
}
