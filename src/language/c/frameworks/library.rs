//! A framework as one test file uses it: where it comes from, what goes before the file, and its own code, which is compiled
//! once for a class. A student's copy of a framework is never used.

use std::sync::LazyLock;

use regex::Regex;

use super::framework::{Framework, is_about_itself};
use crate::language::builder::words;
use crate::language::c::files::Flavour;
use crate::language::c::windows::included;
use crate::language::paths::split_path;
use crate::process::{File, Files};
use crate::text::base_name;

/// Frames below a folder of this name count as a library's, and so never as the student's copy of the same file.
const FOLDER: &str = ".gradeline/include/c++";
/// Where the adapters lie.
const OWN_FOLDER: &str = ".gradeline/frameworks";
/// What the compiler says if the framework is not on this machine.
pub const ABSENT: &str = "gradeline lacks the framework";

static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^[ \t]*#[ \t]*(\w+)[ \t]*((?:\\\n|.)*)").expect("a valid pattern")
});
static SETTING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:(?:DOCTEST|CATCH|GTEST|GMOCK|UNITY)_\w+|_\w+_SOURCE)\b")
        .expect("a valid pattern")
});
/// With one of these, a file asks for the framework's implementation.
static IMPLEMENTING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\b(?:DOCTEST_CONFIG_IMPLEMENT(?:_WITH_MAIN)?|CATCH_CONFIG_(?:MAIN|RUNNER))\b")
        .expect("a valid pattern")
});

/// The standard headers that come with an implementation, and that the file and the program may therefore lean on.
const WITH_EITHER: &str = "algorithm cctype cfloat cmath cstdio cstdlib cstring ctime fstream iomanip iostream limits map set \
                           sstream stdexcept string vector unistd.h";
const WITH_DOCTEST: &str = "atomic climits csignal cstdint math.h mutex unordered_set utility";
const WITH_CATCH: &str = "cassert cerrno iterator regex signal.h";

#[derive(Debug, Clone, Hash)]
pub struct Library {
    pub framework: Framework,
    /// The provided copy, by its paths in the work folder. Empty for the system's.
    pub files: Files,
    /// The file's `#define`s that set up the framework.
    settings: String,
    /// The `#include`s of the framework.
    includes: String,
    uses_mocks: bool,
    /// Catch2 2 declares `Session` and its reporters only with its implementation. A file that uses them is compiled with that.
    pub is_inline: bool,
}

impl Library {
    /// `source` is the text of the test file and of the instructor's headers that it includes.
    pub fn new(source: &str, instructors: &Files) -> Option<Self> {
        let named = Vec::from_iter(
            included(source).filter_map(|name| Some((Framework::owning(name)?, name))),
        );
        let provided = named
            .iter()
            .find(|(framework, _)| framework.is_among(instructors));
        let framework = provided.or(named.first())?.0;
        let own = instructors.iter().filter(|(path, _)| {
            Framework::owning(path) == Some(framework) && !is_about_itself(path)
        });
        let mut library = Self {
            framework,
            files: own
                .map(|(path, file)| (format!("{FOLDER}/{path}"), file.clone()))
                .collect(),
            settings: top_directives(source, "define")
                .filter(|it| SETTING.is_match(it) && !IMPLEMENTING.is_match(it))
                .map(|it| format!("#define {it}\n"))
                .collect(),
            includes: String::new(),
            uses_mocks: named.iter().any(|(_, name)| name.contains("gmock")),
            is_inline: framework == Framework::Catch2
                && (source.contains("Session") && source.contains("CATCH_CONFIG_RUNNER")
                    || source.contains("CATCH_REGISTER_")),
        };
        let names = named.iter().filter(|(own, _)| *own == framework);
        library.includes = library.including(names.map(|(_, name)| *name).collect());
        Some(library)
    }

    fn provided(&self, name: &str) -> Option<&String> {
        self.files
            .keys()
            .find(|path| base_name(path) == base_name(name))
    }

