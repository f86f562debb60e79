//! An instructor's JUnit file, compiled with one student's classes.

use super::complaints::Complaint;
use super::jars::jars_among;
use super::javac::{Compiled, Javac, Place, Task};
use super::junit::Framework;
use super::kit::Kit;
use super::mend::{Mender, Misfits};
use super::outline::Outline;
use super::project::{Project, join_package, needed};
use super::seeding::may_need_stand_ins;
use super::versions;
use crate::fault::{Cause, Fault};
use crate::language::source::{extension, text_of};
use crate::process::Files;
use crate::text::mentions;

/// Taking out a field makes errors of its uses, so mending can take several rounds.
const MOST_ROUNDS: usize = 8;

pub struct Suite<'a> {
    javac: &'a Javac,
    pub framework: &'static Framework,
    pub junit_jars: Vec<String>,
    /// The test file, the check's other sources, and then the project's.
    pub files: Vec<Outline>,
    /// How many of those come with the check.
    of_check: usize,
    pub misfits: Misfits,
}

impl<'a> Suite<'a> {
    /// `files` are those of the check, with the test file among them.
    pub fn new(
        name: &str,
        files: &Files,
        project: &Project,
        javac: &'a Javac,
    ) -> Result<Self, Cause> {
        if let Some(jar) = jars_among(files).keys().next() {
            return Err(broken(
                name,
                format!("`{jar}` is in `files`; list it in `provide` to have it on the class path"),
            ));
        }
        let sources = files.iter().filter(|(path, _)| extension(path) == "java");
        let mut of_check =
            Vec::from_iter(sources.map(|(path, file)| Outline::of(path, text_of(file), false)));
        of_check.sort_by_key(|file| file.path != name);
        if let Some(subject) = project.subject() {
            join_package(&mut of_check, subject, |_| true);
        }
        let of_check = Vec::from_iter(of_check.into_iter().map(|file| unshadowed(file, project)));
        let test = of_check
            .first()
            .ok_or_else(|| broken(name, "it is no Java file".to_owned()))?;
        // Its tests may all be inherited, or marked with an annotation of the course's.
        let provided = project.files.iter().filter(|file| !file.is_own);
        let given = Vec::from_iter(of_check.iter().chain(provided).cloned());
        let used = needed(vec![test], &given);
        let framework = Framework::of(&String::from_iter(used.iter().map(|file| &*file.text)));
        let mut suite = Self {
            javac,
            framework,
            junit_jars: framework.jars(&javac.libraries.provided_jars)?,
            of_check: of_check.len(),
            files: of_check,
            misfits: Misfits::default(),
        };
        if let Some(subject) = project.subject().filter(|subject| suite.replaces(subject)) {
            return Err(Cause::Unreadable(format!(
                "{} declares a class that the spec's {name} declares too, so the tests cannot run. Rename or remove that class.",
                subject.path
            )));
        }
        let kept = Vec::from_iter(
            project
                .files
                .iter()
                .filter(|file| !suite.replaces(file))
                .cloned(),
        );
        suite.files.extend(kept);
        Ok(suite)
    }

    /// Whether it is the student's own copy of one of the check's files.
    pub fn replaces(&self, source: &Outline) -> bool {
        let is_same = |file: &Outline| {
            file.path == source.path
                || source
                    .types
                    .iter()
                    .any(|class| file.holds(&source.qualified(class)))
        };
        self.files[..self.of_check].iter().any(is_same)
    }

    pub fn is_named_by(&self, sources: &[&Outline]) -> bool {
        sources.iter().any(|source| {
            self.files[..self.of_check]
                .iter()
                .any(|file| source.names(file))
        })
    }

