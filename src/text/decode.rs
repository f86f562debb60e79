//! Turns bytes into text: a file however it was saved, or a program's output.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// A file's text, and how it was saved.
#[derive(Debug, Clone, PartialEq)]
pub struct Decoded {
    pub text: String,
    /// Windows-1252 if any byte was read as that, even where the rest is UTF-8.
    pub encoding: &'static Encoding,
    pub bom: bool,
}

/// Decodes a file as UTF-16, or else as [`decode_output`] does. Drops a BOM and leaves line ends alone.
pub fn decode(bytes: &[u8]) -> Decoded {
    let (encoding, bom_length) =
        Encoding::for_bom(bytes).unwrap_or_else(|| (utf16_without_bom(bytes).unwrap_or(UTF_8), 0));
    let body = &bytes[bom_length..];
    let (text, encoding) = match encoding.decode_without_bom_handling(body) {
        (_, true) if encoding == UTF_8 => (decode_output(body), WINDOWS_1252),
        (text, _) => (text.into_owned(), encoding),
    };
    Decoded {
        text,
        encoding,
        bom: bom_length > 0,
    }
}

/// The text alone, with `\n` for every kind of line end.
pub fn decode_lines(bytes: &[u8]) -> String {
    decode(bytes).text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Decodes a program's output, or any other bytes that are not a whole file.
///
/// Valid UTF-8 stays as it is, and each other byte is read as Windows-1252: `C3 A9` and a lone `E9` both give `é`.
pub fn decode_output(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
    }
    text
}

/// In UTF-16 every ASCII character has a zero byte, always on the same side. `encoding_rs` knows UTF-16 only by its BOM.
fn utf16_without_bom(bytes: &[u8]) -> Option<&'static Encoding> {
    let zeros = |side: usize| bytes.chunks_exact(2).filter(|unit| unit[side] == 0).count();
    let (first, second) = (zeros(0), zeros(1));
    let (many, few) = (first.max(second), first.min(second));
    let is_utf16 = bytes.len().is_multiple_of(2) && many * 8 > bytes.len() && many > few * 4;
    is_utf16.then_some(if first > second { UTF_16BE } else { UTF_16LE })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_common_way_of_saving_reads_the_same() {
        let text = "café,7\r\n";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for (mark, body, encoding) in [
            (&b""[..], text.as_bytes(), UTF_8),
            (b"\xef\xbb\xbf", text.as_bytes(), UTF_8),
            (b"", &little, UTF_16LE),
            (b"\xff\xfe", &little, UTF_16LE),
            (b"", &big, UTF_16BE),
            (b"\xfe\xff", &big, UTF_16BE),
            (b"", b"caf\xe9,7\r\n", WINDOWS_1252),
        ] {
            let expected = Decoded {
                text: text.into(),
                encoding,
                bom: !mark.is_empty(),
            };
            assert_eq!(decode(&[mark, body].concat()), expected);
        }
    }

    #[test]
    fn an_odd_byte_leaves_the_utf8_around_it_alone() {
        let mixed = b"// Ren\xe9e \x93\nCr\xc3\xaapes";
        let text = "// Renée “\nCrêpes";
        assert_eq!(decode_output(mixed), text);
        for mark in [&b""[..], b"\xef\xbb\xbf"] {
            let decoded = decode(&[mark, mixed].concat());
            assert_eq!((&*decoded.text, decoded.encoding), (text, WINDOWS_1252));
        }
    }

    #[test]
    fn output_is_never_utf16_and_keeps_a_bom() {
        assert_eq!(decode_output(b"\xff\xfea\0"), "ÿþa\0");
        assert_eq!(decode_output(b"\xef\xbb\xbfa"), "\u{feff}a");
    }

    #[test]
    fn a_stray_zero_byte_does_not_mean_utf16() {
        assert_eq!(decode(b"total = 1\0").encoding, UTF_8);
        assert_eq!(decode(b"").encoding, UTF_8);
    }
}
