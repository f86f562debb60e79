//! Tests a spec: on its solution, on an empty program, on its samples and on small faults.

mod faults;

use std::time::Duration;

use rayon::prelude::*;

use crate::grading::Grader;
use crate::language::Language;
use crate::outcome::{ItemResult, Outcome, Points, Status};
use crate::process::{File, Files};
use crate::report::terminal;
use crate::spec::{Sample, Solution, Spec};
use crate::submission::Submission;

/// Of a larger solution's faults, this many are tried, evenly spread.
const MOST_FAULTS: usize = 400;

/// What is wrong, a line or a paragraph each. The error is our own failure to grade.
pub type Problems = Result<Vec<String>, String>;

fn graded(outcome: Outcome) -> Result<Outcome, String> {
    if outcome.status == Status::NotGraded {
        Err(outcome.problems.join(" "))
    } else {
        Ok(outcome)
    }
}

pub fn solutions(grader: &Grader) -> Problems {
    let mut problems = Vec::new();
    for solution in &grader.spec.solutions {
        let outcome = graded(grader.grade_solution(solution))?;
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
        let passes = |item: &&ItemResult| item.checks.iter().any(|check| check.findings.is_empty());
        let earns = |item: &&ItemResult| {
            item.score
                .is_some_and(|score| score > Points::ZERO || !item.lost_points())
        };
        problems.extend(outcome.items.iter().filter(passes).filter(earns).map(|item| {
            let passed: indexmap::IndexSet<_> = item.checks.iter().filter(|check| check.findings.is_empty()).map(|check| &*check.name).collect();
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
        .filter_map(|solution| grader.solution_program(solution).ok()?.language())
        .collect();
    let named = |language: &Language| {
        wanted
            .iter()
            .find(|name| Language::of(name).ok() == Some(*language))
    };
    let mut names: Vec<_> = languages.iter().filter_map(named).collect();
    names.extend(wanted.first().filter(|_| names.is_empty()));
    names.dedup();
    let empty = |name: &String| match Language::of(name) {
        _ if name.ends_with('/') => (format!("{name}__init__.py"), ""),
        Ok(Language::C | Language::Cpp) => {
            (name.replace('*', "main"), "int main(void) { return 0; }\n")
        }
        Ok(Language::Java) => (
            name.replace('*', "Main"),
            "class Main { public static void main(String[] a) {} }\n",
        ),
        _ => (name.replace('*', "main"), "\n"),
    };
    names.into_iter().map(empty).collect()
}

pub fn sample(grader: &Grader, sample: &Sample) -> Problems {
    let outcome = graded(grader.grade(&Submission::of_files(&sample.name, sample.files.clone())))?;
    let wrong = |item: &ItemResult| {
        let declared = sample
            .scores
            .get(&item.id)
            .copied()
            .unwrap_or(item.max_score);
        let score = item.score.filter(|score| *score != declared)?;
        let why = terminal::explain_alone(&outcome, item);
        Some(format!(
            "{} gets {score} in {}, but should get {declared}.\n{why}",
            sample.name, item.id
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
pub struct Trial {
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

/// `None` without a Python solution.
pub fn faults(grader: &Grader) -> Result<Option<Trial>, String> {
    let in_python = |solution: &'_ Solution| {
        grader
            .solution_program(solution)
            .ok()
            .filter(|program| program.is_python())
    };
    let Some(program) = grader.spec.solutions.iter().find_map(in_python) else {
        return Ok(None);
    };
    let sources = program
        .sources()
        .iter()
        .filter(|(name, _)| name.ends_with(".py"));
    let sources: Vec<_> = sources
        .map(|(name, file)| (name, crate::text::decode(&file.bytes).text))
        .collect();
    let all: Vec<_> = sources
        .iter()
        .flat_map(|(name, text)| {
            faults::all(text)
                .into_iter()
                .map(move |fault| (*name, text, fault))
        })
        .collect();
    let chosen: Vec<_> = all
        .iter()
        .step_by(all.len().div_ceil(MOST_FAULTS).max(1))
        .collect();
    let survives = |(name, text, fault): &&(&String, &String, faults::Fault)| {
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
    Ok(Some(Trial {
        tried: chosen.len(),
        survivors: survivors?.into_iter().flatten().collect(),
    }))
}
