//! The number and the order of the messages in one turn.

use super::flaw::Flaw;
use super::line::Line;
use super::messages::{Messages, expected};
use super::reading::Reading;
use super::student::Pairing;

impl Messages<'_> {
    /// Messages that the solution repeats, as for each item of a list, count by their number and their order.
    pub(super) fn miscounted(
        &self,
        (paper, turn): (usize, usize),
        pairing: Pairing,
    ) -> Option<Flaw> {
        let repeats = |form: &usize| {
            self.key.forms[*form].is_answer()
                && self.key.forms[*form].repeats
                && !self.key.forms[*form].is_refusal
        };
        let mut wanted = pairing
            .answers
            .forms
            .iter()
            .enumerate()
            .filter(|(_, form)| repeats(form));
        let readings = self.readings[paper][turn].iter().enumerate();
        let is_sure = |line: usize, reading: &Reading| {
            let is_proven = self.proven.contains_key(&*pairing.index.outlines[line]);
            pairing.index.is_statement(pairing.page, line)
                && (is_proven || reading.own_words.is_empty())
        };
        let mut said = readings.filter_map(|(line, reading)| match &reading.forms[..] {
            [form] if repeats(form) && is_sure(line, reading) => Some((line, form)),
            _ => None,
        });
        let printed = |line: usize| pairing.page.text_of(&pairing.page.lines[line]);
        loop {
            match (wanted.next(), said.next()) {
                (None, None) => return None,
                (Some((_, one)), Some((_, other))) if one == other => {}
                (None, Some((line, _))) => return Some(Flaw::other_message(printed(line))),
                (Some((known, _)), line) => {
                    return Some(Flaw::Wrong {
                        expected: pairing
                            .expected
                            .text_of(&pairing.expected.lines[known])
                            .to_owned(),
                        line: line.map(|(line, _)| printed(line).to_owned()),
                        values: None,
                    });
                }
            }
        }
    }

    /// A message that the solution gives once. A refusal may come once for each thing that is wrong.
    pub(super) fn repeated(
        &self,
        givers: &[usize],
        paper: usize,
        pairing: Pairing,
    ) -> Option<Flaw> {
        let Pairing { page, index, .. } = pairing;
        // A message that stands before any input, and before a later prompt, tells how things stand.
        let is_state = |line: usize| {
            let mut first = pairing.text.pages[0]
                .lines
                .iter()
                .zip(&self.readings[paper][0]);
            first.any(|(line, reading)| line.is_opening && reading.is_plain)
                && page.lines[line..].iter().any(|later| later.is_prompt)
        };
        let is_repeated = |&(form, &line): &(usize, &usize)| {
            let Some((outline, form)) = self.key.forms.get_index(form) else {
                return false;
            };
            // One `Yes` may reply to each of two questions, and `Knock knock` is one message.
            let is_alike = |other: &&usize| index.outlines[**other] == index.outlines[line];
            !form.repeats
                && !form.is_refusal
                && Line::refrain(outline) == outline
                && pairing.copies(line) > givers.iter().filter(is_alike).count()
                && !is_state(line)
        };
        let mut given = expected(self.key, pairing.answers).into_iter().zip(givers);
        given
            .find(is_repeated)
            .map(|(_, line)| pairing.repetition(*line))
    }

    /// Fed input makes one turn of many replies. The messages of different replies come in the order of those.
    pub(super) fn out_of_order(&self, givers: &[usize], pairing: Pairing) -> Option<Flaw> {
        let Pairing {
            page,
            expected: known,
            answers,
            ..
        } = pairing;
        let place = |form: usize| answers.forms.iter().position(|own| *own == form);
        let once = expected(self.key, answers)
            .into_iter()
            .zip(givers)
            .filter(|(form, _)| answers.forms.iter().filter(|own| *own == form).count() == 1);
        let once = Vec::from_iter(once.filter_map(|(form, line)| Some((place(form)?, *line))));
        once.windows(2).find_map(|pair| {
            let ((first, its_line), (second, line)) = (pair[0], pair[1]);
            let is_apart = known.lines[first..second].iter().any(|line| line.is_prompt);
            (is_apart && line < its_line).then(|| Flaw::Wrong {
                expected: known.text_of(&known.lines[first]).to_owned(),
                line: Some(page.text_of(&page.lines[line]).to_owned()),
                values: None,
            })
        })
    }
}
