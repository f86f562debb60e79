//! Reads a student's lines as the solution's messages, and marks which of them each turn holds.
//!
//! A line says a message if it has the words that tell that message from the others, and negates them as it does. The
//! student's other runs then show which lines are that program's own words for a message, and which are mere remarks.

use std::collections::{HashMap, HashSet};

use super::flaw::Flaw;
use super::form::{Form, Weight};
use super::key::{Answers, Key};
use super::line::Line;
use super::reading::{Reading, read};
use super::student::{Pairing, Paper};

/// A word that more messages than this share tells none of them.
const MOST_MESSAGES: usize = 32;
/// Past this many different messages, a turn is a text, and the first of them stand for it.
const MOST_EXPECTED: usize = 200;

pub struct Messages<'a> {
    pub(super) key: &'a Key,
    papers: &'a [Paper<'a>],
    /// For each paper, turn and line.
    pub(super) readings: Vec<Vec<Vec<Reading>>>,
    /// For each of the student's outlines, the papers that have it.
    printed: HashMap<&'a str, HashSet<usize>>,
    /// For each outline that has given an expected message, those messages.
    pub(super) proven: HashMap<&'a str, HashSet<usize>>,
}

impl<'a> Messages<'a> {
    pub fn find(key: &'a Key, papers: &'a [Paper<'a>]) -> Self {
        let mut by_word: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, form) in key
            .forms
            .values()
            .enumerate()
            .filter(|(_, form)| form.is_answer())
        {
            form.telling
                .iter()
                .for_each(|word| by_word.entry(word).or_default().push(index));
        }
        by_word.retain(|_, forms| forms.len() <= MOST_MESSAGES);
        let mut messages = Self {
            key,
            papers,
            readings: Vec::new(),
            printed: HashMap::new(),
            proven: HashMap::new(),
        };
        for (at, paper) in papers.iter().enumerate() {
            let pages = paper.text.pages.iter().zip(&paper.indexes);
            let readings = pages.map(|(page, index)| {
                let lines = page.lines.iter().zip(&index.outlines);
                lines
                    .map(|(line, outline)| read(key, &by_word, line, outline, &paper.text.inputs))
                    .collect()
            });
            messages.readings.push(readings.collect());
            for outline in paper
                .indexes
                .iter()
                .flat_map(|index| index.by_outline.keys())
            {
                messages.printed.entry(outline).or_default().insert(at);
            }
        }
        for (at, paper) in papers.iter().enumerate() {
            for turn in 0..paper.indexes.len() {
                for pairing in paper.pairings(turn) {
                    for form in expected(key, pairing.answers) {
                        if let Some(line) = messages.giver(form, (at, turn), pairing) {
                            messages
                                .proven
                                .entry(&pairing.index.outlines[line])
                                .or_default()
                                .insert(form);
                        }
                    }
                }
            }
        }
        messages
    }

    /// Whether the program prints such a line whatever its input, although the solution does not always give `form`.
    fn is_constant(&self, outline: &str, form: usize) -> bool {
        let expects = |paper: &Paper| {
            paper
                .sheets
                .iter()
                .all(|sheet| sheet.turns.iter().any(|turn| turn.forms.contains(&form)))
        };
        self.printed[outline].len() == self.papers.len() && !self.papers.iter().all(expects)
    }

