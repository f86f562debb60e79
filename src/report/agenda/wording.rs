//! Finds the line that a student printed in the place of an expected one, and weighs whether it means the same.
//!
//! Classmates are evidence here, as this only advises the instructor. No grade depends on it.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::group::{Group, Kind, Offer};
use crate::answer::Line;
use crate::outcome::{CheckResult, Finding, ItemResult, Outcome, Transcript, Typed, Verdict};
use crate::text::Output;
use crate::text::rewording::{Rewording, Values, outline};

/// How many of a turn's lines are weighed, and how many of those are kept.
const MOST_LINES: usize = 40;
const MOST_CANDIDATES: usize = 4;
const LONGEST_LINE: usize = 300;
/// How many students with full marks in an item show what its own lines are.
const MOST_MODELS: usize = 8;

type Outline = Vec<String>;

/// An expected line that was not found.
#[derive(Debug, PartialEq)]
pub struct Miss {
    expected: String,
    /// The check's name.
    check: String,
    /// The likeliest comes first.
    candidates: Vec<Candidate>,
}

#[derive(Debug, PartialEq)]
struct Candidate {
    printed: String,
    rewording: Rewording,
    /// The student also prints it where the expected line does not belong.
    is_elsewhere: bool,
    /// It is left open for an input, and the expected line is no question.
    is_prompt: bool,
}

/// The lines that are the assignment's own, and so are no other wording of something else.
#[derive(Default)]
pub struct Wordings {
    expected: HashSet<Outline>,
    /// By item: how many students with full marks were read, and how many of them print each line.
    models: HashMap<String, (usize, HashMap<Outline, usize>)>,
}

impl Miss {
    pub fn of(item: &ItemResult, case: &CheckResult, finding: &Finding) -> Option<Self> {
        // Synonyms do not apply where every character counts.
        if finding.exact || !(finding.kind == "text-missing" || finding.is_about_wording()) {
            return None;
        }
        let (expected, typed) = (finding.expected.as_ref()?, typed(case, finding));
        let turn = finding
            .turn
            .and_then(|(run, at)| case.transcripts.get(run)?.exchanges.get(at));
        let output = turn.map(|turn| &turn.printed).or(finding.excerpt.as_ref());
        let lines = output
            .into_iter()
            .flat_map(|text| text.split_inclusive('\n'));
        let lines = lines
            .filter(|line| !line.trim().is_empty())
            .take(MOST_LINES);
        let lines: Vec<_> = lines.chain(finding.actual.as_deref()).collect();
        // Of several lines that a turn lacks, the second is likely to be the student's second.
        let in_turn = || {
            case.findings
                .iter()
                .filter(|other| other.turn == finding.turn)
        };
        let rank = in_turn().position(|other| other == finding).unwrap_or(0);
        let words = outline(expected);
        let is_message = is_message(item, finding);
        let candidate = |(at, line): (usize, &&str)| {
            let printed = Some(line.trim()).filter(|it| it.len() <= LONGEST_LINE)?;
            let rewording = match is_message {
                true => Rewording::of_message(expected, printed, &typed),
                false => Rewording::of(expected, &finding.computed, printed, &typed),
            }?;
            let own = outline(printed);
            let is_elsewhere = rewording.values == Values::Absent
                && !finding.is_about_wording()
                && is_printed_elsewhere(&own, item, case, finding);
            let shared = own.iter().filter(|word| words.contains(word)).count();
            let is_nearest = finding.actual.as_deref().map(str::trim) == Some(printed);
            let order = (
                rewording.values,
                is_elsewhere,
                !is_nearest,
                std::cmp::Reverse(shared),
                at.abs_diff(rank),
            );
            let is_prompt = turn.is_some()
                && !line.ends_with('\n')
                && output.is_some_and(|text| text.ends_with(line))
                && is_question(printed)
                && !is_question(expected);
            let printed = printed.to_owned();
            Some((
                order,
                Candidate {
                    printed,
                    rewording,
                    is_elsewhere,
                    is_prompt,
                },
            ))
        };
        let mut candidates: Vec<_> = lines.iter().enumerate().filter_map(candidate).collect();
        candidates.sort_by_key(|(order, _)| *order);
        candidates.dedup_by(|one, other| one.1 == other.1);
        // The same words with another value are a wrong answer, whatever else was printed.
        let is_respelt = |(_, it): &(_, Candidate)| {
            it.rewording.values == Values::Respelt && !it.rewording.has_other_words()
        };
        let has_its_words =
            lines.iter().any(|line| outline(line) == words) && !candidates.iter().any(is_respelt);
        let candidates = candidates
            .into_iter()
            .map(|(_, it)| it)
            .take(MOST_CANDIDATES);
        let candidates: Vec<_> = candidates.collect();
        (!candidates.is_empty() && !has_its_words).then(|| Self {
            expected: expected.trim().to_owned(),
            check: case.name.clone(),
            candidates,
        })
    }

