//! A run as plain text, and as lines.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::line::Line;
use crate::text::{Output, is_row};

/// An input that is repeated more often than this is still known, but not each of its places.
const MOST_PLACES: usize = 16;

static REQUEST: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)^\s*((please|now),? )*(enter|choose|pick|select) [a-z0-9]")
        .expect("the pattern is valid")
});
/// A question keeps a reply of one word, as in `Prime? No`. A number or a title before a dot ends no sentence.
static SENTENCE_END: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)(?:[a-z]{3}|[A-Za-z] [a-z]{2}|[a-z][ :=$]+[-0-9.,]*[0-9]|\))([.!]+) *[A-Z]|(\?) *[A-Z0-9][-A-Za-z0-9.,']* +[a-z]").expect("the pattern is valid")
});

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Run {
    pub turns: Vec<Turn>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Turn {
    /// What the program was given for it: typed lines, its arguments, or the call.
    pub inputs: Vec<String>,
    pub printed: String,
    /// How much had been printed each time that the program waited for input.
    pub waits: Vec<usize>,
}

impl Turn {
    /// Its lines as they would be on the screen, where each input ends one.
    pub fn screen_lines(&self) -> impl Iterator<Item = &str> {
        let mut start = 0;
        let parts = self
            .waits
            .iter()
            .copied()
            .chain([self.printed.len()])
            .filter_map(move |end| self.printed.get(std::mem::replace(&mut start, end)..end));
        parts.flat_map(str::lines)
    }
}

impl Run {
    pub fn is_printed_like(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|run| run.turns.iter().map(|turn| &turn.printed));
        own.eq(others)
    }
}

/// All that a run has been given, as terms.
#[derive(Debug, Default)]
pub struct Inputs {
    pub(super) lines: Vec<Vec<String>>,
    /// For each term, the indexes of its latest lines, and its own in them.
    places: HashMap<String, Vec<(usize, usize)>>,
}

impl Inputs {
    pub fn add(&mut self, input: &str) {
        for text in input.lines() {
            let line = Line::read(&Output::new(text), 0..text.len());
            let keys: Vec<_> = line.terms.into_iter().map(|term| term.key).collect();
            for (at, key) in keys.iter().enumerate() {
                let places = self.places.entry(key.clone()).or_default();
                if places.len() == MOST_PLACES {
                    places.remove(0);
                }
                places.push((self.lines.len(), at));
            }
            self.lines.push(keys);
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.places.contains_key(key)
    }

    /// Whether the last of the first `count` lines is this term alone, and no line before it has the term.
    pub(super) fn is_new_in(&self, count: usize, key: &str) -> bool {
        self.lines[..count]
            .split_last()
            .is_some_and(|(last, earlier)| {
                *last == [key] && earlier.iter().flatten().all(|other| other != key)
            })
    }

    /// Whether these terms are one whole input, or all of them.
    pub fn is_repeated_by(&self, keys: &[&str]) -> bool {
        let mut lines = self.places_of(keys).map(|(line, _)| &self.lines[line]);
        lines.any(|line| line == keys) || self.lines.iter().flatten().eq(keys)
    }

    /// How many of these terms, from the first, repeat one whole input.
    pub(super) fn echo_length(&self, keys: &[&str]) -> Option<usize> {
        let length = |(line, _): (usize, usize)| {
            let mut spoken = self.lines[line]
                .iter()
                .filter(|key| key.contains(char::is_alphanumeric));
            spoken.try_fold(0, |at, key| (keys.get(at)? == key).then_some(at + 1))
        };
        self.places_of(keys.get(..1)?).filter_map(length).max()
    }

    /// For each term of a line, whether it is among two or more in a row that repeat whole inputs.
    pub(super) fn echoed_in(&self, line: &Line) -> Vec<bool> {
        let terms = line.terms.iter().map(|term| &*term.key).enumerate();
        let (places, keys): (Vec<_>, Vec<_>) = terms
            .filter(|(_, key)| key.contains(char::is_alphanumeric))
            .unzip();
        let (mut echoed, mut start) = (vec![false; line.terms.len()], 0);
        while start < keys.len() {
            let mut end = start;
            while let Some(length) = self.echo_length(&keys[end..]) {
                end += length;
            }
            if end - start > 1 {
                places[start..end].iter().for_each(|at| echoed[*at] = true);
            }
            start = end + 1;
        }
        echoed
    }

    /// The line and the place in it of each input that these terms repeat.
    pub(super) fn places_of(&self, keys: &[&str]) -> impl Iterator<Item = (usize, usize)> {
        let first = keys.first().and_then(|first| self.places.get(*first));
        let places = first.into_iter().flatten().copied();
        places.filter(move |&(line, at)| keys.len() == 1 || self.lines[line][at..] == *keys)
    }
}

/// One turn, line by line.
#[derive(Debug)]
pub struct Page {
    pub text: String,
    /// Without the rows of drawings and boards, which have no wording.
    pub lines: Vec<Line>,
    /// How many lines of input the run had had by its end.
    pub inputs: usize,
}

/// A run, page by page.
#[derive(Debug)]
pub struct Pages {
    pub pages: Vec<Page>,
    pub inputs: Inputs,
    /// For each prompt, the indexes of its turn and of its line, and its outline.
    pub prompts: Vec<((usize, usize), String)>,
}

impl Pages {
    pub fn read(run: &Run) -> Self {
        let (mut pages, mut inputs) = (Vec::new(), Inputs::default());
        for (index, turn) in run.turns.iter().enumerate() {
            turn.inputs.iter().for_each(|input| inputs.add(input));
            let mut lines = lines_of(&Output::new(&turn.printed), &turn.waits, index == 0);
            lines.retain(|line| line.is_prompt || !is_row(&turn.printed[line.span.clone()]));
            pages.push(Page {
                text: turn.printed.clone(),
                lines,
                inputs: inputs.lines.len(),
            });
        }
        let mut prompts = Vec::new();
        for (turn, page) in pages.iter().enumerate() {
            let lines = page.lines.iter().enumerate();
            let asking = lines.filter(|(_, line)| line.is_prompt);
            prompts.extend(asking.map(|(at, line)| ((turn, at), line.outline())));
        }
        Self {
            pages,
            inputs,
            prompts,
        }
    }

    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.pages.iter().flat_map(|page| &page.lines)
    }
}

