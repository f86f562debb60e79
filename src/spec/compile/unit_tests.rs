//! An instructor's `unittest` or pytest file. Its tests are listed here, so that each has its points whatever the student's code does.

use super::Compiler;
use crate::language::Language;
use crate::language::syntax::{Kind as Construct, Tree};
use crate::process::{File, Files};
use crate::spec::expr::{Variable, Variables};
use crate::spec::mistake::suggestion;
use crate::spec::model::UnitTests;
use crate::spec::syntax;

impl Compiler<'_> {
    /// The check, and a case for each test.
    pub(super) fn unit_tests(
        &self,
        name: &str,
        check: &syntax::Check,
        files: &mut Files,
    ) -> Option<(UnitTests, Vec<Variables>)> {
        let at = check.at.key("tests");
        let bytes = self.readable(self.source.bytes(name), at.clone())?;
        let file = name.rsplit(['/', '\\']).next().unwrap_or(name).to_owned();
        let mut own = Files::from([(file.clone(), File::plain(bytes))]);
        crate::language::python::recode(&mut own);
        let tree = Tree::parse(Language::Python, &own, &file);
        let text = |found: &crate::language::syntax::Found, key: &str| {
            found.facts[key].as_str().unwrap_or_default().to_owned()
        };
        let mut tests: Vec<_> = tree
            .find(Construct::Function)
            .filter(|function| {
                text(function, "name").starts_with("test") && text(function, "function").is_empty()
            })
            .map(|function| {
                [text(&function, "class"), text(&function, "name")]
                    .join(".")
                    .trim_start_matches('.')
                    .to_owned()
            })
            .collect();
        tests.dedup();
        let names =
            |test: &str, wanted: &str| test == wanted || test.split('.').any(|part| part == wanted);
        for (index, wanted) in check
            .only
            .iter()
            .enumerate()
            .filter(|(_, wanted)| !tests.iter().any(|test| names(test, wanted)))
        {
            let help = suggestion(wanted, tests.iter().flat_map(|test| test.split('.')));
            self.complain(
                check.at.key("only").index(index),
                format!("`{name}` has no test `{wanted}`"),
                help,
            );
        }
        if tests.is_empty() {
            self.complain(
                at,
                format!("`{name}` holds no tests"),
                "a test is a function or method whose name starts with `test`",
            );
        }
        tests.retain(|test| {
            check.only.is_empty() || check.only.iter().any(|wanted| names(test, wanted))
        });
        let imports_pytest = tree
            .find(Construct::Import)
            .any(|import| text(&import, "name").starts_with("pytest"));
        files.extend(own);
        let cases = tests
            .into_iter()
            .map(|test| Variables::from([("test".to_owned(), Variable::new(test))]))
            .collect();
        Some((
            UnitTests {
                file,
                module: check.module.clone(),
                imports_pytest,
            },
            cases,
        ))
    }
}
