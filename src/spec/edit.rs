//! Changes a list or adds a key in a spec's text, and leaves every other line and comment as it is.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use saphyr_parser::{Event, Parser, Span};
use serde_json::Value;

use super::node::Node;
use super::yaml;

static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s)^(?:'(?:[^']|'')*'|"(?:[^"\\]|\\.)*")"#).expect("a valid pattern")
});

/// A step on the way from the top of a spec to a list.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    Key(&'a str),
    /// A lone value is a list of one.
    Index(usize),
}

/// Where an entry goes in its list.
#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    Last,
    /// With a blank line beside it, as between items.
    Apart(usize),
}

/// Adds an entry to a list, and makes the list if it is not there. `None` if the text is laid out in a way that does
/// not allow that, as when the list is an alias.
pub fn insert(text: &str, path: &[Step], slot: Slot, entry: &Node) -> Option<String> {
    let root = Written::parse(text)?;
    let (found, rest) = root.follow(path);
    let addition = nested(Node::List(vec![entry.clone()]), rest);
    let (span, lone) = (found.span.clone(), &text[found.span.clone()]);
    let (span, new) = match found.shape {
        Shape::Map if !rest.is_empty() => {
            let is_top = rest.len() == path.len();
            let slot = if is_top {
                Slot::Apart(usize::MAX)
            } else {
                slot
            };
            found.grown(text, slot, &addition)
        }
        Shape::List => found.grown(text, slot, &addition),
        Shape::Null => {
            let before = text[..span.start].trim_end_matches(' ').len();
            (before..span.end, format!(" {}", yaml::flow(&addition)))
        }
        Shape::Map if !found.is_flow(text) => {
            let indent = column(text, span.start);
            let entry = indented(&yaml::write(&addition), indent);
            let lone = lone.replace('\n', "\n  ").replace("\n  \n", "\n\n");
            (span, format!("- {lone}\n{entry}"))
        }
        Shape::Map | Shape::Scalar => (span, format!("[{lone}, {}]", yaml::flow(entry))),
    };
    checked(
        text,
        span,
        &new,
        path,
        in_list(|list| {
            let at = match slot {
                Slot::Last => list.len(),
                Slot::Apart(at) => at.min(list.len()),
            };
            list.insert(at, entry.to_json());
        }),
    )
}

/// Adds a key that is not there to a map, with any maps on the way to it. `None` as for [`insert`].
pub fn add_key(text: &str, path: &[Step], value: &Node) -> Option<String> {
    let root = Written::parse(text)?;
    let (found, rest) = root.follow(path);
    if rest.is_empty() || found.shape != Shape::Map {
        return None;
    }
    let (span, new) = found.grown(text, Slot::Last, &nested(value.clone(), rest));
    checked(text, span, &new, path, |place| *place = value.to_json())
}

fn nested(value: Node, path: &[Step]) -> Node {
    path.iter().rev().fold(value, |inner, step| match step {
        Step::Key(key) => Node::map([(*key, inner)]),
        Step::Index(_) => inner,
    })
}

/// Takes an entry out of a list of several. The comments above it stay.
pub fn remove(text: &str, path: &[Step], index: usize) -> Option<String> {
    let root = Written::parse(text)?;
    let (list, rest) = root.follow(path);
    if !rest.is_empty() || list.shape != Shape::List || list.entries.len() < 2 {
        return None;
    }
    let own = &list.entries.get(index)?.span;
    let span = match list.entries.get(index + 1) {
        _ if !list.is_flow(text) => {
            line_start(text, dash_before(text, own.start)) - 1..line_end(text, own.end)
        }
        Some(next) => own.start..next.span.start,
        None => list.entries[index - 1].span.end..own.end,
    };
    let start = text[..span.start]
        .strip_suffix('\r')
        .map_or(span.start, str::len);
    checked(
        text,
        start..span.end,
        "",
        path,
        in_list(|list| drop(list.remove(index))),
    )
}

/// The text with `new` in the place of `span`, if that reads as just this `change` to the value at `path`.
fn checked(
    text: &str,
    span: Range<usize>,
    new: &str,
    path: &[Step],
    change: impl FnOnce(&mut Value),
) -> Option<String> {
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let new = new.replace("\r\n", "\n").replace('\n', line_end);
    let changed = [&text[..span.start], &new, &text[span.end..]].concat();
    let mut meant = Node::parse(text).ok()?.to_json();
    let mut place = &mut meant;
    for step in path {
        place = match step {
            Step::Key(key) if place.is_object() || place.is_null() => &mut place[key],
            Step::Index(at) if place.is_array() => place.get_mut(at)?,
            Step::Index(0) => place,
            _ => return None,
        };
    }
    change(place);
    (Node::parse(&changed).ok()?.to_json() == meant).then_some(changed)
}

