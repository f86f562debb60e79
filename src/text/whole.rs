//! Compares all of an output by a fixed rule, as other graders do. Nothing here is matched loosely.

use std::sync::LazyLock;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use regex::Regex;

/// How far off a decimal of `numbers` may be, as a share of itself. It is VPL's figure.
const DECIMAL_ERROR: f64 = 0.0001;

#[derive(Debug, Clone, PartialEq)]
pub enum Rule {
    /// Character for character.
    Text {
        trim: bool,
    },
    /// Runs of letters and digits, in any case.
    Words,
    Numbers,
    /// What white space separates.
    Tokens(Tokens),
    Regex {
        trim: bool,
    },
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Tokens {
    pub case_sensitive: bool,
    pub space_sensitive: bool,
    pub tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
}

/// Where in the output the expected text must be.
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Extent {
    #[default]
    Whole,
    End,
    Anywhere,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Comparison {
    pub rule: Rule,
    pub extent: Extent,
}

impl Comparison {
    /// The error is that of a regular expression which is invalid, or takes too long.
    pub fn accepts(&self, expected: &str, output: &str) -> Result<bool, String> {
        Ok(match &self.rule {
            Rule::Text { trim } => {
                let (expected, output) = (trimmed(expected, *trim), trimmed(output, *trim));
                let fits = |output: &str| match self.extent {
                    Extent::Whole => output == expected,
                    Extent::End => output.ends_with(expected),
                    Extent::Anywhere => output.contains(expected),
                };
                let has_free_newline = !expected.is_empty() && !expected.ends_with('\n');
                fits(output) || has_free_newline && output.strip_suffix('\n').is_some_and(fits)
            }
            Rule::Regex { trim } => fancy_regex::Regex::new(expected)
                .and_then(|regex| regex.is_match(trimmed(output, *trim)))
                .map_err(|error| error.to_string())?,
            rule => {
                let (expected, output) = (rule.units(expected), rule.units(output));
                let Some(spare) = output.len().checked_sub(expected.len()) else {
                    return Ok(false);
                };
                let fits_at = |start| rule.first_mismatch(&expected, &output[start..]).is_none();
                match self.extent {
                    Extent::Whole => spare == 0 && fits_at(0),
                    Extent::End => fits_at(spare),
                    Extent::Anywhere => (0..=spare).any(fits_at),
                }
            }
        })
    }

    /// Whether it takes any output, as when the last words must be none.
    pub fn is_vacuous(&self, expected: &str) -> bool {
        match &self.rule {
            Rule::Regex { .. } => expected.is_empty(),
            _ if self.extent == Extent::Whole => false,
            Rule::Text { trim } => trimmed(expected, *trim).is_empty(),
            rule => rule.units(expected).is_empty(),
        }
    }
}

impl Rule {
    /// The parts of a text that are compared one by one.
    pub fn units<'t>(&self, text: &'t str) -> Vec<&'t str> {
        static PATTERNS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
            [
                r"[[:alnum:][:^ascii:]]+",
                r"[-+.0-9][-+.0-9eE]*",
                r"[[:^space:]]+",
                r"[[:^space:]]+|[[:space:]]+",
            ]
            .map(|pattern| Regex::new(pattern).expect("a valid pattern"))
        });
        let [word, number, token, token_or_space] = &*PATTERNS;
        let all = |pattern: &'static Regex| pattern.find_iter(text).map(|found| found.as_str());
        match self {
            Self::Text { trim } | Self::Regex { trim } => {
                trimmed(text, *trim).split('\n').collect()
            }
            Self::Words => all(word).collect(),
            Self::Numbers => all(number).filter(|unit| is_number(unit)).collect(),
            Self::Tokens(tokens) if tokens.space_sensitive => all(token_or_space).collect(),
            Self::Tokens(_) => all(token).collect(),
        }
    }

    /// The index of the first pair of units that differ.
    pub fn first_mismatch(&self, expected: &[&str], printed: &[&str]) -> Option<usize> {
        let differ = |(expected, printed): (&&str, &&str)| !match self {
            Self::Text { .. } | Self::Regex { .. } => expected == printed,
            Self::Words => expected.eq_ignore_ascii_case(printed),
            Self::Numbers => is_same_number(expected, printed),
            Self::Tokens(tokens) => tokens.are_same(expected, printed),
        };
        expected.iter().zip(printed).position(differ)
    }
}

impl Tokens {
    fn are_same(&self, expected: &str, printed: &str) -> bool {
        let finite = |token: &str| token.parse().ok().filter(|it: &f64| it.is_finite());
        let tolerance = |value: f64| {
            let relative = self.relative_tolerance.map(|share| share * value.abs());
            relative.into_iter().chain(self.tolerance).reduce(f64::max)
        };
        match finite(expected).and_then(|value| Some((value, tolerance(value)?))) {
            Some((value, most)) => finite(printed).is_some_and(|it| (it - value).abs() <= most),
            None if self.case_sensitive => expected == printed,
            None => expected.eq_ignore_ascii_case(printed),
        }
    }
}

fn trimmed(text: &str, trim: bool) -> &str {
    if trim { text.trim() } else { text }
}

enum Number {
    Integer(BigInt),
    Decimal(f64),
}

/// Whether `numbers` takes all of this for one number.
pub fn is_number(text: &str) -> bool {
    number(text).is_some()
}

/// As VPL reads one with a C++ stream: what begins a number and breaks off, such as `-` or `3e`, is zero.
fn number(text: &str) -> Option<Number> {
    static FORMS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [
            r"^[-+]?[0-9]*$",
            r"^(?:[-+]\.|[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]*)?)$",
        ]
        .map(|pattern| Regex::new(pattern).expect("a valid pattern"))
    });
    let [integer, decimal] = &*FORMS;
    if integer.is_match(text) {
        return Some(Number::Integer(text.parse().unwrap_or_default()));
    }
    decimal
        .is_match(text)
        .then(|| Number::Decimal(text.parse().unwrap_or_default()))
}

fn is_same_number(expected: &str, printed: &str) -> bool {
    let is_near = |expected: f64, printed: f64| {
        let scale = if expected == 0.0 { 1.0 } else { expected };
        ((expected - printed) / scale).abs() < DECIMAL_ERROR
    };
    match (number(expected), number(printed)) {
        (Some(Number::Integer(expected)), Some(Number::Integer(printed))) => expected == printed,
        (Some(Number::Decimal(expected)), Some(Number::Decimal(printed))) => {
            is_near(expected, printed)
        }
        (Some(Number::Decimal(expected)), Some(Number::Integer(printed))) => {
            printed.to_f64().is_some_and(|it| is_near(expected, it))
        }
        _ => false,
    }
}
