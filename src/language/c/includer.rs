//! A header may lean on what stands before its `#include`, as on `using namespace std;` in a `main.cpp`.

use std::sync::LazyLock;

use regex::Regex;

use super::files::{self, Unit};
use crate::language::paths::split_path;
use crate::language::source::text_of;
use crate::process::Files;

static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^\s*#\s*(\w+)\s*(?:["<]([^">]+)[">])?"#).expect("a valid pattern")
});

/// The text of a file that includes nothing but the header.
pub fn including(header: &str) -> String {
    format!("#include \"{}\"\n", split_path(header).1)
}

/// For each of these files that includes the header after something else: all that the compiler has read by then, and
/// the header.
pub fn as_included(files: &Files, header: &str, mut users: Vec<Unit>) -> Vec<String> {
    users.retain(|user| !files::uses_test_framework(files, &user.path));
    users.sort_by_key(|user| !user.has_main);
    let texts = users
        .iter()
        .filter_map(|user| text_before(files, header, &mut vec![&user.path]));
    texts
        .filter(|text| !text.trim().is_empty())
        .map(|text| text + &including(header))
        .collect()
}

/// `open` has the file to read, after those that have included it.
fn text_before<'f>(files: &'f Files, header: &str, open: &mut Vec<&'f str>) -> Option<String> {
    let path = *open.last()?;
    let reached = files::with_included(files, path);
    let (mut before, mut conditions) = (String::new(), 0_usize);
    for line in text_of(&files[path]).lines() {
        let directive = DIRECTIVE.captures(line);
        let part = |at: usize| Some(directive.as_ref()?.get(at)?.as_str());
        let included = part(2).and_then(|name| {
            let is_meant = |own: &&str| split_path(own).1.eq_ignore_ascii_case(split_path(name).1);
            reached.iter().copied().find(is_meant)
        });
        match (part(1), included) {
            (Some("if" | "ifdef" | "ifndef"), _) => conditions += 1,
            (Some("endif"), _) => conditions = conditions.saturating_sub(1),
            (Some("pragma"), _) => continue,
            (Some("include"), Some(own)) if open.contains(&own) => continue,
            (Some("include"), Some(own)) if files::with_included(files, own).contains(&header) => {
                if own != header {
                    open.push(own);
                    before += &text_before(files, header, open)?;
                }
                return Some(before + &"#endif\n".repeat(conditions));
            }
            _ => {}
        }
        before.extend([line, "\n"]);
    }
    None
}
