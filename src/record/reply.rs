//! What a program gave for one input, one request or one command.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::fault::{Cause, Site};
use crate::language::Printed;
use crate::language::harness::{Event, Lack, Loaded};
use crate::picture::Drawing;
use crate::process::{Ending, Limit, Limits};
use crate::text::excerpt;
use crate::text::test_report::Verdict;

/// What happened between one input and the next.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Reply {
    pub printed: Printed,
    /// `None` while the program waits for input.
    pub ending: Option<Ending>,
    pub input_unread: bool,
    /// The loop that it was in, if it was stopped.
    pub site: Option<Box<Site>>,
}

impl Reply {
    /// What went wrong, if the run ended in any way but by its own choice.
    /// `own` are the check's limits, if it has any.
    pub fn failure(&self, spec: &Limits, own: Option<Limits>) -> Option<Cause> {
        let limits = own.unwrap_or(*spec);
        if let Some(crash) = &self.printed.crash {
            return Some(crash.clone().into());
        }
        match self.printed.stopped.map(Ending::Stopped).or(self.ending)? {
            Ending::Exited(_) => None,
            Ending::Signalled(signal) => Some(Cause::Signal(signal)),
            Ending::Stopped(Limit::Cpu) if limits.cpu != spec.cpu && !self.printed.is_endless => {
                Some(Cause::TooSlow(limits.cpu, self.site.clone()))
            }
            Ending::Stopped(Limit::Wall) if limits.wall != spec.wall => {
                Some(Cause::TooSlow(limits.wall, self.site.clone()))
            }
            Ending::Stopped(limit) => {
                let output = (limit == Limit::Output)
                    .then(|| excerpt(&self.printed.text))
                    .flatten();
                Some(Cause::Limit {
                    limit,
                    limits,
                    output,
                    site: self.site.clone(),
                })
            }
        }
    }
}

/// What came of one request to a harness.
#[derive(Debug, Clone)]
pub struct Answer {
    /// The error is why no event came.
    pub event: Result<Event, Cause>,
    pub printed: String,
    /// False if the process got stuck in the program's top level.
    pub has_loaded: bool,
    pub loaded: Loaded,
    /// Of the whole run that the request was in.
    pub lacks: Vec<Lack>,
    pub has_plotted: bool,
    pub drawing: Option<Arc<Drawing>>,
}

pub struct CommandRecord {
    pub words: Vec<String>,
    /// All that it printed, as on screen.
    pub output: String,
    pub last_reply: Reply,
    /// Those in its report, by name.
    pub tests: IndexMap<String, Verdict>,
}
