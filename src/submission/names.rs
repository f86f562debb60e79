//! File names, taken apart and looked for in text.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::language::Language;
use crate::text::base_name;

const SCRIPTS: &[&str] = &[
    "py", "pyw", "ipynb", "js", "mjs", "cjs", "ts", "rb", "sh", "pl", "php", "lua", "r", "jl",
];
const COMPILED: &[&str] = &[
    "java", "c", "h", "cpp", "cc", "cxx", "hpp", "cs", "go", "rs", "kt", "swift", "scala", "hs",
    "ml", "rkt", "pas",
];

/// The last part of a path, with accents composed: macOS may store `é` as `e` and an accent.
pub fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .nfc()
        .collect()
}

/// A file name's stem, and its extension without the dot.
pub fn split_extension(name: &str) -> (&str, &str) {
    name.rsplit_once('.')
        .filter(|(stem, _)| !stem.is_empty())
        .unwrap_or((name, ""))
}

/// Lower-case words, split at punctuation, at capitals, and between letters and digits.
pub fn words(stem: &str) -> Vec<String> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\p{Lu}*[\p{L}--\p{Lu}]+|\p{Lu}+|\d+").expect("a valid pattern")
    });
    WORD.find_iter(stem)
        .map(|word| word.as_str().to_lowercase())
        .collect()
}

/// Whether a file is named like a test, as `test_game.py`, `GameTester.java` and `game.spec.js` are.
pub fn is_test(path: &str) -> bool {
    let name = base_name(path);
    let words = words(split_extension(name).0);
    Language::is_test_helper(name)
        || split_extension(name).0.ends_with(".spec")
        || words
            .iter()
            .any(|word| matches!(word.as_str(), "test" | "tests" | "tester"))
}

/// An editor may have put `.txt` after the extension.
fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let name = base_name(path).to_lowercase();
    extensions.contains(&split_extension(name.strip_suffix(".txt").unwrap_or(&name)).1)
}

pub fn is_source_name(path: &str) -> bool {
    has_extension(path, SCRIPTS) || has_extension(path, COMPILED)
}

pub fn is_compiled_name(path: &str) -> bool {
    has_extension(path, COMPILED)
}
