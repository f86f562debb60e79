//! Other answers that have the outline of a known line.

use std::collections::{HashMap, HashSet};

use super::{Closure, Given, Layout};
use crate::answer::{self, Line, Role, Term};
use crate::fault::Cause;
use crate::judge::known::{Kind, Rival};
use crate::text::Output;

const MOST_MENU_LINES: usize = 50;

impl Closure<'_> {
    /// A line, or the rest of a matched one, that has the outline of a known line.
    pub(super) fn other_lines(&self, layout: &Layout, allows_messages: bool) -> Option<Cause> {
        let mut alike: HashMap<&str, Vec<&Given>> = HashMap::new();
        let mut frame = HashSet::new();
        for given in &layout.given {
            let whole = &layout.outlines[given.line];
            alike.entry(&given.outline).or_default().push(given);
            if *whole != given.outline {
                alike.entry(whole).or_default().push(given);
                let terms = layout.lines[given.line]
                    .terms
                    .iter()
                    .zip(&layout.is_matched[given.line]);
                frame.extend(
                    terms
                        .filter(|(_, is_matched)| !**is_matched)
                        .map(|(term, _)| &term.stem),
                );
            }
        }
        let first = layout
            .given
            .iter()
            .find(|given| !layout.lines[given.line].is_prompt)
            .map(|given| given.wanted);
        let says_another = |line: &Line, terms: &[Term]| {
            let own: Vec<_> = terms
                .iter()
                .filter(|term| term.role != Role::Word || !frame.contains(&term.stem))
                .cloned()
                .collect();
            let mut readings =
                [terms, &own]
                    .into_iter()
                    .take(if allows_messages || line.is_heading {
                        0
                    } else {
                        2
                    });
            readings.find_map(|terms| {
                let kind = self.message_kind(layout, terms, &alike)?;
                self.cause(
                    first,
                    &Rival {
                        line,
                        terms: terms
                            .iter()
                            .filter(|term| kind != Kind::Message || !self.is_echo(term))
                            .collect(),
                        kind,
                    },
                )
            })
        };
        let in_line = |at: usize| {
            let (line, is_matched) = (&layout.lines[at], &layout.is_matched[at]);
            if !is_matched.contains(&true) {
                let outline = &*layout.outlines[at];
                let given = alike
                    .get(outline)
                    .or_else(|| alike.get(Line::refrain(outline)));
                let same = given.and_then(|given| self.other_value(layout, at, given));
                return same.or_else(|| says_another(line, &line.terms));
            }
            // The whole line may be a longer message, as `Slightly overweight` is beside `Overweight`.
            let is_longer = !allows_messages
                && self
                    .known
                    .is_of_another_branch(&layout.outlines[at], &values_of(&line.terms));
            let whole = is_longer.then(|| Rival {
                line,
                terms: line.terms.iter().collect(),
                kind: Kind::Plain,
            });
            whole
                .and_then(|rival| self.cause(first, &rival))
                .or_else(|| {
                    let (mut start, choices) = (0, line.choices_end());
                    is_matched
                        .chunk_by(|one, other| one == other)
                        .find_map(|stretch| {
                            let end = start + stretch.len();
                            let terms = &line.terms[start.max(choices).min(end)..end];
                            start = end;
                            (!stretch[0] && !terms.is_empty()).then(|| {
                                self.said_again(layout, at, terms)
                                    .or_else(|| self.framed_again(layout, at, terms))
                                    .or_else(|| says_another(line, terms))
                            })?
                        })
                })
        };
        let lines = layout.lines.iter().enumerate();
        let mut open = lines.filter(|(at, line)| {
            layout.is_matched[*at].contains(&false) && !line.is_prompt && !line.is_opening
        });
        open.find_map(|(at, line)| in_line(at).filter(|_| !self.is_menu(layout, line)))
    }

    fn is_echo(&self, term: &Term) -> bool {
        term.is_value() && self.inputs.has(&term.key)
    }

    /// Whether the opening has the line too. That excuses nothing if the answer is itself only a line of the opening.
    fn is_menu(&self, layout: &Layout, line: &Line) -> bool {
        let Some(opening) = self.opening else {
            return false;
        };
        let menu = answer::lines_of(opening, &[], false);
        let count = |output: &Output, lines: &[Line], line: &Line| {
            let text = self.output.text()[line.span.clone()].trim();
            lines
                .iter()
                .filter(|other| output.text()[other.span.clone()].trim() == text)
                .count()
        };
        let mut answers = layout
            .given
            .iter()
            .map(|given| &layout.lines[given.line])
            .filter(|line| !line.is_prompt)
            .take(MOST_MENU_LINES)
            .peekable();
        let is_own = |answer: &Line| {
            count(self.output, &layout.lines, answer) > count(opening, &menu, answer)
        };
        count(opening, &menu, line) > 0 && (answers.peek().is_none() || answers.any(is_own))
    }

    /// Whether these terms are a message that does not belong here: one of another branch, or the opposite of one given.
    fn message_kind(
        &self,
        layout: &Layout,
        terms: &[Term],
        given: &HashMap<&str, Vec<&Given>>,
    ) -> Option<Kind> {
        let (outline, values) = (Line::outline_of(terms), values_of(terms));
        // An echo is free in any message, as the year in `2023 is not a leap year`.
        let words: Vec<_> = terms
            .iter()
            .filter(|term| !self.is_echo(term))
            .cloned()
            .collect();
        let bare = Line::outline_of(&words);
        let opposite = |outline: &str| {
            outline
                .strip_prefix("not ")
                .map_or_else(|| format!("not {outline}"), str::to_owned)
        };
        let says_opposite = given.contains_key(&*opposite(&bare))
            || given
                .get(&*opposite(&outline))
                .is_some_and(|given| values_of(&layout.lines[given[0].line].terms) == values);
        if outline.is_empty() || given.contains_key(&*outline) || given.contains_key(&*bare) {
            None
        } else if [&outline, &bare]
            .into_iter()
            .any(|outline| self.known.is_of_another_branch(outline, &values))
            || !bare.contains('#') && says_opposite
        {
            Some(Kind::Plain)
        } else if !self.known.is_expected_elsewhere(&bare) {
            None
        } else {
            // Where no answer is due, a value may be the state of things, such as a running total.
            let expected = layout.given.iter().take(MOST_MENU_LINES);
            let mut expected = expected.map(|given| &layout.lines[given.line]);
            let is_menu = |line: &Line| {
                let text = self.output.text()[line.span.clone()].trim();
                line.is_prompt
                    || self
                        .opening
                        .is_some_and(|opening| opening.text().contains(text))
            };
            let has_no_answer = expected.clone().any(Line::is_refusal) || expected.all(is_menu);
            let is_state =
                !values.is_empty() && (has_no_answer || values.iter().all(|value| *value == "0"));
            let is_echo = terms
                .iter()
                .all(|term| term.role == Role::Symbol || self.inputs.has(&term.key));
            (!is_state && !is_echo).then_some(Kind::Message)
        }
    }

    /// An unmatched line with the outline of the `given` ones, and so with another value in their place.
    fn other_value(&self, layout: &Layout, at: usize, given: &[&Given]) -> Option<Cause> {
        let (line, last) = (&layout.lines[at], given[given.len() - 1]);
        let (own, values) = (&layout.lines[last.line], values_of(&line.terms));
        let is_list = given[0].line != last.line || self.known.is_list(&last.outline);
        let is_bare = last.outline == "#";
        let kinds = |line: &Line| line.values().map(|term| term.role).collect::<Vec<_>>();
        let units = |line: &Line| {
            line.terms
                .iter()
                .filter(|term| term.role == Role::Symbol)
                .map(|term| term.key.clone())
                .collect::<HashSet<_>>()
        };
        let is_alike = line
            .values()
            .all(|term| kinds(own).contains(&term.role) || self.known.has_texts())
            && units(own) == units(line);
        let is_repeat = || {
            last.wanted
                .pattern
                .find_starting(self.output, line.span.clone())
                .is_some()
        };
        // An item of a list is no echo if it has the bullet that the expected one has.
        let has_bullet =
            own.terms[0].role == Role::Symbol && own.values().all(|term| term.role == Role::Text);
        let is_echo = layout.outlines[at] == "#"
            && !has_bullet
            && self.inputs.is_repeated_by(&values)
            && (!is_list || values.len() > own.values().count());
        let heading = |at: usize| layout.headings[at].map(|heading| &layout.outlines[heading]);
        let has_own_heading = heading(at) != heading(last.line)
            && heading(at) != heading(given[0].line)
            && heading(at).is_some();
        if !is_alike || is_echo || has_own_heading || last.wanted.strictness.allow_other_answers {
            return None;
        }
        if values.is_empty() {
            // A message that is expected several times is an item of a list, as `Fizz` is.
            let rival = Rival {
                line,
                terms: line.terms.iter().collect(),
                kind: Kind::Item,
            };
            let is_item =
                given[0].line != last.line && !line.is_heading && !line.label().is_empty();
            return (is_item && self.known.can_settle_items())
                .then(|| self.cause(Some(last.wanted), &rival))?;
        }
        // `Factors: 2 3 6` holds `Factors: 2 3`, and is another list.
        let is_longer = !is_bare
            && self.known.is_list_in_line(&last.outline)
            && values.len() > own.values().count();
        if (!is_list && !is_longer || last.wanted.pattern.has_wildcards()) && is_repeat() {
            return None;
        }
        let differences = values
            .iter()
            .zip(values_of(&own.terms))
            .filter(|(one, other)| **one != *other)
            .count();
        let is_whole_list = is_list
            && given
                .windows(2)
                .all(|pair| pair[1].line <= pair[0].line + 1);
        let kind = if own.values().any(|term| layout.computed.contains(&term.key)) {
            Kind::Item
        } else if layout.outlines[at] != last.outline && is_bare && !is_list {
            // The spec has left the words free. A count may lead up to the answer, but must not go on past it.
            (at > last.line && differences == 1).then_some(Kind::AmongOthers)?
        } else if differences > 1 && !is_whole_list {
            Kind::OtherRecord
        } else {
            Kind::Plain
        };
        self.cause(
            Some(last.wanted),
            &Rival {
                line,
                terms: line.values().collect(),
                kind,
            },
        )
    }

    /// The program's own words around a bare value once more, with another: `9 is largest 3 is largest` for `9`.
    fn framed_again(&self, layout: &Layout, at: usize, rest: &[Term]) -> Option<Cause> {
        let (line, outline) = (&layout.lines[at], &layout.outlines[at]);
        let first = layout.given.partition_point(|given| given.line < at);
        let given = layout.given.get(first).filter(|given| {
            given.line == at && given.outline == "#" && !given.wanted.strictness.allow_other_answers
        })?;
        let answer = &line.terms[given.terms.clone()];
        let is_rival = |term: &&Term| match self.is_echo(term) {
            _ if !term.is_value() || answer.iter().any(|own| own.key == term.key) => false,
            // An echo is a rival only where the answer is one of the inputs too.
            true => answer.iter().any(|own| self.is_echo(own)),
            // As on lines of their own, a count may lead up to the answer.
            false => term.span.start > answer[0].span.start,
        };
        let rival = Rival {
            line,
            terms: rest.iter().filter(is_rival).collect(),
            kind: Kind::AmongOthers,
        };
        let refrain = Line::refrain(outline);
        (refrain != outline && refrain != "#" && !rival.terms.is_empty())
            .then(|| self.cause(Some(given.wanted), &rival))?
    }

    /// The expected words once more on their line, with another value, as in `Sum: 5 Sum: 6`.
    fn said_again(&self, layout: &Layout, at: usize, rest: &[Term]) -> Option<Cause> {
        let (line, outline) = (&layout.lines[at], Line::outline_of(rest) + " ");
        let first = layout.given.partition_point(|given| given.line < at);
        let given = layout.given.get(first).filter(|given| {
            given.line == at && given.outline.contains('#') && given.outline != "#"
        })?;
        let span = rest[0].span.start..rest[rest.len() - 1].span.end;
        let is_rival = outline.starts_with(&format!("{} ", given.outline))
            && !given.wanted.strictness.allow_other_answers
            && given
                .wanted
                .pattern
                .find_starting(self.output, span)
                .is_none();
        let terms = rest.iter().filter(|term| term.is_value()).collect();
        is_rival.then(|| {
            self.cause(
                Some(given.wanted),
                &Rival {
                    line,
                    terms,
                    kind: Kind::Plain,
                },
            )
        })?
    }
}

fn values_of(terms: &[Term]) -> Vec<&str> {
    terms
        .iter()
        .filter(|term| term.is_value())
        .map(|term| &*term.key)
        .collect()
}
