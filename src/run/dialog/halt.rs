//! Why a dialog's steps stop before their end.

use crate::fault::Cause;
use crate::record::{LuckyWin, Stop};
use crate::run::console::Interruption;
use crate::spec::ExprError;

pub enum Halt {
    Stopped(Box<Stop>),
    /// The program should have ended and has not, so later steps would mean nothing.
    StillWaiting,
    /// Looking for the secret has won the game, and this step needs it to go on.
    Won(LuckyWin),
    Interrupted(Interruption),
}

impl From<ExprError> for Halt {
    fn from(error: ExprError) -> Self {
        Self::Stopped(Box::new(Stop::Expression(error)))
    }
}

impl From<Interruption> for Halt {
    fn from(interruption: Interruption) -> Self {
        Self::Interrupted(interruption)
    }
}

impl From<Cause> for Halt {
    fn from(cause: Cause) -> Self {
        Self::Interrupted(cause.into())
    }
}
