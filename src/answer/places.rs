//! Where in a student's output a slot's values may stand, and whether they do.

use super::form::Slot;
use super::key::{Entry, Series};
use super::lexicon::Role;
use super::line::{Gap, Line, Term};
use super::page::Page;
use super::student::{Index, Pairing};
use crate::text::{Matching, numbers_agree};

/// Two sums of floats that differ by less than this share of themselves are the same sum.
const FLOAT_NOISE: f64 = 1e-9;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Place {
    /// Of its lines. `None` takes every statement of the turn, for a list whose items have different words.
    pub outline: Option<String>,
    lines: Pick,
    /// Whether `values` counts rows of values, and not single ones.
    by_row: bool,
    values: Pick,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Pick {
    All,
    FromStart(usize),
    FromEnd(usize),
    /// All that follow an echo of an input.
    AfterEcho,
}

impl Pick {
    fn of<T>(self, items: &[T]) -> &[T] {
        let index = match self {
            Self::All | Self::AfterEcho => return items,
            Self::FromStart(index) => Some(index),
            Self::FromEnd(index) => items.len().checked_sub(index + 1),
        };
        index
            .and_then(|index| items.get(index..=index))
            .unwrap_or_default()
    }

    fn both(index: usize, count: usize) -> [Self; 2] {
        [Self::FromStart(index), Self::FromEnd(count - 1 - index)]
    }
}

/// What a place holds in one turn, beside what it should.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fit {
    Right,
    Wrong,
    /// It is right, but the line with this index gives another value too.
    Rival(usize),
}

impl Slot {
    pub fn takes(&self, term: &Term) -> bool {
        match term.role {
            Role::Number => self.has_numbers,
            Role::Text => self.has_text,
            _ => false,
        }
    }

    pub fn values_in(&self, line: &Line) -> Vec<usize> {
        (0..line.terms.len())
            .filter(|at| self.takes(&line.terms[*at]))
            .collect()
    }

    fn rows_in(&self, line: &Line) -> Vec<Vec<usize>> {
        let mut rows = line.rows();
        rows.iter_mut()
            .for_each(|row| row.retain(|at| self.takes(&line.terms[*at])));
        rows.retain(|row| !row.is_empty());
        rows
    }

    pub fn agrees(
        &self,
        (expected, wanted): (&Page, &Term),
        (page, term): (&Page, &Term),
        matching: &Matching,
    ) -> bool {
        match (wanted.role, term.role) {
            // `3:5` is not the time `3:05`, although `3 hours 5 minutes` is.
            (Role::Number, Role::Number)
                if clock_digits(expected, wanted) == Some(2)
                    && clock_digits(page, term) == Some(1) =>
            {
                false
            }
            (Role::Number, Role::Number) => {
                let size = wanted.key.parse::<f64>().unwrap_or_default().abs();
                let is_float = wanted.key.contains('.') || term.key.contains('.');
                let noise = is_float.then_some(size * FLOAT_NOISE);
                numbers_agree(
                    &wanted.key,
                    &term.key,
                    matching
                        .tolerance
                        .filter(|tolerance| *tolerance > 0.0)
                        .or(noise),
                )
            }
            _ if matching.exact => {
                expected.text[wanted.span.clone()] == page.text[term.span.clone()]
            }
            _ => wanted.key == term.key || self.is_named && wanted.stem == term.stem,
        }
    }
}

/// How many digits a number has before any decimal point, if it stands where minutes or seconds do.
fn clock_digits(page: &Page, term: &Term) -> Option<usize> {
    let before = page.text[..term.span.start].strip_suffix(':')?;
    let digits = page.text[term.span.clone()]
        .bytes()
        .take_while(u8::is_ascii_digit);
    before
        .ends_with(|letter: char| letter.is_ascii_digit())
        .then(|| digits.count())
}

impl Place {
    /// Each way to name the value that has index `at` in this line.
    pub fn around(slot: &Slot, page: &Page, index: &Index, line: usize, at: usize) -> Vec<Self> {
        let (outline, own) = (&index.outlines[line], &page.lines[line]);
        let values = slot.values_in(own);
        let single = Pick::both(values.partition_point(|value| *value < at), values.len());
        let alike = &index.by_outline[outline];
        let mut places = Vec::new();
        let mut add = |outline: Option<&String>, lines, by_row, values| {
            places.push(Self {
                outline: outline.cloned(),
                lines,
                by_row,
                values,
            });
        };
        if slot.is_list {
            let rows = slot.rows_in(own);
            let row = Pick::both(
                rows.partition_point(|row| row[row.len() - 1] < at),
                rows.len(),
            );
            for outline in [Some(outline), None] {
                add(outline, Pick::All, false, Pick::All);
                add(outline, Pick::All, false, Pick::AfterEcho);
                row.into_iter()
                    .for_each(|row| add(outline, Pick::All, true, row));
                single
                    .into_iter()
                    .for_each(|value| add(outline, Pick::All, false, value));
            }
            // The whole list may be printed more than once.
            if alike.len() > 1 && values.len() > 1 {
                add(Some(outline), Pick::FromEnd(0), false, Pick::All);
            }
        } else {
            for lines in Pick::both(alike.partition_point(|other| *other < line), alike.len()) {
                single
                    .into_iter()
                    .for_each(|value| add(Some(outline), lines, false, value));
            }
        }
        places
    }

