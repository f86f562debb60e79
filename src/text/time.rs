//! Dates and times as people, spreadsheets and LMSs write them.

use std::sync::LazyLock;

use jiff::civil::{Date, DateTime, Time};
use regex::Regex;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// How each month begins in English, French, German, Dutch, Spanish and Portuguese, without accents.
const MONTHS: [&str; 12] = [
    "jan ene",
    "feb fev",
    "mar maa mrt mrz",
    "apr avr abr",
    "may mai mei",
    "jun juin",
    "jul juil",
    "aug aou ago",
    "sep set",
    "oct okt out",
    "nov",
    "dec dez dic",
];

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

static NAMED_ZONE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)[\s\[(]([a-z]{3,}/[a-z][a-z0-9_/+-]+)[\])]?$"));
static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i)(?:^|[\s,t])(?<hour>[0-9]{1,2})",
        r"(?:(?::| ?h ?)(?<minute>[0-9]{2})(?::(?<second>[0-9]{2})(?:[.,][0-9]+)?)?(?: ?(?<half>[ap])\.? ?m\b\.?)?",
        r"| ?(?<lone_half>[ap])\.?m\b\.?)(?: o'clock| uhr| uur)?(?<rest>.*)$"
    ))
});
static DIGITS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^([0-9]{1,4})([-/.]) ?([0-9]{1,2})[-/.] ?([0-9]{1,4})\.?$"));

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    DayFirst,
    MonthFirst,
}

/// A date that may still be open to two readings.
#[derive(Debug, Clone)]
pub struct Written {
    text: String,
    /// One reading, or each order's.
    dates: Vec<(Option<Order>, Date)>,
    clock: Option<Time>,
    has_seconds: bool,
    /// As written: a name, an abbreviation or an offset.
    pub zone: Option<String>,
}

impl Written {
    pub fn read(text: &str) -> Result<Self, String> {
        let unread = || format!("`{text}` is not a date and time, such as 2026-09-08 23:59");
        let spaced = without_accents(text)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        let named = NAMED_ZONE.captures(&spaced);
        let before_zone = named
            .as_ref()
            .and_then(|named| named.get(0))
            .map_or(&*spaced, |zone| &spaced[..zone.start()]);
        let mut zone = named.map(|named| named[1].to_owned());
        let (mut date, mut clock, mut has_seconds) = (before_zone, None, false);
        if let Some(parts) = CLOCK.captures(before_zone) {
            let number = |name| {
                parts
                    .name(name)
                    .map_or(Some(0), |part| part.as_str().parse::<i8>().ok())
            };
            let half = parts
                .name("half")
                .or(parts.name("lone_half"))
                .map(|half| half.as_str());
            let time = || {
                Time::new(
                    hour_of_day(number("hour")?, half)?,
                    number("minute")?,
                    number("second")?,
                    0,
                )
                .ok()
            };
            (clock, has_seconds) = (
                Some(time().ok_or_else(unread)?),
                parts.name("second").is_some(),
            );
            date = &before_zone[..parts.get_match().start()];
            let rest = parts["rest"].trim_matches([' ', '(', ')']);
            zone = zone.or((!rest.is_empty()).then(|| rest.to_owned()));
        } else if let Some((before, "UTC" | "utc" | "GMT" | "Z")) = date.rsplit_once(' ') {
            (date, zone) = (before, Some("UTC".to_owned()));
        }
        let dates = dates(date.trim_end_matches([',', ' ']));
        if dates.is_empty() {
            return Err(unread());
        }
        Ok(Self {
            text: text.to_owned(),
            dates,
            clock,
            has_seconds,
            zone,
        })
    }

    /// The order that this date proves its file to have, as 25/12/2026 does.
    pub fn proven_order(&self) -> Option<Order> {
        if let [(order, _)] = self.dates[..] {
            order
        } else {
            None
        }
    }

    /// The first moment that the text covers.
    pub fn start(&self, order: Option<Order>) -> Result<DateTime, String> {
        Ok(self
            .date(order)?
            .to_datetime(self.clock.unwrap_or_default()))
    }

    /// Its last second: `23:59` lasts a minute, and a date alone all day.
    pub fn end(&self, order: Option<Order>) -> Result<DateTime, String> {
        let date = self.date(order)?;
        Ok(match self.clock {
            Some(clock) if self.has_seconds => date.to_datetime(clock),
            Some(clock) => date.at(clock.hour(), clock.minute(), 59, 0),
            None => date.at(23, 59, 59, 0),
        })
    }

    pub fn has_clock(&self) -> bool {
        self.clock.is_some()
    }

    fn date(&self, order: Option<Order>) -> Result<Date, String> {
        match self.dates[..] {
            [(_, one), (_, other)] if one != other => {
                let chosen = self
                    .dates
                    .iter()
                    .find(|(its, _)| *its == order)
                    .map(|(_, date)| *date);
                let [one, other] = [one, other].map(|date| date.strftime("%-d %B").to_string());
                chosen.ok_or_else(|| {
                    format!(
                        "`{}` could be {one} or {other}; write the year first, as in {}",
                        self.text, self.dates[0].1
                    )
                })
            }
            _ => Ok(self.dates[0].1),
        }
    }
}

