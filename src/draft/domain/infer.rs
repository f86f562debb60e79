//! Finds the domain that some examples show.

use std::sync::LazyLock;

use indexmap::IndexSet;
use regex::Regex;

use super::{Collection, Distinct, Domain, Holder, Length, Order, Range, SMALL_LETTERS, number};
use crate::value::Value;

pub const NAMES: [&str; 8] = [
    "Ada", "Ben", "Chloe", "Dev", "Elena", "Femi", "Grace", "Hugo",
];
const WORDS: [&str; 8] = [
    "fig", "pear", "melon", "kiwi", "banana", "plum", "apricot", "lime",
];
const USUAL_MOST: usize = 8;
const LONGEST: usize = 20;
/// One example with more is a sentence, and shows no pattern.
const MOST_TOKENS: usize = 11;
/// So many items in order, or without a repeat, are no accident.
const TELLING_LENGTH: usize = 3;

static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?:\B-)?\d+(?:\.\d+)?|\p{L}+|\s+|.").expect("a valid pattern"));

/// What the solution's source tells of a value.
#[derive(Clone, Copy, Default)]
pub struct Hints<'a> {
    /// Its parameter's name, or its prompt.
    pub name: &'a str,
    /// The texts that the solution knows.
    pub known: &'a [String],
    /// The solution changes letter case, so it is meant to get both.
    pub folds_case: bool,
    /// The value is one of several, which should sometimes be equal.
    pub is_one_of_many: bool,
}

impl<'a> Hints<'a> {
    /// `source` is the code that gets the value.
    pub fn of(name: &'a str, known: &'a [String], source: &str) -> Self {
        let source = source.to_lowercase();
        let signs = [
            "lower(",
            "upper(",
            "lowercase(",
            "uppercase(",
            "casefold(",
            "ignorecase(",
        ];
        Self {
            name,
            known,
            folds_case: signs.iter().any(|sign| source.contains(sign)),
            is_one_of_many: false,
        }
    }
}

pub fn is_name(name: &str) -> bool {
    let name = name.to_lowercase();
    ["name", "owner", "author", "player", "student"]
        .iter()
        .any(|word| name.contains(word))
}

/// A few words with a space between.
pub fn words(hints: Hints) -> Domain {
    let word = Domain::Text {
        length: (1, 6),
        characters: characters(&["a"], hints),
    };
    Domain::collection(Holder::Line(" ".to_owned()), word, (1, 4))
}

/// `None` if the examples show nothing, as empty lists do not.
pub fn infer(examples: &[&Value], hints: Hints) -> Option<Domain> {
    let all = |is: fn(&Value) -> bool| examples.iter().all(|it| is(it));
    match examples.first()? {
        _ if all(Value::is_number) => match hints.is_one_of_many {
            true => Range::around(examples),
            false => Range::alone(examples, hints.name),
        }
        .map(Domain::Number),
        _ if all(|it| matches!(it, Value::Bool(_))) => {
            Some(Domain::Choice(vec![Value::Bool(false), Value::Bool(true)]))
        }
        _ if all(|it| matches!(it, Value::Text(_))) => {
            let texts: Vec<_> = examples.iter().map(|it| it.unquoted()).collect();
            Some(text(
                &Vec::from_iter(texts.iter().map(String::as_str)),
                hints,
            ))
        }
        _ if all(|it| matches!(it, Value::Map(_))) => map(examples, hints),
        first if all(|it| it.items().is_some()) => {
            let holder = match first {
                Value::Tuple(_) => Holder::Tuple,
                Value::Set(_) => Holder::Set,
                _ => Holder::List,
            };
            collection(
                holder,
                &Vec::from_iter(examples.iter().filter_map(|it| it.items())),
                hints,
            )
        }
        _ => Some(choice(examples.iter().copied().cloned())),
    }
}

