//! What must be installed where an exported spec grades.

use indexmap::IndexSet;

use crate::language::{Installation, Language, Needs};
use crate::process::Files;
use crate::spec::{Check, CheckKind, Spec};
use crate::text::decode;

pub struct Requirements {
    /// Debian's packages for the spec's languages.
    pub toolchains: Vec<String>,
    /// Its packages for the spec's `compiler`, `memory` and test files.
    pub more_packages: Vec<String>,
    /// For pip.
    pub libraries: Vec<String>,
}

impl Requirements {
    pub fn of(spec: &Spec) -> Self {
        let (mut toolchains, mut more_packages) = (IndexSet::new(), IndexSet::new());
        let mut libraries = IndexSet::<_>::from_iter(spec.libraries.iter().cloned());
        let named = spec
            .units
            .iter()
            .flat_map(|unit| unit.program.iter().map(move |name| (unit, name)));
        for (unit, language) in
            named.filter_map(|(unit, name)| Some((unit, Language::of_program(name).ok()?)))
        {
            toolchains.insert(language.profile().debian_packages.to_owned());
            let compiler = language.compiler(&unit.build);
            more_packages.extend(language.more_packages(&Needs {
                compiler: compiler.map(|words| &*words[0]),
                watches_memory: spec.checks().any(|check| !check.memory.is_empty()),
                test_files: test_files(spec, language),
            }));
        }
        more_packages.extend(frameworks(spec, Installation::SystemPackage));
        libraries.extend(frameworks(spec, Installation::Library));
        for check in spec.checks() {
            let file = check.test_files().zip(check.test_source());
            let add_ons = file.map(|(reader, source)| reader.add_ons(&source));
            libraries.extend(add_ons.into_iter().flatten().map(str::to_owned));
        }
        // The names go into shell scripts.
        let is_name = |name: &String| {
            name.chars()
                .all(|letter| letter.is_ascii_alphanumeric() || "_-+".contains(letter))
        };
        Self {
            toolchains: Vec::from_iter(toolchains),
            more_packages: more_packages.into_iter().filter(is_name).collect(),
            libraries: libraries.into_iter().filter(is_name).collect(),
        }
    }
}

/// Those that a program in this language can have.
fn test_files(spec: &Spec, language: Language) -> Vec<(String, Option<String>, Files)> {
    let of_check = |check: &Check| {
        let name = match &check.kind {
            CheckKind::Tests(tests) => &tests.file.name,
            CheckKind::StudentTests(tests) => &tests.file,
            _ => return None,
        };
        let source = check.files.get(name).map(|file| decode(&file.bytes).text);
        let files = spec
            .provided()
            .clone()
            .into_iter()
            .chain(check.files.clone());
        (language.profile().reads(name)).then(|| (name.clone(), source, files.collect()))
    };
    spec.checks().filter_map(of_check).collect()
}

/// Those of the test files' frameworks that are installed in this way.
fn frameworks(spec: &Spec, wanted: Installation) -> impl Iterator<Item = String> {
    spec.checks().filter_map(move |check| {
        let name = check.framework()?;
        (check.test_files()?.installation(&name) == wanted).then_some(name)
    })
}
