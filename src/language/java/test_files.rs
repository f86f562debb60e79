//! An instructor's JUnit file, as far as its text tells. Only JUnit can tell which of its methods are tests.

use std::time::Duration;

use tree_sitter::Node;

use super::junit::{FIVE, FOUR, Framework};
use super::outline::{has_modifier, parse};
use crate::language::support::{Helper, Installation, TestFiles};
use crate::language::syntax::grammar::{descendants, parts};
use crate::text::mentions;

pub struct JUnitFiles;

impl TestFiles for JUnitFiles {
    fn written_tests(&self, source: &str) -> Vec<String> {
        let tree = parse(source.as_bytes());
        let nodes = tree.iter().flat_map(|tree| descendants(tree.root_node()));
        let tests = nodes.filter(|node| may_be_test(*node, source));
        tests.map(|test| path_of(test, source).join(".")).collect()
    }

    fn is_written_out(&self, _: &str) -> bool {
        false
    }

    fn without(&self, source: &str, hidden: &[String], kept: &[String]) -> String {
        let tree = parse(source.as_bytes());
        let nodes = Vec::from_iter(tree.iter().flat_map(|tree| descendants(tree.root_node())));
        let clauses = nodes.iter().filter(|node| {
            ["superclass", "super_interfaces", "extends_interfaces"].contains(&node.kind())
        });
        let parents = Vec::from_iter(clauses.map(|clause| &source[clause.byte_range()])).join(" ");
        let written = self.written_tests(source);
        // A test that its class does not write out is inherited, from any parent that has one of its name.
        let is_part = |method: Node, test: &String| {
            let path = path_of(method, source);
            let is_inherited =
                !written.contains(test) && path.iter().any(|class| mentions(&parents, class));
            *test == path.join(".")
                || is_inherited && test.rsplit('.').next() == path.last().copied()
        };
        let is_called = |method: Node| {
            nodes.iter().any(|call| {
                let object = call.child_by_field_name("object");
                call.kind() == "method_invocation"
                    && object.is_none_or(|object| ["this", "super"].contains(&object.kind()))
                    && field_text(*call, "name", source) == field_text(method, "name", source)
                    && !method.byte_range().contains(&call.start_byte())
            })
        };
        let mut gone = nodes.clone();
        gone.retain(|node| {
            may_be_test(*node, source)
                && hidden.iter().any(|test| is_part(*node, test))
                && !kept.iter().any(|test| is_part(*node, test))
                && !is_called(*node)
        });
        gone.sort_by_key(|method| std::cmp::Reverse(method.start_byte()));
        let mut text = source.to_owned();
        for bytes in gone.iter().map(Node::byte_range) {
            text.replace_range(
                bytes.clone(),
                &String::from_iter(source[bytes].matches('\n')),
            );
        }
        text
    }

    fn helpers(&self, source: &str) -> Vec<Helper> {
        let tree = parse(source.as_bytes());
        let nodes = tree.iter().flat_map(|tree| descendants(tree.root_node()));
        let has_tests =
            |members: &Vec<Node>| members.iter().any(|member| may_be_test(*member, source));
        let classes = nodes.filter(|node| node.kind() == "class_body").map(parts);
        let helper = |member: Node| {
            let mut declared = parts(member);
            declared.retain(|part| part.kind() == "variable_declarator");
            let named = match (member.kind(), &declared[..]) {
                ("field_declaration", [only]) => *only,
                ("class_declaration" | "record_declaration" | "enum_declaration", _)
                    if !descendants(member).any(|part| may_be_test(part, source)) =>
                {
                    member
                }
                // Any other method may override one that JUnit calls.
                ("method_declaration", _)
                    if has_modifier(member, "private") || has_modifier(member, "static") =>
                {
                    member
                }
                _ => return None,
            };
            let name = named.child_by_field_name("name")?;
            annotations(member, source)
                .next()
                .is_none()
                .then(|| Helper {
                    name: source[name.byte_range()].to_owned(),
                    bytes: member.byte_range(),
                    stand_in: "",
                })
        };
        let top = tree.iter().flat_map(|tree| parts(tree.root_node()));
        top.chain(classes.filter(has_tests).flatten())
            .filter_map(helper)
            .collect()
    }

    fn has_fixed_order(&self, source: &str) -> bool {
        source.contains("MethodOrder")
    }

    fn framework(&self, source: &str) -> String {
        Framework::of(source).name.to_owned()
    }

    fn installation(&self, _: &str) -> Installation {
        Installation::SystemPackage
    }

    fn start_up_time(&self, framework: &str) -> Duration {
        match framework {
            _ if framework == FOUR.name => Duration::from_secs(1),
            _ if framework == FIVE.name => Duration::from_secs(3),
            _ => Duration::ZERO,
        }
    }

    fn what_a_test_is(&self) -> &'static str {
        "a test is a method with `@Test`"
    }

    fn helper_name(&self) -> &'static str {
        "junit-platform.properties"
    }
}

/// The simple name of each annotation of a declaration.
pub fn annotations<'s>(declaration: Node, source: &'s str) -> impl Iterator<Item = &'s str> {
    let mut lists = parts(declaration);
    lists.retain(|part| part.kind() == "modifiers");
    let names = lists.into_iter().flat_map(parts);
    let names = names.filter_map(|node| field_text(node, "name", source).rsplit('.').next());
    Vec::from_iter(names).into_iter()
}

/// Any annotation may make a test of a method, and in JUnit 3 its name does.
pub fn may_be_test(node: Node, source: &str) -> bool {
    let is_other = |name: &str| {
        ["Before", "After", "Override", "Suppress", "Rule"]
            .iter()
            .any(|it| name.starts_with(it))
    };
    node.kind() == "method_declaration"
        && !has_modifier(node, "static")
        && (annotations(node, source).any(|name| !is_other(name))
            || field_text(node, "name", source).starts_with("test") && has_modifier(node, "public"))
}

/// The names of a method's classes, from the outermost, and then its own.
fn path_of<'s>(method: Node, source: &'s str) -> Vec<&'s str> {
    let around = std::iter::successors(Some(method), Node::parent);
    let mut path = Vec::from_iter(around.map(|node| field_text(node, "name", source)));
    path.retain(|name| !name.is_empty());
    path.reverse();
    path
}

pub fn field_text<'s>(node: Node, field: &str, source: &'s str) -> &'s str {
    node.child_by_field_name(field)
        .map_or("", |part| &source[part.byte_range()])
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOURCE: &str = "abstract class Base { @Test void shared() { one(); } }\n\
                          class T extends Base {\n@ParameterizedTest @ValueSource(ints = 77)\nvoid rows(int n) {}\n\
                          void helper() {}\n@Nested class Inner { @org.junit.jupiter.api.Test void deep() {} } }\n\
                          class Old extends junit.framework.TestCase { public void testIt() {} }";

    #[test]
    fn a_hidden_test_goes_with_its_data_and_lines_keep_their_numbers() {
        let shown = JUnitFiles.without(
            SOURCE,
            &["T.rows".into(), "T.shared".into()],
            &["T.Inner.deep".into()],
        );
        assert_eq!(
            JUnitFiles.written_tests(&shown),
            ["T.Inner.deep", "Old.testIt"]
        );
        assert!(!shown.contains("77") && shown.lines().count() == SOURCE.lines().count());
    }
}
