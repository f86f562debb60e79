//! Links the tests with the program. A function that is never defined fails only the tests that reach it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::compile::Compiled;
use super::framework::Framework;
use crate::fault::{Cause, Fault};
use crate::language::builder::Builder;
use crate::language::c::build::{Build, Parts};
use crate::language::c::calls::demangled;
use crate::language::c::files::Unit;
use crate::language::c::project::Project;
use crate::language::c::spare::Spare;
use crate::language::c::symbols;
use crate::language::paths::stem;
use crate::language::source::text_of;
use crate::language::start::Variant;
use crate::language::support::Site;
use crate::process::File;
use crate::text::shorten;

/// Nothing lies between here and the executable's own code, which starts at 4 MB. Any use of such an address faults.
const UNMAPPED: std::ops::Range<usize> = 0x10000..0x400000;
const MOST_ROOM: usize = 0x10000;

static UNDEFINED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"undefined reference to `([\w$.]+)'").expect("a valid pattern"));
static FRAMEWORKS_NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:testing::|Catch::|doctest::|Unity|gl_)").expect("a valid pattern")
});

#[derive(Debug)]
pub struct Linked {
    pub executable: File,
    pub units: Vec<Unit>,
    pub missing: Vec<Missing>,
}

/// A function or a variable that is used and never defined.
#[derive(Debug)]
pub struct Missing {
    pub addresses: std::ops::Range<usize>,
    pub error: String,
}

pub fn link(
    project: &mut Project,
    builder: &mut Builder,
    compiled: &Compiled,
    variant: Variant,
    site: &Site,
) -> Result<Linked, Fault> {
    // Which files the tests need says nothing about the calls, nor about the next test file.
    let joined = std::mem::take(&mut project.joined);
    let mut build = Build {
        project,
        builder,
        variant,
        is_portable: site.sandbox.is_portable(),
    };
    let linked = link_all(&mut build, compiled);
    project.joined = joined;
    linked
}

fn link_all(build: &mut Build, compiled: &Compiled) -> Result<Linked, Fault> {
    let (mut parts, spare) = program_parts(build, compiled)?;
    parts.own.clone_from(&compiled.objects);
    let runner = build
        .project
        .own_object(build.builder, "frameworks/runner.c")?;
    parts.own.push(runner.map_err(|said| cannot_link(&said))?);
    parts.reserved = symbols::functions(&parts.own);
    parts.own.extend(build.own_objects()?);
    parts.flags = compiled.library.linker_flags();
    // The program may be in C.
    parts.flags.extend(
        ["-lstdc++", "-lm"]
            .map(str::to_owned)
            .into_iter()
            .filter(|_| compiled.is_cpp),
    );
    let (mut linked, mut missing) = (
        build.link_with_needed(&mut parts, Spare::new(spare))?,
        Vec::new(),
    );
    if let Err(said) = &linked {
        let symbols = BTreeSet::from_iter(
            UNDEFINED
                .captures_iter(said)
                .map(|it| it.extract::<1>().1[0]),
        );
        let room = (UNMAPPED.len() / symbols.len().max(1)).min(MOST_ROOM) & !15;
        for (symbol, start) in symbols.iter().zip(UNMAPPED.step_by(room.max(16))) {
            let name = demangled(symbol).0;
            if FRAMEWORKS_NAME.is_match(&name) {
                let framework = compiled.library.framework;
                let problem = format!(
                    "{} lacks `{name}` here; {}",
                    framework.name(),
                    framework.how_to_get()
                );
                return Err(Cause::Toolchain(problem).into());
            }
            parts
                .flags
                .push(format!("-Wl,--defsym={symbol}={start:#x}"));
            let error = why_missing(symbol, &name, parts.broken.as_ref());
            missing.push(Missing {
                addresses: start..start + room,
                error,
            });
        }
        linked = build.link(&parts, &[])?;
    }
    Ok(Linked {
        executable: linked.map_err(|said| cannot_link(&said))?,
        units: parts.units,
        missing,
    })
}

/// The program's files that are linked in any case, and those that join to define something.
fn program_parts(build: &mut Build, compiled: &Compiled) -> Result<(Parts, Vec<Unit>), Fault> {
    let project = &*build.project;
    let is_apart = |unit: &Unit| !compiled.included.contains(&unit.path);
    let mut spare = project.others();
    // Other tests and their frameworks define nothing that these need, and take long to compile.
    spare.retain(|unit| {
        is_apart(unit)
            && Framework::owning(&unit.path).is_none()
            && (unit.is_named && !project.is_provided(&unit.path)
                || Framework::of(&text_of(&project.files[&unit.path])).is_none())
    });
    let main = Some(project.main.clone()).filter(|main| !project.is_header() && is_apart(main));
    let mut parts = Parts {
        is_harness: true,
        library: spare.clone(),
        ..Parts::default()
    };
    let is_named_by_tests = |unit: &Unit| {
        compiled
            .included
            .iter()
            .any(|path| stem(path) == stem(&unit.path))
    };
    let named = spare
        .iter()
        .filter(|unit| !unit.has_main && (unit.is_named || is_named_by_tests(unit)));
    for unit in Vec::from_iter(main.into_iter().chain(named.cloned())) {
        match build.project.compile(build.builder, &unit, build.variant)? {
            Ok(object) => {
                spare.retain(|other| other.path != unit.path);
                parts.add(unit, object);
            }
            Err(said) if unit.is_named => return Err(build.failed(&unit.path, &said)),
            Err(_) => {}
        }
    }
    Ok((parts, spare))
}

fn why_missing(symbol: &str, name: &str, broken: Option<&Fault>) -> String {
    let what = match symbol.starts_with("_ZTV") || symbol.starts_with("_ZTI") {
        true => format!("a virtual method of `{name}` is declared, but never defined"),
        false => format!("`{name}` is used, but never defined"),
    };
    match broken.map(|fault| (&*fault.cause, &fault.place)) {
        Some((
            Cause::CompileError {
                error: Some(error), ..
            },
            Some(place),
        )) => {
            format!(
                "{what}. {} does not compile, at line {}: {error}",
                place.file, place.line
            )
        }
        _ => what,
    }
}

/// Every part has compiled, so this failure is not the student's.
fn cannot_link(said: &str) -> Fault {
    if said.contains("libclang_rt") || said.contains("libasan") {
        return Cause::SanitiserFailed(crate::text::excerpt(said)).into();
    }
    let error = said
        .lines()
        .find(|line| line.contains("error") || line.contains("undefined"));
    let error = shorten(error.unwrap_or(said), 300);
    Cause::Toolchain(format!(
        "the test file cannot be linked with this program ({error}); grade it by hand"
    ))
    .into()
}
