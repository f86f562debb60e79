//! Where an expected line stands among the others. Drawings and exact layouts depend on it.

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Spacing {
    /// It comes next after another expected line, in one text, list or transcript.
    pub follows: bool,
    /// Just above it.
    pub blank_lines: usize,
    pub newlines_after: usize,
    /// The program waits for input at its end.
    pub is_prompt: bool,
}

impl Spacing {
    /// Each line of a text that is not blank. `start` is the spacing of the text as a whole.
    pub fn of_lines(text: &str, start: Self) -> impl Iterator<Item = (&str, Self)> {
        let (mut next, mut rest) = (start, text);
        text.split_inclusive('\n').filter_map(move |ended| {
            let line = ended.lines().next().unwrap_or_default();
            let after = &rest[line.len()..];
            rest = &rest[ended.len()..];
            if line.trim().is_empty() {
                next.blank_lines += 1;
                return None;
            }
            let newlines_after = after
                .chars()
                .take_while(|c| c.is_whitespace())
                .filter(|c| *c == '\n')
                .count();
            let spacing = std::mem::replace(
                &mut next,
                Self {
                    follows: true,
                    ..Self::default()
                },
            );
            Some((
                line,
                Self {
                    newlines_after,
                    ..spacing
                },
            ))
        })
    }
}
