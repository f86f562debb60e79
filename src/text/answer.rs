//! Answers that are a letter, as in `Grade: A-`, and numbers that stand in a row with the answer.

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
        others
            .map(|(label, answer)| label[0].span.start..answer[answer.len() - 1].span.end)
            .collect()
    }

    /// If a match has one number, at an end: the numbers that go on from there, along its line.
    pub fn numbers_beside(&self, span: &Range<usize>) -> Vec<Range<usize>> {
        let (first, end) = (self.token_from(span.start), self.token_from(span.end));
        let is_number = |token: &&Token| token.kind == TokenKind::Number && !token.continues;
        let own = &self.tokens[first..end];
        let mut numbers = own.iter().filter(is_number);
        let (Some(answer), None) = (numbers.next(), numbers.next()) else {
            return Vec::new();
        };
        // A list in brackets is data, and stands apart from an answer outside them.
        let has_bracket =
            |span: Range<usize>| self.text()[span].contains(['(', ')', '[', ']', '{', '}']);
        let is_in_row = |token: &&Token| {
            let is_unit =
                token.kind == TokenKind::Symbol && own.iter().any(|own| own.key == token.key);
            let neighbour = self
                .tokens
                .get(self.token_from(token.span.end))
                .filter(|_| token.span.end <= span.start);
            let gap = match neighbour {
                Some(next) => token.span.end..next.span.start,
                None => {
                    self.tokens[self.token_from(token.span.start) - 1].span.end..token.span.start
                }
            };
            token.line == answer.line
                && (token.kind == TokenKind::Number
                    || is_unit
                    || ["or", "|", "/"].contains(&&*token.key))
                && !has_bracket(gap)
        };
        let is_word = |token: &Token| token.kind == TokenKind::Word;
        let is_first = !own
            .iter()
            .any(|token| is_word(token) && token.span.start < answer.span.start);
        let is_last = !own
            .iter()
            .any(|token| is_word(token) && token.span.start > answer.span.start);
        let before = self.tokens[..first]
            .iter()
            .rev()
            .take_while(|token| is_first && is_in_row(token));
        let after = self.tokens[end..]
            .iter()
            .take_while(|token| is_last && is_in_row(token));
        let others = before
            .chain(after)
            .filter(is_number)
            .filter(|token| token.key != answer.key);
        others.map(|token| token.span.clone()).collect()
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
