//! What a piece of a call does with each name. It reads any Python, and not only what every language can follow.

use std::ops::Range;

use indexmap::IndexSet;
use tree_sitter::Node;

use crate::language::syntax::grammar::descendants;
use crate::value::Statement;

#[derive(Debug, Clone, Default)]
pub struct Usage {
    pub read: IndexSet<String>,
    pub called: IndexSet<String>,
    /// By an assignment, a loop, a definition or an import.
    pub bound: IndexSet<String>,
    pub imported: IndexSet<String>,
    /// Each name that is anywhere in an argument, with the function if that is a bare name.
    pub arguments: Vec<(String, Option<String>)>,
    /// Each `owner.name`: the bytes of the owner, and those of the name.
    pub attributes: Vec<[Range<usize>; 2]>,
    /// The function of the last statement, if that is a call of a bare name.
    pub outermost: Option<String>,
}

impl Usage {
    /// Code that is not valid uses nothing.
    pub fn of(source: &str) -> Self {
        let mut usage = Self::default();
        let Some(tree) = Statement::syntax(source) else {
            return usage;
        };
        let text = |node: Node| source[node.byte_range()].to_owned();
        let function = |call: Node| {
            let function = call.child_by_field_name("function");
            function
                .filter(|name| name.kind() == "identifier")
                .map(text)
        };
        // Each node, whether it is being bound, and the calls that it is an argument of.
        let mut waiting = vec![(tree.root_node(), false, Vec::new())];
        while let Some((node, is_bound, calls)) = waiting.pop() {
            match node.kind() {
                "identifier" if is_bound => drop(usage.bound.insert(text(node))),
                "identifier" => {
                    usage.read.insert(text(node));
                    usage
                        .arguments
                        .extend(calls.iter().map(|call| (text(node), function(*call))));
                }
                "import_statement" | "import_from_statement" => {
                    let names = descendants(node).filter(|part| part.kind() == "identifier");
                    let names: Vec<_> = names.map(text).collect();
                    usage.bound.extend(names.iter().cloned());
                    usage.imported.extend(names);
                    continue;
                }
                "call" => usage.called.extend(function(node)),
                "expression_statement" => usage.outermost = node.named_child(0).and_then(function),
                "attribute" => {
                    let range = |name| node.child_by_field_name(name).map(|part| part.byte_range());
                    usage
                        .attributes
                        .extend(range("object").zip(range("attribute")).map(<[_; 2]>::from));
                }
                _ => {}
            }
            let (mut cursor, mut parts) = (node.walk(), Vec::new());
            let mut has_part = cursor.goto_first_child();
            while has_part {
                parts.push((cursor.node(), cursor.field_name()));
                has_part = cursor.goto_next_sibling();
            }
            for (part, field) in parts.into_iter().rev() {
                let mut calls = calls.clone();
                let is_bound = match (node.kind(), field) {
                    ("attribute", Some("attribute")) | ("keyword_argument", Some("name")) => {
                        continue;
                    }
                    ("assignment" | "for_statement" | "for_in_clause", Some("left")) => true,
                    (_, Some("name" | "parameters" | "alias")) => true,
                    ("attribute" | "subscript", _) | (_, Some("value")) => false,
                    ("call", Some("arguments")) => {
                        calls.push(node);
                        false
                    }
                    _ => is_bound,
                };
                waiting.push((part, is_bound, calls));
            }
        }
        usage
    }
}
