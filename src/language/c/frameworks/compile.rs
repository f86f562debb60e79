//! Compiles a test file with one program's headers, and its framework once for the class.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::confine::{Complaint, Confinement, complaints};
use super::framework::Framework;
use super::implementation::{self, key_of};
use super::library::Library;
use super::outline;
use super::rewrite::{self, Surroundings};
use crate::fault::{Cause, Fault};
use crate::language::builder::{Builder, words};
use crate::language::c::build::Build;
use crate::language::c::compiler::Purpose;
use crate::language::c::files::{self, Flavour};
use crate::language::c::precompiled::Precompiled;
use crate::language::c::project::{Made, Project, Standard, make, object_name};
use crate::language::c::{symbols, windows};
use crate::language::harness::TestFile;
use crate::language::paths::{OUTPUT, beside, stem};
use crate::language::source::{extension, text_of};
use crate::language::start::Variant;
use crate::process::{self, File, Files};
use crate::text::excerpt;

/// The test file's `main` gets this number after its name. `runner.c` calls it by that.
const MAIN_TAG: usize = 999;
/// A student's Makefile has no say in how the framework works.
const FRAMEWORKS_MACROS: [&str; 5] = ["-DDOCTEST_", "-DCATCH_", "-DGTEST_", "-DGMOCK_", "-DUNITY_"];

/// Follows the framework's name in a listing that was made without a solution.
pub const WITHOUT_PROGRAM: &str = ", without a program";

static ABSENT_HEADER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^'?([^':]+)(?:: No such file|' file not found)").expect("a valid pattern")
});

/// All that a build of a test file depends on, beside the program.
#[derive(Debug, Clone, PartialEq)]
pub struct Wanted {
    pub file: TestFile,
    /// The test file, and the other files of its check.
    pub given: Files,
    pub variant: Variant,
    /// There is no program, and the tests are only to be listed.
    pub is_stand_in: bool,
    /// The file compiles with the solution, so a header that is not found is one that the student was to write.
    pub is_proved: bool,
}

#[derive(Debug)]
pub struct Compiled {
    pub library: Library,
    pub confinement: Confinement,
    /// Those of the test file, of its helpers and of the framework.
    pub objects: Vec<File>,
    pub is_cpp: bool,
    /// The paths of the test file, and of the files that it includes.
    pub included: BTreeSet<String>,
}

pub fn compile(
    project: &mut Project,
    builder: &mut Builder,
    wanted: &Wanted,
) -> Result<Compiled, Fault> {
    let name = &wanted.file.name;
    let placed =
        |(name, file): (&String, &File)| (beside(&project.sources.main, name), file.clone());
    let given: Files = wanted.given.iter().map(placed).collect();
    let path = beside(&project.sources.main, name);
    let mut files = project.files.clone();
    files.extend(given.clone());
    files.retain(|other, _| *other == path || Framework::owning(other).is_none());
    let mut instructors = project.sources.provided.clone();
    // A student's tests come with the student's other files.
    instructors.extend(
        given
            .clone()
            .into_iter()
            .filter(|_| !wanted.file.may_share_state),
    );

    let is_trusted = |path: &&str| given.contains_key(*path) || instructors.contains_key(*path);
    let reached = files::with_included(&files, &path)
        .into_iter()
        .filter(is_trusted);
    let whole = String::from_iter(reached.map(|path| text_of(&files[path]) + "\n"));
    let folder = beside(&project.sources.main, "");
    let by_name = instructors.iter().map(|(path, file)| {
        (
            path.strip_prefix(&folder).unwrap_or(path).to_owned(),
            file.clone(),
        )
    });
    let Some(library) = Library::new(&whole, &by_name.collect()) else {
        return Err(unusable(
            wanted,
            "it includes none of doctest, Catch2, GoogleTest and Unity",
        ));
    };
    let framework = implementation::object(project, builder, &library)?;
    let mut maker = Maker {
        project,
        builder,
        wanted,
        library,
        whole,
        files,
        given,
        instructors,
    };
    let (confinement, object) = maker.tests(&path)?;
    let mut objects = vec![object];
    objects.extend(maker.helpers(&path, &confinement)?);
    objects.extend(framework);
    let rewritten = maker.overlay(&path, &confinement);
    Ok(Compiled {
        included: maker.reached(&path, &rewritten),
        is_cpp: flavour_of(name) == Flavour::Cpp || maker.library.flavour() == Flavour::Cpp,
        library: maker.library,
        confinement,
        objects,
    })
}

