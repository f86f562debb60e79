//! A check on the student's own tests. Its cases are the bugs.

use super::Compiler;
use crate::language::{Language, is_header, is_test_framework};
use crate::process::Files;
use crate::spec::expr::{Variable, Variables};
use crate::spec::mistake::At;
use crate::spec::model::{StudentTests, Version};
use crate::spec::syntax::StudentTestKeys;
use crate::submission::split_extension;
use crate::text::base_name;

impl Compiler<'_> {
    pub(super) fn student_tests(
        &self,
        keys: &StudentTestKeys,
        at: &At,
    ) -> Option<(StudentTests, Vec<Variables>)> {
        let file = base_name(&keys.student_tests).to_owned();
        let Some((language, reader)) = Language::of(&file)
            .ok()
            .and_then(|language| Some((language, language.test_files(&file)?)))
        else {
            self.complain(
                at.key("student_tests"),
                format!("gradeline cannot run the tests of `{file}`"),
                "name a test file in Python, Java, C, C++ or JavaScript",
            );
            return None;
        };
        let Some(correct) = keys.correct.as_ref().filter(|_| !keys.bugs.is_empty()) else {
            let help = "name the folder with code that the tests must pass on, and the folders with code that they must fail on";
            self.missing(at, "this check needs `correct` and `bugs`", help);
            return None;
        };
        let version = |path: &str, base: &Files, at: At| {
            let mut files = base.clone();
            files.extend(self.readable(self.source.files(path), at)?);
            // The folder may be the solution, with its own tests.
            files.retain(|name, _| base_name(name) != file);
            let name = path
                .trim_end_matches(['/', '\\'])
                .rsplit(['/', '\\'])
                .next()
                .unwrap_or(path);
            Some(Version {
                name: name.to_owned(),
                files,
            })
        };
        let correct = version(correct, &Files::new(), at.key("correct"))?;
        // The code under a C++ test file may be a header, or in C.
        let profile = language.profile();
        let sources = correct
            .files
            .keys()
            .filter(|name| profile.reads(name) && !is_test_framework(name));
        let Some(main) = sources
            .min_by_key(|name| {
                (
                    !file.contains(split_extension(base_name(name)).0),
                    is_header(name),
                )
            })
            .cloned()
        else {
            self.complain(
                at.key("correct"),
                format!("there is no {} code here", language.name()),
                "name the folder with the code to be tested",
            );
            return None;
        };
        let bug = |(index, path): (usize, &String)| {
            let at = at.key("bugs").index(index);
            let bug = version(path, &correct.files, at.clone())?;
            if correct
                .files
                .iter()
                .all(|(name, file)| bug.files[name] == *file)
            {
                self.complain(
                    at,
                    format!("`{path}` changes no file of `correct`, so no test could catch it"),
                    format!("put a changed {main} in it"),
                );
            }
            Some(bug)
        };
        let bugs: Vec<_> = keys.bugs.iter().enumerate().filter_map(bug).collect();
        let cases = bugs
            .iter()
            .map(|bug| Variables::from([("bug".to_owned(), Variable::new(&*bug.name))]))
            .collect();
        Some((
            StudentTests {
                file,
                language,
                framework: reader.framework(""),
                main,
                correct,
                bugs,
            },
            cases,
        ))
    }
}