    /// The value, or the row of values, that has so many after it, in every line with this outline.
    pub fn from_end(outline: &str, by_row: bool, after: usize) -> Self {
        Self {
            by_row,
            values: Pick::FromEnd(after),
            ..Self::all_of(outline)
        }
    }

    /// Every value of every line with this outline.
    pub fn all_of(outline: &str) -> Self {
        Self {
            outline: Some(outline.to_owned()),
            lines: Pick::All,
            by_row: false,
            values: Pick::All,
        }
    }

    pub fn is_in(&self, index: &Index) -> bool {
        self.outline
            .as_ref()
            .is_none_or(|outline| index.by_outline.contains_key(outline))
    }

    pub fn read(&self, slot: &Slot, pairing: Pairing) -> Series {
        let Pairing { page, index, .. } = pairing;
        let mut lines = match &self.outline {
            Some(outline) => index.by_outline.get(outline).cloned().unwrap_or_default(),
            None => (0..page.lines.len())
                .filter(|line| index.is_statement(page, *line))
                .collect(),
        };
        // A program may show the list that it was given before the one that it made.
        let expected = pairing.answers.forms.len();
        if slot.is_list
            && lines.len() > 1
            && lines.len() <= expected + 1
            && is_echo(pairing, lines[0])
            && page.lines[lines[0]].values().count() > 1
        {
            lines.remove(0);
        }
        let entry = |line: &usize| {
            let own = &page.lines[*line];
            let mut terms = match self.by_row {
                true => self.values.of(&slot.rows_in(own)).concat(),
                false => self.values.of(&slot.values_in(own)).to_vec(),
            };
            if self.values == Pick::AfterEcho {
                let keys: Vec<_> = terms.iter().map(|at| &*own.terms[*at].key).collect();
                terms.drain(..pairing.text.inputs.echo_length(&keys)?);
            }
            (!terms.is_empty()).then_some(Entry { line: *line, terms })
        };
        self.lines.of(&lines).iter().filter_map(entry).collect()
    }
}

/// Whether a line without words only repeats the input.
fn is_echo(pairing: Pairing, line: usize) -> bool {
    let keys: Vec<_> = pairing.page.lines[line]
        .values()
        .map(|term| &*term.key)
        .collect();
    pairing.index.outlines[line] == "#" && pairing.text.inputs.is_repeated_by(&keys)
}

fn terms<'p>(series: &'p [Entry], page: &'p Page) -> impl Iterator<Item = (&'p Page, &'p Term)> {
    series
        .iter()
        .flat_map(move |entry| entry.terms(page).map(move |term| (page, term)))
}

/// The index of the first value that differs, if one does.
pub fn first_difference(
    slot: &Slot,
    wanted: &[Entry],
    found: &[Entry],
    pairing: Pairing,
    matching: &Matching,
) -> Option<usize> {
    let (mut expected, mut printed) = (terms(wanted, pairing.expected), terms(found, pairing.page));
    for at in 0.. {
        match (expected.next(), printed.next()) {
            (None, None) => break,
            (Some(one), Some(other)) if slot.agrees(one, other, matching) => {}
            _ => return Some(at),
        }
    }
    let text = |entry: &Entry, page: &Page| {
        let terms = &page.lines[entry.line].terms;
        page.text
            [terms[entry.terms[0]].span.start..terms[entry.terms[entry.terms.len() - 1]].span.end]
            .to_owned()
    };
    // With `exact`, so does all that stands between the words of a computed text.
    let is_text = matching.exact && !slot.has_numbers && wanted.len() == found.len();
    if is_text
        && wanted
            .iter()
            .zip(found)
            .any(|(one, other)| text(one, pairing.expected) != text(other, pairing.page))
    {
        return Some(0);
    }
    // Lines of different lengths are a shape, such as a triangle of numbers. Others are only a list that wraps.
    let lengths = |series: &[Entry]| {
        series
            .iter()
            .map(|entry| entry.terms.len())
            .collect::<Vec<_>>()
    };
    let shape = lengths(wanted);
    let is_ragged = shape.windows(2).any(|pair| pair[0] < pair[1])
        || shape.windows(3).any(|three| three[0] > three[1]);
    (is_ragged && shape != lengths(found)).then_some(0)
}