    /// Each of the framework's headers that the file names, under the name that it has here.
    fn including(&self, names: Vec<&str>) -> String {
        let line = |name: &str| format!("#include <{name}>\n");
        let headers = names.into_iter().filter(|name| {
            !name.ends_with(".c") && !name.ends_with(".cpp") && !name.ends_with(".cc")
        });
        if !self.files.is_empty() {
            let paths = headers.filter_map(|name| self.provided(name));
            let main = self
                .framework
                .headers()
                .iter()
                .chain(&["catch_amalgamated.hpp"]);
            let paths = main
                .filter_map(|name| self.provided(name))
                .take(1)
                .chain(paths);
            return paths.map(|path| line(&path[FOLDER.len() + 1..])).collect();
        }
        let mut text = "#if 0\n".to_owned();
        for name in self.framework.headers() {
            text += &format!("#elif __has_include(<{name}>)\n{}", line(name));
        }
        text += &format!("#else\n#error {ABSENT}\n#endif\n");
        for name in headers {
            text += &match (self.framework, base_name(name)) {
                (Framework::Catch3, "catch_amalgamated.hpp") => line("catch2/catch_all.hpp"),
                (Framework::Catch3, _) => line(&name[name.find("catch2/").unwrap_or(0)..]),
                (Framework::GoogleTest, name) => line(&format!("{}/{name}", &name[..5])),
                _ => continue,
            };
        }
        text
    }

    pub fn flavour(&self) -> Flavour {
        match self.framework {
            Framework::Unity => Flavour::C,
            _ => Flavour::Cpp,
        }
    }

    pub fn compiler_flags(&self) -> Vec<String> {
        let mut folders = indexmap::IndexSet::from([FOLDER, OWN_FOLDER]);
        for path in self.files.keys() {
            let (folder, name) = split_path(path);
            match name {
                "gtest.h" | "gmock.h" | "gtest-all.cc" | "gmock-all.cc" => {
                    folders.insert(split_path(folder).0)
                }
                _ if self.framework == Framework::Unity => folders.insert(folder),
                _ => false,
            };
        }
        folders.iter().map(|folder| format!("-I{folder}")).collect()
    }

    /// The framework, as the test file sees it.
    fn declarations(&self) -> String {
        let mut text = self.settings.clone();
        if self.framework == Framework::Unity {
            // A course's Makefile nearly always has these.
            text += "#ifndef UNITY_EXCLUDE_DOUBLE\n#define UNITY_INCLUDE_DOUBLE\n#endif\n#undef UNITY_OUTPUT_COLOR\n";
            text.extend(
                self.provided("unity_config.h")
                    .map(|_| "#define UNITY_INCLUDE_CONFIG_H\n"),
            );
        }
        text + &self.includes
    }

    /// What goes before a test file. It reads nothing of the student's, so it can be precompiled. With `shares_headers` it
    /// also holds the standard headers that the file includes.
    pub fn prelude(&self, source: &str, flavour: Flavour, shares_headers: bool) -> String {
        let mut text = match self.is_inline {
            true => self.implementation(),
            false => self.declarations(),
        };
        let mut headers = Vec::new();
        if flavour == Flavour::Cpp && IMPLEMENTING.is_match(source) {
            let more = if self.framework == Framework::Doctest {
                WITH_DOCTEST
            } else {
                WITH_CATCH
            };
            headers.extend(
                WITH_EITHER
                    .split_whitespace()
                    .chain(more.split_whitespace()),
            );
        }
        if flavour == Flavour::Cpp && shares_headers {
            let angled = top_directives(source, "include")
                .filter_map(|it| Some(it.strip_prefix('<')?.split_once('>')?.0));
            headers.extend(angled.filter(|name| !name.contains(['.', '/'])));
        }
        text.extend(headers.iter().map(|name| format!("#include <{name}>\n")));
        let linkage = if flavour == Flavour::Cpp {
            "extern \"C\" "
        } else {
            ""
        };
        // The first macro keeps doctest from implementing itself again. A `main` that the file includes is not the file's own.
        text + &format!(
            "#define DOCTEST_LIBRARY_IMPLEMENTATION\n{linkage}__attribute__((noreturn)) void gl_does_not_compile(int);\n\
             #define main gl_included_main\n"
        )
    }

