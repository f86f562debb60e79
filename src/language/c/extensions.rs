//! What a file's extension tells.

use crate::language::source::extension;

pub const CPP_EXTENSIONS: &[&str] = &["cpp", "cc", "cxx"];
const HEADER_EXTENSIONS: &[&str] = &["h", "hpp", "hh", "hxx", "tpp", "inl"];
/// Of every file that a C or C++ program can be made of.
pub const FAMILY_EXTENSIONS: &[&str] = &[
    "c", "cpp", "cc", "cxx", "h", "hpp", "hh", "hxx", "tpp", "inl",
];

pub fn is_c_family(name: &str) -> bool {
    FAMILY_EXTENSIONS.contains(&&*extension(name))
}

pub fn is_header(name: &str) -> bool {
    HEADER_EXTENSIONS.contains(&&*extension(name))
}

pub fn is_with_tests(path: &str) -> bool {
    const FOLDERS: [&str; 4] = ["test", "tests", "unit_test", "unit_tests"];
    (path.split('/')).any(|part| FOLDERS.iter().any(|it| part.eq_ignore_ascii_case(it)))
}

/// Whether it is the header of a test framework.
pub fn is_test_framework(path: &str) -> bool {
    const NAMES: &str = "acutest.h catch.hpp catch2.hpp catch_amalgamated.hpp catch_test_macros.hpp cmocka.h criterion.h \
                         CUnit.h doctest.h gmock.h greatest.h gtest.h munit.h unity.h unity_internals.h utest.h";
    (NAMES.split_whitespace()).any(|name| path.rsplit('/').next() == Some(name))
}
