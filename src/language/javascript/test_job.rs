//! What the harness is told about a test file: its text with the imports led to the student's files, and its framework.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use super::imports::{COMMON_JS, ES_MODULE};
use super::test_files::{JEST, JavaScriptTests};
use super::{imports, jest};
use crate::fault::Cause;
use crate::language::harness::{Job, Load, Request, TestFile};
use crate::language::paths::{OUTPUT, beside, from_folder, split_path};
use crate::language::source::{extension, text_of};
use crate::language::support::TestFiles;
use crate::process::Files;

/// Stands for `node:test` in a test file. Node finds the names that `import` may take from it in its text.
const WRAPPER: &str = r#"module.exports = globalThis[Symbol.for("gradeline.test")];
0 && (module.exports = { after, afterEach, assert, before, beforeEach, describe, it, mock, only, run, skip, snapshot, suite, test, todo });
"#;
/// A program that has every name, and can be called in any way.
const STAND_IN: &str = r#"const special = (key) => (key === Symbol.toPrimitive ? () => 0 : undefined);
const anything = new Proxy(function () {}, {
  get: (_, key) => (typeof key === "symbol" || ["then", "__esModule"].includes(key) ? special(key) : anything),
  apply: () => anything,
  construct: () => anything,
});
module.exports = anything;
"#;
const CONFIGS: [&str; 3] = ["jest.config.js", "jest.config.cjs", "jest.config.json"];

static NODE_TEST_IMPORT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"["']node:test["']"#).expect("a valid pattern"));

/// A built program, as a test file meets it.
pub struct Project {
    pub main: String,
    /// Every path in the work folder, and the name under which Node takes a file for an ES module where that is another.
    pub paths: Vec<String>,
    pub modules: BTreeMap<String, String>,
    pub has_modules: bool,
    pub provided: Files,
    /// The folder of packages that holds Jest, or why there is none.
    pub jest: Result<PathBuf, String>,
}

pub struct TestJob {
    pub settings: Value,
    /// For Node.
    pub flags: Vec<String>,
}

/// `given` are the check's files. `reporter` is the path of the reporter for `node:test`.
pub fn prepare(
    project: &Project,
    job: &Job,
    file: &TestFile,
    given: &Files,
    reporter: &str,
) -> Result<TestJob, Cause> {
    let source = given.get(&file.name).map(text_of).unwrap_or_default();
    let framework = JavaScriptTests.framework(&source);
    let packages = (framework == JEST).then(|| project.jest.clone());
    let packages = packages.transpose().map_err(Cause::Toolchain)?;
    let has_plugin = packages
        .iter()
        .any(|it| it.join(jest::MODULES_PLUGIN).is_dir());
    let is_module =
        file.name.ends_with(".mjs") || ES_MODULE.is_match(&source) && !COMMON_JS.is_match(&source);

    let mut scripts = scripts(project, job, file, given);
    let laid = beside(&project.main, &file.name);
    // Node goes by the extension, and else by the student's `package.json`.
    let path = match (is_module, &packages) {
        (true, _) if !has_plugin && !laid.ends_with(".mjs") => format!("{laid}.mjs"),
        (false, None) => format!("{laid}.cjs"),
        _ => laid.clone(),
    };
    let text = scripts.remove(&laid).unwrap_or_default();
    scripts.insert(path.clone(), text);

    let flags = match packages {
        None => vec![format!("--test-reporter={reporter}")],
        Some(_) if is_module && !has_plugin => vec!["--experimental-vm-modules".to_owned()],
        Some(_) => Vec::new(),
    };
    // Babel takes longer to load than Jest, so it is left out where it has nothing to do.
    let plugins = match has_plugin && (is_module || project.has_modules) {
        true => Some(vec![jest::MODULES_PLUGIN]),
        false => source.contains("jest.mock").then(Vec::new),
    };
    let config = CONFIGS.iter().find(|name| {
        let path = beside(&project.main, name);
        !file.may_share_state && given.contains_key(**name) || project.provided.contains_key(&path)
    });
    let config = config.map(|name| beside(&project.main, name));
    let requests = job.requests.iter().filter_map(|request| match request {
        Request::Test(name) => Some(name),
        _ => None,
    });
    let settings = json!({
        "path": path,
        "lines": Vec::from_iter(source.lines()),
        "scripts": scripts,
        "framework": framework,
        "jest": packages.map(|modules| json!({"modules": modules, "config": config, "babel": plugins})),
        "requests": Vec::from_iter(requests),
        "stuck_tests": job.stuck_tests,
        "stuck_cells": job.stuck_cells,
    });
    Ok(TestJob { settings, flags })
}

/// The scripts that the harness lays over those of the check, by their paths.
fn scripts(
    project: &Project,
    job: &Job,
    file: &TestFile,
    given: &Files,
) -> BTreeMap<String, String> {
    let [wrapper, stand_in] = ["node-test", "stand-in"].map(|name| format!("{OUTPUT}/{name}.cjs"));
    let is_standing_in = job.load == Load::StandIn;
    let program = if is_standing_in {
        &stand_in
    } else {
        &project.main
    };
    let given = given
        .iter()
        .map(|(name, file)| (beside(&project.main, name), file));
    let provided = project
        .provided
        .iter()
        .map(|(path, file)| (path.clone(), file));
    let mut laid: BTreeMap<_, _> = provided.chain(given).collect();
    let paths = Vec::from_iter(project.paths.iter().chain(laid.keys()).cloned());
    laid.retain(|path, _| {
        imports::EXTENSIONS.contains(&&*extension(path)) && *path != project.main
    });
    let respelt = |(path, script): (String, _)| {
        let folder = split_path(&path).0;
        let text = imports::led_to(
            &text_of(script),
            &file.modules,
            &from_folder(folder, program),
        );
        let text = imports::respelt(&text, &path, true, &paths, &project.modules);
        let wrapper = format!("{:?}", from_folder(folder, &wrapper));
        let text = NODE_TEST_IMPORT
            .replace_all(&text, regex::NoExpand(&wrapper))
            .into_owned();
        (path, text)
    };
    let mut scripts: BTreeMap<_, _> = laid.into_iter().map(respelt).collect();
    scripts.extend([
        (wrapper, WRAPPER.to_owned()),
        (stand_in, STAND_IN.to_owned()),
    ]);
    scripts
}
