//! Gets a JavaScript program ready for Node.

use std::sync::LazyLock;

use regex::Regex;

use super::calls::Node;
use crate::fault::{Cause, Fault};
use crate::language::builder::{BuildInput, words};
use crate::language::paths::{OUTPUT, as_argument, beside, from_program, split_path};
use crate::language::source::{extension, text_of};
use crate::process::File;

pub const EXTENSIONS: &[&str] = &["js", "mjs", "cjs"];

/// A submission's `node_modules` is left out, so the two packages that courses read input with have stand-ins.
const STAND_INS: [(&str, &str); 2] = [
    ("prompt-sync", include_str!("prompt-sync.cjs")),
    ("readline-sync", include_str!("readline-sync.cjs")),
];

static ES_MODULE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)^(?:import[\s{*"']|export\s|(?:\w.*=\s*)?await\s)"#).expect("a valid pattern")
});
static COMMON_JS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\brequire\s*\(|\bmodule\.exports\b").expect("a valid pattern"));
static BEYOND_STAND_IN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\.(question(?:EMail|NewPassword|Path)|prompt(?:CL|CLLoop|Loop|SimShell))\b")
        .expect("a valid pattern")
});

pub fn build(input: &mut BuildInput) -> Result<Node, Fault> {
    let heap = format!("--max-old-space-size={}", input.heap_megabytes());
    let (tool, files, path) = (input.tool, &mut *input.files, &*input.sources.main);
    let is_script = |name: &str| name == path || EXTENSIONS.contains(&&*extension(name));
    let scripts: Vec<_> = files
        .iter()
        .filter(|(name, _)| is_script(name))
        .map(|(_, file)| text_of(file))
        .collect();
    let uses_package = scripts.iter().filter(|text| text.contains("readline-sync"));
    if let Some(found) = { uses_package }.find_map(|text| BEYOND_STAND_IN.captures(text)) {
        return Err(Cause::Toolchain(format!(
            "gradeline's stand-in for readline-sync has no {}(); use question(), or grade this by hand",
            &found[1]
        )).into());
    }

    // Node goes by the extension.
    let has_extension = [".js", ".mjs", ".cjs"]
        .iter()
        .any(|extension| path.ends_with(extension));
    let script = if has_extension {
        path.to_owned()
    } else {
        format!("{path}.js")
    };
    files.insert(script.clone(), files[path].clone());
    // Older versions do not recognise a module by its text.
    let has_type = files
        .iter()
        .any(|(name, file)| name.ends_with("package.json") && text_of(file).contains("\"type\""));
    if !has_type
        && ES_MODULE.is_match(&text_of(&files[path]))
        && !scripts.iter().any(|text| COMMON_JS.is_match(text))
    {
        files.insert(
            beside(path, "package.json"),
            File::plain(*br#"{"type": "module"}"#),
        );
    }
    let prelude = format!("{OUTPUT}/prompt.cjs");
    files.insert(
        prelude.clone(),
        File::plain(include_str!("prompt.cjs").as_bytes()),
    );
    for (package, source) in STAND_INS {
        files.insert(
            format!("node_modules/{package}/index.js"),
            File::plain(source.as_bytes()),
        );
    }

    // The memory reducer's timer would hide that the program waits for input alone.
    let flags = [
        "--no-memory-reducer",
        "--no-warnings",
        &heap,
        "--require",
        &from_program(path, &prelude),
    ];
    let command = words(
        [&*tool.executable.to_string_lossy()]
            .into_iter()
            .chain(flags),
    );
    let node = Node {
        command,
        argument: as_argument(split_path(&script).1),
        source: text_of(&files[path]),
        path: script.clone(),
    };
    input.sources.renamed = vec![(script, path.to_owned())];
    Ok(node)
}
