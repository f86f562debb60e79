//! An answer that is given more often than the solution gives it, as by a `print` that has slipped into a loop.
//!
//! Only a line that comes again word for word, in one reply to an input, is a repetition. A summary under a heading of its
//! own is none, and nor is the state of things that a menu shows each time.

use std::collections::HashSet;

use super::flaw::Flaw;
use super::key::Entry;
use super::line::Line;
use super::slots::{self, Sighting};
use super::student::Pairing;
use super::values::{Spot, Values};

/// The copy of a line is looked for among so many of its outline, before it and after it.
const MOST_NEIGHBOURS: usize = 12;

impl Pairing<'_> {
    /// What a line says once: `0 is least` for `0 is least 0 is least`.
    fn refrain_of(&self, line: usize) -> &str {
        let own = &self.page.lines[line];
        match own.label().is_empty() {
            true => self.page.text_of(own),
            false => Line::refrain(self.page.text_of(own)),
        }
    }

    /// How often a line is said, with nothing in between but other lines that are repeated too.
    pub(super) fn copies(&self, line: usize) -> usize {
        let Self { page, index, .. } = *self;
        let alike = |line: usize| &index.by_outline[&index.outlines[line]];
        let text = self.refrain_of(line);
        let is_copy = |other: &&usize| {
            let mut between = line.min(**other) + 1..line.max(**other);
            page.lines[**other].reply == page.lines[line].reply
                && index.is_statement(page, **other)
                && self.refrain_of(**other) == text
                && between.all(|line| alike(line).len() > 1)
        };
        let at = alike(line).partition_point(|other| *other < line);
        let near = alike(line)[at.saturating_sub(MOST_NEIGHBOURS)..].iter();
        near.take(2 * MOST_NEIGHBOURS)
            .filter(is_copy)
            .map(|copy| (page.text_of(&page.lines[*copy]).len() + 1) / (text.len() + 1))
            .sum()
    }

    pub(super) fn repetition(&self, line: usize) -> Flaw {
        Flaw::Repeated {
            line: self.refrain_of(line).to_owned(),
        }
    }
}

impl Values<'_> {
    /// `found` rightly gives the values of a slot of this form.
    pub(super) fn repeated(
        &self,
        form: usize,
        found: &[Entry],
        spot: Spot,
        pairing: Pairing,
    ) -> Option<Flaw> {
        let [entry] = found else {
            return None;
        };
        let copies = pairing.copies(entry.line);
        // The least and the greatest may be one number.
        let is_too_often = |key: &str| {
            let values = pairing.expected.lines.iter().flat_map(Line::values);
            let expected = values.filter(|term| term.key == key).count();
            (1..copies).contains(&expected)
        };
        let outline = &pairing.index.outlines[entry.line];
        let mut terms = entry.terms(pairing.page);
        (copies > 1
            && terms.any(|term| is_too_often(&term.key))
            && !self.is_state(outline, form, spot.0, pairing)
            && !self.is_alike_by_chance(outline, spot.1))
        .then(|| pairing.repetition(entry.line))
    }

    /// Whether the run has such a line in more replies than the solution has the answer.
    fn is_state(&self, outline: &str, form: usize, paper: usize, pairing: Pairing) -> bool {
        let paper = &self.papers[paper];
        let mut replies = HashSet::new();
        for (turn, (page, index)) in paper.text.pages.iter().zip(&paper.indexes).enumerate() {
            let lines = index.by_outline.get(outline).into_iter().flatten();
            replies.extend(lines.map(|line| (turn, page.lines[*line].reply)));
        }
        let expected = pairing.sheet.lines().filter(|(.., own)| *own == form);
        replies.len() > expected.count()
    }

    /// Whether the lines of this outline tell different things, as a list before and after sorting does. Other runs show
    /// that, or else the first line has no words and always repeats one input.
    fn is_alike_by_chance(&self, outline: &str, turn: usize) -> bool {
        let mut firsts = Vec::new();
        for (run, paper) in self.papers.iter().enumerate() {
            let index = paper.indexes.get(turn);
            let Some(lines) = index.and_then(|index| index.by_outline.get(outline)) else {
                continue;
            };
            let page = &paper.text.pages[turn];
            let (line, first) = (lines[0], &page.lines[lines[0]]);
            let mut others = lines.iter().map(|other| &page.lines[*other]);
            if others.any(|it| it.reply == first.reply && page.text_of(it) != page.text_of(first)) {
                return true;
            }
            firsts.push(Sighting {
                run,
                turn,
                text: &paper.text,
                entry: Entry {
                    line,
                    terms: first.rows().concat(),
                },
            });
        }
        outline == "#" && slots::is_echo(&firsts)
    }
}
