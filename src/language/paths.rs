//! Paths within the work folder. They have `/` between their parts on every system.

use crate::text::base_name;

/// Where our builds put what they make, at the top of the work folder.
pub const OUTPUT: &str = ".gradeline";

/// The program's current folder, and the name of its file or package.
pub fn split_path(path: &str) -> (&str, &str) {
    let path = path.trim_end_matches('/');
    path.rsplit_once('/').unwrap_or(("", path))
}

/// The path of `name` in the current folder of the program at `path`.
pub fn beside(path: &str, name: &str) -> String {
    match split_path(path).0 {
        "" => name.to_owned(),
        folder => format!("{folder}/{name}"),
    }
}

/// The path of something at the top of the work folder, from the folder of the program at `path`.
pub fn from_program(path: &str, at_top: &str) -> String {
    format!("./{}{at_top}", "../".repeat(path.matches('/').count()))
}

/// A file's name without its folder and extensions.
pub fn stem(path: &str) -> &str {
    let name = base_name(path);
    name.split('.').next().unwrap_or(name)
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

/// A file's name that cannot be taken for an option.
pub fn as_argument(name: &str) -> String {
    if name.starts_with(['-', '@']) {
        format!("./{name}")
    } else {
        name.to_owned()
    }
}