    /// The line that best gives an expected message.
    fn giver(
        &self,
        index: usize,
        (paper, turn): (usize, usize),
        pairing: Pairing,
    ) -> Option<usize> {
        let (form, page) = (&self.key.forms[index], pairing.page);
        let is_opening = || {
            pairing
                .expected
                .lines
                .iter()
                .zip(&pairing.answers.forms)
                .any(|(line, form)| *form == index && line.is_opening)
        };
        let rank = |line: usize| {
            let reading = &self.readings[paper][turn][line];
            let says = reading.forms.contains(&index)
                && reading
                    .forms
                    .iter()
                    .all(|form| pairing.answers.forms.contains(form));
            // Any words that turn an input down will do for a refusal, unless they are those of another.
            let own = &page.lines[line];
            let is_anothers = reading.is_full
                && reading
                    .forms
                    .iter()
                    .any(|other| !self.key.is_one_refusal(index, *other));
            let refuses = form.is_refusal && !is_anothers && own.is_refusal();
            // So will any that say there is nothing, for `No tasks` or `Not found`.
            let is_lack = form.says_none || form.is_refusal && form.is_negated;
            let lacks = is_lack
                && reading.forms.is_empty()
                && !reading.is_full
                && (own.says_none() || form.is_refusal && own.is_negated());
            let says = says
                || reading.forms.len() == 1
                    && is_converse(index, own, pairing)
                    && !reading.forms.contains(&index);
            let refuses = refuses || lacks;
            if !(says || refuses) || pairing.index.is_menu[line] && !is_opening() {
                return None;
            }
            let varies = !self.is_constant(&pairing.index.outlines[line], index);
            (varies || reading.is_full || reading.is_plain || page.lines[line].is_refusal())
                .then_some((varies, says, reading.is_full, reading.own_words.is_empty()))
        };
        (0..page.lines.len())
            .filter_map(|line| Some((rank(line)?, line)))
            .max()
            .map(|(_, line)| line)
    }

    /// The flaws of one turn.
    pub fn mark(&self, spot: (usize, usize), pairing: Pairing) -> Vec<Flaw> {
        let (mut flaws, mut givers) = (Vec::new(), Vec::new());
        for form in expected(self.key, pairing.answers) {
            match self.giver(form, spot, pairing) {
                Some(line) => givers.push(line),
                None => flaws.push(self.missing(form, spot, pairing)),
            }
        }
        if flaws.is_empty() {
            flaws.extend(
                self.miscounted(spot, pairing)
                    .or_else(|| self.out_of_order(&givers, pairing))
                    .or_else(|| self.extra(&givers, spot, pairing))
                    .or_else(|| self.repeated(&givers, spot.0, pairing))
                    .or_else(|| self.breaks_silence(spot, pairing)),
            );
        }
        flaws
    }

    fn missing(&self, index: usize, spot: (usize, usize), pairing: Pairing) -> Flaw {
        let Pairing { page, answers, .. } = pairing;
        let known = answers
            .forms
            .iter()
            .position(|form| *form == index)
            .unwrap_or_default();
        let expected = pairing.expected.text_of(&pairing.expected.lines[known]);
        let wrong = |line: Option<usize>| Flaw::Wrong {
            expected: expected.to_owned(),
            line: line.map(|line| page.text_of(&page.lines[line]).to_owned()),
            values: None,
        };
        let says_otherwise = |line: &usize| {
            let (reading, outline) = (
                &self.readings[spot.0][spot.1][*line],
                &*pairing.index.outlines[*line],
            );
            let is_proven = |form| {
                self.proven
                    .get(outline)
                    .is_some_and(|forms| forms.contains(form))
            };
            // A program that has other words for that message means something else by these.
            let has_other_words = |form| self.proven.values().any(|forms| forms.contains(form));
            let is_sure = |form| {
                is_proven(form) || reading.is_plain || reading.is_full && !has_other_words(form)
            };
            let denies = reading.denies == Some(index)
                && (reading.is_plain || reading.is_full && !self.key.forms[index].is_negated);
            denies
                || matches!(&reading.forms[..], [form] if !answers.forms.contains(form) && is_sure(form))
        };
        let statements =
            || (0..page.lines.len()).filter(|line| pairing.index.is_statement(page, *line));
        if let Some(line) = statements().find(says_otherwise) {
            return wrong(Some(line));
        }
        let is_unknown = |line: &usize| {
            let forms = &self.readings[spot.0][spot.1][*line].forms;
            let is_accounted_for = !forms.is_empty()
                && forms
                    .iter()
                    .all(|form| *form != index && answers.forms.contains(form));
            !is_accounted_for && self.may_mean(index, *line, pairing)
        };
        let unknown = (0..page.lines.len()).filter(is_unknown);
        match unknown.min_by_key(|line| page.lines[*line].is_heading || page.lines[*line].is_prompt)
        {
            Some(line) => Flaw::unclear(expected, page.text_of(&page.lines[line])),
            None => wrong(None),
        }
    }