/// A mistake in the test file, and so the student's only where the student wrote that.
fn unusable(wanted: &Wanted, problem: &str) -> Fault {
    let (test, problem) = (wanted.file.name.clone(), problem.to_owned());
    match wanted.file.may_share_state {
        true => Cause::OwnTestsDoNotLoad.into(),
        false => Cause::TestBroken { test, problem }.into(),
    }
}

fn flavour_of(path: &str) -> Flavour {
    if extension(path) == "c" {
        Flavour::C
    } else {
        Flavour::Cpp
    }
}

struct Maker<'m, 'b> {
    project: &'m mut Project,
    builder: &'m mut Builder<'b>,
    wanted: &'m Wanted,
    library: Library,
    /// The text of the test file, and of the instructor's headers that it includes.
    whole: String,
    /// All files but the frameworks', by their paths in the work folder.
    files: Files,
    given: Files,
    instructors: Files,
}

impl Maker<'_, '_> {
    /// The files that differ from those that the builder has, with the one at `path` as the compiler is to get it.
    fn overlay(&self, path: &str, confinement: &Confinement) -> Files {
        let surroundings = Surroundings {
            files: &self.files,
            program: (&self.project.sources.main, &self.wanted.file.modules),
            is_stand_in: self.wanted.is_stand_in,
        };
        let Confinement { source, items, .. } = confinement;
        let own_main = rewrite::own_main(source, items);
        let needs_main = own_main.is_empty()
            && self.library.framework == Framework::Unity
            && items.iter().any(|it| it.test.is_some());
        let edits = [
            confinement.edits(),
            surroundings.includes(path, source),
            own_main,
        ]
        .concat();
        let mut text = format!(
            "#line 1 \"{}\"\n{}",
            rewrite::reported_name(path),
            outline::edited(source, edits)
        );
        text.extend(needs_main.then(|| rewrite::main_for_unity(items)));
        let mut overlay = self.given.clone();
        overlay.insert(path.to_owned(), File::plain(text.into_bytes()));
        for header in self
            .reached(path, &overlay)
            .into_iter()
            .filter(|it| it != path)
        {
            let text = text_of(&self.files[&header]);
            if self.instructors.contains_key(&header) || Framework::of(&text).is_some() {
                let text = outline::edited(&text, surroundings.includes(&header, &text));
                overlay.insert(header, File::plain(text.into_bytes()));
            }
        }
        overlay
    }

    fn reached(&self, path: &str, overlay: &Files) -> BTreeSet<String> {
        let mut files = self.files.clone();
        files.insert(path.to_owned(), overlay[path].clone());
        files::with_included(&files, path)
            .into_iter()
            .map(str::to_owned)
            .collect()
    }