/// For lines that are typed, in which numbers are text.
pub fn infer_line(lines: &[&str], hints: Hints) -> Domain {
    let between = [", ", ",", " "]
        .into_iter()
        .find(|it| lines.iter().any(|line| line.trim().contains(it)))
        .unwrap_or(" ");
    let split = |line: &&str| {
        Vec::from_iter(
            line.split(between)
                .map(str::trim)
                .filter(|it| !it.is_empty())
                .map(Value::from),
        )
    };
    let rows: Vec<_> = lines.iter().map(split).collect();
    let numbers: Vec<_> = rows.iter().flatten().collect();
    // A long run of digits is a code or a text, and too large for an `int`.
    let range =
        Range::around(&numbers).filter(|_| numbers.iter().all(|it| it.unquoted().len() < 10));
    let width = rows.iter().map(Vec::len).max().unwrap_or_default();
    let is_fixed = rows.iter().all(|row| row.len() == width);
    match range {
        Some(range) if is_fixed && width == 1 => {
            Domain::Number(Range::alone(&numbers, hints.name).unwrap_or(range))
        }
        Some(range) if !is_fixed || width >= TELLING_LENGTH => {
            let length = if is_fixed {
                (width, width)
            } else {
                (1, width.clamp(USUAL_MOST, LONGEST))
            };
            let mut line = Collection::of(
                Holder::Line(between.to_owned()),
                Domain::Number(range),
                length,
            );
            add_arrangement(&mut line, &Vec::from_iter(rows.iter().map(Vec::as_slice)));
            Domain::Collection(Box::new(line))
        }
        _ => {
            let mut domain = text(lines, hints);
            if let Some((fewest, _)) = domain.length_mut() {
                *fewest = (*fewest).max(1);
            }
            domain
        }
    }
}

fn choice(values: impl Iterator<Item = Value>) -> Domain {
    let mut distinct = Vec::new();
    for value in values {
        distinct.extend((!distinct.contains(&value)).then_some(value));
    }
    Domain::Choice(distinct)
}

fn text(examples: &[&str], hints: Hints) -> Domain {
    let listed = |more: &[&str]| choice(examples.iter().chain(more).copied().map(Value::from));
    let distinct: IndexSet<_> = examples.iter().collect();
    let longest = examples
        .iter()
        .map(|it| it.chars().count())
        .max()
        .unwrap_or_default();
    let is_known = |example: &&str| hints.known.iter().any(|word| word == example);
    let is_capitalised = examples.iter().all(|it| it.starts_with(char::is_uppercase));
    let has_spaces = examples.iter().any(|it| it.trim().contains(' '));
    if examples.iter().all(is_known) && (longest > 1 || distinct.len() > 1)
        || examples
            .iter()
            .all(|it| it.len() == 1 && !it.contains(char::is_alphanumeric))
    {
        listed(&[])
    } else if let Some(pattern) = pattern(examples, hints) {
        pattern
    } else if hints.is_one_of_many
        && (longest == 1 || distinct.len() < examples.len() && distinct.len() > 1)
    {
        listed(&[])
    } else if hints.is_one_of_many || is_capitalised && is_name(hints.name) {
        let stock = if is_capitalised { NAMES } else { WORDS };
        listed(&stock[..stock.len().saturating_sub(distinct.len()).max(2)])
    } else if has_spaces {
        let all: Vec<_> = examples
            .iter()
            .flat_map(|it| it.split_whitespace())
            .collect();
        let most_words = examples
            .iter()
            .map(|it| it.split_whitespace().count())
            .max();
        let longest = all
            .iter()
            .map(|it| it.chars().count())
            .max()
            .unwrap_or_default();
        let word = Domain::Text {
            length: (1, longest.clamp(4, USUAL_MOST)),
            characters: characters(&all, hints),
        };
        Domain::collection(
            Holder::Line(" ".to_owned()),
            word,
            (1, most_words.unwrap_or_default().clamp(3, 6)),
        )
    } else {
        let length = if longest == 1 {
            (1, 1)
        } else {
            (0, longest.clamp(USUAL_MOST, LONGEST))
        };
        Domain::Text {
            length,
            characters: characters(examples, hints),
        }
    }
}

