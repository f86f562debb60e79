//! What the solution did in one check. An exported spec keeps it in a file.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::dialog::Strictness;
use crate::answer::{Key, Run, Turn, Vocabulary};
use crate::outcome::{Exchange, Typed};
use crate::picture::Drawing;
use crate::value::Value;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Recording {
    pub format: u32,
    /// The check keeps this seed whatever `--seed` says, as the solution is not there to be run with another.
    pub seed: u64,
    /// For each case, each of its runs.
    pub cases: Vec<Vec<SolutionRun>>,
    /// For each case, all that the solution may do under any seed. Empty if that does not vary, or varies too much.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outcomes: Vec<Vec<Outcome>>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_too_many_outcomes: bool,
    /// Runs on other inputs. They only show which of the output is wording.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub examples: Vec<SolutionRun>,
    /// Those of the printed words that stand in the solution's source.
    #[serde(default, skip_serializing_if = "Vocabulary::is_empty")]
    pub vocabulary: Vocabulary,
    /// As in `Reference`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refused: Option<Vec<usize>>,
    /// As in `Unit`. The solution and the hidden checks decided them, and an export may have neither.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub required_built_ins: Option<Vec<String>>,
    /// The cases of a command with a `report`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tests: Vec<String>,
    #[serde(flatten)]
    pub output: SolutionOutput,
    /// The longest that the solution took over one answer. It is this machine's, so an export has none.
    #[serde(skip)]
    pub slowest_answer: Option<std::time::Duration>,
    #[serde(skip)]
    pub key: OnceLock<Arc<Key>>,
}

/// All that the solution prints and writes in a check with written expectations. None of that is another answer.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SolutionOutput {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub transcripts: Vec<Vec<Exchange>>,
    /// Its files and what its calls print, by case and name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    passages: BTreeMap<String, String>,
}

/// Keeps apart the runs of one passage, as what each prints must not add up.
const END_OF_RUN: &str = "\n\u{1e}";

impl SolutionOutput {
    pub fn add_passage(&mut self, name: String, text: &str) {
        *self.passages.entry(name).or_default() += &format!("{text}{END_OF_RUN}");
    }

    /// One for each run of each solution.
    pub fn passages_named(&self, name: &str) -> Vec<String> {
        let all = self.passages.get(name).into_iter();
        let runs = all.flat_map(|all| all.split_terminator(END_OF_RUN));
        runs.map(str::to_owned).collect()
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Outcome {
    pub run: SolutionRun,
    /// Under how many of the seeds that were tried.
    pub count: u32,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SolutionRun {
    /// The program's arguments, or the literals of the call.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub given: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dialog: Option<Vec<SolutionTurn>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call: Option<SolutionCall>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drawing: Option<Arc<Drawing>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SolutionCall {
    /// One value for each time that the call was made.
    Returned { values: Vec<Value>, printed: String },
    Raised {
        kind: String,
        #[serde(default)]
        language: Option<String>,
        printed: String,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SolutionTurn {
    /// `None` at the start of a run.
    pub typed: Option<Typed>,
    /// The rest of the input, if it was given all at once in this turn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fed: Option<String>,
    pub printed: String,
    /// How much had been printed when each piece of the fed input was given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reads: Vec<usize>,
    /// The exit status, if the program ended.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<i32>,
}

impl Recording {
    /// What a right program may do in this run of this case: first the solution's run under the same seed.
    pub fn options(&self, (case, run): (usize, usize)) -> impl Iterator<Item = &SolutionRun> {
        let runs = &self.cases[case];
        let others = self.outcomes(case).iter().map(|outcome| &outcome.run);
        std::iter::once(runs.get(run).unwrap_or(&runs[0])).chain(others)
    }

    pub fn outcomes(&self, case: usize) -> &[Outcome] {
        self.outcomes.get(case).map_or(&[], Vec::as_slice)
    }

    /// Every run that it holds.
    pub fn runs(&self) -> impl Iterator<Item = &SolutionRun> {
        let outcomes = self.outcomes.iter().flatten().map(|outcome| &outcome.run);
        self.cases
            .iter()
            .flatten()
            .chain(outcomes)
            .chain(&self.examples)
    }

    /// It is learnt when a program's output first differs from the solution's. `strictness` is the check's.
    pub fn key(&self, strictness: &Strictness) -> &Key {
        self.key.get_or_init(|| {
            let runs = self.runs().map(SolutionRun::as_text);
            Arc::new(Key::learn(
                runs,
                &self.vocabulary,
                strictness.matching.exact,
            ))
        })
    }
}

impl SolutionRun {
    pub fn as_text(&self) -> Run {
        let mut turns: Vec<_> = self
            .dialog
            .iter()
            .flatten()
            .map(SolutionTurn::as_text)
            .collect();
        if let (None, Some(call)) = (&self.dialog, &self.call) {
            turns.push(Turn {
                printed: call.printed().to_owned(),
                ..Turn::default()
            });
        }
        if let Some(first) = turns.first_mut() {
            first.inputs.splice(..0, self.given.iter().cloned());
        }
        Run { turns }
    }

    /// All that it was given, in order.
    pub fn inputs(&self) -> Vec<String> {
        self.as_text()
            .turns
            .into_iter()
            .flat_map(|turn| turn.inputs)
            .collect()
    }
}

impl SolutionCall {
    pub fn printed(&self) -> &str {
        match self {
            Self::Returned { printed, .. } | Self::Raised { printed, .. } => printed,
        }
    }
}

impl SolutionTurn {
    pub fn as_text(&self) -> Turn {
        let line = match &self.typed {
            Some(Typed::Line(line)) => Some(line),
            _ => None,
        };
        let last_wait = self.status.is_none().then_some(self.printed.len());
        Turn {
            inputs: line.into_iter().chain(&self.fed).cloned().collect(),
            printed: self.printed.clone(),
            waits: self.reads.iter().copied().chain(last_wait).collect(),
        }
    }
}
