//! All that makes one run of a program differ from another, apart from what is typed.

use serde::Serialize;

use super::harness::Job;
use crate::process::Files;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Start {
    pub seed: u64,
    pub pin: Option<Pin>,
    /// Have the harness do this in place of running the program.
    pub job: Option<Job>,
    pub args: Vec<String>,
    /// The spec's files, laid beside the program.
    pub files: Files,
    /// The student's files that this run goes without, by their paths.
    pub left_out: Vec<String>,
    /// Run these words, as `Program::command` gave them, in place of the program.
    pub command: Option<Vec<String>>,
}

/// A function to wrap, and what its calls return in turn.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Pin {
    pub function: String,
    pub secrets: Vec<serde_json::Value>,
}
