//! Finds the program among a submission's files, under whatever name it was saved.

use std::sync::LazyLock;

use globset::GlobBuilder;
use regex::Regex;

use super::Submission;
use super::behaviour::{does_something, holds_unit_tests, reads_input};
use super::names::{is_test, split_extension, words};
use super::roles::imports;
use crate::language::Language;
use crate::language::notebook::{self, Form};
use crate::text::{base_name, decode_lines};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Found {
    /// The note says so when the file has another name than the one asked for.
    One {
        path: String,
        note: Option<String>,
    },
    /// Equally likely files.
    Several(Vec<String>),
    None,
}

/// How a file's name answers to a wanted one, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    Exact,
    OtherCase,
    /// The wanted name with the number that an LMS adds to a repeated upload.
    Numbered,
    Copy,
    NearSpelling,
    SameExtension,
    /// An editor has put `.txt` after the extension of any name, or it is any notebook where a script is wanted.
    SavedAsText,
    /// The wanted name, with `.txt` or nothing for its extension.
    NoExtension,
}

/// The one of the wanted `names` that the file's own is a slip or a copy of.
pub fn misspelt_name<'n>(path: &str, names: &'n [String]) -> Option<&'n str> {
    let ranked = names
        .iter()
        .filter_map(|name| Some((likeness(path, name)?, name)));
    let (likeness, name) = ranked.min()?;
    let is_near = (Likeness::OtherCase..=Likeness::NearSpelling).contains(&likeness);
    (is_near && !is_glob(name)).then_some(name)
}

/// A file's likeness to a wanted name, that name, and its path.
type Candidate<'a> = (Likeness, &'a String, &'a str);

