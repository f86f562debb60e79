//! YAML as a tree that keeps each scalar's spelling, so that `1.50` and `01234` are typed as written.

use std::cell::Cell;
use std::fmt;

use indexmap::IndexMap;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::mistake::{At, Mistake, Spot, Turning};

/// Aliases multiply what a small file holds; each value costs this much plus its length.
const NODE_COST: usize = 32;
const MOST_EXPANDED_BYTES: usize = 8 << 20;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Node {
    Scalar { spelling: String, value: Value },
    List(Vec<Node>),
    Map(IndexMap<String, Node>),
}

impl Node {
    pub fn to_json(&self) -> Value {
        match self {
            Self::Scalar { value, .. } => value.clone(),
            Self::List(items) => items.iter().map(Self::to_json).collect(),
            Self::Map(entries) => entries.iter().map(|(key, node)| (key.clone(), node.to_json())).collect(),
        }
    }
}

pub fn parse(source: &str) -> Result<Node, Mistake> {
    refuse_deep_brackets(source)?;
    let reader = || serde_yaml::Deserializer::from_str(source);
    let mut tree = Shape(&Cell::new(0)).deserialize(reader()).map_err(|error| explain(&error, source))?;
    if !matches!(tree, Node::Scalar { .. }) {
        Spelling(&mut tree).deserialize(reader()).map_err(|error| explain(&error, source))?;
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
        open = if matches!(bracket, "[" | "{") { open + 1 } else { open.saturating_sub(1) };
        if open == SUSPICIOUS {
            open = 0;
            let head = Shape(&Cell::new(0)).deserialize(serde_yaml::Deserializer::from_str(&source[..at]));
            if let Some(error) = head.err().filter(|error| error.to_string().contains("limit exceeded")) {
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
    let (line, column) = error.location().map_or((1, 1), |place| (place.line(), place.column()));
    let text = source.lines().nth(line.saturating_sub(1)).unwrap_or_default();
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
    } else if text.contains("${") && message.contains("expected ','") {
        "inside { } or [ ], put quotes around text that holds `${`, as in {type: \"${x}\"}"
    } else if message.contains("mapping values are not allowed") && text.matches(':').count() > 1 {
        "put quotes around text that holds a colon, as in expect: \"Enter name:\""
    } else if message.contains("escape") {
        "use single quotes around text that holds a backslash"
    } else {
        "check the indentation, and put quotes around text that holds a colon or starts with a symbol"
    };
    Mistake::new(Spot::Position(line, column), format!("this is not valid YAML: {message}"), help)
}

/// The first pass: structure and types. Refuses duplicate keys and alias floods.
#[derive(Clone, Copy)]
struct Shape<'a>(&'a Cell<usize>);

impl Shape<'_> {
    fn spend<E: de::Error>(self, bytes: usize) -> Result<(), E> {
        self.0.set(self.0.get() + NODE_COST + bytes);
        if self.0.get() > MOST_EXPANDED_BYTES {
            return Err(E::custom("with its aliases written out, the file would pass 8 MB"));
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
        std::iter::from_fn(|| list.next_element_seed(self).transpose()).collect::<Result<_, _>>().map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let mut entries = IndexMap::new();
        self.spend(0)?;
        while let Some(key) = map.next_key_seed(NewKey(&entries))? {
            self.spend(key.len())?;
            entries.insert(key, map.next_value_seed(self)?);
        }
        Ok(Node::Map(entries))
    }
}

struct NewKey<'a>(&'a IndexMap<String, Node>);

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
        if self.0.contains_key(key) { Err(E::custom(format!("`{key}` is given twice"))) } else { Ok(key.to_owned()) }
    }
}

/// The second pass: now that the shape is known, each scalar can be asked for as text.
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
        let Node::List(items) = self.0 else { return Ok(()) };
        items.iter_mut().try_for_each(|item| list.next_element_seed(Spelling(item)).map(drop))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Node::Map(entries) = self.0 else { return Ok(()) };
        entries.values_mut().try_for_each(|value| {
            map.next_key::<IgnoredAny>()?;
            map.next_value_seed(Spelling(value))
        })
    }
}

/// The line and column of a value or its key. The YAML reader gives places only with errors, so we provoke one there.
pub fn locate(source: &str, at: &At, key: bool) -> (usize, usize) {
    let stop = Seek { rest: &at.0, key }.deserialize(serde_yaml::Deserializer::from_str(source));
    stop.err().and_then(|error| error.location()).map_or((1, 1), |place| (place.line(), place.column()))
}

#[derive(Clone, Copy)]
struct Seek<'a> {
    rest: &'a [Turning],
    key: bool,
}

impl<'de> DeserializeSeed<'de> for Seek<'_> {
    type Value = ();
    fn deserialize<D: de::Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Seek<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the place")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        if let [Turning::Index(index), rest @ ..] = self.rest {
            for _ in 0..*index {
                list.next_element::<IgnoredAny>()?;
            }
            list.next_element_seed(Seek { rest, ..self })?;
        }
        Err(de::Error::custom("here"))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        if let [Turning::Key(wanted), rest @ ..] = self.rest {
            let stop_at = (self.key && rest.is_empty()).then(|| (wanted.clone(), Node::List(Vec::new())));
            let stop_at = stop_at.into_iter().collect();
            while let Some(key) = map.next_key_seed(NewKey(&stop_at))? {
                if key == *wanted {
                    map.next_value_seed(Seek { rest, ..self })?;
                } else {
                    map.next_value::<IgnoredAny>()?;
                }
            }
        }
        Err(de::Error::custom("here"))
    }
}
