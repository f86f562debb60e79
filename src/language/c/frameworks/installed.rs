//! Which frameworks a machine has, and which a spec needs it to have.

use std::io::Write;

use super::framework::Framework;
use crate::language::support::Needs;
use crate::language::tool::{Tool, ask};

/// Each framework's name, and its header or else how to get it.
pub fn installed(compiler: &Tool) -> Vec<(&'static str, Result<String, String>)> {
    let headers = Framework::ALL
        .iter()
        .flat_map(|framework| framework.headers());
    let probe = String::from_iter(
        headers.map(|name| format!("#if __has_include(<{name}>)\n\"{name}\"\n#endif\n")),
    );
    let found = tempfile::NamedTempFile::new().ok().and_then(|mut file| {
        file.write_all(probe.as_bytes()).ok()?;
        ask(
            &compiler.executable,
            &["-E", "-P", "-x", "c++", file.path().to_str()?],
        )
        .ok()
    });
    let found = found.unwrap_or_default();
    let state = |framework: Framework| {
        let header = framework
            .headers()
            .iter()
            .find(|name| found.contains(&format!("\"{name}\"")));
        let fix = || format!("for test files that use it, {}", framework.how_to_get());
        (
            framework.name(),
            header.map(|name| format!("<{name}>")).ok_or_else(fix),
        )
    };
    Framework::ALL.map(state).into()
}

/// Debian's packages for the spec's test files. A student's own tests may use any framework, unless the spec provides one.
pub fn packages(needs: &Needs) -> Vec<String> {
    let mut packages = Vec::new();
    for (name, source, instructors) in &needs.test_files {
        let is_provided = |framework: &Framework| framework.is_among(instructors);
        let is_cpp = !name.ends_with(".c");
        let used = match source.as_deref().and_then(Framework::of) {
            Some(framework) => vec![framework],
            None if !is_cpp || Framework::ALL.iter().any(is_provided) => Vec::new(),
            None => Framework::ALL.into(),
        };
        packages.extend(is_cpp.then_some("g++"));
        packages.extend(
            used.into_iter()
                .filter(|it| !is_provided(it))
                .flat_map(Framework::packages),
        );
    }
    packages.into_iter().map(str::to_owned).collect()
}
