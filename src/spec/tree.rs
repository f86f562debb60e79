//! Reading and changing a spec's tree, for the commands that write specs.

use serde_json::Value;

use super::node::{self, Node};

impl From<Value> for Node {
    fn from(value: Value) -> Self {
        match value {
            Value::Array(items) => Self::List(items.into_iter().map(Self::from).collect()),
            Value::Object(entries) => Self::Map(
                entries
                    .into_iter()
                    .map(|(key, value)| (key.as_str().into(), value.into()))
                    .collect(),
            ),
            Value::String(text) => Self::text(&text),
            value => Self::Scalar {
                spelling: value.to_string(),
                value,
            },
        }
    }
}

impl From<bool> for Node {
    fn from(flag: bool) -> Self {
        Value::from(flag).into()
    }
}

impl Node {
    pub fn parse(yaml: &str) -> Result<Self, String> {
        node::parse(yaml).map_err(|mistake| mistake.message)
    }

    pub fn text(text: &str) -> Self {
        Self::Scalar {
            spelling: text.to_owned(),
            value: text.into(),
        }
    }

    pub fn map<'k>(entries: impl IntoIterator<Item = (&'k str, Self)>) -> Self {
        Self::Map(
            entries
                .into_iter()
                .map(|(key, value)| (key.into(), value))
                .collect(),
        )
    }

    pub fn spelling(&self) -> Option<&str> {
        if let Self::Scalar { spelling, .. } = self {
            Some(spelling)
        } else {
            None
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        if let Self::Map(entries) = self {
            entries.get(key)
        } else {
            None
        }
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        if let Self::Map(entries) = self {
            entries.get_mut(key)
        } else {
            None
        }
    }

    /// The list under this key. A lone value is a list of one.
    pub fn list(&self, key: &str) -> &[Self] {
        match self.get(key) {
            Some(Self::List(items)) => items,
            lone => lone.map(std::slice::from_ref).unwrap_or_default(),
        }
    }

    pub fn list_mut(&mut self, key: &str) -> &mut [Self] {
        match self.get_mut(key) {
            Some(Self::List(items)) => items,
            lone => lone.map(std::slice::from_mut).unwrap_or_default(),
        }
    }

    pub fn with(mut self, key: &str, value: Self) -> Self {
        if let Self::Map(entries) = &mut self {
            entries.insert(key.into(), value);
        }
        self
    }

    /// A map with the other's entries after its own.
    pub fn followed_by(self, other: Self) -> Self {
        match (self, other) {
            (Self::Map(own), Self::Map(more)) => Self::Map(own.into_iter().chain(more).collect()),
            (own, _) => own,
        }
    }

    pub fn without(mut self, keys: &[&str]) -> Self {
        if let Self::Map(entries) = &mut self {
            entries.retain(|key, _| !keys.contains(&key.as_str()));
        }
        self
    }

    /// The text under this key, at any depth.
    pub fn values_of(&self, key: &str) -> Vec<String> {
        let below: Vec<_> = match self {
            Self::Scalar { .. } => Vec::new(),
            Self::List(items) => items.iter().collect(),
            Self::Map(entries) => entries.values().collect(),
        };
        let own = self.get(key).and_then(Self::spelling).map(str::to_owned);
        own.into_iter()
            .chain(below.into_iter().flat_map(|node| node.values_of(key)))
            .collect()
    }
}
