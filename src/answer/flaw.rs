//! The ways in which a turn's answers fall short.

/// `expected` is a line of the solution's, and `line` is one of the student's.
#[derive(Debug, Clone, PartialEq)]
pub enum Flaw {
    Wrong {
        expected: String,
        line: Option<String>,
        /// As expected and as printed, if it is a value that is wrong.
        values: Option<(String, String)>,
    },
    /// The values are right, but not how they stand in their lines.
    Misshapen { expected: String, lines: String },
    /// A value that should not be there.
    Extra { line: String },
    /// A message that should not be there.
    OtherMessage { line: String },
    /// A right answer that is given too often.
    Repeated { line: String },
    /// The line may or may not mean what is expected.
    Unclear { expected: String, line: String },
}

impl Flaw {
    pub(super) fn extra(line: &str) -> Self {
        Self::Extra {
            line: line.to_owned(),
        }
    }

    pub(super) fn other_message(line: &str) -> Self {
        Self::OtherMessage {
            line: line.to_owned(),
        }
    }

    pub(super) fn unclear(expected: &str, line: &str) -> Self {
        Self::Unclear {
            expected: expected.to_owned(),
            line: line.to_owned(),
        }
    }

    /// Whether it is something that was printed beside the expected answers.
    pub fn is_surplus(&self) -> bool {
        matches!(
            self,
            Self::Extra { .. } | Self::OtherMessage { .. } | Self::Repeated { .. }
        )
    }

    pub fn is_unclear(&self) -> bool {
        matches!(self, Self::Unclear { .. })
    }
}