/// All those of each class that the examples have one of, unless they keep to a small alphabet, as DNA does.
fn characters(examples: &[&str], hints: Hints) -> String {
    let all = examples.concat();
    let mut seen: Vec<_> = all.chars().collect::<IndexSet<_>>().into_iter().collect();
    seen.sort_unstable();
    if seen.len() <= 4 && all.len() >= 3 * seen.len().max(3) && !all.contains(char::is_lowercase) {
        return seen.into_iter().collect();
    }
    let has_letters = all.contains(char::is_alphabetic);
    let classes = [
        (
            all.contains(char::is_lowercase) || hints.folds_case && has_letters,
            SMALL_LETTERS.to_owned(),
        ),
        (
            all.contains(char::is_uppercase) || hints.folds_case && has_letters,
            SMALL_LETTERS.to_uppercase(),
        ),
        (
            all.contains(|it: char| it.is_ascii_digit()),
            "0123456789".to_owned(),
        ),
        (
            true,
            seen.into_iter()
                .filter(|it| !it.is_ascii_alphanumeric())
                .collect(),
        ),
    ];
    let all: String = classes
        .into_iter()
        .filter_map(|(is_seen, class)| is_seen.then_some(class))
        .collect();
    if all.is_empty() {
        SMALL_LETTERS.to_owned()
    } else {
        all
    }
}

/// For texts that hold numbers in the same places, such as `7:30` and `12:05`.
fn pattern(examples: &[&str], hints: Hints) -> Option<Domain> {
    let tokens = |example: &&str| {
        Vec::from_iter(TOKEN.find_iter(example).map(|it| Value::from(it.as_str())))
    };
    let rows: Vec<_> = examples.iter().map(tokens).collect();
    let first = rows.first()?;
    let is_spaced = examples[0]
        .split([' ', ','])
        .all(|it| number(&it.into()).is_some() || !it.contains(char::is_numeric));
    if examples.len() == 1 && first.len() > MOST_TOKENS {
        return None;
    }
    let part = |at: usize| {
        let column: Vec<_> = rows.iter().map(|row| &row[at]).collect();
        let texts: Vec<_> = column.iter().map(|it| it.unquoted()).collect();
        let numbers: Vec<_> = column.iter().filter_map(|it| number(it)).collect();
        match Range::around(&column) {
            _ if texts
                .iter()
                .any(|it| it.len() > 9 && it.contains(char::is_numeric)) =>
            {
                None
            }
            Some(range) if is_spaced => Some(Domain::Number(range)),
            // How far a part of a date or a time may go is not known.
            Some(range) => {
                let (least, most) = numbers
                    .iter()
                    .fold((f64::MAX, f64::MIN), |(least, most), it| {
                        (it.min(least), it.max(most))
                    });
                let padded = texts
                    .iter()
                    .find(|it| it.len() > 1 && it.starts_with('0') && !it.contains('.'));
                let low = if least < 1000.0 {
                    least.min(1.0)
                } else {
                    least
                };
                let width = padded.map_or(
                    if at > 0 && first[at - 1] == ":".into() {
                        2
                    } else {
                        0
                    },
                    String::len,
                );
                Some(Domain::Number(Range {
                    low,
                    high: most.max(3.0),
                    is_capped: true,
                    width,
                    ..range
                }))
            }
            None if !numbers.is_empty() => None,
            None if texts.iter().all(|it| *it == texts[0])
                || !texts[0].contains(char::is_alphabetic) =>
            {
                Some(choice(column.into_iter().cloned()))
            }
            None => Some(text(
                &Vec::from_iter(texts.iter().map(String::as_str)),
                Hints {
                    is_one_of_many: true,
                    ..hints
                },
            )),
        }
    };
    let is_alike = rows.iter().all(|row| row.len() == first.len())
        && first.iter().any(|it| number(it).is_some());
    is_alike
        .then(|| (0..first.len()).map(part).collect::<Option<_>>())?
        .map(Domain::Pattern)
}