static CODE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^\s*(def \w+\(|print\(|#include\b)|\binput\(").expect("a valid pattern")
});

impl Submission {
    /// `wanted` holds file names, globs or `package/` names, in order of preference.
    pub fn find_program(&self, wanted: &[String]) -> Found {
        if let Some(package) = wanted
            .iter()
            .filter(|name| name.ends_with('/'))
            .find_map(|name| self.find_package(name))
        {
            return package;
        }
        if let Some(path) = &self.chosen {
            let expected = wanted
                .iter()
                .any(|name| likeness(path, base_name(name)) == Some(Likeness::Exact));
            return one(
                path,
                wanted
                    .iter()
                    .find(|name| likeness(path, base_name(name)).is_some())
                    .or(wanted.first())
                    .filter(|_| !expected),
            );
        }
        let (mut named_like_tests, mut candidates): (Vec<_>, Vec<_>) = self
            .candidates(wanted)
            .into_iter()
            .partition(|candidate @ (_, name, path)| {
                !bears_wanted_name(candidate) && is_named_like_a_test(path, name)
            });
        named_like_tests.retain(|(.., path)| !self.is_test_of(path, wanted));
        if !candidates.iter().any(|(.., path)| self.has_code(path)) {
            candidates.append(&mut named_like_tests);
        }
        let found = self.choose(candidates.clone());
        // With `[game.py, "*.py"]`, the name of `Game.py` settles a tie among the files that fit the glob.
        let mut named = candidates;
        named.retain(|(_, name, path)| !is_glob(name) && self.has_code(path));
        match found {
            Found::Several(_) if named.iter().any(bears_wanted_name) => self.choose(named),
            Found::One { path, note } => match self.rival_of(&path, wanted, &named_like_tests) {
                Some(rival) => Found::Several(vec![path, rival.to_owned()]),
                None => Found::One { path, note },
            },
            found => found,
        }
    }

    /// Whether a file that is named like a test really is one, going by its text.
    fn is_test_of(&self, path: &str, wanted: &[String]) -> bool {
        let text = self.text_of(path);
        Language::is_test_helper(base_name(path))
            || holds_unit_tests(&text)
            || wanted
                .iter()
                .any(|name| !is_glob(name) && imports(&text, base_name(name)))
    }

    /// A file that is named like a test, but may be the program of which `path` is only a module.
    ///
    /// `test_scores.py` may ask for scores and use `stats.py`, whereas `test_stats.py` is plainly a test.
    fn rival_of<'a>(
        &self,
        path: &str,
        wanted: &[String],
        named_like_tests: &[Candidate<'a>],
    ) -> Option<&'a str> {
        let has_wanted_name = wanted.iter().any(|name| {
            !is_glob(name) && likeness(path, name).is_some_and(|it| it <= Likeness::NearSpelling)
        });
        if named_like_tests.is_empty()
            || has_wanted_name
            || does_something(path, &self.text_of(path))
        {
            return None;
        }
        named_like_tests
            .iter()
            .map(|(.., other)| *other)
            .find(|other| {
                !joined_words(other).contains(&joined_words(path))
                    && reads_input(&self.text_of(other))
            })
    }

    fn choose(&self, candidates: Vec<Candidate>) -> Found {
        // A starter file that was never filled in must not hide the work beside it.
        let mut filled = candidates.clone();
        filled.retain(|(.., path)| self.has_code(path));
        let has_alike = filled
            .iter()
            .any(|(likeness, ..)| *likeness <= Likeness::NearSpelling);
        let candidates = if has_alike { filled } else { candidates };
        let Some(&(likeness, name, _)) = candidates.iter().min_by_key(|(likeness, ..)| *likeness)
        else {
            return Found::None;
        };
        let equals = candidates
            .iter()
            .filter(|candidate| (candidate.0, candidate.1) == (likeness, name));
        let mut paths: Vec<_> = equals.map(|(.., path)| *path).collect();

        let depth = |path: &&str| path.matches('/').count();
        paths.sort_by_key(|path| (depth(path), path.len()));
        if !is_glob(name) && likeness <= Likeness::OtherCase {
            let shallowest = depth(&paths[0]);
            paths.retain(|path| depth(path) == shallowest);
            let stem = split_extension(base_name(name)).0;
            let folder = |path: &str| path.rsplit('/').nth(1).unwrap_or_default().to_owned();
            prefer(&mut paths, |path| folder(path).eq_ignore_ascii_case(stem));
        }
        let mut contents = std::collections::HashSet::new();
        paths.retain(|path| contents.insert(&self.files[*path].bytes));
        if is_glob(name) && paths.len() > 1 {
            prefer(&mut paths, |path| !self.is_imported(path));
            prefer(&mut paths, |path| does_something(path, &self.text_of(path)));
        }
        match paths[..] {
            [path] => self.with_note_of_copies(
                one(path, (likeness != Likeness::Exact).then_some(name)),
                name,
                &candidates,
            ),
            _ => Found::Several(paths.into_iter().map(str::to_owned).collect()),
        }
    }

    fn text_of(&self, path: &str) -> String {
        decode_lines(&notebook::unwrapped_or_same(path, &self.files[path], Form::Script).bytes)
    }

    fn has_code(&self, path: &str) -> bool {
        !holds_no_code(&self.text_of(path))
    }

    /// Each file that could be the program, once for each wanted name that it resembles, in the order of `wanted`.
    fn candidates<'a>(&'a self, wanted: &'a [String]) -> Vec<Candidate<'a>> {
        let pairs = wanted
            .iter()
            .filter(|name| !name.ends_with('/'))
            .flat_map(|name| {
                self.files
                    .keys()
                    .filter_map(move |path| Some((likeness(path, name)?, name, path.as_str())))
            });
        let may_be_code = |(likeness, _, path): &Candidate| {
            *likeness != Likeness::NoExtension || CODE.is_match(&self.text_of(path))
        };
        pairs.filter(may_be_code).collect()
    }

    /// Notes other versions, such as `game (1).py` beside `game.py`: the student may have gone on working in one.
    fn with_note_of_copies(&self, found: Found, name: &String, candidates: &[Candidate]) -> Found {
        let Found::One { path, note } = found else {
            return found;
        };
        let is_other_copy = |(likeness, its_name, other): &&Candidate| {
            *its_name == name
                && *likeness <= Likeness::Copy
                && self.files[*other].bytes != self.files[&path].bytes
        };
        let copies = candidates
            .iter()
            .filter(is_other_copy)
            .map(|(.., other)| *other);
        let copies: Vec<_> = copies
            .filter(|other| {
                !is_glob(name) && !self.is_imported(other) && !self.is_part_of(&path, other)
            })
            .take(5)
            .collect();
        if copies.is_empty() {
            return Found::One { path, note };
        }
        let graded = note.unwrap_or_else(|| format!("Graded {path}."));
        Found::One {
            note: Some(format!(
                "{graded} We also found {}, and left that aside.",
                copies.join(", ")
            )),
            path,
        }
    }

    /// Whether `other` only adds functions or classes to the program, as a file that is linked with it does.
    fn is_part_of(&self, program: &str, other: &str) -> bool {
        let own = self.definitions(other);
        self.only_defines(other) && !own.is_empty() && own.is_disjoint(&self.definitions(program))
    }

    /// The shallowest folder of that name with modules in it, or else the submission itself, if it is a package.
    fn find_package(&self, wanted: &str) -> Option<Found> {
        let language = Language::of(wanted).ok()?;
        let marker = language.profile().package_marker?;
        let modules = self
            .files
            .keys()
            .filter(|path| Language::of(path) == Ok(language));
        let folders = modules.flat_map(|path| path.match_indices('/').map(|(at, _)| &path[..=at]));
        let named = |folder: &&str| {
            folder
                .strip_suffix(wanted)
                .is_some_and(|above| above.is_empty() || above.ends_with('/'))
        };
        let rank = |folder: &str| {
            (
                !self.files.contains_key(&format!("{folder}{marker}")),
                folder.matches('/').count(),
            )
        };
        let mut folders: Vec<_> = folders.filter(named).collect();
        let Some(best) = folders.iter().map(|folder| rank(folder)).min() else {
            return self.files.contains_key(marker).then(|| one(wanted, None));
        };
        folders.retain(|folder| rank(folder) == best);
        folders.dedup();
        Some(match folders[..] {
            [folder] => one(folder, None),
            _ => Found::Several(folders.into_iter().map(str::to_owned).collect()),
        })
    }

    /// Whether another file imports this one. Tests do not count, as they import the program, and `game.h` is not `game.c`.
    fn is_imported(&self, path: &str) -> bool {
        let name = base_name(path);
        let extension = split_extension(name).1;
        self.files
            .iter()
            .filter(|(other, _)| {
                *other != path && !is_test(other) && split_extension(other).1 == extension
            })
            .any(|(other, _)| imports(&self.text_of(other), name))
    }
}

