//! The domain of a declared type, in any language.

use super::infer::{Hints, NAMES, infer, is_name, words};
use super::{Domain, Holder, Range};
use crate::language::syntax::Class;
use crate::value::Value;

const WHOLE: &str = "int long short byte unsigned signed size_t Integer Long Short number Number int32_t int64_t uint32_t uint64_t";
const LISTS: &str = "list List ArrayList LinkedList vector deque Sequence MutableSequence Iterable Collection Array";
const LENGTHS: [&str; 8] = ["n", "len", "size", "length", "count", "num", "tam", "total"];
const SENTENCES: [&str; 6] = ["string", "sentence", "phrase", "message", "line", "text"];

#[derive(Debug, Clone, PartialEq)]
pub enum Type {
    Whole,
    Decimal,
    Truth,
    Letter,
    Text,
    Many(Holder, Box<Type>),
    Tuple(Vec<Type>),
    Map(Box<Type>, Box<Type>),
    /// An array, or one value to change. Only its use tells.
    Pointer(Box<Type>),
    /// One of the program's own, or one that is not known.
    Named(String),
}

/// Whether a parameter of this name, after an array, is its length.
pub fn is_length(name: &str) -> bool {
    let name = name.to_lowercase();
    LENGTHS.contains(&&*name) || LENGTHS[1..].iter().any(|word| name.contains(word))
}

impl Type {
    pub fn parse(written: &str) -> Self {
        let words = written.trim_matches(['"', '\'']).split_whitespace();
        let words: Vec<_> = words
            .filter(|word| !["const", "final", "struct", "|", "None"].contains(word))
            .collect();
        let text = words.join(" ");
        let text = text.trim_end_matches(['&', ' ']);
        if let Some(item) = text.strip_suffix("[]").or(text.strip_suffix('*')) {
            return match Self::parse(item) {
                Self::Letter if !item.contains("Character") => Self::Text,
                item if text.ends_with('*') => Self::Pointer(item.into()),
                item => Self::Many(Holder::List, item.into()),
            };
        }
        let (name, inside) = text.split_once(['<', '[']).unwrap_or((text, ""));
        let name = name
            .trim_end_matches('.')
            .rsplit([':', '.'])
            .next()
            .unwrap_or(name);
        let arguments = arguments(inside.strip_suffix(['>', ']']).unwrap_or_default());
        let is_among = |names: &str| {
            names
                .split(' ')
                .any(|own| name.split(' ').any(|word| word == own))
        };
        let boxed = |written: &str| Box::new(Self::parse(written));
        match (name, &arguments[..]) {
            _ if is_among("float double Float Double") => Self::Decimal,
            _ if is_among("char Character") => Self::Letter,
            _ if is_among(WHOLE) => Self::Whole,
            _ if is_among("bool boolean Boolean _Bool") => Self::Truth,
            _ if is_among("str string String string_view") => Self::Text,
            ("Optional", [only]) => Self::parse(only),
            ("tuple" | "Tuple", [item, "..."]) => Self::Many(Holder::Tuple, boxed(item)),
            ("tuple" | "Tuple" | "pair", [_, ..]) => {
                Self::Tuple(arguments.into_iter().map(Self::parse).collect())
            }
            ("set" | "Set" | "HashSet" | "TreeSet", [item]) => Self::Many(Holder::Set, boxed(item)),
            (_, [item]) if is_among(LISTS) => Self::Many(Holder::List, boxed(item)),
            (_, [key, value]) if name.to_lowercase().contains("map") || name.ends_with("ict") => {
                Self::Map(boxed(key), boxed(value))
            }
            _ => Self::Named(name.to_owned()),
        }
    }

