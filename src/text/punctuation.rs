//! The punctuation that counts in a loose match: brackets, and separators between digits.

use std::ops::Range;

use super::CaptureKind;
use super::compile::{Want, Wording};
use super::search::{Hit, Search};

const OPENING: [char; 3] = ['(', '[', '{'];
const CLOSING: [char; 3] = [')', ']', '}'];
const SEPARATORS: [char; 4] = [':', ',', '.', ';'];

fn is_bracket(c: char) -> bool {
    OPENING.contains(&c) || CLOSING.contains(&c)
}

/// The bytes of the wording's source at which a bracket must be printed.
pub fn counted_brackets(wording: &Wording) -> Vec<usize> {
    let source = &wording.source;
    let has_words = |span: Range<usize>| {
        let captures_words = wording.nodes.iter().any(|node| {
            matches!(
                node.want,
                Want::Capture {
                    kind: CaptureKind::Word | CaptureKind::Text,
                    ..
                }
            ) && (span.start..=span.end).contains(&node.span.start)
        });
        captures_words || source[span].contains(char::is_alphabetic)
    };
    let (mut open, mut counted) = (Vec::new(), Vec::new());
    for (at, c) in source.char_indices().filter(|(_, c)| is_bracket(*c)) {
        if is_smiley(source, at) && (OPENING.contains(&c) || open.is_empty()) {
            continue;
        } else if OPENING.contains(&c) {
            open.push(at);
        } else if let Some(start) = open.pop() {
            let is_in_prompt = is_range(&source[start + 1..at])
                || source[at + 1..].trim_start().starts_with([':', '?']);
            let is_aside = has_words(start + 1..at) || is_in_prompt && has_words(0..start);
            if !is_aside && !is_label(source, at) {
                counted.extend([start, at]);
            }
        } else if !source[..at].ends_with(char::is_alphabetic) && !is_label(source, at) {
            counted.push(at);
        }
    }
    // A remark in brackets may close on the next line.
    counted.extend(
        open.into_iter()
            .filter(|at| !source[at + 1..].starts_with(char::is_alphabetic)),
    );
    counted.sort();
    counted
}

/// As in `Bye :)`.
fn is_smiley(source: &str, at: usize) -> bool {
    source[..at].ends_with([':', ';'])
        && source[at..].starts_with(['(', ')'])
        && !source[at + 1..].starts_with(|c: char| !c.is_whitespace())
}

/// As in `Pick a number (1-10)`.
fn is_range(text: &str) -> bool {
    let is_number = |part: &str| part.trim().parse::<u64>().is_ok();
    text.split_once(['-', '–'])
        .is_some_and(|(low, high)| is_number(low) && is_number(high) && !low.ends_with(' '))
}

/// Whether the bracket closes the number of a menu's entry, as in `1) Add` or `[1] Add`.
fn is_label(source: &str, at: usize) -> bool {
    let number = source[..at].trim_end_matches('.');
    let before = number.trim_end_matches(|c: char| c.is_ascii_digit());
    let lead = before.strip_suffix(OPENING).unwrap_or(before);
    before.len() < number.len()
        && !lead.ends_with(|c: char| !c.is_whitespace())
        && source[at + 1..]
            .trim_start_matches([' ', '\t', '.', '-', ':'])
            .starts_with(char::is_alphabetic)
}

impl Search<'_> {
    /// Whether the brackets and separators between the hits, and around them, are those of the pattern.
    pub(super) fn has_punctuation(&self, hits: &[Hit]) -> bool {
        let (wording, text) = (self.wording, self.out.text());
        let brackets = |span: Range<usize>| -> String {
            let counted = wording.brackets.iter().filter(|at| span.contains(at));
            counted.map(|at| &wording.source[*at..=*at]).collect()
        };
        let node = |hit: &Hit| &wording.nodes[hit.node];
        let is_text = |hit: &Hit| {
            matches!(
                node(hit).want,
                Want::Capture {
                    kind: CaptureKind::Text,
                    ..
                }
            )
        };
        let between = hits
            .windows(2)
            .filter(|pair| !pair.iter().any(is_text))
            .all(|pair| {
                let expected = node(&pair[0]).span.end..node(&pair[1]).span.start;
                let (written, printed) = (
                    &wording.source[expected.clone()],
                    &text[pair[0].span.end..pair[1].span.start],
                );
                let joins_digits = pair.iter().all(|hit| hit.number.is_some())
                    && !written.contains(char::is_whitespace);
                let has_separator = !joins_digits
                    || written
                        .matches(SEPARATORS)
                        .all(|mark| printed.contains(mark));
                has_separator && {
                    let (wanted, found) = (
                        brackets(expected),
                        String::from_iter(printed.matches(is_bracket)),
                    );
                    let is_inside_list =
                        !wording.brackets.is_empty() && pair.iter().all(|hit| hit.number.is_some());
                    let has_free_ones = written.matches(is_bracket).count() > wanted.len();
                    found == wanted
                        || found.contains(&wanted)
                            && (has_free_ones || wanted.is_empty() && !is_inside_list)
                }
            });
        let (Some(first), Some(last)) = (hits.first(), hits.last()) else {
            return between;
        };
        let leading = brackets(0..node(first).span.start);
        let trailing = brackets(node(last).span.end..wording.source.len());
        between
            && (is_text(first)
                || begins_with(
                    text[..first.span.start].chars().rev(),
                    leading.chars().rev(),
                ))
            && (is_text(last) || begins_with(text[last.span.end..].chars(), trailing.chars()))
    }
}

/// Whether these are the brackets before the next letter or digit. `[[` does not begin with `[`.
fn begins_with(printed: impl Iterator<Item = char>, wanted: impl Iterator<Item = char>) -> bool {
    let mut printed = printed.take_while(|c| !c.is_alphanumeric()).peekable();
    let mut last = None;
    for bracket in wanted {
        last = printed.find(|c| is_bracket(*c));
        if last != Some(bracket) {
            return false;
        }
    }
    last.is_none() || printed.peek() != last.as_ref()
}