fn one(path: &str, instead_of: Option<&String>) -> Found {
    let note = instead_of
        .map(|name| format!("Graded {path}; the assignment asks for a file named {name}."));
    Found::One {
        path: path.to_owned(),
        note,
    }
}

/// Keeps the paths that pass, unless none does.
fn prefer(paths: &mut Vec<&str>, passes: impl Fn(&str) -> bool) {
    let passing: Vec<&str> = paths.iter().copied().filter(|path| passes(path)).collect();
    if !passing.is_empty() {
        *paths = passing;
    }
}

fn holds_no_code(text: &str) -> bool {
    text.split(['\n', '\r']).map(str::trim).all(|line| {
        line.is_empty()
            || line.starts_with("//")
            || line.starts_with('#') && !line.starts_with("#include")
    })
}

pub(super) fn is_glob(name: &str) -> bool {
    name.contains(['*', '?', '[', '{'])
}

/// Whether the file has the very name that is wanted, but for letter case or an LMS's number.
fn bears_wanted_name((likeness, name, _): &Candidate) -> bool {
    !is_glob(name) && *likeness <= Likeness::Numbered
}

/// The words of a file's stem, run together: `wordgame` for `src/Word_Game.py`.
fn joined_words(path: &str) -> String {
    words(split_extension(base_name(path)).0).concat()
}

/// Whether the name of `path` says that it is a test, where the `wanted` name does not.
fn is_named_like_a_test(path: &str, wanted: &str) -> bool {
    // A name all in one case, such as `gametests.py`, hides where its words part.
    let (name, target) = (
        joined_words(path.trim_end_matches(".txt")),
        joined_words(wanted),
    );
    let is_target_with_test = ["test", "tests"]
        .iter()
        .any(|test| name == format!("{target}{test}") || name == format!("{test}{target}"));
    is_test(path) && !is_test(wanted) || !is_glob(wanted) && is_target_with_test
}

