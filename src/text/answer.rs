//! Answers that are a letter rather than a number, as in `Grade: A-`.

use std::ops::Range;

use super::Output;
use super::token::{Token, TokenKind};

impl Output {
    /// Whether the token is the sign of `A+` or `AB-`, without which the letter says something else.
    pub(super) fn is_sign_of_letter(&self, index: usize) -> bool {
        let Some([letter, sign]) = index
            .checked_sub(1)
            .and_then(|before| self.tokens.get(before..=index))
        else {
            return false;
        };
        if !matches!(sign.key.as_str(), "+" | "-")
            || letter.span.end != sign.span.start
            || !self.is_letter(letter)
        {
            return false;
        }
        let rest = &self.text()[sign.span.end..self.lines[sign.line].end];
        let after = rest.trim_start();
        if sign.key == "+" || rest.len() == after.len() {
            return rest.is_empty() || rest.starts_with([' ', '\t', '.', ',', '!', ')', '\'', '"']);
        }
        // A dash and a space may also end a prompt, or a menu's label as in `A- Add a player`.
        if after.is_empty() {
            return sign.line + 1 < self.lines.len();
        }
        let before = self.tokens[..index - 1]
            .iter()
            .rev()
            .take_while(|token| token.line == letter.line);
        !after.starts_with(char::is_uppercase) && { before }
            .any(|token| token.kind != TokenKind::Symbol)
    }

    fn is_letter(&self, token: &Token) -> bool {
        let text = &self.text()[token.span.clone()];
        text == "AB" || text.len() == 1 && text.bytes().all(|byte| byte.is_ascii_uppercase())
    }

    /// The lines that give another answer than the match: `Grade: B`, where the match is `Grade: A`.
    pub fn other_answers(&self, span: &Range<usize>) -> Vec<Range<usize>> {
        let last = self
            .token_from(span.end)
            .checked_sub(1)
            .map(|index| &self.tokens[index]);
        let Some((label, answer)) =
            last.and_then(|last| self.label_and_answer(&self.lines[last.line]))
        else {
            return Vec::new();
        };
        if span.start >= answer[0].span.start || span.end < answer[answer.len() - 1].span.end {
            return Vec::new();
        }
        let same = |one: &[Token], other: &[Token]| {
            one.iter()
                .map(|it| &it.key)
                .eq(other.iter().map(|it| &it.key))
        };
        let lines = self
            .lines
            .iter()
            .filter_map(|line| self.label_and_answer(line));
        let others = lines
            .filter(|(its_label, its_answer)| same(label, its_label) && !same(answer, its_answer));
        others.map(|(_, answer)| answer[0].span.clone()).collect()
    }

    /// An answer is a line's last word, if that is a capital letter after a colon. Other words may well be a list.
    fn label_and_answer(&self, line: &Range<usize>) -> Option<(&[Token], &[Token])> {
        let (first, end) = (self.token_from(line.start), self.token_from(line.end));
        let length = 1 + usize::from(self.is_sign_of_letter(end.checked_sub(1)?));
        let (label, answer) =
            self.tokens[first..end].split_at_checked((end - first).checked_sub(length)?)?;
        let follows_colon = self.text()[label.last()?.span.end..answer[0].span.start].contains(':');
        (follows_colon && self.is_letter(&answer[0])).then_some((label, answer))
    }
}
