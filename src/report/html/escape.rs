//! Text as markup.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::printable;

/// Also spells out control characters, and those that would reorder or hide text.
pub fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '&' => safe.push_str("&amp;"),
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '"' => safe.push_str("&quot;"),
            '\'' => safe.push_str("&#39;"),
            ' '..='~' | '\n' | '\t' => safe.push(letter),
            _ => safe.push_str(&printable(letter.encode_utf8(&mut [0; 4]))),
        }
    }
    safe
}

/// A message, with what it has between backticks as code.
pub fn with_code(message: &str) -> String {
    static CODE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\B`([^`\n]+)`\B").expect("a valid pattern"));
    CODE.replace_all(&escaped(message), "<code>$1</code>")
        .into_owned()
}