/// A notebook in place of a script, or the reverse, is at best a copy.
pub(super) fn likeness(path: &str, wanted: &str) -> Option<Likeness> {
    likeness_of_name(path, wanted).or_else(|| {
        let (stem, extension) = wanted.rsplit_once('.')?;
        let other = format!("{stem}.{}", notebook::other_extension(extension)?);
        Some(match likeness_of_name(path, &other)? {
            likeness if likeness > Likeness::NearSpelling || is_glob(wanted) => {
                Likeness::SavedAsText
            }
            likeness => likeness.max(Likeness::Copy),
        })
    })
}

fn likeness_of_name(path: &str, wanted: &str) -> Option<Likeness> {
    // As many trailing parts of the path as the wanted name has.
    let start = path
        .rmatch_indices('/')
        .nth(wanted.matches('/').count())
        .map_or(0, |(at, _)| at + 1);
    let tail = &path[start..];
    if tail == wanted {
        return Some(Likeness::Exact);
    }
    if tail.to_lowercase() == wanted.to_lowercase() {
        return Some(Likeness::OtherCase);
    }
    if super::numbered::original(tail).is_some_and(|(name, _)| name.eq_ignore_ascii_case(wanted)) {
        return Some(Likeness::Numbered);
    }
    if is_glob(wanted) {
        let glob = GlobBuilder::new(wanted)
            .case_insensitive(true)
            .build()
            .ok()?
            .compile_matcher();
        let is_text = || {
            tail.strip_suffix(".txt")
                .is_some_and(|tail| glob.is_match(tail))
                .then_some(Likeness::SavedAsText)
        };
        return (glob.is_match(tail) || glob.is_match(path))
            .then_some(Likeness::Exact)
            .or_else(is_text);
    }

    let (wanted_stem, extension) = split_extension(base_name(wanted));
    let Some(stem) = stem_before(base_name(path), extension) else {
        let is_bare = base_name(path)
            .trim_end_matches(".txt")
            .eq_ignore_ascii_case(wanted_stem);
        let has_its_stem = split_extension(base_name(path))
            .0
            .eq_ignore_ascii_case(wanted_stem);
        if has_its_stem && Language::are_of_one_kind(path, wanted) {
            return Some(Likeness::NearSpelling);
        }
        return is_bare.then_some(Likeness::NoExtension);
    };
    let (words, wanted_words) = (words(stem), words(wanted_stem));
    let numbers =
        |words: &[String]| Vec::from_iter(words.iter().filter_map(|it| it.parse::<u64>().ok()));
    // Another number is no slip: `lab2.py` is another exercise than `lab3.py`.
    let (own, asked) = (numbers(&words), numbers(&wanted_words));
    let is_other_exercise = own != asked && own.len() == asked.len();
    let target = wanted_words.concat();
    let holds_target = (0..words.len())
        .any(|from| (from..words.len()).any(|to| words[from..=to].concat() == target));
    let slips = (target.chars().count() / 4).min(2);
    if holds_target {
        Some(Likeness::Copy)
    } else if !is_other_exercise && strsim::damerau_levenshtein(&words.concat(), &target) <= slips {
        Some(Likeness::NearSpelling)
    } else {
        let ends_right = split_extension(base_name(path))
            .1
            .eq_ignore_ascii_case(extension);
        (!extension.is_empty()).then_some(if ends_right {
            Likeness::SameExtension
        } else {
            Likeness::SavedAsText
        })
    }
}

/// The name without `extension`, which an editor may have doubled or followed with `.txt`.
fn stem_before<'a>(name: &'a str, extension: &str) -> Option<&'a str> {
    let strip = |name: &'a str, extension: &str| {
        let (stem, actual) = split_extension(name);
        actual.eq_ignore_ascii_case(extension).then_some(stem)
    };
    let stem = strip(name, extension).or_else(|| strip(strip(name, "txt")?, extension))?;
    Some(strip(stem, extension).unwrap_or(stem))
}
