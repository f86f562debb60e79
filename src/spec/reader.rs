//! Fills the types of [`super::syntax`] from the YAML tree. It notes each mistake and goes on, so one run shows them all.

use std::cell::RefCell;

use indexmap::IndexMap;
use serde::de::value::{Error, MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};
use serde_json::Value;

use super::mistake::{At, Mistake, Spot, suggestion};
use super::node::Node;

/// A struct with a field of this name receives its own place in it.
const PLACE_FIELD: &str = "$at";
/// A newtype of this name receives the tree itself.
const TREE_TYPE: &str = "Literal";

pub fn read<T: DeserializeOwned>(
    node: &Node,
    at: At,
    mistakes: &RefCell<Vec<Mistake>>,
) -> Option<T> {
    T::deserialize(Reader {
        node: Some(node),
        at: at.clone(),
        mistakes,
    })
    .map_err(|error| {
        mistakes
            .borrow_mut()
            .push(Mistake::new(at, error.to_string(), ""))
    })
    .ok()
}

/// The keys that a struct of `syntax` takes.
pub fn keys_of<T: DeserializeOwned>() -> &'static [&'static str] {
    let mut keys = KeyLister(&[]);
    // The lister fails on purpose, once it has been told the keys.
    let _ = T::deserialize(&mut keys);
    keys.0
}

struct KeyLister(&'static [&'static str]);

impl<'de> Deserializer<'de> for &mut KeyLister {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(de::Error::custom("only the keys are wanted"))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.0 = keys;
        self.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct newtype_struct
        seq tuple tuple_struct map enum identifier ignored_any
    }
}

/// `at` is the place of the key's value, `node`.
pub fn unknown_key(key: &str, node: &Node, at: At, known: &[&str]) -> Mistake {
    let help = match node.spelling() {
        Some("") if crate::text::closest(key, known.iter().copied()).is_none() => {
            "inside { }, a comma ends the text before it: put quotes around that text".to_owned()
        }
        _ => suggestion(key, known.iter().copied()),
    };
    Mistake::new(Spot::Key(at), format!("unknown key `{key}`"), help)
}

struct Reader<'a> {
    /// `None` stands for the place field.
    node: Option<&'a Node>,
    at: At,
    mistakes: &'a RefCell<Vec<Mistake>>,
}

impl<'a> Reader<'a> {
    fn child(&self, node: &'a Node, at: At) -> Self {
        Self {
            node: Some(node),
            at,
            mistakes: self.mistakes,
        }
    }

    fn complain(&self, wanted: &str, help: &str) {
        let found = match self.node {
            Some(Node::Scalar { spelling, .. }) if spelling.is_empty() => "nothing".to_owned(),
            Some(Node::Scalar { spelling, .. }) => format!("`{spelling}`"),
            Some(Node::List(_)) => "a list".to_owned(),
            _ => "keys and values".to_owned(),
        };
        self.mistakes.borrow_mut().push(Mistake::new(
            self.at.clone(),
            format!("expected {wanted}, but found {found}"),
            help,
        ));
    }

    fn spelling(&self) -> Option<&'a str> {
        match self.node {
            Some(Node::Scalar { spelling, .. }) => Some(spelling),
            _ => None,
        }
    }

    fn entries(&self, help: &str) -> Vec<(&'a str, Self)> {
        let Some(Node::Map(entries)) = self.node else {
            self.complain("keys and values", help);
            return Vec::new();
        };
        entries
            .iter()
            .map(|(key, node)| (key.as_str(), self.child(node, self.at.key(key))))
            .collect()
    }
}

fn as_json(value: impl serde::Serialize) -> Result<Value, Error> {
    serde_json::to_value(value).map_err(de::Error::custom)
}

impl<'de> IntoDeserializer<'de, Error> for Reader<'_> {
    type Deserializer = Self;
    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.spelling() {
            Some(text) => visitor.visit_str(text),
            None => {
                self.complain(
                    "text",
                    "put quotes around text that holds a colon or starts with [ or {",
                );
                visitor.visit_str("?")
            }
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let flag = self.spelling().and_then(flag);
        if flag.is_none() {
            self.complain("true or false", "");
        }
        visitor.visit_bool(flag.unwrap_or_default())
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let number = self.spelling().and_then(|text| text.parse().ok());
        if number.is_none() {
            self.complain("a whole number", "");
        }
        visitor.visit_u32(number.unwrap_or(1))
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let number = self
            .spelling()
            .and_then(|text| text.parse().ok())
            .filter(|number: &f64| number.is_finite());
        if number.is_none() {
            self.complain(
                "a number",
                "write it with a decimal point and no unit, such as 2.5",
            );
        }
        visitor.visit_f64(number.unwrap_or(1.0))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        let whole = match self.node {
            None => as_json(&self.at.0)?,
            Some(node) if name == TREE_TYPE => as_json(node)?,
            Some(_) => return visitor.visit_newtype_struct(self),
        };
        visitor
            .visit_newtype_struct(whole)
            .map_err(de::Error::custom)
    }

    /// A lone value is a list of one.
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let items = match self.node {
            Some(Node::List(items)) => items
                .iter()
                .enumerate()
                .map(|(index, item)| self.child(item, self.at.index(index)))
                .collect(),
            _ => vec![self],
        };
        visitor.visit_seq(SeqDeserializer::new(items.into_iter()))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(MapDeserializer::new(
            self.entries("write them as name: value").into_iter(),
        ))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let names: Vec<_> = fields
            .iter()
            .copied()
            .filter(|field| *field != PLACE_FIELD)
            .collect();
        let mut entries = IndexMap::new();
        for (key, value) in self.entries(&format!(
            "write key: value, with one of: {}",
            names.join(", ")
        )) {
            if names.contains(&key) {
                entries.insert(key, value);
            } else if let Some(node) = value.node {
                self.mistakes
                    .borrow_mut()
                    .push(unknown_key(key, node, value.at, &names));
            }
        }
        if fields.contains(&PLACE_FIELD) {
            entries.insert(PLACE_FIELD, Reader { node: None, ..self });
        }
        visitor.visit_map(MapDeserializer::new(entries.into_iter()))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let text = self.spelling().unwrap_or_default();
        let variant = variants
            .iter()
            .find(|variant| variant.eq_ignore_ascii_case(text));
        if variant.is_none() {
            self.complain(
                &format!("`{}`", variants.join("` or `")),
                &suggestion(text, variants.iter().copied()),
            );
        }
        visitor.visit_enum(
            variant
                .or(variants.first())
                .copied()
                .unwrap_or_default()
                .into_deserializer(),
        )
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u64 f32 char str string bytes byte_buf unit unit_struct tuple tuple_struct identifier ignored_any
    }
}

/// `true` or `false`, in any of the spellings that YAML has had.
pub fn flag(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}
