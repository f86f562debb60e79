//! The flaws of a spec that show without running anything.

use indexmap::IndexSet;

use crate::language::Language;
use crate::spec::{Check, CheckKind, Spec};
use crate::value::Unshared;

/// Each check that would leave work in one of the spec's languages ungraded.
pub fn unsupported_checks(spec: &Spec) -> Vec<String> {
    let mut problems = IndexSet::new();
    for item in &spec.items {
        for check in &item.checks {
            let languages = spec.languages(check.unit);
            let (why, fix, is_able): (_, _, &dyn Fn(Language) -> bool) = match &check.kind {
                CheckKind::Call(call)
                    if let Some(Unshared { part, .. }) = languages
                        .iter()
                        .find_map(|language| call.unshared(*language, &check.cases)) =>
                {
                    (
                        format!("`{part}` cannot be evaluated"),
                        "Write it with only literals, names, `a.b`, `a[i]`, operators, calls and assignments",
                        &|language| call.unshared(language, &check.cases).is_none(),
                    )
                }
                CheckKind::Tests(tests) => (
                    format!("the tests of {} cannot run", tests.file.name),
                    "Use calls, which work in every language",
                    &move |language| language == tests.language,
                ),
                _ => continue,
            };
            let unable = languages.iter().filter(|language| !is_able(**language));
            let unable = Vec::from_iter(unable.map(|language| language.name())).join(", ");
            if !unable.is_empty() {
                problems.insert(format!(
                    "In {}, {why} in {unable}, so such work would be left ungraded.\n{fix}, or shorten the list in `program`.",
                    item.id
                ));
            }
        }
    }
    Vec::from_iter(problems)
}

/// Advice on each source or header that `files` lays too late for the build, and that no command uses.
pub fn files_to_provide(spec: &Spec) -> Vec<String> {
    let languages: Vec<_> = (0..spec.units.len())
        .flat_map(|unit| spec.languages(unit))
        .collect();
    let is_command = |check: &&Check| matches!(check.kind, CheckKind::Command(_));
    let is_for_command = |name: &String| {
        let mut commands = spec.checks().filter(is_command);
        commands.any(|check| check.files.contains_key(name))
    };
    let mut names = IndexSet::new();
    for check in spec.checks() {
        let is_source = |name: &String| {
            let mut readers = languages
                .iter()
                .filter(|language| language.profile().reads(name));
            match &check.kind {
                // A test file may import its helpers while it runs.
                CheckKind::Tests(tests) => readers.any(|language| *language != tests.language),
                _ => readers.next().is_some(),
            }
        };
        let is_argument = |name: &String| {
            check
                .args
                .iter()
                .any(|arg| arg.source().contains(name.as_str()))
        };
        let files = check.files.keys();
        names.extend(
            files.filter(|name| is_source(name) && !is_argument(name) && !is_for_command(name)),
        );
    }
    let advice = |name| {
        format!(
            "`files` lays {name} only after the build, and only for its check. If the program is to use it, \
             list it in `provide` at the top of the spec."
        )
    };
    names.into_iter().map(advice).collect()
}

/// Advice on each key of a `schema` that checks nothing.
pub fn ignored_schema_keys(spec: &Spec) -> Vec<String> {
    let mut advice = IndexSet::new();
    for item in &spec.items {
        for check in &item.checks {
            let CheckKind::Call(call) = &check.kind else {
                continue;
            };
            advice.extend(call.ignored_schema_keys.iter().map(|key| {
                format!(
                    "In {}, `{key}` is not a keyword of JSON Schema, so it checks nothing. Check its spelling; \
                     the name of a field goes under `properties`.",
                    item.id
                )
            }));
        }
    }
    Vec::from_iter(advice)
}