fn in_list(change: impl FnOnce(&mut Vec<Value>)) -> impl FnOnce(&mut Value) {
    |place| {
        let mut list = match place.take() {
            Value::Array(list) => list,
            Value::Null => Vec::new(),
            lone => vec![lone],
        };
        change(&mut list);
        *place = list.into();
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Null,
    Scalar,
    List,
    /// Its entries are keys and values in turn.
    Map,
}

/// A value, and the bytes that it takes.
struct Written {
    shape: Shape,
    span: Range<usize>,
    /// Of a scalar.
    spelling: String,
    entries: Vec<Written>,
}

impl Written {
    fn parse(text: &str) -> Option<Self> {
        // The parser counts characters.
        let bytes: Vec<_> = text.char_indices().map(|(at, _)| at).collect();
        let byte = |character: usize| bytes.get(character).copied().unwrap_or(text.len());
        let range = |span: Span| byte(span.start.index())..byte(span.end.index());
        let mut open: Vec<Self> = Vec::new();
        for event in Parser::new_from_str(text) {
            let (event, span) = event.ok()?;
            let span = range(span);
            let new = |shape, spelling: &str| Self {
                shape,
                span: span.start..span.start + text[span.clone()].trim_end().len(),
                spelling: spelling.to_owned(),
                entries: Vec::new(),
            };
            let done = match event {
                Event::SequenceStart(..) | Event::MappingStart(..) => {
                    let is_list = matches!(event, Event::SequenceStart(..));
                    open.push(new(if is_list { Shape::List } else { Shape::Map }, ""));
                    continue;
                }
                Event::SequenceEnd | Event::MappingEnd => {
                    let mut done = open.pop()?;
                    done.span.end = match done.entries.last() {
                        Some(last) if !done.is_flow(text) => last.span.end,
                        _ => span.start + 1,
                    };
                    done
                }
                // A value that is left out has the place of its colon.
                Event::Scalar(..) if text[span.clone()].trim_matches([':', ' ']).is_empty() => {
                    let key = open
                        .last()?
                        .entries
                        .last()
                        .map_or(span.end, |key| key.span.end);
                    let after = text[key..].find(':').map_or(key, |colon| key + colon + 1);
                    Self {
                        span: after..after,
                        ..new(Shape::Null, "")
                    }
                }
                Event::Scalar(spelling, ..) => {
                    let mut scalar = new(Shape::Scalar, &spelling);
                    // The parser's span of a quoted text takes in a comment after it.
                    if let Some(quoted) = QUOTED.find(&text[span.clone()]) {
                        scalar.span.end = span.start + quoted.end();
                    }
                    scalar
                }
                Event::Alias(_) => new(Shape::Scalar, ""),
                _ => continue,
            };
            match open.last_mut() {
                Some(parent) => parent.entries.push(done),
                None => return Some(done),
            }
        }
        None
    }

    /// The value as far along the path as there is one, and the steps that are left.
    fn follow<'p>(&self, path: &'p [Step<'p>]) -> (&Self, &'p [Step<'p>]) {
        let next = match (path.first(), self.shape) {
            (Some(Step::Key(key)), Shape::Map) => {
                let mut pairs = self.entries.chunks(2);
                pairs
                    .find(|pair| pair[0].spelling == *key)
                    .map(|pair| &pair[1])
            }
            (Some(Step::Index(at)), Shape::List) => self.entries.get(*at),
            (Some(Step::Index(0)), _) => Some(self),
            _ => None,
        };
        next.map_or((self, path), |next| next.follow(&path[1..]))
    }

    fn is_flow(&self, text: &str) -> bool {
        let starts_with_entry = self
            .entries
            .first()
            .is_some_and(|first| first.span.start == self.span.start);
        text[self.span.start..].starts_with(['[', '{']) && !starts_with_entry
    }

    /// Where to put what, so that this list or map also has the one entry of `addition`.
    fn grown(&self, text: &str, slot: Slot, addition: &Node) -> (Range<usize>, String) {
        let (before, gap) = match slot {
            Slot::Last => (self.entries.last(), ""),
            Slot::Apart(at) => (self.entries.iter().take(at).next_back(), "\n"),
        };
        let (at, new) = if self.is_flow(text) {
            let entry = yaml::flow(addition);
            let entry = &entry[1..entry.len() - 1];
            match before {
                Some(before) => (before.span.end, format!(", {entry}")),
                None if self.entries.is_empty() => (self.span.start + 1, entry.to_owned()),
                None => (self.span.start + 1, format!("{entry}, ")),
            }
        } else {
            let first = self.entries[0].span.start;
            let first = if self.shape == Shape::List {
                dash_before(text, first)
            } else {
                first
            };
            let indent = column(text, first);
            let entry = indented(&yaml::write(addition), indent);
            match before {
                Some(before) => (
                    end_of_entry(text, before.span.end, indent),
                    format!("\n{gap}{entry}"),
                ),
                None => (line_start(text, first), format!("{entry}\n{gap}")),
            }
        };
        (at..at, new)
    }
}

/// The end of an entry's last line, counting the comments that are indented as a part of it.
fn end_of_entry(text: &str, value_end: usize, indent: usize) -> usize {
    let mut end = line_end(text, value_end);
    for line in text[end..].split_inclusive('\n').skip(1) {
        let comment = line.trim_start_matches(' ');
        if !comment.starts_with('#') || line.len() - comment.len() <= indent {
            break;
        }
        end = line_end(text, end + text[end..].find('#').unwrap_or_default());
    }
    end
}

fn dash_before(text: &str, entry: usize) -> usize {
    let is_dash = |at: &usize| {
        text[line_start(text, *at)..*at]
            .trim_matches([' ', '-'])
            .is_empty()
    };
    let mut dashes = text[..entry].rmatch_indices('-').map(|(at, _)| at);
    dashes.find(is_dash).unwrap_or(entry)
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |end| end + 1)
}

fn line_end(text: &str, at: usize) -> usize {
    text[at..]
        .find(['\r', '\n'])
        .map_or(text.len(), |end| at + end)
}

fn column(text: &str, at: usize) -> usize {
    text[line_start(text, at)..at].chars().count()
}

fn indented(lines: &str, indent: usize) -> String {
    let lines = lines.lines().map(|line| format!("{:indent$}{line}", ""));
    lines.collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::Step::{Index, Key};
    use super::*;

    fn with_synonym(text: &str) -> Option<String> {
        insert(
            text,
            &[Key("synonyms"), Key("Too high")],
            Slot::Last,
            &Node::text("big: yes"),
        )
    }

    #[test]
    fn a_key_joins_its_map_or_makes_it() {
        let (path, value) = ([Key("c"), Index(0), Key("m"), Key("t")], Node::text("x"));
        for (before, after) in [
            (
                "c:\n  - a: [1] # one\n",
                Some("c:\n  - a: [1] # one\n    m: {t: x}\n"),
            ),
            ("c: {a: 1, m: {b: 2}}", Some("c: {a: 1, m: {b: 2, t: x}}")),
            ("c: {m: {t: 1}}", None),
            ("a: &a {b: 2}\nc: {m: *a}", None),
        ] {
            assert_eq!(add_key(before, &path, &value).as_deref(), after);
        }
    }

    #[test]
    fn a_synonym_joins_any_layout_and_keeps_the_comments() {
        for (before, after) in [
            (
                "é: 1 # one\n# End\n",
                "é: 1 # one\n\nsynonyms:\n  Too high: [\"big: yes\"]\n# End\n",
            ),
            (
                "synonyms: # none\na: 1",
                "synonyms: {Too high: [\"big: yes\"]} # none\na: 1",
            ),
            ("synonyms: {}\n", "synonyms: {Too high: [\"big: yes\"]}\n"),
            (
                "synonyms: {a: ['b' ] }\n",
                "synonyms: {a: ['b' ], Too high: [\"big: yes\"] }\n",
            ),
            (
                "synonyms:\n  Too high: 'x' # why\n",
                "synonyms:\n  Too high: ['x', \"big: yes\"] # why\n",
            ),
            (
                "synonyms:\n  Too high: [x] # why\n",
                "synonyms:\n  Too high: [x, \"big: yes\"] # why\n",
            ),
            (
                "synonyms:\n  Too high:\n  - x # why\n\na: 1\n",
                "synonyms:\n  Too high:\n  - x # why\n  - \"big: yes\"\n\na: 1\n",
            ),
            (
                "synonyms:\n    a: |\n     b\n\n# Next\nc: 1\n",
                "synonyms:\n    a: |\n     b\n    Too high: [\"big: yes\"]\n\n# Next\nc: 1\n",
            ),
        ] {
            assert_eq!(with_synonym(before).as_deref(), Some(after));
            let crlf = |text: &str| text.replace('\n', "\r\n");
            assert_eq!(with_synonym(&crlf(before)), Some(crlf(after)));
        }
    }

    #[test]
    fn a_lone_check_becomes_a_list() {
        let check = Node::parse("call: f(2)").unwrap();
        let added = |text| insert(text, &[Key("checks")], Slot::Last, &check).unwrap();
        assert_eq!(
            added("checks: {call: f(1)}\n"),
            "checks: [{call: f(1)}, {call: f(2)}]\n"
        );
        assert_eq!(
            added("checks:\n  call: f(1) # one\n  returns: 1\n"),
            "checks:\n  - call: f(1) # one\n    returns: 1\n  - {call: f(2)}\n"
        );
    }

    #[test]
    fn an_entry_is_removed_alone() {
        let text =
            "- each: [1, 2, 3]\n- each:\n    # Zero\n    - n: 0\n      m: 1 # gone\n    - {n: 5}\n";
        let without = |check, index| remove(text, &[Index(check), Key("each")], index).unwrap();
        assert_eq!(without(0, 0), text.replace("1, 2", "2"));
        assert_eq!(without(0, 2), text.replace(", 3", ""));
        assert_eq!(
            without(1, 0),
            text.replace("    - n: 0\n      m: 1 # gone\n", "")
        );
        assert_eq!(without(1, 1), text.replace("    - {n: 5}\n", ""));
    }

    #[test]
    fn a_list_that_is_used_elsewhere_is_left_alone() {
        assert_eq!(
            with_synonym("synonyms:\n  Too high: &same [x]\n  Too large: *same\n"),
            None
        );
    }
}
