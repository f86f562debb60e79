//! The modes that a game can be in: the built-in ones, and those of a YAML file.

use std::fmt;

use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::{Deserializer, Error, MapAccess, Visitor};

use super::error::brief;
use super::{GameError, Rules};

const EXAMPLE: &str = "crazy: {digits: 10, guesses: 12}";
const MOST_BRACKETS: usize = 5_000;

/// [`Rules`] by name. The default holds the built-in modes, [`Rules::names`].
#[derive(Debug, Clone, PartialEq)]
pub struct Modes(IndexMap<String, Rules>);

impl Default for Modes {
    fn default() -> Self {
        Self(
            Rules::names()
                .iter()
                .filter_map(|&name| Some((name.to_owned(), Rules::named(name)?)))
                .collect(),
        )
    }
}

impl Modes {
    /// The built-in modes and those of `yaml`, which replace any of the same name.
    ///
    /// ```
    /// let modes = gradeline::game::Modes::from_yaml("mega: {digits: 5, guesses: 3}")?;
    /// assert_eq!(modes.rules("mega")?.attempts(), 3);
    /// # Ok::<(), gradeline::game::GameError>(())
    /// ```
    pub fn from_yaml(yaml: &str) -> Result<Self, GameError> {
        let invalid = |problem: String| {
            GameError::InvalidModes(format!(
                "{problem}; write each mode once, as in `{EXAMPLE}`"
            ))
        };
        // The YAML scanner's time grows with the square of the depth.
        if yaml.matches(['[', '{']).count() > MOST_BRACKETS {
            return Err(invalid(format!(
                "it opens more than {MOST_BRACKETS} brackets"
            )));
        }
        let written = serde_yaml::Deserializer::from_str(yaml.trim_start_matches('\u{feff}'))
            .deserialize_map(EachOnce)
            .map_err(|error| invalid(error.to_string()))?;
        if written.is_empty() {
            return Err(invalid("no mode is defined".to_owned()));
        }
        let mut modes = Self::default();
        for (name, Mode { digits, guesses }) in written {
            let rules = Rules::bulls_and_cows(digits, guesses).map_err(|error| {
                GameError::InvalidModes(format!("mode `{}`: {error}", brief(&name)))
            })?;
            modes.0.insert(name, rules);
        }
        Ok(modes)
    }

    /// The rules of the mode with exactly this name.
    pub fn rules(&self, mode: &str) -> Result<&Rules, GameError> {
        let unknown = || GameError::UnknownMode {
            name: brief(mode),
            known: self.0.keys().cloned().collect(),
        };
        self.0.get(mode).ok_or_else(unknown)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "the keys `digits` and `guesses`")]
struct Mode {
    #[serde(deserialize_with = "count")]
    digits: usize,
    #[serde(deserialize_with = "count")]
    guesses: u32,
}

/// Takes `010` and `"10"` too, which YAML calls text, and speaks of no Rust type.
fn count<'de, D: Deserializer<'de>, T: std::str::FromStr>(from: D) -> Result<T, D::Error> {
    let text = String::deserialize(from)?;
    text.parse().map_err(|_| {
        D::Error::custom(format!(
            "`{}` is not a whole number that a mode can use",
            brief(&text)
        ))
    })
}

/// A plain map would keep the last of two modes with one name, silently.
struct EachOnce;

impl<'de> Visitor<'de> for EachOnce {
    type Value = IndexMap<String, Mode>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("modes by name")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut modes = IndexMap::new();
        while let Some((name, mode)) = map.next_entry::<String, Mode>()? {
            if name.trim().is_empty() {
                return Err(A::Error::custom("a mode has no name"));
            }
            if modes.contains_key(&name) {
                return Err(A::Error::custom(format!(
                    "`{}` is defined twice",
                    brief(&name)
                )));
            }
            modes.insert(name, mode);
        }
        Ok(modes)
    }
}
