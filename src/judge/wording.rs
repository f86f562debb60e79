//! Tells a written line that is missed for its wording alone from one that is missed for its answer.

use super::blame::Context;
use super::text::Miss;
use crate::answer::{Gap, Inputs, Line, Role, Term};
use crate::fault::Cause;
use crate::record::Wanted;
use crate::spec::{Check, computed_words};
use crate::text::{Output, numbers_agree, shorten};

/// The same fault as one of wording, if the answer that the line gives stands in its place in other words.
/// `is_opening` says that the line comes before the first of the run's inputs.
pub fn reworded(
    wanted: &Wanted,
    miss: &Miss,
    output: &Output,
    inputs: &Inputs,
    (context, check): (Context, &Check),
    is_opening: bool,
) -> Option<Cause> {
    let text = wanted.pattern.shown();
    let (expected, texts) = (
        Line::read(&Output::new(&text), 0..text.len()),
        computed_words(&wanted.pattern, &|_| true),
    );
    let answers = |line: &Line| -> Vec<Term> {
        let is_value = |term: &&Term| term.is_value() || texts.contains(&term.key);
        line.terms
            .iter()
            .filter(is_value)
            .filter(|term| !inputs.has(&term.key))
            .cloned()
            .collect()
    };
    let values = answers(&expected);
    if wanted.pattern.is_figure() || miss.suspects.is_empty() {
        return None;
    }
    if values.is_empty() {
        return (wanted.spacing.is_prompt || is_opening)
            .then(|| as_wording(&miss.cause, None, false))?;
    }
    // In `BMI 22, normal` the words are an answer too.
    let is_sentence = |clause: &[Term]| {
        let after = clause.iter().rev().take_while(|term| !term.is_value());
        after.clone().any(|term| term.role == Role::Word)
            && (after.clone().count() == clause.len() || after.clone().any(|term| term.key == "is"))
    };
    let mut later = expected
        .clauses(Gap::Comma)
        .skip_while(|clause| !clause.iter().any(Term::is_value));
    let matching = &wanted.strictness.matching;
    let agrees = |(one, other): (&Term, &Term)| match one.role {
        Role::Number => numbers_agree(&one.key, &other.key, matching.tolerance),
        _ => {
            text[one.span.clone()] == output.text()[other.span.clone()]
                || !matching.exact && one.key == other.key
        }
    };
    let says_the_same = |line: &Line| {
        let own = answers(line);
        own.len() == values.len()
            && values.iter().zip(&own).all(agrees)
            && line.is_negated() == expected.is_negated()
    };
    // With the same words, the fault lies in something that counts, such as a sign or a bracket, or in the decimals.
    let differs_in_words = |line: &Line| {
        let spelling = |text: &str, terms: &[Term]| {
            terms
                .iter()
                .map(|term| text[term.span.clone()].to_owned())
                .collect::<Vec<_>>()
        };
        matching.exact
            || line.label() != expected.label()
            || spelling(&text, &values) != spelling(output.text(), &answers(line))
    };
    if wanted.pattern.has_wildcards() || later.any(is_sentence) {
        return None;
    }
    let mut lines = miss
        .suspects
        .iter()
        .map(|span| Line::read(output, span.clone()));
    // `Home wins` for `Away wins` is another answer if the spec expects it elsewhere, or if the program can say `Away`.
    let says_another = |line: &Line| {
        let messages = &check.elsewhere(context.spec).messages;
        let is_expected_elsewhere =
            line.outline() != expected.outline() && messages.contains_key(&line.outline());
        let mut words = expected.terms.iter().filter(|term| !term.stem.is_empty());
        is_expected_elsewhere
            || words.any(|word| {
                word.role == Role::Word
                    && !line.terms.iter().any(|term| term.stem == word.stem)
                    && (context.vocabulary().can_say(&word.key) || inputs.has(&word.key))
            })
    };
    let line =
        lines.find(|line| says_the_same(line) && differs_in_words(line) && !says_another(line))?;
    as_wording(
        &miss.cause,
        Some(shorten(&output.text()[line.span], 600)),
        !is_opening,
    )
}

/// `None` unless the cause is a missing text. `line` is the printed one, if that is known better than the cause does.
pub fn as_wording(cause: &Cause, line: Option<String>, is_answer_right: bool) -> Option<Cause> {
    let Cause::TextMissing {
        expected,
        computed,
        nearest,
        output,
        is_exact,
        ..
    } = cause
    else {
        return None;
    };
    let only_line = output.clone().filter(|output| !output.contains('\n'));
    let nearest = line.or(nearest.clone()).or(only_line);
    Some(Cause::Wording {
        expected: expected.clone(),
        computed: computed.clone(),
        output: output.clone().filter(|_| nearest.is_none()),
        nearest,
        is_exact: *is_exact,
        is_answer_right,
    })
}
