//! An instructor's `unittest` or pytest file, as far as its text tells.

use std::ops::Range;

use tree_sitter::Node;

use super::dialect::DIALECT;
use crate::language::support::{Helper, Installation, TestFiles};
use crate::language::syntax::grammar::{descendants, field, parts};

pub const CONFTEST: &str = "conftest.py";
const GRADESCOPE: &str = "gradescope_utils";

pub struct PythonTests;

/// A class or a function at the top level, or a method.
struct Definition<'s> {
    class: Option<&'s str>,
    name: &'s str,
    is_class: bool,
    /// With its decorators, which may hold test data.
    bytes: Range<usize>,
}

impl TestFiles for PythonTests {
    fn written_tests(&self, source: &str) -> Vec<String> {
        let tests = definitions(source)
            .into_iter()
            .filter(|found| !found.is_class && found.name.starts_with("test"));
        let names = tests.map(|test| {
            test.class.map_or(test.name.to_owned(), |class| {
                format!("{class}.{}", test.name)
            })
        });
        Vec::from_iter(names.collect::<indexmap::IndexSet<_>>())
    }

    fn without(&self, source: &str, hidden: &[String], kept: &[String]) -> String {
        let all = definitions(source);
        let defines = |class: &str, name: &str| {
            all.iter()
                .any(|found| found.class == Some(class) && found.name == name)
        };
        // A test that its class does not define itself is inherited, from any class that has one of its name.
        let is_part = |found: &Definition, test: &String| match test.rsplit_once('.') {
            Some((class, _)) if found.is_class => class.split('.').any(|class| class == found.name),
            Some((class, name)) => {
                found.name == name
                    && found
                        .class
                        .is_some_and(|own| own == class || !defines(class, name))
            }
            None => found.class.is_none() && found.name == test,
        };
        let tree = DIALECT.parse(source);
        let nodes = tree.iter().flat_map(|tree| descendants(tree.root_node()));
        let is_use = |node: &Node| {
            node.kind() == "identifier"
                && node
                    .parent()
                    .is_none_or(|parent| parent.kind() != "function_definition")
        };
        let uses = Vec::from_iter(nodes.filter(is_use).map(|name| name.byte_range()));
        let is_used_elsewhere = |found: &Definition| {
            uses.iter().any(|name| {
                source[name.clone()] == *found.name && !found.bytes.contains(&name.start)
            })
        };
        let (mut text, mut copied) = (String::new(), 0);
        for found in &all {
            let is_only_hidden = hidden.iter().any(|test| is_part(found, test))
                && !kept.iter().any(|test| is_part(found, test));
            if is_only_hidden && found.bytes.start >= copied && !is_used_elsewhere(found) {
                text += &source[copied..found.bytes.start];
                text += "pass";
                text.extend(source[found.bytes.clone()].matches('\n'));
                copied = found.bytes.end;
            }
        }
        text + &source[copied..]
    }

    fn helpers(&self, source: &str) -> Vec<Helper> {
        let Some(tree) = DIALECT.parse(source) else {
            return Vec::new();
        };
        let top = parts(tree.root_node());
        // A program may use the members of any other class, such as a stand-in's.
        let bodies = top.iter().filter_map(|whole| {
            let class = field(*whole, &["definition"]).unwrap_or(*whole);
            let body = field(class, &["body"]).filter(|_| class.kind() == "class_definition");
            body.filter(|body| source[body.byte_range()].contains("def test"))
        });
        let members = Vec::from_iter(bodies.flat_map(parts));
        let helper = |whole: Node| {
            let node = match whole.kind() {
                "expression_statement" => *parts(whole).first()?,
                _ => field(whole, &["definition"]).unwrap_or(whole),
            };
            let name = match node.kind() {
                "function_definition" => field(node, &["name"])?,
                "class_definition" if !source[node.byte_range()].contains("def test") => {
                    field(node, &["name"])?
                }
                "assignment" if field(node, &["right"])?.kind() != "assignment" => {
                    field(node, &["left"])?
                }
                _ => return None,
            };
            let spelt = &source[name.byte_range()];
            let is_frameworks = ["setup", "teardown", "async", "pytest", "__"]
                .iter()
                .any(|start| spelt.to_lowercase().starts_with(start))
                || node.kind() == "function_definition" && spelt.starts_with("test")
                || source[whole.byte_range()].contains("autouse");
            (name.kind() == "identifier" && !is_frameworks).then(|| Helper {
                name: spelt.to_owned(),
                bytes: whole.byte_range(),
                stand_in: "pass",
            })
        };
        top.into_iter().chain(members).filter_map(helper).collect()
    }

    fn what_a_test_is(&self) -> &'static str {
        "a test is a function or method whose name starts with `test`"
    }

    fn helper_name(&self) -> &'static str {
        CONFTEST
    }

    fn loads_helper(&self, source: &str) -> bool {
        self.framework(source) == "pytest"
    }

    fn is_written_out(&self, source: &str) -> bool {
        !source.contains(GRADESCOPE)
    }

    fn add_ons(&self, source: &str) -> Vec<&'static str> {
        Vec::from_iter(source.contains(GRADESCOPE).then_some(GRADESCOPE))
    }

    fn installation(&self, framework: &str) -> Installation {
        match framework {
            "unittest" => Installation::WithLanguage,
            _ => Installation::Library,
        }
    }

    fn framework(&self, source: &str) -> String {
        let is_plain = source.contains("pytest") || !source.contains("unittest");
        if is_plain { "pytest" } else { "unittest" }.to_owned()
    }
}

/// In the order of the text.
fn definitions(source: &str) -> Vec<Definition<'_>> {
    let Some(tree) = DIALECT.parse(source) else {
        return Vec::new();
    };
    let mut found = Vec::new();
    let mut open: Vec<(Node, Option<&str>)> = vec![(tree.root_node(), None)];
    while let Some((whole, mut class)) = open.pop() {
        let node = field(whole, &["definition"]).unwrap_or(whole);
        let is_class = node.kind() == "class_definition";
        if let Some(name) =
            field(node, &["name"]).filter(|_| is_class || node.kind() == "function_definition")
        {
            let name = &source[name.byte_range()];
            found.push(Definition {
                class,
                name,
                is_class,
                bytes: whole.byte_range(),
            });
            if !is_class {
                continue;
            }
            class = Some(name);
        }
        open.extend(parts(node).into_iter().rev().map(|part| (part, class)));
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hidden_test_goes_with_its_decorators_and_a_shared_one_stays() {
        let source = "class Mixin:\n  def test_a(self): one\nclass Shown(Mixin): pass\nclass Kept(Mixin):\n  size = 50\n\
                      @rows('secret')\ndef test_b():\n  two\ndef test_c(): three\n";
        assert_eq!(
            PythonTests.written_tests(source),
            ["Mixin.test_a", "test_b", "test_c"]
        );
        let (hidden, kept) = (
            ["Kept.test_a", "test_b"].map(String::from),
            ["Shown.test_a", "test_c"].map(String::from),
        );
        assert_eq!(
            PythonTests.without(source, &hidden, &kept),
            "class Mixin:\n  def test_a(self): one\nclass Shown(Mixin): pass\npass\n\npass\n\n\ndef test_c(): three\n"
        );
    }
}
