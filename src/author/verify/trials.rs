//! The programs that `verify` grades, and what it makes of their marks.

use std::time::Duration;

use rayon::prelude::*;

use crate::grading::Grader;
use crate::language::{Language, Mutant};
use crate::outcome::{Finding, ItemResult, ItemStatus, Outcome, Points, Status, Verdict};
use crate::process::{File, Files};
use crate::report::terminal;
use crate::spec::{Sample, Solution, Spec};
use crate::submission::Submission;

/// Of a larger solution's faults, this many are tried, evenly spread.
const MOST_FAULTS: usize = 400;

/// What is wrong, a line or a paragraph each. The error is our own failure to grade.
pub type Problems = Result<Vec<String>, String>;

pub(super) fn graded(outcome: Outcome) -> Result<Outcome, String> {
    if outcome.status == Status::NotGraded {
        Err(outcome.problems.join(" "))
    } else {
        Ok(outcome)
    }
}

pub fn solutions(grader: &Grader) -> Problems {
    let mut problems = Vec::new();
    let mut untried: Vec<_> = grader
        .spec
        .items
        .iter()
        .filter(|item| !item.manual)
        .map(|item| &item.id)
        .collect();
    for solution in &grader.spec.solutions {
        let outcome = graded(grader.grade_solution(solution))?;
        untried.retain(|id| {
            outcome
                .items
                .iter()
                .any(|item| item.id == **id && item.status == ItemStatus::Skipped)
        });
        problems.extend(outcome.problems.iter().cloned());
        problems.extend(
            outcome
                .items
                .iter()
                .filter(|item| item.lost_points())
                .map(|item| {
                    let why = terminal::explain_alone(&outcome, item);
                    format!(
                        "With --seed {}, {} loses points in {}:\n{why}",
                        grader.spec.seed,
                        solution.name(),
                        item.id
                    )
                }),
        );
    }
    problems.extend(untried.iter().map(|id| {
        format!("No solution was tried on {id}, as the reference game has no functions or source. Name a file in `solution`.")
    }));
    Ok(problems)
}

/// Also shows that each item can fail.
pub fn empty_program(grader: &Grader) -> Problems {
    let mut problems = Vec::new();
    for (name, text) in empty_programs(grader) {
        let files = Files::from([(name.clone(), File::plain(text.as_bytes()))]);
        let outcome = graded(grader.grade(&Submission {
            chosen: None,
            ..Submission::of_files("empty", files)
        }))?;
        let passes = |item: &&ItemResult| {
            item.checks
                .iter()
                .any(|check| check.verdict == Verdict::Passed)
        };
        let earns = |item: &&ItemResult| {
            item.score
                .is_some_and(|score| score > Points::ZERO || !item.lost_points())
        };
        problems.extend(outcome.items.iter().filter(passes).filter(earns).map(|item| {
            let passed: indexmap::IndexSet<_> = item.checks.iter().filter(|check| check.verdict == Verdict::Passed).map(|check| &*check.name).collect();
            format!(
                "An empty {name} earns {} of {} in {}, as it passes: {}.\n\
                 Ask for something that only a working program does, or make the item all_or_nothing with a check that does.",
                item.score.unwrap_or_default(), item.max_score, item.id, Vec::from_iter(passed).join("; ")
            )
        }));
    }
    Ok(problems)
}

/// One in the language of each solution, or else of the first name that the spec gives.
fn empty_programs(grader: &Grader) -> Vec<(String, &'static str)> {
    let wanted = &grader.spec.program;
    let languages: Vec<_> = grader
        .spec
        .solutions
        .iter()
        .filter_map(|solution| grader.solution_program(solution).ok()?.language)
        .collect();
    let named = |language: &Language| {
        wanted
            .iter()
            .find(|name| Language::of(name).ok() == Some(*language))
    };
    let mut names: Vec<_> = languages.iter().filter_map(named).collect();
    names.extend(wanted.first().filter(|_| names.is_empty()));
    names.dedup();
    let empty = |name: &String| {
        let Ok(language) = Language::of(name) else {
            return (name.replace('*', "main"), "\n");
        };
        let (stem, text) = language.profile().empty_program;
        let marker = language
            .profile()
            .package_marker
            .filter(|_| name.ends_with('/'));
        (name.replace('*', stem) + marker.unwrap_or_default(), text)
    };
    names.into_iter().map(empty).collect()
}

pub fn sample(grader: &Grader, sample: &Sample) -> Problems {
    let outcome = graded(grader.grade(&Submission::of_files(&sample.name, sample.files.clone())))?;
    let wrong = |item: &ItemResult| {
        let lifting = item
            .checks
            .iter()
            .flat_map(|check| &check.findings)
            .find_map(Finding::advice_for_staff);
        let declared = sample
            .scores
            .get(&item.id)
            .copied()
            .unwrap_or(item.max_score);
        let score = item.score.filter(|score| *score != declared)?;
        let why = terminal::explain_alone(&outcome, item);
        Some(format!(
            "{} gets {score} in {}, but should get {declared}.\n{why}{}",
            sample.name,
            item.id,
            lifting.unwrap_or_default()
        ))
    };
    Ok(outcome
        .problems
        .iter()
        .cloned()
        .chain(outcome.items.iter().filter_map(wrong))
        .collect())
}

#[derive(Default)]
pub struct FaultTrial {
    pub tried: usize,
    /// Each fault that kept full marks, with its line and diff.
    pub survivors: Vec<String>,
}

/// A faulty program often never ends, and nobody's grade depends on how long we wait for it.
pub fn shorten_limits(spec: &mut Spec, solution_took: Duration) {
    spec.limits.cpu = spec
        .limits
        .cpu
        .min((solution_took * 2).max(Duration::from_millis(500)));
}

/// `None` if no solution is in a language that has small faults to try.
pub fn faults(grader: &Grader) -> Result<Option<FaultTrial>, String> {
    let with_mutants = |solution: &Solution| {
        let program = grader.solution_program(solution).ok()?;
        Some((program.language?, program.can.mutants?, program))
    };
    let Some((language, mutants, program)) = grader.spec.solutions.iter().find_map(with_mutants)
    else {
        return Ok(None);
    };
    let sources = program
        .sources()
        .iter()
        .filter(|(name, _)| language.profile().owns(name));
    let sources: Vec<_> = sources
        .map(|(name, file)| (name, crate::text::decode(&file.bytes).text))
        .collect();
    let all: Vec<_> = sources
        .iter()
        .flat_map(|(name, text)| {
            mutants(text)
                .into_iter()
                .map(move |fault| (*name, text, fault))
        })
        .collect();
    let chosen: Vec<_> = all
        .iter()
        .step_by(all.len().div_ceil(MOST_FAULTS).max(1))
        .collect();
    let survives = |(name, text, fault): &&(&String, &String, Mutant)| {
        let mut files = program.sources().clone();
        files.insert(
            (*name).clone(),
            File::plain(fault.applied(text).into_bytes()),
        );
        let (line, before, after) = fault.shown(text);
        let shown = format!("{name}, line {line}: {}\n- {before}\n+ {after}", fault.kind);
        Ok(grader
            .passes_every_check(&Submission::of_files("fault", files))?
            .then_some(shown))
    };
    let survivors: Result<Vec<_>, String> =
        chosen.par_iter().with_max_len(1).map(survives).collect();
    Ok(Some(FaultTrial {
        tried: chosen.len(),
        survivors: survivors?.into_iter().flatten().collect(),
    }))
}
