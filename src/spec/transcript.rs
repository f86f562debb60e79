//! A transcript: the dialog as it looks on screen, with what is typed in `<<...>>`.

use super::Template;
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
            return Err(
                "text follows `>>`, but typing ends the line: move it to the next line".to_owned(),
            );
        }
        Some((before, typed, _)) => {
            printed(&before);
            entries.push(if typed == "^D" {
                Entry::EndOfFile
            } else {
                Entry::Typed(typed)
            });
        }
    }
    Ok(entries)
}

/// Printed text, written so that none of it is a mark.
pub fn literal(text: &str) -> String {
    Template::literal(text).source().replace("<<", "${'<<'}")
}

/// The mark that types this line.
pub fn typed(line: &str) -> String {
    if line == "^D" {
        "<<${'^D'}>>".to_owned()
    } else {
        format!("<<{}>>", literal(line).replace(">>", "${'>>'}"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::spec::Variables;

    #[test]
    fn an_empty_line_and_end_of_file_are_different_inputs() {
        assert_eq!(
            read_line("Name: <<>>").unwrap(),
            [Entry::Printed("Name: ".into()), Entry::Typed(String::new())]
        );
        assert_eq!(read_line("<<^D>>").unwrap(), [Entry::EndOfFile]);
    }

    proptest! {
        #![proptest_config(crate::fuzzing::seeded())]

        #[test]
        fn what_is_written_is_read_back(prompt in "[a<>${}' é]{0,8}x ", line in "[a<>${}' é]{0,8}|\\^D") {
            let entries = read_line(&(literal(&prompt) + &typed(&line))).unwrap();
            let [Entry::Printed(printed), Entry::Typed(typed)] = &entries[..] else { panic!("{entries:?}") };
            let meant = |text| Template::parse(text).unwrap().render(&Variables::new()).unwrap();
            prop_assert_eq!((meant(printed), meant(typed)), (prompt, line));
        }

        #[test]
        fn a_line_types_at_most_once_and_last(line in "(<<|>>|[<>a' é}]|\\$\\{|\\^D|\\.\\.\\.){0,8}") {
            let entries = read_line(&line).unwrap_or_default();
            prop_assert!(entries.iter().rev().skip(1).all(|entry| matches!(entry, Entry::Printed(text) if line.starts_with(text))));
        }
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
