//! The top level of a JavaScript file: its names, and the file without what it does when it is run.

use std::ops::Range;

use tree_sitter::Node;

use crate::language::syntax::Dialect;
use crate::language::syntax::grammar::{descendants, field, is_lone_string, parts};

#[derive(Debug, Default)]
pub struct Outline {
    /// Every name that the top level declares.
    pub names: Vec<String>,
    /// The variables that are declared without a value.
    pub unset: Vec<String>,
    /// The source with only its imports, definitions and constants. No line moves.
    pub definitions: String,
    /// The names that `definitions` lacks.
    pub left_out: Vec<String>,
}

impl Outline {
    pub fn of(source: &str, dialect: &Dialect) -> Self {
        let mut outline = Self {
            definitions: source.to_owned(),
            ..Self::default()
        };
        let Some(tree) = dialect.parse(source) else {
            return outline;
        };
        let text = |node: Node| &source[node.byte_range()];
        let statements = parts(tree.root_node());
        let (kept, dropped): (Vec<Node>, Vec<Node>) = statements
            .iter()
            .partition(|statement| is_definition(**statement, source));
        // A table that a dropped statement fills would be there, but wrong.
        let touched = dropped.iter().flat_map(|node| descendants(*node));
        let touched = Vec::from_iter(touched.filter(|node| may_change(*node)).map(text));
        for statement in statements {
            let declared = declared(statement);
            let is_stale = |(name, value): &(Node, Option<Node>)| {
                touched.contains(&text(*name)) && value.is_none_or(is_data)
            };
            let names = declared.iter().map(|(name, _)| text(*name).to_owned());
            outline.names.extend(names.clone());
            let unset = declared.iter().filter(|(_, value)| value.is_none());
            outline
                .unset
                .extend(unset.map(|(name, _)| text(*name).to_owned()));
            if !kept.contains(&statement) || declared.iter().any(is_stale) {
                outline.left_out.extend(names);
                blank(&mut outline.definitions, statement.byte_range());
            }
        }
        outline
    }
}

/// Leaves an empty statement, so that the neighbours do not join into one.
pub fn blank(source: &mut String, bytes: Range<usize>) {
    let blank = |(at, byte)| match (at, byte) {
        (0, _) => ';',
        (_, b'\n') => '\n',
        _ => ' ',
    };
    let blanks = String::from_iter(source[bytes.clone()].bytes().enumerate().map(blank));
    source.replace_range(bytes, &blanks);
}

/// Each name that a statement declares, with what gives it its value.
fn declared(statement: Node) -> Vec<(Node, Option<Node>)> {
    let statement = field(statement, &["declaration"]).unwrap_or(statement);
    if !["lexical_declaration", "variable_declaration"].contains(&statement.kind()) {
        return Vec::from_iter(field(statement, &["name"]).map(|name| (name, Some(statement))));
    }
    let mut names = Vec::new();
    for declarator in parts(statement) {
        let pattern = field(declarator, &["name"]).into_iter();
        let bound = pattern.flat_map(descendants).filter(|node| {
            ["identifier", "shorthand_property_identifier_pattern"].contains(&node.kind())
        });
        names.extend(bound.map(|name| (name, field(declarator, &["value"]))));
    }
    names
}

fn is_definition(statement: Node, source: &str) -> bool {
    let inner = field(statement, &["declaration"]).unwrap_or(statement);
    let is_inert = |value: Node| is_inert(value, source);
    match (inner.kind(), &parts(inner)[..]) {
        ("lexical_declaration" | "variable_declaration", declarators) => declarators
            .iter()
            .all(|declarator| field(*declarator, &["value"]).is_none_or(is_inert)),
        // As in `Card.prototype.pay = function () {}` and `module.exports = { pay }`.
        ("expression_statement", [only]) if only.kind() == "assignment_expression" => {
            let text = &source[only.byte_range()];
            let is_export = text.starts_with("module.exports") || text.starts_with("exports.");
            field(*only, &["right"])
                .is_some_and(|value| is_function(value) || is_export && is_inert(value))
        }
        ("import_statement" | "export_statement" | "hash_bang_line", _) => true,
        _ => is_function(inner) || is_lone_string(inner),
    }
}

fn is_function(node: Node) -> bool {
    let kind = node.kind();
    kind.contains("function") || ["class", "class_declaration", "method_definition"].contains(&kind)
}

fn is_data(value: Node) -> bool {
    !is_function(value) && value.kind() != "call_expression"
}

/// Whether working out the value runs none of the program's code, and reads no input.
fn is_inert(value: Node, source: &str) -> bool {
    let mut skip_until = 0;
    descendants(value).all(|node| {
        if is_function(node) {
            skip_until = skip_until.max(node.end_byte());
        }
        let callee =
            field(node, &["function", "constructor"]).map(|callee| &source[callee.byte_range()]);
        let is_harmless = |callee: &str| {
            ["require", "Map", "Set", "Object.freeze"].contains(&callee)
                || callee.starts_with("require(") && callee.find(')') == Some(callee.len() - 1)
        };
        node.start_byte() < skip_until
            || node.kind() != "await_expression" && callee.is_none_or(is_harmless)
    })
}

/// A name that is assigned to, or has a member taken, or is handed to a function.
fn may_change(node: Node) -> bool {
    let is_changed = |parent: Node| match parent.kind() {
        "arguments" | "update_expression" => true,
        "member_expression" | "subscript_expression" => field(parent, &["object"]) == Some(node),
        kind => kind.ends_with("assignment_expression") && field(parent, &["left"]) == Some(node),
    };
    node.kind() == "identifier" && node.parent().is_some_and(is_changed)
}
