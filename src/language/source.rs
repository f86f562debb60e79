//! Source files of C, C++, Java and JavaScript, as editors save them.

use super::Language;
use crate::process::{File, Files};
use crate::text::{base_name, decode, decode_lines};

const HEADERS: &[&str] = &["h", "hpp", "hh", "hxx", "tpp", "inl"];

/// An editor may have put `.txt` after the extension.
pub fn language_of(name: &str) -> Option<Language> {
    Language::of(name.strip_suffix(".txt").unwrap_or(name)).ok()
}

pub fn is_header(name: &str) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, extension)| HEADERS.contains(&&*extension.to_lowercase()))
}

/// A file's name without its folder and extensions.
pub fn stem(path: &str) -> &str {
    let name = base_name(path);
    name.split('.').next().unwrap_or(name)
}

pub fn text_of(file: &File) -> String {
    decode(&file.bytes).text
}

/// Rewrites the sources in UTF-8, without a byte order mark and with line ends that every tool counts alike.
pub fn recode(files: &mut Files, main: &str) {
    let is_source = |name: &str| {
        name == main
            || is_header(name)
            || language_of(name).is_some_and(|it| it != Language::Python)
    };
    for (_, file) in files.iter_mut().filter(|(name, _)| is_source(name)) {
        let text = decode_lines(&file.bytes);
        file.bytes = text.trim_end_matches('\x1a').as_bytes().into();
    }
}

/// Orders other files by how near they lie to the one at `path`.
pub fn distance(path: &str, other: &str) -> usize {
    let shared = path
        .split('/')
        .zip(other.split('/'))
        .take_while(|(one, other)| one == other)
        .count();
    path.split('/').count() + other.split('/').count() - 2 * shared
}