    /// `structs` are those that a dict can stand for.
    pub fn domain(&self, hints: Hints, structs: &[Class]) -> Option<Domain> {
        let inner = Hints {
            is_one_of_many: true,
            ..hints
        };
        let name = hints.name.to_lowercase();
        let item_of = |item: &Self| match item {
            // The items of a list are data, which a function takes as they come.
            Self::Whole | Self::Decimal => Some(Domain::Number(Range::new(
                -20.0,
                20.0,
                usize::from(*item == Self::Decimal),
            ))),
            Self::Many(_, _) => item.domain(inner, structs).map(|mut row| {
                row.length_mut()
                    .into_iter()
                    .for_each(|length| *length = (3, 3));
                row
            }),
            _ => item.domain(inner, structs),
        };
        Some(match self {
            Self::Whole if let Some(range) = Range::of_calendar(&name, &[]) => {
                Domain::Number(range)
            }
            // A store must be small to be filled.
            Self::Whole
                if hints.is_one_of_many
                    && ["capacity", "size", "limit"]
                        .iter()
                        .any(|word| name.contains(word)) =>
            {
                Domain::Number(Range::new(1.0, 4.0, 0))
            }
            Self::Whole => Domain::Number(Range::new(
                0.0,
                if hints.is_one_of_many { 20.0 } else { 100.0 },
                0,
            )),
            Self::Decimal => Domain::Number(Range::new(0.0, 100.0, 1)),
            Self::Truth => infer(&[&Value::Bool(true)], hints)?,
            Self::Letter => infer(
                &[&"a".into()],
                Hints {
                    is_one_of_many: false,
                    ..hints
                },
            )?,
            Self::Text if is_name(&name) => Domain::Choice(NAMES.map(Value::from).into()),
            Self::Text
                if !hints.is_one_of_many && SENTENCES.iter().any(|word| name.contains(word)) =>
            {
                words(hints)
            }
            Self::Text => infer(&[&"grape".into()], hints)?,
            Self::Many(holder, item) => {
                let is_grid = matches!(**item, Self::Many(..));
                Domain::collection(
                    holder.clone(),
                    item_of(item)?,
                    if is_grid { (1, 4) } else { (0, 8) },
                )
            }
            Self::Tuple(parts) => Domain::Record(
                Holder::Tuple,
                parts
                    .iter()
                    .map(|it| it.domain(inner, structs))
                    .collect::<Option<_>>()?,
            ),
            Self::Map(key, value) => Domain::Map {
                key: key.domain(inner, structs)?.into(),
                value: value.domain(inner, structs)?.into(),
                length: (0, 4),
            },
            Self::Pointer(target) => target
                .domain(hints, structs)
                .filter(|it| matches!(it, Domain::Fields(_)))?,
            Self::Named(name) => {
                let class = structs
                    .iter()
                    .find(|class| class.name == *name && !class.fields.is_empty())?;
                let field = |field: &crate::language::syntax::Parameter| {
                    let hints = Hints {
                        name: &field.name,
                        ..inner
                    };
                    Some((
                        Value::from(&*field.name),
                        Self::parse(field.written_type.as_ref()?).domain(hints, &[])?,
                    ))
                };
                Domain::Fields(class.fields.iter().map(field).collect::<Option<_>>()?)
            }
        })
    }
}

/// Split at the commas outside brackets.
fn arguments(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let parts = text.split(|letter| {
        depth += i32::from("<[".contains(letter)) - i32::from(">]".contains(letter));
        letter == ',' && depth == 0
    });
    parts
        .map(str::trim)
        .filter(|part| !part.is_empty())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_type_gives_the_same_domain_in_every_language() {
        let formula = |written| {
            Some(
                Type::parse(written)
                    .domain(Hints::default(), &[])?
                    .formula(),
            )
        };
        for list in [
            "list[int]",
            "List<Integer>",
            "const std::vector<int>&",
            "int[]",
            "Array.<number>",
            "Optional[List[int]]",
        ] {
            assert_eq!(
                formula(list).unwrap(),
                "any_list(any_int(-20, 20), 0, 8)",
                "{list}"
            );
        }
        assert_eq!(formula("const char*").unwrap(), "any_text(0, 8)");
        assert_eq!(formula("unsigned long").unwrap(), "any_int(0, 100)");
        assert!(
            formula("Map<String, List<Double>>")
                .unwrap()
                .starts_with("any_dict(choice(")
        );
        let month = Hints {
            name: "month",
            ..Hints::default()
        };
        assert_eq!(
            Type::Whole.domain(month, &[]).unwrap().formula(),
            "any_int(1, 12)"
        );
        for unknown in ["list", "int*", "Scanner", "T"] {
            assert_eq!(formula(unknown), None, "{unknown}");
        }
    }
}
