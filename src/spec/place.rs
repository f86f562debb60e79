//! Finds where in a YAML text a value stands.

use std::fmt;

use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::mistake::{At, Turning};
use super::node::{NewKey, Node};

/// The line and column of a value or its key. The YAML reader gives places only with errors, so we provoke one there.
pub fn locate(source: &str, at: &At, key: bool) -> (usize, usize) {
    let stop = Seek { rest: &at.0, key }.deserialize(serde_yaml::Deserializer::from_str(source));
    stop.err()
        .and_then(|error| error.location())
        .map_or((1, 1), |place| (place.line(), place.column()))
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
            let stop_at = (self.key && rest.is_empty())
                .then(|| (wanted.as_str().into(), Node::List(Vec::new())));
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
