//! The macros that a C program has in the place of functions.

use std::sync::LazyLock;

use regex::Regex;

use crate::language::c::files::with_included;
use crate::language::source::text_of;
use crate::process::Files;

static DEFINE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)(\([^)\n]*\))?([^/\n]*)")
        .expect("a valid pattern")
});

pub struct Macro {
    pub name: String,
    pub has_parameters: bool,
    /// Its body, without the arguments that it passes on. That is a function's name if the macro only renames one.
    pub stands_for: String,
}

/// Of the file and its headers.
pub fn macros(files: &Files, path: &str) -> Vec<Macro> {
    let packed = |text: &str| String::from_iter(text.split_whitespace());
    let mut all = Vec::new();
    for path in with_included(files, path) {
        for found in DEFINE.captures_iter(&text_of(&files[path])) {
            let parameters = found.get(2).map_or(String::new(), |it| packed(it.as_str()));
            let body = packed(&found[3]);
            all.push(Macro {
                name: found[1].to_owned(),
                has_parameters: !parameters.is_empty(),
                stands_for: body.strip_suffix(&parameters).unwrap_or("").to_owned(),
            });
        }
    }
    all
}