pub fn without_accents(text: &str) -> String {
    text.nfkd()
        .filter(|letter| !is_combining_mark(*letter))
        .collect()
}

/// `word` is in lower case and without accents.
pub fn month(word: &str) -> Option<i8> {
    MONTHS
        .iter()
        .position(|starts| starts.split(' ').any(|start| word.starts_with(start)))
        .map(|index| index as i8 + 1)
}

/// `half` is the `a` or `p` of a 12-hour clock.
pub fn hour_of_day(hour: i8, half: Option<&str>) -> Option<i8> {
    match half {
        None => Some(hour),
        Some(half) => (hour <= 12).then(|| {
            hour % 12
                + if half.eq_ignore_ascii_case("p") {
                    12
                } else {
                    0
                }
        }),
    }
}

fn dates(text: &str) -> Vec<(Option<Order>, Date)> {
    let date = |year: &str, month: i8, day: &str| {
        let year = match year.len() {
            2 => 2000 + year.parse::<i16>().ok()?,
            _ => year
                .parse()
                .ok()
                .filter(|year| (1970..3000).contains(year))?,
        };
        Date::new(year, month, day.parse().ok()?).ok()
    };
    if let Some(parts) = DIGITS.captures(text) {
        let (_, [first, separator, second, third]) = parts.extract();
        let readings = match (first.len(), separator) {
            (3.., _) => vec![(None, first, second, third)],
            (_, ".") => vec![(None, third, second, first)],
            _ => vec![
                (Some(Order::DayFirst), third, second, first),
                (Some(Order::MonthFirst), third, first, second),
            ],
        };
        let read = |(order, year, month, day): (_, _, &str, _)| {
            Some((order, date(year, month.parse().ok()?, day)?))
        };
        return readings.into_iter().filter_map(read).collect();
    }
    let lower = text.to_lowercase();
    // The last, since a weekday such as "martes" comes before the month.
    let month = lower
        .split(|letter: char| !letter.is_alphabetic())
        .rev()
        .find_map(month);
    let numbers: Vec<_> = lower
        .split(|letter: char| !letter.is_ascii_digit())
        .filter(|part| !part.is_empty())
        .collect();
    let date = match (month, &numbers[..]) {
        (Some(month), [year, day]) if year.len() == 4 => date(year, month, day),
        (Some(month), [day, year]) => date(year, month, day),
        _ => None,
    };
    date.map(|date| (None, date)).into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_moment_agree() {
        for (text, zone) in [
            ("2026-09-18 13:12", None),
            ("2026/9/18 1:12 PM", None),
            ("2026-09-18T13:12:00.250-07:00", Some("-07:00")),
            ("2026-09-18T13:12Z", Some("Z")),
            ("2026-09-18 13:12:00 -0700", Some("-0700")),
            (
                "2026-09-18T13:12-05:00[America/Chicago]",
                Some("America/Chicago"),
            ),
            ("18.09.2026 13:12 Uhr", None),
            ("18/09/26 13:12", None),
            ("9/18/2026 1:12:00\u{202f}p.m.", None),
            ("18-Sep-26 13:12", None),
            ("Friday, September 18th, 2026 at 1:12pm EDT", Some("EDT")),
            ("Friday, 18 September 2026, 1:12 PM", None),
            ("martes, 18 de septiembre de 2026, 13:12", None),
            ("18 sept. 2026 13 h 12 Europe/Paris", Some("Europe/Paris")),
        ] {
            let written = Written::read(text).unwrap();
            assert_eq!(
                written.start(None).unwrap().to_string(),
                "2026-09-18T13:12:00",
                "{text}"
            );
            assert_eq!(written.zone.as_deref(), zone, "{text}");
        }
    }

    #[test]
    fn a_deadline_lasts_to_the_end_of_what_is_written() {
        let end = |text| Written::read(text).unwrap().end(None).unwrap().to_string();
        assert_eq!(end("2026-09-08"), "2026-09-08T23:59:59");
        assert_eq!(end("2026-09-08 5pm"), "2026-09-08T17:00:59");
        assert_eq!(end("2026-09-08 12:00:00 AM"), "2026-09-08T00:00:00");
    }

    #[test]
    fn two_readings_need_an_order() {
        let written = Written::read("9/10/2026").unwrap();
        assert!(
            written
                .end(None)
                .unwrap_err()
                .contains("9 October or 10 September")
        );
        assert_eq!(written.start(Some(Order::MonthFirst)).unwrap().month(), 9);
        assert_eq!(
            Written::read("25/10/2026").unwrap().proven_order(),
            Some(Order::DayFirst)
        );
    }

    #[test]
    fn what_is_no_date_is_refused() {
        for text in [
            "",
            "soon",
            "2026-13-01",
            "2026-09-08 25:00",
            "2026-09-08 13:00 PM",
            "8 Sep",
            "46273.5",
            "1:00",
        ] {
            assert!(Written::read(text).is_err(), "{text}");
        }
    }
}
