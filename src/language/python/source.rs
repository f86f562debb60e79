//! Python source as editors save it.

use crate::process::{File, Files};
use crate::text::decode;

/// Rewrites in UTF-8 each source file that Python would refuse for its encoding, and says which.
pub fn recode(files: &mut Files) -> Vec<String> {
    let mut notes = Vec::new();
    for (name, file) in files.iter_mut().filter(|(name, _)| name.to_lowercase().contains(".py")) {
        let decoded = decode(&file.bytes);
        let is_source = [".py", ".py.txt"].iter().any(|ending| name.to_lowercase().ends_with(ending));
        let declared = decoded.encoding.is_ascii_compatible() && declares_other_encoding(&decoded.text);
        if is_source && decoded.encoding != encoding_rs::UTF_8 && !declared {
            notes.push(format!(
                "{name} is saved as {}; it was read as such. Python expects UTF-8.",
                decoded.encoding.name()
            ));
            *file = File { bytes: decoded.text.into_bytes().into(), ..*file };
        }
    }
    notes
}

fn declares_other_encoding(source: &str) -> bool {
    source.lines().take(2).map(str::to_lowercase).any(|line| {
        line.starts_with('#') && (line.contains("coding:") || line.contains("coding=")) && !line.contains("utf")
    })
}

/// Whether running these files would make a warm Python larger, and so slower to fork, for all who come after.
pub fn has_slow_imports(files: &Files) -> bool {
    files.iter().any(|(name, file)| name.ends_with(".py") && !slow_imports(&file.bytes).is_empty())
}

/// Those of its imports that are slow, and that come out the same whenever they are made, with spaces between.
pub fn slow_imports(source: &[u8]) -> String {
    const SLOW: [&str; 8] = ["string", "re", "collections", "typing", "dataclasses", "json", "unittest", "secrets"];
    let text = String::from_utf8_lossy(source);
    let imports = text.lines().filter(|line| line.starts_with("import ") || line.starts_with("from "));
    let words = imports.flat_map(|line| line.split([' ', ',', '.']));
    words.filter(|word| SLOW.contains(word)).collect::<Vec<_>>().join(" ")
}
