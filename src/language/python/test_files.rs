//! An instructor's `unittest` or pytest file, as far as its text tells.

use tree_sitter::Node;

use super::dialect::DIALECT;
use crate::language::support::{Helper, Installation, TestFiles};
use crate::language::syntax::grammar::{descendants, field, parts};
use crate::language::test_text::{Definition, TestText};

pub const CONFTEST: &str = "conftest.py";
const GRADESCOPE: &str = "gradescope_utils";

pub struct PythonTests;

impl TestFiles for PythonTests {
    fn written_tests(&self, source: &str) -> Vec<String> {
        read(source).tests()
    }

    fn without(&self, source: &str, hidden: &[String], kept: &[String]) -> String {
        read(source).without(hidden, kept, "pass")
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

fn read(source: &str) -> TestText<'_> {
    let (tree, mut definitions, mut uses) = (DIALECT.parse(source), Vec::new(), Vec::new());
    for node in tree.iter().flat_map(|tree| descendants(tree.root_node())) {
        let is_within = |kind: &str| node.parent().filter(|parent| parent.kind() == kind);
        let name = field(node, &["name"]).map_or("", |name| &source[name.byte_range()]);
        let mut around = std::iter::successors(node.parent(), Node::parent);
        let is_test = node.kind() == "function_definition" && name.starts_with("test");
        if node.kind() == "class_definition" || is_test && around.all(|it| it.kind() != node.kind())
        {
            let whole = is_within("decorated_definition").unwrap_or(node);
            definitions.push(Definition::of(node, whole, source));
        } else if node.kind() == "identifier"
            && is_within("function_definition")
                .or(is_within("class_definition"))
                .is_none()
        {
            uses.push(node.byte_range());
        }
    }
    TestText {
        source,
        definitions,
        uses,
    }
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
