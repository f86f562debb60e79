//! A program's source files, and the way back to them from what a toolchain says.

use std::sync::LazyLock;

use regex::Regex;

use super::paths::{beside, stem};
use crate::outcome::Place;
use crate::process::{File, Files};
use crate::text::{base_name, decode, decode_lines, mentions};

const MOST_CODE_CHARACTERS: usize = 200;

/// A file that defines what the spec's calls use, and the main file does not.
#[derive(Debug, Clone, serde::Serialize)]
pub struct Part {
    pub path: String,
    /// Those functions and classes.
    pub names: Vec<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Sources {
    /// As handed in, but in UTF-8.
    pub files: Files,
    /// The instructor's, by their paths in the work folder. No finding has its place in one.
    pub provided: Files,
    /// The main file or the package.
    pub main: String,
    pub parts: Vec<Part>,
    /// Each name under which the build gave a file to the toolchain, and the file's own path.
    pub renamed: Vec<(String, String)>,
}

/// A line of a stack that ends in a path and a line's number. The path may start with the folder of a build that is
/// gone, so each end of it may be the file's own.
fn readings(frame: &str) -> Vec<(String, usize)> {
    static FRAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(.+?):(\d+)(?::\d+)?(?:\)| \(.*)?$").expect("a valid pattern")
    });
    let read = |found: regex::Captures| {
        Some((
            format!("/{}", found[1].replace("/./", "/")),
            found[2].parse().ok()?,
        ))
    };
    let Some((path, line)) = FRAME
        .captures(frame)
        .and_then(read)
        .filter(|(path, _)| !path.contains("/include/c++/"))
    else {
        return Vec::new();
    };
    path.match_indices(['/', ' '])
        .map(|(at, _)| (path[at + 1..].to_owned(), line))
        .collect()
}

impl Sources {
    /// Those of the `scripts` that the program may load: a file in use names each, or its folder.
    pub fn in_use<'s>(&self, scripts: Vec<(&'s String, String)>) -> Vec<(&'s String, String)> {
        let is_root = |path: &str| {
            path.starts_with(&self.main) || self.parts.iter().any(|part| part.path == path)
        };
        let (mut used, mut rest): (Vec<_>, Vec<_>) =
            scripts.into_iter().partition(|(path, _)| is_root(path));
        let roots = used.iter().map(|(_, text)| text.clone());
        let mut unread = Vec::from_iter(roots.chain(self.provided.values().map(text_of)));
        while let Some(text) = unread.pop().map(|text| text.to_lowercase()) {
            let is_named = |(path, _): &mut (&String, String)| {
                let mut names = path.rsplit('/').take(2);
                names.any(|name| mentions(&text, &stem(name).to_lowercase()))
            };
            for (path, text) in rest.extract_if(.., is_named) {
                unread.push(text.clone());
                used.push((path, text));
            }
        }
        used
    }

    /// `None` for a frame that is not in a file of the student's.
    pub fn frame(&self, frame: &str) -> Option<Place> {
        readings(frame)
            .into_iter()
            .find_map(|(path, line)| self.place(&path, line))
    }

    pub fn is_provided_frame(&self, frame: &str) -> bool {
        readings(frame)
            .iter()
            .any(|(path, _)| self.provided.contains_key(path))
    }
    /// The student's own line, from a file and a line as the toolchain names them. Every place is found through here.
    pub fn place(&self, file: &str, line: usize) -> Option<Place> {
        let renamed = self.renamed.iter().find(|(name, _)| name == file);
        let file = renamed.map_or(file, |(_, original)| original);
        let (file, source) = self
            .files
            .get_key_value(file)
            .or_else(|| self.files.get_key_value(&beside(&self.main, file)))?;
        let text = text_of(source);
        let code = text
            .lines()
            .nth(line.checked_sub(1)?)
            .unwrap_or_default()
            .trim();
        Some(Place::new(
            file,
            &text,
            line,
            code.chars().take(MOST_CODE_CHARACTERS).collect(),
        ))
    }
}

/// In lower case, and without a `.txt` that an editor put after it.
pub fn extension(path: &str) -> String {
    let name = base_name(path.strip_suffix(".txt").unwrap_or(path));
    name.rsplit_once('.')
        .map(|(_, extension)| extension.to_lowercase())
        .unwrap_or_default()
}

pub fn text_of(file: &File) -> String {
    decode(&file.bytes).text
}

/// Rewrites the sources in UTF-8, without a byte order mark and with line ends that every tool counts alike.
pub fn recode(files: &mut Files, is_source: impl Fn(&str) -> bool) {
    for (_, file) in files.iter_mut().filter(|(name, _)| is_source(name)) {
        let text = decode_lines(&file.bytes);
        file.bytes = text.trim_end_matches('\x1a').as_bytes().into();
    }
}
