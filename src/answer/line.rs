//! A printed line as words, values and what separates them.

use std::ops::Range;
use std::sync::Arc;

use super::lexicon::{self, Role};
use super::vocabulary::Vocabulary;
use crate::text::{Output, TokenKind, plain_number};

/// What stands between a term and the one before, from the weakest to the strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    Space,
    /// A tab, several spaces or a bar, as between the columns of a table.
    Wide,
    Comma,
    Colon,
    /// The end of a sentence, or a bracket.
    Stop,
}

#[derive(Debug, Clone)]
pub struct Term {
    pub role: Role,
    /// Its spelling in lower case. A number has no zeros that add nothing.
    pub key: String,
    /// Empty unless it is a word.
    pub stem: Arc<str>,
    pub negates: bool,
    pub gap: Gap,
    /// Bytes of the output.
    pub span: Range<usize>,
}

#[derive(Debug, Clone, Default)]
pub struct Line {
    /// Bytes of the output.
    pub span: Range<usize>,
    pub terms: Vec<Term>,
    /// The program waited for input at it.
    pub is_prompt: bool,
    /// How often the program had waited for input in its turn, before this line.
    pub reply: usize,
    /// It came before the run's first input.
    pub is_opening: bool,
    /// It ends in a colon or a question mark, so it only introduces what follows.
    pub is_heading: bool,
    pub is_question: bool,
}

impl Term {
    pub fn is_value(&self) -> bool {
        matches!(self.role, Role::Number | Role::Text)
    }
}

impl Gap {
    fn of(text: &str) -> Self {
        match text {
            " " | "" => Self::Space,
            _ if text.contains(['.', '!', '?', '(', ')', '[', ']', '{', '}']) => Self::Stop,
            _ if text.contains(':') => Self::Colon,
            _ if text.contains([',', ';']) => Self::Comma,
            _ if text.contains(['\t', '|', '│']) || text.contains("  ") => Self::Wide,
            _ => Self::Space,
        }
    }
}

impl Line {
    pub fn read(output: &Output, span: Range<usize>) -> Self {
        let text = output.text();
        let mut terms: Vec<Term> = Vec::new();
        let mut done = span.start;
        for unit in output.units(span.clone()) {
            if matches!(&*unit.key, "|" | "│") {
                continue;
            }
            let gap = Gap::of(&text[done.min(unit.span.start)..unit.span.start]);
            done = unit.span.end;
            let term = |role, key| Term {
                role,
                key,
                stem: Arc::default(),
                negates: false,
                gap,
                span: unit.span.clone(),
            };
            match (unit.kind, terms.last_mut()) {
                (TokenKind::Symbol, Some(run))
                    if gap == Gap::Space
                        && run.key.ends_with(&unit.key)
                        && run.role == Role::Symbol =>
                {
                    run.key.push_str(&unit.key);
                    run.span.end = unit.span.end;
                }
                (TokenKind::Symbol, _) => terms.push(term(Role::Symbol, unit.key)),
                (TokenKind::Number, _) => terms.push(term(Role::Number, plain_number(&unit.key))),
                (TokenKind::Word, _) => {
                    let sense = lexicon::sense(&unit.key);
                    terms.push(Term {
                        stem: sense.stem,
                        negates: sense.negates,
                        ..term(sense.role, unit.key)
                    });
                }
            }
        }
        // A mark that stands alone at the end may be the value, as in `Last character: ?`.
        let rest = text[done.min(span.end)..span.end].trim_end();
        if let Some(mark) = rest
            .rsplit_once(' ')
            .map(|(_, mark)| mark)
            .filter(|mark| mark.chars().count() == 1 && *mark != "|")
        {
            let end = done + rest.len();
            terms.push(Term {
                role: Role::Symbol,
                key: mark.to_owned(),
                stem: Arc::default(),
                negates: false,
                gap: Gap::of(&rest[..rest.len() - mark.len()]),
                span: end - mark.len()..end,
            });
        }
        let mut line = Self {
            is_heading: text[span.clone()].trim_end().ends_with([':', '?']),
            is_question: text[span.clone()].trim_end().ends_with('?'),
            span,
            terms,
            ..Self::default()
        };
        line.read_in_context(text);
        line
    }

