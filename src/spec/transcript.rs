//! A transcript: the dialog as it looks on screen, with what is typed in `<<...>>`.

use crate::text::split_typed;

#[derive(Debug, PartialEq)]
pub enum Entry {
    Printed(String),
    Typed(String),
    EndOfFile,
    /// A line of three dots: the program may print anything here.
    Anything,
}

/// What one line of a transcript says.
pub fn read_line(line: &str) -> Result<Vec<Entry>, String> {
    if line.trim() == "..." {
        return Ok(vec![Entry::Anything]);
    }
    let mut entries = Vec::new();
    let mut printed = |text: &str| {
        if !text.trim().is_empty() {
            entries.push(Entry::Printed(text.to_owned()));
        }
    };
    match split_typed(line)? {
        None => printed(line),
        Some((_, _, after)) if !after.trim().is_empty() => {
            return Err("text follows `>>`, but typing ends the line: move it to the next line".to_owned());
        }
        Some((before, typed, _)) => {
            printed(&before);
            entries.push(if typed == "^D" { Entry::EndOfFile } else { Entry::Typed(typed) });
        }
    }
    Ok(entries)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_line_and_end_of_file_are_different_inputs() {
        assert_eq!(read_line("Name: <<>>").unwrap(), [Entry::Printed("Name: ".into()), Entry::Typed(String::new())]);
        assert_eq!(read_line("<<^D>>").unwrap(), [Entry::EndOfFile]);
    }

    #[test]
    fn blank_lines_say_nothing() {
        assert_eq!(read_line(" \t").unwrap(), []);
    }

    #[test]
    fn broken_markers_are_refused() {
        assert!(read_line("Name: <<Ann").is_err());
        assert!(read_line("<<Ann>> Hello").is_err());
    }
}
