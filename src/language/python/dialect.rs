//! What sets Python's syntax trees apart.

use tree_sitter::Node;

use crate::language::syntax::grammar::parts;
use crate::language::syntax::{Dialect, Placement, Privacy, Probing};

pub const DIALECT: Dialect = Dialect {
    grammar: || tree_sitter_python::LANGUAGE.into(),
    declares_types: false,
    privacy: Privacy::Underscore,
    has_docstrings: true,
    has_elif: true,
    has_import_lists: true,
    names_function_values: false,
    import_function: None,
    imports_its_files: true,
    empty_statement: "pass",
    has_floor_division: true,
    has_format_codes: false,
    is_boilerplate,
    caught_types,
    tracing: None,
    probing: Probing {
        runtime: include_str!("probes.py"),
        placement: Placement::Beside("gradeline_probes.py"),
        prefix: "__import__('gradeline_probes').",
    },
};

/// Annotations, and the test for `__main__`.
fn is_boilerplate(node: Node, text: &str) -> bool {
    node.kind() == "comparison_operator" && text.starts_with("__name__")
        || ["type", "future_import_statement"].contains(&node.kind())
}

/// Since Python 3.14 the types need no brackets, as in `except EOFError, ValueError:`.
fn caught_types<'t>(heading: &[Node<'t>]) -> Vec<Node<'t>> {
    let is_alias = |node: &&Node| {
        node.prev_sibling()
            .is_some_and(|before| before.kind() == "as")
    };
    let mut open: Vec<_> = heading
        .iter()
        .filter(|node| !is_alias(node))
        .rev()
        .copied()
        .collect();
    let mut types = Vec::new();
    while let Some(node) = open.pop() {
        match node.kind() {
            // `except A or B` is a common slip: it catches only A.
            "as_pattern" | "boolean_operator" | "parenthesized_expression" => {
                open.extend(parts(node).first())
            }
            "tuple" => open.extend(parts(node).into_iter().rev()),
            _ => types.push(node),
        }
    }
    types
}
