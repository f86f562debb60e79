//! Respells the imports that Babel, webpack or Windows would follow and Node would not: those without an extension, of a
//! folder, in another letter case, or of a module that Node would take for CommonJS.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::language::paths::{from_folder, join, split_path};
use crate::text::base_name;

pub const EXTENSIONS: &[&str] = &["js", "mjs", "cjs"];

static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"\b((from|import|require)\s*\(?\s*["'])(\.\.?(?:[/\\][^"'\n]*)?)(["'])"#)
        .expect("a valid pattern")
});

pub static ES_MODULE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)^(?:import[\s{*"']|export\s|(?:\w.*=\s*)?await\s)"#).expect("a valid pattern")
});
pub static COMMON_JS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\brequire\s*\(|\bmodule\.exports\b").expect("a valid pattern"));

const ENDINGS: [&str; 7] = [
    "",
    ".js",
    ".mjs",
    ".cjs",
    ".json",
    "/index.js",
    "/index.mjs",
];

/// The `source` of the script at `path`. `modules` has the name under which Node takes a file for an ES module, where that
/// is not its own. The instructor cannot know the student's folders, so a file that `is_provided` finds its own in any.
pub fn respelt(
    source: &str,
    path: &str,
    is_provided: bool,
    paths: &[String],
    modules: &BTreeMap<String, String>,
) -> String {
    let folder = split_path(path).0;
    let respell = |found: &Captures| {
        let (is_required, written) = (&found[2] == "require", &found[3]);
        let wanted = join(folder, &written.replace('\\', "/"))?;
        let meant = |is_same: fn(&str, &str) -> bool| {
            ENDINGS.iter().find_map(|ending| {
                let full = format!("{wanted}{ending}");
                let full = full.trim_start_matches('/');
                paths.iter().find(|path| is_same(path, full))
            })
        };
        let exact = meant(|one, other| one == other).filter(|_| !written.contains('\\'));
        let real = exact
            .or_else(|| meant(str::eq_ignore_ascii_case))
            .or_else(|| {
                anywhere(written.trim_start_matches(['.', '/']), paths).filter(|_| is_provided)
            })?;
        let real = modules.get(real).filter(|_| !is_required).unwrap_or(real);
        let is_followed = exact.is_some() && (is_required || *real == wanted);
        (!is_followed).then(|| format!("{}{}{}", &found[1], from_folder(folder, real), &found[4]))
    };
    let replace = |found: &Captures| respell(found).unwrap_or_else(|| found[0].to_owned());
    IMPORT.replace_all(source, replace).into_owned()
}

/// `source` with each import of one of these `names`, in whatever folder, turned into one of `target`.
pub fn led_to(source: &str, names: &[String], target: &str) -> String {
    let lead = |found: &Captures| {
        let name = base_name(&found[3]);
        let is_meant = |wanted: &String| {
            let mut spellings = ENDINGS[..4]
                .iter()
                .map(|end| format!("{}{end}", base_name(wanted)));
            spellings.any(|spelling| spelling.eq_ignore_ascii_case(name))
        };
        match names.iter().any(is_meant) {
            true => format!("{}{}{}", &found[1], target.replace('\'', r"\'"), &found[4]),
            false => found[0].to_owned(),
        }
    };
    IMPORT.replace_all(source, lead).into_owned()
}

/// The one topmost file whose path ends in this name.
fn anywhere<'p>(name: &str, paths: &'p [String]) -> Option<&'p String> {
    let ends = ENDINGS.map(|ending| format!("/{name}{ending}").to_lowercase());
    let is_named = |path: &&String| {
        let path = format!("/{path}").to_lowercase();
        ends.iter().any(|end| path.ends_with(end))
    };
    let depth = |path: &&String| path.matches('/').count();
    let named = || paths.iter().filter(is_named);
    let top = named().min_by_key(depth)?;
    (named().filter(|path| depth(path) == depth(&top)).count() == 1).then_some(top)
}
