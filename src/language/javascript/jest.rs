//! Finds the real Jest: in the folder that the spec names, or else where `jest` on PATH is installed.

use std::path::{Path, PathBuf};

use crate::language::tool::on_path;

/// What lets Jest load `import` and `export` as most courses set it up to. It comes with `@babel/preset-env`.
pub const MODULES_PLUGIN: &str = "@babel/plugin-transform-modules-commonjs";

/// The folder of packages that holds Jest. The error gives the fix.
pub fn packages(folder: Option<&Path>) -> Result<PathBuf, String> {
    let has_jest = |packages: &&Path| packages.join("jest/package.json").is_file();
    let named = folder.map(|folder| folder.join("node_modules"));
    let installed = || on_path("jest")?.canonicalize().ok();
    let start = named.or_else(installed).unwrap_or_default();
    start.ancestors().find(has_jest).map(Path::to_owned).ok_or_else(|| {
        "the tests need Jest, which is not installed: run `npm install jest` in the spec's folder, or in one that its \
         key `jest` names (on Debian or Ubuntu, `apt install jest` also does)"
            .to_owned()
    })
}
