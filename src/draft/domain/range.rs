//! The numbers that an assignment allows in one place.

use num_traits::ToPrimitive;

use crate::text::words;
use crate::value::Value;

const LEAST_HIGH: f64 = 50.0;
const MOST_DECIMALS: usize = 3;
/// Well within an `int`.
const LARGEST: f64 = 1e9;

/// Each part of a date or a time: its lowest and its highest draw, and its highest example. The first row that fits counts.
const CALENDAR: [(&str, f64, f64, f64); 7] = [
    ("year", 1900.0, 2100.0, 2100.0),
    ("year", 1600.0, 2400.0, 2400.0),
    ("month", 1.0, 12.0, 12.0),
    ("weekday", 1.0, 7.0, 7.0),
    ("weekday", 0.0, 6.0, 6.0),
    // Not every month has a 29th.
    ("day", 1.0, 28.0, 31.0),
    ("hour", 0.0, 23.0, 24.0),
];
/// With one of these a number is a duration or a rate, as in `Hours per day`.
const AMOUNTS: [&str; 11] = [
    "years", "months", "weeks", "days", "hours", "minutes", "per", "each", "every", "many", "much",
];

#[derive(Debug, Clone, PartialEq)]
pub struct Range {
    pub low: f64,
    pub high: f64,
    pub decimals: usize,
    /// Larger numbers are not allowed. Otherwise `high` is only how far the draws go.
    pub is_capped: bool,
    /// It is written with zeros in front, to this many digits.
    pub width: usize,
}

/// Also of a text that is one, as what is typed is text.
pub fn number(value: &Value) -> Option<f64> {
    match value {
        Value::Int(number) => number.to_f64(),
        Value::Float(number) | Value::Single(number) => Some(*number),
        Value::Text(text)
            if text.ends_with(|last: char| last.is_ascii_digit())
                && !text.contains(['e', 'E', '+']) =>
        {
            text.parse().ok()
        }
        _ => None,
    }
}

/// The least of 10, 20, 50, 100, 200 and so on that is at least this.
pub fn round_up(least: f64) -> f64 {
    let steps = (1..10).flat_map(|power| [1.0, 2.0, 5.0].map(|step| step * 10_f64.powi(power)));
    steps
        .take_while(|step| *step < LARGEST)
        .find(|step| *step >= least)
        .unwrap_or(LARGEST)
}

impl Range {
    pub fn new(low: f64, high: f64, decimals: usize) -> Self {
        Self {
            low,
            high,
            decimals,
            is_capped: false,
            width: 0,
        }
    }

    /// Of the examples' sign and size.
    pub fn around(examples: &[&Value]) -> Option<Self> {
        let numbers: Vec<_> = examples
            .iter()
            .map(|it| number(it))
            .collect::<Option<_>>()?;
        let least = numbers.iter().copied().reduce(f64::min)?;
        let most = numbers.iter().map(|it| it.abs()).reduce(f64::max)?;
        let decimals = |example: &&Value| {
            example
                .unquoted()
                .split_once('.')
                .map_or(0, |(_, digits)| digits.len())
        };
        let decimals = examples.iter().map(decimals).max()?.min(MOST_DECIMALS);
        // Marks and percentages end at a power of ten.
        let high = round_up(most * 1.5).min(10_f64.powf(most.max(10.0).log10().ceil()));
        let low = if least < 0.0 { -high } else { 0.0 };
        // A year is known by its size, whatever its name.
        Some(Self::of_calendar("year", examples).unwrap_or(Self::new(low, high, decimals)))
    }

    /// For a number that stands alone. Small examples do not show that faults hide at 25 or 49, but its name may set an end.
    pub fn alone(examples: &[&Value], name: &str) -> Option<Self> {
        Self::of_calendar(name, examples).or_else(|| {
            let around = Self::around(examples)?;
            let high = around.high.max(LEAST_HIGH);
            let low = if around.low < 0.0 { -high } else { around.low };
            Some(Self {
                low,
                high,
                ..around
            })
        })
    }

