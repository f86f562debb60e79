//! An echo of a typed text may be left out, but no fixed text may pose as one: `The Hobbit`, whatever title is typed.
//!
//! Fixed words are wording as a rule, as `The word` is in `The word has 3 vowels`. So it takes a sign that they are meant as
//! a value: they are what another case types, they follow the solution's own label, or they are written as a name.

use std::collections::HashSet;
use std::ops::Range;

use super::flaw::Flaw;
use super::form::Weight;
use super::key::{Answers, Entry};
use super::lexicon::Role;
use super::line::{Gap, Line, Term};
use super::page::Page;
use super::student::Pairing;
use super::values::{MOST_COMPARED_SLOTS, Values};
use crate::text::mentions;

/// These bound the search in a long output, and among the many outcomes of a game.
const MOST_LINES: usize = 100;
const MOST_TERMS: usize = 30;
const MOST_RUNS: usize = 100;

/// A typed text in a line of the solution's.
struct Echo<'p> {
    slot: usize,
    line: &'p Line,
    terms: Range<usize>,
    text: &'p str,
}

impl<'p> Echo<'p> {
    /// It takes in the words beside the entry's, as a first and a last name may each have a slot.
    fn new(slot: usize, entry: &Entry, page: &'p Page) -> Self {
        let line = &page.lines[entry.line];
        let goes_on = |at: usize| {
            line.terms[at].gap == Gap::Space
                && line.terms[at - 1..=at]
                    .iter()
                    .all(|term| term.role == Role::Text)
        };
        let (first, last) = (entry.terms[0], entry.terms[entry.terms.len() - 1]);
        let start = (1..=first).rfind(|at| !goes_on(*at)).unwrap_or(0);
        let end = (last + 1..line.terms.len()).find(|at| !goes_on(*at));
        let terms = start..end.unwrap_or(line.terms.len());
        Self {
            slot,
            line,
            text: text_of(&line.terms[terms.clone()], page),
            terms,
        }
    }

    fn is_shown_in(&self, page: &Page) -> bool {
        let printed = page.lines.iter().flat_map(|line| &line.terms);
        let printed: HashSet<_> = printed.map(|term| &term.key).collect();
        let mut own = self.line.terms[self.terms.clone()].iter();
        own.all(|term| printed.contains(&term.key))
    }

    /// The terms that stand in its place, if a line has the solution's words from the value before it to the one after it.
    fn place_in(&self, line: &Line) -> Option<Range<usize>> {
        let (known, own) = (&self.line.terms, &line.terms);
        let (before, after) = (&known[..self.terms.start], &known[self.terms.end..]);
        let previous = before.iter().rposition(Term::is_value);
        let before = &before[previous.map_or(0, |at| at + usize::from(is_text(&before[at])))..];
        let next = after.iter().position(Term::is_value);
        let after = &after[..next.map_or(after.len(), |at| at + usize::from(!is_text(&after[at])))];
        let stands_at = |terms: &[Term], at: usize| {
            let keys = own[at..].iter().take(terms.len()).map(|term| &term.key);
            keys.eq(terms.iter().map(|term| &term.key))
        };
        let start = (0..own.len())
            .find(|at| (*at == 0 || previous.is_some()) && stands_at(before, *at))?
            + before.len();
        let end = (start + 1..=own.len()).find(|at| {
            (at + after.len() == own.len() || next.is_some()) && stands_at(after, *at)
        })?;
        let mut frame = before.iter().chain(after);
        (frame.any(|term| matches!(term.role, Role::Word | Role::Number))
            && (before.is_empty() || own[start].gap == known[self.terms.start].gap)
            && !own[start..end].iter().any(|term| term.role == Role::Number))
        .then_some(start..end)
    }

    /// Whether a line has one of the words or numbers that the solution has around it.
    fn is_subject_of(&self, line: &Line) -> bool {
        let known = self.line.terms.iter();
        known
            .filter(|term| matches!(term.role, Role::Word | Role::Number))
            .any(|term| line.terms.iter().any(|own| own.key == term.key))
    }
}