    /// The test file, the files of the program, and what those lead to.
    pub fn sources(&self, program: &[&Outline]) -> Vec<&Outline> {
        let known = program
            .iter()
            .filter_map(|source| self.files.iter().find(|file| file.path == source.path));
        let mut used = needed(self.files[..1].iter().chain(known).collect(), &self.files);
        // A class may be looked up by a name that is put together while the test runs.
        let looks_up = |file: &&Outline| {
            ["forName", "loadClass"]
                .iter()
                .any(|it| file.mentions.contains(*it))
        };
        if used.iter().any(looks_up) {
            let mut others = Vec::from_iter(self.files.iter().filter(|file| !file.uses_junit()));
            others.sort_by_key(|file| !file.path.ends_with(&file.file_name()));
            for file in others {
                let is_declared =
                    |class: &String| used.iter().any(|it| it.holds(&file.qualified(class)));
                if !file.types.iter().any(is_declared) {
                    used.push(file);
                }
            }
        }
        used
    }

    pub fn compile(
        &self,
        program: &[&Outline],
        kits: &[Kit],
        place: Place,
    ) -> Result<Compiled, Fault> {
        let (sources, mut kits) = (self.sources(program), kits.to_vec());
        kits.extend(may_need_stand_ins(&sources).then_some(Kit::Chance));
        let task = Task {
            sources: &sources,
            jars: &self.junit_jars,
            kits: &kits,
            harness: Some(self.framework.kit),
        };
        self.javac.compile(&task, place)
    }

    /// Takes out what does not compile with the student's code, until the rest does. `None` if nothing is left.
    pub fn compile_what_fits(
        &mut self,
        program: &[&Outline],
        is_for_listing: bool,
        place: Place,
    ) -> Result<Option<Files>, Cause> {
        for round in 0..MOST_ROUNDS {
            let said = match self
                .compile(program, &[], place)
                .map_err(|fault| *fault.cause)?
            {
                Ok(classes) => return Ok(Some(classes)),
                Err(said) => said,
            };
            let flags = self.javac.flags.as_deref().unwrap_or_default();
            if let Some(cause) =
                versions::too_old(&self.javac.tool, flags, &said, &self.sources(program))
            {
                return Err(cause);
            }
            let (name, complaints) = (self.files[0].path.clone(), Complaint::all(&said));
            if complaints.is_empty() || round + 1 == MOST_ROUNDS {
                return Err(broken(&name, said));
            }
            let mender = Mender {
                files: &mut self.files,
                misfits: &mut self.misfits,
                is_for_listing,
            };
            mender
                .mend(&complaints)
                .map_err(|problem| broken(&name, problem))?;
            if self.misfits.of_all.is_some() && !is_for_listing {
                break;
            }
        }
        Ok(None)
    }
}

/// A student's class named `Test` would hide JUnit's from a file that imports `org.junit.*`, unless that names it too.
/// And a class that is looked up by its name may be in a package that an editor added.
fn unshadowed(file: Outline, project: &Project) -> Outline {
    let mut text = file.text.clone();
    let wildcards =
        ["org.junit.jupiter.api", "org.junit"].map(|it| (it, format!("import {it}.*;")));
    let wildcard = wildcards.iter().find(|(_, line)| text.contains(line));
    for own in project.files.iter().filter(|file| file.is_own) {
        for name in &own.types {
            let is_junits = ["Assert", "Assertions", "Assume", "Assumptions"].contains(&&**name)
                || mentions(&text, &format!("@{name}")) && !own.text.contains("@interface");
            if let Some((package, line)) =
                wildcard.filter(|_| is_junits && !text.contains(&format!(".{name};")))
            {
                text = text.replacen(line, &format!("{line} import {package}.{name};"), 1);
            }
            let look_up = |name: &str| format!("forName(\"{name}\"");
            if project
                .subject()
                .is_some_and(|it| it.package == own.package)
            {
                text = text.replace(&look_up(name), &look_up(&own.qualified(name)));
            }
        }
    }
    if text == file.text {
        file
    } else {
        Outline::of(&file.path, text, false)
    }
}

fn broken(name: &str, problem: String) -> Cause {
    Cause::TestBroken {
        test: name.to_owned(),
        problem,
    }
}