pub fn fit(
    slot: &Slot,
    wanted: &[Entry],
    found: &[Entry],
    pairing: Pairing,
    matching: &Matching,
) -> Fit {
    let Pairing { page, index, .. } = pairing;
    let is_denied = |entry: &Entry| {
        let line = &page.lines[entry.line];
        let before = line.terms[..entry.terms[0]]
            .iter()
            .rfind(|term| !matches!(term.role, Role::Filler | Role::Symbol));
        before.is_some_and(|term| term.role == Role::Negation)
            && line.terms[entry.terms[0]].gap == Gap::Space
    };
    let denies = |series: &[Entry], page: &Page| {
        series
            .iter()
            .any(|entry| page.lines[entry.line].is_negated())
    };
    if first_difference(slot, wanted, found, pairing, matching).is_some()
        || found.iter().any(is_denied) && !denies(wanted, pairing.expected)
    {
        return Fit::Wrong;
    }
    let is_close = |term: &Term| {
        let mut values = pairing.expected.lines.iter().flat_map(Line::values);
        matching.tolerance.is_some()
            && values.any(|value| slot.agrees((pairing.expected, value), (page, term), matching))
    };
    let is_new = |term: &Term| {
        slot.takes(term) && !pairing.answers.keys.contains(&term.key) && !is_close(term)
    };
    let has_neighbour = |entry: &&Entry| {
        let line = &page.lines[entry.line];
        let row = line
            .rows()
            .into_iter()
            .find(|row| row.contains(&entry.terms[0]))
            .unwrap_or_default();
        // An echo may stand beside a value, but not go on a list.
        let may_echo = |at: usize| !slot.picks_inputs && (!slot.is_list || at < entry.terms[0]);
        let is_stray = |at: &usize| {
            entry.terms.binary_search(at).is_err()
                && is_new(&line.terms[*at])
                && !(may_echo(*at) && pairing.text.inputs.has(&line.terms[*at].key))
        };
        // In `after 3, 15 are left` the 3 has words of its own.
        let is_two_clauses = matches!(row[..], [one, other] if line.gap_between(one, other) == Gap::Comma && one > 0 && other + 1 < line.terms.len());
        let is_table = row
            .windows(2)
            .all(|pair| line.gap_between(pair[0], pair[1]) == Gap::Wide)
            && pairing.answers.values.len() > 1;
        !is_two_clauses && !is_table && row.iter().any(is_stray)
    };
    if let Some(entry) = found.iter().find(has_neighbour) {
        return Fit::Rival(entry.line);
    }
    let [entry] = found else {
        return Fit::Right;
    };
    // In `Die 2: 4` the 2 is a part of the label.
    let (own, column) = (slot.values_in(&page.lines[entry.line]), entry.terms[0]);
    let differs_in_its_place = |other: &Line| match slot.values_in(other) {
        values if slot.is_list => {
            let keys = values.iter().map(|at| &other.terms[*at].key);
            !values.is_empty()
                && keys.ne(own.iter().map(|at| &page.lines[entry.line].terms[*at].key))
        }
        values if values.len() == own.len() => values
            .iter()
            .zip(&own)
            .any(|(at, own)| *own == column && is_new(&other.terms[*at])),
        _ => other.values().any(is_new),
    };
    // What stands before any input is the state of things, which fed input shows again in each reply.
    let outline = &index.outlines[entry.line];
    let is_state = page.lines[index.by_outline[outline][0]].is_opening;
    let is_rival = |other: &&usize| {
        **other != entry.line
            && !(is_state && page.lines[**other].reply != page.lines[entry.line].reply)
            // An answer that is read from the menu has the rest of the menu for its rivals.
            && (index.is_statement(page, **other) || index.is_menu[entry.line] && !page.lines[**other].is_opening)
            && !is_echo(pairing, **other)
            && differs_in_its_place(&page.lines[**other])
    };
    // `3 is the smallest 4 is the smallest` has its rival on its own line.
    let refrain = Line::refrain(outline);
    // But `20 degrees is 68 degrees` has an echo.
    let is_offered =
        |term: &Term| is_new(term) && (slot.picks_inputs || !pairing.text.inputs.has(&term.key));
    if refrain != outline
        && refrain != "#"
        && !slot.is_list
        && page.lines[entry.line].values().any(is_offered)
    {
        return Fit::Rival(entry.line);
    }
    let twice = format!("{outline} {outline}");
    let sprays = index
        .by_outline
        .iter()
        .filter(|(other, _)| other.starts_with(&twice) && Line::refrain(other) == outline)
        .flat_map(|(_, lines)| lines);
    let rival = index.by_outline[outline]
        .iter()
        .chain(sprays)
        .find(is_rival);
    rival.map_or(Fit::Right, |line| Fit::Rival(*line))
}
