//! Finds JUnit: among the instructor's jars, or else where the system keeps it.

use std::path::Path;

use super::jars::{Jar, SYSTEM_JARS};
use super::kit::Kit;
use crate::fault::Cause;
use crate::process::Files;

/// The packages of JUnit, and of the libraries that it loads itself.
const PACKAGES: [&str; 5] = [
    "org/junit/",
    "junit/",
    "org/hamcrest/",
    "org/opentest4j/",
    "org/apiguardian/",
];

#[derive(Debug, PartialEq)]
pub struct Framework {
    /// That of its Debian package too.
    pub name: &'static str,
    title: &'static str,
    pub kit: Kit,
    /// What running its tests takes.
    classes: &'static [&'static str],
    /// For each of the system's jars that it needs, the names that it may have.
    system_jars: &'static [&'static [&'static str]],
    /// Those that only some tests need.
    optional_jars: &'static [&'static [&'static str]],
}

pub const FOUR: Framework = Framework {
    name: "junit4",
    title: "JUnit 4",
    kit: Kit::JUnit4,
    classes: &["org/junit/FixMethodOrder.class"],
    system_jars: &[&["junit4", "junit"]],
    optional_jars: &[&["hamcrest", "hamcrest-core", "hamcrest/hamcrest"]],
};

pub const FIVE: Framework = Framework {
    name: "junit5",
    title: "JUnit 5",
    kit: Kit::JUnit5,
    classes: &[
        "org/junit/jupiter/api/Test.class",
        "org/junit/jupiter/engine/JupiterTestEngine.class",
        "org/junit/platform/commons/JUnitException.class",
        "org/junit/platform/engine/TestEngine.class",
        "org/junit/platform/launcher/Launcher.class",
        "org/opentest4j/AssertionFailedError.class",
    ],
    system_jars: &[
        &["junit-jupiter-api", "junit5/junit-jupiter-api"],
        &["junit-jupiter-engine", "junit5/junit-jupiter-engine"],
        &["junit-platform-commons", "junit5/junit-platform-commons"],
        &["junit-platform-engine", "junit5/junit-platform-engine"],
        &["junit-platform-launcher", "junit5/junit-platform-launcher"],
        &["opentest4j", "opentest4j/opentest4j"],
    ],
    optional_jars: &[
        &["junit-jupiter-params", "junit5/junit-jupiter-params"],
        &["apiguardian-api", "apiguardian/apiguardian-api"],
        &["univocity-parsers"],
    ],
};

/// JUnit 5 runs the tests of JUnit 4 beside its own, if it has the engine for them.
const BOTH: Framework = Framework {
    optional_jars: &[
        &["junit-jupiter-params"],
        &["apiguardian-api"],
        &["univocity-parsers"],
        &["junit-vintage-engine"],
    ],
    ..FIVE
};

impl Framework {
    /// By where a file's annotations come from. It may well take its assertions from the other version.
    pub fn of(source: &str) -> &'static Self {
        let mut of_five = source.split("org.junit.jupiter.").skip(1);
        let is_five =
            of_five.any(|name| !name.starts_with("api.Ass") && !name.starts_with("api.function"));
        let is_four = ["org.junit.Test", "org.junit.*", "junit.framework."]
            .iter()
            .any(|it| source.contains(it));
        match (is_five, is_four) {
            (true, true) => &BOTH,
            (true, false) => &FIVE,
            (false, _) => &FOUR,
        }
    }

    /// Its class path, with as much of the other version as there is.
    pub fn jars(&self, provided: &Files) -> Result<Vec<String>, Cause> {
        self.jars_in(provided, Path::new(SYSTEM_JARS)).ok_or_else(|| {
            Cause::Toolchain(format!(
                "{} is not installed. Install it (on Debian or Ubuntu, `apt install {}`), or list its jars in the spec's `provide`.",
                self.title, self.name
            ))
        })
    }

    fn jars_in(&self, provided: &Files, system: &Path) -> Option<Vec<String>> {
        let is_of_junit = |name: &str| PACKAGES.iter().any(|package| name.starts_with(package));
        let opened = provided
            .iter()
            .filter_map(|(name, file)| Some((name.clone(), Jar::open(file)?)));
        let (names, jars): (Vec<_>, Vec<_>) =
            opened.filter(|(_, jar)| jar.has_any(is_of_junit)).unzip();
        let is_provided = |framework: &Self| {
            framework
                .classes
                .iter()
                .all(|class| jars.iter().any(|jar| jar.has(class)))
        };
        let find = |names: &&[&str]| {
            let mut paths = names.iter().map(|name| system.join(format!("{name}.jar")));
            paths
                .find(|path| path.is_file())
                .map(|path| path.display().to_string())
        };
        let installed = |framework: &Self| {
            let needed = framework.system_jars.iter().map(find);
            needed
                .chain(
                    framework
                        .optional_jars
                        .iter()
                        .map(find)
                        .filter(Option::is_some),
                )
                .collect::<Option<Vec<_>>>()
        };
        let other = installed(if *self == FOUR { &FIVE } else { &FOUR }).unwrap_or_default();
        // A part of another release would not work with the system's, so the whole one comes first.
        Some(match is_provided(self) {
            true => [
                names,
                self.optional_jars.iter().filter_map(find).collect(),
                other,
            ]
            .concat(),
            false => [installed(self)?, names, other].concat(),
        })
    }
}

/// For a program that imports JUnit itself.
pub fn any_jars(provided: &Files) -> Vec<String> {
    FOUR.jars(provided)
        .or_else(|_| FIVE.jars(provided))
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn junit_is_missing_until_each_jar_that_it_needs_is_there() {
        let system = tempfile::tempdir().unwrap();
        let jars = |framework: &Framework| {
            framework
                .jars_in(&Files::new(), system.path())
                .map(|jars| jars.len())
        };
        assert_eq!(jars(&FOUR), None);
        for name in ["junit4.jar", "junit-jupiter-api.jar"] {
            std::fs::write(system.path().join(name), "").unwrap();
        }
        assert_eq!((jars(&FOUR), jars(&FIVE)), (Some(1), None));
    }
}
