//! Reads a file's bytes as text, however it was saved.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// A file's text, and what is needed to write it back the same way.
#[derive(Debug, Clone, PartialEq)]
pub struct Decoded {
    pub text: String,
    pub encoding: &'static Encoding,
    pub bom: bool,
}

/// Decodes UTF-8, UTF-16 or, failing those, Windows-1252. Drops a BOM and leaves line ends alone.
pub fn decode(bytes: &[u8]) -> Decoded {
    let (encoding, bom_length) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess(bytes), 0));
    let (text, _) = encoding.decode_without_bom_handling(&bytes[bom_length..]);
    Decoded {
        text: text.into_owned(),
        encoding,
        bom: bom_length > 0,
    }
}

/// The text alone, with `\n` for every kind of line end.
pub fn decode_lines(bytes: &[u8]) -> String {
    decode(bytes).text.replace("\r\n", "\n").replace('\r', "\n")
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    // In UTF-16 every ASCII character has a zero byte, always on the same side.
    let zeros = |side: usize| bytes.chunks_exact(2).filter(|unit| unit[side] == 0).count();
    let (first, second) = (zeros(0), zeros(1));
    let lopsided = |many: usize, few: usize| {
        bytes.len().is_multiple_of(2) && many * 8 > bytes.len() && many > few * 4
    };
    if lopsided(second, first) {
        UTF_16LE
    } else if lopsided(first, second) {
        UTF_16BE
    } else if str::from_utf8(bytes).is_ok() {
        UTF_8
    } else {
        WINDOWS_1252
    }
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
    fn a_stray_zero_byte_does_not_mean_utf16() {
        assert_eq!(decode(b"total = 1\0").encoding, UTF_8);
        assert_eq!(decode(b"").encoding, UTF_8);
    }
}