    /// With `takes_shortcuts`, the framework's headers may be precompiled, and a file that reads nothing of the student's is
    /// compiled once for the class.
    fn object(
        &mut self,
        path: &str,
        confinement: &Confinement,
        standard: Standard,
        takes_shortcuts: bool,
    ) -> Result<Made, Fault> {
        let (project, flavour) = (&*self.project, flavour_of(path));
        let is_students = self.wanted.file.may_share_state;
        let mut command =
            project
                .compiler
                .compile(flavour, standard, Purpose::Ours(self.wanted.variant));
        command.retain(|flag| {
            let is_frameworks = FRAMEWORKS_MACROS
                .iter()
                .any(|start| flag.starts_with(start));
            !(is_frameworks && project.compiler.build_file.macros.contains(flag))
        });
        // All errors at once save a compile for each.
        for flag in command
            .iter_mut()
            .filter(|it| it.starts_with("-fmax-errors") || it.starts_with("-ferror-limit"))
        {
            flag.push('0');
        }
        command.extend(self.library.compiler_flags());
        let (name, prelude) = (
            format!("{OUTPUT}/prelude.h"),
            self.library.prelude(&self.whole, flavour, !is_students),
        );
        let overlay = self.overlay(path, confinement);
        let is_shared = !is_students
            && self
                .reached(path, &overlay)
                .iter()
                .all(|it| self.instructors.contains_key(it));
        let mut more = overlay;
        more.extend(self.library.laid_with(&name, &prelude));
        more.extend(project.absent.stand_ins());
        let with_prelude = |prelude: &str| {
            let lacking = project.brought_along.flags(&project.main.path);
            [
                command.clone(),
                words(["-include", prelude]),
                lacking,
                project.file_words(flavour, path),
            ]
            .concat()
        };
        let (students, object) = (project.students_files(), object_name(0));
        if !takes_shortcuts || process::starts_cold() {
            return make(self.builder, &with_prelude(&name), &object, &more);
        }
        if is_shared {
            let command = with_prelude(&name);
            let once = || {
                let step = self.builder.run_without(&students, &command, "", &more)?;
                let mut made = if step.status == 0 {
                    self.builder.files()?
                } else {
                    Files::new()
                };
                Ok::<_, Fault>(Files::from_iter(made.remove_entry(&object)))
            };
            let made = project
                .compiler
                .tool
                .make_once(&key_of((&command, &more, &self.instructors)), once)?;
            if let Some(object) = made.into_values().next() {
                return Ok(Ok(object));
            }
        }
        let headers = project.compiler.tool.warm::<Precompiled>();
        let precompiled = headers
            .filter(|_| flavour == Flavour::Cpp && project.compiler.allowances.are_none())
            .and_then(|headers| {
                let text = format!("// {}\n{prelude}", key_of(&self.library));
                headers.of_text(
                    &text,
                    &command,
                    self.builder,
                    &students,
                    Some(&self.library.files),
                )
            });
        make(
            self.builder,
            &with_prelude(precompiled.as_deref().unwrap_or(&name)),
            &object,
            &more,
        )
    }

    /// Compiles the test file until all that does not compile has been taken out of it.
    fn tests(&mut self, path: &str) -> Result<(Confinement, File), Fault> {
        let mut confinement = Confinement::new(text_of(&self.files[path]));
        let mut calls = confinement
            .items
            .iter()
            .filter_map(|item| item.call.as_ref());
        let is_row = |name: &str| ["TEST_CASE", "TEST_RANGE", "TEST_MATRIX"].contains(&name);
        if self.library.framework == Framework::Unity && calls.any(|(name, _)| is_row(name)) {
            let problem = "only Unity's Ruby scripts can run a test with parameters; call it from tests without any";
            return Err(unusable(self.wanted, problem));
        }
        if self.wanted.is_stand_in {
            confinement.empty_tests();
        }
        let name = rewrite::reported_name(path);
        let (standard, mut made) = self.best_standard(path, &confinement)?;
        loop {
            let said = match made {
                Ok(object) => return Ok((confinement, with_main_renamed(&object))),
                Err(said) => said,
            };
            let complaints = complaints(&said, &name);
            if !confinement.learn(&complaints, &self.project.sources, self.wanted.is_stand_in) {
                return Err(self.failed(&said, complaints.first(), &confinement, &name));
            }
            made = self.object(path, &confinement, standard, true)?;
            if made.is_err() {
                made = self.object(path, &confinement, standard, false)?;
            }
        }
    }

    /// The standard under which the file compiles, or else has the fewest errors. An error counts only without shortcuts.
    fn best_standard(
        &mut self,
        path: &str,
        confinement: &Confinement,
    ) -> Result<(Standard, Made), Fault> {
        let (flavour, main) = (flavour_of(path), self.project.main.clone());
        let needs_newest = self.project.newest_header(&main.path).is_some();
        let standards = self.project.compiler.standards(flavour, needs_newest);
        let first = self.object(path, confinement, standards[0], true)?;
        if first.is_ok() || self.wanted.is_stand_in {
            return Ok((standards[0], first));
        }
        // That shows which standard headers the program's own header lacks.
        if self.project.is_header() {
            self.project
                .compile(self.builder, &main, Variant::Plain)?
                .ok();
        }
        let mut tries = Vec::new();
        for standard in standards {
            match self.object(path, confinement, standard, false)? {
                Ok(object) => return Ok((standard, Ok(object))),
                Err(said) => tries.push((standard, said)),
            }
        }
        let best = tries
            .into_iter()
            .min_by_key(|(_, said)| said.matches("error: ").count());
        let (standard, said) = best.expect("there is a standard to try");
        Ok((standard, Err(said)))
    }

