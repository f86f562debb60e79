//! Standard headers that a file leaves out, because on the student's system another header brings them along.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use super::files::{self, Flavour, Unit, is_c_family};
use super::windows::{included, unknown_names};
use crate::language::source::text_of;
use crate::process::Files;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// In the words of gcc and of clang.
static HINT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"note: (?:'[\w:]+' is defined in header '|include the header )<([\w.]+)>")
});
static INCOMPLETE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"error: .*(?:incomplete type|undefined template).*"));
static ANY_HEADER: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^\s*#\s*include\s*<"));
static FIRST_ERROR: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^(.+?:\d+):\d+: error: "));

/// No system brings these along, so a beginner who forgets one is told.
const FOR_THE_CONSOLE: [&str; 3] = ["stdio.h", "cstdio", "iostream"];

/// Names for which not every compiler tells the header. C has `<stdint.h>` for `<cstdint>`.
const HEADERS: &[(&str, &str)] = &[
    (
        "algorithm",
        "all_of any_of binary_search copy copy_if count count_if equal fill find find_if for_each lower_bound max_element \
         min_element none_of remove_if replace reverse rotate shuffle sort stable_sort transform unique upper_bound",
    ),
    ("array", "array"),
    ("cassert", "assert"),
    (
        "cctype",
        "isalnum isalpha isdigit islower ispunct isspace isupper tolower toupper",
    ),
    ("cfloat", "DBL_EPSILON DBL_MAX DBL_MIN FLT_MAX FLT_MIN"),
    (
        "climits",
        "CHAR_BIT CHAR_MAX INT_MAX INT_MIN LLONG_MAX LONG_MAX LONG_MIN UINT_MAX",
    ),
    (
        "cmath",
        "acos asin atan atan2 cbrt ceil cos exp fabs floor fmod hypot isnan log log10 log2 pow round sin sqrt tan trunc",
    ),
    ("cstddef", "ptrdiff_t size_t"),
    (
        "cstdint",
        "int8_t int16_t int32_t int64_t intmax_t intptr_t uint8_t uint16_t uint32_t uint64_t uintmax_t uintptr_t SIZE_MAX",
    ),
    (
        "cstdlib",
        "abs atof atoi calloc exit free malloc rand realloc srand system",
    ),
    (
        "cstring",
        "memcpy memset strcat strchr strcmp strcpy strlen strncmp strncpy strstr strtok",
    ),
    ("ctime", "clock_t localtime strftime time time_t"),
    ("functional", "function"),
    ("iomanip", "setfill setprecision setw"),
    ("limits", "numeric_limits"),
    ("memory", "make_shared make_unique shared_ptr unique_ptr"),
    ("numeric", "accumulate gcd iota lcm"),
    (
        "stdexcept",
        "domain_error invalid_argument length_error logic_error out_of_range overflow_error range_error runtime_error \
         underflow_error",
    ),
    ("utility", "exchange"),
];
/// Classes that `<iosfwd>` declares without their bodies, by how their names end.
const STREAMS: [(&str, &str); 2] = [("sstream", "stringstream"), ("fstream", "fstream")];

/// By the path of the file that is compiled. Each file gets only its own, as another may define such a name itself.
#[derive(Debug, Default)]
pub struct BroughtAlong {
    headers: BTreeMap<String, BTreeSet<String>>,
}

impl BroughtAlong {
    /// Takes on the headers that these errors call for. Says whether any is new.
    pub fn learn(&mut self, said: &str, unit: &Unit, files: &Files, is_header: bool) -> bool {
        // A header may lean on what the files that use it include first.
        let paths = match is_header {
            true => Vec::from_iter(files.keys().map(String::as_str)),
            false => files::with_included(files, &unit.path),
        };
        let sources = (paths.into_iter()).filter(|path| is_c_family(path) || *path == unit.path);
        let text: String = sources.map(|path| text_of(&files[path]) + "\n").collect();
        if !ANY_HEADER.is_match(&text) {
            return false;
        }
        let mut lacking = lacking(said, unit.flavour);
        let is_forgotten = |name: &String| {
            FOR_THE_CONSOLE.contains(&&**name)
                && !(is_header && included(&text).any(|it| it == name))
        };
        lacking.retain(|name| !is_forgotten(name));
        let own = self.headers.entry(unit.path.clone()).or_default();
        let known = own.len();
        own.extend(lacking);
        own.len() > known
    }

    pub fn of(&self, path: &str) -> impl Iterator<Item = &String> {
        self.headers.get(path).into_iter().flatten()
    }

    pub fn flags(&self, path: &str) -> Vec<String> {
        self.of(path).map(|it| format!("-include{it}")).collect()
    }

    /// For the student, of these files.
    pub fn note<'p>(&self, paths: impl Iterator<Item = &'p str>) -> Option<String> {
        let headers = BTreeSet::from_iter(paths.flat_map(|path| self.of(path)));
        let lines = Vec::from_iter(headers.iter().map(|name| format!("#include <{name}>")));
        (!lines.is_empty()).then(|| {
            format!(
                "Your code lacks {}, which only some systems bring along. That was added for you, and costs nothing.",
                lines.join(" and ")
            )
        })
    }
}

/// Whether both fail at one line. The header was then no help, as for an undeclared variable named `list`.
pub fn fail_alike(before: &str, after: &str) -> bool {
    let line = |said| {
        let found = FIRST_ERROR.captures(said)?;
        Some(found.get(1)?.as_str())
    };
    line(before).is_some() && line(before) == line(after)
}

fn lacking(said: &str, flavour: Flavour) -> BTreeSet<String> {
    let unknown: Vec<_> = unknown_names(said).collect();
    let is_unknown = |name: &str| {
        // A variable named `count` that was never declared is a mistake anywhere.
        let is_used = name.contains('_')
            || ["(", " (", "<"]
                .iter()
                .any(|it| said.contains(&format!("{name}{it}")));
        unknown.contains(&name) && is_used
            || said.contains(&format!("function for call to '{name}("))
    };
    let listed = HEADERS
        .iter()
        .filter(|(_, names)| names.split_whitespace().any(is_unknown));
    let streams = STREAMS.iter().filter(|(_, class)| {
        (INCOMPLETE.find_iter(said)).any(|error| error.as_str().contains(class))
    });
    let spelt = listed.chain(streams).filter_map(|(name, _)| match flavour {
        Flavour::C => Some(format!("{}.h", name.strip_prefix('c')?)),
        Flavour::Cpp => Some((*name).to_owned()),
    });
    let hinted = HINT.captures_iter(said).map(|found| found[1].to_owned());
    spelt.chain(hinted).collect()
}
