//! A cause, with when and where it showed.

use super::cause::{Cause, Crash};
use super::insight::Detail;
use crate::outcome::{Blame, Place};
use crate::process::Input;

#[derive(Debug, Clone, PartialEq)]
pub struct Fault {
    pub cause: Box<Cause>,
    pub moment: Option<Box<Moment>>,
    pub place: Option<Place>,
    pub detail: Option<Box<Detail>>,
    /// The spec's own `message`, which is said in place of ours.
    pub message: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Moment {
    Turn {
        typed: Option<Input>,
        /// The text of a `feed` step in this turn.
        fed: Option<String>,
        /// How many inputs the run had had.
        number: usize,
        /// The indexes of the transcript, and of the exchange in it.
        position: (usize, usize),
    },
    File(String),
    Call {
        setup: Option<String>,
        code: String,
    },
    Test(String),
}

/// Something to know about a check that cost no points.
#[derive(Debug, Clone, PartialEq)]
pub enum Note {
    /// In a notebook, whose later cells still ran.
    CellFailed(Crash),
    /// After it had defined what the check needs.
    TopLevelCrashed(Crash),
    StepsLeftOut,
    SecretNotPinned,
}

impl Fault {
    pub fn blame(&self) -> Blame {
        self.cause.blame()
    }

    pub fn during(self, moment: Moment) -> Self {
        Self {
            moment: Some(Box::new(moment)),
            ..self
        }
    }

    pub fn at(self, place: Option<Place>) -> Self {
        Self { place, ..self }
    }

    /// A crash keeps our words, as the spec's were written for another failure.
    pub fn saying(self, message: Option<String>) -> Self {
        if self.cause.is_root() {
            self
        } else {
            Self { message, ..self }
        }
    }

    /// It showed in a turn whose input was given all at once.
    pub fn is_fed(&self) -> bool {
        matches!(
            self.moment.as_deref(),
            Some(Moment::Turn { fed: Some(_), .. })
        )
    }

    /// Where it stands in the transcripts, if it showed in a turn of a dialog.
    pub fn position(&self) -> Option<(usize, usize)> {
        match self.moment.as_deref() {
            Some(Moment::Turn { position, .. }) => Some(*position),
            _ => None,
        }
    }
}

impl<C: Into<Cause>> From<C> for Fault {
    fn from(cause: C) -> Self {
        let cause = cause.into();
        let place = match &cause {
            Cause::Crash(crash) => crash.place.clone(),
            _ => None,
        };
        Self {
            cause: Box::new(cause),
            moment: None,
            detail: None,
            place,
            message: None,
        }
    }
}
