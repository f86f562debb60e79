//! Printing every possible answer must not pass.

use std::ops::Range;

use super::layout::{Matched, overlap};
use crate::fault::Cause;
use crate::outcome::{Exchange, Typed};
use crate::record::{DialogRecord, Turn, Wanted, as_typed};
use crate::spec::{Dialog, Spec};
use crate::text::{Match, Matching, Output, Pattern, Piece};

/// Fewer numbers in a row than this are taken for working, as in `2 x 7 = 14`.
const MANY_NUMBERS: usize = 6;

/// One turn of a dialog, in which every expectation was found.
pub struct OtherAnswers<'a> {
    pub spec: &'a Spec,
    pub dialog: &'a Dialog,
    pub record: &'a DialogRecord,
    pub turn: &'a Turn,
    pub matched: &'a Matched,
}

impl OtherAnswers<'_> {
    pub fn first(&self) -> Option<Cause> {
        let spans = Vec::from_iter(self.matched.iter().map(|(_, span)| span.clone()));
        let rest = Output::new(&self.turn.output.uncovered(&spans).join("\n"));
        self.matched
            .iter()
            .filter(|(wanted, _)| !wanted.strictness.allow_other_answers)
            .find_map(|(wanted, span)| {
                self.rival(wanted, span, &rest)
                    .or_else(|| self.row_of_numbers(wanted, span))
            })
    }

    /// The same words with another answer. `rest` is the lines with unmatched text, which are far fewer in a long table.
    fn rival(&self, wanted: &Wanted, span: &Range<usize>, rest: &Output) -> Option<Cause> {
        let (turn, text) = (self.turn, self.turn.output.text());
        // In "Round 3 is over. / Round 4:" the first line is a remark before a numbered prompt, and no answer.
        let is_prompt = turn.ending.is_none() && !text[span.end..].trim_end().contains('\n');
        let is_remark =
            |end: usize| is_prompt && end <= span.start && text[end..span.start].contains('\n');
        let may_have_rivals = !wanted.pattern.rivals(rest).is_empty();
        let numbers = may_have_rivals
            .then(|| wanted.pattern.rivals(&turn.output))
            .into_iter()
            .flatten()
            .map(|rival| rival.span);
        let is_fixed = !wanted.pattern.has_wildcards() && !turn.allows_extra_lines;
        let letters = is_fixed.then(|| turn.output.other_answers(span));
        let rival = numbers.chain(letters.into_iter().flatten()).find(|rival| {
            !is_remark(rival.end) && !self.is_expected(rival) && !self.solution_prints(rival)
        })?;
        Some(Cause::OtherAnswer {
            expected: wanted.pattern.shown(),
            line: turn.line_of(&rival),
        })
    }

    /// The answer amid many other numbers. Without the solution's output to go by, that may be a list that was asked for.
    fn row_of_numbers(&self, wanted: &Wanted, span: &Range<usize>) -> Option<Cause> {
        if wanted.pattern.has_wildcards() {
            return None;
        }
        let others = self.turn.output.numbers_beside(span);
        // The answer may also stand on its own, after the data that it came from.
        let stands_alone = |found: Match| self.turn.output.numbers_beside(&found.span).is_empty();
        if others.len() < MANY_NUMBERS
            || wanted
                .pattern
                .matches(&self.turn.output, span.end)
                .any(stands_alone)
        {
            return None;
        }
        let is_stray =
            |other: &&Range<usize>| !self.is_expected(other) && !self.solution_prints(other);
        let (expected, line) = (wanted.pattern.shown(), self.turn.line_of(span));
        (others.iter().filter(is_stray).take(MANY_NUMBERS).count() == MANY_NUMBERS).then(|| {
            match self.solution_outputs().next() {
                Some(_) => Cause::OtherAnswer { expected, line },
                None => Cause::AnswerAmongOthers { expected, line },
            }
        })
    }

    /// By this check, or by any other after the same inputs.
    fn is_expected(&self, span: &Range<usize>) -> bool {
        if self
            .matched
            .iter()
            .any(|(_, matched)| overlap(matched, span))
        {
            return true;
        }
        let (output, run) = (&self.turn.output, self.turn.position.0);
        let turns = self
            .record
            .turns
            .iter()
            .filter(|turn| turn.position.0 == run && turn.number <= self.turn.number);
        let inputs = turns.flat_map(|turn| {
            let typed = turn.typed.as_ref().map(as_typed);
            typed.into_iter().chain(turn.fed.clone().map(Typed::Line))
        });
        let from = output.line_around(span.start).start;
        self.spec
            .expected_after(self.dialog, &Vec::from_iter(inputs))
            .iter()
            .any(|pattern| {
                pattern
                    .matches(output, from)
                    .take_while(|found| found.span.start < span.end)
                    .any(|found| overlap(&found.span, span))
            })
    }

    fn solution_prints(&self, span: &Range<usize>) -> bool {
        let text = Piece::Literal(self.turn.output.text()[span.clone()].to_owned());
        let pattern = Pattern::new(&[text], &Matching::default());
        self.solution_outputs()
            .any(|printed| pattern.find(&Output::new(&printed), 0).is_some())
    }

    /// What the solution printed, in each of its runs in which the same was typed.
    fn solution_outputs(&self) -> impl Iterator<Item = String> {
        let (run, last) = self.turn.position;
        let own = &self.record.runs[run].exchanges[..=last];
        let is_alike = move |other: &&Vec<Exchange>| {
            other.len() >= own.len() && own.iter().zip(*other).all(|(a, b)| a.typed == b.typed)
        };
        // A turn in which input was fed, or a prompt answered, spans several exchanges.
        let turns = self
            .record
            .turns
            .iter()
            .filter(|turn| turn.position.0 == run);
        let first = turns
            .clone()
            .map(|turn| turn.position.1 + 1)
            .filter(|next| *next <= last)
            .max()
            .unwrap_or(0);
        let end = turns
            .map(|turn| turn.position.1)
            .filter(|next| *next > last)
            .min()
            .unwrap_or(usize::MAX);
        let runs = self.dialog.solution_runs.get().into_iter().flatten();
        runs.filter(is_alike).map(move |other| {
            let exchanges = other.iter().take(end).skip(first);
            Vec::from_iter(exchanges.map(|exchange| &*exchange.printed)).join("\n")
        })
    }
}
