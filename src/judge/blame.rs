//! Moves the blame for a failure to the machine, when the program lacked something that it may count on.

use super::judgement::Judgement;
use crate::answer::{Key, Vocabulary};
use crate::fault::{Cause, Fault, Moment, Note};
use crate::language::Program;
use crate::language::harness::Lack;
use crate::outcome::Place;
use crate::spec::{Check, Reference, References, SolutionRun, Spec, Variables};
use std::sync::OnceLock;

const MOST_FAILED_CELLS: usize = 3;

/// Who is judged, and by which spec.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub spec: &'a Spec,
    pub references: &'a References,
    pub program: &'a Program,
    /// The program's, once it has been needed.
    pub vocabulary: &'a OnceLock<Vocabulary>,
}

/// One case of a check.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub check: &'a Check,
    pub reference: &'a Reference,
    pub case: &'a Variables,
    /// The indexes of the case, and of its run.
    pub at: (usize, usize),
    /// What the solution did in it, under `compare`.
    pub solution: Option<&'a SolutionRun>,
}

impl<'a> Task<'a> {
    /// Whether the program is the solution, whose run is what others will be compared with.
    pub fn is_being_recorded(&self) -> bool {
        self.check.follows_solution() && self.reference.recording.is_none()
    }

    pub(super) fn beside(self, solution: Option<&'a SolutionRun>) -> Self {
        Self { solution, ..self }
    }

    pub fn frees_wording(&self) -> bool {
        self.check.frees_wording()
    }

    /// What has been learnt from the solution, and the index in that of its run. `None` while it is being recorded.
    pub(super) fn key(&self) -> Option<(&'a Key, usize)> {
        let key = self
            .reference
            .recording
            .as_ref()?
            .key(self.check.strictness()?);
        Some((key, key.index_of(&self.solution?.as_text())?))
    }
}

impl<'a> Context<'a> {
    pub(super) fn vocabulary(&self) -> &'a Vocabulary {
        self.vocabulary
            .get_or_init(|| Vocabulary::of(self.program.source_texts()))
    }

    /// A pass stands: a program may do without what it lacks.
    pub(super) fn assign_blame(&self, mut judgement: Judgement, lacks: &[Lack]) -> Judgement {
        if judgement.passes() {
            return judgement;
        }
        let errors = self.errors(&judgement, lacks);
        let no_display = || {
            let mut crashes = judgement.faults.iter().filter_map(error_of);
            crashes
                .any(|(summary, _)| self.program.lacks_display(&summary))
                .then_some(Cause::NoDisplay)
        };
        if let Some(cause) = lacks
            .iter()
            .find_map(|lack| self.machines_fault(lack))
            .or_else(no_display)
            .or_else(|| self.program.needs_newer_toolchain(&errors))
            .or_else(|| lacks.iter().find_map(|lack| needed_magic(lack, &errors)))
        {
            judgement.faults = vec![cause.into()];
        }
        // A crash, or a function's wrong result, needs no other explanation.
        let is_explained = |fault: &Fault| {
            fault.cause.is_root()
                || matches!(fault.moment.as_deref(), Some(Moment::Call { code, .. }) if code.contains('('))
        };
        if !judgement.faults.iter().any(is_explained) {
            let failed_cells = lacks.iter().filter_map(|lack| match lack {
                Lack::Cell(error) => Some(Note::CellFailed(self.program.explain(error))),
                _ => None,
            });
            judgement.notes.extend(failed_cells.take(MOST_FAILED_CELLS));
        }
        judgement
    }

    /// All that the runtime complained of, also before the case began.
    fn errors(&self, judgement: &Judgement, lacks: &[Lack]) -> Vec<(String, Option<Place>)> {
        let earlier = judgement.notes.iter().filter_map(|note| match note {
            Note::TopLevelCrashed(crash) => Some((crash.summary.clone(), crash.place.clone())),
            _ => None,
        });
        let lacked = lacks.iter().filter_map(|lack| match lack {
            Lack::Member(member) => Some((member.clone(), None)),
            Lack::Cell(error) => Some((error.summary(), self.program.explain(error).place)),
            _ => None,
        });
        let own = judgement.faults.iter().filter_map(error_of);
        own.chain(earlier).chain(lacked).collect()
    }

    /// `None` for a module that the student misspelt, did not hand in, or may not use.
    fn machines_fault(&self, lack: &Lack) -> Option<Cause> {
        match lack {
            Lack::Cell(_) | Lack::Magic { .. } | Lack::Member(_) => None,
            Lack::Harness(error) => Some(Cause::SetUpFailed(error.clone())),
            Lack::LocalSocket => Some(Cause::LocalSocket),
            Lack::Today => Some(Cause::RealDate),
            Lack::Module {
                name,
                is_standard,
                is_for_student,
            } => {
                let is_declared = self
                    .spec
                    .libraries
                    .iter()
                    .any(|library| library.split('.').next() == Some(name));
                let is_owed =
                    is_declared || (*is_standard || !is_for_student) && !self.is_students(name);
                is_owed.then(|| Cause::MissingModule {
                    name: name.clone(),
                    is_standard: *is_standard,
                })
            }
        }
    }

    /// Whether the student handed in a module of this name, or should have.
    pub(super) fn is_students(&self, module: &str) -> bool {
        self.spec.modules.iter().any(|own| own == module) || self.program.has_module(module)
    }
}

/// A magic that was passed over, if that may be why the case failed.
fn needed_magic(lack: &Lack, errors: &[(String, Option<Place>)]) -> Option<Cause> {
    let Lack::Magic { line, explains } = lack else {
        return None;
    };
    let was_raised = |kind: &String| errors.iter().any(|(summary, _)| summary.contains(kind));
    (explains.is_empty() || explains.iter().any(was_raised))
        .then(|| Cause::MagicPassedOver(line.clone()))
}

/// The exception behind a fault, and the student's line.
fn error_of(fault: &Fault) -> Option<(String, Option<Place>)> {
    let summary = match &*fault.cause {
        Cause::Crash(crash) => &crash.summary,
        Cause::OtherRaised { raised, .. } => raised,
        Cause::TestFailed { summary, .. } => summary,
        Cause::WrongExample { actual, .. } => actual,
        _ => return None,
    };
    Some((summary.clone(), fault.place.clone()))
}
