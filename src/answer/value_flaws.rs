//! What is wrong with the values of one turn, once their places are known.

use super::flaw::Flaw;
use super::form::{Slot, Weight};
use super::key::{Entry, Series};
use super::label::names;
use super::lexicon::{self, Role};
use super::line::Line;
use super::places::{self, Fit, Place};
use super::report::wrong_value;
use super::student::Pairing;
use super::values::{MOST_COMPARED_SLOTS, Spot, Values};

/// A slot, with its values as expected and as rightly printed.
type Given<'g> = (&'g Slot, &'g Series, Series);

impl Values<'_> {
    /// The flaws of one turn. `remark` is a line of it whose meaning is unknown.
    pub fn mark(&self, spot: Spot, pairing: Pairing, remark: Option<&str>) -> Vec<Flaw> {
        let (mut flaws, mut given) = (Vec::new(), Vec::<Given>::new());
        let Pairing { page, expected, .. } = pairing;
        let is_only = self.required(pairing).nth(1).is_none();
        // Two dice are alike, so either place may hold the first.
        let mut drawn = self
            .required(pairing)
            .filter(|(slot, _)| self.papers[spot.0].draws(*slot, spot.1));
        let has_twin_draws = drawn.nth(1).is_some();
        for (index, wanted) in self.required(pairing) {
            let slot = &self.key.slots[index];
            let places = self
                .chosen
                .get(&(index, spot))
                .map_or(&[][..], Vec::as_slice);
            let found = places.iter().map(|place| place.read(slot, pairing));
            let is_free = |found: &Series| {
                !has_twin_draws
                    || places.len() == 1
                    || given.iter().all(|(_, _, taken)| taken != found)
            };
            let with_fit = |found: Series| {
                (
                    places::fit(slot, wanted, &found, pairing, self.matching),
                    found,
                )
            };
            let mut readings: Vec<_> = found.filter(is_free).map(with_fit).collect();
            readings.sort_by_key(|(fit, found)| (*fit != Fit::Right, found.is_empty()));
            let is_tie = !has_twin_draws
                && readings
                    .windows(2)
                    .any(|pair| pair[0].0 == Fit::Right && pair[1].0 != Fit::Right);
            let (fit, found) = readings
                .into_iter()
                .next()
                .unwrap_or((Fit::Wrong, Vec::new()));
            let known = expected.text_of(&expected.lines[wanted[0].line]);
            match fit {
                _ if is_tie => flaws.push(Flaw::unclear(
                    known,
                    page.text_of(&page.lines[found[0].line]),
                )),
                Fit::Right => given.push((slot, wanted, found)),
                Fit::Rival(line) => flaws.push(Flaw::extra(page.text_of(&page.lines[line]))),
                Fit::Wrong if found.is_empty() && says_zero(slot, wanted, pairing) => {}
                Fit::Wrong
                    if let Some(remark) = remark.filter(|_| {
                        slot.is_named && found.is_empty() && !self.has_name(pairing)
                    }) =>
                {
                    flaws.push(Flaw::unclear(known, remark));
                }
                Fit::Wrong => flaws.push(wrong_value(
                    slot,
                    wanted,
                    &found,
                    is_only,
                    pairing,
                    self.matching,
                )),
            }
        }
        if flaws.is_empty() {
            given.truncate(MOST_COMPARED_SLOTS);
            let flaw = self
                .mix_up(&given, pairing)
                .or_else(|| self.label_of_another_branch(&given, pairing));
            let flaw = flaw
                .or_else(|| self.contradiction(pairing))
                .or_else(|| self.misnumbered(&given, pairing));
            let repeated =
                |(slot, _, found): &Given| self.repeated(slot.form, found, spot, pairing);
            let flaw = flaw
                .or_else(|| self.stray(&given, pairing))
                .or_else(|| given.iter().find_map(repeated));
            flaws.extend(flaw.or_else(|| self.false_echo(pairing)));
        }
        flaws
    }

    /// Whether the turn has any word that the solution has as a value, apart from an echo.
    fn has_name(&self, pairing: Pairing) -> bool {
        let Pairing { page, index, .. } = pairing;
        let lines = (0..page.lines.len()).filter(|line| index.is_statement(page, *line));
        let mut values = lines.flat_map(|line| page.lines[line].values());
        values.any(|term| self.key.texts.contains(&term.key) && !pairing.text.inputs.has(&term.key))
    }

    /// Two right values in each other's place: under each other's label, or in the wrong order where no label tells.
    fn mix_up(&self, given: &[Given], pairing: Pairing) -> Option<Flaw> {
        let (page, start) = (pairing.page, |series: &Series| {
            (series[0].line, series[0].terms[0])
        });
        let outline = |series: &Series| &pairing.index.outlines[series[0].line];
        let labels: Vec<_> = given
            .iter()
            .map(|(_, _, found)| found[0].label(page))
            .collect();
        let mut doubt = None;
        for ((slot, wanted, found), label) in given.iter().zip(&labels) {
            for ((other, other_wanted, other_found), other_label) in given.iter().zip(&labels) {
                let differs =
                    places::first_difference(slot, wanted, other_found, pairing, self.matching)
                        .is_some();
                if !differs || slot.has_numbers != other.has_numbers {
                    continue;
                }
                let (own, others) = (&slot.label[..], &other.label[..]);
                let is_misnamed = names(label, others, own)
                    && !names(label, own, others)
                    && !names(other_label, others, own);
                let is_reversed = label == other_label
                    && outline(found) == outline(other_found)
                    && start(wanted) < start(other_wanted)
                    && start(found) > start(other_found);
                if is_reversed || is_misnamed && names(other_label, own, others) {
                    return Some(wrong_value(
                        slot,
                        wanted,
                        other_found,
                        false,
                        pairing,
                        self.matching,
                    ));
                } else if is_misnamed {
                    let expected = pairing
                        .expected
                        .text_of(&pairing.expected.lines[wanted[0].line]);
                    doubt.get_or_insert(Flaw::unclear(
                        expected,
                        page.text_of(&page.lines[found[0].line]),
                    ));
                }
            }
        }
        doubt
    }

    /// The right value under the label that the solution has in its place for other inputs: a `profit` for a `loss`.
    fn label_of_another_branch(&self, given: &[Given], pairing: Pairing) -> Option<Flaw> {
        let Pairing {
            page,
            expected,
            answers,
            ..
        } = pairing;
        let is_alternative = |(index, slot): &(usize, &Slot)| {
            let form = &self.key.forms[slot.form];
            slot.weight == Weight::Answer
                && !answers.values.contains_key(index)
                && self.key.excludes(pairing.sheet, answers, form)
        };
        let alternatives: Vec<_> = self
            .key
            .slots
            .iter()
            .enumerate()
            .filter(is_alternative)
            .take(MOST_COMPARED_SLOTS)
            .collect();
        given.iter().find_map(|(slot, wanted, found)| {
            let mut label = found[0].label(page);
            label.retain(|word| !lexicon::is_generic(word));
            let (own, words) = (&slot.label[..], &self.key.forms[slot.form].label[..]);
            let is_others = |(_, other): &(usize, &Slot)| {
                names(&label, &other.label, own) && !names(&label, own, &other.label)
            };
            // `Sum of the discount` may well name a word that the solution has elsewhere in this turn.
            let is_turns = || {
                answers.forms.iter().any(|form| {
                    *form != slot.form
                        && names(&label, &self.key.forms[*form].label, words)
                        && !self.key.forms[*form].slots.is_empty()
                })
            };
            (!own.is_empty() && alternatives.iter().any(is_others) && !is_turns()).then(|| {
                Flaw::Wrong {
                    expected: expected.text_of(&expected.lines[wanted[0].line]).to_owned(),
                    line: Some(page.text_of(&page.lines[found[0].line]).to_owned()),
                    values: None,
                }
            })
        })
    }

    /// The numbers of a table's rows may be left out, but a column that counts its rows must count as the solution's does.
    fn misnumbered(&self, given: &[Given], pairing: Pairing) -> Option<Flaw> {
        let Pairing { page, expected, .. } = pairing;
        let first_counts = |rows: &[Entry], lines: &[Line]| -> Vec<i64> {
            let number = |entry: &Entry, column: usize| {
                lines[entry.line]
                    .values()
                    .nth(column)?
                    .key
                    .parse::<i64>()
                    .ok()
            };
            let counts = |column: usize| {
                let first = number(&rows[0], column)?;
                rows.iter()
                    .zip(first..)
                    .all(|(row, count)| number(row, column) == Some(count))
                    .then_some(first)
            };
            (0..lines[rows[0].line]
                .values()
                .count()
                .min(MOST_COMPARED_SLOTS))
                .filter_map(counts)
                .collect()
        };
        let mut tables = given.iter().filter(|(slot, wanted, found)| {
            slot.has_numbers && wanted.len() > 1 && wanted.len() == found.len()
        });
        tables.find_map(|(_, wanted, found)| {
            let (known, own) = (
                first_counts(wanted, &expected.lines),
                first_counts(found, &page.lines),
            );
            (!known.is_empty() && !own.is_empty() && !own.iter().any(|first| known.contains(first)))
                .then(|| Flaw::Wrong {
                    expected: expected.text_of(&expected.lines[wanted[0].line]).to_owned(),
                    line: Some(page.text_of(&page.lines[found[0].line]).to_owned()),
                    values: None,
                })
        })
    }

    /// An echo or a constant may be left out. But a line in the solution's own words must have the solution's.
    fn contradiction(&self, pairing: Pairing) -> Option<Flaw> {
        let Pairing {
            page,
            expected,
            answers,
            ..
        } = pairing;
        let mut implied = answers
            .values
            .iter()
            .filter(|(slot, _)| self.key.slots[**slot].weight == Weight::Implied);
        implied.find_map(|(slot, wanted)| {
            let (outline, _) = self.key.forms.get_index(answers.forms[wanted[0].line])?;
            let lines = pairing
                .index
                .by_outline
                .get(outline)
                .filter(|lines| lines.len() == wanted.len())?;
            wanted.iter().zip(lines).find_map(|(entry, line)| {
                let (known, own) = (&expected.lines[entry.line], &page.lines[*line]);
                let count = known.values().count();
                let has = |wanted| {
                    own.values().any(|term| {
                        self.key.slots[*slot].agrees(
                            (expected, wanted),
                            (page, term),
                            self.matching,
                        )
                    })
                };
                let is_alike = own.values().count() == count && (count > 1 || outline != "#");
                // `9 is less than 2` has the values of `2 is less than 9`.
                let keys = |line: &Line| {
                    line.values()
                        .map(|term| term.key.clone())
                        .collect::<Vec<_>>()
                };
                let is_turned = known.compares() && keys(known) != keys(own);
                // `Hello, that is no palindrome` echoes nothing, although another case types `Hello`.
                let is_wording = || {
                    let mut texts = own
                        .values()
                        .filter(|term| term.role == Role::Text)
                        .peekable();
                    let known = &self.key.slots[*slot];
                    known.picks_inputs
                        && !known.has_numbers
                        && texts.peek().is_some()
                        && texts.all(|term| self.is_fixed(*slot, &page.text[term.span.clone()]))
                };
                let differs = is_turned || !entry.terms(expected).all(has) && !is_wording();
                (is_alike && differs).then(|| Flaw::Wrong {
                    expected: expected.text_of(known).to_owned(),
                    line: Some(page.text_of(own).to_owned()),
                    values: None,
                })
            })
        })
    }

    /// A value where the solution gives none, as a result after an error, or an item of a list that should be empty.
    fn stray(&self, given: &[Given], pairing: Pairing) -> Option<Flaw> {
        let Pairing {
            page,
            index,
            answers,
            ..
        } = pairing;
        let is_given = |line: usize| {
            given
                .iter()
                .any(|(_, _, found)| index.outlines[found[0].line] == index.outlines[line])
        };
        let mut absent = self
            .proven
            .iter()
            .filter(|(slot, _)| !answers.values.contains_key(*slot))
            .take(MOST_COMPARED_SLOTS);
        absent.find_map(|(slot, places)| {
            let slot = &self.key.slots[*slot];
            let (outline, form) = self.key.forms.get_index(slot.form)?;
            if !self.key.excludes(pairing.sheet, answers, form) {
                return None;
            }
            let is_stray = |entry: &Entry| {
                let keys: Vec<_> = entry.terms(page).map(|term| &*term.key).collect();
                // In the sentence of a result, a refused input is passed off as one.
                let is_sentence = page.lines[entry.line]
                    .terms
                    .iter()
                    .any(|term| !term.stem.is_empty());
                let is_result = |key: &str| {
                    is_sentence && self.key.is_refused(pairing.sheet, answers, form, key)
                };
                let is_echo = !slot.is_list
                    && keys
                        .iter()
                        .all(|key| pairing.text.inputs.has(key) && !is_result(key));
                index.is_statement(page, entry.line)
                    && !is_given(entry.line)
                    && !is_echo
                    && self
                        .key
                        .is_news(pairing.sheet, answers, form, &keys, self.vocabulary)
            };
            // Places that tie elsewhere may differ here, and one that finds nothing is then the true one.
            let own_words =
                (places.is_empty() && !form.label.is_empty()).then(|| Place::all_of(outline));
            let present = places
                .iter()
                .chain(&own_words)
                .filter(|place| place.outline.is_some() && place.is_in(index));
            let strays: Option<Vec<_>> = present
                .map(|place| place.read(slot, pairing).into_iter().find(is_stray))
                .collect();
            Some(Flaw::extra(
                page.text_of(&page.lines[strays?.first()?.line]),
            ))
        })
    }
}

/// Whether the value is 0, and the turn says that there is none: `There are no vowels`.
fn says_zero(slot: &Slot, wanted: &[Entry], pairing: Pairing) -> bool {
    let is_zero =
        matches!(wanted, [entry] if entry.terms(pairing.expected).map(|term| &*term.key).eq(["0"]));
    is_zero
        && pairing.page.lines.iter().any(|line| {
            line.says_none()
                && line.values().next().is_none()
                && names(&line.label(), &slot.label, &[])
        })
}