    /// For a line of which `compare: answers` cannot tell what it means.
    pub fn of_unclear(case: &CheckResult) -> Option<Self> {
        let (expected, printed) = case.withheld.as_ref()?.unclear.clone()?;
        let rewording = Rewording::of(&expected, &[], &printed, &[])?.words_alone();
        let candidates = vec![Candidate {
            printed,
            rewording,
            is_elsewhere: false,
            is_prompt: false,
        }];
        Some(Self {
            expected,
            check: case.name.clone(),
            candidates,
        })
    }
}

/// The lines that were typed up to the finding.
pub fn typed<'a>(case: &'a CheckResult, finding: &Finding) -> Vec<&'a str> {
    let so_far = finding
        .turn
        .and_then(|(run, at)| case.transcripts.get(run)?.exchanges.get(..=at));
    let lines = so_far
        .into_iter()
        .flatten()
        .filter_map(|turn| match &turn.typed {
            Some(Typed::Line(line)) => Some(line.as_str()),
            _ => None,
        });
    lines.collect()
}

/// Whether the expected line is one value, which several cases lack. One that a single case has is that case's answer.
fn is_message(item: &ItemResult, finding: &Finding) -> bool {
    let lacks_it = |case: &&CheckResult| {
        let mut all = case.findings.iter();
        all.any(|other| other.expected == finding.expected)
    };
    finding.computed.iter().eq(&finding.expected)
        && item.checks.iter().filter(lacks_it).nth(1).is_some()
}

fn outlines(runs: &[Transcript]) -> impl Iterator<Item = Outline> {
    let turns = runs.iter().flat_map(|run| &run.exchanges);
    turns
        .flat_map(|turn| turn.printed.lines().take(MOST_LINES))
        .map(outline)
}

/// Whether the line is in an earlier turn of the run, or in a case of the same check that passed.
fn is_printed_elsewhere(
    line: &Outline,
    item: &ItemResult,
    case: &CheckResult,
    finding: &Finding,
) -> bool {
    let earlier = finding.turn.and_then(|(run, at)| {
        let lacks_it_too = move |turn| {
            let mut all = case.findings.iter();
            all.any(|other| other.turn == Some((run, turn)) && other.expected == finding.expected)
        };
        let turns = case
            .transcripts
            .get(run)?
            .exchanges
            .get(..at)?
            .iter()
            .enumerate();
        Some(turns.filter(move |(turn, _)| !lacks_it_too(*turn)))
    });
    let mut earlier = earlier
        .into_iter()
        .flatten()
        .flat_map(|(_, turn)| turn.printed.lines().take(MOST_LINES));
    let is_passed =
        |other: &&CheckResult| other.name == case.name && other.verdict == Verdict::Passed;
    let mut passed = item.checks.iter().filter(is_passed).take(MOST_MODELS);
    earlier.any(|own| outline(own) == *line)
        || passed.any(|other| outlines(&other.transcripts).any(|own| own == *line))
}

fn is_question(line: &str) -> bool {
    line.trim_end_matches([' ', '$']).ends_with([':', '?', '>'])
}

fn is_negated(line: &str) -> bool {
    Line::read(&Output::new(line), 0..line.len()).is_negated()
}