    /// The fault for an error that no test escapes.
    fn failed(
        &mut self,
        said: &str,
        first: Option<&Complaint>,
        confinement: &Confinement,
        name: &str,
    ) -> Fault {
        let Some(Complaint {
            message,
            file,
            line,
            ..
        }) = first
        else {
            return Cause::Toolchain(format!(
                "the test file does not build: {}",
                excerpt(said).unwrap_or_default()
            ))
            .into();
        };
        if self.project.sources.place(file, *line).is_some() {
            let main = self.project.main.path.clone();
            let build = Build {
                project: self.project,
                builder: self.builder,
                variant: Variant::Plain,
                is_portable: false,
            };
            // What follows is about the test file, and only follows from this.
            let start = said.find(&format!("{file}:{line}:")).unwrap_or(0);
            return build.failed(&main, said[start..].split(name).next().unwrap_or_default());
        }
        let line = confinement.code_at(if file == name { *line } else { 0 });
        let modules = &self.wanted.file.modules;
        let absent = ABSENT_HEADER
            .captures(message)
            .map(|it| it.extract::<1>().1[0]);
        if let Some(header) =
            absent.filter(|it| !self.wanted.is_proved && !modules.iter().any(|own| own == stem(it)))
        {
            let problem = format!(
                "it includes {header}, which is not there; install it, name it in `provide`, or give a `solution` that has it"
            );
            return unusable(self.wanted, &problem);
        }
        Cause::TestDoesNotCompile {
            error: message.clone(),
            line,
        }
        .into()
    }

    /// The other sources that belong to the tests: those whose header the file includes, those among its check's `files`, and a
    /// `main` for a file that has none. What one that does not compile defines is missed by the tests that use it.
    fn helpers(&mut self, path: &str, tests: &Confinement) -> Result<Vec<File>, Fault> {
        let named =
            Vec::from_iter(windows::included(&self.whole).map(|name| stem(name).to_owned()));
        let included = self.reached(path, &self.overlay(path, tests));
        let framework = self.library.framework;
        let mut needs_main = rewrite::own_main(&tests.source, &tests.items).is_empty()
            && ![Framework::Unity, Framework::Catch2].contains(&framework);
        let mut objects = Vec::new();
        for (other, file) in self.files.clone() {
            let (is_given, is_instructors) = (
                self.given.contains_key(&other),
                self.instructors.contains_key(&other),
            );
            if !(is_given || is_instructors)
                || !files::is_c_family(&other)
                || files::is_header(&other)
                || included.contains(&other)
            {
                continue;
            }
            let helper = Confinement::new(text_of(&file));
            let uses_framework = Framework::of(&helper.source).is_some();
            let is_helper = match rewrite::own_main(&helper.source, &helper.items).is_empty() {
                _ if helper.items.iter().any(|item| item.test.is_some()) && uses_framework => false,
                true => {
                    is_given && is_instructors
                        || (is_given || uses_framework) && named.iter().any(|it| it == stem(&other))
                }
                false => uses_framework && is_instructors && std::mem::take(&mut needs_main),
            };
            if !is_helper {
                continue;
            }
            let flavour = flavour_of(&other);
            let standard = self.project.compiler.standards(flavour, false)[0];
            let made = match flavour == Flavour::C && !uses_framework {
                true => self.plain_object(&other, standard)?,
                false => self.object(&other, &helper, standard, true)?,
            };
            objects.extend(made.ok().as_ref().map(with_main_renamed));
        }
        Ok(objects)
    }

    /// A C file cannot have a C++ framework before it.
    fn plain_object(&mut self, path: &str, standard: Standard) -> Result<Made, Fault> {
        let mut command =
            self.project
                .compiler
                .compile(Flavour::C, standard, Purpose::Ours(self.wanted.variant));
        command.extend(self.project.file_words(Flavour::C, path));
        make(self.builder, &command, &object_name(0), &self.given)
    }
}

fn with_main_renamed(object: &File) -> File {
    symbols::keep_private(object, MAIN_TAG, |name| name == "main")
}