impl Page {
    pub fn text_of(&self, line: &Line) -> &str {
        self.text[line.span.clone()].trim()
    }
}

/// Each sentence of each line. A wait for input ends a line too, as Enter would have on the screen.
pub fn lines_of(output: &Output, waits: &[usize], is_first: bool) -> Vec<Line> {
    let text = output.text();
    let mut waits = waits
        .iter()
        .copied()
        .filter(|wait| text.is_char_boundary(*wait))
        .peekable();
    let has_opening = is_first && waits.peek().is_some();
    let mut reply = 0;
    let mut lines: Vec<Line> = Vec::new();
    let add = |lines: &mut Vec<Line>, mut span: Range<usize>, reply| {
        while !text[span.clone()].trim().is_empty() {
            let (length, is_prompt) = first_sentence(&text[span.clone()]);
            let sentence = Line::read(output, span.start..span.start + length);
            lines.push(Line {
                is_opening: has_opening && reply == 0,
                is_prompt,
                reply,
                ..sentence
            });
            span.start += length;
        }
    };
    for whole in output.lines() {
        let mut start = whole.start;
        while let Some(wait) = waits.next_if(|wait| *wait <= whole.end) {
            add(&mut lines, start..wait.max(start), reply);
            if let Some(last) = lines.last_mut() {
                let own = &text[last.span.clone()];
                // A line that was ended before the program waited may be its question all the same.
                let asks = last.is_opening
                    || REQUEST.is_match(own)
                    || own.contains('?')
                    || own.trim_end().ends_with([':', '>']);
                last.is_prompt |= last.span.end == wait || asks;
            }
            (start, reply) = (wait.max(start), reply + 1);
        }
        add(&mut lines, start..whole.end, reply);
    }
    lines
}

/// Its length, and whether it is a request for input that was given ahead, so that the program did not wait.
fn first_sentence(text: &str) -> (usize, bool) {
    let end = SENTENCE_END
        .captures(text)
        .and_then(|found| found.get(1).or(found.get(2)));
    let end = end.map_or(text.len(), |mark| mark.end());
    let request = text[..end].find([':', '>']).filter(|mark| {
        REQUEST.is_match(text) && text[mark + 1..end].contains(char::is_alphanumeric)
    });
    request.map_or((end, false), |mark| (mark + 1, true))
}
