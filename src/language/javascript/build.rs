//! Gets a JavaScript program ready for Node.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use regex::Regex;

use super::imports::{COMMON_JS, ES_MODULE, EXTENSIONS};
use super::runtime::Node;
use super::test_job::Project;
use super::{imports, jest, versions};
use crate::fault::{Cause, Fault};
use crate::language::builder::{BuildInput, words};
use crate::language::paths::{OUTPUT, beside};
use crate::language::source::{extension, text_of};
use crate::language::support::Profile;
use crate::process::File;

/// A submission's `node_modules` is left out, so the two packages that courses read input with have stand-ins.
const STAND_INS: [(&str, &str); 2] = [
    ("prompt-sync", include_str!("hook/prompt-sync.cjs")),
    ("readline-sync", include_str!("hook/readline-sync.cjs")),
];

/// Node runs the first before the program, and that loads the others.
const HOOK: [(&str, &str); 7] = [
    ("start.cjs", include_str!("hook/start.cjs")),
    ("chance.cjs", include_str!("hook/chance.cjs")),
    ("clock.cjs", include_str!("hook/clock.cjs")),
    ("keyboard.cjs", include_str!("hook/keyboard.cjs")),
    ("timers.cjs", include_str!("hook/timers.cjs")),
    ("newer.cjs", include_str!("hook/newer.cjs")),
    ("prompt.cjs", include_str!("hook/prompt.cjs")),
];

/// The hook asks whether the program has these words, mostly to load only those of Node's modules that it needs.
const TELLING_WORDS: [&str; 7] = [
    "clearTimeout",
    "crypto",
    "performance",
    "readline",
    "stdin",
    "timers",
    "worker_threads",
];

static SAYS_MODULE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""type"\s*:\s*"module""#).expect("a valid pattern"));
static BEYOND_STAND_IN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\.(question(?:EMail|NewPassword|Path)|prompt(?:CL|CLLoop|Loop|SimShell))\b")
        .expect("a valid pattern")
});

pub fn build(input: &mut BuildInput, profile: &'static Profile) -> Result<Node, Fault> {
    let heap = format!(
        "{}{}",
        super::runtime::HEAP_FLAG,
        crate::language::builder::heap_megabytes(input.limits)
    );
    let (tool, files, path) = (input.tool, &mut *input.files, &*input.sources.main);
    let is_script = |name: &str| name == path || EXTENSIONS.contains(&&*extension(name));
    let scripts: Vec<_> = files
        .iter()
        .filter(|(name, _)| is_script(name))
        .map(|(_, file)| text_of(file))
        .collect();
    versions::refuse_if_too_old(tool)?;
    let uses_package = scripts.iter().filter(|text| text.contains("readline-sync"));
    if let Some(found) = { uses_package }.find_map(|text| BEYOND_STAND_IN.captures(text)) {
        return Err(Cause::Toolchain(format!(
            "gradeline's stand-in for readline-sync has no {}(); use question(), or grade this by hand",
            &found[1]
        )).into());
    }

    // Older versions do not recognise a module by its text.
    let has_type = files
        .iter()
        .any(|(name, file)| name.ends_with("package.json") && SAYS_MODULE.is_match(&text_of(file)));
    let reads_as_module =
        |text: &str| !has_type && ES_MODULE.is_match(text) && !COMMON_JS.is_match(text);
    let is_module = reads_as_module(&text_of(&files[path]));
    let is_among_modules = is_module && !scripts.iter().any(|text| COMMON_JS.is_match(text));
    if is_among_modules {
        files.insert(
            beside(path, "package.json"),
            File::plain(*br#"{"type": "module"}"#),
        );
    }
    // The student's `package.json` has no say over the instructor's driver.
    let is_foreign = has_type && input.sources.provided.contains_key(path) && {
        let text = text_of(&files[path]);
        COMMON_JS.is_match(&text) && !ES_MODULE.is_match(&text)
    };
    // Node goes by the extension.
    let script = match path.rsplit_once('.') {
        Some((_, "mjs" | "cjs")) => path.to_owned(),
        _ if is_module && !is_among_modules => format!("{path}.mjs"),
        _ if is_foreign => format!("{path}.cjs"),
        Some((_, "js")) => path.to_owned(),
        _ => format!("{path}.js"),
    };
    let paths: Vec<_> = files.keys().cloned().collect();
    let is_covered = |name: &str| is_among_modules && name.starts_with(&beside(path, ""));
    let modules: BTreeMap<_, _> = (files.iter())
        .filter(|(name, _)| name.ends_with(".js") && !is_covered(name))
        .filter(|(_, file)| reads_as_module(&text_of(file)))
        .map(|(name, _)| (name.clone(), format!("{name}.mjs")))
        .collect();
    for (name, file) in files.iter_mut().filter(|(name, _)| is_script(name)) {
        let is_provided = input.sources.provided.contains_key(name);
        let text = imports::respelt(&text_of(file), name, is_provided, &paths, &modules);
        file.bytes = text.into_bytes().into();
    }
    let source = text_of(&files[path]);
    let mut renamed = vec![(script.clone(), path.to_owned())];
    renamed.extend(modules.clone().into_iter().map(|(name, copy)| (copy, name)));
    for (copy, name) in &renamed {
        files.insert(copy.clone(), files[name].clone());
    }
    for (name, source) in HOOK {
        files.insert(format!("{OUTPUT}/{name}"), File::plain(source.as_bytes()));
    }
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
        "--trace-sigint",
        &heap,
    ];
    let command = words(
        [&*tool.executable.to_string_lossy()]
            .into_iter()
            .chain(flags),
    );
    let own = input.sources.files.keys().filter(|name| is_script(name));
    let copies = renamed.iter();
    let copies = copies.filter(|(_, name)| input.sources.files.contains_key(name));
    let is_used = |word: &&str| scripts.iter().any(|text| text.contains(word));
    let node = Node {
        profile,
        command,
        source,
        path: script.clone(),
        own: own.chain(copies.map(|(copy, _)| copy)).cloned().collect(),
        uses: TELLING_WORDS.into_iter().filter(is_used).collect(),
        parts: input.sources.parts.clone(),
        watched: versions::watched(tool, &scripts),
        outline: OnceLock::new(),
        project: Project {
            main: script,
            has_modules: scripts.iter().any(|text| ES_MODULE.is_match(text)),
            provided: input.sources.provided.clone(),
            jest: jest::packages(input.settings.jest.as_deref()),
            paths,
            modules,
        },
    };
    input.sources.renamed = renamed;
    Ok(node)
}
