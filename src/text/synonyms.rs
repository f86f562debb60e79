//! The other ways to word a pattern, by putting synonyms in the place of its phrases.

use super::token::{TokenKind, is_hyphen, tokenize, units};
use super::{CaptureKind, Piece};

/// Bounds the combinations of synonyms that one pattern tries.
const MOST_REWORDINGS: usize = 511;

/// Each [`Piece::Value`] holds its computed text.
#[derive(Debug, Clone, PartialEq)]
pub struct Synonym {
    pub phrase: Vec<Piece>,
    pub other: Vec<Piece>,
}

/// The index of a piece, and a byte of its text.
type Position = (usize, usize);

/// A word, number, symbol or capture.
struct Term {
    key: String,
    is_value: bool,
    is_number: bool,
    start: Position,
    end: Position,
}

/// A place where a synonym's phrase stands.
#[derive(Clone)]
struct Occurrence {
    start: Position,
    end: Position,
    /// The other wording, with the values that stand here.
    other: Vec<Piece>,
}

/// Each rewording, with a note for each synonym in it. Those with fewer synonyms come first.
pub fn rewordings(pieces: &[Piece], synonyms: &[Synonym]) -> Vec<(Vec<Piece>, Vec<String>)> {
    let all = occurrences(pieces, synonyms);
    let mut combinations: Vec<_> = all.iter().map(|one| vec![one]).collect();
    let mut next = 0;
    while next < combinations.len() && combinations.len() < MOST_REWORDINGS {
        let chosen = combinations[next].clone();
        let later = all
            .iter()
            .filter(|later| later.start >= chosen[chosen.len() - 1].end);
        combinations.extend(later.map(|later| [&chosen[..], &[later]].concat()));
        next += 1;
    }
    combinations
        .iter()
        .take(MOST_REWORDINGS)
        .map(|chosen| reword(pieces, chosen))
        .collect()
}

/// Phrases may overlap, so that a longer one does not hide a shorter.
fn occurrences(pieces: &[Piece], synonyms: &[Synonym]) -> Vec<Occurrence> {
    if synonyms.is_empty() {
        return Vec::new();
    }
    let text = terms(pieces);
    let mut found = Vec::new();
    for synonym in synonyms {
        let phrase = terms(&synonym.phrase);
        found.extend(
            (0..text.len()).filter_map(|at| occurrence(pieces, &text[at..], synonym, &phrase)),
        );
    }
    found
}

/// `None` unless `text` opens with the synonym's `phrase`.
fn occurrence(
    pieces: &[Piece],
    mut text: &[Term],
    synonym: &Synonym,
    phrase: &[Term],
) -> Option<Occurrence> {
    let (mut span, mut carried) = (None, Vec::new());
    for wanted in phrase {
        let own = text.first()?;
        let (mut start, mut end, mut length) = (own.start, own.end, 1);
        match &synonym.phrase[wanted.start.0] {
            // A value is an answer, so only a phrase that has a value there can reword it.
            _ if own.key == wanted.key && (wanted.is_value || !own.is_value) => {}
            Piece::Capture { name, kind } if !name.is_empty() => {
                let is_literal = matches!(pieces[start.0], Piece::Literal(_));
                if !is_literal {
                    (start, end) = ((start.0, 0), (start.0 + 1, 0));
                    length = text.iter().take_while(|term| term.start < end).count();
                } else if own.is_number != matches!(kind, CaptureKind::Int | CaptureKind::Number) {
                    return None;
                }
                carried.push((name, slice(pieces, start, end)));
            }
            _ => return None,
        }
        span = Some((span.map_or(start, |(first, _)| first), end));
        text = &text[length..];
    }
    let filled = |piece: &Piece| {
        let is_its = |own: &String| matches!(piece, Piece::Capture { name, .. } if name == own);
        let value = carried.iter().find(|(name, _)| is_its(name));
        value.map_or_else(|| vec![piece.clone()], |(_, value)| value.clone())
    };
    span.map(|(start, end)| Occurrence {
        start,
        end,
        other: synonym.other.iter().flat_map(filled).collect(),
    })
}

fn terms(pieces: &[Piece]) -> Vec<Term> {
    let mut terms = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        match piece {
            Piece::Literal(text) | Piece::Value(text) => terms.extend(
                units(&tokenize(text, ' '))
                    .filter(|unit| !is_hyphen(text, unit))
                    .map(|unit| Term {
                        is_number: unit.kind == TokenKind::Number,
                        key: unit.key,
                        is_value: matches!(piece, Piece::Value(_)),
                        start: (index, unit.span.start),
                        end: (index, unit.span.end),
                    }),
            ),
            Piece::Capture { name, kind } => terms.push(Term {
                key: format!("{name}{}", kind.placeholder()),
                is_value: false,
                is_number: false,
                start: (index, 0),
                end: (index + 1, 0),
            }),
        }
    }
    terms
}

/// The occurrences are in order, and do not overlap.
fn reword(pieces: &[Piece], chosen: &[&Occurrence]) -> (Vec<Piece>, Vec<String>) {
    let shown = |pieces: &[Piece]| pieces.iter().map(Piece::shown).collect::<String>();
    let (mut reworded, mut notes, mut done) = (Vec::new(), Vec::new(), (0, 0));
    for occurrence in chosen {
        let phrase = slice(pieces, occurrence.start, occurrence.end);
        let other = &occurrence.other;
        reworded.extend(slice(pieces, done, occurrence.start));
        reworded.extend_from_slice(other);
        notes.push(format!("\"{}\" for \"{}\"", shown(other), shown(&phrase)));
        done = occurrence.end;
    }
    reworded.extend(slice(pieces, done, (pieces.len(), 0)));
    (reworded, notes)
}

fn slice(pieces: &[Piece], start: Position, end: Position) -> Vec<Piece> {
    let part = |(index, piece): (usize, &Piece)| {
        let cut = |text: &str| {
            let from = if index == start.0 { start.1 } else { 0 };
            let to = if index == end.0 { end.1 } else { text.len() };
            text[from..to].to_owned()
        };
        match piece {
            Piece::Literal(text) => Piece::Literal(cut(text)),
            Piece::Value(text) => Piece::Value(cut(text)),
            Piece::Capture { .. } => piece.clone(),
        }
    };
    let within = pieces.iter().enumerate().skip(start.0);
    within
        .take_while(|(index, _)| (*index, 0) < end)
        .map(part)
        .collect()
}
