//! Small faults in a Python program, each of which a good rubric would notice.

use tree_sitter::Node;

use super::dialect::DIALECT;
use crate::language::support::Mutant;
use crate::language::syntax::grammar::{descendants, is_lone_string};

pub fn all(source: &str) -> Vec<Mutant> {
    let Some(tree) = DIALECT.parse(source) else {
        return Vec::new();
    };
    let (mut faults, mut skip_until) = (Vec::new(), 0);
    for node in descendants(tree.root_node()) {
        // Docstrings, annotations and the test for `__main__` are no part of what an assignment asks for.
        let is_guard = node.kind() == "comparison_operator"
            && source[node.byte_range()].starts_with("__name__");
        if is_guard
            || is_lone_string(node)
            || ["type", "future_import_statement"].contains(&node.kind())
        {
            skip_until = skip_until.max(node.end_byte());
        } else if node.start_byte() >= skip_until {
            let (kind, replacements) = changes(node, &source[node.byte_range()]);
            faults.extend(replacements.into_iter().map(|replacement| Mutant {
                kind,
                bytes: node.byte_range(),
                replacement,
            }));
        }
    }
    faults
}

fn changes(node: Node, text: &str) -> (&'static str, Vec<String>) {
    let one_of = |others: &[&str]| others.iter().map(|other| (*other).to_owned()).collect();
    match (
        node.kind(),
        node.parent().map_or("", |parent| parent.kind()),
    ) {
        (operator, "comparison_operator") if !node.is_named() => {
            ("comparison", one_of(other_comparisons(operator)))
        }
        (operator, "binary_operator" | "boolean_operator" | "augmented_assignment")
            if !node.is_named() =>
        {
            ("operator", one_of(other_operators(operator)))
        }
        ("not", "not_operator") => ("operator", one_of(&[""])),
        ("true", _) => ("constant", one_of(&["False"])),
        ("false", _) => ("constant", one_of(&["True"])),
        ("integer", _) => (
            "constant",
            text.parse::<i64>()
                .iter()
                .flat_map(|n| [n + 1, n - 1])
                .map(|n| n.to_string())
                .collect(),
        ),
        ("float", _) => (
            "constant",
            text.parse::<f64>()
                .iter()
                .map(|number| format!("{:?}", number + 1.0))
                .collect(),
        ),
        ("string_content", _) => ("message", other_texts(text)),
        (
            "expression_statement"
            | "return_statement"
            | "break_statement"
            | "continue_statement"
            | "raise_statement"
            | "delete_statement",
            _,
        ) => ("dropped statement", one_of(&["pass"])),
        _ => ("", Vec::new()),
    }
}

fn other_comparisons(operator: &str) -> &'static [&'static str] {
    match operator {
        "<" => &["<=", ">="],
        "<=" => &["<", ">"],
        ">" => &[">=", "<="],
        ">=" => &[">", "<"],
        "==" => &["!=", ">=", "<="],
        "!=" => &["==", ">", "<"],
        "in" => &["not in"],
        "not in" => &["in"],
        "is" => &["is not"],
        "is not" => &["is"],
        _ => &[],
    }
}

fn other_operators(operator: &str) -> &'static [&'static str] {
    match operator {
        "+" => &["-"],
        "-" | "*" => &["+"],
        "/" => &["//", "*"],
        "//" | "%" => &["/"],
        "**" => &["*"],
        "and" => &["or"],
        "or" => &["and"],
        "+=" => &["-=", "="],
        "-=" | "*=" | "/=" => &["+="],
        _ => &[],
    }
}

/// With its longest word replaced, which no allowance for typos forgives; and with each number one digit short.
fn other_texts(text: &str) -> Vec<String> {
    let runs = |belongs: fn(char) -> bool| {
        let runs = text
            .split(move |letter| !belongs(letter))
            .filter(|run| !run.is_empty());
        let placed = runs.map(|run| (run.as_ptr().addr() - text.as_ptr().addr(), run));
        // The letters and digits of an escape such as `\n` are not words.
        placed.filter(|(start, _)| {
            !text[..*start]
                .chars()
                .rev()
                .take(2)
                .any(|before| before == '\\')
        })
    };
    let replace = |(start, old): (usize, &str), new: &str| {
        [&text[..start], new, &text[start + old.len()..]].concat()
    };
    let word = runs(char::is_alphabetic)
        .max_by_key(|(_, word)| word.len())
        .map(|word| replace(word, "zebra"));
    let numbers =
        runs(|letter| letter.is_ascii_digit())
            .take(4)
            .map(|(start, number)| match number {
                "9" => replace((start, number), "8"),
                _ if number.len() == 1 => replace((start, number), "9"),
                _ => replace((start, number), &number[..number.len() - 1]),
            });
    word.into_iter().chain(numbers).collect()
}
