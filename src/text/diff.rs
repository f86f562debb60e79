//! Marks where an expected text and a printed one differ.

use super::token::{TokenKind, is_hyphen, tokenize, units};
use super::{CaptureKind, number, printable};
use similar::{Algorithm, DiffTag, capture_diff_slices};
use std::ops::Range;

/// Diffing is quadratic at worst, so anything past this many items is simply marked.
const MOST_ITEMS: usize = 2000;

#[derive(Debug, Clone, PartialEq, serde::Serialize)]
pub struct Segment {
    pub text: String,
    pub differs: bool,
}

struct Item {
    key: String,
    span: Range<usize>,
    /// `None` for a placeholder, and for the spacing and punctuation that only an exact diff compares.
    kind: Option<TokenKind>,
    placeholder: Option<CaptureKind>,
    differs: bool,
}

/// Both texts in segments. A loose diff marks only what counts in a loose match.
pub fn word_diff(expected: &str, actual: &str, exact: bool) -> (Vec<Segment>, Vec<Segment>) {
    if exact && expected.contains('\n') {
        return by_lines(expected, actual);
    }
    let (wanted, printed) = by_words(expected, actual, exact);
    // The fault lies in a bracket, a separator or the length of a run, which only an exact diff shows.
    if !exact && !wanted.iter().chain(&printed).any(|segment| segment.differs) {
        return by_words(expected, actual, true);
    }
    (wanted, printed)
}

/// Pairs the lines first, so that no mark strays into another row of a drawing.
fn by_lines(expected: &str, actual: &str) -> (Vec<Segment>, Vec<Segment>) {
    let lines = |text| Vec::from_iter(str::lines(text).take(MOST_ITEMS));
    let (old, new) = (lines(expected), lines(actual));
    let (mut wanted, mut printed) = (Vec::new(), Vec::new());
    let add = |side: &mut Vec<Segment>, line: Vec<Segment>| {
        side.extend((!side.is_empty()).then(|| Segment {
            text: "\n".to_owned(),
            differs: false,
        }));
        side.extend(line);
    };
    let mut stretches = vec![(0..old.len(), 0..new.len())];
    if old.len() != new.len() {
        let ops = capture_diff_slices(Algorithm::Myers, &old, &new);
        stretches = ops
            .iter()
            .map(|op| (op.old_range(), op.new_range()))
            .collect();
    }
    for (old_range, new_range) in stretches {
        let (old, new) = (&old[old_range], &new[new_range]);
        for index in 0..old.len().max(new.len()) {
            let (one, other) = (old.get(index), new.get(index));
            let (left, right) = by_words(one.unwrap_or(&""), other.unwrap_or(&""), true);
            if one.is_some() {
                add(&mut wanted, left);
            }
            if other.is_some() {
                add(&mut printed, right);
            }
        }
    }
    (wanted, printed)
}

fn by_words(expected: &str, actual: &str, exact: bool) -> (Vec<Segment>, Vec<Segment>) {
    let (mut wanted, mut printed) = (items(expected, exact), items(actual, exact));
    fold_placeholders(expected, &mut wanted);
    if !exact {
        // Symbols that only the program prints do not count.
        printed.retain(|item| {
            item.kind != Some(TokenKind::Symbol) || wanted.iter().any(|other| other.key == item.key)
        });
    }
    for op in capture_diff_slices(
        Algorithm::Myers,
        &alignment_keys(&wanted),
        &alignment_keys(&printed),
    ) {
        let (tag, old, new) = op.as_tag_tuple();
        let (old, new) = (&mut wanted[old], &mut printed[new]);
        if tag == DiffTag::Equal {
            for (a, b) in old.iter_mut().zip(new) {
                a.differs = !accepts(a, b);
                b.differs = a.differs;
            }
        } else if is_harmless(old, new, exact) {
            old.iter_mut()
                .chain(new)
                .for_each(|item| item.differs = false);
        }
    }
    (
        segments(expected, &wanted, exact),
        segments(actual, &printed, exact),
    )
}

