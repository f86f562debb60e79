//! Fuzzes the parser that `PARSER` names.
#![no_main]

use std::sync::LazyLock;

static PARSER: LazyLock<String> = LazyLock::new(|| std::env::var("PARSER").expect("set PARSER"));
static SCRATCH: LazyLock<tempfile::TempDir> =
    LazyLock::new(|| tempfile::tempdir().expect("a temporary folder"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| gradeline::fuzzing::feed(
    &PARSER,
    bytes,
    SCRATCH.path()
)
.unwrap());
