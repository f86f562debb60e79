//! An instructor's file of doctest examples.

use crate::language::support::{Installation, TestFiles};

pub const EXTENSIONS: [&str; 3] = ["txt", "md", "rst"];

pub struct Doctests;

impl TestFiles for Doctests {
    fn written_tests(&self, source: &str) -> Vec<String> {
        let lines = source.lines().zip(1..);
        let examples = lines.filter(|(line, _)| line.trim_start().starts_with(">>>"));
        Vec::from_iter(examples.map(|(_, number)| format!("line {number}")))
    }

    fn without(&self, source: &str, hidden: &[String], kept: &[String]) -> String {
        let (mut text, mut is_hidden) = (String::new(), false);
        for (at, line) in source.lines().enumerate() {
            let (name, code) = (format!("line {}", at + 1), line.trim());
            if code.is_empty() || code.starts_with(">>>") || code.starts_with("```") {
                is_hidden = hidden.contains(&name) && !kept.contains(&name);
            }
            text += if is_hidden { "" } else { line };
            text.push('\n');
        }
        text
    }

    fn has_fixed_order(&self, _: &str) -> bool {
        true
    }

    fn framework(&self, _: &str) -> String {
        "doctest".to_owned()
    }

    fn installation(&self, _: &str) -> Installation {
        Installation::WithLanguage
    }

    fn helper_name(&self) -> &'static str {
        ""
    }

    fn what_a_test_is(&self) -> &'static str {
        "an example is a line that starts with `>>> `, with its output below it"
    }
}