    fn sources(&self) -> impl Iterator<Item = &String> {
        let mocks = ["gmock-all.cc"].into_iter().filter(|_| self.uses_mocks);
        let has_fixtures = self.includes.contains("unity_fixture.h");
        let fixtures = ["unity_fixture.c", "unity_memory.c"]
            .into_iter()
            .filter(move |_| has_fixtures);
        let names = [
            "catch_amalgamated.cpp",
            "gtest-all.cc",
            "gmock-gtest-all.cc",
            "unity.c",
        ]
        .into_iter();
        names
            .chain(mocks)
            .chain(fixtures)
            .filter_map(|name| self.provided(name))
    }

    /// The framework's own code, as far as no library holds it, and our adapter. A crash is gradeline's to report.
    pub fn implementation(&self) -> String {
        let (before, after, adapter) = match self.framework {
            Framework::Doctest => (
                "#define DOCTEST_CONFIG_IMPLEMENT\n#define DOCTEST_CONFIG_NO_POSIX_SIGNALS\n",
                "",
                "doctest",
            ),
            Framework::Catch2 => (
                "#define CATCH_CONFIG_RUNNER\n#define CATCH_CONFIG_NO_POSIX_SIGNALS\n",
                "",
                "catch2",
            ),
            Framework::Catch3 if self.files.is_empty() => (
                "#define GL_USES_LIBRARY\n",
                "#include <catch2/catch_all.hpp>\n#include <catch2/internal/catch_fatal_condition_handler.hpp>\n",
                "catch2",
            ),
            Framework::Catch3 => (
                "#define CATCH_AMALGAMATED_CUSTOM_MAIN\n#define CATCH_CONFIG_NO_POSIX_SIGNALS\n",
                "",
                "catch2",
            ),
            Framework::GoogleTest => ("", "", "gtest"),
            Framework::Unity => (
                "#define UNITY_OUTPUT_CHAR(letter) gl_unity_put(letter)\nvoid gl_unity_put(int);\n",
                "",
                "unity",
            ),
        };
        let sources = self
            .sources()
            .map(|path| format!("#include <{}>\n", &path[FOLDER.len() + 1..]));
        let (declarations, sources) = (self.declarations(), String::from_iter(sources));
        format!("{before}{declarations}{after}{sources}#include <{adapter}.inc>\n")
    }

    pub fn linker_flags(&self) -> Vec<String> {
        let (wrapped, libraries): (&[_], &[_]) = match self.framework {
            Framework::GoogleTest if self.uses_mocks => {
                (&["_ZN7testing8UnitTest3RunEv"], &["-lgmock", "-lgtest"])
            }
            Framework::GoogleTest => (&["_ZN7testing8UnitTest3RunEv"], &["-lgtest"]),
            Framework::Unity => (&["UnityDefaultTestRun", "UnityTestRunner"], &["-lunity"]),
            Framework::Catch3 => (&[], &["-lCatch2"]),
            Framework::Doctest | Framework::Catch2 => (&[], &[]),
        };
        let mut flags = Vec::from_iter(wrapped.iter().map(|name| format!("-Wl,--wrap={name}")));
        flags.extend(words(
            libraries.iter().copied().filter(|_| self.files.is_empty()),
        ));
        flags
    }

    /// With this text under this name, beside the provided copy.
    pub fn laid_with(&self, name: &str, text: &str) -> Files {
        let mut files = self.files.clone();
        files.insert(name.to_owned(), File::plain(text.as_bytes()));
        files
    }
}

/// What follows each directive of this kind that no condition surrounds.
fn top_directives<'s>(source: &'s str, kind: &'s str) -> impl Iterator<Item = &'s str> {
    let mut depth = 0;
    DIRECTIVE.captures_iter(source).filter_map(move |found| {
        let [word, rest] = found.extract().1;
        depth += i32::from(word.starts_with("if")) - i32::from(word == "endif");
        (depth == 0 && word == kind).then_some(rest)
    })
}
