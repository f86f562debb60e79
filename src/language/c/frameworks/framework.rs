//! The frameworks, and how each is known, named and installed.

use std::sync::LazyLock;

use regex::Regex;

use crate::language::c::windows::included;
use crate::process::Files;
use crate::text::base_name;

static UNITY_FILE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^unity(_(internals|config|fixture|fixture_internals|fixture_malloc_overrides|memory))?\.[ch]$")
        .expect("a valid pattern")
});

/// GoogleTest's folder also has its own tests and samples, some with a `main`.
pub fn is_about_itself(path: &str) -> bool {
    let folders = [
        "googletest/test/",
        "googletest/samples/",
        "googlemock/test/",
    ];
    folders.iter().any(|folder| path.contains(folder))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Framework {
    Doctest,
    Catch2,
    Catch3,
    GoogleTest,
    Unity,
}

impl Framework {
    pub const ALL: [Self; 5] = [
        Self::Doctest,
        Self::Catch2,
        Self::Catch3,
        Self::GoogleTest,
        Self::Unity,
    ];

    /// The one that a file at this path, or an `#include` of this name, belongs to.
    pub fn owning(path: &str) -> Option<Self> {
        let is_in = |folders: &[&str]| {
            path.split('/')
                .rev()
                .skip(1)
                .any(|it| folders.contains(&it))
        };
        match base_name(path) {
            "doctest.h" | "doctest.hpp" => Some(Self::Doctest),
            "catch.hpp" | "catch2.hpp" | "catch.h" => Some(Self::Catch2),
            "catch_amalgamated.hpp" | "catch_amalgamated.cpp" => Some(Self::Catch3),
            name if name.starts_with("catch_") && is_in(&["catch2"]) => Some(Self::Catch3),
            name if (name.starts_with("gtest") || name.starts_with("gmock"))
                && is_in(&["gtest", "gmock", "googletest", "googlemock"]) =>
            {
                Some(Self::GoogleTest)
            }
            _ if is_about_itself(path) => Some(Self::GoogleTest),
            "gtest.h" | "gmock.h" | "gtest-all.cc" | "gmock-gtest-all.cc" => Some(Self::GoogleTest),
            name => UNITY_FILE.is_match(name).then_some(Self::Unity),
        }
    }

    /// By what the source includes.
    pub fn of(source: &str) -> Option<Self> {
        included(source).find_map(Self::owning)
    }

    /// As a listing has it. Python has a `doctest` too.
    pub fn name(self) -> &'static str {
        match self {
            Self::Doctest => "C++ doctest",
            Self::Catch2 => "Catch2 2",
            Self::Catch3 => "Catch2 3",
            Self::GoogleTest => "GoogleTest",
            Self::Unity => "Unity",
        }
    }

    /// The names under which a system may have its main header. The last is also how a provided copy's path ends.
    pub fn headers(self) -> &'static [&'static str] {
        match self {
            Self::Doctest => &["doctest/doctest.h", "doctest.h"],
            Self::Catch2 => &["catch2/catch.hpp", "catch.hpp"],
            Self::Catch3 => &["catch2/catch_session.hpp"],
            Self::GoogleTest => &["gtest/gtest.h"],
            Self::Unity => &["unity/unity.h", "unity.h"],
        }
    }

    /// Debian's. Which version of Catch2 its package holds depends on the release.
    pub fn packages(self) -> &'static [&'static str] {
        match self {
            Self::Doctest => &["doctest-dev"],
            Self::Catch2 | Self::Catch3 => &["catch2"],
            Self::GoogleTest => &["libgtest-dev", "libgmock-dev"],
            Self::Unity => &[],
        }
    }

    pub fn is_among(self, files: &Files) -> bool {
        files.keys().any(|path| Self::owning(path) == Some(self))
    }

    pub fn how_to_get(self) -> String {
        let files = match self {
            Self::Doctest => "doctest.h",
            Self::Catch2 => "catch.hpp",
            Self::Catch3 => "catch_amalgamated.hpp and catch_amalgamated.cpp",
            Self::GoogleTest => "its folder googletest",
            Self::Unity => "unity.c, unity.h and unity_internals.h",
        };
        let release = match self {
            Self::Catch2 => "on Debian 12 or Ubuntu 22.04",
            Self::Catch3 => "from Debian 13 and Ubuntu 24.04 on",
            _ => "on Debian or Ubuntu",
        };
        match self.packages().join(" ") {
            none if none.is_empty() => format!("name {files} in the spec's `provide`"),
            packages => format!(
                "install it ({release}, `apt install {packages}`), or name {files} in the spec's `provide`"
            ),
        }
    }
}
