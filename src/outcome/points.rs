//! Points as integer hundredths, so that sums are exact.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Sub};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Points(i64);

impl Points {
    pub const ZERO: Self = Self(0);
    const MOST: f64 = 1e6;

    pub fn from_f64(points: f64) -> Result<Self, String> {
        let hundredths = points * 100.0;
        if !(0.0..=Self::MOST).contains(&points) {
            Err(format!(
                "points go from 0 to {}, and {points} is outside that",
                Self::MOST
            ))
        } else if (hundredths - hundredths.round()).abs() > 1e-6 {
            Err(format!(
                "points have at most two decimals, and {points} has more"
            ))
        } else {
            Ok(Self(hundredths.round() as i64))
        }
    }

    pub fn as_f64(self) -> f64 {
        self.0 as f64 / 100.0
    }

    /// The share `passed / all` of these points. A failure never rounds up to full marks.
    pub fn share(self, passed: u64, all: u64) -> Self {
        if passed >= all {
            return self;
        }
        Self(self.scaled(passed, all).0.min(self.0 - 1).max(0))
    }

    /// These points times `over / under`, to the nearest hundredth.
    pub fn scaled(self, over: u64, under: u64) -> Self {
        let (over, under) = (i128::from(over), i128::from(under));
        Self(
            ((2 * i128::from(self.0) * over + under) / (2 * under))
                .try_into()
                .unwrap_or(i64::MAX),
        )
    }
}

impl Add for Points {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Points {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Sum for Points {
    fn sum<I: Iterator<Item = Self>>(points: I) -> Self {
        points.fold(Self::ZERO, Add::add)
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.as_f64().to_string())
    }
}

impl FromStr for Points {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        let number = text
            .trim()
            .parse()
            .map_err(|_| format!("`{text}` is not a number of points, such as 8 or 7.5"))?;
        Self::from_f64(number)
    }
}

impl Serialize for Points {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if self.0 % 100 == 0 {
            to.serialize_i64(self.0 / 100)
        } else {
            to.serialize_f64(self.as_f64())
        }
    }
}

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Ok(Self((f64::deserialize(from)? * 100.0).round() as i64))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn points(text: &str) -> Points {
        text.parse().unwrap()
    }

    #[test]
    fn shares_round_to_the_nearest_hundredth() {
        assert_eq!(points("10").share(1, 3), points("3.33"));
        assert_eq!(points("10").share(2, 3), points("6.67"));
        assert_eq!(points("10").share(0, 3), Points::ZERO);
    }

    #[test]
    fn a_failure_never_rounds_up_to_full_marks() {
        assert_eq!(points("1").share(999, 1000), points("0.99"));
    }

    proptest! {
        #![proptest_config(crate::fuzzing::seeded())]

        #[test]
        fn a_share_grows_with_what_passed_and_is_full_only_for_all(hundredths in 1..100_000i64, passed in 0..2_000u64, failed in 1..2_000u64) {
            let (full, all) = (Points(hundredths), passed + failed);
            let share = full.share(passed, all);
            prop_assert!(Points::ZERO <= share && share < full && share <= full.share(passed + 1, all));
            prop_assert!((share.as_f64() - full.as_f64() * passed as f64 / all as f64).abs() < 0.0101);
            prop_assert_eq!(full.share(all, all), full);
        }

        #[test]
        fn sums_are_exact_in_text_and_json(items in prop::collection::vec(0..1_000_000i64, 0..50)) {
            let written = items.iter().map(|item| points(&format!("{}.{:02}", item / 100, item % 100)));
            let total: Points = written.sum();
            prop_assert_eq!(total, Points(items.iter().sum()));
            prop_assert_eq!(points(&total.to_string()), total);
            prop_assert_eq!(serde_json::from_str::<Points>(&serde_json::to_string(&total).unwrap()).unwrap(), total);
        }
    }

    #[test]
    fn odd_amounts_are_refused() {
        for text in ["-1", "1.234", "NaN", "inf", "ten"] {
            assert!(text.parse::<Points>().is_err(), "{text}");
        }
    }
}
