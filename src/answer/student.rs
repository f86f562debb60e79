//! A student's run, read with the key's words in mind.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::form::Weight;
use super::key::{Answers, Key, Sheet};
use super::lexicon::{self, Role};
use super::line::{Gap, Line, Term};
use super::page::{Page, Pages, Run};
use super::vocabulary::Vocabulary;
use crate::text::{Matching, Output, Piece, Synonym};

/// Each unknown word is compared with each of these.
const MOST_SPELT_WORDS: usize = 100;

/// One run of the student's program, and the runs of the solution that it may equal.
pub struct Paper<'k> {
    pub text: Pages,
    pub sheets: Vec<&'k Sheet>,
    /// For each turn.
    pub indexes: Vec<Index>,
}

/// Finds the lines of one page quickly.
#[derive(Default)]
pub struct Index {
    /// For each line.
    pub outlines: Vec<String>,
    pub by_outline: HashMap<String, Vec<usize>>,
    /// For each line, whether it is a part of the opening or of the first menu.
    pub is_menu: Vec<bool>,
}

/// Reads the runs of one student.
pub struct Reader<'k> {
    key: &'k Key,
    vocabulary: &'k Vocabulary,
    label_words: HashSet<Arc<str>>,
    telling_words: HashSet<Arc<str>>,
    /// In a shorter word, another letter makes another word.
    shortest_typo: usize,
    /// The stems of the words that have been values, and the first character of each such run of symbols.
    value_stems: HashSet<Arc<str>>,
    /// Each other wording, and the terms that it stands for.
    synonyms: Vec<(Vec<String>, Vec<Term>)>,
}

fn terms_of(text: &str) -> Vec<Term> {
    let mut terms = Line::read(&Output::new(text), 0..text.len()).terms;
    terms.retain(|term| term.role != Role::Symbol);
    terms
}

fn stem_of(key: &str) -> Arc<str> {
    match key.chars().next().filter(|first| !first.is_alphanumeric()) {
        Some(symbol) => symbol.to_string().into(),
        None => lexicon::sense(key).stem,
    }
}

impl<'k> Reader<'k> {
    pub fn new(key: &'k Key, vocabulary: &'k Vocabulary, matching: &Matching) -> Self {
        let label_words: HashSet<_> = key
            .forms
            .values()
            .filter(|form| form.weight != Weight::Wording)
            .flat_map(|form| form.label.iter().cloned())
            .collect();
        let is_known = |term: &Term| {
            term.role != Role::Word
                || label_words.contains(&term.stem)
                || key.texts.contains(&term.key)
        };
        let mut pairs = Vec::new();
        let text = |pieces: &[Piece]| pieces.iter().map(Piece::shown).collect::<String>();
        for Synonym { phrase, other } in matching.synonyms.iter() {
            let (meant, other) = (terms_of(&text(phrase)), terms_of(&text(other)));
            if !meant.is_empty() && !other.is_empty() && meant.iter().all(is_known) {
                pairs.push((
                    other.into_iter().map(|term| term.key).collect::<Vec<_>>(),
                    meant,
                ));
            }
        }
        pairs.sort_by_key(|(keys, _)| std::cmp::Reverse(keys.len()));
        Self {
            key,
            vocabulary,
            value_stems: key.texts.iter().map(|text| stem_of(text)).collect(),
            label_words,
            telling_words: key
                .forms
                .values()
                .filter(|form| form.is_answer())
                .flat_map(|form| form.telling.iter().cloned())
                .take(MOST_SPELT_WORDS)
                .collect(),
            shortest_typo: if matching.typos { 4 } else { 7 },
            synonyms: pairs,
        }
    }