    /// Settles the words whose sense depends on their neighbours.
    fn read_in_context(&mut self, text: &str) {
        let words = self
            .terms
            .iter()
            .filter(|term| term.role == Role::Word || term.key == "no")
            .count();
        let is_command = self.terms.iter().all(|term| {
            lexicon::as_hint(&term.stem).is_some()
                || term.role == Role::Symbol
                || matches!(&*term.key, "go" | "try" | "guess" | "aim" | "please")
        });
        for at in 0..self.terms.len() {
            let next = self.terms.get(at + 1).filter(|next| next.gap <= Gap::Wide);
            let next_word = next.filter(|next| !next.stem.is_empty());
            let (term, before) = (&self.terms[at], at.checked_sub(1).map(|at| &self.terms[at]));
            let is_capital = text[term.span.clone()].starts_with(char::is_uppercase);
            let follows_article = before.is_some_and(|before| matches!(&*before.key, "a" | "an"));
            let is_letter = term.key == "a"
                && (next_word.is_none() && next.is_none_or(|next| !next.is_value())
                    || follows_article)
                || term.key == "i" && is_capital && next.is_none()
                || term.key == "am" && before.is_some_and(Term::is_value);
            let is_reply = matches!(&*term.stem, "yes" | "no")
                && next_word.is_none_or(|next| next.key == "too");
            let reversed = next_word.and_then(|verb| lexicon::for_the_user(&term.stem, &verb.stem));
            let ends_line = next.is_none() && at + 1 == self.terms.len();
            // As in `Grade: B+`.
            let is_grade = is_capital
                && ends_line
                && term.gap == Gap::Colon
                && term.key.trim_end_matches(['+', '-']).len() == 1;
            if is_grade {
                self.terms[at].role = Role::Text;
            } else if is_reply && words > 1 {
                // `Prime: no` says `Not prime`. At the start of a sentence, the rest says the same again.
                let negates = ends_line && &*term.stem == "no";
                (self.terms[at].role, self.terms[at].negates) = (Role::Filler, negates);
            } else if is_letter || is_reply {
                (self.terms[at].role, self.terms[at].negates) = (Role::Word, false);
            } else if term.key == "too" && next_word.is_none() && at > 0 {
                // `You are rock too` adds nothing.
                self.terms[at].role = Role::Filler;
            } else if term.key == "too"
                && self
                    .terms
                    .get(at + 2)
                    .is_some_and(|after| after.key == "to")
            {
                // `Too young to vote` says `Not`.
                (self.terms[at].role, self.terms[at].negates) = (Role::Negation, true);
            } else if let Some(hint) = lexicon::as_hint(&term.stem).filter(|_| is_command) {
                self.terms[at].stem = hint.into();
            } else if let Some(verb) = reversed {
                self.terms[at].role = Role::Filler;
                self.terms[at + 1].stem = verb.into();
            }
        }
    }

    /// Makes a value of each word or symbol for whose index `is_value` holds.
    pub fn mark_values(&mut self, is_value: impl Fn(&Self, usize) -> bool) {
        let values: Vec<_> = (0..self.terms.len())
            .filter(|at| !self.terms[*at].is_value() && is_value(self, *at))
            .collect();
        for at in values {
            (self.terms[at].role, self.terms[at].negates) = (Role::Text, false);
        }
    }

    /// Whether the source has this term beside one of its neighbours, so that it is a part of a fixed sentence.
    pub fn is_in_phrase(&self, at: usize, vocabulary: &Vocabulary) -> bool {
        let is_spoken = |term: &&Term| term.role != Role::Symbol;
        let key = &self.terms[at].key;
        let before = self.terms[..at].iter().rfind(is_spoken);
        let after = self.terms[at + 1..].iter().find(is_spoken);
        before.is_some_and(|before| vocabulary.has_pair(&before.key, key))
            || after.is_some_and(|after| vocabulary.has_pair(key, &after.key))
    }

    /// Whether the program computed or read this word, and did not have it in a sentence of its own.
    pub fn is_computed(
        &self,
        at: usize,
        vocabulary: &Vocabulary,
        is_typed: impl Fn(&str) -> bool,
    ) -> bool {
        let term = &self.terms[at];
        !matches!(&*term.stem, "" | "yes" | "no")
            && (!vocabulary.has(&term.key)
                || is_typed(&term.key) && !self.is_in_phrase(at, vocabulary))
    }

    /// The stems of the words that carry meaning.
    pub fn label(&self) -> Vec<Arc<str>> {
        label(&self.terms)
    }

    pub fn is_negated(&self) -> bool {
        self.terms.iter().any(|term| term.negates)
    }

