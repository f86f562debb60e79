//! Prompts that are answered by what they ask, wherever they come in the dialog.

use super::talk::{Talk, pattern};
use super::turn::last_line;
use crate::spec::{Answer, ExprError};
use crate::text::Output;

/// A program that asks for the same thing more often than this in a row does not accept our answer.
pub const MOST_REPEATS: usize = 3;

impl<'a> Talk<'a> {
    /// The answer that the prompt at the end of this text asks for, if any.
    pub fn answer_to(&self, text: &str) -> Result<Option<&'a Answer>, ExprError> {
        let line = last_line(text);
        if self.dialog.answers.is_empty() || self.is_watched(line)? {
            return Ok(None);
        }
        // In "Password accepted. Your choice?" only the last sentence asks. In "Name? (no spaces)" the first does.
        let start = line
            .rmatch_indices(['.', '!'])
            .map(|(end, _)| end + 1)
            .find(|&end| starts_sentence(&line[end..]));
        let prompt = Output::new(&line[start.unwrap_or(0)..]);
        // Once a topic is answered, "Your answer, user:" belongs to the question above it, or to the steps as it did before.
        let this_run = self
            .turns
            .iter()
            .rev()
            .take(self.turns.last().map_or(0, |turn| turn.number + 1));
        let is_for_steps = !self.answered.is_empty()
            && (self.is_watched(text)? || { this_run }
                .any(|turn| last_line(turn.output.text()) == line));
        let mut asked = Vec::new();
        for answer in self
            .dialog
            .answers
            .iter()
            .filter(|answer| !is_for_steps || !self.answered.contains(&answer.topic))
        {
            if let Some(found) = pattern(&answer.question, self)?.find(&prompt, 0) {
                asked.push((
                    (self.answered.contains(&answer.topic), found.span.start),
                    answer,
                ));
            }
        }
        Ok(asked
            .into_iter()
            .min_by_key(|(rank, _)| *rank)
            .map(|(_, answer)| answer))
    }

    fn is_watched(&self, text: &str) -> Result<bool, ExprError> {
        let text = Output::new(text);
        for watch in self
            .dialog
            .watch
            .iter()
            .filter(|watch| watch.template.captures().any(|name| !name.is_empty()))
        {
            if pattern(watch, self)?.find(&text, 0).is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn starts_sentence(text: &str) -> bool {
    text.starts_with(' ') && text.trim_start().starts_with(char::is_uppercase)
}
