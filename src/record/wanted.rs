//! Expectations whose values have been worked out.

use crate::spec::{Expectation, ExprError, Scope, Spacing, Strictness};
use crate::text::{Pattern, Piece, is_symbols};

#[derive(Clone)]
pub struct Wanted {
    pub pattern: Pattern,
    pub strictness: Strictness,
    pub spacing: Spacing,
}

impl Wanted {
    pub fn new(expectation: &Expectation, scope: &dyn Scope) -> Result<Self, ExprError> {
        Ok(Self {
            pattern: expectation.pattern(scope)?,
            strictness: expectation.strictness.clone(),
            spacing: expectation.spacing,
        })
    }

    /// Lines of symbols that follow each other become one drawing.
    pub fn all(expectations: &[Expectation], scope: &dyn Scope) -> Result<Vec<Self>, ExprError> {
        let mut all = Vec::new();
        for expectation in expectations {
            all.extend(Self::new(expectation, scope)?.into_lines());
        }
        all.dedup_by(|row, drawing| drawing.add_row(row));
        Ok(all)
    }

    /// A `${}` value may have several lines, with a drawing among them.
    fn into_lines(self) -> Vec<Self> {
        let text = self.pattern.shown();
        if self.pattern.has_wildcards() || !text.contains('\n') || !text.lines().any(is_symbols) {
            return vec![self];
        }
        let lines = Spacing::of_lines(&text, self.spacing);
        lines
            .map(|(line, spacing)| Self {
                spacing,
                ..self.with_text(line.to_owned())
            })
            .collect()
    }

    fn add_row(&mut self, row: &Self) -> bool {
        let is_next = row.spacing.follows && row.spacing.blank_lines == 0 && !row.spacing.is_prompt;
        let joins = is_next && self.pattern.is_symbols() && row.pattern.is_symbols();
        if joins {
            *self = self.with_text(format!("{}\n{}", self.pattern.shown(), row.pattern.shown()));
            self.spacing.newlines_after = row.spacing.newlines_after;
        }
        joins
    }

    fn with_text(&self, text: String) -> Self {
        let pattern = Pattern::new(&[Piece::Value(text)], &self.strictness.matching);
        Self {
            pattern,
            ..self.clone()
        }
    }
}
