//! Compiles a framework's own code, once for a class.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::library::{ABSENT, Library};
use crate::fault::{Cause, Fault};
use crate::language::builder::{Builder, words};
use crate::language::c::compiler::Purpose;
use crate::language::c::files::Flavour;
use crate::language::c::project::{Project, object_name};
use crate::language::paths::OUTPUT;
use crate::language::source::text_of;
use crate::language::start::Variant;
use crate::process::{File, Files};
use crate::text::excerpt;

/// A name for what is made of these parts.
pub fn key_of(parts: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    parts.hash(&mut hasher);
    hasher.finish().to_string()
}

/// The framework's own code with our adapter, unless the test file has to hold that.
pub fn object(
    project: &Project,
    builder: &mut Builder,
    library: &Library,
) -> Result<Option<File>, Fault> {
    let flavour = library.flavour();
    let mut compiler = project.compiler.clone();
    (compiler.build_file, compiler.allowances) = Default::default();
    let standard = compiler.standards(flavour, false)[0];
    let mut command = compiler.compile(flavour, standard, Purpose::Ours(Variant::Plain));
    // Every student's link reads this object, which is quicker without sections and lines.
    command.retain(|flag| !flag.ends_with("-sections"));
    command.extend(library.compiler_flags());
    let (source, object) = (format!("{OUTPUT}/framework"), object_name(0));
    let kind: &[_] = if flavour == Flavour::C {
        &["-std=gnu17", "-x", "c"]
    } else {
        &["-x", "c++"]
    };
    // Of a framework that goes into the test file, this only shows that it is there.
    let step = if library.is_inline { "-E" } else { "-g0" };
    command.extend(words(
        [step, "-o", &object]
            .into_iter()
            .chain(kind.iter().copied())
            .chain([&*source]),
    ));
    let students = project.students_files();
    let once = || {
        let more = library.laid_with(&source, &library.implementation());
        let step = builder.run_without(&students, &command, "", &more)?;
        let mut made = if step.status == 0 {
            builder.files()?
        } else {
            Files::new()
        };
        let made = made.remove_entry(&object);
        Ok::<_, Fault>(Files::from([
            made.unwrap_or((String::new(), File::plain(step.said.into_bytes())))
        ]))
    };
    let made = compiler
        .tool
        .make_once(&key_of((&command, library)), once)?;
    if let Some(object) = made.get(&object) {
        return Ok(Some(object.clone()).filter(|_| !library.is_inline));
    }
    let (said, framework) = (text_of(&made[""]), library.framework);
    let (name, fix) = (framework.name(), framework.how_to_get());
    let problem = match said
        .find("error")
        .and_then(|at| excerpt(said[at..].lines().next()?))
    {
        _ if said.contains(ABSENT) => {
            format!("the tests need {name}, which is not installed; {fix}")
        }
        error => format!(
            "{name} does not build here ({}); {fix}",
            error.unwrap_or_default()
        ),
    };
    Err(Cause::Toolchain(problem).into())
}
