//! YAML as a tree that keeps each scalar's spelling, so that `1.50` and `01234` are typed as written.

use std::cell::Cell;
use std::fmt;

use indexmap::IndexMap;
use indexmap::map::MutableKeys;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::mistake::{Mistake, Spot};
use crate::value;

/// Aliases multiply what a small file holds; each value costs this much plus its length.
const NODE_COST: usize = 32;
const MOST_EXPANDED_BYTES: usize = 8 << 20;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Node {
    Scalar { spelling: String, value: Value },
    List(Vec<Node>),
    Map(#[serde(with = "indexmap::map::serde_seq")] IndexMap<Key, Node>),
}

/// Keys are told apart and looked up by their spelling. `value` tells `1` from `"1"`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Key {
    spelling: String,
    pub value: Value,
}

impl Key {
    pub fn as_str(&self) -> &str {
        &self.spelling
    }

    pub fn to_node(&self) -> Node {
        Node::Scalar {
            spelling: self.spelling.clone(),
            value: self.value.clone(),
        }
    }
}

impl From<&str> for Key {
    fn from(text: &str) -> Self {
        Self {
            spelling: text.to_owned(),
            value: text.into(),
        }
    }
}

impl std::ops::Deref for Key {
    type Target = str;
    fn deref(&self) -> &str {
        &self.spelling
    }
}

impl std::borrow::Borrow<str> for Key {
    fn borrow(&self) -> &str {
        &self.spelling
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.spelling == other.spelling
    }
}

impl Eq for Key {}

impl std::hash::Hash for Key {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.spelling.hash(hasher);
    }
}

impl Node {
    /// With the types that JSON lacks: keys that are not text, huge whole numbers, `.inf` and `.nan`.
    pub fn to_value(&self) -> value::Value {
        use value::Value as Typed;
        match self {
            Self::Scalar { spelling, value } => match value {
                Value::Bool(flag) => Typed::Bool(*flag),
                Value::String(text) => Typed::Text(text.clone()),
                Value::Number(number) => match (number.to_string().parse(), spelling.parse()) {
                    (Ok(whole), _) | (_, Ok(whole)) => Typed::Int(whole),
                    _ => Typed::Float(number.as_f64().unwrap_or_default()),
                },
                _ if spelling.contains('.') => spelling
                    .replace('.', "")
                    .parse()
                    .map_or(Typed::None, Typed::Float),
                _ => Typed::None,
            },
            Self::List(items) => Typed::List(items.iter().map(Self::to_value).collect()),
            Self::Map(entries) => Typed::Map(
                entries
                    .iter()
                    .map(|(key, node)| (key.to_node().to_value(), node.to_value()))
                    .collect(),
            ),
        }
    }
    pub fn to_json(&self) -> Value {
        match self {
            Self::Scalar { value, .. } => value.clone(),
            Self::List(items) => items.iter().map(Self::to_json).collect(),
            Self::Map(entries) => entries
                .iter()
                .map(|(key, node)| (key.to_string(), node.to_json()))
                .collect(),
        }
    }
}

pub fn parse(source: &str) -> Result<Node, Mistake> {
    let mut tree = parse_as_written(source)?;
    straighten_quotes(&mut tree, source);
    Ok(tree)
}

/// An editor may have curled the quotes around a value. Inside straight quotes, curly ones are meant as text.
fn straighten_quotes(node: &mut Node, source: &str) {
    match node {
        Node::Scalar { spelling, .. } => {
            let straightened = |(curls, straight): ([char; 3], char)| {
                let inner = spelling
                    .strip_prefix(curls)?
                    .strip_suffix(curls)
                    .filter(|inner| !inner.contains(curls))?;
                let is_bare = |(at, _): (usize, &str)| {
                    source[..at]
                        .trim_end_matches(' ')
                        .ends_with([':', '-', ',', '['])
                };
                source
                    .match_indices(&**spelling)
                    .all(is_bare)
                    .then_some(())?;
                source
                    .contains(&**spelling)
                    .then(|| parse_as_written(&format!("[{straight}{inner}{straight}]")).ok())?
            };
            if let Some(Node::List(mut one)) = [(['“', '”', '„'], '"'), (['‘', '’', '‚'], '\'')]
                .into_iter()
                .find_map(straightened)
                && one.len() == 1
            {
                *node = one.remove(0);
            }
        }
        Node::List(items) => items
            .iter_mut()
            .for_each(|item| straighten_quotes(item, source)),
        Node::Map(entries) => entries
            .values_mut()
            .for_each(|value| straighten_quotes(value, source)),
    }
}

