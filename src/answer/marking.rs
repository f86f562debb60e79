//! Marks one student's runs of one check against the key.

use std::collections::HashSet;

use super::flaw::Flaw;
use super::key::Key;
use super::messages::Messages;
use super::page::Run;
use super::signs::{self, Showing};
use super::student::{Paper, Reader};
use super::values::Values;
use super::vocabulary::Vocabulary;
use crate::text::Matching;

/// A report shows only the first few.
const MOST_FLAWS: usize = 10;

/// One run of the student's program.
pub struct Script<'a> {
    pub run: &'a Run,
    /// The solution's runs on the same input. There are several if it draws at random, and any one will do.
    pub expected: Vec<&'a Run>,
}

#[derive(Debug, Default)]
pub struct Marking {
    /// The index of the expected run that it is nearest to.
    pub nearest: usize,
    /// Each with the index of its turn.
    pub flaws: Vec<(usize, Flaw)>,
}

/// One marking for each script. `vocabulary` is the student's.
pub fn mark(
    key: &Key,
    scripts: &[Script],
    vocabulary: &Vocabulary,
    matching: &Matching,
) -> Vec<Marking> {
    let reader = Reader::new(key, vocabulary, matching);
    let papers: Vec<_> = scripts
        .iter()
        .map(|script| reader.read(script.run, &script.expected))
        .collect();
    let mut marker = Marker {
        papers: &papers,
        values: Values::find(key, &papers, matching, vocabulary),
        messages: Messages::find(key, &papers),
    };
    let draw = marker.values.pass_over_unnamed_draw();
    let mut markings: Vec<_> = (0..papers.len())
        .map(|paper| marker.against_each(paper))
        .collect();
    if let Some((slot, turn)) = draw {
        marker.read_signs(slot, turn, &mut markings);
    }
    let nearest = |markings: Vec<Marking>| {
        markings
            .into_iter()
            .min_by_key(Marking::distance)
            .unwrap_or_default()
    };
    markings.into_iter().map(nearest).collect()
}

impl Marking {
    /// A wrong value is more likely to belong to another draw than a wrong message is.
    fn distance(&self) -> (usize, usize, usize) {
        let wrong = self.flaws.iter().filter(|(_, flaw)| !flaw.is_unclear());
        let in_values = wrong.clone().filter(|(_, flaw)| {
            matches!(
                flaw,
                Flaw::Wrong {
                    values: Some(_),
                    ..
                }
            )
        });
        (in_values.count(), wrong.count(), self.flaws.len())
    }
}

struct Marker<'a> {
    papers: &'a [Paper<'a>],
    values: Values<'a>,
    messages: Messages<'a>,
}

impl Marker<'_> {
    /// A marking beside each run that the paper may equal.
    fn against_each(&self, paper: usize) -> Vec<Marking> {
        let sheets = 0..self.papers[paper].sheets.len();
        sheets.map(|sheet| self.against(paper, sheet)).collect()
    }

    fn against(&self, paper: usize, sheet: usize) -> Marking {
        let mut marking = Marking {
            nearest: sheet,
            ..Marking::default()
        };
        let pairings =
            (0..).map_while(|turn| Some((turn, self.papers[paper].pairing(sheet, turn)?)));
        // The solution's own output is right, whatever we make of it.
        for (turn, pairing) in
            pairings.filter(|(_, pairing)| pairing.page.text != pairing.expected.text)
        {
            let mut flaws = self.messages.mark((paper, turn), pairing);
            flaws.extend(
                self.values
                    .mark((paper, turn), pairing, self.messages.remark(pairing)),
            );
            marking
                .flaws
                .extend(flaws.into_iter().take(MOST_FLAWS).map(|flaw| (turn, flaw)));
            if marking.flaws.len() >= MOST_FLAWS {
                break;
            }
        }
        marking
    }

    /// Keeps the markings beside the outcomes that each run's sign stands for. Without signs, nobody can tell from the
    /// output what was drawn.
    fn read_signs(&self, slot: usize, turn: usize, markings: &mut [Vec<Marking>]) {
        let drawn = |paper: usize, marking: &Marking| {
            self.papers[paper]
                .pairing(marking.nearest, turn)?
                .value(slot)
        };
        let papers: Vec<_> = (0..markings.len())
            .filter(|paper| turn < self.papers[*paper].indexes.len())
            .collect();
        let showing = |&paper: &usize| Showing {
            paper: &self.papers[paper],
            turn,
            messages: self.messages.said(paper, turn),
            possible: {
                let fitting = markings[paper]
                    .iter()
                    .filter(|marking| marking.flaws.iter().all(|(_, flaw)| flaw.is_unclear()));
                fitting
                    .filter_map(|marking| drawn(paper, marking))
                    .collect()
            },
        };
        let showings: Vec<_> = papers.iter().map(showing).collect();
        let values: HashSet<_> = papers
            .iter()
            .flat_map(|&paper| {
                markings[paper]
                    .iter()
                    .filter_map(move |marking| drawn(paper, marking))
            })
            .collect();
        let Some(read) = signs::read(&showings, values.len()) else {
            let all = self
                .papers
                .iter()
                .zip(markings)
                .flat_map(|(paper, own)| own.iter_mut().map(move |marking| (paper, marking)));
            for (paper, marking) in all {
                let unclear = paper.pairing(marking.nearest, turn).and_then(|pairing| {
                    let line = &pairing.expected.lines[pairing.answers.values.get(&slot)?[0].line];
                    Some(Flaw::unclear(
                        pairing.expected.text_of(line),
                        pairing.page.text.trim(),
                    ))
                });
                marking.flaws.extend(unclear.map(|flaw| (turn, flaw)));
            }
            return;
        };
        for ((&paper, showing), value) in papers.iter().zip(&showings).zip(read) {
            let is_meant = |marking: &Marking| match &value {
                Some(_) => drawn(paper, marking) == value,
                None => drawn(paper, marking).is_none_or(|own| !showing.possible.contains(&own)),
            };
            if markings[paper].iter().any(is_meant) {
                markings[paper].retain(is_meant);
            }
        }
    }
}
