//! Why work on a spec stopped.

use crate::grading::{LearningError, NoProgram};
use crate::spec;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The user can put it right by another argument, or by correcting a file.
    #[error("{0}")]
    Usage(String),
    /// The machine failed, as when the disk is full or a compiler is missing.
    #[error("{0}")]
    Machine(String),
    #[error(transparent)]
    Spec(#[from] spec::Error),
}

impl Error {
    pub(super) fn usage(problem: impl ToString) -> Self {
        Self::Usage(problem.to_string())
    }
}

impl From<LearningError> for Error {
    fn from(error: LearningError) -> Self {
        match error {
            LearningError::BadSolution(problem) => Self::Usage(problem),
            LearningError::Ours(problem) => Self::Machine(problem),
        }
    }
}

impl From<NoProgram> for Error {
    fn from(why: NoProgram) -> Self {
        LearningError::from(why).into()
    }
}
