//! Rewrites other tools' regular expressions as ours, where the same characters mean something else.

use std::sync::LazyLock;

use regex::Regex;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// Extended expressions, as glibc reads them. `by_line` is its `REG_NEWLINE`.
    Posix {
        by_line: bool,
    },
    JavaScript,
    Python,
}

/// `flags` are ours, such as `im`.
pub fn translate(pattern: &str, dialect: Dialect, flags: &str) -> Result<String, String> {
    let unusable = || {
        format!(
            "gradeline cannot use the regular expression `{pattern}`; rewrite it in an `output` step"
        )
    };
    let body = dialect.rewrite(pattern).ok_or_else(unusable)?;
    let whole = match flags {
        "" => body,
        _ => format!("(?{flags}){body}"),
    };
    fancy_regex::Regex::new(&whole).map_err(|_| unusable())?;
    Ok(whole)
}

impl Dialect {
    fn is_posix(self) -> bool {
        matches!(self, Self::Posix { .. })
    }

    fn rewrite(self, mut rest: &str) -> Option<String> {
        static COUNT: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"^(?:[0-9]+|([0-9]*),[0-9]*)\}").expect("a valid pattern")
        });
        let (mut ours, mut follows_repeat) = (String::new(), false);
        while let Some(letter) = take(&mut rest) {
            // In POSIX `a+?` is an optional `a+`, and `a++` gives characters back.
            if self.is_posix() && follows_repeat && "*+?".contains(letter) {
                match ours.pop()? {
                    '}' => return None,
                    before => ours.push(if before == letter { letter } else { '*' }),
                }
                continue;
            }
            follows_repeat = "*+?".contains(letter);
            match letter {
                '\\' => ours += &self.escape(take(&mut rest)?, false),
                '[' => ours += &self.class(&mut rest)?,
                '(' if self.is_posix() && rest.starts_with('?') => return None,
                '{' => match COUNT.find(rest).map(|count| count.as_str()) {
                    Some(count) if !count.starts_with(',') || self != Self::JavaScript => {
                        ours += if count.starts_with(',') { "{0" } else { "{" };
                        ours += count;
                        (rest, follows_repeat) = (&rest[count.len()..], true);
                    }
                    _ => ours += r"\{",
                },
                _ => ours.push(letter),
            }
        }
        Some(ours)
    }

    /// What a backslash and this letter stand for.
    fn escape(self, letter: char, is_in_class: bool) -> String {
        let shared = match self {
            Self::Posix { .. } => "wWsSbB123456789",
            Self::JavaScript => "sSbBnrtfvxuk123456789",
            Self::Python => "dDwWsSbBAnrtfvaxuU123456789",
        };
        match (self, letter) {
            (_, 'b') if is_in_class => r"\x08",
            (Self::Posix { .. }, '<') => r"\b(?=\w)",
            (Self::Posix { .. }, '>') => r"\b(?<=\w)",
            (Self::Posix { .. }, '`') => r"\A",
            (Self::Posix { .. }, '\'') | (Self::Python, 'Z') => r"\z",
            (Self::JavaScript, 'd') => "[0-9]",
            (Self::JavaScript, 'D') => "[^0-9]",
            (Self::JavaScript, 'w') => "[0-9A-Za-z_]",
            (Self::JavaScript, 'W') => "[^0-9A-Za-z_]",
            _ if shared.contains(letter) => return format!("\\{letter}"),
            _ => return regex::escape(&letter.to_string()),
        }
        .to_owned()
    }

    /// A bracketed class, from after its `[`.
    fn class(self, rest: &mut &str) -> Option<String> {
        let is_negated = rest.starts_with('^');
        *rest = &rest[usize::from(is_negated)..];
        let mut members = String::new();
        loop {
            match take(rest)? {
                ']' if !members.is_empty() => break,
                ']' if self == Self::JavaScript => {
                    return Some(if is_negated { r"[\s\S]" } else { r"[^\s\S]" }.to_owned());
                }
                '[' if self.is_posix() && rest.starts_with(':') => {
                    let (name, after) = rest.split_once(']')?;
                    members += &format!("[{name}]");
                    *rest = after;
                }
                '[' if self.is_posix() && rest.starts_with(['.', '=']) => return None,
                '\\' if !self.is_posix() => members += &self.escape(take(rest)?, true),
                '-' if !members.is_empty() && !members.ends_with('-') && !rest.starts_with(']') => {
                    members.push('-')
                }
                letter => members += &regex::escape(&letter.to_string()),
            }
        }
        Some(match (is_negated, self) {
            (true, Self::Posix { by_line: true }) => format!(r"[^{members}\n]"),
            (true, _) => format!("[^{members}]"),
            (false, _) => format!("[{members}]"),
        })
    }
}

fn take(rest: &mut &str) -> Option<char> {
    let letter = rest.chars().next()?;
    *rest = &rest[letter.len_utf8()..];
    Some(letter)
}

#[cfg(test)]
mod tests {
    use super::Dialect::{JavaScript, Posix, Python};
    use super::translate;

    #[test]
    fn each_dialect_keeps_its_meaning() {
        let (posix, by_line) = (Posix { by_line: false }, Posix { by_line: true });
        for (dialect, pattern, fits, differs) in [
            (posix, r"^\d$", "d", "1"),
            (posix, r"^[\.]$", "\\", "a"),
            (posix, r"^[][:digit:]-]+$", "]1-", "a"),
            (posix, r"^a+?b$", "b", "cb"),
            (posix, r"\<a\>", "b a", "ba"),
            (by_line, "a[^x]b", "a b", "a\nb"),
            (JavaScript, r"^\d{2}{x}\<\/$", "12{x}</", "1{x}</"),
            (JavaScript, r"^[\w[.]+$", "a[.", "é"),
            (JavaScript, r"^(?!.*odd)[^]*even", "\neven", "odd even"),
            (Python, r"^a{,2}\Z", "aa", "aaa"),
        ] {
            let ours = translate(pattern, dialect, "").unwrap();
            let matches = |text| {
                fancy_regex::Regex::new(&ours)
                    .unwrap()
                    .is_match(text)
                    .unwrap()
            };
            assert!(matches(fits) && !matches(differs), "{pattern} as {ours}");
        }
    }
}
