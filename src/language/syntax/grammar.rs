//! Ways round a tree-sitter tree.

use tree_sitter::Node;

/// The named children that are not comments.
pub fn parts(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk())
        .filter(|part| !is_comment(*part))
        .collect()
}

/// The first of these fields that the node has.
pub fn field<'t>(node: Node<'t>, names: &[&str]) -> Option<Node<'t>> {
    names.iter().find_map(|name| node.child_by_field_name(name))
}

/// All the children that stand in this field.
pub fn fields<'t>(node: Node<'t>, name: &str) -> Vec<Node<'t>> {
    node.children_by_field_name(name, &mut node.walk())
        .collect()
}

/// From its parent to the root.
pub fn ancestors(node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(node.parent(), Node::parent)
}

/// The node and all below it, in the order of the text. It uses no stack, so any depth is safe.
pub fn descendants(node: Node) -> impl Iterator<Item = Node> {
    let mut cursor = node.walk();
    std::iter::successors(Some(node), move |_| {
        if !cursor.goto_first_child() {
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return None;
                }
            }
        }
        Some(cursor.node())
    })
}

/// Empty for a node that has none.
pub fn operator(node: Node) -> &'static str {
    field(node, &["operator"]).map_or("", |it| it.kind())
}

pub fn is_comment(node: Node) -> bool {
    node.kind().ends_with("comment")
}

pub fn is_string(node: Node) -> bool {
    node.is_named()
        && matches!(
            node.kind(),
            "string" | "string_literal" | "raw_string_literal" | "template_string"
        )
}

pub fn is_number(node: Node) -> bool {
    let kind = node.kind();
    node.is_named()
        && (matches!(kind, "integer" | "float" | "number" | "number_literal")
            || kind.ends_with("integer_literal")
            || kind.ends_with("floating_point_literal"))
}

/// A string that stands as a statement, as a docstring does.
pub fn is_lone_string(node: Node) -> bool {
    node.kind() == "expression_statement" && matches!(parts(node)[..], [only] if is_string(only))
}

/// An expression without its brackets.
pub fn bare(mut node: Node) -> Node {
    while let ("parenthesized_expression", &[inner]) = (node.kind(), &parts(node)[..]) {
        node = inner;
    }
    node
}

/// A declarator of C and those inside it, from the outermost.
pub fn declarators(node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(Some(node), |node| match node.kind() {
        "reference_declarator" | "parenthesized_declarator" => parts(*node).pop(),
        _ => field(*node, &["declarator"]),
    })
}

/// The part of a declarator that makes it a function's, and not that of a pointer to one.
pub fn function_declarator(node: Node) -> Option<Node> {
    let is_pointer = |inner: Node| inner.kind() == "parenthesized_declarator";
    declarators(node)
        .filter(|part| part.kind() == "function_declarator")
        .find(|part| !field(*part, &["declarator"]).is_some_and(is_pointer))
}

/// `c` of `a.b.c`, `a::c` or `a->c`, without template arguments.
pub fn last_name(name: &str) -> &str {
    let name = name
        .split_once('<')
        .filter(|_| name.ends_with('>'))
        .map_or(name, |(before, _)| before);
    name.rsplit(['.', ':', '>']).next().unwrap_or(name).trim()
}
