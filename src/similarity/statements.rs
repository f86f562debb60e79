//! Reduces a syntax tree to statements in one form, so that rewrites which change nothing give the same tokens.
//!
//! `x += 1` and `x++` become `x = x + 1`; a counting `for` becomes its start, a `while` and its step; `a > b` becomes
//! `b < a`. Brackets, types, negations and the text of strings are dropped.

use std::collections::HashSet;

use tree_sitter::Node;

use crate::language::syntax::grammar::{
    bare, descendants, field, is_comment, is_lone_string, is_string, parts,
};

/// Deeper code is left out, to bound the recursion.
const MOST_DEPTH: usize = 100;
const MOST_REPEATED_TOKENS: usize = 32;
const BLOCKS: [&str; 10] = [
    "module",
    "program",
    "translation_unit",
    "block",
    "compound_statement",
    "statement_block",
    "class_body",
    "constructor_body",
    "field_declaration_list",
    "declaration_list",
];
const DROPPED: [&str; 16] = [
    "(", ")", ",", ";", ":", "{", "}", "not", "!", "let", "var", "const", "std", "::", "pass", "\\",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Token<'s> {
    /// A name that the student chose.
    Own(&'s str),
    Fixed(&'s str),
}
use Token::{Fixed, Own};

#[derive(Debug)]
pub struct Statement<'s> {
    pub tokens: Vec<Token<'s>>,
    pub line: usize,
    /// The indexes of the statement whose body it is in, and of its function.
    pub parent: Option<usize>,
    pub function: Option<usize>,
}

/// The names that a file defines.
pub fn own_names<'s>(root: Node, source: &'s str, names: &mut HashSet<&'s str>) {
    for node in descendants(root).filter(|node| node.child_count() > 0) {
        let kind = node.kind();
        let bound = if kind.contains("assignment")
            || kind.starts_with("for_")
            || kind == "enhanced_for_statement"
        {
            field(node, &["left", "name"])
        } else if [
            "definition",
            "declaration",
            "declarator",
            "parameter",
            "specifier",
        ]
        .iter()
        .any(|end| kind.ends_with(end))
        {
            field(node, &["name", "declarator"])
                .or(node.named_child(0).filter(|_| kind.ends_with("parameter")))
        } else if kind.ends_with("parameters")
            || ["as_pattern_target", "named_expression"].contains(&kind)
        {
            names.extend(
                parts(node)
                    .into_iter()
                    .take(if kind == "named_expression" { 1 } else { 99 })
                    .filter(|part| is_name(*part))
                    .map(|name| &source[name.byte_range()]),
            );
            None
        } else {
            field(node, &["alias"]).filter(|_| kind == "aliased_import")
        };
        let targets = bound.into_iter().flat_map(|bound| {
            if bound.kind().contains("pattern") {
                parts(bound)
            } else {
                vec![bound]
            }
        });
        let targets = targets
            .map(|target| field(target, &["attribute", "property", "field"]).unwrap_or(target));
        names.extend(
            targets
                .filter(|target| is_name(*target))
                .map(|name| &source[name.byte_range()]),
        );
    }
}

/// The second mention of what is updated. A long one is left out, or `x------` would double with each `--`.
fn repeated<'t, 's>(target: &'t [Token<'s>]) -> &'t [Token<'s>] {
    if target.len() > MOST_REPEATED_TOKENS {
        &[]
    } else {
        target
    }
}

fn is_name(node: Node) -> bool {
    node.kind().ends_with("identifier") && node.child_count() == 0
}

pub struct Reducer<'s, 'n> {
    pub source: &'s str,
    pub own_names: &'n HashSet<&'s str>,
    pub statements: Vec<Statement<'s>>,
}

#[derive(Clone, Copy, Default)]
pub struct Within {
    parent: Option<usize>,
    function: Option<usize>,
    depth: usize,
}