    /// For the part of a date or a time that a name or a prompt speaks of first, if each example can be one.
    pub fn of_calendar(name: &str, examples: &[&Value]) -> Option<Self> {
        let words = words(name);
        if words.iter().any(|word| AMOUNTS.contains(&&**word)) {
            return None;
        }
        let is_part = |word: &&String| CALENDAR.iter().any(|(part, ..)| part == word);
        let named = words.iter().find(is_part)?;
        let (_, low, high, _) = CALENDAR.into_iter().find(|(part, low, _, most)| {
            let fits = |example: &&Value| {
                !example.unquoted().contains('.')
                    && number(example).is_some_and(|it| (low..=most).contains(&&it))
            };
            part == named && examples.iter().all(fits)
        })?;
        Some(Self::new(low, high, 0))
    }

    pub fn formula(&self) -> String {
        self.formula_from(&self.low.to_string())
    }

    /// `low` is an expression.
    pub fn formula_from(&self, low: &str) -> String {
        let Self {
            high,
            decimals,
            width,
            ..
        } = self;
        match (decimals, width) {
            (0, 0) => format!("any_int({low}, {high})"),
            (0, _) => format!("'%0{width}d' | format(any_int({low}, {high}))"),
            _ => format!("any_float({low}, {high}, {decimals})"),
        }
    }

    pub fn admits(&self, number: f64) -> bool {
        let is_open_below = self.low < 0.0 && !self.is_capped;
        (number >= self.low || is_open_below)
            && (number <= self.high || !self.is_capped)
            && (self.decimals > 0 || number.fract() == 0.0)
    }

    pub fn stretch(&mut self, number: f64) {
        if number > self.high && !self.is_capped {
            self.high = round_up(number * 1.1);
        }
        if number < self.low && self.admits(number) {
            self.low = -round_up(-number * 1.1);
        }
    }

    /// Those that a solution may need in its place, if it fails on some of this one.
    pub fn narrowings(&self) -> Vec<Self> {
        let lows = [0.0, 1.0, 2.0]
            .into_iter()
            .filter(|low| (self.low + 0.01..self.high).contains(low));
        let tenth = self.high / 10.0;
        let highs = [
            5.0,
            8.0,
            10.0,
            12.0,
            20.0,
            30.0,
            50.0,
            100.0,
            1000.0,
            round_up(tenth),
            round_up(tenth * 4.0),
        ];
        let highs = highs
            .into_iter()
            .filter(|high| (self.low + 1.0..self.high).contains(high));
        let capped = |high: f64| Self {
            low: self.low.max(-high),
            high,
            is_capped: true,
            ..*self
        };
        lows.map(|low| Self { low, ..*self })
            .chain(highs.map(capped))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn alone(name: &str, example: &str) -> (f64, f64) {
        let range = Range::alone(&[&example.into()], name).unwrap();
        (range.low, range.high)
    }

    #[test]
    fn a_part_of_a_date_keeps_to_its_usual_range() {
        assert_eq!(alone("hour", "9"), (0.0, 23.0));
        assert_eq!(alone("Day of the month:", "31"), (1.0, 28.0));
        assert_eq!(alone("weekday", "0"), (0.0, 6.0));
    }

    #[test]
    fn a_year_has_one_range_by_name_and_by_size() {
        let named = Range::of_calendar("year", &[]).unwrap();
        for name in ["year", "n"] {
            assert_eq!(alone(name, "1996"), (named.low, named.high));
            assert_eq!(alone(name, "1700"), (1600.0, 2400.0));
        }
    }

    #[test]
    fn a_duration_or_a_rate_is_no_date() {
        for name in [
            "hours",
            "days",
            "Hours per day:",
            "Pay per hour:",
            "Days in the month:",
        ] {
            assert_eq!(Range::of_calendar(name, &[]), None, "{name}");
            assert_eq!(alone(name, "8"), (0.0, 50.0), "{name}");
        }
    }

    #[test]
    fn an_example_that_cannot_be_a_date_outweighs_the_name() {
        assert_eq!(alone("year", "3"), (0.0, 50.0));
        assert_eq!(alone("month", "36"), (0.0, 100.0));
        assert_eq!(alone("hour", "7.5"), (0.0, 50.0));
    }
}
