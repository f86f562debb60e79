//! Words for an `output` step that failed.

use crate::fault::WrongOutput;
use crate::outcome::Finding;
use crate::text::whole::{Extent, Rule};

pub fn wrong_output(wrong: &WrongOutput) -> Finding {
    let rule = &wrong.comparison.rule;
    let (unit, all) = match rule {
        Rule::Text { .. } | Rule::Regex { .. } => ("line", "exactly this text"),
        Rule::Words => ("word", "these words"),
        Rule::Numbers => ("number", "these numbers"),
        Rule::Tokens(_) => ("part", "this"),
    };
    let caption = match wrong.output {
        Some(_) => "It printed:",
        None => "It printed nothing.",
    };
    let finding = |message: String, expected: Option<&String>| Finding {
        message,
        expected: expected.cloned(),
        caption: Some(caption.to_owned()),
        excerpt: wrong.output.clone(),
        exact: matches!(rule, Rule::Text { .. }),
        ..Finding::default()
    };
    let whole = Some(&wrong.expected);
    match (rule, &wrong.first_difference) {
        (Rule::Regex { .. }, _) => finding(
            "Your program's output should match a regular expression.".to_owned(),
            whole,
        ),
        (_, None) if wrong.comparison.extent == Extent::End => finding(
            format!("Your program's output should end with {all}."),
            whole,
        ),
        (_, None) => finding(
            format!("Your program's output should hold {all}, in one piece."),
            whole,
        ),
        (Rule::Text { .. }, Some((_, Some(expected), None))) if expected.is_empty() => finding(
            "Your program's output should end with one more newline.".to_owned(),
            None,
        ),
        (_, Some((place, Some(expected), None))) => finding(
            format!("Your program's output ends before {unit} {place}."),
            Some(expected),
        ),
        (_, Some((place, None, _))) => finding(
            format!("Your program printed more than it should, from {unit} {place} on."),
            whole.filter(|text| !text.is_empty()),
        ),
        (_, Some((place, Some(expected), Some(actual)))) => Finding {
            actual: Some(actual.clone()),
            caption: None,
            excerpt: None,
            ..finding(
                format!("Your program's output differs at {unit} {place}."),
                Some(expected),
            )
        },
    }
}
