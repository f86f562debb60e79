//! Cuts text into the words, numbers and symbols that count.

use std::ops::Range;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Number,
    Symbol,
}

#[derive(Debug, Clone)]
pub struct Token {
    pub kind: TokenKind,
    /// The normalised spelling.
    pub key: String,
    pub span: Range<usize>,
    pub line: usize,
    /// Whether this token belongs with the one before: the `481` of `1,481`, or the `t` of `can't`.
    pub continues: bool,
}

/// Cuts `text` into tokens. `before` is the character that precedes it: `-5` is negative after a space, but not after `3`.
pub fn tokenize(text: &str, before: char) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let (mut at, mut line) = (0, 0);
    let mut sign_pending = false;
    while let Some(c) = text[at..].chars().next() {
        let rest = &text[at..];
        let previous = text[..at].chars().next_back().unwrap_or(before);
        let signs = is_minus(c) && !previous.is_alphanumeric() && !is_minus(previous);
        let sign_length = if signs { c.len_utf8() } else { 0 };
        let unsigned = &rest[sign_length..];
        let digits = number_length(unsigned, if signs { c } else { previous });
        let (kind, length, key) = if digits > 0 {
            let sign = if signs || sign_pending { "-" } else { "" };
            sign_pending = false;
            let key = format!("{sign}{}", unsigned[..digits].to_ascii_lowercase());
            (TokenKind::Number, sign_length + digits, key)
        } else if let Some(currency) = signs.then(|| currency_before_number(unsigned)).flatten() {
            sign_pending = true;
            (
                TokenKind::Symbol,
                sign_length + currency.len_utf8(),
                currency.into(),
            )
        } else if is_letter(c) {
            let length = word_length(rest, c);
            (TokenKind::Word, length, fold(&rest[..length]))
        } else if matches!(c, '<' | '>' | '!')
            && rest[1..].starts_with('=')
            && !rest[2..].starts_with('=')
        {
            let key = match c {
                '<' => "≤",
                '>' => "≥",
                _ => "≠",
            };
            (TokenKind::Symbol, 2, key.into())
        } else if is_ignored(c) {
            line += usize::from(c == '\n');
            at += c.len_utf8();
            continue;
        } else {
            (
                TokenKind::Symbol,
                c.len_utf8(),
                if is_minus(c) { '-' } else { c }.into(),
            )
        };
        let continues = kind == TokenKind::Word
            && is_apostrophe(previous)
            && tokens.last().is_some_and(|last| {
                last.kind == TokenKind::Word && last.span.end + previous.len_utf8() == at
            });
        tokens.push(Token {
            kind,
            key,
            span: at..at + length,
            line,
            continues,
        });
        at += length;
    }
    mark_digit_groups(text, &mut tokens);
    tokens
}

/// The index just past the token at `first` and those that continue it.
pub fn unit_end(tokens: &[Token], first: usize) -> usize {
    first
        + 1
        + tokens[first + 1..]
            .iter()
            .take_while(|token| token.continues)
            .count()
}

pub fn joined_key(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.key.as_str()).collect()
}

/// The tokens, each joined with those that continue it: `1` and `481` become `1481`.
pub fn units(tokens: &[Token]) -> impl Iterator<Item = Token> {
    tokens
        .chunk_by(|_, next| next.continues)
        .map(|parts| Token {
            key: joined_key(parts),
            span: parts[0].span.start..parts[parts.len() - 1].span.end,
            ..parts[0]
        })
}

/// Whether the token is the hyphen of `re-enter` or `5-digit`, which is not an operator.
pub fn is_hyphen(text: &str, token: &Token) -> bool {
    let before = text[..token.span.start].chars().next_back().unwrap_or(' ');
    let after = text[token.span.end..].chars().next().unwrap_or(' ');
    token.key == "-"
        && before.is_alphanumeric()
        && after.is_alphanumeric()
        && (before.is_alphabetic() || after.is_alphabetic())
}

fn leading_digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

fn number_length(text: &str, previous: char) -> usize {
    let mut length = leading_digits(text);
    let ends_sentence = length == 0 && (previous.is_alphanumeric() || ".)]!?".contains(previous));
    let decimals = text[length..].strip_prefix('.').map_or(0, leading_digits);
    if decimals > 0 && !ends_sentence {
        length += 1 + decimals;
    }
    if length > 0
        && let Some(exponent) = text[length..].strip_prefix(['e', 'E'])
    {
        let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
        if leading_digits(digits) > 0 {
            length = text.len() - digits.len() + leading_digits(digits);
        }
    }
    length
}

fn currency_before_number(text: &str) -> Option<char> {
    let c = text.chars().next()?;
    let is_currency = matches!(c, '$' | '¢'..='¥' | '\u{20a0}'..='\u{20c0}');
    (is_currency && number_length(&text[c.len_utf8()..], c) > 0).then_some(c)
}

fn mark_digit_groups(text: &str, tokens: &mut [Token]) {
    let linked = |a: &Token, b: &Token| {
        a.kind == TokenKind::Number
            && b.kind == TokenKind::Number
            && &text[a.span.end..b.span.start] == ","
            && !a.key.contains(['.', 'e'])
    };
    for chain in tokens.chunk_by_mut(linked) {
        let head = chain[0].key.trim_start_matches('-');
        if head.len() <= 3
            && !head.starts_with('0')
            && chain[1..]
                .iter()
                .all(|group| leading_digits(&group.key) == 3)
        {
            chain[1..]
                .iter_mut()
                .for_each(|group| group.continues = true);
        }
    }
}

fn word_length(text: &str, first: char) -> usize {
    let belongs = |c: char| {
        is_accent(c)
            || is_invisible(c)
            || (is_letter(c) && !stands_alone(c) && !stands_alone(first))
    };
    text.len() - text[first.len_utf8()..].trim_start_matches(belongs).len()
}

fn fold(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    // Going through upper case makes `ß` equal `ss`, and both Greek sigmas equal.
    let visible = word.nfd().filter(|&c| !is_invisible(c));
    visible
        .flat_map(char::to_uppercase)
        .flat_map(char::to_lowercase)
        .nfc()
        .collect()
}

fn is_accent(c: char) -> bool {
    !c.is_ascii() && is_combining_mark(c)
}

fn is_letter(c: char) -> bool {
    c.is_alphabetic() && !is_apostrophe(c)
}

/// Chinese and Japanese put no spaces between words, so each character is a token.
fn stands_alone(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

fn is_minus(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2013}' | '\u{2212}')
}

fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '`' | '´' | '‘' | '’' | 'ʼ' | '′')
}

pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
}

/// Whether the character takes up room, and is not a space.
pub fn is_visible(c: char) -> bool {
    !(c.is_whitespace() || c.is_control() || is_invisible(c) || is_accent(c))
}

fn is_ignored(c: char) -> bool {
    if c.is_ascii_alphanumeric() {
        return false;
    }
    c.is_whitespace()
        || c.is_control()
        || is_invisible(c)
        || is_apostrophe(c)
        || is_accent(c)
        || ".,:;!?\"()[]{}¡¿…—“”„‚«»‹›。、，：；！？（）「」".contains(c)
}