fn parse_as_written(source: &str) -> Result<Node, Mistake> {
    refuse_deep_brackets(source)?;
    let reader = || serde_yaml::Deserializer::from_str(source);
    let mut tree = Shape(&Cell::new(0))
        .deserialize(reader())
        .map_err(|error| explain(&error, source))?;
    if !matches!(tree, Node::Scalar { .. }) {
        Spelling(&mut tree)
            .deserialize(reader())
            .map_err(|error| explain(&error, source))?;
    }
    merge_keys(&mut tree);
    Ok(tree)
}

/// The YAML scanner's time grows with the square of the depth, and it reads to the end before it complains. So where
/// very many brackets seem open, it is given the text up to there: they may all lie inside strings.
fn refuse_deep_brackets(source: &str) -> Result<(), Mistake> {
    const SUSPICIOUS: usize = 5_000;
    let mut open = 0_usize;
    for (at, bracket) in source.match_indices(['[', '{', ']', '}']) {
        open = if matches!(bracket, "[" | "{") {
            open + 1
        } else {
            open.saturating_sub(1)
        };
        if open == SUSPICIOUS {
            open = 0;
            let head =
                Shape(&Cell::new(0)).deserialize(serde_yaml::Deserializer::from_str(&source[..at]));
            if let Some(error) = head
                .err()
                .filter(|error| error.to_string().contains("limit exceeded"))
            {
                return Err(explain(&error, source));
            }
        }
    }
    Ok(())
}

fn merge_keys(node: &mut Node) {
    match node {
        Node::Scalar { .. } => {}
        Node::List(items) => items.iter_mut().for_each(merge_keys),
        Node::Map(entries) => {
            entries.values_mut().for_each(merge_keys);
            if let Some(Node::Map(shared)) = entries.get("<<").cloned() {
                entries.shift_remove("<<");
                for (key, value) in shared {
                    entries.entry(key).or_insert(value);
                }
            }
        }
    }
}

fn explain(error: &serde_yaml::Error, source: &str) -> Mistake {
    let (line, column) = error
        .location()
        .map_or((1, 1), |place| (place.line(), place.column()));
    let text = source
        .lines()
        .nth(line.saturating_sub(1))
        .unwrap_or_default();
    let whole = error.to_string();
    let message = whole.split(" at line ").next().unwrap_or(&whole);
    let help = if message.contains("is given twice") {
        "keep one of them; to start a new step or check, begin its line with `- `"
    } else if message.contains("aliases") || message.contains("limit exceeded") {
        "use fewer levels of nesting and of aliases"
    } else if message.contains("more than one document") {
        "remove the `---` line that starts a second document"
    } else if text.trim_start_matches(' ').starts_with('\t') {
        "indent with spaces: YAML does not allow tabs"
    } else if text.starts_with("```") {
        "remove the ``` lines around the spec"
    } else if source
        .lines()
        .take(line)
        .skip(line.saturating_sub(2))
        .any(|line| line.contains('\u{a0}'))
    {
        "this line or the one before has a no-break space, as text from a web page may; type its spaces again"
    } else if text.contains(['“', '‘']) {
        "use straight quotes, \" or ', in place of curly ones"
    } else if text.contains("${") && message.contains("expected ','") {
        "inside { } or [ ], put quotes around text that holds `${`, as in {type: \"${x}\"}"
    } else if text.contains('{') && message.contains("expected ','") {
        "inside { }, put quotes around text that holds a comma or a bracket, as in {call: \"f([1, 2])\"}"
    } else if message.contains("mapping values are not allowed") && text.matches(':').count() > 1 {
        "put quotes around text that holds a colon, as in expect: \"Enter name:\""
    } else if message.contains("escape") {
        "use single quotes around text that holds a backslash"
    } else {
        "check the indentation, and put quotes around text that holds a colon or starts with a symbol"
    };
    Mistake::new(
        Spot::Position(line, column),
        format!("this is not valid YAML: {message}"),
        help,
    )
}

