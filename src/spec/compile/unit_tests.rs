//! An instructor's test file. Its cases are at first the tests that it writes out; later its framework lists them.

use super::Compiler;
use crate::language::Language;
use crate::language::harness::TestFile;
use crate::process::{File, Files};
use crate::spec::expr::Variables;
use crate::spec::mistake::{At, suggestion};
use crate::spec::model::UnitTests;
use crate::spec::syntax::TestKeys;
use crate::text::decode;

impl Compiler<'_> {
    /// The check, and a case for each test.
    pub(super) fn unit_tests(
        &self,
        keys: &TestKeys,
        at: &At,
        files: &mut Files,
    ) -> Option<(UnitTests, Vec<Variables>)> {
        let path = &keys.tests;
        let bytes = self.readable(self.source.bytes(path), at.key("tests"))?;
        let Some(language) = Language::of_tests(path) else {
            self.complain(
                at.key("tests"),
                format!("gradeline cannot run the tests of `{path}`"),
                "name a unittest or pytest file",
            );
            return None;
        };
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path).to_owned();
        let mut own = Files::from([(name.clone(), File::plain(bytes))]);
        language.recode(&mut own, &name);
        let source = decode(&own[&name].bytes).text;
        files.extend(own);

        let written = language.profile().can.test_files?.written_tests(&source);
        // A class may inherit all its tests, so any name that the file holds may be right.
        let words: Vec<_> = source
            .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .collect();
        for (index, wanted) in keys.only.iter().enumerate() {
            if !wanted.split('.').all(|part| words.contains(&part)) {
                let help = suggestion(wanted, written.iter().flat_map(|test| test.split('.')));
                self.complain(
                    at.key("only").index(index),
                    format!("`{path}` has no test `{wanted}`"),
                    help,
                );
            }
        }
        if !words
            .iter()
            .any(|word| word.contains("test_") || word.starts_with("test"))
        {
            let help = "a test is a function or method whose name starts with `test`";
            self.complain(at.key("tests"), format!("`{path}` holds no tests"), help);
        }
        let programs = self
            .written
            .program
            .iter()
            .filter(|name| language.profile().owns(name) && !name.contains('*'));
        let stems = programs.filter_map(|name| Some(name.rsplit_once('.')?.0.to_owned()));
        let file = TestFile {
            name,
            modules: keys.module.iter().cloned().chain(stems).collect(),
            framework: None,
        };
        let tests = UnitTests {
            file,
            language,
            only: keys.only.clone(),
        };
        let cases = tests.cases(&written);
        Some((tests, cases))
    }
}
