//! Headers that the student's machine has and this one lacks. Editors add many that nothing uses, so each is first tried
//! without its contents.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::files;
use crate::fault::Cause;
use crate::language::paths::{OUTPUT, join, split_path};
use crate::language::source::text_of;
use crate::process::{File, Files};

static MISSING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"fatal error: (?:(\S+): No such file|'(\S+)' file not found)")
        .expect("a valid pattern")
});
/// What a library's or another system's header looks like: it has an extension, or lies in a folder.
static FOREIGN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\w[\w-]*((/\w[\w.+-]*)+|\.h|\.hpp)$").expect("a valid pattern"));
/// But a slip away from these, it is misspelt. Those of macOS, such as `sys/_types.h`, start with `_`.
const COMMON: &str = "algorithm array assert bits/stdc++ cctype cmath conio cstdio cstdlib cstring ctime ctype errno fcntl \
                      float fstream iomanip iostream limits list locale map math memory queue random set signal sstream \
                      stack stdarg stdbool stddef stdint stdio stdlib string sys/mman sys/socket sys/stat sys/time \
                      sys/types sys/wait time unistd vector";
/// These are a library's however they are included, and whatever they resemble.
const WELL_KNOWN: &str = "SDL.h allegro.h check.h cs50.h curses.h graphics.h libc.h mlx.h mpi.h ncurses.h raylib.h \
                          sqlite3.h xlocale.h zlib.h";
/// Most headers bring these along, and a function that C has to guess at loses half of a pointer.
const STAND_IN: &str = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n";

static SUBMODULE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^\s*path\s*=\s*(.*\S)").expect("a valid pattern"));
static CLONES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^[^#\n]*\bgit\s+clone\b").expect("a valid pattern"));

/// Why a missing header or function may be no fault of the student's: git brings a part of the project from elsewhere.
pub fn not_fetched(files: &Files) -> Option<Cause> {
    let how = files.iter().find_map(|(path, file)| {
        let (folder, name) = split_path(path);
        if name.eq_ignore_ascii_case("makefile") && CLONES.is_match(&text_of(file)) {
            return Some(format!("{path} fetches code with `git clone`"));
        }
        let text = (name == ".gitmodules").then(|| text_of(file))?;
        let mut modules = SUBMODULE
            .captures_iter(&text)
            .filter_map(|found| join(folder, &found[1]));
        let is_empty = |module: &String| {
            let inside = format!("{module}/");
            !files.keys().any(|path| path.starts_with(&inside))
        };
        Some(format!(
            "the git submodule {} is empty",
            modules.find(is_empty)?
        ))
    })?;
    Some(Cause::Toolchain(format!(
        "this program needs code that is not among its files, and {how}; add that code, or grade this by hand"
    )))
}

fn is_misspelt(header: &str) -> bool {
    let name = header.split('.').next().unwrap_or(header).to_lowercase();
    let is_near = |common: &str| {
        let slips = 1 + usize::from(common.len() > 4 && !common.contains('/'));
        strsim::damerau_levenshtein(&name, common) <= slips
    };
    !name.contains("/_") && COMMON.split_whitespace().any(is_near)
}

#[derive(Debug, Default)]
pub struct AbsentHeaders(BTreeSet<String>);

impl AbsentHeaders {
    /// Notes the header that the compiler misses, if it is a library's or another system's. Says whether it is new.
    pub fn learn(&mut self, said: &str, files: &Files, libraries: &[String]) -> bool {
        let Some(name) = MISSING
            .captures(said)
            .map(|found| found.extract::<1>().1[0])
        else {
            return false;
        };
        // In quotes, it is a file that was not handed in.
        let is_foreign = FOREIGN.is_match(name)
            && !is_misspelt(name)
            && (files.values()).any(|file| text_of(file).contains(&format!("<{name}>")))
            || WELL_KNOWN.split_whitespace().any(|known| known == name)
            || (libraries.iter()).any(|flag| name.strip_suffix(".h") == flag.strip_prefix("-l"));
        is_foreign && self.0.insert(name.to_owned())
    }

    /// The folder to search for `stand_ins`.
    pub fn folder(&self) -> Option<String> {
        (!self.0.is_empty()).then(|| format!("./{OUTPUT}/absent"))
    }

    pub fn stand_ins(&self) -> Files {
        let stand_in = |name| {
            (
                format!("{OUTPUT}/absent/{name}"),
                File::plain(STAND_IN.as_bytes()),
            )
        };
        self.0.iter().map(stand_in).collect()
    }

    /// Why nobody here can tell whether these files build.
    pub fn excuse<'p>(&self, files: &Files, paths: impl Iterator<Item = &'p str>) -> Option<Cause> {
        self.0.first()?;
        let texts: String = paths
            .flat_map(|path| files::with_included(files, path))
            .map(|path| text_of(&files[path]))
            .collect();
        let name = self.0.iter().find(|name| texts.contains(*name))?;
        Some(Cause::Toolchain(format!(
            "this program includes <{name}>, which is not installed, and does not build without it; install it, or grade this by hand"
        )))
    }
}
