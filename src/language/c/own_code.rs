//! The C and C++ that is compiled into students' programs.

macro_rules! own_code {
    ($($name:literal),*) => { &[$(($name, include_str!($name))),*] };
}

/// Our own code, by its path in this folder.
pub const OWN_CODE: &[(&str, &str)] = own_code!(
    "linked/chance.c",
    "linked/endless.c",
    "linked/leaks.c",
    "linked/lines.c",
    "linked/report_crash.c",
    "linked/unbuffer.c",
    "linked/watched.c",
    "frameworks/catch2.inc",
    "frameworks/doctest.inc",
    "frameworks/gtest.inc",
    "frameworks/job.inc",
    "frameworks/runner.c",
    "frameworks/runner.h",
    "frameworks/unity.inc",
    "windows/console.c",
    "windows/console.h",
    "calls/arguments.c",
    "calls/arithmetic.c",
    "calls/bindings.h",
    "calls/bindings.hpp",
    "calls/evaluate.c",
    "calls/events.c",
    "calls/harness.c",
    "calls/harness.h",
    "calls/instances.hpp",
    "calls/invoke.c",
    "calls/operators.c",
    "calls/shown.c",
    "calls/values.c"
);
