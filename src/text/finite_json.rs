//! JSON as Python writes it, with `NaN` and `Infinity` for numbers.

use std::io::{self, Read};

/// Reads those words as numbers of the same length, for a reader that has no use for their values.
pub struct FiniteJson<R> {
    source: R,
    place: Place,
}

#[derive(Clone, Copy)]
enum Place {
    Outside,
    Word,
    Text,
    Escape,
}

impl<R> FiniteJson<R> {
    pub fn new(source: R) -> Self {
        Self {
            source,
            place: Place::Outside,
        }
    }
}

impl<R: Read> Read for FiniteJson<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        for byte in &mut buffer[..count] {
            self.place = match (self.place, *byte) {
                (Place::Text, b'\\') => Place::Escape,
                (Place::Text, b'"') => Place::Outside,
                (Place::Text | Place::Escape, _) | (_, b'"') => Place::Text,
                (Place::Outside, b'N' | b'I') | (Place::Word, b'a'..=b'z' | b'N') => {
                    *byte = b'1';
                    Place::Word
                }
                _ => Place::Outside,
            };
        }
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_words_outside_strings_change() {
        let json = r#"["NaN\" Infinity\\", NaN, -Infinity, null]"#;
        let read = io::read_to_string(FiniteJson::new(json.as_bytes())).unwrap();
        assert_eq!(read, r#"["NaN\" Infinity\\", 111, -11111111, null]"#);
    }
}
