//! What a program is made of, read from its syntax tree.

use serde::Deserialize;

use super::Language;
use crate::outcome::Place;
use crate::process::Files;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Function,
    Class,
    Call,
    Loop,
    Branch,
    Try,
    Handler,
    Operator,
    Import,
    Assignment,
    Statement,
    String,
    Comment,
}

impl Kind {
    pub fn facts(self) -> &'static [&'static str] {
        &[
            "text",
            "line",
            "function",
            "class",
            "within",
            "in_loop",
            "reached_from",
            "guards",
            "caught",
            "name",
            "parameters",
            "lines",
            "documented",
            "recursive",
            "bases",
            "full_name",
            "arguments",
            "calls",
            "handlers",
            "types",
            "empty",
            "left",
            "right",
            "constant",
        ]
    }

    pub fn noun(self) -> &'static str {
        "construct"
    }
}

pub struct Found {
    pub place: Place,
    pub facts: serde_json::Map<String, serde_json::Value>,
}

pub struct Tree;

impl Tree {
    pub fn parse(_language: Language, _files: &Files, _main: &str) -> Self {
        Self
    }

    pub fn find(&self, _kind: Kind) -> Vec<Found> {
        Vec::new()
    }
}