impl<'s> Reducer<'s, '_> {
    fn text(&self, node: Node) -> &'s str {
        &self.source[node.byte_range()]
    }

    fn push(&mut self, tokens: Vec<Token<'s>>, node: Node, within: Within) -> Within {
        if tokens.is_empty() {
            return within;
        }
        let Within {
            parent, function, ..
        } = within;
        self.statements.push(Statement {
            tokens,
            line: node.start_position().row + 1,
            parent,
            function,
        });
        Within {
            parent: Some(self.statements.len() - 1),
            ..within
        }
    }

    pub fn statement(&mut self, node: Node, outer: Within) {
        let within = Within {
            depth: outer.depth + 1,
            ..outer
        };
        let kind = node.kind();
        let never_runs = || {
            field(node, &["condition"])
                .is_some_and(|test| ["False", "false", "0"].contains(&self.text(bare(test))))
        };
        if within.depth > MOST_DEPTH
            || is_comment(node)
            || is_lone_string(node)
            || kind.contains("import")
            || kind == "preproc_include"
        {
            return;
        } else if BLOCKS.contains(&kind)
            || ["ERROR", "else_clause", "decorated_definition"].contains(&kind)
        {
            return parts(node)
                .into_iter()
                .for_each(|part| self.statement(part, within));
        } else if kind != "do_statement" && never_runs() {
            return field(node, &["alternative"])
                .into_iter()
                .for_each(|other| self.statement(other, within));
        } else if kind == "for_statement" && self.counting_loop(node, within).is_some() {
            return;
        }
        let (mut tokens, mut bodies) = (Vec::new(), Vec::new());
        self.reduce(node, &mut tokens, &mut bodies, within.depth);
        let mut inner = self.push(tokens, node, within);
        if field(node, &["body"]).is_some()
            && ["function", "method", "constructor"]
                .iter()
                .any(|start| kind.starts_with(start))
        {
            inner.function = inner.parent;
        }
        bodies
            .into_iter()
            .for_each(|body| self.statement(body, inner));
    }

    /// `None` for a loop over a collection.
    fn counting_loop(&mut self, node: Node, within: Within) -> Option<()> {
        let (test, step) = match field(node, &["left"]) {
            Some(counter) => {
                let range = field(node, &["right"]).filter(|call| {
                    field(*call, &["function"]).is_some_and(|name| self.text(name) == "range")
                })?;
                let mut bounds: Vec<_> = parts(field(range, &["arguments"])?)
                    .into_iter()
                    .map(|bound| self.tokens(bound, within.depth))
                    .collect();
                bounds.splice(..0, (bounds.len() == 1).then(|| vec![Fixed("0")]));
                let (counter, end) = (&self.tokens(counter, within.depth)[..], bounds.get(1)?);
                let by = bounds.get(2).map_or(&[Fixed("1")][..], |by| by);
                self.push([counter, &[Fixed("=")], &bounds[0]].concat(), node, within);
                (
                    [counter, &[Fixed("<")], end].concat(),
                    [counter, &[Fixed("=")], counter, &[Fixed("+")], by].concat(),
                )
            }
            None => {
                field(node, &["initializer", "init"])
                    .into_iter()
                    .for_each(|start| self.statement(start, within));
                let part = |names| {
                    field(node, names)
                        .map(|part| self.tokens(part, within.depth))
                        .unwrap_or_default()
                };
                (part(&["condition"]), part(&["update", "increment"]))
            }
        };
        let inner = self.push([&[Fixed("while")], &test[..]].concat(), node, within);
        field(node, &["body"])
            .into_iter()
            .for_each(|body| self.statement(body, inner));
        self.push(step, node, inner);
        Some(())
    }

    fn tokens(&self, node: Node, depth: usize) -> Vec<Token<'s>> {
        let mut tokens = Vec::new();
        self.reduce(node, &mut tokens, &mut Vec::new(), depth);
        tokens
    }

    /// Adds the node's own tokens, and lists the statements inside it.
    fn reduce<'t>(
        &self,
        node: Node<'t>,
        tokens: &mut Vec<Token<'s>>,
        bodies: &mut Vec<Node<'t>>,
        depth: usize,
    ) {
        let (kind, text) = (node.kind(), self.text(node));
        if depth > MOST_DEPTH || is_comment(node) || node.is_missing() {
            return;
        } else if is_string(node)
            || kind.starts_with("char") && kind.ends_with("literal")
            || kind == "concatenated_string"
        {
            tokens.push(Fixed("\""));
            let filled_in = parts(node)
                .into_iter()
                .filter(|part| ["interpolation", "template_substitution"].contains(&part.kind()));
            return filled_in
                .filter_map(|part| part.named_child(0))
                .for_each(|value| self.reduce(value, tokens, bodies, depth + 1));
        } else if node.child_count() == 0 {
            return tokens.extend(match text {
                _ if is_name(node) && self.own_names.contains(text) => Some(Own(text)),
                "elif" => Some(Fixed("if")),
                "else" | "do" => None,
                _ => Some(Fixed(text)).filter(|_| !DROPPED.contains(&text)),
            });
        } else if let Some(rewritten) = self.rewritten(node, depth + 1) {
            return tokens.extend(rewritten);
        }
        let mut cursor = node.walk();
        let mut has_child = cursor.goto_first_child();
        while has_child {
            let (child, role) = (cursor.node(), cursor.field_name().unwrap_or_default());
            let is_nested = ["_statement", "_clause", "_declaration"]
                .iter()
                .any(|end| child.kind().ends_with(end));
            let is_in_expression = matches!(
                child.kind(),
                "for_in_clause"
                    | "if_clause"
                    | "with_clause"
                    | "condition_clause"
                    | "parameter_declaration"
            );
            if BLOCKS.contains(&child.kind()) || is_nested && !is_in_expression {
                bodies.push(child);
            } else if !(role == "return_type"
                || role == "type" && !kind.ends_with("_expression")
                || child.kind() == "modifiers")
            {
                self.reduce(child, tokens, bodies, depth + 1);
            }
            has_child = cursor.goto_next_sibling();
        }
    }

    fn rewritten(&self, node: Node, depth: usize) -> Option<Vec<Token<'s>>> {
        let kind = node.kind();
        if kind == "update_expression" {
            let (target, sign) = (
                self.tokens(node.named_child(0)?, depth),
                if self.text(node).contains("++") {
                    "+"
                } else {
                    "-"
                },
            );
            return Some(
                [
                    &target[..],
                    &[Fixed("=")],
                    repeated(&target),
                    &[Fixed(sign), Fixed("1")],
                ]
                .concat(),
            );
        } else if node.child_count() != 3
            || !(kind.contains("assignment")
                || kind.starts_with("binary")
                || kind.starts_with("comparison"))
        {
            return None;
        }
        let operator = self.text(node.child(1)?);
        let is_update = kind.contains("assignment") && operator.len() > 1;
        (is_update || ["==", "!=", "===", "!==", ">", ">=", "not in"].contains(&operator))
            .then_some(())?;
        let (left, right) = (
            self.tokens(node.child(0)?, depth),
            self.tokens(node.child(2)?, depth),
        );
        let shape = |tokens: &[Token<'s>]| {
            Vec::from_iter(
                tokens
                    .iter()
                    .map(|token| if let Own(_) = token { Own("") } else { *token }),
            )
        };
        Some(match operator {
            _ if is_update => [
                &left[..],
                &[Fixed("=")],
                repeated(&left),
                &[Fixed(operator.trim_end_matches('='))],
                &right,
            ]
            .concat(),
            ">" => [&right[..], &[Fixed("<")], &left].concat(),
            ">=" => [&right[..], &[Fixed("<=")], &left].concat(),
            "not in" => [&left[..], &[Fixed("in")], &right].concat(),
            _ if shape(&left) <= shape(&right) => [&left[..], &[Fixed("==")], &right].concat(),
            _ => [&right[..], &[Fixed("==")], &left].concat(),
        })
    }
}