    /// Whether a line may be the program's own words for a message. It is not if the program mostly prints it where the
    /// solution has no such message too.
    fn may_mean(&self, form: usize, line: usize, pairing: Pairing) -> bool {
        let (own, outline) = (&pairing.page.lines[line], &pairing.index.outlines[line]);
        if own.label().is_empty()
            || pairing.index.is_menu[line]
            || self
                .key
                .forms
                .get(outline)
                .is_some_and(|known| !known.is_answer())
        {
            return false;
        }
        let is_refusal = |form: &usize| self.key.forms[*form].is_refusal;
        let lacks = |other: Pairing| {
            other.answers.prompt == pairing.answers.prompt
                && !other
                    .answers
                    .forms
                    .iter()
                    .any(|other| *other == form || is_refusal(other) && is_refusal(&form))
        };
        let (mut others, mut printed) = (0, 0);
        for paper in self.papers {
            for (turn, index) in paper.indexes.iter().enumerate() {
                if paper.pairings(turn).all(lacks) {
                    others += 1;
                    printed += usize::from(index.by_outline.contains_key(outline));
                }
            }
        }
        others == 0 || 2 * printed <= others && printed < others
    }

    /// The lines of a turn that say any message.
    pub fn said(&self, paper: usize, turn: usize) -> HashSet<&'a str> {
        let page = &self.papers[paper].text.pages[turn];
        let lines = page.lines.iter().zip(&self.readings[paper][turn]);
        lines
            .filter(|(_, reading)| !reading.forms.is_empty())
            .map(|(line, _)| page.text_of(line))
            .collect()
    }

    /// A line of the turn that has words of unknown meaning, and that the program does not always print.
    pub fn remark<'p>(&self, pairing: Pairing<'p>) -> Option<&'p str> {
        let Pairing { page, index, .. } = pairing;
        let varies = |line: &usize| {
            self.papers.len() == 1
                || self.printed[&*index.outlines[*line]].len() < self.papers.len()
        };
        let mut lines = (0..page.lines.len()).filter(|line| {
            index.is_statement(page, *line) && !page.lines[*line].label().is_empty()
        });
        lines
            .find(varies)
            .map(|line| page.text_of(&page.lines[line]))
    }

    /// A message of another branch, beside the expected ones.
    fn extra(&self, givers: &[usize], spot: (usize, usize), pairing: Pairing) -> Option<Flaw> {
        let Pairing {
            page,
            index,
            answers,
            ..
        } = pairing;
        let frame: HashSet<_> = givers
            .iter()
            .flat_map(|line| page.lines[*line].label())
            .collect();
        // A legend names every message whatever the input, beside a line that gives the one that is due.
        let is_fixed = |line: usize| {
            self.papers.iter().all(|paper| {
                paper
                    .text
                    .pages
                    .iter()
                    .any(|other| other.text.contains(page.text_of(&page.lines[line])))
            })
        };
        let is_legend = |line: usize| {
            self.papers.len() > 1
                && is_fixed(line)
                && !givers.is_empty()
                && givers.iter().all(|giver| !is_fixed(*giver))
                && {
                    let readings = self.readings[spot.0][spot.1].iter().enumerate();
                    let mut due = readings.filter(|(_, reading)| {
                        reading
                            .forms
                            .iter()
                            .any(|form| answers.forms.contains(form))
                    });
                    due.any(|(other, _)| is_fixed(other))
                }
        };
        let is_extra = |line: &usize| {
            let (reading, outline) = (
                &self.readings[spot.0][spot.1][*line],
                &*index.outlines[*line],
            );
            let is_plain = reading.own_words.iter().all(|word| frame.contains(word));
            let says_another = matches!(&reading.forms[..], [form] if !answers.forms.contains(form))
                && reading.is_full;
            let denies = reading
                .denies
                .is_some_and(|form| reading.is_full && answers.forms.contains(&form));
            let is_another = is_plain && (says_another || denies) && !page.lines[*line].is_heading
                || self.is_own_words_for_another(*line, pairing)
                || self.is_reply_to_another(outline, pairing);
            is_another && !is_legend(*line)
        };
        let mut lines = (0..page.lines.len())
            .filter(|line| index.is_statement(page, *line) && !givers.contains(line));
        lines
            .find(is_extra)
            .map(|line| Flaw::other_message(page.text_of(&page.lines[line])))
    }

    /// Whether the program gives a message of another branch in these very words, in a run in which that is right.
    fn is_own_words_for_another(&self, line: usize, pairing: Pairing) -> bool {
        let is_refusal = |form: &usize| self.key.forms[*form].is_refusal;
        let is_due = |form: &usize| {
            pairing.answers.forms.contains(form)
                || is_refusal(form) && pairing.answers.forms.iter().any(is_refusal)
        };
        let outline = &pairing.index.outlines[line];
        let is_expected = self
            .key
            .forms
            .get_index_of(outline)
            .is_some_and(|form| pairing.answers.forms.contains(&form));
        !is_expected
            && self
                .proven
                .get(&**outline)
                .is_some_and(|forms| !forms.iter().any(is_due))
    }

    /// Whether a line is the solution's reply to another choice. One that the program gives to every choice is a remark.
    fn is_reply_to_another(&self, outline: &str, pairing: Pairing) -> bool {
        let Pairing { answers, .. } = pairing;
        let Some((index, _, form)) = self.key.forms.get_full(outline) else {
            return false;
        };
        let is_reply = |form: &Form| {
            let is_echo = |slot: &usize| {
                self.key.slots[*slot].weight != Weight::Answer || self.key.slots[*slot].picks_inputs
            };
            form.weight == Weight::Implied && form.is_message() && form.slots.iter().all(is_echo)
        };
        let has_own = |own: &usize| {
            let (outline, own) = self
                .key
                .forms
                .get_index(*own)
                .expect("a turn's forms are in its key");
            own.is_refusal
                && form.slots.is_empty()
                && form.prompts.len() == 1
                && self.follows_only_success(index)
                || is_reply(own) && self.printed.contains_key(&**outline)
        };
        is_reply(form)
            && !answers.forms.contains(&index)
            && form.prompts.contains(&answers.prompt)
            && answers.forms.iter().any(has_own)
    }

    /// Whether a form is not the last word of every run that it is in, as `Finished` is.
    fn follows_only_success(&self, form: usize) -> bool {
        let mut sheets = self.key.runs.values();
        sheets.any(|sheet| {
            sheet.lines().any(|(_, _, own)| own == form)
                && sheet
                    .lines()
                    .last()
                    .is_some_and(|(_, _, last)| last != form)
        })
    }
}

/// Whether the line compares the values of an expected comparison the other way round: `9 is more than 2`.
fn is_converse(form: usize, line: &Line, pairing: Pairing) -> bool {
    let mut known = pairing.expected.lines.iter().zip(&pairing.answers.forms);
    line.compares()
        && known.any(|(known, own)| {
            let [ours, theirs] =
                [known, line].map(|line| line.values().map(|term| &term.key).collect::<Vec<_>>());
            *own == form
                && known.compares()
                && ours[0] != ours[1]
                && ours.iter().eq(theirs.iter().rev())
        })
}

/// Each message of the turn, once.
pub(super) fn expected(key: &Key, answers: &Answers) -> Vec<usize> {
    let mut seen = HashSet::new();
    let forms = answers
        .forms
        .iter()
        .copied()
        .filter(|form| key.forms[*form].is_answer() && seen.insert(*form));
    forms.take(MOST_EXPECTED).collect()
}