/// The first pass: structure and types. Refuses duplicate keys and alias floods.
#[derive(Clone, Copy)]
struct Shape<'a>(&'a Cell<usize>);

impl Shape<'_> {
    fn spend<E: de::Error>(self, bytes: usize) -> Result<(), E> {
        self.0.set(self.0.get() + NODE_COST + bytes);
        if self.0.get() > MOST_EXPANDED_BYTES {
            return Err(E::custom(
                "with its aliases written out, the file would pass 8 MB",
            ));
        }
        Ok(())
    }

    fn scalar<E: de::Error>(self, value: impl Into<Value>) -> Result<Node, E> {
        let value = value.into();
        let spelling = value.as_str().unwrap_or_default().to_owned();
        self.spend(spelling.len())?;
        Ok(Node::Scalar { spelling, value })
    }
}

impl<'de> DeserializeSeed<'de> for Shape<'_> {
    type Value = Node;
    fn deserialize<D: de::Deserializer<'de>>(self, from: D) -> Result<Node, D::Error> {
        from.deserialize_any(self)
    }
}

macro_rules! visit_scalars {
    ($($method:ident($type:ty) as $stored:ty),*) => {$(
        fn $method<E: de::Error>(self, value: $type) -> Result<Node, E> {
            self.scalar(value as $stored)
        }
    )*};
}

impl<'de> Visitor<'de> for Shape<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("text, a list or keys; text that starts with ! needs quotes")
    }

    visit_scalars!(
        visit_bool(bool) as bool,
        visit_i64(i64) as i64,
        visit_u64(u64) as u64,
        visit_f64(f64) as f64,
        visit_i128(i128) as f64,
        visit_u128(u128) as f64,
        visit_str(&str) as &str
    );

    fn visit_unit<E: de::Error>(self) -> Result<Node, E> {
        self.scalar(Value::Null)
    }

    fn visit_none<E: de::Error>(self) -> Result<Node, E> {
        self.scalar(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        self.spend(0)?;
        std::iter::from_fn(|| list.next_element_seed(self).transpose())
            .collect::<Result<_, _>>()
            .map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let mut entries = IndexMap::new();
        self.spend(0)?;
        while let Some(key) = map.next_key_seed(NewKey(&entries))? {
            self.spend(key.len())?;
            entries.insert(Key::from(&*key), map.next_value_seed(self)?);
        }
        Ok(Node::Map(entries))
    }
}

pub(super) struct NewKey<'a>(pub &'a IndexMap<Key, Node>);

impl<'de> DeserializeSeed<'de> for NewKey<'_> {
    type Value = String;
    fn deserialize<D: de::Deserializer<'de>>(self, from: D) -> Result<String, D::Error> {
        from.deserialize_str(self)
    }
}

impl Visitor<'_> for NewKey<'_> {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key; text that starts with { or [ needs quotes")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<String, E> {
        if self.0.contains_key(key) {
            Err(E::custom(format!("`{key}` is given twice")))
        } else {
            Ok(key.to_owned())
        }
    }
}

/// The second pass: now that the shape is known, each scalar can be asked for as text, and each key for its type.
struct Spelling<'a>(&'a mut Node);

impl<'de> DeserializeSeed<'de> for Spelling<'_> {
    type Value = ();
    fn deserialize<D: de::Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        match self.0 {
            Node::Scalar { spelling, .. } => String::deserialize(from).map(|text| *spelling = text),
            _ => from.deserialize_any(self),
        }
    }
}

impl<'de> Visitor<'de> for Spelling<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("what the first pass saw")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let Node::List(items) = self.0 else {
            return Ok(());
        };
        items
            .iter_mut()
            .try_for_each(|item| list.next_element_seed(Spelling(item)).map(drop))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Node::Map(entries) = self.0 else {
            return Ok(());
        };
        entries.iter_mut2().try_for_each(|(key, value)| {
            if let Some(Node::Scalar { value, .. }) = map.next_key_seed(Shape(&Cell::new(0)))? {
                key.value = value;
            }
            map.next_value_seed(Spelling(value))
        })
    }
}
