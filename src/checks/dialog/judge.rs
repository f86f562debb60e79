//! What can be judged only once all the expectations of a turn are known.

use super::talk::{Talk, pattern};
use super::turn::{Met, Turn, too_much};
use crate::outcome::Finding;
use crate::text::Pattern;

impl Talk<'_> {
    pub fn judge_turns(&mut self) {
        let never: Vec<_> = self
            .dialog
            .never
            .iter()
            .filter_map(|never| pattern(never, self).ok())
            .collect();
        for index in 0..self.turns.len() {
            let turn = &self.turns[index];
            let mut findings: Vec<_> = never
                .iter()
                .filter_map(|never| out_of_place(never, turn))
                .collect();
            if !turn.has_finding {
                findings.extend(turn.met.iter().find_map(|met| other_answer(met, turn)));
                findings.extend(extra_lines(turn, self.dialog.strictness.forbid_extra_lines));
            }
            findings
                .into_iter()
                .for_each(|finding| self.report_at(index, finding));
        }
    }
}

pub fn unwanted(line: String) -> Finding {
    Finding {
        excerpt: Some(line),
        ..Finding::new("Your program should not print this here:")
    }
}

fn out_of_place(never: &Pattern, turn: &Turn) -> Option<Finding> {
    turn.typed.as_ref()?;

    let found = never
        .find(&turn.output, 0)
        .filter(|found| !turn.was_expected(&found.span))?;
    Some(unwanted(turn.line_of(&found.span)))
}

/// Printing every possible answer must not pass.
fn other_answer(met: &Met, turn: &Turn) -> Option<Finding> {
    if met.strictness.allow_other_answers {
        return None;
    }
    let text = turn.output.text();
    // A numbered prompt may follow a remark on the previous number.
    let is_prompt = turn.ending.is_none() && !text[met.span.end..].trim_end().contains('\n');
    let is_remark =
        |end: usize| is_prompt && end <= met.span.start && text[end..met.span.start].contains('\n');
    let rivals = met
        .pattern
        .rivals(&turn.output)
        .into_iter()
        .map(|rival| rival.span);
    let is_fixed = !met.pattern.has_wildcards() && !turn.allows_extra_lines;
    let mut rivals = rivals.chain(
        is_fixed
            .then(|| turn.output.other_answers(&met.span))
            .into_iter()
            .flatten(),
    );
    let rival = rivals.find(|rival| !turn.was_expected(rival) && !is_remark(rival.end))?;
    let message = format!(
        "Your program printed \"{}\", but also another answer:",
        met.pattern.shown()
    );
    Some(Finding {
        excerpt: Some(turn.line_of(&rival)),
        ..Finding::new(message)
    })
}

fn extra_lines(turn: &Turn, forbidden_throughout: bool) -> Option<Finding> {
    let forbidden =
        forbidden_throughout || turn.met.iter().any(|met| met.strictness.forbid_extra_lines);
    if !forbidden || turn.allows_extra_lines {
        return None;
    }
    let spans: Vec<_> = turn.met.iter().map(|met| met.span.clone()).collect();
    too_much(&turn.output, &spans)
}