    pub fn is_refusal(&self) -> bool {
        let declines = self.terms.iter().any(|term| {
            matches!(&*term.key, "cannot" | "cant" | "sorry" | "oops")
                && (term.negates || self.is_negated())
        });
        declines || lexicon::is_refusal(&self.label(), self.is_negated())
    }

    /// Whether it is of the kind `2 is less than 9`.
    pub fn compares(&self) -> bool {
        self.values().count() == 2 && self.terms.iter().any(|term| term.key == "than")
    }

    /// Whether it says that there is nothing: `No tasks`, or `The list is empty`.
    pub fn says_none(&self) -> bool {
        let is_no = |pair: &[Term]| {
            pair[0].key == "no" && pair[0].role == Role::Negation && pair[1].role == Role::Word
        };
        self.terms.windows(2).any(is_no) || self.terms.iter().any(|term| &*term.stem == "none")
    }

    pub fn values(&self) -> impl Iterator<Item = &Term> {
        self.terms.iter().filter(|term| term.is_value())
    }

    /// What lines have in common that differ only in their values and fillers: `sum #` for `The sum is 5`.
    pub fn outline(&self) -> String {
        Self::outline_of(&self.terms)
    }

    pub fn outline_of(terms: &[Term]) -> String {
        let mut parts = Vec::from_iter(terms.iter().any(|term| term.negates).then_some("not"));
        for term in terms {
            match term.role {
                Role::Word => parts.push(&*term.stem),
                Role::Number | Role::Text if parts.last() != Some(&"#") => parts.push("#"),
                _ => {}
            }
        }
        parts.join(" ")
    }

    /// What an outline says again and again: `sum #` for `sum # sum #`.
    pub fn refrain(outline: &str) -> &str {
        let ends = outline.match_indices(' ').map(|(end, _)| end);
        let repeats = |end: &usize| {
            let rest = outline.as_bytes().get(end + 1..).unwrap_or_default();
            (outline.len() + 1).is_multiple_of(end + 1) && outline.as_bytes().starts_with(rest)
        };
        let end = ends
            .take_while(|end| *end <= outline.len() / 2)
            .find(repeats);
        &outline[..end.unwrap_or(outline.len())]
    }

    /// The number of terms in a label that names the possible answers, as `Pass/Fail:` does.
    pub fn choices_end(&self) -> usize {
        let end = self.terms.iter().position(|term| term.gap == Gap::Colon);
        let is_choice = |term: &Term| matches!(&*term.key, "/" | "or");
        end.filter(|end| self.terms[..*end].iter().any(is_choice))
            .unwrap_or(0)
    }

    /// The indexes of each run of values that stand right beside one another, as in a list.
    pub fn rows(&self) -> Vec<Vec<usize>> {
        let mut rows: Vec<Vec<usize>> = Vec::new();
        let mut is_open = false;
        for (at, term) in self.terms.iter().enumerate() {
            is_open &= term.gap <= Gap::Comma;
            match rows.last_mut().filter(|_| is_open) {
                Some(row) if term.is_value() => row.push(at),
                None if term.is_value() => rows.push(vec![at]),
                _ => {}
            }
            is_open = term.is_value() || is_open && self.joins_items(at);
        }
        rows
    }

    /// The strongest gap from the term with one index to that with the other.
    pub fn gap_between(&self, one: usize, other: usize) -> Gap {
        let gaps = self.terms[one.min(other) + 1..=one.max(other)]
            .iter()
            .map(|term| term.gap);
        gaps.max().unwrap_or(Gap::Space)
    }

    fn joins_items(&self, at: usize) -> bool {
        let is = |at: usize, key: &str| self.terms.get(at).is_some_and(|term| term.key == key);
        match &*self.terms[at].key {
            "and" | "or" | "→" | "$" | "€" | "£" | "%" => true,
            "-" | "--" => is(at + 1, ">"),
            ">" => at > 0 && (is(at - 1, "-") || is(at - 1, "--")),
            _ => false,
        }
    }

    /// The stretches of terms between gaps of at least this strength. A comma inside a list ends none.
    pub fn clauses(&self, least: Gap) -> impl Iterator<Item = &[Term]> {
        self.terms.chunk_by(move |one, next| {
            let is_list = one.is_value() && next.is_value() && next.gap == Gap::Comma;
            is_list || next.gap < least && next.key != "but"
        })
    }
}

pub fn label(terms: &[Term]) -> Vec<Arc<str>> {
    let words = terms.iter().filter(|term| term.role == Role::Word);
    words.map(|term| term.stem.clone()).collect()
}
