//! The synonym that would let a printed line pass for an expected one.

use std::ops::Range;

use super::token::{Token, TokenKind, is_hyphen, tokenize, units};
use super::{CaptureKind, plain_number};

/// A shorter input, such as `y`, may be a word of the sentence by chance.
const SHORTEST_ECHO: usize = 3;

/// Both texts are written as in a spec's `synonyms`, with a capture in each value's place.
#[derive(Debug, Clone, PartialEq)]
pub struct Rewording {
    pub phrase: String,
    pub other: String,
    pub values: Values,
}

/// How the printed line's values compare with the expected ones. The best comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Values {
    Agree,
    /// A number is the same but for its spelling, as `50.0` for `50`.
    Respelt,
    /// The expected line has none.
    Absent,
    Omitted,
    Differ,
}

/// The words and symbols of a line, with `#` for each number.
pub fn outline(line: &str) -> Vec<String> {
    let key = |unit: Token| match unit.kind {
        TokenKind::Number => "#".to_owned(),
        _ => unit.key,
    };
    units_of(line).into_iter().map(key).collect()
}

fn units_of(line: &str) -> Vec<Token> {
    units(&tokenize(line, ' '))
        .filter(|unit| !is_hyphen(line, unit))
        .collect()
}

/// A line, in which captures are put in the place of values.
struct Marked<'a> {
    text: &'a str,
    units: Vec<Token>,
    /// Indexes of units, and what stands for them.
    captures: Vec<(Range<usize>, String)>,
}

impl<'a> Marked<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            text,
            units: units_of(text),
            captures: Vec::new(),
        }
    }

    fn is_free(&self, at: usize) -> bool {
        !self.captures.iter().any(|(own, _)| own.contains(&at))
    }

    /// The first free place that holds these units.
    fn find(&self, wanted: &[Token]) -> Option<Range<usize>> {
        let fits = |(own, wanted): (&Token, &Token)| own.key == wanted.key;
        let mut places = self.units.windows(wanted.len().max(1)).enumerate();
        places
            .find(|(at, own)| {
                own.iter().zip(wanted).all(fits) && (*at..at + own.len()).all(|at| self.is_free(at))
            })
            .map(|(at, _)| at..at + wanted.len())
            .filter(|place| !place.is_empty())
    }

    fn free_numbers(&self) -> Vec<usize> {
        let is_number = |at: &usize| self.units[*at].kind == TokenKind::Number;
        let all = (0..self.units.len()).filter(|at| self.is_free(*at));
        all.filter(is_number).collect()
    }

    fn template(mut self) -> String {
        self.captures.sort_by_key(|(place, _)| place.start);
        let (mut template, mut done) = (String::new(), 0);
        for (place, capture) in &self.captures {
            template += &self.text[done..self.units[place.start].span.start];
            template += capture;
            done = self.units[place.end - 1].span.end;
        }
        template + &self.text[done..]
    }
}

impl Rewording {
    /// `computed` are the texts of the expected line's values and wildcards, and `typed` the inputs so far.
    /// `None` if the lines differ only in a value, or cannot be written as a synonym.
    pub fn of(expected: &str, computed: &[String], printed: &str, typed: &[&str]) -> Option<Self> {
        let (expected, printed) = (expected.trim(), printed.trim());
        // A student's text must not become an expression of the spec.
        let is_plain = |line: &str| !line.contains("${") && !line.contains(char::is_control);
        let (mut own, mut theirs) = (Marked::new(expected), Marked::new(printed));
        let has_words = |line: &Marked| line.units.iter().any(|it| it.kind == TokenKind::Word);
        if !is_plain(expected) || !is_plain(printed) || !has_words(&own) {
            return None;
        }
        let echoes = typed.iter().filter(|input| input.len() >= SHORTEST_ECHO);
        let echoes: Vec<_> = echoes.flat_map(|input| units_of(input)).collect();
        let echoes: Vec<_> = echoes
            .chunks(1)
            .filter(|it| it[0].kind == TokenKind::Word)
            .collect();

        let mut places = Vec::new();
        let mut take = |own: &mut Marked, place: Range<usize>| {
            own.captures.push((place.clone(), String::new()));
            places.push(place);
        };
        for value in computed {
            if let Some(place) = own.find(&units_of(value)) {
                take(&mut own, place);
            }
        }
        for at in own.free_numbers() {
            take(&mut own, at..at + 1);
        }
        for echo in &echoes {
            if let Some(place) = own.find(echo).filter(|_| theirs.find(echo).is_some()) {
                take(&mut own, place);
            }
        }
        places.sort_by_key(|place| place.start);
        own.captures.clear();

        let mut values = if places.is_empty() {
            Values::Absent
        } else {
            Values::Agree
        };
        let mut unplaced = Vec::new();
        for (place, name) in places.into_iter().zip('a'..='z') {
            let value = &own.units[place.clone()];
            let is_wildcard = [CaptureKind::Int, CaptureKind::Number].iter().any(|kind| {
                outline(kind.placeholder())
                    .iter()
                    .eq(value.iter().map(|it| &it.key))
            });
            let is_number = is_wildcard || value.len() == 1 && value[0].kind == TokenKind::Number;
            let capture = format!("${{{name}:{}}}", if is_number { "number" } else { "text" });
            match theirs.find(value) {
                Some(found) => theirs.captures.push((found, capture.clone())),
                None if is_number => {
                    unplaced.push((capture.clone(), is_wildcard, plain_number(&value[0].key)))
                }
                None => values = values.max(Values::Omitted),
            }
            own.captures.push((place, capture));
        }
        // An echo of the input is the last number to be taken for an answer.
        let mut numbers = theirs.free_numbers();
        numbers.sort_by_key(|at| typed.contains(&&*theirs.units[*at].key));
        for (capture, is_wildcard, wanted) in unplaced {
            let has_its_value = |at: &usize| plain_number(&theirs.units[*at].key) == wanted;
            if numbers.is_empty() {
                values = values.max(Values::Omitted);
                continue;
            }
            let same = numbers.iter().position(has_its_value);
            let at = numbers.remove(same.unwrap_or(0));
            theirs.captures.push((at..at + 1, capture));
            if !is_wildcard {
                values = values.max(if same.is_some() {
                    Values::Respelt
                } else {
                    Values::Differ
                });
            }
        }
        if !has_words(&theirs) && theirs.captures.is_empty() {
            return None;
        }
        for at in numbers {
            theirs.captures.push((at..at + 1, "${:number}".to_owned()));
        }
        for echo in echoes {
            if let Some(place) = theirs.find(echo).filter(|_| theirs.units.len() > 1) {
                theirs.captures.push((place, "${:word}".to_owned()));
            }
        }
        let (phrase, other) = (own.template(), theirs.template());
        let rewording = Self {
            phrase,
            other,
            values,
        };
        (rewording.has_other_words() || values == Values::Respelt).then_some(rewording)
    }