fn items(text: &str, exact: bool) -> Vec<Item> {
    let item = |key, span, kind| Item {
        key,
        span,
        kind,
        placeholder: None,
        differs: true,
    };
    let between = |span: Range<usize>| {
        text[span.clone()]
            .char_indices()
            .filter(move |_| exact)
            .map(move |(offset, c)| {
                let start = span.start + offset;
                item(c.into(), start..start + c.len_utf8(), None)
            })
    };
    let mut items = Vec::new();
    let mut done = 0;
    for unit in units(&tokenize(text, ' ')).filter(|unit| exact || !is_hyphen(text, unit)) {
        items.extend(between(done..unit.span.start));
        done = unit.span.end;
        let key = if exact {
            text[unit.span.clone()].into()
        } else {
            unit.key
        };
        items.push(item(key, unit.span, Some(unit.kind)));
    }
    items.extend(between(done..text.len()));
    items
}

fn fold_placeholders(text: &str, items: &mut Vec<Item>) {
    let kinds = [
        CaptureKind::Int,
        CaptureKind::Number,
        CaptureKind::Word,
        CaptureKind::Text,
    ];
    let mut done = 0;
    items.retain_mut(|item| {
        let start = item.span.start;
        if start < done {
            return false;
        }
        if let Some(kind) = kinds
            .into_iter()
            .find(|kind| text[start..].starts_with(kind.placeholder()))
        {
            done = start + kind.placeholder().len();
            *item = Item {
                key: kind.placeholder().into(),
                span: start..done,
                kind: None,
                placeholder: Some(kind),
                differs: true,
            };
        }
        true
    });
}

/// Numbers line up with numbers and their placeholders, whatever their values.
fn alignment_keys(items: &[Item]) -> Vec<&str> {
    let has_number = |item: &Item| {
        item.kind == Some(TokenKind::Number)
            || matches!(
                item.placeholder,
                Some(CaptureKind::Int | CaptureKind::Number)
            )
    };
    items
        .iter()
        .take(MOST_ITEMS)
        .map(|item| if has_number(item) { "0" } else { &item.key })
        .collect()
}

fn accepts(wanted: &Item, printed: &Item) -> bool {
    match wanted.placeholder {
        Some(CaptureKind::Int) => number::is_whole(&printed.key),
        Some(_) => true,
        None => wanted.key == printed.key,
    }
}

/// Whether a stretch differs only by filling a placeholder or, when loose, by the spaces between words.
fn is_harmless(wanted: &[Item], printed: &[Item], exact: bool) -> bool {
    let letters = |items: &[Item]| -> Option<String> {
        items
            .iter()
            .map(|item| (item.kind == Some(TokenKind::Word)).then_some(item.key.as_str()))
            .collect()
    };
    match wanted {
        [
            Item {
                placeholder: Some(CaptureKind::Text),
                ..
            },
        ] => !printed.is_empty(),
        [
            Item {
                placeholder: Some(CaptureKind::Word),
                ..
            },
        ] => printed.len() == 1,
        _ => !exact && letters(wanted).is_some_and(|joined| Some(joined) == letters(printed)),
    }
}

fn segments(text: &str, items: &[Item], exact: bool) -> Vec<Segment> {
    let mut segments: Vec<Segment> = Vec::new();
    let mut push = |text: &str, differs: bool| match segments.last_mut() {
        _ if text.is_empty() => {}
        Some(last) if last.differs == differs => last.text.push_str(text),
        _ => segments.push(Segment {
            text: text.into(),
            differs,
        }),
    };
    let mut done = 0;
    for item in items.iter().filter(|item| item.differs) {
        let gap = &text[done..item.span.start];
        push(gap, !exact && done > 0 && gap == " ");
        let marked = &text[item.span.clone()];
        if exact && item.placeholder.is_none() {
            push(&drawn(marked), true);
        } else {
            push(marked, true);
        }
        done = item.span.end;
    }
    push(&text[done..], false);
    segments
}

fn drawn(text: &str) -> String {
    let draw = |c: char| match c {
        ' ' => "·".into(),
        '\t' => "→".into(),
        '\n' => "↵\n".into(),
        _ if c.is_whitespace() => c.escape_default().to_string(),
        _ => printable(&c.to_string()),
    };
    text.chars().map(draw).collect()
}