    pub fn read(&self, run: &Run, expected: &[&Run]) -> Paper<'k> {
        let mut text = Pages::read(run);
        for page in &mut text.pages {
            for term in page.lines.iter_mut().flat_map(|line| &mut line.terms) {
                self.drop_possessive(term, &page.text);
            }
        }
        for line in text.pages.iter_mut().flat_map(|page| &mut page.lines) {
            self.join_words(line);
            self.mend_spelling(line);
            // The source may hold the check's own example, as in a `main` that tries a class out. A typed command that a
            // menu names is still wording, as the solution has no such value.
            let echoed = text.inputs.echoed_in(line);
            line.mark_values(|line, at| {
                line.is_computed(at, self.vocabulary, |word| text.inputs.has(word))
                    || self.is_known_value(line, at)
                    || echoed[at] && self.key.texts.contains(&line.terms[at].key)
            });
            self.replace_synonyms(line);
        }
        let sheets: Vec<_> = expected
            .iter()
            .filter_map(|run| self.key.runs.get(*run))
            .collect();
        let menu_turn = sheets.first().and_then(|sheet| self.first_menu(sheet));
        let mut opening = HashSet::new();
        for (turn, page) in text.pages.iter().enumerate() {
            let lines = page
                .lines
                .iter()
                .filter(|line| line.is_opening || Some(turn) == menu_turn);
            opening.extend(lines.map(|line| page.text_of(line)));
        }
        let index = |page: &Page| {
            let mut index = Index::default();
            for (at, line) in page.lines.iter().enumerate() {
                index.outlines.push(line.outline());
                index.by_outline.entry(line.outline()).or_default().push(at);
                index.is_menu.push(opening.contains(page.text_of(line)));
            }
            index
        };
        Paper {
            indexes: text.pages.iter().map(index).collect(),
            sheets,
            text,
        }
    }

    /// The turn in which the solution shows its menu, if that comes after an input but before any answer.
    fn first_menu(&self, sheet: &Sheet) -> Option<usize> {
        let is_wording = |answers: &&Answers| {
            answers
                .forms
                .iter()
                .all(|form| self.key.forms[*form].weight == Weight::Wording)
        };
        let mut leading = sheet
            .turns
            .iter()
            .take_while(is_wording)
            .enumerate()
            .skip(1);
        leading
            .find(|(_, answers)| answers.forms.len() > 2)
            .map(|(turn, _)| turn)
    }

    /// Whether the solution has this word as a value. One that it also has in a label may be just that here.
    fn is_known_value(&self, line: &Line, at: usize) -> bool {
        let term = &line.terms[at];
        match term.role {
            Role::Symbol => self.value_stems.contains(&stem_of(&term.key)),
            Role::Word if !self.label_words.contains(&term.stem) => {
                self.value_stems.contains(&term.stem)
            }
            _ => self.key.texts.contains(&term.key) && !line.is_in_phrase(at, self.vocabulary),
        }
    }

    /// The `'s` in `Ann's score` is wording, unless the solution's value has it too.
    fn drop_possessive(&self, term: &mut Term, text: &str) {
        let written = &text[term.span.clone()];
        let owner = ["'s", "’s"].iter().find_map(|it| written.strip_suffix(it));
        if let (Some(owner), Some(key)) = (owner, term.key.strip_suffix('s'))
            && self.key.texts.contains(key)
            && !self.key.texts.contains(&term.key)
            && !self.vocabulary.has(&term.key)
        {
            term.span.end = term.span.start + owner.len();
            (term.stem, term.key) = (lexicon::sense(key).stem, key.to_owned());
        }
    }

    /// Spacing is free, so `under weight` is the solution's `underweight`.
    fn join_words(&self, line: &mut Line) {
        let is_pair = line.terms.len() == 2;
        line.terms.dedup_by(|next, term| {
            if term.role != Role::Word || next.role != Role::Word || next.gap != Gap::Space {
                return false;
            }
            let key = format!("{}{}", term.key, next.key);
            let stem = lexicon::sense(&key).stem;
            let joins =
                self.label_words.contains(&stem) || is_pair && self.key.texts.contains(&key);
            if joins {
                (term.key, term.stem, term.span.end) = (key, stem, next.span.end);
            }
            joins
        });
    }

    /// A long word that is one letter off a message's, and off no other, is that word.
    fn mend_spelling(&self, line: &mut Line) {
        let is_unknown = |term: &&mut Term| {
            term.role == Role::Word
                && term.key.len() >= self.shortest_typo
                && !self.label_words.contains(&term.stem)
        };
        for term in line.terms.iter_mut().filter(is_unknown) {
            let mut near = self
                .telling_words
                .iter()
                .filter(|word| strsim::osa_distance(word, &term.stem) == 1);
            if let (Some(word), None) = (near.next(), near.next()) {
                term.stem = word.clone();
            }
        }
    }

    fn replace_synonyms(&self, line: &mut Line) {
        let mut at = 0;
        while at < line.terms.len() && !self.synonyms.is_empty() {
            let rest = &line.terms[at..];
            let starts = |keys: &[String]| {
                keys.len() <= rest.len()
                    && keys.iter().zip(rest).all(|(key, term)| *key == term.key)
            };
            let Some((keys, meant)) = self.synonyms.iter().find(|(keys, _)| starts(keys)) else {
                at += 1;
                continue;
            };
            let (gap, span) = (
                rest[0].gap,
                rest[0].span.start..rest[keys.len() - 1].span.end,
            );
            let terms = meant.iter().enumerate().map(|(index, term)| Term {
                gap: if index == 0 { gap } else { term.gap },
                role: if self.key.texts.contains(&term.key) {
                    Role::Text
                } else {
                    term.role
                },
                span: span.clone(),
                ..term.clone()
            });
            line.terms.splice(at..at + keys.len(), terms);
            at += meant.len();
        }
    }
}

/// One turn of a student's run, beside the same turn of a run of the solution.
#[derive(Clone, Copy)]
pub struct Pairing<'p> {
    pub text: &'p Pages,
    pub page: &'p Page,
    pub index: &'p Index,
    pub sheet: &'p Sheet,
    pub expected: &'p Page,
    pub answers: &'p Answers,
}

impl Pairing<'_> {
    /// The first value that the solution gives for a slot.
    pub fn value(&self, slot: usize) -> Option<String> {
        let first = self.answers.values.get(&slot)?.first()?;
        first
            .terms(self.expected)
            .next()
            .map(|term| term.key.clone())
    }
}

impl Paper<'_> {
    pub fn pairing(&self, sheet: usize, turn: usize) -> Option<Pairing<'_>> {
        let sheet = self.sheets[sheet];
        Some(Pairing {
            text: &self.text,
            page: self.text.pages.get(turn)?,
            index: &self.indexes[turn],
            sheet,
            expected: sheet.text.pages.get(turn)?,
            answers: &sheet.turns[turn],
        })
    }

    /// Whether the solution leaves a slot's value in this turn to chance.
    pub fn draws(&self, slot: usize, turn: usize) -> bool {
        let mut values = self.pairings(turn).map(|pairing| pairing.value(slot));
        values
            .next()
            .is_some_and(|first| values.any(|other| other != first))
    }

    /// The turn beside each run that it may equal.
    pub fn pairings(&self, turn: usize) -> impl Iterator<Item = Pairing<'_>> {
        (0..self.sheets.len()).filter_map(move |sheet| self.pairing(sheet, turn))
    }
}

impl Index {
    /// Whether the line may say something of its own: it is neither a question nor a part of the menu.
    pub fn is_statement(&self, page: &Page, line: usize) -> bool {
        !self.is_menu[line] && !page.lines[line].is_prompt && !page.lines[line].is_question
    }
}