    pub fn has_other_words(&self) -> bool {
        outline(&self.phrase) != outline(&self.other)
    }

    /// For a message that the spec gives as a value, as in `expect: ${says}`. Only a phrase with that value can reword it.
    pub fn of_message(expected: &str, printed: &str, typed: &[&str]) -> Option<Self> {
        let rewording = Self::of(expected, &[], printed, typed)?;
        (rewording.values == Values::Absent).then(|| Self {
            phrase: format!("${{{}}}", serde_json::Value::from(rewording.phrase)),
            ..rewording
        })
    }

    /// For `compare: answers`, which finds the values for itself: the longest stretch of each text without one.
    pub fn words_alone(self) -> Self {
        let longest = |template: &str| {
            let pieces = super::parse_template(template).unwrap_or_default();
            let literals = pieces.into_iter().filter_map(|piece| match piece {
                super::Piece::Literal(text) => Some(text.trim().to_owned()),
                _ => None,
            });
            literals.max_by_key(String::len).unwrap_or_default()
        };
        Self {
            phrase: longest(&self.phrase),
            other: longest(&self.other),
            values: Values::Absent,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::{Matching, Output, Pattern, Piece, Synonym, parse_template};

    fn rewording(
        expected: &str,
        computed: &[&str],
        printed: &str,
        typed: &[&str],
    ) -> Option<Rewording> {
        let computed: Vec<_> = computed.iter().map(|it| (*it).to_owned()).collect();
        Rewording::of(expected, &computed, printed, typed)
    }

    /// Whether the line passes for the template, whose values are written out, once the rewording is accepted.
    fn passes(rewording: &Rewording, template: &str, line: &str) -> bool {
        let pieces = |text: &str| -> Vec<Piece> { parse_template(text).unwrap() };
        let synonym = Synonym {
            phrase: pieces(&rewording.phrase),
            other: pieces(&rewording.other),
        };
        let matching = Matching {
            synonyms: vec![synonym].into(),
            ..Matching::default()
        };
        Pattern::new(&pieces(template), &matching)
            .find(&Output::new(line), 0)
            .is_some()
    }

    #[test]
    fn an_accepted_wording_holds_for_other_values_and_keeps_them_exact() {
        let found = rewording(
            "Number of months: 142",
            &["142"],
            "To save 900 takes 142 months",
            &["900"],
        )
        .unwrap();
        assert_eq!(found.phrase, "Number of months: ${a:number}");
        assert_eq!(found.other, "To save ${:number} takes ${a:number} months");
        assert_eq!(found.values, Values::Agree);
        for template in ["Number of months: ${7}", "Number of months: 7"] {
            assert!(passes(&found, template, "To save 50 takes 7 months"));
            assert!(!passes(&found, template, "To save 7 takes 50 months"));
        }
    }

    #[test]
    fn values_may_be_words_and_may_change_places() {
        let found = rewording(
            "Ann Lee has grade B",
            &["Ann Lee", "B"],
            "Mark B goes to Ann Lee",
            &[],
        )
        .unwrap();
        assert_eq!(found.other, "Mark ${b:text} goes to ${a:text}");
        assert!(passes(&found, "${Bo} has grade ${C}", "Mark C goes to Bo"));
        assert!(!passes(&found, "${Bo} has grade ${C}", "Mark D goes to Bo"));
    }

    #[test]
    fn a_wildcard_keeps_its_name() {
        let found = rewording(
            "We have <a whole number>",
            &["<a whole number>"],
            "12 in stock",
            &[],
        )
        .unwrap();
        assert_eq!(found.values, Values::Agree);
        assert!(passes(&found, "We have ${stock:int}", "30 in stock"));
    }

    #[test]
    fn a_wrong_or_missing_value_is_told() {
        let values = |printed| rewording("Total: 12", &[], printed, &[]).map(|it| it.values);
        assert_eq!(values("You owe 13"), Some(Values::Differ));
        assert_eq!(values("You owe 12.00"), Some(Values::Respelt));
        assert_eq!(values("Total: 12.0"), Some(Values::Respelt));
        assert_eq!(values("Thank you"), Some(Values::Omitted));
        for no_rewording in ["total 13", "-----", "${1 + 1} and 12"] {
            assert_eq!(values(no_rewording), None, "{no_rewording}");
        }
    }
}
