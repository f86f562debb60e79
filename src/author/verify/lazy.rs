//! Two lazy students, whose programs print expected text and compute nothing.

use indexmap::IndexSet;

use crate::grading::Grader;
use crate::language::Program;
use crate::outcome::{Points, Verdict};
use crate::spec::{Check, Outline};
use crate::text::Pattern;

/// The texts travel as a program's arguments, which the system limits.
const MOST_BYTES: usize = 100_000;

pub struct LazyTrial {
    /// What the program does, as in "prints everything".
    pub habit: &'static str,
    pub fix: &'static str,
    pub earned: Points,
    /// Of the items that are made of dialogs.
    pub possible: Points,
    /// A line for each item in which it earns points.
    pub items: Vec<String>,
}

/// Nothing, if no dialog expects any fixed text.
pub fn trials(grader: &Grader) -> Result<Vec<LazyTrial>, String> {
    let outlines = Vec::from_iter(grader.spec.checks().flat_map(Check::outlines));
    let expects_text = |outline: &&&Outline| outline.turns.iter().any(|turn| !turn.is_empty());
    let answers = |outline: &&&Outline| outline.turns[1..].iter().any(|turn| !turn.is_empty());
    let Some(first) = outlines
        .iter()
        .find(answers)
        .or(outlines.iter().find(expects_text))
    else {
        return Ok(Vec::new());
    };
    let turns: IndexSet<_> = outlines
        .iter()
        .flat_map(|outline| &outline.turns)
        .map(|turn| text(turn))
        .collect();
    let everything = String::from_iter(turns);
    let most_turns = outlines
        .iter()
        .map(|outline| outline.turns.len())
        .max()
        .unwrap_or(1);
    let lazy_programs = [
        (
            "prints everything that the spec expects",
            "Reject the other cases' answers with `reject` or `never`, or set `match: {extra_lines: false}`.",
            vec![everything; most_turns],
        ),
        (
            "always gives the first case's answer",
            "Add cases with other answers, or make the item all_or_nothing.",
            first.turns.iter().map(|turn| text(turn)).collect(),
        ),
    ];
    let mut trials = Vec::new();
    for (habit, fix, mut turns) in lazy_programs {
        let mut bytes = 0;
        turns.retain(|turn| {
            bytes += turn.len();
            bytes <= MOST_BYTES
        });
        let outcome = super::trials::graded(
            grader.grade_program("lazy", Program::reciter(turns).map_err(Into::into)),
        )?;
        let tried = || outcome.items.iter().filter(|item| !item.checks.is_empty());
        let earning = tried().filter(|item| item.score.is_some_and(|score| score > Points::ZERO));
        let items = earning.map(|item| {
            let passed = item
                .checks
                .iter()
                .filter(|check| check.verdict == Verdict::Passed)
                .count();
            let (score, cases) = (item.score.unwrap_or_default(), item.checks.len());
            format!(
                "{score} of {} in {}, as it passes {passed} of {cases} cases",
                item.max_score, item.id
            )
        });
        trials.push(LazyTrial {
            habit,
            fix,
            earned: tried().filter_map(|item| item.score).sum(),
            possible: tried().map(|item| item.max_score).sum(),
            items: items.collect(),
        });
    }
    Ok(trials)
}

fn text(turn: &[Pattern]) -> String {
    turn.iter()
        .map(|pattern| pattern.example().replace('\0', "") + "\n")
        .collect()
}