impl Values<'_> {
    pub(super) fn false_echo(&self, pairing: Pairing) -> Option<Flaw> {
        let Pairing { page, index, .. } = pairing;
        let flaws = self
            .echoes_in(pairing.answers, pairing.expected)
            .filter(|echo| !echo.is_shown_in(page))
            .filter_map(|echo| {
                let others = self.echoes_in_every_run(echo.slot);
                let lines = (0..page.lines.len()).filter(|line| index.is_statement(page, *line));
                lines
                    .take(MOST_LINES)
                    .find_map(|line| self.posing_as(&echo, &others, &page.lines[line], pairing))
            });
        flaws.min_by_key(Flaw::is_unclear)
    }

    /// `others` are the texts that the solution has in the echo's place for any input.
    fn posing_as(
        &self,
        echo: &Echo,
        others: &[&str],
        line: &Line,
        pairing: Pairing,
    ) -> Option<Flaw> {
        let Pairing { page, expected, .. } = pairing;
        let is_typed = |terms: &Range<usize>| {
            others.contains(&text_of(&line.terms[terms.clone()], page))
                && is_name(line, terms.clone(), page)
        };
        let count = line.terms.len().min(MOST_TERMS);
        let mut stretches =
            (0..count).flat_map(|start| (start + 1..=count).map(move |end| start..end));
        let typed = echo.is_subject_of(line).then(|| stretches.find(is_typed));
        let place = typed.flatten().or_else(|| echo.place_in(line))?;
        let terms = &line.terms[place.clone()];
        let text = text_of(terms, page);
        // `Palindrome: yes` replies to a message, and labels nothing.
        let is_labelled = echo.terms.start > 0
            && [&echo.line.terms[echo.terms.start], &terms[0]]
                .iter()
                .all(|first| first.gap == Gap::Colon)
            && !self.key.forms[self.key.slots[echo.slot].form].is_answer()
            && terms.iter().any(|term| term.role == Role::Word);
        let is_name = is_name(line, place, page)
            && others.iter().all(|it| it.starts_with(char::is_uppercase))
            && !is_asked_for(terms, pairing);
        let is_sure =
            others.iter().any(|it| it.eq_ignore_ascii_case(text)) || is_labelled && is_name;
        if !(is_sure || is_labelled || is_name) || !self.is_fixed(echo.slot, text) {
            return None;
        }
        let (known, own) = (expected.text_of(echo.line), page.text_of(line));
        Some(match is_sure {
            true => Flaw::Wrong {
                expected: known.to_owned(),
                line: Some(own.to_owned()),
                values: Some((echo.text.to_owned(), text.to_owned())),
            },
            false => Flaw::unclear(known, own),
        })
    }

    /// A run that lacks the slot has taken another branch, and echoes its input in other words.
    fn echoes_in_every_run(&self, slot: usize) -> Vec<&str> {
        let mut texts = Vec::new();
        for sheet in self.key.runs.values().take(MOST_RUNS) {
            let has_slot = sheet.turns.iter().any(|it| it.values.contains_key(&slot));
            for (answers, page) in sheet.turns.iter().zip(&sheet.text.pages) {
                let echoes = self.echoes_in(answers, page);
                let alike = echoes.filter(|echo| echo.slot == slot || !has_slot);
                texts.extend(alike.map(|echo| echo.text));
            }
        }
        texts
    }

    fn echoes_in<'p>(&self, answers: &Answers, page: &'p Page) -> impl Iterator<Item = Echo<'p>> {
        let slots = answers.values.iter().filter(|(slot, _)| {
            let slot = &self.key.slots[**slot];
            slot.weight == Weight::Implied
                && slot.has_text
                && slot.picks_inputs
                && !self.key.forms[slot.form].is_refusal
        });
        slots
            .take(MOST_COMPARED_SLOTS)
            .map(|(slot, wanted)| Echo::new(*slot, &wanted[0], page))
    }

    /// Whether the program prints this text wherever the echo is due, although the echo varies. `Large` for a typed `L`
    /// is not fixed.
    pub(super) fn is_fixed(&self, slot: usize, text: &str) -> bool {
        let pairings = self.papers.iter().flat_map(|paper| {
            (0..paper.indexes.len()).filter_map(|turn| paper.pairings(turn).next())
        });
        let mut echoes = HashSet::new();
        for pairing in pairings {
            if let Some(wanted) = pairing.answers.values.get(&slot) {
                if !mentions(&pairing.page.text, text) {
                    return false;
                }
                let echo = Echo::new(slot, &wanted[0], pairing.expected);
                echoes.insert(echo.text.to_lowercase());
            }
        }
        echoes.len() > 1
    }
}

fn is_text(term: &Term) -> bool {
    term.role == Role::Text
}

fn text_of<'p>(terms: &[Term], page: &'p Page) -> &'p str {
    &page.text[terms[0].span.start..terms[terms.len() - 1].span.end]
}

/// Whether one of these words has a capital that the start of the sentence does not explain.
fn is_name(line: &Line, terms: Range<usize>, page: &Page) -> bool {
    let mut words = line.terms[terms.start.max(1)..terms.end].iter();
    words.any(|term| {
        matches!(term.role, Role::Word | Role::Text)
            && page.text[term.span.clone()].starts_with(char::is_uppercase)
    })
}

/// Whether a prompt has one of these words. After `Enter a string:`, `The String` only refers to what was typed.
fn is_asked_for(terms: &[Term], pairing: Pairing) -> bool {
    let prompts = pairing.text.prompts.iter();
    let mut words = prompts.flat_map(|(_, outline)| outline.split(' '));
    words.any(|word| {
        terms
            .iter()
            .any(|term| term.role == Role::Word && *term.stem == *word)
    })
}