fn collection(holder: Holder, examples: &[&[Value]], hints: Hints) -> Option<Domain> {
    let inner = Hints {
        is_one_of_many: true,
        ..hints
    };
    let width = examples.iter().map(|items| items.len()).max()?;
    let is_fixed = examples.iter().all(|items| items.len() == width);
    let is_mixed = |items: &&[Value]| {
        items.windows(2).any(|pair| {
            pair[0].type_name() != pair[1].type_name() && !pair.iter().all(Value::is_number)
        })
    };
    let are_scalars = examples
        .iter()
        .copied()
        .flatten()
        .all(|it| it.items().is_none());
    let is_small_tuple = holder == Holder::Tuple
        && width <= 3
        && are_scalars
        && (hints.is_one_of_many || examples.len() > 1);
    if is_fixed && (examples.iter().all(is_mixed) || is_small_tuple) {
        let part = |at| {
            infer(
                &Vec::from_iter(examples.iter().map(|items| &items[at])),
                inner,
            )
        };
        return Some(Domain::Record(
            holder,
            (0..width).map(part).collect::<Option<_>>()?,
        ));
    }
    let items: Vec<_> = examples.iter().copied().flatten().collect();
    // The rows of a grid are all as long, which only one width can ensure.
    let first_rows = examples.iter().find(|items| !items.is_empty())?;
    let is_grid = |rows: &&[Value]| {
        rows.iter().all(|row| matches!((row, &rows[0]), (Value::List(own), Value::List(first)) if own.len() == first.len()))
    };
    let mut item = infer(&items, inner)?;
    let mut length: Length = (
        0,
        width.clamp(if are_scalars { USUAL_MOST } else { 5 }, LONGEST),
    );
    if let (Some(own), Some(row)) = (item.length_mut(), first_rows[0].items())
        && examples.iter().all(is_grid)
    {
        *own = (row.len(), row.len());
        length = if row.len() == first_rows.len() {
            *own
        } else {
            (1, 5)
        };
    }
    let mut collection = Collection::of(holder, item, length);
    if !hints.is_one_of_many {
        add_arrangement(&mut collection, examples);
    }
    Some(Domain::Collection(Box::new(collection)))
}

/// Assumes the order and the lack of repeats that all the examples show.
fn add_arrangement(collection: &mut Collection, examples: &[&[Value]]) {
    let is_telling =
        |items: &&[Value]| items.len() >= TELLING_LENGTH && items.first() != items.last();
    // Which of two records with one key comes first is seldom settled, so ties need an example.
    if !examples.iter().any(is_telling) && !matches!(collection.item, Domain::Record(..)) {
        return;
    }
    let distinctions = match &collection.item {
        Domain::Number(_) | Domain::Choice(_) | Domain::Text { .. } => {
            let mut orders = [Order::Rising, Order::Falling].into_iter();
            collection.order = orders.find(|order| examples.iter().all(|items| order.holds(items)));
            vec![Distinct::Items]
        }
        Domain::Record(_, parts) => {
            let numbers = (0..parts.len()).filter(|at| matches!(parts[*at], Domain::Number(_)));
            numbers.map(Distinct::Column).collect()
        }
        _ => Vec::new(),
    };
    let mut distinctions = distinctions.into_iter();
    collection.distinct =
        distinctions.find(|distinct| examples.iter().all(|items| distinct.holds(items)));
}

fn map(examples: &[&Value], hints: Hints) -> Option<Domain> {
    let inner = Hints {
        is_one_of_many: true,
        ..hints
    };
    let maps = examples.iter().filter_map(|it| {
        if let Value::Map(entries) = it {
            Some(entries)
        } else {
            None
        }
    });
    let maps: Vec<_> = maps.collect();
    let (first, entries) = (maps[0], || maps.iter().copied().flatten());
    let has_same_keys = maps
        .iter()
        .all(|map| map.iter().map(|it| &it.0).eq(first.iter().map(|it| &it.0)));
    let is_mixed = first
        .windows(2)
        .any(|pair| pair[0].1.type_name() != pair[1].1.type_name());
    let is_known = first
        .iter()
        .all(|(key, _)| hints.known.contains(&key.unquoted()));
    if has_same_keys && !first.is_empty() && (is_mixed || is_known || hints.is_one_of_many) {
        let field = |(key, _): &(Value, Value)| {
            let values: Vec<_> = entries()
                .filter(|it| it.0 == *key)
                .map(|it| &it.1)
                .collect();
            Some((key.clone(), infer(&values, inner)?))
        };
        return first
            .iter()
            .map(field)
            .collect::<Option<_>>()
            .map(Domain::Fields);
    }
    Some(Domain::Map {
        key: infer(&Vec::from_iter(entries().map(|it| &it.0)), inner)?.into(),
        value: infer(&Vec::from_iter(entries().map(|it| &it.1)), inner)?.into(),
        length: (0, 4),
    })
}
