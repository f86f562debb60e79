//! Splits CSV text into rows. The `csv` crate tells neither where a cell lies nor that a quote was left open.

use super::Row;

pub struct Records {
    /// The rows that hold anything, up to an unclosed quote.
    pub rows: Vec<Row>,
    /// The line on which that quote opens.
    pub unclosed: Option<usize>,
}

pub fn split(text: &str, separator: char) -> Records {
    let mut rows = Vec::new();
    let (mut at, mut line) = (0, 1);
    while at < text.len() {
        let mut row = Row {
            line,
            cells: Vec::new(),
            spans: Vec::new(),
        };
        loop {
            let Some((cell, length)) = first_cell(&text[at..], separator) else {
                return Records {
                    rows,
                    unclosed: Some(line),
                };
            };
            line += cell.matches('\n').count();
            row.cells.push(cell);
            row.spans.push(at..at + length);
            at += length;
            if !text[at..].starts_with(separator) {
                break;
            }
            at += separator.len_utf8();
        }
        at += if text[at..].starts_with("\r\n") { 2 } else { 1 };
        line += 1;
        if row.cells.iter().any(|cell| !cell.trim().is_empty()) {
            rows.push(row);
        }
    }
    Records {
        rows,
        unclosed: None,
    }
}

/// The cell that `text` starts with and its length as written, or `None` if its quote is not closed.
fn first_cell(text: &str, separator: char) -> Option<(String, usize)> {
    let to_end = |text: &str| text.find([separator, '\r', '\n']).unwrap_or(text.len());
    let Some(mut rest) = text.trim_start_matches(' ').strip_prefix('"') else {
        let length = to_end(text);
        return Some((text[..length].to_owned(), length));
    };
    let mut cell = String::new();
    loop {
        let (inside, after) = rest.split_once('"')?;
        cell.push_str(inside);
        rest = after;
        let Some(after) = rest.strip_prefix('"') else {
            break;
        };
        cell.push('"');
        rest = after;
    }
    let tail = &rest[..to_end(rest)];
    // Text right after the closing quote: that quote really opens a cell of a later row.
    if !tail.trim().is_empty() && cell.contains(['\r', '\n']) {
        return None;
    }
    let cell = cell.replace("\r\n", "\n").replace('\r', "\n") + tail.trim_end();
    Some((cell, text.len() - rest.len() + tail.len()))
}
