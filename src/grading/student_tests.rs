//! A check on the student's own tests. It needs only their test file, so it is made whatever became of their program.

use std::sync::OnceLock;

use super::missing::no_program;
use super::program::Programs;
use crate::fault::{Cause, Fault};
use crate::judge::{self, Judgement};
use crate::language::harness::TestFile;
use crate::language::{Language, Program};
use crate::outcome::Blame;
use crate::plan::Suite;
use crate::process::Files;
use crate::record::Answer;
use crate::spec::{Check, StudentTests, Version};
use crate::submission::{Found, Submission, split_extension};
use crate::text::{base_name, decode};

/// One judgement for each bug.
pub fn judge_cases(
    check: &Check,
    tests: &StudentTests,
    submission: &Submission,
    programs: Programs,
) -> Vec<Judgement> {
    let built = &programs.references.of(check).versions;
    let trial = Trial {
        tests,
        built,
        programs,
    };
    match trial.sound_suite(check, submission) {
        Ok((suite, names)) => {
            let judge = |bug| {
                trial
                    .judge_bug(&suite, &names, bug)
                    .map_or_else(Judgement::of, |()| Judgement::default())
            };
            (1..=tests.bugs.len()).map(judge).collect()
        }
        Err(cause) => vec![Judgement::of(cause); tests.bugs.len()],
    }
}

struct Trial<'a> {
    tests: &'a StudentTests,
    /// The correct code, and then each bug.
    built: &'a [OnceLock<Result<Program, Cause>>],
    programs: Programs<'a>,
}

impl Trial<'_> {
    /// The student's suite and the names of its tests, if they all pass on the correct code.
    fn sound_suite<'c>(
        &self,
        check: &'c Check,
        submission: &Submission,
    ) -> Result<(Suite<'c>, Vec<String>), Cause> {
        let language = self.tests.language;
        let mut suite = self.suite(check, submission)?;
        let source = decode(&suite.files[&suite.file.name].bytes).text;
        let subject = self.programs.subject(self.program(0)?);
        let reader = language.test_files(&suite.file.name);
        let names = match reader.and_then(|reader| reader.listing(&source, &suite.files)) {
            Some(listed) => listed.into_iter().map(|test| test.name).collect(),
            None => suite.collect(&subject).map_err(|answer| {
                // The file that a compiler cannot read is the student's here.
                self.obstacle(&[*answer])
                    .filter(|cause| !matches!(cause, Cause::TestBroken { problem, .. } if problem.starts_with(&suite.file.name)))
                    .unwrap_or(Cause::OwnTestsDoNotLoad)
            })?,
        };
        let answers = suite.run(&names, &subject);
        match judge::unsound_suite(&names, &answers, &source) {
            None => Ok((suite, names)),
            Some(cause) => {
                let helper = suite
                    .files
                    .keys()
                    .find(|name| Language::is_test_helper(name));
                Err(self
                    .obstacle(&answers)
                    .or(helper.cloned().map(Cause::TestHelperIgnored))
                    .unwrap_or(cause))
            }
        }
    }

    fn judge_bug(&self, suite: &Suite, names: &[String], bug: usize) -> Result<(), Cause> {
        let answers = suite.run(names, &self.programs.subject(self.program(bug)?));
        match self.obstacle(&answers) {
            Some(cause) => Err(cause),
            None if answers.iter().any(judge::is_failed_test) => Ok(()),
            None => Err(Cause::BugUnnoticed(self.version(bug).name.clone())),
        }
    }

    fn obstacle(&self, answers: &[Answer]) -> Option<Cause> {
        let libraries = [
            &self.programs.spec.libraries[..],
            std::slice::from_ref(&self.tests.framework),
        ]
        .concat();
        let broken = |answer: &Answer| {
            let problem =
                "the code in `correct` or `bugs` cannot be loaded; run it by itself to see why"
                    .to_owned();
            answer.loaded.error.as_ref().map(|_| Cause::TestBroken {
                test: self.tests.file.clone(),
                problem,
            })
        };
        let mut failed = answers
            .iter()
            .filter(|answer| judge::is_failed_test(answer));
        failed.find_map(|answer| judge::obstacle(answer, &libraries).or_else(|| broken(answer)))
    }

    /// The instructor's files take the place of the student's own.
    fn suite<'c>(&self, check: &'c Check, submission: &Submission) -> Result<Suite<'c>, Cause> {
        let StudentTests {
            file: wanted,
            correct,
            language,
            ..
        } = self.tests;
        let mut own = Submission {
            chosen: None,
            ..submission.clone()
        };
        let is_replaced = |path: &str| {
            let mut names = correct.files.keys();
            self.programs.spec.replaces(path)
                || names.any(|name| base_name(name).eq_ignore_ascii_case(base_name(path)))
        };
        own.files.retain(|path, _| !is_replaced(path));
        let path = match own.find_program(std::slice::from_ref(wanted)) {
            Found::One { path, .. } => path,
            Found::Several(paths) => {
                let (path, wanted) = (self.programs.picked_among(&paths).cloned(), wanted.clone());
                path.ok_or(Cause::SeveralPrograms { wanted, paths })?
            }
            Found::None => return Err(no_program(self.programs.spec, submission, wanted.clone())),
        };
        language.recode(&mut own.files, &path);
        let (name, folder) = (
            base_name(&path),
            &path[..path.len() - base_name(&path).len()],
        );
        let beside = |(path, file): (&String, _)| {
            Some((path.strip_prefix(folder)?.to_owned(), Clone::clone(file)))
        };
        let mut files: Files = own.files.iter().filter_map(beside).collect();
        // A framework takes only a name with the language's extension, and one without spaces.
        if let Some(file) = files.remove(name) {
            files.insert(wanted.clone(), file);
        }
        let modules = vec![split_extension(base_name(&self.tests.main)).0.to_owned()];
        Ok(Suite {
            check,
            file: TestFile {
                name: wanted.clone(),
                modules,
                framework: None,
                may_share_state: true,
            },
            files,
        })
    }

    fn version(&self, index: usize) -> &Version {
        let bug = index.checked_sub(1);
        bug.map_or(&self.tests.correct, |bug| &self.tests.bugs[bug])
    }

    /// It is built once for the whole class.
    fn program(&self, index: usize) -> Result<&Program, Cause> {
        let version = self.version(index);
        let build = || {
            let code = Submission::of_files(&version.name, version.files.clone());
            self.programs
                .build(&code, &self.tests.main, &[])
                .map_err(|fault: Fault| match fault.blame() {
                    Blame::Student => Cause::TestBroken {
                        test: self.tests.file.clone(),
                        problem: format!(
                            "the code in `{}` does not build; build it by itself to see why",
                            version.name
                        ),
                    },
                    _ => *fault.cause,
                })
        };
        self.built[index]
            .get_or_init(build)
            .as_ref()
            .map_err(Cause::clone)
    }
}