impl Wordings {
    pub fn learn(&mut self, result: &Outcome) {
        for item in &result.items {
            let findings = item.checks.iter().flat_map(|case| &case.findings);
            let lines = findings
                .filter(|it| it.turn.is_some())
                .filter_map(|it| it.expected.as_deref());
            self.expected.extend(lines.take(MOST_LINES).map(outline));
            let (read, lines) = self.models.entry(item.id.clone()).or_default();
            if *read < MOST_MODELS && item.score == Some(item.max_score) {
                *read += 1;
                let own: HashSet<_> = item
                    .checks
                    .iter()
                    .flat_map(|case| outlines(&case.transcripts))
                    .collect();
                own.into_iter()
                    .for_each(|line| *lines.entry(line).or_default() += 1);
            }
        }
    }

    /// Whether the spec expects the line elsewhere, or most of the right programs print it.
    fn is_the_assignments(&self, printed: &str, item: &str) -> bool {
        let line = outline(printed);
        let is_usual = |(read, lines): &(usize, HashMap<Outline, usize>)| {
            lines.get(&line).is_some_and(|count| 2 * count > *read)
        };
        self.expected.contains(&line) || self.models.get(item).is_some_and(is_usual)
    }

    /// Puts the student's item in the group for the missed line, if a line stands in its place.
    /// Gives whether that means the same. `misses` are all of this student's.
    pub fn place(
        &self,
        miss: &Miss,
        misses: &[&Miss],
        (student, item): (&str, &str),
        groups: &mut IndexMap<Outline, Group>,
    ) -> bool {
        let Some(own) = self.likeliest(miss, item) else {
            return false;
        };
        let Rewording {
            phrase,
            other,
            values,
        } = &own.rewording;
        let stands_for_another = |miss: &&Miss| {
            let theirs = self.likeliest(miss, item).map(|it| &it.rewording);
            theirs.is_some_and(|it| it.other == *other && it.phrase != *phrase)
        };
        let (agrees, why) = match values {
            Values::Differ => (false, "The value is wrong"),
            Values::Omitted => (false, "A value is left out"),
            _ if own.is_prompt => (false, "It is a prompt"),
            _ if is_negated(&own.printed) != is_negated(&miss.expected) => {
                (false, "Only one of the two is a denial")
            }
            _ if misses.iter().any(stands_for_another) => {
                (false, "It also stands for another line")
            }
            Values::Agree => (true, "The values agree"),
            Values::Respelt => (true, "The values agree, but for their decimals"),
            Values::Absent if own.is_elsewhere => {
                (false, "It is also printed where this line is not expected")
            }
            Values::Absent => (true, "It is printed in this line's place"),
        };
        let group = groups.entry(outline(phrase)).or_insert_with(|| Group {
            facts: vec![("Expected", miss.expected.clone())],
            ..Group::new(Kind::Wording, phrase, miss.expected.clone())
        });
        let member = group.join(student, item, &own.printed);
        // One wrong value shows that the answers do not agree.
        let by_value = (*values == Values::Respelt).then(|| miss.check.clone());
        let is_worse = |known: &Offer| known.agrees && (!agrees || known.by_value < by_value);
        if member.wording.as_ref().is_none_or(is_worse) {
            member.text.clone_from(&own.printed);
            member.wording = Some(Offer {
                phrase: phrase.clone(),
                other: other.clone(),
                needs_synonym: own.rewording.has_other_words(),
                by_value,
                agrees,
                why,
                has_wrong_value: matches!(values, Values::Differ | Values::Omitted),
            });
        }
        agrees
    }

    fn likeliest<'m>(&self, miss: &'m Miss, item: &str) -> Option<&'m Candidate> {
        let mut candidates = miss.candidates.iter();
        candidates.find(|it| {
            !it.rewording.has_other_words() || !self.is_the_assignments(&it.printed, item)
        })
    }
}

/// A line that only ever has wrong values is a failure, and no wording.
pub fn is_offered(group: &Group) -> bool {
    let mut offers = group.members.iter().flat_map(|member| &member.wording);
    offers.any(|offer| !offer.has_wrong_value)
}
