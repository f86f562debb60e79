//! Long text, cut down for a report.

const MOST_LINES: usize = 12;
const MOST_CHARACTERS: usize = 200;

/// The first lines of some output that are not blank, if there are any.
pub fn excerpt(text: &str) -> Option<String> {
    let mut lines = text.lines().filter(|line| !line.trim().is_empty());
    let mut shown: Vec<_> = lines
        .by_ref()
        .take(MOST_LINES)
        .map(|line| shorten(line.trim_end(), MOST_CHARACTERS))
        .collect();
    if lines.next().is_some() {
        shown.push("...".to_owned());
    }
    (!shown.is_empty()).then(|| shown.join("\n"))
}

/// Keeps the beginning and the end of a long text.
pub fn shorten(text: &str, most_bytes: usize) -> String {
    if text.len() <= most_bytes {
        return text.to_owned();
    }
    let (head, tail) = (
        text.floor_char_boundary(most_bytes / 2),
        text.ceil_char_boundary(text.len() - most_bytes / 2),
    );
    format!("{} [...] {}", &text[..head], &text[tail..])
}
