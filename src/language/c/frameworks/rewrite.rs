//! A test file as the compiler gets it. Its lines keep their numbers.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::framework::Framework;
use super::outline::{self, Item};
use crate::language::c::files::{is_c_family, is_header, with_included};
use crate::language::paths::{distance, from_folder, join, split_path, stem};
use crate::language::source::text_of;
use crate::process::Files;
use crate::text::{base_name, mentions};

static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)^[ \t]*#[ \t]*include[ \t]*(["<])([^">\n]+)[">]"#).expect("a valid pattern")
});
static FRAMEWORKS_MACRO: LazyLock<Regex> = LazyLock::new(|| {
    let names = r"(?:CHECK|REQUIRE|EXPECT|ASSERT|FAIL|TEST|RUN_|SECTION|SUBCASE|SCENARIO|GIVEN|WHEN|THEN|DOCTEST|CATCH|INTERNAL_CATCH|GTEST|UNITY)";
    Regex::new(&format!(r"#\s*(?:define|undef)\s+({names}\w*)")).expect("a valid pattern")
});

pub type Edits = Vec<(Range<usize>, String)>;

/// What the compiler calls the file at `path`. A student may have a file of the same name, whose lines these are not.
pub fn reported_name(path: &str) -> String {
    format!("{}.tests", base_name(path).replace(['"', '\\', ':'], "_"))
}

/// The files among which an instructor's `#include` is looked for.
pub struct Surroundings<'a> {
    pub files: &'a Files,
    /// The program's path, and the stems of the names that the spec has for it.
    pub program: (&'a str, &'a [String]),
    /// There is no program, so a header that is not found is passed over.
    pub is_stand_in: bool,
}

impl Surroundings<'_> {
    /// The test file was written for the instructor's folders, and the student's may be others.
    fn find(&self, user: &str, name: &str, is_quoted: bool) -> Option<&str> {
        let (program, stems) = self.program;
        let ending = format!("/{}", name.trim_start_matches(['.', '/']));
        let has_ending = |path: &str| format!("/{path}").ends_with(&ending);
        let fits = |path: &&String| match is_quoted {
            true => base_name(path).eq_ignore_ascii_case(base_name(name)),
            false => is_header(path) && has_ending(path),
        };
        let exact = join(split_path(user).0, name);
        let all = self.files.keys().filter(|path| *path != user).filter(fits);
        let nearest = all.min_by_key(|path| {
            (
                Some(*path) != exact.as_ref(),
                *path != program,
                !has_ending(path),
                distance(user, path),
            )
        });
        let is_program = is_quoted
            && !self.is_stand_in
            && is_header(name) == is_header(program)
            && stems.iter().any(|it| it == stem(name));
        nearest
            .map(String::as_str)
            .or(is_program.then_some(program))
    }

    /// Each `#include` of the file at `path` leads to the file that it means, and the framework's are gone, as the prelude has them.
    /// A macro of the framework's stays as it is, whatever the included file defines.
    pub fn includes(&self, path: &str, source: &str) -> Edits {
        let edit = |found: regex::Captures| {
            let (bytes, is_quoted, name) = (
                found.get_match().range(),
                &found[1] == "\"",
                found[2].replace('\\', "/"),
            );
            if Framework::owning(&name).is_some() {
                return Some((bytes, String::new()));
            }
            let Some(real) = self.find(path, &name, is_quoted) else {
                let optional = format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif");
                return self
                    .is_stand_in
                    .then(|| (bytes.clone(), lines(source, bytes.start, &optional)));
            };
            let line = format!(
                "#include \"{}\"",
                &from_folder(split_path(path).0, real)[2..]
            );
            let guarded = self.redefined_by(real);
            let pragmas = |verb| {
                String::from_iter(
                    guarded
                        .iter()
                        .map(|it| format!("\n#pragma {verb}_macro(\"{it}\")")),
                )
            };
            let number = outline::line_at(source, bytes.start);
            Some(match guarded.is_empty() {
                true => (bytes, line),
                false => (
                    bytes.clone(),
                    lines(
                        source,
                        bytes.start,
                        &format!(
                            "{}\n#line {number}\n{line}{}",
                            pragmas("push"),
                            pragmas("pop")
                        ),
                    ),
                ),
            })
        };
        INCLUDE.captures_iter(source).filter_map(edit).collect()
    }

    fn redefined_by(&self, header: &str) -> BTreeSet<String> {
        let paths = with_included(self.files, header).into_iter();
        let text = String::from_iter(
            paths
                .filter(|path| is_c_family(path))
                .map(|path| text_of(&self.files[path]) + "\n"),
        );
        FRAMEWORKS_MACRO
            .captures_iter(&text)
            .map(|found| found[1].to_owned())
            .collect()
    }
}

/// Whole lines to put at this byte, after which the file's own numbers go on.
fn lines(source: &str, byte: usize, text: &str) -> String {
    format!("\n{text}\n#line {}\n", outline::line_at(source, byte))
}

/// The prelude renames every `main`, and the file's own must keep its name.
pub fn own_main(source: &str, items: &[Item]) -> Edits {
    let mains = items
        .iter()
        .filter(|item| item.name.as_deref() == Some("main") && !item.bodies.is_empty());
    let edit = |main: &Item| {
        let at = main.bytes.start + source[main.bytes.clone()].find("main")?;
        Some((at..at, lines(source, at, "#undef main")))
    };
    mains.filter_map(edit).collect()
}

/// Unity finds no tests by itself. A file without a `main` gets one, as from Unity's own script.
pub fn main_for_unity(items: &[Item]) -> String {
    let tests = items.iter().filter_map(|item| item.test.as_deref());
    let run = |test: &str| match test.split_once('.') {
        Some((group, name)) => format!("RUN_TEST_CASE({group}, {name});"),
        None => format!("RUN_TEST({test});"),
    };
    let runs = String::from_iter(tests.filter(|test| !mentions(test, "line")).map(run));
    format!("\n#undef main\nint main(void) {{ UNITY_BEGIN(); {runs} return UNITY_END(); }}\n")
}
